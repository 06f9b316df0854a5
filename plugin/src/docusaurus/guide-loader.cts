interface Loader {
  addDependency(file: string): void;
  getOptions(): {stamp: string};
}

/** Makes a page that names symbols depend on the sources, so that no cached build of it outlives a change to them. */
function guideLoader(this: Loader, source: string): string {
  if (/warpdoc[:-]/.test(source)) this.addDependency(this.getOptions().stamp);
  return source;
}

export = guideLoader;
