/** What an expression may evaluate to. Values never change, and each knows its size and what it has in it. */
import type {Call} from '../facts/body.js';
import type {Expr} from '../facts/expressions.js';
import type {Dialect} from './dialect.js';
import type {Entity, Unit} from './entity.js';
import {HAS, subscript, type Input} from './inputs.js';
import type {Overloaded, Scope} from './scope.js';
import type {Type} from './type.js';

interface Measured {
  /** The bits of `HAS`. */
  has: number;
  /** How many values it is made of, as a tree. */
  size: number;
  /** For a value that is not known before the program runs: the variable that it was first put in, by which a reader knows it. */
  label?: {name: string; within: Entity};
}

export interface ConstantValue extends Measured {
  kind: 'constant';
  value: number | boolean | string | null;
  /** An enumerator's name. */
  name?: string;
  /** It rests on a macro or on a module's setting, so it rules out no branch: another build may differ. */
  isSetting?: boolean;
  /** Code that is not read may have replaced it. */
  isStale?: boolean;
}

export interface TypeValue extends Measured {
  kind: 'type';
  type: Type;
}

export interface FunctionValue extends Measured, Overloaded {
  kind: 'function';
  /** Where the object of a method lies, and what a nested function sees of the one around it. */
  self?: Value;
  captured?: ReadonlyMap<string, Value>;
  /** The arguments that `partial` has bound. */
  bound?: Arguments;
}

export interface Closure extends Measured {
  kind: 'closure';
  scope: Scope;
  /** Its index among the lambdas of the scope's function. */
  lambda: number;
  /** What it captures, as that was when it was made. */
  captured: ReadonlyMap<number, Operand>;
  /** Where the variables lie that it captures by reference. They hold only while `home` is being walked. */
  slots: ReadonlyMap<number, number>;
  home: object;
  self?: Value;
}

/** A kernel that a library has looked up by name. */
export interface Handle extends Measured {
  kind: 'handle';
  name: Value;
  dialects: Dialect[];
  /** Of namesakes, it means the one nearest to this file. */
  near: Unit;
}

/** A pointer or a reference: to a part of a local, or else to where a value lies. */
export interface Address extends Measured {
  kind: 'address';
  slot?: number;
  path: string[];
  at?: Value;
  isReference?: boolean;
  /** What lies there is a constant or a temporary copy, so nothing that is written to it counts. */
  isFixed?: boolean;
}

/** A struct, an object, a dictionary or a list. Its keys are steps: `rows`, `[0]`, `["mean"]`. */
export interface RecordValue extends Measured {
  kind: 'record';
  fields: ReadonlyMap<string, Operand>;
  /** What its elements with no known key may be. */
  rest?: Value;
  /** What it was before these fields were set. */
  base?: Value;
  type?: Type;
  /** A pack is spread wherever it is an argument, and `joined` are several arguments that make one setting. */
  form?: 'list' | 'pack' | 'joined';
}

/** Something that is named, and lies outside the project: `torch.ops.photo`. */
export interface Outside extends Measured {
  kind: 'outside';
  name: string;
  /** The object that it is a member of. */
  of?: Value;
}

/** The result of a call that was not followed, which libraries know by how it was made: `dim3(8, 8)`, `jit(fn)`. */
export interface Made extends Measured, Arguments {
  kind: 'made';
  name: string;
  callee: Value;
  templateArgs?: Type[];
  call?: Call;
}

/** An operation on values that are not known yet: `n / 256`, or the parts of a string. */
export interface Term extends Measured {
  kind: 'term';
  operator: string;
  operands: Value[];
  /** The pointers that it is an offset from. */
  bases?: Value[];
  /** For the operator `#if`: what it tests. */
  text?: string;
}

export interface Choice extends Measured {
  kind: 'choice';
  /** An option with no `when` may be the one at any time. */
  options: {when?: Value; value: Value}[];
}

/** Something that was cut short or not understood, and where. */
export interface Gap {
  reason: string;
  within: Entity;
  line: number;
}

/** With no gap, it is simply not known before the program runs. */
export interface Unknown extends Measured {
  kind: 'unknown';
  gap?: Gap;
}

