/** Puts a callee's summary into its caller's terms. */
import {anyOf, mapOptions, optionsOf, work} from '../meaning/choices.js';
import type {Entity} from '../meaning/entity.js';
import {rebuild} from '../meaning/fold.js';
import {HAS, isField, STEP, type FieldSite, type Input, type Root} from '../meaning/inputs.js';
import {fieldOf} from '../meaning/parts.js';
import {shrink} from '../meaning/shrink.js';
import {addressOf, lostAt, NOT_KNOWN, operand, type Operand, type Value} from '../meaning/values.js';
import {assume, decide, type When} from '../meaning/when.js';
import {BUDGET, tooManySteps} from './budget.js';
import {escape, forget, noteSetByCall} from './escapes.js';
import {locateMember} from './names.js';
import {consume} from './operands.js';
import {enter, peek, temporary} from './places.js';
import {repeat} from './repeat.js';
import {mapInvocation} from './requests.js';
import {copyOf} from './state.js';
import {store} from './stores.js';
import {TOUCH, type CallEvent, type Fill, type Request, type Site, type Summary} from './summary.js';
import type {Walk} from './walk.js';
import {inCallersWords} from './wrapper-words.js';

/** What a call gives for each of a callee's roots. */
export interface Given {
  /** By the position of the input. */
  args: Operand[];
  self?: Value;
  captured?: ReadonlyMap<string, Value>;
}

export class Substitution {
  private readonly known = new Map<Value, Value>();
  private readonly places = new Map<Input, Value>();
  private readonly whens = new Map<When, When | false>();
  /** What the callables that the callee has called have returned so far. */
  private readonly results = new Map<Input, Value>();

  constructor(
    private readonly walk: Walk,
    private readonly given: Given,
  ) {}

  noteResult(callee: Value, result: Value): void {
    if (callee.kind !== 'input') return;
    const input = callee.child(STEP.application);
    const place = mapOptions(result, (one) =>
      one.kind === 'address' && one.isReference ? {...one, isReference: undefined} : temporary(one),
    );
    this.results.set(input, this.results.has(input) ? anyOf([this.results.get(input)!, place]) : place);
    for (const memo of [this.known, this.places, this.whens]) memo.clear();
  }

  private rootPlace(root: Root): Value {
    const {walk, given} = this;
    if (root.kind === 'this') return given.self ?? temporary(NOT_KNOWN);
    if (root.kind === 'variable') return addressOf(walk.inputFor(root));
    if (root.kind === 'captured')
      return given.captured?.has(root.name)
        ? temporary(given.captured.get(root.name)!)
        : addressOf(walk.inputFor(root));
    const {value, place} = given.args[root.position] ?? operand(NOT_KNOWN);
    // An array, and an object that a pointer stands for, are changed where they lie.
    const isShared =
      root.isReference ||
      (value.kind !== 'input' && optionsOf(value).every(({kind}) => kind === 'record' || kind === 'unknown'));
    return (isShared && place) || temporary(value);
  }

  /** A Python class that is passed as an argument has its members, as in `register(Scale)` with `hooks.backward`. */
  private partAt(whole: Value, step: string, site: FieldSite | undefined): Value {
    const {walk} = this;
    const isClass = walk.language.isDynamic && site && isField(step) && peek(walk, whole).kind === 'type';
    return isClass ? locateMember(walk, whole, step, site) : enter(walk, whole, step, site);
  }

  placeOf(input: Input): Value {
    let place = this.results.get(input) ?? this.places.get(input);
    if (!place) {
      const {root, parent, step, site} = input;
      place = !parent || input.isArgument ? this.rootPlace(root) : this.partAt(this.placeOf(parent), step, site);
      this.places.set(input, place);
    }
    return place;
  }

  readonly value = (value: Value): Value => {
    if (!(value.has & HAS.input)) return value;
    let result = this.known.get(value);
    if (result) return result;
    const {walk} = this;
    if (walk.optionsMade > BUDGET.options && value.kind !== 'address')
      return lostAt(tooManySteps(walk.scope.fn, walk.line));
    const [made, before] = [walk.optionsMade, work.options];
    this.known.set(value, (result = this.compute(value)));
    const wasWithin = walk.optionsMade <= BUDGET.options;
    walk.optionsMade = made + work.options - before;
    if (wasWithin && walk.optionsMade > BUDGET.options) walk.cut(tooManySteps(walk.scope.fn, walk.line));
    return result;
  };

  private compute(value: Value): Value {
    if (value.kind === 'input') return peek(this.walk, this.placeOf(value));
    if (value.kind !== 'address' || value.at?.kind !== 'input' || value.isFixed)
      return shrink(rebuild(value, this.value, this.operand));
    const {isReference} = value;
    return mapOptions(this.placeOf(value.at), (place) => (place.kind === 'address' ? {...place, isReference} : place));
  }

  /** An argument that is passed on as it is, or a field of one, is shown as the caller wrote it. */
  private writtenFor(input: Input): Operand | undefined {
    const {root, parent, step} = input;
    if (input.isArgument && root.kind === 'argument') return this.given.args[root.position];
    if (!parent) return root.kind === 'this' && this.given.self ? {value: this.value(input), text: ''} : undefined;
    const holder = isField(step) || step === STEP.referent ? this.writtenFor(parent) : undefined;
    const whole = holder && {...holder, value: this.value(parent), text: holder.text.replace(/^&/, '')};
    return whole && (isField(step) ? fieldOf(whole, step) : whole);
  }

