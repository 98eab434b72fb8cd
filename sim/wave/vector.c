/*
 * Translates a vector ALU instruction. Each modifier is an operation of its own, working through
 * temporaries, so that the handler of a plain instruction tests for none.
 */
#include "sim/wave/conversions.h"
#include "sim/wave/float_mode.h"
#include "sim/wave/semantics.h"

#include <fenv.h>

/* Wave.temporary: the third source and the result may take four registers. */
enum { TEMPORARY_RESULT = 8, TEMPORARY_LOW_HALF = 10, TEMPORARY_OLD = 11 };

typedef struct {
    OpSource source;
    bool scalar;
    unsigned dwords;
    uint32_t spare; /* the temporary that takes it once it is modified */
} Value;

typedef struct {
    Translator *t;
    const Inst *inst;
    Recipe recipe;
    const Conversion *conversion; /* instead of the recipe; it applies its own source modifiers */
    Rounding rounding;            /* the host's, after the operations so far */
    Value sources[OP_SOURCES];
    unsigned source_count;
} Vector;

static Op *run_rounding(Wave *wave, Op *op)
{
    static const int host_modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    fesetround(host_modes[op->aux]);
    return op_next(wave, op);
}

static void set_rounding(Vector *v, Rounding rounding)
{
    if (rounding != v->rounding)
        emit(v->t, run_rounding)->aux = rounding;
    v->rounding = rounding;
}

/* Values */

/* Turns a scalar into a vector. */
static void spread(Vector *v, Value *value)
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

static Op *apply(Vector *v, Value *value, unsigned step, Parameters parameters)
{
    const Semantics *semantics = find_semantics(v->t->engine, step);
    if (!semantics->run[value->scalar])
        spread(v, value);
    Op *op = emit(v->t, semantics->run[value->scalar]);
    op->src[0] = value->source;
    op->dst = value->spare;
    op->number = parameters.bits;
    value->source = (OpSource){.at = value->spare};
    value->scalar = false;
    return op;
}

/* A VGPR operand as it is before the instruction; `i` is as for is_indexed(). */
static Value vgpr_value(Vector *v, const Operand *operand, unsigned i, uint32_t spare)
{
    Value value = {{.at = vgpr_offset(operand->code - REG_VGPR)}, false, operand->dwords, spare};
    if (is_indexed(v->t, i)) {
        emit_indexed_read(v->t, spare, operand, i);
        value.source.at = spare;
    }
    return value;
}

typedef struct {
    unsigned offset, width;
} Field;

static Field field_of(Sel sel)
{
    if (sel == SEL_DWORD)
        return (Field){0, 32};
    return sel >= SEL_WORD_0 ? (Field){(sel - SEL_WORD_0) * 16, 16} : (Field){sel * 8, 8};
}

/* Shifts that take the low bits of a value to the field. */
static Parameters placing(Field field)
{
    return (Parameters){.shift_left = 32 - field.width,
                        .shift_right = 32 - field.width - field.offset};
}

static void extract(Vector *v, Value *value, Field field, bool is_signed)
{
    if (field.width < 32)
        apply(v, value, is_signed ? OP_extract_signed : OP_extract,
              (Parameters){.shift_left = 32 - field.width - field.offset,
                           .shift_right = 32 - field.width});
}

/* The output modifiers, on a value that is or will become `type`. */
static void scale_and_clamp(Vector *v, Value *value, OperandType type)
{
    static const int omod_exponents[] = {[OMOD_MUL2] = 1, [OMOD_MUL4] = 2, [OMOD_DIV2] = -1};
    const Inst *inst = v->inst;
    bool wide = type == TYPE_F64;
    if (omod_applies(v->t, type))
        apply(v, value, wide ? OP_omod_f64 : OP_omod_f32,
              (Parameters){.exponent = omod_exponents[inst->omod]});
    if (inst->clamp)
        apply(v, value, wide ? OP_clamp_f64 : OP_clamp_f32, (Parameters){.mode = v->t->mode});
}

/* Sources */

/* Whether it computes each half of its result from a half of each source. */
static bool is_packed(const Inst *inst)
{
    OperandType type = inst->dst[0].type;
    return type != element_type(type) && type == inst->src[0].type;
}

