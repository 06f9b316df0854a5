import type {MemorySpace} from '../facts/body.js';
import type {Declaration, Param} from '../facts/file.js';
import type {Access, Axis} from '../model/types.js';

/** What an example is written from: a kernel's declaration, and what was found out about it. */
export interface ExampleKernel extends Pick<
  Declaration,
  'name' | 'scope' | 'template' | 'templateParams' | 'specializes' | 'aliases' | 'decorators' | 'launchBounds'
> {
  qualified: string;
  path: string;
  /** It lies in a class or a function. */
  isNested: boolean;
  params: (Param & {access?: Access; inferredType?: string; space?: MemorySpace})[];
  /** The parameters that autotuning supplies. */
  tuned: string[];
  axes?: Axis[];
  /** Its launch bounds, as the most threads in a block, or as a block's exact extents. */
  maxThreads?: number;
  exactBlock?: number[];
  dynamicShared?: {elementBytes?: number};
}
