import {unique} from '../model/collections.js';
import {UNKNOWN_TERM} from '../model/plans.js';
import {skippedFilesOf, type RefSymbol} from '../model/reference.js';
import {nameOfPlace, seenOf, type Book} from './book.js';
import {methodsOf} from './find.js';
import {spellCondition} from './logic.js';
import type {Questions} from './questions.js';
import {leavesOf, type Leaf, type Run, type Trace} from './trace.js';

/** A call that was not followed may run each of its kernels, in any variant and in any order. */
function unfolded(leaf: Leaf, book: Book): Leaf[] {
  if (leaf.run.kind !== 'call') return [leaf];
  const {plan} = leaf.run;
  const launches = book
    .launchesOf(plan)
    .map(({kernel, through, at}): Run & {kind: 'launch'} => ({kind: 'launch', kernel, through, at}));
  return [...launches, ...book.libraryCallsOf(plan)].map((run) => ({...leaf, run, when: [...leaf.when, UNKNOWN_TERM]}));
}

/** What `warpdoc explain --format json` prints. */
export function toAnswer({index, book}: Questions, symbol: RefSymbol, {runs, refusals}: Trace): object {
  const leaves = leavesOf(runs);
  return {
    id: symbol.id,
    name: symbol.qualified,
    at: `${index.fileOf(symbol).path}:${symbol.line}`,
    runs: leaves
      .flatMap((leaf) => unfolded(leaf, book))
      .flatMap(({run, when, isBackward, isRepeated}): object[] => {
        const rest = {
          when: spellCondition(when),
          backward: isBackward,
          repeated: isRepeated,
          at: nameOfPlace(book, run.at).text,
        };
        if (run.kind === 'library') return [{name: run.name, library: run.library, ...rest}];
        if (run.kind !== 'launch') return [];
        const {qualified, id} = index.symbol(run.kernel);
        const args = run.arguments?.filter(Boolean).join(', ');
        return [
          {
            name: qualified,
            kernel: id,
            arguments: args,
            threadsPerBlock: run.threads,
            within: run.through,
            seen: seenOf(book, run.kernel, run.arguments),
            ...rest,
          },
        ];
      }),
    refusals: refusals.map(({context, causes, message, isCertain, isBackward, at}) => ({
      message,
      when: spellCondition([...context, ...causes]),
      certain: isCertain,
      backward: isBackward,
      at: nameOfPlace(book, at).text,
    })),
    incomplete: unique([
      ...(symbol.kind === 'class' ? methodsOf(symbol, index) : []).flatMap(({plan, qualified}) =>
        plan === undefined ? [] : `it is a class, so ask about \`${qualified}\``,
      ),
      ...(leaves.length === 0 ? skippedFilesOf(index.reference).map((file) => `${file} was skipped`) : []),
      ...leaves.flatMap(({run}) => {
        const reason =
          run.kind === 'call'
            ? `the call of \`${book.data.symbols[book.data.plans[run.plan]!.symbol]!.text}\` was not followed`
            : run.kind === 'open'
              ? `it launches whichever kernel is in \`${run.name}\``
              : run.kind === 'gap' && run.reason;
        return reason ? `${reason} (${nameOfPlace(book, run.at).text})` : [];
      }),
    ]),
  };
}
