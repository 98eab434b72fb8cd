/* Floating point against MPFR, on boundary and random values, in every mode. */
#include "core/random.h"
#include "tests/sim/wave/rig.h"

#include <inttypes.h>
#include <math.h>
#include <mpfr.h>

typedef struct {
    unsigned bits, fraction_bits; /* an integer has no fraction */
    bool is_signed;
} Number;

static const Number f16 = {16, 10, true}, f32 = {32, 23, true}, f64 = {64, 52, true};
static const Number i32 = {32, 0, true}, u32 = {32, 0, false}, i16 = {16, 0, true},
                    u16 = {16, 0, false};

static int bias(const Number *type)
{
    return (1 << (type->bits - type->fraction_bits - 2)) - 1;
}

static double flushed(const Number *type, double value)
{
    return fabs(value) < ldexp(1, 1 - bias(type)) ? copysign(0, value) : value;
}

static double decode(const Number *type, uint64_t bits)
{
    bits &= low_bits(type->bits);
    bool negative = type->is_signed && bits >> (type->bits - 1);
    if (!type->fraction_bits)
        return (double)bits - (negative ? ldexp(1, (int)type->bits) : 0);
    uint64_t fraction = bits & low_bits(type->fraction_bits);
    int exponent = (int)(bits >> type->fraction_bits) & (2 * bias(type) + 1);
    double size = ldexp((double)(fraction | (uint64_t)(exponent != 0) << type->fraction_bits),
                        MAX_OF(exponent, 1) - bias(type) - (int)type->fraction_bits);
    if (exponent == 2 * bias(type) + 1)
        size = fraction ? NAN : INFINITY;
    return negative ? -size : size;
}

static uint64_t random_operand(const Number *type, Random *random)
{
    uint64_t bits = random_bits(random), few = bits >> random_below(random, 64);
    if (!type->fraction_bits)
        return random_chance(random, 50) ? few : -(few % 2300);
    uint64_t top = 2 * (uint64_t)bias(type) + 1, middle = top / 2;
    uint64_t fractions[] = {0,  1, UINT64_MAX, bits, bits, bits, bits << random_below(random, 56),
                            few};
    uint64_t exponents[] = {0,
                            1,
                            top,
                            top - 1,
                            middle,
                            middle + few % 12,
                            middle - few % 12,
                            middle + type->fraction_bits,
                            middle + 31,
                            bits >> 52,
                            bits >> 52};
    return (RANDOM_PICK(random, fractions) & low_bits(type->fraction_bits)) |
           (RANDOM_PICK(random, exponents) & top) << type->fraction_bits |
           (random_bits(random) & 1) << (type->bits - 1);
}

typedef enum {
    ADD,
    SUBTRACT,
    MULTIPLY,
    FUSED,
    UNFUSED,
    RESCALED,
    DIVIDE,
    SCALE,
    CONVERT,
    FLOOR,
    CEILING,
    TRUNCATE,
    NEAREST,
    RECIPROCAL,
    ROOT,
    INVERSE_ROOT,
    EXP2,
    LOG2,
    SINE,
    COSINE,
} Function;

static int evaluate(Function function, mpfr_t result, mpfr_t in[3], mpfr_rnd_t rounding)
{
    switch (function) {
    case ADD: return mpfr_add(result, in[0], in[1], rounding);
    case SUBTRACT: return mpfr_sub(result, in[0], in[1], rounding);
    case MULTIPLY: return mpfr_mul(result, in[0], in[1], rounding);
    case RESCALED:
    case FUSED: return mpfr_fma(result, in[0], in[1], in[2], rounding);
    case DIVIDE: return mpfr_div(result, in[0], in[1], rounding);
    case SCALE: return mpfr_mul_2si(result, in[0], mpfr_get_si(in[1], rounding), rounding);
    case FLOOR: return mpfr_rint_floor(result, in[0], rounding);
    case CEILING: return mpfr_rint_ceil(result, in[0], rounding);
    case TRUNCATE: return mpfr_rint_trunc(result, in[0], rounding);
    case NEAREST: return mpfr_rint_roundeven(result, in[0], rounding);
    case RECIPROCAL: return mpfr_ui_div(result, 1, in[0], rounding);
    case ROOT: return mpfr_sqrt(result, in[0], rounding);
    case INVERSE_ROOT:
        return mpfr_zero_p(in[0]) ? mpfr_ui_div(result, 1, in[0], rounding)
                                  : mpfr_rec_sqrt(result, in[0], rounding);
    case EXP2: return mpfr_exp2(result, in[0], rounding);
    case LOG2: return mpfr_log2(result, in[0], rounding);
    case SINE: return mpfr_sinu(result, in[0], 1, rounding);
    case COSINE: return mpfr_cosu(result, in[0], 1, rounding);
    default: return mpfr_set(result, in[0], rounding);
    }
}

