interface Loader {
  resourcePath: string;
  emitError(error: Error): void;
}

/** Shows the faults that the remark plugin has just noted in a page, in the terminal and in the browser's overlay. */
async function faultLoader(this: Loader, compiled: string): Promise<string> {
  const {faultsByPage} = await import('./remark.js');
  for (const fault of faultsByPage.get(this.resourcePath) ?? [])
    this.emitError(Object.assign(new Error(fault), {stack: undefined}));
  return compiled;
}

export = faultLoader;
