#include "isa/matrix.h"

/* A lane holds consecutive k for at most this many bits; then the next lanes have their turn. */
enum { RUN_BITS = 128 };

static const struct {
    uint8_t m, k, blocks, a, b, d;
    uint8_t passes[MATRIX_CORE_COUNT];
} shapes[OP_COUNT] = {
#define SHAPE(name, m, k, blocks, a, b, ...) \
    [OP_##name] = {m, k, blocks, ELEMENT_##a, ELEMENT_##b, SUM_OF(ELEMENT_##a), {0, __VA_ARGS__}},
#define SUM_OF(a) ((a) == ELEMENT_I8 ? ELEMENT_I32 : (a) == ELEMENT_F64 ? ELEMENT_F64 : ELEMENT_F32)
#define WAVE_SHAPE(name, k, a, b, d) \
    [OP_##name] = {WMMA_SIZE, k, 1, ELEMENT_##a, ELEMENT_##b, ELEMENT_##d, {0}},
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

static Element with_signedness(Element element, bool is_signed)
{
    return is_signed ? element : element == ELEMENT_I8 ? ELEMENT_U8 : ELEMENT_U4;
}

/* The 8-bit floats ignore neg and neg_hi, even on C. */
static void read_wave_modifiers(const Inst *inst, MatrixShape *shape)
{
    const Operand *a = &inst->src[0], *b = &inst->src[1], *third = &inst->src[2];
    if (shape->d == ELEMENT_I32) {
        shape->a = with_signedness(shape->a, a->neg);
        shape->b = with_signedness(shape->b, b->neg);
    } else if (bits_of(shape->a) == 16) {
        shape->negated_products = (a->neg != b->neg) | (a->neg_hi != b->neg_hi) << 1;
        shape->negations = third->neg ? NEGATES_C : 0;
        shape->absolute_c = third->neg_hi;
    }
    if (shape->sparse)
        shape->index_shift = inst->op_sel % 4 * (2 * 32 * a->dwords / bits_of(shape->a)) % 32;
    shape->high_half =
        shape->layout == LAYOUT_REPEATED && bits_of(shape->d) == 16 && inst->op_sel & 1 << 2;
}

/* For integers, the step says where clamp saturates. */
static void choose_wave_summation(MatrixShape *shape)
{
    bool repeated = shape->layout == LAYOUT_REPEATED;
    unsigned bits = bits_of(shape->a);
    if (shape->d == ELEMENT_I32) {
        shape->summation = SUM_INTEGER;
        shape->step = repeated ? 16 / bits : shape->products / 2;
    } else {
        shape->summation = repeated ? SUM_TRUNCATED : SUM_FLOORED;
        shape->step = (repeated ? 32 : 64) / bits;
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
    Variant variant = isa_row(inst)->variant;
    bool sparse = variant == VARIANT_SMFMAC || variant == VARIANT_SWMMAC;
    MatrixShape shape = {
        .m = shapes[inst->op].m,
        .n = shapes[inst->op].m,
        .k = shapes[inst->op].k,
        .blocks = shapes[inst->op].blocks,
        .products = shapes[inst->op].k >> sparse,
        .a = element_on(target, shapes[inst->op].a),
        .b = element_on(target, shapes[inst->op].b),
        .d = shapes[inst->op].d,
        .layout = core == MATRIX_CORE_RDNA3   ? LAYOUT_REPEATED
                  : core == MATRIX_CORE_RDNA4 ? LAYOUT_SHARED
                                              : LAYOUT_MFMA,
        .lanes = target_wave_lanes(target),
        .passes = shapes[inst->op].passes[core],
        .sparse = sparse,
        .scaled = variant == VARIANT_MFMA_SCALE,
        .src_c = sparse ? 3 : 2,
    };
    if (shape.layout == LAYOUT_MFMA) {
        read_modifiers(target, inst, &shape);
        choose_summation(core, &shape);
    } else {
        read_wave_modifiers(inst, &shape);
        choose_wave_summation(&shape);
    }
    return shape;
}

/* Runs of a line of gfx12, one for each 16 lanes. The upper half of a wave64 takes the odd ones. */
static MatrixPlace place_in_runs(unsigned length, unsigned run, unsigned line, unsigned index)
{
    unsigned piece = index / run, group = length / run == 4 ? piece / 2 + piece % 2 * 2 : piece;
    return (MatrixPlace){.lane = line + WMMA_SIZE * group, .item = index % run};
}

static MatrixPlace place_shared_input(const MatrixShape *shape, unsigned bits, unsigned depth,
                                      unsigned line, unsigned k)
{
    unsigned groups = shape->lanes / WMMA_SIZE;
    if (bits < 16)
        return place_in_runs(depth, MAX_OF(depth / groups, 32 / bits), line, k);
    unsigned run = depth / 4, piece = k / run;
    return (MatrixPlace){.lane = line + WMMA_SIZE * (piece % groups),
                         .item = piece / groups * run + k % run};
}

/* Each k has a lane for every row of every block, and the wave has room for `groups` of those. */
static MatrixPlace place_input(const MatrixShape *shape, Element element, unsigned depth,
                               unsigned block, unsigned row, unsigned k)
{
    if (shape->layout == LAYOUT_REPEATED)
        return (MatrixPlace){.lane = row, .item = k};
    if (shape->layout == LAYOUT_SHARED)
        return place_shared_input(shape, bits_of(element), depth, row, k);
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
    MatrixPlace place = place_input(shape, shape->a, shape->products, block, row, product);
    if (shape->layout == LAYOUT_REPEATED)
        place.lane += matrix_place_d(shape, block, row, 0).lane;
    return place;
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

static MatrixPlace place_wave_result(const MatrixShape *shape, unsigned row, unsigned column)
{
    unsigned groups = shape->lanes / WMMA_SIZE;
    if (shape->layout == LAYOUT_SHARED)
        return place_in_runs(WMMA_SIZE, WMMA_SIZE / groups, column, row);
    return (MatrixPlace){.lane = column + WMMA_SIZE * (row % groups),
                         .item = row / groups * (32 / bits_of(shape->d)) + shape->high_half};
}

/* A lane holds `height` consecutive rows of a column. Small blocks lie side by side. */
MatrixPlace matrix_place_d(const MatrixShape *shape, unsigned block, unsigned row, unsigned column)
{
    if (shape->layout != LAYOUT_MFMA)
        return place_wave_result(shape, row, column);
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
