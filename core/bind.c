/* Turns a request into a launch of one kernel: buffers, argument values and register settings. */
#include "core/fields.h"
#include "core/layout.h"
#include "core/limits.h"
#include "core/map.h"
#include "core/random.h"
#include "core/request.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>

enum { DEFAULT_INTEGER = 64, DEFAULT_FLOAT = 2, DEFAULT_LDS_BYTES_PER_ITEM = 16 };
enum { DENSE_BYTES_PER_ITEM = 64 }; /* of a buffer of zeros, the part that a launch may well fill */
enum { OUTPUT_BYTES_PER_ITEM = 16 }; /* one that is no larger will most likely be filled whole */

#define STRIDE_MARK ",stride="

typedef struct {
    const LaunchRequest *request;
    Signature signature;
    Memory *memory;
    Launch *launch;
    Diag *diag;
} Binder;

uint64_t request_seed_for(const LaunchRequest *request, const char *buffer)
{
    return mix_bits(request->seed) ^ hash_bytes(buffer, strlen(buffer));
}

static uint64_t grid_items(const Binder *binder)
{
    const uint32_t *grid = binder->launch->grid;
    return (uint64_t)grid[0] * grid[1] * grid[2];
}

/* Small launches get room for wide strides; large ones, for a double4 per work-item. */
static uint64_t default_buffer_bytes(const Binder *binder)
{
    uint64_t items = grid_items(binder);
    uint64_t roomy = MIN_OF(MAX_OF(items, WAVE_LANES) * 1024, UINT64_C(16) << 20);
    uint64_t fair_share =
        MIN_OF(LIMIT_MEMORY_BYTES / 4 / binder->signature.param_count, LIMIT_BUFFER_BYTES);
    return MIN_OF(MAX_OF(roomy, items * 32), fair_share & ~UINT64_C(63));
}

static const Region *make_buffer(const Binder *binder, const char *name,
                                 const ArgumentRequest *given, ScalarType type, const Placement *at)
{
    uint64_t size = given ? given->data.size : default_buffer_bytes(binder);
    if (at && at->key && address_is_reserved(at->number, size)) {
        diag_error(binder->diag, at->loc, "%s would lie where the device keeps its own memory",
                   name);
        return NULL;
    }
    Region *region =
        at ? memory_add_at(binder->memory, REGION_BUFFER, name, at->number, size, binder->diag)
           : memory_add(binder->memory, REGION_BUFFER, name, size, binder->diag);
    if (!region)
        return NULL;
    region->type = given && given->data.type ? given->data.type : type;
    bool sparse = !given || given->data.fill == FILL_ZERO || given->data.fill == FILL_DUMP;
    region_prefer_huge_pages(region, sparse ? grid_items(binder) * DENSE_BYTES_PER_ITEM : size);
    if (given && given->data.fill == FILL_ZERO &&
        size <= grid_items(binder) * OUTPUT_BYTES_PER_ITEM)
        region_commit(region);
    bool filled = !given || data_fill(&given->data, request_seed_for(binder->request, name),
                                      region->bytes, binder->diag);
    return filled ? region : NULL;
}

static uint64_t default_number(ScalarType type)
{
    return scalar_from_double(type, scalar_is_float(type) ? DEFAULT_FLOAT : DEFAULT_INTEGER);
}

static void fill_default_fields(const Fields *fields, uint8_t *bytes)
{
    FOR_EACH(field, &fields->list) {
        uint64_t most = field->bits ? (UINT64_C(1) << field->bits) - 1 : UINT64_MAX;
        scalar_store(field->type, bytes + field->offset,
                     field->is_address ? 0 : MIN_OF(default_number(field->type), most));
    }
}

static void fill_default_value(const Param *param, uint8_t *bytes)
{
    if (param->fields) {
        fill_default_fields(param->fields, bytes);
        return;
    }
    ScalarType type = param->type;
    if (type == SCALAR_UNKNOWN && scalar_unsigned(param->size))
        type = scalar_unsigned(param->size);
    type = scalar_fitting(type, param->size);
    for (uint32_t offset = 0; offset < param->size; offset += scalar_size(type))
        scalar_store(type, bytes + offset, default_number(type));
}