export type Value =
  | ConstantValue
  | TypeValue
  | FunctionValue
  | Closure
  | Handle
  | Input
  | Address
  | RecordValue
  | Outside
  | Made
  | Term
  | Choice
  | Unknown;

/** An assignment that a value rests on. One with no text only gathers others, as after a branch or `n++`. */
export interface Definition {
  name: string;
  text: string;
  line: number;
  within: Entity;
  isLiteral?: boolean;
  /** It is a loop's variable, and `text` is what the loop runs over. */
  isRange?: boolean;
  /** It sets one field of a local, and no other. */
  sets?: {slot: number; field: string};
  /** The assignments that its own value rests on: `n = rows * cols` for `blocks = n / 256`. */
  rests: Definition[];
}

/** A value with how it was written. */
export interface Operand {
  value: Value;
  text: string;
  /** The assignments that it rests on, which a launch shows beside its settings. */
  rests?: Definition[];
  /** Where it lies, if it is a variable or a part of one. */
  place?: Value;
  /** Its type is asked for only where that matters. */
  type?: () => Type | undefined;
}

export interface Arguments {
  args: Operand[];
  keywords?: [name: string, value: Operand][];
  /** The last of `args` stands for any number more, as `*args` does. */
  isOpenEnded?: boolean;
}

export const NOT_KNOWN: Unknown = {kind: 'unknown', has: 0, size: 1};

/** Whether it is simply not known before the program runs. */
export function isUnknown(value: Value): boolean {
  return value.kind === 'unknown' && !value.gap;
}

export function lostAt(gap: Gap): Unknown {
  return {...NOT_KNOWN, gap};
}

export function constant(value: ConstantValue['value'], isSetting?: boolean, name?: string): ConstantValue {
  return {kind: 'constant', value, name, isSetting, has: 0, size: 1};
}

export const TRUE = constant(true);

export function operand(value: Value, text: string = ''): Operand {
  return {value, text};
}

/** The values that one is made of. */
export function partsOf(value: Value): Value[] {
  switch (value.kind) {
    case 'function':
      return [
        ...(value.self ? [value.self] : []),
        ...(value.captured?.values() ?? []),
        ...(value.bound ? valuesIn(value.bound) : []),
      ];
    case 'closure':
      return [...Array.from(value.captured.values(), (held) => held.value), ...(value.self ? [value.self] : [])];
    case 'handle':
      return [value.name];
    case 'address':
      return value.at ? [value.at] : [];
    case 'record':
      return [
        ...Array.from(value.fields.values(), (field) => field.value),
        ...(value.rest ? [value.rest] : []),
        ...(value.base ? [value.base] : []),
      ];
    case 'outside':
      return value.of ? [value.of] : [];
    case 'made':
      return [value.callee, ...valuesIn(value)];
    case 'term':
      return value.operands;
    case 'choice':
      return value.options.map((option) => option.value);
    default:
      return [];
  }
}

export function valuesIn({args, keywords = []}: Arguments): Value[] {
  return [...args.map(({value}) => value), ...keywords.map(([, {value}]) => value)];
}

type Unmeasured<T> = T extends Value ? Omit<T, keyof Measured> : never;

/** Completes a value with its size and what it has in it. */
export function make<T extends Unmeasured<Exclude<Value, Input>>>(value: T): T & Measured {
  const whole = value as T & Measured;
  const own = whole as unknown as Value;
  let has = own.kind === 'function' || own.kind === 'closure' || own.kind === 'handle' ? HAS.callable : 0;
  let size = 1;
  if (own.kind === 'closure' && own.slots.size > 0) has |= HAS.local;
  for (const part of partsOf(own)) {
    // What a function returns is no function because of that.
    has |= own.kind === 'made' && part === own.callee && part.kind !== 'outside' ? part.has & ~HAS.callable : part.has;
    size += part.size;
  }
  if (own.kind === 'choice')
    for (const {when} of own.options) [has, size] = [has | ((when?.has ?? 0) & HAS.input), size + (when?.size ?? 0)];
  whole.has = has;
  whole.size = size;
  return whole;
}

