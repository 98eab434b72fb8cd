/* Which modifiers of the vector ALU a target can encode. */
#include "isa/table.h"

static bool is_fp8_dot(const InstRow *row)
{
    return row->variant == VARIANT_DOT && row->dst[0] == TYPE_F32 && row->src[0] == TYPE_B32;
}

/* Those that have no output modifiers, whatever their types. */
static bool is_unmodified(const InstRow *row)
{
    return row->variant != VARIANT_NONE && row->variant != VARIANT_DOT &&
           row->variant != VARIANT_FROM_FP8 && row->variant != VARIANT_SCALAR;
}

/* On gfx12, conversions from 8-bit floats and their dot products lack them too. */
static bool has_unmodified_result(const Target *target, const InstRow *row)
{
    return is_unmodified(row) || is_fp8_dot(row) ||
           (row->variant == VARIANT_FROM_FP8 && !target_has(target, FEATURE_SDWA));
}

bool takes_float_modifiers(const Target *target, const Inst *inst, unsigned index)
{
    const InstRow *row = isa_row(inst);
    bool has_no_room =
        inst->form == FORM_PLAIN || (inst->form == FORM_DPP && inst->dpp.control == DPP_EIGHT);
    if (!format_is_vector_alu(row->format) || (has_no_room && !is_long_form(target, inst)))
        return false;
    if (row->format == FORMAT_VOP3P && !(row->flags & MIX))
        return false;
    if (((row->flags & TIED) && index == 2) || (is_unmodified(row) && !(row->flags & OP_SEL)))
        return false;
    if (row->format == FORMAT_VOPC && row->src[0] == TYPE_F16 && target_has(target, FEATURE_TRUE16))
        return index < 2; /* to no effect, on the classes of v_cmp_class_f16 */
    return type_is_float(row->src[index]) ||
           ((inst->op == OP_v_cndmask_b32 || inst->op == OP_v_cndmask_b16) && index < 2);
}

bool takes_clamp(const Target *target, const Inst *inst)
{
    const InstRow *row = isa_row(inst);
    bool floats_only = !target_has(target, FEATURE_INT_CLAMP);
    if (has_unmodified_result(target, row))
        return is_wmma(row) && row->dst[0] == TYPE_B32;
    if (inst->form == FORM_SDWA)
        return row->dst[0] &&
               (row->format != FORMAT_VOPC || target_has(target, FEATURE_SDWA_VOPC_CLAMP));
    if (!is_long_form(target, inst) || (floats_only && row->dst[1]))
        return false;
    if (row->format == FORMAT_VOPC)
        return !floats_only && type_is_float(row->src[1]);
    if (type_is_float(row->dst[0]) || row->format == FORMAT_VOP3P)
        return true;
    if (row->flags & OP_SEL)
        return target_has(target, FEATURE_VOP3_OP_SEL);
    if (has_whole_register_op_sel(target, inst) && !target_has(target, FEATURE_TRUE16))
        return true;
    return !floats_only && (type_is_float(row->src[0]) || (row->flags & INT_CLAMP));
}

bool takes_omod(const Target *target, const Inst *inst)
{
    const InstRow *row = isa_row(inst);
    if (has_unmodified_result(target, row))
        return false;
    if (inst->form == FORM_SDWA)
        return target_has(target, FEATURE_SDWA_OMOD) && type_is_float(row->dst[0]);
    if (encoding_format(target, inst) != FORMAT_VOP3 || (row->immediate && row->dst[0] == TYPE_F16))
        return false;
    /* LLVM also allows it on most conversions from float to integer, where it does nothing. */
    return type_is_float(row->dst[0]) || (row->flags & IDLE_OMOD);
}

bool takes_byte_sel(const Target *target, const Inst *inst)
{
    const InstRow *row = isa_row(inst);
    bool takes_one = row->variant == VARIANT_FROM_FP8 && row->dst[0] == TYPE_F32;
    return (takes_one || row->variant == VARIANT_CONVERT_TO_BYTE) &&
           !target_has(target, FEATURE_SDWA) && is_long_form(target, inst);
}

