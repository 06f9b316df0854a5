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
  'reduction',
] as const;
export const LAUNCH_SETTINGS = ['range', 'grid', 'block', 'sharedMemory', 'stream'] as const;

/** The lists of a function that may lack something, and then say so. */
export const FACTS = ['params', 'uses', 'instances', 'runs'] as const;

export const UNTITLED_MAIN_PAGE = 'Main page';
