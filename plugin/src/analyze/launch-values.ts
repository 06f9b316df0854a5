/** The assignments that a launch rests on. */
import type {Launch} from '../link/program.js';
import type {Definition, Operand} from '../meaning/values.js';
import {unique} from '../model/collections.js';

/** The arguments that choose what is compiled: template arguments, and in Python `constexpr` ones and options. */
function compiledArguments({kernel, call, given}: Launch): [name: string, value: Pick<Operand, 'text' | 'rests'>][] {
  const {callee} = call;
  const written = callee.op === 'name' && call.config ? callee.args : undefined;
  if (written) return [['template arguments', {text: written.map(({text}) => text).join(', ')}]];
  const {params = [], dialect} = kernel;
  const isCompiled = (name: string): boolean =>
    params.find((param) => param.name === name)?.type?.text.endsWith('constexpr') ??
    !params.some((param) => param.name === name);
  const positional = given?.args.map((arg, i): [string, Operand] => [params[i]?.name ?? '', arg]) ?? [];
  const isSetting = (name: string): boolean => Object.values(dialect.configKeywords ?? {}).includes(name);
  return dialect.configKeywords && call.config
    ? [...positional, ...(given?.keywords ?? [])].filter(([name]) => name && isCompiled(name) && !isSetting(name))
    : [];
}

/** These and all that they rest on, each before its own. `goesOn` says through which. */
function behind(definitions: Definition[], goesOn: (definition: Definition) => boolean): Definition[] {
  const found = new Map<string, Definition>();
  const seen = new Set<Definition>();
  const stack = definitions.toReversed();
  for (let next = stack.pop(); next; next = stack.pop()) {
    const key = `${next.name} = ${next.text}`;
    if (seen.has(next) || !goesOn(next)) continue;
    seen.add(next);
    if (next.text && !found.has(key)) found.set(key, next);
    stack.push(...next.rests.toReversed());
  }
  return [...found.values()];
}

/** The definitions that a setting rests on, nearest first. A variable that may have several has none. */
export function definitionsBehind(setting: Operand | undefined): Definition[] {
  return behind(setting?.rests ?? [], ({text, isRange}) => text !== '' && !isRange);
}

/** For a setting that is a variable with no one definition: all that set it, in the order of the code. `grid.y = m` is one. */
export function assignmentsTo(
  setting: Operand | undefined,
  variable: string | undefined = setting?.text,
): Definition[] {
  const isOwn = ({name, isRange}: Definition): boolean => !isRange && name.split('.')[0] === variable;
  return behind(setting?.rests ?? [], () => true)
    .filter(isOwn)
    .reverse()
    .sort((a, b) => a.line - b.line);
}

/** For `count / 64` after `count = n; count >>= 1;`: all that set the variables in it that have no one definition. */
export function assignmentsWithin(setting: Operand | undefined): Definition[] {
  const words = setting?.text.split(/\W+/) ?? [];
  const changed = setting?.rests?.filter(({name, text, isRange}) => !text && !isRange && words.includes(name)) ?? [];
  return unique(changed.map(({name}) => name)).flatMap((name) => assignmentsTo(setting, name));
}

/** All that a launch's settings rest on, each as `name = value`. A variable that may have either of two values has both. */
export function valuesOf(launch: Launch): string[] {
  const {range, grid, block, sharedMemory} = launch.settings;
  const spell = (rests: Definition[] = []): string[] =>
    behind(rests, () => true).map(({name, text, isRange}) => `${name} ${isRange ? 'in' : '='} ${text}`);
  return unique([
    ...[range, grid, block, sharedMemory].flatMap((setting) => spell(setting?.rests)),
    ...compiledArguments(launch).flatMap(([name, {text, rests}]) => [
      ...(text ? [`${name} = ${text}`] : []),
      ...spell(rests),
    ]),
  ]);
}
