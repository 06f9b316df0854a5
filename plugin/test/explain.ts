import {askerOf} from './ask';

/** The kernels `a`, `b` and `c`. */
export const KERNELS = ['a', 'b', 'c'].map((name) => `__global__ void ${name}() {}`).join('\n');

/** The kernels `up` and `down`. */
export const TRITON = `import torch, triton
@triton.jit
def up(x): pass
@triton.jit
def down(x): pass
`;

/** What `run` runs, in code that follows `KERNELS`. */
export async function runsOf(code, given) {
  return (await askerOf(`${KERNELS}\n${code}`))('run', given).runs;
}

/** The whole answer about `run`. */
export const explainRun = async (files, given) => (await askerOf(files))('run', given);
