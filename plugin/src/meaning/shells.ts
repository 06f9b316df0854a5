/** What is left of a Python object that is too large to carry along: its class. Its fields then hold whatever the project stores in them. */
import {memoizeWeakly} from '../model/collections.js';
import type {Entity} from './entity.js';
import {recordOf, type Value} from './values.js';

/** There is one for each class, so that two rounds of a loop agree on it. */
const shellOfClass = memoizeWeakly((owner: Entity): Value =>
  recordOf([], {type: {name: owner.qualified, pointers: 0, classes: [owner]}}),
);

/** Undefined if the value is no object of one of the project's Python classes. */
export function shellOf(value: Value): Value | undefined {
  const owner = value.kind === 'record' && !value.form && !value.rest ? value.type?.classes?.[0] : undefined;
  return owner?.dialect.language.isDynamic ? shellOfClass(owner) : undefined;
}
