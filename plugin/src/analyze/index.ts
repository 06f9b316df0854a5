import {hasPointer, withoutReference} from '../facts/types.js';
import type {Request, Summary} from '../flow/summary.js';
import {isOnGpu, type Launch, type Program, type Runner} from '../link/program.js';
import type {Entity} from '../meaning/entity.js';
import type {Root} from '../meaning/inputs.js';
import type {Gap} from '../meaning/values.js';
import {agreed, groupBy, memoize, prefer, reachable, unique} from '../model/collections.js';
import {FEATURES} from '../model/constants.js';
import {isDeviceFunction} from '../model/reference.js';
import {AXES, type Access, type Axis, type Fact, type Feature} from '../model/types.js';
import {accessesIn} from './access.js';
import {offer, type Traits} from './causes.js';
import {DeviceCode} from './device-code.js';
import {Doubts, type Doubt} from './doubts.js';
import {
  findUndeclared,
  findUnfollowedVariants,
  findUnreadBindings,
  findUnreadCode,
  lostFromSight,
  noUseFound,
} from './gaps.js';
import {findBufferReference, findGlobals} from './globals.js';
import {inferType} from './infer.js';
import {findMemory, mergeMemory, type Memory} from './memory.js';
import {findRivalFeatures, findRivalMacros, type RivalMacro} from './rival-macros.js';
import {findFields, findMembers, type FieldRow} from './structs.js';
import {findTraits} from './traits.js';
import {findTwins} from './twins.js';
import {hasUnknownMethods} from './unknown-calls.js';

/** A kernel that only works out an index and calls another's code is a few lines long. */
const LONGEST_TRAMPOLINE = 30;
const NO_TRAITS: Traits = new Map();

/** What the code shows about each kernel and device function. All of it is certain: the rest is undefined. */
export class Analysis {
  private readonly code: DeviceCode;
  private readonly traits: Map<Summary, Traits>;
  private readonly launches: Map<Entity, Launch[]>;
  private readonly doubts: Doubts;
  private readonly twins: Map<Entity, Entity[]>;

  constructor(private readonly program: Program) {
    const {functions, roleOf} = program;
    this.code = new DeviceCode(program);
    this.traits = findTraits(
      functions.filter((fn) => isOnGpu(fn, program)).flatMap((fn) => this.summariesOf(fn)),
      this.code,
      program,
    );
    this.doubts = new Doubts(
      functions.filter((fn) => fn.body && isDeviceFunction({role: roleOf(fn)})),
      this.code,
      (summary) => this.causesIn(summary),
    );
    this.launches = groupBy(program.launches, ({kernel}) => kernel);
    // A kernel in plain C++ is a portability layer's, and so belongs to no one back end.
    const kernels = functions.filter((fn) => roleOf(fn) === 'kernel' && !fn.isDeclaration && !fn.dialect.isHost);
    this.twins = findTwins(kernels, program.launches);
  }

  /** A function as it is written, and each of its instances that was followed. */
  private summariesOf(fn: Entity): Summary[] {
    return [this.code.of(fn), ...this.program.instancesOf(fn).flatMap(({summary}) => summary ?? [])];
  }

  /** What one function or instance has by its own calls. Chains of causes run through these. */
  causesIn(summary: Summary): Traits {
    return this.traits.get(summary) ?? NO_TRAITS;
  }

  /** A template has what its text has, and what any of its instances has. */
  readonly traitsOf = memoize((fn: Entity): Traits => {
    const [own, ...instances] =
      isOnGpu(fn, this.program) && !fn.definitions ? this.summariesOf(fn).map((summary) => this.causesIn(summary)) : [];
    const traits = instances.length > 0 ? new Map(own) : (own ?? NO_TRAITS);
    for (const instance of instances) for (const [trait, cause] of instance) offer(traits, trait, cause);
    return traits;
  });

  usesIn(traits: Traits): Feature[] {
    return FEATURES.filter((feature) => traits.has(feature));
  }

  /** Empty only where it surely uses no thread index. */
  axesOf(fn: Entity): Axis[] | undefined {
    const axes = AXES.filter((axis) => this.traitsOf(fn).has(axis));
    // What runs a lambda may give it an index in any parameter.
    const isGivenIndex =
      ((fn.enclosing ?? this.launches.get(fn)?.some(({runner}) => runner)) && !fn.dialect.indexParam) ||
      fn.dialect.terms.indexing;
    return axes.length === 0 && (isGivenIndex || this.traitsOf(fn).has('opaque')) ? undefined : axes;
  }

  readonly memoryIn = memoize((summary: Summary): Memory => findMemory(summary, this.code, this.program));

  readonly memoryOf = memoize((kernel: Entity): Memory =>
    mergeMemory(this.memoryIn(this.code.of(kernel)), this.code.allInstancesOf(kernel).map(this.memoryIn)),
  );

  accessOf(fn: Entity, param: number): Access | undefined {
    const {copiedBack, isCaptured} = fn.params![param]!;
    if (copiedBack) return copiedBack;
    // A number is captured because the code names it, if only in an `if constexpr`.
    return this.isByValue(fn, param)
      ? isCaptured
        ? undefined
        : fn.body && accessesIn(this.code.of(fn)).of(param)
      : this.code.settle(fn, (accesses) => accesses.of(param));
  }

  /** For each of a kernel's parameters. */
  readonly fieldsOf = memoize((kernel: Entity): FieldRow[][] =>
    kernel.params!.map((_, param) => findFields(kernel, param, this.code, this.program)),
  );

  readonly membersOf = memoize((kernel: Entity): FieldRow[] => [
    ...findMembers(kernel, this.code, this.program),
    ...(kernel.dialect.takesGlobals && kernel.body
      ? findGlobals(
          kernel,
          [...this.reachedBy(kernel)].filter(({scope}) => scope.fn.body),
          this.rivalMacrosOf(kernel),
        )
      : []),
  ]);