/* Without VOP3P's fields each half keeps its place, and abs stands for neg_hi. */
static Inst with_packed_modifiers(const Inst *inst)
{
    Inst copy = *inst;
    if (isa_row(inst)->format != FORMAT_VOP2 ||
        inst->src[0].type == element_type(inst->src[0].type))
        return copy;
    copy.op_sel_hi = (uint8_t)low_bits(OP_SOURCES);
    for (unsigned i = 0; i < OP_SOURCES; i++) {
        copy.src[i].neg_hi = inst->src[i].abs;
        copy.src[i].abs = false;
    }
    return copy;
}

/* A mixed-precision instruction says for each source whether it is f16 or f32. */
static OperandType source_type(const Inst *inst, unsigned i)
{
    return isa_is(inst, MIX) && !(inst->op_sel_hi >> i & 1) ? TYPE_F32 : inst->src[i].type;
}

static Value fetch_source(Vector *v, unsigned i)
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
    if (!code_is_vgpr(operand->code))
        return (Value){scalar_source(v->t, i), true, operand->dwords, spare};
    return vgpr_value(v, operand, tied ? INDEXED_DST : i, spare);
}

static void permute_source(Vector *v)
{
    Value *value = &v->sources[isa_is(v->inst, REVERSED)];
    spread(v, value);
    emit_dpp(v->t, value->spare, value->source.at, value->dwords);
    value->source.at = value->spare;
}

/* Selects and negates both halves at once. Negating an integer flips its top bit too. */
static void swizzle_source(Vector *v, unsigned i)
{
    const Operand *operand = &v->inst->src[i];
    uint32_t signs = (operand->neg ? 0x8000u : 0) | (operand->neg_hi ? 0x80000000u : 0);
    apply(v, &v->sources[i], OP_swizzle_halves,
          (Parameters){.low_from = (v->inst->op_sel >> i & 1) * 16,
                       .high_from = (v->inst->op_sel_hi >> i & 1) * 16,
                       .flipped_bits = signs});
}

static void select_dword(Value *value, bool upper)
{
    if (upper && value->scalar && value->source.at == SLOT_ZERO)
        value->source.bits = value->source.high_bits;
    else if (upper)
        value->source.at += value->scalar ? 1 : (uint32_t)sizeof(Vreg);
    value->dwords = 1;
}

/* `high` is for the second pass of a packed instruction. */
static void modify_source(Vector *v, unsigned i, bool high)
{
    const Inst *inst = v->inst;
    const Operand *operand = &inst->src[i];
    Value *value = &v->sources[i];
    OperandType whole = source_type(inst, i), type = element_type(whole);
    if (inst->form == FORM_SDWA && i < COUNT_OF(inst->sdwa.src_sel))
        extract(v, value, field_of(inst->sdwa.src_sel[i]), operand->sext);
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
    if (type == TYPE_B16)
        extract(v, value, half, v->recipe.traits & SIGNED_16);
    else if (type == TYPE_BF16)
        apply(v, value, OP_extract, placing(field_of(SEL_WORD_1)));
    else if (type == TYPE_F16)
        apply(v, value, OP_widen_f16,
              (Parameters){.half_at = half.offset,
                           .flush = must_flush(v->t, v->recipe.traits, type, DENORMAL_INPUTS)});
    else if (type_is_float(type) && must_flush(v->t, v->recipe.traits, type, DENORMAL_INPUTS))
        apply(v, value, type == TYPE_F64 ? OP_flush_f64 : OP_flush_f32, (Parameters){0});

    bool negate = (high ? operand->neg_hi : operand->neg) && !(v->recipe.traits & NEGATES);
    if ((operand->abs || negate) && (type_is_float(type) || inst->op == OP_v_cndmask_b32))
        apply(v, value, type == TYPE_F64 ? OP_sign_f64 : OP_sign_f32,
              (Parameters){.absolute = operand->abs, .negate = negate});
}

