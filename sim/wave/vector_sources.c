/* Brings the sources of a vector ALU instruction into the form that its handler takes. */
#include "sim/wave/vector.h"

/* Values */

void spread_value(Vector *v, Value *value)
{
    if (!value->scalar)
        return;
    Handler *move = find_semantics(v->t->engine, OP_v_mov_b32)->run[1];
    OpSource source = value->source;
    for (unsigned i = 0; i < value->dwords; i++) {
        Op *op = emit(v->t, move);
        op->src[0].at = source.at == SLOT_ZERO ? SLOT_ZERO : source.at + i;
        op->src[0].bits = i == 0 ? source.bits : i == 1 ? source.high_bits : 0;
        op->dst = value->spare + i * (uint32_t)sizeof(Vreg);
    }
    value->source = (OpSource){.at = value->spare};
    value->scalar = false;
}

Op *apply_step(Vector *v, Value *value, unsigned step, Parameters parameters)
{
    const Semantics *semantics = find_semantics(v->t->engine, step);
    if (!semantics->run[value->scalar])
        spread_value(v, value);
    Op *op = emit(v->t, semantics->run[value->scalar]);
    op->src[0] = value->source;
    op->dst = value->spare;
    op->number = parameters.bits;
    value->source = (OpSource){.at = value->spare};
    value->scalar = false;
    return op;
}

Value vgpr_value(Vector *v, const Operand *operand, unsigned i, uint32_t spare)
{
    Value value = {{.at = vgpr_offset(operand->code - REG_VGPR)}, false, operand->dwords, spare};
    if (is_indexed(v->t, i)) {
        emit_indexed_read(v->t, spare, operand, i);
        value.source.at = spare;
    }
    return value;
}

static void extract_field(Vector *v, Value *value, Field field, bool is_signed)
{
    if (field.width < 32)
        apply_step(v, value, is_signed ? OP_extract_signed : OP_extract,
                   (Parameters){.shift_left = 32 - field.width - field.offset,
                                .shift_right = 32 - field.width});
}

void scale_and_clamp(Vector *v, Value *value, OperandType type)
{
    static const int omod_exponents[] = {[OMOD_MUL2] = 1, [OMOD_MUL4] = 2, [OMOD_DIV2] = -1};
    const Inst *inst = v->inst;
    bool wide = type == TYPE_F64;
    if (omod_applies(v->t, type))
        apply_step(
            v, value, wide ? OP_omod_f64 : OP_omod_f32,
            (Parameters){.exponent = omod_exponents[inst->omod],
                         .underflow_keeps_sign = target_has(v->t->target, FEATURE_NO_IEEE_MODE)});
    if (inst->clamp)
        apply_step(v, value, wide ? OP_clamp_f64 : OP_clamp_f32, (Parameters){.mode = v->t->mode});
}

/* Sources */

bool is_packed(const Inst *inst)
{
    OperandType type = inst->dst[0].type;
    return type != element_type(type) && type == inst->src[0].type;
}

/* Without VOP3P's fields each half keeps its place, and in VOP2 abs stands for neg_hi. */
static void imply_packed_modifiers(Inst *inst, unsigned i)
{
    Operand *source = &inst->src[i];
    inst->op_sel &= (uint8_t) ~(1u << i);
    inst->op_sel_hi |= (uint8_t)(1u << i);
    source->neg_hi = isa_row(inst)->format == FORMAT_VOP2 ? source->abs : source->neg;
    source->abs = false;
}

