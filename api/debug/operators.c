/* What names and operators mean. */
#include "api/debug/source_operators.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static const char *const conveniences[] = {"$lane", "$wave", "$group", "$step"};

static bool read_convenience(Expression *expression, const char *name, Datum *datum)
{
    Machine *machine = expression->machine;
    WaveView view = {0};
    if (*name == '$')
        machine->ops->wave(machine, expression->focus.wave, &view);
    const uint64_t values[] = {0, expression->focus.wave, view.group[0],
                               machine->ops->time(machine)};
    for (size_t i = 0; i < COUNT_OF(conveniences); i++) {
        if (!string_equal(name, conveniences[i]))
            continue;
        *datum = integer_datum((int64_t)values[i]);
        datum->per_lane = i == 0;
        for (unsigned lane = 0; datum->per_lane && lane < WAVE_LANES; lane++)
            datum->bits[lane] = lane;
        return true;
    }
    return false;
}

bool launch_argument_datum(const Setup *setup, size_t index, Datum *datum)
{
    const Argument *argument = &setup->launch.arguments.items[index];
    const Param *param = &argument->param;
    const Region *region =
        argument->buffer ? memory_named(&setup->device->memory, argument->buffer) : NULL;
    if (param->kind == PARAM_LDS && setup->entry->kernel) {
        *datum = pointer_datum(SPACE_LDS,
                               sim_lds_address(setup->entry->kernel, &setup->launch, index) +
                                   (uint32_t)argument->lds_offset,
                               param->type, argument->lds_bytes);
    } else if (region) {
        *datum = pointer_datum(SPACE_GLOBAL, region->base, region->type, region->size);
    } else if (argument->value && scalar_unsigned(param->size)) {
        ScalarType type =
            scalar_size(param->type) == param->size ? param->type : scalar_unsigned(param->size);
        *datum =
            (Datum){.type = type, .untyped = !type, .bits = {scalar_load(type, argument->value)}};
    } else {
        return false;
    }
    return true;
}

static bool read_argument(const Setup *setup, const char *name, Datum *datum)
{
    for (size_t i = 0; i < setup->launch.arguments.count; i++) {
        const char *own = setup->launch.arguments.items[i].param.name;
        char position[32];
        snprintf(position, sizeof position, "arg%zu", i);
        if (string_equal(name, position) || (own && string_equal(name, own)))
            return launch_argument_datum(setup, i, datum);
    }
    return false;
}

static bool read_memory_name(const Setup *setup, const char *name, Datum *datum)
{
    for (Space space = SPACE_LDS; space <= SPACE_SCRATCH; space++) {
        if (string_equal(name, space_name(space))) {
            *datum = pointer_datum(space, 0, SCALAR_UNKNOWN, 0);
            return true;
        }
    }
    const Region *region = memory_named(&setup->device->memory, name + (*name == '@'));
    if (region)
        *datum = pointer_datum(SPACE_GLOBAL, region->base, region->type, region->size);
    return region != NULL;
}

void expression_names(Machine *machine, Focus focus, Arena *arena, Names *names)
{
    source_list_names(machine, focus, arena, names);
    machine->ops->list_variables(machine, focus, arena, names);
    for (size_t i = 0; i < COUNT_OF(conveniences); i++)
        VEC_PUSH_IN(arena, names, conveniences[i]);
    for (Space space = SPACE_LDS; space <= SPACE_SCRATCH; space++)
        VEC_PUSH_IN(arena, names, space_name(space));
    FOR_EACH(argument, &machine->setup->launch.arguments)
        if (argument->param.name || argument->buffer)
            VEC_PUSH_IN(arena, names, argument->buffer ? argument->buffer : argument->param.name);
    if (machine->has_addresses)
        machine->ops->list_labels(machine, arena, names);
}

bool expression_lookup(Expression *expression, const char *name, int lane, Datum *datum)
{
    Machine *machine = expression->machine;
    if (read_convenience(expression, name, datum)) {
        expression->uses_wave = true;
        return true;
    }
    /* gdb writes a register as $v1. */
    bool found = machine->ops->read(machine, expression->focus, name + (*name == '$'), lane,
                                    expression->arena, datum);
    expression->uses_wave |= found && (!datum->is_pointer || datum->home.kind == HOME_VARIABLE);
    if ((found && datum->home.kind == HOME_VARIABLE) ||
        read_argument(machine->setup, name, datum) || found ||
        read_memory_name(machine->setup, name, datum))
        return true;
    if (string_equal(name, "inf") || string_equal(name, "nan")) {
        *datum = (Datum){.type = SCALAR_F64,
                         .bits = {scalar_from_double(SCALAR_F64, strtod(name, NULL))}};
        return true;
    }
    expression->unavailable = *name == '%';
    Names names = {0};
    Suggestion suggestion = {.typed = name};
    expression_names(machine, expression->focus, expression->arena, &names);
    FOR_EACH(candidate, &names)
        suggestion_offer(&suggestion, *candidate);
    if (suggestion.best)
        return expression_fail(expression, "nothing here is named '%s'; did you mean '%s'?", name,
                               suggestion.best);
    return expression_fail(expression, "nothing here is named '%s'", name);
}

