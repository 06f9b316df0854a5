import type {Snippet} from '../../facts/expressions.js';
import {LAUNCH_SETTINGS} from '../../model/constants.js';
import {splitList} from '../../model/lists.js';
import type {LaunchSetting} from '../../model/types.js';
import {MATH} from '../cuda.js';
import type {CallView, LaunchSite, NamedType, Settings} from './recogniser.js';

/** An argument by position, a field of one with its place in a braced list, or several arguments that are the extents of one setting. */
type Place = number | [arg: number, field: string, position?: number] | number[];

/** Where a library function takes its kernel and each setting. */
export interface LaunchForm extends Partial<Record<LaunchSetting | 'rank', Place>> {
  name: RegExp;
  kernel: Place;
  /** Where the kernel's own arguments start, if they are spelt out. */
  args?: number;
}

/** Several arguments as the value of one setting. */
export function together<V extends Snippet>(values: V[], call: CallView<V>): V | undefined {
  return values.length < 2
    ? values[0]
    : call.valueOf({op: 'list', items: values.map(({expr}) => expr)}, values.map(({text}) => text).join(', '));
}

/** A type and all its template arguments, at any depth. */
export function partsOf(type: NamedType | undefined): NamedType[] {
  return type ? [type, ...(type.args ?? []).flatMap(partsOf)] : [];
}

/** A template argument as a setting: the `256` or the `BLOCK` of `cuda_exec<256>`. */
export function settingOf<V extends Snippet>(argument: NamedType | undefined, call: CallView<V>): V | undefined {
  if (!argument) return undefined;
  const {name} = argument;
  const isNumber = /^\d+$/.test(name);
  return call.valueOf(isNumber ? {op: 'literal', type: 'int', value: Number(name)} : {op: 'name', name}, name);
}

/** The dialect's pattern for math functions, for a library that has them in a namespace of its own. */
export function mathIn(namespace: string): RegExp {
  return new RegExp(MATH.source.replace('std|', `${namespace}|`));
}

/** A field of `Config config = {grid, block}` or of `{.gridDim = grid}`, given `&config`. */
function listedIn<V extends Snippet>({expr}: V, field: string, position: number | undefined, call: CallView<V>): V[] {
  const list = call.initialValueOf(call.valueOf(expr.op === 'unary' ? expr.of : expr));
  const items = list?.expr.op === 'list' ? list.expr.items : list && call.callBehind(list)?.args.map((arg) => arg.expr);
  const texts = splitList(list?.text.replace(/^[\w:]*\{|\}$/g, '') ?? '');
  const at = texts[0]?.startsWith('.') ? texts.findIndex((text) => text.startsWith(`.${field}`)) : (position ?? -1);
  const item = texts.length === items?.length ? items[at] : undefined;
  return item ? [call.valueOf(item, texts[at]!.replace(/^\.\w+ *= */, ''))] : [];
}

function valuesAt<V extends Snippet>(place: Place | undefined, call: CallView<V>): V[] {
  const values = [place ?? []].flat().flatMap((index) => (typeof index === 'number' ? (call.args[index] ?? []) : []));
  if (!Array.isArray(place) || values.length === 0) return values;
  if (typeof place[1] === 'string') {
    const assigned = call.fieldOf(values[0]!, place[1]);
    return assigned.length > 0 ? assigned : listedIn(values[0]!, place[1], place[2] as number | undefined, call);
  }
  return [together(values, call)!];
}

/** The launch that a call is by the first form of its name. A setting that may have several values is left out. */
export function matchForms<V extends Snippet>(forms: LaunchForm[], call: CallView<V>): LaunchSite<V> | undefined {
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
export function splitRange<V extends Snippet>(range: V | undefined, call: CallView<V>): Settings<V> {
  const made = range && call.callBehind(range);
  const maker = made?.callee.expr;
  const isNd = maker?.op === 'name' && /\b(nd_range|NdRange)$/.test(maker.name) && made!.args.length > 1;
  return isNd ? {grid: made!.args[0], block: made!.args[1]} : range ? {grid: range} : {};
}
