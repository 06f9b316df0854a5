import {withBodies} from '../query/carriers.js';
import {compareText, groupBy, uniqueBy} from '../model/collections.js';
import {summaryOf} from '../model/doc.js';
import type {RefFile, RefSymbol} from '../model/reference.js';
import {toLinkList, type PageContext} from './context.js';
import {withFiles} from './map.js';
import type {Entry, LinkList, LinkTo, OpsPage} from './props.js';
import {symbolsOn} from '../query/python-paths.js';

/** Past this many, the rest are listed without their paths. */
const MAX_PATHS = 4;
const MAX_OTHERS = 200;

/** The Python functions and ops that lead to a kernel. */
export function toPaths(fn: RefSymbol, here: RefFile | undefined, context: PageContext): Entry['paths'] {
  const found = context.questions.paths.fromPython.get(fn) ?? [];
  // A direct launch is shown as a launch already.
  if (found.every(({length}) => length === 1)) return undefined;
  const ways = found.map(symbolsOn);
  const link = (symbol: RefSymbol): LinkTo => ({...context.linkTo(symbol, here), note: undefined});
  const endOf = (way: RefSymbol[]): LinkTo => link(way[0]!);
  // The ways to one kernel run together, and the part that they share is spelt out once.
  const seen = new Set<RefSymbol>();
  const stepsOf = (way: RefSymbol[]): LinkTo[] => {
    // An op often has the name of its function.
    const steps = way.slice(1, -1).filter((step, i) => step.name !== way[i]!.name);
    const joins = steps.findIndex((step) => seen.has(step));
    for (const step of way) seen.add(step);
    return (joins < 0 ? steps : steps.slice(0, joins + 1)).map(link);
  };
  return {
    title: 'From Python',
    rows: ways.slice(0, MAX_PATHS).map((way) => ({end: endOf(way), through: stepsOf(way)})),
    others: ways.length > MAX_PATHS ? toLinkList(ways.slice(MAX_PATHS).map(endOf), MAX_OTHERS) : undefined,
  };
}

/** What an op's entry says in place of its calls. */
export function toOpRelations(fn: RefSymbol, here: RefFile | undefined, context: PageContext): [string, LinkList][] {
  const {index} = context;
  const {name, implementations, isRegistration} = fn.op!;
  const list = (symbols: RefSymbol[]): LinkList => context.linksTo(symbols, index.fileOf(fn), here);
  const byKey = [...groupBy(implementations, ({key}) => key)].map(([key, own]): [string, LinkList] => [
    key ? `For ${key}` : 'Implemented by',
    list(index.symbolsAt(own.map(({symbol}) => symbol))),
  ]);
  const callers = isRegistration ? [...index.callsThrough(fn), ...index.callsTo(fn)].map(({from}) => from) : [];
  return [
    ...(fn.signature?.startsWith(name) ? [] : [['In Python', {links: [{text: name}]}] as [string, LinkList]]),
    ...byKey,
    ['Called by', list(callers)],
  ];
}

/** Undefined for a project with no ops. */
export function toOpsPage(context: PageContext): OpsPage | undefined {
  const ops = context.index.symbols.filter(({op, url}) => op && url);
  if (ops.length === 0) return undefined;
  const weightOf = (kernel: RefSymbol): number => (kernel.url ? context.landmarks.evidenceOf(kernel).weight : 0);
  const namesakes = groupBy(ops, ({op}) => op!.name);
  const rows = ops
    .map((op) => ({
      ...context.linkTo(op),
      text: op.op!.name,
      note: namesakes.get(op.op!.name)!.length > 1 ? context.index.fileOf(op).path : undefined,
      summary: summaryOf(op.doc?.body),
      kernels: withFiles(
        withBodies(
          op,
          (context.questions.paths.toKernels.get(op) ?? [])
            .map((start) => symbolsOn(start).at(-1)!)
            .filter(({kernel}) => !kernel?.isTrampoline)
            .sort((a, b) => weightOf(b) - weightOf(a)),
          context.questions,
        ),
        ({title}) => title,
        context,
      ),
    }))
    .sort((a, b) => compareText(a.text, b.text));
  return {
    title: 'Python ops',
    description: 'The functions that are bound to Python, and the kernels that each can launch.',
    crumbs: context.crumbsTo(''),
    // Those that launch nothing come last, and each name among them once.
    rows: [
      ...rows.filter(({kernels}) => kernels.links.length > 0),
      ...uniqueBy(
        rows.filter(({kernels}) => kernels.links.length === 0),
        ({text}) => text,
      ),
    ],
  };
}
