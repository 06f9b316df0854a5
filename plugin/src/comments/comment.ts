import {hasBlockCommand, readDoxygen, type DoxygenComment} from './doxygen.js';
import {asUnmarked, MAX_MARKUP_LENGTH} from './markdown.js';
import {isCommentedOutCode} from './commented-out.js';
import {isBanner, isSectionTitle} from './headings.js';
import {withoutLicence} from './licence.js';
import {stripMarks} from './marks.js';
import {readPlain} from './plain.js';

export interface Comment extends DoxygenComment {
  /** Written for a documentation tool, so it holds across a blank line. */
  isMarked: boolean;
}

/** A Python decorator that is commented out, with its continuation lines: `@triton.autotune(`. */
const DECORATOR = /^ *@\w+[.(].*(?:\n(?: +\S|[)\]#]).*)*/gm;

const INLINE_COMMAND = /(?<!\S)[@\\](?:[pc] +\w|ref +\w|copydoc|copybrief|f[$[]|code\b|link +\w)/;

/** Reads a block comment or a run of line comments. Licences, banners and commented-out code give nothing. */
export function readComment(raw: string, aliases: Record<string, string>): Comment | undefined {
  if (raw.length > MAX_MARKUP_LENGTH) return {doc: asUnmarked(raw), isMarked: false};
  const words = withoutLicence(stripMarks(raw.replace(/[ \t]{200,}/g, ' ')));
  const source = raw.startsWith('#') ? words.replace(DECORATOR, '').trim() : words;
  if (!/[\p{L}\p{N}{}]/u.test(source)) return undefined;
  // SYCLomatic's notes to whoever ports the code.
  if (/^DPCT\d+:/.test(source)) return undefined;
  // Doxygen's own marks, such as `///` and `/*!`. Any line counts, since the first may be a rule of slashes.
  if (/^\s*(\/\*[*!](?!\*)|\/\/[/!](?!\/)|##(?!#))/m.test(raw) || hasBlockCommand(source))
    return {...readDoxygen(source, aliases), isMarked: true};
  if (INLINE_COMMAND.test(source) && !isCommentedOutCode(source))
    return {...readDoxygen(source, aliases), isMarked: false};
  return isBanner(raw, source) || isSectionTitle(raw) || isCommentedOutCode(source)
    ? undefined
    : {doc: readPlain(source), isMarked: false};
}
