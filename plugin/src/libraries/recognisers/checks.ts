import {binary, format, isText, join, negate, textOf} from '../../meaning/fold.js';
import {PYTHON} from '../../meaning/language-traits.js';
import {constant, NOT_KNOWN, type Operand, type Value} from '../../meaning/values.js';
import {shortNameOf} from '../../model/ids.js';
import type {Recogniser, Rule} from './recogniser.js';

const COMPARISONS: Record<string, string> = {EQ: '==', NE: '!=', LT: '<', LE: '<=', GT: '>', GE: '>='};

/** `"no width ", width` and `"no width %d", width`. What stands before the first string, such as `stderr`, is no part of it. */
function messageOf(args: Operand[]): Value | undefined {
  const first = args.findIndex(({value}) => isText(value));
  const values = args.slice(first).map(({value}) => value);
  return first < 0
    ? undefined
    : /%\S|\{\}/.test(textOf(values[0]) ?? '')
      ? format(values[0]!, values.slice(1))
      : join(values);
}

const requiring: Rule = ({args: [test, ...rest]}) => test && {refuses: {test, message: messageOf(rest)}};

/** The check gives a stream, which takes its message: `CHECK(n > 0) << "empty"`. */
function streaming(rule: Rule): Rule {
  return (call) => {
    const outcome = rule(call);
    return outcome && {...outcome, returns: constant('')};
  };
}

/** Without one of these headers, `CHECK(start())` may as well test a status, for which 0 is success. */
const LOGGING = /^(glog\/logging|absl\/log\/check|dmlc\/logging|c10\/util\/Logging)\.h$/;

const requiringIfLogged: Rule = (call) => (call.hasHeader(LOGGING) && !call.isInProject ? requiring(call) : undefined);

const loggingFatally: Rule = ({args: [level]}) => (level?.text === 'FATAL' ? {refuses: {}} : undefined);

/** `LIB_THROW_IF_NOT(n > 0)` and `LIB_THROW_IF(n < 0)` are macros from outside the folder, whose names say what they do. */
const requiringByName: Rule = (call) => {
  const [test, ...rest] = call.args;
  if (!test || call.isInProject) return undefined;
  const own = /THROW_IF(?!_NOT)/.test(call.name) ? {value: negate(test.value), text: `!(${test.text})`} : test;
  return {refuses: {test: own, message: messageOf(rest)}};
};

/** `assert(n > 0 && "n is too small")`, or `assert(("n is too small", n > 0))` */
const asserting: Rule = ({args: [test]}) => {
  const written = test?.text ?? '';
  const {text, message} =
    (/^(?<text>.*?)\s*&&\s*"(?<message>.*)"$/.exec(written) ?? /^\("(?<message>.*)", (?<text>.*)\)$/.exec(written))
      ?.groups ?? {};
  return (
    test && {refuses: {test: {...test, text: text ?? test.text}, message: message ? constant(message) : undefined}}
  );
};

const comparing: Rule = ({name, args: [left, right]}) => {
  const operator = COMPARISONS[name.slice(-2)]!;
  const text = `${left?.text} ${operator} ${right?.text}`;
  return right && {refuses: {test: {value: binary(operator, left!.value, right.value), text}}};
};

/** `at::checkAllSameType("dim", {a, b})`, whose first argument only names the caller. */
const checkingTensors: Rule = ({name, args, isInProject}) => {
  const text = `${shortNameOf(name)}(${args
    .slice(1)
    .map((arg) => arg.text)
    .join(', ')})`;
  return isInProject ? undefined : {refuses: {test: {value: NOT_KNOWN, text}}};
};

/** `exit(isRight ? EXIT_SUCCESS : EXIT_FAILURE)` is how a program ends, and refuses nothing. */
const failing: Rule = ({args, isInProject}) =>
  isInProject || args[0]?.text.includes('EXIT_SUCCESS') ? undefined : {refuses: {message: messageOf(args)}};

/** `LIB_ABORT("no kernel")` is a macro from outside the folder. `CHECK_FATAL(n > 0, "empty")` may let the call go on. */
const failingWithMessage: Rule = (call) => (call.args[0] && isText(call.args[0].value) ? failing(call) : undefined);

/** The checks of C, PyTorch, OpenCV, TensorFlow, glog and TVM, and the calls that end a program. A project's own macros expand to these, or to `throw`. */
export const checks: Recogniser = {
  id: 'checks',
  isGeneral: true,
  anywhere: [[/^assert$/, asserting]],
  calls: [
    [
      /^((STD_)?TORCH_CHECK(_(VALUE|TYPE|INDEX|NOT_IMPLEMENTED))?|TORCH_INTERNAL_ASSERT|AT_(ASSERTM?|CHECK)|CV_Assert)$/,
      requiring,
    ],
    [/^(TORCH_|TVM_FFI_)?I?CHECK_(EQ|NE|LT|LE|GT|GE)$/, streaming(comparing)],
    [
      /^at::check(All)?(Same\w+|Dim(Range)?|Contiguous|Size|Numel|ScalarTypes?|Defined|DeviceType|Layout)$/,
      checkingTensors,
    ],
    [/^(TVM_FFI_)?ICHECK$/, streaming(requiring)],
    [/^CHECK$/, streaming(requiringIfLogged)],
    [/^OP_REQUIRES$/, (call) => requiring({...call, args: call.args.slice(1)})],
    [/^PyErr_(SetString|Format)$/, failing],
    [/^LOG$/, streaming(loggingFatally)],
    [
      /^(AT_ERROR|CV_Error|C10_THROW_ERROR|(std::)?(abort|terminate|exit)|Kokkos::abort|MPI_Abort|amrex::(Abort|Error)|\w+_(abort|fatal))$/,
      failing,
    ],
    [/^[A-Z\d]+_(THROW_IF(_NOT)?|ASSERT|ENFORCE|EXPECTS)(_MSG|_FMT)?$/, requiringByName],
    [/^[A-Z\d]+_(ABORT|FATAL|THROW(_MSG|_FMT)?)$/, failingWithMessage],
    [/^(std::)?f?(printf|puts)$/, ({args}) => ({prints: messageOf(args)})],
  ],
};

export const pythonChecks: Recogniser = {
  id: 'python-checks',
  language: PYTHON,
  isGeneral: true,
  anywhere: [[/^triton\.language\.static_assert$/, requiring]],
  calls: [[/^torch\._(check(_(value|type|index))?|assert)$/, requiring]],
};
