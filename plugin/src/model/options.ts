import * as z from 'zod';
import {FEATURES} from './constants.js';
import {UsageError} from './diagnostics.js';
import {didYouMean} from './spelling.js';

const globs = z.array(z.string().min(1));
const positive = z.number().positive();
const webAddress = z.string().regex(/^https?:\/\//, 'expected an address that starts with http:// or https://');

/** A number, or an address as a browser shows it: `https://github.com/org/lib/pull/7/files#diff-1`. */
export const PULL_REQUEST =
  /^(https?:\/\/\S+?\/)?(\d+)(?:\/(?:files|changes|commits|checks|diffs)(?:\/[\w.]*)?|\/)?(?:[?#]\S*)?$/;

/** One schema for the plugin, the command and `warpdoc.json`. docs/options.md describes each option. */
export const optionsSchema = z.strictObject({
  title: z.string().min(1).optional(),
  routeBasePath: z
    .string()
    .regex(/^[\w./-]*$/, 'expected letters, digits and . _ - / only')
    .default('kernels'),
  include: globs.default(['**']),
  exclude: globs.default([]),
  encoding: z.string().default('utf-8'),
  pages: z.enum(['gpu', 'all']).default('gpu'),
  auxiliary: globs.default([]),
  sourceUrl: z.union([webAddress, z.literal(false)]).optional(),
  docsUrl: z.union([webAddress, z.string().regex(/^\.{0,2}\/(?!\/)[\w./#~-]*$/)]).optional(),
  includeRoots: z.array(z.string()).default([]),
  macros: z.record(z.string().regex(/^[A-Za-z_]\w*(\([\w\s,.]*\))?$/), z.string()).default({}),
  aliases: z.record(z.string().regex(/^\w+(\{\d\})?$/), z.string()).default({}),
  doxyfile: z.string().min(1).optional(),
  inventories: z.record(z.string().min(1), webAddress).default({}),
  operations: z.record(z.string().min(1), z.array(z.string().min(1))).default({}),
  buildLogs: globs.default([]),
  profiles: globs.default([]),
  guides: z
    .partialRecord(z.enum([...FEATURES, 'launch', 'shared-memory']), z.string().regex(/^(\/|https?:\/\/)/))
    .default({}),
  rules: z.record(z.string(), z.enum(['off', 'warning', 'error'])).default({}),
  since: z.string().min(1).optional(),
  pullRequest: z.string().regex(PULL_REQUEST, "expected a pull request's address or number").optional(),
  cache: z.boolean().default(true),
  maxFileBytes: positive.default(5_000_000),
  maxNesting: positive.default(200),
  maxMacroTokens: positive.default(2_000_000),
  maxParseSeconds: positive.default(10),
});

/** `warpdoc.json` may also name its schema, for editors. */
export const configSchema = optionsSchema.extend({$schema: z.string().optional()});

/** What a Doxyfile says that no option can. Paths start at the documented folder. */
export interface DoxygenSettings {
  exclude: string[];
  /** Regular expressions for the paths to leave out, each with a slash before it. */
  excludePatterns: string[];
  /** Macros that count only if the project does not define them: `HOST_DEVICE=` would erase what it marks. */
  fallbackMacros: Record<string, string>;
  /** For an extension that warpdoc does not know, one that it does. */
  extensions: Record<string, string>;
  /** Where examples, images, bibliographies and the main page lie. */
  assets: string[];
  mainPage?: string;
  /** What to tell the user about the rest of the file. */
  notes: string[];
}

export type Options = z.output<typeof optionsSchema> & {doxygen?: DoxygenSettings};
export type OptionsInput = z.input<typeof optionsSchema>;

/** The options that change what is read from one file. */
export type ParseOptions = Pick<Options, 'aliases' | 'maxNesting' | 'maxMacroTokens' | 'maxParseSeconds'>;

/** Throws one line that names the first wrong option, and where it was given. */
export function checkOptions(given: unknown, origin: string, schema: z.ZodType = optionsSchema): OptionsInput {
  const issue = schema.safeParse(given).error?.issues[0];
  if (!issue) return given as OptionsInput;
  if (issue.code === 'unrecognized_keys' && issue.path.length === 0) {
    const key = issue.keys[0]!;
    throw new UsageError(`Unknown option "${key}" in ${origin}.${didYouMean(key, Object.keys(optionsSchema.shape))}`);
  }
  const subject = issue.path.length > 0 ? `Option "${issue.path.join('.')}" in ${origin}` : origin;
  throw new UsageError(`${subject} is wrong: ${issue.message}.`);
}

/** `/kernels`, or nothing when the reference is the whole site. */
export function basePathOf({routeBasePath}: Pick<Options, 'routeBasePath'>): string {
  return `/${routeBasePath}/`.replace(/\/+/g, '/').slice(0, -1);
}
