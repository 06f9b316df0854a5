import type {Assembly, Call} from '../facts/body.js';
import type {Condition} from '../facts/conditions.js';
import {namesIn} from '../facts/types.js';
import type {OutsideEvent, Summary} from '../flow/summary.js';
import {effectsNamed, featuresIn, featuresNamed, isViewCall} from '../libraries/device-names.js';
import {KERNEL_CALL} from '../libraries/recognisers/recogniser.js';
import type {Program} from '../link/program.js';
import type {Dialect} from '../meaning/dialect.js';
import {numberOf} from '../meaning/fold.js';
import type {Scope} from '../meaning/scope.js';
import type {Type} from '../meaning/type.js';
import {partsOf, type Value} from '../meaning/values.js';
import {append, memoize, reachable} from '../model/collections.js';
import {AXES, type Axis} from '../model/types.js';
import {narrowest, offer, type Cause, type Trait, type Traits} from './causes.js';
import type {DeviceCode, Link} from './device-code.js';

/** What a built-in shows by its name alone: `threadIdx.y` uses the axis `y`. */
const traitsOfName = memoize((dialect: Dialect) =>
  memoize((name: string): Trait[] => [
    ...featuresNamed(dialect, name),
    ...(dialect.axisNames
      ?.exec(name)
      ?.slice(1, 2)
      .map((axis) => (axis as Axis | undefined) ?? 'opaque') ?? []),
  ]),
);

/** Whether the dialect's tables say all there is to know about this library function. */
export const isUnderstood = memoize((dialect: Dialect) =>
  memoize(
    (name: string): boolean =>
      !!effectsNamed(dialect)(name) ||
      isViewCall(dialect)(name) ||
      [...(dialect.allocators ?? []), ...(dialect.axisCalls ?? [])].some(([pattern]) => pattern.test(name)) ||
      !!dialect.gridSize?.test(name) ||
      !!dialect.indexTuples?.test(name) ||
      featuresNamed(dialect, name).some((feature) => feature !== 'cooperative-groups' && !name.includes('::')),
  ),
);

function usesGridSize(stride: Value, {gridSize}: Dialect): boolean {
  const isGridSize = (value: Value): boolean =>
    (value.kind === 'outside' || value.kind === 'made') &&
    [value.name, value.name.replace(/\.[xyz]$/, '')].some((name) => gridSize?.test(name));
  return [...reachable([stride], partsOf)].some(isGridSize);
}

/** `i = tid()` uses the first axis, and `_, j = tid()` the second. Where the result goes elsewhere, it may be any. */
function axesUnpackedFrom({results}: Call): Trait[] {
  return results?.flatMap((name, i) => (name === '_' ? [] : (AXES[i] ?? []))) ?? ['opaque'];
}

type Note = (trait: Trait, line: number, name?: string, under?: Condition) => void;

function noteMentions({scope: {fn, resolver}, leftOut}: Summary, note: Note): void {
  for (const {name, line} of fn.mentions ?? []) {
    if (leftOut.some(([first, last]) => first < line && line < last)) continue;
    const found = traitsOfName(fn.dialect)(resolver.externalName(name, fn));
    // A name that is called is noted with its call, which knows its `#if` and its `if constexpr`.
    const isCalled = (): boolean => fn.body!.calls.some(({callee}) => callee.op === 'name' && callee.name === name);
    if (found.length > 0 && !isCalled() && !resolver.lookup(name, fn).some(({kind}) => kind === 'function'))
      for (const trait of found) note(trait, line, name);
    // A macro from elsewhere may hide an index.
    if (resolver.mayHideCode(name, fn)) note('opaque', line);
  }
}

/** `group_barrier(item.get_sub_group())` is no barrier of the whole block. */
function waitsForWarp(name: string, {args: [group]}: Call, scope: Scope): boolean {
  const {dialect, body} = scope.fn;
  if (!group || !dialect.groupBarriers?.barriers.test(name)) return false;
  const source = (group.op === 'local' && body!.locals[group.index]!.init?.expr) || group;
  const maker = source.op === 'call' ? body!.calls[source.index]!.callee : undefined;
  const names = [
    scope.typeOf(group)?.name,
    source.op === 'name' ? source.name : undefined,
    maker && 'name' in maker ? maker.name : undefined,
  ];
  return names.some((own) => own && dialect.groupBarriers!.warps.test(own));
}

