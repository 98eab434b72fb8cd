/* The hazards of the chips that have matrix cores, with the numbers that LLVM waits for. */
#include "isa/approximation.h"
#include "isa/hazard_points.h"
#include "isa/matrix.h"

/* The matrix core's pipelines, by the manuals' names: for narrow inputs, for f32 and for f64. */
typedef enum { PIPE_XDL, PIPE_SGEMM, PIPE_DGEMM } Pipe;

enum { ON_XDL = 1 << PIPE_XDL, ON_SGEMM = 1 << PIPE_SGEMM, ON_DGEMM = 1 << PIPE_DGEMM };

typedef struct {
    uint8_t core, pipes, passes;
    uint8_t result[USE_COUNT], write_of_c;
} MatrixWaits;

#define WAITS(core, pipes, passes, xdl_c, sgemm_c, dgemm_c, same_c, factor, valu, memory, write, \
              write_of_c)                                                                        \
    {                                                                                            \
        MATRIX_CORE_##core, pipes, passes,                                                       \
            {[USE_XDL_C] = (xdl_c),        [USE_SGEMM_C] = (sgemm_c), [USE_DGEMM_C] = (dgemm_c), \
             [USE_SAME_C] = (same_c),      [USE_FACTOR] = (factor),   [USE_VALU_READ] = (valu),  \
             [USE_MEMORY_READ] = (memory), [USE_WRITE] = (write)},                               \
            write_of_c                                                                           \
    }

/* clang-format off */
static const MatrixWaits matrix_waits[] = {
    /*                                     The result as C in:       Read as or by:    Write of:
     *    Core   Pipes              Passes XDL SGEMM DGEMM same      A, B VALU memory  result  C */
    WAITS(CDNA1, ON_XDL | ON_SGEMM,  2,     2,   2,    0,   0,        4,   4,   0,       1,    0),
    WAITS(CDNA1, ON_XDL | ON_SGEMM,  8,     2,   2,    0,   0,        4,  10,   0,       7,    5),
    WAITS(CDNA1, ON_XDL | ON_SGEMM, 16,     2,   2,    0,   0,        4,  18,   0,      15,   13),

    WAITS(CDNA2, ON_XDL | ON_SGEMM,  2,     2,   2,    3,   0,        5,   5,   5,       5,    1),
    WAITS(CDNA2, ON_XDL | ON_SGEMM,  8,     8,   8,    9,   0,       11,  11,  11,      11,    7),
    WAITS(CDNA2, ON_XDL | ON_SGEMM, 16,    16,  16,   17,   0,       19,  19,  19,      19,   15),
    WAITS(CDNA2, ON_DGEMM,           4,     0,   0,    4,   4,        6,   6,   9,       6,    0),
    WAITS(CDNA2, ON_DGEMM,           8,     0,   0,    9,   0,       11,  11,  18,      11,    0),

    WAITS(CDNA3, ON_XDL,             2,     3,   3,    3,   2,        5,   5,   5,       5,    1),
    WAITS(CDNA3, ON_XDL,             4,     5,   5,    5,   0,        7,   7,   7,       7,    3),
    WAITS(CDNA3, ON_XDL,             8,     9,   9,    9,   0,       11,  11,  11,      11,    7),
    WAITS(CDNA3, ON_XDL,            16,    17,  17,   17,   0,       19,  19,  19,      19,   15),
    WAITS(CDNA3, ON_SGEMM,           2,     0,   2,    2,   2,        4,   4,   4,       4,    0),
    WAITS(CDNA3, ON_SGEMM,           8,     0,   8,    8,   0,       10,  10,  10,      10,    0),
    WAITS(CDNA3, ON_SGEMM,          16,     0,  16,   16,   0,       18,  18,  18,      18,    0),
    WAITS(CDNA3, ON_DGEMM,           4,     0,   4,    4,   4,        6,   6,   9,       6,    0),
    WAITS(CDNA3, ON_DGEMM,           8,     0,   9,    9,   0,       11,  11,  18,      11,    0),

    WAITS(CDNA4, ON_XDL,             2,     4,   3,    3,   2,        5,   5,   5,       5,    1),
    WAITS(CDNA4, ON_XDL,             4,     6,   6,    6,   0,        8,   8,   8,       8,    3),
    WAITS(CDNA4, ON_XDL,             8,    10,  10,   10,   0,       12,  12,  12,      12,    7),
    WAITS(CDNA4, ON_XDL,            16,    18,  18,   18,   0,       20,  20,  20,      20,   15),
    WAITS(CDNA4, ON_SGEMM,           2,     0,   2,    2,   2,        4,   4,   4,       4,    0),
    WAITS(CDNA4, ON_SGEMM,           8,     0,   8,    8,   0,       10,  10,  10,      10,    0),
    WAITS(CDNA4, ON_SGEMM,          16,     0,  16,   16,   0,       18,  18,  18,      18,    0),
    WAITS(CDNA4, ON_DGEMM,           8,     0,   4,    4,   4,        6,   6,   9,       6,    0),
    WAITS(CDNA4, ON_DGEMM,          16,     0,  17,   17,   0,       19,  19,  18,      11,    0),
};
/* clang-format on */

