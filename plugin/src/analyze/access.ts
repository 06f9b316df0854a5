import type {Touch} from '../facts/file.js';
import {isBuiltIn, parseType} from '../link/cpp/type-text.js';
import {externalOf, type Entity, type Program} from '../link/program.js';
import {agreed, groupBy, memoize, memoizeWeakly} from '../model/collections.js';
import type {Access} from '../model/types.js';
import {rootsOf} from '../parse/body-builder.js';
import {isForeignMacro} from './traits.js';

/** What happens to the data behind a parameter, as bits. */
const USED = 1;
const READ = 2;
const WRITTEN = 4;
const UNKNOWN = 8;
/** Handed back to the caller, who decides what becomes of it. */
const RETURNED = 16;

const MAX_CALL_DEPTH = 100;
const EFFECTS = {read: READ, write: WRITTEN, update: READ | WRITTEN, inspect: USED, unknown: UNKNOWN};

/** A parameter that is being followed. */
interface Subject {
  fn: Entity;
  /** How many subscripts lead to its elements. Undefined if its type doesn't say. */
  rank?: number;
  /** A reference is its data with no subscript at all. */
  isReference: boolean;
  isConst: boolean;
}

const touchesOf = memoizeWeakly((fn: Entity) => groupBy(fn.body?.touches ?? [], ({local}) => local));

/** The touches of a local and of its aliases, as if all were of the local itself. */
export function touchesThroughAliases(
  fn: Entity,
  local: number,
  isAlias: (touch: Touch, target: number) => boolean,
): Touch[] {
  const byLocal = touchesOf(fn);
  const found: Touch[] = [];
  const queue: Pick<Touch, 'local' | 'depth' | 'slices' | 'viaField'>[] = [{local, depth: 0}];
  const seen = new Set([`${local} 0`]);
  for (const via of queue) {
    const isReference = via.local !== local && !!fn.body!.locals[via.local]!.type?.endsWith('&');
    for (const own of byLocal.get(via.local) ?? []) {
      // Assigning to an alias only points it elsewhere.
      if (via.local !== local && own.depth === 0 && !isReference && (own.use === 'write' || own.use === 'update'))
        continue;
      const touch: Touch = {
        local: own.local,
        use: own.use,
        depth: own.depth + via.depth,
        slices: (own.slices ?? 0) + (via.slices ?? 0),
        viaField: own.viaField ?? via.viaField,
        isComputed: own.isComputed,
      };
      const target = typeof own.use === 'object' && 'alias' in own.use ? own.use.alias : undefined;
      if (target === undefined || !isAlias(touch, target)) found.push(touch);
      else if (!seen.has(`${target} ${touch.depth}`) && Math.abs(touch.depth) < 8) {
        seen.add(`${target} ${touch.depth}`);
        queue.push({...touch, local: target});
        found.push({...touch, use: 'inspect'});
      }
    }
  }
  return found;
}

function hasSeveralSources({body, params}: Entity, local: number): boolean {
  const {init, sets = []} = body!.locals[local]!;
  const sources = [...(init ? [init] : []), ...sets.filter(({field}) => !field)]
    .flatMap(({expr}) => rootsOf(expr))
    .filter((root) => root !== local);
  return sets.some(({field}) => !field) && new Set(sources).size + Number(local < params!.length) > 1;
}

/** The position of the parameter that an argument fills. */
export function paramIndexOf(callee: Entity, arg: number | string): number {
  return typeof arg === 'number' ? arg : (callee.params?.findIndex(({name}) => name === arg) ?? -1);
}

/** Finds what functions do with the data behind their parameters, through aliases and callees. */
export class AccessFinder {
  private depth = 0;
  /** As in Tarjan's algorithm: the parameters whose circle of calls is not closed yet, and the first that was led back to. */
  private readonly open: [fn: Entity, index: number][] = [];
  private earliest = 0;

  private readonly known = memoize((fn: Entity) => fn.params?.map((_, index) => this.find(fn, index) ?? null) ?? []);
  private readonly effects = memoize((fn: Entity): (number | null)[] => fn.params!.map(() => null));

  constructor(private readonly program: Program) {}

  /** By the parameter. */
  accessOf(fn: Entity): (Access | null)[] {
    return this.known(fn);
  }

