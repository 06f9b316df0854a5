/** How a library says what its own calls mean: in values and events. It walks no code. */
import type {Dialect} from '../../meaning/dialect.js';
import type {Entity} from '../../meaning/entity.js';
import type {LanguageTraits} from '../../meaning/language-traits.js';
import type {CallShape} from '../../meaning/scope.js';
import type {Type} from '../../meaning/type.js';
import type {Arguments, Made, Operand, Value} from '../../meaning/values.js';
import type {LaunchSetting} from '../../model/types.js';
import type {Binding, Registration} from './binding.js';

/** `rank` is how many of the grid's and the block's extents count, and `label` is the name that the launch is given. */
export type Settings = Partial<Record<LaunchSetting | 'rank' | 'label', Operand>>;

/** The name that a call goes by when its callee is a kernel, or a handle of one. */
export const KERNEL_CALL = '(kernel)';
export const IS_KERNEL_CALL = /^\(kernel\)$/;

/** One call, as a library sees it. */
export interface LibraryCall extends Arguments {
  /** The full name of what it calls. A method of an object whose type is not known is `.name`. */
  readonly name: string;
  /** The project defines the callee, as it does if it holds a copy of the library. */
  readonly isInProject: boolean;
  readonly isOnDevice: boolean;
  readonly callee: Value;
  readonly object?: Operand;
  /** The function that makes the call. */
  readonly from: Entity;
  templateArgs(): {type: Type; text: string}[];
  /** What a pointer points to, and the whole array if that is its first element. */
  pointee(pointer: Operand): Operand;
  arrayAt(pointer: Operand): Value;
  /** A field, a method or a property of a Python object. */
  memberOf(object: Operand, name: string): Value;
  /** Where it points, for a call that stores there. */
  placeAt(pointer: Operand): Value;
  /** The members of that function's own pack of arguments, if it has one. */
  pack(): Operand[] | undefined;
  /** The project's functions of this name, as the caller sees them. */
  functionsNamed(name: string): Entity[];
  /** Whether any file of the project includes such a header. */
  hasHeader(name: RegExp): boolean;
}

/** A launch of whatever `kernel` turns out to be. */
export interface LaunchSite {
  kernel: Operand;
  /** The kernel's own arguments, where they are at hand. */
  args?: Operand[];
  settings: Settings;
  /** Only the kernel's name is seen to go to this function, whose code is not read. */
  untracedIn?: string;
}

/** How a lambda or a function object comes to run on the GPU. */
export interface Route extends CallShape {
  /** The name of what runs it: a library's function, or a kernel of the project. */
  through: string;
  kernel?: Entity;
  /** The label of that library. */
  library?: string;
  settings: Settings;
  /** Reads the settings again once a wrapper's parameters have been replaced by its caller's arguments. */
  refine?(settings: Settings): Settings;
  /** Set if the call decides the back end. Otherwise the kernel keeps the dialect of its file. */
  dialect?: Dialect;
  /** A wrapper's lambda uses what the call gives, as in `x(i) = 0`. A function object is then an accessor, and no kernel. */
  isForValue?: boolean;
}

export interface Callback extends Arguments {
  callee: Operand;
  config?: Operand[];
}

