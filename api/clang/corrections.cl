/* Linked before the device library, in place of functions that it gets wrong. */
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define BUILTIN __attribute__((overloadable))

/* The library's versions overflow signed numbers, which LLVM assumes never happens. Its vector
 * versions are sound. */
#define SIGNED(type)                                     \
    BUILTIN u##type abs(type x)                          \
    {                                                    \
        return x < 0 ? -(u##type)x : x;                  \
    }                                                    \
    BUILTIN u##type abs_diff(type x, type y)             \
    {                                                    \
        return x > y ? (u##type)x - y : (u##type)y - x;  \
    }                                                    \
    BUILTIN type mad_hi(type x, type y, type z)          \
    {                                                    \
        return (u##type)mul_hi(x, y) + z;                \
    }

SIGNED(int)
SIGNED(long)

/* ROCm 5.2 gives NaN for the sine of every finite half, and its atan2 is off by over 2 ulp. */
#define BY_FLOAT(name, n)                                                        \
    BUILTIN float##n name(float##n, float##n);                                   \
    BUILTIN half##n name(half##n y, half##n x)                                   \
    {                                                                            \
        return convert_half##n(name(convert_float##n(y), convert_float##n(x))); \
    }
#define HALVES(n)                  \
    BUILTIN half##n sin(half##n x) \
    {                              \
        half##n cosine;            \
        return sincos(x, &cosine); \
    }                              \
    BY_FLOAT(atan2, n) BY_FLOAT(atan2pi, n)

HALVES()
HALVES(2)
HALVES(3)
HALVES(4)
HALVES(8)
HALVES(16)

/* It clamps an int or long to the range of a short before rounding it to a half. */
#define ROUND(name, n)                                                       \
    BUILTIN half##n name(float##n);                                          \
    BUILTIN half##n name(int##n x)                                           \
    {                                                                        \
        return name(convert_float##n(clamp(x, -0x10000, 0x10000)));          \
    }                                                                        \
    BUILTIN half##n name(long##n x)                                          \
    {                                                                        \
        return name(convert_int##n(clamp(x, (long)-0x10000, (long)0x10000))); \
    }
#define ROUNDINGS(n)                \
    ROUND(convert_half##n##_rtp, n) \
    ROUND(convert_half##n##_rtn, n) \
    ROUND(convert_half##n##_rtz, n)

ROUNDINGS()
ROUNDINGS(2)
ROUNDINGS(3)
ROUNDINGS(4)
ROUNDINGS(8)
ROUNDINGS(16)

/* The library's vloada_half3 and vstorea_half3 reach a fourth element, which is not theirs. */
#define LOAD(space)                                                \
    BUILTIN float3 vload_half3(size_t, const space half *);        \
    BUILTIN float3 vloada_half3(size_t at, const space half *from) \
    {                                                              \
        return vload_half3(0, from + 4 * at);                      \
    }
#define STORE(space, type, rounding)                                           \
    BUILTIN void vstore_half3##rounding(type, size_t, space half *);           \
    BUILTIN void vstorea_half3##rounding(type data, size_t at, space half *to) \
    {                                                                          \
        vstore_half3##rounding(data, 0, to + 4 * at);                          \
    }
#define STORES(space, type)  \
    STORE(space, type, )     \
    STORE(space, type, _rte) \
    STORE(space, type, _rtz) \
    STORE(space, type, _rtp) \
    STORE(space, type, _rtn)
#define SPACE(space) LOAD(space) STORES(space, float3) STORES(space, double3)

LOAD(constant)
SPACE(global)
SPACE(local)
SPACE(private)
SPACE(generic)
