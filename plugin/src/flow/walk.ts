/** One pass through one function, in the order of its code. */
import type {Body, Call, Lambda, Loop, Statement} from '../facts/body.js';
import type {Expr} from '../facts/expressions.js';
import type {Entity} from '../meaning/entity.js';
import {term} from '../meaning/fold.js';
import {Input, type Root} from '../meaning/inputs.js';
import type {LanguageTraits} from '../meaning/language-traits.js';
import type {Resolver, Scope} from '../meaning/scope.js';
import type {Bindings, Type} from '../meaning/type.js';
import {
  NOT_KNOWN,
  type Closure,
  type Definition,
  type Evaluate,
  type Gap,
  type Handle,
  type Operand,
  type Value,
} from '../meaning/values.js';
import {assume, casesOf, decide, since} from '../meaning/when.js';
import {BUDGET, tooManySteps} from './budget.js';
import type {KnownConstants} from './constants.js';
import {anyPath, turn, type Path, type Wording} from './paths.js';
import {copyOf, meet, type Exit, type State} from './state.js';
import type {StoredValues} from './stored.js';
import {
  NO_STORES,
  type FlowEvent,
  type Invocation,
  type Occurrence,
  type Request,
  type Side,
  type Site,
  type Summary,
} from './summary.js';

/** A body that is being walked: the function's own, or that of a lambda that it calls. */
export interface Frame {
  scope: Scope;
  /** What its `call` expressions refer to, if not its function's calls. A template argument has its own. */
  readonly calls?: Call[];
  /** Where its variables lie. Those of the outermost frame lie at their own indexes. */
  readonly slots?: Map<number, number>;
  /** Where its object lies. */
  readonly self?: Value;
  readonly lambda?: Lambda;
  readonly exits: Exit[];
  /** The paths that wait for the end of a loop or a `switch`, for a handler, or for a label. */
  readonly jumps: Map<string, State[]>;
  /** What each of its loops was found to change. */
  readonly heads: Map<Loop, {scope: Scope; widened: State['locals']; stores?: State['stores']}>;
}

/** The parts of the evaluator that call each other. */
export interface Rules {
  evaluate(walk: Walk, expr: Expr): Value;
  /** The place that an expression stands for. One that is no variable is a temporary copy. */
  locate(walk: Walk, expr: Expr, assigned?: Operand): Value;
  execute(walk: Walk, statements: Statement[]): void;
  apply(walk: Walk, callee: Operand, invocation: Invocation): Value;
  callBackward(walk: Walk, backward: Entity, invocation: Invocation): void;
}

/** What a walk asks of the project. */
export interface Context {
  /** The macro that all the project's device code is compiled with, if its C++ speaks of one toolchain alone, or else ''. */
  deviceMacro(): string;
  readonly rules: Rules;
  readonly stored: StoredValues;
  readonly known: KnownConstants;
  readonly evaluate: Evaluate;
  /** How many bodies and blocks are being walked, one inside the other. */
  nesting: number;
  /** `count` is the number of arguments, for a function that takes any number. A gap says why there is no summary. */
  summaryAt(scope: Scope, side: Side, count?: number): Summary | Gap;
  /** The value of a constant that is declared outside functions. */
  valueOf(constant: Entity, resolver: Resolver, bindings?: Bindings): Operand;
  /** Whether a template may lead to the instance of a kernel. */
  leadsToKernel(fn: Entity): boolean;
  /** Whether a host function may lead to a launch. */
  isRelevant(fn: Entity): boolean;
  /** Whether a constructor of this class, or of one of its parts, may lead to a launch. */
  mayLaunchWhenMade(type: Entity): boolean;
  /** Whether any `operator=` may lead to a launch. */
  readonly mayLaunchByAssignment: boolean;
  /** Whether any destructor may lead to a launch. */
  readonly mayLaunchWhenDestroyed: boolean;
  /** Whether a Python method of this name may lead to a launch. */
  mayLaunch(method: string): boolean;
  /** The C++ methods of this name that take so many arguments, and may lead to a launch. */
  launchingMethodsNamed(name: string, count: number): Entity[];
  kernelsNamed(handle: Handle, name: string): Entity[];
  /** Whether the project has a function or a method of this name anywhere. */
  hasFunction(name: string): boolean;
  /** The functions that assign to something of this name, or take its address. */
  settersOf(name: string): Entity[];
  /** Whether the project has an `extern "C"` function of this name. */
  isExported(name: string): boolean;
  /** Whether a class that derives from a member's own has a member of that name too. */
  isOverridden(member: Entity, resolver: Resolver): boolean;
  hasHeader(name: RegExp): boolean;
}

export function newFrame(scope: Scope, more?: Partial<Frame>): Frame {
  return {scope, exits: [], jumps: new Map(), heads: new Map(), ...more};
}