/** What a call does. A call that a library knows does nothing else with its arguments. */
export interface Outcome {
  /** By default, an object that is known by this call. */
  returns?: Value;
  stores?: [place: Value | undefined, value: Operand][];
  /** It puts this among the elements of a container. */
  fills?: {place: Value | undefined; step: string; value: Operand};
  /** The place of a container whose length it changes, so that an earlier test of it says nothing now. */
  changes?: Value;
  /** The place of a list whose items it moves or removes, so that any index may now give any of them. */
  reorders?: Value;
  launch?: LaunchSite;
  /** The arguments that run on the GPU, if they are lambdas or function objects. */
  runs?: (Route & {callable: Operand})[];
  /** It calls this on the spot, and returns the result. */
  calls?: Callback;
  /** The same, where the arguments leave open which of several calls is made. */
  callsOneOf?: Callback[];
  /** It calls each of these, one after the other. */
  callsInTurn?: Callback[];
  /** It has another thread make this call, whose errors do not end the caller. */
  callsApart?: Callback;
  registers?: Registration;
  /** It ends the call that it stands in, unless `test` holds. */
  refuses?: {test?: Operand; message?: Value};
  /** It launches kernels that can't be told, for this reason. */
  runsUnknown?: string;
  /** The message that it prints. */
  prints?: Value;
  /** The text that it writes to a buffer. */
  formats?: Value;
  /** It launches kernels of its own, beside what it `runs`. */
  isOnGpu?: boolean;
  /** It launches those only if this holds. */
  onlyIf?: Value;
  /** The label of the library whose kernels those are. For `isOnGpu`, that of its recogniser is filled in. */
  library?: string;
  /** It calls the op that Python knows by this name. */
  callsOp?: Arguments & {name: string};
  /** The function that autograd calls later: for this call, or for each call of `op`. */
  backward?: {fn: Value; op?: Value};
  /** What it does depends on this input, so it is asked again for each caller. */
  waitsFor?: Value;
  /** It is then given these after its own arguments. */
  alsoGiven?: Operand[];
}

/** Undefined if the call is not the library's after all. */
export type Rule = (call: LibraryCall) => Outcome | undefined;

/** A generic kernel that runs a class's `operator()`. */
export interface ClassRunner {
  name: string;
  /** The member types that it needs of the class. */
  members: string[];
  /** The types of the arguments that it passes, without their qualifiers. */
  takes: (string | undefined)[];
}

/** What is known of one library. Any number of recognisers apply to one file. The tables that it shares with `Dialect` are for C++. */
export interface Recogniser extends Pick<Dialect, 'features' | 'effects' | 'arrayTypes' | 'viewCalls'> {
  id: string;
  /** The language that it is called from, if not C++. */
  language?: LanguageTraits;
  /** The library's name, which its kernels are listed under. */
  label?: string;
  /** Its row among a file's external libraries, unless `libraries.ts` has one. */
  library?: {about: string; url: string; includes: RegExp; names: RegExp};
  /** Its macros as a GPU compiler sees them, in the form of the `macros` option. */
  macros?: Record<string, string>;
  /** The methods of its `arrayTypes` that ask for the shape, and touch no element. */
  arrayQueries?: RegExp;
  /** Whether an argument of `view(...)` keeps a whole axis, so that the result is a view and no element. */
  keepsAxis?(subscript: Operand): boolean;
  /** Its names that stand for no one type. */
  openTypes?: RegExp;
  /** The type that one of its traits gives for an argument, all three by their names. */
  typeOf?(trait: string, argument: string): string | undefined;
  /** What its calls mean in host code, by their names. `anywhere` are for device code too. */
  calls?: [name: RegExp, rule: Rule][];
  anywhere?: [name: RegExp, rule: Rule][];
  /** Its `calls` are common to all host code, so they are no sign that a function leads to the GPU. */
  isGeneral?: boolean;
  /** Its other calls that launch nothing that they are given, and change no argument but through a pointer. */
  harmless?: RegExp;
  /** Its namespace, and the names in it that are surely its own where `using namespace` leaves them unqualified. */
  namespace?: [name: string, members: RegExp];
  /** One of its objects from the arguments of a constructor, or from a braced list. `convert` gives an item a type. */
  build?(
    type: Type,
    items: Arguments,
    isBraced: boolean,
    convert: (item: Operand, to?: Type) => Operand,
  ): Value | undefined;
  /** What an object that it has made calls when it is used on the GPU, as an iterator calls its lambda. */
  carriedBy?(object: Made): Operand[];
  binding?: Binding;
  classRunners?: ClassRunner[];
}
