/** Host code that hands a kernel's name to code that is not read, such as Metal's Objective-C: `encode("scale")`. */
import type {Dialect} from '../meaning/dialect.js';
import type {Entity, Unit} from '../meaning/entity.js';
import {isText} from '../meaning/fold.js';
import type {Operand, Value} from '../meaning/values.js';
import {memoizeWeakly} from '../model/collections.js';
import {DIALECTS} from './index.js';
import {handleOf} from './recognisers/forms.js';

const NAMING = DIALECTS.filter(({namingHost}) => namingHost);
const wordsOfFile = memoizeWeakly(({path, includes}: Unit): string =>
  [path, ...includes.map(({name}) => name)].join(' '),
);

/** The dialects whose kernels a function seems to ask for by name, going by its path, its own name and its includes. */
const namedBy = memoizeWeakly(({dialect, unit, qualified}: Entity): Dialect[] =>
  dialect.isHost
    ? NAMING.filter(({namingHost}) => namingHost!.test(qualified) || namingHost!.test(wordsOfFile(unit)))
    : [],
);

/** A string that goes to a function whose code is not read, as in Objective-C, may be the name of a kernel to launch. */
export function handleInUnreadCall(arg: Operand, from: Entity): Value | undefined {
  const dialects = namedBy(from);
  const isString = (): boolean =>
    isText(arg.value) ||
    (arg.value.kind === 'input' && arg.value.isArgument && /^char$|string/.test(arg.type?.()?.name ?? ''));
  return dialects.length > 0 && isString() ? handleOf(arg, dialects, {from}) : undefined;
}

export function namesKernelsInStrings(fn: Entity): boolean {
  return namedBy(fn).length > 0;
}
