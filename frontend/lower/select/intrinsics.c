/* The intrinsics that are one instruction, or read the launch. */
#include "frontend/lower/select/selector.h"

#include "frontend/ir/packed.h"

uint32_t immediate_argument(Selector *s, const IrInst *call, uint32_t index)
{
    uint64_t bits = 0;
    if (!ir_constant_bits(call->operands[index], &bits))
        refuse(s, "%s with an argument that should be a constant", ir_callee(call)->name);
    return (uint32_t)bits;
}

/* Arguments and results are packed into their operands. A further i1 argument asks for clamp. */
static const struct {
    IrIntrinsic intrinsic;
    Opcode op;
} direct[] = {
    {IN_AMDGCN_SFFBH, OP_v_ffbh_i32},
    {IN_AMDGCN_MUL_I24, OP_v_mul_i32_i24},
    {IN_AMDGCN_MUL_U24, OP_v_mul_u32_u24},
    {IN_AMDGCN_MULHI_I24, OP_v_mul_hi_i32_i24},
    {IN_AMDGCN_MULHI_U24, OP_v_mul_hi_u32_u24},
    {IN_AMDGCN_ALIGNBYTE, OP_v_alignbyte_b32},
    {IN_AMDGCN_PERM, OP_v_perm_b32},
    {IN_AMDGCN_LERP, OP_v_lerp_u8},
    {IN_AMDGCN_SAD_U8, OP_v_sad_u8},
    {IN_AMDGCN_SAD_HI_U8, OP_v_sad_hi_u8},
    {IN_AMDGCN_SAD_U16, OP_v_sad_u16},
    {IN_AMDGCN_MSAD_U8, OP_v_msad_u8},
    {IN_AMDGCN_QSAD_PK_U16_U8, OP_v_qsad_pk_u16_u8},
    {IN_AMDGCN_MQSAD_PK_U16_U8, OP_v_mqsad_pk_u16_u8},
    {IN_AMDGCN_MQSAD_U32_U8, OP_v_mqsad_u32_u8},
    {IN_AMDGCN_SDOT2, OP_v_dot2_i32_i16},
    {IN_AMDGCN_UDOT2, OP_v_dot2_u32_u16},
    {IN_AMDGCN_UDOT4, OP_v_dot4_u32_u8},
    {IN_AMDGCN_UDOT8, OP_v_dot8_u32_u4},
    {IN_AMDGCN_FDOT2, OP_v_dot2_f32_f16},
    {IN_AMDGCN_FDOT2_F32_BF16, OP_v_dot2_f32_bf16},
    {IN_AMDGCN_FDOT2C_F32_BF16, OP_v_dot2_f32_bf16},
    {IN_AMDGCN_FDOT2_F16_F16, OP_v_dot2_f16_f16},
    {IN_AMDGCN_FDOT2_BF16_BF16, OP_v_dot2_bf16_bf16},
    {IN_AMDGCN_DOT4_F32_FP8_FP8, OP_v_dot4_f32_fp8_fp8},
    {IN_AMDGCN_DOT4_F32_FP8_BF8, OP_v_dot4_f32_fp8_bf8},
    {IN_AMDGCN_DOT4_F32_BF8_FP8, OP_v_dot4_f32_bf8_fp8},
    {IN_AMDGCN_DOT4_F32_BF8_BF8, OP_v_dot4_f32_bf8_bf8},
    {IN_AMDGCN_PRNG_B32, OP_v_prng_b32},
    {IN_AMDGCN_LOG_CLAMP, OP_v_log_clamp_f32},
    {IN_AMDGCN_RCP_LEGACY, OP_v_rcp_legacy_f32},
    {IN_AMDGCN_RSQ_LEGACY, OP_v_rsq_legacy_f32},
    {IN_AMDGCN_TRIG_PREOP, OP_v_trig_preop_f64},
    {IN_AMDGCN_FMAD_FTZ, OP_v_mad_f32},
    {IN_AMDGCN_FMAD_FTZ, OP_v_mad_legacy_f16},
    {IN_AMDGCN_FMUL_LEGACY, OP_v_mul_legacy_f32},
    {IN_AMDGCN_CUBEID, OP_v_cubeid_f32},
    {IN_AMDGCN_CUBEMA, OP_v_cubema_f32},
    {IN_AMDGCN_CUBESC, OP_v_cubesc_f32},
    {IN_AMDGCN_CUBETC, OP_v_cubetc_f32},
    {IN_AMDGCN_CVT_PKRTZ, OP_v_cvt_pkrtz_f16_f32},
    {IN_AMDGCN_CVT_PKNORM_I16, OP_v_cvt_pknorm_i16_f32},
    {IN_AMDGCN_CVT_PKNORM_U16, OP_v_cvt_pknorm_u16_f32},
    {IN_AMDGCN_CVT_PK_I16, OP_v_cvt_pk_i16_i32},
    {IN_AMDGCN_CVT_PK_U16, OP_v_cvt_pk_u16_u32},
    {IN_AMDGCN_CVT_PK_U8_F32, OP_v_cvt_pk_u8_f32},
    {IN_AMDGCN_CVT_OFF_F32_I4, OP_v_cvt_off_f32_i4},
    {IN_AMDGCN_MBCNT_LO, OP_v_mbcnt_lo_u32_b32},
    {IN_AMDGCN_MBCNT_HI, OP_v_mbcnt_hi_u32_b32},
    {IN_AMDGCN_S_BITREPLICATE, OP_s_bitreplicate_b64_b32},
    {IN_AMDGCN_S_QUADMASK, OP_s_quadmask_b32},
    {IN_AMDGCN_S_QUADMASK, OP_s_quadmask_b64},
    {IN_AMDGCN_S_WQM, OP_s_wqm_b32},
    {IN_AMDGCN_S_WQM, OP_s_wqm_b64},
    {IN_AMDGCN_S_GETPC, OP_s_getpc_b64},
};

