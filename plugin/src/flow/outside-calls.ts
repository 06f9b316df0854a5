/** Calls of code that is not read. A library may say what one means, and any other may do anything with what it is given. */
import {UNKNOWN} from '../facts/expressions.js';
import {isMutableReference} from '../facts/types.js';
import {gpuLibraryOf} from '../libraries/gpu-calls.js';
import {isHarmlessCall, rulesFor} from '../libraries/host-names.js';
import {handleInUnreadCall} from '../libraries/kernel-names.js';
import {decoratorsNamed} from '../libraries/index.js';
import {KERNEL_CALL, type LibraryCall, type Outcome} from '../libraries/recognisers/recogniser.js';
import {drift, isMember, LARGEST_TERM, mapOptions} from '../meaning/choices.js';
import {markedRoleOf, type Entity} from '../meaning/entity.js';
import {isText} from '../meaning/fold.js';
import {HAS, STEP} from '../meaning/inputs.js';
import {itemsOf, partOf} from '../meaning/parts.js';
import type {Selection} from '../meaning/scope.js';
import {
  addressOf,
  make,
  mapArguments,
  NOT_KNOWN,
  operand,
  outside,
  type Arguments,
  type Gap,
  type Operand,
  type Value,
} from '../meaning/values.js';
import {assume} from '../meaning/when.js';
import {applyEffects} from './device-effects.js';
import {escape, forget, noteSetByCall, type Loss} from './escapes.js';
import {catching} from './loops.js';
import {locateMember} from './names.js';
import {consume, operandsIn} from './operands.js';
import {packIn} from './parameters.js';
import {turn} from './paths.js';
import {detach, enter, FIRST, peek, pointeeOf, put, recall, slotAt, temporary, touch} from './places.js';
import {halt, refuse} from './refusals.js';
import {defer} from './requests.js';
import {copyOf} from './state.js';
import {store} from './stores.js';
import {TOUCH, type Callee, type Invocation, type OutsideEvent} from './summary.js';
import {noteUntypedCall} from './untyped-calls.js';
import type {Walk} from './walk.js';

function toLibraryCall(
  walk: Walk,
  callee: Operand,
  invocation: Invocation,
  name: string,
  isInProject: boolean,
): LibraryCall {
  const {origin} = invocation;
  const written = 'args' in origin.call.callee ? origin.call.callee.args : undefined;
  return {
    ...invocation,
    name,
    isInProject,
    callee: callee.value,
    from: origin.scope.fn,
    isOnDevice: walk.side === 'device',
    templateArgs: () => written?.map((type) => ({type: origin.scope.resolve(type), text: type.text})) ?? [],
    pointee: ({value, text, rests}) => ({
      value: mapOptions(value, (one) =>
        one.kind === 'address' || one.kind === 'input' ? peek(walk, pointeeOf(walk, one, STEP.referent)) : one,
      ),
      text: text.replace(/^&/, ''),
      rests,
    }),
    arrayAt: (pointer) =>
      mapOptions(pointer.value, (one) =>
        one.kind === 'address'
          ? peek(walk, one.path.at(-1) === FIRST ? {...one, path: one.path.slice(0, -1)} : one)
          : one,
      ),
    memberOf: ({value, place}, member) =>
      peek(walk, locateMember(walk, place ?? temporary(value), member, {scope: origin.scope, object: UNKNOWN})),
    placeAt: ({value}) => pointeeOf(walk, value, STEP.referent),
    pack: () => itemsOf(walk.state.locals[packIn(walk.summary.scope.fn)]?.value),
    functionsNamed: (wanted) =>
      origin.scope.resolver.lookup(wanted, origin.scope.fn).filter(({kind}) => kind === 'function'),
    hasHeader: (pattern) => walk.context.hasHeader(pattern),
  };
}

/** Calls nest without end, so a large argument keeps only how it was written, unless it leads to something to launch. */
function shorten(value: Value): Value {
  const isKept = value.has & HAS.callable || (value.kind === 'made' && value.name === KERNEL_CALL);
  if (isKept || value.size <= LARGEST_TERM / 2) return value;
  if (value.kind === 'outside') return outside(value.name);
  return value.kind === 'made'
    ? make({...value, callee: outside(value.name), args: [], keywords: undefined})
    : NOT_KNOWN;
}

