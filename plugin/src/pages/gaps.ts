import type {RefSymbol} from '../model/reference.js';
import type {Fact} from '../model/types.js';
import type {PageContext} from './context.js';
import type {GapLine} from './props.js';

const LACKS: Record<Fact, string> = {
  params: 'It may read or write more',
  uses: 'It may use more features',
  instances: 'It may have more variants',
  runs: 'It may launch more kernels',
};

export function toGapLines({gaps, kernel}: RefSymbol, context: PageContext): GapLine[] | undefined {
  return gaps?.map(({fact, reason, file, line}) => ({
    fact,
    lacks:
      fact === 'uses' && kernel?.mayUse.length
        ? `It may also use ${new Intl.ListFormat('en-GB', {type: 'disjunction'}).format(kernel.mayUse)}`
        : LACKS[fact],
    reason: reason.split('`'),
    at: context.linkToLine(context.index.fileOf({file}), line),
  }));
}
