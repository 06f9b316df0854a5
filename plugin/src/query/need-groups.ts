import type {Need} from './needs.js';

/** The needs in a row that are checked under one condition, so that it is said once. */
export function byCondition(needs: Need[]): {when?: string; needs: Need[]}[] {
  const rows: {when?: string; needs: Need[]}[] = [];
  for (const need of needs) {
    const last = rows.at(-1);
    if (need.when && last?.when === need.when) last.needs.push(need);
    else rows.push({when: need.when, needs: [need]});
  }
  return rows.map(({when, needs: own}) =>
    own.length > 1 ? {when, needs: own.map((need) => ({...need, when: undefined}))} : {needs: own},
  );
}

/** An entry shows so many needs, and folds the rest. */
export const FIRST_NEEDS = 3;

/** Nearly every extension asks for tensors on the GPU, and for sizes that agree. An element type or a limit says more. */
function routineOf({test = '', isCertain}: Need): number {
  if (isCertain) return -1;
  if (/^[\w.′]+\.(is_cuda|is_contiguous\(\))$|^isinstance\([\w.]+, torch\.Tensor\)$/.test(test)) return 2;
  return Number(/^[\w.′]+\.shape\[-?\d+\] == [A-Za-z_]/.test(test));
}

/** The needs that an entry shows at once, and then the others in their order. */
export function tellingFirst(needs: Need[]): Need[] {
  const first = [...needs].sort((a, b) => routineOf(a) - routineOf(b)).slice(0, FIRST_NEEDS);
  return [...first, ...needs.filter((need) => !first.includes(need))];
}
