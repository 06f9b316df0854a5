#include <mix.cuh>
#define FULL 1.0f
namespace paint {
#ifdef WITH_BLEND
/// @param[in] from The upper layer.
template <int N>
PAINT_KERNEL __launch_bounds__(256) blend(const float* from, float* to, float alpha = FULL) {
  __shared__ float tile[TILE];
  tile[threadIdx.x] = from[threadIdx.x];
  __syncthreads();
  to[threadIdx.x] = alpha * mix(tile[0], to[threadIdx.x]);
}
#endif
void run(float* a, float* b, cudaStream_t stream) { blend<1><<<4, TILE, 0, stream>>>(a, b); }
}
