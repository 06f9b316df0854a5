import type {Touch} from '../../facts/body.js';
import type {TypeRef} from '../../facts/expressions.js';
import {hasPointer, isBasedOn, isReference} from '../../facts/types.js';
import type {DataShape, Entity, Program} from '../../languages/program.js';
import {memoize} from '../../model/collections.js';
import type {Access} from '../../model/types.js';
import {isForeignMacro} from '../traits.js';
import {effectsOfCall, type Callees} from './calls.js';
import {Effects, EFFECTS_BY_NAME, isElement, reachesData, type Subject} from './effects.js';
import {findFieldUses} from './fields.js';
import {subjectsOf} from './subjects.js';
import {hasSeveralSources, touchesThroughAliases} from './touches.js';

const MAX_CALL_DEPTH = 100;
const NOT_FOLLOWED = Effects.used | Effects.unknown;

function isReadAndWritten(effects: number): boolean {
  return !!(effects & Effects.read) && !!(effects & Effects.written);
}

function toAccess(effects: number, isConst: boolean): Access | undefined {
  if (isReadAndWritten(effects)) return 'read-write';
  if (effects & Effects.unknown) return isConst && !(effects & Effects.written) ? 'read' : undefined;
  return effects & Effects.written ? 'write' : effects & Effects.read ? 'read' : undefined;
}

/** `float* p` and `auto p` may point into a parameter's data. */
function mayBePointer(type: TypeRef | undefined): boolean {
  return hasPointer(type) || isBasedOn(type, 'auto');
}

function leadsToData({rank, isView}: DataShape): boolean {
  return !!rank || !!isView;
}

/** Finds what functions do with the data behind their parameters, through aliases and callees. */
export class AccessFinder implements Callees {
  private readonly known = memoize<Entity, (number | undefined)[]>(() => []);
  private readonly subjects = memoize((fn: Entity) => subjectsOf(fn, this.program));
  private depth = 0;
  /** As in Tarjan's algorithm: the parameters whose cycle of calls is not closed yet, and the earliest that a call led back to. */
  private readonly open: [fn: Entity, index: number][] = [];
  private earliest = 0;

  constructor(private readonly program: Program) {}

  subjectOf(fn: Entity, index: number): Subject {
    return this.subjects(fn)[index]!;
  }

  accessOf(fn: Entity, index: number): Access | undefined {
    const isObject = index === 0 && fn.dialect.language.listsSelf && fn.params![0]!.name === 'self';
    if (!fn.body?.touches || fn.params![index]!.isIndex || isObject) return undefined;
    const effects = this.effectsOf(fn, index);
    const {isConst, rank, isReference: isByReference} = this.subjectOf(fn, index);
    if (effects === Effects.none) {
      const mayBeHidden =
        fn.body.hasGaps ||
        fn.body.calls.some(({callee}) => callee.op === 'name' && isForeignMacro(callee.name, fn, this.program));
      return mayBeHidden ? undefined : 'unused';
    }
    return rank === 0 && !isByReference ? undefined : toAccess(effects, isConst);
  }

  /** What a function does with the data behind each of these fields of a parameter. */
  fieldAccessOf(fn: Entity, index: number, fields: Entity[]): (Access | undefined)[] {
    const uses = findFieldUses(fn, index);
    return fields.map((field) => {
      const shape = this.program.resolverOf(field).shapeOf(field.type, field);
      const effects = uses
        .of(field.name)
        .filter(([, touches]) => touches.length > 0)
        .reduce<number>(
          (all, [user, touches]) => all | this.follow({...shape, fn: user}, touches[0]!.local, touches),
          Effects.none,
        );
      if (!uses.isLost) return effects === Effects.none ? 'unused' : toAccess(effects, shape.isConst);
      return effects === Effects.none ? undefined : toAccess(effects | Effects.unknown, shape.isConst);
    });
  }

  /** A call that leads back to its caller counts as unknown, so that the result is the same wherever the cycle is entered. */
  effectsOf(fn: Entity, index: number): number {
    const place = this.open.findIndex(([other, i]) => other === fn && i === index);
    if (place >= 0) this.earliest = Math.min(this.earliest, place);
    if (place >= 0 || !fn.body?.touches || fn.params![index]!.isVariadic) return NOT_FOLLOWED;
    const known = this.known(fn);
    if (known[index] !== undefined || this.depth > MAX_CALL_DEPTH) return known[index] ?? NOT_FOLLOWED;

    const outer = this.earliest;
    const own = (this.earliest = this.open.push([fn, index]) - 1);
    this.depth++;
    known[index] = this.follow(this.subjectOf(fn, index), index);
    this.depth--;
    const leadsBack = this.earliest < own;
    this.earliest = Math.min(this.earliest, outer);
    if (leadsBack) return NOT_FOLLOWED;
    this.open.splice(own);
    return known[index];
  }

