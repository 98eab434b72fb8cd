#include "api/clang/options.h"

#include <ctype.h>
#include <string.h>

enum {
    COMPILES = 1 << 0,
    LINKS = 1 << 1,
    FOR_CLANG = 1 << 2,
    PASSED = COMPILES | FOR_CLANG,
    FOR_HIP = 1 << 3,
    HIP_PASSED = FOR_HIP | FOR_CLANG
};

static const struct {
    const char *name;
    unsigned uses, effects;
} rows[] = {
    {"-cl-std=CL1.0", PASSED, 0},
    {"-cl-std=CL1.1", PASSED, 0},
    {"-cl-std=CL1.2", PASSED, 0},
    {"-cl-std=CL2.0", PASSED, 0},
    {"-cl-std=CL3.0", PASSED, 0},
    {"-cl-std=CLC++", PASSED, OPTION_CPLUSPLUS},
    {"-cl-std=CLC++1.0", PASSED, OPTION_CPLUSPLUS},
    {"-cl-std=CLC++2021", PASSED, OPTION_CPLUSPLUS},
    {"-cl-single-precision-constant", PASSED, 0},
    {"-cl-denorms-are-zero", COMPILES | LINKS, OPTION_FLUSH_DENORMALS},
    {"-cl-fp32-correctly-rounded-divide-sqrt", PASSED, OPTION_EXACT_SQRT},
    {"-cl-opt-disable", COMPILES, OPTION_UNOPTIMISED},
    {"-cl-mad-enable", PASSED, 0},
    {"-cl-no-signed-zeros", PASSED | LINKS, 0},
    {"-cl-no-signed-zeroes", LINKS, 0}, /* as the specification spells it there */
    {"-cl-unsafe-math-optimizations", PASSED | LINKS, OPTION_UNSAFE_MATH},
    {"-cl-finite-math-only", PASSED | LINKS, OPTION_FINITE_MATH},
    {"-cl-fast-relaxed-math", PASSED | LINKS, OPTION_UNSAFE_MATH | OPTION_FINITE_MATH},
    {"-cl-uniform-work-group-size", PASSED, 0},
    {"-cl-no-subgroup-ifp", COMPILES | LINKS, 0},
    {"-cl-strict-aliasing", COMPILES, 0},
    /* clang is always asked for the arguments' names and for lines, which reports need. */
    {"-cl-kernel-arg-info", COMPILES, OPTION_ARGUMENT_INFO},
    {"-g", COMPILES | LINKS | FOR_HIP, 0},
    {"-w", PASSED | FOR_HIP, 0},
    {"-Werror", PASSED | FOR_HIP, OPTION_WARNINGS_FAIL},
    {"-create-library", LINKS, OPTION_CREATE_LIBRARY},
    {"-enable-link-options", LINKS, OPTION_ENABLE_LINK_OPTIONS},
    /* Programs give these to AMD's driver. */
    {"-O0", COMPILES, OPTION_UNOPTIMISED},
    {"-O1", COMPILES, 0},
    {"-O2", COMPILES, 0},
    {"-O3", COMPILES, 0},
    {"-O4", COMPILES, 0},
    {"-O5", COMPILES, 0},
    {"-std=c++11", HIP_PASSED, 0},
    {"-std=c++14", HIP_PASSED, 0},
    {"-std=c++17", HIP_PASSED, 0},
    {"-std=c++20", HIP_PASSED, 0},
    {"-std=c++23", HIP_PASSED, 0},
    {"-ffast-math", HIP_PASSED, OPTION_UNSAFE_MATH | OPTION_FINITE_MATH},
    {"-ffinite-math-only", HIP_PASSED, OPTION_FINITE_MATH},
    {"-funsafe-math-optimizations", HIP_PASSED, OPTION_UNSAFE_MATH},
    {"-ffp-contract=off", HIP_PASSED, 0},
    {"-ffp-contract=on", HIP_PASSED, 0},
    {"-ffp-contract=fast", HIP_PASSED, 0},
    {"-fgpu-flush-denormals-to-zero", HIP_PASSED, OPTION_FLUSH_DENORMALS},
    {"-fno-strict-aliasing", HIP_PASSED, 0},
    {"-munsafe-fp-atomics", HIP_PASSED, 0},
};

