import type {Expr, TypeRef, Snippet} from '../../facts/expressions.js';
import type {LaunchSetting} from '../../model/types.js';
import type {Dialect} from '../../meaning/dialect.js';

/** `rank` is how many of the grid's and the block's extents count, and `label` names a lambda, where the launch says. */
export type Settings<V> = Partial<Record<LaunchSetting | 'rank' | 'label', V>>;

/** A type with its aliases spelt out. A template argument that is a number or a constant has that as its name. */
export interface NamedType {
  name: string;
  args?: NamedType[];
}

/** One call, as a recogniser sees it. `V` is a value that also knows which function it belongs to. */
export interface CallView<V extends Snippet> {
  /** The full name of what it calls outside the project. A method of an object whose type is not known is `.name`. */
  readonly name: string;
  /** The same, or else the qualified name of what it calls in the project, which may hold a copy of the library. */
  readonly fullName: string;
  /** The dialect of the function that makes the call. */
  readonly dialect: Dialect;
  readonly callee: V;
  /** What the call returns. */
  readonly result: V;
  readonly args: V[];
  /** What stands in `<<<...>>>`, or in the brackets of `kernel[...](...)`. */
  readonly config: V[] | undefined;
  readonly templateArgs: TypeRef[];
  keyword(name: string): V | undefined;
  /** What a field of a local struct may hold at this call. */
  fieldOf(value: V, field: string): V[];
  /** What a local variable is initialised with. */
  initialValueOf(value: V): V | undefined;
  /** The call that returns the value, also through a variable that is never assigned again. */
  callBehind(value: V): CallView<V> | undefined;
  /** The dialects of the functions that the value may stand for. */
  dialectsBehind(value: V): Dialect[];
  /** Whether the value is a lambda, written out or kept in a variable. */
  isLambda(value: V): boolean;
  typeOf(value: V): NamedType | undefined;
  resolve(type: TypeRef): NamedType | undefined;
  /** Whether any file of the project includes such a header. */
  hasHeader(name: RegExp): boolean;
  /** A value of the calling function that is not written out as such. */
  valueOf(expr: Expr, text?: string): V;
}

/** A call that launches whatever `kernel` turns out to be. */
export interface LaunchSite<V> {
  /** `caller` is the function that makes the call. */
  kernel: V[] | 'caller';
  /** The kernel's own arguments, where they are spelt out. */
  args?: V[];
  /** The meaning of a setting may depend on the dialect of the kernel that is launched. */
  settings(kernel: Dialect): Settings<V>;
}

/** How a lambda or a function object comes to run on the GPU. */
export interface Route<V> {
  /** The name of what runs it. */
  through: string;
  settings: Settings<V>;
  /** Reads the settings again once a wrapper's parameters have been replaced by its caller's arguments. */
  refine?(settings: Settings<V>): Settings<V>;
  /** Set if the call decides the back end. Otherwise the kernel keeps the dialect of its file. */
  dialect?: Dialect;
  /** These two choose among a functor's `operator()`s: how many arguments it gets, and the types that its first may have. */
  argumentCount?: number;
  tags?: string[];
}

/** An argument that a library runs on the GPU, if it is a lambda or a function object. */
export interface Run<V> extends Route<V> {
  callable: V;
}

/** A library call that finds a kernel by its name. It returns the handle, or stores it through argument `into`. */
export interface KernelLookup {
  name: RegExp;
  /** The argument that is the name, unless the called method's own name is. */
  kernelName: number | 'method';
  into?: number;
  /** The dialects whose kernels it can find. */
  dialects: Dialect[];
}

/** A macro that opens a block in which functions are bound to Python. Its first argument names the module or the namespace. */
export interface BindingBlock {
  macro: RegExp;
  /** A `library` is reached as `torch.ops.name`, and a `module` by an import. */
  kind: 'module' | 'library';
  /** The arguments that are the variable to register with, and the dispatch key. */
  holder: number;
  key?: number;
}

/** A generic kernel that runs a class's `operator()`. */
export interface ClassRunner {
  name: string;
  /** The member types that it needs of the class. */
  members: string[];
  /** The types of the arguments that it passes, without their qualifiers. */
  takes: (string | undefined)[];
}

/** What is known of one library. Any number of recognisers apply to one file. The tables that it shares with `Dialect` are for C++. */
export interface Recogniser extends Pick<Dialect, 'features' | 'effects' | 'arrayTypes'> {
  id: string;
  /** The library's name, which its kernels are listed under. */
  label?: string;
  /** Its row among a file's external libraries, unless `libraries.ts` has one. */
  library?: {about: string; url: string; includes: RegExp; names: RegExp};
  /** Its macros as a GPU compiler sees them, in the form of the `macros` option. */
  macros?: Record<string, string>;
  /** The methods of its `arrayTypes` that ask for the shape, and touch no element. */
  arrayQueries?: RegExp;
  /** The type that one of its traits gives for an argument, all three by their names. */
  typeOf?(trait: string, argument: string): string | undefined;
  /** The launch of a kernel that is a function. */
  match?<V extends Snippet>(call: CallView<V>): LaunchSite<V> | undefined;
  /** The lambdas and function objects that a call runs. None, for a call of the library that runs them on the host. */
  runs?<V extends Snippet>(call: CallView<V>): Run<V>[] | undefined;
  bindingBlocks?: BindingBlock[];
  classRunners?: ClassRunner[];
  lookups?: KernelLookup[];
  /** Calls that return the kernel that they are given. */
  passesKernel?: RegExp;
}
