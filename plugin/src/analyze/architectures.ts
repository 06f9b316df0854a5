/** Which GPUs an `#if` is for: `__CUDA_ARCH__ >= 800` reads "sm_80 and later". */
import {holds, type Condition} from '../facts/conditions.js';
import type {Program} from '../link/program.js';
import type {Entity, Unit} from '../meaning/entity.js';
import {binary, numberOf, truthOf} from '../meaning/fold.js';
import {constant} from '../meaning/values.js';
import {agreed, memoize, memoizeWeakly} from '../model/collections.js';

const ARCH = '__CUDA_ARCH__';
/** The compute capabilities, each times ten. */
const ARCHITECTURES = [
  30, 35, 37, 50, 52, 53, 60, 61, 62, 70, 72, 75, 80, 86, 87, 89, 90, 100, 101, 103, 110, 120, 121,
];
const COMPARISON = /^\(*\s*(\w+)\s*([<>]=?|[=!]=)\s*(\w+)\s*\)*$/;
const DEFINED = /^defined\s*\(?\s*(\w+)\s*\)?$/;

/** The preprocessor's view of one function, when it is compiled for one architecture. */
class Build {
  private readonly open = new Set<string>();
  /** Macros are defined under conditions on other macros, and the same few come up again and again. */
  private readonly holdsAtomOnce = memoize((atom: string): boolean | undefined => this.holdsAtom(atom));

  constructor(
    private readonly arch: number,
    private readonly fn: Entity,
    private readonly program: Program,
  ) {}

  holds(condition: Condition | undefined): boolean | undefined {
    return !condition || holds(condition.test, this.holdsAtomOnce);
  }

  /** Asks about the project's definitions of a macro that this build may have. Undefined if the project has none at all. */
  private ask<T>(name: string, about: (macros: Entity[]) => T | undefined): T | undefined {
    const all = this.program.resolverOf(this.fn).lookup(name, this.fn);
    if (this.open.has(name) || all.length === 0) return undefined;
    this.open.add(name);
    const answer = about(all.filter(({condition}) => this.holds(condition) !== false));
    this.open.delete(name);
    return answer;
  }

  private numberOf(word: string): number | undefined {
    if (word === ARCH || /^\d/.test(word)) return word === ARCH ? this.arch * 10 : parseInt(word);
    const valueOf = (macro: Entity): number | undefined =>
      /^\w+$/.test(macro.init?.text ?? '')
        ? this.numberOf(macro.init!.text)
        : macro.init && numberOf(this.program.flow.evaluate(macro.init.expr, this.program.scopeOf(macro)).value);
    return this.ask(word, (macros) => (macros.length > 0 ? agreed(macros.map(valueOf)) : 0));
  }

  private holdsAtom(atom: string): boolean | undefined {
    const [, name] = DEFINED.exec(atom) ?? [];
    const isDefined = (macros: Entity[]): boolean | undefined =>
      macros.length > 0 && (macros.some(({condition}) => this.holds(condition)) || undefined);
    if (name) return name === ARCH || this.ask(name, isDefined);
    const [, left, operator = '!=', right = '0'] = COMPARISON.exec(atom) ?? /^(\w+)$/.exec(atom) ?? [];
    const [a, b] = [left && this.numberOf(left), this.numberOf(right)];
    return typeof a === 'number' && b !== undefined ? truthOf(binary(operator, constant(a), constant(b))) : undefined;
  }
}

function spellRange(first: number, last: number): string {
  const [from, to] = [`sm_${ARCHITECTURES[first]}`, `sm_${ARCHITECTURES[last]}`];
  if (last === ARCHITECTURES.length - 1) return `${from} and later`;
  return first === 0 ? `${to} and earlier` : first === last ? from : `${from} to ${to}`;
}

/** The functions of a file see the same macros, and mostly stand under the same few conditions. */
const knownIn = memoizeWeakly<Unit, Map<string, string | undefined>>(() => new Map());

/** The architectures for which a condition in this function may hold. Undefined if it rules out none, or all. */
export function spellArchitectures(condition: Condition, fn: Entity, program: Program): string | undefined {
  const known = knownIn(fn.unit);
  if (!known.has(condition.text)) known.set(condition.text, findArchitectures(condition, fn, program));
  return known.get(condition.text);
}

function findArchitectures(condition: Condition, fn: Entity, program: Program): string | undefined {
  const mayHold = ARCHITECTURES.map((arch) => new Build(arch, fn, program).holds(condition) !== false);
  if (agreed(mayHold) !== undefined) return undefined;
  const starts = mayHold.flatMap((own, i) => (own && !mayHold[i - 1] ? i : []));
  return starts.map((first) => spellRange(first, [...mayHold, false].indexOf(false, first) - 1)).join(', ');
}
