import {compareText} from './collections.js';
import type {Diagnostic} from './types.js';

/** A wrong call or unusable input: shown as one line, without a stack. */
export class UsageError extends Error {}

/** The usage error that an error is, or that caused it. Docusaurus wraps what a plugin throws. */
export function usageErrorIn(error: unknown): UsageError | undefined {
  return error instanceof UsageError ? error : error instanceof Error ? usageErrorIn(error.cause) : undefined;
}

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

/**
 * Text that a terminal or a CI runner can only print. It has no control character, and does not hold the start of a
 * GitHub or Azure workflow command: a leading `::`, or `##[` and `##vso[` anywhere.
 */
export function toInertLine(text: string): string {
  return text
    .replace(/\p{Cc}/gu, ' ')
    .replace(/^\s*(?=::)/, '$&./')
    .replace(/##(?=(vso)?\[)/gi, '## ');
}

export function formatDiagnostic({file, line, severity, message, rule}: Diagnostic): string {
  return toInertLine(`${file && `${file}:${line}: `}${severity}: ${message} [${rule}]`);
}

export function plural(count: number, one: string, many: string = `${one}s`): string {
  return `${String(count).replace(/\B(?=(\d{3})+$)/g, ',')} ${count === 1 ? one : many}`;
}
