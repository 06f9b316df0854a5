/** Launches of kernels that are functions. */
import {excludes} from '../facts/conditions.js';
import {KERNEL_CALL, type Settings} from '../libraries/recognisers/recogniser.js';
import {anyOf, DRIFT} from '../meaning/choices.js';
import type {Dialect} from '../meaning/dialect.js';
import {isGeneric, markedRoleOf, takesAnyType, type Entity} from '../meaning/entity.js';
import {rebuild} from '../meaning/fold.js';
import {HAS, STEP} from '../meaning/inputs.js';
import {partOf} from '../meaning/parts.js';
import {NO_BINDINGS, type Bindings} from '../meaning/type.js';
import {
  keywordIn,
  make,
  NOT_KNOWN,
  type FunctionValue,
  type Handle,
  type Operand,
  type Value,
} from '../meaning/values.js';
import {casesOf} from '../meaning/when.js';
import {prefer, unique} from '../model/collections.js';
import {entriesRunBy} from './class-runners.js';
import {escape, noteHandover} from './escapes.js';
import {patternsOf} from './kernel-names.js';
import {operandsIn, typesOf} from './operands.js';
import {detach, peek} from './places.js';
import {defer} from './requests.js';
import type {Invocation} from './summary.js';
import {isCalledLikeView} from './views.js';
import type {Walk} from './walk.js';

const isKernel = (fn: Entity): boolean => markedRoleOf(fn) === 'kernel';

/** `&scale<float>` makes the compiler build that instance, whatever becomes of it. */
export function noteInstance(walk: Walk, named: FunctionValue): void {
  if (walk.side !== 'host' || !named.overloads.some(isKernel)) return;
  const {target, bindingsOf} = walk.scope.select({...named, overloads: named.overloads.filter(isKernel)});
  const [kernel, rival] = target.callees;
  if (kernel && !rival) walk.emit({kind: 'instance', kernel, bindings: bindingsOf(kernel), doubt: walk.doubt});
}

/** A setting as it is on this path. One that has no one spelling is left out. */
export function settingsHere({state}: Walk, settings: Settings): Settings {
  const narrow = (value: Value): Value => {
    if (value.kind === 'record') return rebuild(value, narrow);
    return value.kind === 'choice' ? anyOf(casesOf(value, state.when).map((one) => one.value)) : value;
  };
  return Object.fromEntries(
    Object.entries(settings).flatMap(([name, setting]) =>
      setting && (setting.text || name === 'label' || name === 'rank')
        ? [[name, {value: narrow(setting.value), text: setting.text, rests: setting.rests}]]
        : [],
    ),
  );
}

/** The kernel's dialect says what each entry of `<<<...>>>` or `kernel[...]` sets. */
function settingsOf(walk: Walk, {configOrder = [], configKeywords = {}}: Dialect, invocation: Invocation): Settings {
  const {launch: site, config = []} = invocation;
  const configured = [
    ...configOrder.map((setting, i) => [setting, config[i]]),
    ...Object.entries(configKeywords).map(([setting, keyword]) => [setting, keywordIn(invocation, keyword)]),
  ];
  const array = ({value, text, rests}: Operand): Operand => ({value: detach(walk, value), text, rests});
  const own: Settings = site?.settings ?? Object.fromEntries(configured.filter(([, setting]) => setting));
  return settingsHere(
    walk,
    Object.fromEntries(Object.entries(own).map(([name, setting]) => [name, setting && array(setting)])),
  );
}

/** Whether an argument of a kernel may be a function, a lambda or a function object. */
function mayBeCallable({value, type}: Operand): boolean {
  if (value.has & HAS.callable || (value.kind === 'input' && value.isOpenArgument)) return true;
  const own = value.kind === 'constant' || value.kind === 'term' ? undefined : type?.();
  return (
    own?.pointers === 0 &&
    own.classes !== undefined &&
    (own.classes.length === 0 ||
      own.classes.some(({members, bases}) => bases?.length || members?.some(({name}) => name === 'operator()')))
  );
}

