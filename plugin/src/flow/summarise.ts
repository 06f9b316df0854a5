/** Walks one function, or the value of one variable, from its start to its end. */
import {blur, drift, isTest, isVerdict, LARGEST_TERM} from '../meaning/choices.js';
import {isConstructor} from '../meaning/entity.js';
import {HAS, Input, STEP} from '../meaning/inputs.js';
import {partsOf, addressOf, isUnknown, make, NOT_KNOWN, operand, type Operand, type Value} from '../meaning/values.js';
import {groupBy, reachable} from '../model/collections.js';
import {isScript} from '../model/reference.js';
import {supposeCalls} from './closures.js';
import {initializeParts} from './construction.js';
import {convert} from './conversions.js';
import {spoil} from './escapes.js';
import {copyOfSnippet} from './operands.js';
import {bindInputs} from './parameters.js';
import {detach, enter} from './places.js';
import type {Routines} from './routines.js';
import {isSavedForBackward, isSaving} from './state.js';
import {essenceOf, store} from './stores.js';
import {TOUCH, type Summary} from './summary.js';
import {Walk, type Context} from './walk.js';

/** A function with so few calls is walked whole in every instance. */
const SHORT = 12;

/** A variable that another function may assign to decides no branch. */
function lendShared({scope, body, lent}: Walk): void {
  const {fn} = scope;
  const assigned = new Set(
    fn.kind === 'function' ? fn.members?.flatMap((nested) => nested.body?.assignedNames ?? []) : [],
  );
  body.locals.forEach(
    ({name}, slot) => ((isScript(fn) && fn.dialect.language.isDynamic) || assigned.has(name)) && lent.add(slot),
  );
}

/** Nested functions see a function's variables as it leaves them, and all functions see those of a module. */
function publish(walk: Walk): void {
  const {scope, body, state, summary} = walk;
  const {fn} = scope;
  if (!walk.language.isDynamic || !(isScript(fn) || fn.members)) return;
  body.locals.forEach(({name}, slot) => {
    const held = state.locals[slot];
    const meaning =
      held && (isScript(fn) ? scope.meaningOf({op: 'name', name}) : {kind: 'captured' as const, owner: fn, name});
    if (meaning?.kind === 'captured' || meaning?.kind === 'variable')
      summary.deposits.push({place: new Input(meaning), value: detach(walk, held!.value), unit: fn.unit});
  });
}

/** The first value of a variable or a field, as its type holds it. */
export function initialValueOf(walk: Walk): Operand {
  const {init, type} = walk.scope.fn;
  const own = init ? copyOfSnippet(walk, init) : operand(NOT_KNOWN);
  return {...own, value: detach(walk, convert(walk, own, type))};
}

function walkVariable(walk: Walk, self: Value): void {
  const {scope} = walk;
  const {fn: variable} = scope;
  const place =
    variable.kind === 'field'
      ? enter(walk, self, variable.name, {scope})
      : addressOf(walk.inputFor({kind: 'variable', variable}));
  store(walk, place, initialValueOf(walk));
}

/** Every caller pays for what a summary holds, so a value that calls nothing is kept only while it is small. */
const LARGEST_RESULT = 24;

const LARGEST_LAYERS = 2000;

/** Objects that wrap each other would hand on ever more paths: `index->base->base->scan = f`. A deeper store reaches its readers through `stored.ts`. */
const DEEPEST_STORE = 3;

/** `return layers, width` hands on a list of Python's objects, whose methods may launch. */
function isListOfLayers(value: Value): boolean {
  const isOwn = (item: Value): boolean =>
    item.kind === 'record' && !!item.type?.classes?.[0]?.dialect.language.isDynamic;
  return value.size <= LARGEST_LAYERS && [...reachable([value], partsOf)].some(isOwn);
}

/** What a function has decided is worth its size, since its callers branch on it. */
const isDecision = (value: Value): boolean => isVerdict(value) || isTest(value);

