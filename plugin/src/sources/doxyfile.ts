/** Reads a Doxyfile's settings, and turns those about the sources into options. */
import {existsSync, readFileSync, statSync} from 'node:fs';
import path from 'node:path';
import {convertPathToPattern} from 'globby';
import {plural, UsageError} from '../model/diagnostics.js';
import {optionsSchema, type DoxygenSettings, type OptionsInput} from '../model/options.js';
import {decode} from './decode.js';
import {fromFolder} from './paths.js';

type Settings = Map<string, string[]>;

const MAX_INCLUDE_DEPTH = 10;
/** The settings that become options. */
const TAKEN =
  /^(@INCLUDE_PATH|INPUT|RECURSIVE|EXCLUDE|EXCLUDE_PATTERNS|PREDEFINED|ALIASES|(INCLUDE|EXAMPLE|IMAGE)_PATH|CITE_BIB_FILES|EXTENSION_MAPPING|PROJECT_NAME|USE_MDFILE_AS_MAINPAGE)$/;
/** Of the settings that are ignored, those that change what Doxygen reads or shows. The others shape its own output. */
const ABOUT_CONTENT =
  /^(FILE_PATTERNS|FILTER_PATTERNS|INPUT_\w+|EXCLUDE_SYM\w+|EXTRACT_\w+|HIDE_UNDOC\w+|ENABLED_SECTIONS|EXPAND_\w+|INTERNAL_DOCS|TAGFILES|LAYOUT_FILE|PROJECT_\w+|STRIP_FROM_\w+)$/;
