/*
 * WMMA, SWMMAC and the dot products of gfx11 and gfx12, against dot_rules.c. tests/isa/matrix.c
 * pins the layouts.
 */
#include "isa/matrix.h"
#include "tests/sim/wave/dot_rules.h"
#include "tests/sim/wave/elements.h"
#include "tests/sim/wave/rig.h"

enum { A = REG_VGPR, B = A + 8, C = B + 8, D = C + 8, INDICES = D + 8, REGISTERS = 33, KINDS = 6 };

static const struct {
    const char *chip;
    unsigned lanes;
} setups[] = {{"gfx1100", 32}, {"gfx1100", 64}, {"gfx1200", 32}, {"gfx1200", 64}};

typedef struct {
    Target target;
    Inst inst;
    DotRules rules;
    Vreg before[REGISTERS], after[REGISTERS];
} Trial;

static uint32_t item_of(const Vreg *registers, unsigned code, MatrixPlace place, Element element)
{
    unsigned bits = element_formats[element].bits, at = place.item * bits;
    return registers[code - REG_VGPR + at / 32].u32[place.lane] >> at % 32 &
           (uint32_t)low_bits(bits);
}

/* Exponents close together, far apart, near both ends of f16 and of f32, and with wild values. */
static void fill_registers(Trial *trial, unsigned kind, Random *random)
{
    static const struct {
        int centre, spread;
        unsigned percent_wild;
    } kinds[KINDS] = {{0, 2, 0}, {0, 14, 0}, {-10, 5, 0}, {-66, 6, 0}, {6, 2, 1}, {62, 3, 4}};
    for (unsigned code = A; code <= INDICES; code++) {
        Element element = code < B         ? trial->rules.a
                          : code < C       ? trial->rules.b
                          : code < INDICES ? trial->rules.result
                                           : ELEMENT_I8;
        for (unsigned lane = 0; lane < WAVE_LANES; lane++) {
            uint32_t dword = 0;
            for (unsigned at = 0; at < 32; at += element_formats[element].bits) {
                uint64_t bits =
                    random_element(random, element, kinds[kind].centre * (code < C ? 1 : 2),
                                   kinds[kind].spread, kinds[kind].percent_wild);
                if (random_chance(random, 10))
                    bits &= UINT64_C(1) << (element_formats[element].bits - 1);
                dword |= (uint32_t)bits << at;
            }
            bool is_near_limit = element == ELEMENT_I32 && random_chance(random, 50);
            trial->before[code - A].u32[lane] =
                is_near_limit ? dword % 512 + (INT32_MAX - 256) : dword;
        }
    }
}

/* Neither the host nor MODE's rounding and denormals matter, nor EXEC to a matrix instruction. */
static void run_trial(Trial *trial)
{
    uint64_t all = low_bits(target_wave_lanes(&trial->target));
    for (unsigned i = 0; i < 2; i++) {
        Rig rig;
        rig_open_inst(&rig, &trial->target, &trial->inst, i ? best_host_path() : HOST_BASELINE);
        memcpy(rig.wave->vgpr, trial->before, sizeof trial->before);
        rig.wave->mode = (i ? 0x0f : 0xf0) | (trial->rules.saturates ? MODE_FP16_OVERFLOW : 0);
        wave_set_pair(rig.wave, SLOT_EXEC, i && isa_is_matrix(&trial->inst) ? 0 : all);
        if (rig_run(&rig) != WAVE_ENDED)
            rig_fail(&rig, "the wave did not end");
        if (i && memcmp(trial->after[0].u32, rig.wave->vgpr[0].u32, sizeof trial->after) != 0)
            rig_fail(&rig, "the result depends on EXEC, MODE or the host");
        memcpy(trial->after, rig.wave->vgpr, sizeof trial->after);
        rig_close(&rig);
    }
}

