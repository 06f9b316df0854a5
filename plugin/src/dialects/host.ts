import {cuda} from './cuda.js';
import type {Dialect} from './dialect.js';

/** C and C++ with no GPU code of its own. It is read with CUDA's words, which is how it turns out to have some. */
export const cpp: Dialect = {
  ...cuda,
  id: 'cpp',
  label: 'C++',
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
    '.ipp',
    '.tpp',
    '.tcc',
    '.inc',
  ],
  signs: undefined,
};

export const python: Dialect = {
  id: 'python',
  label: 'Python',
  language: 'python',
  extensions: ['.py'],
  terms: cuda.terms,
};
