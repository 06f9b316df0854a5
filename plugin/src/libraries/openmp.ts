import type {Dialect} from '../meaning/dialect.js';
import {CPP} from '../meaning/language-traits.js';
import {MATH} from './c-math.js';

// Read against the clauses in LLVM's `OMP.td`, which has those of OpenMP 5.2 and some of 6.0, and not against the specification's text.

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
    // `target data`, `target enter data` and `target update` only move data. Intel's `target variant` calls a library from the host.
    compute: /^target\b(?! (data|enter|exit|update|variant)\b)/,
    data: /^target[ _]data\b/,
    loop: /\b(for|distribute|loop|simd|taskloop)\b/,
    enters: /^target[ _]enter[ _]data\b/,
    exits: /^target[ _]exit[ _]data\b/,
    staysOnHost: /\bdevice ?\( ?(ancestor|omp_(get_)?initial_device)\b|\bdevice_type ?\( ?host ?\)/,
    deviceCode: {
      opens: /^(begin )?declare[ _]target( (device_type|indirect))*$/,
      closes: /^end declare[ _]target$/,
      lists: /^declare[ _]target\b/,
    },
    grid: [['num_teams']],
    block: [['num_threads', 'thread_limit']],
    blockLimit: 'thread_limit',
    moves: /^(map|is_device_ptr|has_device_addr|(in_|task_)?reduction|(first|last)?private|linear)$/,
    // A `map` that names no direction is `tofrom`.
    movesBack: /from|^map(?!.*\b(to|alloc|storage|release|delete)\b)|^(lastprivate|linear|has_device_addr)/,
    copiesScalars: /\bdefaultmap ?\((to)?from( ?: ?(scalar|all))?\)/,
  },
  features: {atomic: /^__(sync|atomic)_(?!synchronize|\w*fence)\w+$/, printf: /^(std::)?printf$/},
  arrayTypes: /^std::(vector|array|valarray)$/,
  viewCalls: /^std::(vector|array|valarray)::(data|begin|end)$/,
  effects: [[MATH, ['read']]],
};
