/** What each theme component is given. Every `href` has the site's base URL in it already. No Node imports. */
import type {Prose} from '../model/doc.js';
import type {Section} from '../model/ids.js';
import type {Access, Diagnostic, DialectId, Direction, Fact, Feature} from '../model/types.js';
import type {Need} from '../query/needs.js';
import type {RunLine} from '../query/outline.js';
import type {Uncounted} from '../review/coverage.js';
import type {Filter} from '../search/query.js';

export interface LinkTo {
  text: string;
  href?: string;
  /** Shown small, after it: the file of a symbol from elsewhere, say. */
  note?: string;
}

export interface LinkList {
  links: LinkTo[];
  /** How many were left out. */
  more?: number;
  /** Those that were left out, or the data file that has them and their position in it. */
  rest?: LinkTo[];
  restAt?: [address: string, position: number];
}

/** The ends of one page's long lists, as positions in `links`. */
export interface ListEnds {
  links: LinkTo[];
  lists: number[][];
}

export type LinkedCode = (string | [text: string, href: string])[];
export type Language = 'cpp' | 'python';
export type Mark = 'added' | 'changed' | 'affected';

export interface Frame {
  title: string;
  description: string;
  crumbs: LinkTo[];
  toc?: {id: string; text: string; level: number}[];
}

export interface Graph {
  width: number;
  height: number;
  nodes: (LinkTo & {x: number; y: number; width: number; tone: 'kernel' | 'device' | 'host' | 'more'})[];
  edges: {path: string; isDashed?: boolean}[];
}

export interface ParamRow {
  /** Only a comment has it. */
  isStray?: boolean;
  /** Several, where all that is known of them is the same. */
  names: string[];
  inferredType?: string;
  /** How it gets to the GPU: `map(to)`, `binding = 0`. */
  passing?: string;
  direction?: Direction;
  access?: Access;
  doc?: Prose;
}

export interface Setting {
  text: string;
  /** Its extents, where they are constant: `16 × 16 = 256`. */
  value?: string;
  /** The calls that give it, where it is a parameter of the function that launches. */
  givenAt?: LinkList;
  isUndefined?: boolean;
}

export interface Launcher {
  /** The constants in which it differs from the kernel's other launchers: `Causal = True`. */
  constants?: string;
  from: LinkTo;
  sites: LinkList;
  /** What holds wherever that function launches it. */
  when?: string;
  isRepeated?: boolean;
}

/** One configuration of a kernel, with all the functions that launch it so. */
export interface LaunchRow {
  launchers: Launcher[];
  via?: LinkTo;
  isAmbiguous?: boolean;
  isUntraced?: boolean;
  /** The launch has sizes, which were not followed. */
  lacksSizes?: boolean;
  settings: [label: string, setting: Setting][];
  /** The definitions that the settings rest on. */
  where: LinkTo[];
}

export interface MemoryRow extends LinkTo {
  space: string;
  /** Shared memory of a fixed size. */
  isStatic?: boolean;
  type: string;
  bytes?: number;
}

export interface Use {
  feature: Feature;
  /** The calls that lead to it, and last the line that has it. */
  chain: LinkTo[];
  guide?: string;
  /** The `#if` that it depends on, and the GPUs that this allows. */
  condition?: string;
  architectures?: string;
}

/** It is open if reading does not settle it. */
export type VariantCell = LinkTo & {isOpen?: boolean};

export interface VariantColumn {
  title: string;
  values: VariantCell[];
  /** For each row, the index of its value. Absent if there is only one. */
  rows?: number[];
  /** What chooses among its values: `64 when width ≤ 64, else 128`. */
  choices?: string;
  /** What stands for its values outside the table. */
  summary?: string;
  /** It says something only of a row, so its values are not listed apart from the table. */
  isOfRows?: boolean;
  /** It is no template argument, but follows from them. */
  isFact?: boolean;
}

/** The instances of a kernel template. */
export interface Variants {
  count: number;
  columns: VariantColumn[];
  isPartial?: boolean;
}

/** The calls that depend on one template parameter, and what the project passes for it. */
export interface OpenCalls {
  param: string;
  names: string[];
  passed: LinkList;
}

export interface ResourceRow {
  /** Its template arguments. */
  variant: string;
  arch: string;
  registers: number;
  sharedBytes?: number;
  stackBytes?: number;
  spillBytes?: number;
  occupancy: LinkTo[];
}

