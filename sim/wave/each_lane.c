/* The rare vector instructions, computed one lane at a time. */
#include "sim/wave/engine.h"
#include "sim/wave/semantics.h"

#include <float.h>
#include <math.h>

static float as_float(uint64_t bits)
{
    union {
        uint32_t bits;
        float value;
    } view = {(uint32_t)bits};
    return view.value;
}

static uint32_t float_bits(float value)
{
    union {
        float value;
        uint32_t bits;
    } view = {value};
    return view.bits;
}

/* Integers */

static int64_t limited(int64_t value, int64_t low, int64_t high)
{
    return value < low ? low : value > high ? high : value;
}

static int64_t as_u32(const Lane *lane, int64_t exact)
{
    return lane->clamp ? limited(exact, 0, UINT32_MAX) : exact;
}

static int64_t as_i32(const Lane *lane, int64_t exact)
{
    return lane->clamp ? limited(exact, INT32_MIN, INT32_MAX) : exact;
}

static int64_t carrying(Lane *lane, int64_t exact)
{
    lane->flag = exact < 0 || exact > UINT32_MAX;
    return as_u32(lane, exact);
}

static int64_t element(uint64_t packed, unsigned index, unsigned bits, bool is_signed)
{
    uint64_t top = packed >> index * bits << (64 - bits);
    return is_signed ? (int64_t)top >> (64 - bits) : (int64_t)(top >> (64 - bits));
}

/* Of the first `count` elements. */
static int64_t dot(const Lane *lane, unsigned count, unsigned bits, bool is_signed)
{
    int64_t sum = element(lane->c, 0, 32, is_signed);
    for (unsigned i = 0; i < count; i++)
        sum += element(lane->a, i, bits, is_signed) * element(lane->b, i, bits, is_signed);
    return is_signed ? as_i32(lane, sum) : as_u32(lane, sum);
}

/* neg says which sources are signed, and the sum always is. */
static int64_t mixed_dot(const Lane *lane, unsigned bits)
{
    int64_t sum = (int32_t)lane->c;
    for (unsigned i = 0; i < 32 / bits; i++)
        sum +=
            element(lane->a, i, bits, lane->a_negated) * element(lane->b, i, bits, lane->b_negated);
    return as_i32(lane, sum);
}

static uint64_t saturated_mad_u64(Lane *lane)
{
    uint64_t sum;
    lane->flag = __builtin_add_overflow(lane->a * lane->b, lane->c, &sum);
    return lane->flag ? UINT64_MAX : sum;
}

static int64_t saturated_mad_i64(Lane *lane)
{
    int64_t sum, product = (int64_t)(int32_t)lane->a * (int32_t)lane->b;
    bool overflows = __builtin_add_overflow(product, (int64_t)lane->c, &sum);
    lane->flag = overflows ? product < 0 : sum < 0;
    return !overflows ? sum : lane->flag ? INT64_MIN : INT64_MAX;
}

/* The masked kind skips the elements where `reference` is 0. */
static int64_t distance(uint64_t a, uint64_t reference, unsigned bits, bool masked)
{
    int64_t sum = 0;
    for (unsigned i = 0; i < 32 / bits; i++) {
        int64_t wanted = element(reference, i, bits, false);
        sum += masked && !wanted ? 0 : llabs(element(a, i, bits, false) - wanted);
    }
    return sum;
}

/* Distances at `count` byte offsets from `first`, added to the 64 bits of `sums`. */
static uint64_t sliding_distances(const Lane *lane, uint64_t sums, unsigned first, unsigned count,
                                  bool masked)
{
    unsigned bits = 64 / count;
    uint64_t result = 0, largest = low_bits(bits);
    for (unsigned i = 0; i < count; i++) {
        uint64_t sum = (sums >> i * bits & largest) +
                       (uint64_t)distance(lane->a >> (first + i) * 8, lane->b, 8, masked);
        result |= (lane->clamp ? MIN_OF(sum, largest) : sum & largest) << i * bits;
    }
    return result;
}

static uint64_t wide_distances(Lane *lane)
{
    lane->result_high = sliding_distances(lane, lane->c_high, 2, 2, true);
    return sliding_distances(lane, lane->c, 0, 2, true);
}