static bool gives_type(Opcode op, const IrType *type)
{
    OperandType result = isa_rows[op].dst[0];
    return type->bits ==
           (result == TYPE_F16 || result == TYPE_BF16 ? 16 : 32 * type_dwords(result));
}

static Vals select_direct(Selector *s, const IrInst *inst, Opcode op)
{
    Builder *b = &s->builder;
    Vals sources[MAX_SRCS] = {0};
    bool scalar = format_is_scalar_alu(isa_rows[op].format), clamp = false;
    for (uint32_t i = 0; i < ir_argument_count(inst); i++) {
        const IrType *type = inst->operands[i]->type;
        if (type->bits == 1) {
            clamp = immediate_argument(s, inst, i);
            continue;
        }
        if (dwords_for(type->bits) != type_dwords(isa_rows[op].src[i]))
            return refuse(s, "%s", ir_callee(inst)->name);
        sources[i] = packed_value(s, inst->operands[i]);
        for (uint32_t k = 0; scalar && k < sources[i].count; k++)
            sources[i].at[k] = to_scalar(b, sources[i].at[k]);
    }
    MInst *made = put_alu(b, op, NO_PAIR, NO_PAIR, NO_PAIR);
    for (unsigned i = 0; i < MAX_SRCS; i++)
        made->src[i] = sources[i];
    made->inst.clamp = clamp;
    if (op == OP_v_mbcnt_lo_u32_b32 || op == OP_v_mbcnt_hi_u32_b32) /* it adds at most 32 */
        note_zeros(b, made->dst[0].at[0],
                   (int)MIN_OF(known_zeros(b, sources[1].at[0]), known_zeros(b, constant(32))) - 1);
    made->flags |= made->dst[0].count > 1 && !scalar ? M_EARLY_CLOBBER : 0;
    return unpacked_as(s, inst->type, made->dst[0]);
}

/* From gfx11 on, one instruction serves both signs, and `neg` says which factors have one. */
static Vals select_signed_dot(Selector *s, const IrInst *inst, Opcode all_signed, Opcode mixed)
{
    bool names_signs = inst->operands[0]->type->bits == 1;
    if (!names_signs && !isa_available(s->builder.target, mixed))
        return select_direct(s, inst, all_signed);
    Pair x[3];
    for (uint32_t i = 0; i < COUNT_OF(x); i++)
        x[i] = pair_of(value_of(s, inst->operands[names_signs ? MIN_OF(2 * i + 1, 4) : i]));
    MInst *made = put_alu(&s->builder, mixed, x[0], x[1], x[2]);
    for (uint32_t i = 0; i < 2; i++)
        made->inst.src[i].neg = !names_signs || immediate_argument(s, inst, 2 * i);
    made->inst.clamp = immediate_argument(s, inst, ir_argument_count(inst) - 1);
    return made->dst[0];
}

