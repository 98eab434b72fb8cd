#include "isa/matrix.h"
#include "isa/approximation.h"
#include "tests/isa/one_instruction.h"

#include <math.h>
#include <stdio.h>

/* From the tables in chapter 7 of the CDNA4 manual, and for 4x4 f64 from AMD's calculator. */
static const struct {
    const char *text;
    char role;
    unsigned block, row, column, lane, item;
} places[] = {
    {"v_mfma_f32_32x32x1_2b_f32 a[0:31], v0, v1, 0", 'A', 1, 31, 0, 63, 0},
    {"v_mfma_f32_32x32x1_2b_f32 a[0:31], v0, v1, 0", 'D', 0, 12, 0, 32, 4},
    {"v_mfma_f32_32x32x1_2b_f32 a[0:31], v0, v1, 0", 'D', 1, 27, 1, 1, 31},
    {"v_mfma_f32_32x32x1_2b_f32 a[0:31], v0, v1, 0 cbsz:1 abid:1", 'A', 0, 5, 0, 37, 0},
    {"v_mfma_f32_16x16x1_4b_f32 a[0:15], v0, v1, 0 cbsz:1", 'A', 3, 5, 0, 37, 0},
    {"v_mfma_f32_32x32x2_f32 a[0:15], v0, v1, 0", 'B', 0, 1, 31, 63, 0},
    {"v_mfma_f32_32x32x2_f32 a[0:15], v0, v1, 0 blgp:3", 'B', 0, 1, 31, 15, 0},
    {"v_mfma_f32_32x32x2_f32 a[0:15], v0, v1, 0 blgp:5", 'B', 0, 1, 3, 19, 0},
    {"v_mfma_f32_4x4x4_16b_f16 a[0:3], v[0:1], v[2:3], 0", 'B', 15, 2, 3, 63, 2},
    {"v_mfma_f32_4x4x4_16b_f16 a[0:3], v[0:1], v[2:3], 0", 'D', 1, 3, 0, 4, 3},
    {"v_mfma_f64_16x16x4_f64 a[0:7], v[0:1], v[2:3], 0", 'A', 0, 15, 3, 63, 0},
    {"v_mfma_f64_16x16x4_f64 a[0:7], v[0:1], v[2:3], 0", 'D', 0, 13, 0, 16, 3},
    {"v_mfma_f64_4x4x4_4b_f64 a[0:1], v[0:1], v[2:3], 0", 'D', 1, 2, 3, 39, 0},
    {"v_mfma_f32_16x16x32_bf16 a[0:3], v[0:3], v[4:7], 0", 'A', 0, 2, 19, 34, 3},
    {"v_mfma_i32_32x32x32_i8 a[0:15], v[0:3], v[4:7], 0", 'B', 0, 29, 17, 49, 13},
    {"v_mfma_f32_16x16x128_f8f6f4 a[0:3], v[0:7], v[8:11], 0 blgp:4", 'A', 0, 1, 81, 17, 17},
    {"v_mfma_f32_16x16x128_f8f6f4 a[0:3], v[0:7], v[8:11], 0 blgp:4", 'B', 0, 81, 1, 33, 17},
    {"v_mfma_f32_32x32x64_f8f6f4 a[0:15], v[0:5], v[8:15], 0 cbsz:2", 'A', 0, 1, 30, 1, 30},
    {"v_smfmac_f32_16x16x32_f16 a[0:3], v[0:1], v[2:5], v6", 'B', 0, 21, 2, 34, 5},
    {"v_smfmac_f32_16x16x64_f16 a[0:3], v[0:3], v[4:11], v12", 'B', 0, 42, 2, 18, 10},
    {"v_smfmac_i32_32x32x64_i8 a[0:15], v[0:3], v[4:11], v12", 'B', 0, 52, 2, 34, 20},
};

static MatrixPlace place_in(const MatrixShape *shape, char role, unsigned block, unsigned row,
                            unsigned column)
{
    return (role == 'A'   ? matrix_place_a
            : role == 'B' ? matrix_place_b
                          : matrix_place_d)(shape, block, row, column);
}

