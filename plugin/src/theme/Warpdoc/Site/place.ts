/** Where the reader is on a page. It is kept in each entry of the browser's history, where it outlives a reload. */
export interface Place {
  /** From the page's title, since what stands above that on a phone comes back folded. */
  top: number;
  /** The positions of the open folds among all of the page's. */
  open: number[];
  /** How far the tables and listings with scroll bars of their own are scrolled, by their positions. */
  inner?: [position: number, left: number, top: number][];
}

const all = (selector: string): HTMLElement[] => Array.from(document.querySelectorAll<HTMLElement>(selector));
/** A list with "and 21 more" is a fold too. */
const folds = (): HTMLElement[] => all('.wd details, .wd [data-wd-open]');
const scrollers = (): HTMLElement[] => all('.wd-scroll, .wd-source');
const isOpen = (fold: HTMLElement): boolean =>
  fold instanceof HTMLDetailsElement ? fold.open : fold.dataset.wdOpen === 'true';

const titleTop = (): number =>
  Math.round((document.querySelector('.wd h1')?.getBoundingClientRect().top ?? -scrollY) + scrollY);

/** How far the window is scrolled at a place. */
export function scrollOf({top}: Place): number {
  return Math.max(0, top + titleTop());
}

export function readPlace(): Place {
  return {
    top: scrollY - titleTop(),
    open: folds().flatMap((fold, i) => (isOpen(fold) ? i : [])),
    inner: scrollers().flatMap(({scrollLeft, scrollTop}, i): NonNullable<Place['inner']> =>
      scrollLeft || scrollTop ? [[i, scrollLeft, scrollTop]] : [],
    ),
  };
}

/** Goes as near to the place as the page allows so far. */
export default function goTo(place: Place): void {
  const {open, inner = []} = place;
  folds().forEach((fold, i) => {
    if (isOpen(fold) === open.includes(i)) return;
    if (fold instanceof HTMLDetailsElement) fold.open = open.includes(i);
    else if (!isOpen(fold)) fold.querySelector('button')?.click();
  });
  const boxes = inner.length > 0 ? scrollers() : [];
  for (const [i, left, down] of inner) boxes[i]?.scrollTo(left, down);
  scrollTo({top: scrollOf(place), behavior: 'instant'});
}