  /** Whether the parameter is a plain number, which can only be an input. */
  isByValue(fn: Entity, param: number): boolean {
    const {type, isCaptured, copiedBack} = fn.params![param]!;
    const {isNumber, isReference} = this.program.scopeOf(fn).shapeOf(isCaptured ? withoutReference(type) : type);
    return isNumber && !isReference && !copiedBack;
  }

  inferredTypeOf(fn: Entity, param: number): string | undefined {
    return inferType(this.code.of(fn), param);
  }

  /** All the device code that a function may run. Its instances settle calls that its text leaves open. */
  private readonly reachedBy = memoize((fn: Entity): Set<Summary> => {
    const instances = this.code.allInstancesOf(fn);
    return reachable(instances.length > 0 ? instances : this.summariesOf(fn), (summary) =>
      this.code.linksOf(summary).map(({callee}) => callee),
    );
  });

  functionsRunBy(kernel: Entity): Entity[] {
    return Array.from(this.reachedBy(kernel), ({scope}) => scope.fn);
  }

  private readonly rivalMacrosOf = memoize((kernel: Entity): RivalMacro[] =>
    kernel.bindings ? findRivalMacros(kernel, this.functionsRunBy(kernel), this.program) : [],
  );

  /** Why each of a function's lists may lack something. */
  gapsOf(fn: Entity): Partial<Record<Fact, Gap>> {
    const {gaps, roleOf} = this.program;
    const own = {runs: gaps.runs.get(fn), instances: gaps.instances.get(fn) ?? gaps.arguments.get(fn)};
    if (roleOf(fn) !== 'kernel' || !fn.body) return own;
    const isLost = ({isPointer, access}: FieldRow): boolean => isPointer && !access;
    const lost = fn.params!.flatMap(({name, type}, position) => {
      const isNumberIn = ({scope}: Summary): boolean => scope.shapeOf(type).isNumber;
      const isAlwaysNumber = agreed(this.code.allInstancesOf(fn).map(isNumberIn));
      if (isAlwaysNumber || fn.privates?.includes(name) || this.accessOf(fn, position) === 'unused') return [];
      const written = this.code.of(fn);
      const fields = this.fieldsOf(fn)[position]!;
      const isOpaque = fields.length === 0 && hasUnknownMethods(written, position);
      if (!this.accessOf(fn, position) && (isOpaque || accessesIn(written).isLost(position))) return {name, position};
      // A reader knows `g.q`, and not each pointer deep inside it.
      return unique(fields.filter(isLost).map((field) => field.name.split('.')[0])).map((field) => ({
        name: `${name}.${field}`,
        position,
      }));
    });
    const idle = fn.params!.filter(
      ({name, type}, position) =>
        hasPointer(type) &&
        !fn.privates?.includes(name) &&
        !this.accessOf(fn, position) &&
        !this.fieldsOf(fn)[position]!.some(({access}) => access),
    );
    return {
      ...own,
      params:
        lostFromSight(this.code.of(fn), [...lost, ...this.membersOf(fn).filter(isLost)]) ??
        findUndeclared(fn, this.program.resolverOf(fn)) ??
        findUnreadBindings(fn) ??
        noUseFound(
          fn,
          idle.map(({name}) => name),
        ) ??
        findBufferReference(
          fn,
          [...this.reachedBy(fn)].filter(({scope}) => scope.fn.body),
        ),
      uses:
        findUnreadCode(this.reachedBy(fn)) ??
        findRivalFeatures(this.rivalMacrosOf(fn), fn) ??
        findUnfollowedVariants(this.code.of(fn), this.program.instancesOf(fn)) ??
        this.doubtsOf(fn)[0]?.gap,
    };
  }

  /** The features that a kernel has if a call that was not settled goes one way, and lacks otherwise. */
  readonly doubtsOf = memoize((kernel: Entity): Doubt[] =>
    kernel.body ? this.doubts.find(this.reachedBy(kernel), this.traitsOf(kernel)) : [],
  );

  /** What runs a kernel that is a lambda or a functor: that of its first launch, or of the first that was traced. */
  runnerOf(kernel: Entity): Runner | undefined {
    const [launch] = prefer(
      this.launches.get(kernel)?.filter(({runner}) => runner) ?? [],
      ({isUntraced}) => !isUntraced,
    );
    const name = this.program.classRunners.get(kernel);
    return launch?.runner ?? (name ? {name} : undefined);
  }

  /** Whether it hands the whole of its work to a lambda or a functor that it is given: `if (i < n) body(i);` */
  delegates(kernel: Entity): boolean {
    const {enclosing, params} = kernel;
    const isGiven = (root: Root): boolean =>
      root.kind === 'argument' &&
      (enclosing
        ? root.takesAnyType && enclosing.params!.some(({name}) => name === params![root.position]?.name)
        : root.takesAnyType);
    const isDelegation = ({callee: {value}, invocation}: Request): boolean =>
      value.kind === 'input' && isGiven(value.root) && !!invocation.site.call.isStatement;
    return (
      this.program.genericKernels.has(kernel) || (!!kernel.body && this.code.of(kernel).requests.some(isDelegation))
    );
  }

  /** Whether a kernel is only the few lines that work out an index and call another's code with it. */
  isTrampoline(kernel: Entity): boolean {
    const [first, last] = kernel.lines;
    return (
      last - first < LONGEST_TRAMPOLINE && this.delegates(kernel) && this.usesIn(this.traitsOf(kernel)).length === 0
    );
  }

  twinsOf(kernel: Entity): Entity[] {
    return this.twins.get(kernel) ?? [];
  }
}