/** Doxyfiles redefine these so that Doxygen can cope: `__global__=`, `protected=private`. */
const KEYWORD = /^(__[a-z_]+|[a-z]+)(\(|$)/;
const LANGUAGES: Record<string, string> = {c: '.h', 'c++': '.h', python: '.py'};

/** Commas separate a list's items too, except in these. */
const KEEPS_COMMAS = /^(PREDEFINED|ALIASES|PROJECT_NAME|@INCLUDE)$/;

function valuesOf(name: string, written: string): string[] {
  const item = KEEPS_COMMAS.test(name) ? /(?:"(?:\\"|[^"])*"|[^\s"])+/g : /(?:"(?:\\"|[^"])*"|[^\s",])+/g;
  return (written.match(item) ?? []).map((value) => value.replace(/\\(")|"/g, '$1'));
}

/** `starts` are the folders in which Doxygen may be run. It looks for an included file in each `@INCLUDE_PATH`, and then there. */
function readSettings(file: string, starts: string[], settings: Settings = new Map(), depth = 0): Settings {
  let text: string;
  try {
    text = decode(readFileSync(file), 'utf-8');
  } catch (error) {
    throw new UsageError(`Cannot read the Doxyfile ${file} (${(error as NodeJS.ErrnoException).code}).`);
  }
  if (depth > MAX_INCLUDE_DEPTH) throw new UsageError(`The Doxyfile ${file} includes itself.`);
  const lines = text.replace(/^[ \t]*#.*/gm, '').replace(/\\[ \t]*\n/g, ' ');
  for (const [, name, plus, rest] of lines.matchAll(/^[ \t]*(@?\w+)[ \t]*(\+?)=(.*)/gm)) {
    const values = valuesOf(name!, rest!);
    if (name !== '@INCLUDE') settings.set(name!, [...((plus && settings.get(name!)) || []), ...values]);
    for (const other of name === '@INCLUDE' ? values : []) {
      const folders = [...(settings.get('@INCLUDE_PATH') ?? []), '.'];
      const places = starts.flatMap((start) => folders.map((folder) => path.resolve(start, folder, other)));
      readSettings(places.find(existsSync) ?? places[0]!, starts, settings, depth + 1);
    }
  }
  return settings;
}

/** `NAME=text` as a pair. */
function toPairs(values: string[] = [], byDefault = ''): [string, string][] {
  return values.map((value) => {
    const [, name, text = byDefault] = /^([^=]*?)(?::?=([^]*))?$/.exec(value)!;
    return [name!.trim(), text];
  });
}

/**
 * Doxygen matches a pattern against a file's name and its whole path, and its `*` crosses folders. That path starts at the
 * documented folder here, so that the folders around a checkout exclude nothing.
 */
function toPathPattern(pattern: string, folder: string): string {
  const inside = pattern.startsWith(`${folder}/`) ? pattern.slice(folder.length) : pattern;
  const source = inside
    .replace(/[.+^$(){}|\\]/g, '\\$&')
    .replaceAll('?', '.')
    .replace(/\*+/g, '.*');
  return `(^|/)${source}($|/)`;
}

function describeIgnored(settings: Settings): string[] {
  const ignored = [...settings].flatMap(([name, values]) => (TAKEN.test(name) || values.length === 0 ? [] : name));
  const named = ignored.filter((name) => ABOUT_CONTENT.test(name));
  const rest = ignored.length - named.length;
  const parts = [...named, ...(rest > 0 ? [`${plural(rest, 'setting')} of Doxygen's own output`] : [])];
  return parts.length > 0 ? [`In the Doxyfile, these are ignored: ${parts.join(', ')}.`] : [];
}

export function readDoxyfile(folder: string, name: string): {options: OptionsInput; doxygen: DoxygenSettings} {
  const file = path.resolve(folder, name);
  // Paths start where Doxygen is run, which is beside the Doxyfile or in some folder above it.
  const starts = [path.dirname(file), folder, path.dirname(path.dirname(file))];
  const settings = readSettings(file, starts);
  if (settings.size === 0) throw new UsageError(`${file} is no Doxyfile: it has no line such as "INPUT = src".`);
  const lost: string[] = [];
  const pathsOf = (setting: string): string[] =>
    (settings.get(setting) ?? []).flatMap((written) => {
      const found = starts.map((start) => path.resolve(start, written)).find(existsSync);
      const inside = found && fromFolder(folder, found);
      if (inside !== undefined && !inside.startsWith('..')) return inside || '.';
      // `INPUT = ..` takes in the whole documented folder.
      if (inside && setting === 'INPUT' && /^[./]+$/.test(inside)) return '.';
      lost.push(`${setting} ${written}`);
      return [];
    });
  const globsOf = (setting: string, below: string): string[] =>
    pathsOf(setting).map((found) =>
      path.posix.join(convertPathToPattern(found), statSync(path.join(folder, found)).isDirectory() ? below : ''),
    );
  const below = /^(yes|true|1|all)$/i.test(settings.get('RECURSIVE')?.[0] ?? '') ? '**' : '*';
  // With no input, Doxygen reads the folder in which it is run.
  const inputs = settings.get('INPUT')?.length ? globsOf('INPUT', below) : [below];
  const valid = (option: 'macros' | 'aliases', pairs: [string, string][]): [string, string][] =>
    pairs.filter(([key]) => optionsSchema.shape[option].safeParse({[key]: ''}).success);
  const macros = valid('macros', toPairs(settings.get('PREDEFINED'), '1')).filter(([head]) => !KEYWORD.test(head));
  const options: OptionsInput = {
    title: settings.get('PROJECT_NAME')?.join(' ') || undefined,
    include: inputs.length > 0 ? inputs : undefined,
    includeRoots: pathsOf('INCLUDE_PATH'),
    macros: Object.fromEntries(macros.filter(([, text]) => text)),
    aliases: Object.fromEntries(valid('aliases', toPairs(settings.get('ALIASES')))),
  };
  const doxygen: DoxygenSettings = {
    exclude: globsOf('EXCLUDE', '**'),
    excludePatterns: (settings.get('EXCLUDE_PATTERNS') ?? []).map((pattern) => toPathPattern(pattern, folder)),
    fallbackMacros: Object.fromEntries(macros.filter(([, text]) => !text)),
    extensions: Object.fromEntries(
      toPairs(settings.get('EXTENSION_MAPPING')).flatMap(([extension, language]) => {
        const known = LANGUAGES[language.toLowerCase()];
        return known ? [[extension.toLowerCase().replace(/^\.?/, '.'), known]] : [];
      }),
    ),
    assets: ['EXAMPLE_PATH', 'IMAGE_PATH', 'CITE_BIB_FILES', 'USE_MDFILE_AS_MAINPAGE'].flatMap((setting) =>
      globsOf(setting, '**'),
    ),
    mainPage: pathsOf('USE_MDFILE_AS_MAINPAGE')[0],
    notes: describeIgnored(settings),
  };
  if (lost.length > 0)
    doxygen.notes.push(`These paths of the Doxyfile are not in the documented folder: ${lost.join(', ')}.`);
  return {options, doxygen};
}
