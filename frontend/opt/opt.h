/* Passes from IR to IR, a function at a time. passes.def lists them. */
#ifndef FRONTEND_OPT_OPT_H
#define FRONTEND_OPT_OPT_H

#include "frontend/ir/ir.h"
#include "isa/target.h"

typedef struct {
    const Target *target;
    bool optimize; /* false is -O0 */
    bool verify;   /* after each pass */
    void (*after_pass)(void *self, const char *pass, const IrFunction *function); /* or NULL */
    void *self;
} OptOptions;

/*
 * Readies a function for instruction selection. Afterwards it is refreshed and has:
 *  - no constant expression, no alias of a function as a callee, and no call that could be inlined;
 *  - no integer division, switch, memcpy, memmove or memset, no atomic that GCN lacks, and none of
 *    the intrinsics that expand_intrinsics.c lists;
 *  - no unreachable block, no `unreachable`, at most one ret, and no br with equal targets;
 *  - no frem, and no divergent callee, buffer resource or scalar offset;
 *  - only reducible loops, each with a preheader and one latch, in LCSSA form.
 * It reads callees and may add declarations, so module->functions may grow. Both functions return
 * false if it grows too large or `verify` finds a fault, and ignore a function with no body.
 */
bool opt_prepare(IrFunction *function, const OptOptions *options, Diag *diag);
/* `pass` must be the name of one. */
bool opt_run(IrFunction *function, const char *pass, const OptOptions *options, Diag *diag);

size_t opt_pass_count(void);
const char *opt_pass_name(size_t index);
const char *opt_pass_summary(size_t index);
bool opt_has_pass(const char *name);

/* Of an integer of at most 64 bits, or of every element of a vector of them; else none is known. */
typedef struct {
    uint64_t zeros, ones;
} KnownBits;

KnownBits opt_known_bits(const IrValue *value);
unsigned opt_significant_bits(const IrValue *value); /* how many low bits may be other than 0 */
unsigned opt_sign_bits(const IrValue *value);        /* how many high bits are equal; at least 1 */

#endif
