/** What `explain` says of a symbol itself: its arrays, features, launches, variants and callers. */
import {inlineCode, text} from '../comments/markdown.js';
import {groupBy, unique, uniqueBy} from '../model/collections.js';
import {LAUNCH_SETTINGS} from '../model/constants.js';
import {variantOf} from '../model/demangled.js';
import {plural} from '../model/diagnostics.js';
import {plainText, summaryOf, type Prose} from '../model/doc.js';
import {arraysOf, type RefSymbol} from '../model/reference.js';
import type {LaunchEdge} from '../model/reference-index.js';
import {lineageOf, methodsOf} from './find.js';
import type {Item} from './markdown.js';
import {codes, MOST_LISTED, place, spellParam, when} from './phrases.js';
import {symbolsOn} from './python-paths.js';
import type {Questions} from './questions.js';
import {shareOf, spellProfile, spellShape, spellShare, spellTime} from './timings.js';
import {choicesOf, commonConditionOf} from './ways.js';

const MOST_SHAPES = 3;
const RATES = [
  ['occupancy', 'occupancy'],
  ['compute', 'compute throughput'],
  ['memory', 'memory throughput'],
] as const;
const ACCESS = {read: 'Reads', write: 'Writes', 'read-write': 'Reads and writes'};

const fact = (label: string, names: string[]): Item[] =>
  names.length > 0 ? [{words: [text(`${label}: `), ...codes(unique(names))]}] : [];

function sharedNamesOf({kernel}: RefSymbol, {index}: Questions): string[] {
  const {allocations, variables} = kernel!;
  return [...allocations, ...index.symbolsAt(variables)].filter(({space}) => space === 'shared').map(({name}) => name);
}

const oneLine = (prose: Prose | undefined): string => plainText(prose).replace(/\s+/g, ' ').trim();

/** A variable gives way to its one definition. Several are all listed: `grid.x = n; grid.y = 2`. */
function spellSetting(written: string | undefined, definitions: LaunchEdge['definitions']): string | undefined {
  const own = definitions.filter(({name}) => name === written || name.startsWith(`${written}.`));
  if (own.length === 0) return written;
  if (own.length === 1 && own[0]!.name === written)
    return spellSetting(
      own[0]!.text,
      definitions.filter((other) => other !== own[0]),
    );
  return unique(own.map(({name, text: value}) => `${name} = ${value}`)).join('; ');
}

function describeLaunches(kernel: RefSymbol, questions: Questions): Item[] {
  const {index} = questions;
  const {terms} = index.dialectOf(kernel);
  const launches = index.launchesOf(kernel).map(({from, line, settings, definitions, threadsPerBlock, isAmbiguous}) => {
    const sizes = LAUNCH_SETTINGS.flatMap((name) => {
      const value = name === 'stream' ? undefined : spellSetting(settings[name]?.text, definitions);
      if (!value || value === '0') return [];
      const label = (terms[name] ?? name).toLowerCase();
      const count =
        name === 'block' && threadsPerBlock && value !== `${threadsPerBlock}` ? ` = ${threadsPerBlock}` : '';
      if (value === label) return label + (count || ' not worked out');
      return (value.startsWith(`${label}.`) || value.startsWith(`${label} = `) ? value : `${label} ${value}`) + count;
    });
    return {from, isAmbiguous, sizes, at: `${index.fileOf(from).path}:${line}`};
  });
  return Array.from(groupBy(launches, ({sizes}) => `${sizes}`).values(), (same) => ({
    words: [
      text(`${same.every(({isAmbiguous}) => isAmbiguous) ? 'May be launched' : 'Launched'} `),
      ...(same[0]!.sizes.length > 0 ? [text('with '), ...codes(same[0]!.sizes), text(' ')] : []),
      text('at '),
      ...codes(unique(same.map(({at}) => at))),
    ],
  }));
}

function describeTimings(kernel: RefSymbol, {timings}: Questions): Item[] {
  return [false, true].flatMap((isChoice) =>
    timings.of(kernel, isChoice).map((own) => ({
      words: [
        text(
          `${isChoice ? 'It or a namesake was measured' : 'Measured'} in ${spellProfile(own.profile)}: ${plural(own.calls, 'call')}, ${spellTime(own.nanoseconds)}, ${spellShare(shareOf(own))} of GPU time`,
        ),
      ],
      items: own.timings.slice(0, MOST_LISTED).flatMap((timing) => {
        const rates = RATES.flatMap(([rate, label]) => (timing[rate] === undefined ? [] : `${label} ${timing[rate]}%`));
        const facts = [...timing.shapes.slice(0, MOST_SHAPES).map(spellShape), ...rates];
        const variant =
          own.timings.length > 1
            ? [inlineCode(`<${variantOf(timing.instance)}>`), text(`: ${spellTime(timing.nanoseconds)}; `)]
            : [];
        return facts.length + variant.length > 0 ? {words: [...variant, text(facts.join('; '))]} : [];
      }),
    })),
  );
}

