/** Words that say where a kernel runs, and not what it does. */
const BACK_END = /^(kernel|k|cuda|cu|cuh|hip|gpu|rocm|numba|triton|dpex|sycl|opencl|ocl|cl|metal|impl|py|cpp|hpp|h)$/;

export const ELEMENT_TYPE = /^(b?f(p|loat)?\d+|u?int\d+|[iu]\d+|float|double|half)$/;

/** The words of a name or a path, in lower case, without those of a back end: `soft` and `max` for `softMax_cuda`. */
export function wordsOf(text: string): string[] {
  return text
    .replace(/(open_?mp|(?<![a-z])omp)(_?target)?|open_?acc/gi, ' ')
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .filter((word) => word && !BACK_END.test(word));
}
