template <class F> __global__ void run(F f) { f(); }
__device__ __noinline__ float pick(float* x) {
  float v[40];
  for (int i = 0; i < 40; i++) v[i] = x[i];
  return v[(int) x[0]];
}
static __global__ void stage(float* a) {
  __shared__ float s[10];
  s[threadIdx.x] = 1;
  __syncthreads();
  a[0] = pick(a) + s[1];
}
namespace n {
struct Job { __device__ void operator()() {} };
void f(float* a) {
  run<<<1, 1>>>([=] __device__ () { a[0] = 1; });
  run<<<1, 1>>>([=] __host__ __device__ () { a[0] = a[1] * a[2] + a[3]; });
  run<<<1, 1>>>(Job{});
  stage<<<1, 1>>>(a);
}
}
int main() {}
