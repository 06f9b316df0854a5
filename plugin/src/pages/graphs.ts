import {unique} from '../model/collections.js';
import {fileNameOf} from '../model/ids.js';
import {isScript, type RefFile, type RefSymbol} from '../model/reference.js';
import type {PageContext} from './context.js';
import {place} from './layout.js';
import type {Graph, LinkTo} from './props.js';

type Tone = Graph['nodes'][number]['tone'];

const MAX_SOURCES = 5;
const MAX_TARGETS = 12;
const MAX_LABEL = 30;

/** Of the 12px monospace font that nodes use. */
const CHARACTER_WIDTH = 7.3;

/** Collects nodes and arrows. */
class Drawing<N> {
  private readonly nodes = new Map<N | string, LinkTo & {tone: Tone}>();
  private readonly arrows: [from: N | string, to: N | string, isDashed?: boolean][] = [];

  constructor(private readonly describe: (node: N) => LinkTo & {tone: Tone}) {}

  /** Adds the first `limit` nodes, and for the rest one node with their count, joined to `center`. */
  add(nodes: N[], limit: number, side: 'before' | 'after', center: N): void {
    for (const node of [center, ...nodes.slice(0, limit)]) this.nodes.set(node, this.describe(node));
    if (nodes.length <= limit) return;
    this.nodes.set(side, {text: `${nodes.length - limit} more`, tone: 'more'});
    this.arrows.push(side === 'before' ? [side, center, true] : [center, side, true]);
  }

  join(from: N, to: N, isDashed?: boolean): void {
    if (this.nodes.has(from) && this.nodes.has(to) && from !== to) this.arrows.push([from, to, isDashed]);
  }

  draw(): Graph {
    const ids = new Map([...this.nodes.keys()].map((node, i) => [node, i]));
    const labels = [...this.nodes.values()].map((node) => ({
      ...node,
      text: node.text.length > MAX_LABEL ? `${node.text.slice(0, MAX_LABEL - 1)}…` : node.text,
      note: node.text,
    }));
    const placed = place(
      labels.map(({text}) => Math.ceil(text.length * CHARACTER_WIDTH) + 20),
      this.arrows.map(([from, to, isDashed]) => [ids.get(from)!, ids.get(to)!, isDashed]),
    );
    return {...placed, nodes: labels.map((label, i) => ({...label, ...placed.nodes[i]!}))};
  }
}

/** From a kernel's launchers, through it, to the functions that it reaches. */
export function drawKernel(kernel: RefSymbol, here: RefFile | undefined, context: PageContext): Graph | undefined {
  const launchers = unique(context.index.launchesOf(kernel).map(({from}) => from));
  const reached = context.reachedFrom(kernel);
  if (launchers.length + reached.size === 0) return undefined;
  const drawing = new Drawing<RefSymbol>((fn) => ({
    ...context.linkTo(fn, here),
    tone: fn.role === 'kernel' ? 'kernel' : fn.role === 'host' || isScript(fn) ? 'host' : 'device',
  }));
  drawing.add(launchers, MAX_SOURCES, 'before', kernel);
  drawing.add([...reached], MAX_TARGETS, 'after', kernel);
  for (const launcher of launchers) drawing.join(launcher, kernel);
  for (const from of [kernel, ...reached])
    for (const {to, isReference, isAmbiguous} of context.index.callsFrom(from))
      if (!isAmbiguous && reached.has(to)) drawing.join(from, to, isReference);
  return drawing.draw();
}

/** The files that include this one, and those that it includes. */
export function drawFile(file: RefFile, context: PageContext): Graph | undefined {
  const includers = context.includers.get(file) ?? [];
  const included = context.index.includedBy(file);
  if (includers.length + included.length === 0) return undefined;
  const drawing = new Drawing<RefFile>((other) => ({
    text: fileNameOf(other.path),
    href: other === file ? undefined : context.linkToFile(other).href,
    tone: other === file ? 'kernel' : 'host',
  }));
  drawing.add(includers, MAX_SOURCES + 3, 'before', file);
  drawing.add(included, MAX_TARGETS, 'after', file);
  for (const includer of includers) drawing.join(includer, file);
  for (const other of included) drawing.join(file, other);
  return drawing.draw();
}
