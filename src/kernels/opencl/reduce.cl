/**
 * @file
 * @brief A histogram in OpenCL C.
 */

/// Bins of a histogram, one for each value of a byte.
#define BINS 256

/**
 * @brief Counts how often each byte occurs, with one work-item for each bin.
 *
 * @param[in] bytes The data.
 * @param[in,out] counts `BINS` counters, which must start at zero.
 * @param[in] n The number of bytes.
 */
__kernel __attribute__((reqd_work_group_size(256, 1, 1)))
void histogram(__global const uchar* bytes, __global uint* counts, int n) {
  __local uint partial[BINS];
  const size_t bin = get_local_id(0);
  partial[bin] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = get_global_id(0); i < n; i += get_global_size(0)) atomic_inc(&partial[bytes[i]]);
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&counts[bin], partial[bin]);
}
