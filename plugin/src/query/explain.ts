/** An entry as Markdown, for a terminal, an agent and `llms.txt`. */
import type {PhrasingContent} from 'mdast';
import {inlineCode, text} from '../comments/markdown.js';
import {groupBy, unique, uniqueBy} from '../model/collections.js';
import {LAUNCH_SETTINGS} from '../model/constants.js';
import {variantOf} from '../model/demangled.js';
import {plural} from '../model/diagnostics.js';
import {mapProse, plainText, summaryOf, type Prose} from '../model/doc.js';
import {arraysOf, skippedFilesOf, type RefSymbol} from '../model/reference.js';
import {methodsOf} from './find.js';
import {heading, list, paragraph, type Item} from './markdown.js';
import {byCondition} from './need-groups.js';
import type {Need} from './needs.js';
import type {Outline, RunLine} from './outline.js';
import {symbolsOn} from './python-paths.js';
import type {Questions} from './questions.js';
import {shareOf, spellProfile, spellShape, spellShare, spellTime} from './timings.js';
import {choicesOf, commonConditionOf} from './ways.js';

const MOST_LISTED = 12;
const MOST_SHAPES = 3;
const RATES = [
  ['occupancy', 'occupancy'],
  ['compute', 'compute throughput'],
  ['memory', 'memory throughput'],
] as const;
const ACCESS = {read: 'Reads', write: 'Writes', 'read-write': 'Reads and writes'};

function codes(names: string[], separator: string = ', '): PhrasingContent[] {
  const shown = names
    .slice(0, MOST_LISTED)
    .flatMap((name, i) => (i > 0 ? [text(separator), inlineCode(name)] : inlineCode(name)));
  return names.length > MOST_LISTED ? [...shown, text(` and ${names.length - MOST_LISTED} more`)] : shown;
}

const fact = (label: string, names: string[]): Item[] =>
  names.length > 0 ? [{words: [text(`${label}: `), ...codes(unique(names))]}] : [];

function sharedNamesOf({kernel}: RefSymbol, {index}: Questions): string[] {
  const {allocations, variables} = kernel!;
  return [...allocations, ...index.symbolsAt(variables)].filter(({space}) => space === 'shared').map(({name}) => name);
}

const place = (at: string | undefined): PhrasingContent[] => (at ? [text(' at '), inlineCode(at)] : []);
const when = (condition: string | undefined): PhrasingContent[] =>
  condition ? [text(' when '), inlineCode(condition)] : [];

const spellParam = (param: string, choices: string): string =>
  `${param}${choices.startsWith('=') ? '' : ':'} ${choices}`;
const oneLine = (prose: Prose | undefined): string => plainText(prose).replace(/\s+/g, ' ').trim();

/** A callee that runs the same as before is not spelt out again. */
function toItems(lines: RunLine[], seen: Set<string>, depth: number): Item[] {
  return lines.map((line): Item => {
    const {kind, text: name, code, through = [], note, variants = [], leaves = [], lines: inner} = line;
    if (kind === 'case' || kind === 'loop' || kind === 'note')
      return {
        words: [text(name && code ? `${name} ` : name), ...(code ? [inlineCode(code)] : []), ...place(line.at?.text)],
        items: toItems(inner ?? [], seen, depth),
      };
    const isRepeat = !!inner && seen.size === seen.add(JSON.stringify([name, inner])).size;
    const isFolded = kind === 'call' && !isRepeat && (!inner || depth <= 0);
    return {
      words: [
        ...(line.isBackward ? [text('backward: ')] : []),
        ...(through.length > 0 ? [inlineCode(through[0]!.text), text(' → ')] : []),
        inlineCode(name + (line.arguments ?? '')),
        ...(note ? [text(` (${note})`)] : []),
        ...(line.seen ? [text(`, seen with ${line.seen.share} of GPU time in ${line.seen.profile},`)] : []),
        ...when(line.when),
        ...place(line.at?.text),
        ...(isRepeat ? [text(', as above')] : isFolded ? [text(', which may run '), ...codes(leaves)] : []),
      ],
      items: [
        ...variants.map(([param, choices]) => ({words: [inlineCode(spellParam(param, choices))]})),
        ...(inner && !isRepeat && !isFolded ? toItems(inner, seen, depth - 1) : []),
      ],
    };
  });
}

