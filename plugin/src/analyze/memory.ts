import {spaceOfType, type Dialect} from '../meaning/dialect.js';
import type {Call, Local} from '../facts/body.js';
import type {TypeRef, Snippet} from '../facts/expressions.js';
import {annotatedType} from '../facts/types.js';
import type {Entity, Program, Target} from '../languages/program.js';
import {memoize, memoizeWeakly, reachable, unique, uniqueBy} from '../model/collections.js';
import type {Evaluator} from './evaluate.js';
import {isUnderstood} from './traits.js';

export interface Allocation {
  space: 'shared' | 'dynamic-shared' | 'local';
  name: string;
  /** As written: `float[TILE][TILE + 1]`. */
  type: string;
  bytes?: number;
  elementBytes?: number;
  alignment?: number;
  isUnsettled?: boolean;
  within: Entity;
  line: number;
}

export interface Memory {
  allocations: Allocation[];
  /** The `__constant__`, `__device__` and file-level `__shared__` variables that it uses. */
  variables: Entity[];
  /** Static shared memory per block, where all of it is known. */
  sharedBytes?: number;
}

function elementOf(type: TypeRef): TypeRef {
  return type.kind === 'array' ? elementOf(type.of) : type;
}

/** `__shared__ float tile[32][33];` */
function declaredAllocation(
  {name, line, type, isExtern, isUnsettled, condition}: Local,
  fn: Entity,
  evaluator: Evaluator,
): Allocation {
  const layout = evaluator.layoutOf(type!, fn);
  return {
    space: isExtern ? 'dynamic-shared' : 'shared',
    name,
    type: type!.text,
    bytes: isExtern || condition?.text !== fn.condition?.text ? undefined : layout?.bytes,
    elementBytes: evaluator.layoutOf(elementOf(type!), fn)?.bytes,
    alignment: layout?.alignment,
    isUnsettled,
    within: fn,
    line,
  };
}

