// Kernels of the same shape as those behind the published measurements.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#define KERNEL kernel __attribute__((reqd_work_group_size(256, 1, 1))) void
#define ITEM (__builtin_amdgcn_workgroup_id_x() * 256 + __builtin_amdgcn_workitem_id_x())

// 2048 multiply-adds, each of which needs the one before.
#define CHAIN(name, Type)                         \
  KERNEL name(global Type *out, Type a) {         \
    Type b = ITEM;                                \
    _Pragma("unroll 64")                          \
    for (int i = 0; i < 1024; i++) {              \
      a = a * b + b;                              \
      b = b * a + a;                              \
    }                                             \
    out[ITEM] = b;                                \
  }

CHAIN(f32, float)
CHAIN(f64, double)

// The empty statement keeps the multiply and the add apart, as compilers of the time left them.
KERNEL i32(global int *out, int a) {
  int b = ITEM;
#pragma unroll 64
  for (int i = 0; i < 2048; i++) {
    int product = a * b;
    __asm__("" : "+v"(product));
    a = b;
    b += product;
  }
  out[ITEM] = b;
}

// Sixteen loads for each store; the next work-item has the next element.
KERNEL read(global float *out, global const float *in) {
  global const float *first = in + __builtin_amdgcn_workgroup_id_x() * 4096 + ITEM % 256;
  float sum = 0;
#pragma unroll
  for (int i = 0; i < 16; i++)
    sum += first[256 * i];
  out[ITEM] = sum;
}

KERNEL copy(global double *a, global const double *b) { a[ITEM] = b[ITEM]; }

KERNEL triad(global double *a, global const double *b, global const double *c) {
  a[ITEM] = b[ITEM] + 0.4 * c[ITEM];
}
