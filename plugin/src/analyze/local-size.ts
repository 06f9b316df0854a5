/** The local size of a shader. */
import type {LocalSize} from '../facts/file.js';
import type {Program} from '../link/program.js';
import type {Entity} from '../meaning/entity.js';
import {numberOf} from '../meaning/fold.js';
import {prefer, reachable, unique} from '../model/collections.js';

/** Whether every build gives the names in this text the same values: none has rivals, an `#if` or only a default. */
function isFixed(text: string, kernel: Entity, {resolverOf}: Program): boolean {
  const meaningsIn = (code: string): Entity[] =>
    code.match(/\b[a-z_]\w*/gi)?.flatMap((name) => resolverOf(kernel).lookup(name, kernel)) ?? [];
  const all = reachable(meaningsIn(text), ({init}) => meaningsIn(init?.text ?? ''));
  return [...all].every(({condition, isDefault, binding}) => !condition && !isDefault && !binding);
}

function extentsIn({extents}: LocalSize, kernel: Entity, program: Program): (number | string)[] {
  // `layout(local_size_x = 8) in; layout(local_size_y = 4) in;` is one size.
  const common = kernel.localSizes!.filter(({condition}) => !condition);
  return extents.map((own, axis) => {
    const {text, expr} = own ?? common.flatMap((size) => size.extents[axis] ?? [])[0] ?? {text: '1'};
    const value =
      expr && isFixed(text, kernel, program) ? program.flow.evaluate(expr, program.scopeOf(kernel)) : undefined;
    return numberOf(value?.value) ?? text;
  });
}

/** `64, 1, 1`, or each size that some build gives it. */
export function spellLocalSize(kernel: Entity, program: Program): string | undefined {
  const sizes = prefer(kernel.localSizes!, ({condition}) => !!condition);
  return unique(sizes.map((size) => extentsIn(size, kernel, program).join(', '))).join(' or ') || undefined;
}

/** The invocations in a workgroup, if that is one number. */
export function countInvocations(kernel: Entity, program: Program): number | undefined {
  // Where a size stands under an `#if` with no rival, another build may have none.
  const isAlways = kernel.localSizes!.length > 1 || !kernel.localSizes![0]?.condition;
  const extents = spellLocalSize(kernel, program)?.split(', ').map(Number);
  return (isAlways && extents?.reduce((a, b) => a * b)) || undefined;
}
