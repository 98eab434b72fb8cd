/* The parser, which evaluates as it goes. */
#include "api/debug/source_operators.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <string.h>

enum { LIMIT_EXPRESSION_NESTING = 100 };

/* An operator comes before any that is a prefix of it. */
static const struct {
    const char *text;
    unsigned precedence;
} infixes[] = {{"||", 1}, {"&&", 2}, {"==", 6}, {"!=", 6}, {"<=", 7}, {">=", 7},
               {"<<", 8}, {">>", 8}, {"|", 3},  {"^", 4},  {"&", 5},  {"<", 7},
               {">", 7},  {"+", 9},  {"-", 9},  {"*", 10}, {"/", 10}, {"%", 10}};

bool expression_fail(Expression *expression, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(expression->error, sizeof expression->error, format, arguments);
    va_end(arguments);
    return false;
}

static char peek(Expression *expression)
{
    expression->at += strspn(expression->at, " \t");
    return *expression->at;
}

static bool accept(Expression *expression, char character)
{
    bool found = peek(expression) == character;
    expression->at += found;
    return found;
}

static bool expected(Expression *expression, const char *what)
{
    return peek(expression)
               ? expression_fail(expression, "expected %s at '%.40s'", what, expression->at)
               : expression_fail(expression, "expected %s at the end", what);
}

static bool expect(Expression *expression, char character)
{
    return accept(expression, character) ||
           expected(expression, (char[]){'\'', character, '\'', 0});
}

static bool read_infix(Expression *expression, unsigned least_precedence, Datum *datum);
static bool read_unary(Expression *expression, Datum *datum);

static bool read_number(Expression *expression, Datum *datum)
{
    const char *start = expression->at;
    bool binary = starts_with(start, "0b"),
         hex = start[0] == '0' && tolower((unsigned char)start[1]) == 'x';
    char *end;
    errno = 0;
    *datum = integer_datum((int64_t)strtoull(start + (binary ? 2 : 0), &end,
                                             binary ? 2
                                             : hex  ? 16
                                                    : 10));
    if (datum->bits[0] > INT64_MAX)
        datum->type = SCALAR_U64;
    if (!binary && !hex && *end && strchr(".eE", *end)) {
        errno = 0;
        *datum = (Datum){.type = SCALAR_F64,
                         .bits = {scalar_from_double(SCALAR_F64, strtod(start, &end))}};
        end += *end == 'f';
    }
    expression->at = end;
    return (!errno && !isalnum((unsigned char)*end)) ||
           expression_fail(expression, "'%.*s' is not a number", (int)strcspn(start, " \t"), start);
}

/* Also `s[4:5]` and `%"odd name"`. */
static size_t name_length(const char *at)
{
    size_t length = *at == '%' || *at == '@';
    if (length && at[1] == '"' && strchr(at + 2, '"'))
        return (size_t)(strchr(at + 2, '"') + 1 - at);
    while (isalnum((unsigned char)at[length]) || (at[length] && strchr("_.$", at[length])))
        length++;
    const char *word = at + (*at == '$');
    bool is_file = starts_with(word, "v[") || starts_with(word, "s[") || starts_with(word, "ttmp[");
    bool is_accumulators = starts_with(word, "a[") || starts_with(word, "acc[");
    size_t range = is_file || is_accumulators ? strspn(at + length + 1, "0123456789: ") : 0;
    /* Many a kernel has an argument `a`, and a[3] is an element of that. */
    if (is_accumulators && !memchr(at + length + 1, ':', range))
        return length;
    return range && at[length + 1 + range] == ']' ? length + range + 2 : length;
}

static size_t identifier_length(const char *at)
{
    size_t length = 0;
    while (isalnum((unsigned char)at[length]) || at[length] == '_')
        length++;
    return length;
}

static const char *take_name(Expression *expression, size_t length)
{
    expression->at += length;
    return arena_substring(expression->arena, expression->at - length, length);
}

