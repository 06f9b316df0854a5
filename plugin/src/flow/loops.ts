/** Loops and `switch`: the statements that `break` leaves. */
import type {Loop, Statement} from '../facts/body.js';
import {isPure, type Expr, type Generator} from '../facts/expressions.js';
import {blur, isVerdict, LARGEST_TERM, mapOptions} from '../meaning/choices.js';
import {binary, connect, term, truthOf} from '../meaning/fold.js';
import {STEP} from '../meaning/inputs.js';
import {constant, listOf, NOT_KNOWN, operand, TRUE, type Operand, type Value} from '../meaning/values.js';
import {append} from '../model/collections.js';
import {assignTo} from './assignments.js';
import {operandOf} from './operands.js';
import {turn, type Path} from './paths.js';
import {enter, load, temporary} from './places.js';
import {repeat} from './repeat.js';
import {callSpecial} from './special-methods.js';
import {copyOf, DEAD, gather, given, merge, type Exit, type State} from './state.js';
import {labelled} from './stores.js';
import type {Walk} from './walk.js';

const NEVER: Expr = {op: 'literal', type: 'bool', value: 0};

export function jump(walk: Walk, to: string): void {
  walk.instanceChoices++;
  append(walk.frame.jumps, to, walk.state);
  walk.state = copyOf(DEAD);
}

/** Walks some code, and returns the paths that jump out of it in this way. */
export function catching(walk: Walk, to: string, act: () => void): State[] {
  const {jumps} = walk.frame;
  const outer = jumps.get(to) ?? [];
  const own: State[] = [];
  jumps.set(to, own);
  act();
  jumps.set(to, outer);
  return own;
}

/** Gives the variable of `for x in items` any one of them. */
export function takeItem(walk: Walk, {target, of}: Generator, items: Operand): void {
  const {dialect, line} = walk.scope.fn;
  const isIndex = dialect.loopsOverIndexes && walk.side === 'device' && items.value.kind === 'input';
  const iterator = callSpecial(walk, {...items, expr: of.expr}, 'iter');
  const place = isIndex
    ? temporary(NOT_KNOWN)
    : enter(walk, iterator ? temporary(iterator) : items.place!, STEP.element);
  const local = target.op === 'local' ? walk.body.locals[target.index]! : undefined;
  if (target.op === 'local' && walk.scope.isReference(local!.type))
    walk.state.locals[walk.slotOf(target.index)] = operand(place);
  else assignTo(walk, target, {...items, value: load(walk, place)}, local?.line ?? line, {isRange: true});
}

/** At a loop's head, a number that it assigns to is not known, and a pointer may have moved. */
export function loosen(walk: Walk, locals: number[]): void {
  for (const local of locals) {
    const slot = walk.slotOf(local);
    const held = walk.state.locals[slot];
    if (!held || walk.scope.isReference(walk.body.locals[local]!.type) || held.value.kind === 'record') continue;
    const {name, line} = walk.body.locals[local]!;
    const later = {name, text: '<changed in a loop>', line, within: walk.scope.fn, rests: []};
    walk.state.locals[slot] = {
      value: labelled(walk, blur(held.value), name),
      text: '',
      rests: gather([held.rests, walk.reads && [later]]),
    };
  }
}

/** One round, from the loop's head back to it. Returns the paths that leave. */
function goRound(walk: Walk, {test, each, body, step, testsLast}: Loop, items?: Operand, path?: Path): State[] {
  const ends: State[] = [];
  const check = (): void => {
    const holds = test ? walk.evaluate(test) : each ? NOT_KNOWN : TRUE;
    if (test !== NEVER && truthOf(holds) !== undefined) walk.instanceChoices++;
    ends.push(given(walk.state, holds, false));
    walk.state = given(walk.state, holds, true);
  };
  // What `while (!isDone())` launches in its test is repeated too.
  if (path) walk.state.path = path;
  if (!testsLast) check();
  if (each && !walk.state.isDead) takeItem(walk, each, items!);
  const breaks = catching(walk, 'break', () => {
    const continues = catching(walk, 'continue', () => walk.execute(body));
    walk.state = merge([walk.state, ...continues]);
  });
  if (step && !walk.state.isDead) walk.evaluate(step);
  if (testsLast && !walk.state.isDead) check();
  return [...ends, ...breaks];
}

/** The `stride` of `i += stride` and of `range(start, end, stride)`. */
function noteStrides(walk: Walk, step: Expr | undefined, items: Value | undefined): void {
  if (step?.op === 'sequence') for (const part of step.parts) noteStrides(walk, part, undefined);
  if (step?.op === 'assign' && step.operator === '+=' && step.value.expr.op !== 'literal')
    walk.summary.strides.push(walk.evaluate(step.value.expr));
  if (items?.kind === 'made' && /(^|\.)range$/.test(items.name) && items.args[2])
    walk.summary.strides.push(items.args[2].value);
}

