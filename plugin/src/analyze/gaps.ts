/** Which facts of a kernel the gaps in its device code spoil. */
import {eventsOf, reachedFrom, type Summary} from '../flow/summary.js';
import type {Instance} from '../link/program.js';
import type {Entity} from '../meaning/entity.js';
import type {Resolver} from '../meaning/scope.js';
import type {Gap} from '../meaning/values.js';
import {unknownCallsIn} from './unknown-calls.js';

const MOST_NAMED = 4;

function listOf(names: string[]): string {
  const shown = names.slice(0, MOST_NAMED - Number(names.length > MOST_NAMED)).map((name) => `\`${name}\``);
  const rest = names.length > shown.length ? [`${names.length - shown.length} more`] : [];
  return new Intl.ListFormat('en-GB').format([...shown, ...rest]);
}

/** Says of these parameters or fields that they have no access because their data is lost from sight. */
export function lostFromSight(
  {scope: {fn}, lossLines}: Summary,
  lost: {name: string; position?: number}[],
): Gap | undefined {
  const [first, second] = lost;
  return (
    first && {
      reason: `${listOf(lost.map(({name}) => name))} ${second ? 'go' : 'goes'} to code that could not be followed`,
      within: fn,
      line: lossLines.get(first.position ?? -1) ?? fn.line,
    }
  );
}

/** A pointer that a kernel names may be only compared, or be used in a way that the evaluator missed. */
export function noUseFound(kernel: Entity, names: string[]): Gap | undefined {
  return names[0]
    ? {reason: `no read or write through ${listOf(names)} was found`, within: kernel, line: kernel.line}
    : undefined;
}

/** `copy(w[0:n])` names an array that a header from outside the folder declares. */
export function findUndeclared(region: Entity, resolver: Resolver): Gap | undefined {
  const {mappings = [], mentions = [], params = [], line} = region;
  const isLost = (name: string): boolean =>
    mentions.some((mention) => mention.name === name) &&
    !params.some((param) => param.name === name) &&
    resolver.lookup(name, region).length === 0;
  const names = mappings.map(([name]) => name).filter(isLost);
  return names[0] ? {reason: `no declaration of ${listOf(names)} was found`, within: region, line} : undefined;
}

/** A shader's parameters are declared outside its code, where a generator's `${declare("out")}` may stand. */
export function findUnreadBindings(kernel: Entity): Gap | undefined {
  if (!kernel.bindings) return undefined;
  const problem = kernel.unit.facts.problems.find(({rule, line}) => rule === 'syntax' && line < kernel.line);
  if (problem) return {reason: 'code that could not be read may declare more', within: kernel, line: problem.line};
  const missing = kernel.unit.includes.find(({unit}) => !unit);
  return (
    missing && {reason: `\`${missing.name}\` was not read, and may declare more`, within: kernel, line: missing.line}
  );
}

/** The first code among all that a kernel may run that could not be read, or that lies in a library with no table. */
export function findUnreadCode(reached: Set<Summary>): Gap | undefined {
  const [gap] = [...reached].flatMap((summary) => eventsOf(summary, 'gap')).map((event) => event.gap);
  const calls = unknownCallsIn(reached);
  const [call] = calls;
  const unknown = call && {
    reason: `warpdoc does not know what ${listOf(calls.map(({name}) => name))} ${calls.length > 1 ? 'do' : 'does'}`,
    within: call.site.scope.fn,
    line: call.site.call.line,
  };
  const declared = [...reached].map(({scope}) => scope.fn).find(({isDeclaration}) => isDeclaration);
  const missing = declared && {
    reason: `the code of \`${declared.name}\` was not found`,
    within: declared,
    line: declared.line,
  };
  return gap ?? unknown ?? missing;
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