static bool check_kind(const ArgumentRequest *given, const Param *param, Diag *diag)
{
    static const char *const kinds[] = {
        [PARAM_VALUE] = "is passed by value: use --arg",
        [PARAM_BUFFER] = "points to a buffer: use --buf",
        [PARAM_LDS] = "points to LDS: use --lds",
    };
    /* An address and a 64-bit number may stand for each other, and --buf may fill LDS. */
    bool fits = param->kind == PARAM_LDS
                    ? given->kind == PARAM_BUFFER
                    : given->kind != PARAM_LDS && param->size == sizeof(uint64_t);
    return given->kind == param->kind || fits ||
           diag_error(diag, given->loc, "argument %s %s", given->key, kinds[param->kind]);
}

static const Placement *find_placement(const Binder *binder, size_t position, PlacementKind kind)
{
    const Placement *last = NULL;
    FOR_EACH(placement, &binder->request->placements)
        if (placement->kind == kind &&
            key_names(placement->key, position, &binder->signature.params[position]))
            last = placement;
    return last;
}

static size_t count_named(const Signature *signature, const char *name)
{
    size_t count = 0;
    for (size_t i = 0; i < signature->param_count; i++)
        count += signature->params[i].name && string_equal(signature->params[i].name, name);
    return count;
}

/* Buffers are found by name, so no two may share one. */
static const char *buffer_name(const Binder *binder, size_t position)
{
    const char *name = binder->signature.params[position].name;
    uint64_t number;
    if (name && *name && !key_position(name, &number) && count_named(&binder->signature, name) == 1)
        return name;
    name = arena_printf(&binder->memory->arena, "arg%zu", position);
    while (count_named(&binder->signature, name))
        name = arena_printf(&binder->memory->arena, "%s_", name);
    return name;
}

static const Region *find_owner(const Binder *binder, const Placement *alias, const Param *param)
{
    for (size_t i = 0; i < binder->launch->arguments.count; i++) {
        const Argument *earlier = &binder->launch->arguments.items[i];
        if (earlier->buffer && key_names(alias->owner, i, &earlier->param) &&
            (earlier->param.kind == PARAM_LDS) == (param->kind == PARAM_LDS))
            return memory_named(binder->memory, earlier->buffer);
    }
    diag_error(binder->diag, alias->loc, "'%s' is not an earlier argument with a buffer in %s",
               alias->owner, param->kind == PARAM_LDS ? "the LDS" : "global memory");
    return NULL;
}

static bool bind_buffer(const Binder *binder, size_t position, const ArgumentRequest *given,
                        Argument *argument)
{
    const Param *param = &argument->param;
    const Placement *alias = find_placement(binder, position, PLACEMENT_ALIAS);
    if (alias && given)
        return diag_error(binder->diag, alias->loc, "%s is given a buffer of its own too",
                          alias->key);
    const Region *region =
        alias ? find_owner(binder, alias, param)
              : make_buffer(binder, buffer_name(binder, position), given,
                            param->kind == PARAM_VALUE ? SCALAR_UNKNOWN : param->type,
                            find_placement(binder, position, PLACEMENT_ADDRESS));
    if (!region)
        return false;
    const Placement *inward = find_placement(binder, position, PLACEMENT_OFFSET);
    uint64_t offset = inward ? inward->number : 0;
    if (offset > region->size && !inward->is_signed)
        return diag_error(binder->diag, inward->loc,
                          "the offset is past the end of %s (%" PRIu64 " bytes)", region->name,
                          region->size);
    argument->buffer = region->name;
    if (param->kind != PARAM_LDS) {
        uint64_t address = region->base + offset;
        uint8_t *value =
            ARENA_NEW(&binder->memory->arena, uint8_t, MAX_OF(param->size, sizeof address));
        argument->value = memcpy(value, &address, sizeof address);
        return true;
    }
    argument->lds_bytes = (uint32_t)region->size;
    argument->lds_offset = (int32_t)offset;
    return region->size <= LIMIT_LDS_BYTES ||
           diag_error(binder->diag, given->loc, "%s is in LDS, so it takes at most %d bytes",
                      region->name, LIMIT_LDS_BYTES);
}