Inst with_implied_modifiers(const Target *target, const Inst *inst)
{
    Inst copy = *inst;
    for (unsigned i = 0; i < OP_SOURCES; i++) {
        const Operand *source = &inst->src[i];
        bool has_fields = isa_row(inst)->format == FORMAT_VOP3P;
        if (source->type == element_type(source->type))
            continue;
        if (!has_fields)
            imply_packed_modifiers(&copy, i);
        if (code_is_inline(source->code) && target_has(target, FEATURE_PACKED_INLINE_SPLAT) &&
            (!has_fields || source->type == TYPE_V2BF16)) {
            copy.op_sel &= (uint8_t) ~(1u << i);
            copy.op_sel_hi &= (uint8_t) ~(1u << i);
        }
    }
    /* The addend of a dot product has one half, and takes neg_hi for abs. */
    if (isa_row(inst)->variant == VARIANT_DOT && inst->src[2].type == TYPE_F32 &&
        target_has(target, FEATURE_MEASURED_TRANSCENDENTALS))
        copy.src[2].abs = inst->src[2].neg_hi;
    return copy;
}

/* A mixed-precision instruction says for each source whether it is f16 or f32. */
static OperandType source_type(const Inst *inst, unsigned i)
{
    return isa_is(inst, MIX) && !(inst->op_sel_hi >> i & 1) ? TYPE_F32 : inst->src[i].type;
}

Value fetch_source(Vector *v, unsigned i)
{
    const Inst *inst = v->inst;
    const Operand *operand = &inst->src[i];
    uint32_t spare = temporary(2 * i);
    bool tied = isa_is(inst, TIED) && i == 2;
    if (code_is_constant(operand->code)) {
        /* The exponent of v_ldexp_f16 is an integer, but takes its constants in the f16 format. */
        OperandType type = inst->op == OP_v_ldexp_f16 ? TYPE_F16 : source_type(inst, i);
        uint64_t bits = constant_bits(operand->code, type, inst->literal);
        return (Value){constant_source(bits), true, operand->dwords, spare};
    }
    if (code_is_vgpr(operand->code))
        return vgpr_value(v, operand, tied ? INDEXED_DST : i, spare);
    OpSource source = scalar_source(v->t, i);
    if ((v->role == ROLE_UNIFORM || inst->form == FORM_DPP) && source.at - SLOT_EXEC < 2)
        source.at += SLOT_SAVED_EXEC - SLOT_EXEC;
    return (Value){source, true, operand->dwords, spare};
}

static bool permutes_second_source(const Vector *v)
{
    bool subtracts = v->inst->op == OP_v_subrev_u32 || v->inst->dst[1].type == TYPE_MASK;
    return isa_is(v->inst, REVERSED) &&
           (subtracts || !target_has(v->t->target, FEATURE_DPP_SHIFT_COUNT));
}

static void permute_source(Vector *v, bool again)
{
    Value *value = &v->sources[permutes_second_source(v)];
    if (again)
        emit_mask_move(v->t, SLOT_EXEC, (OpSource){.at = SLOT_SAVED_EXEC});
    spread_value(v, value);
    emit_dpp(v->t, value->spare, value->source.at, value->dwords);
    value->source.at = value->spare;
}

/* Selects and negates both halves at once. Negating an integer flips its top bit too. */
static void swizzle_source(Vector *v, unsigned i)
{
    const Operand *operand = &v->inst->src[i];
    uint32_t signs = (operand->neg ? 0x8000u : 0) | (operand->neg_hi ? 0x80000000u : 0);
    apply_step(v, &v->sources[i], OP_swizzle_halves,
               (Parameters){.low_from = (v->inst->op_sel >> i & 1) * 16,
                            .high_from = (v->inst->op_sel_hi >> i & 1) * 16,
                            .flipped_bits = signs});
}

void select_dword(Value *value, bool upper)
{
    if (upper && value->scalar && value->source.at == SLOT_ZERO)
        value->source.bits = value->source.high_bits;
    else if (upper)
        value->source.at += value->scalar ? 1 : (uint32_t)sizeof(Vreg);
    value->dwords = 1;
}

static void widen_bf16(Vector *v, Value *value, bool upper)
{
    if (upper)
        extract_field(v, value, field_of(SEL_WORD_1), false);
    apply_step(v, value, OP_extract, placing(field_of(SEL_WORD_1)));
}

static unsigned sign_step(OperandType type)
{
    return type == TYPE_F64 ? OP_sign_f64 : type == TYPE_B16 ? OP_sign_b16 : OP_sign_f32;
}