  private find(fn: Entity, index: number): Access | undefined {
    if (!fn.body?.touches || fn.params![index]!.isIndex) return undefined;
    const bits = this.bitsOf(fn, index);
    const {isConst, rank, isReference} = this.subjectOf(fn, index);
    if (bits === 0)
      return fn.body.hasGaps ||
        fn.body.calls.some(({callee}) => callee.op === 'name' && isForeignMacro(callee.name, fn, this.program))
        ? undefined
        : 'unused';
    if (rank === 0 && !isReference) return undefined;
    if (bits & READ && bits & WRITTEN) return 'read-write';
    if (bits & UNKNOWN) return isConst && !(bits & WRITTEN) ? 'read' : undefined;
    return bits & WRITTEN ? 'write' : bits & READ ? 'read' : undefined;
  }

  isByValue(fn: Entity, index: number): boolean {
    const {rank, isReference} = this.subjectOf(fn, index);
    const type = this.program.resolverOf(fn).plainType(fn.params![index]!.type ?? '', fn);
    // A struct that is passed by value may hold pointers.
    return rank === 0 && !isReference && (fn.dialect.language === 'python' || isBuiltIn(type?.name ?? ''));
  }

  private subjectOf(fn: Entity, index: number): Subject {
    const text = fn.params![index]!.type;
    if (fn.dialect.language === 'python') {
      const rank = text?.includes('[:')
        ? text.split(',').length
        : /^(u?int|float|complex|bool)|constexpr/.test(text ?? '')
          ? 0
          : undefined;
      return {fn, rank, isReference: false, isConst: false};
    }
    const written = parseType(text ?? '');
    const type = this.program.resolverOf(fn).plainType(text ?? '', fn);
    const rank = fn.dialect.arrayTypes?.test(text ?? '')
      ? undefined
      : (type?.pointers ?? (written.pointers || (written.isReference ? 0 : undefined)));
    return {
      fn,
      rank,
      isReference: written.isReference && rank === 0,
      isConst:
        !!(type ?? written).isConst && !fn.body?.castsConstAway && (rank === 1 || (written.isReference && rank === 0)),
    };
  }

  /** A call that leads back to its caller counts as unknown, so that the result is the same wherever the circle is entered. */
  private bitsOf(fn: Entity, index: number): number {
    const known = fn.body && this.effects(fn);
    const place = this.open.findIndex(([other, i]) => other === fn && i === index);
    if (place >= 0) this.earliest = Math.min(this.earliest, place);
    if (!known || place >= 0) return USED | UNKNOWN;
    if (known[index] !== null || this.depth > MAX_CALL_DEPTH) return known[index] ?? USED | UNKNOWN;
    if (!fn.body!.touches || fn.params![index]!.isVariadic) return (known[index] = USED | UNKNOWN);

    const outer = this.earliest;
    const own = (this.earliest = this.open.push([fn, index]) - 1);
    this.depth++;
    known[index] = this.follow(fn, index);
    this.depth--;
    const leadsBack = this.earliest < own;
    this.earliest = Math.min(this.earliest, outer);
    if (leadsBack) return USED | UNKNOWN;
    this.open.splice(own);
    return known[index];
  }

  private follow(fn: Entity, index: number): number {
    const subject = this.subjectOf(fn, index);
    const touches = touchesThroughAliases(fn, index, (touch, target) => this.isAlias(subject, touch, target));
    const effectOf = (list: Touch[]): number =>
      list.reduce((bits, touch) => bits | (touch.use === 'discard' ? 0 : USED | this.effectOf(subject, touch)), 0);
    // A pointer that is aimed at one array and then another may read the first and write the second.
    const shared = effectOf(touches.filter(({local}) => hasSeveralSources(fn, local)));
    const bits =
      effectOf(touches.filter(({local}) => !hasSeveralSources(fn, local))) |
      (shared & READ && shared & WRITTEN ? USED | UNKNOWN : shared);
    // `a[i] = v` may do anything where the element has its own assignment operator.
    const type = bits & WRITTEN && !(bits & READ) ? parseType(fn.params![index]!.type ?? '').name : '';
    const assignments = type ? this.program.resolverOf(fn).lookup(`${type}::operator=`, fn) : [];
    return assignments.some(({body}) => body) ? bits | UNKNOWN : bits;
  }

  /** Whether the touch is of the data, and not of a pointer to it or a view of it. */
  private isElement({rank, isReference}: Subject, {depth, slices = 0}: Touch): boolean {
    return isReference ? depth >= 0 : rank !== undefined && depth - slices >= rank;
  }

  private isAlias(subject: Subject, touch: Touch, target: number): boolean {
    const {type} = subject.fn.body!.locals[target]!;
    if (type?.endsWith('&')) return !(touch.isComputed && this.isElement(subject, touch));
    if (this.isElement(subject, touch)) return false;
    return (
      type === undefined ||
      /\*|\bauto\b/.test(type) ||
      !!this.program.resolverOf(subject.fn).plainType(type, subject.fn)?.pointers
    );
  }