static bool bind_argument(const Binder *binder, size_t position, Argument *argument)
{
    const Param *param = &binder->signature.params[position];
    const ArgumentRequest *given = request_for(binder->request, position, param);
    if (given && !key_position(given->key, &(uint64_t){0}) && param->name &&
        count_named(&binder->signature, param->name) > 1)
        return diag_error(binder->diag, given->loc,
                          "several arguments of %s are named '%s'; give a position, such as %zu",
                          binder->signature.name, param->name, position);
    if (given && !check_kind(given, param, binder->diag))
        return false;
    if (param->size > LIMIT_ARGUMENT_BYTES)
        return diag_error(binder->diag, NO_LOC, "argument %zu is over the limit of %d bytes",
                          position, LIMIT_ARGUMENT_BYTES);
    bool is_alias = find_placement(binder, position, PLACEMENT_ALIAS) &&
                    (param->kind != PARAM_VALUE || param->size == sizeof(uint64_t));
    *argument = (Argument){.param = *param, .defaulted = !given && !is_alias};
    ParamKind kind = given ? given->kind : param->kind;
    if (kind == PARAM_BUFFER || is_alias)
        return bind_buffer(binder, position, given, argument);
    if (kind == PARAM_LDS) {
        const uint32_t *group = binder->launch->group;
        argument->lds_bytes =
            given ? given->lds_bytes : group[0] * group[1] * group[2] * DEFAULT_LDS_BYTES_PER_ITEM;
        return true;
    }
    uint8_t *value = ARENA_NEW(&binder->memory->arena, uint8_t, param->size);
    argument->value = value;
    if (!given) {
        fill_default_value(param, value);
        return true;
    }
    Param number = *param;
    number.type = param->kind == PARAM_BUFFER ? SCALAR_UNKNOWN : param->type;
    return request_value(given, &number, value, binder->diag);
}

static bool names_parameter(const Signature *signature, const char *key)
{
    for (size_t i = 0; i < signature->param_count; i++)
        if (key_names(key, i, &signature->params[i]))
            return true;
    return false;
}

static bool is_address_taken(const LaunchRequest *request, const char *key)
{
    FOR_EACH(setting, &request->settings)
        if (setting->text[0] == '&' && starts_with(setting->text + 1, key) &&
            (!setting->text[1 + strlen(key)] ||
             starts_with(setting->text + 1 + strlen(key), STRIDE_MARK)))
            return true;
    FOR_EACH(given, &request->arguments)
        if (given->kind == PARAM_VALUE && fields_take_address(given->text, key))
            return true;
    return false;
}

static bool report_unknown_key(const Binder *binder, const ArgumentRequest *given)
{
    const Signature *signature = &binder->signature;
    Text keys = {0};
    for (size_t i = 0; i < signature->param_count - signature->has_result; i++) {
        text_printf(&keys, "%s%zu", i ? ", " : "its arguments are ", i);
        if (signature->params[i].name)
            text_printf(&keys, " (%s)", signature->params[i].name);
    }
    diag_error(binder->diag, given->loc, "%s has no argument '%s'; %s", signature->name, given->key,
               keys.length ? keys.data : "it takes none");
    text_free(&keys);
    return false;
}

/* A buffer that is no argument is still of use if its address is known, or given to a register. */
static bool bind_loose_buffers(const Binder *binder)
{
    for (size_t i = binder->request->arguments.count; i-- > 0;) {
        const ArgumentRequest *given = &binder->request->arguments.items[i];
        if (names_parameter(&binder->signature, given->key) || given->key[0] == '@')
            continue;
        const Placement *at = NULL;
        FOR_EACH(placement, &binder->request->placements)
            if (placement->kind == PLACEMENT_ADDRESS && string_equal(placement->key, given->key))
                at = placement;
        if (given->kind != PARAM_BUFFER || !(at || is_address_taken(binder->request, given->key)))
            return report_unknown_key(binder, given);
        if (!memory_named(binder->memory, given->key) &&
            !make_buffer(binder, given->key, given, SCALAR_UNKNOWN, at))
            return false;
    }
    return true;
}

