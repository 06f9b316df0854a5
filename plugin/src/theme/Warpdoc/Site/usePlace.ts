import {useEffect} from 'react';
import {useHistory, useLocation} from '@docusaurus/router';
import findMovedEntry from '@theme/Warpdoc/Site/findMovedEntry';

/** What is kept in each entry of the browser's history, where it outlives a reload. */
interface Place {
  top: number;
  /** The positions of the open folds among all of the page's. */
  open: number[];
}

/** Safari allows a hundred changes of the history in ten seconds. */
const SAVE_DELAY_MS = 150;
/** Folds and the source view take their room over the first frames. */
const SETTLING_MS = 600;
const READER_ACTS = ['wheel', 'touchstart', 'pointerdown', 'keydown'];

let hasReturned = false;

/** Whether the reader came back to this page, and so wants their own place and not its anchor. */
export function isReturning(): boolean {
  return hasReturned;
}

const allFolds = (): HTMLDetailsElement[] => Array.from(document.querySelectorAll<HTMLDetailsElement>('.wd details'));

function restore({top, open}: Place, signal: AbortSignal): void {
  let end = performance.now() + SETTLING_MS;
  for (const act of READER_ACTS) addEventListener(act, () => (end = 0), {signal, passive: true});
  const settle = (): void => {
    if (signal.aborted || performance.now() > end) return;
    allFolds().forEach((fold, i) => (fold.open = open.includes(i)));
    scrollTo({top, behavior: 'instant'});
    requestAnimationFrame(settle);
  };
  settle();
}

/** Back and reload return to where the reader was, with the same folds open. Docusaurus alone goes to the anchor. */
export default function usePlace(): void {
  const location = useLocation();
  const history = useHistory();
  useEffect(() => {
    const control = new AbortController();
    const {signal} = control;
    const place = (window.history.state as {wdPlace?: Place} | null)?.wdPlace;
    hasReturned = place !== undefined;
    if (place) restore(place, signal);
    // `:target` does not follow the router.
    const target = document.getElementById(location.hash.slice(1));
    // An overload's anchor changes with its parameters.
    const moved = !target && location.hash && findMovedEntry(location.hash.slice(1));
    if (moved) history.replace({...location, hash: `#${moved}`});
    target?.setAttribute('data-wd-target', '');
    const {href} = window.location;
    const save = (): void => {
      if (signal.aborted || window.location.href !== href) return;
      const open = allFolds().flatMap((fold, i) => (fold.open ? i : []));
      window.history.replaceState({...window.history.state, wdPlace: {top: scrollY, open} satisfies Place}, '');
    };
    let timer: number | undefined;
    const saveSoon = (): void => {
      clearTimeout(timer);
      timer = window.setTimeout(save, SAVE_DELAY_MS);
    };
    for (const event of ['scroll', 'toggle']) addEventListener(event, saveSoon, {signal, capture: true, passive: true});
    for (const event of ['click', 'beforeunload']) addEventListener(event, save, {signal, capture: true});
    const stopListening = history.listen(() => {
      hasReturned = false;
      clearTimeout(timer);
    });
    return () => {
      control.abort();
      stopListening();
      target?.removeAttribute('data-wd-target');
    };
  }, [location, history]);
}
