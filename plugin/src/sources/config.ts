import {existsSync, readFileSync, statSync} from 'node:fs';
import path from 'node:path';
import {normalizeEncoding} from '@exodus/bytes/encoding.js';
import {UsageError} from '../model/diagnostics.js';
import {checkOptions, optionsSchema, type Options, type OptionsInput} from '../model/options.js';
import {decode} from './decode.js';

export const CONFIG_FILE = 'warpdoc.json';

export function readJsonFile(file: string): unknown {
  try {
    return JSON.parse(decode(readFileSync(file), 'utf-8'));
  } catch (error) {
    throw new UsageError(`Cannot read ${file} as JSON: ${(error as Error).message.replace(/\s+/g, ' ')}`);
  }
}

/** The options for a folder: its `warpdoc.json`, overridden by those given. */
export function loadOptions(folder: string, overrides: OptionsInput): Options {
  if (!existsSync(folder)) throw new UsageError(`The folder ${folder} does not exist.`);
  if (!statSync(folder).isDirectory()) throw new UsageError(`${folder} is a file. Name the folder that holds it.`);
  const file = path.join(folder, CONFIG_FILE);
  const stored = existsSync(file) ? checkOptions(readJsonFile(file), file) : {};
  const given = Object.entries(overrides).filter(([, value]) => value !== undefined);
  const options = optionsSchema.parse({...stored, ...Object.fromEntries(given)});
  if (!normalizeEncoding(options.encoding)) {
    throw new UsageError(
      `Option "encoding" is wrong: "${options.encoding}" is not an encoding. Try "latin1" or "shift_jis".`,
    );
  }
  return options;
}
