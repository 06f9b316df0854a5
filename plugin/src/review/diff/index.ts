/** What has changed between two models. */
import {compareText, orNone, prefer, unique, uniqueBy} from '../../model/collections.js';
import {splitName} from '../../model/ids.js';
import type {Aspect, LoadedModel} from '../../model/migrations.js';
import type {Reference} from '../../model/reference.js';
import type {Diagnostic, Model, ModelPiece, ModelSymbol} from '../../model/types.js';
import {differenceOf, mergeDetails, subjectOf, toPlace, type Change, type Place} from './change.js';
import {compareFiles, linesIn, onlyBinds} from './code.js';
import {detailsOf} from './details.js';
import {EarlierReading, withoutNewLambdas} from './earlier.js';
import {matchSymbols} from './match.js';
import {withEntries, withMeanings, withReach} from './reach.js';
import {checksOfNew} from './refusals.js';
import {Side, type Sides} from './side.js';
import {breaksOp, isBreaking} from './signatures.js';
import {filesSeenFrom} from './users.js';
import {compareWays} from './ways.js';

const ROLE_ORDER = ['kernel', 'device', 'host-device', 'host', undefined];

/** A model that does not say is taken to have only public symbols. */
function isPublic(symbol: ModelSymbol, {old, current, successors, compares}: Sides): boolean {
  if (symbol.name.endsWith('.forward') && old.publicAliasesOf(symbol).length > 0) return true;
  // Only autograd calls these.
  if (/\.(backward|setup_context|jvp)$/.test(symbol.name) && symbol.params?.[0]?.name === 'ctx') return false;
  const successor = successors.get(symbol.id);
  const piece = compares('pieces') ? old.graph.pieceOf(symbol) : successor && current.graph.pieceOf(successor);
  return !piece?.hash && !symbol.op ? !compares('pieces') : !!piece?.public;
}

function compare(before: ModelSymbol, after: ModelSymbol, sides: Sides, earlier: EarlierReading | undefined): Change[] {
  if (earlier?.isSame(before, after)) return [];
  const found = detailsOf(earlier?.completed(before, after) ?? before, after, sides);
  if (found.length === 0) return [];
  return [
    {
      before: toPlace(before),
      after: toPlace(after),
      what: unique(found.map(({what}) => what)),
      breaking:
        (isPublic(before, sides) && isBreaking(before, after, sides.current.dialectOf(after))) ||
        breaksOp(before, after, sides) ||
        found.some(({what}) => what === 'exports') ||
        undefined,
      details: mergeDetails(found.filter(({what}) => what !== 'body' && what !== 'docs')),
    },
  ];
}

/** Where equal copies in several files become one in a header, each has moved there. */
function mergedCopyOf(symbol: ModelSymbol, {old, current, successors, lasting}: Sides): ModelSymbol | undefined {
  const hash = old.graph.pieceOf(symbol)?.hash;
  // The same words may mean something else in the header.
  const meaningOf = ({graph}: Side, own: ModelSymbol, idOf: (id: string) => string | undefined): string =>
    `${graph
      .usedBy(graph.pieceOf(own)!)
      .map((used) => (used.symbol ? (idOf(used.symbol) ?? 'gone') : used.hash))
      .sort()}`;
  const isCopy = (other: ModelSymbol): boolean =>
    other.name === symbol.name &&
    current.graph.pieceOf(other)?.hash === hash &&
    meaningOf(old, symbol, (id) => successors.get(id)?.id) === meaningOf(current, other, (id) => id) &&
    lasting.get(other.id)?.file !== other.file &&
    filesSeenFrom(current)(symbol.file).has(other.file);
  return hash && symbol.role !== 'kernel' ? current.model.symbols.find(isCopy) : undefined;
}