static uint64_t byte_averages(const Lane *lane)
{
    uint64_t result = 0;
    for (unsigned i = 0; i < 4; i++) {
        int64_t sum = element(lane->a, i, 8, false) + element(lane->b, i, 8, false);
        result |= ((uint64_t)sum + (lane->c >> i * 8 & 1)) / 2 << i * 8;
    }
    return result;
}

static uint64_t pack_limited(int64_t low, int64_t high, int64_t least, int64_t most)
{
    unsigned bits = most > UINT8_MAX ? 16 : 8;
    return ((uint64_t)limited(low, least, most) & low_bits(bits)) |
           (uint64_t)limited(high, least, most) << bits;
}

/* Which of four shader engines a rectangle touches: a nibble for each pair of corners. */
static uint64_t screen_partition(uint8_t corners)
{
    static const uint64_t engines[] = {
        0xfffffff7fff5f731, 0xffffffbfffafe62f, 0xfffffdfff5ffc4fd, 0xffffefffafff8fb9,
        0xfffefff6fdc4ffff, 0xffdff99fb98fffff, 0xfbfff9ff31f7ffff, 0x7fff6ff62fe6ffff,
        0xfffafb32fffffffb, 0xff5fd91fffffff7f, 0xfaffc8fefffffeff, 0x5fff4f76ffffdfff,
        0xfec8fffffffdfff9, 0x764fffffffeff66f, 0x32fbfffff7fff6ff, 0x1fd9ffffbfff9ff9};
    return engines[corners / 16] >> corners % 16 * 4 & 15;
}

/* Floating point */

/* As WITH_NANS in lanes/real.h. */
static uint64_t with_nans(const Lane *lane, uint32_t result)
{
    const uint64_t sources[] = {lane->a, lane->b, lane->c};
    const uint32_t quiet_bit = 0x400000, default_nan = 0xffc00000;
    if (!isnan(as_float(result)))
        return result;
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        if (isnan(as_float(sources[i])))
            return sources[i] | quiet_bit;
    return default_nan;
}

/* Rounds as the host does. NaN gives 0. */
static int64_t rounded_within(double value, double low, double high)
{
    return isnan(value) ? 0 : (int64_t)rint(fmin(fmax(value, low), high));
}

static int64_t truncated_to_17_bits(float value)
{
    return rounded_within(truncf(value), INT16_MIN, UINT16_MAX);
}

static uint64_t snorm16(float value)
{
    return (uint16_t)rounded_within((double)value * INT16_MAX, -INT16_MAX, INT16_MAX);
}

static uint64_t unorm16(float value)
{
    return (uint64_t)rounded_within((double)value * UINT16_MAX, 0, UINT16_MAX);
}

static uint64_t with_byte(uint64_t packed, uint64_t index, float value)
{
    unsigned shift = (index & 3) * 8;
    return (packed & ~(UINT64_C(0xff) << shift)) | (uint64_t)rounded_within(value, 0, 0xff)
                                                       << shift;
}

/* To f16's precision and range, as the host rounds, and flushed. */
static double flushed_f16(double value)
{
    const double smallest = 0x1p-14, largest = 65504;
    if (value == 0 || !isfinite(value))
        return value;
    int unit = ilogb(fmax(fabs(value), smallest)) - 10;
    double rounded = scalbn(nearbyint(scalbn(value, -unit)), unit);
    if (fabs(rounded) > largest)
        return isinf((float)(rounded * 0x1p112)) ? rounded * INFINITY : copysign(largest, rounded);
    return fabs(rounded) < smallest ? copysign(0, rounded) : rounded;
}

static uint32_t mad_f16(float x, float y, float z)
{
    double product = flushed_f16(flushed_f16(x) * flushed_f16(y));
    return float_bits((float)flushed_f16(product + flushed_f16(z)));
}

typedef struct {
    float face, s, t, major;
} CubePoint;

static CubePoint cube_point(float x, float y, float z)
{
    if (fabsf(z) >= fabsf(x) && fabsf(z) >= fabsf(y))
        return (CubePoint){z < 0 ? 5 : 4, z < 0 ? -x : x, -y, 2 * z};
    if (fabsf(y) >= fabsf(x))
        return (CubePoint){y < 0 ? 3 : 2, x, y < 0 ? -z : z, 2 * y};
    return (CubePoint){x < 0 ? 1 : 0, x < 0 ? z : -z, -y, 2 * x};
}

