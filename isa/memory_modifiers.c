/* Which modifiers and offsets of memory instructions a target can encode. */
#include "isa/memory_rules.h"

static OffsetRange range_of(int64_t unit, unsigned bits, bool is_signed)
{
    int64_t limit = unit << bits;
    return (OffsetRange){is_signed ? -limit : 0, limit - unit};
}

static OffsetRange scalar_offset_range(const Target *target, const InstRow *row)
{
    unsigned bits =
        target_has(target, FEATURE_SMEM_LITERAL_OFFSET) ? 32 : target->family->smem_offset_bits;
    return range_of(target->family->smem_offset_unit, bits,
                    target_has(target, FEATURE_SMEM_SIGNED_OFFSET) &&
                        row->src[SRC_BASE] != TYPE_B128);
}

OffsetRange isa_offset_range(const Target *target, Opcode op)
{
    const InstRow *row = &isa_rows[op];
    bool is_long = target_has(target, FEATURE_LONG_OFFSETS);
    unsigned flat_bits = is_long ? 23 : target_has(target, FEATURE_SHORT_FLAT_OFFSETS) ? 11 : 12;
    switch (row->format) {
    case FORMAT_SMEM: return scalar_offset_range(target, row);
    case FORMAT_DS: return range_of(1, op == OP_ds_nop ? 0 : 16, false);
    case FORMAT_MUBUF:
    case FORMAT_MTBUF: return range_of(1, is_long ? 23 : 12, false);
    case FORMAT_FLAT:
        return range_of(1, target_has(target, FEATURE_FLAT_OFFSETS) ? flat_bits : 0, is_long);
    case FORMAT_GLOBAL:
    case FORMAT_SCRATCH: return range_of(1, flat_bits, true);
    default: return (OffsetRange){0, 0};
    }
}

static bool check_offset(const Target *target, const Inst *inst, Problem *problem)
{
    OffsetRange range = isa_offset_range(target, inst->op);
    if (inst->offset >= range.low && inst->offset <= range.high)
        return true;
    if (!range.high)
        return problem_set(problem, NO_OPERAND, "%s cannot have an offset on this target",
                           isa_row(inst)->name);
    return problem_set(problem, NO_OPERAND, "the offset must be from %lld to %lld bytes",
                       (long long)range.low, (long long)range.high);
}

static bool check_scalar_memory(const Target *target, const Inst *inst, Problem *problem)
{
    enum { LAST_SCALAR_HINT = 3 };
    if (inst->has_offset && !target_has(target, FEATURE_SMEM_TWO_OFFSETS))
        return cannot_have(target, inst, NO_OPERAND, "both a register and an offset", problem);
    if (inst->glc && !target_has(target, FEATURE_SMEM_GLC))
        return cannot_have(target, inst, NO_OPERAND, "glc", problem);
    if (inst->th > LAST_SCALAR_HINT)
        return cannot_have(target, inst, NO_OPERAND, "that th", problem);
    return inst->offset % target->family->smem_offset_unit == 0 ||
           problem_set(problem, NO_OPERAND, "the offset must be a whole number of dwords");
}

static bool can_reach_lds(const Target *target, const Inst *inst)
{
    const InstRow *row = isa_row(inst);
    if (row->format == FORMAT_MTBUF || row->format == FORMAT_FLAT ||
        inst->op == OP_global_load_dword_addtid || target_has(target, FEATURE_NO_LDS_LOADS))
        return false;
    if ((row->flags & (ATOMIC | D16)) != LOADS)
        return inst->op == OP_buffer_store_lds_dword;
    if (format_is_flat(row->format) && target_has(target, FEATURE_LDS_LOAD_OPCODES))
        return !row->dst[0];
    return row->dst[0] == TYPE_B32 || (target_has(target, FEATURE_WIDE_LDS_LOADS) &&
                                       (row->data == DATA_B96 || row->data == DATA_B128));
}

