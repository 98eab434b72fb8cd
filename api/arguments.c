/* The parameters of a launch's kernel, and the bytes that are given for them. */
#include "api/buffer.h"
#include "api/launch.h"
#include "core/layout.h"

#include <inttypes.h>
#include <string.h>

static const Param *param_at(const gcnsim_launch *launch, unsigned position)
{
    static const Param none;
    const Signature *signature = launch->entry->signature;
    return position < signature->param_count ? &signature->params[position] : &none;
}

unsigned gcnsim_param_count(const gcnsim_launch *launch)
{
    return (unsigned)launch->entry->signature->param_count;
}

const char *gcnsim_param_name(const gcnsim_launch *launch, unsigned position)
{
    return param_at(launch, position)->name;
}

gcnsim_kind gcnsim_param_kind(const gcnsim_launch *launch, unsigned position)
{
    static const gcnsim_kind kinds[] = {[PARAM_VALUE] = GCNSIM_PARAM_VALUE,
                                        [PARAM_BUFFER] = GCNSIM_PARAM_BUFFER,
                                        [PARAM_LDS] = GCNSIM_PARAM_LDS};
    return position < gcnsim_param_count(launch) ? kinds[param_at(launch, position)->kind]
                                                 : GCNSIM_PARAM_NONE;
}

const char *gcnsim_param_type(const gcnsim_launch *launch, unsigned position)
{
    ScalarType type = param_at(launch, position)->type;
    return type == SCALAR_UNKNOWN ? NULL : scalar_name(type);
}

uint32_t gcnsim_param_size(const gcnsim_launch *launch, unsigned position)
{
    return param_at(launch, position)->size;
}

uint32_t gcnsim_param_offset(const gcnsim_launch *launch, unsigned position)
{
    return param_at(launch, position)->offset;
}

/* `bytes` is NULL for a block of LDS. */
static gcnsim_status give(gcnsim_launch *launch, unsigned position, const void *bytes, size_t size)
{
    const Signature *signature = launch->entry->signature;
    size_t count = signature->undescribed ? LIMIT_UNDESCRIBED_ARGUMENTS : signature->param_count;
    if (position >= count)
        return device_refuse(launch->device,
                             "%s takes %zu argument%s, so it has none at position %u",
                             signature->name, count, plural(count), position);
    while (launch->arguments.count <= position)
        VEC_PUSH(&launch->arguments, (GivenArgument){0});
    GivenArgument *given = &launch->arguments.items[position];
    free(given->bytes);
    *given = (GivenArgument){.given = true, .is_lds = !bytes, .size = (uint32_t)size};
    if (bytes)
        given->bytes = memcpy(heap_array(1, size + sizeof(uint64_t)), bytes, size);
    return GCNSIM_OK;
}

gcnsim_status gcnsim_set_buffer(gcnsim_launch *launch, unsigned position,
                                const gcnsim_buffer *buffer)
{
    if (!buffer || buffer->device != launch->device)
        return device_refuse(launch->device, "argument %u is not a buffer of this device",
                             position);
    return give(launch, position, &buffer->region->base, sizeof buffer->region->base);
}

gcnsim_status gcnsim_set_value(gcnsim_launch *launch, unsigned position, const void *bytes,
                               size_t size)
{
    if (!bytes || !size || size > LIMIT_ARGUMENT_BYTES)
        return device_refuse(launch->device, "an argument holds 1 to %d bytes, not %zu",
                             LIMIT_ARGUMENT_BYTES, bytes ? size : 0);
    return give(launch, position, bytes, size);
}

gcnsim_status gcnsim_set_lds(gcnsim_launch *launch, unsigned position, uint32_t size)
{
    if (size > LIMIT_LDS_BYTES)
        return device_refuse(launch->device, "the LDS holds at most %d bytes", LIMIT_LDS_BYTES);
    return give(launch, position, NULL, size);
}

gcnsim_status gcnsim_set_arguments(gcnsim_launch *launch, const void *bytes, size_t size)
{
    const Signature *signature = launch->entry->signature;
    if (signature->undescribed) {
        arguments_free(launch);
        return size ? gcnsim_set_value(launch, 0, bytes, size) : GCNSIM_OK;
    }
    uint64_t needed = 0;
    for (size_t i = 0; i < signature->param_count; i++)
        needed = MAX_OF(needed, (uint64_t)signature->params[i].offset + signature->params[i].size);
    if (size < needed)
        return device_refuse(launch->device, "the arguments of %s take %" PRIu64 " bytes, not %zu",
                             signature->name, needed, size);
    for (unsigned i = 0; i < signature->param_count; i++) {
        const Param *param = &signature->params[i];
        if (param->kind != PARAM_LDS)
            give(launch, i, (const uint8_t *)bytes + param->offset, param->size);
    }
    return GCNSIM_OK;
}

/* The parameter that an argument implies. Bytes are taken for the widest integers that they fit. */
static Param implied_param(const GivenArgument *given)
{
    if (given->is_lds)
        return (Param){.kind = PARAM_LDS, .size = LDS_POINTER_BYTES};
    ScalarType type =
        scalar_fitting(given->size % sizeof(uint64_t) ? SCALAR_U32 : SCALAR_U64, given->size);
    return (Param){
        .kind = PARAM_VALUE, .type = type, .size = layout_value_bytes(type, given->size)};
}

static bool check_fit(const GivenArgument *given, const Param *param, size_t position, Diag *diag)
{
    if (given->is_lds != (param->kind == PARAM_LDS))
        return diag_error(diag, NO_LOC, "argument %zu %s", position,
                          given->is_lds ? "does not point to LDS"
                                        : "points to LDS: use gcnsim_set_lds");
    return given->is_lds || given->size == param->size ||
           implied_param(given).size == param->size ||
           diag_error(diag, NO_LOC, "argument %zu takes %" PRIu32 " byte%s, but is given %" PRIu32,
                      position, param->size, plural(param->size), given->size);
}

bool arguments_bind(gcnsim_launch *launch, Diag *diag)
{
    const Signature *signature = launch->entry->signature;
    uint64_t end = 0;
    launch->bound.arguments.count = 0;
    for (size_t i = 0; i < MAX_OF(launch->arguments.count, signature->param_count); i++) {
        const GivenArgument *given =
            i < launch->arguments.count ? &launch->arguments.items[i] : NULL;
        if (!given || !given->given)
            return diag_error(diag, NO_LOC, "argument %zu of %s is not set", i, signature->name);
        Param param = signature->undescribed ? implied_param(given) : signature->params[i];
        if (signature->undescribed ? !layout_append(&param, &end, diag)
                                   : !check_fit(given, &param, i, diag))
            return false;
        VEC_PUSH(&launch->bound.arguments,
                 (Argument){.param = param,
                            .value = given->bytes,
                            .lds_bytes = given->is_lds ? given->size : 0});
    }
    return true;
}

void arguments_free(gcnsim_launch *launch)
{
    FOR_EACH(given, &launch->arguments)
        free(given->bytes);
    VEC_FREE(&launch->arguments);
    VEC_FREE(&launch->bound.arguments);
}
