/**
 * @file
 * @brief The heat stencil, offloaded with OpenMP.
 */

/// Advances an `n` by `n` plate by one step, and returns the heat that is left in it.
double relax_plate(const float* now, float* next, int n, float rate) {
  double heat = 0;
  // Moves each inner cell towards the mean of its four neighbours, and adds up the results.
#pragma omp target teams distribute parallel for collapse(2) thread_limit(256) if(n > 64) \
    map(to: now[:n * n]) map(tofrom: next[:n * n]) reduction(+: heat)
  for (int y = 1; y < n - 1; y++) {
    for (int x = 1; x < n - 1; x++) {
      const int i = y * n + x;
      const float around = now[i - 1] + now[i + 1] + now[i - n] + now[i + n];
      next[i] = now[i] + rate * (around - 4.0f * now[i]);
      heat += next[i];
    }
  }
  return heat;
}