  private effectOf(subject: Subject, touch: Touch): number {
    const {use, depth} = touch;
    const isElement = this.isElement(subject, touch);
    // Where arrays are plain pointers, a subscript only reshapes: `offsets[:, None]`.
    const reaches = isElement || (depth > 0 && !subject.fn.dialect.pointerCalls);
    if (use === 'inspect') return 0;
    if (use === 'read' || use === 'write' || use === 'update') return reaches ? EFFECTS[use] : 0;
    if (use === 'unknown') return UNKNOWN;
    if (use === 'return')
      return isElement && !subject.fn.type?.endsWith('&')
        ? READ
        : RETURNED | (reaches && subject.rank === undefined ? READ : 0);
    if (typeof use === 'string' || 'alias' in use) {
      // A field may be an array, so that a pointer to it can write.
      const mayBeArray =
        touch.viaField && typeof use === 'object' && /\*|\bauto\b/.test(subject.fn.body!.locals[use.alias]!.type ?? '');
      if (isElement) return mayBeArray ? UNKNOWN : READ;
      // In Python, what is stored in an array's element is a number.
      return subject.fn.dialect.language === 'python' && use === 'store' ? (reaches ? READ : 0) : UNKNOWN;
    }
    return this.effectOfCall(subject, touch, use.call, use.arg, isElement);
  }

  private effectOfCall(
    subject: Subject,
    touch: Touch,
    index: number,
    arg: number | string,
    isElement: boolean,
  ): number {
    const {fn} = subject;
    const call = fn.body!.calls[index]!;
    const {callees, isAmbiguous} = fn.targets![index]!;
    const external = externalOf(fn, index);
    const isValue = isElement && ((touch.isComputed === true && !touch.viaField) || fn.dialect.language === 'python');
    if (isValue) return READ;
    if (callees.length === 0) {
      const effects =
        external === undefined ? undefined : fn.dialect.effects?.find(([name]) => name.test(external))?.[1];
      // A method's object stands where a function has its first argument.
      const position =
        typeof arg === 'number'
          ? arg + Number(call.callee.op === 'member')
          : /^(pointer|ref|ary)$/.test(arg)
            ? 0
            : Infinity;
      const effect = effects?.[position] ?? effects?.at(-1);
      if (arg === -1 && !effects)
        return /^(astype|to|conjugate)$/.test('name' in call.callee ? call.callee.name : '') && touch.depth > 0
          ? READ
          : UNKNOWN;
      // `float(n)` reads a number, where `__ldg(p)` reads what it points to.
      const readsValue =
        effect === 'read' && touch.depth === 0 && !isElement && effects!.length === 1 && !/ld|load/.test(external!);
      if (touch.viaField && touch.isComputed && effect !== 'read') return UNKNOWN;
      return effect === undefined
        ? UNKNOWN
        : readsValue
          ? fn.dialect.language === 'cpp' && subject.rank
            ? UNKNOWN
            : 0
          : EFFECTS[effect];
    }
    const each = callees.map((callee) => {
      if (arg === -1) return /^const\b/.test(callee.tail ?? '') && isElement ? READ : UNKNOWN;
      const position = paramIndexOf(callee, arg);
      if (!callee.params?.[position]) return UNKNOWN;
      const {rank, isReference} = this.subjectOf(callee, position);
      const isCopied = !isReference && (rank === 0 || (rank === undefined && isElement && !touch.viaField));
      if (isCopied)
        return isElement || (touch.depth > 0 && !fn.dialect.pointerCalls) ? READ : subject.rank ? UNKNOWN : 0;
      const bits = this.bitsOf(callee, position);
      const settled = bits & UNKNOWN && this.subjectOf(callee, position).isConst ? READ : bits & ~RETURNED;
      // A field may be a pointer, and what is written through it lies elsewhere.
      const isThroughField = touch.viaField && isElement && !isReference && settled & WRITTEN;
      // An untyped callee that only computes with `a[i]` reads it.
      const asValue =
        touch.depth > 0 && !fn.dialect.pointerCalls && subject.rank === undefined && rank === undefined && bits === USED
          ? READ
          : 0;
      return (isThroughField ? UNKNOWN : settled) | asValue | (bits & RETURNED && !call.isDiscarded ? UNKNOWN : 0);
    });
    return isAmbiguous ? (agreed(each) ?? UNKNOWN) : each.reduce((a, b) => a | b);
  }
}