export class Walk {
  readonly language: LanguageTraits;
  readonly side: Side;
  state: State = {locals: [], stores: NO_STORES, when: undefined, path: undefined, isDead: false};
  frame: Frame;
  /** The frames around `frame`. */
  readonly outerFrames: Frame[] = [];
  /** The first slot that is free. */
  top: number;
  /** The definitions that the expression under way has read. Undefined where no launch will show them. */
  reads: Definition[] | undefined;
  /** The slots whose addresses have gone to code that is not read. */
  readonly lent = new Set<number>();
  /** The slots of the variables that were declared with no value. */
  readonly declaredEmpty = new Set<number>();
  /** The lambdas that have been made. */
  readonly closures: Closure[] = [];
  /** The lambdas and blocks whose code has been walked, or runs on the GPU. */
  readonly entered = new Set<Lambda | Statement[]>();
  /** The lambdas that are being called as unknown code would. */
  readonly blind = new Set<Lambda>();
  /** The callees' requests that are being settled, one inside the other. */
  readonly settling: Request[] = [];
  /** The classes whose parts are being made, one inside the other. */
  readonly making: Type[] = [];
  /** How often it has done something that another instance may do otherwise: left a branch out, jumped, or called what an argument chooses. */
  instanceChoices = 0;
  /** Set while `routines.ts` watches a statement, to learn whether every instance does the same there. */
  isObserved = false;
  /** Set while an instance of a host template is walked. */
  routines:
    {perform(walk: Walk, statement: Statement, act: (walk: Walk, statement: Statement) => void): void} | undefined;
  /** The path after a loop that may have returned. A `throw` there is reached only if it did not. */
  afterSearch: {path: Path} | undefined;
  /** The latest message that was printed, which an `exit` after it refuses with. */
  printed: {message: Value; path: Path} | undefined;
  /** The latest text that was formatted into a buffer, which a macro may go on to throw. */
  formatted: {text: Value; line: number} | undefined;
  /** How many handlers stand around this place. */
  catches = 0;
  /** Set while the lambdas that nothing was seen to call are walked. */
  isSupposing = false;
  /** Set under an `if constexpr` that could not be worked out. */
  doubt: Gap | undefined;
  /** The line of the outermost frame's latest call. */
  line: number;
  private readonly roots = new Map<Entity | string, Input>();
  private steps = 0;
  private isSpent = false;
  /** How much of its budget of options it has used. */
  optionsMade = 0;

  constructor(
    readonly context: Context,
    readonly summary: Summary,
    frame: Partial<Frame> = {},
  ) {
    const {scope, side} = summary;
    const {dialect, body} = scope.fn;
    this.side = side;
    this.line = scope.fn.line;
    this.language = dialect.language;
    this.frame = newFrame(scope, frame);
    this.top = body?.locals.length ?? 0;
    if (side !== 'device' || this.language.isDynamic || body?.calls.some(({config}) => config)) this.reads = [];
  }

  get scope(): Scope {
    return this.frame.scope;
  }

  get body(): Body {
    return this.frame.scope.fn.body ?? NO_BODY;
  }

  evaluate(expr: Expr): Value {
    return this.context.rules.evaluate(this, expr);
  }

  /** `assigned` is what is about to be stored there, which a setter in Python takes instead. */
  locate(expr: Expr, assigned?: Operand): Value {
    return this.context.rules.locate(this, expr, assigned);
  }

  execute(statements: Statement[]): void {
    this.context.rules.execute(this, statements);
  }

  apply(callee: Operand, invocation: Invocation): Value {
    return this.context.rules.apply(this, callee, invocation);
  }

  slotOf(local: number): number {
    const {slots} = this.frame;
    return slots ? (slots.get(local) ?? slots.set(local, this.top++).get(local)!) : local;
  }

  /** The one input for a global variable, or for a variable of the function around this one. */
  inputFor(root: Root & {kind: 'variable' | 'captured'}): Input {
    const key = root.kind === 'variable' ? root.variable : root.name;
    return this.roots.get(key) ?? this.roots.set(key, new Input(root)).get(key)!;
  }

  emit(event: FlowEvent): void {
    if (this.side === 'constant' || this.state.isDead) return;
    this.summary.events.push(event.kind === 'gap' ? {...event, path: this.state.path} : event);
  }

  occurrenceAt(site: Site): Occurrence {
    return {
      when: this.state.when,
      path: this.state.path,
      site,
      isSupposed: this.isSupposing || undefined,
      isBlind: this.blind.size > 0 || undefined,
      doubt: this.doubt,
    };
  }

  gapAt(line: number, reason: string, within: Entity = this.scope.fn): Gap {
    return {reason, within, line};
  }

