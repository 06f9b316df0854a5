/** The fields and elements of a value: reading one, and replacing one. */
import {agreed} from '../model/collections.js';
import {anyOf, mapOptions, optionsOf, pool} from './choices.js';
import {HAS, isField, STEP, subscript, type FieldSite} from './inputs.js';
import {listOf, make, NOT_KNOWN, operand, outside, type Operand, type RecordValue, type Value} from './values.js';

/** An object of a class, which a pointer to it stands for too. */
export function isObject(value: Value): boolean {
  return value.kind === 'record' && !value.form && !value.rest && value.type !== undefined;
}

function elementsOf({fields, rest, base}: RecordValue): Value {
  const listed = [...fields].flatMap(([key, {value}]) => (isField(key) ? [] : value));
  return anyOf([...listed, ...(rest ? [rest] : []), ...(base ? [partOf(base, STEP.element)] : [])]);
}

/** `x.shape` and `x.size()`, of an `x` whose class is not the project's. */
function isOfObject(value: Value): boolean {
  return value.kind === 'made' ? isOfObject(value.callee) : value.kind === 'outside' && !!value.of;
}

/** A field or an element of a value. A pointer to an object stands for that object. */
export function partOf(value: Value, step: string, site?: FieldSite): Value {
  switch (value.kind) {
    case 'input':
      return value.child(step, site);
    case 'choice':
      return mapOptions(value, (option) => partOf(option, step, site));
    case 'record': {
      const {fields, rest, base} = value;
      const own = fields.get(step)?.value;
      if (step === STEP.slice) return listOf([], 'list', elementsOf(value));
      if (own) return own;
      if (isField(step)) return base ? partOf(base, step, site) : NOT_KNOWN;
      if (isObject(value)) return value;
      return step === STEP.element
        ? elementsOf(value)
        : anyOf([...(rest ? [rest] : []), ...(base ? [partOf(base, step)] : [])]);
    }
    case 'outside':
    case 'made':
      if (isField(step)) return outside(`${value.name}.${step}`, value.kind === 'made' ? value : value.of && value);
      if (isOfObject(value) && !(value.has & HAS.callable) && /^\[-?\d+\]$/.test(step))
        return outside(`${value.name}.${step}`, value);
      // `q.shape[2]` is no function, though a lambda went into the making of `q`.
      return value.has & HAS.callable && (value.kind === 'made' || !/^\[-?\d/.test(step)) ? value : NOT_KNOWN;
    case 'term':
      return value.bases ? anyOf(value.bases.map((base) => partOf(base, step, site))) : NOT_KNOWN;
    case 'function':
    case 'closure':
    case 'handle':
      // `*kernel` is the kernel.
      return isField(step) ? outside(`.${step}`, value) : value;
    default:
      return value.kind === 'unknown' && value.gap ? value : NOT_KNOWN;
  }
}

/** The value with one part replaced. What goes to an element whose subscript is not known may be in any of them. */
export function withPart(value: Value | undefined, [step, ...deeper]: string[], part: Operand): Value {
  if (step === undefined) return part.value;
  const base = value?.kind === 'unknown' || value === undefined ? undefined : value;
  const record: Omit<RecordValue, 'has' | 'size'> =
    value?.kind === 'record'
      ? value
      : {
          kind: 'record',
          fields: new Map(),
          base,
          type: base && agreed(optionsOf(base).map((option) => (option.kind === 'record' ? option.type : undefined))),
        };
  const old = record.fields.get(step)?.value ?? (record.base && partOf(record.base, step));
  const inner = deeper.length > 0 ? operand(withPart(old, deeper, part)) : part;
  const fields = new Map(record.fields);
  if (step !== STEP.element && step !== STEP.slice) return make({...record, fields: fields.set(step, inner)});
  for (const [key, {value: held}] of record.fields)
    if (!isField(key))
      fields.set(key, operand(pool([deeper.length > 0 ? withPart(held, deeper, part) : inner.value, held])));
  return make({...record, fields, rest: pool([...(record.rest ? [record.rest] : []), inner.value])});
}

/** A field of a struct, with how it was written where it was set. */
export function fieldOf({value, text, rests}: Operand, name: string): Operand {
  const own = value.kind === 'record' ? value.fields.get(name) : undefined;
  const part = partOf(value, name);
  return own ?? {value: part, text: text && part.kind === 'input' ? `${text}.${name}` : '', rests};
}

/** The items of a list whose length is known. */
export function itemsOf(value: Value | undefined): Operand[] | undefined {
  return value?.kind === 'record' && value.form && !value.rest && !value.base ? [...value.fields.values()] : undefined;
}

/** The step to the element with this subscript. */
export function stepTo(key: Value): string {
  return key.kind === 'constant'
    ? subscript(typeof key.value === 'boolean' ? Number(key.value) : key.value)
    : STEP.element;
}

/** `{**a, **b}` */
export function withEntriesOf(table: Value, other: Value): Value {
  const entries: [string, Operand][] =
    other.kind === 'record' && !other.rest ? [...other.fields] : [[STEP.element, operand(partOf(other, STEP.element))]];
  return entries.reduce((all, [step, entry]) => withPart(all, [step], entry), table);
}
