/* From a file of assembly, a code object or an offload bundle to a program that can run. */
#ifndef ISA_ASM_LOAD_H
#define ISA_ASM_LOAD_H

#include "core/assembly_inputs.h"
#include "isa/object/program.h"

typedef struct {
    const Target *target; /* NULL: what the file says, else gfx900 */
    unsigned wave_lanes;  /* --wave, for code that does not state its own; or 0 */
    uint64_t base;        /* the load address; 0 for ADDRESS_PROGRAM */
    AssemblyInputs inputs;
    /* The assembly was compiled from this IR, whose lines its `.loc`s give: Places name those. */
    const Source *compiled_from;
} ProgramOptions;

/* Both return NULL after an error, and copy what they keep. `options` may be NULL. */
Program *program_from_bytes(const char *name, const void *bytes, size_t size,
                            const ProgramOptions *options, Diag *diag);
Program *program_from_assembly(const Source *source, const ProgramOptions *options, Diag *diag);

#endif
