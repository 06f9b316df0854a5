/**
 * @file
 * @brief The product of two square matrices, with one element of the result to a thread.
 */
#include <hip/hip_runtime.h>

namespace sample {

/// The side of a tile, and of a block of threads.
constexpr int TILE = 16;

/// Sets `c` to the product of `a` and `b`, all of side `n`, through tiles in the local data share.
__global__ void matmul_tiled(const float* a, const float* b, float* c, int n) {
  __shared__ float tiles[2][TILE][TILE];
  const int x = threadIdx.x, y = threadIdx.y;
  const int i = blockIdx.y * TILE + y, j = blockIdx.x * TILE + x;
  float dot = 0.0f;
  for (int k0 = 0; k0 < n; k0 += TILE) {
    __syncthreads();
    tiles[0][y][x] = i < n && k0 + x < n ? a[i * n + k0 + x] : 0.0f;
    tiles[1][y][x] = j < n && k0 + y < n ? b[(k0 + y) * n + j] : 0.0f;
    __syncthreads();
    for (int k = 0; k < TILE; ++k) dot += tiles[0][y][k] * tiles[1][k][x];
  }
  if (i < n && j < n) c[i * n + j] = dot;
}

/// Launches matmul_tiled() on matrices in device memory.
void matmul(const float* a, const float* b, float* c, int n) {
  const int side = (n + TILE - 1) / TILE;
  hipLaunchKernelGGL(matmul_tiled, dim3(side, side), dim3(TILE, TILE), 0, 0, a, b, c, n);
}

} // namespace sample
