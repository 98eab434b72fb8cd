#include "core/request.h"

#include "core/fields.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

bool key_position(const char *key, uint64_t *position)
{
    return isdigit((unsigned char)key[0]) && scalar_parse(SCALAR_U64, key, strlen(key), position);
}

bool key_names(const char *key, size_t position, const Param *param)
{
    uint64_t number;
    if (key_position(key, &number))
        return number == position;
    return param->name && string_equal(key + (key[0] == '%'), param->name);
}

const ArgumentRequest *request_for(const LaunchRequest *request, size_t position,
                                   const Param *param)
{
    for (size_t i = request->arguments.count; i-- > 0;)
        if (key_names(request->arguments.items[i].key, position, param))
            return &request->arguments.items[i];
    return NULL;
}

static bool looks_like_float(const char *text)
{
    return strpbrk(text, ".pPnN") || (strpbrk(text, "eE") && !strpbrk(text, "xX"));
}

static bool all_fit(ScalarType type, const char *values)
{
    Diag ignored = {0};
    Text bytes = {0};
    bool fit = data_parse_values(type, values, NO_LOC, &bytes, &ignored);
    text_free(&bytes);
    diag_free(&ignored);
    return fit;
}

/* For values typed without a TYPE. Integers may be written signed or unsigned. */
static ScalarType infer_type(const char *values, const Param *param)
{
    if (scalar_is_float(param->type))
        return param->type;
    size_t count = fields_count_values(values);
    bool untyped = param->type == SCALAR_UNKNOWN;
    char kind = untyped && looks_like_float(values) ? 'f' : strchr(values, '-') ? 'i' : 'u';
    if (!untyped)
        return scalar_of(kind, scalar_size(param->type));
    if (!param->size)
        return scalar_of(kind, kind == 'f' || all_fit(scalar_of(kind, 4), values) ? 4 : 8);
    bool padded_triple = count == 3 && param->size % 3;
    return scalar_of(kind, param->size / (padded_triple ? 4 : count));
}

bool request_value_bytes(const ArgumentRequest *argument, const Param *param, ScalarType *type,
                         Text *bytes, Diag *diag)
{
    const char *colon = strchr(argument->text, ':'), *values = colon ? colon + 1 : argument->text;
    *type = colon ? scalar_named(argument->text, (size_t)(colon - argument->text))
                  : infer_type(values, param);
    if (*type != SCALAR_UNKNOWN)
        return data_parse_values(*type, values, argument->loc, bytes, diag);
    if (colon)
        return diag_error(diag, argument->loc, "'%.*s' is not a type (" SCALAR_NAMES ")",
                          (int)(colon - argument->text), argument->text);
    return diag_error(diag, argument->loc,
                      "argument %s takes %" PRIu32
                      " bytes: give the type of the values, as in %s=u32:1,2",
                      argument->key, param->size, argument->key);
}

bool request_gives_fields(const ArgumentRequest *argument, const Param *param)
{
    return param->fields && argument->kind == PARAM_VALUE && !strchr(argument->text, ':') &&
           fields_count_values(argument->text) == param->fields->list.count;
}

/* Untyped values may still fill a struct as words, as they may where its fields are not known. */
static bool check_value_count(const ArgumentRequest *argument, const Param *param, Diag *diag)
{
    size_t count = fields_count_values(argument->text);
    if (!param->fields || strchr(argument->text, ':') ||
        count * scalar_size(param->type) == param->size)
        return true;
    Text types = {0};
    fields_print_types(param->fields, &types);
    diag_error(diag, argument->loc, "argument %s is %s, so it takes %zu value%s, not %zu",
               argument->key, types.data, param->fields->list.count,
               plural(param->fields->list.count), count);
    text_free(&types);
    return false;
}

bool request_value(const ArgumentRequest *argument, const Param *param, uint8_t *bytes, Diag *diag)
{
    Text given = {0};
    ScalarType type = SCALAR_UNKNOWN;
    bool ok = request_gives_fields(argument, param)
                  ? fields_parse(param->fields, argument->text, NULL, argument->loc, &given, diag)
                  : check_value_count(argument, param, diag) &&
                        request_value_bytes(argument, param, &type, &given, diag);
    bool padded_triple =
        given.length == 3 * scalar_size(type) && param->size == 4 * scalar_size(type);
    if (ok && given.length != param->size && !padded_triple)
        ok = diag_error(diag, argument->loc, "argument %s takes %" PRIu32 " byte%s, but %s is %zu",
                        argument->key, param->size, plural(param->size), argument->text,
                        given.length);
    if (ok) {
        memset(bytes, 0, param->size);
        memcpy(bytes, given.data, given.length);
    }
    text_free(&given);
    return ok;
}

void request_check_types(const LaunchRequest *request, const Signature *signature, Diag *diag)
{
    for (size_t i = 0; i < signature->param_count; i++) {
        const Param *param = &signature->params[i];
        const ArgumentRequest *given = request_for(request, i, param);
        if (given && param->kind != PARAM_VALUE)
            data_check_type(&given->data, param->type, given->key, given->loc, diag);
    }
}

void request_free(LaunchRequest *request)
{
    arena_free(&request->arena);
    VEC_FREE(&request->arguments);
    VEC_FREE(&request->placements);
    VEC_FREE(&request->settings);
    VEC_FREE(&request->state);
}
