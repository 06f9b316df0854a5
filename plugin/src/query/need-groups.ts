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
