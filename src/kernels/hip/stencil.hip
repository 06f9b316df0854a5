/**
 * @file
 * @brief The heat equation on a square plate, with the cells numbered along one axis.
 */
#include <hip/hip_runtime.h>

namespace sample {

/// Writes to `next` the temperatures one step after `now`, on a plate of side `n`. The edge keeps its values.
__global__ void heat_step(const float* now, float* next, float rate, int n) {
  const int cell = blockIdx.x * blockDim.x + threadIdx.x;
  if (cell >= n * n) return;
  const int x = cell % n, y = cell / n;
  float change = 0.0f;
  if (x > 0 && y > 0 && x < n - 1 && y < n - 1) change = now[cell - 1] + now[cell + 1] + now[cell - n] + now[cell + n] - 4.0f * now[cell];
  next[cell] = now[cell] + rate * change;
}

/// Takes one step from `now` to `next`.
void step(const float* now, float* next, float rate, int n) {
  const int threads = 256;
  heat_step<<<(n * n + threads - 1) / threads, threads>>>(now, next, rate, n);
}

} // namespace sample