export interface OccupancyCurve {
  label: string;
  /** For blocks of 32 threads, of 64, and so on. */
  percents: number[];
  /** The block sizes that it is launched with. */
  launches: number[];
}

/** What the build logs say of a kernel. */
export interface Resources {
  /** The log has the kernel with other parameters or sizes than the source has. */
  isStale?: boolean;
  /** It calls into another source file, and the log has no link step. */
  isUnlinked?: boolean;
  count: number;
  rows: ResourceRow[];
  curves: OccupancyCurve[];
  moreCurves: number;
}

interface TimeFigures {
  calls: number;
  time: string;
  share: string;
}

export interface TimeBar extends LinkTo, TimeFigures {
  /** From 0 to 1, where 1 is the longest. */
  length: number;
  /** It is no kernel of the project. */
  isOutside?: boolean;
  /** The kernels that it may be, where there are several. */
  candidates?: LinkTo[];
}

/** One profile on one GPU. `ownShare` is that of the project's kernels. */
export interface TimeChart {
  title: string;
  time: string;
  ownShare: string;
  bars: TimeBar[];
}

export interface TimingRow extends TimeFigures {
  variant: string;
  each: string;
  shapes: string[];
  hasMoreShapes?: boolean;
  occupancy?: number;
  compute?: number;
  memory?: number;
}

/** One kernel in one profile, with a row for each variant. */
export interface TimingTable extends TimeFigures {
  profile: string;
  /** The figures may be a namesake's. */
  isChoice?: boolean;
  rows: TimingRow[];
}

export interface KernelFacts {
  timings?: TimingTable[];
  resources?: Resources;
  variants?: Variants;
  heading: string;
  note?: Prose;
  launches: LaunchRow[];
  /** The lines of the launches that have no row. */
  moreLaunches?: LinkList;
  /** What runs a lambda or a functor. */
  through?: string;
  /** A sentence on the axes that it indexes. */
  indexing: string;
  launchBounds?: string;
  /** What the dialect calls those. */
  boundsLabel?: string;
  /** Its launches are made by a host that often can't be followed. */
  isShader?: boolean;
  buildMacros?: string[];
  launchGuide?: string;
  tuning?: {keys: string[]; columns: string[]; rows: string[][]};
  memory: MemoryRow[];
  sharedBytes?: number;
  memoryGuide?: string;
}

/** A constant, macro, field, enumerator or alias. */
export interface ValueRow {
  anchor?: string;
  name: string;
  line: number;
  labels?: string[];
  type?: LinkedCode;
  value?: string;
  doc?: Prose;
  condition?: string;
  users?: LinkList;
  /** The section of its class that its author put it in. */
  section?: string;
}

/** A function on the way to a kernel, with the condition under which it goes on. */
export interface PathStep extends LinkTo {
  when?: string;
  /** It has a condition that is too long to show. */
  isConditional?: boolean;
  /** From here on, the way is one that is shown above. */
  joins?: boolean;
  /** For a `…`: the steps that it stands for. */
  hidden?: PathStep[];
}

/** Why one of an entry's lists may lack something, and the place that was not followed. */
export interface GapLine {
  fact: Fact;
  /** What may be missing. */
  lacks: string;
  /** Words and code in turn, starting with words. */
  reason: string[];
  at: LinkTo;
}

/** What a function runs, and what a function or a kernel needs. */
export interface Runs {
  /** The address of all the plans, and which is this one's. They are fetched when a reader wants more than is here. */
  plans: string;
  plan: number;
  lines: RunLine[];
  /** How many of their levels are open at first. */
  depth: number;
  needs: Need[];
  hasMoreNeeds?: boolean;
  hasConditions?: boolean;
}

