/** The sizes that a value stands for. */
import type {Launch} from '../link/program.js';
import {optionsOf} from '../meaning/choices.js';
import {numberOf} from '../meaning/fold.js';
import {subscript} from '../meaning/inputs.js';
import {partOf} from '../meaning/parts.js';
import type {Operand, RecordValue, Value} from '../meaning/values.js';
import {agreed} from '../model/collections.js';
import {AXES, type LaunchSetting} from '../model/types.js';

const RANGE = /\b(ND)?Range$|^(cl::)?sycl::range$/;

/** The values along the axes of a `dim3`, a tuple or a range. Anything else is its own one axis. */
export function axesOf(value: Value): Value[] {
  if (value.kind === 'record' && value.type?.name === 'dim3')
    return AXES.slice(0, AXES.findLastIndex((axis) => value.fields.has(axis)) + 1).map((axis) => partOf(value, axis));
  const listed =
    value.kind === 'made' && RANGE.test(value.name)
      ? value.args
      : value.kind === 'record' && !value.type
        ? indexedItemsOf(value)
        : undefined;
  return listed?.map((item) => item.value) ?? [value];
}

/** The extents of a `dim3`, a tuple, a range or a plain number, if all of them are known. */
export function extentsOf(value: Value | undefined, count?: number): number[] | undefined {
  if (value?.kind === 'choice') {
    const each = optionsOf(value).map((option) => extentsOf(option, count));
    return agreed(each.map((extents) => extents?.join())) === undefined ? undefined : each[0];
  }
  const axes = value ? axesOf(value) : [];
  if (axes.length === 1 && axes[0] !== value) return extentsOf(axes[0]);
  const extents = axes.slice(0, count).map(numberOf);
  return extents.length > 0 && extents.every((extent) => extent !== undefined && extent > 0)
    ? (extents as number[])
    : undefined;
}

/** The items of an array, whether it was listed or filled one by one. */
function indexedItemsOf(array: RecordValue): Operand[] | undefined {
  const items = Array.from({length: array.fields.size}, (_, i) => array.fields.get(subscript(i)));
  return !array.rest && !array.base && items.every((item) => item !== undefined) ? items : undefined;
}

export function countOf(value: Value | undefined): number | undefined {
  return extentsOf(value)?.reduce((a, b) => a * b);
}

/** The extents of one of a launch's settings, where all are constant. */
export function extentsOfSetting({settings}: Launch, setting: LaunchSetting): number[] | undefined {
  const {[setting]: own, rank} = settings;
  return rank && numberOf(rank.value) === undefined ? undefined : extentsOf(own?.value, numberOf(rank?.value));
}

export function threadsPerBlock(launch: Launch): number | undefined {
  return launch.kernel.dialect.terms.blockUnit ? undefined : extentsOfSetting(launch, 'block')?.reduce((a, b) => a * b);
}

export function dynamicSharedBytes({settings: {sharedMemory}}: Launch): number | undefined {
  return sharedMemory ? numberOf(sharedMemory.value) : 0;
}