static void choose_product(Trial *trial, Opcode op, Random *random)
{
    Inst *inst = &trial->inst;
    for (unsigned attempt = 0;; attempt++) {
        *inst = isa_make(op, FORM_PLAIN);
        bool sparse = isa_row(inst)->variant == VARIANT_SWMMAC;
        inst->dst[0].code = D;
        for (unsigned i = 0; i < 3; i++) {
            inst->src[i].code = (uint16_t)(sparse && i == 2 ? INDICES : A + 8 * i);
            inst->src[i].neg = random_chance(random, 40);
            inst->src[i].neg_hi = random_chance(random, 30);
        }
        inst->op_sel = (uint8_t)(sparse ? random_below(random, 4) : 4 * random_below(random, 2));
        inst->clamp = random_chance(random, 50);
        isa_complete(&trial->target, inst);
        if (isa_check(&trial->target, inst, NULL))
            return;
        EXPECT(attempt < 10000, "no modifiers suit %s", isa_rows[op].name);
    }
}

static uint32_t sign_of(Element element)
{
    return 1u << (element_formats[element].bits - 1);
}

static void read_factors(const Trial *trial, const MatrixShape *shape, unsigned row,
                         unsigned column, uint32_t *a, uint32_t *b)
{
    const Inst *inst = &trial->inst;
    unsigned own_lanes = matrix_place_d(shape, 0, row, 0).lane * trial->rules.is_gfx11;
    for (unsigned i = 0; i < shape->products; i++) {
        MatrixPlace in_a = matrix_place_a(shape, 0, row, i);
        unsigned set_bits = 64 * inst->src[0].dwords / element_formats[shape->a].bits;
        uint32_t index = trial->before[INDICES - A].u32[in_a.lane] >>
                         (inst->op_sel * set_bits + 2 * in_a.item) % 32;
        MatrixPlace in_b =
            matrix_place_b(shape, 0, shape->sparse ? i / 2 * 4 + index % 4 : i, column);
        in_b.lane += own_lanes;
        a[i] = item_of(trial->before, A, in_a, shape->a);
        b[i] = item_of(trial->before, B, in_b, shape->b);
        if (element_formats[shape->a].bits == 16) {
            a[i] ^= (i % 2 ? inst->src[0].neg_hi : inst->src[0].neg) ? 0x8000 : 0;
            b[i] ^= (i % 2 ? inst->src[1].neg_hi : inst->src[1].neg) ? 0x8000 : 0;
        }
    }
}

static int64_t integer_of(uint32_t code, unsigned bits, bool is_signed)
{
    return (int64_t)code - (is_signed && code >> (bits - 1) ? INT64_C(1) << bits : 0);
}

static uint32_t integer_sum(const Trial *trial, const MatrixShape *shape, const uint32_t *a,
                            const uint32_t *b, uint32_t c)
{
    unsigned bits = element_formats[shape->a].bits;
    unsigned step = !trial->rules.is_gfx11 ? shape->products / 2 : bits == 8 ? 2 : 4;
    int64_t sum = (int32_t)c;
    for (unsigned i = 0; i < shape->products; i++) {
        sum += integer_of(a[i], bits, trial->inst.src[0].neg) *
               integer_of(b[i], bits, trial->inst.src[1].neg);
        if (trial->inst.clamp && (i + 1) % step == 0)
            sum = MIN_OF(MAX_OF(sum, INT32_MIN), INT32_MAX);
    }
    return (uint32_t)sum;
}

static uint32_t expected_element(const Trial *trial, const MatrixShape *shape, unsigned row,
                                 unsigned column)
{
    uint32_t a[MATRIX_MOST_K] = {0}, b[MATRIX_MOST_K] = {0};
    read_factors(trial, shape, row, column, a, b);
    uint32_t sum = item_of(trial->before, shape->sparse ? D : C,
                           matrix_place_d(shape, 0, row, column), shape->d);
    if (shape->d == ELEMENT_I32)
        return integer_sum(trial, shape, a, b, sum);
    bool of_halves = element_formats[shape->a].bits == 16;
    sum &= of_halves && trial->inst.src[2].neg_hi ? ~sign_of(shape->d) : UINT32_MAX;
    sum ^= of_halves && trial->inst.src[2].neg ? sign_of(shape->d) : 0;
    unsigned step = trial->rules.is_gfx11 ? 2 : of_halves ? 4 : 8;
    for (unsigned i = 0; i < shape->products; i += step)
        sum = dot_step_by_rules(&trial->rules, a + i, b + i, step, sum);
    return sum;
}

