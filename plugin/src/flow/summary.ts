/** What the evaluator finds out about one function with one set of template arguments. */
import type {Assembly, Call, Local, Statement} from '../facts/body.js';
import type {Registration} from '../libraries/recognisers/binding.js';
import type {LaunchSite, Route, Settings} from '../libraries/recognisers/recogniser.js';
import type {Entity, Unit} from '../meaning/entity.js';
import type {Input} from '../meaning/inputs.js';
import type {Scope, Target} from '../meaning/scope.js';
import type {Bindings, Type} from '../meaning/type.js';
import {
  NOT_KNOWN,
  type Arguments,
  type Closure,
  type FunctionValue,
  type Gap,
  type Operand,
  type Value,
} from '../meaning/values.js';
import type {When} from '../meaning/when.js';
import {prefer, reachable} from '../model/collections.js';
import type {Path} from './paths.js';

/** Host code is followed for what it launches, and device code for what it touches, or in outline for its features alone. */
export type Side = 'host' | 'device' | 'outline' | 'constant';

/** What happens to a place, as bits. */
export const TOUCH = {
  read: 1,
  written: 2,
  /** It is lent to code that is not read, which may read or write it. */
  lent: 4,
  /** The value that lies there goes to such code. If that is a pointer, anything may happen to what it points to. */
  lost: 8,
} as const;

/** A call in its function. */
export interface Site {
  scope: Scope;
  call: Call;
}

/** What is known of a callee beside which function it is. */
export type Callee = Pick<FunctionValue, 'self' | 'captured' | 'bound'>;

/** A call with its arguments evaluated. */
export interface Invocation extends Arguments {
  /** Where it is written, and where it counts: at the call of the wrapper `via`, if the wrapper's caller says what is called. */
  origin: Site;
  site: Site;
  via?: Entity;
  /** The full name that the types give it, if it lies outside the project. */
  name?: string;
  object?: Operand;
  /** What is called is this method of the callee, which is a Python object whose class only a caller knows. */
  method?: string;
  templateArgs?: Operand[];
  /** What stands in `<<<...>>>`, or in the brackets of `kernel[...](...)`. */
  config?: Operand[];
  /** One of these is set once a library has said that the callee is launched, or that it is run on the GPU. */
  launch?: Omit<LaunchSite, 'kernel' | 'args'>;
  route?: Route;
}

/** A call that only the function's caller can settle, since its callee is an input. */
export interface Request {
  callee: Operand;
  invocation: Invocation;
  when: When;
  /** It lies in a loop. */
  isRepeated?: boolean;
}

export interface Occurrence {
  when: When;
  path: Path;
  site: Site;
  /** It lies in a lambda that nothing was seen to call, whose parameters are therefore open. */
  isSupposed?: boolean;
  /** It lies in a lambda that has gone to unknown code. */
  isBlind?: boolean;
  /** It lies under an `if constexpr` that could not be worked out, so it may not be compiled at all. */
  doubt?: Gap;
}

export interface CallEvent extends Occurrence {
  kind: 'call';
  summary: Summary;
  /** The call names it, reaches it through a value or a virtual method, or passes it to a function that calls it. */
  way: 'name' | 'value' | 'virtual' | 'passed' | 'backward';
  isAmbiguous?: boolean;
  /** By the callee's parameters. Kept where those have no types, which are then inferred from each other. */
  args?: (Value | undefined)[];
  /** In host code: what each of the callee's inputs is given, if it may run or refuse something. */
  given?: {args: Value[]; self?: Value};
  /** What became of the calls that the callee left to its caller. */
  fills?: Fill[];
}

/** The events of a request that a caller has settled. They are among that caller's own too. */
export interface Fill {
  request: Request;
  path: Path;
  events: FlowEvent[];
}

/** A check that ends the call: `raise`, `TORCH_CHECK(test, message)`. With no test, reaching it is enough. */
export interface RefusalEvent {
  kind: 'refusal';
  path: Path;
  within: Entity;
  line: number;
  /** What must hold, as a value and as it is written. */
  test?: Value;
  text?: string;
  message?: Value;
  /** The compiler makes it. */
  isStatic?: boolean;
}

/** A call of something that the project does not define, or that could not be told. */
export interface OutsideEvent extends Occurrence {
  kind: 'outside';
  name: string;
  isAmbiguous?: boolean;
  /** It is a method of what another such call has returned. */
  isOnResult?: boolean;
  /** In host code, where it may turn out to be an op. */
  given?: Arguments;
}

export interface LaunchEvent extends Occurrence {
  kind: 'launch';
  kernel: Entity;
  bindings: Bindings;
  invocation: Invocation;
  settings: Settings;
  isAmbiguous?: boolean;
}

/** A lambda, a function object's `operator()` or a function that a kernel or a library runs on the GPU. */
export interface RunEvent extends Occurrence {
  kind: 'run';
  callable: Closure | Entity;
  /** A function object's class, with its template arguments. */
  type?: Type;
  route: Route;
  via?: Entity;
  isAmbiguous?: boolean;
}

