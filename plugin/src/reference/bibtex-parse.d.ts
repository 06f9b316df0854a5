declare module 'bibtex-parse' {
  /** Each entry has `key`, and its fields under their names in capitals. */
  const bibtex: {entries(text: string): Record<string, string | number | undefined>[]};
  export default bibtex;
}
