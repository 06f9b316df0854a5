import leven from 'leven';
import {compareText} from './collections.js';
import type {Diagnostic} from './types.js';

/** A wrong call or unusable input: shown as one line, without a stack. */
export class UsageError extends Error {}

/** A file went past a stated limit, and is skipped. The message names the limit's option. */
export class LimitError extends Error {
  constructor(
    message: string,
    readonly line: number = 1,
  ) {
    super(message);
  }
}

export function warning(rule: string, file: string, line: number, message: string): Diagnostic {
  return {rule, severity: 'warning', file, line, message};
}

export function compareDiagnostics(a: Diagnostic, b: Diagnostic): number {
  return (
    compareText(a.file, b.file) || a.line - b.line || compareText(a.rule, b.rule) || compareText(a.message, b.message)
  );
}

export function formatDiagnostic({file, line, severity, message, rule}: Diagnostic): string {
  // A control character in a name or a comment must not reach a terminal.
  return `${file && `${file}:${line}: `}${severity}: ${message} [${rule}]`.replace(/\p{Cc}/gu, ' ');
}

/** The names that `wrong` could be a slip for, the closest first. */
export function nearestNames(
  wrong: string,
  names: Iterable<string>,
  slips: number = Math.ceil(wrong.length / 4),
): string[] {
  return [...new Set(names)]
    .filter((name) => Math.abs(name.length - wrong.length) <= slips)
    .map((name) => ({name, distance: leven(wrong.toLowerCase(), name.toLowerCase())}))
    .filter(({distance}) => distance <= slips)
    .sort((a, b) => a.distance - b.distance || compareText(a.name, b.name))
    .map(({name}) => name);
}

export function didYouMean(wrong: string, names: Iterable<string>): string {
  const [nearest] = nearestNames(wrong, names);
  return nearest ? ` Did you mean "${nearest}"?` : '';
}

export function plural(count: number, one: string, many: string = `${one}s`): string {
  return `${String(count).replace(/\B(?=(\d{3})+$)/g, ',')} ${count === 1 ? one : many}`;
}
