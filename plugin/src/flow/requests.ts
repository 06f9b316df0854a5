/** Calls that are left to a function's callers, who know what the callee is. */
import type {Settings} from '../libraries/recognisers/recogniser.js';
import {isSame} from '../meaning/choices.js';
import {HAS, isField, STEP} from '../meaning/inputs.js';
import {addressOf, mapArguments, NOT_KNOWN, valuesIn, type Operand, type Value} from '../meaning/values.js';
import {commonStart} from '../meaning/when.js';
import {forget} from './escapes.js';
import {detach, noteAwaited} from './places.js';
import type {Invocation, Request} from './summary.js';
import type {Walk} from './walk.js';

/** The same call, with each of its operands changed. `changeSetting` is for those that size a launch. */
export function mapInvocation(
  invocation: Invocation,
  change: (part: Operand) => Operand,
  changeSetting: typeof change = change,
): Invocation {
  const {object, config, launch, route} = invocation;
  const mapSettings = (settings: Settings): Settings =>
    Object.fromEntries(Object.entries(settings).map(([name, setting]) => [name, setting && changeSetting(setting)]));
  return {
    ...invocation,
    ...mapArguments(invocation, change),
    object: object && change(object),
    config: config?.map(changeSetting),
    launch: launch && {...launch, settings: mapSettings(launch.settings)},
    route: route && {...route, settings: mapSettings(route.settings)},
  };
}

const isPlainCall = ({launch, route, config}: Invocation): boolean => !launch && !route && !config;

/** A caller can know what lies deep in a structure, or in a global variable, only from the project's stores, and those are asked here too. */
function isOfUseToCallers({side}: Walk, callee: Value, invocation: Invocation): boolean {
  if (callee.kind !== 'input' || side === 'device') return true;
  if (callee.root.kind === 'variable') return !invocation.via && !isPlainCall(invocation);
  return !isPlainCall(invocation) || callee.chain.filter(({step}) => isField(step)).length < 2;
}

/** Whether a request differs from an earlier one in nothing that a caller could make use of. */
function repeats(earlier: Request, callee: Value, invocation: Invocation, isOnDevice: boolean): boolean {
  if (earlier.callee.value !== callee && (callee.kind === 'input' || !isSame(earlier.callee.value, callee)))
    return false;
  if (isOnDevice) return invocation.args.every(({value}) => !value.has);
  const valuesOf = (one: Invocation): Value[] => [
    ...valuesIn(one),
    ...Object.values(one.launch?.settings ?? one.route?.settings ?? {}).flatMap((setting) => setting?.value ?? []),
    ...(one.config ?? []).map(({value}) => value),
  ];
  const matters = (value: Value | undefined): boolean =>
    !!value &&
    (value.kind === 'constant' || !!(value.has & HAS.callable) || (value.kind === 'input' && value.isArgument));
  const [before, now] = [valuesOf(earlier.invocation), valuesOf(invocation)];
  return (
    earlier.invocation.origin.call === invocation.origin.call &&
    earlier.invocation.origin.scope === invocation.origin.scope &&
    before.length === now.length &&
    now.every((value, i) => value === before[i] || isSame(value, before[i]!) || !(matters(value) || matters(before[i])))
  );
}

function request(walk: Walk, callee: Operand, invocation: Invocation): void {
  const {requests} = walk.summary;
  const {when} = walk.state;
  const away = (part: Operand): Operand =>
    part.value.has & HAS.local || part.place
      ? {...part, value: detach(walk, part.value), place: part.place?.has === HAS.input ? part.place : undefined}
      : part;
  const earlier = requests.find((other) => repeats(other, callee.value, invocation, walk.side === 'device'));
  const own = earlier ?? {
    callee: away(callee),
    invocation: mapInvocation(invocation, away),
    when: walk.side === 'host' ? when : undefined,
  };
  if (walk.side === 'host') walk.emit({kind: 'request', ...walk.occurrenceAt(invocation.site), request: own});
  if (!earlier) return void requests.push(own);
  // One request stands for both, with what they agree on.
  const kept = valuesIn(invocation);
  const args = earlier.invocation.args.map((arg, i) =>
    arg.value === kept[i] || (kept[i] && isSame(arg.value, kept[i])) || walk.side === 'device'
      ? arg
      : {...arg, value: NOT_KNOWN},
  );
  Object.assign(earlier, {
    when: commonStart(earlier.when, when),
    isRepeated: true,
    invocation: {...earlier.invocation, args},
  });
}

export function defer(walk: Walk, callee: Operand, invocation: Invocation): Value {
  const {value} = callee;
  if (value.kind === 'input') noteAwaited(walk, value);
  if (!walk.state.isDead && walk.side !== 'constant' && isOfUseToCallers(walk, value, invocation))
    request(walk, callee, invocation);
  else if (walk.side === 'host')
    walk.emit({kind: 'request', ...walk.occurrenceAt(invocation.site), request: {callee, invocation, when: undefined}});
  // The caller's lambda cannot reach this function's variables, so what it may do to them is not known.
  for (const {place, value: arg} of isPlainCall(invocation) ? invocation.args : [])
    for (const own of [walk.language.sharesObjects ? undefined : place, arg])
      if (own?.kind === 'address' && own.slot !== undefined) forget(walk, own);
  return value.kind === 'input' ? {...addressOf(value.child(STEP.application)), isReference: true} : NOT_KNOWN;
}
