import {compareText, firstIndex} from './collections.js';

/** Finds the names that a wrong one could be a slip for, without comparing it with each of them. */
export class Speller {
  /** Sorted by their lower-case forms, so that the names with one prefix stand together. */
  private readonly entries: {name: string; lower: string}[];

  constructor(names: Iterable<string>) {
    this.entries = [...new Set(names)]
      .map((name) => ({name, lower: name.toLowerCase()}))
      .sort((a, b) => compareText(a.lower, b.lower));
  }

  /** The names within so many edits, the closest first. */
  within(wrong: string, edits: number): string[] {
    const wanted = wrong.toLowerCase();
    const found: {name: string; distance: number}[] = [];
    // Levenshtein's table, with a row for each letter of a name. Names with the same prefix share its rows.
    const rows = [Array.from({length: wanted.length + 1}, (_, i) => i)];
    let prefix = '';
    for (let at = 0; at < this.entries.length;) {
      const {name, lower} = this.entries[at]!;
      while (!lower.startsWith(prefix)) prefix = prefix.slice(0, -1);
      rows.length = prefix.length + 1;
      const isHopeless = (): boolean => rows.at(-1)!.every((distance) => distance > edits);
      while (prefix.length < lower.length && !isHopeless()) {
        rows.push(nextRow(rows.at(-1)!, lower[prefix.length]!, wanted));
        prefix = lower.slice(0, prefix.length + 1);
      }
      const distance = rows.at(-1)!.at(-1)!;
      if (distance <= edits) found.push({name, distance});
      at = isHopeless()
        ? firstIndex(this.entries, (entry) => entry.lower > prefix && !entry.lower.startsWith(prefix))
        : at + 1;
    }
    return found.sort((a, b) => a.distance - b.distance || compareText(a.name, b.name)).map(({name}) => name);
  }

  /** The closest name, if one is within an edit for every four letters. */
  nearest(wrong: string): string | undefined {
    for (let edits = 1; edits <= Math.ceil(wrong.length / 4); edits++) {
      const [name] = this.within(wrong, edits);
      if (name !== undefined) return name;
    }
    return undefined;
  }

  /** A sentence to add to a message, or nothing. */
  hint(wrong: string): string {
    const nearest = this.nearest(wrong);
    return nearest ? ` Did you mean "${nearest}"?` : '';
  }
}

function nextRow(above: number[], letter: string, wanted: string): number[] {
  const row = [above[0]! + 1];
  for (let i = 0; i < wanted.length; i++)
    row.push(Math.min(row[i]! + 1, above[i + 1]! + 1, above[i]! + Number(wanted[i] !== letter)));
  return row;
}

/** For a single question about a short list. */
export function didYouMean(wrong: string, names: Iterable<string>): string {
  return new Speller(names).hint(wrong);
}