static void check_product(Trial *trial, const MatrixShape *shape)
{
    unsigned bits = element_formats[shape->d].bits;
    for (unsigned i = 0; i < WMMA_SIZE * WMMA_SIZE; i++) {
        unsigned row = i / WMMA_SIZE, column = i % WMMA_SIZE;
        MatrixPlace place = matrix_place_d(shape, 0, row, column);
        uint32_t held = item_of(trial->after, D, place, shape->d);
        uint32_t wanted = i % 3 ? held : expected_element(trial, shape, row, column);
        EXPECT(held == wanted, "%s: D[%u][%u] is 0x%x and not 0x%x", isa_row(&trial->inst)->name,
               row, column, held, wanted);
        trial->after[D - A + place.item * bits / 32].u32[place.lane] ^=
            (held ^ item_of(trial->before, D, place, shape->d)) << place.item * bits % 32;
    }
    EXPECT(!memcmp(trial->after[0].u32, trial->before[0].u32, sizeof trial->before),
           "%s changed more than D", isa_row(&trial->inst)->name);
}

static void open_trial(Trial *trial, int setup)
{
    trial->target = target_with_wave(target_by_name(setups[setup].chip), setups[setup].lanes);
    trial->rules.is_gfx11 = starts_with(setups[setup].chip, "gfx11");
}

TEST_ROWS(every_product_follows_its_chips_rules, COUNT_OF(setups))
{
    static Trial trial;
    Random random = {(uint64_t)row};
    open_trial(&trial, row);
    unsigned forms = 0;
    for (Opcode op = 0; op < OP_COUNT; op++) {
        if (isa_rows[op].variant < VARIANT_WMMA || !isa_available(&trial.target, op))
            continue;
        forms++;
        for (unsigned kind = 0; kind < KINDS; kind++) {
            choose_product(&trial, op, &random);
            MatrixShape shape = matrix_shape(&trial.target, &trial.inst);
            trial.rules = (DotRules){trial.rules.is_gfx11, shape.a, shape.b, shape.d,
                                     random_chance(&random, 50)};
            fill_registers(&trial, kind, &random);
            run_trial(&trial);
            check_product(&trial, &shape);
        }
    }
    ck_assert_uint_eq(forms, trial.rules.is_gfx11 ? 6 : 22);
}

static const struct {
    Opcode op;
    Element a, b, result;
} dots[] = {
    {OP_v_dot2_f32_f16, ELEMENT_F16, ELEMENT_F16, ELEMENT_F32},
    {OP_v_dot2_f32_bf16, ELEMENT_BF16, ELEMENT_BF16, ELEMENT_F32},
    {OP_v_dot2_f16_f16, ELEMENT_F16, ELEMENT_F16, ELEMENT_F16},
    {OP_v_dot2_bf16_bf16, ELEMENT_BF16, ELEMENT_BF16, ELEMENT_BF16},
    {OP_v_dot4_f32_fp8_fp8, ELEMENT_FP8, ELEMENT_FP8, ELEMENT_F32},
    {OP_v_dot4_f32_fp8_bf8, ELEMENT_FP8, ELEMENT_BF8, ELEMENT_F32},
    {OP_v_dot4_f32_bf8_fp8, ELEMENT_BF8, ELEMENT_FP8, ELEMENT_F32},
    {OP_v_dot4_f32_bf8_bf8, ELEMENT_BF8, ELEMENT_BF8, ELEMENT_F32},
};

