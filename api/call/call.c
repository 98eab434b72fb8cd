#include "api/call/call.h"

#include "core/limits.h"

#include <inttypes.h>
#include <string.h>

enum { NARROWEST_WAVE = 32 };

uint64_t call_items(const FunctionCall *call)
{
    return (uint64_t)call->shape.grid[0] * call->shape.grid[1] * call->shape.grid[2];
}

bool argument_is_data(const char *text)
{
    return strchr(text, '@') || strchr(text, ':') != strrchr(text, ':');
}

static bool gives_several(const CallParam *param, const char *text)
{
    size_t values = fields_count_values(text), each = param->fields.list.count;
    return !strchr(text, ':') && each && values > each && values % each == 0;
}

/* `lane` is left without a size, until the number of work-items is known. */
static bool read_varying(FunctionCall *call, const CallParam *param, ArgumentRequest *given,
                         Diag *diag)
{
    ScalarType type = fields_common_type(&param->fields);
    if (string_equal(given->text, EACH_LANE)) {
        given->data = (Data){.type = type, .fill = FILL_IOTA};
        return (param->fields.list.count == 1 && !param->fields.list.items[0].bits) ||
               diag_error(diag, given->loc, "'lane' is for an argument that is one number");
    }
    if (argument_is_data(given->text))
        return data_parse(call->arena, given->text, given->loc, &given->data, diag);
    if (strchr(given->text, '&'))
        return diag_error(diag, given->loc, "an address must be the same for all work-items");
    Text bytes = {0};
    bool ok = fields_parse(&param->fields, given->text, NULL, given->loc, &bytes, diag);
    given->data = (Data){.type = type,
                         .size = bytes.length,
                         .fill = FILL_PATTERN,
                         .pattern = arena_copy(call->arena, text_string(&bytes), bytes.length),
                         .pattern_size = bytes.length};
    text_free(&bytes);
    return ok;
}

static ArgumentRequest *given_for(const FunctionCall *call, const CallParam *param)
{
    return (ArgumentRequest *)request_for(&call->request, (size_t)(param - call->params.items),
                                          &param->param);
}

/* A value for each work-item comes in a buffer. */
static bool find_varying(FunctionCall *call, CallParam *param, Diag *diag)
{
    ArgumentRequest *given = given_for(call, param);
    param->varies = given && given->kind == PARAM_VALUE && param->param.kind == PARAM_VALUE &&
                    param->fields.size &&
                    (string_equal(given->text, EACH_LANE) || argument_is_data(given->text) ||
                     gives_several(param, given->text));
    if (!param->varies)
        return true;
    if (param->is_uniform)
        return diag_error(diag, given->loc, "%s is inreg, so it cannot differ between work-items",
                          given->key);
    given->kind = param->param.kind = PARAM_BUFFER;
    param->param.size = sizeof(uint64_t);
    return read_varying(call, param, given, diag);
}

static void choose_items(FunctionCall *call, uint32_t items)
{
    LaunchRequest *request = &call->request;
    if (request->grid[0] || request->group[0])
        return;
    uint64_t given = 0;
    bool has_private = false;
    FOR_EACH(param, &call->params) {
        has_private |= param->capacity != 0;
        if (!param->varies)
            continue;
        given = MAX_OF(given, given_for(call, param)->data.size / param->fields.size);
        items = MAX_OF(items, call->in_registers ? call->wave_lanes : WAVE_LANES);
    }
    items = has_private ? MIN_OF(items, NARROWEST_WAVE) : items;
    request->grid[0] = given ? (uint32_t)MIN_OF(given, UINT32_MAX) : items;
}

static bool size_varying(const FunctionCall *call, const CallParam *param, Diag *diag)
{
    ArgumentRequest *given = given_for(call, param);
    uint64_t items = call_items(call), needed = items * param->fields.size;
    if (string_equal(given->text, EACH_LANE))
        given->data.size = needed;
    return given->data.size == needed ||
           diag_error(diag, given->loc,
                      "%s needs %" PRIu32 " byte%s for each of %" PRIu64
                      " work-item%s, but is given %" PRIu64 " in all",
                      given->key, param->fields.size, plural(param->fields.size), items,
                      plural(items), given->data.size);
}

