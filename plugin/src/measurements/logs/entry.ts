import type {Figures} from '../../model/types.js';

/** A device function that was not inlined, and so has a report of its own. */
export interface Callee extends Pick<Figures, 'spillStoreBytes' | 'spillLoadBytes'> {
  mangled: string;
  /** The kernel whose report it follows. */
  after?: string;
  /** It was compiled by itself, and not for the kernel before it. */
  isSeparate?: boolean;
}

/** One run of the compiler, on one file for one architecture. */
export interface Run {
  callees: Callee[];
}

/** One compiled kernel on one architecture, as a log reports it. */
export interface LogEntry extends Figures {
  mangled: string;
  arch: string;
  /** The source files that it may have been compiled from. The entries of a parallel build share one list. */
  sources: string[];
  /** The same for the reports that one run of the compiler printed. */
  run?: Run;
  log?: string;
  /** How often the log has these very figures. */
  times?: number;
  /** The command was one for relocatable code, where only the linker knows all of a kernel's shared memory. */
  isRelocatable?: boolean;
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
  /** Returns the copy that is kept. */
  addCallee(callee: Callee): Callee;
  /** Counts the reports that have begun and not been added. What is left at the end was cut off, or mixed up with another by a parallel build. */
  countUnfinished(change: number): void;
}

/** Reads one tool's lines. It says whether the line was one of them. */
export type LineReader = (line: string) => boolean;

export function numberIn(line: string, pattern: RegExp): number | undefined {
  const found = pattern.exec(line)?.[1];
  return found === undefined ? undefined : Number(found);
}