static bool check_buffer(const Target *target, const Inst *inst, Problem *problem)
{
    if (inst->addr64 && !target_has(target, FEATURE_ADDR64))
        return cannot_have(target, inst, NO_OPERAND, "addr64", problem);
    if (inst->addr64 && (inst->offen || inst->idxen))
        return problem_set(problem, NO_OPERAND, "addr64 cannot go with offen or idxen");
    if (inst->tfe && (inst->lds || isa_is(inst, STORES) || isa_row(inst)->format == FORMAT_MTBUF))
        return cannot_have(target, inst, NO_OPERAND, "tfe", problem);
    if (inst->op == OP_buffer_store_lds_dword && (!inst->lds || inst->offen || inst->idxen))
        return problem_set(problem, NO_OPERAND, "buffer_store_lds_dword needs lds, and no address");
    return true;
}

static bool check_lds(const Target *target, const Inst *inst, Problem *problem)
{
    bool lds_only =
        inst->op == OP_ds_permute_b32 || inst->op == OP_ds_bpermute_b32 || inst->op == OP_ds_nop;
    if (inst->gds && (lds_only || !(target_has(target, FEATURE_GDS) || isa_is(inst, GDS_ONLY))))
        return cannot_have(target, inst, NO_OPERAND, "gds", problem);
    if (!inst->gds && isa_is(inst, GDS_ONLY))
        return problem_set(problem, NO_OPERAND, "%s needs gds", isa_row(inst)->name);
    return true;
}

static bool check_image(const Target *target, const Inst *inst, Problem *problem)
{
    unsigned dmask = inst->dmask;
    if (inst->d16 && (!target_has(target, FEATURE_IMAGE_D16) || isa_is(inst, NO_D16)))
        return cannot_have(target, inst, NO_OPERAND, "d16", problem);
    if (isa_is(inst, GATHER) && __builtin_popcount(dmask) != 1)
        return problem_set(problem, NO_OPERAND, "a gather needs exactly one bit in dmask");
    if (isa_is(inst, ATOMIC) && dmask != 0x1 && dmask != 0x3 && dmask != 0xf)
        return problem_set(problem, NO_OPERAND, "an atomic needs a dmask of 0x1, 0x3 or 0xf");
    return true;
}

static bool adds_floats(const Inst *inst)
{
    AtomicOp atomic = isa_row(inst)->atomic;
    return atomic == ATOMIC_FLOAT_ADD || atomic == ATOMIC_PACKED_F16_ADD;
}

static bool check_cache_policy(const Target *target, const Inst *inst, Problem *problem)
{
    bool has_scopes = target_has(target, FEATURE_TH_SCOPE);
    if (inst->sc1 && !target_has(target, FEATURE_SCC_MODIFIER) &&
        !target_has(target, FEATURE_SCOPE_BITS))
        return cannot_have(target, inst, NO_OPERAND, "scc or sc1", problem);
    if (inst->dlc && !target_has(target, FEATURE_DLC))
        return cannot_have(target, inst, NO_OPERAND, "dlc", problem);
    if ((inst->th || inst->scope) && !has_scopes)
        return cannot_have(target, inst, NO_OPERAND, "th or scope", problem);
    if (has_scopes && (inst->slc || (inst->glc && !isa_is(inst, ATOMIC))))
        return cannot_have(target, inst, NO_OPERAND, "glc or slc", problem);
    if (inst->glc && adds_floats(inst) && !target_has(target, FEATURE_ATOMIC_FADD_RETURNS))
        return cannot_have(target, inst, NO_OPERAND, "glc or a result", problem);
    return true;
}

static bool check_by_format(const Target *target, const Inst *inst, Problem *problem)
{
    switch (isa_row(inst)->format) {
    case FORMAT_SMEM: return check_scalar_memory(target, inst, problem);
    case FORMAT_DS: return check_lds(target, inst, problem);
    case FORMAT_MUBUF:
    case FORMAT_MTBUF: return check_buffer(target, inst, problem);
    case FORMAT_MIMG: return check_image(target, inst, problem);
    default: return true;
    }
}

bool check_memory_modifiers(const Target *target, const Inst *inst, Problem *problem)
{
    if (inst->lds && !can_reach_lds(target, inst))
        return cannot_have(target, inst, NO_OPERAND, "lds", problem);
    if (inst->tfe && !target_has(target, FEATURE_TFE))
        return cannot_have(target, inst, NO_OPERAND, "tfe", problem);
    return check_cache_policy(target, inst, problem) && check_by_format(target, inst, problem) &&
           check_offset(target, inst, problem);
}
