import {LIBRARIES, libraryOf, type Library} from '../dialects/libraries.js';
import type {Entity, Unit} from '../link/program.js';
import {append, compareText, groupBy, memoize, unique} from '../model/collections.js';
import {summaryOf} from '../model/doc.js';
import {toLinkList, type PageContext} from './context.js';
import type {FilePage, LibraryRow} from './props.js';

const MAX_NAMES = 24;
const MAX_INTERACTIONS = 30;

const ownerOfName = memoize((name: string): Library | undefined => LIBRARIES.find(({names}) => names?.test(name)));

/** What this file's code names in each other file. */
function namesUsed(unit: Unit, context: PageContext): Map<Unit, Entity[]> {
  const used = unit.entities.flatMap((entity) => [
    ...context.meanings(entity).values(),
    ...(context.edgesFrom.get(entity) ?? []).filter(({isAmbiguous}) => !isAmbiguous).map(({to}) => to),
    ...(context.launchesFrom.get(entity) ?? []).map(({kernel}) => kernel),
    ...(entity.declarations ?? []),
  ]);
  return groupBy(
    unique(used.flatMap((entity) => [entity, ...(entity.unit === unit ? [] : (entity.declarations ?? []))])),
    (entity) => entity.unit,
  );
}

export function toInternal(unit: Unit, context: PageContext): FilePage['internal'] {
  const used = namesUsed(unit, context);
  return unique(unit.includes.flatMap((include) => include.unit ?? [])).map((file) => ({
    ...context.linkToFile(file),
    summary: summaryOf(file.doc?.body),
    names: toLinkList(
      [...groupBy(used.get(file) ?? [], ({qualified}) => qualified).values()].map(([entity]) => ({
        ...context.linkTo(entity!),
        note: undefined,
      })),
      MAX_NAMES / 2,
    ),
  }));
}

/** The libraries that it includes or uses, with the names that it takes from each. */
export function toExternal(unit: Unit, context: PageContext): LibraryRow[] {
  const {language, id} = unit.dialect;
  const includes = new Map<Library | string, string[]>();
  const names = new Map<Library | string, string[]>();
  const keyOf = (name: string): Library | string =>
    libraryOf(name, language) ?? name.split(language === 'python' ? '.' : '/')[0]!;
  for (const {name, bindings} of unit.includes.filter((include) => !include.unit && !include.name.startsWith('.'))) {
    // `from numba import cuda` imports `numba.cuda`.
    for (const target of bindings?.map((binding) => (binding.target.startsWith(name) ? binding.target : name)) ?? [
      name,
    ])
      append(includes, keyOf(target), language === 'python' ? name : target);
  }
  const runtime = LIBRARIES.find(({name}) => name === (id === 'hip' ? 'HIP runtime' : 'CUDA runtime'))!;
  for (const entity of unit.entities) {
    const resolver = context.content.program.resolverOf(entity);
    for (const written of entity.mentions?.names ?? []) {
      const name = resolver.externalName(written, entity);
      const isBuiltIn =
        (id === 'cuda' || id === 'hip') && /^(__sync|__shfl|__ballot|__ld|__st[cw]|atomic[A-Z]|dim3$)/.test(name);
      const key =
        language === 'python'
          ? includes.has(keyOf(name)) && keyOf(name)
          : (ownerOfName(name) ?? (isBuiltIn && runtime));
      if (key && resolver.lookup(written, entity).length === 0) append(names, key, written);
    }
  }
  const rows = unique([...includes.keys(), ...names.keys()]).map((key): LibraryRow => ({
    ...(typeof key === 'string' ? {text: key} : {text: key.name, href: key.url, about: key.about}),
    includes: language === 'python' ? [] : unique(includes.get(key) ?? []),
    names: toLinkList(
      unique(names.get(key) ?? [])
        .sort(compareText)
        .map((text) => ({text})),
      MAX_NAMES,
    ),
  }));
  for (const [text, prose] of unit.libraryNotes ?? []) {
    const row =
      rows.find((other) => other.text === text) ?? rows[rows.push({text, includes: [], names: {links: []}}) - 1]!;
    row.doc = context.prose(prose);
  }
  return rows.sort((a, b) => Number(!a.href) - Number(!b.href));
}

/** Who includes, calls or launches this file's code, and whose it calls or launches. */
export function toInteractions(unit: Unit, context: PageContext): FilePage['interactions'] {
  const gather = <T>(index: Map<Entity, T[]>): T[] => unit.entities.flatMap((entity) => index.get(entity) ?? []);
  const sentences = (lead: string, pairs: [other: Unit, subject: Entity][]): FilePage['interactions'] =>
    [
      ...groupBy(
        pairs.filter(([other]) => other !== unit),
        ([other]) => other,
      ),
    ]
      .slice(0, MAX_INTERACTIONS)
      .map(([other, group]) => {
        const {links, more} = context.linksTo(
          group.map(([, subject]) => subject),
          unit,
          unit,
          MAX_NAMES / 2,
        );
        return {
          lead,
          files: {links: [context.linkToFile(other)]},
          list: {more, links: links.map((link) => ({...link, note: undefined}))},
        };
      });
  const includers = context.includers.get(unit) ?? [];
  return [
    ...sentences(
      'Launched from',
      gather(context.launchesOf).map(({from, kernel}) => [from.unit, kernel]),
    ),
    ...sentences(
      'Called from',
      gather(context.edgesTo)
        .filter(({isAmbiguous}) => !isAmbiguous)
        .map(({from, to}) => [from.unit, to]),
    ),
    ...sentences(
      'Launches kernels of',
      gather(context.launchesFrom).map(({kernel}) => [kernel.unit, kernel]),
    ),
    ...(includers.length > 0
      ? [
          {
            lead: unit.dialect.language === 'python' ? 'Imported by' : 'Included by',
            files: toLinkList(
              includers.map((file) => context.linkToFile(file)),
              MAX_INTERACTIONS,
            ),
          },
        ]
      : []),
  ];
}
