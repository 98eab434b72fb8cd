/* `gcnsim dis` on any input: a code object, or source code or bitcode that is compiled first. */
#ifndef API_TOOLS_SHOW_CODE_H
#define API_TOOLS_SHOW_CODE_H

#include "api/tools/disassemble.h"
#include "core/request.h"

typedef struct {
    DisassembleJob disassembly;
    LaunchRequest request; /* for source code */
} ShowCodeJob;

enum { SHOW_CODE_GROUPS = 2 };

/* Sets the defaults, and gives the options that change them. Free the request afterwards. */
void show_code_options(ShowCodeJob *job, OptionGroup groups[SHOW_CODE_GROUPS]);
/* Appends the assembly. */
bool show_code(ShowCodeJob *job, const char *name, const void *bytes, size_t size, Text *out,
               Diag *diag);

#endif
