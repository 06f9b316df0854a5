/** What a function refuses: its `throw`s and its checks. */
import {hasStatement, type Statement} from '../facts/body.js';
import type {Expr} from '../facts/expressions.js';
import {isText, truthOf} from '../meaning/fold.js';
import {HAS, isField} from '../meaning/inputs.js';
import {hasKey} from '../meaning/tables.js';
import {constant, NOT_KNOWN, valuesIn, type Value} from '../meaning/values.js';
import {decide} from '../meaning/when.js';
import {jump} from './loops.js';
import {detach} from './places.js';
import {withPrimes} from './primes.js';
import type {RefusalEvent} from './summary.js';
import type {Walk} from './walk.js';

type Refusal = Pick<RefusalEvent, 'test' | 'text' | 'message' | 'isStatic'>;

export function refuse(walk: Walk, line: number, {test, text, message, isStatic}: Refusal): void {
  const {state, printed, scope} = walk;
  // Device code has no paths to show, so only what every thread meets counts there.
  if (walk.side !== 'host' && (isStatic ? walk.doubt : (state.when ?? !text))) return;
  if (test && decide(test, state.when)) return void walk.instanceChoices++;
  const isCertain = test && truthOf(test) === false;
  // `printf("No such size"); exit(1);`
  const said = message ?? (!text && printed?.path === state.path ? printed?.message : undefined);
  const unless = walk.afterSearch && walk.afterSearch.path === state.path ? NOT_KNOWN : undefined;
  const isWrittenFalse = /^(0|false)\b/i.test(text ?? '');
  // `assert(sizeof(T) == 4)` fails in one instance, and has words to say why.
  const isNamed = walk.side === 'host' && !!text && !isWrittenFalse && test?.kind === 'constant';
  walk.emit({
    kind: 'refusal',
    path: state.path,
    within: scope.fn,
    line,
    test: isCertain || !test ? (unless ?? (isNamed ? test : undefined)) : detach(walk, test),
    text: isCertain && isWrittenFalse ? undefined : text && withPrimes(walk, text),
    message: said && detach(walk, said),
    isStatic,
  });
}

/** `CHECK(n > 0) << "empty"` gives its message to the check that this call has just made. */
export function noteStreamed(walk: Walk, call: number, message: Value): void {
  const last = walk.summary.events.findLast(({kind}) => kind === 'refusal');
  if (last?.kind === 'refusal' && last.line === walk.body.calls[call]?.line) last.message = detach(walk, message);
}

/** Nothing runs after `abort()`, so the `case` below it is not reached from here. */
export function halt(walk: Walk): void {
  if (walk.side === 'host') jump(walk, 'throw');
}

/** The text that an error is made from: `ValueError("too wide")`. */
function messageIn(error: Value): Value | undefined {
  if (isText(error)) return error;
  const parts =
    error.kind === 'made'
      ? valuesIn(error)
      : error.kind === 'record'
        ? [...error.fields.values()].map(({value}) => value)
        : [];
  return parts.find(isText);
}

/** Where the error's value has no text: the `"too wide"` of `throw Error("too wide", __LINE__)`, or what the same macro has just formatted. */
function messageBeside(walk: Walk, error: Expr, line: number): Value | undefined {
  const {formatted} = walk;
  walk.formatted = undefined;
  if (formatted?.line === line) return formatted.text;
  const args = error.op === 'call' ? walk.body.calls[error.index]!.args : [];
  // `def fail(text, kind=ValueError): raise kind(text)` says what its caller does.
  const given = args.length === 1 && args[0]!.op === 'local' ? walk.evaluate(args[0]!) : undefined;
  if (given?.kind === 'input' && given.isArgument) return given;
  return args.flatMap((arg) => (arg.op === 'literal' ? walk.evaluate(arg) : [])).find(isText);
}

export function raise(walk: Walk, {error, line}: Statement & {op: 'throw'}): void {
  const value = error && walk.evaluate(error.expr);
  // With no handler near, C++'s `else throw;` ends the program.
  const isFatal = !value && !walk.language.isDynamic && walk.state.path && !hasStatement(walk.body, 'try');
  if (isFatal) return refuse(walk, line, {});
  // A bare `throw;` and `raise error` pass on what another place has refused, and a handler may yet catch this one.
  const isPassedOn = !value || (/^[a-z_]\w*$/.test(error.text) && /^(unknown|outside)$/.test(value.kind));
  if (!isPassedOn && walk.catches === 0)
    refuse(walk, line, {message: messageIn(value) ?? messageBeside(walk, error.expr, line) ?? constant(error.text)});
}

export function check(walk: Walk, {test, text, message, line}: Statement & {op: 'check'}): void {
  const value = test && walk.evaluate(test);
  refuse(walk, line, {test: value, text, message: message && walk.evaluate(message), isStatic: !test});
}

/** `KERNELS[name]` raises for a name that the module's table lacks. */
export function requireKey(walk: Walk, table: Value, key: Value): void {
  const isClosed = table.kind === 'record' && !(table.form ?? table.rest ?? table.base ?? table.type);
  if (!isClosed || !(table.has & HAS.callable) || !(key.has & HAS.input) || walk.catches > 0) return;
  const steps = [...table.fields.keys()];
  if (steps.some(isField)) return;
  refuse(walk, walk.line, {test: hasKey(key, steps), message: constant('KeyError')});
}