/* Now that all buffers are made, a struct can have their addresses. */
static bool bind_addresses(const Binder *binder)
{
    bool ok = true;
    for (size_t i = 0; ok && i < binder->signature.param_count; i++) {
        Argument *argument = &binder->launch->arguments.items[i];
        const ArgumentRequest *given = request_for(binder->request, i, &argument->param);
        if (!given || !request_gives_fields(given, &argument->param) || !strchr(given->text, '&'))
            continue;
        Text bytes = {0};
        ok = fields_parse(argument->param.fields, given->text, binder->memory, given->loc, &bytes,
                          binder->diag);
        argument->value = arena_copy(&binder->memory->arena, text_string(&bytes), bytes.length);
        text_free(&bytes);
    }
    return ok;
}

bool request_bind_variable(const LaunchRequest *request, const ArgumentRequest *given,
                           uint64_t address, Memory *memory, Diag *diag)
{
    Launch lone = {.grid = {1, 1, 1}};
    Binder binder = {.request = request, .memory = memory, .launch = &lone, .diag = diag};
    return make_buffer(&binder, given->key + 1, given, SCALAR_UNKNOWN,
                       address ? &(Placement){.number = address} : NULL);
}

size_t launch_lds_owner(const Launch *launch, size_t argument)
{
    const Argument *arguments = launch->arguments.items;
    for (size_t i = 0; i < argument && arguments[argument].buffer; i++)
        if (arguments[i].buffer && string_equal(arguments[i].buffer, arguments[argument].buffer))
            return i;
    return argument;
}

Region *launch_buffer(const Launch *launch, const Memory *memory, const char *key)
{
    for (size_t i = 0; i < launch->arguments.count; i++) {
        const Argument *argument = &launch->arguments.items[i];
        if (argument->buffer && key_names(key, i, &argument->param))
            return memory_named(memory, argument->buffer);
    }
    Region *region = memory_named(memory, key);
    return region && region->kind == REGION_BUFFER ? region : NULL;
}

/* A negative number fills one register, unless the name is that of a pair. */
static bool parse_register_number(const SettingRequest *given, uint64_t *number)
{
    const char *text = given->text, *colon = strchr(text, ':');
    if (colon) {
        ScalarType type = scalar_named(text, (size_t)(colon - text));
        return type && scalar_parse(type, colon + 1, strlen(colon + 1), number);
    }
    bool is_pair = strchr(given->name, ':') || strcasecmp(given->name, "exec") == 0 ||
                   strcasecmp(given->name, "vcc") == 0;
    size_t length = strlen(text);
    return scalar_parse(SCALAR_U64, text, length, number) ||
           (!is_pair && scalar_parse(SCALAR_I32, text, length, number)) ||
           scalar_parse(SCALAR_I64, text, length, number) ||
           scalar_parse(is_pair ? SCALAR_F64 : SCALAR_F32, text, length, number);
}

static bool bind_lane_values(const Binder *binder, const SettingRequest *given,
                             RegisterSetting *setting)
{
    Arena *arena = &binder->memory->arena;
    Data data;
    if (!data_parse(arena, given->text, given->loc, &data, binder->diag))
        return false;
    if (scalar_size(data.type) != sizeof(uint32_t) || data.size > WAVE_LANES * sizeof(uint32_t))
        return diag_error(binder->diag, given->loc, "%s holds at most %d values of 32 bits",
                          given->name, WAVE_LANES);
    uint32_t *lanes = ARENA_NEW(arena, uint32_t, WAVE_LANES);
    setting->kind = SETTING_PER_LANE;
    setting->lanes = lanes;
    return data_fill(&data, request_seed_for(binder->request, given->name), (uint8_t *)lanes,
                     binder->diag);
}

