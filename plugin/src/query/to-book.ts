/** Gathers the plans of a reference with the names, links and timings that a tree shows. */
import {highest} from '../model/collections.js';
import {allSteps} from '../model/plans.js';
import type {ReferenceIndex} from '../model/reference-index.js';
import type {RefFile, RefSymbol} from '../model/reference.js';
import {Book, type BookData, type BookSymbol, type Named, type Seen} from './book.js';
import {columnsOf} from './columns.js';
import {shareOf, spellProfile, spellShare, sumUp, type Measured, type Timings} from './timings.js';

/** How symbols and files are named and linked. */
export interface Naming {
  hrefOf(symbol: RefSymbol): string | undefined;
  nameOf(file: RefFile): Named;
}

function seenIn(kernel: RefSymbol, timings: Timings): Pick<BookSymbol, 'seen' | 'seenVariants'> {
  const peak = timings.peakOf(kernel);
  if (!peak) return {};
  const toSeen = (own: Measured): Seen => ({share: spellShare(shareOf(own)), profile: spellProfile(own.profile)});
  const all = timings.of(kernel);
  if (all.some((own) => own.timings.some(({variant}) => variant === undefined))) return {seen: toSeen(peak)};
  const variants = kernel.kernel!.instances.flatMap(({args}, i) => {
    const runs = all.map(({profile, timings: own}) =>
      sumUp(
        profile,
        own.filter(({variant}) => variant === i),
      ),
    );
    const [most] = highest(runs, shareOf);
    const key = `<${args.map(({text}) => text)}>`;
    return most!.calls === 0 && args.some(({isOpen}) => isOpen)
      ? []
      : [[key, most!.calls > 0 ? toSeen(most!) : null] as const];
  });
  return {seen: toSeen(peak), seenVariants: Object.fromEntries(variants)};
}

export function toBook(index: ReferenceIndex, timings: Timings, {hrefOf, nameOf}: Naming): Book {
  const {plans} = index.reference;
  const data: BookData = {plans, symbols: {}, files: {}};
  const addSymbol = (key: number): void => {
    const symbol = index.symbol(key);
    const owner = index.ownerOf(symbol);
    const isMethod = owner?.kind === 'class' && !symbol.kernel;
    data.symbols[key] ??= {
      text: isMethod ? `${owner.name}${index.dialectOf(symbol).separator}${symbol.name}` : symbol.title,
      href: hrefOf(symbol),
      params: symbol.kernel?.templateParams ?? symbol.params?.map(({name}) => name) ?? [],
      columns:
        symbol.kernel?.templateParams.length || symbol.kernel?.instances.length ? columnsOf(symbol.kernel) : undefined,
      size: symbol.kernel && symbol.lines[1] - symbol.lines[0] + 1,
      ...seenIn(symbol, timings),
    };
  };
  for (const {symbol, steps} of plans) {
    addSymbol(symbol);
    for (const step of allSteps(steps)) {
      if (step.kind === 'launch') addSymbol(step.kernel);
      if ('at' in step) data.files[step.at.file] ??= nameOf(index.fileOf(step.at));
    }
  }
  return new Book(data);
}