function describeKernel(kernel: RefSymbol, questions: Questions): Item[] {
  const {instances, sharedBytes, mayUse, buildMacros} = kernel.kernel!;
  const ways = questions.waysTo(kernel);
  const runners = Array.from(
    groupBy(ways, ({from}) => from),
    ([from, own]) => [from.qualified, commonConditionOf(own)] as const,
  );
  const entries = questions.paths.fromPython.get(kernel)?.filter(({length}) => length > 1) ?? [];
  const variants = choicesOf(kernel, ways).flatMap(({title, values, choices = values.join(', ')}) =>
    choices ? {words: [inlineCode(spellParam(title, choices))]} : [],
  );
  const routes = entries.map((start) =>
    symbolsOn(start)
      .slice(0, -1)
      .map((fn) => fn.op?.name ?? fn.qualified),
  );
  return [
    ...fact('May use', mayUse),
    ...(sharedBytes
      ? [{words: [text(`Static shared memory: ${sharedBytes} bytes`)]}]
      : fact('Static shared memory, of a size that is not known', sharedNamesOf(kernel, questions))),
    ...fact(
      questions.index.dialectOf(kernel).terms.bounds ?? 'Launch bounds',
      kernel.launchBounds ? [kernel.launchBounds] : [],
    ),
    ...fact('Its build may define', buildMacros ?? []),
    ...(buildMacros && questions.index.launchesOf(kernel).length === 0
      ? [{words: [text('Where it is dispatched is not known.')]}]
      : []),
    ...describeTimings(kernel, questions),
    ...describeLaunches(kernel, questions),
    ...uniqueBy(runners, (runner) => `${runner}`)
      .slice(0, MOST_LISTED)
      .map(([name, condition]) => ({words: [text('Run by '), inlineCode(name), ...when(condition)]})),
    ...(instances.length > 0 ? [{words: [text(`Variants: ${instances.length}`)], items: variants}] : []),
    ...uniqueBy(routes, (route) => route.join())
      .slice(0, MOST_LISTED)
      .map((route) => ({words: [text('From Python: '), ...codes(route, ' → ')]})),
  ];
}

/** An inherited method goes by the heir's name, unless the heir overrides it. */
function runningMethodsOf(type: RefSymbol, {index}: Questions): string[] {
  return methodsOf(type, index)
    .filter(({plan}) => plan !== undefined)
    .map(({qualified, scope}) => type.qualified + qualified.slice(scope.length));
}

/** A pure virtual method runs nothing itself. */
function runningOverridesOf(method: RefSymbol, {index}: Questions): string[] {
  const base = method.kind === 'function' && method.plan === undefined ? index.ownerOf(method) : undefined;
  const overrides = (other: RefSymbol): boolean => {
    const owner = other.name === method.name && other.plan !== undefined ? index.ownerOf(other) : undefined;
    return !!owner && owner !== base && lineageOf(owner, index).includes(base!);
  };
  return base ? index.symbols.filter(overrides).map(({qualified}) => qualified) : [];
}

export function describeFacts(symbol: RefSymbol, questions: Questions, isSummary?: boolean): Item[] {
  const {index} = questions;
  const arrays = arraysOf(symbol);
  const described = (symbol.doc?.params ?? []).flatMap(({name, body}) =>
    oneLine(body) ? {words: [inlineCode(name), text(`: ${isSummary ? summaryOf(body) : oneLine(body)}`)]} : [],
  );
  const callers = index.callsTo(symbol);
  const namesOf = (symbols: RefSymbol[]): string[] => symbols.flatMap(({qualified}) => qualified || []);
  return [
    ...described,
    ...(symbol.doc?.returns
      ? [{words: [text(`Returns: ${isSummary ? summaryOf(symbol.doc.returns) : oneLine(symbol.doc.returns)}`)]}]
      : []),
    ...Object.entries(ACCESS).flatMap(([wanted, label]) =>
      fact(
        label,
        arrays.flatMap(({name, access}) => (access === wanted ? name : [])),
      ),
    ),
    ...fact(
      'Uses',
      (symbol.uses ?? []).map(({feature, condition, architectures}) =>
        architectures ? `${feature} on ${architectures}` : condition ? `${feature} under #if ${condition}` : feature,
      ),
    ),
    ...(symbol.kernel ? describeKernel(symbol, questions) : []),
    ...fact(
      'For what it runs, ask about',
      symbol.kind === 'class' ? runningMethodsOf(symbol, questions) : runningOverridesOf(symbol, questions),
    ),
    ...fact(
      'In Python',
      [symbol, ...callers.map(({from}) => from)].flatMap(({op}) => op?.name ?? []),
    ),
    ...fact(
      'Called by',
      namesOf(callers.flatMap(({from, isAmbiguous}) => (isAmbiguous || from.op?.isRegistration ? [] : from))),
    ),
    ...fact('May be called by', namesOf(callers.flatMap(({from, isAmbiguous}) => (isAmbiguous ? from : [])))),
    ...fact(
      'Calls',
      symbol.role === 'host' && symbol.plan !== undefined
        ? []
        : namesOf(index.callsFrom(symbol).flatMap(({to, isAmbiguous}) => (isAmbiguous ? [] : to))),
    ),
    ...uniqueBy(symbol.gaps ?? [], ({reason}) => reason).map((gap) => ({
      words: [
        text('Not followed: '),
        ...gap.reason.split('`').map((part, i) => (i % 2 ? inlineCode(part) : text(part))),
        ...place(`${index.fileOf(gap).path}:${gap.line}`),
      ],
    })),
  ];
}