/** A class that comes, goes or moves takes its members with it, but for one that reaches a kernel that the class does not. */
function withoutMembers(changes: Change[]): Change[] {
  const keyOf = (change: Change, name: string): string => `${change.what} ${subjectOf(change).file} ${name}`;
  const owners = new Map(
    changes
      .filter((change) => /^(class|enum) (added|removed|moved)$/.test(`${subjectOf(change).kind} ${change.what}`))
      .map((change) => [keyOf(change, subjectOf(change).name), new Set(change.affects?.map(({id}) => id))]),
  );
  return changes.filter((change) => {
    const told = owners.get(keyOf(change, splitName(subjectOf(change).name)[0]));
    return subjectOf(change).role === 'kernel' || !told || !!change.affects?.some(({id}) => !told.has(id));
  });
}

/** Adds when each kernel is launched and with which block, where a change reaches its launches. */
function withWays(changes: Change[], sides: Sides): Change[] {
  const {successors, old} = sides;
  const reached = new Set(
    changes.flatMap(({after, what, affects = []}) => [
      ...affects.map(({id}) => id),
      ...(what.includes('launch') || what.includes('instances') ? [after!.id] : []),
    ]),
  );
  const byId = new Map(changes.map((change) => [change.after?.role === 'kernel' ? change.after.id : change, change]));
  for (const [id, kernel] of successors) {
    const [before, after] = [toPlace(old.symbols.get(id)!), toPlace(kernel)];
    const ways = reached.has(kernel.id) && kernel.role === 'kernel' ? compareWays(before, after, sides) : [];
    const {what = [], details = [], ...rest} = byId.get(kernel.id) ?? {};
    // `block 64 → 32` needs no second line.
    const news = ways.filter(
      (way) =>
        !!way.when ||
        !details.some(
          (told) => told.about === way.about && way.after.startsWith('block') && /(^|; )block /.test(told.after),
        ),
    );
    if (news.length > 0)
      byId.set(kernel.id, {
        before,
        after,
        ...rest,
        what: unique([...what, ...news.map((way) => way.what)]),
        details: mergeDetails([...details, ...news]),
      });
  }
  return [...byId.values()];
}

/** The files and folders that either side skipped, whose symbols can't be compared. */
export function skippedIn(before: Model, after: Model): Diagnostic[] {
  const skipped = [...after.diagnostics, ...before.diagnostics].filter(({rule}) => rule === 'skipped-file');
  return uniqueBy(skipped, ({file}) => file);
}

/** Whether one of the models was saved by a release that had no fingerprints. */
export function isPartial(...models: LoadedModel[]): boolean {
  return models.some(({notComparable}) => notComparable);
}

export interface Difference {
  changes: Change[];
  /** Those that differ from an earlier release's model, perhaps only because that release read them otherwise. */
  doubtful: Place[];
}

export function diffModels(...args: Parameters<typeof compareModels>): Change[] {
  return compareModels(...args).changes;
}

/**
 * What has changed among the symbols that have an entry on a page or that a kernel rests on, kernels first. With the
 * references that the models were made from, it has the changed lines and conditions too.
 */