const toExits = (states: State[]): Exit[] => states.map((state) => ({state, value: NOT_KNOWN}));

/** When `range(start, end)` has any items. */
function isFilled(items: Value | undefined): Value | undefined {
  if (items?.kind !== 'made' || items.name !== 'range' || items.args.length > 2) return undefined;
  const [end, start] = items.args.toReversed();
  return end && binary('>', end.value, start?.value ?? constant(0));
}

export function loop(walk: Walk, statement: Loop): void {
  const {test, text, testsLast, each, step, assigned} = statement;
  const {path} = walk.state;
  const ends: State[] = [];
  const returns = walk.frame.exits.length;
  // `do {...} while (0)` is no loop, and a constant's loop runs as often as it says.
  if (testsLast && test?.op === 'literal' && test.value === 0) {
    const [start, {leaps}] = [walk.state, walk];
    return void walk.rejoin(toExits(goRound(walk, {...statement, test: NEVER})), start, leaps);
  }
  const isExact = (): boolean =>
    walk.side === 'constant' && !each && ends.every(({isDead}) => isDead) && walk.mayRepeat();
  while (!walk.state.isDead && isExact()) ends.push(...goRound(walk, statement));
  if (!walk.state.isDead) {
    const items = each && operandOf(walk, each.of.expr, each.of.text);
    const enters =
      walk.side === 'host' && test && !testsLast && isPure(test) ? walk.evaluate(test) : isFilled(items?.value);
    const inside = walk.side === 'host' ? turn(path, {kind: 'loop', text, enters}) : undefined;
    loosen(walk, assigned);
    if (walk.side === 'device') noteStrides(walk, step, items?.value);
    repeat(walk, () => goRound(walk, statement, items, inside), statement);
  }
  walk.state = merge([...ends, walk.state]);
  walk.state.path = path;
  if (walk.frame.exits.length > returns) walk.afterSearch = {path};
}

/** Whether a `switch` takes one of its cases. A long verdict is named once, and not for each case. */
function isAnyOf(subject: Value, values: Value[]): Value {
  const test = (one: Value): Value =>
    values.reduce((any: Value, value) => connect('||', any, binary('==', one, value)), constant(false));
  if (!isVerdict(subject)) return test(subject);
  const each = mapOptions(subject, test);
  return each.kind === 'constant' || !subject.label || subject.size < LARGEST_TERM
    ? each
    : term('in', [subject, listOf(values.map((value) => operand(value)))]);
}

export function switchOn(walk: Walk, {test, text, body}: Statement & {op: 'switch'}): void {
  const subject = walk.evaluate(test);
  walk.instanceChoices++;
  const cases = body.filter((statement) => statement.op === 'case');
  const values = new Map(cases.flatMap((label) => (label.value ? [[label, walk.evaluate(label.value)] as const] : [])));
  const tests = new Map(Array.from(values, ([label, value]) => [label, binary('==', subject, value)]));
  const start = walk.state;
  const otherwise = given(start, isAnyOf(subject, [...values.values()]), false);
  const {leaps} = walk;
  if (otherwise.when !== start.when) walk.takeCase(otherwise, start, tests, {holds: false});
  // In `switch (type) { CASE(kInt, run); }`, a macro from outside the folder has the labels.
  const first =
    body[0]?.op === 'do' && body[0].expr.op === 'call' ? walk.body.calls[body[0].expr.index]!.callee : undefined;
  walk.state =
    first?.op === 'name' && /^[A-Z][A-Z_\d]+$/.test(first.name)
      ? walk.takeCase(given(start, NOT_KNOWN, true), start, tests, {holds: true})
      : copyOf(DEAD);
  const breaks = catching(walk, 'break', () => {
    for (const [i, statement] of body.entries()) {
      if (statement.op !== 'case') {
        walk.execute([statement]);
        continue;
      }
      const wording = {test: tests.get(statement), text: text && `${text} == ${statement.text}`, holds: true};
      const entered = statement.value
        ? walk.takeCase(given(start, tests.get(statement)!, true), start, tests, wording)
        : otherwise;
      // `case 1: case 2:` is one way out of the switch. After other statements, it is reached from two.
      walk.rejoin(toExits([walk.state, entered]), start, NaN, body[i - 1]?.op === 'case' ? tests : undefined);
    }
  });
  walk.rejoin(toExits([walk.state, ...breaks, ...(cases.length > tests.size ? [] : [otherwise])]), start, leaps);
}
