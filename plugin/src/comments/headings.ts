/** Comments that head a part of a file or a class. `raw` is a comment with its marks, and `source` its text without them. */

/** A title between rules heads a part of the file, and describes no single declaration: `// ---- kernels ----`. */
export function isBanner(raw: string, source: string): boolean {
  return (
    /[-=*#/~_]{8}|[-=]{3} .* [-=]{3}/.test(raw) &&
    !source.includes('\n') &&
    source.split(' ').length <= (/[-=]{3} .* [-=]{3}/.test(raw) ? 12 : 5) &&
    !source.endsWith('.')
  );
}

/** The few words of a comment that has a rule or empty comment lines around them. */
export function headingOf(raw: string): string | undefined {
  if (raw.length > 400 || !/^\/\*\s+\* \w+( \w+)?s\s+\*\/$|^\/\/ *\n[^]*\n\s*\/\/ *$|[-=*/]{4}|[-=]{3} /.test(raw))
    return undefined;
  const words = raw.replace(/[-=*/#~]{2,}|^\s*\*\/?|\*\//gm, ' ').trim();
  return /^[\p{L}][\p{L}\w ,&/-]*:?$/u.test(words) && words.split(/ +/).length <= 6
    ? words.replace(/:$/, '')
    : undefined;
}

/** A framed word or two heads the members below it, and describes none: `//\n// Data members\n//`. */
export function isSectionTitle(raw: string): boolean {
  const heading = /^\/[/*] *\n/.test(raw) ? headingOf(raw) : undefined;
  return heading !== undefined && heading.split(' ').length <= 3;
}
