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
/* Both append the program, with the device library linked into it. */
bool translation_finish_as_ir(Translation *translation, Text *out, Diag *diag);
bool translation_finish_as_code(Translation *translation, bool kernels_only, Text *out, Diag *diag);
void translation_free(Translation *translation);

/* Appends what llvm-dis makes of bitcode. */
bool disassemble_bitcode(const SourceFile *file, Text *out, Diag *diag);

#endif
