#include "api/call/registers.h"

#include "core/kernel_name.h"
#include "core/layout.h"
#include "core/prototype.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

enum { ITEM_IDS_VGPR = 31, MOST_RESULT_VGPRS = 32, WORD_BYTES = sizeof(uint32_t) };

bool call_is_wanted(const Kernel *function, const LaunchRequest *request)
{
    if (function->abi != ABI_SHADER)
        return false;
    bool has_values = false;
    FOR_EACH(given, &request->arguments)
        has_values |= given->kind == PARAM_VALUE;
    FOR_EACH(setting, &request->settings)
        if (strcasecmp(setting->text, "kernarg") == 0)
            return false;
    return request->returns || has_values ||
           (request->arguments.count && !request->settings.count && !request->placements.count &&
            !request->state.count);
}

/* The elements of a vector of 16-bit numbers share registers; anything else starts one. */
static bool is_packed(const Fields *fields)
{
    return fields->list.count > 1 && scalar_size(fields->list.items[0].type) == 2;
}

/* Counted in bytes from the first register. */
static unsigned field_place(const Fields *fields, size_t index)
{
    unsigned size = scalar_size(fields->list.items[0].type);
    return (unsigned)index * (is_packed(fields) ? size : MAX_OF(size, WORD_BYTES));
}

static unsigned register_count(const Fields *fields)
{
    return fields->list.count
               ? (unsigned)divide_up(field_place(fields, fields->list.count), WORD_BYTES)
               : 0;
}

unsigned call_result_registers(const FunctionCall *call)
{
    return register_count(&call->result);
}

static Fields vector_fields(ScalarType type, uint64_t count, Arena *arena)
{
    Fields fields = {.size = (uint32_t)count * scalar_size(type)};
    for (uint32_t i = 0; i < count; i++)
        VEC_PUSH_IN(arena, &fields.list,
                    (Field){.name = "", .offset = i * scalar_size(type), .type = type});
    return fields;
}

/* Releases of LLVM differ on these, and neither a name nor a listing tells which made the code. */
static bool check_convention(const FunctionCall *call, const Fields *fields, const Target *target,
                             Diag *diag)
{
    ScalarType type = fields_common_type(fields);
    bool is_vector = fields->list.count > 1;
    if ((scalar_size(type) == 1 && is_vector) ||
        (scalar_size(type) == 2 && (is_vector || scalar_is_float(type)) &&
         !target_has(target, FEATURE_16_BIT_INSTS)))
        return diag_error(
            diag, NO_LOC, "on %s, how %s passes %s of %s is not known; give its registers as u32",
            target->name, call->name, is_vector ? "a vector" : "a value", scalar_name(type));
    return true;
}

/* The type of a value that only its own text describes. */
static bool describe_given(const ArgumentRequest *given, CallParam *param, Arena *arena, Diag *diag)
{
    param->param.kind = given->kind;
    if (given->kind != PARAM_VALUE)
        return true;
    Data data = {.type = SCALAR_U32};
    Text bytes = {0};
    bool ok = argument_is_data(given->text)
                  ? data_parse(arena, given->text, given->loc, &data, diag)
                  : string_equal(given->text, EACH_LANE) ||
                        request_value_bytes(given, &(Param){0}, &data.type, &bytes, diag);
    data.type = data.type ? data.type : SCALAR_U32;
    param->fields =
        vector_fields(data.type, MAX_OF(bytes.length / scalar_size(data.type), 1), arena);
    text_free(&bytes);
    return ok;
}

/* Narrow numbers are packed in several ways, so there a TYPE of the user's overrides the name. */
static bool tells_registers(const NamedType *named, bool is_typed)
{
    if (named->kind != PARAM_VALUE)
        return !strstr(named->spelling, " AS5") && !strstr(named->spelling, " CLprivate");
    return named->type &&
           (scalar_size(named->type) >= WORD_BYTES || !(is_typed || named->is_struct_vector));
}

