import type {Dialect} from '../meaning/dialect.js';
import {CPP} from '../meaning/language-traits.js';
import {MATH} from './cuda.js';

// The clauses that move data or give sizes were read against those of LLVM's front end, in `OMP.td`.

export const openmp: Dialect = {
  id: 'openmp',
  label: 'OpenMP',
  language: CPP,
  extensions: [],
  terms: {
    dimensions: 'Teams and Threads',
    range: 'Iterations',
    grid: 'Teams',
    block: 'Threads',
    thread: 'thread',
    indexing: '',
    lambda: 'region',
    shared: 'team',
    local: 'private',
  },
  takesPlainLambdas: true,
  infersDeviceCode: true,
  takesGlobals: true,
  hidesShared: true,
  directives: {
    prefix: 'omp',
    // `target data`, `target enter data` and `target update` only move data.
    compute: /^target\b(?! (data|enter|exit|update)\b)/,
    data: /^target[ _]data\b/,
    loop: /\b(for|distribute|loop|simd|taskloop)\b/,
    deviceCode: {
      opens: /^(begin )?declare[ _]target( (device_type|indirect))*$/,
      closes: /^end declare[ _]target$/,
      lists: /^declare[ _]target\b/,
    },
    grid: [['num_teams']],
    block: [['num_threads', 'thread_limit']],
    moves: /^(map|is_device_ptr|has_device_addr|(in_)?reduction|(first|last)?private)$/,
  },
  features: {printf: /^(std::)?printf$/},
  effects: [[MATH, ['read']]],
};
