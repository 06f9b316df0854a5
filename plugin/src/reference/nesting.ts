/** From a list of steps, each with the branches and loops around it, to a tree. */
import type {Path} from '../flow/paths.js';
import type {Case, Step} from '../model/plans.js';
import {conditionOf, toTerm} from './terms.js';

export interface Placed {
  turns: NonNullable<Path>[];
  steps: Step[];
  /** Set if they may not be what runs. Those in a row that share it are each other's rivals. */
  guess?: object;
}

/** The items in order, with each row of those that share a key together. One with no key stands alone. */
function inRows<T>(items: T[], keyOf: (item: T) => unknown): [T, ...T[]][] {
  const rows: [T, ...T[]][] = [];
  for (const item of items) {
    const last = rows.at(-1);
    if (last && keyOf(item) !== undefined && keyOf(item) === keyOf(last[0])) last.push(item);
    else rows.push([item]);
  }
  return rows;
}

const isWork = ({kind}: Step): boolean => kind !== 'refusal';

/** Steps in a row that take the same turn at this depth share one branch, loop or `try`. */
export function nest(
  placed: Placed[],
  needOf: (turn: NonNullable<Path>, hasRival: boolean) => string | undefined,
  depth: number = 0,
): Step[] {
  const groups = inRows(placed, ({turns, guess}) => turns[depth] ?? guess);
  const forkOf = ([{turns}]: [Placed, ...Placed[]]): unknown => {
    const turn = turns[depth];
    return turn && 'fork' in turn ? turn.fork : undefined;
  };
  return inRows(groups, forkOf).flatMap((rivals): Step[] => {
    const [group] = rivals;
    const turn = group[0].turns[depth];
    if (!turn) return group[0].guess ? [{kind: 'branch', cases: group.map(({steps}) => ({steps}))}] : group[0].steps;
    if (turn.kind === 'try') return [{kind: 'try', steps: nest(group, needOf, depth + 1)}];
    if (turn.kind === 'loop') {
      const enters = turn.enters && toTerm(turn.enters);
      return [{kind: 'loop', text: turn.text ?? 'in a loop', enters, steps: nest(group, needOf, depth + 1)}];
    }
    const cases = rivals.map((own, i): Case => {
      const taken = own[0].turns[depth]!;
      const isLast = taken.kind === 'case' && Array.isArray(taken.fork) && taken.fork.length === i + 1;
      const isOtherwise = isLast || (taken.kind === 'case' && taken.holds === false && !!taken.test);
      return {
        when: conditionOf(taken),
        isOtherwise: isOtherwise || undefined,
        needs: needOf(
          taken,
          rivals.some((other) => other !== own && other.some(({steps}) => steps.some(isWork))),
        ),
        steps: nest(own, needOf, depth + 1),
      };
    });
    return [{kind: 'branch', cases}];
  });
}