static bool is_number(Expression *expression, const Datum *datum)
{
    expression->unavailable |= datum->text != NULL;
    return !datum->text ||
           expression_fail(expression, "this is no number of up to 64 bits: %.80s", datum->text);
}

static uint64_t active_lanes(Expression *expression)
{
    WaveView view = {0};
    expression->machine->ops->wave(expression->machine, expression->focus.wave, &view);
    return view.active;
}

bool expression_unreadable(Expression *expression, Space space, uint64_t address)
{
    Text where = {0};
    if (space == SPACE_GLOBAL)
        memory_describe(&expression->machine->setup->device->memory, address, &where);
    else
        text_printf(&where, "outside this wave's %s", space_name(space));
    expression_fail(expression, "cannot read 0x%" PRIx64 ": %s", address, where.data);
    text_free(&where);
    expression->unavailable = true;
    return false;
}

bool expression_load(Expression *expression, Datum *datum, int64_t index)
{
    if (!is_number(expression, datum))
        return false;
    Machine *machine = expression->machine;
    Datum pointer = *datum;
    *datum = (Datum){.type = pointer.is_pointer ? pointer.element : SCALAR_UNKNOWN,
                     .per_lane = pointer.per_lane};
    datum->untyped = !datum->type;
    unsigned size = scalar_size(datum->type);
    Focus focus = expression->focus;
    /* Each lane has its own scratch, and a pointer taken from one lane points into that. */
    int owner = pointer.home.kind ? pointer.home.lane : NO_LANE;
    for (unsigned lane = 0; lane < (datum->per_lane ? WAVE_LANES : 1u); lane++) {
        Space space = pointer.is_pointer ? pointer.space : SPACE_GLOBAL;
        uint64_t address = datum_bits(&pointer, lane) + (uint64_t)index * size, bytes = 0;
        resolve_aperture(&space, &address);
        datum->per_lane |= space == SPACE_SCRATCH && owner == NO_LANE;
        focus.lane = owner == NO_LANE ? lane : (unsigned)owner;
        if (!machine->ops->read_memory(machine, focus, space, address, &bytes, size) &&
            (!datum->per_lane || (active_lanes(expression) >> lane & 1)))
            return expression_unreadable(expression, space, address);
        datum->bits[lane] = scalar_load(datum->type, &bytes);
        if (!pointer.per_lane)
            datum->home = (Home){HOME_MEMORY, address, size, space,
                                 .lane = space == SPACE_SCRATCH ? owner : NO_LANE};
        expression->uses_wave |= space == SPACE_LDS || space == SPACE_SCRATCH;
    }
    expression->uses_memory = true;
    return true;
}

/* `order` is negative, zero or positive, or NaN if the operands have none. */
static bool compare(const char *op, double order)
{
    if (string_equal(op, "!="))
        return order != 0;
    return (op[0] == '<' && order < 0) || (op[0] == '>' && order > 0) ||
           (op[1] == '=' && order == 0);
}

static bool is_comparison(const char *op)
{
    return op[1] == '=' || (!op[1] && (op[0] == '<' || op[0] == '>'));
}

static uint64_t combine_reals(const char *op, double a, double b)
{
    if (is_comparison(op))
        return compare(op, a == b ? 0 : a - b);
    return scalar_from_double(SCALAR_F64, *op == '+'   ? a + b
                                          : *op == '-' ? a - b
                                          : *op == '*' ? a * b
                                                       : a / b);
}

static uint64_t combine_integers(const char *op, int64_t a, int64_t b, bool is_signed)
{
    uint64_t x = (uint64_t)a, y = (uint64_t)b;
    if (is_comparison(op))
        return compare(op, is_signed ? (a > b) - (a < b) : (x > y) - (x < y));
    switch (*op) {
    case '+': return x + y;
    case '-': return x - y;
    case '*': return x * y;
    case '/': return !y ? 0 : !is_signed ? x / y : b == -1 ? -x : (uint64_t)(a / b);
    case '%': return !y ? 0 : !is_signed ? x % y : b == -1 ? 0 : (uint64_t)(a % b);
    case '<': return y < 64 ? x << y : 0;
    case '>': return is_signed ? (uint64_t)(a >> MIN_OF(y, 63)) : y < 64 ? x >> y : 0;
    case '^': return x ^ y;
    case '&': return op[1] ? x && y : x & y;
    default: return op[1] ? x || y : x | y;
    }
}

