/**
 * @file
 * @brief Scaling a vector in Metal.
 */
#include <metal_stdlib>

/// Multiplies a vector by a factor, in place. The grid may be longer than its `n` elements.
template <typename T>
kernel void scale(device T* values [[buffer(0)]],
                  constant float& factor [[buffer(1)]],
                  constant uint& n [[buffer(2)]],
                  uint i [[thread_position_in_grid]]) {
  if (i < n) values[i] *= factor;
}

template [[host_name("scale_float")]] kernel decltype(scale<float>) scale<float>;
template [[host_name("scale_half")]] kernel decltype(scale<half>) scale<half>;
