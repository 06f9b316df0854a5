import type {Axis, DialectId, Feature, LaunchSetting, Role} from '../../model/types.js';
import type {MemorySpace} from '../facts.js';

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
}

/** The Python for each step of a generated example. */
export interface ExampleWords {
  imports: string[];
  /** A parameter that the runtime supplies, by its type or name. */
  implicitParam?: RegExp;
  sizes(grid: string, block: string, gridValue: string, blockValue: string): string;
  allocate(shape: string, element: string): string;
  launch(kernel: string, grid: string, block: string, args: string): string[];
  copyOut(array: string): string;
}

/** All that is particular to one kernel language. Python names are in full, whatever the import: `numba.cuda.grid`. */
export interface Dialect {
  id: DialectId;
  label: string;
  language: Language;
  /** Files that are in this dialect whatever they hold. */
  extensions: string[];
  /** Another file is in this dialect if it has such a word, and such an include where that is given. */
  signs?: {word: RegExp; include?: RegExp};
  /** Its own words for a launch's settings. */
  terms: Record<LaunchSetting, string> & {dimensions: string; threads: string};

  qualifiers?: Record<string, Qualifier>;
  /** Attributes with arguments. Those marked `bounds` limit the size of a block. */
  attributes?: Record<string, 'bounds' | 'none'>;
  /** The role of a function with no qualifier. */
  defaultRole?: Role;
  /** Names that belong to the platform. A project's portability macros for them are not expanded. */
  reserved?: RegExp;
  decorators?: Decorator[];

  /** What the entries of `<<<...>>>` or `kernel[...]` set. */
  configOrder?: LaunchSetting[];
  launchCalls?: LaunchCall[];
  lookups?: KernelLookup[];

  features?: Partial<Record<Feature, RegExp>>;
  /** Features by the text of inline assembly. */
  assemblyFeatures?: Partial<Record<Feature, RegExp>>;
  /** Names whose group 1 is the axis that they index. */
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