static Vals select_frexp(Selector *s, const IrInst *inst)
{
    Builder *b = &s->builder;
    const IrType *type = inst->operands[0]->type;
    uint32_t dwords = dwords_in(ir_scalar(inst->type->fields[1]));
    Vals value = value_of(s, inst->operands[0]), mantissas = {0}, exponents = {0};
    for (uint32_t i = 0; i < ir_length(type); i++) {
        Pair x = pair_of(element_in(type, value, i));
        FloatKind kind = ir_scalar(type)->kind;
        mantissas =
            concatenate(s, mantissas, vals_of(s->machine, float_unary(b, kind, F_MANTISSA, x)));
        Vals exponent = one_part(s, float_exponent(b, kind, x));
        exponents = concatenate(s, exponents, int_extend(b, exponent, 32, dwords, true));
    }
    return concatenate(s, mantissas, exponents);
}

static Vals select_div_scale(Selector *s, const IrInst *inst)
{
    Builder *b = &s->builder;
    Pair x = pair_of(value_of(s, inst->operands[0])), y = pair_of(value_of(s, inst->operands[1]));
    FloatKind kind = inst->operands[0]->type->kind;
    if (kind != IR_TYPE_FLOAT && kind != IR_TYPE_DOUBLE)
        return refuse(s, "%s", ir_callee(inst)->name);
    const MInst *scale =
        find_alu(b, kind == IR_TYPE_FLOAT ? OP_v_div_scale_f32 : OP_v_div_scale_f64,
                 immediate_argument(s, inst, 2) ? x : y, y, x);
    return concatenate(s, scale->dst[0], one_part(s, condition_of_mask(b, pair_of(scale->dst[1]))));
}

static Vals select_wide_mul24(Selector *s, const IrInst *inst, bool is_signed)
{
    Builder *b = &s->builder;
    Val x = value_of(s, inst->operands[0]).at[0], y = value_of(s, inst->operands[1]).at[0];
    Val low = alu(b, is_signed ? OP_v_mul_i32_i24 : OP_v_mul_u32_u24, x, y, NO_VAL);
    Val high = alu(b, is_signed ? OP_v_mul_hi_i32_i24 : OP_v_mul_hi_u32_u24, x, y, NO_VAL);
    return int_extend(b, vals_of(s->machine, (Pair){low, high}), 64, dwords_in(inst->type),
                      is_signed);
}

/* The instruction for dwords serves any narrower integer too. */
static Vals bitop3_element(Selector *s, const IrInst *inst, const Vals *x)
{
    if (x[0].count != 1 || operand_type(inst, 0)->bits == 1)
        return (Vals){0};
    MInst *made =
        put_alu(&s->builder, OP_v_bitop3_b32, pair_of(x[0]), pair_of(x[1]), pair_of(x[2]));
    made->inst.bitop3 = (uint8_t)immediate_argument(s, inst, 3);
    return made->dst[0];
}

static Vals shift_and_pack(Selector *s, const IrInst *inst, Opcode op)
{
    Pair x[3];
    for (size_t i = 0; i < COUNT_OF(x); i++)
        x[i] = pair_of(value_of(s, inst->operands[i]));
    MInst *made = put_alu(&s->builder, op, x[0], x[1], x[2]);
    made->src[KEPT_SOURCE] = one_part(s, constant(0));
    made->flags |= M_TIED;
    made->tied = KEPT_SOURCE;
    return made->dst[0];
}

static Vals is_in_segment(Selector *s, const IrInst *inst, unsigned space)
{
    Val high = value_of(s, inst->operands[0]).at[1], aperture = aperture_of(s, space);
    return one_part(s, condition_compare(&s->builder, IR_EQ, single(high), single(aperture)));
}

