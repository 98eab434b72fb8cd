/* The options of clBuildProgram, clCompileProgram and clLinkProgram. */
#ifndef API_CLANG_OPTIONS_H
#define API_CLANG_OPTIONS_H

#include "core/text.h"
#include "core/vec.h"

typedef enum {
    OPTION_UNOPTIMISED = 1 << 0,
    OPTION_FLUSH_DENORMALS = 1 << 1,
    OPTION_UNSAFE_MATH = 1 << 2,
    OPTION_FINITE_MATH = 1 << 3,
    OPTION_EXACT_SQRT = 1 << 4,
    OPTION_WARNINGS_FAIL = 1 << 5,
    OPTION_CPLUSPLUS = 1 << 6,
    OPTION_ARGUMENT_INFO = 1 << 7,
    OPTION_CREATE_LIBRARY = 1 << 8,
    OPTION_ENABLE_LINK_OPTIONS = 1 << 9,
} OptionEffect;

typedef VEC(const char *) WordList;

/* Ready when zeroed. */
typedef struct {
    Arena arena;
    WordList words;   /* for clang's front end */
    unsigned effects; /* OptionEffects */
} BuildOptions;

/* Only known options are taken, so none can make clang write a file or load code. On failure the
 * reason is added to `log`. */
bool build_options_parse(const char *text, bool linking, BuildOptions *options, Text *log);
/* The same for the options of hipcc that concern device code. */
bool build_options_parse_hip(const char *text, BuildOptions *options, Text *log);
void build_options_free(BuildOptions *options);

#endif