function toMade(callee: Value, {args, keywords, object, origin}: Invocation, name: string): Value {
  const copy = ({value, text, rests, type}: Operand): Operand => ({value: shorten(value), text, rests, type});
  return make({
    kind: 'made',
    name,
    callee: callee.kind === 'function' ? callee : object ? outside(name, shorten(object.value)) : shorten(callee),
    ...mapArguments({args, keywords}, copy),
    call: origin.call,
  });
}

function noteOutside(
  walk: Walk,
  {site}: Invocation,
  name: string,
  given: Arguments,
  more?: Pick<OutsideEvent, 'isAmbiguous' | 'isOnResult'>,
): void {
  const away = ({value, text}: Operand): Operand => operand(detach(walk, value), text);
  const own = walk.side === 'host' ? mapArguments(given, away) : undefined;
  walk.emit({kind: 'outside', ...walk.occurrenceAt(site), name, ...more, given: own});
}

/** What a library's call adds to the list of what its function runs and refuses. */
function noteSteps(
  walk: Walk,
  {refuses, prints, formats, library, onlyIf, callsOp, runsUnknown}: Outcome,
  invocation: Invocation,
  name: string,
): void {
  const {site} = invocation;
  if (refuses?.test) consume(walk, refuses.test);
  if (refuses)
    refuse(walk, site.call.line, {test: refuses.test?.value, text: refuses.test?.text, message: refuses.message});
  if (refuses && !refuses.test) halt(walk);
  if (runsUnknown) walk.emit({kind: 'gap', gap: walk.gapAt(site.call.line, runsUnknown), isRun: true});
  if (prints) walk.printed = {message: prints, path: walk.state.path};
  if (formats) walk.formatted = {text: formats, line: site.call.line};
  const run = (holds: boolean): Value => {
    if (holds) walk.emit({kind: 'library', ...walk.occurrenceAt(site), name, library: library!});
    return NOT_KNOWN;
  };
  if (library && onlyIf) walk.branch(onlyIf, run);
  else if (library) run(true);
  if (callsOp) noteOutside(walk, invocation, callsOp.name, callsOp);
}

/** Where a call leaves a value that is not known, a launch that rests on the variable says so. */
function storeForLibrary(walk: Walk, place: Value, given: Operand): void {
  const slot = place.kind === 'address' && given.value === NOT_KNOWN && walk.reads ? place.slot : undefined;
  store(walk, place, slot === undefined ? given : {...given, rests: walk.state.locals[slot]?.rests});
  if (slot !== undefined) noteSetByCall(walk, slot);
}

