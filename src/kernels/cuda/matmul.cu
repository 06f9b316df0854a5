/**
 * @file
 * @brief The product of two square matrices, computed tile by tile.
 */
#include <cuda_runtime.h>

namespace sample {

/// The side of a tile, and of a block of threads.
constexpr int TILE = 16;

/// Reads an element of a row-major matrix of side `n`, or zero outside it.
__device__ inline float element(const float* matrix, int row, int column, int n) {
  return row < n && column < n ? matrix[row * n + column] : 0.0f;
}

/**
 * @brief Multiplies two square matrices.
 *
 * Each block computes one tile of \f$C = AB\f$. It stages tiles of both factors in shared memory, so each element
 * is read from global memory once for a whole row or column of threads.
 *
 * @param[in] a The left factor.
 * @param[in] b The right factor.
 * @param[out] c The product.
 * @param[in] n The side of all three.
 * @pre Blocks are `TILE` by `TILE` threads.
 */
__global__ void matmul_tiled(const float* a, const float* b, float* c, int n) {
  __shared__ float left[TILE][TILE];
  __shared__ float right[TILE][TILE];
  const int row = blockIdx.y * TILE + threadIdx.y;
  const int column = blockIdx.x * TILE + threadIdx.x;

  float sum = 0.0f;
  for (int start = 0; start < n; start += TILE) {
    left[threadIdx.y][threadIdx.x] = element(a, row, start + threadIdx.x, n);
    right[threadIdx.y][threadIdx.x] = element(b, start + threadIdx.y, column, n);
    __syncthreads();
    for (int k = 0; k < TILE; ++k) sum += left[threadIdx.y][k] * right[k][threadIdx.x];
    __syncthreads();
  }
  if (row < n && column < n) c[row * n + column] = sum;
}

/// Sets `c` to the product of `a` and `b`. All three are in device memory.
void matmul(const float* a, const float* b, float* c, int n) {
  const int tiles = (n + TILE - 1) / TILE;
  const dim3 threads(TILE, TILE);
  matmul_tiled<<<dim3(tiles, tiles), threads>>>(a, b, c, n);
}

} // namespace sample
