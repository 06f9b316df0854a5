/** Kernel languages that are not read. Their files are named in a warning, so that no reader takes them for empty. */

export interface UnreadLanguage {
  label: string;
  extension: RegExp;
  /** What shows GPU code in such a file. Without it, the extension alone does. */
  sign?: RegExp;
  /** What shows that such a file only draws, and so has no kernel. */
  drawing?: (text: string) => boolean;
}

const C_LIKE = /\.(c|cc|cpp|cxx|c\+\+|h|hh|hpp|hxx|h\+\+|inl|ipp|tpp|txx|tcc|icc|inc|cu|cuh|hip)$/i;
/** Shaders are often strings in their host's code. */
const HOST = new RegExp(`${C_LIKE.source}|\\.(py|rs)$`, 'i');
const FORTRAN = /\.(f|for|ftn|fpp|fypp|f(77|90|95|03|08|18))$/i;
/** `!$omp`, or `C$OMP` in fixed form. */
const SENTINEL = String.raw`^[ \t]*[!c*]\$`;
/** `omp target data` and `acc update` only move data. */
const TARGET = String.raw`(target\b(?![\s\\]+(data|enter|exit|update)\b)|(begin\s+)?declare\s+target\b)`;
const OPENMP = String.raw`omp[\s\\&]+(metadirective(.|\\\n)*?[:(]\s*)?${TARGET}`;
const OPENACC = String.raw`acc[\s\\]+(parallel|kernels|serial|routine)\b`;

/** A shader with a stage that draws, and none that computes. */
const onlyDraws =
  (draws: RegExp, computes: RegExp) =>
  (text: string): boolean =>
    draws.test(text) && !computes.test(text);
const HLSL_DRAWING = onlyDraws(/:\s*SV_(Position|Target)/i, /\bnumthreads\b|"compute"/i);

const EXEC = String.raw`(?<![.\w])exec\(`;
const KERNEL_STRING = String.raw`[rf]*(?:"""(?:(?!""")[^])*?|'''(?:(?!''')[^])*?)@[\w.]*\b(?:jit|kernel)\b`;
const EXEC_SOURCE = new RegExp(
  String.raw`${EXEC}\s*(?:[\w.]+\(\s*)?${KERNEL_STRING}|^[ \t]*\w+ ?= ?${KERNEL_STRING}(?=[^]*${EXEC})`,
  'm',
);

export const UNREAD: UnreadLanguage[] = [
  // `const char* source = "layout(local_size_x = 64) in; ..."`
  {
    label: 'GLSL in strings and .csh files',
    extension: new RegExp(`${HOST.source}|\\.csh$`, 'i'),
    sign: /\blayout\s*\(\s*local_size_x/,
  },
  {label: 'HLSL', extension: /\.(hlsli?|compute|usf)$/i, drawing: HLSL_DRAWING},
  {
    label: 'HLSL',
    extension: new RegExp(`${HOST.source}|\\.fx$`, 'i'),
    sign: /\[numthreads\s*\([^,)]+,[^,)]+,[^,)]+\)\]/,
  },
  {label: 'Slang', extension: /\.slangh?$/i, drawing: HLSL_DRAWING},
  {label: 'WGSL', extension: /\.wgsl$/i, drawing: onlyDraws(/@(vertex|fragment)\b/, /@compute\b/)},
  {label: 'WGSL', extension: HOST, sign: /@compute\s+@workgroup_size\b/},
  // `scale.cu.in` is no valid code until the build has filled it in.
  {label: 'build templates', extension: /\.(in|jinja2?|j2|tmpl|tpl|mako)$/i, sign: /\b(__global__|__kernel)\s/},
  {label: 'CUDA Fortran', extension: /\.cuf$/i},
  {
    label: 'CUDA Fortran',
    extension: FORTRAN,
    sign: new RegExp(
      String.raw`^[^!\n]*\battributes\s*\([\w\s,]*(global|device)[\w\s,]*\)[^!\n]*\b(subroutine|function)\b|${SENTINEL}cuf\s+kernel`,
      'im',
    ),
  },
  {label: "OpenMP's attributes", extension: C_LIKE, sign: new RegExp(String.raw`\bomp::directive\(\s*${TARGET}`)},
  {label: 'OpenMP in Fortran', extension: FORTRAN, sign: new RegExp(SENTINEL + OPENMP, 'im')},
  {label: 'OpenACC in Fortran', extension: FORTRAN, sign: new RegExp(SENTINEL + OPENACC, 'im')},
  {
    label: 'Julia',
    extension: /\.jl$/i,
    sign: /^[^#\n]*(@(cuda|roc|metal|oneapi|opencl|kernel)\b|\b(threadIdx|workitemIdx|thread_position_in_grid\w*)\(\))/m,
  },
  {
    label: 'Rust',
    extension: /\.rs$/i,
    sign: /^\s*(#\[(kernel\]|cube\b|spirv\(compute)|(pub )?(unsafe )?extern "(ptx|gpu)-kernel")/m,
  },
  {label: 'Mojo', extension: /\.mojo$/i, sign: /^\s*(from|import) (std\.)?gpu\b/m},
  // `exec(f'''@cuda.jit ...''')`, or such a string in a variable of a file that calls `exec`.
  {label: 'Python that is made for `exec`', extension: /\.py$/i, sign: EXEC_SOURCE},
  {label: 'JAX Pallas', extension: /\.py$/i, sign: /^[^#\n]*\bpallas_call\(/m},
];

/** Whether a file that is read also holds GPU code that is not. */
export function holdsUnreadCode(path: string, text: string): boolean {
  return UNREAD.some(({extension, sign}) => extension.test(path) && sign?.test(text));
}
