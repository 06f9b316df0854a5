export const SCHEMA_VERSION = 1;

export const FEATURES = [
  'barrier',
  'atomic',
  'warp',
  'tensor-core',
  'async-copy',
  'cooperative-groups',
  'texture',
  'inline-asm',
  'dynamic-parallelism',
  'printf',
] as const;
export const LAUNCH_SETTINGS = ['range', 'grid', 'block', 'sharedMemory', 'stream'] as const;
