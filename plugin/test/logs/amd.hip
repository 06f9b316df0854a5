#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))
__device__ __attribute__((noinline)) float twice(float x) { return 2 * x; }
template <int N> __global__ void stage(float* a) {
  __shared__ float row[N];
  row[__builtin_amdgcn_workitem_id_x()] = twice(a[0]);
  __builtin_amdgcn_s_barrier();
  a[1] = row[(int) a[2]];
}
template __global__ void stage<256>(float*);
extern "C" __global__ void clear(float* a) { a[0] = 0; }
