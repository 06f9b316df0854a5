/** The calls of GPU libraries that launch kernels of their own. Those that make handles, descriptors and plans do not. */
import {memoize} from '../model/collections.js';

/** `cublasCreate`, `cublasSetStream` and `rocblas_create_handle`. `cusolverSpScsrlsvluHost` works on the CPU. */
const BOOKKEEPING =
  /Create|Destroy|[GS]et[A-Z_]|Init|Plan|Estimate|[bB]uffer_?[sS]ize|BufferInfo|Host$|Workspace|Size$|Logger|Find|Heuristic|Check$|Query|_(create|destroy|[gs]et|initialize|status)(_|$)/;

const LIBRARIES: [label: string, calls: RegExp][] = [
  ['cuBLAS', /^cublas(Lt(Matmul|MatrixTransform)$|(?!Lt)[A-Z])/],
  ['cuDNN', /^cudnn(\w*(Forward|Backward)\w*|BackendExecute|(Add|Op|Reduce|Scale|Transform)Tensor)$/],
  ['cuSPARSE', /^cusparse(?!\w*(Descr|_(create|destroy)))[A-Z]/],
  ['cuSOLVER', /^cusolver(Dn|Sp|Rf)[A-Z]/],
  ['cuFFT', /^cufft(Xt)?Exec/],
  ['cuRAND', /^curandGenerate/],
  ['cuTENSOR', /^cutensor(Contract|Permute|Reduce|Elementwise\w*Execute)\w*$/],
  ['NCCL', /^nccl(All(Reduce|Gather|[Tt]oAll)|Reduce(Scatter)?|B(road)?cast|Send|Recv|Gather|Scatter)$/],
  ['hipBLAS', /^hipblas(Lt(Matmul|MatrixTransform)$|(?!Lt)[A-Z])/],
  ['hipSPARSE', /^hipsparse(?!\w*Descr)[A-Z]/],
  ['hipSOLVER', /^hipsolver[A-Z]/],
  ['hipFFT', /^hipfft(Xt)?Exec/],
  ['hipRAND', /^(hiprandGenerate|rocrand_generate)/],
  ['rocBLAS', /^rocblas_(?!int$|stride$|\w+_(complex|mode)$)/],
  ['rocSPARSE', /^rocsparse_(?!int$)/],
  ['rocSOLVER', /^rocsolver_/],
  ['rocFFT', /^rocfft_execute$/],
  ['MIOpen', /^miopen(\w*(Forward|Backward)\w*|(Op|Reduce|Scale|Transform)Tensor)$/],
];

/** The label of the library, if this call of it does work on the GPU. */
export const gpuLibraryOf = memoize((name: string): string | undefined =>
  BOOKKEEPING.test(name) || name.endsWith('_t') ? undefined : LIBRARIES.find(([, calls]) => calls.test(name))?.[0],
);

/** The classes of libraries whose objects launch kernels of their own, and the members of those. */
export const GPU_OBJECT = /\bcutlass::(gemm|conv|reduction|transform)::device::/;
