import {agreed, compareNaturally, groupBy, unique, uniqueBy} from '../model/collections.js';
import type {RefArgument, RefFile, RefInstance, RefSymbol} from '../model/reference.js';
import {partNamesOf, partOf, templateOf} from '../query/columns.js';
import type {Way} from '../query/questions.js';
import {choicesOf} from '../query/ways.js';
import type {PageContext} from './context.js';
import type {VariantCell, VariantColumn, Variants} from './props.js';

/** Past this many, a page lists only their value sets. The model has them all. */
const MAX_ROWS = 512;

const LAUNCHER = 'Launcher';
const ALSO_USES = 'Also uses';

type Column = [title: string, cells: VariantCell[]];

/** "1,024" is one number. */
const ungrouped = (text: string): string => (/^[\d,]+$/.test(text) ? text.replaceAll(',', '') : text);

function argumentColumns(title: string, args: RefArgument[], toCell: (arg: RefArgument) => VariantCell): Column[] {
  const names = partNamesOf(args);
  if (names.length === 0) return [[title, args.map(toCell)]];
  return [
    [title, args.map((arg) => toCell({...arg, text: templateOf(arg), isOpen: undefined}))],
    ...names.map((name): Column => [name, args.map((arg) => toCell(partOf(arg, name)))]),
  ];
}

function factColumns(instances: RefInstance[]): Column[] {
  const common = instances[0]!.uses?.filter((feature) => instances.every(({uses}) => uses?.includes(feature) ?? true));
  const facts: [string, (instance: RefInstance) => string | undefined][] = [
    ['Threads', ({threadsPerBlock}) => threadsPerBlock?.toString()],
    ['Shared bytes', ({sharedBytes}) => sharedBytes?.toLocaleString('en-US')],
    [ALSO_USES, ({uses}) => uses && (uses.filter((feature) => !common?.includes(feature)).join(', ') || 'nothing')],
  ];
  return facts
    .map(([title, textOf]): [string, (string | undefined)[]] => [title, instances.map(textOf)])
    .filter(([title, texts]) => unique(texts.filter(Boolean)).length > (title === 'Threads' ? 0 : 1))
    .map(([title, texts]) => [
      title,
      texts.map((text) => ({text: text ?? 'not known', isOpen: text ? undefined : true})),
    ]);
}

function spellSomeUse(cells: VariantCell[]): string {
  const features = cells.flatMap(({text, isOpen}) => (isOpen || text === 'nothing' ? [] : text.split(', ')));
  return `${unique(features).join(', ')}, in some variants`;
}

function launcherColumn(
  instances: RefInstance[],
  ways: Way[],
  here: RefFile | undefined,
  context: PageContext,
): Column[] {
  const byArguments = groupBy(ways, (way) => `${way.arguments}`);
  const cells = instances.map(({args}): VariantCell => {
    const [first, ...others] = unique(byArguments.get(`${args.map(({text}) => text)}`)?.map(({from}) => from) ?? []);
    if (!first) return {text: 'none found', isOpen: true};
    const {text, href} = context.linkTo(first, here);
    return {text: others.length > 0 ? `${text} and ${others.length} more` : text, href};
  });
  return cells.every(({isOpen}) => isOpen) ? [] : [[LAUNCHER, cells]];
}

export function toVariants(kernel: RefSymbol, here: RefFile | undefined, context: PageContext): Variants | undefined {
  const {templateParams, instances: found} = kernel.kernel!;
  const hasMoreInstances = kernel.gaps?.some(({fact}) => fact === 'instances') || undefined;
  if (found.length === 0) return undefined;
  const keyOf = ({args}: RefInstance): string => args.map(({text}) => text).join();
  const instances = found.toSorted((a, b) => compareNaturally(keyOf(a), keyOf(b)));
  const toCell = ({text, isOpen, symbol}: RefArgument): VariantCell => ({
    text: text || 'none',
    isOpen,
    href: symbol === undefined ? undefined : context.linkTo(context.index.symbol(symbol), here).href,
  });
  const ofArguments = instances[0]!.args.flatMap((_, i) =>
    argumentColumns(
      templateParams[i] || `Argument ${i + 1}`,
      instances.map(({args}) => args[i]!),
      toCell,
    ),
  );
  // A kernel's `Threads` may well be one of its arguments.
  const textsOf = ([, cells]: Column): string => `${cells.map(({text}) => text)}`;
  const isNews = (fact: Column): boolean =>
    instances.length < 2 || !ofArguments.some((own) => textsOf(own) === textsOf(fact));
  const ways = context.questions.waysTo(kernel);
  const choices = choicesOf(kernel, ways);
  const columns = [
    ...ofArguments,
    ...factColumns(instances).filter(isNews),
    ...launcherColumn(instances, ways, here, context),
  ].map(([title, cells], i): VariantColumn => {
    const values = uniqueBy(cells, ({text}) => text).sort((a, b) =>
      compareNaturally(ungrouped(a.text), ungrouped(b.text)),
    );
    const rows = cells.slice(0, MAX_ROWS).map(({text}) => values.findIndex((value) => value.text === text));
    return {
      title,
      values,
      choices:
        i < ofArguments.length
          ? agreed(choices.flatMap((own) => (own.title === title ? [own.choices] : [])))
          : undefined,
      summary: title === ALSO_USES ? spellSomeUse(values) : undefined,
      rows: values.length > 1 ? rows : undefined,
      isFact: i >= ofArguments.length || undefined,
      isOfRows: title === LAUNCHER || undefined,
    };
  });
  return {count: instances.length, columns, isPartial: hasMoreInstances};
}