  readonly operand = (own: Operand): Operand => {
    if (!(own.value.has & HAS.input) && !own.place?.has) return own;
    const value = this.value(own.value);
    const written = own.value.kind === 'input' ? this.writtenFor(own.value) : undefined;
    const place = own.place && this.value(own.place);
    return {
      value,
      place,
      text: written?.text || own.text,
      rests: written?.text ? written.rests : own.rests,
      type: (own.value.kind === 'input' && own.value.isArgument && written?.type) || own.type,
    };
  };

  /** As `operand`, with a setting that `wrapper` has worked out in its caller's words. */
  setting(own: Operand, wrapper: Entity): Operand {
    const given = this.operand(own);
    return given.text === own.text && own.value.kind !== 'input'
      ? inCallersWords(given, wrapper, this.given.args)
      : given;
  }

  /** The callee's conditions after the caller's own. False if they cannot hold. */
  when(inner: When, start: When): When | false {
    if (!inner) return start;
    if (!this.whens.has(inner)) {
      const outer = this.when(inner.outer, start);
      const test = this.value(inner.test);
      const truth = outer === false ? !inner.holds : decide(test, outer);
      this.whens.set(
        inner,
        outer === false || truth === !inner.holds
          ? false
          : truth === undefined
            ? assume(outer, test, inner.holds)
            : outer,
      );
    }
    return this.whens.get(inner);
  }
}

function settle(walk: Walk, substitution: Substitution, own: Request, site: Site, via: Entity): Fill | undefined {
  const {callee, invocation, when, isRepeated} = own;
  const {events} = walk.summary;
  const fill: Fill = {request: own, path: undefined, events: []};
  const start = walk.state.when;
  const reached = substitution.when(when, start);
  if (reached === false) return undefined;
  const call = (): Value => {
    const [first, {path}] = [events.length, walk.state];
    const value = walk.apply(substitution.operand(callee), {
      ...mapInvocation(invocation, substitution.operand, (setting) => substitution.setting(setting, via)),
      site,
      via,
    });
    Object.assign(fill, {path, events: events.slice(first)});
    return value;
  };
  let result: Value = NOT_KNOWN;
  const once = (): void =>
    void walk.fork(
      reached === start ? [start] : [reached, assume(start, NOT_KNOWN)],
      (path, state) => copyOf(state, path),
      (path) => (path === reached ? (result = call()) : NOT_KNOWN),
    );
  if (!isRepeated || !optionsOf(substitution.value(callee.value)).some(({kind}) => kind === 'closure')) {
    const count = walk.summary.requests.length;
    once();
    for (const request of isRepeated ? walk.summary.requests.slice(count) : []) request.isRepeated = true;
  } else
    repeat(walk, () => {
      const before = copyOf(walk.state);
      once();
      return [before];
    });
  walk.state.when = start;
  substitution.noteResult(callee.value, result);
  return fill;
}

/** Does to the caller's state what the callee's summary says, and returns its result. */
export function applySummary(walk: Walk, summary: Summary, given: Given, site: Site, event: CallEvent): Value {
  const {requests, touches, scope, loss} = summary;
  const substitution = new Substitution(walk, given);
  for (const request of requests) {
    // A module's `__call__` calls its layers, whose `__call__` is the same function.
    if (walk.settling.filter((other) => other === request).length >= BUDGET.wrappings) {
      walk.cut(walk.gapAt(site.call.line, 'its wrappers call each other in a cycle', site.scope.fn));
      continue;
    }
    walk.settling.push(request);
    const fill = walk.mayRepeat(site.call.line) && settle(walk, substitution, request, site, scope.fn);
    walk.settling.pop();
    if (fill && walk.side === 'host') (event.fills ??= []).push(fill);
  }
  const result = substitution.value(summary.returns);
  const stores = Array.from(
    summary.stores,
    ([input, held]) => [substitution.placeOf(input), substitution.operand(held)] as const,
  );
  const touched = Array.from(touches, ([input, bits]) => ({
    place: substitution.placeOf(input),
    bits: summary.stores.has(input) ? bits & ~TOUCH.written : bits,
    lost: bits & TOUCH.lost ? substitution.value(input) : undefined,
  }));
  for (const {place, bits, lost} of touched) {
    if (bits & TOUCH.read)
      consume(walk, {
        place,
        value: place.kind === 'address' && place.path.length > 0 ? peek(walk, place) : NOT_KNOWN,
        text: '',
      });
    if (bits & (TOUCH.written | TOUCH.lent)) forget(walk, place, bits & (TOUCH.written | TOUCH.lent));
    if (lost) escape(walk, lost, {site, name: scope.fn.qualified, gap: loss});
    if (lost && loss && lost.has & HAS.input) walk.summary.loss ??= loss;
  }
  for (const [place, held] of stores) store(walk, place, held);
  const changed = stores.flatMap(([place]) =>
    place.kind === 'address' && place.path.length > 0 ? (place.slot ?? []) : [],
  );
  for (const slot of walk.reads ? new Set(changed) : []) noteSetByCall(walk, slot);
  return result;
}
