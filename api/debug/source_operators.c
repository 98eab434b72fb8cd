#include "api/debug/source_operators.h"

#include <inttypes.h>
#include <string.h>

enum { LIMIT_MEMBER_SEARCH = 4096 };

static SourceValue *copy_of(Expression *expression, const Datum *datum)
{
    SourceValue *value = arena_copy(expression->arena, datum->source, sizeof *value);
    value->home = (Home){0};
    return value;
}

static SourceValue *pointed_at(Expression *expression, const Datum *pointer)
{
    const SourceType *type = pointer->source->type;
    SourceValue *value = source_value_new(expression->arena, type->target, pointer->source->focus);
    value->lane = pointer->source->lane;
    value->space = pointed_space(type);
    for (unsigned lane = 0; lane < WAVE_LANES; lane++) {
        value->address[lane] = datum_bits(pointer, lane);
        value->absence[lane] = (uint8_t)datum_absence(pointer, lane);
    }
    expression->uses_memory = true;
    expression->uses_wave |= value->space != SPACE_GLOBAL;
    return value;
}

static Datum read_datum(Expression *expression, const SourceValue *value)
{
    const SourceType *type = value->type;
    Datum datum = {.type = type->scalar, .source = value};
    if (!type->scalar) {
        datum.text = type->kind == SOURCE_ARRAY    ? "an array"
                     : type->kind == SOURCE_STRUCT ? "a struct"
                                                   : "its type is not known";
        return datum;
    }
    Contents contents = source_value_read(expression->machine, value, expression->arena);
    datum.per_lane = contents.stride != 0;
    memset(datum.absence, ABSENT_INACTIVE, sizeof datum.absence);
    for (unsigned lane = 0; lane < (datum.per_lane ? machine_lanes(expression->machine) : 1);
         lane++)
        datum.absence[lane] =
            (uint8_t)contents_number(&contents, lane, type, 0, 0, &datum.bits[lane]);
    if (type->kind == SOURCE_POINTER) {
        datum.is_pointer = true;
        datum.space = pointed_space(type);
        datum.element = type->target->scalar;
    }
    return datum;
}

Datum source_datum(Expression *expression, const SourceValue *value)
{
    Datum datum = read_datum(expression, value);
    return value->type->kind == SOURCE_REFERENCE
               ? read_datum(expression, pointed_at(expression, &datum))
               : datum;
}

const SourceType *source_number_type(Arena *arena, ScalarType scalar)
{
    SourceType type = {
        .kind = SOURCE_NUMBER, .size = scalar_size(scalar), .scalar = scalar ? scalar : SCALAR_U32};
    return arena_copy(arena, &type, sizeof type);
}

void source_adopt(Expression *expression, const SourceType *type, int lane, Datum *datum)
{
    type = type ? type : source_number_type(expression->arena, datum->type);
    SourceValue *value = source_value_new(expression->arena, type, expression->focus);
    value->lane = datum->per_lane ? NO_LANE : lane;
    source_value_hold(expression->arena, value);
    for (unsigned i = 0; i < WAVE_LANES; i++) {
        value->address[i] = datum->per_lane ? value->address[i] : 0;
        value->absence[i] = (uint8_t)datum_absence(datum, i);
        source_value_put(value, i, 0, type->size, datum_bits(datum, i));
    }
    *datum = source_datum(expression, value);
}

/* Its own members hide those of its bases. */
static bool find_member(const SourceType *type, const char *name, unsigned *budget,
                        SourceMember *found)
{
    FOR_EACH(member, &type->members) {
        if (member->name && string_equal(member->name, name)) {
            *found = *member;
            return true;
        }
    }
    FOR_EACH(member, &type->members) {
        if (!member->name && *budget && --*budget &&
            find_member(member->type, name, budget, found)) {
            found->bit_offset += member->bit_offset;
            return true;
        }
    }
    return false;
}

