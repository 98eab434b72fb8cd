/*
 * Every matrix instruction against the rules of docs/matrix.md, worked out here one element at a
 * time. tests/isa/matrix.c pins the layouts.
 */
#include "isa/matrix.h"
#include "tests/sim/wave/elements.h"
#include "tests/sim/wave/rig.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <mpfr.h>

static const char *const chips[] = {"gfx908", "gfx90a", "gfx942", "gfx950"};

enum { FAR_BELOW = -900 };

typedef struct {
    double a, b;
    int exponent; /* the sum of those that A and B are written with, and of their scales */
} Product;

static int written_exponent(double value, Element element)
{
    return value == 0 || !isfinite(value) ? FAR_BELOW / 2
                                          : MAX_OF(ilogb(value), 1 - element_formats[element].bias);
}

static float without_denormals(float x)
{
    return fabsf(x) < FLT_MIN ? copysignf(0, x) : x;
}

static float pair_by_pair(const Product *products, unsigned count)
{
    if (count == 1)
        return without_denormals((float)products->a * (float)products->b + 0.0f);
    return without_denormals(pair_by_pair(products, count / 2) +
                             pair_by_pair(products + count / 2, count / 2));
}

static float rounded_once(const Product *products, unsigned count, double c)
{
    MPFR_DECL_INIT(sum, 1000);
    mpfr_set_d(sum, c, MPFR_RNDN);
    for (unsigned i = 0; i < count; i++)
        mpfr_add_d(sum, sum, products[i].a * products[i].b, MPFR_RNDN);
    return mpfr_get_flt(sum, MPFR_RNDN);
}

static double down_to(double value, int unit)
{
    return value < 0 && ilogb(value) < unit ? -ldexp(1, unit)
                                            : ldexp(floor(ldexp(value, -unit)), unit);
}

static double truncated(const Product *products, unsigned count, unsigned stride, int *top)
{
    double sum = 0;
    *top = FAR_BELOW;
    for (unsigned i = 0; i < count; i += stride)
        if (products[i].a * products[i].b != 0)
            *top = MAX_OF(*top, products[i].exponent);
    for (unsigned i = 0; i < count; i += stride)
        sum += ldexp(trunc(ldexp(products[i].a * products[i].b, 24 - *top)), *top - 24);
    return sum;
}

static float aligned(const Product *products, unsigned count, double c)
{
    double infinite = isfinite(c) ? 0 : c;
    for (unsigned i = 0; i < count; i++)
        if (!(fabs(products[i].a * products[i].b) < 0x1p128))
            infinite += products[i].a * products[i].b * INFINITY;
    if (infinite != 0)
        return (float)infinite;

    int top, odd_top, c_top = c == 0 ? -126 : written_exponent(c, ELEMENT_F32);
    double sum = truncated(products, count, count == 16 ? 2 : 1, &top);
    if (count == 16) {
        double odd = truncated(products + 1, count - 1, 2, &odd_top);
        top = MAX_OF(top, odd_top);
        sum = down_to(sum, top - 24) + down_to(odd, top - 24);
        c = c_top < top - 25 ? 0 : c;
    }
    top = MAX_OF(top, c_top);
    double total = down_to(sum, top - 32) + down_to(c, top - 24);
    return total == 0 ? 0 : (float)down_to(total, MAX_OF(ilogb(total), -126) - 31);
}

static uint64_t expected_bits(const MatrixShape *shape, const Product *products, double c)
{
    if (shape->summation == SUM_PAIRWISE && fabs(c) < FLT_MIN)
        c = 0;
    for (const Product *p = products; p < products + shape->products; p += shape->step) {
        switch (shape->summation) {
        case SUM_INTEGER: c += p->a * p->b; break;
        case SUM_FUSED:
            c = shape->d == ELEMENT_F64 ? fma(p->a, p->b, c)
                                        : fmaf((float)p->a, (float)p->b, (float)c);
            break;
        case SUM_EXACT: c = rounded_once(p, shape->step, c); break;
        case SUM_PAIRWISE: c = without_denormals((float)c + pair_by_pair(p, shape->step)); break;
        default: c = aligned(p, shape->step, c); break;
        }
    }
    if (shape->d == ELEMENT_I32)
        return (uint32_t)(int64_t)c;
    if (isnan(c))
        return shape->d == ELEMENT_F64 ? 0xfff8000000000000 : 0xffc00000;
    return scalar_from_double(shape->d == ELEMENT_F64 ? SCALAR_F64 : SCALAR_F32, c);
}