static bool describe(FunctionCall *call, const NamedType *named, const ArgumentRequest *given,
                     Diag *diag)
{
    size_t position = call->params.count;
    CallParam param = {0};
    if (given && !key_position(given->key, &(uint64_t){0}))
        param.param.name = given->key;
    bool is_typed = given && given->kind == PARAM_VALUE && strchr(given->text, ':');
    if (named && tells_registers(named, is_typed)) {
        param.param.kind = named->kind;
        param.param.type = named->type;
        if (named->kind == PARAM_VALUE)
            param.fields = vector_fields(named->type, named->count, call->arena);
        if (named->is_bool)
            param.fields.list.items[0].bits = 1;
    } else if (named && !is_typed) {
        return diag_error(diag, given ? given->loc : NO_LOC,
                          "argument %zu of %s is a '%s', and its name does not say how that is "
                          "passed; give its registers, as in --arg %zu=u32:1,2",
                          position, call->name, named->spelling, position);
    } else if (!given) {
        return diag_error(diag, NO_LOC,
                          "argument %zu of %s is not given, and its type is not known", position,
                          call->name);
    } else if (!describe_given(given, &param, call->arena, diag)) {
        return false;
    }
    if (param.param.kind == PARAM_VALUE)
        param.param.type = fields_common_type(&param.fields);
    param.param.size = param.param.kind == PARAM_VALUE ? param.fields.size
                       : param.param.kind == PARAM_LDS ? LDS_POINTER_BYTES
                                                       : sizeof(uint64_t);
    VEC_PUSH_IN(call->arena, &call->params, param);
    return true;
}

static bool describe_result(FunctionCall *call, const NamedType *named,
                            const LaunchRequest *request, Diag *diag)
{
    const char *text = request->returns;
    if (!text && named->spelling && named->kind == PARAM_VALUE && named->type &&
        !named->is_struct_vector) {
        call->result = vector_fields(named->type, named->count, call->arena);
        return true;
    }
    if (text ? string_equal(text, "void")
             : named->spelling && string_equal(named->spelling, "void"))
        return true;
    call->result_is_a_guess = !text;
    text = text ? text : "i32";
    bool is_pointer = string_equal(text, "pointer");
    Data data = {.type = is_pointer ? SCALAR_U64 : scalar_named(text, strlen(text))};
    data.size = scalar_size(data.type);
    if (!data.type &&
        !(strchr(text, ':') && data_parse_shape(text, strlen(text), NO_LOC, &data, diag)))
        return diag_error(diag, NO_LOC,
                          "--returns takes TYPE, TYPE:COUNT, pointer or void, not '%s'", text);
    call->result = vector_fields(
        data.type, MIN_OF(data.size / scalar_size(data.type), 2 * MOST_RESULT_VGPRS + 1),
        call->arena);
    FOR_EACH(field, &call->result.list)
        field->is_address = is_pointer;
    return register_count(&call->result) <= MOST_RESULT_VGPRS ||
           diag_error(diag, NO_LOC, "a function returns at most %d registers", MOST_RESULT_VGPRS);
}

static unsigned param_registers(const CallParam *param)
{
    return param->fields.size ? register_count(&param->fields) : param->param.size / WORD_BYTES;
}

bool call_in_registers(FunctionCall *call, const Kernel *function, const LaunchRequest *request,
                       Diag *diag)
{
    Prototype prototype = prototype_of(function->signature.name, call->arena);
    call->in_registers = true;
    call->wave_lanes = target_wave_lanes(function->target);
    call->name = kernel_display_name(call->arena, function->signature.name);
    ArgumentSlots slots = {0};
    size_t count = 0;
    if (!layout_assign_positions(request, slots, &count, diag))
        return false;
    if (prototype.is_known && count > prototype.params.count)
        return diag_error(diag, slots[count - 1]->loc, "%s takes %zu argument%s", call->name,
                          prototype.params.count, plural(prototype.params.count));
    unsigned registers = 0, lanes = call->wave_lanes;
    for (size_t i = 0; i < MAX_OF(count, prototype.params.count); i++) {
        if (!describe(call, prototype.is_known ? &prototype.params.items[i] : NULL, slots[i],
                      diag) ||
            !check_convention(call, &VEC_LAST(&call->params).fields, function->target, diag))
            return false;
        if ((registers += param_registers(&VEC_LAST(&call->params))) > ITEM_IDS_VGPR)
            return diag_error(diag, NO_LOC,
                              "the arguments of %s need more than %d registers, and none can be "
                              "put on its stack",
                              call->name, ITEM_IDS_VGPR);
    }
    if (!describe_result(call, &prototype.result, request, diag) ||
        !check_convention(call, &call->result, function->target, diag) ||
        !call_settle(call, request, request->settings.count ? lanes : 1, diag))
        return false;
    return (call_items(call) <= lanes && launch_group_count(&call->shape) == 1) ||
           diag_error(diag, NO_LOC,
                      "a function in machine code is called by one wave, so by at most %u "
                      "work-items, not %" PRIu64,
                      lanes, call_items(call));
}

