import {firstIndex} from '../model/collections.js';
import {partsOfDoc, plainText, type Doc, type Prose} from '../model/doc.js';
import {spillOf} from '../model/figures.js';
import {fileNameOf} from '../model/ids.js';
import {featuresOf, type RefFile, type RefSymbol} from '../model/reference.js';
import type {Searchable} from '../search/build.js';
import type {Kind, SearchRecord} from '../search/format.js';
import type {Filter} from '../search/query.js';
import type {PageContext} from './context.js';
import {LANGUAGES} from './languages.js';
import type {SourceInfo} from './props.js';

function textOf(doc: Doc | undefined, more: (Prose | undefined)[]): string {
  return [...(doc ? partsOfDoc(doc) : []), ...more].map(plainText).filter(Boolean).join('\n');
}

function kindOf({kind, role}: RefSymbol): Kind {
  return kind !== 'function' ? kind : role === 'host-device' ? 'device' : role!;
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
    name: symbol.name,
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
      ...featuresOf(symbol).map((feature): Filter => ['uses', feature]),
      ...(symbol.calledNames ?? []).map((name): Filter => ['calls', name]),
    ],
    code: [],
  }));
  const {commentLine} = LANGUAGES[context.index.dialectOf(file).language];
  const owners = new Array<Searchable>(file.lineCount + 2).fill(whole);
  const sizeOf = ({record: {lines}}: Searchable): number => lines![1] - lines![0];
  for (const symbol of [...symbols].sort((a, b) => sizeOf(b) - sizeOf(a)))
    owners.fill(symbol, symbol.record.lines![0], symbol.record.lines![1] + 1);
  file.text.split('\n', file.lineCount).forEach((text, i) => {
    const owner = owners[i + 1]!;
    // A comment between declarations is a licence, or is some symbol's description already.
    const isLooseComment = (owner.kind === 'file' || owner.kind === 'class') && commentLine.test(text);
    if (text && !isLooseComment) owner.code.push([i + 1 - owner.record.lines![0], text]);
  });
  return [whole, ...symbols];
}
