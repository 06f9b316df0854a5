/** A trace as a reader is shown it: a short tree of lines, the same on a page and in a terminal. */
import {agreed, groupBy, unique, uniqueBy} from '../model/collections.js';
import {plural} from '../model/diagnostics.js';
import type {Term} from '../model/plans.js';
import {nameOfPlace, seenOf, type Book, type Named, type Seen} from './book.js';
import {valuesIn} from './columns.js';
import {connect, spellCondition} from './logic.js';
import {toNeeds, type Need} from './needs.js';
import {findOpenTerms, type OpenTerm} from './open-terms.js';
import {briefly, spell, UNSAID, withoutBrackets} from './spelling.js';
import {leavesOf, type Run, type Trace} from './trace.js';
import {countVariants, findChoices, findSharedTests, spellChoices, type Choices, type VariantRow} from './variants.js';

export interface RunLine extends Named {
  kind: 'kernel' | 'library' | 'call' | 'case' | 'loop' | 'note';
  /** A case's condition. */
  code?: string;
  /** For a kernel, a library's function or a call that is all there is to its case: the condition of that. */
  when?: string;
  /** A kernel's template arguments, as in `<64, true>`. */
  arguments?: string;
  /** The functions on the way to it that do nothing else. */
  through?: Named[];
  /** A library's name, a block's size or a count of variants. */
  note?: string;
  /** What chooses each of the parameters that vary. */
  variants?: [param: string, choices: string][];
  /** A profile has this kernel, though perhaps from another caller. */
  seen?: Seen;
  isBackward?: boolean;
  at?: Named;
  /** For a call: the names of all that it runs. It has no `lines` if it was not followed. */
  leaves?: string[];
  /** Set where `leaves` has only the first few. */
  leafCount?: number;
  /** The chief kernel among those under it, unless that runs first. A folded line names it before the others. */
  main?: string;
  lines?: RunLine[];
}

export interface Outline {
  lines: RunLine[];
  needs: Need[];
  terms: OpenTerm[];
  isCut?: boolean;
}

/** Whether these make at most one launch, however their branches go. */
function launchesOnce(runs: Run[]): boolean {
  const [only, other] = runs;
  if (!only || other) return !only;
  if (only.kind === 'branch') return only.cases.every((own) => launchesOnce(own.runs));
  if (only.kind === 'call') return !only.isBackward && !!only.runs && launchesOnce(only.runs);
  return only.kind === 'launch';
}

type Launch = Run & {kind: 'launch'; when: Term[]};

/** The tests of a ladder such as `if (n == 32) ... else if (n == 64) ...`, if it runs nothing for any other value. */
function openLadderOf({cases}: Run & {kind: 'branch'}): Term[] | undefined {
  const tests = cases.map(({when, isOtherwise, runs: [only, other]}) => {
    if (isOtherwise) return only?.kind === 'branch' && !other ? openLadderOf(only) : undefined;
    return only && when?.kind === 'operation' && /^(==|in|\|\|)$/.test(when.operator) ? [when] : undefined;
  });
  return tests.every((own) => own !== undefined) ? tests.flat() : undefined;
}

/** Parameters that are chosen alike share a line. */
function toVariantLines(choices: Choices[], titles: string[]): RunLine['variants'] {
  const varying = choices.flatMap((own, i) =>
    own.length > 1 ? {title: titles[i]!, text: spellChoices(own), own} : [],
  );
  const alike = groupBy(varying, (one) => (one.own.every(({when}) => when) ? one.text : one));
  return Array.from(alike.values(), (same) => [
    same.map(({title}) => title).join(', '),
    same[0]!.text === `= ${same[0]!.title}` ? 'as given' : briefly(same[0]!.text),
  ]);
}

const IN_SOME_CASES = 'in some cases';

const isStep = ({kind}: RunLine): boolean => kind === 'kernel' || kind === 'library' || kind === 'call';

function both(outer: string, inner: string | undefined): string {
  const parts = unique(inner ? [outer, inner] : [outer]);
  const isChoice = (part: string): boolean => / or |\|\|/.test(withoutBrackets(part));
  return parts.map((part) => (parts.length > 1 && isChoice(part) ? `(${part})` : part)).join(' and ');
}

/** What the instances of a template have in common, if they differ only in their kernels' template arguments. */
function withoutVariants(lines: RunLine[]): RunLine[] {
  return lines.map((line) => ({
    ...line,
    arguments: undefined,
    seen: undefined,
    lines: line.lines && withoutVariants(line.lines),
  }));
}

