/* Assembly text, as llvm-mc reads it. */
#ifndef FRONTEND_LOWER_OUTPUT_OUTPUT_H
#define FRONTEND_LOWER_OUTPUT_OUTPUT_H

#include "frontend/lower/select/compilation.h"

/* What a function takes to run. For a kernel, in the end, with all that it may call. */
typedef struct {
    unsigned sgprs, vgprs;
    unsigned sgpr_spills, vgpr_spills;
    uint32_t scratch_bytes, code_bytes;
    bool vcc, scratch, flat_scratch, calls;
    bool unbounded_stack;
} Resources;

typedef struct {
    const IrFunction *function;
    Interface interface;
    Resources resources;
} Compiled;

/* Visibility, alignment, type and label. */
void write_symbol_start(const Compilation *compilation, const IrGlobal *global, uint64_t align,
                        Text *out);
Resources write_function(const Compilation *compilation, const IrFunction *function,
                         const MFunction *machine, Text *out);
void write_descriptor(const Compilation *compilation, const Compiled *kernel, Text *out);
/* Of those among `functions` that are kernels. */
void write_metadata(const Compilation *compilation, const Compiled *functions, size_t count,
                    Text *out);
/* Returns what it cannot write, or NULL. */
const char *write_variable(const Compilation *compilation, const IrGlobal *global, Text *out);
void write_quoted(const char *string, Text *out);

#endif