/* &KEY[,stride=BYTES] */
static bool bind_buffer_setting(const Binder *binder, const SettingRequest *given,
                                RegisterSetting *setting)
{
    enum { MOST_STRIDE = (1 << 14) - 1 };
    const char *key = given->text + 1, *mark = strstr(key, STRIDE_MARK);
    uint64_t stride = 0;
    if (mark) {
        const char *number = mark + strlen(STRIDE_MARK);
        key = arena_substring(&binder->memory->arena, key, (size_t)(mark - key));
        if (!scalar_parse(SCALAR_U64, number, strlen(number), &stride) || stride > MOST_STRIDE)
            return diag_error(binder->diag, given->loc, "a stride is from 0 to %d bytes, not '%s'",
                              MOST_STRIDE, number);
    }
    const Region *region = launch_buffer(binder->launch, binder->memory, key);
    if (!region)
        return diag_error(binder->diag, given->loc, "there is no buffer '%s'; give it with --buf",
                          key);
    setting->number = region->base;
    setting->buffer.is_given = true;
    setting->buffer.type = region->type;
    setting->buffer.bytes = region->size;
    setting->buffer.stride = (uint32_t)stride;
    return true;
}

static bool names_axis(const char *text, const char *prefix, uint64_t *axis)
{
    size_t length = strlen(prefix);
    if (strlen(text) != length + 1 || strncasecmp(text, prefix, length) != 0)
        return false;
    *axis = (uint64_t)(tolower((unsigned char)text[length]) - 'x');
    return *axis < 3;
}

static bool bind_setting(const Binder *binder, const SettingRequest *given,
                         RegisterSetting *setting)
{
    const char *text = given->text;
    *setting = (RegisterSetting){.name = given->name, .loc = given->loc};
    if (strcasecmp(text, "lane") == 0) {
        setting->kind = SETTING_LANE;
    } else if (strcasecmp(text, "kernarg") == 0) {
        setting->kind = SETTING_KERNARG;
    } else if (text[0] == '&') {
        return bind_buffer_setting(binder, given, setting);
    } else if (names_axis(text, "group_", &setting->number)) {
        setting->kind = SETTING_GROUP_ID;
    } else if (names_axis(text, "item_", &setting->number)) {
        setting->kind = SETTING_ITEM_ID;
    } else if (strchr(text, '@') || strchr(text, ':') != strrchr(text, ':')) {
        return bind_lane_values(binder, given, setting);
    } else if (!parse_register_number(given, &setting->number)) {
        return diag_error(
            binder->diag, given->loc,
            "cannot set %s to '%s': expected a number, lane, kernarg, &KEY, group_x, item_x, "
            "or TYPE:COUNT:FILL for each lane",
            given->name, text);
    }
    return true;
}

bool request_bind(const LaunchRequest *request, const Signature *signature, Memory *memory,
                  Launch *launch, Diag *diag)
{
    Binder binder = {request, *signature, memory, launch, diag};
    *launch = (Launch){.dynamic_lds_bytes = request->dynamic_lds_bytes,
                       .max_steps = request->max_steps,
                       .garbage_seed = request->garbage_seed,
                       .threads = request->threads};
    if (!request_shape(request, signature, launch, diag) ||
        (signature->undescribed &&
         !layout_arguments(&memory->arena, request, &binder.signature, diag)))
        return false;
    for (size_t i = 0; i < binder.signature.param_count; i++) {
        Argument argument;
        if (!bind_argument(&binder, i, &argument))
            return false;
        VEC_PUSH_IN(&memory->arena, &launch->arguments, argument);
    }
    if (!bind_loose_buffers(&binder) || !bind_addresses(&binder))
        return false;
    FOR_EACH(placement, &request->placements)
        if ((placement->kind != PLACEMENT_ADDRESS &&
             !names_parameter(&binder.signature, placement->key)) ||
            !launch_buffer(launch, memory, placement->key))
            return diag_error(diag, placement->loc, "'%s' is not a buffer argument",
                              placement->key);
    FOR_EACH(given, &request->settings) {
        RegisterSetting setting;
        if (!bind_setting(&binder, given, &setting))
            return false;
        VEC_PUSH_IN(&memory->arena, &launch->settings, setting);
    }
    return true;
}