static bool read_index(Expression *expression, int64_t *index)
{
    Datum datum;
    if (!expression_read(expression, &datum) || !expect(expression, ']'))
        return false;
    *index = datum_integer(&datum, expression->focus.lane);
    return (!datum.per_lane && !datum.text) ||
           expression_fail(expression, "an index must be one number; pick a lane, as in v0[3]");
}

bool expression_is_lane(Expression *expression, int64_t index)
{
    unsigned lanes = machine_lanes(expression->machine);
    return (uint64_t)index < lanes ||
           expression_fail(expression, "there is no lane %" PRId64 "; they run from 0 to %u", index,
                           lanes - 1);
}

static bool subscript(Expression *expression, Datum *datum, int64_t index)
{
    if (datum->per_lane) {
        if (!expression_is_lane(expression, index))
            return false;
        datum_select_lane(datum, (unsigned)index);
        return true;
    }
    if (datum->is_pointer)
        return expression_load(expression, datum, index);
    if (!datum->untyped || 8 * scalar_size(datum->type) < machine_lanes(expression->machine) ||
        datum->text)
        return expression_fail(expression, "this is one value, with no lanes or elements");
    if (!expression_is_lane(expression, index))
        return false;
    *datum = integer_datum(datum->bits[0] >> index & 1);
    return true;
}

/* f32(v1) takes the same bits as another type; f32(out) points at that type. */
static bool read_cast(Expression *expression, ScalarType type, Datum *datum)
{
    if (!read_infix(expression, 0, datum) || !expect(expression, ')'))
        return false;
    source_decay(expression, datum);
    const SourceValue *source = datum->source;
    if (source && datum->text)
        return expression_fail(expression,
                               "only a number or a pointer can be taken as another type");
    if (datum->is_pointer) {
        datum->element = type;
        if (source)
            source_adopt(expression,
                         source_pointer_type(expression->arena,
                                             source_number_type(expression->arena, type),
                                             source->type->space),
                         source->lane, datum);
        return true;
    }
    bool converts = scalar_is_float(datum->type) && scalar_is_float(type);
    for (unsigned lane = 0; lane < WAVE_LANES; lane++)
        datum->bits[lane] =
            converts ? scalar_from_double(type, scalar_to_double(datum->type, datum->bits[lane]))
                     : datum->bits[lane] & low_bits(8 * scalar_size(type));
    datum->type = type;
    datum->untyped = false;
    if (source)
        source_adopt(expression, NULL, source->lane, datum);
    return true;
}

/* A variable of the source hides a register of its name, which `$` still reaches. */
static bool read_name(Expression *expression, Datum *datum)
{
    const char *start = expression->at;
    size_t length = identifier_length(start);
    ScalarType type = scalar_named(start, length);
    const char *name = take_name(expression, length);
    if (type && accept(expression, '('))
        return read_cast(expression, type, datum);
    if (length && !expression->hides_source && source_lookup(expression, name, datum)) {
        expression->uses_source = true;
        return true;
    }
    expression->at = start;
    if (!name_length(start))
        return expected(expression, "a value");
    name = take_name(expression, name_length(start));
    if (!expression_lookup(expression, name, NO_LANE, datum))
        return false;
    if (!datum->per_lane || !accept(expression, '['))
        return true;
    /* One lane may be a number where the whole is not. */
    int64_t lane;
    return read_index(expression, &lane) && expression_is_lane(expression, lane) &&
           (!datum->text || expression_lookup(expression, name, (int)lane, datum)) &&
           subscript(expression, datum, lane);
}

static bool read_subscript(Expression *expression, Datum *datum)
{
    Datum index;
    int64_t number;
    if (datum->source)
        return read_infix(expression, 0, &index) && expect(expression, ']') &&
               source_subscript(expression, datum, &index);
    return read_index(expression, &number) && subscript(expression, datum, number);
}

static bool read_member(Expression *expression, Datum *datum)
{
    expression->at += *expression->at == '.' ? 1 : 2;
    size_t length = peek(expression) ? identifier_length(expression->at) : 0;
    return length ? source_member(expression, datum, take_name(expression, length))
                  : expected(expression, "the name of a member");
}