typedef struct {
    Inst inst;
    MatrixShape shape;
    Wave before;
} Trial;

static double read_element(const Trial *trial, unsigned source, Element element, MatrixPlace place)
{
    unsigned bits = element_formats[element].bits;
    double value = element_value(element, get_bits(&trial->before, trial->inst.src[source].code,
                                                   place.lane, place.item * bits, bits));
    if (source < 2 && trial->shape.summation == SUM_PAIRWISE &&
        fabs(value) < ldexp(1, 1 - element_formats[element].bias))
        return 0;
    return trial->shape.negations >> source & 1 ? -value : value;
}

static Product product_at(const Trial *trial, unsigned block, unsigned row, unsigned column,
                          unsigned index)
{
    const MatrixShape *shape = &trial->shape;
    const Inst *inst = &trial->inst;
    MatrixPlace a = matrix_place_a(shape, block, row, index);
    unsigned k = index;
    if (shape->sparse) {
        unsigned set_bits = 64 * inst->src[0].dwords / element_formats[shape->a].bits;
        unsigned set = inst->cbsz % 4 ? 0 : inst->abid % (32 / set_bits);
        k = index / 2 * 4 + (unsigned)get_bits(&trial->before, inst->src[SRC_SPARSE_INDICES].code,
                                               a.lane, set * set_bits + 2 * a.item, 2);
    }
    MatrixPlace b = matrix_place_b(shape, block, k, column);
    b.lane = matrix_lane_of_b(shape, b.lane);
    Product product = {read_element(trial, 0, shape->a, a), read_element(trial, 1, shape->b, b), 0};
    product.exponent =
        written_exponent(product.a, shape->a) + written_exponent(product.b, shape->b);
    for (unsigned i = 0; i < 2 && shape->scaled; i++) {
        unsigned byte = (inst->op_sel >> i & 1) + 2 * (inst->op_sel_hi >> i & 1);
        int scale = (int)get_bits(&trial->before, inst->src[SRC_SCALE_A + i].code,
                                  (i ? column : row) + k / 32 * shape->m, 8 * byte, 8);
        product.a = scale == 255 ? NAN : ldexp(product.a, scale - 127);
        product.exponent += scale - 127;
    }
    return product;
}

static void choose_instruction(Trial *trial, const Target *target, Opcode op, Random *random)
{
    static const uint16_t sources[MAX_SRCS] = {REG_VGPR, REG_AGPR + 40, REG_AGPR, REG_VGPR + 10,
                                               REG_VGPR + 11};
    Inst *inst = &trial->inst;
    for (unsigned attempt = 0;; attempt++) {
        *inst = isa_make(op, FORM_PLAIN);
        for (unsigned i = 0; i < MAX_SRCS; i++)
            inst->src[i].code = inst->src[i].dwords ? sources[i] : 0;
        if (isa_row(inst)->variant == VARIANT_SMFMAC)
            inst->src[SRC_SPARSE_INDICES].code = REG_VGPR + 12;
        inst->dst[0].code = REG_AGPR;
        inst->cbsz = (uint8_t)random_below(random, 5) * random_chance(random, 70);
        inst->abid = (uint8_t)random_below(random, 16) * random_chance(random, 70);
        inst->blgp = (uint8_t)random_below(random, 8) * random_chance(random, 70);
        if (isa_row(inst)->variant == VARIANT_MFMA_SCALE) {
            inst->op_sel = (uint8_t)random_below(random, 4);
            inst->op_sel_hi = (uint8_t)random_below(random, 4);
        }
        isa_complete(target, inst);
        if (isa_check(target, inst, NULL))
            break;
        EXPECT(attempt < 1000, "no modifiers suit %s", isa_rows[op].name);
    }
    trial->shape = matrix_shape(target, inst);
}

