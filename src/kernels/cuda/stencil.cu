/**
 * @file
 * @brief Explicit time steps of the heat equation on a square plate.
 */
#include <cuda_runtime.h>

namespace sample {

/// The five-point Laplacian at an inner cell of a plate of side `n`.
__device__ inline float laplacian(const float* u, int cell, int n) {
  return u[cell - 1] + u[cell + 1] + u[cell - n] + u[cell + n] - 4.0f * u[cell];
}

/**
 * @brief Advances the temperatures by one step.
 *
 * \f[ u' = u + r \nabla^2 u \f]
 *
 * @param[in] now The temperatures before the step.
 * @param[out] next The temperatures after it. The edge keeps its values.
 * @param[in] rate The diffusion number \f$r\f$.
 * @param[in] n The side of the plate.
 * @warning The scheme is unstable for a `rate` above 0.25.
 */
__global__ void heat_step(const float* now, float* next, float rate, int n) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= n || y >= n) return;
  const int cell = y * n + x;
  const bool is_edge = x == 0 || y == 0 || x == n - 1 || y == n - 1;
  next[cell] = is_edge ? now[cell] : now[cell] + rate * laplacian(now, cell, n);
}

/// Multiplies each of `n` values by a factor, one thread to a value.
__global__ void scale(float* values, float factor, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) values[i] *= factor;
}

/// Takes two steps, from `plate` to `scratch` and back.
void diffuse(float* plate, float* scratch, float rate, int n) {
  const dim3 threads(32, 8);
  const dim3 blocks((n + threads.x - 1) / threads.x, (n + threads.y - 1) / threads.y);
  heat_step<<<blocks, threads>>>(plate, scratch, rate, n);
  heat_step<<<blocks, threads>>>(scratch, plate, rate, n);
}

} // namespace sample