function noteOutsideCall({name, site: {call, scope}, isAmbiguous}: OutsideEvent, {flow}: Program, note: Note): void {
  const {callee, args, keywords, line, isImplicit, condition} = call;
  const {dialect} = scope.fn;
  const shown = 'name' in callee ? callee.name : name;
  const noteAll = (traits: Trait[]): void => traits.forEach((trait) => note(trait, line, shown, condition));
  if (name === KERNEL_CALL) return noteAll(['dynamic-parallelism']);
  // Making an object runs its members' initializers, even with no constructor.
  if (isAmbiguous || !(isImplicit ? name !== '' : isUnderstood(dialect)(name)))
    note('opaque', line, undefined, condition);
  noteAll(waitsForWarp(name, call, scope) ? ['warp'] : traitsOfName(dialect)(name));
  if (dialect.indexTuples?.test(name)) noteAll(axesUnpackedFrom(call));
  const axesOf = dialect.axisCalls?.find(([pattern]) => pattern.test(name))?.[1];
  const argument = args[0] ?? keywords?.[0]?.[1].expr;
  // `program_id(1)` names an axis, and -1 stands for a call with no argument.
  const count = axesOf && (argument ? numberOf(flow.evaluate(argument, scope).value) : -1);
  const axes = count === undefined ? [] : axesOf!(count);
  if (axesOf) noteAll(axes.length > 0 ? axes : ['opaque']);
}

function noteAssembly({text, line, condition}: Assembly, dialect: Dialect, note: Note): void {
  const words = text.split(' ');
  note('inline-asm', line, 'asm', condition);
  for (const feature of featuresIn(dialect.assemblyFeatures, text))
    note(
      feature,
      line,
      words.find((word) => dialect.assemblyFeatures![feature]!.test(word)),
      condition,
    );
  for (const trait of words.filter((word) => word.startsWith('%')).flatMap(traitsOfName(dialect)))
    note(trait, line, 'asm', condition);
  if (/%(laneid|tid|ctaid)/.test(text)) note('opaque', line, undefined, condition);
}

/** A functor does not name the type of a field that it updates: `count()++`, for a `View<int, MemoryTraits<Atomic>> count`. */
function noteAtomicFields({scope}: Summary, note: Note): void {
  const {owner, body, dialect} = scope.fn;
  const namesOf = ({name, args = []}: Type): string[] => [name, ...args.flatMap(namesOf)];
  for (const {callee, line, condition} of owner?.kind === 'class' ? body!.calls : []) {
    const type = callee.op === 'name' && scope.meaningOf(callee).kind === 'field' ? scope.typeOf(callee) : undefined;
    const atomic = type && namesOf(type).find((name) => featuresNamed(dialect, name).includes('atomic'));
    if (atomic) note('atomic', line, atomic, condition);
  }
}

function ownTraits(summary: Summary, program: Program): Traits {
  const {fn} = summary.scope;
  const {dialect, body} = fn;
  const causes: [Trait, Cause][] = [];
  const note: Note = (trait, line, name, under) => causes.push([trait, {line, name, condition: narrowest(fn, under)}]);
  if (!body) return new Map([['opaque', {line: fn.line}]]);
  noteMentions(summary, note);
  // A lambda does not name the types of what it captures: `View<int*, MemoryTraits<Atomic>> counts`.
  for (const {type, isCaptured} of fn.params ?? [])
    for (const name of isCaptured && type ? namesIn(type) : [])
      for (const feature of featuresNamed(dialect, name)) note(feature, fn.line, name);
  noteAtomicFields(summary, note);
  for (const event of summary.events) {
    if (event.kind === 'outside') noteOutsideCall(event, program, note);
    if (event.kind === 'assembly') noteAssembly(event.assembly, dialect, note);
    if (event.kind === 'gap' || (event.kind === 'call' && event.isAmbiguous)) note('opaque', fn.line);
  }
  for (const axis of body.indexUses ?? []) note(axis === 'any' ? 'opaque' : axis, fn.line);
  if (summary.strides.some((stride) => usesGridSize(stride, dialect))) note('grid-stride', fn.line);
  const traits: Traits = new Map();
  for (const [trait, cause] of causes.sort(([, a], [, b]) => a.line - b.line)) offer(traits, trait, cause);
  return traits;
}

/** The traits of these and of all that they call. A call with several candidates passes on what all of them have. */
export function findTraits(starts: Summary[], code: DeviceCode, program: Program): Map<Summary, Traits> {
  const all = new Map<Summary, Traits>();
  const callers = new Map<Summary, (Link & {from: Summary})[]>();
  for (const from of reachable(starts, (summary) => code.linksOf(summary).map(({callee}) => callee))) {
    all.set(from, ownTraits(from, program));
    for (const link of code.linksOf(from)) append(callers, link.callee, {...link, from});
  }
  // Breadth first, so that each cause starts the shortest chain of calls.
  const queue = [...all].flatMap(([summary, traits]) => [...traits.keys()].map((trait) => [summary, trait] as const));
  for (const [callee, trait] of queue) {
    for (const {from, line, rivals, condition: ofCall} of callers.get(callee) ?? []) {
      if (!rivals.every((rival) => all.get(rival)!.has(trait))) continue;
      const condition = narrowest(from.scope.fn, ofCall, all.get(callee)!.get(trait)!.condition);
      // Each candidate may get there by another instruction, so the chain ends at their name.
      const cause = rivals.length > 1 ? {line, name: callee.scope.fn.name, condition} : {line, callee, condition};
      if (offer(all.get(from)!, trait, cause)) queue.push([from, trait]);
    }
  }
  return all;
}
