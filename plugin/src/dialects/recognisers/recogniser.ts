import type {Expr, TypeRef, Value} from '../../facts/expressions.js';
import type {LaunchSetting} from '../../model/types.js';
import type {Dialect} from '../dialect.js';

/** `rank` is how many of the grid's and the block's extents count, where the launch says. */
export type Settings<V> = Partial<Record<LaunchSetting | 'rank', V>>;

/** One call, as a recogniser sees it. `V` is a value that also knows which function it belongs to. */
export interface CallView<V extends Value> {
  /** The full name of what it calls outside the project. A method of an object whose type is not known is `.name`. */
  readonly name: string;
  /** The dialect of the function that makes the call. */
  readonly dialect: Dialect;
  readonly callee: V;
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
  /** A value of the calling function that is not written out as such. */
  valueOf(expr: Expr, text?: string): V;
}

/** A call that launches whatever `kernel` turns out to be. */
export interface LaunchSite<V> {
  kernel: V[];
  /** The kernel's own arguments, where they are spelt out. */
  args?: V[];
  /** The meaning of a setting may depend on the dialect of the kernel that is launched. */
  settings(kernel: Dialect): Settings<V>;
  /** Reads the settings again once a wrapper's parameters have been replaced by its caller's arguments. */
  refine?(settings: Settings<V>): Settings<V>;
  /** Set where the kernel is a lambda or a function object, which this launch makes a kernel. */
  callable?: Callable;
}

export interface Callable {
  dialect: Dialect;
  /** The name that the launch gives a lambda. */
  name?: string;
  /** How many arguments the runtime calls it with. */
  argumentCount: number;
}

/** A library call that finds a kernel by its name. It returns the handle, or stores it through argument `into`. */
export interface KernelLookup {
  name: RegExp;
  kernelName: number;
  into?: number;
  /** The dialects whose kernels it can find. */
  dialects: Dialect[];
}

/** What is known of one library's calls. Any number of recognisers apply to one file. */
export interface Recogniser {
  id: string;
  match?<V extends Value>(call: CallView<V>): LaunchSite<V> | undefined;
  lookups?: KernelLookup[];
  /** Calls that return the kernel that they are given. */
  passesKernel?: RegExp;
}
