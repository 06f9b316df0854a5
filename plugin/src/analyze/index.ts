import type {Entity, Launch, Program, Runner} from '../link/program.js';
import {append, groupBy, memoize, prefer} from '../model/collections.js';
import {FEATURES} from '../model/constants.js';
import {isGpuFunction} from '../model/reference.js';
import {AXES, type Access, type Axis, type Feature, type LaunchSetting} from '../model/types.js';
import {AccessFinder} from './access/finder.js';
import {Evaluator} from './evaluate.js';
import {inferType} from './infer.js';
import {findMemory, type Memory} from './memory.js';
import {findTraits, type Traits} from './traits.js';
import {findTwins, operationsAmong} from './twins.js';

const MAX_TRAMPOLINE_LINES = 30;

/** What the code shows about each kernel and device function. All of it is certain: the rest is undefined. */
export class Analysis {
  readonly evaluator: Evaluator;
  readonly memoryOf: (kernel: Entity) => Memory;
  private readonly traits: Map<Entity, Traits>;
  private readonly access: AccessFinder;
  private readonly operations: Set<Entity>;
  private readonly runners = new Map<Entity, Runner[]>();
  private readonly twins: Map<Entity, Entity[]>;

  constructor(program: Program) {
    this.evaluator = new Evaluator(program);
    this.traits = findTraits(program, this.evaluator);
    this.access = new AccessFinder(program);
    // Asked now and in order, so that the depth limit gives the same answers whoever asks first.
    for (const fn of program.functions.filter(isGpuFunction)) fn.params!.forEach((_, i) => this.access.accessOf(fn, i));
    for (const {kernel, runner} of program.launches) if (runner) append(this.runners, kernel, runner);
    // A kernel in plain C++ is a portability layer's, and so belongs to no one back end.
    const kernels = program.functions.filter(
      ({role, isDeclaration, dialect}) => role === 'kernel' && !isDeclaration && !dialect.isHost,
    );
    this.operations = new Set(operationsAmong(kernels));
    this.twins = findTwins(kernels);
    const references = groupBy(
      program.edges.filter(({isReference, isAmbiguous, to}) => isReference && !isAmbiguous && to.role !== 'kernel'),
      ({from}) => from,
    );
    this.memoryOf = memoize((kernel) =>
      findMemory(kernel, (fn) => references.get(fn)?.map(({to}) => to) ?? [], program, this.evaluator),
    );
  }

  traitsOf(fn: Entity): Traits {
    return this.traits.get(fn) ?? new Map();
  }

  usesOf(fn: Entity): Feature[] {
    return FEATURES.filter((feature) => this.traits.get(fn)?.has(feature));
  }

  /** Empty only where it surely uses no thread index. */
  axesOf(fn: Entity): Axis[] | undefined {
    const axes = AXES.filter((axis) => this.traits.get(fn)?.has(axis));
    // What runs a lambda may give it an index in any parameter.
    const isGivenIndex = (fn.enclosing ?? this.runners.has(fn)) && !fn.dialect.indexParam;
    return axes.length === 0 && (isGivenIndex || this.traitsOf(fn).has('opaque')) ? undefined : axes;
  }

  accessOf(fn: Entity, param: number): Access | undefined {
    return this.access.accessOf(fn, param);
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
    return prefer(this.runners.get(kernel) ?? [], ({isUntraced}) => !isUntraced)[0];
  }

  /** Whether a kernel is only the few lines that work out an index and call another's code with it. */
  isTrampoline(kernel: Entity): boolean {
    const [first, last] = kernel.lines;
    return !!kernel.delegates && last - first < MAX_TRAMPOLINE_LINES && this.usesOf(kernel).length === 0;
  }

  isOperation(kernel: Entity): boolean {
    return this.operations.has(kernel);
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