/** Calls in a row that read alike are one line. So are guesses that read alike, which may not run at all. */
function withoutRepeats(lines: RunLine[]): RunLine[] {
  const rows: RunLine[][] = [];
  for (const line of lines) {
    const [last] = rows.at(-1) ?? [];
    const mayRepeat = line.kind === 'call' || (line.kind === 'case' && line.text === IN_SOME_CASES);
    if (mayRepeat && last?.text === line.text && JSON.stringify(last) === JSON.stringify(line)) rows.at(-1)!.push(line);
    else rows.push([line]);
  }
  return rows.map(([line, ...rest]) =>
    rest.length > 0 && line!.kind === 'call' ? {...line!, note: `${rest.length + 1} times`} : line!,
  );
}

class Outliner {
  constructor(private readonly book: Book) {}

  private nameOf(symbol: number): Named {
    const {text, href} = this.book.data.symbols[symbol]!;
    return {text, href};
  }

  /** A dispatch that ends in variants of one kernel is one line. One that ends in a few kernels, each in many ways, has a line for each. */
  private asVariants(branch: Run & {kind: 'branch'}): RunLine[] | undefined {
    if (branch.cases.filter(({runs}) => runs.length > 0).length < 2 || !launchesOnce([branch])) return undefined;
    const launches = leavesOf([branch]).flatMap(({run, when}) => (run.kind === 'launch' ? {...run, when} : []));
    const byKernel = groupBy(launches, ({kernel}) => `${kernel}`);
    const isCrossed = branch.cases.every(
      ({runs}) =>
        runs.length === 0 ||
        unique(leavesOf(runs).map(({run}) => run.kind === 'launch' && run.kernel)).length === byKernel.size,
    );
    if (!isCrossed) return undefined;
    const ladder = openLadderOf(branch);
    const around = ladder ? [connect('||', ladder)] : [];
    const choices =
      byKernel.size > 1 ? findChoices(launches.map(({kernel, when}) => ({values: [`${kernel}`], when})))[0]! : [];
    if (choices.some(({when}) => !when)) return undefined;
    const lines = Array.from(byKernel, ([kernel, own]) =>
      this.toVariantLine(own, [...(choices.find(({value}) => value === kernel)?.when ?? []), ...around]),
    );
    return lines.every((line) => line !== undefined) ? lines : undefined;
  }

  /** Undefined if these launches of one kernel are all alike. */
  private toVariantLine(launches: Launch[], around: Term[]): RunLine | undefined {
    const [first] = launches as [Launch];
    const {columns = []} = this.book.data.symbols[first.kernel]!;
    const rows = launches.map(({arguments: args, threads, when}): VariantRow => ({
      values: [...valuesIn(columns, args), threads?.toString()],
      when,
    }));
    const count = countVariants(rows);
    if (count < 2) return undefined;
    const choices = findChoices(rows);
    const [threads, otherThreads] = unique(launches.map((launch) => launch.threads));
    return {
      kind: 'kernel',
      when: briefly(spellCondition(uniqueBy([...findSharedTests(rows), ...around], spell))),
      ...this.nameOf(first.kernel),
      seen: launches.some((one) => seenOf(this.book, one.kernel, one.arguments))
        ? seenOf(this.book, first.kernel)
        : undefined,
      note: `one of ${count} variants${threads && otherThreads === undefined && choices.at(-1)!.length === 1 ? `, ${plural(threads, 'thread')}` : ''}`,
      variants: toVariantLines(choices, [...columns.map(({title}) => title), 'threads']),
      at: nameOfPlace(this.book, first.at),
    };
  }

