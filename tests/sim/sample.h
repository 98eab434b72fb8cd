/*
 * Runs a few lines of assembly on one buffer, whose byte i starts as i modulo 256. A bare listing
 * finds s[4:5] = its address, s[8:11] = a raw descriptor of it, s[12:15] = one of scratch,
 * v1 = 4 * lane and v[2:3] = its address + v1. A kernel has it as its first argument.
 */
#ifndef TESTS_SIM_SAMPLE_H
#define TESTS_SIM_SAMPLE_H

#include "sim/check/check.h"
#include "tests/support/test.h"

enum { SAMPLE_BYTES = 1024 };

typedef struct {
    const char *mcpu; /* NULL for gfx900; "gfx1030/64" also gives the size of its one wave */
    const char *code;
    uint32_t grid[3], group[3]; /* zeros for one wave */
    uint32_t buffer_bytes;      /* 0 for SAMPLE_BYTES */
    bool zeroed;                /* the buffer starts as zeros */
    uint32_t lds_argument;      /* bytes for a second argument */
    const char *host;
    unsigned threads, checks;
    uint64_t max_steps, garbage_seed;
    uint64_t work_limit;
    const Observer *observer;
} SamplePlan;

typedef struct {
    Program *program;
    Simulator *simulator;
    Memory memory;
    Region *buffer;
    Launch launch;
    SimJob job;
    SimResult result;
    Findings findings;
} Sample;

/* Word 3 of a raw descriptor that selects XYZW from the given data and number format. */
uint32_t sample_descriptor_word(const Target *target, unsigned data, unsigned number);

Sample *sample_prepare(SamplePlan plan); /* all but the run */
Sample *sample_run(SamplePlan plan);
/* Runs one wave, with every memory instruction on the general path. */
Sample *sample_run_general(SamplePlan plan);
void sample_free(Sample *sample);

/* "v4[3]", "s20", or "@16" for the dword at that offset in the buffer. */
uint32_t sample_value(const Sample *sample, const char *name);
/* Checks a list such as "v4[0]=0x100 @8=5", and that nothing faulted. */
void sample_expect(const Sample *sample, const char *values);
/* The same on the fast path and the general one. */
void expect_on_both_paths(const char *mcpu, const char *code, const char *values);

/* Around a kernel whose s[0:1] points at a buffer's address, and whose s2 is the workgroup's id. */
#define KERNEL(directives, body)                                                      \
    "k:\n" body "\ns_endpgm\n.rodata\n.amdhsa_kernel k\n.amdhsa_next_free_vgpr 32\n"  \
    ".amdhsa_next_free_sgpr 48\n.amdhsa_user_sgpr_kernarg_segment_ptr 1\n" directives \
    "\n.end_amdhsa_kernel\n"

#endif