TEST_ROWS(elements_lie_where_the_manual_says, COUNT_OF(places))
{
    const Target *target = target_by_name("gfx950");
    Inst inst = instruction(target, places[row].text);
    MatrixShape shape = matrix_shape(target, &inst);
    char role = places[row].role;
    MatrixPlace place =
        place_in(&shape, role, places[row].block, places[row].row, places[row].column);
    ck_assert_uint_eq(role == 'B' ? matrix_lane_of_b(&shape, place.lane) : place.lane,
                      places[row].lane);
    ck_assert_uint_eq(place.item, places[row].item);
}

#define SPARSE_F16 "v_swmmac_f32_16x16x32_f16 "

/* From the RDNA 4 manual's table, and for gfx11 from AMD's calculator. */
static const struct {
    const char *chip;
    unsigned lanes;
    const char *text;
    char role;
    unsigned row, column, lane, item;
} wave_places[] = {
    {"gfx1100", 32, "v_wmma_f32_16x16x16_f16 v[0:7], v[8:15], v[8:15], 0", 'A', 5, 9, 21, 9},
    {"gfx1100", 32, "v_wmma_f32_16x16x16_f16 v[0:7], v[8:15], v[8:15], 0", 'D', 13, 2, 18, 6},
    {"gfx1100", 64, "v_wmma_i32_16x16x16_iu4 v[0:3], v[8:9], v[8:9], 0", 'B', 11, 3, 3, 11},
    {"gfx1100", 64, "v_wmma_f16_16x16x16_f16 v[0:3], v[8:15], v[8:15], 0 op_sel:[0,0,1]", 'D', 14,
     1, 33, 7},
    {"gfx1200", 32, "v_wmma_f32_16x16x16_f16 v[0:7], v[8:11], v[8:11], 0", 'B', 13, 2, 18, 5},
    {"gfx1200", 32, "v_wmma_f16_16x16x16_f16 v[0:3], v[8:11], v[8:11], 0", 'D', 11, 2, 18, 3},
    {"gfx1200", 32, "v_wmma_i32_16x16x32_iu4 v[0:7], v[8:9], v[8:9], 0", 'A', 1, 27, 17, 11},
    {"gfx1200", 64, "v_wmma_f32_16x16x16_f16 v[0:3], v[8:9], v[8:9], 0", 'B', 9, 2, 34, 1},
    {"gfx1200", 64, "v_wmma_f32_16x16x16_f16 v[0:3], v[8:9], v[8:9], 0", 'D', 9, 2, 18, 1},
    {"gfx1200", 64, "v_wmma_i32_16x16x16_iu8 v[0:3], v8, v8, 0", 'B', 6, 2, 34, 2},
    {"gfx1200", 64, "v_wmma_i32_16x16x16_iu4 v[0:3], v8, v8, 0", 'A', 2, 14, 18, 6},
    {"gfx1200", 32, SPARSE_F16 "v[0:7], v[8:11], v[8:15], v16", 'B', 27, 2, 18, 11},
    {"gfx1200", 64, SPARSE_F16 "v[0:3], v[8:9], v[8:11], v16", 'B', 19, 2, 34, 3},
    {"gfx1200", 64, "v_swmmac_i32_16x16x32_iu4 v[0:3], v8, v9, v16", 'B', 12, 2, 34, 4},
};

TEST_ROWS(elements_of_a_wmma_lie_where_the_manual_says, COUNT_OF(wave_places))
{
    Target target = target_with_wave(target_by_name(wave_places[row].chip), wave_places[row].lanes);
    Inst inst = instruction(&target, wave_places[row].text);
    MatrixShape shape = matrix_shape(&target, &inst);
    MatrixPlace place =
        place_in(&shape, wave_places[row].role, 0, wave_places[row].row, wave_places[row].column);
    ck_assert_uint_eq(place.lane, wave_places[row].lane);
    ck_assert_uint_eq(place.item, wave_places[row].item);
}

static unsigned dwords_of(const MatrixShape *shape, unsigned depth, Element element)
{
    return shape->blocks * shape->m * depth * element_formats[element].bits / (32 * WAVE_LANES);
}

