/** The model that `warpdoc json` prints. Every field here is a promise to users: see docs/model.md. */
import * as z from 'zod';
import {FACTS, FEATURES, SCHEMA_VERSION} from './constants.js';

const text = z.string();
const line = z.int().min(1);
const doc = z.object({text}).optional();

const file = z.object({
  path: text,
  dialect: z.enum([
    'cuda',
    'hip',
    'numba',
    'triton',
    'numba-dpex',
    'opencl',
    'metal',
    'sycl',
    'glsl',
    'openmp',
    'openacc',
    'warp',
    'cute-dsl',
    'tilelang',
    'taichi',
    'cutile',
    'gluon',
    'helion',
    'cupy-jit',
    'cpp',
    'python',
  ]),
  url: text.optional(),
  doc,
  includes: z.array(z.object({name: text, file: text.optional()})),
});

const access = z.enum(['read', 'write', 'read-write', 'unused']).optional();
const uses = z.array(z.enum(FEATURES)).optional();

const param = z.object({
  name: text,
  type: text.optional(),
  default: text.optional(),
  attributes: text.optional(),
  variadic: z.boolean().optional(),
  condition: text.optional(),
  direction: z.enum(['in', 'out', 'in,out']).optional(),
  doc,
  access,
  inferredType: text.optional(),
  fields: z.array(z.object({name: text, access})).optional(),
});

const symbol = z.object({
  id: text,
  kind: z.enum(['function', 'class', 'field', 'enum', 'enumerator', 'variable', 'macro', 'alias']),
  name: text,
  file: text,
  line,
  url: text.optional(),
  doc,
  condition: text.optional(),
  declarationOnly: z.boolean().optional(),
  template: text.optional(),
  type: text.optional(),
  value: text.optional(),
  role: z.enum(['kernel', 'device', 'host-device', 'host']).optional(),
  params: z.array(param).optional(),
  returns: z.object({type: text.optional(), doc}).optional(),
  launchBounds: text.optional(),
  aliases: z.array(text).optional(),
  tuning: z.object({keys: z.array(text), columns: z.array(text), rows: z.array(z.array(text))}).optional(),
  bodyHash: text.optional(),
  directives: z.array(text).optional(),
  dependsOn: z.array(text).optional(),
  uses,
  mayUse: uses,
  axes: z.array(z.enum(['x', 'y', 'z'])).optional(),
  sharedBytes: z.number().optional(),
  twins: z.array(text).optional(),
  operation: text.optional(),
  parent: text.optional(),
  bases: z.array(text).optional(),
  through: text.optional(),
  incomplete: z.partialRecord(z.enum(FACTS), text).optional(),
  op: z
    .object({
      name: text,
      schema: text.optional(),
      implementations: z.array(z.object({key: text.optional(), symbol: text})),
    })
    .optional(),
});

const launch = z.object({
  kernel: text,
  from: text.optional(),
  file: text,
  line,
  ambiguous: z.boolean().optional(),
  untraced: z.boolean().optional(),
  label: text.optional(),
  range: text.optional(),
  grid: text.optional(),
  block: text.optional(),
  sharedMemory: text.optional(),
  stream: text.optional(),
  threadsPerBlock: z.number().optional(),
  values: z.array(text).optional(),
});

const instance = z.object({
  kernel: text,
  arguments: text,
  uses,
  sharedBytes: z.number().optional(),
  threadsPerBlock: z.number().optional(),
});

const count = z.number().optional();
const resource = z.object({
  kernel: text,
  instance: text,
  arch: text,
  registers: z.number(),
  sharedBytes: count,
  stackBytes: count,
  spillStoreBytes: count,
  spillLoadBytes: count,
  barriers: count,
  scalarRegisters: count,
  spilledRegisters: count,
  wavesPerSimd: count,
});
const occupancy = z.object({
  kernel: text,
  instance: text,
  file: text,
  line,
  arch: text,
  blocks: z.number(),
  limit: text,
});

/** All the runs of one name in one profile, on one GPU. */
const timing = z.object({
  kernel: text.optional(),
  /** The kernels that it may be, where there are several. */
  candidates: z.array(text).optional(),
  instance: text,
  profile: text,
  gpu: text.optional(),
  calls: z.number(),
  nanoseconds: z.number(),
});

const position = z.int().min(0);
/** A declaration, a statement outside all declarations, or with `runs` the code that feeds a launch or a call. */
const piece = z.object({
  symbol: text.optional(),
  file: text,
  lines: z.tuple([line, line]),
  hash: text,
  /** What it rests on, by positions in this table. Absent if no kernel and no launch rests on it. */
  uses: z.array(position).optional(),
  /** For a kernel: the functions that those lead to, and that it surely does not call. */
  skips: z.array(position).optional(),
  /** The names of the members that it uses, where their class is not known. */
  members: z.array(text).optional(),
  /** The function that a launch or a call stands in, and the kernel or the callee. */
  from: position.optional(),
  runs: position.optional(),
  public: z.boolean().optional(),
  /** The names under which Python packages offer it: `photo.filters.blur`. */
  exports: z.array(text).optional(),
  /** A kernel that may be given classes that no launch shows. */
  open: z.boolean().optional(),
  /** A method that only this side can call. */
  only: z.enum(['host', 'device']).optional(),
  /** The macros that were expanded in it, and why release 0.1 or 0.2 may well have read it otherwise. */
  macros: z.array(text).optional(),
  doubt: z.enum(['macro', 'form']).optional(),
  /** It is a compiler flag in a build script, and its hash is that flag. */
  flag: z.boolean().optional(),
  /** It may act on code that does not name it, as a header from outside the project may. */
  untraced: z.boolean().optional(),
});

const diagnostic = z.object({rule: text, severity: z.enum(['warning', 'error']), file: text, line, message: text});

export const modelSchema = z.object({
  schemaVersion: z.literal(SCHEMA_VERSION),
  files: z.array(file),
  symbols: z.array(symbol),
  calls: z.array(
    z.object({from: text, to: text, ambiguous: z.boolean().optional(), reference: z.boolean().optional()}),
  ),
  launches: z.array(launch),
  instances: z.array(instance).optional(),
  resources: z.array(resource).optional(),
  occupancy: z.array(occupancy).optional(),
  timings: z.array(timing).optional(),
  pieces: z.array(piece).optional(),
  diagnostics: z.array(diagnostic),
});
