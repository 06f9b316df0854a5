/** What the fingerprints show: code that differs, names that mean something else, and launches that are fed otherwise. */
import {groupBy, unique, uniqueBy} from '../../model/collections.js';
import {shortNameOf} from '../../model/ids.js';
import type {ModelPiece, ModelSymbol} from '../../model/types.js';
import {differenceOf, subjectOf, type Change, type Detail, type Place} from './change.js';
import type {Hit} from './graph.js';
import {changedLines, SKIPPED} from './lines.js';
import type {Side, Sides} from './side.js';

/** A change, with the pieces that it lies in on each side. */
export interface Located {
  change: Change;
  old: ModelPiece[];
  current: ModelPiece[];
}

/** The functions within a class or a file, which have rows of their own. One may share its line with what holds it. */
function functionsIn({graph}: Side, {file, lines: [first, last]}: Pick<ModelPiece, 'file' | 'lines'>): ModelPiece[] {
  return graph.pieces.filter(
    (piece) =>
      piece.file === file &&
      first < piece.lines[0] &&
      piece.lines[1] <= last &&
      graph.symbolOf(piece)?.kind === 'function',
  );
}

export function linesIn({change, old, current}: Located, sides: Sides): string[] | undefined {
  if (!sides.old.reference || !sides.current.reference) return undefined;
  const {kind, file} = subjectOf(change);
  const textOf = (side: Side, pieces: ModelPiece[], isWhole: boolean): string[] =>
    uniqueBy(
      pieces.filter(({flag}) => !flag),
      ({lines}) => `${lines}`,
    ).flatMap((piece) => side.bareLinesOf(piece, isWhole ? [] : functionsIn(side, piece)));
  const compare = (isWhole: boolean): string[] =>
    changedLines(textOf(sides.old, old, isWhole), textOf(sides.current, current, isWhole));
  const own = compare(kind !== 'class');
  if (kind !== 'file') return own.length > 0 ? own : compare(true);
  const whole = {file, lines: [0, Infinity] as [number, number]};
  const [was, is] = [sides.old, sides.current].map((side) =>
    side.bareLinesOf({file, lines: [1, Infinity]}, functionsIn(side, whole)),
  ) as [string[], string[]];
  const countIn = (text: string[], line: string): number =>
    text.filter((other) => other.trim() === line.slice(1).trim()).length;
  // Only the `if` above a statement may differ. And once `model = first()` is deleted, a later `model = second()` is the
  // declaration, and has not gone.
  const isStill = (line: string): boolean => line === SKIPPED || countIn(was, line) === countIn(is, line);
  const wider = own.every(isStill) ? changedLines(was, is) : [];
  return wider.length > 0 ? wider : own;
}

/** After an edit to an `#include`, a `using` or an import, the same words lead to other symbols. */
export function compareMeanings(
  before: ModelSymbol,
  after: ModelSymbol,
  {old, current, successors, lasting}: Sides,
): Detail[] {
  const [was, is] = [old.graph.pieceOf(before), current.graph.pieceOf(after)];
  if (!was?.uses || !is?.uses || was.hash !== is.hash) return [];
  // A function also rests on those that set its variables, which it does not name.
  const words = current.linesOf(is)?.join(' ').split(/\W+/);
  const isNamed = ({role, name}: ModelSymbol): boolean =>
    role !== 'host' || !words || words.includes(shortNameOf(name));
  const namedBy = ({graph}: Side, piece: ModelPiece): ModelSymbol[] =>
    graph
      .usedBy(piece)
      .flatMap((used) => graph.symbolOf(used) ?? [])
      .filter((one) => after.role !== 'host' || isNamed(one));
  const spell = ({name, file}: ModelSymbol): string => `${name} in ${file}`;
  const [olds, news] = [namedBy(old, was), namedBy(current, is)];
  // A symbol that comes or goes is a change of its own, which reaches this one.
  if (!olds.every(({id}) => successors.has(id)) || !news.every(({id}) => lasting.has(id))) return [];
  // So is one that is renamed.
  const spellAll = (symbols: ModelSymbol[]): string[] =>
    symbols.filter(({id, name}) => shortNameOf(lasting.get(id)!.name) === shortNameOf(name)).map(spell);
  return differenceOf('meaning', spellAll(olds.map(({id}) => successors.get(id)!)), spellAll(news));
}

const isLoose = ({symbol, runs, hash}: ModelPiece): boolean => !symbol && runs === undefined && hash !== '';

