import {effectsNamed, featuresIn, featuresNamed} from '../libraries/device-names.js';
import type {Dialect} from '../meaning/dialect.js';
import type {Body} from '../facts/body.js';
import type {Condition} from '../facts/conditions.js';
import {slotOf, type Expr} from '../facts/expressions.js';
import {externalOf, reachesOf, type Entity, type Program} from '../languages/program.js';
import {append, memoize} from '../model/collections.js';
import {isGpuFunction} from '../model/reference.js';
import {AXES, type Axis} from '../model/types.js';
import {narrowest, offer, type Cause, type Trait, type Traits} from './causes.js';
import type {Evaluator} from './evaluate.js';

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
      [...(dialect.allocators ?? []), ...(dialect.axisCalls ?? [])].some(([pattern]) => pattern.test(name)) ||
      !!dialect.gridSize?.test(name) ||
      !!dialect.indexTuples?.test(name) ||
      featuresNamed(dialect, name).some((feature) => feature !== 'cooperative-groups' && !name.includes('::')),
  ),
);

export function isForeignMacro(name: string, fn: Entity, program: Program): boolean {
  return (
    fn.dialect.language.hasMacros &&
    /^[A-Z][A-Z_\d]{2,}$/.test(name) &&
    !/^(NULL|INFINITY|NAN|M_\w+|\w+_(MAX|MIN|EPSILON))$/.test(name) &&
    program.resolverOf(fn).lookup(name, fn).length === 0
  );
}

function usesGridSize(expr: Expr, fn: Entity, program: Program, depth: number = 0): boolean {
  if (expr.op === 'name') return !!fn.dialect.gridSize?.test(program.resolverOf(fn).externalName(expr.name, fn));
  if (expr.op === 'member' && fn.dialect.gridSize?.test(`.${expr.name}`)) return true;
  const init = expr.op === 'local' ? fn.body!.locals[expr.index]!.init?.expr : undefined;
  const parts =
    expr.op === 'binary'
      ? [expr.left, expr.right]
      : expr.op === 'call'
        ? [fn.body!.calls[expr.index]!.callee]
        : 'of' in expr
          ? [expr.of]
          : init
            ? [init]
            : [];
  return depth < 12 && parts.some((part) => usesGridSize(part, fn, program, depth + 1));
}

/** `i = tid()` uses the first axis, and `_, j = tid()` the second. Where the result goes elsewhere, it may be any. */
function axesUnpackedFrom(call: number, {locals}: Body): Trait[] {
  const isResult = (expr: Expr): boolean => expr.op === 'call' && expr.index === call;
  const taken = locals.flatMap(({name, init, sets = []}) =>
    [...(init ? [init] : []), ...sets].flatMap(({expr}) => {
      const slot = isResult(expr) ? 0 : expr.op === 'index' && isResult(expr.of) ? slotOf(expr) : undefined;
      return slot === undefined ? [] : {name, slot};
    }),
  );
  return taken.length > 0 ? taken.flatMap(({name, slot}) => (name === '_' ? [] : (AXES[slot] ?? []))) : ['opaque'];
}

