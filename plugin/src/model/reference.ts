/**
 * All that is known of a folder, as read-only JSON. Checks, search, pages and the public model are made from this alone.
 * Files and symbols refer to each other by their positions in its tables. It is no public format, and may change.
 */
import {agreed, groupBy} from './collections.js';
import type {Doc, Prose} from './doc.js';
import type {Section} from './ids.js';
import type {Occupancy} from './occupancy.js';
import type {Plan, Term} from './plans.js';
import type {
  Access,
  Axis,
  Diagnostic,
  DialectId,
  Fact,
  Feature,
  Figures,
  LanguageId,
  LaunchSetting,
  ModelPiece,
  Role,
  SymbolKind,
  Terms,
  Tuning,
} from './types.js';

export type FileKey = number;
export type SymbolKey = number;

export type RefDialect = Readonly<{
  id: DialectId;
  label: string;
  shortLabel: string;
  language: LanguageId;
  separator: string;
  terms: Terms;
  isHost?: boolean;
  /** Users import its functions and call them by their modules' names, so that is where their calls start. */
  isImported: boolean;
  /** Dialects of one family spell a kernel alike. */
  family?: string;
  /** A kernel outside all namespaces can collide with another library's. */
  exportsKernels?: boolean;
  /** Set if nvcc is not what compiles it. */
  toolchain?: string;
  takesGlobals?: boolean;
  /** A pattern for the names that profilers show, whose first group is the kernel's own. */
  compiledName?: string;
}>;

/** A library that a file includes or uses, with the names that it takes from it. */
export type RefLibrary = Readonly<{name: string; url?: string; about?: string; includes: string[]; names: string[]}>;

/** A named constant inside device code. */
export type RefConstant = Readonly<{
  name: string;
  line: number;
  type?: string;
  value: string;
  condition?: string;
  doc?: Prose;
  within: SymbolKey;
}>;

export type RefFile = Readonly<{
  key: FileKey;
  path: string;
  dialect: DialectId;
  text: string;
  lineCount: number;
  /** Set if it has a page. */
  url?: string;
  /** It is a test, a benchmark, an example or an experiment. */
  isAuxiliary?: boolean;
  /** Its top level, if it is a Python file that users run, such as `train.py`. */
  script?: SymbolKey;
  doc?: Doc;
  /** What a sidecar page adds to each section, and says about each library. */
  notes: Partial<Record<Section, Prose>>;
  libraryNotes: [library: string, note: Prose][];
  /** The rules that a comment silences in the whole file. */
  silenced?: string[];
  includes: {name: string; line: number; file?: FileKey}[];
  /** All that it declares, with declarations whose definitions lie elsewhere. */
  symbols: SymbolKey[];
  /** These three are empty for a file with no page. */
  libraries: RefLibrary[];
  constants: RefConstant[];
  callSites: [offset: number, callee: SymbolKey][];
}>;

export type RefParam = Readonly<{
  name: string;
  type?: string;
  default?: string;
  attributes?: string;
  condition?: string;
  isVariadic?: boolean;
  /** The runtime fills it with the thread's place. */
  isIndex?: boolean;
  /** A variable of the function around a lambda. */
  isCaptured?: boolean;
  /** These three are known for device code only. A plain number can only be an input. */
  access?: Access;
  inferredType?: string;
  isPlainNumber?: boolean;
  /** For a kernel's parameter that is a struct with pointers in it. */
  fields?: {name: string; symbol?: SymbolKey; isPointer: boolean; access?: Access}[];
}>;

/** A feature, with the calls that lead to the line that has it. */
export type RefUse = Readonly<{
  feature: Feature;
  through: SymbolKey[];
  name?: string;
  line: number;
  condition?: string;
  /** The GPUs that the condition allows: "sm_80 and later". */
  architectures?: string;
}>;

/** A template argument. It is open if it depends on something that reading does not settle. */
export type RefArgument = Readonly<{
  text: string;
  isOpen?: boolean;
  /** A compiler has the same for it: it is a number or a built-in type, and no name from outside the project. */
  isExact?: boolean;
  value?: number;
  symbol?: SymbolKey;
  parts?: [name: string, argument: RefArgument][];
}>;

/** A launch whose block size and dynamic shared memory are constant. */
export type RefShape = Readonly<{file: FileKey; line: number; threads: number; dynamicBytes: number}>;

export type RefInstance = Readonly<{
  args: RefArgument[];
  shapes: RefShape[];
  uses?: Feature[];
  sharedBytes?: number;
  threadsPerBlock?: number;
}>;

