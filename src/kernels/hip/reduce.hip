/**
 * @file
 * @brief The sum of a vector, for wavefronts of any width.
 */
#include <hip/hip_runtime.h>

namespace sample {

/// Threads in each block of a reduction. It must be a power of two.
constexpr int REDUCE_THREADS = 256;

/// Adds the sum of `n` values to `*total`. Each block halves its terms in shared memory until one is left.
__global__ void reduce_sum(const float* values, float* total, int n) {
  __shared__ float terms[REDUCE_THREADS];
  terms[threadIdx.x] = 0.0f;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) terms[threadIdx.x] += values[i];
  for (int half = REDUCE_THREADS / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) terms[threadIdx.x] += terms[threadIdx.x + half];
  }
  if (threadIdx.x == 0) atomicAdd(total, terms[0]);
}

/// Sets `*total` to the sum of `n` values. Both are in device memory.
void sum(const float* values, float* total, int n, hipStream_t stream) {
  hipMemsetAsync(total, 0, sizeof(float), stream);
  hipLaunchKernelGGL(reduce_sum, dim3(128), dim3(REDUCE_THREADS), 0, stream, values, total, n);
}

} // namespace sample