/* A register is unsigned, but beside a negative number it has a sign, so that `s0 == -1` holds. */
static int64_t operand(const Datum *datum, const Datum *other, unsigned lane)
{
    int64_t value = datum_integer(datum, lane);
    bool takes_sign = datum->untyped && !datum->type && scalar_is_signed(other->type) &&
                      datum_integer(other, lane) < 0;
    return takes_sign ? (int32_t)value : value;
}

/* A literal beside an f32 is rounded as the kernel's would be, so that `v1 == 0.1` can hold. */
static double real_operand(const Datum *datum, const Datum *other, unsigned lane)
{
    double value = datum_real(datum, lane);
    bool narrow = other->type == SCALAR_F32 || (other->untyped && !other->type);
    return narrow ? scalar_to_double(SCALAR_F32, scalar_from_double(SCALAR_F32, value)) : value;
}

static bool combine_numbers(Expression *expression, const char *op, Datum *left, const Datum *right)
{
    if (!is_number(expression, left) || !is_number(expression, right))
        return false;
    bool real = scalar_is_float(left->type) || scalar_is_float(right->type);
    bool is_truth = is_comparison(op) || string_equal(op, "&&") || string_equal(op, "||");
    bool is_signed = left->type != SCALAR_U64 && right->type != SCALAR_U64;
    if (real && !is_comparison(op) && !strchr("+-*/", *op))
        return expression_fail(expression, "%s needs integers", op);
    if (!real && strchr("/%", *op) && !right->per_lane && !right->bits[0] && !right->absence[0])
        return expression_fail(expression, "division by zero");
    Datum result = {.type = is_truth    ? SCALAR_I64
                            : real      ? SCALAR_F64
                            : is_signed ? SCALAR_I64
                                        : SCALAR_U64,
                    .per_lane = left->per_lane || right->per_lane};
    for (unsigned lane = 0; lane < (result.per_lane ? WAVE_LANES : 1u); lane++)
        result.bits[lane] = real ? combine_reals(op, real_operand(left, right, lane),
                                                 real_operand(right, left, lane))
                                 : combine_integers(op, operand(left, right, lane),
                                                    operand(right, left, lane), is_signed);
    if (left->is_pointer != right->is_pointer && !real && strchr("+-", *op)) {
        const Datum *pointer = left->is_pointer ? left : right;
        result.is_pointer = true;
        result.space = pointer->space;
        result.element = pointer->element;
    }
    for (unsigned lane = 0; lane < WAVE_LANES; lane++)
        result.absence[lane] =
            (uint8_t)MAX_OF(datum_absence(left, lane), datum_absence(right, lane));
    bool single =
        real && !is_truth && (scalar_size(left->type) == 4 || scalar_size(right->type) == 4);
    for (unsigned lane = 0; single && lane < WAVE_LANES; lane++)
        result.bits[lane] =
            scalar_from_double(SCALAR_F32, scalar_to_double(SCALAR_F64, result.bits[lane]));
    result.type = single ? SCALAR_F32 : result.type;
    *left = result;
    return true;
}

static const SourceType *source_pointer(const Datum *datum)
{
    return datum->source && datum->is_pointer ? datum->source->type : NULL;
}

static bool scale(Expression *expression, const char *op, Datum *number, const SourceType *pointer)
{
    Datum size = integer_datum((int64_t)MAX_OF(pointer->target->size, 1));
    return combine_numbers(expression, op, number, &size);
}

/* The source's pointers count in elements, as in C. */
bool expression_combine(Expression *expression, const char *op, Datum *left, const Datum *right)
{
    if (!left->source && !right->source)
        return combine_numbers(expression, op, left, right);
    Datum other = *right;
    source_decay(expression, left);
    source_decay(expression, &other);
    const SourceType *first = source_pointer(left), *second = source_pointer(&other);
    const SourceValue *chooser = left->source && (left->source->lane != NO_LANE || !other.source)
                                     ? left->source
                                     : other.source;
    bool adds = strchr("+-", *op) != NULL;
    if ((adds && first && !other.is_pointer && !scale(expression, "*", &other, first)) ||
        (adds && second && !left->is_pointer && !scale(expression, "*", left, second)) ||
        !combine_numbers(expression, op, left, &other))
        return false;
    if (*op == '-' && first && second) {
        left->type = SCALAR_I64;
        scale(expression, "/", left, first);
    }
    source_adopt(expression,
                 !left->is_pointer ? NULL
                 : first           ? first
                                   : second,
                 chooser->lane, left);
    return true;
}