/* x, y, z and w, or OpenCL's s0 to sf. */
static bool find_component(const SourceType *vector, const char *name, SourceMember *found)
{
    static const char axes[] = "xyzw", digits[] = "0123456789abcdef";
    const char *letters = *name == 's' ? digits : axes;
    name += *name == 's';
    const char *at = *name && !name[1] ? strchr(letters, *name) : NULL;
    if (!at || (uint64_t)(at - letters) >= vector->count)
        return false;
    *found = (SourceMember){.type = vector->target,
                            .bit_offset = 8 * (uint64_t)(at - letters) * vector->target->size};
    return true;
}

static bool look_up_member(const SourceType *type, const char *name, SourceMember *found)
{
    unsigned budget = LIMIT_MEMBER_SEARCH;
    return type->is_vector ? find_component(type, name, found)
                           : find_member(type, name, &budget, found);
}

bool source_has_member(const SourceType *type, const char *name)
{
    return look_up_member(type, name, &(SourceMember){0});
}

static bool lacks_member(Expression *expression, const SourceType *type, const char *name)
{
    Suggestion suggestion = {.typed = name};
    FOR_EACH(member, &type->members)
        if (member->name)
            suggestion_offer(&suggestion, member->name);
    return suggestion.best
               ? expression_fail(expression, "there is no member '%s'; did you mean '%s'?", name,
                                 suggestion.best)
               : expression_fail(expression, "there is no member '%s'", name);
}

/* As in gdb, `.` and `->` both follow a pointer. */
bool source_member(Expression *expression, Datum *datum, const char *name)
{
    if (!datum->source)
        return expression_fail(expression, "only a variable of the source has members");
    SourceValue *value =
        datum->is_pointer ? pointed_at(expression, datum) : copy_of(expression, datum);
    SourceMember member;
    if (!look_up_member(value->type, name, &member))
        return lacks_member(expression, value->type, name);
    uint64_t size =
        member.bit_size ? divide_up(member.bit_offset % 8 + member.bit_size, 8) : member.type->size;
    if (size > value->type->size || member.bit_offset / 8 > value->type->size - size ||
        (member.bit_size && !member.type->scalar))
        return expression_fail(expression, "the debug information of '%s' is damaged", name);
    value->type = member.type;
    value->bit_offset = member.bit_size ? member.bit_offset % 8 : 0;
    value->bit_size = member.bit_size;
    for (unsigned lane = 0; lane < WAVE_LANES; lane++)
        value->address[lane] += member.bit_offset / 8;
    *datum = source_datum(expression, value);
    return true;
}

static bool select_lane(Expression *expression, Datum *datum, Datum index)
{
    source_settle(expression, &index);
    if (index.per_lane || index.text)
        return expression_fail(expression, "this is no array, so an index picks one lane");
    if (!expression_is_lane(expression, datum_integer(&index, 0)))
        return false;
    SourceValue *value = arena_copy(expression->arena, datum->source, sizeof *value);
    value->lane = (int)index.bits[0];
    *datum = source_datum(expression, value);
    return true;
}

bool source_subscript(Expression *expression, Datum *datum, const Datum *index)
{
    const SourceType *type = datum->source->type;
    if (index->text || scalar_is_float(index->type))
        return expression_fail(expression, "an index must be an integer");
    if (type->kind != SOURCE_ARRAY && !datum->is_pointer)
        return select_lane(expression, datum, *index);
    SourceValue *value =
        datum->is_pointer ? pointed_at(expression, datum) : copy_of(expression, datum);
    bool is_bounded = type->kind == SOURCE_ARRAY && (type->count || value->held);
    if (is_bounded && !index->per_lane && (uint64_t)datum_integer(index, 0) >= type->count)
        return expression_fail(expression,
                               "there is no element %" PRId64 "; the array has %" PRIu64,
                               datum_integer(index, 0), type->count);
    value->type = type->target;
    for (unsigned lane = 0; lane < WAVE_LANES; lane++) {
        uint64_t element = (uint64_t)datum_integer(index, lane);
        value->address[lane] += element * type->target->size;
        if (value->space != SPACE_GLOBAL && !value->held)
            value->address[lane] &= UINT32_MAX;
        value->absence[lane] = (uint8_t)MAX_OF(value->absence[lane], datum_absence(index, lane));
        if (is_bounded && element >= type->count && !value->absence[lane])
            value->absence[lane] = ABSENT_UNREADABLE;
    }
    *datum = source_datum(expression, value);
    return true;
}

