import type {Call, Local} from '../facts/body.js';
import {implies} from '../facts/conditions.js';
import type {Snippet, TypeRef} from '../facts/expressions.js';
import {annotatedType} from '../facts/types.js';
import {eventsOf, type OutsideEvent, type Summary} from '../flow/summary.js';
import {KERNEL_CALL} from '../libraries/recognisers/recogniser.js';
import type {Program} from '../link/program.js';
import {spaceOfType, type Dialect} from '../meaning/dialect.js';
import type {Entity} from '../meaning/entity.js';
import {numberOf} from '../meaning/fold.js';
import type {Layout, Scope} from '../meaning/scope.js';
import {agreed, groupBy, memoize, memoizeWeakly, reachable, unique, uniqueBy} from '../model/collections.js';
import type {DeviceCode} from './device-code.js';
import {countOf} from './extents.js';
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

function layoutIn(scope: Scope, type: TypeRef, {flow}: Program): Layout | undefined {
  return scope.layoutOf(type, ({expr, isUnsure}, within) =>
    isUnsure ? undefined : numberOf(flow.evaluate(expr, within).value),
  );
}

/** `__shared__ float tile[32][33];` */
function declaredAllocation(
  {name, line, type, isExtern, isUnsettled, condition}: Local,
  scope: Scope,
  program: Program,
): Allocation {
  const layout = layoutIn(scope, type!, program);
  return {
    space: isExtern ? 'dynamic-shared' : 'shared',
    name,
    type: type!.text,
    bytes: isExtern || condition?.text !== scope.fn.condition?.text ? undefined : layout?.bytes,
    elementBytes: layoutIn(scope, elementOf(type!), program)?.bytes,
    alignment: layout?.alignment,
    isUnsettled,
    within: scope.fn,
    line,
  };
}

