import type {LogContext, LogEntry} from './entry.js';

/** A report that has not ended while this many others began belongs to a compiler that was stopped. */
const MAX_OVERLAP = 16;

/** The reports that have begun and not ended. Their lines do not name their kernel, so two that overlap are both lost. */
export class OpenEntries {
  private open: {entry: LogEntry; isMixed: boolean; age: number}[] = [];

  constructor(private readonly context: LogContext) {}

  get current(): LogEntry | undefined {
    return this.open.at(-1)?.entry;
  }

  begin(mangled: string, arch: string, sources: string[] = this.context.sources()): void {
    const lasting = this.open.filter((other) => ++other.age <= MAX_OVERLAP);
    this.context.countUnfinished(1);
    this.open = [...lasting, {entry: {mangled, arch, sources, registers: 0}, isMixed: false, age: 0}];
    if (lasting.length > 0) this.spoil();
  }

  spoil(): void {
    for (const other of this.open) other.isMixed = true;
  }

  discard(): void {
    if (this.open.pop()) this.context.countUnfinished(-1);
  }

  end(figures: Partial<LogEntry>): void {
    const last = this.open.pop();
    if (!last || last.isMixed) return;
    this.context.countUnfinished(-1);
    this.context.add({...last.entry, ...figures});
  }
}
