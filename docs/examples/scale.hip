#include <hip/hip_runtime.h>

template <class T> __global__ void scale(T *x, T by, unsigned n)
{
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        x[i] *= by;
}

template __global__ void scale<float>(float *, float, unsigned);
template __global__ void scale<int>(int *, int, unsigned);
