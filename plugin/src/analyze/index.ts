import {isArray, withoutReference} from '../facts/types.js';
import type {Request, Summary} from '../flow/summary.js';
import {isOnGpu, type Launch, type Program, type Runner} from '../link/program.js';
import type {Entity} from '../meaning/entity.js';
import type {Root} from '../meaning/inputs.js';
import type {Gap} from '../meaning/values.js';
import {agreed, groupBy, memoize, prefer, reachable} from '../model/collections.js';
import {FEATURES} from '../model/constants.js';
import {AXES, type Access, type Axis, type Fact, type Feature} from '../model/types.js';
import {accessesIn, type Accesses} from './access.js';
import {offer, type Traits} from './causes.js';
import {findDependencies} from './dependencies.js';
import {DeviceCode} from './device-code.js';
import {findDeviceGaps, findUnfollowedVariants, lostFromSight} from './gaps.js';
import {inferType} from './infer.js';
import {mergeAccess, mergeMemory} from './instances.js';
import {findMemory, type Memory} from './memory.js';
import {findOperations, type Operation} from './operations.js';
import {findTraits} from './traits.js';
import {findTwins} from './twins.js';

/** A kernel that only works out an index and calls another's code is a few lines long. */
const LONGEST_TRAMPOLINE = 30;
const NO_TRAITS: Traits = new Map();

/** What the code shows about each kernel and device function. All of it is certain: the rest is undefined. */
export class Analysis {
  /** What each entity that a kernel rests on names, beside what it calls. */
  readonly dependencies: Map<Entity, Entity[]>;
  readonly operations: Map<Entity, Operation>;
  private readonly code: DeviceCode;
  private readonly traits: Map<Summary, Traits>;
  private readonly launches: Map<Entity, Launch[]>;
  private readonly twins: Map<Entity, Entity[]>;

  constructor(
    private readonly program: Program,
    chosenOperations: Record<string, string[]>,
  ) {
    const {functions, roleOf} = program;
    this.code = new DeviceCode(program);
    this.dependencies = findDependencies(program);
    this.traits = findTraits(
      functions.filter((fn) => isOnGpu(fn, program)).flatMap((fn) => this.summariesOf(fn)),
      this.code,
      program,
    );
    this.launches = groupBy(program.launches, ({kernel}) => kernel);
    // A kernel in plain C++ is a portability layer's, and so belongs to no one back end.
    const kernels = functions.filter((fn) => roleOf(fn) === 'kernel' && !fn.isDeclaration && !fn.dialect.isHost);
    this.twins = findTwins(kernels);
    this.operations = findOperations(kernels, this.twins, program, chosenOperations);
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

  /** Where a template's text leaves an access open, its instances may agree on one. */
  private settle(fn: Entity, ask: (accesses: Accesses) => Access | undefined): Access | undefined {
    return (
      fn.body &&
      (ask(accessesIn(this.code.of(fn))) ??
        mergeAccess(this.code.fewInstancesOf(fn).map((instance) => ask(accessesIn(instance)))))
    );
  }

  accessOf(fn: Entity, param: number): Access | undefined {
    return this.isByValue(fn, param)
      ? fn.body && accessesIn(this.code.of(fn)).of(param)
      : this.settle(fn, (accesses) => accesses.of(param));
  }

  /** The fields of a parameter that is a struct, with the access of those that are pointers. */
  fieldsOf(kernel: Entity, param: number): {field: Entity; isPointer: boolean; access?: Access}[] {
    const {type, isIndex} = kernel.params![param]!;
    const fieldsIn = ({scope}: Summary): Entity[] => (type && !isIndex ? scope.fieldsOf(type) : []);
    const instances = this.code.allInstancesOf(kernel);
    const isOneClass = agreed(instances.map((instance) => fieldsIn(instance).at(-1))) !== undefined;
    const fields = fieldsIn(isOneClass ? instances[0]! : this.code.of(kernel)).map((field) => {
      const {rank, isView} = this.program.scopeOf(field).shapeOf(field.type);
      return {field, isPointer: !!isView || (!!rank && !isArray(field.type))};
    });
    const withAccess = (one: (typeof fields)[number]): typeof one & {access?: Access} => ({
      ...one,
      access: one.isPointer ? this.settle(kernel, (accesses) => accesses.ofField(param, one.field)) : undefined,
    });
    return fields.some(({isPointer}) => isPointer) ? fields.map(withAccess) : [];
  }

  /** The views and pointers among a function object's fields that its kernel touches. They are its parameters, as a lambda's captures are. */
  membersOf(kernel: Entity): {field: Entity; access?: Access}[] {
    const {owner, body, enclosing, dialect} = kernel;
    if (!body || enclosing || owner?.kind !== 'class' || dialect.language.isDynamic) return [];
    const lineage = reachable([owner], (type) => this.program.resolverOf(kernel).basesOf(type));
    return [...lineage].reverse().flatMap(({members = []}) =>
      members.flatMap((field) => {
        const found = field.kind === 'field' && accessesIn(this.code.of(kernel)).ofMember(field);
        return found ? {field, ...found} : [];
      }),
    );
  }

  /** Whether the parameter is a plain number, which can only be an input. */
  isByValue(fn: Entity, param: number): boolean {
    const {type, isCaptured} = fn.params![param]!;
    const {isNumber, isReference} = this.program.scopeOf(fn).shapeOf(isCaptured ? withoutReference(type) : type);
    return isNumber && !isReference;
  }

  inferredTypeOf(fn: Entity, param: number): string | undefined {
    return inferType(this.code.of(fn), param);
  }

  /** All the device code that a function or one of its instances may run. */
  private readonly reachedBy = memoize((fn: Entity): Set<Summary> =>
    reachable(this.summariesOf(fn), (summary) => this.code.linksOf(summary).map(({callee}) => callee)),
  );

  /** Why each of a function's lists may lack something. */
  gapsOf(fn: Entity): Partial<Record<Fact, Gap>> {
    const {gaps, roleOf} = this.program;
    const own = {runs: gaps.runs.get(fn), instances: gaps.instances.get(fn) ?? gaps.arguments.get(fn)};
    if (roleOf(fn) !== 'kernel' || !fn.body) return own;
    const {uses, params} = findDeviceGaps(this.code.of(fn), this.reachedBy(fn), (param) => !this.accessOf(fn, param));
    const open = this.membersOf(fn).find(({access}) => !access)?.field;
    const ofMember = open && lostFromSight([open.name], fn, fn.line);
    return {
      ...own,
      params: params ?? ofMember,
      uses: uses ?? findUnfollowedVariants(this.code.of(fn), this.program.instancesOf(fn)),
    };
  }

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
