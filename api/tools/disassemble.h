/* The disassembler, with the options of `gcnsim dis`. */
#ifndef API_TOOLS_DISASSEMBLE_H
#define API_TOOLS_DISASSEMBLE_H

#include "api/options/options.h"
#include "isa/target.h"

typedef struct {
    Arena *arena;
    const char *output; /* "-" without -o */
    Target named;
    const Target *target;
    unsigned wave_lanes;
    bool hex;
} DisassembleJob;

/* Sets the defaults, and gives the options that change them. */
OptionGroup disassemble_options(DisassembleJob *job, Arena *arena);
/* Both append the assembly. This one is for --hex, and answers each line even after an error. */
bool disassemble_hex(const DisassembleJob *job, const Source *source, Text *out, Diag *diag);
bool disassemble_object(const DisassembleJob *job, const char *name, const void *bytes, size_t size,
                        Text *out, Diag *diag);

#endif
