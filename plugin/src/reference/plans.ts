/** Makes plans of the host code's summaries. A plan is shared by all its callers. */
import {threadsPerBlock} from '../analyze/extents.js';
import type {Analysis} from '../analyze/index.js';
import {isNamed} from '../facts/types.js';
import {isSurelyLaunch} from '../flow/launches.js';
import {commonPath, turnsSince, type Path} from '../flow/paths.js';
import {isSavedForBackward, isSaving} from '../flow/state.js';
import {
  eventsOf,
  type CallEvent,
  type FlowEvent,
  type RefusalEvent,
  type Request,
  type Site,
  type Summary,
} from '../flow/summary.js';
import {gpuLibraryOf} from '../libraries/gpu-calls.js';
import {isWithoutAutograd} from '../libraries/recognisers/autograd.js';
import {templateArgumentsOf} from '../link/instances.js';
import type {Audience} from '../link/audience.js';
import {Defaults} from '../link/defaults.js';
import {toLaunch} from '../link/launches.js';
import type {Program} from '../link/program.js';
import {isGeneric, type Entity} from '../meaning/entity.js';
import type {Value} from '../meaning/values.js';
import {memoize} from '../model/collections.js';
import {allSteps, allTerms, termsOf, type Case, type Place, type Plan, type Step, type Term} from '../model/plans.js';
import {Callees, type Callee} from './callees.js';
import {withoutChanged} from './changed-fields.js';
import {nest, type Placed} from './nesting.js';
import {conditionOf, toInstanceTest, toTerm, toTest} from './terms.js';

/** `if (status != cudaSuccess) exit(1);` handles an error, and asks nothing of a caller. */
const isStatus = (name: string): boolean =>
  /^(cuda|hip|nccl)(Success$|Error[A-Z])|(_SUCCESS|_status_success|::kSuccess)$/.test(name);
const comparesStatus = (words: string = ''): boolean => isStatus(/(?:[=!]=|≠) ?([\w:]+)$/.exec(words)?.[1] ?? '');
/** So does `CHECK(!cudaMemset(...))`. */
const GIVES_STATUS = /^(cuda|hip|nccl|cu|cublas|cudnn)[A-Z]/;

/** After `from .blocks import pack`, a call of `.blocks.pack` is the project's own code, so it should have been read. */
const MISSING_IMPORT = /^\.+\w+\.\w/;

/** The steps that a call puts in each of its callee's slots, or null where it leaves one open. */
type Fills = (Step[] | null)[];

const placeOf = ({scope, call}: Site): Place => ({file: scope.fn.unit.index, line: call.line});

function testsStatus({test, path}: Pick<RefusalEvent, 'test' | 'path'>): boolean {
  const innermost = path && conditionOf(path);
  const terms = allTerms([...(test ? [toTerm(test)] : []), ...(innermost ? [innermost] : [])]);
  const [whole, inner] = terms;
  const tested = whole?.kind === 'operation' && whole.operator === '!' ? inner : whole;
  return (
    terms.some((term) => (term.kind === 'symbol' ? isStatus(term.name) : comparesStatus(term.label))) ||
    (tested?.kind === 'call' && GIVES_STATUS.test(tested.name))
  );
}

/** So does `check(result)`, which says "CUDA error at ..." of whatever it is given. */
function reportsStatus({message, path, test}: RefusalEvent): boolean {
  const tested = test ?? (path?.kind === 'case' ? path.test : undefined);
  const isGiven = (value: Value): boolean => value.kind === 'input' && value.isArgument;
  const texts = message
    ? allTerms([toTerm(message)]).map((term) => (term.kind === 'constant' ? `${term.value}` : ''))
    : [];
  return (
    !!tested && isGiven(tested) && texts.some((text) => /^\W*(cuda|hip|nccl|cu[a-z]+) (error|failure)/i.test(text))
  );
}