static double expected(Function function, const Number *type, const double in[3],
                       mpfr_rnd_t rounding)
{
    if (!type->fraction_bits) {
        double end = ldexp(1, (int)type->bits - type->is_signed);
        return isnan(in[0]) ? 0
                            : trunc(fmin(fmax(in[0], type->is_signed ? -end : 0), end - 1)) + 0.0;
    }
    if (function == UNFUSED) {
        double product = flushed(type, expected(MULTIPLY, type, in, rounding));
        return expected(ADD, type, (double[]){product, in[2], 0}, rounding);
    }
    mpfr_t sources[3], result;
    for (unsigned i = 0; i < 3; i++) {
        mpfr_init2(sources[i], 53);
        mpfr_set_d(sources[i], in[i], MPFR_RNDN);
    }
    mpfr_init2(result, type->fraction_bits + 1);
    int direction = evaluate(function, result, sources, rounding);
    if (function == RESCALED)
        mpfr_mul_2si(result, result, (fabs(in[2]) >= 2 ? 2 : -2) * (long)type->bits, MPFR_RNDN);
    mpfr_exp_t least = mpfr_get_emin(), most = mpfr_get_emax();
    mpfr_set_emin(2 - bias(type) - (int)type->fraction_bits);
    mpfr_set_emax(bias(type) + 1);
    mpfr_subnormalize(result, mpfr_check_range(result, direction, rounding), rounding);
    mpfr_set_emin(least);
    mpfr_set_emax(most);
    double value = mpfr_get_d(result, MPFR_RNDN);
    mpfr_clears(result, sources[0], sources[1], sources[2], NULL);
    return value;
}

typedef enum {
    EVERY_MODE,
    TO_NEAREST, /* in every rounding mode */
    WITHIN_ULP, /* one of the two neighbours of the exact value */
    ESTIMATE,   /* within 2^29 ulp, and with no more bits than that needs */
    IEEE_ONLY,  /* a sequence, meant for the default mode */
} Accuracy;

