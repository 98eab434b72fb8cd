/* Picks an idiom of idioms.def and fills in its blanks. */
#include "frontend/verify/fuzz/generator.h"

#include <ctype.h>
#include <string.h>

typedef enum {
    ANY_TYPE,
    ANY_INT,
    SHORT_INT,    /* at most 64 bits */
    EVEN_INT,     /* 16, 32 or 64 bits */
    LONG_INT,     /* 32 or 64 bits */
    REGISTER_INT, /* the same, and a scalar */
    WORD,         /* i32 */
    VECTOR,
    INT_VECTOR,
    ANY_FLOAT,
} Domain;

typedef struct {
    unsigned weight, topics;
    Feature needs;
    Domain domain;
    const char *result, *lines;
} Idiom;

static const Idiom idioms[] = {
#define IDIOM(weight, topics, needs, domain, result, lines) \
    {weight, topics, FEATURE_##needs, domain, #result, lines},
#include "frontend/verify/fuzz/idioms.def"
#undef IDIOM
};

enum { LETTERS = 26, ASCII = 128 };

typedef struct {
    Generator *generator;
    Shape shapes[LETTERS];
    const char *filled[LETTERS][ASCII]; /* so that a blank reads the same each time */
    const char *temporaries[LETTERS];
    unsigned shared_choice;
} Filler;

static bool in_domain(Shape shape, Domain domain)
{
    bool is_int = !shape.is_float && shape.bits > 1, is_long = shape.bits == 32 || shape.bits == 64;
    switch (domain) {
    case ANY_TYPE: return true;
    case ANY_INT: return is_int && shape.bits > 2;
    case SHORT_INT: return is_int && shape.bits > 2 && shape.bits <= 64;
    case EVEN_INT: return is_int && (is_long || shape.bits == 16);
    case LONG_INT: return is_int && is_long;
    case REGISTER_INT: return is_int && is_long && shape.lanes == 1;
    case WORD: return is_int && shape.bits == 32 && shape.lanes == 1;
    case VECTOR: return shape.lanes > 1;
    case INT_VECTOR: return is_int && shape.lanes > 1;
    default: return shape.is_float;
    }
}

static bool is_available(const Generator *generator, const Idiom *idiom)
{
    unsigned topics = generator->topics &
                      ~(generator->convergence_is_open ? TOPIC_CROSS_LANE | TOPIC_REDUCTIONS : 0U);
    return (idiom->topics & topics) == idiom->topics &&
           target_meets(&generator->module->recipe->target, idiom->needs);
}

static const Idiom *pick_idiom(Generator *generator)
{
    unsigned total = 0;
    for (size_t i = 0; i < COUNT_OF(idioms); i++)
        total += is_available(generator, &idioms[i]) ? idioms[i].weight : 0;
    unsigned ticket = roll(generator, total);
    for (const Idiom *idiom = idioms;; idiom++) {
        unsigned weight = is_available(generator, idiom) ? idiom->weight : 0;
        if (ticket < weight)
            return idiom;
        ticket -= weight;
    }
}

static unsigned width_between(Generator *generator, unsigned least, unsigned most)
{
    for (int tries = 0; tries < 8; tries++) {
        unsigned bits = random_width(generator);
        if (bits >= least && bits <= most)
            return bits;
    }
    return most;
}

static void choose_shapes(Filler *filler, Domain domain)
{
    Generator *generator = filler->generator;
    Shape shape = recent_shape(generator), *shapes = filler->shapes;
    while (!in_domain(shape, domain))
        shape = random_shape(generator);
    shapes['T' - 'A'] = shape;
    shapes['W' - 'A'] = shape_with_bits(shape, 2 * shape.bits);
    shapes['H' - 'A'] = shape_with_bits(shape, shape.bits / 2);
    shapes['U' - 'A'] = shape_with_bits(
        shape, width_between(generator, shape.bits + 1, shape.bits < 64 ? 64 : 128));
    shapes['N' - 'A'] = shape_with_bits(shape, width_between(generator, 2, shape.bits - 1));
    shapes['I' - 'A'] = shape_with_bits(shape, shape.bits);
    shapes['B' - 'A'] = shape_with_bits(shape, 1);
    shapes['D' - 'A'] = shape_with_bits(shape, 32);
    shapes['F' - 'A'] = (Shape){true, random_float_width(generator), shape.lanes};
    shapes['E' - 'A'] = shape_element(shape);
    shapes['V' - 'A'] = (Shape){shape.is_float, shape.bits, random_lane_count(generator)};
    shapes['S' - 'A'] = INT_SHAPE(32);
    shapes['Q' - 'A'] = INT_SHAPE(64);
}

/* Often a whole number of bytes, or one off. */
static unsigned bit_position(Generator *generator, unsigned width)
{
    unsigned position = roll(generator, width);
    if (chance(generator, 60))
        position =
            (position + 4) / 8 * 8 + (chance(generator, 25) ? roll(generator, 3) : 1) + width - 1;
    return position % width;
}

static const char *shuffle_mask(Filler *filler, Shape result)
{
    Arena *arena = &filler->generator->module->arena;
    const char *mask = arena_printf(arena, "<%u x i32> <", result.lanes);
    for (unsigned lane = 0; lane < result.lanes; lane++)
        mask = arena_printf(arena, "%si32 %u%s", mask,
                            roll(filler->generator, 2 * filler->shapes['T' - 'A'].lanes),
                            lane + 1 < result.lanes ? ", " : ">");
    return mask;
}

static const char *divisor(Generator *generator, Shape shape)
{
    static const int64_t usual[] = {2,   3,   5,     6,          7,  10, 12, 16,  100,
                                    255, 641, 65535, 1000000007, -2, -3, -7, -16, -1000};
    int64_t value = chance(generator, 70) ? RANDOM_PICK(&generator->random, usual)
                                          : (int64_t)random_bits(&generator->random);
    bool unsafe = (((uint64_t)value + 1) & low_bits(shape.bits)) <= 1;
    return splat_constant(generator, shape, unsafe ? 3 : value);
}

static const char *fill_blank(Filler *filler, Shape shape, char kind)
{
    Generator *generator = filler->generator;
    switch (kind) {
    case '0': return pick_value(generator, shape);
    case 'm': return shape_suffix(generator, shape);
    case 'c': return random_constant(generator, shape);
    case 'd': return divisor(generator, shape);
    case 'k':
    case 'j': return splat_constant(generator, shape, bit_position(generator, shape.bits));
    case 'l':
        return splat_constant(generator, shape,
                              (int64_t)low_bits(bit_position(generator, shape.bits)) | 1);
    case 'w': return splat_constant(generator, shape, shape.bits);
    case 'v': return splat_constant(generator, shape, shape.bits - 1);
    case 'x': return splat_constant(generator, INT_SHAPE(32), 1 + roll(generator, shape.lanes - 1));
    case 's': return shuffle_mask(filler, shape);
    default: return pick_operand(generator, shape);
    }
}

/* `at` follows a `$`. Returns where the blank ends. */
static const char *expand_blank(Filler *filler, const char *at, Text *line)
{
    unsigned letter = (unsigned)(at[0] - 'A');
    Shape shape = filler->shapes[letter];
    if (at[1] == '=') {
        char *end;
        text_add(line, splat_constant(filler->generator, shape, strtoll(at + 2, &end, 10)));
        return end;
    }
    if (!isalnum((unsigned char)at[1])) {
        text_add(line, shape_name(filler->generator, shape));
        return at + 1;
    }
    const char **filled = &filler->filled[letter][(unsigned char)at[1]];
    if (!*filled)
        *filled = fill_blank(filler, shape, at[1]);
    text_add(line, *filled);
    return at + 2;
}

static void expand(Filler *filler, const char *at, const char *end, Text *line);

/* `at` is on the `?` or `!`. Returns where the choice ends. */
static const char *expand_choice(Filler *filler, const char *at, Text *line)
{
    const char *option = at + 2, *end = strchr(at, ')');
    unsigned count = 1;
    for (const char *scan = option; scan < end; scan++)
        count += *scan == '|';
    for (unsigned skip = *at == '!' ? filler->shared_choice % count
                                    : roll(filler->generator, count);
         skip; skip--)
        option += strcspn(option, "|") + 1;
    expand(filler, option, option + strcspn(option, "|)"), line);
    return end + 1;
}

static void expand(Filler *filler, const char *at, const char *end, Text *line)
{
    while (at < end) {
        if (*at == '$') {
            at = expand_blank(filler, at + 1, line);
        } else if (*at == '?' || *at == '!') {
            at = expand_choice(filler, at, line);
        } else if (*at == '%') {
            const char **name = &filler->temporaries[at[1] - 'a'];
            *name = *name ? *name : fresh_name(filler->generator, "%v");
            text_add(line, *name);
            at += 2;
        } else {
            text_add_char(line, *at++);
        }
    }
}

void write_idiom(Generator *generator)
{
    const Idiom *idiom = pick_idiom(generator);
    Filler filler = {.generator = generator, .shared_choice = roll(generator, UINT16_MAX)};
    choose_shapes(&filler, idiom->domain);
    Text line = {0};
    for (const char *at = idiom->lines; *at; at += strspn(at, "; ")) {
        const char *end = at + strcspn(at, ";");
        text_truncate(&line, 0);
        expand(&filler, at, end, &line);
        emit_line(generator, "%s", line.data);
        at = end;
    }
    text_free(&line);
    remember(generator, filler.temporaries['r' - 'a'], filler.shapes[idiom->result[0] - 'A']);
}
