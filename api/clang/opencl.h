/*
 * OpenCL C to a code object. clang's front end gives IR, and a last run links the device library
 * into that, optimises it and makes code. gcnsim loads relocatable objects, so no linker is run.
 */
#ifndef API_CLANG_OPENCL_H
#define API_CLANG_OPENCL_H

#include "api/clang/clang.h"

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

/* For a caller that adds the source itself: the front end's run that gives IR as text. */
ClangStep opencl_start_whole_program(Clang *clang, const BuildOptions *options);
void step_add_build_options(ClangStep *step, const BuildOptions *options);
/* Errs on the side of yes, which only costs a run of the front end: its output is the next key. */
bool may_depend_on_more(const char *text, size_t length);

#endif
