import type {Analysis} from '../../analyze/index.js';
import type {Entity} from '../../link/program.js';
import type {DialectId} from '../../model/types.js';
import {generateCuda} from './cuda.js';
import {generateMetal} from './metal.js';
import {generateOpenCl} from './opencl.js';
import {generatePython} from './python.js';

/** A SYCL kernel needs none: it is written inside its launch. */
const GENERATORS: Partial<Record<DialectId, (kernel: Entity, analysis: Analysis) => string | undefined>> = {
  cuda: generateCuda,
  hip: generateCuda,
  opencl: generateOpenCl,
  metal: generateMetal,
};

/** A call of the kernel in its host's language. */
export function generateExample(kernel: Entity, analysis: Analysis): string | undefined {
  if (kernel.isDeclaration) return undefined;
  if (kernel.dialect.example) return kernel.owner ? undefined : generatePython(kernel, analysis);
  return GENERATORS[kernel.dialect.id]?.(kernel, analysis);
}
