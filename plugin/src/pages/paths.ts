/** The ways to a kernel that its entry shows: from Python, or else from the project's entry points. */
import {highest, prefer, unique, uniqueBy} from '../model/collections.js';
import type {RefFile, RefSymbol} from '../model/reference.js';
import {triesOf} from '../query/entry-points.js';
import {methodsOf} from '../query/find.js';
import {stepsTo, symbolsOn, type Step} from '../query/python-paths.js';
import {toStops, type Stop} from '../query/routes.js';
import {toLinkList, type PageContext} from './context.js';
import type {Entry, LinkTo, PathStep} from './props.js';

/** Past this many, the rest are listed without their paths. */
const MAX_PATHS = 3;
/** In a longer path, the functions that decide nothing are left out. */
const MOST_STOPS = 4;
const MAX_OTHERS = 200;
/** A longer condition would bury the path. The function's own entry has it. */
const roomIn = (stops: number): number => (stops > MOST_STOPS ? 36 : 100);

/** The weightiest entry point first. A class is entered by one of its nearest public methods, the one that tests call most. That may be inherited. */
function fromEntryPoints(kernel: RefSymbol, context: PageContext, isLoose?: boolean): Step[] {
  const {index, landmarks} = context;
  const entries = new Set(kernel.kernel && kernel.url ? landmarks.evidenceOf(kernel).entryPoints : []);
  const steps = entries.size > 0 ? stepsTo(kernel, index, landmarks.calls.overriddenBy, isLoose) : [];
  const own = landmarks.entryPoints.filter((entry) => entries.has(entry));
  const starts = prefer(own, ({unsure}) => !unsure.has(kernel)).flatMap(({symbol}) => {
    const ways = symbol.kind === 'class' ? methodsOf(symbol, index).filter(({visibility}) => !visibility) : [symbol];
    const reaching = steps.filter(({fn}) => ways.includes(fn));
    const near = reaching.filter(({length}) => length <= reaching[0]!.length * 2);
    return highest(near, ({fn}) => triesOf(fn, index))[0] ?? [];
  });
  return starts.length > 0 || isLoose || entries.size === 0 ? unique(starts) : fromEntryPoints(kernel, context, true);
}

/** `Flat::search` for an inherited `Index::search`, where it takes a `Flat` to reach this kernel. */
function nameThroughHeir(method: RefSymbol, kernel: RefSymbol, {index, landmarks}: PageContext): string | undefined {
  const owner = index.ownerOf(method);
  const sure = landmarks.entryPoints.filter(({kernels, unsure}) => kernels.includes(kernel) && !unsure.has(kernel));
  if (!owner || sure.some(({symbol}) => symbol === owner)) return undefined;
  const heir = sure.find(({symbol}) => symbol.kind === 'class' && methodsOf(symbol, index).includes(method));
  return heir && heir.name + method.qualified.slice(owner.qualified.length);
}

/** An op often has the name of its function. Methods of one name in two classes are two steps. */
const isSameStep = (one: RefSymbol, other: RefSymbol | undefined): boolean =>
  one.name === other?.name && (!!(one.op ?? other.op) || one.owner === other.owner);

/** A condition that an earlier step has is not said again. */
function shorten(steps: PathStep[]): PathStep[] {
  const isTold = (step: PathStep, i: number): boolean =>
    steps.length <= MOST_STOPS ||
    i === 0 ||
    i === steps.length - 1 ||
    (!!step.when && steps.findIndex(({when}) => when === step.when) === i);
  const told = steps.flatMap((step, i) => (isTold(step, i) ? i : []));
  return told.flatMap((position, k) => {
    const hidden = steps.slice((told[k - 1] ?? -1) + 1, position).map(({text, href}) => ({text, href}));
    return [...(hidden.length > 0 ? [{text: '…', hidden}] : []), steps[position]!];
  });
}

export function toPaths(fn: RefSymbol, here: RefFile | undefined, context: PageContext): Entry['paths'] {
  const fromPython = context.questions.paths.fromPython.get(fn) ?? [];
  const found = fromPython.length > 0 ? fromPython : fromEntryPoints(fn, context);
  // A direct launch is shown as a launch already.
  if (found.every(({length}) => length === 1)) return undefined;
  const ways = found.map(symbolsOn);
  const link = (symbol: RefSymbol): LinkTo => {
    const own = context.linkTo(symbol, here);
    return {...own, note: symbol.name === 'main' ? own.note : undefined};
  };
  const toStep = ({fn: symbol, when}: Stop, i: number, {length}: Stop[]): PathStep => {
    const own = link(symbol);
    return {
      ...own,
      text: (i === 0 && nameThroughHeir(symbol, fn, context)) || own.text,
      when: when && when.length <= roomIn(length) ? when : undefined,
      isConditional: (when && when.length > roomIn(length)) || undefined,
    };
  };
  // The ways to one kernel run together, and the part that they share is spelt out once.
  const seen = new Set<RefSymbol>();
  const stepsOf = (way: RefSymbol[]): PathStep[] => {
    const stops = toStops(way, context.questions).flatMap((stop, i, all) => {
      const next = isSameStep(stop.fn, all[i + 1]?.fn) ? all[i + 1] : undefined;
      const isRepeat = isSameStep(stop.fn, way[i - 1]) && !(stop.when && all[i - 1]!.when);
      return isRepeat ? [] : {...stop, when: stop.when ?? next?.when};
    });
    const joins = stops.findIndex((stop, i) => i > 0 && seen.has(stop.fn));
    for (const symbol of way) seen.add(symbol);
    if (joins < 0) return shorten(stops.map(toStep));
    const steps = [...stops.slice(0, joins), {fn: stops[joins]!.fn}].map(toStep);
    return shorten(steps.with(-1, {...steps.at(-1)!, joins: joins < stops.length - 1 || undefined}));
  };
  return {
    title: fromPython.length > 0 ? 'From Python' : 'From entry points',
    rows: uniqueBy(ways.slice(0, MAX_PATHS).map(stepsOf), (steps) => `${steps.map(({text}) => text)}`),
    others:
      ways.length > MAX_PATHS
        ? toLinkList(
            ways.slice(MAX_PATHS).map(([start]) => context.linkTo(start!, here)),
            MAX_OTHERS,
          )
        : undefined,
  };
}