static const uint8_t accvgpr_write_waits[USE_COUNT] = {
    [USE_XDL_C] = 1, [USE_SGEMM_C] = 1, [USE_SAME_C] = 1, [USE_FACTOR] = 3, [USE_VALU_READ] = 3};

static HazardPoint point_of(HazardKind rule, const Operand *operand, HazardUse use)
{
    HazardPoint point = hazard_point(rule, operand->code, operand->dwords);
    point.use = (uint8_t)use;
    return point;
}

static bool is_vector_register(const Operand *operand)
{
    return operand->dwords && code_is_vgpr(operand->code);
}

static void arm(HazardFacts *facts, HazardKind rule)
{
    facts->arms |= UINT64_C(1) << rule;
}

static void matrix_facts(const Target *target, const Inst *inst, HazardFacts *facts)
{
    static const HazardUse as_c[] = {
        [PIPE_XDL] = USE_XDL_C, [PIPE_SGEMM] = USE_SGEMM_C, [PIPE_DGEMM] = USE_DGEMM_C};
    MatrixShape shape = matrix_shape(target, inst);
    Pipe pipe = shape.a == ELEMENT_F64   ? PIPE_DGEMM
                : shape.a == ELEMENT_F32 ? PIPE_SGEMM
                                         : PIPE_XDL;
    for (unsigned i = 0; i < MAX_SRCS; i++) {
        const Operand *source = &inst->src[i];
        HazardUse use = i == shape.src_c ? as_c[pipe] : USE_FACTOR;
        if (!is_vector_register(source))
            continue;
        add_meeting(facts, point_of(HAZARD_MATRIX_RESULT, source, use));
        add_meeting(facts, point_of(HAZARD_ACCVGPR_WRITE, source, use));
        add_meeting(facts, point_of(HAZARD_VALU_MATRIX, source, USE_ANY));
    }
    meets(facts, HAZARD_VALU_EXEC_MATRIX, REG_EXEC, target_mask_dwords(target));

    const Operand *c = &inst->src[shape.src_c];
    for (const MatrixWaits *row = matrix_waits; row < matrix_waits + COUNT_OF(matrix_waits);
         row++) {
        if (row->core != target->family->matrix_core || !(row->pipes >> pipe & 1) ||
            row->passes != shape.passes)
            continue;
        add_opening(facts, point_of(HAZARD_MATRIX_RESULT, &inst->dst[0], USE_ANY), row->result);
        /* Even with no wait of its own, it supersedes an earlier one. */
        if (is_vector_register(c) && row->pipes & ON_XDL)
            add_opening(facts, point_of(HAZARD_MATRIX_READS_C, c, USE_ANY),
                        (uint8_t[USE_COUNT]){[USE_ANY] = row->write_of_c});
    }
    if (pipe == PIPE_DGEMM) {
        opens(facts, HAZARD_DGEMM_FMA, 0, 1);
        arm(facts, HAZARD_ACROSS_DGEMM);
    }
}

static bool is_dot(const Inst *inst)
{
    switch (inst->op) {
    case OP_v_dot2c_f32_f16:
    case OP_v_dot2c_f32_bf16:
    case OP_v_dot2c_i32_i16:
    case OP_v_dot4c_i32_i8:
    case OP_v_dot8c_i32_i4: return true;
    default: return isa_row(inst)->variant == VARIANT_DOT;
    }
}

