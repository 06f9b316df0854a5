import type {Analysis} from '../analyze/index.js';
import type {Audience} from '../link/audience.js';
import type {Program} from '../link/program.js';
import type {Entity, Unit} from '../meaning/entity.js';
import type {SymbolKey} from '../model/reference.js';
import type {Addresses} from './addresses.js';
import type {Descriptions} from './descriptions.js';
import type {Plans} from './plans.js';

/** What the parts of a reference are made from. */
export interface Freezing {
  program: Program;
  audience: Audience;
  analysis: Analysis;
  addresses: Addresses;
  descriptions: Descriptions;
  plans: Plans;
  keyOf(entity: Entity): SymbolKey;
  fileOf(unit: Unit): number;
}
