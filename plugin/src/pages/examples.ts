import {dedent} from '../comments/indentation.js';
import {uniqueBy} from '../model/collections.js';
import {walkProse} from '../model/doc.js';
import {fileNameOf} from '../model/ids.js';
import type {LaunchEdge} from '../model/reference-index.js';
import type {RefFile, RefSymbol} from '../model/reference.js';
import {linesOf} from '../sources/lines.js';
import type {PageContext} from './context.js';
import type {Example} from './props.js';

const MAX_SITES = 2;
const MAX_LINES = 24;

export function textOfLines(file: RefFile, first: number, last: number): string {
  const lines = linesOf(file);
  return dedent(file.text.slice(lines.startOf(first), lines.startOf(last + 1)));
}

function toLaunchExample(
  {kernel, from, line, lines: [firstLine, lastLine]}: LaunchEdge,
  context: PageContext,
): Example {
  const {index} = context;
  return {
    kind: 'launch',
    subject: context.linkTo(kernel, index.fileOf(kernel)),
    site: context.linkToLine(index.fileOf(from), line),
    code: textOfLines(index.fileOf(from), firstLine, Math.min(lastLine, firstLine + MAX_LINES)),
    language: index.dialectOf(from).language,
    firstLine,
  };
}

function mentionsInCode(file: RefFile, name: string): boolean {
  let found = false;
  walkProse(
    [...(file.notes.examples ?? []), ...(file.doc?.examples ?? [])],
    (node) => (found ||= node.type === 'code' && node.value.includes(name)),
  );
  return found;
}

/** The authors' examples and real launches. A kernel with neither gets a generated call. */
export function toExamples(file: RefFile, symbols: RefSymbol[], context: PageContext): Example[] {
  const own = context.prose(file.doc?.examples);
  const examples = symbols.flatMap((symbol): Example[] => {
    const subject = context.linkTo(symbol, file);
    const prose = context.prose(context.index.definitionOf(symbol).doc?.examples);
    // A lambda's entry shows the launch that it is written in.
    const elsewhere = context.index
      .launchesOf(symbol)
      .filter(({line}) => symbol.enclosing === undefined || line < symbol.lines[0] || line > symbol.lines[1]);
    const launches = uniqueBy(elsewhere, ({from}) => from).slice(0, MAX_SITES);
    const isBare = symbol.role === 'kernel' && !prose && launches.length === 0 && !mentionsInCode(file, symbol.name);
    const code = isBare ? symbol.kernel?.example : undefined;
    return [
      ...(prose ? [{kind: 'author' as const, subject, prose}] : []),
      ...launches.map((launch) => toLaunchExample(launch, context)),
      ...(code ? [{kind: 'generated' as const, subject, code, language: context.index.dialectOf(file).language}] : []),
    ];
  });
  return own ? [{kind: 'author', subject: {text: fileNameOf(file.path)}, prose: own}, ...examples] : examples;
}