function ownTraits(fn: Entity, program: Program, evaluator: Evaluator): Traits {
  const causes: [Trait, Cause][] = [];
  let under: Condition | undefined;
  const note = (trait: Trait, line: number, name?: string): void => {
    causes.push([trait, {line, name, condition: narrowest(fn, under)}]);
  };
  const {dialect, body} = fn;
  if (!body || body.hasGaps) note('opaque', fn.line);
  if (!body) return new Map(causes);
  const resolver = program.resolverOf(fn);
  fn.mentions?.forEach(({name, line}) => {
    const found = traitsOfName(dialect)(resolver.externalName(name, fn));
    // A name that is called is noted with its call, which knows its `#if` and its `if constexpr`.
    const isCalled = (): boolean =>
      (fn.origin ?? fn).body!.calls.some(({callee}) => callee.op === 'name' && callee.name === name);
    if (found.length > 0 && !isCalled() && !resolver.lookup(name, fn).some(({kind}) => kind === 'function'))
      for (const trait of found) note(trait, line, name);
    // A macro from elsewhere may hide an index.
    if (isForeignMacro(name, fn, program)) note('opaque', line);
  });
  body.calls.forEach(({callee, args, keywords, line, config, isImplicit, isLeftOut, condition}, index) => {
    if (isLeftOut) return;
    under = condition;
    const {callees, isAmbiguous} = fn.targets![index]!;
    const external = externalOf(fn, index) ?? '';
    const shown = 'name' in callee ? callee.name : external;
    if (config && dialect.language.launchesOnDevice) return note('dynamic-parallelism', line, shown);
    // Making an object runs its members' initializers, even with no constructor.
    const isSeen = isImplicit ? external !== '' || shown.startsWith('operator') : isUnderstood(dialect)(external);
    if (isAmbiguous || (callees.length === 0 && !isSeen)) note('opaque', line);
    for (const trait of traitsOfName(dialect)(external)) note(trait, line, shown);
    for (const axis of dialect.indexTuples?.test(external) ? axesUnpackedFrom(index, body) : [])
      note(axis, line, shown);
    const axesOf = dialect.axisCalls?.find(([name]) => name.test(external))?.[1];
    const argument = args[0] ?? keywords?.[0]?.[1].expr;
    const count = axesOf && (argument ? evaluator.numberOf({expr: argument}, fn) : -1);
    const axes = count === undefined ? [] : axesOf!(count);
    if (axesOf) for (const axis of axes.length > 0 ? axes : (['opaque'] as const)) note(axis, line, shown);
  });
  for (const {text, line, condition} of body.assembly ?? []) {
    under = condition;
    note('inline-asm', line, 'asm');
    for (const feature of featuresIn(dialect.assemblyFeatures, text))
      note(
        feature,
        line,
        text.split(' ').find((word) => dialect.assemblyFeatures![feature]!.test(word)),
      );
    for (const trait of text
      .split(' ')
      .filter((word) => word.startsWith('%'))
      .flatMap(traitsOfName(dialect)))
      note(trait, line, 'asm');
    if (/%(laneid|tid|ctaid)/.test(text)) note('opaque', line);
  }
  under = undefined;
  for (const axis of body.indexUses ?? []) note(axis === 'any' ? 'opaque' : axis, fn.line);
  if (body.steps?.some((step) => usesGridSize(step, fn, program))) note('grid-stride', fn.line);
  const traits: Traits = new Map();
  for (const [trait, cause] of causes.sort(([, a], [, b]) => a.line - b.line)) offer(traits, trait, cause);
  return traits;
}

/** The traits of every function that may run on a GPU. A call with several candidates passes on what all of them have. */
export function findTraits(program: Program, evaluator: Evaluator): Map<Entity, Traits> {
  const all = new Map<Entity, Traits>();
  const callers = new Map<Entity, {from: Entity; line: number; candidates: Entity[]; condition?: Condition}[]>();
  const references = new Map<Entity, {to: Entity; line: number}[]>();
  for (const edge of program.edges)
    if (edge.isReference && !edge.isAmbiguous && edge.to.role !== 'kernel') append(references, edge.from, edge);
  // Device code may call a `constexpr` host function, so the set grows as it is walked.
  const written = program.functions.filter(isGpuFunction);
  const followed = written.flatMap((fn) => program.instances.of(fn).filter(({isFollowed}) => isFollowed));
  const functions = new Set([...written, ...followed.map(({fn}) => fn)]);
  for (const from of functions) {
    all.set(from, ownTraits(from, program, evaluator));
    for (const {line, callees, isAmbiguous, index} of [
      ...reachesOf(from).filter(({isLaunch}) => !isLaunch),
      ...(references.get(from.origin ?? from) ?? []).map(({to, line: at}) => ({
        line: at,
        index: -1,
        callees: [to],
        isAmbiguous: false,
      })),
    ]) {
      for (const callee of callees) {
        functions.add(callee);
        append(callers, callee, {
          from,
          line,
          candidates: isAmbiguous ? callees : [],
          condition: from.body!.calls[index]?.condition,
        });
      }
    }
  }
  // Breadth first, so that each cause starts the shortest chain of calls.
  const queue = [...all].flatMap(([fn, traits]) => [...traits.keys()].map((trait) => [fn, trait] as const));
  for (const [callee, trait] of queue) {
    for (const {from, line, candidates, condition: ofCall} of callers.get(callee) ?? []) {
      if (!candidates.every((candidate) => all.get(candidate)!.has(trait))) continue;
      const condition = narrowest(from, ofCall, all.get(callee)!.get(trait)!.condition);
      if (offer(all.get(from)!, trait, {line, callee, condition})) queue.push([from, trait]);
    }
  }
  return all;
}
