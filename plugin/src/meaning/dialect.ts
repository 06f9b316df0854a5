import type {MemorySpace} from '../facts/body.js';
import type {TypeRef} from '../facts/expressions.js';
import {isReference, namesIn, outlineOf, templateArgsIn} from '../facts/types.js';
import {
  AXES,
  type Axis,
  type DialectId,
  type Feature,
  type LaunchSetting,
  type Role,
  type Terms,
} from '../model/types.js';
import type {ExampleKernel} from './example.js';
import type {LanguageTraits} from './language-traits.js';

/** What a word in a declaration means. `type` stays part of the type, and `none` says nothing of interest. */
export type Qualifier = 'kernel' | 'host' | MemorySpace | 'type' | 'none';

/** What a library function does with the data behind each argument. The last entry holds for the rest. `value` takes the argument itself. */
export type Effect = 'read' | 'write' | 'update' | 'value' | 'inspect' | 'unknown';

export interface Decorator {
  name: RegExp;
  role: Role;
  /** The keyword that makes it a device function: `cuda.jit(device=True)`. */
  deviceKeyword?: string;
  /** It is a device function if other such functions use it, and nothing launches or tunes it. */
  mayBeDevice?: boolean;
  /** It is host code if it leads to a launch, or if only such code calls it. */
  mayBeHost?: boolean;
  /** It is a kernel if its own body makes this call, whatever `role` says. */
  opens?: RegExp;
}

/** The pragmas of a dialect whose kernels are regions of host code. Unless it says otherwise, a pattern is for the names of a directive and its clauses. */
export interface DirectiveRules {
  /** The word after `#pragma`. */
  prefix: string;
  /** The statement below runs on the GPU, or has its data there, or is a loop whose rounds are shared out. */
  compute: RegExp;
  data: RegExp;
  loop: RegExp;
  /** Data stays on the GPU from one of these to the other. */
  enters: RegExp;
  exits: RegExp;
  /** Matches the text of a compute directive whose statement never runs on the GPU. */
  staysOnHost: RegExp;
  /** The clauses after this one hold only on the devices that it names. */
  deviceClause?: string;
  /** Matches a compute directive that has one thread. */
  isSerial?: RegExp;
  /** The clause whose condition keeps the statement on the host. */
  hostClause?: string;
  /** The clause that names a queue, and the queue that it means with no argument. */
  queue?: {clause: string; byDefault: string};
  /** Functions are device code between two directives, or if one lists them. One that lists none means the next. */
  deviceCode: {opens?: RegExp; closes?: RegExp; lists: RegExp};
  /** For each extent, the clauses that may give it. The first that is there counts. */
  grid: string[][];
  block: string[][];
  /** The clause that caps the block, whatever another asks for. */
  blockLimit?: string;
  /** The clauses that say how a variable gets to the GPU, or back. */
  moves: RegExp;
  /** Those of them after which other code sees what the region has written. Each is spelt with its modifier: `map(from)`. */
  movesBack: RegExp;
  /** Matches the text of a compute directive that copies a number back though no clause names it. */
  copiesScalars: RegExp;
  /** A number that a data directive holds is shared by the regions inside it. */
  sharesHeldScalars?: boolean;
}

/** All that is particular to one kernel language. Python names are in full, whatever the import: `numba.cuda.grid`. */
export interface Dialect {
  id: DialectId;
  label: string;
  /** What headings call it, if not its label. */
  shortLabel?: string;
  language: LanguageTraits;
  /** Each kernel has a host function of the same name, whose address launches it. */
  hasHostStubs?: boolean;
  /** The macro that only its compiler defines, and only for device code. `rivals` are signs that the same sources go to another. */
  deviceMacro?: {name: string; rivals: RegExp};
  /** It is a language with no GPU code in it. */
  isHost?: boolean;
  /** Dialects of one family spell a kernel alike, so their signatures can be compared. */
  family?: string;
  /** Set where its files are compiled apart from other C++, so that they may define what other files define too. */
  toolchain?: string;
  /** Where profilers do not show a kernel by its own name: a pattern for theirs, whose first group is that name. */
  compiledName?: RegExp;
  /** The library that provides its built-ins, by its name in `libraries.ts`, the built-ins that no header names, and the names of its API. */
  runtime?: {library: string; builtIns: RegExp; api?: RegExp};
  /** Files that are in this dialect whatever they hold. */
  extensions: string[];
  /** Another file is in this dialect if it shows one of these: a word for each pattern, and the include if one is given. */
  clues?: {words: RegExp[]; include?: RegExp}[];
  /** Matches a string literal that holds a kernel in this dialect. */
  inStrings?: RegExp;
  /** Methods that return a thread's place as `x`, `y` and `z`. */
  indexMethods?: RegExp;
  /** A header that only its files include is in this dialect too. */
  lendsDialect?: boolean;
  /** Its host code gets a kernel by a name in a string. This matches that code's path, function or includes. */
  namingHost?: RegExp;
  terms: Terms;

