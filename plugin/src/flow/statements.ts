/** What each kind of statement does to the state of a walk. */
import {innerStatementsOf, type Statement} from '../facts/body.js';
import type {Test} from '../facts/conditions.js';
import type {Snippet} from '../facts/expressions.js';
import {mapOptions} from '../meaning/choices.js';
import {buildTest, connect, truthOf} from '../meaning/fold.js';
import {HAS} from '../meaning/inputs.js';
import {constant, NOT_KNOWN, type Value} from '../meaning/values.js';
import {assume, decide} from '../meaning/when.js';
import {reachable} from '../model/collections.js';
import {CAUGHT} from '../model/plans.js';
import {assemble} from './assembly.js';
import {declare} from './assignments.js';
import {withMeanings} from './closures.js';
import {convert} from './conversions.js';
import {escape, forget} from './escapes.js';
import {evaluateTest} from './expressions.js';
import {catching, jump, loop, loosen, switchOn} from './loops.js';
import {locateLocal} from './names.js';
import {copyOfSnippet} from './operands.js';
import {outOfTry, turn} from './paths.js';
import {detach, peek} from './places.js';
import {withPrimes} from './primes.js';
import {check, raise} from './refusals.js';
import {copyOf, DEAD, merge, widen, type State} from './state.js';
import {unreadAt} from './summary.js';
import type {Walk} from './walk.js';

function returnFrom(walk: Walk, written: Snippet | undefined): void {
  const {lambda, scope, exits} = walk.frame;
  const type = lambda ? undefined : scope.fn.type;
  let value: Value = NOT_KNOWN;
  // `decltype(auto) at(int i) { return data[i]; }` returns the element itself.
  const isDeduced = type?.text.endsWith('decltype(auto)') && written?.expr.op !== 'local';
  if (written && (lambda?.returnsReference ?? (scope.isReference(type) || isDeduced)))
    value = mapOptions(walk.locate(written.expr), (place) =>
      place.kind === 'address' ? {...place, isReference: true} : place,
    );
  else if (written) value = convert(walk, copyOfSnippet(walk, written), type);
  walk.instanceChoices++;
  if (!walk.state.isDead)
    exits.push({value: walk.outerFrames.length === 0 ? detach(walk, value) : value, state: walk.state});
  walk.state = copyOf(DEAD);
}

function branch(walk: Walk, {test, text, yes, no, isStatic, spans, build}: Statement & {op: 'if'}): void {
  const own =
    isStatic && walk.side !== 'constant' ? walk.context.evaluate(test, walk.scope).value : evaluateTest(walk, test);
  const value = build ? connect('&&', buildTest(build), own) : own;
  // What is compiled is what this build's macros say.
  const truth = truthOf(value, isStatic || walk.side === 'constant');
  if (truth !== undefined && spans && walk.scope === walk.summary.scope)
    walk.summary.leftOut.push(spans[truth ? 1 : 0]!);
  const {doubt} = walk;
  if (truth === undefined && spans)
    walk.doubt ??= walk.gapAt(spans[0]![0], 'an `if constexpr` could not be worked out');
  walk.branch(
    truth === undefined ? value : constant(truth),
    (holds) => {
      execute(walk, holds ? yes : no);
      return NOT_KNOWN;
    },
    text && walk.side === 'host' ? withPrimes(walk, text) : text,
  );
  walk.doubt = doubt;
}

/** The `#else` of `#ifdef __CUDA_ARCH__` is no part of a CUDA kernel. Any other GPU's compiler takes it. */
function isForHost({side, context}: Walk, test: Test): boolean {
  const negated = side === 'device' && test.kind === 'not' && test.of.kind === 'atom' ? test.of.text : undefined;
  return !!negated && negated === `defined(${context.deviceMacro()})`;
}

/** `#if A ... #else ... #endif` is two statements, of which one is surely compiled. */
function underBuild(walk: Walk, statements: Statement[], from: number): number {
  const {test, body} = statements[from] as Statement & {op: 'build'};
  // What a function returns under an `#if` is no constant.
  if (walk.side === 'constant' && [...reachable(body, innerStatementsOf)].some(({op}) => op === 'return')) {
    returnFrom(walk, undefined);
    return statements.length;
  }
  const next = statements[from + 1];
  if (isForHost(walk, test)) return from + 1;
  if (next?.op === 'build' && isForHost(walk, next.test) && isForHost(walk, {kind: 'not', of: test})) {
    execute(walk, body);
    return from + 2;
  }
  const holds = buildTest(test);
  const isRival = (other: Statement | undefined): boolean =>
    other?.op === 'build' && decide(buildTest(other.test), assume(undefined, holds)) === false;
  let end = from + 1;
  while (isRival(statements[end])) end++;
  walk.branch(holds, (isBuilt) => {
    execute(walk, isBuilt ? body : statements.slice(from + 1, end));
    return NOT_KNOWN;
  });
  return end;
}