static void check_dots(const Trial *trial)
{
    const DotRules *rules = &trial->rules;
    unsigned count = 32 / element_formats[rules->a].bits;
    for (unsigned lane = 0; lane < target_wave_lanes(&trial->target); lane++) {
        uint32_t a[4], b[4], c = item_of(trial->before, C, (MatrixPlace){lane, 0}, rules->result);
        for (unsigned i = 0; i < count; i++) {
            a[i] = item_of(trial->before, A, (MatrixPlace){lane, i}, rules->a);
            b[i] = item_of(trial->before, B, (MatrixPlace){lane, i}, rules->b);
        }
        uint32_t held = item_of(trial->after, D, (MatrixPlace){lane, 0}, rules->result);
        uint32_t wanted = dot_step_by_rules(rules, a, b, count, c);
        EXPECT(held == wanted, "%s of 0x%x, 0x%x and 0x%x is 0x%x and not 0x%x",
               isa_row(&trial->inst)->name, trial->before[0].u32[lane],
               trial->before[B - A].u32[lane], c, held, wanted);
    }
}

TEST_ROWS(every_dot_product_follows_its_chips_rules, COUNT_OF(setups))
{
    static Trial trial;
    Random random = {(uint64_t)row};
    open_trial(&trial, row);
    for (size_t i = 0; i < COUNT_OF(dots) && isa_available(&trial.target, dots[i].op); i++)
        for (unsigned kind = 0; kind < KINDS; kind++) {
            trial.inst = isa_make(dots[i].op, FORM_PLAIN);
            trial.inst.dst[0].code = D;
            for (unsigned source = 0; source < 3; source++)
                trial.inst.src[source].code = (uint16_t)(A + 8 * source);
            isa_complete(&trial.target, &trial.inst);
            trial.rules =
                (DotRules){trial.rules.is_gfx11, dots[i].a, dots[i].b, dots[i].result, row % 2};
            fill_registers(&trial, kind, &random);
            run_trial(&trial);
            check_dots(&trial);
        }
}

#define ONES "v0=0x3c003c00 v1=0x3c003c00 v2=0x3c003c00 v3=0x3c003c00 "
#define FIRST_OF_16 "v_wmma_f16_16x16x16_f16 v[8:15], v[0:7], v[0:7], "

TEST_EXAMPLES(
    chips_differ_as_documented,
    /* 2 * 3 + 1 * -5 + 1 */
    {"gfx1100", "v0=0x3c004000 v1=0xc5004200", "v_dot2_f32_f16 v2, v0, v1, 1.0", "v2=0x3ffffffe"},
    {"gfx1200", "v0=0x3c004000 v1=0xc5004200", "v_dot2_f32_f16 v2, v0, v1, 1.0", "v2=2f"},
    {"gfx1100", "v0=0x3c004000 v1=0xc5004200 v2=1f", "v_dot2acc_f32_f16 v2, v0, v1",
     "v2=0x3ffffffe"},
    {"gfx1200", "v0=0x3f804000 v1=0xc0a04040 v2=1f",
     "v_dual_dot2acc_f32_bf16 v2, v0, v1 :: v_dual_mov_b32 v3, 1", "v2=2f v3=1"},
    {"gfx1200", "v0=0x3c00 v1=-3f", "v_dot2_f32_f16 v2, v0, v0, v1 neg_hi:[0,0,1]", "v2=4f"},
    {"gfx1200", "v0=0x38 v1=3f", "v_dot4_f32_fp8_fp8 v2, v0, v0, v1 neg_lo:[0,0,1] neg_hi:[0,0,1]",
     "v2=-2f"},
    /* A constant C is in the format of the result, and gfx11 writes one half of each dword. */
    {"gfx1100", ONES "v8=7", FIRST_OF_16 "0.5 op_sel:[0,0,1]", "v8=0x48400007"},
    {"gfx1200", ONES, "v_wmma_f16_16x16x16_f16 v[8:11], v[0:3], v[0:3], 0.5", "v11=0x4c204c20"},
    {"gfx1200", "", "v_wmma_bf16_16x16x16_bf16 v[8:11], v[0:3], v[0:3], -2.0", "v8=0xc000c000"},
    {"gfx1200", "v0=0xf", "v_wmma_i32_16x16x16_iu4 v[8:15], v0, v0, -1 neg_lo:[1,0,0]", "v15=-31"})
