import type {Call} from '../../../facts/body.js';
import {UNKNOWN, type Expr} from '../../../facts/expressions.js';
import type {Entity} from '../../../meaning/entity.js';
import {textOf} from '../../../meaning/fold.js';
import {itemsOf} from '../../../meaning/parts.js';
import type {Resolver} from '../../../meaning/scope.js';
import {keywordIn, partsOf, type Evaluate, type Made, type Operand, type Value} from '../../../meaning/values.js';
import {reachable, unique, uniqueBy} from '../../../model/collections.js';
import type {Tuning} from '../../../model/types.js';
import {decoratorScopeOf} from './decorators.js';

/** Where a loop or a comprehension gives a setting its values, they are listed. */
function spell({text, rests = []}: Operand): string {
  const range = rests.find(({name, isRange}) => isRange && name === text);
  return range ? `each of ${range.text.replace(/^[[(](.*)[\])]$/, '$1')}` : text;
}

/** The settings of `Config({"BLOCK": n}, num_warps=4)`. */
function toRow(config: Made): Map<string, string> {
  const table = (keywordIn(config, 'kwargs') ?? config.args[0])?.value;
  const entries = table?.kind === 'record' ? [...table.fields].filter(([step]) => step.startsWith('["')) : [];
  return new Map([
    ...entries.map(([step, setting]): [string, string] => [JSON.parse(step)[0], spell(setting)]),
    ...(config.keywords ?? [])
      .filter(([name]) => !/^(kwargs|pre_hook|\*\*)$/.test(name))
      .map(([name, setting]): [string, string] => [name, spell(setting)]),
  ]);
}

/** The configurations of a decorator that takes `configs`, wherever they are made. */
export function findTuning(kernel: Entity, resolver: Resolver, evaluate: Evaluate): Tuning | undefined {
  const {
    outer,
    dialect: {tuningConfig},
  } = kernel;
  const written = (call: Call, wanted: string): Expr | undefined =>
    call.keywords?.find(([name]) => name === wanted)?.[1].expr;
  const tuner = outer?.calls.find(
    (call) => written(call, 'configs') ?? (call.callee.op === 'name' && call.callee.name.endsWith('autotune')),
  );
  if (!tuner || !tuningConfig) return undefined;
  const scope = decoratorScopeOf(kernel, resolver);
  const [configs, keys] = ['configs', 'key'].map(
    (name, i) => evaluate(written(tuner, name) ?? tuner.args[i] ?? UNKNOWN, scope).value,
  ) as [Value, Value];
  const isConfig = (value: Value): value is Made => value.kind === 'made' && tuningConfig.test(value.name);
  const found = [...reachable([configs], (value) => (isConfig(value) ? [] : partsOf(value)))].filter(isConfig);
  const rows = uniqueBy(found.sort((a, b) => a.call!.line - b.call!.line).map(toRow), (row) => `${[...row]}`);
  const columns = unique(rows.flatMap((row) => [...row.keys()]));
  return {
    keys: (itemsOf(keys) ?? []).map(({value, text}) => textOf(value) ?? text),
    columns,
    rows: rows.map((row) => columns.map((column) => row.get(column) ?? '')),
  };
}
