/** Ready-made rules, and ways to read arguments, that several recognisers use. */
import {optionsOf} from '../../meaning/choices.js';
import type {Dialect} from '../../meaning/dialect.js';
import {textOf} from '../../meaning/fold.js';
import {fieldOf, itemsOf} from '../../meaning/parts.js';
import type {Type} from '../../meaning/type.js';
import {
  listOf,
  make,
  NOT_KNOWN,
  recordOf,
  type Arguments,
  type Made,
  type Operand,
  type Value,
} from '../../meaning/values.js';
import {LAUNCH_SETTINGS} from '../../model/constants.js';
import type {LaunchSetting} from '../../model/types.js';
import type {LibraryCall, Rule, Settings} from './recogniser.js';

/** An argument by position, a field of the struct that one points to, or several arguments that are the extents of one setting. */
type Position = number | [arg: number, field: string] | number[];

/** Where a library function takes its kernel and each setting. */
export interface LaunchForm extends Partial<Record<LaunchSetting | 'rank', Position>> {
  kernel: Position;
  /** Where the kernel's own arguments start, or the array that points to them. */
  args?: number;
  pointers?: number;
}

/** Several arguments as the value of one setting. */
export function together(parts: Operand[]): Operand | undefined {
  return parts.length < 2
    ? parts[0]
    : {
        value: listOf(parts),
        text: parts.map(({text}) => text).join(', '),
        rests: parts.flatMap(({rests = []}) => rests),
      };
}

/** A type and all its template arguments, at any depth. */
export function typesIn(type: Type | undefined): Type[] {
  return type ? [type, ...(type.args ?? []).flatMap(typesIn)] : [];
}

export function isLambda({value, type}: Operand): boolean {
  return (
    optionsOf(value).every(({kind}) => kind === 'closure') || (value.kind === 'input' && type?.()?.name === 'lambda')
  );
}

/** The call that made a value, and the object that it was a method of. */
export function madeBy(value: Value | undefined): (Made & {object?: Value}) | undefined {
  return value?.kind === 'made'
    ? {...value, object: value.callee.kind === 'outside' ? value.callee.of : undefined}
    : undefined;
}

function operandAt(position: Position | undefined, call: LibraryCall): Operand | undefined {
  const args = [position ?? []].flat().flatMap((index) => (typeof index === 'number' ? (call.args[index] ?? []) : []));
  const [first] = args;
  if (!first) return undefined;
  // OpenCL takes a size by its address: `clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, ...)`.
  if (!Array.isArray(position)) return first.value.kind === 'address' ? {...first, value: call.arrayAt(first)} : first;
  return typeof position[1] === 'string' ? fieldOf(call.pointee(first), position[1]) : together(args);
}

/** The rule for a function that launches in this form. */
export function launching(form: LaunchForm): Rule {
  return (call) => {
    const kernel = operandAt(form.kernel, call);
    const settings: Settings = Object.fromEntries(
      [...LAUNCH_SETTINGS, 'rank' as const].map((setting) => [setting, operandAt(form[setting], call)]),
    );
    const array = call.args[form.pointers ?? -1];
    const pointees = array && itemsOf(call.arrayAt(array))?.map(call.pointee);
    const args =
      form.args === undefined ? pointees?.flatMap((arg) => itemsOf(arg.value) ?? arg) : call.args.slice(form.args);
    return kernel && {launch: {kernel, args, settings}};
  };
}

/** A kernel that the call asks for by this name. */
export function handleOf(name: Operand | undefined, dialects: Dialect[], {from}: Pick<LibraryCall, 'from'>): Value {
  return make({kind: 'handle', name: name?.value ?? NOT_KNOWN, dialects, near: from.unit});
}

/** The rule for a method that goes by its name alone. The project's own `Pool::enqueueTask` is followed like any function. */
export function methodOf(library: RegExp, rule: Rule): Rule {
  return (call) => {
    const isOwn = call.callee.kind === 'function' && call.callee.overloads.some(({body}) => body);
    return isOwn && !library.test(call.name) ? undefined : rule(call);
  };
}

/** The rule for a function that gives back one of its arguments. */
export function passing(position: number = 0): Rule {
  return ({args}) => args[position] && {returns: args[position].value};
}

/** The two parts of `nd_range(global, local)`, or else the value as the global range. */
export function splitRange(range: Operand | undefined): Settings {
  const made = madeBy(range?.value);
  return made && /\b(nd_range|NdRange)$/.test(made.name) && made.args.length > 1
    ? {grid: made.args[0], block: made.args[1]}
    : range
      ? {grid: range}
      : {};
}

/** A struct of a library from its items, which are in the order of these fields or name them. */
export function structOf(
  type: Type,
  fields: string[],
  {args, keywords = []}: Arguments,
  convert: (item: Operand) => Operand,
  base?: Value,
): Value {
  const listed = args.flatMap((item, i): [string, Operand][] => (fields[i] ? [[fields[i], item]] : []));
  return recordOf(
    [...listed, ...keywords].map(([name, item]) => [name, convert(item)]),
    {type, base},
  );
}

/** The rule for a function that exchanges its two arguments. */
export const swapping: Rule = ({args: [a, b]}) =>
  b && {
    stores: [
      [a!.place, b],
      [b.place, a!],
    ],
  };

/** All the attributes that `f"block{i}"` may name count as one field, `block…`. */
export function attributeNamedBy(name: Value): string | undefined {
  const start = name.kind === 'term' && name.operator === 'join' ? textOf(name.operands[0]) : undefined;
  return start ? `${start}…` : textOf(name);
}