/** A kernel or a device lambda is an argument of a call. It is lost if it goes on to code that is not followed. */
export interface HandoverEvent extends Occurrence {
  kind: 'handover';
  callable: Closure | Entity;
  name: string;
  isLost: boolean;
  /** Set where the project's own code is in the way. */
  gap?: Gap;
}

export type FlowEvent =
  | CallEvent
  | OutsideEvent
  | LaunchEvent
  | RunEvent
  | HandoverEvent
  | RefusalEvent
  /** A function of a GPU library that launches kernels of its own: `cublasSgemm`. */
  | (Occurrence & {kind: 'library'; name: string; library: string})
  /** Where a request stands among the other events. */
  | (Occurrence & {kind: 'request'; request: Request})
  /** `op` is a function, or the name that Python calls an op by. */
  | {kind: 'backward'; op: Value; backward: Value; within: Entity}
  /** A kernel template is named with its arguments. */
  | {kind: 'instance'; kernel: Entity; bindings: Bindings; doubt?: Gap}
  | (Occurrence & {kind: 'registration'; registration: Registration})
  | {kind: 'assembly'; assembly: Assembly}
  /** A shared array is declared. */
  | {kind: 'allocation'; local: Local; scope: Scope}
  /** One of these may run: it is a method of an object whose class is not known, a destructor, or it is `passedTo` code that is not read. */
  | (Occurrence & {kind: 'possible'; functions: Entity[]; passedTo?: string})
  /** `isCut` if a limit ended the work, so that anything may be missing. `isRun` if it stands for a launch, or for a call that leads to one. */
  | {kind: 'gap'; gap: Gap; isCut?: boolean; isRun?: boolean; path?: Path};

/** A function, a lambda or a kernel handle that is put where other functions may find it. */
export interface Deposit {
  /** An input, or else the fields of an object that the function itself has made. */
  place: Input | {owner: Type | undefined; steps: string[]};
  value: Value;
  unit: Unit;
  /** That object has gone into a field, where it is not followed. */
  isShared?: boolean;
}

export interface Summary {
  readonly scope: Scope;
  readonly side: Side;
  /** Unset while the function is being walked, which a call that leads back to it finds. */
  isDone: boolean;
  /** It launches, runs or refuses something, itself or through a callee. */
  hasSteps?: boolean;
  /** Every path through it throws or ends the program. */
  neverReturns?: boolean;
  /** What stands for each argument. */
  readonly inputs: Input[];
  returns: Value;
  /** What it leaves in out-parameters, fields and global variables. */
  stores: ReadonlyMap<Input, Operand>;
  readonly touches: Map<Input, number>;
  /** In the order of the code. */
  readonly events: FlowEvent[];
  readonly requests: Request[];
  readonly deposits: Deposit[];
  /** The fields and variables that it would have to be walked again for, if more were found in them. */
  readonly awaited: Set<Input>;
  /** The parameters that its live code names. */
  readonly named: Set<number>;
  /** For each parameter that goes to code that is not followed, the line of the first call that takes it there. */
  readonly lossLines: Map<number, number>;
  /** What the variables of its loops step by. */
  readonly strides: Value[];
  /** The first and last lines of each branch that `if constexpr` leaves out. */
  readonly leftOut: [number, number][];
  /** Why what it was given could not be followed to its end, if a limit or a cycle of calls is the cause. */
  loss?: Gap;
}

export function emptySummary(scope: Scope, side: Side): Summary {
  return {
    scope,
    side,
    isDone: false,
    inputs: [],
    returns: NOT_KNOWN,
    stores: NO_STORES,
    touches: new Map(),
    events: [],
    requests: [],
    deposits: [],
    awaited: new Set(),
    named: new Set(),
    lossLines: new Map(),
    strides: [],
    leftOut: [],
  };
}

export const NO_STORES: Summary['stores'] = new Map();

export function eventsOf<Kind extends FlowEvent['kind']>(
  {events}: Summary,
  wanted: Kind,
): (FlowEvent & {kind: Kind})[] {
  return events.filter((event): event is FlowEvent & {kind: Kind} => event.kind === wanted);
}

/** The summaries that these lead to through calls, themselves included. */
export function reachedFrom(
  starts: Iterable<Summary>,
  follows: (call: CallEvent) => boolean = () => true,
): Set<Summary> {
  return reachable(starts, (summary) =>
    eventsOf(summary, 'call').flatMap((call) => (follows(call) ? call.summary : [])),
  );
}

export function unreadAt({line, text}: Statement & {op: 'unread'}, within: Entity): Gap {
  const reason =
    text === '#if' ? 'a branch of an `#if` could not be read' : `the code at \`${text}\` could not be read`;
  return {reason, within, line};
}

/** A call with more candidates than this is not followed at all. */
const MOST_CANDIDATES = 40;

/** What a call in device code may run. Of several, one that is only declared would not link, and the caller itself adds nothing. */
export function rivalsIn({callees, candidates = [], isAmbiguous}: Target, caller: Entity): Entity[] {
  const all = callees.length === 0 && candidates.length <= MOST_CANDIDATES ? candidates : callees;
  return isAmbiguous ? prefer(all, (fn) => fn.body && fn !== caller) : all;
}