/** The positions of the arguments that a kernel calls. */
function calledArguments(walk: Walk, kernel: Entity, count: number): number[] {
  const {params = []} = kernel;
  const summary =
    kernel.body && isGeneric(kernel)
      ? walk.context.summaryAt(walk.scope.resolver.scopeOf(kernel), 'device')
      : undefined;
  const roots =
    summary && 'requests' in summary
      ? summary.requests.flatMap(({callee: {value}}) =>
          value.kind === 'input' && !value.passesField ? value.root : [],
        )
      : [];
  const positions = unique(
    roots.flatMap((root) => (root.kind === 'argument' && root.takesAnyType ? root.position : [])),
  );
  return positions.flatMap((position) =>
    params[position]?.isVariadic ? Array.from({length: count - position}, (_, i) => position + i) : position,
  );
}

function emitLaunch(
  walk: Walk,
  kernel: Entity,
  bindings: Bindings,
  invocation: Invocation,
  isAmbiguous?: boolean,
): void {
  const {site, origin, via, args} = invocation;
  const settings = settingsOf(walk, kernel.dialect, invocation);
  walk.emit({kind: 'launch', ...walk.occurrenceAt(site), kernel, bindings, invocation, settings, isAmbiguous});
  if (walk.side !== 'host') return;
  const run = (callable: Operand, isForValue?: boolean): Value =>
    walk.apply(callable, {
      site,
      origin,
      via,
      args: [],
      route: {through: kernel.qualified, settings, kernel, isForValue},
    });
  // In Python, a kernel is given the functions that it calls: `kernel[grid](x, ACTIVATION=relu)`.
  if (walk.language.isDynamic) {
    for (const callable of operandsIn(invocation)) if (callable.value.has & HAS.callable) run(callable);
  } else if (kernel.params?.some((param) => takesAnyType(param, kernel)) && args.some(mayBeCallable)) {
    const own = walk.scope.resolver.scopeOf(kernel);
    for (const position of calledArguments(walk, kernel, args.length)) {
      const [arg, param] = [args[position], kernel.params[position]];
      // The `operator()` of a view is no kernel.
      if (arg) run(arg, arg.value.kind !== 'closure' && param && isCalledLikeView(own, param));
    }
  }
  for (const {value} of args)
    if (value.kind === 'closure') noteHandover(walk, value, {site, name: kernel.qualified}, true);
}

function launchFunction(walk: Walk, callee: Operand, named: FunctionValue, invocation: Invocation): Value {
  const {scope, language, summary} = walk;
  const {config, origin, args} = invocation;
  // A kernel that came as a template argument is launched by whoever chose it.
  const isGiven = [...summary.scope.bindings.values()].some(({functions}) => functions?.includes(named.overloads[0]!));
  if (isGiven && walk.side === 'host') return defer(walk, callee, invocation);
  const marked = named.overloads.filter(isKernel);
  // Whatever is launched with `<<<...>>>` is a kernel, though the macro that says so may be defined elsewhere.
  const kernels =
    marked.length === 0 && config && !language.isDynamic
      ? named.overloads.filter((fn) => markedRoleOf(fn) === 'host')
      : marked;
  if (kernels.length === 0) return NOT_KNOWN;
  const overloads = prefer(kernels, ({condition}) => !excludes(condition, origin.call.condition));
  const {target, bindingsOf} = scope.select(
    {...named, overloads},
    args.length > 0 || (config && !language.isDynamic) ? () => typesOf(invocation) : undefined,
  );
  for (const kernel of target.candidates ?? target.callees)
    emitLaunch(walk, kernel, target.isAmbiguous ? NO_BINDINGS : bindingsOf(kernel), invocation, target.isAmbiguous);
  return NOT_KNOWN;
}