export type RefAllocation = Readonly<{
  space: 'shared' | 'dynamic-shared' | 'local';
  name: string;
  type: string;
  bytes?: number;
  within: SymbolKey;
  line: number;
}>;

export type RefOccupancy = Readonly<Occupancy & RefShape>;

/** One compiled instance on one architecture, with the occupancy of each of its launches whose sizes are constant. */
export type RefResource = Readonly<
  Figures & {instance: string; arch: string; occupancy: RefOccupancy[]; isStale?: boolean; isUnlinked?: boolean}
>;

/** What it takes to know a kernel by its compiled name. */
export type RefCompiled = Readonly<{
  /** Its name has template arguments. */
  isTemplate?: boolean;
  isSpecialization?: boolean;
  /** With aliases resolved, and without namespaces and template arguments. */
  paramTypes: string[];
  /** For a lambda: the least and the greatest number that a compiler may give it in its function. */
  lambdaNumbers?: [least: number, greatest: number];
  /** It hands all its work to a lambda or a functor that it is given. */
  delegates?: boolean;
  /** For a kernel that is no template. */
  shapes: RefShape[];
}>;

/** All the runs of one name in a profile. */
export type RefTiming = Readonly<{
  instance: string;
  /** The kernels of the project that it may be. It is joined only if there is just one. */
  kernels: SymbolKey[];
  /** Its position among that kernel's instances. */
  variant?: number;
  calls: number;
  nanoseconds: number;
  /** The most frequent first. */
  shapes: {grid: number[]; block: number[]; calls: number}[];
  /** In percent, and weighted by time: the warps that were resident, and the throughput of the units and of memory. */
  occupancy?: number;
  compute?: number;
  memory?: number;
}>;

/** What one file measured on one GPU. The longest-running name comes first. */
export type RefProfile = Readonly<{name: string; gpu?: string; nanoseconds: number; timings: RefTiming[]}>;

export type RefKernel = Readonly<{
  /** For a lambda or a functor: the name of what runs it, and the library that this belongs to. */
  through?: string;
  library?: string;
  /** What else people call it: its launches' labels, and its class with its tag. */
  nicknames: string[];
  /** It only works out an index, and calls a lambda or a functor that it is given. */
  isTrampoline?: boolean;
  hasGridStride: boolean;
  /** The features that it has if a call that was not settled goes one way. */
  mayUse: Feature[];
  /** The names of its own template parameters, and the arguments that the project gives them. */
  templateParams: string[];
  instances: RefInstance[];
  compiled: RefCompiled;
  resources: RefResource[];
  allocations: RefAllocation[];
  /** The constant, device and file-level shared variables that it uses. */
  variables: SymbolKey[];
  sharedBytes?: number;
  twins: SymbolKey[];
  /** Equal for kernels of one family whose parameters have the same types. */
  /** For a shader: the macros that its build defines. */
  buildMacros?: string[];
  signatureKey: string;
  /** A generated call of it. */
  example?: string;
}>;

/** Why one of a function's lists may lack something, and the place that was not followed. Code in the reason stands in backticks. */
export type RefGap = Readonly<{fact: Fact; reason: string; file: FileKey; line: number}>;

