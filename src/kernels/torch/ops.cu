/**
 * @file
 * @brief A PyTorch op, with a kernel that has a variant for each type of tensor.
 */
#include <ATen/ATen.h>
#include <ATen/Dispatch.h>
#include <torch/library.h>

namespace sample {

/// Replaces each value below `floor` by `floor`.
template <class T> __global__ void raise_to(T* values, T floor, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && values[i] < floor) values[i] = floor;
}

/// Launches the variant for the tensor's type.
void raise_to_cuda(at::Tensor values, double floor) {
  const int n = values.numel();
  AT_DISPATCH_FLOATING_TYPES(values.scalar_type(), "raise_to", [&] {
    raise_to<scalar_t><<<(n + 255) / 256, 256>>>(values.data_ptr<scalar_t>(), floor, n);
  });
}

TORCH_LIBRARY(sample, m) { m.def("raise_to_(Tensor(a!) values, float floor) -> ()"); }

TORCH_LIBRARY_IMPL(sample, CUDA, m) { m.impl("raise_to_", &raise_to_cuda); }

} // namespace sample