  qualifiers?: Record<string, Qualifier>;
  /** Attributes with arguments. `bounds` limit the size of a block, and an `alias` is the host's name for a kernel. */
  attributes?: Record<string, 'bounds' | 'alias' | 'none'>;
  /** The memory that a variable lies in, or that a parameter points into, by a qualifier or a name in its type. */
  spaces?: [name: RegExp, space: MemorySpace][];
  /** The names of class types that are subscripted like arrays. */
  arrayTypes?: RegExp;
  /** The calls and methods that give a view of their first argument or their object, or a pointer into it: `view.data()`. */
  viewCalls?: RegExp;
  /** What it calls the built-in types that go by CUDA's names elsewhere. */
  ownNames?: Record<string, string>;
  /** Matches a parameter, as written, through which the runtime gives a thread its index. */
  indexParam?: RegExp;
  /** Its compiler can run a lambda that has no qualifier on the GPU. */
  takesPlainLambdas?: boolean;
  directives?: DirectiveRules;
  /** A file and its includes are one program, whose `main` is the kernel, and whose blocks of buffers are global. */
  isShading?: boolean;
  /** The global arrays that a kernel touches are its parameters. */
  takesGlobals?: boolean;
  /** Nothing marks device code, so it is what the kernels reach. */
  infersDeviceCode?: boolean;
  /** A kernel outside all namespaces can collide with another library's. */
  exportsKernels?: boolean;
  /** The bytes of its own types, and of those that C++ sizes otherwise. */
  sizes?: [name: RegExp, bytes: number][];
  /** A vector of three takes the room of three, and not of four. */
  packsVectors?: boolean;
  /** Its launch bounds give the exact extents of a block. */
  hasExactBounds?: boolean;
  /** Python: its arrays are plain pointers, and these calls return one that is made from their first argument. */
  pointerCalls?: RegExp;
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

  features?: Partial<Record<Feature, RegExp>>;
  /** The barriers that wait only for the group that they are given, and what names a group that is no more than a warp. */
  groupBarriers?: {barriers: RegExp; warps: RegExp};
  /** Features by the text of inline assembly. */
  assemblyFeatures?: Partial<Record<Feature, RegExp>>;
  /** What an instruction does at each of its addresses. With `isMapped`, one in global memory is that of a tensor map. */
  assemblyEffects?: [instruction: RegExp, effects: Effect[], isMapped?: boolean][];
  /** Names whose group 1 is the axis that they index. With no such group, it may be any. */
  axisNames?: RegExp;
  /** Calls that index axes, given their first argument. */
  axisCalls?: [name: RegExp, axes: (argument: number) => Axis[]][];
  /** Names for the size of the whole grid, by which a grid-stride loop steps. */
  gridSize?: RegExp;
  effects?: [name: RegExp, effects: Effect[]][];
  /** Calls that return one index for each axis: `i, j = wp.tid()`. */
  indexTuples?: RegExp;
  /** Calls that allocate an array from a shape and an element type, in that order unless the type comes first. */
  allocators?: [name: RegExp, space: 'shared' | 'local', order?: 'type first'][];
  /** Python: how many subscripts lead to an element of an array with this annotation. */
  rankOf?: (annotation: string) => number | undefined;
  /** `for i, j in field` gives indexes, and reads no element. */
  loopsOverIndexes?: boolean;
  /** A plain call of a kernel launches it. */
  isLaunchedByCall?: boolean;
  /** Its launch is written inside the kernel, so a call only says when it runs. */
  opensOwnGrid?: boolean;
  /** A launch may allocate shared memory and pass it as an argument. */
  takesAllocations?: boolean;
  /** Writes a call of the kernel in its host's language. */
  example?: (kernel: ExampleKernel) => string | undefined;
}

/** For a call that takes the number of an axis. With no argument, there is only the first. */
export const numberedAxis = (index: number): Axis[] => AXES.slice(Math.max(0, index)).slice(0, 1);

/** The memory that a variable takes up. A pointer, a reference or a view takes up none of what it leads to. */
export function storageOf(dialect: Dialect, type: TypeRef): MemorySpace | undefined {
  const {base, hasPointer: isPointer, qualifiers} = outlineOf(type);
  if (isPointer || isReference(type) || base.kind === 'function') return undefined;
  // `threadgroup Tile<float> tile;` takes up memory, and `local_accessor<float> tile;` does not.
  return templateArgsIn(base).length > 0
    ? dialect.spaces?.find(([pattern]) => qualifiers.some((word) => pattern.test(word)))?.[1]
    : spaceOfType(dialect, type);
}

export function spaceOfType({spaces}: Dialect, type: TypeRef | undefined): MemorySpace | undefined {
  return type && spaces?.find(([pattern]) => namesIn(type).some((name) => pattern.test(name)))?.[1];
}
