import {partsOf, type Expr, type Snippet} from '../facts/expressions.js';
import type {Entity, Launch} from '../languages/program.js';
import type {Evaluator} from './evaluate.js';

const MAX_VALUES = 40;

/** The arguments that choose what is compiled: template arguments, and in Python `constexpr` ones and options. */
function compiledArguments({kernel, call}: Launch): [name: string, value: Snippet][] {
  const {callee, args, texts = [], keywords = []} = call;
  const written = callee.op === 'name' && call.config ? callee.args : undefined;
  if (written) return [['template arguments', {expr: callee, text: written.map(({text}) => text).join(', ')}]];
  const {params = [], dialect} = kernel;
  const isCompiled = (name: string): boolean =>
    params.find((param) => param.name === name)?.type?.text.endsWith('constexpr') ??
    !params.some((param) => param.name === name);
  const positional = args.map((expr, i): [string, Snippet] => [params[i]?.name ?? '', {expr, text: texts[i] ?? ''}]);
  const isSetting = (name: string): boolean => Object.values(dialect.configKeywords ?? {}).includes(name);
  return dialect.configKeywords && call.config
    ? [...positional, ...keywords].filter(([name]) => name && isCompiled(name) && !isSetting(name))
    : [];
}

/** All that a launch's settings rest on, each as `name = value`. A variable that is assigned twice has both values. */
export function valuesOf(launch: Launch, evaluator: Evaluator): string[] {
  const values = new Set<string>();
  const seen = new Set<Expr>();
  const note = (name: string, {expr, text}: Snippet, within: Entity): void => {
    if (text) values.add(`${name} = ${text}`);
    follow(expr, within);
  };
  const follow = (expr: Expr, within: Entity): void => {
    if (values.size >= MAX_VALUES || seen.size === seen.add(expr).size) return;
    const local = expr.op === 'local' ? within.body!.locals[expr.index]! : undefined;
    const definition = local ? undefined : evaluator.definitionOf(expr, within);
    if (definition) note(definition.name, definition, definition.within);
    if (local?.init) note(local.name, local.init, within);
    for (const set of local?.sets ?? []) note(set.field ? `${local!.name}.${set.field}` : local!.name, set, within);
    for (const part of expr.op === 'call' ? within.body!.calls[expr.index]!.args : partsOf(expr)) follow(part, within);
  };
  const {range, grid, block, sharedMemory} = launch.settings;
  for (const setting of [range, grid, block, sharedMemory]) if (setting) follow(setting.expr, setting.within);
  for (const [name, value] of compiledArguments(launch)) note(name, value, launch.from);
  return [...values];
}
