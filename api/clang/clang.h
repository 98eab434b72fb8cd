/* The runs of clang that one build needs, through the cache. */
#ifndef API_CLANG_CLANG_H
#define API_CLANG_CLANG_H

#include "api/clang/cache.h"
#include "api/clang/toolchain.h"

typedef struct {
    Target target;
    char level; /* what follows -O; 'g' keeps lines, at the cost of slower code */
    Text *log;
    Text *commands; /* a line for each run; may be NULL */
    Arena arena;
    Toolchain toolchain;
    const char *cache;  /* NULL if there is none */
    const char *folder; /* for files in passing */
    unsigned files;
} Clang;

/* `command` is as for toolchain_find. Set the first four fields and the toolchain's language
 * before, and close it either way. */
bool clang_open(Clang *clang, const char *command, Text *problem);
/* In place of that, for steps that run another tool. */
bool clang_make_folder(Clang *clang, Text *problem);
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
ClangStep step_start_without_target(Clang *clang);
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
