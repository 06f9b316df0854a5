/** Where a symbol differs from an earlier release's model, and that may come from an edit or from how it was read. */
import {groupBy} from '../../model/collections.js';
import type {Diagnostic, ModelSymbol} from '../../model/types.js';
import type {Sides} from './side.js';

interface Pair {
  old: ModelSymbol;
  current: ModelSymbol;
}

/** Of a macro's users, so many must differ for the macro to be the likely cause. */
const SUSPECT_SHARE = 1 / 10;

const signatureOf = ({type, params, returns}: ModelSymbol): string =>
  `${type} ${returns?.type} ${params?.map((one) => `${one.type} ${one.name}`)}`;
const hasOtherSignature = ({old, current}: Pair): boolean => signatureOf(old) !== signatureOf(current);
const differs = (pair: Pair): boolean =>
  hasOtherSignature(pair) || pair.old.bodyHash !== pair.current.bodyHash || pair.old.value !== pair.current.value;

/** `float (&UNUSED(y))[4]` was taken for a parameter called `UNUSED`, `int (&rows())[3]` lost the end of its type,
 * and `#define CUresult hipError_t` was expanded. */
function hasMisreadSignature({old, current}: Pair): boolean {
  return /[\])] [A-Z_]+(,|$)|\(& /.test(signatureOf(old)) || /\bCU[a-z]/.test(signatureOf(current));
}

export class Doubts {
  /** By each macro: its users that are the same on both sides, or that differ with no line moved. */
  private readonly users: Map<string, {pair: Pair}[]>;
  private readonly unread: Map<string, Diagnostic[]>;

  /** `isStill` tells whether a current symbol has neither grown nor shrunk. */
  constructor(
    private readonly sides: Sides,
    pairs: Pair[],
    private readonly isStill: (symbol: ModelSymbol) => boolean,
  ) {
    const uses = pairs
      .filter((pair) => !differs(pair) || isStill(pair.current))
      .flatMap((pair) => sides.current.graph.pieceOf(pair.current)?.macros?.map((macro) => ({macro, pair})) ?? []);
    this.users = groupBy(uses, ({macro}) => macro);
    this.unread = groupBy(
      sides.old.model.diagnostics.filter(({rule}) => rule === 'syntax'),
      ({file}) => file,
    );
  }

  /** An edit makes one of a macro's users differ. Another reading of the macro makes many. */
  private isSuspect(macro: string, test: (pair: Pair) => boolean): boolean {
    const all = this.users.get(macro) ?? [];
    const count = all.filter(({pair}) => test(pair)).length;
    return count > 1 && count >= all.length * SUSPECT_SHARE;
  }

  /** A function that has grown or shrunk has changed, and so has one whose signature alone of its kind differs. */
  covers(old: ModelSymbol | undefined, current: ModelSymbol): boolean {
    const pair = old && {old, current};
    if ((pair && !differs(pair)) || ((!pair || current.kind === 'function') && !this.isStill(current))) return false;
    // A prototype may have been joined to a namesake's definition.
    if (!old && current.declarationOnly) return true;
    // A macro may write several enumerators at once.
    const holder = !old && current.kind === 'enumerator' ? {id: current.parent ?? ''} : current;
    const {lines: [, last] = [0, 0], macros = [], doubt} = this.sides.current.graph.pieceOf(holder) ?? {};
    if (pair && hasOtherSignature(pair))
      return hasMisreadSignature(pair) || macros.some((macro) => this.isSuspect(macro, hasOtherSignature));
    const isWithin = ({line = 0}: Diagnostic): boolean =>
      !old || (old.line <= line && line - old.line <= last - current.line);
    const isCleared =
      macros.length > 0 && macros.every((macro) => this.users.get(macro)?.some((use) => !differs(use.pair)));
    return (
      !!this.unread.get(current.file)?.some(isWithin) ||
      doubt === 'form' ||
      (doubt === 'macro' && !isCleared) ||
      macros.some((macro) => this.isSuspect(macro, differs))
    );
  }
}
