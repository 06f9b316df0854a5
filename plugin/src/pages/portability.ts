import {groupBy, highest, unique} from '../model/collections.js';
import {plural} from '../model/diagnostics.js';
import type {ReferenceIndex} from '../model/reference-index.js';
import {unnumberedTitleOf, type RefSymbol} from '../model/reference.js';
import type {DialectId} from '../model/types.js';
import {toOperationRows, type OperationRow} from '../portability/table.js';
import {areOtherPasses, passOf} from '../portability/words.js';
import {type PageContext} from './context.js';
import {withFiles} from './map.js';
import type {LinkList, PortabilityPage} from './props.js';

const MAX_VARIANTS = 3;
/** With a smaller share of rows in two back ends, the back ends do different work, and the page would be all false gaps. */
const LEAST_PAIRED = 0.1;

/** Only twins that are written in the same words, as CUDA and HIP ones are, can be compared. */
function differsFromTwin(kernel: RefSymbol, index: ReferenceIndex): boolean {
  const {family} = index.dialectOf(kernel);
  return index
    .symbolsAt(kernel.kernel!.twins)
    .some(
      (twin) =>
        family !== undefined &&
        family === index.dialectOf(twin).family &&
        twin.kernel!.signatureKey !== kernel.kernel!.signatureKey,
    );
}

/** How alike two operations' names are, from 0 to 1, by the words that they share. */
function likeness(a: string, b: string): number {
  if (areOtherPasses(a, b)) return 0;
  const [ours, theirs] = [a, b].map((name) => name.split('_').filter((word) => !passOf(word))) as [string[], string[]];
  return (
    ours.filter((word) => theirs.includes(word)).length /
    Math.min(unique([...ours, ...theirs]).length, 2 * Math.min(ours.length, theirs.length) + 1)
  );
}

/** Undefined for a project with one back end, or with back ends that have hardly anything in common. */
export function toPortabilityPage(context: PageContext): PortabilityPage | undefined {
  const {index} = context;
  const {backEnds: all, rows} = toOperationRows(index);
  const countIn = (id: DialectId): number =>
    rows.filter(({kernels, borrowed}) => [...kernels, ...borrowed].some(({dialect}) => dialect === id)).length;
  // The fullest back end comes first, since a narrow screen shows few of them.
  const backEnds = all.toSorted((a, b) => countIn(b) - countIn(a));
  const paired = rows.filter(({missing}) => backEnds.length - missing.length > 1);
  if (backEnds.length < 2 || paired.length < rows.length * LEAST_PAIRED) return undefined;
  const list = (kernels: RefSymbol[]): LinkList => withFiles(kernels, unnumberedTitleOf, context, MAX_VARIANTS);
  const toCell = (row: OperationRow, backEnd: DialectId): PortabilityPage['rows'][number]['cells'][number] => {
    const own = (kernels: RefSymbol[]): RefSymbol[] => kernels.filter(({dialect}) => dialect === backEnd);
    const handler = row.handlers.get(backEnd);
    // What an enumerator or an op leads to is seen in the code, and needs no "probably".
    const sure = row.selector ? [...own(row.borrowed), ...own(row.kernels)] : own(row.kernels);
    if (sure.length > 0) {
      const differing = own(row.kernels).find((kernel) => differsFromTwin(kernel, index));
      return {
        kernels: list(sure),
        handler: handler && context.linkTo(handler),
        signature: differing?.params!.map(({type = '', name}) => `${type} ${name}`.trim()).join(', '),
      };
    }
    if (handler) return {kernels: list([]), handler: context.linkTo(handler), match: 'host'};
    if (own(row.borrowed).length > 0) return {kernels: list(own(row.borrowed)), match: 'generic'};
    const near = rows.filter(
      (other) => !row.selector && likeness(row.name, other.name) >= 1 / 3 && own(other.kernels).length > 0,
    );
    return {
      kernels: list(
        highest(near, (other) => likeness(row.name, other.name)).flatMap((other) => own(other.kernels)[0]!),
      ),
      match: 'none',
    };
  };
  const example = rows.find(({selector}) => selector)?.selector;
  const placed = new Set(rows.flatMap(({kernels}) => kernels));
  const others = index.symbols.filter(
    (symbol) =>
      symbol.kernel && symbol.url && !symbol.isDeclaration && !index.dialectOf(symbol).isHost && !placed.has(symbol),
  );
  const {unread} = index.reference;
  const languages = unique(unread.map(({language}) => language));
  return {
    title: 'Portability',
    description: example
      ? `Each row is an enumerator or an op, such as ${example}, with the kernels that it leads to in each back end.`
      : 'Each operation across the back ends, with all its variants. They are found by name, so check a gap before you fill it.',
    crumbs: context.crumbsTo(''),
    unread:
      languages.length > 0
        ? `Not read, and so not shown: ${plural(unique(unread.map(({file}) => file)).length, 'file')} in ${languages.join(', ')}.`
        : undefined,
    backEnds: backEnds.map((id) => ({id, label: index.dialectOf({dialect: id}).label, count: countIn(id)})),
    rows: rows.map((row) => ({name: row.name, cells: backEnds.map((id) => toCell(row, id))})),
    others: Array.from(
      groupBy(others, ({dialect}) => dialect),
      ([dialect, own]) => ({label: index.dialectOf({dialect}).label, kernels: list(own)}),
    ),
  };
}
