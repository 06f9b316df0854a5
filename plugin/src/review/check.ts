import {firstIndex, groupBy, memoize, memoizeWeakly, uniqueBy} from '../model/collections.js';
import {compareDiagnostics, formatDiagnostic, UsageError} from '../model/diagnostics.js';
import type {Options} from '../model/options.js';
import type {ReferenceIndex} from '../model/reference-index.js';
import type {RefFile, RefSymbol} from '../model/reference.js';
import {didYouMean} from '../model/spelling.js';
import type {Diagnostic} from '../model/types.js';
import {RULES} from './checks/index.js';
import type {Finding} from './checks/rule.js';

export function requireKnownRules(severities: Options['rules']): void {
  const names = RULES.map(({name}) => name);
  const unknown = Object.keys(severities).find((name) => !names.includes(name));
  if (unknown !== undefined)
    throw new UsageError(
      `Unknown rule "${unknown}".${didYouMean(unknown, names) || ` The rules are ${names.join(', ')}.`}`,
    );
}

const lastLineOf = ({kind, lines}: RefSymbol): number => lines[kind === 'class' ? 0 : 1];

/** A file's symbols by their first lines, without those that lie inside an earlier one. So their last lines ascend too. */
const outermostIn = memoizeWeakly((index: ReferenceIndex) =>
  memoize((file: RefFile): RefSymbol[] => {
    let covered = 0;
    return index
      .symbolsAt(file.symbols)
      .filter(({name}) => name)
      .sort((a, b) => a.lines[0] - b.lines[0])
      .filter((symbol) => {
        if (lastLineOf(symbol) <= covered) return false;
        covered = lastLineOf(symbol);
        return true;
      });
  }),
);

/** The function that a line is in, or else the symbol whose comment it may be. */
function symbolAt(file: RefFile, line: number, index: ReferenceIndex): RefSymbol | undefined {
  const symbols = outermostIn(index)(file);
  return symbols[firstIndex(symbols, (symbol) => line <= lastLineOf(symbol))];
}

export function isSilenced(
  rule: string,
  {symbol, line}: Finding,
  file: RefFile | undefined,
  index: ReferenceIndex,
): boolean {
  const subject = symbol ?? (file && symbolAt(file, line, index));
  return [...(file?.silenced ?? []), ...(subject?.silenced ?? [])].some((name) => name === rule || name === '*');
}

export function runChecks(index: ReferenceIndex, severities: Options['rules']): Diagnostic[] {
  const files = new Map(index.reference.files.map((file) => [file.path, file]));
  const found = RULES.flatMap((rule) => {
    const severity = severities[rule.name] ?? rule.severity;
    if (severity === 'off') return [];
    return rule
      .find(index)
      .filter((finding) => !isSilenced(rule.name, finding, files.get(finding.file), index))
      .map(({file, line, message}): Diagnostic => ({rule: rule.name, severity, file, line, message}));
  });
  // Two back ends may define what one comment in a header describes.
  return uniqueBy(found, formatDiagnostic).sort(compareDiagnostics);
}

/** The findings that were not there before. One that has only moved, to another line or file, is not new. */
export function newFindings(before: Diagnostic[], after: Diagnostic[]): Diagnostic[] {
  const [old, fresh] = [new Set(before), new Set(after)];
  for (const isSameFile of [true, false]) {
    const keyOf = ({rule, file, message}: Diagnostic): string => `${rule} ${isSameFile && file} ${message}`;
    const known = groupBy(old, keyOf);
    for (const finding of fresh) {
      const earlier = known.get(keyOf(finding))?.pop();
      if (!earlier) continue;
      old.delete(earlier);
      fresh.delete(finding);
    }
  }
  return [...fresh];
}
