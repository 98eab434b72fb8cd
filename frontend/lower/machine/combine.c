#include "frontend/lower/machine/opcodes.h"
#include "frontend/lower/machine/passes.h"

#include "isa/table.h"

typedef struct {
    MFunction *function;
    const uint32_t *uses;
} Combiner;

/* Whether `value` is one of two opcodes applied to `*other` and the constant `*bits`. */
static bool match_with_constant(const MFunction *function, Val value, Opcode scalar, Opcode vector,
                                Val *other, uint32_t *bits)
{
    const MInst *def = def_of(function, value);
    if (!(is_op(def, scalar) || is_op(def, vector)) || !is_pure(def))
        return false;
    unsigned which = is_constant(def->src[1].at[0]);
    *bits = def->src[which].at[0].number;
    *other = def->src[!which].at[0];
    return is_constant(def->src[which].at[0]);
}

/* Sign bits are changed with integer instructions, which a float's reader can do for nothing. */
static void fold_modifiers(const MFunction *function, MInst *inst, unsigned index)
{
    Operand *operand = &inst->inst.src[index];
    OperandType type = operand->type;
    if (type != TYPE_F16 && type != TYPE_F32 && type != TYPE_F64)
        return;
    uint32_t all = type == TYPE_F16 ? UINT16_MAX : UINT32_MAX, sign = all - all / 2, bits;
    Val *top = &inst->src[index].at[inst->src[index].count - 1], inner;
    bool takes_abs = !inst->dst[1].count;
    for (;; *top = inner) {
        if (match_with_constant(function, *top, OP_s_xor_b32, OP_v_xor_b32, &inner, &bits) &&
            (bits & all) == sign) {
            operand->neg ^= !operand->abs;
        } else if (match_with_constant(function, *top, OP_s_and_b32, OP_v_and_b32, &inner, &bits) &&
                   (bits & all) == sign - 1 && takes_abs) {
            operand->abs = true;
        } else {
            return;
        }
    }
}

/* outer(inner(a, b), c) is fused(a, b, c), with the sources in `order`. */
typedef struct {
    Opcode outer, inner, fused;
    uint8_t slots; /* a bit for each source of `outer` in which `inner` may be */
    uint8_t order[3];
} Fusion;

static const Fusion fusions[] = {
    {OP_v_add_u32, OP_v_mul_u32_u24, OP_v_mad_u32_u24, 3, {0, 1, 2}},
    {OP_v_add_u32, OP_v_mul_i32_i24, OP_v_mad_i32_i24, 3, {0, 1, 2}},
    {OP_v_add_co_u32, OP_v_mul_u32_u24, OP_v_mad_u32_u24, 3, {0, 1, 2}},
    {OP_v_add_co_u32, OP_v_mul_i32_i24, OP_v_mad_i32_i24, 3, {0, 1, 2}},
    {OP_v_add_u32, OP_v_lshlrev_b32, OP_v_lshl_add_u32, 3, {1, 0, 2}},
    {OP_v_add_u32, OP_v_add_u32, OP_v_add3_u32, 3, {0, 1, 2}},
    {OP_v_add_u32, OP_v_xor_b32, OP_v_xad_u32, 3, {0, 1, 2}},
    {OP_v_lshlrev_b32, OP_v_add_u32, OP_v_add_lshl_u32, 2, {0, 1, 2}},
    {OP_v_or_b32, OP_v_lshlrev_b32, OP_v_lshl_or_b32, 3, {1, 0, 2}},
    {OP_v_or_b32, OP_v_and_b32, OP_v_and_or_b32, 3, {0, 1, 2}},
    {OP_v_or_b32, OP_v_or_b32, OP_v_or3_b32, 3, {0, 1, 2}},
    {OP_v_min_i32, OP_v_min_i32, OP_v_min3_i32, 3, {0, 1, 2}},
    {OP_v_min_u32, OP_v_min_u32, OP_v_min3_u32, 3, {0, 1, 2}},
    {OP_v_max_i32, OP_v_max_i32, OP_v_max3_i32, 3, {0, 1, 2}},
    {OP_v_max_u32, OP_v_max_u32, OP_v_max3_u32, 3, {0, 1, 2}},
};

/* The instruction that makes `value` for one reader alone, in the same block. */
static MInst *sole_feeder(const Combiner *c, const MInst *reader, Val value, Opcode op)
{
    MInst *def = def_of(c->function, value);
    bool fits = is_op(def, op) && c->uses[value.number] == 1 && def->block == reader->block;
    return fits && is_pure(def) ? def : NULL;
}

/* Whether three sources fit one instruction with no copy; in a loop, a literal's is hoisted. */
static bool fit_constant_bus(const Combiner *c, const MInst *inst, Opcode op, const Val sources[3])
{
    const Target *target = c->function->target;
    unsigned scalars = 0, literals = 0;
    for (unsigned i = 0; i < 3; i++) {
        bool literal = is_constant(sources[i]) &&
                       constant_code(target, TYPE_B32, sources[i].number) == CODE_LITERAL;
        bool repeated = (i > 0 && same_val(sources[i], sources[0])) ||
                        (i > 1 && same_val(sources[i], sources[1]));
        scalars += (literal || sources[i].kind == VAL_SGPR) && !repeated;
        literals += literal;
    }
    return scalars <= isa_scalar_source_limit(target, op) &&
           (literals <= (unsigned)target_has(target, FEATURE_VOP3_LITERAL) || inst->block->depth);
}

static bool rewrite(const Combiner *c, MInst *inst, Opcode op, const Val sources[3])
{
    if (!isa_available(c->function->target, op) || !fit_constant_bus(c, inst, op, sources))
        return false;
    change_op(inst, op);
    inst->dst[1] = (Vals){0};
    for (unsigned i = 0; i < 3; i++)
        inst->src[i] = vals_of(c->function, single(sources[i]));
    return true;
}

