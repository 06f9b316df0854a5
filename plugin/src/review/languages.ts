import {LINTER_DIRECTIVE} from '../comments/marks.js';
import type {RefSymbol} from '../model/reference.js';
import type {Direction, LanguageId} from '../model/types.js';

/** What checks and stubs need to know of a language's comments. */
export interface CommentStyle {
  /** A skeleton for a kernel's description. */
  toSkeleton(kernel: RefSymbol, fields: Field[], indent: string): string[];
  /** Whether a line above the skeleton's usual place must stay below the skeleton. */
  staysBelow(line: string): boolean;
  /** An explicit reference may lead into any library, or to a built-in, as a Sphinx role does. */
  linksOutside: boolean;
}

export interface Field {
  name: string;
  direction?: Direction;
}

function toDoxygen({templateParams = []}: RefSymbol, fields: Field[]): string[] {
  const list = [
    ...templateParams.filter(Boolean).map((name) => ` * @tparam ${name}`),
    ...fields.map(({name, direction}) => ` * @param${direction ? `[${direction}]` : ''} ${name}`),
  ];
  return ['/**', ' * @brief', ...(list.length > 0 ? [' *', ...list] : []), ' */'];
}

function toDocstring(_: RefSymbol, fields: Field[], indent: string): string[] {
  const step = indent.endsWith('\t') ? '\t' : '    ';
  const list = fields.map(({name, direction}) => `${step}${name}${direction ? ` (${direction})` : ''}:`);
  return list.length > 0 ? ['"""TODO', '', 'Args:', ...list, '"""'] : ['"""TODO"""'];
}

/** Whether a line above a C++ kernel acts on the line after it, and so must stay next to the kernel. */
function isDirective(line: string): boolean {
  const comment = /^\s*(?:\/\/+(.*)|\/\*+(.*)\*\/\s*$)/.exec(line);
  return comment
    ? LINTER_DIRECTIVE.test(comment[1] ?? comment[2]!)
    : /^\s*#\s*pragma\s+warning\s*\(\s*suppress\b/.test(line);
}

/** A docstring goes above the comments that open a body, but below a type comment: `# type: (int) -> None`. */
function opensBody(line: string): boolean {
  return /^\s*(#(?!\s*type:\s*\()|$)/.test(line);
}

export const COMMENT_STYLES: Record<LanguageId, CommentStyle> = {
  cpp: {toSkeleton: toDoxygen, staysBelow: isDirective, linksOutside: false},
  python: {toSkeleton: toDocstring, staysBelow: opensBody, linksOutside: true},
};