bool source_follow(Expression *expression, Datum *datum)
{
    if (!datum->is_pointer && datum->source->type->kind != SOURCE_ARRAY)
        return expression_fail(expression, "this is no pointer");
    if (!datum->source->type->target->size)
        return expression_fail(expression,
                               "what this points at has no known type; try u32(...)[0]");
    Datum zero = integer_datum(0);
    return source_subscript(expression, datum, &zero);
}

static void point_at(Expression *expression, Datum *datum, const SourceType *target)
{
    const SourceValue *value = datum->source;
    *datum = (Datum){.per_lane = value->lane == NO_LANE};
    for (unsigned i = 0; i < WAVE_LANES; i++) {
        unsigned lane = datum->per_lane ? i : (unsigned)value->lane;
        datum->bits[i] = value->address[lane];
        datum->absence[i] = value->absence[lane];
    }
    source_adopt(expression,
                 source_pointer_type(expression->arena, target, (PointerSpace)value->space),
                 value->lane, datum);
}

static bool is_in_memory(Expression *expression, const Datum *datum)
{
    return (datum->source && !datum->source->held && !datum->source->bit_size) ||
           expression_fail(expression, "this does not lie in memory, so it has no address");
}

bool source_address(Expression *expression, Datum *datum)
{
    if (!is_in_memory(expression, datum))
        return false;
    point_at(expression, datum, datum->source->type);
    return true;
}

bool source_repeat(Expression *expression, Datum *datum, uint64_t count)
{
    if (!datum->source)
        return expression_fail(expression,
                               "@ is for the variables of the source; 'x' shows memory");
    if (!is_in_memory(expression, datum))
        return false;
    SourceValue *value = copy_of(expression, datum);
    value->type = source_array_type(expression->arena, value->type, count);
    *datum = source_datum(expression, value);
    return true;
}

void source_decay(Expression *expression, Datum *datum)
{
    if (datum->source && datum->source->type->kind == SOURCE_ARRAY && !datum->source->held &&
        !datum->source->type->is_vector)
        point_at(expression, datum, datum->source->type->target);
}

static Home home_of(const SourceValue *value, uint64_t lanes)
{
    unsigned first = (unsigned)__builtin_ctzll(lanes);
    Home home = value->home;
    if (!value->held && !value->bit_size) {
        home = (Home){.kind = HOME_MEMORY, value->address[first], value->type->size, value->space};
        FOR_EACH_BIT(lane, lanes)
            if (value->absence[lane] || value->address[lane] != home.at)
                return (Home){0};
        resolve_aperture(&home.space, &home.at);
    }
    home.lane = home.kind == HOME_VARIABLE || home.space == SPACE_SCRATCH ? value->lane : NO_LANE;
    return home;
}

void source_settle(Expression *expression, Datum *datum)
{
    if (!datum->source)
        return;
    uint64_t lanes = source_value_lanes(expression->machine, datum->source);
    unsigned first = (unsigned)__builtin_ctzll(lanes);
    datum->home = home_of(datum->source, lanes);
    FOR_EACH_BIT(lane, lanes)
        if (datum_bits(datum, (unsigned)lane) != datum_bits(datum, first) ||
            datum_absence(datum, (unsigned)lane) != datum_absence(datum, first))
            return;
    datum->bits[0] = datum_bits(datum, first);
    datum->absence[0] = (uint8_t)datum_absence(datum, first);
    datum->per_lane = false;
    if (datum->absence[0])
        datum->text = absence_text(datum->absence[0]);
}