/* The sources are in v2, v4 and v6, and the result in v0. */
static const struct {
    const char *code;
    Function function;
    const Number *result, *source, *second;
    Accuracy accuracy;
    bool flushes;
} cases[] = {
#define EACH_WIDTH(name, narrow, wide, function, accuracy)                      \
    {name "_f16 v0, " narrow, function, &f16, &f16, &f16, accuracy, false},     \
        {name "_f32 v0, " narrow, function, &f32, &f32, &f32, accuracy, false}, \
    {                                                                           \
        name "_f64 v[0:1], " wide, function, &f64, &f64, &f64, accuracy, false  \
    }
#define APPROXIMATION(name, function, accuracy)                                 \
    {name "_f16 v0, v2", function, &f16, &f16, &f16, accuracy, false},          \
        {name "_f32 v0, v2", function, &f32, &f32, &f32, accuracy, true},       \
    {                                                                           \
        name "_f64 v[0:1], v[2:3]", function, &f64, &f64, &f64, ESTIMATE, false \
    }
#define CONVERSION(code, to, from)                          \
    {                                                       \
        code, CONVERT, &to, &from, &from, EVERY_MODE, false \
    }
    EACH_WIDTH("v_add", "v2, v4", "v[2:3], v[4:5]", ADD, EVERY_MODE),
    EACH_WIDTH("v_mul", "v2, v4", "v[2:3], v[4:5]", MULTIPLY, EVERY_MODE),
    EACH_WIDTH("v_fma", "v2, v4, v6", "v[2:3], v[4:5], v[6:7]", FUSED, EVERY_MODE),
    EACH_WIDTH("v_floor", "v2", "v[2:3]", FLOOR, EVERY_MODE),
    EACH_WIDTH("v_ceil", "v2", "v[2:3]", CEILING, EVERY_MODE),
    EACH_WIDTH("v_trunc", "v2", "v[2:3]", TRUNCATE, EVERY_MODE),
    EACH_WIDTH("v_rndne", "v2", "v[2:3]", NEAREST, EVERY_MODE),
    APPROXIMATION("v_rcp", RECIPROCAL, TO_NEAREST),
    APPROXIMATION("v_sqrt", ROOT, TO_NEAREST),
    APPROXIMATION("v_rsq", INVERSE_ROOT, WITHIN_ULP),
    {"v_sub_f16 v0, v2, v4", SUBTRACT, &f16, &f16, &f16, EVERY_MODE, false},
    {"v_subrev_f32 v0, v4, v2", SUBTRACT, &f32, &f32, &f32, EVERY_MODE, false},
    {"v_mad_f16 v0, v2, v4, v6", UNFUSED, &f16, &f16, &f16, EVERY_MODE, true},
    {"v_mad_f32 v0, v2, v4, v6", UNFUSED, &f32, &f32, &f32, EVERY_MODE, true},
    {"s_mov_b64 vcc, -1; v_div_fmas_f32 v0, v2, v4, v6", RESCALED, &f32, &f32, &f32, EVERY_MODE,
     false},
    {"s_mov_b64 vcc, -1; v_div_fmas_f64 v[0:1], v[2:3], v[4:5], v[6:7]", RESCALED, &f64, &f64, &f64,
     EVERY_MODE, false},
    {"v_ldexp_f16 v0, v2, v4", SCALE, &f16, &f16, &i16, EVERY_MODE, false},
    {"v_ldexp_f32 v0, v2, v4", SCALE, &f32, &f32, &i32, EVERY_MODE, false},
    {"v_ldexp_f64 v[0:1], v[2:3], v4", SCALE, &f64, &f64, &i32, EVERY_MODE, false},
    {"v_exp_f16 v0, v2", EXP2, &f16, &f16, &f16, WITHIN_ULP, false},
    {"v_exp_f32 v0, v2", EXP2, &f32, &f32, &f32, WITHIN_ULP, true},
    {"v_log_f16 v0, v2", LOG2, &f16, &f16, &f16, WITHIN_ULP, false},
    {"v_log_f32 v0, v2", LOG2, &f32, &f32, &f32, WITHIN_ULP, true},
    {"v_sin_f32 v0, v2", SINE, &f32, &f32, &f32, WITHIN_ULP, false},
    {"v_cos_f32 v0, v2", COSINE, &f32, &f32, &f32, WITHIN_ULP, false},
    CONVERSION("v_cvt_f16_f32 v0, v2", f16, f32),
    CONVERSION("v_cvt_f32_f16 v0, v2", f32, f16),
    CONVERSION("v_cvt_f32_f64 v0, v[2:3]", f32, f64),
    CONVERSION("v_cvt_f64_f32 v[0:1], v2", f64, f32),
    CONVERSION("v_cvt_f16_i16 v0, v2", f16, i16),
    CONVERSION("v_cvt_f16_u16 v0, v2", f16, u16),
    CONVERSION("v_cvt_f32_i32 v0, v2", f32, i32),
    CONVERSION("v_cvt_f32_u32 v0, v2", f32, u32),
    CONVERSION("v_cvt_f64_i32 v[0:1], v2", f64, i32),
    CONVERSION("v_cvt_f64_u32 v[0:1], v2", f64, u32),
    CONVERSION("v_cvt_i16_f16 v0, v2", i16, f16),
    CONVERSION("v_cvt_u16_f16 v0, v2", u16, f16),
    CONVERSION("v_cvt_i32_f32 v0, v2", i32, f32),
    CONVERSION("v_cvt_u32_f32 v0, v2", u32, f32),
    CONVERSION("v_cvt_i32_f64 v0, v[2:3]", i32, f64),
    CONVERSION("v_cvt_u32_f64 v0, v[2:3]", u32, f64),
    {"v_div_scale_f32 v8, vcc, v4, v4, v2; v_rcp_f32 v9, v8; v_div_scale_f32 v10, vcc, v2, v4, v2;"
     "v_fma_f32 v11, -v8, v9, 1.0; v_fma_f32 v9, v11, v9, v9; v_mul_f32 v11, v10, v9;"
     "v_fma_f32 v12, -v8, v11, v10; v_fma_f32 v11, v12, v9, v11; v_fma_f32 v8, -v8, v11, v10;"
     "v_div_fmas_f32 v8, v8, v9, v11; v_div_fixup_f32 v0, v8, v4, v2",
     DIVIDE, &f32, &f32, &f32, IEEE_ONLY, false},
    {"v_div_scale_f64 v[8:9], vcc, v[4:5], v[4:5], v[2:3]; v_rcp_f64 v[10:11], v[8:9];"
     "v_fma_f64 v[12:13], -v[8:9], v[10:11], 1.0; v_fma_f64 v[10:11], v[10:11], v[12:13], v[10:11];"
     "v_fma_f64 v[12:13], -v[8:9], v[10:11], 1.0; v_fma_f64 v[10:11], v[10:11], v[12:13], v[10:11];"
     "v_div_scale_f64 v[12:13], vcc, v[2:3], v[4:5], v[2:3]; v_mul_f64 v[14:15], v[12:13], "
     "v[10:11];"
     "v_fma_f64 v[8:9], -v[8:9], v[14:15], v[12:13];"
     "v_div_fmas_f64 v[8:9], v[8:9], v[10:11], v[14:15];"
     "v_div_fixup_f64 v[0:1], v[8:9], v[4:5], v[2:3]",
     DIVIDE, &f64, &f64, &f64, IEEE_ONLY, false},
    {"s_mov_b32 s0, 0; s_brev_b32 s1, 8; v_cmp_gt_f64 vcc, s[0:1], v[2:3]; v_cndmask_b32 v4, 0, 1, "
     "vcc;"
     "v_lshlrev_b32 v5, 8, v4; v_ldexp_f64 v[6:7], v[2:3], v5; v_rsq_f64 v[8:9], v[6:7];"
     "v_mul_f64 v[0:1], v[6:7], v[8:9]; v_mul_f64 v[8:9], v[8:9], 0.5;"
     "v_fma_f64 v[10:11], -v[8:9], v[0:1], 0.5; v_fma_f64 v[0:1], v[0:1], v[10:11], v[0:1];"
     "v_fma_f64 v[8:9], v[8:9], v[10:11], v[8:9];"
     "v_fma_f64 v[10:11], -v[0:1], v[0:1], v[6:7]; v_fma_f64 v[0:1], v[10:11], v[8:9], v[0:1];"
     "v_fma_f64 v[10:11], -v[0:1], v[0:1], v[6:7]; v_fma_f64 v[0:1], v[10:11], v[8:9], v[0:1];"
     "v_mul_i32_i24 v5, -128, v4; v_ldexp_f64 v[0:1], v[0:1], v5; s_movk_i32 s2, 0x260;"
     "v_cmp_class_f64_e64 vcc, v[6:7], s2; v_cndmask_b32 v0, v0, v6, vcc;"
     "v_cndmask_b32 v1, v1, v7, vcc",
     ROOT, &f64, &f64, &f64, IEEE_ONLY, false},
};

