/** What one function stores in a field, another may have read already. This finds the summaries that are out of date. */
import {work} from '../meaning/choices.js';
import {HAS} from '../meaning/inputs.js';
import {BUDGET} from './budget.js';
import type {StoredValues} from './stored.js';
import type {Summary} from './summary.js';

interface Revision {
  /** When its latest walk began: by the count of stored values, and by the count of changes to summaries. */
  storedAt: number;
  changesAt: number;
  /** When it last offered its callers something new, and all that it has offered them. */
  changedAt: number;
  offers: string[];
  walks: number;
  walkAgain: () => void;
}

/** A measure of what callers can call or launch through a summary. While that stays the same, they need no new walk. */
function offerOf({returns, stores, requests}: Summary): string {
  const values = [returns, ...Array.from(stores.values(), ({value}) => value)];
  const sizes = values.map((value) => (value.has & HAS.callable || value.kind === 'record' ? value.size : ''));
  return `${requests.length} ${sizes.join('')}`;
}

export class Revisions {
  /** Callees come before their callers. */
  private readonly known = new Map<Summary, Revision>();
  private changes = 0;
  private optionsMade = 0;

  constructor(private readonly stored: StoredValues) {}

  /** Notes the start of a walk, and returns the function that notes its end. */
  begin(summary: Summary, walkAgain: () => void): () => void {
    const start = {storedAt: this.stored.time, changesAt: this.changes, walkAgain};
    return () => {
      if (summary.side !== 'host' && summary.awaited.size === 0) return;
      const offer = offerOf(summary);
      const {offers = [offer], changedAt = 0, walks = 0} = this.known.get(summary) ?? {};
      const isNew = !offers.includes(offer);
      this.known.set(summary, {
        ...start,
        walks: walks + 1,
        offers: isNew ? [...offers, offer] : offers,
        changedAt: isNew ? ++this.changes : changedAt,
      });
    };
  }

  private isStale({awaited, events}: Summary, {storedAt, changesAt}: Revision): boolean {
    return (
      (this.stored.time > storedAt && [...awaited].some((input) => this.stored.hasGrown(input, storedAt))) ||
      (this.changes > changesAt &&
        events.some((event) => event.kind === 'call' && (this.known.get(event.summary)?.changedAt ?? 0) > changesAt))
    );
  }

  /** Walks again, in place, each summary that is out of date. Returns whether there was one. */
  revise(): boolean {
    let hasRevised = false;
    for (const [summary, revision] of [...this.known]) {
      if (!this.isStale(summary, revision)) continue;
      if (revision.walks >= BUDGET.revisions || this.optionsMade > BUDGET.optionsForRevisions) {
        const {fn} = summary.scope;
        const gap = {reason: 'what the fields that it reads may hold was not settled', within: fn, line: fn.line};
        summary.events.push({kind: 'gap', gap, isCut: true});
        this.known.delete(summary);
        continue;
      }
      const before = work.options;
      revision.walkAgain();
      this.optionsMade += work.options - before;
      hasRevised = true;
    }
    return hasRevised;
  }
}