static float lighting_product(float x, float y, float z)
{
    if (!(y > -FLT_MAX) || !(z > 0))
        return -FLT_MAX;
    return x == 0 || y == 0 ? 0 : x * y;
}

/* 53 bits of 2/pi, from further down the larger the angle is. */
static uint64_t two_over_pi_segment(uint64_t angle, unsigned segment)
{
    static const uint64_t fraction[] = {
        0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
        0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484,
        0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f,
        0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d, 0x7527bac7ebe5f17b,
        0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b0000,
    };
    enum { FIRST_SKIPPING = 1077, FIRST_SCALED = 1968, SCALE = 128 };
    int exponent = angle >> 52 & 0x7ff;
    int skipped = (int)segment * DBL_MANT_DIG + MAX_OF(exponent - FIRST_SKIPPING, 0);
    uint64_t digits = 0;
    for (size_t bit = (size_t)skipped; bit < (size_t)skipped + DBL_MANT_DIG; bit++)
        digits =
            digits << 1 | (bit / 64 < COUNT_OF(fraction) && fraction[bit / 64] << bit % 64 >> 63);
    union {
        double value;
        uint64_t bits;
    } view = {
        scalbn((double)digits, (exponent >= FIRST_SCALED ? SCALE : 0) - DBL_MANT_DIG - skipped)};
    return view.bits;
}

#define LANE(name, traits, ...)                                                           \
    static uint64_t compute_##name(Lane *lane)                                            \
    {                                                                                     \
        UNUSED int64_t a = (int64_t)lane->a, b = (int64_t)lane->b, c = (int64_t)lane->c;  \
        UNUSED int64_t sa = (int32_t)a, sb = (int32_t)b;                                  \
        UNUSED float x = as_float(lane->a), y = as_float(lane->b), z = as_float(lane->c); \
        return (uint64_t)(__VA_ARGS__);                                                   \
    }
#include "sim/wave/each_lane.def"

static const LaneSemantics rows[] = {
#define LANE(name, traits, ...) {OP_##name, traits, compute_##name},
#include "sim/wave/each_lane.def" // NOLINT(readability-duplicate-include)
};

const LaneSemantics *lane_semantics(unsigned op)
{
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (rows[i].op == op)
            return &rows[i];
    return NULL;
}

/* Dwords `first` and `first` + 1 of a source, as far as it has them. */
static uint64_t read_lane(Wave *wave, const Op *op, unsigned i, unsigned first, unsigned lane)
{
    const Vreg *registers = vreg_at(wave, op->src[i].at);
    uint64_t value = 0;
    for (unsigned dword = first; dword < MIN_OF(op->src[i].bits, first + 2); dword++)
        value |= (uint64_t)registers[dword].u32[lane] << (dword - first) * 32;
    return value;
}

Op *run_each_lane(Wave *wave, Op *op)
{
    const LaneSemantics *semantics = op->table;
    const Inst *inst = op->inst;
    Vreg *result = vreg_at(wave, op->dst);
    uint64_t flags = 0;
    FOR_EACH_BIT(i, wave_exec(wave)) {
        Lane lane = {.a = read_lane(wave, op, 0, 0, i),
                     .b = read_lane(wave, op, 1, 0, i),
                     .c = read_lane(wave, op, 2, 0, i),
                     .c_high = read_lane(wave, op, 2, 2, i),
                     .flag = wave_pair(wave, op->aux) >> i & 1,
                     .clamp = inst->clamp && target_has(&wave->engine->target, FEATURE_INT_CLAMP),
                     .a_negated = inst->src[0].neg,
                     .b_negated = inst->src[1].neg};
        uint64_t low = semantics->compute(&lane);
        for (unsigned dword = 0; dword < inst->dst[0].dwords; dword++)
            result[dword].u32[i] =
                (uint32_t)((dword < 2 ? low : lane.result_high) >> dword % 2 * 32);
        flags |= (uint64_t)lane.flag << i;
    }
    if (inst->dst[1].type == TYPE_MASK)
        wave_set_pair(wave, op->sdst, flags);
    return op_next(wave, op);
}
