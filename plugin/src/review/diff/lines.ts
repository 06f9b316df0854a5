import {diffArrays} from 'diff';
import {essence} from './change.js';

/** Past this many edits, finding the fewest would take long, and all lines are shown as changed. */
const MAX_EDITS = 2000;

/** An `if` that comes or goes is shown with the statement under it. */
const BARE_HEAD = /^[-+]\s*(if|for|while)\b.*[):]\s*$/;

const STRING = /"(?:[^"\\\n]|\\[^])*"|'(?:[^'\\\n]|\\.)*'/.source;
const LONG_STRING = /"""[^]*?"""|\x27{3}[^]*?\x27{3}/.source;
/** A string is matched too, so that nothing in it starts a comment. A docstring is a long string that follows a head. */
const COMMENTS = {
  cpp: new RegExp(`(//.*|/\\*[^]*?\\*/)|R"(\\w{0,16})\\([^]*?\\)\\2"|${STRING}`, 'g'),
  python: new RegExp(
    `(#.*|[ru]?(?="{3}|'{3})(?<=(?:^|(?:\\)|\\) ->.*|class \\w+):[ \\t]*\\n)\\s*[ru]?)(?:${LONG_STRING}))|${LONG_STRING}|${STRING}`,
    'gi',
  ),
};

/** A whole file, with its lines where they were. */
export function withoutComments(text: string, isPython: boolean): string {
  return text.replace(isPython ? COMMENTS.python : COMMENTS.cpp, (match, comment) =>
    comment ? match.replace(/.+/g, '') : match,
  );
}

/** Stands for the unchanged lines between two changes, which would otherwise read as neighbours. */
export const SKIPPED = ' ⋮';

/** The lines of code that differ in more than their layout, each after a `-` or a `+`, without their common indentation. */
export function changedLines(before: string[], after: string[]): string[] {
  const [old, current] = [before, after].map((lines) => lines.filter((line) => /\S/.test(line))) as [
    string[],
    string[],
  ];
  const compare = (keyOf: (line: string) => string): string[] => {
    const comparator = (a: string, b: string): boolean => a === b || keyOf(a) === keyOf(b);
    const parts = diffArrays(old, current, {comparator, maxEditLength: MAX_EDITS}) ?? [
      {value: old, removed: true, added: false},
      {value: current, added: true, removed: false},
    ];
    const all = parts.flatMap(({value, added, removed}) =>
      value.map((line) => (added ? '+' : removed ? '-' : ' ') + line),
    );
    const isChanged = (line: string | undefined): boolean => !!line && line[0] !== ' ';
    // A brace that has moved says nothing without its neighbours.
    const needsContext = !all.some((line) => isChanged(line) && /\w/.test(line));
    const kept = [...all.keys()].filter(
      (i) =>
        isChanged(all[i]) ||
        (BARE_HEAD.test(all[i - 1] ?? '') && !isChanged(all[i - 2])) ||
        (needsContext && (isChanged(all[i - 1]) || isChanged(all[i + 1]))),
    );
    return kept.flatMap((i, k) => (k > 0 && kept[k - 1]! < i - 1 ? [SKIPPED, all[i]!] : all[i]!));
  };
  const essential = compare(essence);
  // In Python, the indentation may be all that has changed.
  const lines = essential.length > 0 ? essential : compare((line) => line.trimEnd());
  const code = lines.filter((line) => line !== SKIPPED);
  const indent = code.reduce((least, line) => Math.min(least, line.slice(1).search(/\S/)), Infinity);
  return lines.map((line) => (line === SKIPPED ? line : line[0] + line.slice(1 + indent).trimEnd()));
}