/* A dot product forwards its result only to the accumulator of another of its own kind. */
static HazardPoint dot_point(const Inst *inst, const Operand *operand, bool accumulates)
{
    HazardPoint point = point_of(HAZARD_DOT_RESULT, operand, USE_ANY);
    point.spared = accumulates && is_dot(inst) ? inst->op : 0;
    return point;
}

/* For an instruction that is not the matrix core's. */
static void meet_slow_results(const Inst *inst, HazardUse read, HazardFacts *facts)
{
    for (unsigned i = 0; i < MAX_SRCS; i++) {
        if (!is_vector_register(&inst->src[i]))
            continue;
        add_meeting(facts, point_of(HAZARD_MATRIX_RESULT, &inst->src[i], read));
        add_meeting(facts, point_of(HAZARD_ACCVGPR_WRITE, &inst->src[i], read));
        add_meeting(facts, dot_point(inst, &inst->src[i], i == 2));
    }
    for (const Operand *dst = inst->dst; dst < inst->dst + MAX_DSTS; dst++) {
        if (!is_vector_register(dst))
            continue;
        add_meeting(facts, point_of(HAZARD_MATRIX_RESULT, dst, USE_WRITE));
        add_meeting(facts, point_of(HAZARD_MATRIX_READS_C, dst, USE_ANY));
        add_meeting(facts, dot_point(inst, dst, true));
    }
}

static void memory_facts(const Inst *inst, HazardFacts *facts)
{
    meet_slow_results(inst, USE_MEMORY_READ, facts);
    for (const Operand *source = inst->src; source < inst->src + MAX_SRCS; source++) {
        if (!is_vector_register(source))
            continue;
        meets(facts, HAZARD_ACCVGPR_READ_MEMORY, source->code, source->dwords);
        meets(facts, HAZARD_ACROSS_ACCVGPR, source->code, source->dwords);
        meets(facts, HAZARD_ACROSS_DGEMM, source->code, source->dwords);
    }
}

/* Where the AGPRs are a file of their own, it is the matrix core that moves them. */
static void accvgpr_facts(const Target *target, const Inst *inst, HazardFacts *facts)
{
    const Operand *dst = &inst->dst[0], *source = &inst->src[0];
    arm(facts, HAZARD_ACROSS_ACCVGPR);
    if (inst->op == OP_v_accvgpr_read_b32) {
        opens(facts, HAZARD_ACCVGPR_READ_MEMORY, dst->code, 1);
        opens(facts, HAZARD_VALU_MATRIX, dst->code, 1);
        return;
    }
    add_opening(facts, point_of(HAZARD_ACCVGPR_WRITE, dst, USE_ANY), accvgpr_write_waits);
    meets(facts, HAZARD_VALU_EXEC_MATRIX, REG_EXEC, target_mask_dwords(target));
    if (is_vector_register(source))
        meets(facts, HAZARD_VALU_MATRIX, source->code, 1);
}

static void plain_write_facts(const Inst *inst, const Effects *effects, HazardFacts *facts)
{
    for (const RegRange *w = effects->writes; w < effects->writes + effects->write_count; w++) {
        if (!code_is_vgpr(w->first)) {
            opens(facts, HAZARD_VALU_SGPR_VALU, w->first, w->count);
            opens(facts, HAZARD_VALU_MASK_VALU, w->first, w->count);
            if ((w->first & ~1u) == REG_EXEC) {
                opens(facts, HAZARD_VALU_EXEC_LANE, w->first, w->count);
                opens(facts, HAZARD_VALU_EXEC_MATRIX, w->first, w->count);
            }
            continue;
        }
        opens(facts, HAZARD_VALU_READLANE, w->first, w->count);
        opens(facts, HAZARD_VALU_LANE_SWAP, w->first, w->count);
        opens(facts, HAZARD_ACROSS_ACCVGPR, w->first, w->count);
        opens(facts, HAZARD_ACROSS_DGEMM, w->first, w->count);
        uint8_t dot_waits = facts->family->hazards[HAZARD_DOT_RESULT].wait_states;
        if (is_dot(inst) && dot_waits)
            add_opening(facts, dot_point(inst, &inst->dst[0], true),
                        (uint8_t[USE_COUNT]){[USE_ANY] = dot_waits});
        else
            opens(facts, HAZARD_VALU_MATRIX, w->first, w->count);
    }
}

