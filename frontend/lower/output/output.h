/* Assembly text, as llvm-mc reads it. */
#ifndef FRONTEND_LOWER_OUTPUT_OUTPUT_H
#define FRONTEND_LOWER_OUTPUT_OUTPUT_H

#include "frontend/lower/select/compilation.h"

/* What a function takes to run. For a kernel, in the end, with all that it may call. */
typedef struct {
    unsigned sgprs, vgprs, agprs;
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
/* After the last function. */
void write_code_end(const Target *target, Text *out);
void write_descriptor(const Compilation *compilation, const Compiled *kernel, Text *out);
/* Of those among `functions` that are kernels. */
void write_metadata(const Compilation *compilation, const Compiled *functions, size_t count,
                    Text *out);
/* Returns what it cannot write, or NULL. */
const char *write_variable(const Compilation *compilation, const IrGlobal *global, Text *out);
void write_quoted(const char *string, Text *out);

/* Gives the module the kernels that call its constructors and destructors, if it has any. */
void add_constructor_kernels(IrModule *module);
bool lists_constructors(const IrGlobal *global);   /* or destructors */
const char *kernel_kind(const IrFunction *kernel); /* "init", "fini" or NULL */
/* Returns what it cannot write, or NULL. */
const char *write_constructors(const Compilation *compilation, const IrGlobal *list, Text *out);

#endif
