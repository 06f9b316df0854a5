import type {Recogniser} from './recogniser.js';

/** `TORCH_LIBRARY_IMPL(photo, CUDA, m) { m.impl("dim", &dim); }` */
export const torchLibrary: Recogniser = {
  id: 'torch-library',
  macros: {
    'TORCH_FN(...)': '(__VA_ARGS__)',
    'TORCH_BOX(...)': '(__VA_ARGS__)',
    'TORCH_SELECTIVE_NAME(name)': 'name',
    'TORCH_SELECTIVE_SCHEMA(schema)': 'schema',
  },
  bindingBlocks: [
    {macro: /^(STABLE_)?TORCH_LIBRARY(_FRAGMENT)?$/, holder: 1, kind: 'library'},
    {macro: /^(STABLE_)?TORCH_LIBRARY_IMPL$/, holder: 2, key: 1, kind: 'library'},
  ],
};