/* `words` is by register and then by lane. A narrow number is extended, as C's callers do. */
static void place_value(const Fields *fields, const uint8_t *bytes, unsigned lane,
                        uint32_t (*words)[WAVE_LANES])
{
    for (size_t i = 0; i < fields->list.count; i++) {
        const Field *field = &fields->list.items[i];
        unsigned place = field_place(fields, i);
        uint64_t bits = scalar_load(field->type, bytes + field->offset);
        if (scalar_is_signed(field->type) && !is_packed(fields))
            bits = (uint64_t)scalar_to_signed(field->type, bits);
        words[place / WORD_BYTES][lane] |= (uint32_t)bits << place % WORD_BYTES * 8;
        if (scalar_size(field->type) == sizeof(uint64_t))
            words[place / WORD_BYTES + 1][lane] = (uint32_t)(bits >> 32);
    }
}

static void place_argument(const FunctionCall *call, size_t position, const Kernel *function,
                           const Memory *memory, const Launch *launch,
                           uint32_t (*words)[WAVE_LANES])
{
    const CallParam *param = &call->params.items[position];
    const Argument *argument = &launch->arguments.items[position];
    for (unsigned lane = 0; lane < call_items(call); lane++) {
        if (param->varies)
            place_value(&param->fields,
                        memory_named(memory, argument->buffer)->bytes +
                            (size_t)lane * param->fields.size,
                        lane, words);
        else if (param->fields.size)
            place_value(&param->fields, argument->value, lane, words);
        else if (param->param.kind == PARAM_LDS)
            words[0][lane] =
                sim_lds_address(function, launch, position) + (uint32_t)argument->lds_offset;
        else
            for (size_t i = 0; i < 2; i++)
                words[i][lane] =
                    (uint32_t)scalar_load(SCALAR_U32, argument->value + i * WORD_BYTES);
    }
}

void call_set_registers(const FunctionCall *call, const Kernel *function, Memory *memory,
                        Launch *launch)
{
    enum { ID_BITS = 10 };
    uint32_t(*words)[WAVE_LANES] = arena_array(&memory->arena, ITEM_IDS_VGPR + 1, sizeof *words);
    unsigned used = 0;
    for (size_t i = 0; i < call->params.count; used += param_registers(&call->params.items[i++]))
        place_argument(call, i, function, memory, launch, words + used);
    const uint32_t *size = call->shape.grid;
    for (uint32_t lane = 0; lane < call_items(call); lane++)
        words[ITEM_IDS_VGPR][lane] = lane % size[0] | lane / size[0] % size[1] << ID_BITS |
                                     lane / size[0] / size[1] << 2 * ID_BITS;
    __typeof__(launch->settings) given = launch->settings;
    launch->settings = (__typeof__(given)){0};
    for (unsigned i = 0; i <= ITEM_IDS_VGPR; i++)
        if (i < used || i == ITEM_IDS_VGPR)
            VEC_PUSH_IN(&memory->arena, &launch->settings,
                        (RegisterSetting){.name = arena_printf(&memory->arena, "v%u", i),
                                          .kind = SETTING_PER_LANE,
                                          .lanes = words[i]});
    FOR_EACH(setting, &given)
        VEC_PUSH_IN(&memory->arena, &launch->settings, *setting);
}

void call_read_registers(const FunctionCall *call, const Registers *registers, unsigned lane,
                         uint8_t *bytes)
{
    uint32_t words[MOST_RESULT_VGPRS];
    for (unsigned i = 0; i < call_result_registers(call); i++)
        words[i] = registers_read(registers, REG_VGPR + i, lane);
    for (size_t i = 0; i < call->result.list.count; i++) {
        const Field *field = &call->result.list.items[i];
        memcpy(bytes + field->offset, (const uint8_t *)words + field_place(&call->result, i),
               scalar_size(field->type));
    }
}