function carryOut(walk: Walk, outcome: Outcome, callee: Operand, invocation: Invocation, name: string): Value {
  const {waitsFor, stores = [], fills, launch, runs = [], calls, callsOneOf = calls && [calls], registers} = outcome;
  if (waitsFor) {
    if (waitsFor.kind === 'input')
      defer(
        walk,
        {...callee, place: undefined},
        {...invocation, name, args: [...invocation.args, ...(outcome.alsoGiven ?? [])]},
      );
    return toMade(callee.value, invocation, name);
  }
  if (walk.side === 'device') for (const arg of stores.length > 0 ? invocation.args : []) consume(walk, arg);
  const plain = {site: invocation.site, origin: invocation.origin, via: invocation.via};
  noteSteps(walk, outcome, invocation, name);
  if (launch) {
    const {kernel, args = [], ...rest} = launch;
    walk.apply(kernel, {...plain, args, launch: rest});
  }
  for (const {callable, ...route} of runs) walk.apply(callable, {...plain, args: [], route});
  if (registers) walk.emit({kind: 'registration', ...walk.occurrenceAt(invocation.origin), registration: registers});
  for (const [place, value] of stores) if (place) storeForLibrary(walk, place, value);
  if (outcome.changes?.kind === 'address' && outcome.changes.slot !== undefined) {
    const held = peek(walk, outcome.changes);
    // The caller's list is changed too.
    if (held.kind === 'input' && walk.language.sharesObjects) touch(walk, addressOf(held), TOUCH.lent);
    if (held.kind === 'input') put(walk, outcome.changes, operand(drift([held])));
  }
  const list = outcome.reorders && peek(walk, outcome.reorders);
  if (list?.kind === 'record' && list.form) store(walk, outcome.reorders!, operand(partOf(list, STEP.slice)));
  if (fills?.place) store(walk, enter(walk, fills.place, fills.step), fills.value);
  for (const {callee: callback, ...args} of outcome.callsInTurn ?? []) walk.apply(callback, {...plain, ...args});
  if (outcome.callsApart) {
    const {callee: callback, ...args} = outcome.callsApart;
    const start = copyOf(walk.state);
    walk.state.path = turn(start.path, {kind: 'try'});
    catching(walk, 'throw', () => void walk.apply(callback, {...plain, ...args}));
    walk.state = start;
  }
  const result =
    callsOneOf &&
    walk.fork(
      callsOneOf,
      (_, start) => copyOf(start, calls ? start.when : assume(start.when, NOT_KNOWN)),
      ({callee: callback, ...args}) => walk.apply(callback, {...plain, ...args}),
    );
  const {backward} = outcome;
  if (backward?.op) walk.emit({kind: 'backward', op: backward.op, backward: backward.fn, within: walk.scope.fn});
  else if (backward?.fn.kind === 'function')
    walk.context.rules.callBackward(walk, backward.fn.overloads[0]!, invocation);
  return recall(walk, outcome.returns ?? result ?? toMade(callee.value, invocation, name));
}

function askLibraries(
  walk: Walk,
  callee: Operand,
  invocation: Invocation,
  name: string,
  isInProject: boolean,
): Value | undefined {
  const rules = rulesFor(walk.language, name, walk.side === 'device');
  const call = rules.length > 0 ? toLibraryCall(walk, callee, invocation, name, isInProject) : undefined;
  for (const rule of rules) {
    const outcome = rule(call!);
    if (outcome) return carryOut(walk, outcome, callee, invocation, name);
  }
  return undefined;
}

/** A kernel that needs a grid is called with none only if a decorator of the project's has wrapped it: `@pointwise()`. */
function wrapperOf({scope}: Walk, kernel: Entity): string | undefined {
  const name = /^[\w.]+/.exec(kernel.decorators?.[0]?.text ?? '')?.[0];
  const isOwn = name && kernel.decorators!.length > 1 && scope.resolver.lookup(name, kernel).length > 0;
  return isOwn ? name : undefined;
}

/** A project may hold a copy of a library, and a kernel that Python calls is its library's business too. */
export function callOwnLibrary(
  walk: Walk,
  callee: Entity,
  selection: Selection,
  fn: Callee,
  invocation: Invocation,
): Value | undefined {
  if (walk.side === 'device') return undefined;
  const value = make({
    kind: 'function',
    overloads: selection.target.callees.length > 0 ? selection.target.callees : [callee],
    ...fn,
  });
  if (markedRoleOf(callee) !== 'kernel')
    return askLibraries(
      walk,
      operand(value),
      invocation,
      callee.name === callee.owner?.name ? callee.owner.qualified : callee.qualified,
      true,
    );
  // An explicit instantiation reads as a call with no launch.
  if (!walk.language.isDynamic) walk.emit({kind: 'instance', kernel: callee, bindings: selection.bindingsOf(callee)});
  const known = askLibraries(walk, operand(value), invocation, KERNEL_CALL, true);
  const wrapper = !known && walk.side === 'host' && callee.dialect.configOrder && wrapperOf(walk, callee);
  if (wrapper) walk.apply(operand(value), {...invocation, launch: {settings: {}, untracedIn: wrapper}});
  return known ?? toMade(value, invocation, KERNEL_CALL);
}