static Vals select_special(Selector *s, const IrInst *inst, IrIntrinsic intrinsic)
{
    Builder *b = &s->builder;
    const IrValue *first = inst->operands[0];
    switch (intrinsic) {
    case IN_ARITHMETIC_FENCE:
    case IN_AMDGCN_SET_INACTIVE:
    case IN_AMDGCN_WQM:
    case IN_AMDGCN_SOFTWQM:
    case IN_AMDGCN_STRICT_WQM: return value_of(s, first);
    case IN_AMDGCN_WWM:
    case IN_AMDGCN_STRICT_WWM: return select_whole_wave(s, inst);
    case IN_FREXP: return select_frexp(s, inst);
    case IN_AMDGCN_WAVEFRONTSIZE: return one_part(s, constant(target_wave_lanes(b->target)));
    case IN_AMDGCN_GROUPSTATICSIZE: return int_constant(b, s->interface->lds_bytes, 1);
    case IN_AMDGCN_IMPLICITARG_PTR: return remember_address(s, inst, hidden_arguments(s));
    case IN_AMDGCN_KERNARG_SEGMENT_PTR:
        if (s->machine->role != ROLE_KERNEL)
            return int_constant(b, 0, 2);
        return remember_address(s, inst, input_address(s, INPUT_ARGUMENT_PTR));
    case IN_AMDGCN_DISPATCH_PTR:
    case IN_AMDGCN_QUEUE_PTR:
        return remember_address(s, inst, input_address(s, input_of(intrinsic)));
    case IN_AMDGCN_IS_SHARED: return is_in_segment(s, inst, IR_SPACE_LOCAL);
    case IN_AMDGCN_IS_PRIVATE: return is_in_segment(s, inst, IR_SPACE_PRIVATE);
    case IN_AMDGCN_ADDRSPACECAST_NONNULL:
        if (!ir_is_pointer(inst->type))
            break;
        return cast_address_space(s, value_of(s, first), first->type->space, inst->type->space,
                                  false);
    case IN_AMDGCN_MUL_I24:
    case IN_AMDGCN_MUL_U24: return select_wide_mul24(s, inst, intrinsic == IN_AMDGCN_MUL_I24);
    case IN_AMDGCN_SDOT4:
    case IN_AMDGCN_SUDOT4: return select_signed_dot(s, inst, OP_v_dot4_i32_i8, OP_v_dot4_i32_iu8);
    case IN_AMDGCN_SDOT8:
    case IN_AMDGCN_SUDOT8: return select_signed_dot(s, inst, OP_v_dot8_i32_i4, OP_v_dot8_i32_iu4);
    case IN_AMDGCN_DIV_SCALE: return select_div_scale(s, inst);
    case IN_AMDGCN_BITOP3: return select_elementwise(s, inst, bitop3_element);
    case IN_AMDGCN_ASHR_PK_I8_I32: return shift_and_pack(s, inst, OP_v_ashr_pk_i8_i32);
    case IN_AMDGCN_ASHR_PK_U8_I32: return shift_and_pack(s, inst, OP_v_ashr_pk_u8_i32);
    default: break;
    }
    if (input_of(intrinsic) != INPUT_COUNT)
        return read_input(s, input_of(intrinsic));
    if (intrinsic == IR_UNKNOWN_INTRINSIC || ir_intrinsic_traits(intrinsic))
        return refuse(s, "%s", ir_callee(inst)->name);
    return select_elementwise(s, inst, select_plain_intrinsic);
}

Vals select_intrinsic(Selector *s, const IrInst *inst)
{
    IrIntrinsic intrinsic = ir_intrinsic_of(inst);
    Vals result;
    if (ir_matrix_form(intrinsic))
        return select_matrix_product(s, inst);
    if (ir_conversion(intrinsic))
        return select_conversion(s, inst);
    for (size_t i = 0; i < COUNT_OF(direct); i++)
        if (direct[i].intrinsic == intrinsic && gives_type(direct[i].op, inst->type))
            return select_direct(s, inst, direct[i].op);
    if (!select_control_intrinsic(s, inst, &result) && !select_lane_intrinsic(s, inst, &result) &&
        !select_reduction_intrinsic(s, inst, &result) &&
        !select_memory_intrinsic(s, inst, &result) && !select_state_intrinsic(s, inst, &result))
        result = select_special(s, inst, intrinsic);
    return result.count == dwords_in(inst->type) ? result : refuse(s, "%s", ir_callee(inst)->name);
}
