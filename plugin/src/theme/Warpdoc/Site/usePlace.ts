import {useEffect} from 'react';
import {useHistory, useLocation} from '@docusaurus/router';
import useDocusaurusContext from '@docusaurus/useDocusaurusContext';
import findMovedEntry from '@theme/Warpdoc/Site/findMovedEntry';
import goTo, {readPlace, scrollOf, type Place} from '@theme/Warpdoc/Site/place';
import {isDownloading} from '@theme/Warpdoc/Site/useData';

/** Safari allows a hundred changes of the history in ten seconds. */
const SAVE_DELAY_MS = 150;
/** A page has settled once it has kept its height for so many frames, with nothing left to download. */
const QUIET_FRAMES = 30;
const READER_ACTS = ['wheel', 'touchstart', 'pointerdown', 'keydown'];

let hasReturned = false;
let isRestoring = false;

/** Whether the reader came back to this page, and so wants their own place and not its anchor. */
export function isReturning(): boolean {
  return hasReturned;
}

/** Folds, lists and results take their room bit by bit, so the place is held until the page settles or the reader acts. */
function restore(place: Place, signal: AbortSignal): void {
  let [height, quiet] = [0, 0];
  isRestoring = true;
  for (const act of READER_ACTS) addEventListener(act, () => (isRestoring = false), {signal, passive: true});
  const settle = (): void => {
    if (signal.aborted || !isRestoring) return;
    const {scrollHeight} = document.documentElement;
    const top = scrollOf(place);
    const isThere = Math.abs(scrollY - top) < 2;
    // Dragging the scroll bar fires no event but `scroll`.
    const hasLeft =
      quiet > QUIET_FRAMES / 3 && scrollHeight === height && scrollHeight - innerHeight >= top && !isThere;
    if (!hasLeft) goTo(place);
    quiet = scrollHeight === height ? quiet + 1 : 0;
    height = scrollHeight;
    isRestoring = !hasLeft && (quiet < QUIET_FRAMES || isDownloading());
    requestAnimationFrame(settle);
  };
  settle();
}

/**
 * Pages are folders, so most hosts redirect an address with no slash at its end, and a redirect wipes the history's
 * state. The site's own links, as in its navbar, may lack that slash.
 */
function endAddressInSlash(): void {
  const {pathname, search, hash} = window.location;
  if (!/(\/|\.html)$/.test(pathname))
    window.history.replaceState(window.history.state, '', `${pathname}/${search}${hash}`);
}

/** Back and reload return to where the reader was, with the same folds open. Docusaurus alone goes to the anchor. */
export default function usePlace(): void {
  const location = useLocation();
  const history = useHistory();
  const {trailingSlash} = useDocusaurusContext().siteConfig;
  useEffect(() => {
    const control = new AbortController();
    const {signal} = control;
    if (trailingSlash !== false) endAddressInSlash();
    const place = (window.history.state as {wdPlace?: Place} | null)?.wdPlace;
    hasReturned = place !== undefined;
    if (place) restore(place, signal);
    // `:target` does not follow the router.
    const target = document.getElementById(location.hash.slice(1));
    // An overload's anchor changes with its parameters.
    const moved = !target && location.hash && findMovedEntry(location.hash.slice(1));
    if (moved) history.replace({...location, hash: `#${moved}`});
    target?.setAttribute('data-wd-target', '');
    // On a very long page, a member lies in its class's fold.
    const fold = target?.closest('details:not([open])');
    fold?.setAttribute('open', '');
    if (fold && !place) target!.scrollIntoView();
    const {href} = window.location;
    const save = (): void => {
      if (signal.aborted || isRestoring || window.location.href !== href) return;
      window.history.replaceState({...window.history.state, wdPlace: readPlace()}, '');
    };
    let timer: number | undefined;
    const saveSoon = (): void => {
      clearTimeout(timer);
      timer = window.setTimeout(save, SAVE_DELAY_MS);
    };
    for (const event of ['scroll', 'toggle', 'click'])
      addEventListener(event, saveSoon, {signal, capture: true, passive: true});
    // A link to the very address that is shown reuses its entry of the history, and must still lead to its anchor.
    const onClick = ({target: clicked}: Event): void => {
      if ((clicked as Element).closest?.('a')?.href !== href) return save();
      window.history.replaceState({...window.history.state, wdPlace: undefined}, '');
    };
    addEventListener('click', onClick, {signal, capture: true});
    addEventListener('beforeunload', save, {signal});
    const stopListening = history.listen(() => {
      hasReturned = isRestoring = false;
      clearTimeout(timer);
    });
    return () => {
      control.abort();
      isRestoring = false;
      stopListening();
      target?.removeAttribute('data-wd-target');
    };
  }, [location, history, trailingSlash]);
}
