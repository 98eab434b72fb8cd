/* One file of OpenCL C or HIP on its way through an installed clang. */
#ifndef API_CLANG_TRANSLATION_H
#define API_CLANG_TRANSLATION_H

#include "api/clang/clang.h"
#include "api/clang/declarations.h"
#include "core/diag.h"
#include "core/source_inputs.h"

typedef struct {
    const char *name; /* whose extension gives the language; it need not be a file */
    const void *bytes;
    size_t size;
    const char *mcpu; /* NULL for the default */
    unsigned wave_lanes;
    const SourceInputs *inputs;
    bool keeps_debug_info;
    bool ends_as_ir; /* rather than as machine code */
} SourceFile;

typedef struct {
    const SourceFile *file;
    Clang clang;
    BuildOptions options;
    Text log, commands;
    Text ir; /* from the front end. More may be added before it is finished. */
    Declarations declarations;
} Translation;

bool is_source_code(const char *name);
bool is_bitcode(const char *name, const void *bytes, size_t size);

/* Runs the front end. Free the translation either way. */
bool translation_begin(Translation *translation, const SourceFile *file, Diag *diag);
/* Appends the program, with the device library linked into it. `kernels_only` lets machine code do
 * without the functions that no kernel calls. */
bool translation_finish(Translation *translation, bool kernels_only, Text *out, Diag *diag);
void translation_free(Translation *translation);

/* Appends what llvm-dis makes of bitcode. */
bool disassemble_bitcode(const SourceFile *file, Text *out, Diag *diag);

#endif
