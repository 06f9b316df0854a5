import type {Recogniser} from './recogniser.js';

/** `TVM_FFI_DLL_EXPORT_TYPED_FUNC(dim, dim_gpu);` is read as a module of one function, whose name only the build gives. */
export const tvmFfi: Recogniser = {
  id: 'tvm-ffi',
  macros: {'TVM_FFI_DLL_EXPORT_TYPED_FUNC(name, ...)': 'TVM_FFI_MODULE(BUILD_NAME, m) { m.def(#name, __VA_ARGS__); }'},
  bindingBlocks: [{macro: /^TVM_FFI_MODULE$/, holder: 1, kind: 'module'}],
};