/** `tile = cuda.shared.array((32, 33), float32)` */
function calledAllocation(
  {name, line, init}: Local,
  fn: Entity,
  program: Program,
  evaluator: Evaluator,
  {allocators}: Dialect,
): Allocation | undefined {
  const index = init?.expr.op === 'call' ? init.expr.index : -1;
  const [, kind, order] = allocators?.find(([pattern]) => pattern.test(fn.targets?.[index]?.external ?? '')) ?? [];
  if (!kind) return undefined;
  const {args, texts, keywords = []} = fn.body!.calls[index]!;
  const argument = (i: number, keyword: RegExp): Snippet | undefined =>
    args[i] ? {expr: args[i], text: texts![i]!} : keywords.find(([key]) => keyword.test(key))?.[1];
  const shape = argument(order ? 1 : 0, /^(shape|size|layout)$/);
  const dtype = argument(order ? 0 : 1, /^(dtype|element_ty(pe)?)$/);
  const element = dtype && annotatedType(dtype.text.replace(/["']/g, ''));
  const layout = element && evaluator.layoutOf(element, fn);
  const isDynamic =
    kind === 'shared' && shape !== undefined && (evaluator.numberOf(shape, fn) === 0 || shape.text === 'None');
  return {
    space: isDynamic ? 'dynamic-shared' : kind,
    name,
    type: `${element ? program.resolverOf(fn).spellElement(element, fn) : ''}[${isDynamic ? '' : shape?.text.replace(/^[([](.*?),?[)\]]$/, '$1')}]`,
    bytes: (shape && layout && (evaluator.countOf(shape, fn) ?? NaN) * layout.bytes) || undefined,
    elementBytes: layout?.bytes,
    alignment: layout?.alignment,
    within: fn,
    line,
  };
}

function allocationsOf(
  fn: Entity,
  program: Program,
  evaluator: Evaluator,
  dialect: Dialect = fn.dialect,
): Allocation[] {
  return (fn.body?.locals ?? []).flatMap((local) =>
    local.space === 'shared'
      ? declaredAllocation(local, fn, evaluator)
      : (calledAllocation(local, fn, program, evaluator, dialect) ?? []),
  );
}

function calleesOf(fn: Entity, withGuesses: boolean): Entity[] {
  return (fn.targets ?? []).flatMap(({callees, isAmbiguous}) =>
    isAmbiguous && !withGuesses ? [] : callees.filter(({role}) => role !== 'kernel'),
  );
}

/** Whether a call can add no shared memory beyond what was found. A functor or a library's collective may have its own. */
function isAccountedFor(
  {callee, isImplicit, condition, line}: Call,
  {callees, external}: Target,
  fn: Entity,
  shared: Allocation[],
  all: Allocation[],
): boolean {
  if (callees.length > 0)
    return condition?.text === fn.condition?.text || shared.every(({within}) => within.role === 'kernel');
  if (external === undefined) {
    const isConversion =
      callee.op === 'name' &&
      (callee.type !== undefined || !!fn.templateParams?.some(({name, isType}) => isType && name === callee.name));
    return (
      !!isImplicit ||
      isConversion ||
      (callee.op === 'local' && fn.body!.locals[callee.index]!.init?.expr.op === 'lambda')
    );
  }
  if (fn.dialect.allocators?.some(([name]) => name.test(external)))
    return all.some((allocation) => allocation.within === fn && allocation.line === line);
  return (
    !!isImplicit ||
    isUnderstood(fn.dialect)(external) ||
    /^(std|cuda|(nvcuda::)?wmma)::|^numba\.cuda\.|^cooperative_groups::(?!(this_)?thread_block::(reduce|\w+_scan))/.test(
      external,
    )
  );
}

/** The shared arrays that a launch provides: through a parameter's type, or by an allocation that it passes. */
function providedTo(kernel: Entity, program: Program, evaluator: Evaluator): Allocation[] {
  const typed = kernel
    .params!.filter(({type}) => spaceOfType(kernel.dialect, type) === 'shared')
    .map(({name, type}): Allocation => ({
      space: 'dynamic-shared',
      name,
      type: type!.text,
      within: kernel,
      line: kernel.line,
    }));
  const launches = kernel.dialect.takesAllocations ? program.launches.filter((launch) => launch.kernel === kernel) : [];
  const passed = launches.flatMap(({from, args = []}) =>
    allocationsOf(from, program, evaluator, kernel.dialect).filter(({name}) =>
      args.some((arg) => arg.op === 'local' && from.body!.locals[arg.index]!.name === name),
    ),
  );
  return [
    ...typed,
    ...uniqueBy(passed, ({name, type}) => `${name} ${type}`).map((allocation): Allocation => ({
      ...allocation,
      space: 'dynamic-shared',
    })),
  ];
}

const variablesIn = memoizeWeakly((program: Program) =>
  memoize((fn: Entity): Entity[] =>
    (fn.mentions ?? [])
      .flatMap(({name}) => program.resolverOf(fn).lookup(name, fn))
      .filter(({space, kind}) => space && kind === 'variable'),
  ),
);

/** What a kernel keeps in shared, local and constant memory, with the functions that it calls. */
export function findMemory(
  kernel: Entity,
  referenced: (fn: Entity) => Entity[],
  program: Program,
  evaluator: Evaluator,
): Memory {
  const sure = reachable([kernel], (fn) => [...calleesOf(fn, false), ...referenced(fn)]);
  const possible = [...reachable(sure, (fn) => calleesOf(fn, true))];
  const provided = providedTo(kernel, program, evaluator);
  const allocations = [...provided, ...[...sure].flatMap((fn) => allocationsOf(fn, program, evaluator))];
  const variables = unique([...sure].flatMap((fn) => variablesIn(program)(fn.origin ?? fn)));

  const shared = allocations.filter(({space}) => space === 'shared');
  const isClear = (fn: Entity): boolean =>
    !!fn.body &&
    !fn.body.hasGaps &&
    (sure.has(fn) || fn.body.locals.every(({space}) => space !== 'shared')) &&
    fn.body.calls.every((call, i) => isAccountedFor(call, fn.targets![i]!, fn, shared, allocations));
  // Each instance of a template has its own copy.
  const isSettled = ({bytes, within, isUnsettled}: Allocation): boolean =>
    !!bytes &&
    (within === kernel || !!within.origin || !within.templateParams) &&
    !(isUnsettled && (shared.length > 1 || within.templateParams));
  // Beside memory that its launch provides, a total of none would mislead.
  const isKnown =
    !kernel.dialect.hidesShared &&
    (provided.length === 0 || shared.length > 0) &&
    possible.every(isClear) &&
    !variables.some(({space}) => space === 'shared') &&
    shared.every(isSettled);
  const total = shared.reduce(
    (offset, {bytes = 0, alignment = 1}) => Math.ceil(offset / alignment) * alignment + bytes,
    0,
  );
  return {allocations, variables, sharedBytes: isKnown ? total : undefined};
}
