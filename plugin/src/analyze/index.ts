import {isArray} from '../facts/types.js';
import type {Bound, Entity, Instance, Launch, Program, Runner} from '../languages/program.js';
import {agreed, append, groupBy, memoize, prefer} from '../model/collections.js';
import {FEATURES} from '../model/constants.js';
import {isGpuFunction} from '../model/reference.js';
import {AXES, type Access, type Axis, type Feature, type LaunchSetting} from '../model/types.js';
import {AccessFinder} from './access/finder.js';
import {isForDebugging, offer, type Traits} from './causes.js';
import {findDependencies} from './dependencies.js';
import {Evaluator} from './evaluate.js';
import {inferType} from './infer.js';
import {allInstancesOf, exactFormOf, mergeAccess, mergeMemory} from './instances.js';
import {findMemory, type Memory} from './memory.js';
import {findTraits} from './traits.js';
import {findOperations, type Operation} from './operations.js';
import {findTwins} from './twins.js';

const MAX_TRAMPOLINE_LINES = 30;
/** Where a template's text leaves an access open, up to this many instances are asked. */
const MAX_COMPARED_INSTANCES = 32;
const NO_TRAITS: Traits = new Map();

/** What the code shows about each kernel and device function. All of it is certain: the rest is undefined. */
export class Analysis {
  readonly evaluator: Evaluator;
  readonly memoryOf: (kernel: Entity) => Memory;
  /** What each entity that a kernel rests on names, beside what it calls. */
  readonly dependencies: Map<Entity, Entity[]>;
  readonly operations: Map<Entity, Operation>;
  private readonly traits: Map<Entity, Traits>;
  private readonly access: AccessFinder;
  private readonly runners = new Map<Entity, Runner[]>();
  private readonly twins: Map<Entity, Entity[]>;

  constructor(
    private readonly program: Program,
    chosenOperations: Record<string, string[]>,
  ) {
    this.evaluator = new Evaluator(program);
    this.dependencies = findDependencies(program);
    this.traits = findTraits(program, this.evaluator);
    this.access = new AccessFinder(program);
    // Asked now and in order, so that the depth limit gives the same answers whoever asks first.
    for (const fn of program.functions.filter(isGpuFunction)) fn.params!.forEach((_, i) => this.accessOf(fn, i));
    for (const {kernel, runner} of program.launches) if (runner) append(this.runners, kernel, runner);
    // A kernel in plain C++ is a portability layer's, and so belongs to no one back end.
    const kernels = program.functions.filter(
      ({role, isDeclaration, dialect}) => role === 'kernel' && !isDeclaration && !dialect.isHost,
    );
    this.twins = findTwins(kernels);
    this.operations = findOperations(kernels, this.twins, program, chosenOperations);
    const references = groupBy(
      program.edges.filter(({isReference, isAmbiguous, to}) => isReference && !isAmbiguous && to.role !== 'kernel'),
      ({from}) => from,
    );
    const referenced = (fn: Entity): Entity[] => references.get(fn.origin ?? fn)?.map(({to}) => to) ?? [];
    this.memoryOf = memoize((kernel) =>
      mergeMemory(
        findMemory(kernel.origin ? kernel : exactFormOf(kernel, program), referenced, program, this.evaluator),
        allInstancesOf(kernel, program).map(({fn}) => this.memoryOf(fn)),
      ),
    );
  }

  /** What one function or instance has by its own calls. Chains of causes run through these. */
  causesIn(fn: Entity): Traits {
    return this.traits.get(fn) ?? NO_TRAITS;
  }

  /** A template has what its text has, and what any of its instances has. */
  traitsOf(fn: Entity): Traits {
    const exact = exactFormOf(fn, this.program);
    const instances = exact === fn ? this.program.instances.of(fn) : [];
    return instances.length > 0 ? this.mergedTraitsOf(fn) : this.causesIn(exact);
  }

  private readonly mergedTraitsOf = memoize((fn: Entity): Traits => {
    const traits = new Map(this.causesIn(fn));
    for (const instance of this.program.instances.of(fn))
      for (const [trait, cause] of this.causesIn(instance.fn)) offer(traits, trait, cause);
    return traits;
  });

  /** Without those of a debugging build. */
  usesOf(fn: Entity): Feature[] {
    const traits = this.traitsOf(fn);
    return FEATURES.filter((feature) => traits.has(feature) && !isForDebugging(traits.get(feature)!));
  }

  /** Empty only where it surely uses no thread index. */
  axesOf(fn: Entity): Axis[] | undefined {
    const axes = AXES.filter((axis) => this.traitsOf(fn).has(axis));
    // What runs a lambda may give it an index in any parameter.
    const isGivenIndex =
      ((fn.enclosing ?? this.runners.has(fn)) && !fn.dialect.indexParam) || fn.dialect.terms.indexing;
    return axes.length === 0 && (isGivenIndex || this.traitsOf(fn).has('opaque')) ? undefined : axes;
  }