export type RefSymbol = Readonly<{
  /** The public id. It is empty for a module's top-level code, and for a prototype above its definition. */
  id: string;
  anchor: string;
  /** Set if it has an entry on a page. */
  url?: string;
  kind: SymbolKind;
  role?: Role;
  /** Empty for the code at a Python module's top level. */
  name: string;
  /** A kernel goes by its launch's label, or its class and tag. A function's lambdas are numbered. */
  title: string;
  scope: string;
  qualified: string;
  /** A kernel that has the name of the function around it. The name alone means that function. */
  borrowsName?: boolean;
  file: FileKey;
  dialect: DialectId;
  line: number;
  lines: [first: number, last: number];
  /** The offsets of its name, and of the code that a new comment would stand above. */
  at?: number;
  docAt?: number;
  owner?: SymbolKey;
  /** For a lambda: the function that it is written in. */
  enclosing?: SymbolKey;
  members?: SymbolKey[];
  /** For a declaration: the definitions that stand for it. */
  definitions?: SymbolKey[];
  declarations?: SymbolKey[];
  isDeclaration?: boolean;
  /** It is `static`, in an anonymous namespace, or `extern "C"`. */
  hasOwnLinkage?: boolean;
  /** Users can call it. A package's `__init__.py` exports some of those. Known for functions and classes with an entry. */
  audience?: 'public' | 'exported';
  isConstMethod?: boolean;
  /** The `__init__.py` files that import it or define it, each with the name that it has there. */
  exportedAs?: [file: FileKey, name: string][];
  hasBody?: boolean;
  doc?: Doc;
  /** What a sidecar page says about how to launch it. */
  launchNote?: Prose;
  silenced?: string[];
  condition?: string;
  visibility?: 'private' | 'protected';
  memberGroup?: string;
  /** `struct`, `union` and the like. */
  classKey?: string;
  /** A class's bases as they are written, with the class that each is, if the project has it. */
  bases?: {text: string; symbol?: SymbolKey}[];
  /** The arguments of a class's specialization. */
  specializes?: string[];
  /** The classes that its comment `@relates` it to. */
  relates?: SymbolKey[];
  /** As a page shows it, on several lines if it is long. */
  signature?: string;
  template?: string;
  templateParams?: string[];
  type?: string;
  value?: string;
  space?: string;
  params?: RefParam[];
  launchBounds?: string;
  aliases?: string[];
  tuning?: Tuning;
  bodyHash?: string;
  /** Its decorators, or the pragmas and `#if` lines inside it. */
  directives?: string[];
  /** What each name in its code means, where that is one symbol. Known in files with a page. */
  meanings?: [name: string, symbol: SymbolKey][];
  /** The last part of the name of all that it calls or launches, in the project or outside. */
  calledNames?: string[];
  /** For a host function: the enumerators that it has a `case` for, without their qualifiers. */
  caseLabels?: string[];
  uses?: RefUse[];
  /** The calls that depend on a template parameter, with what the project passes for it. Known in files with a page. */
  openCalls?: {name: string; param: string; passed: SymbolKey[]}[];
  /** Empty only where it surely uses no thread index. */
  axes?: Axis[];
  kernel?: RefKernel;
  /** Its position among the plans, if it leads to the GPU, or is a kernel that refuses something. */
  plan?: number;
  gaps?: RefGap[];
  /** Set if Python calls it under a registered name. A registration is no function of the sources. `fullName` has the module too, where only its callers tell that. */
  op?: {
    name: string;
    fullName: string;
    schema?: string;
    implementations: {key?: string; symbol: SymbolKey}[];
    isRegistration?: boolean;
  };
}>;

export type RefCall = Readonly<{
  from: SymbolKey;
  to: SymbolKey;
  isAmbiguous?: boolean;
  isReference?: boolean;
  /** The op that a Python call goes through. */
  op?: SymbolKey;
}>;

export type RefSetting = Readonly<{
  /** A grid's axes with their constants worked out, where they are not all constant. */
  formula?: Term[];
  /** It is a name in capitals that no source defines. */
  isUndefined?: boolean;
  text: string;
  extents?: number[];
}>;

export type RefLaunch = Readonly<{
  kernel: SymbolKey;
  from: SymbolKey;
  /** The wrapper that holds the launch itself. */
  via?: SymbolKey;
  isAmbiguous?: boolean;
  /** The call takes a device lambda or a kernel's name, and what it does with it is not known. */
  isUntraced?: boolean;
  /** The name that the launch is given, as in Kokkos. */
  label?: string;
  line: number;
  /** Its lines, from the first nearby definition of one of its settings. */
  lines: [first: number, last: number];
  settings: Partial<Record<LaunchSetting, RefSetting>>;
  threadsPerBlock?: number;
  /** All that its settings and its compiled arguments rest on, as `name = value`. */
  values: string[];
  /** The nearest definitions that its sizes rest on, each with its `#if`. */
  definitions: {name: string; text: string; file: FileKey; line: number; condition?: string}[];
}>;

/** As in the model, but that its symbol goes by its position. */
export type RefPiece = Readonly<Omit<ModelPiece, 'symbol'> & {symbol?: SymbolKey}>;

/** One thing that kernels do, in all back ends. A kernel belongs to at most one. */
export type RefOperation = Readonly<{
  name: string;
  /** The enumerator or the op that leads to its kernels. Without one, they were gathered by their names. */
  selector?: string;
  kernels: SymbolKey[];
  /** The kernels of other operations that a back end runs for this one. */
  borrowed: SymbolKey[];
  /** The function that a back end calls for the selector. */
  handlers: {backEnd: DialectId; symbol: SymbolKey}[];
}>;

