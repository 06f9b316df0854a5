import type {Lowered, Lowering, Preprocessed} from './lowering.js';
import {lowerRegions} from './regions.js';
import {lowerShader} from './shaders.js';

const LOWERINGS: Lowering[] = [lowerShader, lowerRegions];

/** The first rewriting that applies to a file. */
export function lower(file: Preprocessed): Lowered | undefined {
  return LOWERINGS.reduce((lowered: Lowered | undefined, lowering) => lowered ?? lowering(file), undefined);
}