TEST(every_shape_fills_its_registers_and_agrees_with_its_name)
{
    for (size_t i = 0; i < target_count(); i++)
        for (Opcode op = 0; op < OP_COUNT; op++) {
            const Target *target = target_at(i);
            Inst inst = isa_make(op, FORM_PLAIN);
            if (!isa_is_matrix(&inst) || !isa_available(target, op))
                continue;
            MatrixShape shape = matrix_shape(target, &inst);
            if (shape.layout != LAYOUT_MFMA)
                continue;
            char size[32];
            snprintf(size, sizeof size, "_%ux%ux%u", shape.m, shape.n, shape.k);
            const char *name = isa_rows[op].name;
            EXPECT(
                shape.passes && strstr(name, size) &&
                    (ends_with(name, "f8f6f4") || ends_with(name, element_formats[shape.b].name)) &&
                    inst.src[0].dwords == dwords_of(&shape, shape.products, shape.a) &&
                    inst.src[1].dwords == dwords_of(&shape, shape.k, shape.b) &&
                    inst.dst[0].dwords == dwords_of(&shape, shape.n, shape.d),
                "%s on %s", name, target->name);
        }
}

static const struct {
    const char *chip, *text;
    bool is_inexact;
} sums[] = {
    {"gfx1100", "v_wmma_f32_16x16x16_f16 v[0:7], v[8:15], v[8:15], 0", true},
    {"gfx1100", "v_wmma_i32_16x16x16_iu4 v[0:7], v[8:9], v[8:9], 0", false},
    {"gfx1100", "v_dot2_bf16_bf16 v0, v1, v2, v3", true},
    {"gfx1100", "v_dual_mov_b32 v0, 1 :: v_dual_dot2acc_f32_f16 v1, v2, v3", true},
    {"gfx1100", "v_pk_fma_f16 v0, v1, v2, v3", false},
    {"gfx1200", "v_dot2_f32_f16 v0, v1, v2, v3", false},
};

TEST_ROWS(only_the_float_sums_of_gfx11_miss_small_integers, COUNT_OF(sums))
{
    const Target *target = target_by_name(sums[row].chip);
    Inst inst = instruction(target, sums[row].text);
    ck_assert_int_eq(isa_sums_inexactly(target, &inst), sums[row].is_inexact);
}

/* The extremes in the manuals' tables of formats. */
static const struct {
    Element element;
    uint64_t bits;
    double value;
} values[] = {
    {ELEMENT_FP8, 0x7e, 448},       {ELEMENT_FP8, 1, 0x1p-9},
    {ELEMENT_FP8, 0xff, NAN},       {ELEMENT_BF8, 0x7b, 57344},
    {ELEMENT_BF8, 0xfc, -INFINITY}, {ELEMENT_BF8, 0x7d, NAN},
    {ELEMENT_FP8_FNUZ, 0x7f, 240},  {ELEMENT_FP8_FNUZ, 1, 0x1p-10},
    {ELEMENT_FP8_FNUZ, 0x80, NAN},  {ELEMENT_BF8_FNUZ, 0xff, -57344},
    {ELEMENT_BF8_FNUZ, 1, 0x1p-17}, {ELEMENT_FP6, 0x1f, 7.5},
    {ELEMENT_FP6, 0x21, -0.125},    {ELEMENT_BF6, 0x1f, 28},
    {ELEMENT_BF6, 1, 0.0625},       {ELEMENT_FP4, 7, 6},
    {ELEMENT_FP4, 9, -0.5},         {ELEMENT_XF32, 0x3f803fff, 0x1.004p0},
    {ELEMENT_BF16, 0xc040, -3},     {ELEMENT_I8, 0x80, -128},
    {ELEMENT_F64, 1, 0x1p-1074},    {ELEMENT_I32, 0xfffffffe, -2},
};

TEST_ROWS(codes_have_the_manuals_values, COUNT_OF(values))
{
    double value = element_value(values[row].element, values[row].bits);
    EXPECT(isnan(values[row].value) ? isnan(value) : value == values[row].value, "it is %a", value);
}
