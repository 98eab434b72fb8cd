#include "sim/wave/conversions.h"

#include "sim/wave/float_mode.h"

enum { SCALED = 1, STOCHASTIC = 2, TWO_SOURCES = 4 };

static const struct {
    uint8_t from, to, count, flags;
} rows[OP_COUNT] = {
#define CONVERSION(name, from, to, count, flags) \
    [OP_##name] = {ELEMENT_##from, ELEMENT_##to, count, flags},
#include "sim/wave/conversions.def"
};

/* FP16_OVFL does not reach f32, and a format that is all numbers has no choice. */
static bool saturates(const ElementFormat *to, uint32_t mode)
{
    return to->specials == SPECIALS_NONE || (to->bits < 32 && mode & MODE_FP16_OVERFLOW);
}

bool find_conversion(const Target *target, const Inst *inst, uint32_t mode, Conversion *conversion)
{
    unsigned count = rows[inst->op].count, flags = rows[inst->op].flags;
    if (!count)
        return false;
    const ElementFormat *from = &element_formats[element_on(target, rows[inst->op].from)];
    const ElementFormat *to = &element_formats[element_on(target, rows[inst->op].to)];
    unsigned read = count * from->bits, written = count * to->bits, select = inst->op_sel;
    *conversion = (Conversion){
        .from = from,
        .to = to,
        .count = count,
        .data_sources = flags & TWO_SOURCES ? 2 : 1,
        .stochastic = flags & STOCHASTIC,
        .scaled = flags & SCALED,
        .flushes = from->bits == 32 && !(mode >> MODE_DENORMAL_F32_SHIFT & DENORMAL_INPUTS),
        .saturates = saturates(to, mode),
        .canonical = to->bits == 8 && target_has(target, FEATURE_FP8_CANONICAL_NAN),
        .source_shift = read == 8    ? 8 * (select & 3)
                        : read == 16 ? 16 * (select & 1)
                                     : 0,
        .result_shift = written == 8    ? 8 * (select >> 2 & 3)
                        : written == 16 ? 16 * (select >> 3 & 1)
                                        : 0,
    };
    for (unsigned i = 0; i < conversion->data_sources && from->bits > 8; i++) {
        conversion->absolute[i] = inst->src[i].abs;
        conversion->negate[i] = inst->src[i].neg;
    }
    return true;
}
