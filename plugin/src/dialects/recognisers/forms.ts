import type {Value} from '../../facts/expressions.js';
import {LAUNCH_SETTINGS} from '../../model/constants.js';
import type {LaunchSetting} from '../../model/types.js';
import type {CallView, LaunchSite, Settings} from './recogniser.js';

/** An argument by position, a field of one, or several arguments that are the extents of one setting. */
type Place = number | [arg: number, field: string] | number[];

/** Where a library function takes its kernel and each setting. */
export interface LaunchForm extends Partial<Record<LaunchSetting | 'rank', Place>> {
  name: RegExp;
  kernel: Place;
  /** Where the kernel's own arguments start, if they are spelt out. */
  args?: number;
}

function valuesAt<V extends Value>(place: Place | undefined, call: CallView<V>): V[] {
  const values = [place ?? []].flat().flatMap((index) => (typeof index === 'number' ? (call.args[index] ?? []) : []));
  if (!Array.isArray(place) || values.length === 0) return values;
  if (typeof place[1] === 'string') return call.fieldOf(values[0]!, place[1]);
  return [call.valueOf({op: 'list', items: values.map(({expr}) => expr)}, values.map(({text}) => text).join(', '))];
}

/** The launch that a call is by the first form of its name. A setting that may have several values is left out. */
export function matchForms<V extends Value>(forms: LaunchForm[], call: CallView<V>): LaunchSite<V> | undefined {
  const form = forms.find(({name}) => name.test(call.name));
  if (!form) return undefined;
  const settings: Settings<V> = {};
  for (const setting of [...LAUNCH_SETTINGS, 'rank' as const]) {
    const values = valuesAt(form[setting], call);
    if (values.length === 1) settings[setting] = values[0];
  }
  return {
    kernel: valuesAt(form.kernel, call),
    args: form.args === undefined ? undefined : call.args.slice(form.args),
    settings: () => settings,
  };
}

/** The two parts of `nd_range(global, local)`, or else the value as the global range. */
export function splitRange<V extends Value>(range: V | undefined, call: CallView<V>): Settings<V> {
  const made = range && call.callBehind(range);
  const maker = made?.callee.expr;
  const isNd = maker?.op === 'name' && /\b(nd_range|NdRange)$/.test(maker.name) && made!.args.length > 1;
  return isNd ? {grid: made!.args[0], block: made!.args[1]} : range ? {grid: range} : {};
}