export interface Entry {
  anchor: string;
  name: string;
  /** `[1/2]` */
  overload?: string;
  scope?: string;
  labels: string[];
  mark?: Mark;
  condition?: string;
  /** The title of the member group that it starts. */
  group?: string;
  section?: string;
  signature: LinkedCode;
  lines: [first: number, last: number];
  hasBody?: boolean;
  /** For a lambda: the function that it is written in, and its first lines. */
  lambda?: {noun: string; enclosing: LinkTo; code: string; firstLine: number; isWhole: boolean};
  doc?: Prose;
  /** Its tree of what runs comes first, so the rest of a long description, and the rows below the tree, are folded. */
  isFolded?: boolean;
  templateParams?: ParamRow[];
  params?: ParamRow[];
  /** The fields of each parameter that is a struct. */
  fields?: [param: string, rows: ParamRow[]][];
  openCalls?: OpenCalls[];
  /** The ways from Python, or from entry points, to a kernel. Each row starts at the far end. */
  paths?: {title: string; rows: PathStep[][]; others?: LinkList};
  /** For a class: what its methods run. */
  methodRuns?: {methods: LinkList; kernels: LinkList}[];
  /** Set where `condition` is Python's `if`, and no `#if`. */
  isPython?: boolean;
  returns?: Prose;
  kernel?: KernelFacts;
  runs?: Runs;
  uses?: Use[];
  gaps?: GapLine[];
  relations?: [label: string, list: LinkList][];
  graph?: Graph;
  /** On a very long page, a class's members are folded. */
  foldsMembers?: boolean;
  values?: ValueRow[];
  members?: Entry[];
  /** Private and protected fields, which come last. */
  privateValues?: ValueRow[];
}

export interface Example {
  subject: LinkTo;
  kind: 'author' | 'launch' | 'generated';
  prose?: Prose;
  code?: string;
  language?: Language;
  /** For a launch: where it is. */
  site?: LinkTo;
  firstLine?: number;
}

export interface LibraryRow extends LinkTo {
  doc?: Prose;
  includes: string[];
  names: LinkList;
}

export interface SourceInfo {
  /** With `/0.json` and so on, the address of each chunk. */
  chunks: string;
  version: string;
  /** The first line of each chunk, and last the line after the file. */
  starts: number[];
  language: Language;
  repository?: string;
}

export interface SourceChunk {
  text: string;
  /** For each link: its offset in the text, its length, and its index in `hrefs`. */
  links: number[];
  hrefs: string[];
}

export interface FilePage extends Frame {
  /** The address of its Markdown copy. */
  markdown?: string;
  href: string;
  path: string;
  dialect: string;
  source: SourceInfo;
  diagnostics: Pick<Diagnostic, 'line' | 'message'>[];
  doc?: Prose;
  notes: Partial<Record<Section, Prose>>;
  /** What a Python program's top level runs. */
  runs?: Runs;
  contents: (LinkTo & {label: string; summary: string})[];
  kernels: Entry[];
  device: Entry[];
  other: Entry[];
  types: ValueRow[];
  variables: ValueRow[];
  examples: Example[];
  internal: (LinkTo & {summary: string; names: LinkList})[];
  external: LibraryRow[];
  interactions: {lead: string; files: LinkList; list?: LinkList}[];
  graph?: Graph;
}

export interface KernelRow {
  name: string;
  href?: string;
  scope: string;
  summary: string;
  /** What is known of a kernel that has no description. */
  facts?: string;
  dialect: DialectId;
  /** The library that runs it. */
  library?: string;
  /** It is listed only when asked for. */
  isTrampoline?: boolean;
  /** It lies in a test, a benchmark or an example. */
  isAuxiliary?: boolean;
  /** Its index in `files`. */
  file: number;
  launches: number;
  uses: Feature[];
  /** It may use or touch more than is listed. */
  hasGaps?: boolean;
  calls: string[];
  aliases?: string[];
  isDocumented?: boolean;
  /** Its number in the search index. */
  record: number;
  /** The most registers and spilled bytes, and the least occupancy in percent, of its compiled instances. */
  registers?: number;
  spills?: number;
  occupancy?: number;
  /** Its largest share of a profile's GPU time, in percent, and that profile's position in `charts`. */
  time?: number;
  chart?: number;
  mark?: Mark;
}

export interface IndexPage extends Frame {
  figures: [count: number, label: string][];
  kernels: KernelRow[];
  charts: TimeChart[];
  files: LinkTo[];
  dialects: Partial<Record<DialectId, string>>;
  skipped: Uncounted[];
}

export interface SearchPage extends Frame {
  filters: [filter: Filter, label: string][];
}

export interface FolderPage extends Frame {
  intro?: Prose;
  items: (LinkTo & {isFolder: boolean; summary: string; kernels: number})[];
}

