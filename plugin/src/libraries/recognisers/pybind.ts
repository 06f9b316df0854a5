import type {Recogniser} from './recogniser.js';

/** `PYBIND11_MODULE(photo, m) { m.def("dim", &dim); }`, and the same in nanobind. */
export const pybind: Recogniser = {
  id: 'pybind',
  bindingBlocks: [{macro: /^(PYBIND11_(EMBEDDED_)?MODULE|NB_MODULE)$/, holder: 1, kind: 'module'}],
};
