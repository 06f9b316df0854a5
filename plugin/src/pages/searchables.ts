import {calledNames, type Entity, type Unit} from '../link/program.js';
import {firstIndex} from '../model/collections.js';
import {partsOfDoc, plainText, type Doc, type Prose} from '../model/doc.js';
import {fileNameOf} from '../model/ids.js';
import type {Searchable} from '../search/build.js';
import type {Kind, SearchRecord} from '../search/format.js';
import type {Filter} from '../search/query.js';
import type {PageContext} from './context.js';
import type {SourceInfo} from './props.js';

function textOf(doc: Doc | undefined, more: (Prose | undefined)[]): string {
  return [...(doc ? partsOfDoc(doc) : []), ...more].map(plainText).filter(Boolean).join('\n');
}

function kindOf({kind, role}: Entity): Kind {
  return kind !== 'function' ? kind : role === 'host-device' ? 'device' : role!;
}

/** A file and its symbols. Each line of code belongs to the innermost one. */
export function toSearchables(unit: Unit, {chunks, starts}: SourceInfo, context: PageContext): Searchable[] {
  const place = (lines: [number, number]): Pick<SearchRecord, 'path' | 'lines' | 'source'> => {
    const [first, last] = lines.map((line) => firstIndex(starts, (start) => start > line) - 1) as [number, number];
    return {path: unit.path, lines, source: [chunks, first, starts.slice(first, last + 1)]};
  };
  const file: Searchable = {
    name: fileNameOf(unit.path),
    kind: 'file',
    record: {
      scope: '',
      href: context.href(unit.url!),
      text: textOf(unit.doc, [...Object.values(unit.notes ?? {}), ...(unit.libraryNotes?.values() ?? [])]),
      ...place([1, unit.facts.lineCount]),
    },
    filters: [['dialect', unit.dialect.id]],
    code: [],
  };
  // Class templates repeat the same member types by the thousand. Those with no comment are found as their class's code.
  const entities = unit.entities.filter(
    ({url, definitions, kind, owner, doc}) => url && !definitions && (kind !== 'alias' || !owner || doc),
  );
  const symbols = entities.map((entity): Searchable => ({
    name: entity.name,
    kind: kindOf(entity),
    record: {
      scope: entity.scope,
      href: context.hrefOf(entity)!,
      text: [textOf(entity.doc, [entity.launchNote]), ...(entity.aliases ?? [])].join('\n'),
      ...place(entity.lines),
    },
    filters: [
      ['dialect', entity.dialect.id],
      ...context.content.analysis.usesOf(entity).map((feature): Filter => ['uses', feature]),
      ...calledNames(entity).map((name): Filter => ['calls', name]),
    ],
    code: [],
  }));
  const owners = new Array<Searchable>(unit.facts.lineCount + 2).fill(file);
  const sizeOf = ({record: {lines}}: Searchable): number => lines![1] - lines![0];
  for (const symbol of [...symbols].sort((a, b) => sizeOf(b) - sizeOf(a)))
    owners.fill(symbol, symbol.record.lines![0], symbol.record.lines![1] + 1);
  unit.text.split('\n', unit.facts.lineCount).forEach((text, i) => {
    const owner = owners[i + 1]!;
    // A comment between declarations is a licence, or is some symbol's description already.
    const isLooseComment =
      (owner.kind === 'file' || owner.kind === 'class') &&
      (unit.dialect.language === 'python' ? /^\s*#/ : /^\s*(\/[/*]|\*)/).test(text);
    if (text && !isLooseComment) owner.code.push([i + 1 - owner.record.lines![0], text]);
  });
  return [file, ...symbols];
}