static bool fuse(const Combiner *c, MInst *inst, const Fusion *fusion)
{
    FOR_EACH_BIT(slot, fusion->slots) {
        const MInst *inner = sole_feeder(c, inst, inst->src[slot].at[0], fusion->inner);
        if (!inner)
            continue;
        Val found[] = {inner->src[0].at[0], inner->src[1].at[0], inst->src[!slot].at[0]};
        Val sources[] = {found[fusion->order[0]], found[fusion->order[1]], found[fusion->order[2]]};
        if (rewrite(c, inst, fusion->fused, sources))
            return true;
    }
    return false;
}

/* ((x ^ y) & mask) ^ y takes the bits of `mask` from x, and the rest from y. */
static void fuse_bit_select(const Combiner *c, MInst *inst)
{
    for (unsigned choice = 0; choice < 8; choice++) {
        unsigned i = choice & 1, j = choice >> 1 & 1, k = choice >> 2;
        const MInst *masked = sole_feeder(c, inst, inst->src[i].at[0], OP_v_and_b32);
        const MInst *mixed = masked ? def_of(c->function, masked->src[j].at[0]) : NULL;
        if (!is_op(mixed, OP_v_xor_b32) || !is_pure(mixed) ||
            !same_vals(mixed->src[k], inst->src[!i]))
            continue;
        Val sources[] = {masked->src[!j].at[0], mixed->src[!k].at[0], mixed->src[k].at[0]};
        if (rewrite(c, inst, OP_v_bfi_b32, sources))
            return;
    }
}

/* (mask & x) | (~mask & y) is the same. */
static bool fuse_masked_halves(const Combiner *c, MInst *inst)
{
    for (unsigned choice = 0; choice < 8; choice++) {
        unsigned i = choice & 1, j = choice >> 1 & 1, k = choice >> 2;
        const MInst *set = sole_feeder(c, inst, inst->src[i].at[0], OP_v_and_b32);
        const MInst *clear = sole_feeder(c, inst, inst->src[!i].at[0], OP_v_and_b32);
        const MInst *inverse = set && clear ? def_of(c->function, clear->src[j].at[0]) : NULL;
        if (!(is_op(inverse, OP_v_not_b32) || is_op(inverse, OP_s_not_b32)) ||
            !same_vals(inverse->src[0], set->src[k]))
            continue;
        Val sources[] = {set->src[k].at[0], set->src[!k].at[0], clear->src[!j].at[0]};
        if (rewrite(c, inst, OP_v_bfi_b32, sources))
            return true;
    }
    return false;
}

/* Of a plain product, often only the high half is wanted. */
static void narrow_product(const Combiner *c, MInst *inst)
{
    if (c->uses[inst->dst[0].at[0].number] || !equals(inst->src[2].at[0], 0) ||
        !equals(inst->src[2].at[1], 0))
        return;
    change_op(inst, is_op(inst, OP_v_mad_u64_u32) ? OP_v_mul_hi_u32 : OP_v_mul_hi_i32);
    inst->flags &= ~M_EARLY_CLOBBER;
    inst->dst[0] = (Vals){&inst->dst[0].at[1], 1};
    inst->dst[1] = inst->src[2] = (Vals){0};
}

static void combine_vector(const Combiner *c, MInst *inst)
{
    if (inst->inst.form == FORM_DPP)
        return;
    for (unsigned i = 0; i < MAX_SRCS; i++)
        if (inst->src[i].count && isa_row(&inst->inst)->format != FORMAT_VOP3P)
            fold_modifiers(c->function, inst, i);
    if (!is_pure(inst) || (inst->dst[1].count && c->uses[inst->dst[1].at[0].number]))
        return;
    if (is_op(inst, OP_v_mad_u64_u32) || is_op(inst, OP_v_mad_i64_i32))
        narrow_product(c, inst);
    if (is_op(inst, OP_v_or_b32) && fuse_masked_halves(c, inst))
        return;
    for (size_t i = 0; i < COUNT_OF(fusions); i++)
        if (is_op(inst, fusions[i].outer) && fuse(c, inst, &fusions[i]))
            return;
    if (is_op(inst, OP_v_xor_b32))
        fuse_bit_select(c, inst);
}

static bool scc_means_nonzero(const MInst *inst)
{
    return is_op(inst, OP_s_and_b32) || is_op(inst, OP_s_or_b32) || is_op(inst, OP_s_xor_b32) ||
           is_op(inst, OP_s_lshr_b32) || is_op(inst, OP_s_lshl_b32) || is_op(inst, OP_s_bfe_u32);
}

static bool repeats_scc(const MInst *compare, const MInst *writer)
{
    if (!writer || compare->kind != M_REAL || isa_row(&compare->inst)->format != FORMAT_SOPC)
        return false;
    if (is_op(writer, compare->inst.op))
        return same_vals(compare->src[0], writer->src[0]) &&
               same_vals(compare->src[1], writer->src[1]);
    return is_op(compare, OP_s_cmp_lg_u32) && equals(compare->src[1].at[0], 0) &&
           scc_means_nonzero(writer) && same_vals(compare->src[0], writer->dst[0]);
}

void combine_instructions(MFunction *function)
{
    Combiner c = {function, count_uses(function)};
    FOR_EACH_MBLOCK(block, function) {
        const MInst *scc = NULL;
        FOR_EACH_MINST(inst, block) {
            if (is_valu(inst))
                combine_vector(&c, inst);
            else if (repeats_scc(inst, scc))
                remove_inst(inst);
            else if (writes_scc(inst))
                scc = inst;
        }
    }
    remove_dead_code(function);
}