/* Exponents close together, far apart, near underflow, and near overflow with wild values. */
static void fill_registers(Trial *trial, unsigned kind, Random *random)
{
    static const struct {
        int centre, spread;
        unsigned percent_wild;
    } kinds[] = {{0, 2, 0}, {0, 20, 0}, {-66, 10, 0}, {60, 4, 2}};
    const MatrixShape *shape = &trial->shape;
    for (unsigned i = 0; i < MAX_SRCS; i++) {
        const Operand *operand = &trial->inst.src[i];
        bool is_c = i == shape->src_c, is_scale = shape->scaled && i >= SRC_SCALE_A;
        Element element = i == 0 ? shape->a : i == 1 ? shape->b : is_c ? shape->d : ELEMENT_I8;
        unsigned bits = element_formats[element].bits, wild = kinds[kind].percent_wild;
        int centre = kinds[kind].centre * (is_c ? 2 : 1), spread = kinds[kind].spread;
        for (unsigned lane = 0; lane < WAVE_LANES; lane++)
            for (unsigned at = 0; at < 32u * operand->dwords; at += bits) {
                uint64_t code = random_element(random, element, centre, spread, wild);
                if (is_scale)
                    code = random_element(random, ELEMENT_F32, centre, spread, wild) >> 23;
                put_bits(&trial->before, operand->code, lane, at, bits, code);
            }
    }
}

static void check_trial(const Trial *trial, const Target *target, Random *random)
{
    enum { SAMPLES = 96 };
    const MatrixShape *shape = &trial->shape;
    Rig rigs[2];
    for (unsigned i = 0; i < 2; i++) {
        rig_open_inst(&rigs[i], target, &trial->inst, i ? best_host_path() : HOST_BASELINE);
        memcpy(rigs[i].wave->vgpr, trial->before.vgpr, sizeof trial->before.vgpr);
        wave_set_pair(rigs[i].wave, SLOT_EXEC, i ? RIG_SOME_LANES : UINT64_MAX);
        if (rig_run(&rigs[i]) != WAVE_ENDED)
            rig_fail(&rigs[i], "the wave did not end");
    }
    if (memcmp(rigs[0].wave->vgpr[0].u32, rigs[1].wave->vgpr[0].u32, sizeof trial->before.vgpr) !=
        0)
        rig_fail(&rigs[0], "the result depends on EXEC or on the host");
    for (unsigned sample = 0; sample < SAMPLES; sample++) {
        unsigned block = (unsigned)random_below(random, shape->blocks);
        unsigned row = (unsigned)random_below(random, shape->m);
        unsigned column = (unsigned)random_below(random, shape->n);
        Product products[MATRIX_MOST_K];
        for (unsigned i = 0; i < shape->products; i++)
            products[i] = product_at(trial, block, row, column, i);
        MatrixPlace place = matrix_place_d(shape, block, row, column);
        unsigned bits = element_formats[shape->d].bits;
        uint64_t held = get_bits(rigs[0].wave, REG_AGPR, place.lane, place.item * bits, bits);
        uint64_t wanted =
            expected_bits(shape, products, read_element(trial, shape->src_c, shape->d, place));
        if (held != wanted) {
            Text why = {0};
            text_printf(&why, "D[%u][%u] of block %u is 0x%" PRIx64 " and not 0x%" PRIx64, row,
                        column, block, held, wanted);
            rig_fail(&rigs[0], why.data);
        }
    }
    rig_close(&rigs[0]);
    rig_close(&rigs[1]);
}

TEST_ROWS(every_form_follows_its_chips_rules, COUNT_OF(chips))
{
    static Trial trial;
    const Target *target = target_by_name(chips[row]);
    Random random = {(uint64_t)row};
    for (Opcode op = 0; op < OP_COUNT; op++) {
        if (isa_rows[op].variant < VARIANT_MFMA || !isa_available(target, op))
            continue;
        for (unsigned i = 0; i < (isa_rows[op].variant >= VARIANT_MFMA_F8F6F4 ? 24u : 4u); i++) {
            choose_instruction(&trial, target, op, &random);
            fill_registers(&trial, i % 4, &random);
            check_trial(&trial, target, &random);
        }
    }
}

#define F16_4X4 "v_mfma_f32_4x4x4f16 a[0:3], v[0:1], v[2:3], a[0:3]"
#define WITH_C(code) "v_accvgpr_write_b32 a0, v4;" code "; v_accvgpr_read_b32 v5, a0"
#define SCALED "v_mfma_scale_f32_16x16x128_f8f6f4 a[0:3], v[0:3], v[0:3], 0, "

