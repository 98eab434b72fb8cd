/* Random operands: floats against MPFR, and the narrow integers against the wide ones. */
#include "core/random.h"
#include "frontend/interp/value/format.h"
#include "tests/frontend/interp/probe.h"

#include <inttypes.h>
#include <math.h>
#include <mpfr.h>

enum { ROUNDS = 24, SLOT = 8, RESULT_SLOT = 3, LANE_BYTES = 64 };

static const struct {
    Format format;
    const char *type, *suffix;
    long least, most; /* MPFR's exponents */
} FORMATS[] = {
    {FORMAT_HALF, "half", "f16", -23, 16},
    {FORMAT_BFLOAT, "bfloat", "bf16", -132, 128},
    {FORMAT_SINGLE, "float", "f32", -148, 128},
    {FORMAT_DOUBLE, "double", "f64", -1073, 1024},
};

typedef enum {
    ADD,
    MULTIPLY,
    DIVIDE,
    REMAINDER,
    ROOT,
    FUSED,
    FROM_DOUBLE,
    FROM_INTEGER,
    KINDS
} Kind;

/* `$` stands for the type and `#` for its suffix. */
static const char *const FLOAT_BODIES[KINDS] = {
    "%r = fadd $ %a, %b",
    "%r = fmul $ %a, %b",
    "%r = fdiv $ %a, %b",
    "%r = frem $ %a, %b",
    "%r = call $ @llvm.sqrt.#($ %a)",
    "%r = call $ @llvm.fma.#($ %a, $ %b, $ %c)",
    ("%d = load double, ptr addrspace(1) %pa\n"
     "%r = call $ @llvm.fptrunc.round.#.f64(double %d, metadata !\"round.tonearest\")"),
    "%i = load i64, ptr addrspace(1) %pa\n%r = sitofp i64 %i to $",
};

/* Each lane has three operands and then its results, in slots of 8 bytes. */
static void prepare(Probe *probe, const char *body, const char *type, const char *suffix)
{
    Text pattern = {0}, text = {0};
    text_add(&pattern, "%pa = getelementptr [64 x i8], ptr addrspace(1) %out, i32 %id\n"
                       "%pb = getelementptr i8, ptr addrspace(1) %pa, i32 8\n"
                       "%pc = getelementptr i8, ptr addrspace(1) %pa, i32 16\n"
                       "%pr = getelementptr i8, ptr addrspace(1) %pa, i32 24\n"
                       "%a = load $, ptr addrspace(1) %pa\n%b = load $, ptr addrspace(1) %pb\n"
                       "%c = load $, ptr addrspace(1) %pc\n");
    text_printf(&pattern, "%s\nstore $ %%r, ptr addrspace(1) %%pr", body);
    for (const char *at = pattern.data; *at; at++) {
        if (*at == '$' || *at == '#')
            text_add(&text, *at == '$' ? type : suffix);
        else
            text_add_char(&text, *at);
    }
    probe_prepare(probe, text.data, WAVE_LANES);
    text_free(&pattern);
    text_free(&text);
}

static uint64_t slot(const Probe *probe, unsigned lane, unsigned index, unsigned width)
{
    return probe_value(probe, lane * LANE_BYTES + index * SLOT, SLOT) & low_bits(width);
}

/* Runs of ones and zeros make ties and carries likely. */
static uint64_t awkward_bits(Random *random, unsigned width)
{
    uint64_t bits = random_bits(random), run = low_bits((unsigned)random_below(random, width + 1));
    switch (random_below(random, 4)) {
    case 0: return bits & ~run & low_bits(width);
    case 1: return (bits | run) & low_bits(width);
    case 2: return bits & run;
    default: return bits & low_bits(width);
    }
}

static void run_on_random(Probe *probe, Random *random, unsigned width, bool track)
{
    for (unsigned offset = 0; offset < PROBE_BYTES; offset += SLOT)
        memcpy(probe->out->bytes + offset, &(uint64_t){awkward_bits(random, width)}, SLOT);
    probe_start(probe, &(InterpOptions){.track = track});
    const InterpResult *result = interp_run(probe->run);
    EXPECT(result->outcome == INTERP_DONE, "%s", result->finding.message);
}

