/* Finds an installed clang, and ROCm's device library for a chip. */
#ifndef API_OPENCL_COMPILER_TOOLCHAIN_H
#define API_OPENCL_COMPILER_TOOLCHAIN_H

#include "api/opencl/compiler/options.h"
#include "isa/target.h"

typedef struct {
    WordList clang;        /* its path, and any words that the user gave with it */
    unsigned long version; /* 0 if its path does not say */
    const char *library;   /* the folder */
    const char *chip_file; /* NULL if the library is older than the chip */
} Toolchain;

/* `command` is NULL for the newest clang on PATH. On failure `problem` says what to install. */
bool toolchain_find(Toolchain *toolchain, const char *command, const Target *target, Arena *arena,
                    Text *problem);
/* The paths of the library's files, in the order of linking: those that hold its functions, and
 * those that set the constants which they read, for these OptionEffects. */
WordList toolchain_function_files(const Toolchain *toolchain, Arena *arena);
WordList toolchain_switch_files(const Toolchain *toolchain, const Target *target, unsigned effects,
                                Arena *arena);

#endif