bool has_whole_register_op_sel(const Target *target, const Inst *inst)
{
    const InstRow *row = isa_row(inst);
    if (!is_long_form(target, inst) || takes_byte_sel(target, inst))
        return false;
    if (row->variant == VARIANT_FROM_FP8)
        return !target_has(target, FEATURE_SDWA);
    if (row->variant == VARIANT_WMMA)
        return target_has(target, FEATURE_WMMA_REPEATS) && row->dst[0] != TYPE_F32 &&
               row->dst[0] != TYPE_B32;
    /* They gained it when they lost their short forms. */
    if (row->format == FORMAT_VOP2 && row->dst[0] == TYPE_B16)
        return isa_format(target, inst->op) == FORMAT_VOP3;
    if (row->variant == VARIANT_DOT)
        return target_has(target,
                          row->src[0] == TYPE_B32 ? FEATURE_DOT4_OP_SEL : FEATURE_DOT2_OP_SEL);
    if (row->variant == VARIANT_LOAD_SCALE || row->variant == VARIANT_MFMA_SCALE)
        return true;
    return (row->format == FORMAT_VOP3P && row->variant == VARIANT_NONE) ||
           (isa_is(inst, OP_SEL) && target_has(target, FEATURE_VOP3_OP_SEL));
}

bool takes_op_sel(const Target *target, const Inst *inst)
{
    return has_whole_register_op_sel(target, inst) ||
           (has_half_operand(target, inst) && is_long_form(target, inst));
}

bool cannot_have(const Target *target, const Inst *inst, int operand, const char *modifier,
                 Problem *problem)
{
    return problem_set(problem, operand, "%s cannot have %s%s on %s",
                       isa_mnemonic(target, inst->op), modifier,
                       operand == NO_OPERAND ? "" : " here", target->name);
}

static bool is_dpp_control(const Target *target, unsigned control)
{
    if (control < DPP_WAVE_SHL)
        return control < DPP_ROW_SHL || control % 16 != 0;
    if (control == DPP_ROW_MIRROR || control == DPP_ROW_HALF_MIRROR)
        return true;
    if (control == DPP_EIGHT)
        return target_has(target, FEATURE_DPP8);
    if (!target_has(target, FEATURE_DPP_WAVE_CONTROLS))
        return control >= DPP_ROW_SHARE && control < DPP_ROW_XMASK + 16;
    return control < DPP_ROW_MIRROR ? control % 4 == 0 : control <= DPP_ROW_BCAST31;
}

static bool check_dpp(const Target *target, const Inst *inst, Problem *problem)
{
    unsigned control = inst->dpp.control;
    if (control - DPP_ROW_NEWBCAST < 16 && target_has(target, FEATURE_DPP_WAVE_CONTROLS))
        return target_has(target, FEATURE_DPP_64) ||
               cannot_have(target, inst, NO_OPERAND, "row_newbcast", problem);
    if (has_wide_operand(isa_row(inst)))
        return problem_set(problem, NO_OPERAND, "64-bit operands allow only row_newbcast");
    if (control == DPP_EIGHT &&
        (inst->dpp.bound_ctrl || (inst->dpp.row_mask & inst->dpp.bank_mask) != 0xf))
        return problem_set(problem, NO_OPERAND, "dpp8 has no row_mask, bank_mask or bound_ctrl");
    return is_dpp_control(target, control) ||
           problem_set(problem, NO_OPERAND, "%#x is no DPP control", control);
}

/* The bits of op_sel that the instruction has room for. */
static unsigned op_sel_room(const Target *target, const Inst *inst)
{
    if (inst->op == OP_v_dot2_f16_f16 || inst->op == OP_v_dot2_bf16_bf16)
        return half_bit(SRC(2)) | OP_SEL_DST;
    if (takes_op_sel(target, inst) || takes_byte_sel(target, inst))
        return UINT8_MAX;
    if (isa_row(inst)->variant == VARIANT_SWMMAC)
        return index_key_count(target, inst) - 1;
    unsigned room = 0;
    for (int i = 0; i <= SRC(2); i++)
        if (is_half_operand(target, inst, i) && code_is_vgpr(isa_operand(inst, i)->code))
            room |= half_bit(i);
    return room;
}

