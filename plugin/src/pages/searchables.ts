import {firstIndex, reachable, unique} from '../model/collections.js';
import {partsOfDoc, plainText, type Doc, type Prose} from '../model/doc.js';
import {spillOf} from '../model/figures.js';
import {fileNameOf} from '../model/ids.js';
import {featuresOf, hasDeviceGaps, unnumberedTitleOf, type RefFile, type RefSymbol} from '../model/reference.js';
import {isDocumented} from '../review/coverage.js';
import type {Searchable} from '../search/build.js';
import {PART_BREAK, type Kind, type SearchRecord} from '../search/format.js';
import {plainWordsOf, WORD, type Filter} from '../search/query.js';
import {linesOf} from '../sources/lines.js';
import type {PageContext} from './context.js';
import {LANGUAGES} from './languages.js';
import type {SourceInfo} from './props.js';

function textOf(doc: Doc | undefined, more: (Prose | undefined)[]): string {
  const [first = '', ...others] = [...(doc ? partsOfDoc(doc) : []), ...more].map(plainText);
  return [first, ...others.filter(Boolean)].join(PART_BREAK);
}

function kindOf({kind, role}: RefSymbol): Kind {
  return kind !== 'function' ? kind : role === 'host-device' ? 'device' : role!;
}

/** The file's comments and docstrings. Those with only blanks between them are one. */
function commentsIn(file: RefFile, {index}: PageContext): {first: number; last: number; text: string}[] {
  const {pieces, commentStart} = LANGUAGES[index.dialectOf(file).language];
  const spans: [from: number, to: number][] = [];
  for (const {0: piece, index: at} of file.text.matchAll(pieces)) {
    if (!commentStart.test(piece)) continue;
    const last = spans.at(-1);
    if (last && !file.text.slice(last[1], at).trim()) last[1] = at + piece.length;
    else spans.push([at, at + piece.length]);
  }
  const lines = linesOf(file);
  return spans.map(([from, to]) => ({
    first: lines.lineAt(from),
    last: lines.lineAt(to - 1),
    text: file.text.slice(from, to),
  }));
}

/** All that a kernel calls, itself or through its helpers. */
function namesReachedBy(kernel: RefSymbol, context: PageContext): string[] {
  return unique([kernel, ...context.reachedFrom(kernel)].flatMap(({calledNames = []}) => calledNames));
}

/** The features and the names that a kernel has only if calls that were not settled go one way. */
function possibilitiesOf(kernel: RefSymbol, context: PageContext): string[] {
  const sure = new Set(namesReachedBy(kernel, context));
  const possible = reachable([kernel], (from) =>
    context.index.callsFrom(from).flatMap(({to}) => (to.role === 'kernel' ? [] : to)),
  );
  const names = unique([...possible].flatMap(({calledNames = []}) => calledNames));
  return [...kernel.kernel!.mayUse, ...names.filter((name) => !sure.has(name))];
}

/** A file and its symbols. Each line of code belongs to the innermost one. */
export function toSearchables(file: RefFile, {chunks, starts}: SourceInfo, context: PageContext): Searchable[] {
  const place = (lines: [number, number]): Pick<SearchRecord, 'path' | 'lines' | 'source'> => {
    const [first, last] = lines.map((line) => firstIndex(starts, (start) => start > line) - 1) as [number, number];
    return {path: file.path, lines, source: [chunks, first, starts.slice(first, last + 1)]};
  };
  const whole: Searchable = {
    name: fileNameOf(file.path),
    kind: 'file',
    isAuxiliary: file.isAuxiliary,
    record: {
      scope: '',
      href: context.href(file.url!),
      text: textOf(file.doc, [...Object.values(file.notes), ...file.libraryNotes.map(([, note]) => note)]),
      ...place([1, file.lineCount]),
    },
    filters: [['dialect', file.dialect]],
    code: [],
  };
  // Class templates repeat the same member types by the thousand. Those with no comment are found as their class's code.
  const shown = context.index
    .symbolsAt(file.symbols)
    .filter(
      ({url, definitions, kind, owner, doc}) => url && !definitions && (kind !== 'alias' || owner === undefined || doc),
    );
  const symbols = shown.map((symbol): Searchable => ({
    name: symbol.kernel ? unnumberedTitleOf(symbol) : symbol.name,
    nicknames: [...(symbol.aliases ?? []), ...(symbol.kernel ? [symbol.name, ...symbol.kernel.nicknames] : [])],
    isAuxiliary: symbol.role === 'kernel' ? context.landmarks.evidenceOf(symbol).isAuxiliary : file.isAuxiliary,
    kind: kindOf(symbol),
    record: {
      scope: symbol.scope,
      href: context.hrefOf(symbol)!,
      text: [textOf(symbol.doc, [symbol.launchNote]), ...(symbol.aliases ?? [])].join('\n'),
      ...place(symbol.lines),
    },
    filters: [
      ['dialect', symbol.dialect],
      ...(symbol.kernel?.library ? [['library', symbol.kernel.library] satisfies Filter] : []),
      ...(symbol.kernel?.resources.some(spillOf) ? [['has', 'spills'] satisfies Filter] : []),
      ...(isDocumented(symbol) ? [['has', 'docs'] satisfies Filter] : []),
      ...(context.index.launchesOf(symbol).length > 0 ? [['has', 'launch'] satisfies Filter] : []),
      ...(symbol.kernel ? namesReachedBy(symbol, context) : []).map((name): Filter => ['reaches', name]),
      ...(symbol.kernel ? possibilitiesOf(symbol, context) : []).map((name): Filter => ['may', name]),
      ...(hasDeviceGaps(symbol) ? [['has', 'gaps'] satisfies Filter] : []),
      ...featuresOf(symbol).map((feature): Filter => ['uses', feature]),
      ...(symbol.calledNames ?? []).map((name): Filter => ['calls', name]),
    ],
    code: [],
  }));
  const owners = new Array<Searchable>(file.lineCount + 2).fill(whole);
  const sizeOf = ({record: {lines}}: Searchable): number => lines![1] - lines![0];
  for (const symbol of [...symbols].sort((a, b) => sizeOf(b) - sizeOf(a)))
    owners.fill(symbol, symbol.record.lines![0], symbol.record.lines![1] + 1);
  const texts = file.text.split('\n', file.lineCount);
  const described = new Set([whole, ...symbols].flatMap(({record}) => plainWordsOf(record.text)));
  for (const {first, last, text} of commentsIn(file, context)) {
    const owner = owners[first] === owners[last] ? owners[first]! : whole;
    (owner.comments ??= []).push([first - owner.record.lines![0], text]);
    // A comment between declarations is most often some symbol's description, whose words need not be found twice.
    if (owner.kind === 'file' || owner.kind === 'class')
      for (let line = first; line <= last; line++)
        if (/^\s*(\/[/*]|[*#] )/.test(texts[line - 1] ?? ''))
          texts[line - 1] = texts[line - 1]!.replace(WORD, (word) => (described.has(word.toLowerCase()) ? '' : word));
  }
  texts.forEach((text, i) => text && owners[i + 1]!.code.push([i + 1 - owners[i + 1]!.record.lines![0], text]));
  return [whole, ...symbols];
}
