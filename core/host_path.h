/* The builds of the simulator's lane loops, one for each kind of host. All give the same bits. */
#ifndef CORE_HOST_PATH_H
#define CORE_HOST_PATH_H

#include "core/diag.h"

/*
 * From the plainest to the best; the Makefile's HOSTS has each one's compiler flags.
 * PATH(enumerator, name, macro that keeps its argument where the path is built, can this CPU run
 * it?)
 */
#define HOST_PATHS(PATH)                                                         \
    PATH(HOST_BASELINE, baseline, ON_ANY_HOST, true)                             \
    PATH(HOST_AVX2, avx2, ON_X86,                                                \
         CPU_HAS("avx2") && CPU_HAS("fma") && CPU_HAS("bmi") && CPU_HAS("bmi2")) \
    PATH(HOST_AVX512, avx512, WHERE_AVX512_IS_BUILT, RUNS_AVX512)

#define ON_ANY_HOST(...) __VA_ARGS__
#if defined(__x86_64__) && !defined(GCNSIM_PORTABLE)
#define ON_X86(...) __VA_ARGS__
#else
#define ON_X86(...)
#endif

/* For the tests, a host without AVX-512 builds that path from the compiler's vector types. */
#ifdef GCNSIM_GENERIC_AVX512
#define WHERE_AVX512_IS_BUILT ON_ANY_HOST
#define RUNS_AVX512 true
#else
#define WHERE_AVX512_IS_BUILT ON_X86
#define RUNS_AVX512                                                                 \
    (host_path_available(HOST_AVX2) && CPU_HAS("avx512f") && CPU_HAS("avx512bw") && \
     CPU_HAS("avx512cd") && CPU_HAS("avx512dq") && CPU_HAS("avx512vl"))
#endif

#define HOST_PATH_ENUMERATOR(path, ...) path,
typedef enum { HOST_PATHS(HOST_PATH_ENUMERATOR) HOST_PATH_COUNT } HostPath;

/* "baseline|avx2|avx512" */
#define HOST_PATH_CHOICE(path, name, ...) "|" #name
#define HOST_PATH_CHOICES (&HOST_PATHS(HOST_PATH_CHOICE)[1])

/* Whether this build has the path, and this CPU can run it. */
bool host_path_available(HostPath path);
HostPath best_host_path(void);
/* Whether an available path runs AVX-512 itself, which is what hot code is compiled to. */
bool host_path_is_compiled(HostPath path);
/* The path need not be available. `what` begins the error: "--host takes baseline or ...". */
bool host_path_parse(const char *name, const char *what, HostPath *path, Loc loc, Diag *diag);

#endif
