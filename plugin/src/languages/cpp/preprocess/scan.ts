/** A `#define` or an `#include`. The pattern starts with the `#`, which is far quicker to find than the start of each line. */
const DIRECTIVE = /#(?<=^[ \t]*#)[ \t]*(?:define[ \t]+((\w+)(?:[^\n\\]+|\\\n?)*)|include[ \t]*(["<])([^">\n]+))/gm;

const RAW_STRING = /\bR"(\w{0,16})\([^]*?(\)\1"|$)/g;

export interface Directives {
  /** `isLate` if it follows the last `#include` of its file, so that none of that file's headers sees it. */
  defines: [name: string, definition: string, isLate?: true][];
  includes: {name: string; isQuoted: boolean}[];
}

/** A file's `#define`s and `#include`s, found without lexing, since no file can be parsed until all have been scanned. */
export function scanDirectives(text: string): Directives {
  const found: Directives = {defines: [], includes: []};
  // A kernel in a raw string has macros of its own.
  const code = text.includes('R"') ? text.replace(RAW_STRING, '') : text;
  let early = 0;
  for (let match; (match = DIRECTIVE.exec(code));) {
    if (match[2]) found.defines.push([match[2], match[1]!]);
    else {
      found.includes.push({name: match[4]!, isQuoted: match[3] === '"'});
      early = found.defines.length;
    }
  }
  for (const define of found.defines.slice(early)) define[2] = true;
  return found;
}
