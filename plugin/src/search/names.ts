import uFuzzy from '@leeoniya/ufuzzy';
import leven from 'leven';

/** How a record was found, the best first. */
export const Tier = {exact: 0, parts: 1, typo: 2, partTypo: 3, text: 4} as const;

interface NameMatch {
  /** Its index among the names. */
  name: number;
  tier: number;
  /** Orders matches of one tier and kind. */
  distance: number;
}

/** Typos are looked for only while the exact parts give fewer names than this. */
const ENOUGH = 20;

const squeeze = (text: string): string => text.toLowerCase().replace(/[\s_]+/g, '');

/** A test for names that hold this text with one letter wrong, missing, added or out of place. */
function withOneSlip(text: string): ((name: string) => boolean) | undefined {
  if (!/^[a-z\d]{4,60}$/.test(text)) return undefined;
  const forms = [...text].flatMap((letter, i) => {
    const [before, after] = [text.slice(0, i), text.slice(i + 1)];
    return [`${before}.?${after}`, `${before}.${letter}${after}`, before + after.slice(0, 1) + letter + after.slice(1)];
  });
  const pattern = new RegExp(forms.join('|'));
  // One slip leaves one end whole, which is far quicker to look for.
  const half = (text.length - 1) >> 1;
  const ends = [text.slice(0, half), text.slice(-half)];
  return (name) => ends.some((end) => name.includes(end)) && pattern.test(name);
}

/** Finds names by the whole, by parts in any order, and then with a typo. */
export class NameMatcher {
  private readonly lower: string[];
  private readonly squeezed: string[];
  private readonly fuzzy = new uFuzzy({intraMode: 1, intraSlice: [0, Infinity]});

  constructor(private readonly names: string[]) {
    this.lower = names.map((name) => name.toLowerCase());
    this.squeezed = names.map(squeeze);
  }

  match(words: string[]): NameMatch[] {
    const whole = words.join('_');
    const [lowerWhole, tight] = [whole.toLowerCase(), squeeze(whole)];
    const parts = words.map(squeeze).filter(Boolean);
    const found = new Map<number, NameMatch>();
    const add = (name: number, tier: number, distance: number): unknown =>
      found.has(name) || found.set(name, {name, tier, distance});
    this.squeezed.forEach((name, i) => {
      if (name === tight) add(i, Tier.exact, this.names[i] === whole ? 0 : this.lower[i] === lowerWhole ? 1 : 2);
      else if (parts.length > 0 && parts.every((part) => name.includes(part)))
        add(i, Tier.parts, name.length - tight.length + (name.startsWith(parts[0]!) ? 0 : 4));
    });
    if (found.size >= ENOUGH || whole.length < 4) return [...found.values()];
    const letters = (text: string): string => [...text].sort().join('');
    this.lower.forEach((name, i) => {
      const distance = Math.abs(name.length - whole.length) <= 1 ? leven(name, lowerWhole, {maxDistance: 3}) : 3;
      // Two letters that have changed places are one slip.
      if (distance === 1 || (distance === 2 && letters(name) === letters(lowerWhole))) add(i, Tier.typo, 0);
    });
    const slipped = withOneSlip(tight);
    this.squeezed.forEach((name, i) => slipped?.(name) && add(i, Tier.partTypo, name.length));
    const isPlain = /^[\w ]{4,60}$/.test(whole) && whole.split(/[\W_]+/).length <= 6;
    for (const i of (isPlain && found.size === 0 && this.fuzzy.filter(this.lower, lowerWhole)) || [])
      add(i, Tier.partTypo, this.lower[i]!.length);
    return [...found.values()];
  }
}
