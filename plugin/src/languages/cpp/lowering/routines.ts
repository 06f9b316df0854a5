/** `declare target` and `acc routine` compile a function for the GPU, beside the host. */
import type {Declaration, FileFacts} from '../../../facts/file.js';
import type {Pragma} from './pragmas.js';

function markedBy(pragma: Pragma, later: Pragma[], functions: Declaration[]): Declaration[] {
  const {opens, closes, lists} = pragma.rules.deviceCode;
  const below = functions.filter(({span}) => span![1] > pragma.at);
  // `declare target(f)`, `declare target enter(f)` and `routine(f) seq`.
  const listed = pragma.clauses.flatMap(({name, args = []}) =>
    /^(routine|(declare_)?target|to|enter)$/.test(name) ? args : [],
  );
  if (opens?.test(pragma.names) && listed.length === 0) {
    let depth = 0;
    const isEnd = ({names, clauses}: Pragma): boolean =>
      (depth += Number(opens.test(names) && !clauses[1]?.args) - Number(closes!.test(names))) === 0;
    const end = later.find(isEnd)?.at ?? Infinity;
    return below.filter(({span}) => span![0] < end);
  }
  if (!lists.test(pragma.names)) return [];
  return listed.length > 0 ? functions.filter(({name}) => listed.some(({text}) => text === name)) : below.slice(0, 1);
}

export function markRoutines(pragmas: Pragma[], {declarations}: FileFacts): void {
  const functions = declarations.filter(({kind, markedAs}) => kind === 'function' && markedAs === 'host');
  pragmas.forEach((pragma, i) => {
    const isDeviceOnly = pragma.clauses.some(({name, args}) => (args?.[0]?.text ?? name) === 'nohost');
    const isHostOnly = pragma.clauses.some(({name, args}) => name === 'device_type' && args?.[0]?.text === 'host');
    for (const fn of isHostOnly ? [] : markedBy(pragma, pragmas.slice(i), functions))
      if (!fn.lambdaFunctions?.some(({mappings}) => mappings)) fn.markedAs = isDeviceOnly ? 'device' : 'host-device';
  });
}
