/* Finds an installed clang, and ROCm's device library for a chip. */
#ifndef API_CLANG_TOOLCHAIN_H
#define API_CLANG_TOOLCHAIN_H

#include "api/clang/options.h"
#include "isa/target.h"

#define CLANG_VARIABLE "GCNSIM_CLANG" /* stands in for --clang */

typedef enum { LANGUAGE_OPENCL, LANGUAGE_HIP } Language;

typedef struct {
    Language language;     /* set before the search */
    WordList clang;        /* its path, and any words that the user gave with it */
    unsigned long version; /* 0 if its path does not say */
    const char *library;   /* the folder */
    const char *chip_file; /* NULL if the library is older than the chip */
    const char *hip_root;  /* the folder that has HIP's include/ */
} Toolchain;

/* `command` is NULL for the newest clang on PATH. On failure `problem` says what to install. */
bool toolchain_find(Toolchain *toolchain, const char *command, const Target *target, Arena *arena,
                    Text *problem);
/* The llvm-dis that belongs to the clang of `command`, or else the newest on PATH; NULL if none. */
const char *toolchain_find_llvm_dis(const char *command, Arena *arena, Text *problem);
/* The paths of the library's files, in the order of linking: those that hold its functions, and
 * those that set the constants which they read, for these OptionEffects. */
WordList toolchain_function_files(const Toolchain *toolchain, Arena *arena);
WordList toolchain_switch_files(const Toolchain *toolchain, const Target *target, unsigned effects,
                                Arena *arena);

#endif