static void add_buffer(FunctionCall *call, size_t position, ScalarType type, uint64_t size)
{
    VEC_PUSH_IN(call->arena, &call->request.arguments,
                (ArgumentRequest){.kind = PARAM_BUFFER,
                                  .key = arena_printf(call->arena, "%zu", position),
                                  .text = "",
                                  .data = {.type = type, .size = size}});
}

/* The lanes of one wave all copy the buffer in before any copies it out. */
static bool size_private(FunctionCall *call, CallParam *param, Diag *diag)
{
    const ArgumentRequest *given = given_for(call, param);
    if (!given)
        add_buffer(call, (size_t)(param - call->params.items), SCALAR_UNKNOWN, param->capacity);
    else if (given->kind != PARAM_BUFFER || !given->data.size ||
             given->data.size > LIMIT_FIELDS_BYTES)
        return diag_error(diag, given->loc,
                          "%s points to private memory: give it a --buf of 1 to %d bytes",
                          given->key, LIMIT_FIELDS_BYTES);
    else
        param->capacity = given->data.size;
    return call_items(call) <= NARROWEST_WAVE ||
           diag_error(diag, NO_LOC,
                      "%s takes a pointer to private memory, so at most %d work-items can call it",
                      call->name, NARROWEST_WAVE);
}

bool call_settle(FunctionCall *call, const LaunchRequest *request, uint32_t usual_items, Diag *diag)
{
    call->request = *request;
    call->request.arguments = (__typeof__(request->arguments)){0};
    FOR_EACH(given, &request->arguments) {
        if (string_equal(given->key, RESULT_KEY))
            return diag_error(diag, given->loc, "the result is no input; see --expect " RESULT_KEY);
        VEC_PUSH_IN(call->arena, &call->request.arguments, *given);
    }
    FOR_EACH(param, &call->params)
        if (!find_varying(call, param, diag))
            return false;
    choose_items(call, usual_items);
    if (!request_shape(&call->request, &(Signature){.name = call->name}, &call->shape, diag))
        return false;
    FOR_EACH(param, &call->params)
        if ((param->varies && !size_varying(call, param, diag)) ||
            (param->capacity && !size_private(call, param, diag)))
            return false;
    if (!call->result.size || call->in_registers)
        return true;
    FOR_EACH(given, &request->arguments)
        if (key_names(given->key, call->params.count, &(Param){0}))
            return diag_error(diag, given->loc, "%s has no argument '%s'; it takes %zu", call->name,
                              given->key, call->params.count);
    add_buffer(call, call->params.count, fields_common_type(&call->result),
               call_items(call) * call->result.size);
    return true;
}

Signature call_signature(const FunctionCall *call, const Signature *kernel)
{
    Signature signature = kernel ? *kernel : (Signature){.param_count = call->params.count};
    Param *params = ARENA_NEW(call->arena, Param, signature.param_count);
    for (size_t i = 0; i < signature.param_count; i++) {
        const CallParam *own = i < call->params.count ? &call->params.items[i] : NULL;
        params[i] = own ? own->param
                        : (Param){.name = RESULT_KEY,
                                  .kind = PARAM_BUFFER,
                                  .type = fields_common_type(&call->result),
                                  .size = sizeof(uint64_t)};
        if (own && own->param.kind == PARAM_VALUE && own->fields.list.count)
            params[i].fields = &own->fields;
        if (kernel) {
            params[i].offset = kernel->params[i].offset;
            params[i].pointee_align = kernel->params[i].pointee_align;
        }
    }
    signature.name = call->name;
    signature.params = params;
    signature.has_result = kernel && call->result.size;
    signature.uniform_groups = false;
    return signature;
}
