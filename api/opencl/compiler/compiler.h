/*
 * OpenCL C to a code object. clang's front end gives IR, and a last run links the device library
 * into that, optimises it and makes code. gcnsim loads relocatable objects, so no linker is run.
 */
#ifndef API_OPENCL_COMPILER_COMPILER_H
#define API_OPENCL_COMPILER_COMPILER_H

#include "api/opencl/compiler/clang.h"

typedef struct {
    const char *name; /* as #include gives it */
    Text source;
} Header;

/* Each appends its result, or returns false with the reason in the log. */
bool compile_executable(Clang *clang, const Text *source, const BuildOptions *options,
                        Text *code_object);
bool compile_bitcode(Clang *clang, const Text *source, const Header *headers, size_t header_count,
                     const BuildOptions *options, Text *bitcode);
bool link_executable(Clang *clang, const Text *bitcodes, size_t count, Text *code_object);
bool link_bitcode(Clang *clang, const Text *bitcodes, size_t count, Text *bitcode);

#endif
