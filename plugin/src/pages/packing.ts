/** A site holds its pages' props and its data files deflated, in a fifth of the room. No Node imports. */
import {inflateSync, strFromU8, strToU8} from 'fflate';

/** It is still JSON, so every host serves it rightly. */
export interface Packed {
  /** The base64 of deflated JSON. */
  deflated: string;
}

/** Any other value comes back as it is. React needs props at once, so the browser's own asynchronous streams would not do. */
export function unpack(value: unknown): unknown {
  const {deflated} = value as Partial<Packed>;
  return deflated === undefined ? value : JSON.parse(strFromU8(inflateSync(strToU8(atob(deflated), true))));
}
