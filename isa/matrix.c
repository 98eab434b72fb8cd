#include "isa/matrix.h"

/* A lane holds consecutive k for at most this many bits; then the next lanes have their turn. */
enum { RUN_BITS = 128 };

static const struct {
    uint8_t m, k, blocks, a, b;
    uint8_t passes[MATRIX_CORE_COUNT];
} shapes[OP_COUNT] = {
#define SHAPE(name, m, k, blocks, a, b, ...) \
    [OP_##name] = {m, k, blocks, ELEMENT_##a, ELEMENT_##b, {0, __VA_ARGS__}},
#include "isa/matrix_shapes.def"
};

static unsigned bits_of(Element element)
{
    return element_formats[element].bits;
}

/* The assembler refuses the codes that name no format. */
static Element coded_format(unsigned code)
{
    static const Element formats[] = {ELEMENT_FP8, ELEMENT_BF8, ELEMENT_FP6, ELEMENT_BF6,
                                      ELEMENT_FP4};
    return code < COUNT_OF(formats) ? formats[code] : ELEMENT_FP8;
}

static void read_modifiers(const Target *target, const Inst *inst, MatrixShape *shape)
{
    if (isa_row(inst)->variant >= VARIANT_MFMA_F8F6F4) {
        shape->a = coded_format(inst->cbsz);
        shape->b = coded_format(inst->blgp);
        if (bits_of(shape->a) == 8 || bits_of(shape->b) == 8)
            shape->passes *= 2;
    } else if (shape->sparse) {
        unsigned set_bits = 2 * shape->m * shape->products / WAVE_LANES;
        shape->index_shift = inst->cbsz & 3 ? 0 : inst->abid * set_bits % 32;
    } else if (shape->a == ELEMENT_F64) {
        shape->negations = target_has(target, FEATURE_MFMA_F64_NEG) ? inst->blgp : 0;
    } else {
        shape->broadcast_mask = MIN_OF(1u << inst->cbsz, shape->blocks) - 1;
        shape->broadcast_block = inst->abid & shape->broadcast_mask;
        shape->lane_pattern = inst->blgp;
    }
}

static void choose_summation(MatrixCore core, MatrixShape *shape)
{
    static const Summation of_narrow_floats[MATRIX_CORE_COUNT] = {
        [MATRIX_CORE_CDNA1] = SUM_EXACT,
        [MATRIX_CORE_CDNA2] = SUM_PAIRWISE,
        [MATRIX_CORE_CDNA3] = SUM_ALIGNED,
        [MATRIX_CORE_CDNA4] = SUM_ALIGNED,
    };
    shape->step = 1;
    if (shape->a == ELEMENT_I8) {
        shape->summation = SUM_INTEGER;
    } else if (shape->a == ELEMENT_F32 || shape->a == ELEMENT_F64) {
        shape->summation = SUM_FUSED;
    } else {
        shape->summation = of_narrow_floats[core];
        shape->step = shape->summation == SUM_ALIGNED
                          ? MIN_OF(shape->products, RUN_BITS / MAX_OF(bits_of(shape->a), 8))
                          : shape->products * shape->m * shape->blocks / WAVE_LANES;
    }
}

MatrixShape matrix_shape(const Target *target, const Inst *inst)
{
    MatrixCore core = target->family->matrix_core;
    Element a = shapes[inst->op].a;
    bool sparse = isa_row(inst)->variant == VARIANT_SMFMAC;
    MatrixShape shape = {
        .m = shapes[inst->op].m,
        .n = shapes[inst->op].m,
        .k = shapes[inst->op].k,
        .blocks = shapes[inst->op].blocks,
        .products = shapes[inst->op].k >> sparse,
        .a = element_on(target, a),
        .b = element_on(target, shapes[inst->op].b),
        .d = a == ELEMENT_I8    ? ELEMENT_I32
             : a == ELEMENT_F64 ? ELEMENT_F64
                                : ELEMENT_F32,
        .passes = shapes[inst->op].passes[core],
        .sparse = sparse,
        .scaled = isa_row(inst)->variant == VARIANT_MFMA_SCALE,
        .src_c = sparse ? 3 : 2,
    };
    read_modifiers(target, inst, &shape);
    choose_summation(core, &shape);
    return shape;
}

/* Each k has a lane for every row of every block, and the wave has room for `groups` of those. */
static MatrixPlace place_input(const MatrixShape *shape, Element element, unsigned depth,
                               unsigned block, unsigned row, unsigned k)
{
    unsigned group_lanes = shape->m * shape->blocks, groups = WAVE_LANES / group_lanes;
    unsigned run = depth / groups;
    if (RUN_BITS % bits_of(element) == 0)
        run = MIN_OF(run, RUN_BITS / bits_of(element));
    return (MatrixPlace){.lane = row + shape->m * block + group_lanes * (k / run % groups),
                         .item = k / (run * groups) * run + k % run};
}

MatrixPlace matrix_place_a(const MatrixShape *shape, unsigned block, unsigned row, unsigned product)
{
    block = (block & ~shape->broadcast_mask) | shape->broadcast_block;
    return place_input(shape, shape->a, shape->products, block, row, product);
}

MatrixPlace matrix_place_b(const MatrixShape *shape, unsigned block, unsigned k, unsigned column)
{
    return place_input(shape, shape->b, shape->k, block, column, k);
}

unsigned matrix_lane_of_b(const MatrixShape *shape, unsigned lane)
{
    enum { QUARTER = WAVE_LANES / 4 };
    static const uint8_t quarters[][4] = {{0, 1, 2, 3}, {0, 1, 0, 1}, {2, 3, 2, 3}, {1, 2, 3, 0},
                                          {0, 0, 0, 0}, {1, 1, 1, 1}, {2, 2, 2, 2}, {3, 3, 3, 3}};
    return quarters[shape->lane_pattern][lane / QUARTER] * QUARTER + lane % QUARTER;
}

/* A lane holds `height` consecutive rows of a column. Small blocks lie side by side. */
MatrixPlace matrix_place_d(const MatrixShape *shape, unsigned block, unsigned row, unsigned column)
{
    unsigned height = shape->d == ELEMENT_F64 ? 1 : 4;
    unsigned abreast = (unsigned)divide_up((uint64_t)WAVE_LANES * height, shape->m * shape->n);
    unsigned strips = WAVE_LANES / (shape->n * abreast);
    unsigned strip = block / abreast * (shape->m / height) + row / height;
    return (MatrixPlace){.lane = column + shape->n * (block % abreast + abreast * (strip % strips)),
                         .item = strip / strips * height + row % height};
}

unsigned matrix_scale_shift(const Inst *inst, unsigned source)
{
    enum { F32_EXPONENT_SHIFT = 23 };
    unsigned which = source - SRC_SCALE_A;
    if (code_is_constant(inst->src[source].code))
        return F32_EXPONENT_SHIFT;
    return 8 * ((inst->op_sel >> which & 1) | (inst->op_sel_hi >> which & 1) << 1);
}
