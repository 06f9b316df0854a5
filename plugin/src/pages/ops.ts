import {withBodies} from '../query/carriers.js';
import {compareText, groupBy, uniqueBy} from '../model/collections.js';
import {summaryOf} from '../model/doc.js';
import type {RefFile, RefSymbol} from '../model/reference.js';
import {toLinkList, type PageContext} from './context.js';
import {withFiles} from './map.js';
import type {LinkList, OpsPage} from './props.js';
import {symbolsOn} from '../query/python-paths.js';

/** What an op's entry says in place of its calls. */
export function toOpRelations(fn: RefSymbol, here: RefFile | undefined, context: PageContext): [string, LinkList][] {
  const {index} = context;
  const {fullName: name, implementations, isRegistration} = fn.op!;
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

/** An op with no kernel of the project's may still run a library's, such as CUB's sort. */
function libraryCallsOf({plan}: RefSymbol, {questions}: PageContext): LinkList {
  return toLinkList(plan === undefined ? [] : questions.book.leavesOf(plan).map((text) => ({text})));
}

/** Undefined for a project with no ops. */
export function toOpsPage(context: PageContext): OpsPage | undefined {
  const ops = context.index.symbols.filter(({op, url}) => op && url);
  if (ops.length === 0) return undefined;
  const weightOf = (kernel: RefSymbol): number => (kernel.url ? context.landmarks.evidenceOf(kernel).weight : 0);
  const namesakes = groupBy(ops, ({op}) => op!.fullName);
  const rows = ops
    .map((op) => ({
      ...context.linkTo(op),
      text: op.op!.fullName,
      note: namesakes.get(op.op!.fullName)!.length > 1 ? context.index.fileOf(op).path : undefined,
      summary: summaryOf(op.doc?.body) === op.name ? '' : summaryOf(op.doc?.body),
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
    .map((row, i) => (row.kernels.links.length > 0 ? row : {...row, kernels: libraryCallsOf(ops[i]!, context)}))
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
