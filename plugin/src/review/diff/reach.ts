/** Gives each change the kernels that it reaches, and the ops and public functions that run those. */
import {memoize, orNone, reachable, unique, uniqueBy} from '../../model/collections.js';
import {isDeviceFunction} from '../../model/reference.js';
import type {ModelPiece, ModelSymbol} from '../../model/types.js';
import {changesCode, subjectOf, toPlace, type Affected, type Change, type Place} from './change.js';
import {compareSites, kernelsRunBy, type Located} from './code.js';
import type {Hit} from './graph.js';
import {refusalsIn} from './refusals.js';
import {isFallback, libraryCallsOf} from './runs.js';
import type {Side, Sides} from './side.js';
import {filesSeenFrom, hostUsersOf} from './users.js';

/** A new name may hide another symbol, or stop hiding one. */
const hasEffect = (change: Change): boolean => changesCode(change) || change.what.includes('renamed');

const isCalled = (side: Side, fn: Place | undefined, caller: string): boolean =>
  !!fn && side.surelyCalls(caller, fn.id);

/** Whether a device function is one of several that a name may mean, and no followed call of the kernel leads to it. */
function isOnlyCandidate({before, after}: Change, kernel: ModelSymbol, {old, current, lasting}: Sides): boolean {
  const fn = after ?? before!;
  return (
    isDeviceFunction(fn) &&
    (!after || !before || current.hasNamesake(after)) &&
    !isCalled(current, after, kernel.id) &&
    !isCalled(old, before, lasting.get(kernel.id)!.id)
  );
}

/** Whether a host function is not called by a launcher, and bears on it only by what it may store, or by its name. */
function isOnlyBeside({before, after}: Change, {launcher}: Hit, {old, current}: Sides): boolean {
  return (
    !!launcher &&
    (after ?? before)!.role === 'host' &&
    !isCalled(current, after, launcher) &&
    !isCalled(old, before, launcher)
  );
}

function toAffected(hits: Hit[], change: Change, sides: Sides): Affected[] {
  const [{after}, {lasting}] = [change, sides];
  // A new kernel is listed as new, and is not affected by the helpers that come with it.
  const others = hits.filter(({kernel: {id}}) => lasting.has(id) && id !== after?.id);
  const isUnsure = (hit: Hit): boolean =>
    hit.isLaunch ? isOnlyBeside(change, hit, sides) : isOnlyCandidate(change, hit.kernel, sides);
  const nearest = others.toSorted(
    (a, b) =>
      Number(!!a.isLaunch) - Number(!!b.isLaunch) ||
      Number(isUnsure(a)) - Number(isUnsure(b)) ||
      a.through.length - b.through.length,
  );
  return uniqueBy(nearest, ({kernel}) => kernel).map((hit) => ({
    ...toPlace(hit.kernel),
    through: orNone(hit.through),
    launch: hit.isLaunch,
    unsure: isUnsure(hit) || undefined,
  }));
}

/** A function that only checks its arguments decides whether its callers' kernels run. */
function kernelsBehind(place: Place, side: Side): ModelSymbol[] {
  const own = kernelsRunBy(place, side);
  const isCheck = own.length === 0 && refusalsIn(side.reference, place).length > 0;
  const callersOfCheck = (fn: Place): Place[] =>
    kernelsRunBy(fn, side).length > 0
      ? []
      : side.callersOf(fn.id).filter((caller) => !isFallback(side.reference, fn, caller));
  return isCheck
    ? unique([...reachable([place], callersOfCheck)].flatMap((caller) => kernelsRunBy(caller, side)))
    : own;
}

/** A change on its way to `withEntries`. `starts` are the kernels, or for a launch its launchers, whose callers it concerns. */
export type Reached = Change & {starts?: string[]};