export interface TopicPage extends Frame {
  body: Prose;
  subtopics: (LinkTo & {summary: string})[];
  members: (LinkTo & {label: string; summary: string})[];
}

/** A namespace, or at the top, all of them. */
export interface ScopePage extends Frame {
  doc?: Prose;
  namespaces: (LinkTo & {classes: number; functions: number})[];
  classes: (LinkTo & {summary: string; specializations?: LinkList})[];
  functions: LinkList;
}

export interface EntryPointRow extends LinkTo {
  /** At most two deep, and empty at the top. */
  folder: string;
  label: string;
  summary: string;
  kernels: LinkList;
  /** The GPU libraries that it calls too: `cuBLAS and CUB`. */
  libraries?: string;
  /** Only virtual calls lead to those kernels, or to so many more. */
  isUnsure?: boolean;
  unsureCount?: number;
  /** Some of what it calls could not be followed. */
  hasGaps?: boolean;
}

export interface MainKernel extends LinkTo {
  summary: string;
  /** What is known of one that has no description. */
  facts?: string;
  uses: Feature[];
  /** What it is ranked by. */
  evidence: string;
  runBy: LinkList;
  /** Those reach it only by virtual calls. */
  isUnsure?: boolean;
}

/** The root of a site that is just a reference. */
export interface FrontPage extends Frame {
  /** The title of the main page, where that is the introduction. */
  introTitle?: string;
  intro?: Prose;
  /** Only in a pull request's preview. */
  changesHref?: string;
  figures: IndexPage['figures'];
  backEnds: (LinkTo & {count: number})[];
  charts: TimeChart[];
  entryPoints: EntryPointRow[];
  /** How many more there are than the page lists. */
  unlistedEntryPoints: number;
  mainKernels: MainKernel[];
  /** Those that rank just below them. */
  nextKernels: LinkList;
  /** The kernels that only call the function that they are given, each with those functions. */
  carried: {carrier: LinkTo; bodies: LinkList}[];
  /** The folders of tests, benchmarks and examples, with how many kernels each has. */
  auxiliary: (LinkTo & {count: number})[];
  indexHref: string;
}

export interface PortabilityPage extends Frame {
  unread?: string;
  backEnds: {id: DialectId; label: string; count: number}[];
  /** With `match`, a cell has the kernels of other rows that do this operation too, only its host function, or the near misses. */
  rows: {
    name: string;
    cells: {kernels: LinkList; handler?: LinkTo; match?: 'generic' | 'host' | 'none'; signature?: string}[];
  }[];
  /** The kernels that belong to no row, for each back end. */
  others: {label: string; kernels: LinkList}[];
}

export interface OpsPage extends Frame {
  rows: (LinkTo & {summary: string; kernels: LinkList})[];
}

export interface CoveragePage extends Frame {
  skipped: Uncounted[];
  columns: string[];
  rows: (LinkTo & {depth: number; cells: {documented: number; total: number}[]; undocumented?: LinkTo})[];
}

export interface ChangeRow extends LinkTo {
  label: string;
  what: string[];
  details: {what: string; about?: string; before: string; after: string; when?: string; summary?: string}[];
  /** The lines that differ, with some around them. `marks` has a `+`, a `-` or a space for each. */
  code?: {text: string; marks: string; language: Language};
  doc?: [text: string, mark: string][];
  /** The kernels that it reaches, and what runs those, under the words for each. */
  reach: [term: string, links: LinkTo[]][];
  isUntraced?: boolean;
}

export interface ChangesPage extends Frame {
  skipped: string[];
  sections: {title: string; rows: ChangeRow[]}[];
}

export type SidebarItem =
  | {type: 'link'; label: string; href: string; className?: string}
  | {
      type: 'category';
      label: string;
      href?: string;
      items: SidebarItem[];
      collapsible: boolean;
      collapsed: boolean;
      className?: string;
    };

/** What every page of the site knows about one reference. */
export interface Reference {
  title: string;
  href: string;
  searchHref: string;
  searchData: string;
  version: string;
  /** Under `dev`: why the latest edit is not shown. */
  problem?: string;
  /** Under `dev`: where the page of each file has gone that was renamed or deleted. */
  moves?: Record<string, string>;
  /** The references of the frozen versions of the site's docs. */
  older?: Reference[];
}
