#include "api/options/source.h"

#include <ctype.h>
#include <string.h>

enum { DEFINE = 1 << 3, BUILD_OPTIONS = 1 << 4, CLANG = 1 << 5 };

static const Option options[] = {
    {DEFINE, NULL, 'D', "NAME[=VALUE]", "define a macro"},
    {OWN_INCLUDE, "include", 'I', "DIR", "also look here for #include"},
    {OWN_LEVEL, NULL, 'O', "LEVEL",
     "clang's optimisation: 0, 1, 2, 3, s, or g to keep lines exact (default 2; g with --check; 0 "
     "in debug)"},
    {BUILD_OPTIONS, "build-options", 0, "TEXT",
     "options of the language, such as '-cl-std=CL2.0' or '-std=c++20 -ffast-math'"},
    {CLANG, "clang", 0, "COMMAND", "the compiler (default: the newest clang on PATH)"},
    {OWN_VERBOSE, "verbose", 'v', NULL, "show each command that is run"},
};

/* clang's driver hands the value on as a word of its own, and "@FILE" would be read for options. */
void source_add_folder(LaunchRequest *request, const char *folder)
{
    VEC_PUSH_IN(
        &request->arena, &request->source.words,
        arena_printf(&request->arena, "-I%s%s", *folder && *folder != '@' ? "" : "./", folder));
}

static bool apply(void *state, int id, const Word *value, Diag *diag)
{
    LaunchRequest *request = state;
    SourceInputs *source = &request->source;
    Arena *arena = &request->arena;
    switch (id) {
    case DEFINE:
        VEC_PUSH_IN(arena, &source->words, arena_printf(arena, "-D%s", value->text));
        return isalpha((unsigned char)*value->text) || *value->text == '_' ||
               diag_error(diag, value->loc, "expected -D NAME or -D NAME=VALUE, not '%s'",
                          value->text);
    case OWN_INCLUDE: source_add_folder(request, word_path(arena, value)); return true;
    case OWN_LEVEL:
        source->level = *value->text;
        return (strlen(value->text) == 1 && strchr("0123sg", source->level)) ||
               diag_error(diag, value->loc, "-O takes 0, 1, 2, 3, s or g, not '%s'", value->text);
    case BUILD_OPTIONS:
        source->build_options = arena_printf(
            arena, "%s %s", source->build_options ? source->build_options : "", value->text);
        return true;
    case CLANG:
        source->clang = value->text;
        return !value->loc.file ||
               diag_error(diag, value->loc,
                          "a case file may not name a program to run; give --clang on the command "
                          "line");
    default: source->verbose = true; return true;
    }
}

OptionGroup source_options(LaunchRequest *request, unsigned own)
{
    Option *table = ARENA_NEW(&request->arena, Option, COUNT_OF(options));
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(options); i++)
        if (!((unsigned)options[i].id & own))
            table[count++] = options[i];
    return (OptionGroup){"Source code (.cl, .hip, .bc)", table, count, apply, request};
}
