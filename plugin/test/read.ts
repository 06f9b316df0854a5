import {spawnSync} from 'node:child_process';
import path from 'node:path';
import {loadProject} from '../src/pipeline/project.js';
import {toModel} from '../src/model/to-model.js';
import {loadOptions} from '../src/sources/config.js';
import {folderOf} from './folder';

export const CLI = path.resolve('lib/cli/main.js');

export function warpdoc(...args) {
  return spawnSync(process.execPath, [CLI, ...args], {encoding: 'utf8', maxBuffer: Infinity});
}

export function projectAt(folder, options = {}, controls = {}) {
  return loadProject(path.resolve(folder), loadOptions(folder, {cache: false, ...options}), {
    hasPieces: true,
    ...controls,
  });
}

export async function modelAt(folder, options = {}, controls = {}) {
  return toModel((await projectAt(folder, options, controls)).reference);
}

/** `files` is one CUDA file's text, or texts by their paths. */
export function projectOf(files, options = {}) {
  return projectAt(folderOf(typeof files === 'string' ? {'a.cu': files} : files), options);
}

export async function modelOf(files, options = {}) {
  return toModel((await projectOf(files, options)).reference);
}

/** The model, with short ways to ask about it. A symbol is written `name:line`, and an ambiguous edge ends in `?`. */
export function describeModel(model) {
  const byId = new Map(model.symbols.map((symbol) => [symbol.id, symbol]));
  const label = (id) => `${byId.get(id).name}:${byId.get(id).line}`;
  const symbol = (name) => model.symbols.find((other) => other.name === name);
  return {
    ...model,
    symbol,
    names: model.symbols.map(({name}) => name),
    callsOf: (name) =>
      model.calls
        .filter(({from}) => byId.get(from).name === name)
        .map(({to, ambiguous}) => label(to) + (ambiguous ? '?' : '')),
    launched: model.launches.map(({kernel, ambiguous}) => label(kernel) + (ambiguous ? '?' : '')),
    accessOf: (name) => Object.fromEntries(symbol(name).params.map((param) => [param.name, param.access])),
  };
}

export async function read(files, options = {}) {
  return describeModel(await modelOf(files, options));
}

/** The access of each field of a kernel's parameter. */
export const fieldsOf = (kernel, param) =>
  Object.fromEntries(kernel.params.find(({name}) => name === param).fields.map(({name, access}) => [name, access]));
