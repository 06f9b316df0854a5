import type {Dialect} from '../meaning/dialect.js';
import {openmp} from './openmp.js';

// Read against the directives and clauses that LLVM's `ACC.td` lists for OpenACC 3.1, and not against the specification's text.

export const openacc: Dialect = {
  ...openmp,
  id: 'openacc',
  label: 'OpenACC',
  terms: {...openmp.terms, dimensions: 'Gangs and Vectors', grid: 'Gangs', block: 'Vector × workers', shared: 'gang'},
  directives: {
    prefix: 'acc',
    compute: /^(parallel|kernels|serial)\b/,
    data: /^data\b/,
    loop: /\bloop\b|^kernels\b/,
    enters: /^enter data\b/,
    exits: /^exit data\b/,
    staysOnHost: /\sself(\s(?!\()|,|$)/,
    deviceClause: 'device_type',
    isSerial: /^serial\b/,
    hostClause: 'self',
    queue: {clause: 'async', byDefault: 'acc_async_noval'},
    deviceCode: {lists: /^routine\b/},
    grid: [['num_gangs', 'gang']],
    block: [
      ['vector_length', 'vector'],
      ['num_workers', 'worker'],
    ],
    moves:
      /^((p|present_or_)?(copy(in|out)?|create)|no_create|present|deviceptr|attach|delete|detach|reduction|(first)?private)$/,
    movesBack: /^((p|present_or_)?copy(out)?\b|present$|no_create)/,
    copiesScalars: /^#pragma acc kernels\b/,
    sharesHeldScalars: true,
  },
};