function toRefusal(event: RefusalEvent, {scope}: Summary): Step[] {
  const {test, text, message, isStatic, within, line} = event;
  // The compiler has made its checks of all but a template as it is written.
  if (
    testsStatus(event) ||
    reportsStatus(event) ||
    comparesStatus(text) ||
    (isStatic && (scope.bindings.size > 0 || !isGeneric(within)))
  )
    return [];
  return [
    {
      kind: 'refusal',
      test: test ? toTest(test, text) : text ? {kind: 'unknown', label: text, isWritten: true} : undefined,
      message: message && toTerm(message),
      at: {file: within.unit.index, line},
    },
  ];
}

/** `void operator()(int i)` works by what it stores, where `int operator()(int x)` only gives its kernel a value. */
const isMainWork = ({type}: Entity): boolean => !type || isNamed(type, 'void');

/** `isinstance(n, torch.Tensor)`, for the argument that tells two overloads of an op apart. */
function testsOfOverloads([first, second, third]: Callee[][]): Term[] | undefined {
  const takesTensor = ([own]: Callee[], i: number): boolean =>
    /^(const )?(at|torch)::Tensor ?&?$/.test(own!.summary.scope.fn.params![i]?.type?.text ?? '');
  const position =
    second && !third ? first![0]!.args.findIndex((_, i) => takesTensor(first!, i) !== takesTensor(second, i)) : -1;
  const arg = first?.[0]!.args[position];
  if (!arg) return undefined;
  const test: Term = {kind: 'call', name: 'isinstance', args: [toTerm(arg), {kind: 'symbol', name: 'torch.Tensor'}]};
  const opposite: Term = {kind: 'operation', operator: '!', operands: [test]};
  return takesTensor(first, position) ? [test, opposite] : [opposite, test];
}

/** What an autograd `forward` leaves for its backward pass: `ctx.scale = scale`. */
function savedBy({scope: {fn}, stores}: Summary): Plan['saves'] {
  if (fn.name !== 'forward' || fn.params?.[0]?.name !== 'ctx') return undefined;
  const own = [...stores].filter(([input]) => isSavedForBackward(input));
  return Object.fromEntries(own.map(([{step}, {value}]) => [step, toTerm(value)]));
}

/** In `find("scale") ?? compile("scale")`, a name goes twice to code that is not read, and the kernel still runs once. */
function isNamedAgain(event: FlowEvent, events: FlowEvent[]): boolean {
  const isUntraced = (own: FlowEvent): own is FlowEvent & {kind: 'launch'} =>
    own.kind === 'launch' && own.invocation.launch?.untracedIn !== undefined;
  if (!isUntraced(event)) return false;
  const calleeOf = ({invocation}: typeof event): string | undefined => invocation.launch!.untracedIn;
  return events
    .slice(0, events.indexOf(event))
    .some(
      (earlier) =>
        isUntraced(earlier) &&
        earlier.kernel === event.kernel &&
        (earlier.site.call === event.site.call || calleeOf(earlier) !== calleeOf(event)) &&
        commonPath(earlier.path, event.path) === earlier.path,
    );
}

