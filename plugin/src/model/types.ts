/** The model that `warpdoc json` prints. Every field here is a promise to users: see docs/model.md. */

export const SCHEMA_VERSION = 1;

export type DialectId =
  'cuda' | 'hip' | 'numba' | 'triton' | 'numba-dpex' | 'opencl' | 'metal' | 'sycl' | 'cpp' | 'python';
export type SymbolKind = 'function' | 'class' | 'field' | 'enum' | 'enumerator' | 'variable' | 'macro' | 'alias';
export type Role = 'kernel' | 'device' | 'host-device' | 'host';
export type Direction = 'in' | 'out' | 'in,out';
export type Access = 'read' | 'write' | 'read-write' | 'unused';
export type Axis = 'x' | 'y' | 'z';
export type Severity = 'warning' | 'error';

export const FEATURES = [
  'barrier',
  'atomic',
  'warp',
  'tensor-core',
  'async-copy',
  'cooperative-groups',
  'texture',
  'inline-asm',
  'dynamic-parallelism',
  'printf',
] as const;
export type Feature = (typeof FEATURES)[number];

export interface ModelDoc {
  text: string;
}

export interface ModelFile {
  path: string;
  dialect: DialectId;
  url?: string;
  doc?: ModelDoc;
  includes: {name: string; file?: string}[];
}

export interface ModelParam {
  name: string;
  type?: string;
  default?: string;
  direction?: Direction;
  doc?: ModelDoc;
  access?: Access;
  inferredType?: string;
}

export interface ModelSymbol {
  id: string;
  kind: SymbolKind;
  name: string;
  file: string;
  line: number;
  url?: string;
  doc?: ModelDoc;
  condition?: string;
  declarationOnly?: boolean;
  template?: string;
  /** The type of a field or variable, or what an alias stands for. */
  type?: string;
  value?: string;
  role?: Role;
  params?: ModelParam[];
  returns?: {type?: string; doc?: ModelDoc};
  launchBounds?: string;
  /** Equal for two bodies that differ only in layout and comments. */
  bodyHash?: string;
  uses?: Feature[];
  axes?: Axis[];
  sharedBytes?: number;
  twins?: string[];
}

export interface ModelCall {
  from: string;
  to: string;
  ambiguous?: boolean;
  reference?: boolean;
}

export const LAUNCH_SETTINGS = ['grid', 'block', 'sharedMemory', 'stream'] as const;
export type LaunchSetting = (typeof LAUNCH_SETTINGS)[number];

export interface ModelLaunch extends Partial<Record<LaunchSetting, string>> {
  kernel: string;
  from?: string;
  file: string;
  line: number;
  ambiguous?: boolean;
  threadsPerBlock?: number;
}

export interface Diagnostic {
  rule: string;
  severity: Severity;
  file: string;
  line: number;
  message: string;
}

export interface Model {
  schemaVersion: typeof SCHEMA_VERSION;
  files: ModelFile[];
  symbols: ModelSymbol[];
  calls: ModelCall[];
  launches: ModelLaunch[];
  diagnostics: Diagnostic[];
}