  private follow(subject: Subject, index: number, ofField?: Touch[]): number {
    const {fn} = subject;
    const givesIndex = ({use}: Touch): boolean =>
      !!fn.dialect.loopsOverIndexes &&
      typeof use === 'object' &&
      'alias' in use &&
      !!fn.body!.locals[use.alias]!.isLoopVariable;
    const counts = (touch: Touch): boolean => !touch.ofView || !!subject.isView;
    const isAlias = (touch: Touch, target: number): boolean =>
      counts(touch) && !givesIndex(touch) && this.isAlias(subject, touch, target);
    const touches = touchesThroughAliases(fn, index, isAlias, ofField).filter(counts);
    const sum = (list: Touch[]): number =>
      list.reduce(
        (effects, touch) =>
          effects |
          (touch.use === 'discard' ? 0 : Effects.used | (givesIndex(touch) ? 0 : this.effectsOfTouch(subject, touch))),
        0,
      );
    // A pointer that is aimed at one array and then another may read the first and write the second.
    const shared = sum(touches.filter(({local}) => hasSeveralSources(fn, local)));
    const effects =
      sum(touches.filter(({local}) => !hasSeveralSources(fn, local))) |
      (isReadAndWritten(shared) ? NOT_FOLLOWED : shared) |
      (ofField ? Effects.none : this.effectsInHelpers(fn, index));
    // `a[i] = v` may also read, where the element has its own assignment operator.
    return subject.hasAssignment && effects & Effects.written && !(effects & Effects.read)
      ? effects | Effects.unknown
      : effects;
  }

  /** A lambda that it calls may have captured the same variable. */
  private effectsInHelpers(fn: Entity, index: number): number {
    const {name, isCaptured} = fn.params![index]!;
    const helpers = isCaptured ? fn.targets!.flatMap(({callees}) => callees.filter(({enclosing}) => enclosing)) : [];
    return helpers.reduce((effects: number, helper) => {
      const own = helper.params!.findIndex((param) => param.isCaptured && param.name === name);
      return own < 0 ? effects : effects | this.effectsOf(helper, own);
    }, 0);
  }

  /** Whether the local that is given the touched value leads to the same data: `float* row = a + i`, `float& x = a[i]`. */
  private isAlias(subject: Subject, touch: Touch, target: number): boolean {
    const {fn} = subject;
    const {type} = fn.body!.locals[target]!;
    if (isReference(type)) return !(touch.isComputed && isElement(subject, touch));
    if (isElement(subject, touch)) return false;
    return (
      type === undefined ||
      mayBePointer(type) ||
      (fn.dialect.language.hasReferences && leadsToData(this.program.resolverOf(fn).shapeOf(type, fn)))
    );
  }

  private effectsOfTouch(subject: Subject, touch: Touch): number {
    const {fn} = subject;
    const {use} = touch;
    const ifReached = (effects: number): number => (reachesData(subject, touch) ? effects : Effects.none);
    if (typeof use === 'object' && 'call' in use) return effectsOfCall(subject, {...touch, use}, this);
    if (use === 'inspect') return Effects.none;
    if (use === 'read' || use === 'write' || use === 'update') return ifReached(EFFECTS_BY_NAME[use]);
    if (use === 'unknown') return Effects.unknown;
    if (use === 'return') {
      if (isElement(subject, touch) && !isReference(fn.type)) return Effects.read;
      return Effects.returned | (subject.rank === undefined ? ifReached(Effects.read) : Effects.none);
    }
    // The value is stored somewhere, or in a local that is no alias. `float* p = rows[i].data` may point into `rows`.
    const mayBeArrayField = touch.viaField && typeof use === 'object' && mayBePointer(fn.body!.locals[use.alias]!.type);
    if (isElement(subject, touch)) return mayBeArrayField ? Effects.unknown : Effects.read;
    // Lambdas and views say little of their types, and `y[i] = x[i]` copies no pointer there.
    if (touch.depth > 0 && (subject.isView || (fn.enclosing && subject.isOpen))) return Effects.read;
    return fn.dialect.language.hasNumericElements && use === 'store' ? ifReached(Effects.read) : Effects.unknown;
  }
}