  private branch({cases, isOfInstances}: Run & {kind: 'branch'}): RunLine[] {
    const taken = cases.map((own) => ({...own, lines: this.linesOf(own.runs)})).filter(({lines}) => lines.length > 0);
    const [first, second] = taken;
    // Overloads of a kernel have lines that read alike.
    const kernelsIn = (runs: Run[]): number[] =>
      unique(leavesOf(runs).flatMap(({run}) => (run.kind === 'launch' ? run.kernel : [])));
    const shapeOf = ({lines, runs}: (typeof taken)[number]): string =>
      JSON.stringify([lines, kernelsIn(runs)], (key, value: unknown) => (key === 'at' ? undefined : value));
    if (second?.isOtherwise && shapeOf(first!) === shapeOf(second)) return first!.lines;
    const shared = isOfInstances && second && agreed(taken.map(({lines}) => JSON.stringify(withoutVariants(lines))));
    if (shared && taken.every(({when}) => when)) {
      const code = briefly(
        spellCondition([
          connect(
            '||',
            taken.map(({when}) => when!),
          ),
        ]),
      );
      return [{kind: 'case', text: 'when', code, lines: withoutVariants(first!.lines)}];
    }
    const distinct = uniqueBy(taken, (own) => (own.when ? own : shapeOf(own)));
    // `table[i]<<<…>>>` may be any of dozens.
    if (distinct.length > 2 && distinct.every(({when, lines}) => !when && lines.length === 1 && isStep(lines[0]!)))
      return [{kind: 'case', text: `one of these ${distinct.length}`, lines: distinct.map(({lines}) => lines[0]!)}];
    return distinct.flatMap(({when, isOtherwise, runs, lines}, i): RunLine[] => {
      const [only, other] = lines;
      const code = when && briefly(spellCondition([when]));
      if (!code || code === UNSAID)
        return [
          {
            kind: 'case',
            text:
              i > 0
                ? isOtherwise && first!.when
                  ? 'otherwise'
                  : 'or'
                : distinct.length > 1
                  ? 'either'
                  : IN_SOME_CASES,
            lines,
          },
        ];
      if (!isOtherwise || i === 0) {
        const isAlone = !other && distinct.length === 1;
        if (isAlone && only!.text === 'when' && only!.kind === 'case')
          return [{...only!, code: both(code, only!.code)}];
        if (isAlone && isStep(only!)) return [{...only!, when: both(code, only!.when)}];
        return [{kind: 'case', text: 'when', code, lines}];
      }
      if (!other && only!.when)
        return [{kind: 'case', text: 'else when', code: only!.when, lines: [{...only!, when: undefined}]}];
      const isLadder =
        runs.length === 1 &&
        runs[0]!.kind === 'branch' &&
        only!.text === 'when' &&
        only!.kind === 'case' &&
        lines.slice(1).every(({text}) => text === 'else when' || text === 'otherwise');
      return isLadder ? [{...only!, text: 'else when'}, ...lines.slice(1)] : [{kind: 'case', text: 'otherwise', lines}];
    });
  }

  private call({plan, runs, isBackward, at}: Run & {kind: 'call'}): RunLine[] {
    const {symbol, isMachinery} = this.book.data.plans[plan]!;
    const own = this.nameOf(symbol);
    const lines = runs && this.linesOf(runs);
    if (lines && isMachinery && !isBackward) return lines;
    const [only, other] = lines ?? [];
    if (only && !other && isStep(only)) {
      const through = uniqueBy([own, ...(only.through ?? [])], ({text}) => text).filter(({text}) => text !== only.text);
      return [{...only, through, isBackward: isBackward ?? only.isBackward}];
    }
    const leaves = runs ? this.leavesIn(runs) : this.book.leavesOf(plan);
    return [{kind: 'call', ...own, isBackward, at: nameOfPlace(this.book, at), leaves, lines}];
  }

  private leavesIn(runs: Run[]): string[] {
    return unique(
      leavesOf(runs).flatMap(({run}) => {
        if (run.kind === 'call') return this.book.leavesOf(run.plan);
        return run.kind === 'launch' ? this.nameOf(run.kernel).text : run.kind === 'library' ? run.name : [];
      }),
    );
  }

  linesOf(runs: Run[]): RunLine[] {
    const lines = runs.flatMap((run): RunLine | RunLine[] => {
      if (run.kind === 'branch') return this.asVariants(run) ?? this.branch(run);
      if (run.kind === 'call') return this.call(run);
      if (run.kind === 'loop') return {kind: 'loop', text: '', code: run.text, lines: this.linesOf(run.runs)};
      const at = nameOfPlace(this.book, run.at);
      if (run.kind === 'library') return {kind: 'library', text: run.name, note: run.library, at};
      if (run.kind === 'gap') return {kind: 'note', text: `It may run more: ${run.reason.replaceAll('`', '')}`, at};
      if (run.kind === 'open') return {kind: 'note', text: 'Whichever kernel is in', code: run.name, at};
      const args = run.arguments?.filter(Boolean).join(', ');
      const note =
        [run.through && `in ${run.through}`, run.threads && plural(run.threads, 'thread')].filter(Boolean).join(', ') ||
        undefined;
      return {
        kind: 'kernel',
        ...this.nameOf(run.kernel),
        arguments: args && `<${args}>`,
        note,
        seen: seenOf(this.book, run.kernel, run.arguments),
        at,
      };
    });
    return withoutRepeats(uniqueBy(lines, (line) => (line.kind === 'note' ? `${line.text} ${line.at!.text}` : line)));
  }
}

export function toOutline({runs, refusals, isCut}: Trace, book: Book): Outline {
  const choosing = unique(leavesOf(runs).flatMap(({when}) => when));
  return {
    lines: new Outliner(book).linesOf(runs),
    needs: toNeeds(refusals, book),
    terms: findOpenTerms([...choosing, ...refusals.flatMap(({context, causes}) => [...context, ...causes])]),
    isCut,
  };
}
