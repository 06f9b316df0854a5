interface Loader {
  resourcePath: string;
  emitError(error: Error): void;
  cacheable(isCacheable: boolean): void;
}

/** Shows the faults that the remark plugin has just noted in a page, in the terminal and in the browser's overlay. */
async function faultLoader(this: Loader, compiled: string): Promise<string> {
  const {faultsByPage} = await import('./remark.js');
  const faults = faultsByPage.get(this.resourcePath) ?? [];
  // Rspack may forget the errors of a page that the next compilation does not build again.
  if (faults.length > 0) this.cacheable(false);
  for (const fault of faults) this.emitError(Object.assign(new Error(fault), {stack: undefined}));
  return compiled;
}

export = faultLoader;