static bool read_postfix(Expression *expression, Datum *datum)
{
    bool ok;
    if (isdigit((unsigned char)peek(expression)))
        ok = read_number(expression, datum);
    else if (accept(expression, '('))
        ok = read_infix(expression, 0, datum) && expect(expression, ')');
    else
        ok = read_name(expression, datum);
    while (ok) {
        if (accept(expression, '['))
            ok = read_subscript(expression, datum);
        else if (*expression->at == '.' || starts_with(expression->at, "->"))
            ok = read_member(expression, datum);
        else
            break;
    }
    return ok;
}

static bool apply_prefix(Expression *expression, char op, Datum *datum)
{
    if (datum->source && (op == '*' || op == '&'))
        return op == '*' ? source_follow(expression, datum) : source_address(expression, datum);
    if (op == '*')
        return expression_load(expression, datum, 0);
    if (op == '&' && datum->is_pointer && datum->home.kind == HOME_NONE)
        return true;
    if (op == '&' && datum->home.kind != HOME_MEMORY)
        return expression_fail(expression, "only memory has an address");
    if (op == '&') {
        *datum = pointer_datum(datum->home.space, datum->home.at,
                               datum->untyped ? SCALAR_UNKNOWN : datum->type, 0);
        return true;
    }
    Datum other = integer_datum(op == '!' ? 0 : op == '+' ? 1 : -1);
    if (op == '~' && !(datum->source && scalar_is_signed(datum->type)))
        other.bits[0] = low_bits(8 * scalar_size(datum->type));
    return expression_combine(expression, op == '!' ? "==" : op == '~' ? "^" : "*", datum, &other);
}

static bool read_unary(Expression *expression, Datum *datum)
{
    if (++expression->depth > LIMIT_EXPRESSION_NESTING)
        return expression_fail(expression, "the expression nests more than %d deep",
                               LIMIT_EXPRESSION_NESTING);
    char op = peek(expression);
    bool prefixed = op && strchr("-+~!*&", op);
    expression->at += prefixed;
    bool ok = prefixed ? read_unary(expression, datum) && apply_prefix(expression, op, datum)
                       : read_postfix(expression, datum);
    expression->depth--;
    return ok;
}

static bool read_infix(Expression *expression, unsigned least_precedence, Datum *datum)
{
    if (!read_unary(expression, datum))
        return false;
    while (peek(expression)) {
        size_t i = 0;
        while (i < COUNT_OF(infixes) && !starts_with(expression->at, infixes[i].text))
            i++;
        if (i == COUNT_OF(infixes) || infixes[i].precedence < least_precedence)
            break;
        expression->at += strlen(infixes[i].text);
        Datum right;
        if (!read_infix(expression, infixes[i].precedence + 1, &right) ||
            !expression_combine(expression, infixes[i].text, datum, &right))
            return false;
    }
    return true;
}

static bool read_repetition(Expression *expression, Datum *datum)
{
    Datum count;
    if (!read_unary(expression, &count))
        return false;
    source_settle(expression, &count);
    if (count.per_lane || count.text || datum_integer(&count, 0) < 1)
        return expression_fail(expression, "@ needs one positive number of elements");
    return source_repeat(expression, datum, (uint64_t)datum_integer(&count, 0));
}

bool expression_read(Expression *expression, Datum *datum)
{
    if (!read_infix(expression, 0, datum) ||
        (accept(expression, '@') && !read_repetition(expression, datum)))
        return false;
    source_settle(expression, datum);
    return true;
}

bool expression_evaluate(Expression *expression, Datum *datum)
{
    if (!expression_read(expression, datum) ||
        (peek(expression) && !expected(expression, "an operator")))
        return false;
    if (datum->per_lane || datum->absence[0] != ABSENT_UNREADABLE ||
        datum->home.kind != HOME_MEMORY)
        return true;
    return expression_unreadable(expression, datum->home.space, datum->home.at);
}
