import {existsSync, readFileSync, statSync} from 'node:fs';
import {createRequire} from 'node:module';
import path from 'node:path';
import {normalizeEncoding} from '@exodus/bytes/encoding.js';
import type * as Jsonc from 'jsonc-parser';
import {UsageError} from '../model/diagnostics.js';
import {checkOptions, configSchema, optionsSchema, type Options, type OptionsInput} from '../model/options.js';
import {decode} from './decode.js';
import {readDoxyfile} from './doxyfile.js';

const CONFIG_FILE = 'warpdoc.json';

/** `JSON.parse` seldom says where a fault is, so another parser is asked. */
function placeOfFault(text: string): string {
  let place = '';
  const {visit} = createRequire(import.meta.url)('jsonc-parser') as typeof Jsonc;
  visit(
    text,
    {onError: (_code, _offset, _length, line, column) => (place ||= `line ${line + 1}, column ${column + 1}: `)},
    {disallowComments: true},
  );
  return place;
}

export function readJsonFile(file: string): unknown {
  let text: string | undefined;
  try {
    return JSON.parse((text = decode(readFileSync(file), 'utf-8')));
  } catch (error) {
    const reason = (error as Error).message.replace(/\s+/g, ' ').replace(/( in JSON)? at position .*/, '');
    throw new UsageError(`Cannot read ${file} as JSON: ${text === undefined ? '' : placeOfFault(text)}${reason}`);
  }
}

function readConfig(file: string): OptionsInput {
  const config: OptionsInput & {$schema?: string} = checkOptions(readJsonFile(file), file, configSchema);
  delete config.$schema;
  return config;
}

/** warpdoc's own options come first, and tables are merged. */
function withDoxyfile(own: OptionsInput, folder: string): Options {
  if (!own.doxyfile) return optionsSchema.parse(own);
  const {options, doxygen} = readDoxyfile(folder, own.doxyfile);
  const tables = {macros: {...options.macros, ...own.macros}, aliases: {...options.aliases, ...own.aliases}};
  return {...optionsSchema.parse({...options, ...own, ...tables}), doxygen};
}

/** The options for a folder: its `warpdoc.json`, overridden by those given. A copy of a revision uses the Doxyfile of its `home`. */
export function loadOptions(folder: string, overrides: OptionsInput, home: string = folder): Options {
  if (!existsSync(folder)) throw new UsageError(`The folder ${folder} does not exist.`);
  if (!statSync(folder).isDirectory()) throw new UsageError(`${folder} is a file. Name the folder that holds it.`);
  const file = path.join(folder, CONFIG_FILE);
  const stored = existsSync(file) ? readConfig(file) : {};
  const given = Object.entries(overrides).filter(([, value]) => value !== undefined);
  const options = withDoxyfile({...stored, ...Object.fromEntries(given)}, path.resolve(home));
  if (!normalizeEncoding(options.encoding)) {
    throw new UsageError(
      `Option "encoding" is wrong: "${options.encoding}" is not an encoding. Try "latin1" or "shift_jis".`,
    );
  }
  return options;
}
