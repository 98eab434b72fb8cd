#include "api/options/state.h"

#include <inttypes.h>
#include <string.h>

enum { LOAD_ADDRESS = STATE_GWS + 1 };

static const Option options[] = {
    {STATE_SEGMENT, "segment", 0, "NAME=DATA",
     "the contents of a section such as .data; init kernels are then not run"},
    {STATE_WRITTEN, "written", 0, "KEY=DATA",
     "for --check: a bit for each bit of a buffer, set if something has written it"},
    {STATE_FREED, "freed", 0, "NAME=ADDRESS,BYTES", "a buffer that has been freed"},
    {STATE_HIDDEN, "hidden", 0, "NAME=VALUE", "a hidden argument, such as hidden_heap_v1"},
    {STATE_GWS, "gws", 0, "RESOURCE=COUNT", "the count of a global wave sync resource"},
    {LOAD_ADDRESS, "load-address", 0, "ADDRESS", "where the program lies"},
};

static bool set_load_address(LaunchRequest *request, const Word *value, Diag *diag)
{
    uint64_t *address = &request->load_address;
    if (!option_number(value, "--load-address", 0, UINT64_MAX, address, diag))
        return false;
    uint64_t span =
        *address == ADDRESS_PROGRAM ? 0 : (*address - ADDRESS_MORE_PROGRAMS) / PROGRAM_SPAN + 1;
    return (span < PROGRAM_SPANS && program_span_address(span) == *address) ||
           diag_error(diag, value->loc,
                      "--load-address takes 0x%" PRIx64 ", or a multiple of 4 GiB from 0x%" PRIx64
                      " to 0x%" PRIx64,
                      ADDRESS_PROGRAM, ADDRESS_MORE_PROGRAMS,
                      program_span_address(PROGRAM_SPANS - 1));
}

static bool parse_freed(const Word *rest, StateRequest *state, Diag *diag)
{
    size_t length = strcspn(rest->text, ",");
    const char *size = rest->text + length + (rest->text[length] != '\0');
    return (scalar_parse(SCALAR_U64, rest->text, length, &state->number) &&
            scalar_parse(SCALAR_U64, size, strlen(size), &state->size)) ||
           diag_error(diag, rest->loc, "--freed takes NAME=ADDRESS,BYTES, not '%s=%s'", state->key,
                      rest->text);
}

static bool parse_value(Arena *arena, const Word *rest, StateRequest *state, Diag *diag)
{
    switch (state->kind) {
    case STATE_FREED: return parse_freed(rest, state, diag);
    case STATE_HIDDEN: return option_number(rest, "--hidden", 0, UINT64_MAX, &state->number, diag);
    case STATE_GWS: return option_number(rest, "--gws", 0, UINT32_MAX, &state->number, diag);
    default: return data_parse(arena, rest->text, rest->loc, &state->data, diag);
    }
}

static bool apply(void *self, int id, const Word *value, Diag *diag)
{
    LaunchRequest *request = self;
    if (id == LOAD_ADDRESS)
        return set_load_address(request, value, diag);
    StateRequest state = {.kind = (StateKind)id, .loc = value->loc};
    const char *usage =
        arena_printf(&request->arena, "--%s %s", options[id].name, options[id].value);
    Word rest;
    if (!option_split(&request->arena, value, usage, &state.key, &rest, diag) ||
        !parse_value(&request->arena, &rest, &state, diag))
        return false;
    VEC_PUSH(&request->state, state);
    return true;
}

OptionGroup state_options(LaunchRequest *request)
{
    return (OptionGroup){"Earlier work (as 'gcnsim exec --capture' writes it)", options,
                         COUNT_OF(options), apply, request};
}