/** On the host, a callee may keep what it is given, call it, and change the variables that it may take by reference. */
function lend(walk: Walk, invocation: Invocation, loss: Loss, mayChange: (position: number) => boolean): void {
  const {object} = invocation;
  operandsIn(invocation).forEach(({value, place}, i) => {
    escape(walk, value, loss);
    if (
      place &&
      !walk.language.sharesObjects &&
      value.kind !== 'input' &&
      (value.kind === 'record' && value.form === 'list' ? !loss.isHarmless : mayChange(i))
    )
      forget(walk, place);
  });
  if (object?.place && (object.value.kind === 'record' || (isText(object.value) && !walk.language.sharesObjects)))
    forget(walk, object.place);
  // `options.add("threads", &n); n = 256; options.parse();` may change `n` in any later call.
  for (const slot of loss.isHarmless || walk.language.isDynamic ? [] : walk.lent)
    if (walk.state.locals[slot]?.value.kind === 'constant') forget(walk, slotAt(slot));
}

export function callOutside(
  walk: Walk,
  callee: Operand,
  invocation: Invocation,
  name: string,
  isAmbiguous?: boolean,
): Value {
  const isOnResult = isMember(callee.value);
  if (walk.side === 'device' || walk.language.isDynamic)
    noteOutside(walk, invocation, name, invocation, {isAmbiguous, isOnResult});
  else noteSteps(walk, {library: gpuLibraryOf(name)}, invocation, name);
  // `cuda.jit(fn)` stands for `fn`.
  const [first] = invocation.args;
  if (first?.value.kind === 'function' && walk.language.isDynamic && decoratorsNamed(name).length > 0)
    return first.value;
  const known = askLibraries(walk, callee, invocation, name, false);
  if (known) return known;
  if (walk.side === 'device') {
    // A local object that is called, or one of whose methods is, may use the pointers that it holds.
    if (callee.value.kind === 'record') escape(walk, callee.value, {name});
    return (
      applyEffects(walk, name, invocation) ??
      (walk.language.isDynamic || invocation.args.length < 2
        ? toMade(
            outside(name),
            {
              ...invocation,
              object: undefined,
              args: invocation.args.map(({value, text}) => ({value: value.has ? NOT_KNOWN : value, text})),
              keywords: undefined,
            },
            name,
          )
        : NOT_KNOWN)
    );
  }
  if (!walk.language.isDynamic && walk.side === 'host') noteUntypedCall(walk, invocation);
  const isHarmless = isHarmlessCall(walk.scope.fn.dialect, name);
  const {callee: written} = invocation.site.call;
  lend(
    walk,
    invocation,
    {
      site: invocation.site,
      name: name.replace(/^\./, '') || ('name' in written ? written.name : ''),
      isHarmless: isHarmless || name.startsWith('std::'),
    },
    () => !isHarmless,
  );
  return toMade(callee.value, invocation, name);
}

/** A call of a function of the project whose code is not at hand. */
export function callUnread(walk: Walk, callee: Entity, invocation: Invocation, gap?: Gap): Value {
  const {params = [], qualified, isConstMethod} = callee;
  if (walk.side === 'device') {
    operandsIn(invocation).forEach((arg, i) => {
      const type = params[i]?.type;
      const {isConst, rank, isReference: isByReference} = walk.scope.resolver.scopeOf(callee).shapeOf(type);
      const mayBeSet = isByReference ? !isConst : isMutableReference(type);
      if (!mayBeSet) consume(walk, arg);
      if (isConst && rank) touch(walk, pointeeOf(walk, arg.value, STEP.element), TOUCH.read);
      else escape(walk, arg.value, {name: qualified});
      if (arg.place && mayBeSet) forget(walk, arg.place);
    });
    if (invocation.object?.place)
      escape(walk, isConstMethod ? invocation.object.value : invocation.object.place, {name: qualified});
    return NOT_KNOWN;
  }
  for (const arg of callee.body ? [] : invocation.args) {
    const kernel = handleInUnreadCall(arg, invocation.origin.scope.fn);
    if (kernel)
      walk.apply(operand(kernel), {
        site: invocation.site,
        origin: invocation.origin,
        args: [],
        launch: {settings: {}, untracedIn: qualified},
      });
  }
  lend(
    walk,
    isConstMethod ? {...invocation, object: undefined} : invocation,
    {site: invocation.site, name: qualified, gap},
    (i) => isMutableReference(params[i]?.type),
  );
  return toMade(outside(qualified), {...invocation, object: undefined}, qualified);
}
