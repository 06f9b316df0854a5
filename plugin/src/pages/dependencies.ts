import {groupBy, unique} from '../model/collections.js';
import {summaryOf} from '../model/doc.js';
import type {FileKey, RefFile, RefSymbol} from '../model/reference.js';
import {toLinkList, type PageContext} from './context.js';
import {LANGUAGES} from './languages.js';
import type {FilePage, LibraryRow} from './props.js';

const MAX_NAMES = 24;
const MAX_INTERACTIONS = 30;

/** What this file's code names in each other file. */
function namesUsed(file: RefFile, context: PageContext): Map<FileKey, RefSymbol[]> {
  const {index} = context;
  const used = index.symbolsAt(file.symbols).flatMap((symbol) => [
    ...context.meanings(symbol).values(),
    ...index
      .callsFrom(symbol)
      .filter(({isAmbiguous}) => !isAmbiguous)
      .map(({to}) => to),
    ...index.launchesFrom(symbol).map(({kernel}) => kernel),
    ...index.symbolsAt(symbol.declarations),
  ]);
  const withDeclarations = used.flatMap((symbol) => [
    symbol,
    ...(symbol.file === file.key ? [] : index.symbolsAt(symbol.declarations)),
  ]);
  return groupBy(unique(withDeclarations), (symbol) => symbol.file);
}

export function toInternal(file: RefFile, context: PageContext): FilePage['internal'] {
  const used = namesUsed(file, context);
  return context.index.includedBy(file).map((included) => ({
    ...context.linkToFile(included),
    summary: summaryOf(included.doc?.body),
    names: toLinkList(
      [...groupBy(used.get(included.key) ?? [], ({qualified}) => qualified).values()].map(([symbol]) => ({
        ...context.linkTo(symbol!),
        note: undefined,
      })),
      MAX_NAMES / 2,
    ),
  }));
}

/** The libraries that it includes or uses, with the names that it takes from each. */
export function toExternal(file: RefFile, context: PageContext): LibraryRow[] {
  const rows = file.libraries.map(({name, url, includes, names}): LibraryRow => ({
    text: name,
    href: url,
    includes,
    names: toLinkList(
      names.map((text) => ({text, href: context.outside.get(text)})),
      MAX_NAMES,
    ),
  }));
  for (const [text, prose] of file.libraryNotes) {
    const row =
      rows.find((other) => other.text === text) ?? rows[rows.push({text, includes: [], names: {links: []}}) - 1]!;
    row.doc = context.prose(prose);
  }
  return rows.sort((a, b) => Number(!a.href) - Number(!b.href));
}

/** Who includes, calls or launches this file's code, and whose it calls or launches. */
export function toInteractions(file: RefFile, context: PageContext): FilePage['interactions'] {
  const {index} = context;
  const symbols = index.symbolsAt(file.symbols);
  const sentences = (lead: string, pairs: [other: RefFile, subject: RefSymbol][]): FilePage['interactions'] => {
    const groups = [
      ...groupBy(
        pairs.filter(([other]) => other !== file),
        ([other]) => other,
      ),
    ];
    const others = groups.slice(MAX_INTERACTIONS).map(([other]) => context.linkToFile(other));
    const rows = groups.slice(0, MAX_INTERACTIONS).map(([other, group]) => {
      const {links} = context.linksTo(
        group.map(([, subject]) => subject),
        file,
        file,
        Infinity,
      );
      const list = toLinkList(
        links.map((link) => ({...link, note: undefined})),
        MAX_NAMES / 2,
      );
      return {lead, files: {links: [context.linkToFile(other)]}, list};
    });
    return others.length > 0 ? [...rows, {lead, files: toLinkList(others, 3)}] : rows;
  };
  const includers = context.includers.get(file) ?? [];
  return [
    ...sentences(
      'Launched from',
      symbols.flatMap(index.launchesOf).map(({from, kernel}) => [index.fileOf(from), kernel]),
    ),
    ...sentences(
      'Called from',
      symbols
        .flatMap(index.callsTo)
        .filter(({isAmbiguous, isReference, to}) => !isAmbiguous && !(isReference && to.kernel))
        .map(({from, to}) => [index.fileOf(from), to]),
    ),
    ...sentences(
      'Launches kernels of',
      symbols.flatMap(index.launchesFrom).map(({kernel}) => [index.fileOf(kernel), kernel]),
    ),
    ...(includers.length > 0
      ? [
          {
            lead: LANGUAGES[index.dialectOf(file).language].includedBy,
            files: toLinkList(
              includers.map((includer) => context.linkToFile(includer)),
              MAX_INTERACTIONS,
            ),
          },
        ]
      : []),
  ];
}
