/**
 * @file
 * @brief The heat stencil, with its kernels written as Kokkos lambdas.
 */
#include <Kokkos_Core.hpp>

namespace sample {

/// Advances the plate by one step, and returns the heat that is left in it.
double cool(Kokkos::View<const float**> now, Kokkos::View<float**> next, float rate) {
  const int n = now.extent(0);
  const Kokkos::MDRangePolicy<Kokkos::Rank<2>> inner({1, 1}, {n - 1, n - 1});

  // Moves each inner cell towards the mean of its four neighbours.
  Kokkos::parallel_for("relax", inner, KOKKOS_LAMBDA(int y, int x) {
    const float around = now(y, x - 1) + now(y, x + 1) + now(y - 1, x) + now(y + 1, x);
    next(y, x) = now(y, x) + rate * (around - 4.0f * now(y, x));
  });

  double heat = 0;
  // Adds up the temperatures of the inner cells.
  Kokkos::parallel_reduce("total_heat", inner, KOKKOS_LAMBDA(int y, int x, double& sum) { sum += next(y, x); }, heat);
  return heat;
}

} // namespace sample
