/** The kernels behind an entry that has no tree of its own: a class's, or a declaration's. */
import {groupBy, unique} from '../model/collections.js';
import {isGpuFunction, type RefFile, type RefSymbol} from '../model/reference.js';
import {methodsOf} from '../query/find.js';
import {toLinkList, type PageContext} from './context.js';
import {withFiles} from './map.js';
import type {Entry, LinkList} from './props.js';

const NAMED_KERNELS = 4;
const NAMED_METHODS = 3;

function listOf(kernels: RefSymbol[], context: PageContext): LinkList {
  return withFiles(kernels, ({title}) => title, context, NAMED_KERNELS);
}

/** The weightiest first. */
function kernelsBehind(starts: RefSymbol[], type: RefSymbol | undefined, {landmarks}: PageContext): RefSymbol[] {
  return landmarks.ranked(landmarks.calls.kernelsBehind(starts, type, true));
}

/** For a class that users enter by: its public methods, inherited ones too. Those that run the same kernels share a row. */
export function toMethodRuns(type: RefSymbol, here: RefFile | undefined, context: PageContext): Entry['methodRuns'] {
  const {index, landmarks} = context;
  if (type.kind !== 'class' || !landmarks.entryPoints.some(({symbol}) => symbol === type)) return undefined;
  const isOffered = (fn: RefSymbol): boolean =>
    !isGpuFunction(fn) &&
    [fn, ...index.symbolsAt(fn.declarations)].every(({visibility}) => !visibility) &&
    !/^(~|_[a-z])/i.test(fn.name);
  const runs = Array.from(
    groupBy(methodsOf(type, index).filter(isOffered), ({name}) => name).values(),
    (overloads) => ({method: overloads[0]!, kernels: kernelsBehind(overloads, type, context)}),
  ).filter(({kernels}) => kernels.length > 0);
  const order = landmarks.ranked(unique(runs.map(({kernels}) => kernels[0]!)));
  const groups = [...groupBy(runs, ({kernels}) => `${kernels.map(({id}) => id)}`).values()].sort(
    ([a], [b]) =>
      Number(a!.method.name === type.name) - Number(b!.method.name === type.name) ||
      order.indexOf(a!.kernels[0]!) - order.indexOf(b!.kernels[0]!) ||
      a!.kernels.length - b!.kernels.length,
  );
  // Each row names first the weighty kernels that no row above it has.
  const shown = new Set<RefSymbol>();
  const withNewsFirst = (kernels: RefSymbol[]): RefSymbol[] => {
    const news = kernels.filter((kernel) => !shown.has(kernel) && landmarks.isNotable(kernel, kernels[0]!));
    for (const kernel of news) shown.add(kernel);
    return unique([...news, ...kernels]);
  };
  const rows = groups.map((same) => ({
    methods: toLinkList(
      same.map(({method}) => ({text: method.name, href: context.hrefOf(method, here)})),
      NAMED_METHODS,
    ),
    kernels: listOf(withNewsFirst(same[0]!.kernels), context),
  }));
  return rows.length > 0 ? rows : undefined;
}

/** What a prototype's definition runs, or for a pure virtual method, what its overrides do. */
export function kernelsOfDeclaration(symbol: RefSymbol, context: PageContext): [string, LinkList][] {
  const {index, landmarks} = context;
  if (symbol.kind !== 'function' || symbol.role !== 'host' || symbol.hasBody) return [];
  const definitions = index.symbolsAt(symbol.definitions);
  const overrides = definitions.length > 0 ? [] : landmarks.calls.overridersOf(symbol);
  const kernels = kernelsBehind(
    [...definitions, ...overrides],
    overrides.length > 0 ? undefined : index.ownerOf(symbol),
    context,
  );
  return [
    ['Overridden by', context.linksTo(overrides, index.fileOf(symbol), undefined)],
    ['May run', listOf(kernels, context)],
  ];
}