/** What is gone reached its kernels in the old model. */
export function withReach(all: Located[], sides: Sides): Reached[] {
  const {old, current, successors} = sides;
  const compiled = all.filter(({change}) => hasEffect(change));
  const then = old.graph.reach(new Set(compiled.flatMap((located) => located.old)));
  const now = current.graph.reach(new Set(compiled.flatMap((located) => located.current)));
  const hitsThen = (piece: ModelPiece): Hit[] =>
    then
      .get(piece)
      ?.flatMap((hit) => (successors.has(hit.kernel.id) ? {...hit, kernel: successors.get(hit.kernel.id)!} : [])) ?? [];
  return all.map(({change, ...pieces}): Reached => {
    if (!hasEffect(change)) return change;
    const hits = [
      ...pieces.current.flatMap((piece) => now.get(piece) ?? []),
      ...pieces.old.flatMap(hitsThen),
      ...compareSites(change, sides),
    ];
    const affects = toAffected(hits, change, sides);
    const {before, after} = change;
    const users = before && after && hits.length === 0 ? hostUsersOf(after, current) : [];
    const runs = after
      ? unique([after, ...users].flatMap((fn) => kernelsBehind(fn, current))).filter(({id}) => id !== after.id)
      : kernelsRunBy(before!, old).flatMap(({id}) => successors.get(id) ?? []);
    const symbol = before && after && hits.length === 0 ? current.symbols.get(after.id) : undefined;
    const ran = before?.role === 'host' ? kernelsRunBy(before, old).filter(({id}) => !successors.has(id)) : [];
    // Code outside the project may call it, or a call that was not followed may.
    const mayAct =
      runs.length + ran.length + hits.length === 0 && [...pieces.old, ...pieces.current].some(({untraced}) => untraced);
    const isUnsure = mayAct || (symbol && (isDeviceFunction(symbol) || symbol.incomplete?.runs !== undefined));
    return {
      ...change,
      affects: orNone(affects),
      starts:
        affects.length > 0
          ? unique(
              hits.flatMap(({kernel, launcher}) =>
                !sides.lasting.has(kernel.id) ? [] : launcher && current.symbols.has(launcher) ? launcher : kernel.id,
              ),
            )
          : undefined,
      runs: affects.length > 0 ? undefined : orNone(runs.map(toPlace)),
      ran: orNone(ran.map(toPlace)),
      libraryCalls:
        affects.length + runs.length > 0
          ? undefined
          : orNone(
              unique(
                [subjectOf(change), ...users].flatMap((fn) => libraryCallsOf((after ? current : old).reference, fn)),
              ),
            ),
      untraced: change.untraced ?? (isUnsure || undefined),
    };
  });
}

/** A new `#include` reaches the kernels of its file whose names now mean something else, or something that is new. */
export function withMeanings(changes: Change[], {old, current}: Sides): Change[] {
  const redirected = changes.filter(({what}) => what.includes('meaning'));
  const isBroughtIn = (change: Change, file: string): boolean =>
    filesSeenFrom(old)(file).has(subjectOf(change).file) !== filesSeenFrom(current)(file).has(subjectOf(change).file);
  const isDeclaredIn = memoize((file: string) => {
    const names = new Set(current.model.symbols.flatMap((symbol) => (symbol.file === file ? symbol.name : [])));
    return (name: string): boolean => names.has(name);
  });
  const newcomersIn = (file: string): Affected[] =>
    changes
      .filter((other) => !(other.before && other.after) && other.affects && isBroughtIn(other, file))
      .flatMap(({affects}) =>
        affects!.filter((kernel) => kernel.file === file || kernel.through?.some(isDeclaredIn(file))),
      );
  return changes.map((change) => {
    const {kind, file} = subjectOf(change);
    if (kind !== 'file' || change.affects) return change;
    const kernels = redirected
      .filter(({after}) => after!.file === file)
      .flatMap(({after, affects = []}): Affected[] => (after!.role === 'kernel' ? [after!] : affects))
      .concat(newcomersIn(file));
    return kernels.length > 0 ? {...change, affects: uniqueBy(kernels, ({id}) => id)} : change;
  });
}

export function withEntries({starts, ...change}: Reached, {current}: Sides): Change {
  const {after, what, runs, libraryCalls, affects = []} = change;
  const isKernel = after && subjectOf(change).role === 'kernel' && `${what}` !== 'docs';
  // A change to one launcher does not reach what runs the same kernel through another.
  const isLauncher =
    after &&
    after.kind !== 'file' &&
    (runs ??
      libraryCalls ??
      (kernelsRunBy(after, current).length > 0 &&
        affects.length > 0 &&
        affects.every(({launch, through}) => launch && !through)));
  const users = isLauncher ? hostUsersOf(after, current) : [];
  const ids = isLauncher
    ? [after, ...users].map(({id}) => id)
    : [...(isKernel ? [after.id] : []), ...(starts ?? affects.map(({id}) => id))];
  const own = ids.flatMap((id) => current.symbols.get(id) ?? []).filter(({role}) => role === 'host');
  // Python's public functions all count, where C++ has only the outermost.
  const isEntry = (fn: ModelSymbol): boolean =>
    !fn.op &&
    !!current.graph.pieceOf(fn)?.public &&
    (current.entriesRunning(fn.id).length === 0 ||
      current.isBehindInclude(fn.file) ||
      (current.dialectOf(fn).language.isDynamic && kernelsRunBy(fn, current).length > 0));
  const classOf = (fn: ModelSymbol): ModelSymbol =>
    (current.dialectOf(fn).language.isDynamic && current.symbols.get(fn.parent ?? '')) || fn;
  const entries = unique([
    ...own.flatMap((fn) => current.publicAliasesOf(fn)),
    ...own.filter(isEntry).map(classOf),
    ...ids.flatMap((id) => current.entriesRunning(id)),
  ]);
  const inPython = own.filter((fn) => current.dialectOf(fn).language.isDynamic);
  const ops = [
    ...own.flatMap(({op}) => op?.name ?? []),
    ...ids.flatMap((id) => current.opsRunning(id)),
    ...inPython.flatMap((fn) => affects.flatMap(({id}) => current.opsBetween(fn.id, id))),
  ];
  return {...change, ops: orNone(unique(ops).sort()), entries: orNone(entries.map(toPlace))};
}
