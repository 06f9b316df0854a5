/** Theoretical occupancy on NVIDIA's GPUs, by the rules of the toolkit's `cuda_occupancy.h`. */

/** What one multiprocessor holds. */
interface Architecture {
  warps: number;
  blocks: number;
  sharedKib: number;
  barriers: number;
}

type Limit = 'registers' | 'shared memory' | 'threads' | 'blocks' | 'barriers';

interface Demand {
  registers: number;
  /** Static and dynamic together, without what the driver reserves. */
  sharedBytes: number;
  threads: number;
  barriers?: number;
}

export interface Occupancy {
  blocks: number;
  /** The share of the multiprocessor's warps that those blocks fill. */
  share: number;
  limit: Limit;
}

const DATA_CENTRE = {warps: 64, blocks: 32, barriers: 64};
const AMPERE = {warps: 48, blocks: 16, barriers: 16};
const ADA = {warps: 48, blocks: 24, barriers: 24};

const ARCHITECTURES: Record<number, Architecture> = {
  70: {...DATA_CENTRE, sharedKib: 96},
  72: {...DATA_CENTRE, sharedKib: 96},
  75: {warps: 32, blocks: 16, barriers: 32, sharedKib: 64},
  80: {...DATA_CENTRE, sharedKib: 164},
  86: {...AMPERE, sharedKib: 100},
  87: {...AMPERE, sharedKib: 164},
  88: {...AMPERE, sharedKib: 100},
  89: {...ADA, sharedKib: 100},
  90: {...DATA_CENTRE, sharedKib: 228},
  100: {...DATA_CENTRE, sharedKib: 228},
  101: {...ADA, sharedKib: 228},
  103: {...DATA_CENTRE, sharedKib: 228},
  110: {...ADA, sharedKib: 228},
  120: {...ADA, sharedKib: 100},
  121: {...ADA, sharedKib: 100},
};

export const WARP_SIZE = 32;
export const MAX_THREADS = 1024;
/** From sm_80 on, the driver reserves this much shared memory for each block. */
export const RESERVED_SHARED_BYTES = 1024;
const SUB_PARTITIONS = 4;
const REGISTERS_PER_PARTITION = 16_384;
const REGISTER_UNIT = 256;

const roundUp = (value: number, unit: number): number => Math.ceil(value / unit) * unit;

/** 90 for `sm_90` and `sm_90a`. */
export function versionOf(arch: string): number | undefined {
  return Number(/^sm_(\d+)[a-z]?$/.exec(arch)?.[1]) || undefined;
}

/** Undefined for an architecture that is not known. */
export function occupancyOf(
  arch: string,
  {registers, sharedBytes, threads, barriers = 0}: Demand,
): Occupancy | undefined {
  const version = versionOf(arch) ?? 0;
  const holds = ARCHITECTURES[version];
  if (!holds) return undefined;
  const warps = Math.ceil(threads / WARP_SIZE);
  // A warp's registers lie within one sub-partition.
  const warpsByRegisters =
    Math.floor(REGISTERS_PER_PARTITION / roundUp(registers * WARP_SIZE, REGISTER_UNIT)) * SUB_PARTITIONS;
  const shared = version >= 80 ? roundUp(sharedBytes + RESERVED_SHARED_BYTES, 128) : roundUp(sharedBytes, 256);
  const limits: [Limit, number][] = [
    ['threads', threads > MAX_THREADS ? 0 : holds.warps / warps],
    ['blocks', holds.blocks],
    ['registers', warpsByRegisters / warps],
    ['shared memory', (holds.sharedKib * 1024) / shared],
    ['barriers', version >= 90 ? holds.barriers / barriers : Infinity],
  ];
  const [limit, blocks] = limits
    .map(([name, count]): [Limit, number] => [name, Math.floor(count)])
    .reduce((least, next) => (next[1] < least[1] ? next : least));
  return {blocks, share: (blocks * warps) / holds.warps, limit};
}
