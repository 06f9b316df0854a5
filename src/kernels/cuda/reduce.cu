/**
 * @file
 * @brief Reductions of a vector: to its sum, and to a histogram.
 */
#include "warp.cuh"

namespace sample {

/// Threads in each block of a reduction.
constexpr int REDUCE_THREADS = 256;

/// Bins of a histogram, one for each value of a byte.
constexpr int BINS = 256;

/**
 * @brief Adds the sum of a vector to a total.
 *
 * Each thread strides through the vector, so any grid covers any length.
 *
 * @param[in] values The terms.
 * @param[in,out] total Receives one atomic addition from each block.
 * @param[in] n The number of terms.
 * @note The order of the additions varies, so the last bits of the result may too.
 */
__global__ void __launch_bounds__(REDUCE_THREADS) reduce_sum(const float* values, float* total, int n) {
  float sum = 0.0f;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) sum += values[i];
  sum = block_sum(sum);
  if (threadIdx.x == 0) atomicAdd(total, sum);
}

/**
 * @brief Counts how often each byte occurs.
 *
 * A block counts in shared memory, where collisions are cheap, and adds its counts to the result once.
 *
 * @param[in] bytes The data.
 * @param[in,out] counts `BINS` counters, which must start at zero.
 * @param[in] n The number of bytes.
 */
__global__ void histogram(const unsigned char* bytes, unsigned* counts, int n) {
  __shared__ unsigned local[BINS];
  for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x) local[bin] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) atomicAdd(&local[bytes[i]], 1u);
  __syncthreads();
  for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x) atomicAdd(&counts[bin], local[bin]);
}

/// Sets `*total` to the sum of `n` values. Both are in device memory.
void sum(const float* values, float* total, int n, cudaStream_t stream) {
  const int blocks = 128;
  cudaMemsetAsync(total, 0, sizeof(float), stream);
  reduce_sum<<<blocks, REDUCE_THREADS, 0, stream>>>(values, total, n);
}

} // namespace sample
