import {numbering, uniqueBy} from '../model/collections.js';
import {HAS} from './inputs.js';
import {partsOf, type Value} from './values.js';

/** Fewer options are cheap to keep. */
const MANY = 24;

/** What tells a value from another that has the same parts. */
function headOf(value: Value): unknown[] | undefined {
  switch (value.kind) {
    case 'function':
      return (value.explicit ?? value.bound) ? undefined : [value.overloads[0], ...(value.captured?.keys() ?? [])];
    case 'record':
      return [value.type?.name, value.form, !!value.rest, ...value.fields.keys()];
    case 'address':
      return [value.slot, ...value.path];
    case 'constant':
      return [value.value, value.isSetting];
    case 'unknown':
      return [value.gap];
    case 'choice':
      return [];
    default:
      return undefined;
  }
}

/** Each round of a loop makes its objects and bound methods anew: `for row in rows: score = Score(row)`. Equal ones count once. */
export function withoutCopies(values: Value[]): Value[] {
  if (values.length <= MANY) return values;
  const numberOf = numbering<unknown>();
  const keyOf = (value: Value): number => {
    const head = headOf(value);
    return numberOf(head ? `${value.kind} ${head.map(numberOf)} ${partsOf(value).map(keyOf)}` : value);
  };
  return uniqueBy(values, (value) => (value.has & HAS.callable && value.size > 1 ? keyOf(value) : value));
}