/** One change for each file whose code outside all declarations differs. */
export function compareFiles({old, current, compares}: Sides): Located[] {
  if (!compares('pieces')) return [];
  const [olds, news] = [old, current].map(({graph}) => groupBy(graph.pieces.filter(isLoose), ({file}) => file));
  const [oldFiles, newFiles] = [old, current].map(({graph}) => new Set(graph.pieces.map(({file}) => file)));
  const urls = new Map(current.model.files.map(({path, url}) => [path, url]));
  return unique([...newFiles!, ...oldFiles!]).flatMap((path): Located[] => {
    const url = urls.get(path);
    const [was, is] = [olds!.get(path) ?? [], news!.get(path) ?? []];
    // A file that comes, goes or moves is told by its symbols.
    const isLasting = (oldFiles!.has(path) && newFiles!.has(path)) || [...was, ...is].some(({flag}) => flag);
    if (!isLasting || was.map(({hash}) => hash).join() === is.map(({hash}) => hash).join()) return [];
    const without = (ours: ModelPiece[], theirs: ModelPiece[]): ModelPiece[] => {
      const rest = groupBy(theirs, ({hash}) => hash);
      return ours.filter(({hash}) => !rest.get(hash)?.pop());
    };
    const [gone, come] = [without(was, is), without(is, was)];
    const isReordered = gone.length + come.length === 0;
    const moved = (ours: ModelPiece[], theirs: ModelPiece[]): ModelPiece[] =>
      ours.filter(({hash}, i) => hash !== theirs[i]!.hash);
    const pieces = isReordered ? {old: moved(was, is), current: moved(is, was)} : {old: gone, current: come};
    const placeOf = ([first]: ModelPiece[]): Place => ({
      id: path,
      kind: 'file',
      name: path,
      file: path,
      line: first?.lines[0] ?? 1,
      url,
    });
    const flagsIn = (own: ModelPiece[]): string[] => own.flatMap(({flag, hash}) => (flag ? hash : []));
    const details = differenceOf('directives', flagsIn(gone), flagsIn(come));
    if (isReordered && is.every(({flag}) => flag)) return [];
    const untraced = [...pieces.old, ...pieces.current].some((piece) => piece.untraced) || undefined;
    return [
      {
        ...pieces,
        change: {
          before: placeOf(pieces.old),
          after: placeOf(pieces.current),
          what: [details.length > 0 ? 'directives' : 'body'],
          details,
          untraced,
        },
      },
    ];
  });
}

/** Whether a file's change is only the `m.def(...)` of ops that come or go, which have rows of their own. */
export function onlyBinds({after, lines = []}: Change, {old, current, successors, lasting}: Sides): boolean {
  if (after?.kind !== 'file' || lines.length === 0) return false;
  const bindingsIn = (side: Side, kept: {has(id: string): boolean}, sign: string): string[] =>
    side.model.symbols
      .filter(({op, id, file}) => op && file === after.file && !kept.has(id))
      .flatMap((op) => side.codeOf(op) ?? [])
      .filter((code) => code.split(';').length <= 2)
      .flatMap((code) => code.split('\n').map((line) => sign + line.trim()));
  const told = new Set([SKIPPED, ...bindingsIn(old, successors, '-'), ...bindingsIn(current, lasting, '+')]);
  return lines.every((line) => told.has(line) || told.has(line[0] + line.slice(1).trim()));
}

/** The launches and calls of one function, or of a file's top level. */
function sitesOf({graph}: Side, {kind, id}: Place): ModelPiece[] {
  const piece = graph.pieceOf({id});
  return kind === 'file'
    ? graph.sites.filter(({from, file}) => from === undefined && file === id)
    : piece
      ? graph.sitesIn(piece)
      : [];
}

/** The kernels whose launches a function now feeds otherwise, or reaches in another order. */
export function compareSites({before, after}: Change, {old, current, successors, compares}: Sides): Hit[] {
  if (!before || !after || !compares('pieces')) return [];
  const news = sitesOf(current, after);
  const targetIn = ({graph}: Side, site: ModelPiece): string | undefined => graph.targetOf(site)?.symbol;
  const olds = new Map(sitesOf(old, before).map((site) => [successors.get(targetIn(old, site) ?? '')?.id, site]));
  const kept = news.filter((site) => olds.has(targetIn(current, site)));
  const order = [...olds.keys()].filter((id) => kept.some((site) => targetIn(current, site) === id));
  const changed = news.filter(
    (site) =>
      olds.get(targetIn(current, site))?.hash !== site.hash || order[kept.indexOf(site)] !== targetIn(current, site),
  );
  const gone = [...olds].flatMap(([id, site]) => (order.includes(id) ? [] : old.graph.hitsOf(site)));
  return [
    ...changed.flatMap((site) => current.graph.hitsOf(site)),
    ...gone.flatMap((hit) => (successors.has(hit.kernel.id) ? {...hit, kernel: successors.get(hit.kernel.id)!} : [])),
  ];
}

/** The kernels that a function or a file's top level may run. */
export function kernelsRunBy(place: Place, side: Side): ModelSymbol[] {
  return unique(sitesOf(side, place).flatMap((site) => side.graph.kernelsUnder(side.graph.targetOf(site))));
}