/** A handler may be reached from anywhere in the body, so what that changes is not known there. */
function attempt(walk: Walk, {body, handlers, last}: Statement & {op: 'try'}): void {
  const start = copyOf(walk.state);
  const {exits} = walk.frame;
  const returned = exits.length;
  const {leaps} = walk;
  walk.catches += handlers.length;
  if (walk.side === 'host' && handlers.length > 0) walk.state.path = turn(start.path, {kind: 'try'});
  const jumpsOut = (): State[] => ['break', 'continue'].flatMap((to) => walk.frame.jumps.get(to) ?? []);
  const earlier = new Set(jumpsOut());
  const thrown = catching(walk, 'throw', () => execute(walk, body));
  walk.catches -= handlers.length;
  const ends = [walk.state];
  const caught = [walk.state, ...thrown, ...exits.slice(returned).map(({state}) => state)].reduce(
    (head, end) => widen(head, end) ?? head,
    start,
  );
  for (const handler of handlers) {
    walk.state = walk.takeCase(copyOf(caught, assume(start.when, NOT_KNOWN)), start, handlers, {
      text: CAUGHT,
      holds: true,
    });
    execute(walk, handler);
    ends.push(walk.state);
  }
  walk.state = merge(ends);
  if (walk.leaps === leaps) walk.state.path = start.path;
  else if (handlers.length > 0) walk.state.path = outOfTry(walk.state.path, start.path);
  const jumped = jumpsOut().filter((state) => !earlier.has(state));
  if (last) finish(walk, last, start, [...thrown, ...jumped, ...exits.slice(returned).map(({state}) => state)]);
}

/** `finally` runs on the paths that have left too. Only those that have not go on after it. */
function finish(walk: Walk, last: Statement[], start: State, left: State[]): void {
  if (left.length === 0) return execute(walk, last);
  const own = walk.state;
  const {length} = walk.summary.events;
  walk.state = {...copyOf(merge([own, ...left])), path: start.path};
  execute(walk, last);
  if (own.isDead || walk.state.isDead) walk.state = copyOf(DEAD);
  else if (walk.summary.events.length > length) walk.state = {...walk.state, when: own.when, path: own.path};
  else {
    // It called nothing, so it can be walked again without the values of the paths that have left.
    walk.state = own;
    if (walk.mayRepeat()) execute(walk, last);
  }
}

/** A `goto` may lead back to a label, which is then the head of a loop. */
function label(walk: Walk, name: string): void {
  const {jumps} = walk.frame;
  const waiting = jumps.get(`goto ${name}`) ?? [];
  walk.state = merge([walk.state, ...waiting]);
  jumps.delete(`goto ${name}`);
  jumps.set(`label ${name}`, []);
  if (waiting.length === 0)
    loosen(
      walk,
      walk.body.locals.flatMap(({isAssigned}, index) => (isAssigned ? index : [])),
    );
}

function goTo(walk: Walk, name: string, line: number): void {
  const isBack = walk.frame.jumps.has(`label ${name}`);
  const changesCallee = walk.body.locals.some(
    ({isAssigned}, index) => isAssigned && (walk.state.locals[walk.slotOf(index)]?.value.has ?? 0) & HAS.callable,
  );
  if (isBack && changesCallee)
    walk.emit({kind: 'gap', gap: walk.gapAt(line, 'a `goto` that leads back is not followed')});
  jump(walk, isBack ? 'back' : `goto ${name}`);
}

function copy(walk: Walk, {block, names}: Statement & {op: 'copy'}): void {
  const {frame} = walk;
  const {scope} = frame;
  const statements = walk.body.blocks![block]!;
  if (walk.entered.has(statements) && !walk.mayRepeat()) return;
  walk.entered.add(statements);
  frame.scope = withMeanings(scope, names);
  execute(walk, statements);
  frame.scope = scope;
}

function lose(walk: Walk, locals: number[], name: string): void {
  for (const local of locals) {
    const place = locateLocal(walk, local);
    escape(walk, peek(walk, place), {name});
    forget(walk, place);
  }
}

function perform(walk: Walk, statement: Statement): void {
  switch (statement.op) {
    case 'do':
      // `(void) p;` only silences a warning.
      return void (statement.expr.op === 'cast' && statement.expr.of.op === 'local'
        ? undefined
        : walk.locate(statement.expr));
    case 'declare':
      return declare(walk, statement.local);
    case 'return':
      return returnFrom(walk, statement.value);
    case 'if':
      return branch(walk, statement);
    case 'switch':
      return switchOn(walk, statement);
    case 'loop':
      return loop(walk, statement);
    case 'try':
      return attempt(walk, statement);
    case 'break':
    case 'continue':
      return jump(walk, statement.op);
    case 'throw':
      raise(walk, statement);
      return jump(walk, 'throw');
    case 'check':
      return check(walk, statement);
    case 'goto':
      return goTo(walk, statement.name, statement.line);
    case 'copy':
      return copy(walk, statement);
    case 'assembly':
      return assemble(walk, statement);
    case 'inspect':
      return statement.locals.forEach((local) => locateLocal(walk, local));
    case 'share':
      return walk.side === 'device' ? lose(walk, statement.locals, '') : undefined;
    case 'unread':
      // A destructor may hold a barrier, and hardly a launch.
      if (statement.text !== 'delete' || walk.side === 'device')
        walk.emit({kind: 'gap', gap: unreadAt(statement, walk.scope.fn)});
      return lose(walk, statement.locals, statement.text);
    case 'case':
      return walk.emit({
        kind: 'gap',
        gap: walk.gapAt(walk.scope.fn.line, 'a `case` inside another statement is not followed'),
      });
  }
}

export function execute(walk: Walk, statements: Statement[]): void {
  walk.context.nesting++;
  for (let i = 0; i < statements.length;) {
    const statement = statements[i]!;
    walk.count();
    if (walk.reads && walk.outerFrames.length === 0 && walk.side !== 'constant') walk.reads.length = 0;
    if (statement.op === 'label') label(walk, statement.name);
    else if (statement.op === 'build' && !walk.state.isDead) {
      i = underBuild(walk, statements, i);
      continue;
    } else if (walk.routines && walk.scope === walk.summary.scope && !walk.frame.slots && !walk.state.isDead)
      walk.routines.perform(walk, statement, perform);
    else if (!walk.state.isDead) perform(walk, statement);
    i++;
  }
  walk.context.nesting--;
}