static double oracle(Kind kind, size_t format_index, const uint64_t *in)
{
    Format format = FORMATS[format_index].format;
    mpfr_t x, y, z, r;
    mpfr_inits2(64, x, y, z, NULL);
    mpfr_init2(r, format_fraction_bits(format) + 1);
    mpfr_set_d(x, format_value(kind == FROM_DOUBLE ? FORMAT_DOUBLE : format, in[0]), MPFR_RNDN);
    mpfr_set_d(y, format_value(format, in[1]), MPFR_RNDN);
    mpfr_set_d(z, format_value(format, in[2]), MPFR_RNDN);
    int error = kind == ADD           ? mpfr_add(r, x, y, MPFR_RNDN)
                : kind == MULTIPLY    ? mpfr_mul(r, x, y, MPFR_RNDN)
                : kind == DIVIDE      ? mpfr_div(r, x, y, MPFR_RNDN)
                : kind == REMAINDER   ? mpfr_fmod(r, x, y, MPFR_RNDN)
                : kind == ROOT        ? mpfr_sqrt(r, x, MPFR_RNDN)
                : kind == FUSED       ? mpfr_fma(r, x, y, z, MPFR_RNDN)
                : kind == FROM_DOUBLE ? mpfr_set(r, x, MPFR_RNDN)
                                      : mpfr_set_si(r, (int64_t)in[0], MPFR_RNDN);
    mpfr_exp_t least = mpfr_get_emin(), most = mpfr_get_emax();
    mpfr_set_emin(FORMATS[format_index].least);
    mpfr_set_emax(FORMATS[format_index].most);
    mpfr_subnormalize(r, mpfr_check_range(r, error, MPFR_RNDN), MPFR_RNDN);
    double result = mpfr_get_d(r, MPFR_RNDN);
    mpfr_set_emin(least);
    mpfr_set_emax(most);
    mpfr_clears(x, y, z, r, NULL);
    return result;
}

TEST_ROWS(floats_are_correctly_rounded, COUNT_OF(FORMATS) * KINDS)
{
    size_t which = (size_t)row / KINDS;
    Kind kind = (Kind)(row % KINDS);
    Format format = FORMATS[which].format;
    unsigned width = kind >= FROM_DOUBLE ? 64 : format_width(format);
    Probe probe;
    prepare(&probe, FLOAT_BODIES[kind], FORMATS[which].type, FORMATS[which].suffix);
    Random random = {(uint64_t)row};
    for (unsigned round = 0; round < ROUNDS; round++) {
        run_on_random(&probe, &random, width, round % 2);
        for (unsigned lane = 0; lane < WAVE_LANES; lane++) {
            uint64_t in[] = {slot(&probe, lane, 0, width), slot(&probe, lane, 1, width),
                             slot(&probe, lane, 2, width)};
            double expected = oracle(kind, which, in);
            double actual =
                format_value(format, slot(&probe, lane, RESULT_SLOT, format_width(format)));
            EXPECT(isnan(expected) ? isnan(actual)
                                   : bits_of_double(expected) == bits_of_double(actual),
                   "%s of %" PRIx64 ", %" PRIx64 ", %" PRIx64 ": %a, not %a", FLOAT_BODIES[kind],
                   in[0], in[1], in[2], actual, expected);
        }
    }
    probe_free(&probe);
}

/* Each pair computes the same, once in 64 bits and once in GMP: at the top of 128 bits or extended
 * to them. */
#define RAISED                                               \
    "%xa = zext i64 %a to i128\n%xb = zext i64 %b to i128\n" \
    "%ha = shl i128 %xa, 64\n%hb = shl i128 %xb, 64\n"
#define LOWERED "\n%l = lshr i128 %w, 64\n%r = trunc i128 %l to i64"
#define BOTH(text)                                                               \
    {                                                                            \
        "%r = " text " i64 %a, %b", RAISED "%w = " text " i128 %ha, %hb" LOWERED \
    }