static unsigned mode_field(uint32_t mode, const Number *type, unsigned f32_shift)
{
    return mode >> (f32_shift + (type == &f32 ? 0 : 2)) & 3;
}

static double as_mode_says(int row, uint32_t mode, const Number *type, double value, bool output)
{
    bool keeps = mode_field(mode, type, MODE_DENORMAL_F32_SHIFT) >> output & 1;
    keeps |= cases[row].function == RESCALED && !output;
    return !type->fraction_bits || (keeps && !cases[row].flushes) ? value : flushed(type, value);
}

static bool agrees(int row, uint32_t mode, const double in[3], mpfr_rnd_t rounding, double got)
{
    double want = expected(cases[row].function, cases[row].result, in, rounding);
    want = as_mode_says(row, mode, cases[row].result, want, true);
    if (cases[row].accuracy == ESTIMATE && isfinite(want) && want != 0) {
        double step = ldexp(1, MAX_OF(ilogb(want), 1 - bias(&f64)) - (int)f64.fraction_bits + 29);
        return fabs(got - want) < step && fmod(fabs(got), step) <= ldexp(step, -29);
    }
    bool any_zero = cases[row].function == SINE;
    return isnan(want) ? isnan(got) : got == want && (any_zero || !signbit(got) == !signbit(want));
}

