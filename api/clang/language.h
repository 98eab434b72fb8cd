/* The optional parts of OpenCL C that the device has. */
#ifndef API_CLANG_LANGUAGE_H
#define API_CLANG_LANGUAGE_H

#include "isa/target.h"

/* cl_khr_fp16. Without these instructions, LLVM drops the library's functions of halves. */
static inline bool language_has_halves(const Target *target)
{
    return target_has(target, FEATURE_16_BIT_INSTS);
}

/* Those of every chip. */
#define LANGUAGE_EXTENSIONS(X)              \
    X(cl_khr_byte_addressable_store)        \
    X(cl_khr_fp64)                          \
    X(cl_khr_global_int32_base_atomics)     \
    X(cl_khr_global_int32_extended_atomics) \
    X(cl_khr_local_int32_base_atomics)      \
    X(cl_khr_local_int32_extended_atomics)  \
    X(cl_khr_int64_base_atomics)            \
    X(cl_khr_int64_extended_atomics)        \
    X(cl_khr_subgroups)                     \
    X(cl_amd_media_ops)                     \
    X(cl_amd_media_ops2)

/* Of OpenCL C 3.0. */
#define LANGUAGE_FEATURES(X)                     \
    X(__opencl_c_atomic_order_acq_rel)           \
    X(__opencl_c_atomic_order_seq_cst)           \
    X(__opencl_c_atomic_scope_all_devices)       \
    X(__opencl_c_atomic_scope_device)            \
    X(__opencl_c_fp64)                           \
    X(__opencl_c_generic_address_space)          \
    X(__opencl_c_int64)                          \
    X(__opencl_c_program_scope_global_variables) \
    X(__opencl_c_subgroups)                      \
    X(__opencl_c_work_group_collective_functions)

#endif