  accessOf(fn: Entity, param: number): Access | undefined {
    const own = this.access.accessOf(exactFormOf(fn, this.program), param);
    return own ?? mergeAccess(this.fewInstancesOf(fn).map((instance) => this.access.accessOf(instance, param)));
  }

  private fewInstancesOf(fn: Entity): Entity[] {
    const instances = allInstancesOf(fn, this.program);
    return instances.length > MAX_COMPARED_INSTANCES ? [] : instances.map((instance) => instance.fn);
  }

  /** The fields of a parameter that is a struct, with the access of those that are pointers. */
  fieldsOf(kernel: Entity, param: number): {field: Entity; isPointer: boolean; access?: Access}[] {
    const {type, isIndex} = kernel.params![param]!;
    const resolver = this.program.resolverOf(kernel);
    const fieldsIn = (fn: Entity): Entity[] => (type && !isIndex && resolver.fieldsOf?.(type, fn)) || [];
    const instances = this.fewInstancesOf(kernel);
    const isOneClass = agreed(instances.map((instance) => fieldsIn(instance).at(-1))) !== undefined;
    const fields = fieldsIn(isOneClass ? instances[0]! : kernel);
    const pointers = fields.filter((field) => {
      const {rank, isView} = resolver.shapeOf(field.type, field);
      return isView || (!!rank && !isArray(field.type));
    });
    if (pointers.length === 0) return [];
    const [own, ...each] = [exactFormOf(kernel, this.program), ...instances].map((fn) =>
      this.access.fieldAccessOf(fn, param, pointers),
    );
    return fields.map((field) => {
      const i = pointers.indexOf(field);
      return {field, isPointer: i >= 0, access: own![i] ?? mergeAccess(each.map((accesses) => accesses[i]))};
    });
  }

  /** An instance's launches, with their settings in the terms of the instance that makes each. */
  launchesOf({sites}: Instance): Launch[] {
    return sites.map(({launch, frame}) => {
      const inFrame = (value: Bound | undefined): Bound | undefined =>
        value && value.within === frame.origin ? {...value, within: frame} : value;
      const {block, sharedMemory} = launch.settings;
      return {...launch, settings: {...launch.settings, block: inFrame(block), sharedMemory: inFrame(sharedMemory)}};
    });
  }

  /** The size of an instance's blocks, where all its launches agree on a constant one. */
  threadsOf(instance: Instance): number | undefined {
    return agreed(this.launchesOf(instance).map((launch) => this.threadsPerBlock(launch)));
  }

  dynamicSharedBytes({settings: {sharedMemory}}: Launch): number | undefined {
    return sharedMemory ? this.evaluator.numberOf(sharedMemory, sharedMemory.within) : 0;
  }

  /** Whether the parameter is a plain number, which can only be an input. */
  isByValue(fn: Entity, param: number): boolean {
    const {isNumber, isReference} = this.access.subjectOf(fn, param);
    return isNumber && !isReference;
  }

  inferredTypeOf(fn: Entity, param: number): string | undefined {
    return inferType(fn, param);
  }

  /** What runs a kernel that is a lambda or a functor: that of its first launch, or of the first that was traced. */
  runnerOf(kernel: Entity): Runner | undefined {
    const [launched] = prefer(this.runners.get(kernel) ?? [], ({isUntraced}) => !isUntraced);
    return launched ?? (kernel.runBy ? {name: kernel.runBy} : undefined);
  }

  /** Whether a kernel is only the few lines that work out an index and call another's code with it. */
  isTrampoline(kernel: Entity): boolean {
    const [first, last] = kernel.lines;
    return !!kernel.delegates && last - first < MAX_TRAMPOLINE_LINES && this.usesOf(kernel).length === 0;
  }

  twinsOf(kernel: Entity): Entity[] {
    return this.twins.get(kernel) ?? [];
  }

  /** The extents of one of a launch's settings, where all are constant. */
  extentsOf({settings}: Launch, setting: LaunchSetting): number[] | undefined {
    const {[setting]: value, rank} = settings;
    const count = rank ? (this.evaluator.numberOf(rank, rank.within) ?? NaN) : undefined;
    const extents = value && this.evaluator.extentsOf(value, value.within)?.slice(0, count);
    return extents?.length && extents.every((extent) => extent !== undefined && extent > 0)
      ? (extents as number[])
      : undefined;
  }

  threadsPerBlock(launch: Launch): number | undefined {
    return launch.kernel.dialect.terms.blockUnit ? undefined : this.extentsOf(launch, 'block')?.reduce((a, b) => a * b);
  }
}