/** `tile = cuda.shared.array((32, 33), float32)` */
function calledAllocation(
  call: Call,
  external: string,
  scope: Scope,
  program: Program,
  {allocators}: Dialect,
): Allocation | undefined {
  const {args, texts, keywords = [], results: [name, other] = [], line} = call;
  const [, kind, order] = allocators?.find(([pattern]) => pattern.test(external)) ?? [];
  if (!kind || !name || other || !/^\w+$/.test(name)) return undefined;
  const argument = (i: number, keyword: RegExp): Snippet | undefined =>
    args[i] ? {expr: args[i], text: texts![i]!} : keywords.find(([key]) => keyword.test(key))?.[1];
  const shape = argument(order ? 1 : 0, /^(shape|size|layout)$/);
  const size = shape && program.flow.evaluate(shape.expr, scope).value;
  const dtype = argument(order ? 0 : 1, /^(dtype|element_ty(pe)?)$/);
  const element = dtype && annotatedType(dtype.text.replace(/["']/g, ''));
  const layout = element && layoutIn(scope, element, program);
  const isDynamic = kind === 'shared' && size?.kind === 'constant' && !size.value;
  return {
    space: isDynamic ? 'dynamic-shared' : kind,
    name,
    type: `${element ? scope.resolver.spellElement(element, scope.fn) : ''}[${isDynamic ? '' : shape?.text.replace(/^[([](.*?),?[)\]]$/, '$1')}]`,
    bytes: (layout && (countOf(size) ?? NaN) * layout.bytes) || undefined,
    elementBytes: layout?.bytes,
    alignment: layout?.alignment,
    within: scope.fn,
    line,
  };
}

const allocationsIn = memoizeWeakly((program: Program) =>
  memoize((summary: Summary): Allocation[] => [
    ...uniqueBy(eventsOf(summary, 'allocation'), ({local}) => local).map(({local, scope}) =>
      declaredAllocation(local, scope, program),
    ),
    ...uniqueBy(summary.scope.fn.dialect.allocators ? eventsOf(summary, 'outside') : [], ({site}) => site.call).flatMap(
      ({site: {call, scope}, name}) => calledAllocation(call, name, scope, program, scope.fn.dialect) ?? [],
    ),
  ]),
);

/** Whether a call out of the project can add no shared memory beyond what was found. A functor or a library's collective may have its own. */
function isAccountedFor({name, site: {call, scope}}: OutsideEvent, all: Allocation[]): boolean {
  const {fn} = scope;
  const {callee, isImplicit, line} = call;
  const isConversion =
    callee.op === 'name' &&
    (callee.type !== undefined || !!fn.templateParams?.some((param) => param.isType && param.name === callee.name));
  const meaning = callee.op === 'name' ? scope.meaningOf(callee) : undefined;
  // `Step{}` of a class with no constructor runs no code.
  if (meaning?.kind === 'type' && meaning.type.classes?.length) return true;
  if (fn.dialect.allocators?.some(([pattern]) => pattern.test(name)))
    return all.some((allocation) => allocation.within === fn && allocation.line === line);
  return (
    !!isImplicit ||
    isConversion ||
    name === KERNEL_CALL ||
    isUnderstood(fn.dialect)(name) ||
    /^(std|cuda|(nvcuda::)?wmma)::|^numba\.cuda\.|^cooperative_groups::(?!(this_)?thread_block::(reduce|\w+_scan))/.test(
      name,
    )
  );
}

/** The shared arrays that a launch provides: through a parameter's type, or by an allocation that it passes. */
function providedTo(kernel: Entity, program: Program): Allocation[] {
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
  const passed = launches.flatMap(({from, given}) =>
    (given?.args ?? []).flatMap(
      ({value}) =>
        (value.kind === 'made' &&
          value.call &&
          from.body?.calls.includes(value.call) &&
          calledAllocation(value.call, value.name, program.scopeOf(from), program, kernel.dialect)) ||
        [],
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
      .filter(
        ({space, kind, isConstexpr, isConstant, type}) =>
          space &&
          kind === 'variable' &&
          (!(isConstexpr ?? (isConstant && space === 'device')) || type?.kind === 'array'),
      ),
  ),
);

/** What a kernel keeps in shared, local and constant memory, with the functions that it calls. */
export function findMemory(start: Summary, code: DeviceCode, program: Program): Memory {
  const kernel = start.scope.fn;
  const calleesOf = (summary: Summary, withGuesses: boolean): Summary[] =>
    code
      .linksOf(summary)
      .flatMap(({callee, rivals}) =>
        (rivals.length > 0 && !withGuesses) || program.roleOf(callee.scope.fn) === 'kernel' ? [] : callee,
      );
  const sure = reachable([start], (summary) => calleesOf(summary, false));
  const provided = providedTo(kernel, program);
  const own = allocationsIn(program);
  const allocations = [...provided, ...[...sure].flatMap(own)];
  const named = (summaries: Set<Summary>): Entity[] => {
    const all = unique([...summaries].flatMap(({scope}) => variablesIn(program)(scope.fn)));
    // A header that several shaders include means each one's own variable by a name.
    return kernel.bindings
      ? unique(all.flatMap(({name}) => program.resolverOf(kernel).lookup(name, kernel))).filter(({space}) => space)
      : all;
  };
  const possible = reachable(sure, (summary) => calleesOf(summary, true));
  const variables = named(sure);
  // One at a file's top level counts if every build has it, and the kernel surely uses it.
  const outer = named(possible)
    .filter(({space}) => space === 'shared')
    .map((variable) =>
      variables.includes(variable) && implies(kernel.condition, variable.condition)
        ? layoutIn(program.scopeOf(variable), variable.type!, program)
        : undefined,
    );

  const shared = allocations.filter(({space}) => space === 'shared');
  const isInKernel = shared.every(({within}) => program.roleOf(within) === 'kernel');
  // Each instance of a template has its own copy, so those of one that is not instantiated can't be counted.
  const isSettled = ({bytes, within, isUnsettled}: Allocation, {scope}: Summary): boolean =>
    !!bytes &&
    (within === kernel || scope.bindings.size > 0 || !within.templateParams) &&
    !(isUnsettled && (shared.length > 1 || within.templateParams));
  const isClear = (summary: Summary): boolean =>
    !!summary.scope.fn.body &&
    own(summary).every(
      (allocation) => allocation.space !== 'shared' || (sure.has(summary) && isSettled(allocation, summary)),
    ) &&
    summary.events.every((event) =>
      event.kind === 'outside'
        ? isAccountedFor(event, allocations)
        : event.kind === 'call'
          ? isInKernel || event.site.call.condition?.text === summary.scope.fn.condition?.text
          : event.kind !== 'gap',
    );
  // Beside memory that its launch provides, a total of none would mislead.
  const isKnown =
    !kernel.dialect.hidesShared &&
    (provided.length === 0 || shared.length > 0) &&
    outer.every(Boolean) &&
    [...possible].every(isClear);
  const total = [...outer, ...shared].reduce(
    (offset, {bytes = 0, alignment = 1}: Partial<Layout> = {}) => Math.ceil(offset / alignment) * alignment + bytes,
    0,
  );
  return {allocations, variables, sharedBytes: isKnown ? total : undefined};
}

/** A template's memory, with the arrays that only its instances reach. A size is kept where they agree on it. */
export function mergeMemory(written: Memory, each: Memory[]): Memory {
  if (each.length === 0) return written;
  const all = [...written.allocations, ...each.flatMap(({allocations}) => allocations)];
  const places = groupBy(all, ({within, name, line}) => `${within.unit.index} ${line} ${name}`);
  return {
    allocations: [...places.values()].map((same) => {
      const instantiated = same.filter((allocation) => !written.allocations.includes(allocation));
      return instantiated.length > 0 ? {...same[0]!, bytes: agreed(instantiated.map(({bytes}) => bytes))} : same[0]!;
    }),
    variables: unique([written, ...each].flatMap(({variables}) => variables)),
    sharedBytes: agreed(each.map(({sharedBytes}) => sharedBytes)),
  };
}
