/** The device functions that a kernel's words lead to, though it surely does not call them. */
import type {Expr} from '../facts/expressions.js';
import {eventsOf, reachedFrom, type Summary} from '../flow/summary.js';
import type {Program} from '../link/program.js';
import {isGeneric, type Entity} from '../meaning/entity.js';
import {isArithmetic} from '../meaning/type.js';
import {groupBy, memoizeWeakly, unique} from '../model/collections.js';
import {shortNameOf} from '../model/ids.js';

const namesIn = memoizeWeakly(({mentions = []}: Entity) => new Set(mentions.map(({name}) => shortNameOf(name))));

/** The names that a function uses otherwise than in calls that were followed: in `decltype(f(x))`, `&f`, or a branch that was left out. */
const unsettledIn = memoizeWeakly((summary: Summary): Set<string> => {
  const {fn} = summary.scope;
  // `atomicAdd(&count, 1)` is the built-in, where no overload of the project's takes those arguments.
  const isPlain = (arg: Expr | undefined): boolean => {
    const type = arg && summary.scope.typeOf(arg);
    return !!type && isArithmetic({...type, pointers: 0});
  };
  const builtIns = eventsOf(summary, 'outside').filter(
    ({name, site}) => fn.dialect.runtime?.builtIns.test(name) && isPlain(site.call.args[0]),
  );
  const followed = new Set([...eventsOf(summary, 'call'), ...builtIns].map(({site}) => site.call));
  const byName = groupBy(fn.body?.calls ?? [], ({callee}) => ('name' in callee ? shortNameOf(callee.name) : ''));
  return new Set([...namesIn(fn)].filter((name) => !byName.get(name)?.every((call) => followed.has(call))));
});

const isWhole = ({loss, events}: Summary): boolean =>
  !loss && !events.some((event) => event.kind === 'gap' || (event.kind === 'outside' && event.isAmbiguous));

export class Uncalled {
  private readonly byName: Map<string, Entity[]>;
  /** What destructors and conversion operators name. They may run with no call in sight. */
  private readonly hidden: Set<string>;

  constructor(private readonly program: Program) {
    const {functions, roleOf} = program;
    // A constant's calls leave no trace in a summary.
    const plain = functions.filter((fn) => !fn.owner && !fn.isConstexpr && /device$/.test(roleOf(fn) ?? ''));
    this.byName = groupBy(plain, ({name}) => name);
    this.hidden = new Set(functions.filter(({name}) => /^(~|operator )/.test(name)).flatMap((fn) => [...namesIn(fn)]));
  }

  /**
   * These are the other overloads of what it calls, such as `sum(float2)` beside `sum(float)`, and what only the other kernels
   * of its macro call. A template's variants are not followed far enough to tell.
   */
  by(kernel: Entity): Entity[] {
    const {flow, scopeOf} = this.program;
    if (
      isGeneric(kernel) ||
      !kernel.body ||
      kernel.enclosing ||
      kernel.dialect.language.isDynamic ||
      kernel.dialect.isShading
    )
      return [];
    const reached = [...reachedFrom([flow.summaryOf(scopeOf(kernel), 'device')])];
    if (!reached.every(isWhole)) return [];
    const called = new Set(reached.map(({scope}) => scope.fn));
    const siblings = kernel.unit.entities.filter(({lines}) => `${lines}` === `${kernel.lines}`);
    const names = unique([
      ...Array.from(called, ({name}) => name),
      ...[...siblings, ...called].flatMap((one) => [...namesIn(one)]),
    ]);
    return names
      .filter((name) => this.byName.has(name) && !this.hidden.has(name))
      .filter((name) => !reached.some((summary) => unsettledIn(summary).has(name)))
      .flatMap((name) => this.byName.get(name)!.filter((fn) => !called.has(fn)));
  }
}
