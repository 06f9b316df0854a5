/** A README's badges are often written `[![PyPI][badge]][home]`, with each address on a line of its own. */

/** `[home]: https://example.org "Title"`. In a comment, such a line may well be prose, so only files are read for them. */
const DEFINITION = /^ {0,3}\[([^[\]^\n]+)\]:[ \t]+<?([^\s<>]*[./#][^\s<>]*|[A-Z_]+)>?(?:[ \t]+["'(].*["')])?[ \t]*$/gm;
const REFERENCE = /\]\[([^[\]\n]+)\]|(?<!\])\[([^[\]\n]+)\](?:\[\]|(?![[(:]))/g;

/** The same text with each address in its link, since the pieces of a text are parsed apart. */
export function withInlineLinks(source: string): string {
  const addresses = new Map(Array.from(source.matchAll(DEFINITION), ([, label, url]) => [label!.toLowerCase(), url]));
  if (addresses.size === 0) return source;
  return source.replace(DEFINITION, '').replace(REFERENCE, (all, label: string | undefined, own: string) => {
    const url = addresses.get((label ?? own).toLowerCase());
    return url ? `${label ? '' : `[${own}`}](${url})` : all;
  });
}
