#version 450

layout(local_size_x = 128) in;

layout(binding = 0) readonly buffer Values { float values[]; };
layout(binding = 1) writeonly buffer Totals { float totals[]; };
layout(push_constant) uniform Sizes { uint count; } sizes;

shared float partial[128];

/// Adds up the values of each workgroup, and writes one total for each.
void main() {
  const uint lane = gl_LocalInvocationID.x;
  partial[lane] = gl_GlobalInvocationID.x < sizes.count ? values[gl_GlobalInvocationID.x] : 0.0;
  for (uint stride = 64; stride > 0; stride /= 2) {
    barrier();
    if (lane < stride) partial[lane] += partial[lane + stride];
  }
  if (lane == 0) totals[gl_WorkGroupID.x] = partial[0];
}