static bool converts_into_part(const Inst *inst)
{
    Variant variant = isa_row(inst)->variant;
    return (variant == VARIANT_CONVERT || variant == VARIANT_CONVERT_TO_BYTE) &&
           isa_is(inst, READS_DST) && inst->dst[0].type != TYPE_B16;
}

/* Whether it moves its result away from the low bits of the register. */
static bool writes_part(const Inst *inst)
{
    enum { OP_SEL_BYTE = 1 << 2 };
    switch (inst->op) {
    case OP_v_cvt_scalef32_sr_pk_fp4_f32:
    case OP_v_cvt_scalef32_sr_pk_fp4_f16:
    case OP_v_cvt_scalef32_sr_pk_fp4_bf16: return true;
    default:
        if (inst->form == FORM_SDWA)
            return code_is_vgpr(inst->dst[0].code) && inst->sdwa.dst_sel != SEL_DWORD;
        return isa_is(inst, OP_SEL) &&
               inst->op_sel & (converts_into_part(inst) ? OP_SEL_DST | OP_SEL_BYTE : OP_SEL_DST);
    }
}

static void forwarding_facts(const Target *target, const Inst *inst, HazardFacts *facts)
{
    const Operand *dst = &inst->dst[0];
    bool transcendental = isa_is_transcendental(inst->op);
    bool swaps_lanes = isa_row(inst)->variant == VARIANT_SWAP && inst->op != OP_v_swap_b32;
    bool reads_lane = inst->op == OP_v_readlane_b32 || inst->op == OP_v_readfirstlane_b32;
    if (transcendental)
        opens(facts, HAZARD_TRANS_VALU, dst->code, dst->dwords);
    if (converts_into_part(inst) || inst->op == OP_v_writelane_b32)
        meets(facts, HAZARD_TRANS_VALU, dst->code, dst->dwords);
    if (writes_part(inst))
        opens(facts, HAZARD_PARTIAL_WRITE, dst->code, dst->dwords);
    for (int i = 0; i < MAX_OPERANDS; i++) {
        const Operand *operand = isa_operand(inst, i);
        unsigned first = operand->code, count = operand->dwords;
        if (is_vector_register(operand))
            meets(facts, HAZARD_PARTIAL_WRITE, first, count);
        if (i < MAX_DSTS || !count)
            continue;
        if (code_is_scalar_register(first))
            meets(facts, operand->type == TYPE_MASK ? HAZARD_VALU_MASK_VALU : HAZARD_VALU_SGPR_VALU,
                  first, count);
        else if (code_is_vgpr(first) && !transcendental)
            meets(facts, HAZARD_TRANS_VALU, first, count);
        if (code_is_vgpr(first) && (swaps_lanes || reads_lane))
            meets(facts, swaps_lanes ? HAZARD_VALU_LANE_SWAP : HAZARD_VALU_READLANE, first, count);
    }
    if (swaps_lanes || reads_lane || inst->op == OP_v_writelane_b32)
        meets(facts, HAZARD_VALU_EXEC_LANE, REG_EXEC, target_mask_dwords(target));
}

void add_cdna_hazards(const Target *target, const Inst *inst, const Effects *effects,
                      HazardFacts *facts)
{
    if (isa_unit(inst) != UNIT_VALU) {
        memory_facts(inst, facts);
        return;
    }
    forwarding_facts(target, inst, facts);
    if (isa_is_matrix(inst)) {
        matrix_facts(target, inst, facts);
        return;
    }
    meet_slow_results(inst, USE_VALU_READ, facts);
    if (isa_row(inst)->variant == VARIANT_ACCVGPR && !target_has(target, FEATURE_UNIFIED_VGPRS))
        accvgpr_facts(target, inst, facts);
    else
        plain_write_facts(inst, effects, facts);
    if (inst->op == OP_v_fma_f64 || inst->op == OP_v_fmac_f64)
        meets(facts, HAZARD_DGEMM_FMA, 0, 1);
}
