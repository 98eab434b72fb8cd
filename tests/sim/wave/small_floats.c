/* Every row of sim/wave/conversions.def, against a search among the codes of its result. */
#include "sim/wave/conversions.h"
#include "tests/sim/wave/elements.h"
#include "tests/sim/wave/rig.h"

#include <inttypes.h>
#include <math.h>

enum { TRIALS = 6, DATA = REG_VGPR + 32, SEED = REG_VGPR + 96, SCALE };

static Element element_of(const ElementFormat *format)
{
    return (Element)(format - element_formats);
}

/* The last code whose value is at most `size`. */
static uint64_t code_below(Element element, double size)
{
    uint64_t code = 0;
    for (unsigned bit = element_formats[element].bits - 1u; bit-- > 0;) {
        double value = element_value(element, code | UINT64_C(1) << bit);
        code |= (uint64_t)(value <= size && isfinite(value)) << bit;
    }
    return code;
}

static double expected_value(const Conversion *conversion, double value, uint32_t seed)
{
    const ElementFormat *to = conversion->to;
    Element element = element_of(to);
    uint64_t last = code_below(element, INFINITY), code = code_below(element, fabs(value));
    double largest = element_value(element, last), below = element_value(element, code);
    if (isnan(value))
        return to->specials == SPECIALS_NONE ? largest : value;
    double gap = code < last ? element_value(element, code + 1) - below
                             : largest - element_value(element, last - 1);
    double beyond = (fabs(value) - below) / gap;
    int seed_bits = 23 - to->fraction_bits;
    bool up =
        conversion->stochastic
            ? floor(ldexp(beyond, seed_bits)) + (seed >> (32 - seed_bits)) >= ldexp(1, seed_bits)
            : beyond > 0.5 || (beyond == 0.5 && code % 2);
    double size = up ? below + gap : below;
    if (size > largest && conversion->saturates && !(isinf(value) && to->bits > 8))
        size = largest;
    else if (size > largest)
        size = to->specials == SPECIALS_IEEE ? INFINITY : NAN;
    return size == 0 && to->specials == SPECIALS_MINUS_ZERO ? 0 : copysign(size, value);
}

static void fill_lane(Wave *wave, const Inst *inst, const Conversion *conversion, unsigned lane,
                      Random *random)
{
    const ElementFormat *from = conversion->from;
    int spread = MIN_OF(MIN_OF(from->bias, conversion->to->bias) + 4, 30);
    for (unsigned i = 0; i < conversion->data_sources; i++)
        for (unsigned at = 0; at < 32u * inst->src[i].dwords; at += from->bits)
            put_bits(wave, inst->src[i].code, lane, at, from->bits,
                     random_element(random, element_of(from), 0, spread, 20));
    put_bits(wave, SEED, lane, 0, 32, random_bits(random));
    put_bits(wave, SCALE, lane, 0, 32, random_element(random, ELEMENT_F32, 0, 3, 20));
}

static void check_lane(Rig *rig, const Wave *before, const Inst *inst, const Conversion *conversion,
                       unsigned lane)
{
    const ElementFormat *from = conversion->from, *to = conversion->to;
    uint32_t seed = (uint32_t)get_bits(before, SEED, lane, 0, 32);
    int scale = conversion->scaled ? (int)get_bits(before, SCALE, lane, 23, 8) - 127 : 0;
    for (unsigned i = 0; i < conversion->count; i++, seed = seed << 1 ^ (seed >> 31) * 197) {
        unsigned sources = conversion->data_sources;
        uint64_t code = get_bits(before, inst->src[i % sources].code, lane,
                                 conversion->source_shift + i / sources * from->bits, from->bits);
        double value = element_value(element_of(from), code);
        value = scale == 128 ? NAN : ldexp(value, to->bits < from->bits ? -scale : scale);
        double wanted = expected_value(conversion, value, seed);
        double held = element_value(
            element_of(to),
            get_bits(rig->wave, REG_VGPR, lane, conversion->result_shift + i * to->bits, to->bits));
        if (isnan(value))
            held = fabs(held);
        if (isnan(wanted) ? isnan(held) : held == wanted && !signbit(held) == !signbit(wanted))
            continue;
        Text why = {0};
        text_printf(&why, "element %u, 0x%" PRIx64 " or %a, gives %a and not %a", i, code, value,
                    held, wanted);
        rig_fail(rig, why.data);
    }
}

static void check_conversion(const Target *target, Opcode op, HostPath path, Random *random)
{
    static Wave before;
    uint32_t mode = RIG_MODE | (random_chance(random, 50) ? MODE_FP16_OVERFLOW : 0);
    Inst inst = isa_make(op, FORM_PLAIN);
    Conversion conversion;
    if (!isa_available(target, op) || !find_conversion(target, &inst, mode, &conversion))
        return;
    unsigned next = 0;
    inst.dst[0].code = REG_VGPR;
    for (; next < conversion.data_sources; next++)
        inst.src[next].code = (uint16_t)(DATA + 32 * next);
    if (conversion.stochastic)
        inst.src[next++].code = SEED;
    if (conversion.scaled)
        inst.src[next].code = SCALE;
    isa_complete(target, &inst);
    EXPECT(isa_check(target, &inst, NULL), "%s has other operands", isa_rows[op].name);

    Rig rig;
    rig_open_inst(&rig, target, &inst, path);
    rig.wave->mode = mode;
    for (unsigned lane = 0; lane < WAVE_LANES; lane++)
        fill_lane(rig.wave, &inst, &conversion, lane, random);
    memcpy(&before, rig.wave, wave_bytes(SCALE + 1 - REG_VGPR));
    EXPECT(rig_run(&rig) == WAVE_ENDED, "%s did not end", isa_rows[op].name);
    for (unsigned lane = 0; lane<WAVE_LANES; lane += conversion.count> 2 ? 9 : 1)
        check_lane(&rig, &before, &inst, &conversion, lane);
    rig_close(&rig);
}

TEST_ROWS(conversions_round_once, 2)
{
    const Target *target = target_by_name(row ? "gfx950" : "gfx942");
    Random random = {(uint64_t)row};
    for (Opcode op = 0; op < OP_COUNT; op++)
        for (unsigned trial = 0; trial < TRIALS; trial++)
            check_conversion(target, op, trial % 2 ? best_host_path() : HOST_BASELINE, &random);
}
