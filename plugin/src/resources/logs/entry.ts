import type {Figures} from '../../model/types.js';

/** One compiled kernel on one architecture, as a log reports it. */
export interface LogEntry extends Figures {
  mangled: string;
  arch: string;
  /** The source files that it may have been compiled from. */
  sources: string[];
  /** The same for the reports that one run of the compiler printed. */
  run?: symbol;
  /** The linker's figures replace the compiler's. */
  isLinked?: boolean;
}

/** What the lines around a report say of it, and where reports go. */
export interface LogContext {
  /** The architectures of the last compiler command, sorted. */
  archs: string[];
  sources(): string[];
  /** The reports that follow come from one source file. */
  startRun(): void;
  add(entry: LogEntry): void;
  /** Counts reports that are left out, because a parallel build has mixed up their lines. */
  drop(count: number): void;
}

/** Reads one tool's lines. It says whether the line was one of them. */
export type LineReader = (line: string) => boolean;

export function numberIn(line: string, pattern: RegExp): number | undefined {
  const found = pattern.exec(line)?.[1];
  return found === undefined ? undefined : Number(found);
}
