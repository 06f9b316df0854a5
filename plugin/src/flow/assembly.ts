/** What inline assembly does with its operands. */
import type {Assembly} from '../facts/body.js';
import {STEP} from '../meaning/inputs.js';
import {NOT_KNOWN, operand, type Value} from '../meaning/values.js';
import {escape, forget} from './escapes.js';
import {consume, operandOf} from './operands.js';
import {enter, pointeeOf, touch} from './places.js';
import {store} from './stores.js';
import {TOUCH} from './summary.js';
import type {Walk} from './walk.js';

function useAddress(walk: Walk, pointer: Value, instruction: string, position: number): void {
  const [, effects, isMapped] = walk.scope.fn.dialect.assemblyEffects?.find(([name]) => name.test(instruction)) ?? [];
  const effect = effects?.[position] ?? effects?.at(-1);
  if (!effect) return escape(walk, pointer, {name: 'asm'});
  const pointee = pointeeOf(walk, pointer, STEP.element);
  // A tensor map describes an array, which the copy reads or writes in its place.
  // Its address comes first in a copy to global memory, and second in any other.
  const isMap = isMapped && position === Number(!/\.global\.shared/.test(instruction));
  const target = isMap ? enter(walk, pointee, STEP.element) : pointee;
  if (effect === 'read' || effect === 'update') touch(walk, target, TOUCH.read);
  if (effect === 'write' || effect === 'update') forget(walk, target, TOUCH.written);
}

export function assemble(walk: Walk, assembly: Assembly): void {
  walk.emit({kind: 'assembly', assembly});
  for (const {expr, use, addresses} of assembly.operands) {
    const own = operandOf(walk, expr);
    if (use !== 'write') consume(walk, own);
    for (const [instruction, position] of addresses ?? []) useAddress(walk, own.value, instruction, position);
    if (use !== 'read') store(walk, own.place!, operand(NOT_KNOWN));
    else if (!addresses) escape(walk, own.value, {name: 'asm'});
  }
}