export function outside(name: string, of?: Value): Outside {
  return make({kind: 'outside', name, of});
}

export function addressOf(at: Value, isFixed?: boolean): Address {
  return {kind: 'address', at, path: [], isFixed, has: at.has, size: at.size + 1};
}

export function recordOf(
  fields: Iterable<[string, Operand]>,
  more?: Pick<RecordValue, 'type' | 'base' | 'rest' | 'form'>,
): RecordValue {
  return make({kind: 'record', fields: new Map(fields), ...more});
}

export function keywordIn({keywords}: Arguments, wanted: string): Operand | undefined {
  return keywords?.find(([name]) => name === wanted)?.[1];
}

/** The same value, built from changed parts. A term and a choice are left to the caller, who must fold them anew. */
export function withParts(
  value: Value,
  change: (part: Value) => Value,
  changeOperand: (part: Operand) => Operand,
): Value {
  const mapped = <K, V>(map: ReadonlyMap<K, V>, each: (part: V) => V): Map<K, V> =>
    new Map(Array.from(map, ([key, part]) => [key, each(part)]));
  switch (value.kind) {
    case 'function': {
      const {self, captured, bound} = value;
      return make({
        ...value,
        self: self && change(self),
        captured: captured && mapped(captured, change),
        bound: bound && mapArguments(bound, changeOperand),
      });
    }
    case 'closure':
      return make({...value, captured: mapped(value.captured, changeOperand), self: value.self && change(value.self)});
    case 'handle':
      return make({...value, name: change(value.name)});
    case 'address':
      return make({...value, at: value.at && change(value.at)});
    case 'record':
      return make({
        ...value,
        fields: mapped(value.fields, changeOperand),
        rest: value.rest && change(value.rest),
        base: value.base && change(value.base),
      });
    case 'outside':
      return make({...value, of: value.of && change(value.of)});
    case 'made':
      return make({...value, ...mapArguments(value, changeOperand), callee: change(value.callee)});
    default:
      return value;
  }
}

export function mapArguments({args, keywords}: Arguments, change: (arg: Operand) => Operand): Arguments {
  return {args: args.map(change), keywords: keywords?.map(([name, arg]) => [name, change(arg)])};
}

export function listOf(items: Operand[], form: RecordValue['form'] = 'list', rest?: Value): RecordValue {
  return make({kind: 'record', form, rest, fields: new Map(items.map((item, i) => [subscript(i), item]))});
}

export function isPack(value: Value | undefined): boolean {
  return value?.kind === 'record' && value.form === 'pack';
}

/** A template argument or a compile-time constant as a value. */
export function fromType(type: Type): Value {
  const {name, value, functions, args} = type;
  if (value !== undefined) {
    if (name === 'true' || name === 'false') return constant(value !== 0, type.isMacro);
    return constant(value, type.isMacro, /^-?\d+$/.test(name) ? undefined : name);
  }
  if (functions) return make({kind: 'function', overloads: functions, explicit: args});
  if (type.isPack && args)
    return listOf(
      args.map((arg) => operand(fromType(arg), arg.name)),
      'pack',
    );
  return name === 'nullptr' ? constant(null) : {kind: 'type', type, has: 0, size: 1};
}

/** A value as a template argument. Undefined if the value is not known at compile time. */
export function toType(value: Value): Type | undefined {
  switch (value.kind) {
    case 'constant': {
      if (value.value === null) return {name: 'nullptr', pointers: 0};
      if (typeof value.value === 'string') return undefined;
      return {
        name: value.name ?? String(value.value),
        pointers: 0,
        value: Number(value.value),
        isMacro: value.isSetting,
      };
    }
    case 'type':
      return value.type;
    case 'outside':
      return value.of ? undefined : {name: value.name, pointers: 0};
    case 'function':
      return {name: value.overloads[0]!.qualified, pointers: 0, functions: value.overloads, args: value.explicit};
    default:
      return undefined;
  }
}

/** Evaluates an expression by itself, as far as it is constant. `calls` are those that it refers to, if not its function's. */
export type Evaluate = (expr: Expr, scope: Scope, calls?: Call[]) => Operand;
