import type {Dialect} from '../meaning/dialect.js';
import {PYTHON} from '../meaning/language-traits.js';
import {cuda} from './cuda.js';

/** C and C++ with no GPU code of its own. It is read with CUDA's words, so that a `__global__` in a `.h` file is noticed. */
export const cpp: Dialect = {
  ...cuda,
  id: 'cpp',
  label: 'C++',
  isHost: true,
  runtime: undefined,
  example: undefined,
  extensions: [
    '.h',
    '.hh',
    '.hpp',
    '.hxx',
    '.h++',
    '.c',
    '.cc',
    '.cpp',
    '.cxx',
    '.c++',
    '.inl',
    '.impl',
    '.ipp',
    '.tpp',
    '.tcc',
    '.txx',
    '.icc',
    '.cppm',
    '.ixx',
    '.inc',
  ],
  clues: undefined,
  inStrings: undefined,
};

export const python: Dialect = {
  id: 'python',
  label: 'Python',
  isHost: true,
  language: PYTHON,
  extensions: ['.py'],
  terms: cuda.terms,
};
