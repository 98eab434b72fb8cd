/* The runs of clang that one build needs, through the cache. */
#ifndef API_OPENCL_COMPILER_CLANG_H
#define API_OPENCL_COMPILER_CLANG_H

#include "api/opencl/compiler/cache.h"
#include "api/opencl/compiler/toolchain.h"

typedef struct {
    Target target;
    bool keeps_lines; /* at the cost of slower code */
    Text *log;
    Text *commands; /* a line for each run; may be NULL */
    Arena arena;
    Toolchain toolchain;
    const char *cache;  /* NULL if there is none */
    const char *folder; /* for files in passing */
    unsigned files;
} Clang;

/* `command` is as for toolchain_find. Set the first four fields before, and close it either way.
 */
bool clang_open(Clang *clang, const char *command, Text *problem);
void clang_close(Clang *clang);

typedef struct {
    Clang *clang;
    WordList words;
    CacheKey key;
    bool reads_unknown_files; /* so that its result cannot be cached */
    bool failed;
} ClangStep;

#define CC1(word) "-Xclang", word
#define LLVM(word) "-mllvm", word
#define WITHOUT_PASSES "-emit-llvm", CC1("-disable-llvm-passes")

ClangStep step_start(Clang *clang);
void step_add_list(ClangStep *step, const char *const *words, size_t count);
#define STEP_ADD(step, ...) \
    step_add_list(step, (const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__})))
/* Writes a file for the step, and returns its path. */
const char *step_write(ClangStep *step, const char *ending, const Text *contents);
/* The same, as the next word. */
void step_add_file(ClangStep *step, const char *ending, const Text *contents);
/* Appends the output. What clang says goes to the log. */
bool step_run(ClangStep *step, Text *output);

#endif