export function compareModels(
  before: LoadedModel,
  after: LoadedModel,
  references: (Reference | undefined)[] = [],
): Difference {
  const matches = matchSymbols(before, isPartial(before) ? withoutNewLambdas(after, before) : after);
  const [old, current] = [new Side(before, references[0]), new Side(after, references[1])];
  const compares = (aspect: Aspect): boolean =>
    ![before, after].some(({notComparable}) => notComparable?.includes(aspect));
  const successors = new Map([...matches].map(([{id}, match]) => [id, match]));
  const lasting = new Map([...matches].map(([symbol, {id}]) => [id, symbol]));
  const sides = {old, current, compares, successors, lasting};
  const earlier = isPartial(before) && !isPartial(after) ? new EarlierReading(sides) : undefined;
  const skipped = skippedIn(before, after);
  // A model with no fingerprints does not say which symbols the kernels rest on.
  const needed = new Set(
    prefer([old, current], (side) => !isPartial(side.model)).flatMap(({graph}) =>
      graph.pieces.flatMap(({symbol, uses}) => (uses && symbol) || []),
    ),
  );
  const isRead = (file: string): boolean => !skipped.some((other) => `${file}/`.startsWith(`${other.file}/`));
  const isListed = ({id, url}: Pick<Place, 'id' | 'url'>): boolean => url !== undefined || needed.has(id);
  const counts = (symbol: ModelSymbol): boolean =>
    (isListed(symbol) || (compares('pieces') && [old, current].some(({graph}) => graph.pieceOf(symbol)))) &&
    isRead(symbol.file);
  // Other code of a file with no page is of interest only where it leads to a kernel.
  const matters = ({before: was, after: is, affects, runs}: Change): boolean =>
    [was, is].some((place) => place && (place.kind === 'file' || isListed(place))) || !!(affects ?? runs);
  const names = new Set(after.symbols.map(({name}) => name));
  const differences = [
    ...before.symbols.flatMap((symbol): Change[] => {
      const match = matches.get(symbol);
      if (!counts(symbol) && !(match && counts(match))) return [];
      if (match) return compare(symbol, match, sides, earlier);
      if (earlier?.mayHaveInvented(symbol)) return [];
      if (!compares('pieces') && symbol.declarationOnly && names.has(symbol.name)) return [];
      const copy = mergedCopyOf(symbol, sides);
      if (copy)
        return [
          {
            before: toPlace(symbol),
            after: toPlace(copy),
            what: ['moved'],
            details: differenceOf('moved', [symbol.file], [copy.file]),
          },
        ];
      return [
        {
          before: toPlace(symbol),
          what: ['removed'],
          breaking: isPublic(symbol, sides) || undefined,
          details: orNone(differenceOf('value', [symbol.value ?? ''], [])),
        },
      ];
    }),
    ...after.symbols
      .filter((symbol) => counts(symbol) && !lasting.has(symbol.id) && !earlier?.mayHaveMissed(symbol))
      .map((symbol): Change => ({
        after: toPlace(symbol),
        what: ['added'],
        details: checksOfNew(symbol, sides) ?? orNone(differenceOf('value', [], [symbol.value ?? ''])),
      })),
  ];
  const isInDoubt = ({before: was, after: is}: Change): boolean =>
    !!is && !!earlier?.doubts.covers(was && old.symbols.get(was.id), current.symbols.get(is.id)!);
  const changes = differences.filter((change) => !isInDoubt(change));
  const pieceIn = ({graph}: Side, place: Place | undefined): ModelPiece[] =>
    place && graph.pieceOf(place) ? [graph.pieceOf(place)!] : [];
  const located = [
    ...changes.map((change) => ({change, old: pieceIn(old, change.before), current: pieceIn(current, change.after)})),
    ...compareFiles(sides).filter(({change}) => isRead(change.after!.file)),
  ];
  for (const own of located) {
    const {what} = own.change;
    // Among many details, that of a `#pragma unroll` would be cut off.
    const hasPragma = what.includes('directives') && what.length > 1 && !what.includes('body');
    if (what.includes('body') || hasPragma)
      own.change.lines = hasPragma ? orNone(linesIn(own, sides) ?? []) : linesIn(own, sides);
  }
  const reached = withMeanings(
    withReach(
      located.filter(({change}) => !onlyBinds(change, sides)),
      sides,
    ),
    sides,
  );
  const told = withWays(withoutMembers(reached.filter(matters)), sides)
    .map((change) => withEntries(change, sides))
    .sort((one, other) => {
      const [a, b] = [subjectOf(one), subjectOf(other)];
      return ROLE_ORDER.indexOf(a.role) - ROLE_ORDER.indexOf(b.role) || compareText(a.file, b.file) || a.line - b.line;
    });
  return {changes: told, doubtful: differences.filter(isInDoubt).map(subjectOf)};
}