/** A Doxygen group or page. Subtopics go by their positions. */
export type RefTopic = Readonly<{
  title: string;
  url: string;
  body: Prose;
  members: SymbolKey[];
  subtopics: number[];
  isMain?: boolean;
}>;

/** A file with GPU code in a language that is not read. */
export type RefUnread = Readonly<{language: string; file: string; line: number}>;

/** A name in prose that leads nowhere. It is explicit if the author asked for a link. */
export type RefUnresolved = Readonly<{
  name: string;
  isExplicit: boolean;
  path: string;
  line: number;
  file?: FileKey;
  symbol?: SymbolKey;
}>;

export type Reference = Readonly<{
  /** `/kernels`, or nothing when the reference is the whole site. */
  base: string;
  dialects: RefDialect[];
  files: RefFile[];
  symbols: RefSymbol[];
  calls: RefCall[];
  launches: RefLaunch[];
  plans: Plan[];
  operations: RefOperation[];
  profiles: RefProfile[];
  /** Only found for a model that is printed or compared. */
  pieces?: RefPiece[];
  /** Each folder that has a page, with its README. */
  folders: {path: string; url: string; intro?: Prose}[];
  /** Each namespace that has a description. */
  namespaces: {name: string; body: Prose}[];
  topics: RefTopic[];
  /** The address of each name in other projects' references. */
  outside: [name: string, url: string][];
  unresolved: RefUnresolved[];
  unread: RefUnread[];
  diagnostics: Diagnostic[];
  hasMath: boolean;
}>;

export function isGpuFunction({role}: {role?: Role}): boolean {
  return role !== undefined && role !== 'host';
}

export function isDeviceFunction({role}: {role?: Role}): boolean {
  return role === 'device' || role === 'host-device';
}

/** A Python module's top-level code. It calls and launches, but is no symbol of the public model. */
export function isScript({name}: {name: string}): boolean {
  return name === '';
}

/** Where a program starts. It goes by its file's name. */
export const isProgram = (fn: {name: string}): boolean => fn.name === 'main' || isScript(fn);

/** Whether it is in the public model: a definition, or a declaration that has none. */
export function isSymbol(symbol: {name: string; definitions?: unknown[]}): boolean {
  return !symbol.definitions && !isScript(symbol);
}

/** Documented public classes whose files have no page. */
export function classesWithNoPage({symbols, files}: Reference): RefSymbol[] {
  return symbols.filter(
    ({kind, file, doc, visibility, definitions}) =>
      kind === 'class' && !files[file]!.url && doc?.body.length && !visibility && !definitions,
  );
}

/** A title without the number that tells a function's lambdas apart: `solve` for `solve [2/3]`. */
export function unnumberedTitleOf({title}: RefSymbol): string {
  return title.replace(/ \[\d+\/\d+\]$/, '');
}

export function featuresOf({uses = []}: RefSymbol): Feature[] {
  return uses.map(({feature}) => feature);
}

/** Whether a kernel may use or touch more than is listed. */
export function hasDeviceGaps({gaps = []}: RefSymbol): boolean {
  return gaps.some(({fact}) => fact === 'uses' || fact === 'params');
}

/** A field stands for those inside it where several are used, and all alike: `q` for `q.maps.first` and `q.maps.second`. */
export function shownFieldsOf({fields = []}: RefParam): NonNullable<RefParam['fields']> {
  return [...groupBy(fields, ({name}) => name.replace(/\..*/, ''))].flatMap(([name, own]) => {
    const accesses = own.flatMap(({access}) => access ?? []);
    return accesses.length > 1 && agreed(accesses) ? [{name, isPointer: true, access: accesses[0]}] : own;
  });
}

/** The arrays of a kernel: its parameters, and for a struct its fields, as in `params.out`. */
export function arraysOf({params = []}: RefSymbol): {name: string; access?: Access}[] {
  return params.flatMap((param) => {
    const {name, access, isPlainNumber, fields} = param;
    if (!fields) return isPlainNumber ? [] : {name, access};
    return shownFieldsOf(param).flatMap((field) =>
      field.isPointer ? {name: `${name}.${field.name}`, access: field.access} : [],
    );
  });
}

/** The files and folders that could not be read, such as one that is past a limit. */
export function skippedFilesOf({diagnostics}: Reference): string[] {
  return diagnostics.flatMap(({rule, file}) => (rule === 'skipped-file' ? file : []));
}