static uint64_t lane_pair(const Wave *wave, unsigned vgpr, unsigned lane)
{
    return wave->vgpr[vgpr].u32[lane] | (uint64_t)wave->vgpr[vgpr + 1].u32[lane] << 32;
}

static void check_lane(int row, const Wave *wave, unsigned lane)
{
    static const mpfr_rnd_t roundings[] = {MPFR_RNDN, MPFR_RNDU, MPFR_RNDD, MPFR_RNDZ};
    uint32_t mode = wave->mode;
    double in[3], got = decode(cases[row].result, lane_pair(wave, 0, lane));
    for (unsigned i = 0; i < 3; i++) {
        const Number *type = i == 1 ? cases[row].second : cases[row].source;
        in[i] =
            as_mode_says(row, mode, type, decode(type, lane_pair(wave, 2 + 2 * i, lane)), false);
    }
    mpfr_rnd_t rounding = roundings[mode_field(mode, cases[row].result, MODE_ROUND_F32_SHIFT)];
    bool right =
        cases[row].accuracy == WITHIN_ULP
            ? agrees(row, mode, in, MPFR_RNDD, got) || agrees(row, mode, in, MPFR_RNDU, got)
            : agrees(row, mode, in, cases[row].accuracy != EVERY_MODE ? MPFR_RNDN : rounding, got);
    EXPECT(right, "%.40s in mode 0x%" PRIx32 " gave %a for %a, %a, %a", cases[row].code, mode, got,
           in[0], in[1], in[2]);
}

enum { MODES = 16, ROUNDS_PER_HOST = 3 * MODES };

static void check_case(int row, const char *target)
{
    Random random = {(uint64_t)row};
    FOR_EACH_HOST_PATH(path) {
        Rig rig;
        rig_open(&rig, target, cases[row].code, path);
        for (unsigned round = 0; round < ROUNDS_PER_HOST; round++) {
            /* The result's format goes through its modes, and the other takes any. */
            unsigned own = (round & 3) | (round >> 2 & 3) << 4, other = random_bits(&random) & 0x33;
            unsigned fields = cases[row].result == &f32 ? own | other << 2 : own << 2 | other;
            rig.wave->mode = cases[row].accuracy == IEEE_ONLY ? RIG_MODE : MODE_IEEE | fields;
            for (unsigned i = 0; i < 3 * WAVE_LANES; i++) {
                unsigned source = i / WAVE_LANES, lane = i % WAVE_LANES;
                uint64_t bits =
                    random_operand(source == 1 ? cases[row].second : cases[row].source, &random);
                rig.wave->vgpr[2 + 2 * source].u32[lane] = (uint32_t)bits;
                rig.wave->vgpr[3 + 2 * source].u32[lane] = (uint32_t)(bits >> 32);
            }
            EXPECT(rig_run(&rig) == WAVE_ENDED, "%s did not end", cases[row].code);
            for (unsigned lane = 0; lane < WAVE_LANES; lane++)
                check_lane(row, rig.wave, lane);
        }
        rig_close(&rig);
    }
    mpfr_free_cache();
}

/* The compiler's sequences must also hold with the measured estimates and scaling. */
TEST_ROWS(agrees_with_mpfr, COUNT_OF(cases))
{
    check_case(row, "gfx900");
    if (cases[row].accuracy == IEEE_ONLY)
        check_case(row, "gfx1100w64");
}
