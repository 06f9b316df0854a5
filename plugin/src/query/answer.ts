import {unique} from '../model/collections.js';
import {skippedFilesOf, type RefSymbol} from '../model/reference.js';
import {nameOfPlace, seenOf} from './book.js';
import {methodsOf} from './find.js';
import {spellCondition} from './logic.js';
import type {Questions} from './questions.js';
import {leavesOf, type Trace} from './trace.js';

/** What `warpdoc explain --format json` prints. */
export function toAnswer({index, book}: Questions, symbol: RefSymbol, {runs, refusals}: Trace): object {
  const leaves = leavesOf(runs);
  return {
    id: symbol.id,
    name: symbol.qualified,
    at: `${index.fileOf(symbol).path}:${symbol.line}`,
    runs: leaves.flatMap(({run, when, isBackward, isRepeated}): object[] => {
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
