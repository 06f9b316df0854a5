/** Kernel languages that are not read yet, by the Python decorator or the extension that gives them away. */
export const UNREAD: {label: string; decorator?: RegExp; extension?: RegExp}[] = [
  {label: 'CuTe DSL', decorator: /^cutlass\.cute\.(kernel|jit)$/},
  {label: 'TileLang', decorator: /^tilelang\.(jit|language\.prim_func)$/},
  {label: 'Warp', decorator: /^warp\.(kernel|func)$/},
  {label: 'Taichi', decorator: /^taichi\.(kernel|func)$/},
  {label: 'cuTile', decorator: /^cuda\.tile\.kernel$/},
  {label: 'Gluon', decorator: /^triton\.experimental\.gluon\.jit$/},
  {label: 'Helion', decorator: /^helion\.(kernel|jit)$/},
  {label: 'CuPy JIT', decorator: /^cupyx\.jit\.rawkernel$/},
  {label: 'GLSL', extension: /\.comp$/i},
  {label: 'WGSL', extension: /\.wgsl$/i},
  {label: 'CUDA Fortran', extension: /\.cuf$/i},
];
