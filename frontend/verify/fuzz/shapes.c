/* The types and constants of random kernels. */
#include "core/scalar.h"
#include "frontend/verify/fuzz/generator.h"

#include <inttypes.h>
#include <math.h>

Shape shape_with_bits(Shape shape, unsigned bits)
{
    return (Shape){.bits = bits, .lanes = shape.lanes};
}

Shape shape_element(Shape shape)
{
    shape.lanes = 1;
    return shape;
}

const char *shape_name(Generator *generator, Shape shape)
{
    Arena *arena = &generator->module->arena;
    if (shape.lanes > 1)
        return arena_printf(arena, "<%u x %s>", shape.lanes,
                            shape_name(generator, shape_element(shape)));
    if (shape.is_float)
        return shape.bits == 16 ? "half" : shape.bits == 32 ? "float" : "double";
    return arena_printf(arena, "i%u", shape.bits);
}

const char *shape_suffix(Generator *generator, Shape shape)
{
    Arena *arena = &generator->module->arena;
    return arena_printf(arena, "%s%c%u",
                        shape.lanes > 1 ? arena_printf(arena, "v%u", shape.lanes) : "",
                        shape.is_float ? 'f' : 'i', shape.bits);
}

unsigned random_width(Generator *generator)
{
    static const unsigned usual[] = {8, 16, 16, 32, 32, 32, 32, 64, 64};
    static const unsigned odd[] = {3, 7, 12, 15, 17, 24, 24, 31, 33, 48},
                          wide[] = {65, 96, 128, 128};
    if (generator->topics & TOPIC_WIDE && chance(generator, 10))
        return RANDOM_PICK(&generator->random, wide);
    return chance(generator, 8) ? RANDOM_PICK(&generator->random, odd)
                                : RANDOM_PICK(&generator->random, usual);
}

unsigned random_float_width(Generator *generator)
{
    static const unsigned widths[] = {16, 32, 32, 64};
    return RANDOM_PICK(&generator->random, widths);
}

unsigned random_lane_count(Generator *generator)
{
    static const unsigned counts[] = {2, 2, 2, 3, 4, 4};
    return RANDOM_PICK(&generator->random, counts);
}

Shape random_shape(Generator *generator)
{
    bool is_float = generator->topics & TOPIC_FLOATS && chance(generator, 40);
    Shape shape = {is_float, is_float ? random_float_width(generator) : random_width(generator), 1};
    if (generator->topics & TOPIC_VECTORS && shape.bits <= 64 && chance(generator, 40))
        shape.lanes = random_lane_count(generator);
    return shape;
}

static const char *integer_text(Generator *generator, unsigned bits, int64_t value)
{
    if (bits == 1)
        return value & 1 ? "true" : "false";
    unsigned spare = bits < 64 ? 64 - bits : 0;
    return arena_printf(&generator->module->arena, "%" PRId64,
                        (int64_t)((uint64_t)value << spare) >> spare);
}

static const char *float_text(Generator *generator, unsigned bits, double value)
{
    ScalarType type = scalar_of('f', bits / 8);
    uint64_t rounded = scalar_from_double(type, value);
    if (type == SCALAR_F16)
        return arena_printf(&generator->module->arena, "0xH%04" PRIX64, rounded);
    return arena_printf(&generator->module->arena, "0x%016" PRIX64,
                        scalar_from_double(SCALAR_F64, scalar_to_double(type, rounded)));
}

/* Near the edges of inline constants, bytes, 16- and 24-bit operands, and the type itself. */
static int64_t interesting_integer(Generator *generator, unsigned bits)
{
    static const unsigned edges[] = {4, 6, 7, 8, 15, 16, 23, 24, 31, 32};
    unsigned width = MIN_OF(bits, 64);
    uint64_t near = (uint64_t)roll(generator, 3) - 1, bytes = 0;
    switch (roll(generator, 6)) {
    case 0: return (int64_t)roll(generator, 20) - 4;
    case 1: return (int64_t)((UINT64_C(1) << RANDOM_PICK(&generator->random, edges)) + near);
    case 2: return (int64_t)(near - (UINT64_C(1) << roll(generator, width)));
    case 3: {
        uint64_t ones = low_bits(1 + roll(generator, width));
        return (int64_t)(ones << roll(generator, width));
    }
    case 4:
        for (unsigned shift = 0; shift < width; shift += 8)
            bytes |= (uint64_t)(chance(generator, 50) ? 0xff : 0) << shift;
        return (int64_t)bytes;
    default: return (int64_t)random_bits(&generator->random);
    }
}

static const char *random_scalar(Generator *generator, Shape shape)
{
    static const double floats[] = {
        0,     0.5,     1,        1,      2,    4,       0.15915494309189532, 3, 0.1, 255,
        65504, 0x1p-14, 0x1p-126, 0x1p31, 1e30, INFINITY};
    if (!shape.is_float)
        return integer_text(generator, shape.bits, interesting_integer(generator, shape.bits));
    double magnitude = RANDOM_PICK(&generator->random, floats);
    return float_text(generator, shape.bits, chance(generator, 35) ? -magnitude : magnitude);
}

/* Every element is `scalar`, or a random one if that is NULL. */
static const char *fill_shape(Generator *generator, Shape shape, const char *scalar)
{
    const char *text = "";
    for (unsigned lane = 0; lane < shape.lanes; lane++) {
        const char *element = scalar ? scalar : random_scalar(generator, shape);
        if (shape.lanes == 1)
            return element;
        text = arena_printf(&generator->module->arena, "%s%s%s %s%s", text, lane ? ", " : "<",
                            shape_name(generator, shape_element(shape)), element,
                            lane + 1 == shape.lanes ? ">" : "");
    }
    return text;
}

const char *splat_constant(Generator *generator, Shape shape, int64_t value)
{
    return fill_shape(generator, shape,
                      shape.is_float ? float_text(generator, shape.bits, (double)value)
                                     : integer_text(generator, shape.bits, value));
}

const char *random_constant(Generator *generator, Shape shape)
{
    return fill_shape(generator, shape,
                      chance(generator, 50) ? random_scalar(generator, shape) : NULL);
}