/* Double quotes hold a word together and are dropped, but for those round a definition without
 * blanks, as in -DNAME="text", which make a string. NULL if a quote is never closed. */
static const char *read_word(const char *at, bool is_definition, Text *word)
{
    const char *start = at;
    is_definition |= starts_with(at, "-D");
    for (; *at && !isspace((unsigned char)*at); at++) {
        if (*at != '"') {
            at += at[0] == '\\' && (at[1] == '"' || at[1] == ' ');
            text_add_char(word, *at);
            continue;
        }
        const char *open = at;
        bool has_blank = false;
        for (at++; *at && *at != '"'; at += 1 + (at[0] == '\\' && at[1] == '"'))
            has_blank |= isspace((unsigned char)*at) != 0;
        if (!*at)
            return NULL;
        if (is_definition && open != start && !has_blank)
            text_add_bytes(word, open, (size_t)(at + 1 - open));
        else
            for (const char *inside = open + 1; inside < at; inside++)
                text_add_bytes(word, inside, inside[0] != '\\' || inside[1] != '"');
    }
    return at;
}

static bool split(const char *at, Arena *arena, WordList *words)
{
    Text word = {0};
    while (at && *(at += strspn(at, " \t\r\n\v\f"))) {
        text_truncate(&word, 0);
        at = read_word(at, words->count && string_equal(VEC_LAST(words), "-D"), &word);
        VEC_PUSH_IN(arena, words, arena_string(arena, text_string(&word)));
    }
    text_free(&word);
    return at != NULL;
}

/* Not -Wl, -Wa or -Wp, which hand words to other programs. */
static bool is_warning_option(const char *word)
{
    return starts_with(word, "-W") && word[2] && !strchr(word, ',');
}

static bool take_plain(const char *word, unsigned use, BuildOptions *options)
{
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        if (!string_equal(word, rows[i].name))
            continue;
        options->effects |= rows[i].effects;
        if (rows[i].uses & FOR_CLANG)
            VEC_PUSH_IN(&options->arena, &options->words, word);
        return rows[i].uses & use;
    }
    VEC_PUSH_IN(&options->arena, &options->words, word);
    return use != LINKS && is_warning_option(word);
}

/* clang's driver hands the value on as a word of its own, and "@FILE" would be read for options. */
static bool take_valued(char letter, const char *value, BuildOptions *options)
{
    const char *prefix = letter == 'I' && *value == '@' ? "./" : "";
    VEC_PUSH_IN(&options->arena, &options->words,
                arena_printf(&options->arena, "-%c%s%s", letter, prefix, value));
    return *value && (letter == 'I' || isalpha((unsigned char)*value) || *value == '_');
}

static bool complain(Text *log, const char *problem, const char *word)
{
    text_printf(log, "error: %s: %s\n", problem, word);
    return false;
}

static bool parse(const char *text, unsigned use, BuildOptions *options, Text *log)
{
    bool linking = use == LINKS;
    WordList words = {0};
    if (!split(text, &options->arena, &words))
        return complain(log, "a quote in the options is never closed", text);
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        if (!linking && word[0] == '-' && word[1] && strchr("DIU", word[1])) {
            const char *value = word[2] || i + 1 == words.count ? word + 2 : words.items[++i];
            if (!take_valued(word[1], value, options))
                return complain(log, "this option needs a name", word);
        } else if (!take_plain(word, use, options)) {
            return complain(log, linking ? "unknown link option" : "unknown build option", word);
        }
    }
    return !(options->effects & OPTION_ENABLE_LINK_OPTIONS) ||
           options->effects & OPTION_CREATE_LIBRARY ||
           complain(log, "this option needs -create-library", "-enable-link-options");
}

bool build_options_parse(const char *text, bool linking, BuildOptions *options, Text *log)
{
    return parse(text, linking ? LINKS : COMPILES, options, log);
}

bool build_options_parse_hip(const char *text, BuildOptions *options, Text *log)
{
    options->effects |= OPTION_EXACT_SQRT;
    return parse(text, FOR_HIP, options, log);
}

void build_options_free(BuildOptions *options)
{
    arena_free(&options->arena);
}
