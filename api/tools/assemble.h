/* The assembler, with the options of `gcnsim as`. */
#ifndef API_TOOLS_ASSEMBLE_H
#define API_TOOLS_ASSEMBLE_H

#include "api/options/options.h"
#include "core/request.h"
#include "isa/target.h"

typedef struct {
    LaunchRequest request; /* for its arena, --defsym, -I and source code */
    const char *output;    /* NULL without -o */
    Target target;
    bool has_target, show_encoding;
} AssembleJob;

enum { ASSEMBLE_GROUPS = 3 };

/* Sets the defaults, and gives the options that change them. */
void assemble_options(AssembleJob *job, OptionGroup groups[ASSEMBLE_GROUPS]);
/* Appends what --show-encoding lists, even after an error, and the code object unless `bytes` is
 * NULL. */
bool assemble_source(const AssembleJob *job, const Source *source, Text *encodings, Text *bytes,
                     Diag *diag);
/* The same for a file's contents, which may also be source code or bitcode. */
bool assemble_input(const AssembleJob *job, const char *name, const void *input, size_t size,
                    Text *encodings, Text *bytes, Diag *diag);
void assemble_job_free(AssembleJob *job);

#endif