  /** Reports that a limit has ended some work. */
  cut(gap: Gap): void {
    this.summary.loss ??= gap;
    this.emit({kind: 'gap', gap, isCut: true});
  }

  count(): void {
    this.steps++;
  }

  /** Whether the budget allows for walking some code once more. */
  mayRepeat(line: number = this.scope.fn.line): boolean {
    if (this.steps++ < (this.side === 'constant' ? BUDGET.stepsForConstant : BUDGET.steps)) return true;
    if (!this.isSpent) this.cut(tooManySteps(this.scope.fn, line));
    this.isSpent = true;
    return false;
  }

  /** How many paths have left for the end of the function, of a loop or of a `switch`. One that throws does not count. */
  get leaps(): number {
    const {exits, jumps} = this.frame;
    let count = exits.length;
    jumps.forEach((states, to) => (count += to === 'throw' ? 0 : states.length));
    return count;
  }

  /** Notes that a state is one of the ways out of a fork. */
  takeCase(state: State, start: State, fork: object, wording?: Wording): State {
    if (this.side === 'host' && !state.isDead)
      state.path = turn(start.path, {kind: 'case', fork, when: state.when, start: start.when, ...wording});
    return state;
  }

  /**
   * Goes on where these paths from `start` meet. If others have leapt away, what follows is reached only by these.
   * `leaps` is what `this.leaps` was at `start`, or NaN if these paths are surely not all.
   */
  rejoin(ends: Exit[], start: State, leaps: number, fork?: object): Value {
    const {state, value} = meet(ends);
    this.state = state;
    if (this.side !== 'host' || state.isDead) return value;
    const live = ends.map((end) => end.state).filter(({isDead}) => !isDead);
    const isWhole = this.leaps === leaps;
    state.path = isWhole
      ? start.path
      : anyPath(
          live.map(({path}) => path),
          start.path,
          fork,
        );
    if (!isWhole && live.length > 1 && live.every(({when}) => when !== state.when))
      state.when = assume(
        state.when,
        live.map(({when}) => since(when, state.when)).reduce((a, b) => term('||', [a, b])),
      );
    return value;
  }

  /** Takes each of several paths from here, and goes on where they meet. */
  fork<Way>(
    ways: Way[],
    stateOf: (way: Way, start: State) => State,
    take: (way: Way) => Value,
    wordingOf?: (way: Way) => Wording,
  ): Value {
    const [start, leaps] = [this.state, this.side === 'host' ? this.leaps : 0];
    this.context.nesting++;
    const ends = ways.map((way) => {
      this.state = stateOf(way, start);
      if (ways.length > 1) this.takeCase(this.state, start, ways, wordingOf?.(way));
      const value = this.state.isDead ? NOT_KNOWN : take(way);
      return {state: this.state, value};
    });
    this.context.nesting--;
    return this.rejoin(ends, start, leaps);
  }

  /** Takes each of several paths, where no test says which one runs. */
  forkAny<Way>(ways: Way[], take: (way: Way) => Value): Value {
    return this.fork(ways, (_, start) => copyOf(start, assume(start.when, NOT_KNOWN)), take);
  }

  /** `text` is the test as it is written. */
  branch(test: Value, take: (holds: boolean) => Value, text?: string): Value {
    const truth = decide(test, this.state.when);
    if (truth !== undefined) this.instanceChoices++;
    if (truth !== undefined) return take(truth);
    const stateOf = (holds: boolean, start: State): State => copyOf(start, assume(start.when, test, holds));
    return this.fork([true, false], stateOf, take, (holds) => ({test, text, holds}));
  }

  /** Acts on each value that this one may be here. */
  forEachCase(value: Value, take: (option: Value) => Value): Value {
    if (value.kind !== 'choice') return take(value);
    const cases = casesOf(value, this.state.when);
    return cases.length === 0
      ? NOT_KNOWN
      : this.fork(
          cases,
          ({when}, start) => copyOf(start, when),
          (one) => take(one.value),
        );
  }

  /** Walks another body, whose variables are gone afterwards. Gives what it returns. */
  within(frame: Frame, walkBody: () => void): Value {
    const {top} = this;
    const {path} = this.state;
    this.outerFrames.push(this.frame);
    this.frame = frame;
    walkBody();
    const value = this.leave();
    this.frame = this.outerFrames.pop()!;
    this.state.path = path;
    this.top = top;
    if (this.state.locals.length > top) this.state.locals.length = top;
    return value;
  }

  /** Goes on where the paths out of the frame meet. */
  leave(): Value {
    const {exits} = this.frame;
    const {state, value} = meet([...exits, {state: this.state, value: NOT_KNOWN}]);
    this.state = state;
    return value;
  }
}

const NO_BODY: Body = {locals: [], calls: [], statements: []};
