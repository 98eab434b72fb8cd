/* The handler of every Conversion. It works in integers, and so rounds once whatever the scale. */
#include "sim/wave/conversions.h"
#include "sim/wave/lanes/element.h"
#include "sim/wave/lanes/random.h"
#include "sim/wave/semantics.h"

enum { WIDE_FRACTION = 23, WIDE_BIAS = 127 };

/* The codes of a format, without their sign. */
typedef struct {
    uint32_t largest, overflow, nan;
} Extremes;

static Extremes extremes_of(const ElementFormat *format)
{
    uint32_t ones = (uint32_t)low_bits(format->bits - 1u), unit = 1u << format->fraction_bits;
    switch (format->specials) {
    case SPECIALS_IEEE: return (Extremes){ones - unit, ones - unit + 1, ones - unit / 2 + 1};
    case SPECIALS_ALL_ONES: return (Extremes){ones - 1, ones, ones};
    case SPECIALS_MINUS_ZERO: return (Extremes){ones, ones + 1, ones + 1};
    default: return (Extremes){ones, ones, ones};
    }
}

/* The code of a finite size, which is beyond the format's largest if it overflows. */
INLINE U32 rounded_size(const Conversion *conversion, FloatParts x, U32 seed)
{
    const ElementFormat *to = conversion->to;
    I32 wide = (I32) __builtin_convertvector(x.digits, F32);
    U32 digits = ((U32)wide & (uint32_t)low_bits(WIDE_FRACTION)) | 1u << WIDE_FRACTION;
    I32 field = x.exponent + (wide >> WIDE_FRACTION) +
                (to->bias - WIDE_BIAS - conversion->from->fraction_bits);
    U32 denormal_shift = (U32)min_i32(max_i32(1 - field, (I32){0}), (I32)splat(WIDE_FRACTION + 2));
    unsigned dropped = WIDE_FRACTION - to->fraction_bits;
    if (conversion->stochastic) {
        digits = ((digits >> denormal_shift) + (seed >> (32 - dropped))) >> dropped;
    } else {
        U32 shift = min_u32(denormal_shift + dropped, splat(WIDE_FRACTION + 2));
        digits = (2 * digits + (splat(1) << shift) - 1 + (digits >> shift & 1)) >> (shift + 1);
    }
    field = min_i32(max_i32(field, (I32)splat(1)), (I32)splat(1u << to->exponent_bits));
    return (((U32)(field - 1) << to->fraction_bits) + digits) & ~(U32)(x.digits == 0);
}

/* Between formats that have payloads, a NaN keeps the top of its own. */
INLINE U32 nan_payload(const Conversion *conversion, FloatParts x)
{
    const ElementFormat *from = conversion->from, *to = conversion->to;
    if (from->specials != SPECIALS_IEEE || to->specials != SPECIALS_IEEE)
        return (U32){0};
    return (U32)x.digits << (32 - from->fraction_bits) >> (32 - to->fraction_bits);
}

INLINE U32 converted(const Conversion *conversion, Extremes extremes, FloatParts x, U32 seed)
{
    const ElementFormat *to = conversion->to;
    U32 size = rounded_size(conversion, x, seed);
    U32 too_large = splat(conversion->saturates ? extremes.largest : extremes.overflow);
    size = CHOOSE(size > extremes.largest, too_large, size);
    /* Only the 8-bit formats saturate a true infinity. */
    size =
        CHOOSE(x.is_infinite,
               to->bits > 8 || conversion->canonical ? splat(extremes.overflow) : too_large, size);
    U32 payload = conversion->canonical ? (U32){0} : nan_payload(conversion, x);
    size = CHOOSE(x.is_nan, extremes.nan | payload, size);
    if (conversion->canonical)
        x.sign |= (U32)x.is_nan << 31;
    if (to->specials == SPECIALS_MINUS_ZERO)
        x.sign &= ~(U32)(size == 0);
    return size | x.sign >> (32 - to->bits);
}

INLINE FloatParts source_element(const Conversion *conversion, const U32 *const sources[],
                                 unsigned element)
{
    const ElementFormat *from = conversion->from;
    unsigned i = element % conversion->data_sources, item = element / conversion->data_sources;
    FloatParts x = float_parts(
        packed_field(sources[i], conversion->source_shift + item * from->bits, from->bits), from);
    x.sign = (conversion->absolute[i] ? (U32){0} : x.sign) ^ (uint32_t)conversion->negate[i] << 31;
    if (conversion->flushes)
        x.digits &= x.digits >> from->fraction_bits != 0;
    return x;
}

/* A scale divides on the way to the smaller format, and multiplies on the way from it. */
INLINE void apply_scale(const Conversion *conversion, FloatParts *x, U32 scale)
{
    I32 field = (I32)(scale >> WIDE_FRACTION & SCALE_NAN);
    x->exponent +=
        conversion->to->bits < conversion->from->bits ? SCALE_BIAS - field : field - SCALE_BIAS;
    x->is_nan |= field == SCALE_NAN;
}

OUT_OF_LINE void convert_chunk(Wave *wave, const Op *op, unsigned chunk)
{
    const Conversion *conversion = op->table;
    const U32 *sources[OP_SOURCES];
    for (unsigned i = 0; i < OP_SOURCES; i++)
        sources[i] = chunks_at(wave, op->src[i].at) + chunk;
    unsigned next = conversion->data_sources, bits = conversion->to->bits;
    U32 seed = conversion->stochastic ? *sources[next++] : (U32){0};
    Extremes extremes = extremes_of(conversion->to);

    U32 results[MOST_CONVERTED];
    for (unsigned element = 0; element < conversion->count; element++) {
        FloatParts x = source_element(conversion, sources, element);
        if (conversion->scaled)
            apply_scale(conversion, &x, *sources[next]);
        U32 code = converted(conversion, extremes, x, seed);
        unsigned dword = element * bits / 32, shift = element * bits % 32;
        results[dword] = shift ? results[dword] | code << shift : code;
        if (shift + bits > 32)
            results[dword + 1] = code >> (32 - shift);
        seed = next_random(seed);
    }
    U32 *to = chunks_at(wave, op->dst) + chunk;
    for (unsigned dword = 0; dword * 32 < conversion->count * bits; dword++, to += CHUNKS)
        *to = blend_by_mask(wave_exec(wave), chunk, results[dword], *to);
}

Op *HOSTED(run_conversion)(Wave *wave, Op *op)
{
    for (unsigned chunk = 0; chunk < CHUNKS; chunk++)
        convert_chunk(wave, op, chunk);
    return op_next(wave, op);
}
