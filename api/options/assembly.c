#include "api/options/assembly.h"

#include "api/options/source.h"

enum { OPTION_DEFSYM, OPTION_INCLUDE };

static const Option options[] = {
    {OPTION_DEFSYM, "defsym", 0, "NAME=VALUE", "set a symbol to an integer before the first line"},
    {OPTION_INCLUDE, "include", 'I', "DIR", "also look here for .include, .incbin and #include"},
};

static bool apply(void *state, int id, const Word *value, Diag *diag)
{
    LaunchRequest *request = state;
    Arena *arena = &request->arena;
    if (id == OPTION_INCLUDE) {
        VEC_PUSH_IN(arena, &request->assembly.folders, word_path(arena, value));
        source_add_folder(request, VEC_LAST(&request->assembly.folders));
        return true;
    }
    SymbolDefinition symbol = {.loc = value->loc};
    Word number;
    if (!option_split(arena, value, "--defsym NAME=VALUE, as in --defsym WIDTH=4", &symbol.name,
                      &number, diag))
        return false;
    symbol.value = number.text;
    VEC_PUSH_IN(arena, &request->assembly.symbols, symbol);
    return true;
}

OptionGroup assembly_options(LaunchRequest *request)
{
    return (OptionGroup){"Assembly", options, COUNT_OF(options), apply, request};
}
