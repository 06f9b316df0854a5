/** For an anchor that the page lacks, that of the nearest entry of the same name: `scale-float` for `scale-double`. */
export default function findMovedEntry(anchor: string): string | undefined {
  const wanted = anchor.split('-');
  let best: {id: string; score: number} | undefined;
  for (const {id, textContent} of Array.from(document.querySelectorAll('.wd-entry > header > [id]'))) {
    const parts = id.split('-');
    const differing = parts.findIndex((part, i) => part !== wanted[i]);
    const shared = parts.slice(0, differing < 0 ? undefined : differing);
    // Each leading part counts, and the same last part breaks a tie.
    const score = shared.length + (parts[parts.length - 1] === wanted[wanted.length - 1] ? 0.5 : 0);
    const name = /\w+/.exec(textContent ?? '')?.[0].toLowerCase() ?? '';
    if (shared.includes(name) && score > (best?.score ?? 0)) best = {id, score};
  }
  return best?.id;
}
