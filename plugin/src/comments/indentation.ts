export function dedent(source: string): string {
  const lines = source
    .trimEnd()
    .replace(/^\s*\n/, '')
    .split('\n');
  const margin = lines.reduce((least, line) => (line.trim() ? Math.min(least, line.search(/\S/)) : least), Infinity);
  return lines.map((line) => line.slice(margin)).join('\n');
}

/** For text whose first line follows an opening mark or a command, and so has no indentation of its own. */
export function dedentAfterFirstLine(source: string): string {
  const end = source.indexOf('\n');
  if (end < 0) return source.trim();
  const rest = source.slice(end + 1);
  return `${source.slice(0, end).trim()}${/^[ \t]*\n/.test(rest) ? '\n\n' : '\n'}${dedent(rest)}`
    .trimEnd()
    .replace(/^\n+/, '');
}