function trim(value: Value): Value {
  if (value.size <= LARGEST_RESULT || value.has & HAS.callable || isDecision(value)) return value;
  if (value.kind === 'record')
    return make({
      ...value,
      fields: new Map(
        Array.from(value.fields, ([step, field]) => [
          step,
          field.value.size > 4 && !isDecision(field.value) && !isListOfLayers(field.value)
            ? operand(spoil(field.value).size > 4 ? drift([field.value]) : spoil(field.value))
            : field,
        ]),
      ),
    });
  const blurred = blur(value);
  return blurred.size <= LARGEST_TERM ? blurred : drift([blurred]);
}

/** An object of which many fields change counts as changed throughout. */
function coarsen(summary: Summary): void {
  for (const touched of groupBy([...summary.touches.keys()], ({root}) => root).values()) {
    if (touched.length <= LARGEST_RESULT) continue;
    const [{start, root}] = touched as [Input];
    const whole = root.kind === 'this' || root.kind === 'variable' ? start : start.child(STEP.referent);
    for (const input of touched) if (input !== start) summary.touches.delete(input);
    summary.touches.set(whole, TOUCH.lent);
    summary.stores = new Map(
      [...summary.stores].filter(
        ([input, {value}]) =>
          input.root !== root || value.has & HAS.callable || (value.kind === 'input' && value.isArgument),
      ),
    );
  }
  for (const input of summary.touches.keys()) if (input.root.kind === 'variable') summary.touches.delete(input);
}

/** Code that is not followed can only read through `const float* in`, whatever the caller's own pointer allows. */
function trustConst({touches, inputs, lossLines}: Summary): void {
  for (const input of inputs) {
    const {root} = input;
    const bits = touches.get(input) ?? 0;
    if (root.kind !== 'argument' || !(bits & TOUCH.lost) || !root.shape().isConst || root.shape().rank !== 1) continue;
    const element = input.child(STEP.element);
    touches.set(input, bits & ~TOUCH.lost).set(element, (touches.get(element) ?? 0) | TOUCH.read);
    lossLines.delete(root.position);
  }
}

/** Fills in a summary. `count` is the number of members of the function's pack. */
export function summarise(context: Context, summary: Summary, count: number | undefined, routines: Routines): void {
  const {fn} = summary.scope;
  const self = addressOf(new Input({kind: 'this'}));
  const walk = new Walk(context, summary, {self: fn.owner?.kind === 'class' ? self : undefined});
  if (
    summary.side === 'host' &&
    summary.scope.bindings.size > 0 &&
    fn.body &&
    fn.body.calls.length > SHORT &&
    routines.admits(fn)
  )
    walk.routines = routines;
  bindInputs(walk, count);
  lendShared(walk);
  if (fn.body && isConstructor(fn)) walk.execute(initializeParts(walk, fn.owner!));
  else if (fn.kind === 'function') walk.execute(walk.body.statements);
  else walkVariable(walk, self);
  const [waiting] = [...walk.frame.jumps].filter(([name, states]) => name.startsWith('goto ') && states.length > 0);
  const returns = walk.leave();
  summary.neverReturns = walk.state.isDead && !waiting;
  if (waiting)
    summary.events.push({kind: 'gap', gap: walk.gapAt(fn.line, `\`${waiting[0]}\` leads into another statement`)});
  summary.returns = summary.side === 'device' ? essenceOf(returns) : trim(returns);
  const stores = Array.from(walk.state.stores, ([input, {value, text, rests}]) => {
    const own = detach(walk, value);
    return [input, {value: isSavedForBackward(input) ? own : trim(own), text, rests}] as const;
  });
  const isNear = (input: Input): boolean => summary.side !== 'host' || input.depth <= DEEPEST_STORE;
  summary.stores = new Map(stores.filter(([input, {value}]) => !isUnknown(value) && isNear(input)));
  if (summary.side === 'host') coarsen(summary);
  if (summary.side === 'host') publish(walk);
  supposeCalls(walk);
  if (summary.side === 'device' && !walk.language.isDynamic && !walk.body.castsConstAway) trustConst(summary);
  summary.hasSteps =
    isSaving(summary) ||
    summary.events.some((event) =>
      event.kind === 'call' ? event.given : /^(launch|run|library|request|refusal|outside)$/.test(event.kind),
    );
  summary.isDone = true;
}