/* These only convert and pack, so their output modifiers may as well come first. */
static bool modifies_sources_as_results(const Vector *v)
{
    unsigned op = v->inst->op;
    if (op == OP_v_cvt_pkrtz_f16_f32)
        return !target_has(v->t->target, FEATURE_PKRTZ_IGNORES_CLAMP);
    return op == OP_v_pack_b32_f16 || op == OP_v_cvt_pk_f16_f32 || op == OP_v_cvt_pk_bf16_f32;
}

/* `high` is for the second pass of a packed instruction. */
static void modify_source(Vector *v, unsigned i, bool high)
{
    const Inst *inst = v->inst;
    const Operand *operand = &inst->src[i];
    Value *value = &v->sources[i];
    OperandType whole = source_type(inst, i), type = element_type(whole);
    if (inst->form == FORM_SDWA && i < COUNT_OF(inst->sdwa.src_sel))
        extract_field(v, value, field_of(inst->sdwa.src_sel[i]), operand->sext);
    if (v->conversion)
        return;
    bool swizzles = type != whole &&
                    (!is_packed(inst) || (type == TYPE_B16 && (operand->neg || operand->neg_hi)));
    if (swizzles)
        swizzle_source(v, i);
    if (swizzles && !is_packed(inst))
        return;

    bool upper = swizzles ? high : (high ? inst->op_sel_hi : inst->op_sel) >> i & 1;
    Field half = field_of(upper ? SEL_WORD_1 : SEL_WORD_0);
    if (type != whole && type_dwords(whole) == 2)
        select_dword(value, upper);
    /* The class mask of an f16 and the count of v_alignbit_b32 may be named as a high half. */
    bool named_half = whole == TYPE_B32 && upper && isa_row(inst)->format != FORMAT_VOP3P &&
                      target_has(v->t->target, FEATURE_TRUE16);
    if (type == TYPE_B16 || named_half)
        extract_field(v, value, half, v->recipe.traits & SIGNED_16);
    else if (type == TYPE_BF16)
        widen_bf16(v, value, upper);
    else if (type == TYPE_F16)
        apply_step(
            v, value, OP_widen_f16,
            (Parameters){.half_at = half.offset,
                         .flush = must_flush(v->t, v->recipe.traits, type, DENORMAL_INPUTS)});
    else if (type_is_float(type) && must_flush(v->t, v->recipe.traits, type, DENORMAL_INPUTS))
        apply_step(v, value, type == TYPE_F64 ? OP_flush_f64 : OP_flush_f32, (Parameters){0});

    bool negate = (high ? operand->neg_hi : operand->neg) && !(v->recipe.traits & NEGATES);
    if ((operand->abs || negate) && (type_is_float(type) || v->recipe.traits & MOVES_FLOATS))
        apply_step(v, value, sign_step(type),
                   (Parameters){.absolute = operand->abs, .negate = negate});
}

void prepare_sources(Vector *v, bool high)
{
    const Inst *inst = v->inst;
    v->source_count = 0;
    for (unsigned i = 0; i < OP_SOURCES && inst->src[i].dwords && inst->src[i].type != TYPE_MASK;
         i++)
        v->sources[v->source_count++] = fetch_source(v, i);
    if (inst->form == FORM_DPP)
        permute_source(v, high);
    for (unsigned i = 0; i < v->source_count; i++)
        modify_source(v, i, high);
    if (modifies_sources_as_results(v))
        for (unsigned i = 0; i < v->source_count; i++)
            scale_and_clamp(v, &v->sources[i], TYPE_F16);
    if (inst->op == OP_v_cvt_pkaccum_u8_f32) {
        v->sources[2] = vgpr_value(v, &inst->dst[0], INDEXED_DST, temporary(4));
        v->source_count = 3;
    }
    if (v->recipe.traits & SWAPPED) {
        Value first = v->sources[0];
        v->sources[0] = v->sources[1];
        v->sources[1] = first;
    }
}