#define CALLS(name)                                                                 \
    {                                                                               \
        "%r = call i64 @llvm." name ".i64(i64 %a, i64 %b)",                         \
            RAISED "%w = call i128 @llvm." name ".i128(i128 %ha, i128 %hb)" LOWERED \
    }
#define SHIFT(text)                                                            \
    {                                                                          \
        "%s = and i64 %b, 63\n%r = " text " i64 %a, %s",                       \
            RAISED "%s = and i128 %xb, 63\n%w = " text " i128 %ha, %s" LOWERED \
    }
#define DIVISION(text, extend)                                              \
    {                                                                       \
        "%h = and i64 %b, -4\n%d = or i64 %h, 1\n%r = " text " i64 %a, %d", \
            "%h = and i64 %b, -4\n%d = or i64 %h, 1\n%xa = " extend         \
            " i64 %a to i128\n%xd = " extend " i64 %d to i128\n%w = " text  \
            " i128 %xa, %xd\n%r = trunc i128 %w to i64"                     \
    }

/* clang-format off */
static const char *const INTEGER_PAIRS[][2] = {
    BOTH("add nsw"), BOTH("add nuw"), BOTH("sub nsw"), BOTH("sub nuw"), BOTH("or disjoint"),
    CALLS("sadd.sat"), CALLS("uadd.sat"), CALLS("ssub.sat"), CALLS("usub.sat"), CALLS("smax"),
    CALLS("umin"), SHIFT("shl nsw"), SHIFT("shl nuw"), SHIFT("ashr"), SHIFT("lshr"),
    DIVISION("sdiv", "sext"), DIVISION("srem", "sext"), DIVISION("udiv exact", "zext"),
    {"%r = mul nsw i64 %a, %b",
     RAISED "%sb = sext i64 %b to i128\n%w = mul nsw i128 %ha, %sb" LOWERED},
    {"%r = mul nuw i64 %a, %b", RAISED "%w = mul nuw i128 %ha, %xb" LOWERED},
    {"%r = call i64 @llvm.bswap.i64(i64 %a)", RAISED "%w = call i128 @llvm.bswap.i128(i128 %xa)" LOWERED},
    {"%r = call i64 @llvm.bitreverse.i64(i64 %a)",
     RAISED "%w = call i128 @llvm.bitreverse.i128(i128 %xa)" LOWERED},
    {"%r = call i64 @llvm.ctlz.i64(i64 %a, i1 true)",
     RAISED "%w = call i128 @llvm.ctlz.i128(i128 %ha, i1 true)\n%r = trunc i128 %w to i64"},
    {"%r = call i64 @llvm.fshl.i64(i64 %a, i64 %b, i64 %c)",
     RAISED "%m = and i64 %c, 63\n%s = zext i64 %m to i128\n%j = or i128 %ha, %xb\n"
     "%w = call i128 @llvm.fshl.i128(i128 %j, i128 0, i128 %s)" LOWERED},
};
/* clang-format on */

TEST_ROWS(narrow_and_wide_integers_agree, COUNT_OF(INTEGER_PAIRS))
{
    Probe probes[2];
    Random randoms[] = {{(uint64_t)row}, {(uint64_t)row}};
    for (unsigned i = 0; i < 2; i++)
        prepare(&probes[i], INTEGER_PAIRS[row][i], "i64", "i64");
    for (unsigned round = 0; round < ROUNDS / 4; round++) {
        for (unsigned i = 0; i < 2; i++)
            run_on_random(&probes[i], &randoms[i], 64, true);
        for (unsigned i = 0; i < 2; i++) {
            InterpComparison comparison;
            EXPECT(interp_refines(probes[i].run, probes[i].out, probes[!i].run, probes[!i].out,
                                  &comparison) &&
                       !comparison.looser,
                   "%s: %" PRIx64 " where %s is allowed", INTEGER_PAIRS[row][0], comparison.actual,
                   comparison.allowed);
        }
    }
    for (unsigned i = 0; i < 2; i++)
        probe_free(&probes[i]);
}
