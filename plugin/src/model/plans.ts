/** What a host function runs and refuses, in the order of its code and in terms of its own parameters. */

export type Scalar = number | boolean | string | null;

/** A number's arithmetic, unless it is that of signed whole numbers. For a `real`, `1 / 2` is not 0, and with `any` that is not known. */
export type Numbers = 'unsigned' | 'real' | 'any';

/** A value, as far as it is known before the program runs. `label` is the variable that holds it, or with `isWritten` the words of a test.
 * With `isPacked` it may be a contiguous copy of that tensor, with other strides. With `isPresent` it is not null. */
export type Term = Readonly<
  {label?: string; isWritten?: boolean; isPacked?: boolean; isPresent?: boolean} &
    /** A reader's `float16` may stand for a symbol, where a string of the code is only a string. */
    (
      | {kind: 'constant'; value: Scalar; isGiven?: boolean; isNone?: boolean; numbers?: Numbers}
      /** An enumerator, or a constant from outside the project: `Mode::Fast`, `torch.float16`. */
      | {kind: 'symbol'; name: string; value?: number; isClass?: boolean}
      /** The object of a method has the position -1. */
      | {kind: 'param'; position: number; name: string; numbers?: Numbers}
      /** `q.dtype`, and with `[1]` for a name, `q.shape[1]`. */
      | {kind: 'part'; of: Term; name: string}
      | {kind: 'call'; of?: Term; name: string; args: Term[]}
      | {kind: 'operation'; operator: string; operands: Term[]}
      /** An option with no `when` may be the one at any time. */
      | {kind: 'choice'; options: {when?: Term; value: Term}[]}
      /** A struct, or a list, whose items go by `[0]` and so on. `className` is set for an object of one of the project's classes, and `hasBases` if its class has any. */
      | {
          kind: 'record';
          fields: Record<string, Term>;
          base?: Term;
          isList?: boolean;
          className?: string;
          hasBases?: boolean;
        }
      | {kind: 'unknown'}
    )
>;

/** The condition of a handler. */
export const CAUGHT = 'an exception is caught';

/** What PyTorch asks of a tensor or a device to tell where it lies. */
export const DEVICE_TESTS = ['is_cuda', 'is_cpu', 'is_xpu', 'is_mps', 'is_meta', 'is_privateuseone'];

/** The operator of an argument such as `dtype=torch.float32`. */
export const KEYWORD = '=';

export const UNKNOWN_TERM: Term = {kind: 'unknown'};

/** A line of a file, which goes by its position in the reference. */
export type Place = Readonly<{file: number; line: number}>;

/** A case with no `when` is taken under conditions that are not known. An `isOtherwise` is taken whenever no case before it is.
 * `needs` is the setting that a user must change from its default to get there: `exact = true`. */
export type Case = Readonly<{when?: Term; isOtherwise?: boolean; needs?: string; steps: Step[]}>;

export type Step = Readonly<
  /** `block` is set where its caller decides the number of threads. `through` is the library's function, or the kernel, that runs a lambda or a functor. */
  | {kind: 'launch'; kernel: number; arguments?: string[]; threads?: number; block?: Term; through?: string; at: Place}
  | {kind: 'library'; name: string; library: string; at: Place}
  /** `fills` are what the callee's slots stand for in this call, where that is known. */
  | {
      kind: 'call';
      plan: number;
      args: (Term | null)[];
      self?: Term;
      fills?: (Step[] | null)[];
      isBackward?: boolean;
      /** Autograd is off, so nothing in the callee adds a backward pass. */
      isUnrecorded?: boolean;
      at: Place;
    }
  /** The function calls or launches something that it is given. For a launch, `name` is what it has that in. `guesses` stand in where no caller says what it is. */
  | {kind: 'slot'; slot: number; name?: string; guesses?: Step[]; at: Place}
  /** A handler may catch what these throw. */
  | {kind: 'try'; steps: Step[]}
  /** At most one of its cases is taken. */
  | {kind: 'branch'; cases: Case[]}
  | {kind: 'loop'; text: string; enters?: Term; steps: Step[]}
  /** The call ends here unless `test` holds. */
  | {kind: 'refusal'; test?: Term; message?: Term; at: Place}
  | {kind: 'gap'; reason: string; at: Place}
>;

/** One function with one set of template arguments. */
export type Plan = Readonly<{
  symbol: number;
  /** It is an instance of a template, whose caller has chosen the arguments. */
  isInstance?: boolean;
  /** It is a template or a nested function, so a caller's tree has its steps and not its name. */
  isMachinery?: boolean;
  /** It only calls each instance of its template, so it adds no way to a kernel. */
  isChoiceOfInstances?: boolean;
  isPython?: boolean;
  /** Set for the forward pass of an autograd function: what it leaves in `ctx` for the backward pass. */
  saves?: Record<string, Term>;
  /** It leads to the GPU. Otherwise it only refuses, or calls what it is given. */
  runs?: boolean;
  steps: Step[];
}>;

/** The terms right inside one. */
export function termsIn(term: Term): Term[] {
  switch (term.kind) {
    case 'part':
      return [term.of];
    case 'call':
      return term.of ? [term.of, ...term.args] : term.args;
    case 'operation':
      return term.operands;
    case 'choice':
      return term.options.flatMap(({when, value}) => (when ? [when, value] : [value]));
    case 'record':
      return [...Object.values(term.fields), ...(term.base ? [term.base] : [])];
    default:
      return [];
  }
}

/** The steps right inside one. */
export function stepsIn(step: Step): Step[] {
  if (step.kind === 'branch') return step.cases.flatMap(({steps}) => steps);
  if (step.kind === 'call') return step.fills?.flatMap((fill) => fill ?? []) ?? [];
  return step.kind === 'slot' ? (step.guesses ?? []) : 'steps' in step ? step.steps : [];
}

/** The terms that a step has itself. */
export function termsOf(step: Step): Term[] {
  const own =
    step.kind === 'branch'
      ? step.cases.map(({when}) => when)
      : step.kind === 'call'
        ? [...step.args, step.self]
        : step.kind === 'refusal'
          ? [step.test, step.message]
          : step.kind === 'loop'
            ? [step.enters]
            : step.kind === 'launch'
              ? [step.block]
              : [];
  return own.filter((term) => !!term);
}

/** Every step of a plan, at any depth, in order. */
export function allSteps(steps: Step[], all: Step[] = []): Step[] {
  for (const step of steps) {
    all.push(step);
    if (step.kind === 'branch') for (const own of step.cases) allSteps(own.steps, all);
    else allSteps(stepsIn(step), all);
  }
  return all;
}

/** Every term in these, at any depth. */
export function allTerms(terms: Term[], all: Term[] = []): Term[] {
  for (const term of terms) {
    all.push(term);
    allTerms(termsIn(term), all);
  }
  return all;
}