/* A lane has two bits for each of its elements of A, and a register holds several such sets. */
unsigned index_key_count(const Target *target, const Inst *inst)
{
    if (inst->op == OP_v_swmmac_i32_16x16x32_iu4)
        return 2;
    return target_wave_lanes(target) / (inst->op == OP_v_swmmac_i32_16x16x64_iu4 ? 32 : 16);
}

static bool check_sdwa(const Inst *inst, Problem *problem)
{
    if (inst->sdwa.dst_sel > SEL_DWORD || inst->sdwa.src_sel[0] > SEL_DWORD ||
        inst->sdwa.src_sel[1] > SEL_DWORD || inst->sdwa.dst_unused > UNUSED_PRESERVE)
        return problem_set(problem, NO_OPERAND, "an SDWA selection has a reserved value");
    if (isa_is(inst, TIED) && inst->op != OP_v_pk_fmac_f16 && inst->sdwa.dst_sel != SEL_DWORD)
        return problem_set(problem, NO_OPERAND, "%s needs dst_sel:DWORD", isa_row(inst)->name);
    return true;
}

/* For integers, neg_lo says that they are signed. 8-bit floats have neither bit. */
static bool takes_packed_neg_at(const Target *target, const Inst *inst, unsigned index, bool high)
{
    const InstRow *row = isa_row(inst);
    if (!takes_packed_neg(inst))
        return false;
    if (is_fp8_dot(row))
        return index == 2;
    if (!is_wmma(row) || target_has(target, FEATURE_WMMA_REPEATS))
        return true;
    if (index == 2)
        return row->variant == VARIANT_WMMA && row->dst[0] != TYPE_B32;
    return row->dst[0] == TYPE_B32 ? !high : row->src[0] == TYPE_B128;
}

bool check_modifiers(const Target *target, const Inst *inst, Problem *problem)
{
    bool extends = inst->form == FORM_SDWA && isa_row(inst)->variant != VARIANT_FROM_FP8;
    for (unsigned i = 0; i < MAX_SRCS; i++) {
        const Operand *operand = &inst->src[i];
        bool is_float = takes_float_modifiers(target, inst, i);
        if ((operand->neg && !is_float && !takes_packed_neg_at(target, inst, i, false)) ||
            (operand->neg_hi && !takes_packed_neg_at(target, inst, i, true)))
            return cannot_have(target, inst, SRC((int)i), "neg", problem);
        if (operand->abs && (!is_float || inst->dst[1].dwords))
            return cannot_have(target, inst, SRC((int)i), "abs", problem);
        if (operand->sext && (is_float || !extends || i >= 2))
            return cannot_have(target, inst, SRC((int)i), "sext", problem);
    }
    if (inst->clamp && !takes_clamp(target, inst))
        return cannot_have(target, inst, NO_OPERAND, "clamp", problem);
    if (inst->omod && !takes_omod(target, inst))
        return cannot_have(target, inst, NO_OPERAND, "an output multiplier", problem);
    if (inst->op_sel && (inst->op_sel & ~op_sel_room(target, inst)))
        return cannot_have(target, inst, NO_OPERAND, "op_sel", problem);
    if (inst->form == FORM_DPP && !check_dpp(target, inst, problem))
        return false;
    if (inst->op == OP_v_interp_mov_f32 && inst->src[0].code > CODE_INT_ZERO + 2)
        return problem_set(problem, SRC(0), "the parameter must be p10, p20 or p0");
    if (isa_row(inst)->immediate == IMM_ATTRIBUTE && inst->imm >= 4 * ATTRIBUTE_COUNT)
        return problem_set(problem, NO_OPERAND, "the last attribute is attr32");
    return inst->form != FORM_SDWA || check_sdwa(inst, problem);
}
