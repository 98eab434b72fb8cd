#include <hip/hip_runtime.h>
#include <hip/hip_fp16.h>

__constant__ float weights[2];

struct Empty {};
struct Span { const float *data; unsigned size; };
struct Counter {
    int n;
    __device__ Counter(const Counter &other) : n(other.n + 100) {}
};

namespace math {
__device__ int twice(int x) { return 2 * x; }
__device__ double twice(double x) { return 2 * x; }
template <class T> __device__ T clamp(T x, T low, T high) { return x < low ? low : x > high ? high : x; }
template __device__ short clamp<short>(short, short, short);
}
__device__ float3 cross(float3 a, float3 b) {
    return make_float3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}
__device__ float last(Empty, Span span, float &copy) { return copy = span.data[span.size - 1]; }
__device__ int peek(Counter c) { return c.n; }
__device__ __half weigh(__half x) { return hrcp(x) * __float2half(weights[1]); }

template <int N> __global__ void sum(float *out, Span in, float bias) {
    float total = bias;
    for (unsigned i = 0; i < in.size; i += N)
        total += in.data[i];
    out[threadIdx.x] = total;
}
template __global__ void sum<1>(float *, Span, float);
template __global__ void sum<2>(float *, Span, float);