/** A program is run, so its `if __name__ == "__main__":` holds. */
function asMain(step: Step): Step[] {
  const main =
    step.kind === 'branch' && step.cases.find(({when}) => /^__name__ == ["']__main__["']$/.test(when?.label ?? ''));
  return main ? main.steps : [step];
}

export class Plans {
  readonly all: Plan[] = [];
  private readonly callees: Callees;
  private readonly defaults: Defaults;
  private readonly keys = new Map<Summary, number>();

  constructor(
    private readonly freezing: {
      program: Program;
      analysis: Analysis;
      audience: Audience;
      keyOf: (entity: Entity) => number;
    },
  ) {
    this.defaults = new Defaults(freezing.program, freezing.audience);
    this.callees = new Callees(freezing.program);
  }

  /** The plan of a host function or an op that leads to the GPU, or of a kernel that refuses something. */
  of(fn: Entity): number | undefined {
    const {flow, roleOf, scopeOf} = this.freezing.program;
    if (roleOf(fn) === 'kernel' && fn.body) {
      const summary = flow.summaryOf(scopeOf(fn), 'device');
      const steps = eventsOf(summary, 'refusal').flatMap((event) => toRefusal(event, summary));
      return steps.length > 0 ? this.all.push({symbol: this.freezing.keyOf(fn), steps}) - 1 : undefined;
    }
    const [summary, rival] = this.callees.summariesOf(fn);
    if (!summary) return this.ofInstances(fn);
    return !rival && this.callees.runs(summary) ? this.keyOf(summary) : undefined;
  }

  /** A template in a source file has only the instances that the project makes, so its plan is a choice of those. */
  private ofInstances(fn: Entity): number | undefined {
    const args = (fn.params ?? []).map(({name}, position): Term => ({kind: 'param', position, name}));
    const at = {file: fn.unit.index, line: fn.line};
    const cases = (this.callees.instances.get(fn) ?? [])
      .filter((summary) => this.callees.runs(summary))
      .map((summary): Case => ({
        when: toInstanceTest(summary.scope),
        steps: [{kind: 'call', plan: this.keyOf(summary), args, at}],
      }));
    const steps: Step[] = [{kind: 'branch', cases}];
    return cases.length > 0
      ? this.all.push({symbol: this.freezing.keyOf(fn), runs: true, isChoiceOfInstances: true, steps}) - 1
      : undefined;
  }

  private keyOf(summary: Summary): number {
    let key = this.keys.get(summary);
    if (key !== undefined) return key;
    const {fn, bindings} = summary.scope;
    const head = {
      symbol: this.freezing.keyOf(fn),
      isInstance: bindings.size > 0 || undefined,
      isMachinery: isGeneric(fn) || fn.owner?.kind === 'function' || undefined,
      isPython: fn.dialect.language.isDynamic || undefined,
      saves: savedBy(summary),
      runs: this.callees.runs(summary) || undefined,
    };
    // The key is taken first, so that a recursive call finds it.
    this.keys.set(summary, (key = this.all.length++));
    const steps = this.stepsOf(summary.events, undefined, summary);
    this.all[key] = {...head, steps: this.freezing.audience.programScripts.has(fn) ? steps.flatMap(asMain) : steps};
    return key;
  }

  /** The parameters that a plan tests or passes on. */
  private readonly usedBy = memoize(
    (plan: Plan): Set<number> =>
      new Set(
        allTerms([...allSteps(plan.steps).flatMap(termsOf), ...Object.values(plan.saves ?? {})]).flatMap((term) =>
          term.kind === 'param' ? term.position : [],
        ),
      ),
  );

  private stepsOf(events: FlowEvent[], start: Path, summary: Summary): Step[] {
    const filled = new Set(
      events.flatMap((event) => (event.kind === 'call' && event.fills?.flatMap((fill) => fill.events)) || []),
    );
    const isVague = (event: FlowEvent): boolean => 'site' in event && !!(event.isSupposed ?? event.isBlind);
    const seen = new Set(events.flatMap((event) => ('site' in event && !isVague(event) ? event.site.call : [])));
    const own = events.filter(
      (event) =>
        !filled.has(event) &&
        !isNamedAgain(event, events) &&
        !('site' in event && isVague(event) && seen.has(event.site.call)),
    );
    const handsOn = new Set(own.flatMap((event) => (event.kind === 'run' ? event.site.call : [])));
    const placed = own.flatMap((event): Placed[] => {
      // Thrust's own kernel is the lambda that it is given.
      const steps = event.kind === 'library' && handsOn.has(event.site.call) ? [] : this.stepsFor(event, summary);
      if (steps.length === 0) return [];
      const isGuess = (event.kind === 'launch' || event.kind === 'run') && event.isAmbiguous;
      const turns = turnsSince('path' in event ? event.path : undefined, start);
      // A lambda that nothing was seen to call may run at any time, or never.
      const guess = isGuess ? event.site.call : isVague(event) ? event : undefined;
      return [{turns, steps, guess}];
    });
    return nest(placed, (turn, hasRival) => this.settingFor(turn, summary.scope.fn, hasRival));
  }

  private settingFor(turn: NonNullable<Path>, fn: Entity, hasRival: boolean): string | undefined {
    const start = turn.kind === 'case' && turn.test && this.defaults.of(turn.test, fn, hasRival);
    return start && start.value !== (turn.holds ?? true) ? start.change : undefined;
  }

  private stepsFor(event: FlowEvent, summary: Summary): Step[] {
    const {program, analysis, keyOf} = this.freezing;
    if ('site' in event && (program.host.owners.get(event.site.call) ?? summary.scope.fn) !== summary.scope.fn)
      return [];
    const unsure = program.unsureRuns.get(event);
    if (unsure) return [{kind: 'gap', reason: unsure.reason, at: {file: unsure.within.unit.index, line: unsure.line}}];
    switch (event.kind) {
      case 'launch': {
        const {kernel, bindings, site} = event;
        // The lambda that it runs is listed in its place.
        if (!program.genericKernels.has(kernel) && analysis.isTrampoline(kernel)) return [];
        const scope = bindings.size > 0 ? program.resolverOf(kernel).scopeOf(kernel, bindings) : undefined;
        const args = scope && templateArgumentsOf(scope).map(({text}) => text);
        const threads = threadsPerBlock(toLaunch(event));
        const {block, rank} = event.settings;
        const isGiven = block?.value.kind === 'input' && !rank && !kernel.dialect.terms.blockUnit;
        const open = isGiven ? toTerm(block.value) : undefined;
        return [{kind: 'launch', kernel: keyOf(kernel), arguments: args, threads, block: open, at: placeOf(site)}];
      }
      case 'run': {
        const {callable, site} = event;
        const kernel =
          callable.kind === 'closure' ? program.host.lambdaAt(callable.scope.fn, callable.lambda) : callable;
        const isOwn = kernel && program.roleOf(kernel) === 'kernel' && (!event.route.isForValue || !event.route.kernel);
        // A kernel that does work of its own is the launch, and a function object only helps it.
        const host = event.route.kernel && !analysis.isTrampoline(event.route.kernel) ? event.route.kernel : undefined;
        const isHelper =
          host && callable.kind !== 'closure' && !program.genericKernels.has(host) && !isMainWork(callable);
        return isOwn && !isHelper && !analysis.isTrampoline(kernel)
          ? [
              {
                kind: 'launch',
                kernel: keyOf(kernel),
                through: (event.route.library ?? host) && event.route.through,
                at: placeOf(site),
              },
            ]
          : [];
      }
      case 'handover': {
        const {callable, site} = event;
        const kernel = callable.kind === 'closure' && program.host.lambdaAt(callable.scope.fn, callable.lambda);
        const isLaunch = kernel && this.callees.isUntraced(kernel, site.call);
        return isLaunch ? [{kind: 'launch', kernel: keyOf(kernel), at: placeOf(site)}] : [];
      }
      case 'library': {
        const stepsOf = (name: string, library: string): Step[] => [
          {kind: 'library', name, library, at: placeOf(event.site)},
        ];
        const {rivalCallees} = event.site.call;
        const cases = (rivalCallees?.every(gpuLibraryOf) ? rivalCallees : undefined)?.map((name) => ({
          steps: stepsOf(name, gpuLibraryOf(name)!),
        }));
        return cases ? [{kind: 'branch', cases}] : stepsOf(event.name, event.library);
      }
      case 'request': {
        const {request, site} = event;
        const name =
          isLaunchRequest(request) || request.invocation.route ? request.callee.text || 'a kernel' : undefined;
        const slot = summary.requests.indexOf(request);
        const cases = this.callees
          .guessesFor(request)
          .flatMap((callee) =>
            this.callees.runs(callee.summary) ? {steps: this.toCall(callee, site, undefined)} : [],
          );
        const guesses: Step[] | undefined = cases.length > 0 ? [{kind: 'branch', cases}] : undefined;
        return slot < 0 ? (guesses ?? []) : [{kind: 'slot', slot, name, guesses, at: placeOf(site)}];
      }
      case 'refusal':
        return toRefusal(event, summary);
      case 'gap':
        return this.callees.runs(summary)
          ? [{kind: 'gap', reason: event.gap.reason, at: {file: event.gap.within.unit.index, line: event.gap.line}}]
          : [];
      case 'call':
      case 'outside': {
        if (event.kind === 'call' && !this.callees.runs(event.summary) && testsStatus(event)) return [];
        const fills = event.kind === 'call' ? this.fillsOf(event, summary) : undefined;
        const callees = this.callees.of(event, summary);
        const ways = callees.map((way) => way.flatMap((callee) => this.toCall(callee, event.site, fills)));
        if (event.kind === 'outside' && ways.length === 0 && MISSING_IMPORT.test(event.name) && !event.isOnResult)
          return this.callees.runs(summary)
            ? [
                {
                  kind: 'gap',
                  reason: `\`${event.name}\` is imported from a module that was not found`,
                  at: placeOf(event.site),
                },
              ]
            : [];
        const tests = summary.scope.fn.dialect.language.isDynamic ? testsOfOverloads(callees) : undefined;
        const taken = ways.map((steps, i) => ({steps, when: tests?.[i]})).filter(({steps}) => steps.length > 0);
        // One of an op's overloads is called, so the last is if no other is.
        const cases = taken.map((own, i) => ({...own, isOtherwise: i === ways.length - 1 || undefined}));
        return ways.length < 2 || cases.length === 0 ? (ways[0] ?? []) : [{kind: 'branch', cases}];
      }
      default:
        return [];
    }
  }

  private fillsOf({fills = [], summary: callee}: CallEvent, summary: Summary): Fills | undefined {
    const own = new Map(
      fills.flatMap(({request, events, path}) => {
        const steps = this.stepsOf(events, path, summary);
        const rulesOutGuesses =
          events.some(({kind}) => kind === 'call' || kind === 'outside') && this.callees.guessesFor(request).length > 0;
        return steps.length > 0 || rulesOutGuesses ? [[request, steps] as const] : [];
      }),
    );
    return own.size > 0 ? callee.requests.map((request) => own.get(request) ?? null) : undefined;
  }

  private toCall({summary, args, self, isBackward}: Callee, site: Site, given: Fills | undefined): Step[] {
    const fills = isBackward ? undefined : given;
    const isUnrecorded = isWithoutAutograd(site.call, site.scope.fn) || undefined;
    if (isBackward && isUnrecorded) return [];
    if (!fills && !this.callees.runs(summary) && (isBackward || !(isSaving(summary) || this.callees.refuses(summary))))
      return [];
    const plan = this.keyOf(summary);
    const done = this.all[plan];
    if (done?.steps.length === 0 && !done.saves) return [];
    const termAt = (value: Value | undefined, position: number): Term | null =>
      value && (!done || this.usedBy(done).has(position)) ? withoutChanged(toTerm(value), position, summary) : null;
    const terms = args.map(termAt);
    return [
      {
        kind: 'call',
        plan,
        args: terms.slice(0, terms.findLastIndex(Boolean) + 1),
        self: termAt(self, -1) ?? undefined,
        fills,
        isBackward,
        isUnrecorded,
        at: placeOf(site),
      },
    ];
  }
}

function isLaunchRequest({invocation}: Request): boolean {
  return (
    !!(invocation.launch ?? invocation.config) &&
    invocation.launch?.untracedIn === undefined &&
    isSurelyLaunch(invocation)
  );
}
