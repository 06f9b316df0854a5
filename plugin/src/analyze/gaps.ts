/** Which facts of a kernel the gaps in its device code spoil. */
import {eventsOf, reachedFrom, type Summary} from '../flow/summary.js';
import type {Instance} from '../link/program.js';
import type {Entity} from '../meaning/entity.js';
import type {Gap} from '../meaning/values.js';
import type {Fact} from '../model/types.js';
import {accessesIn} from './access.js';
import {unknownCallsIn} from './unknown-calls.js';

const MOST_NAMED = 4;

function listOf(names: string[]): string {
  const shown = names.slice(0, MOST_NAMED - Number(names.length > MOST_NAMED)).map((name) => `\`${name}\``);
  const rest = names.length > shown.length ? [`${names.length - shown.length} more`] : [];
  return new Intl.ListFormat('en-GB').format([...shown, ...rest]);
}

/** Says of these parameters or fields that they have no access because their data is lost from sight. */
export function lostFromSight(names: string[], within: Entity, line: number): Gap {
  return {
    reason: `${listOf(names)} ${names.length > 1 ? 'go' : 'goes'} to code that could not be followed`,
    within,
    line,
  };
}

/** `reached` is all that the kernel may run. `isOpen` says whether a parameter has been left with no access. */
export function findDeviceGaps(
  kernel: Summary,
  reached: Set<Summary>,
  isOpen: (param: number) => boolean,
): Partial<Record<Fact, Gap>> {
  const {fn} = kernel.scope;
  const [gap] = [...reached].flatMap((summary) => eventsOf(summary, 'gap')).map((event) => event.gap);
  const calls = unknownCallsIn(reached);
  const [call] = calls;
  const unknown = call && {
    reason: `warpdoc does not know what ${listOf(calls.map(({name}) => name))} ${calls.length > 1 ? 'do' : 'does'}`,
    within: call.site.scope.fn,
    line: call.site.call.line,
  };
  const lost = fn.params!.flatMap(({name}, i) => (isOpen(i) && accessesIn(kernel).isLost(i) ? name : []));
  const params =
    lost.length > 0
      ? lostFromSight(
          lost,
          fn,
          kernel.lossLines.get(fn.params!.findIndex((_, i) => isOpen(i) && accessesIn(kernel).isLost(i))) ?? fn.line,
        )
      : undefined;
  const declared = [...reached].map(({scope}) => scope.fn).find(({isDeclaration}) => isDeclaration);
  const missing = declared && {
    reason: `the code of \`${declared.name}\` was not found`,
    within: declared,
    line: declared.line,
  };
  return {uses: gap ?? unknown ?? missing, params};
}

/** A variant that was not followed may call something else than the others, unless the kernel's text settles every call. */
export function findUnfollowedVariants(kernel: Summary, instances: Instance[]): Gap | undefined {
  const {fn} = kernel.scope;
  const followed = instances.filter(({summary}) => summary).length;
  const isOpen = ({events}: Summary): boolean =>
    events.some((event) => ('isAmbiguous' in event && event.isAmbiguous) || (event.kind === 'outside' && !event.name));
  return followed < instances.length && [...reachedFrom([kernel])].some(isOpen)
    ? {reason: `only ${followed} of its ${instances.length} variants were followed`, within: fn, line: fn.line}
    : undefined;
}
