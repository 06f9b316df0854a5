import type {Lowered, Lowering, Preprocessed} from './lowering.js';
import {lowerRegions} from './regions.js';

const LOWERINGS: Lowering[] = [lowerRegions];

/** The first rewriting that applies to a file. */
export function lower(file: Preprocessed): Lowered | undefined {
  return LOWERINGS.reduce((lowered: Lowered | undefined, lowering) => lowered ?? lowering(file), undefined);
}
