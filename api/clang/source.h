/* Source code and bitcode, for the commands that work on IR or on a code object as a whole. */
#ifndef API_CLANG_SOURCE_H
#define API_CLANG_SOURCE_H

#include "core/request.h"

/* Whether it is source code or bitcode. */
bool needs_llvm(const char *name, const void *bytes, size_t size);

/* These use the request's chip, wave size and source options, and leave out debug information. */

/* The text of IR, or the IR of a .cl, .hip or .bc file, named "FILE (IR)". NULL after an error. */
Source *source_load_ir(const char *path, const LaunchRequest *request, Diag *diag);
Source *source_ir_from_bytes(const char *name, const void *bytes, size_t size,
                             const LaunchRequest *request, Diag *diag);
/* Appends the code object that clang makes of source code. */
bool source_compile(const char *name, const void *bytes, size_t size, const LaunchRequest *request,
                    Text *object, Diag *diag);

/* For IR that a tool has made of the file `name`, whose lines are not that file's. */
Source *source_of_generated_ir(const char *name, const Text *ir, Diag *diag);

#endif