/* In every lane the first row's products are the same. */
TEST_EXAMPLES(
    chips_differ_as_documented,
    /* 2^24 + 1 + 1 + 1: rounded once, in pairs, and with the ones kept by the alignment. */
    {"gfx908", "V0=0x3c003c003c006c00 V2=0x3c003c003c006c00 v4=-2f", WITH_C(F16_4X4),
     "v5=0x4b800000"},
    {"gfx908", "V0=0x3c003c003c006c00 V2=0x3c003c003c006c00 v4=0", WITH_C(F16_4X4), "v5=16777220f"},
    {"gfx90a", "V0=0x3c003c003c006c00 V2=0x3c003c003c006c00 v4=0", WITH_C(F16_4X4), "v5=16777218f"},
    {"gfx942", "V0=0x3c003c003c006c00 V2=0x3c003c003c006c00 v4=0", WITH_C(F16_4X4), "v5=16777220f"},
    /* 2^26 - 2^26 + 1 + 1 */
    {"gfx908", "V0=0x3c003c00f0007000 V2=0x3c003c0070007000 v4=0", WITH_C(F16_4X4), "v5=2f"},
    {"gfx942", "V0=0x3c003c00f0007000 V2=0x3c003c0070007000 v4=0", WITH_C(F16_4X4), "v5=0"},
    /* A tiny negative C is rounded down to a whole unit of the products. */
    {"gfx942", "V0=0x3c00 V2=0x3c00 v4=-1e-20f", WITH_C(F16_4X4), "v5=0x3f7fffff"},
    {"gfx90a", "V0=1 V2=0x3c00 v4=1", WITH_C(F16_4X4), "v5=0"},
    {"gfx942", "V0=1 V2=0x3c00 v4=0", WITH_C(F16_4X4), "v5=0x1p-24f"},
    /* The same bytes are 0.5 on gfx942 and 1 on gfx950. */
    {"gfx942", "V0=0x38", "v_mfma_f32_16x16x32_fp8_fp8 v[4:7], v[0:1], v[0:1], 1.0", "v7=2f"},
    {"gfx950", "V0=0x38", "v_mfma_f32_16x16x32_fp8_fp8 v[4:7], v[0:1], v[0:1], 1.0", "v7=5f"},
    {"gfx950", "v0=2 v4=0x81",
     SCALED "v4, 0.5 op_sel_hi:[0,0,0] cbsz:4 blgp:4; v_accvgpr_read_b32 v5, a3", "v5=8f"},
    {"gfx942", "V0=3d", "v_mfma_f64_4x4x4_4b_f64 v[4:5], v[0:1], v[0:1], 2.0 neg:[1,0,1]",
     "V4=-38d"},
    {"gfx90a", "V0=3d", "v_mfma_f64_16x16x4f64 v[4:11], v[0:1], v[0:1], 2.0", "V10=38d"},
    {"gfx90a", "v0=0xff", "v_mfma_i32_4x4x4i8 v[4:7], v0, v0, -3", "v6=-2"},
    /* MODE flushes the factors of the f32 forms, rounds nothing, and may saturate. */
    {"gfx942", "v0=1 v1=2f", "v_mfma_f32_4x4x1_16b_f32 v[4:7], v0, v1, 1", "v4=3"},
    {"gfx942", "v0=1 v1=2f mode=0x3c0", "v_mfma_f32_4x4x1_16b_f32 v[4:7], v0, v1, 1", "v4=1"},
    {"gfx942", "v0=1e-9f mode=0x3f1", "v_mfma_f32_4x4x1_16b_f32 v[4:7], v0, v0, 1.0", "v4=1f"},
    {"gfx942", "v0=1e30f mode=0x8003f0", "v_mfma_f32_4x4x1_16b_f32 v[4:7], v0, v0, 0",
     "v4=0x7f7fffff"},
    {"gfx942", "v0=0x7f800000 mode=0x8003f0", "v_mfma_f32_4x4x1_16b_f32 v[4:7], v0, v0, 0",
     "v4=0x7f800000"},
    {"gfx942", "v0=2 v4=0x7fffffff mode=0x8003f0", "v_mfma_i32_4x4x4_16b_i8 v[4:7], v0, v0, v[4:7]",
     "v4=0x7fffffff"},
    {"gfx942", "v0=2 v4=0x7fffffff", "v_mfma_i32_4x4x4_16b_i8 v[4:7], v0, v0, v[4:7]",
     "v4=0x80000003"},
    {"gfx942", "", "s_set_gpr_idx_on s0, gpr_idx(SRC0); v_mfma_f32_4x4x1_16b_f32 v[4:7], v0, v0, 0",
     "fault: under GPR indexing"})
