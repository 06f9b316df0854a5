/** Arguments, and other values that keep how they were written. */
import type {Call} from '../facts/body.js';
import type {Expr, Snippet} from '../facts/expressions.js';
import {HAS, STEP} from '../meaning/inputs.js';
import {itemsOf, partOf} from '../meaning/parts.js';
import type {Type} from '../meaning/type.js';
import {isPack, NOT_KNOWN, operand, type Arguments, type Operand} from '../meaning/values.js';
import {addAll, unique} from '../model/collections.js';
import {spoil} from './escapes.js';
import {noteRead, peek, recallField, temporary, touch} from './places.js';
import {TOUCH} from './summary.js';
import type {Frame, Walk} from './walk.js';

/** A template argument's calls are not those of its function, whose types the scope knows. */
function hasOwnType({calls}: Frame, {op}: Expr): boolean {
  return !calls || op === 'local' || op === 'name' || op === 'literal' || op === 'cast';
}

/** Evaluates an expression, and leaves it to the caller to say whether what lies at its place is read. */
export function operandOf(walk: Walk, expr: Expr, text: string = '', isUnsure?: boolean): Operand {
  const {reads, frame} = walk;
  const {scope} = frame;
  const start = reads?.length ?? 0;
  const place = walk.locate(expr);
  noteRead(walk, place);
  const held = peek(walk, place);
  const value =
    expr.op === 'member' && !frame.calls ? recallField(walk, held, expr.name, {scope, object: expr.of}) : held;
  const rests = reads && reads.length > start ? unique(reads.slice(start)) : undefined;
  return {
    value: isUnsure ? spoil(value) : value,
    text,
    rests,
    place,
    type: hasOwnType(frame, expr) ? () => scope.typeOf(expr) : undefined,
  };
}

export function consume(walk: Walk, {place, value}: Operand): void {
  if (place && walk.side === 'device')
    touch(walk, place.kind === 'address' && place.path.length > 0 ? temporary(value) : place, TOUCH.read);
}

/** The value of a snippet, as a copy. */
export function copyOfSnippet(walk: Walk, {expr, text, isUnsure}: Snippet): Operand {
  const own = operandOf(walk, expr, text, isUnsure);
  consume(walk, own);
  own.place = undefined;
  return own;
}

/** What a pack or `*args` stands for. One whose length is not known is one item. */
function itemsBehind(spread: Operand): Operand[] {
  const {value, type} = spread;
  const items = itemsOf(value) ?? [operand(partOf(value, STEP.element))];
  return items.map((item, i) => ({...item, type: item.type ?? (() => type?.()?.args?.[i])}));
}

/** A call's arguments or a list's items, with packs and `*args` spread. */
export function argumentsOf(
  walk: Walk,
  exprs: Expr[],
  textOf: (i: number) => string | undefined,
  written: Call['keywords'] = [],
): Arguments {
  const args: Operand[] = [];
  const keywords: [string, Operand][] = [];
  let isOpenEnded: boolean | undefined;
  exprs.forEach((expr, i) => {
    const arg = operandOf(walk, expr.op === 'spread' ? expr.of : expr, textOf(i));
    if (expr.op === 'spread' && expr.isKeyed) {
      for (const [step, field] of arg.value.kind === 'record' ? arg.value.fields : [])
        if (step.startsWith('["')) keywords.push([JSON.parse(step)[0], field]);
      if (arg.value.kind !== 'record' || arg.value.rest) keywords.push([MORE_KEYWORDS, arg]);
    } else if (expr.op === 'spread' || (isPack(arg.value) && !walk.language.isDynamic)) {
      addAll(args, itemsBehind(arg));
      isOpenEnded ||= !itemsOf(arg.value);
      // After Python's `*saved`, an argument may be that of any parameter.
    } else
      args.push(isOpenEnded && walk.language.isDynamic && !(arg.value.has & HAS.callable) ? operand(NOT_KNOWN) : arg);
  });
  for (const [name, {expr, text}] of written) keywords.push([name, operandOf(walk, expr, text)]);
  return {args, keywords: keywords.length > 0 ? keywords : undefined, isOpenEnded};
}

/** The keyword of `**options` that are not known. They may fill any parameter. */
export const MORE_KEYWORDS = '**';

export function operandsIn({args, keywords = []}: Arguments): Operand[] {
  return keywords.length === 0 ? args : [...args, ...keywords.map(([, arg]) => arg)];
}

export function typesOf({args}: Arguments): (Type | undefined)[] {
  return args.map(({type, value}) => type?.() ?? (value.kind === 'record' ? value.type : undefined));
}