function toNeedItem({test, when: condition, isPartial, message, isCertain, isBackward, at}: Need): Item {
  const said = message ? [text(`${test ? ': ' : ''}"${message}"`)] : test ? [] : [text('a check')];
  return {
    words: [
      ...(isBackward ? [text('backward: ')] : []),
      ...(isCertain ? [text('Refused: ')] : []),
      ...(test ? [inlineCode(test)] : []),
      ...said,
      ...when(condition),
      ...(isPartial ? [text(' in some cases')] : []),
      ...place(at.text),
    ],
  };
}

function describeLaunches(kernel: RefSymbol, questions: Questions): Item[] {
  const {index} = questions;
  const {terms} = index.dialectOf(kernel);
  const launches = index.launchesOf(kernel).map(({from, line, settings, definitions, threadsPerBlock, isAmbiguous}) => {
    const sizes = LAUNCH_SETTINGS.flatMap((name) => {
      const written = settings[name]?.text;
      const value = definitions.find((definition) => definition.name === written)?.text ?? written;
      const count =
        name === 'block' && threadsPerBlock && value !== `${threadsPerBlock}` ? ` = ${threadsPerBlock}` : '';
      return value && name !== 'stream' && value !== '0'
        ? `${(terms[name] ?? name).toLowerCase()} ${value}${count}`
        : [];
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
    ...entries.slice(0, MOST_LISTED).map((start) => ({
      words: [
        text('From Python: '),
        ...codes(
          symbolsOn(start)
            .slice(0, -1)
            .map((fn) => fn.op?.name ?? fn.qualified),
          ' → ',
        ),
      ],
    })),
  ];
}

/** An inherited method goes by the heir's name, unless the heir overrides it. */
function runningMethodsOf(type: RefSymbol, {index}: Questions): string[] {
  return methodsOf(type, index)
    .filter(({plan}) => plan !== undefined)
    .map(({qualified, scope}) => type.qualified + qualified.slice(scope.length));
}

function describeFacts(symbol: RefSymbol, questions: Questions, {isSummary}: Brevity): Item[] {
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
    ...fact('For what it runs, ask about', symbol.kind === 'class' ? runningMethodsOf(symbol, questions) : []),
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

/** How much to say. `depth` is how many calls deep the tree goes. */
export interface Brevity {
  depth: number;
  needs: number;
  /** Only the description's first paragraph is given. */
  isSummary?: boolean;
}

export function explain(
  questions: Questions,
  symbol: RefSymbol,
  outline: Outline | undefined,
  brevity: Brevity,
  hasValues?: boolean,
): Prose {
  const {index} = questions;
  const {lines = [], needs = [], terms = []} = outline ?? {};
  const section = (title: string, items: Item[]): Prose =>
    items.length > 0 ? [heading(4, title), ...list(items)] : [];
  const body = mapProse(symbol.doc?.body ?? [], (node) => (node.type === 'heading' ? {...node, depth: 4} : node));
  const hidden = needs.length - brevity.needs;
  const skipped = skippedFilesOf(index.reference);
  const isHost = symbol.role === 'host' && symbol.hasBody;
  return [
    heading(3, symbol.title),
    paragraph(text(`${symbol.role ?? symbol.kind}`), ...place(`${index.fileOf(symbol).path}:${symbol.line}`)),
    {type: 'code', lang: index.dialectOf(symbol).language, value: symbol.signature ?? symbol.name},
    ...(brevity.isSummary ? body.slice(0, 1) : body),
    ...list(describeFacts(symbol, questions, brevity)),
    ...section('Runs', toItems(lines, new Set(), brevity.depth)),
    ...(isHost && lines.length === 0 && !needs[0]?.isCertain
      ? [
          paragraph(
            text(
              hasValues && symbol.plan !== undefined
                ? 'With these values, nothing runs.'
                : 'It was not seen to run anything on the GPU.',
            ),
            ...(skipped.length > 0 ? [text(' What was skipped may hold more: '), ...codes(skipped), text('.')] : []),
          ),
        ]
      : []),
    ...section('Needs', [
      ...byCondition(needs.slice(0, brevity.needs)).flatMap(({when: condition, needs: own}): Item | Item[] =>
        condition ? {words: [text('when '), inlineCode(condition)], items: own.map(toNeedItem)} : own.map(toNeedItem),
      ),
      ...(hidden > 0 ? [{words: [text(`${hidden} more, deeper in its callees`)]}] : []),
    ]),
    ...(lines.length > 0 && terms.length > 0
      ? [paragraph(text('Its conditions test '), ...codes(terms.map(({name}) => name)), text('.'))]
      : []),
  ];
}
