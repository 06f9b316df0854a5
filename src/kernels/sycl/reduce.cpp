/**
 * @file
 * @brief A sum in SYCL.
 */
#include <sycl/sycl.hpp>

namespace sample {

/// Work-items in each work-group of a reduction.
constexpr size_t GROUP = 256;

/// Adds a term to a total that other work-groups add to as well.
inline void add_to(float* total, float term) {
  sycl::atomic_ref<float, sycl::memory_order::relaxed, sycl::memory_scope::device> shared(*total);
  shared += term;
}

/// Adds the sum of `n` values to `*total`. Both are in device memory.
sycl::event sum(sycl::queue& queue, const float* values, float* total, size_t n) {
  return queue.submit([&](sycl::handler& handler) {
    sycl::local_accessor<float> partial(GROUP, handler);
    const sycl::nd_range<1> range((n + GROUP - 1) / GROUP * GROUP, GROUP);
    // Sums each work-group's values in local memory, and adds that to the total.
    handler.parallel_for<class reduce_sum>(range, [=](sycl::nd_item<1> item) {
      const size_t i = item.get_global_id(0), lane = item.get_local_id(0);
      partial[lane] = i < n ? values[i] : 0.0f;
      for (size_t step = GROUP / 2; step > 0; step /= 2) {
        sycl::group_barrier(item.get_group());
        if (lane < step) partial[lane] += partial[lane + step];
      }
      if (lane == 0) add_to(total, partial[0]);
    });
  });
}

} // namespace sample