static void prepare_sources(Vector *v, bool high)
{
    const Inst *inst = v->inst;
    v->source_count = 0;
    for (unsigned i = 0; i < OP_SOURCES && inst->src[i].dwords && inst->src[i].type != TYPE_MASK;
         i++)
        v->sources[v->source_count++] = fetch_source(v, i);
    if (inst->form == FORM_DPP)
        permute_source(v);
    for (unsigned i = 0; i < v->source_count; i++)
        modify_source(v, i, high);
    /* These only convert and pack, so their output modifiers may as well come first. */
    if (inst->op == OP_v_cvt_pkrtz_f16_f32 || inst->op == OP_v_pack_b32_f16 ||
        inst->op == OP_v_cvt_pk_f16_f32 || inst->op == OP_v_cvt_pk_bf16_f32)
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

/* The computation */

/* Spreads as few scalar sources as leaves a handler that takes the others. */
static Handler *choose_handler(Vector *v)
{
    unsigned scalars = 0, kept = 0;
    for (unsigned i = 0; i < v->source_count; i++)
        scalars |= (unsigned)v->sources[i].scalar << i;
    const Semantics *semantics = v->recipe.lanes;
    for (unsigned variant = 1; semantics && variant < COUNT_OF(semantics->run); variant++)
        if (semantics->run[variant] && !(variant & ~scalars) &&
            __builtin_popcount(variant) > __builtin_popcount(kept))
            kept = variant;
    for (unsigned i = 0; i < v->source_count; i++)
        if (!(kept >> i & 1))
            spread(v, &v->sources[i]);
    if (v->conversion)
        return find_conversion_handler(v->t->engine);
    return semantics ? semantics->run[kept] : run_each_lane;
}

static unsigned mask_read(Vector *v)
{
    if (v->inst->src[2].type != TYPE_MASK)
        return SLOT_VCC;
    OpSource mask = scalar_source(v->t, 2);
    if (mask.at != SLOT_ZERO)
        return mask.at;
    emit_mask_move(v->t, SOURCE_SLOT(2), mask);
    return SOURCE_SLOT(2);
}

/* Handlers write masks as pairs, so a narrower one goes through a temporary. NULL if there is none.
 */
static const Operand *narrow_mask_result(const Inst *inst)
{
    const Operand *mask = &inst->dst[inst->dst[0].type != TYPE_MASK];
    return mask->type == TYPE_MASK && mask->dwords == 1 ? mask : NULL;
}

static Parameters parameters_of(const Vector *v, bool high)
{
    const Target *target = v->t->target;
    Parameters parameters = {0};
    if (!(v->recipe.traits & NEGATES))
        return (Parameters){.mode = effective_mode(v->t, v->recipe.traits),
                            .has_frexp_bug = target_has(target, FEATURE_FREXP_BUG),
                            .has_trig_reduced_range =
                                target_has(target, FEATURE_TRIG_REDUCED_RANGE),
                            .has_flushing_dot2 = target_has(target, FEATURE_DOT2_FLUSHES_F16),
                            .truth_table = v->inst->bitop3};
    for (unsigned i = 0; i < OP_SOURCES; i++)
        parameters.negations |= (uint32_t)(high ? v->inst->src[i].neg_hi : v->inst->src[i].neg)
                                << i;
    return parameters;
}

static Value compute(Vector *v, bool high, uint32_t to)
{
    const Inst *inst = v->inst;
    bool compares = inst->dst[0].type == TYPE_MASK;
    Handler *handler = choose_handler(v);
    unsigned aux = compares ? v->recipe.inverted : mask_read(v);
    set_rounding(v, computation_rounding(v->t, v->recipe.traits));
    Op *op = emit(v->t, handler);
    for (unsigned i = 0; i < v->source_count; i++)
        op->src[i] = v->sources[i].source;
    op->dst = to;
    op->sdst = narrow_mask_result(inst) ? SLOT_WIDE_MASK : inst->dst[!compares].code;
    op->aux = aux;
    op->number = parameters_of(v, high).bits;
    if (v->conversion)
        op->table = v->conversion;
    if (v->recipe.each_lane) {
        op->table = v->recipe.each_lane;
        for (unsigned i = 0; i < v->source_count; i++)
            op->src[i].bits = v->sources[i].dwords;
    }
    return (Value){{.at = to}, false, inst->dst[0].dwords, to};
}

/* The result */

static void modify_float_result(Vector *v, Value *result, OperandType type)
{
    const Inst *inst = v->inst;
    bool flush = must_flush(v->t, v->recipe.traits, type, DENORMAL_OUTPUTS);
    if (flush && type != TYPE_F16)
        apply(v, result, type == TYPE_F64 ? OP_flush_f64 : OP_flush_f32, (Parameters){0});
    scale_and_clamp(v, result, type);
    if (type != TYPE_F16)
        return;
    if (isa_is(inst, MIX))
        set_rounding(v, rounding_for(v->t, TYPE_F16));
    uint32_t keeps = DENORMAL_OUTPUTS << MODE_DENORMAL_F64_SHIFT;
    uint32_t mode = flush ? v->t->mode & ~keeps : v->t->mode | keeps;
    apply(v, result, OP_narrow_f16, (Parameters){.mode = mode});
}

static void saturate_16(Vector *v, Value *result)
{
    if (v->recipe.traits & SIGNED_16)
        apply(v, result, OP_saturate,
              (Parameters){.least = (uint32_t)INT16_MIN, .most = INT16_MAX});
    else
        apply(v, result, v->recipe.traits & SUBTRACTS ? OP_saturate : OP_saturate_unsigned,
              (Parameters){.least = 0, .most = UINT16_MAX});
}

static Value compute_element(Vector *v, bool high, uint32_t to)
{
    const Inst *inst = v->inst;
    prepare_sources(v, high);
    Value result = compute(v, high, to);
    OperandType type = is_packed(inst) ? element_type(inst->dst[0].type) : inst->dst[0].type;
    if (v->conversion)
        scale_and_clamp(v, &result, TYPE_F32);
    else if (type == TYPE_F16 || type == TYPE_F32 || type == TYPE_F64)
        modify_float_result(v, &result, type);
    else if (type == TYPE_B16 && inst->clamp &&
             (isa_is(inst, INT_CLAMP) || is_packed(inst) || v->recipe.traits & SATURATES))
        saturate_16(v, &result);
    return result;
}

static void insert(Vector *v, Value *value, Field field, Value others)
{
    apply(v, value, OP_insert, placing(field))->src[1] = others.source;
}

/* Moves a result to its part of the destination, and decides the other bits. */
static void place_result(Vector *v, Value *result)
{
    const Inst *inst = v->inst;
    Field field = {0, 32};
    DstUnused unused = UNUSED_PAD;
    bool half = inst->dst[0].type == TYPE_B16 || inst->dst[0].type == TYPE_F16;
    if (v->conversion) {
        field = (Field){v->conversion->result_shift,
                        MIN_OF(v->conversion->count * v->conversion->to->bits, 32u)};
        unused = UNUSED_PRESERVE;
    } else if (inst->form == FORM_SDWA && inst->sdwa.dst_sel != SEL_DWORD) {
        field = field_of(inst->sdwa.dst_sel);
        unused = inst->sdwa.dst_unused;
    } else if (half) {
        bool selects = isa_is(inst, OP_SEL);
        bool high = (selects && inst->op_sel & OP_SEL_DST) || v->recipe.traits & HIGH_HALF;
        field = field_of(high ? SEL_WORD_1 : SEL_WORD_0);
        if (target_has(v->t->target, FEATURE_VOP3_OP_SEL) &&
            (selects || v->recipe.traits & KEEPS_HALF))
            unused = UNUSED_PRESERVE;
    }
    if (field.width == 32)
        return;
    if (unused == UNUSED_PRESERVE)
        insert(v, result, field,
               vgpr_value(v, &inst->dst[0], INDEXED_DST, temporary(TEMPORARY_OLD)));
    else
        apply(v, result, unused == UNUSED_SEXT ? OP_extract_signed : OP_extract, placing(field));
}

/* Whether the second pass over a pair of dwords reads the register that the first is to write. */
static bool high_pass_reads_low_result(const Inst *inst)
{
    for (unsigned i = 0; i < OP_SOURCES; i++)
        if (inst->src[i].code + (inst->op_sel_hi >> i & 1) == inst->dst[0].code)
            return true;
    return false;
}

/* Computes a pair of dwords into their registers, a pass for each. */
static void compute_dwords(Vector *v)
{
    Translator *t = v->t;
    const Operand *dst = &v->inst->dst[0];
    uint32_t low_at = vgpr_offset(dst->code - REG_VGPR);
    bool indexed = is_indexed(t, INDEXED_DST), waits = high_pass_reads_low_result(v->inst);
    Value low = compute_element(v, false, temporary(TEMPORARY_RESULT));
    if (!indexed && !waits)
        VEC_LAST(&t->engine->draft).dst = low_at;
    compute_element(v, true, temporary(TEMPORARY_RESULT + 1));
    if (indexed) {
        emit_indexed_write(t, dst, temporary(TEMPORARY_RESULT));
        return;
    }
    VEC_LAST(&t->engine->draft).dst = low_at + (uint32_t)sizeof(Vreg);
    if (waits)
        apply(v, &low, OP_v_mov_b32, (Parameters){0})->dst = low_at;
}

/* As two moves: the low dword comes from its first source, and the high from its second. */
static void move_dwords(Vector *v)
{
    const Operand *dst = &v->inst->dst[0];
    for (unsigned i = 0; i < 2; i++) {
        Value value = fetch_source(v, i);
        select_dword(&value, v->inst->op_sel >> i & 1);
        value.spare = temporary(TEMPORARY_RESULT + i);
        apply(v, &value, OP_v_mov_b32, (Parameters){0});
    }
    Value pair = {{.at = temporary(TEMPORARY_RESULT)}, false, 2, vgpr_offset(dst->code - REG_VGPR)};
    if (is_indexed(v->t, INDEXED_DST))
        emit_indexed_write(v->t, dst, pair.source.at);
    else
        apply(v, &pair, OP_v_mov_b64, (Parameters){0});
}

static void compute_and_place(Vector *v)
{
    const Operand *dst = &v->inst->dst[0];
    Value result;
    if (is_packed(v->inst)) {
        Value low = compute_element(v, false, temporary(TEMPORARY_LOW_HALF));
        result = compute_element(v, true, temporary(TEMPORARY_RESULT));
        insert(v, &result, field_of(SEL_WORD_1), low);
    } else {
        result = compute_element(v, false, temporary(TEMPORARY_RESULT));
    }
    if (dst->type == TYPE_MASK)
        return;
    place_result(v, &result);
    if (is_indexed(v->t, INDEXED_DST))
        emit_indexed_write(v->t, dst, result.source.at);
    else
        VEC_LAST(&v->t->engine->draft).dst = vgpr_offset(dst->code - REG_VGPR);
}

static bool choose_computation(Vector *v, bool unflagged)
{
    Translator *t = v->t;
    Conversion conversion;
    if (!find_conversion(t->target, t->inst, t->mode, &conversion))
        return find_recipe(t->engine, t->inst, t->mode, unflagged, &v->recipe);
    Conversion *kept = ARENA_NEW(&t->engine->arena, Conversion, 1);
    *kept = conversion;
    v->conversion = kept;
    return true;
}

bool translate_vector(Translator *t)
{
    const Inst copy = with_packed_modifiers(t->inst), *inst = &copy;
    const Operand *dst = &inst->dst[0];
    Vector v = {.t = t, .inst = inst};
    bool unflagged = inst->dst[1].type == TYPE_MASK && mask_is_dead(t, inst->dst[1].code);
    if (inst->op == OP_v_pk_mov_b32)
        move_dwords(&v);
    else if (!choose_computation(&v, unflagged))
        return false;
    else if (is_packed(inst) && dst->dwords == 2)
        compute_dwords(&v);
    else
        compute_and_place(&v);
    set_rounding(&v, ROUND_NEAREST);
    const Operand *narrow = narrow_mask_result(inst);
    if (narrow)
        emit_mask_move(t, narrow->code, (OpSource){.at = SLOT_WIDE_MASK});
    if (isa_is(inst, WRITES_EXEC))
        emit_mask_move(t, SLOT_EXEC, (OpSource){.at = dst->code});
    else if (inst->form == FORM_DPP)
        emit_mask_move(t, SLOT_EXEC, (OpSource){.at = SLOT_SAVED_EXEC});
    if (unflagged)
        fuse_carry_chain(t);
    return true;
}
