import type {ReferenceIndex} from '../model/reference-index.js';
import type {RefFile, RefSymbol} from '../model/reference.js';
import type {Access, Direction} from '../model/types.js';
import type {Insertion} from '../sources/insert.js';
import {linesOf} from '../sources/lines.js';
import {isSilenced} from './check.js';
import {undocumentedKernel} from './checks/undocumented-kernel.js';
import {COMMENT_STYLES, type CommentStyle, type Field} from './languages.js';

const DIRECTIONS: Partial<Record<Access, Direction>> = {read: 'in', write: 'out', 'read-write': 'in,out'};

/** The parameters that have no comment. One whose use is not known gets no direction. */
function fieldsOf({params = [], doc}: RefSymbol): Field[] {
  return params
    .filter(({name, isIndex}) => name && !isIndex && !doc?.params?.some((param) => param.name === name))
    .map(({name, isPlainNumber, access}) => ({name, direction: isPlainNumber ? 'in' : access && DIRECTIONS[access]}));
}

/** Undefined if there is no line above the kernel, or above its body, that a comment could have to itself. */
function toInsertion(kernel: RefSymbol, file: RefFile, style: CommentStyle): Insertion | undefined {
  const {docAt} = kernel;
  if (docAt === undefined) return undefined;
  const lines = linesOf(file);
  let line = lines.lineAt(docAt);
  const indent = file.text.slice(lines.startOf(line), docAt);
  const above = (): string => (line > 1 ? file.text.slice(lines.startOf(line - 1), lines.startOf(line)) : '');
  if (indent.trim()) return undefined;
  while (line > 1 && style.staysBelow(above())) line--;
  if (above().endsWith('\\\n')) return undefined;
  return {line, lines: style.toSkeleton(kernel, fieldsOf(kernel), indent).map((text) => text && indent + text)};
}

/** A skeleton for each kernel that has no description and no skeleton yet. */
export function planStubs(index: ReferenceIndex): {kernel: RefSymbol; file: RefFile; insertion?: Insertion}[] {
  return undocumentedKernel.find(index).flatMap((finding) => {
    const kernel = finding.symbol!;
    const file = index.fileOf(kernel);
    if (kernel.doc?.blanks || isSilenced(undocumentedKernel.name, finding, file, index)) return [];
    return {kernel, file, insertion: toInsertion(kernel, file, COMMENT_STYLES[index.dialectOf(kernel).language])};
  });
}
