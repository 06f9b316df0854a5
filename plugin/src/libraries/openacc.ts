import type {Dialect} from '../meaning/dialect.js';
import {openmp} from './openmp.js';

// Read against the directives and clauses that LLVM's front end lists for OpenACC 3.1.

export const openacc: Dialect = {
  ...openmp,
  id: 'openacc',
  label: 'OpenACC',
  terms: {...openmp.terms, dimensions: 'Gangs and Vectors', grid: 'Gangs', block: 'Vector × workers', shared: 'gang'},
  directives: {
    prefix: 'acc',
    compute: /^(parallel|kernels|serial)\b/,
    data: /^data\b/,
    loop: /\bloop\b/,
    deviceCode: {lists: /^routine\b/},
    grid: [['num_gangs', 'gang']],
    block: [
      ['vector_length', 'vector'],
      ['num_workers', 'worker'],
    ],
    moves: /^((p|present_or_)?(copy(in|out)?|create)|no_create|present|deviceptr|attach|reduction|(first)?private)$/,
    copiesScalars: /^kernels\b/,
  },
};
