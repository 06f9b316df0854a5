/**
 * @file
 * @brief Sums across the threads of a warp and of a block.
 */
#pragma once

#include <cuda_runtime.h>

namespace sample {

/// Threads in a warp.
constexpr int WARP_SIZE = 32;

/**
 * @brief Sums a value over the calling warp.
 *
 * @param value This thread's term.
 * @return The sum, in every lane.
 * @pre All lanes of the warp call it together.
 */
__device__ inline float warp_sum(float value) {
  for (int step = WARP_SIZE / 2; step > 0; step /= 2) value += __shfl_xor_sync(~0u, value, step);
  return value;
}

/**
 * @brief Sums a value over the calling block.
 *
 * Each warp reduces its own terms with warp_sum(), and the first warp then reduces those sums.
 *
 * @param value This thread's term.
 * @return The sum, in the threads of the first warp.
 * @pre The block is one-dimensional, and its size is a multiple of `WARP_SIZE`.
 */
__device__ inline float block_sum(float value) {
  __shared__ float partial[WARP_SIZE];
  const int lane = threadIdx.x % WARP_SIZE;
  const int warp = threadIdx.x / WARP_SIZE;

  value = warp_sum(value);
  if (lane == 0) partial[warp] = value;
  __syncthreads();
  return warp_sum(warp == 0 && lane < blockDim.x / WARP_SIZE ? partial[lane] : 0.0f);
}

} // namespace sample