function launchHandle(walk: Walk, callee: Operand, handle: Handle, invocation: Invocation): Value {
  const {launch: site, origin} = invocation;
  const names = casesOf(handle.name, walk.state.when).map(({value}) => value);
  const open = names.filter((name) => patternsOf(name).length === 0);
  const waiting = open.filter(({has}) => has & HAS.input);
  if (waiting.length > 0) defer(walk, {...callee, value: make({...handle, name: anyOf(waiting)})}, invocation);
  if (open.length > waiting.length && !site?.untracedIn)
    walk.emit({
      kind: 'gap',
      gap: walk.gapAt(
        origin.call.line,
        'the name of a kernel that is launched could not be worked out',
        origin.scope.fn,
      ),
      isRun: true,
    });
  for (const pattern of unique(names.flatMap(patternsOf))) {
    const kernels = walk.context.kernelsNamed(handle, pattern);
    for (const kernel of kernels) emitLaunch(walk, kernel, NO_BINDINGS, invocation, kernels.length > 1 || undefined);
  }
  return NOT_KNOWN;
}

/** In Python, `layers[i](x)` is as likely a call as a launch, and `table[name][grid](x)` is not. */
export function isSurelyLaunch({config, origin}: Invocation): boolean {
  return !config || !origin.scope.fn.dialect.language.isDynamic || /^\(.*,.*\)$|^\w*grid$/.test(config[0]?.text ?? '');
}

export function launch(walk: Walk, callee: Operand, invocation: Invocation): Value {
  const {value} = callee;
  const {config} = invocation;
  if (walk.side === 'constant') return NOT_KNOWN;
  if (walk.side === 'device' && config && !walk.language.isDynamic) {
    walk.emit({kind: 'outside', ...walk.occurrenceAt(invocation.site), name: KERNEL_CALL});
    for (const arg of invocation.args) escape(walk, arg.value, {name: ''});
  }
  if (invocation.site.call.hasRival)
    walk.cut(walk.gapAt(invocation.site.call.line, 'a macro launches otherwise under another `#if`'));
  if (value.kind === 'record' && value.form)
    return walk.apply({...callee, value: partOf(value, STEP.element)}, invocation);
  if (value.kind === 'function') return launchFunction(walk, callee, value, invocation);
  if (value.kind === 'handle') return launchHandle(walk, callee, value, invocation);
  if (value.kind === 'address') return walk.apply({...callee, value: peek(walk, value)}, invocation);
  if (value.kind === 'term' && value.operator === DRIFT)
    return walk.forkAny(value.operands, (one) => walk.apply({...callee, value: one}, invocation));
  if (value.kind === 'input' || (value.kind === 'term' && value.has & HAS.input))
    return defer(walk, callee, invocation);
  const isSure = isSurelyLaunch(invocation);
  if (!isSure) for (const arg of operandsIn(invocation)) escape(walk, arg.value, {name: '', isHarmless: true});
  const isTemplateParam = value.kind === 'type' && value.type.isOpen && !value.type.isByBuild;
  const name = value.kind === 'outside' && !value.of ? value.name : value.kind === 'type' ? value.type.name : undefined;
  const entries = name ? entriesRunBy(name, invocation) : [];
  for (const entry of entries) emitLaunch(walk, entry, NO_BINDINGS, invocation, entries.length > 1 || undefined);
  if (entries.length > 0) return NOT_KNOWN;
  for (const arg of isSure ? invocation.args : [])
    noteHandover(walk, arg.value, {site: invocation.site, name: name ?? ''}, true);
  const reason = name
    ? `the kernel \`${name}\` is not in the project`
    : 'which kernel is launched could not be worked out';
  const gap =
    (value.kind === 'unknown' && value.gap) ||
    (isSure &&
      value.kind !== 'constant' &&
      name !== 'NULL' &&
      !isTemplateParam &&
      walk.gapAt(invocation.site.call.line, reason, invocation.site.scope.fn));
  if (gap && !(walk.isSupposing && !name)) walk.emit({kind: 'gap', gap, isRun: isSure});
  return NOT_KNOWN;
}
