import type {Axis, DialectId, Feature, LaunchSetting, Role} from '../model/types.js';
import type {MemorySpace} from '../facts/file.js';

export type Language = 'cpp' | 'python';

/** What a word in a declaration means. `type` stays part of the type, and `none` says nothing of interest. */
export type Qualifier = 'kernel' | 'host' | MemorySpace | 'type' | 'none';

/** An argument by position, or a field of one. */
export type Place = number | [arg: number, field: string];

/** A library call that launches the kernel it is given. */
export interface LaunchCall extends Partial<Record<LaunchSetting, Place | number[]>> {
  name: RegExp;
  kernel: Place;
  /** Where the kernel's own arguments start, if they are spelt out. */
  args?: number;
  /** The argument that says how many of the grid's and the block's extents count. */
  rank?: number;
  /** The argument that is a range, or an nd-range made of a global and a local one. */
  range?: number;
}

/** A library call that finds a kernel by its name. It returns the handle, or stores it through argument `into`. */
export interface KernelLookup {
  name: RegExp;
  kernelName: number;
  into?: number;
}

/** What a library function does with the data behind each argument. The last entry holds for the rest. */
export type Effect = 'read' | 'write' | 'update' | 'inspect' | 'unknown';

export interface Decorator {
  name: RegExp;
  role: Role;
  /** The keyword that makes it a device function: `cuda.jit(device=True)`. */
  deviceKeyword?: string;
  /** It is a device function if other such functions use it, and nothing launches or tunes it. */
  mayBeDevice?: boolean;
}

/** The Python for each step of a generated example. */
export interface ExampleWords {
  imports: string[];
  /** A parameter that the runtime supplies, by its type or name. */
  implicitParam?: RegExp;
  sizes(grid: string, block: string, gridValue: string, blockValue: string): string;
  allocate(shape: string, element: string): string;
  /** `implicit` is the type or name of the parameter that the runtime supplies. */
  launch(kernel: string, grid: string, block: string, args: string, implicit: string): string[];
  copyOut(array: string): string;
}

/** A dialect's own words. */
export interface Terms extends Partial<Record<LaunchSetting, string>> {
  /** The heading over its launches. */
  dimensions: string;
  /** What runs a kernel's body once. */
  thread: string;
  /** What the block setting counts, if not those. */
  blockUnit?: string;
  /** The memory that a block shares, and that which one thread has to itself. */
  shared: string;
  local: string;
  /** What its numbered axes are called. Without this they are x, y and z. */
  axis?: string;
}

/** All that is particular to one kernel language. Python names are in full, whatever the import: `numba.cuda.grid`. */
export interface Dialect {
  id: DialectId;
  label: string;
  language: Language;
  /** Files that are in this dialect whatever they hold. */
  extensions: string[];
  /** Another file is in this dialect if it shows one of these: a word for each pattern, and the include if one is given. */
  signs?: {words: RegExp[]; include?: RegExp}[];
  terms: Terms;

  qualifiers?: Record<string, Qualifier>;
  /** Attributes with arguments. `bounds` limit the size of a block, and an `alias` is the host's name for a kernel. */
  attributes?: Record<string, 'bounds' | 'alias' | 'none'>;
  /** The memory that a variable of such a type lies in, or that a parameter of it points into. */
  spaces?: [type: RegExp, space: MemorySpace][];
  /** Class types that are subscripted like arrays. */
  arrayTypes?: RegExp;
  /** Matches a parameter, as written, through which the runtime gives a thread its index. */
  indexParam?: RegExp;
  /** Methods whose last argument is a kernel: a lambda or a function object. What it reaches is device code. */
  kernelTakers?: RegExp;
  /** Python: its arrays are plain pointers, and these calls return one that is made from their first argument. */
  pointerCalls?: RegExp;
  /** Python: calls that return the kernel that they are given. */
  kernelWrappers?: RegExp;
  /** Python: the call that makes one autotuning configuration. */
  tuningConfig?: RegExp;
  /** Its compiler uses shared memory that the source does not show. */
  hidesShared?: boolean;
  /** The role of a function with no qualifier. */
  defaultRole?: Role;
  /** Names that belong to the platform. A project's portability macros for them are not expanded. */
  reserved?: RegExp;
  decorators?: Decorator[];

  /** What the entries of `<<<...>>>` or `kernel[...]` set. */
  configOrder?: LaunchSetting[];
  /** The keyword arguments of a launch that are settings. */
  configKeywords?: Partial<Record<LaunchSetting, string>>;
  /** These two are looked for in all files of the language, since host code may stand apart. A method of an object whose type is not known is `.name`. */
  launchCalls?: LaunchCall[];
  lookups?: KernelLookup[];

  features?: Partial<Record<Feature, RegExp>>;
  /** Features by the text of inline assembly. */
  assemblyFeatures?: Partial<Record<Feature, RegExp>>;
  /** Names whose group 1 is the axis that they index. With no such group, it may be any. */
  axisNames?: RegExp;
  /** Calls that index axes, given their first argument. */
  axisCalls?: [name: RegExp, axes: (argument: number) => Axis[]][];
  /** Names for the size of the whole grid, by which a grid-stride loop steps. */
  gridSize?: RegExp;
  effects?: [name: RegExp, effects: Effect[]][];
  /** Calls that allocate an array from a shape and an element type. */
  allocators?: [name: RegExp, space: 'shared' | 'local'][];
  example?: ExampleWords;
}

export const AXES: Axis[] = ['x', 'y', 'z'];

/** For a call that takes the number of an axis. With no argument, there is only the first. */
export const numberedAxis = (index: number): Axis[] => AXES.slice(Math.max(0, index)).slice(0, 1);

/** The memory that a variable takes up. A pointer, a reference or a view takes up none of what it leads to. */
export function storageOf(dialect: Dialect, type: string): MemorySpace | undefined {
  return !dialect.spaces || /^[^[]*[*&<]/.test(type) ? undefined : spaceOfType(dialect, type);
}

export function spaceOfType({spaces}: Dialect, type: string): MemorySpace | undefined {
  return spaces?.find(([pattern]) => pattern.test(type))?.[1];
}
