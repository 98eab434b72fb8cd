#include "core/layout.h"

#include <inttypes.h>

enum { POINTER_BYTES = 8 };

static bool too_many(const ArgumentRequest *argument, Diag *diag)
{
    return diag_error(diag, argument->loc, "a kernel without metadata takes at most %d arguments",
                      LIMIT_UNDESCRIBED_ARGUMENTS);
}

bool layout_assign_positions(const LaunchRequest *request, ArgumentSlots slots, size_t *count,
                             Diag *diag)
{
    for (int naming = 0; naming < 2; naming++) {
        FOR_EACH(argument, &request->arguments) {
            uint64_t position = 0;
            if (key_position(argument->key, &position) == naming)
                continue;
            while (naming && position < LIMIT_UNDESCRIBED_ARGUMENTS && slots[position] &&
                   !string_equal(slots[position]->key, argument->key))
                position++;
            if (position >= LIMIT_UNDESCRIBED_ARGUMENTS)
                return too_many(argument, diag);
            slots[position] = argument;
            *count = MAX_OF(*count, position + 1);
        }
    }
    return true;
}

uint32_t layout_value_bytes(ScalarType type, size_t given)
{
    return (uint32_t)(given == 3 * scalar_size(type) ? 4 * scalar_size(type) : given);
}

/* `declared` is what the kernel's name says of the parameter, or NULL. */
static bool describe(const ArgumentRequest *argument, const Param *declared, Param *param,
                     Diag *diag)
{
    uint64_t position;
    *param = (Param){.name = key_position(argument->key, &position) ? NULL : argument->key,
                     .kind = argument->kind};
    if (declared && declared->kind == argument->kind)
        param->type = declared->type;
    else if (declared && declared->kind == PARAM_BUFFER && argument->kind == PARAM_VALUE)
        param->type = SCALAR_U64;
    if (argument->kind != PARAM_VALUE) {
        param->size = argument->kind == PARAM_LDS ? LDS_POINTER_BYTES : POINTER_BYTES;
        return true;
    }
    Text bytes = {0};
    ScalarType type;
    bool ok = request_value_bytes(argument, param, &type, &bytes, diag);
    param->type = type;
    param->size = layout_value_bytes(type, bytes.length);
    text_free(&bytes);
    return ok;
}

/* As OpenCL aligns them: a vector to its whole size, and anything else to its elements. */
static uint32_t natural_alignment(const Param *param)
{
    bool is_power_of_two = (param->size & (param->size - 1)) == 0;
    return is_power_of_two ? param->size : scalar_size(param->type);
}

bool layout_append(Param *param, uint64_t *end, Diag *diag)
{
    param->offset = (uint32_t)align_up(*end, natural_alignment(param));
    *end = (uint64_t)param->offset + param->size;
    return *end <= LIMIT_ARGUMENT_BYTES ||
           diag_error(diag, NO_LOC, "the arguments are over the limit of %d bytes",
                      LIMIT_ARGUMENT_BYTES);
}

bool layout_arguments(Arena *arena, const LaunchRequest *request, Signature *signature, Diag *diag)
{
    ArgumentSlots slots = {0};
    size_t given = 0, count = 0;
    if (!layout_assign_positions(request, slots, &given, diag))
        return false;
    Param *params = ARENA_NEW(arena, Param, LIMIT_UNDESCRIBED_ARGUMENTS);
    for (uint64_t end = 0; count < LIMIT_UNDESCRIBED_ARGUMENTS; count++) {
        Param *param = &params[count];
        const Param *declared = count < signature->param_count ? &signature->params[count] : NULL;
        *param = declared ? *declared : (Param){.kind = PARAM_BUFFER, .size = POINTER_BYTES};
        if ((slots[count] && !describe(slots[count], declared, param, diag)) ||
            !layout_append(param, &end, diag))
            return false;
        if (count >= given && end > signature->undescribed_bytes)
            break;
    }
    signature->params = params;
    signature->param_count = count;
    return true;
}
