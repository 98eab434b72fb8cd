/*
 * Translates a vector ALU instruction. Each modifier is an operation of its own, working through
 * temporaries, so that the handler of a plain instruction tests for none.
 */
#include "sim/wave/vector.h"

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
            spread_value(v, &v->sources[i]);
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

/* NULL if there is none. */
static const Operand *mask_result(const Inst *inst)
{
    const Operand *mask = &inst->dst[inst->dst[0].type != TYPE_MASK];
    return mask->type == TYPE_MASK ? mask : NULL;
}

/* Handlers write masks as pairs, so a narrower one goes through a temporary. */
static unsigned mask_slot(const Vector *v)
{
    const Operand *mask = mask_result(v->inst);
    if (!mask)
        return SLOT_DISCARDED;
    bool fits = mask->dwords == 2 || mask->code == REG_EXEC || mask->code == REG_NULL;
    return fits && v->role == ROLE_PLAIN ? scalar_destination(v->t, mask) : SLOT_WIDE_MASK;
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
    op->sdst = mask_slot(v);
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

static Value compute_element(Vector *v, bool high, uint32_t to)
{
    prepare_sources(v, high);
    Value result = compute(v, high, to);
    modify_result(v, &result);
    return result;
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
        apply_step(v, &low, OP_v_mov_b32, (Parameters){0})->dst = low_at;
}

/* As two moves: the low dword comes from its first source, and the high from its second. */
static void move_dwords(Vector *v)
{
    const Operand *dst = &v->inst->dst[0];
    for (unsigned i = 0; i < 2; i++) {
        Value value = fetch_source(v, i);
        select_dword(&value, v->inst->op_sel >> i & 1);
        value.spare = temporary(TEMPORARY_RESULT + i);
        apply_step(v, &value, OP_v_mov_b32, (Parameters){0});
    }
    Value pair = {{.at = temporary(TEMPORARY_RESULT)}, false, 2, vgpr_offset(dst->code - REG_VGPR)};
    if (is_indexed(v->t, INDEXED_DST))
        emit_indexed_write(v->t, dst, pair.source.at);
    else
        apply_step(v, &pair, OP_v_mov_b64, (Parameters){0});
}

static void compute_and_place(Vector *v)
{
    const Operand *dst = &v->inst->dst[0];
    Value result;
    if (is_packed(v->inst)) {
        Value low = compute_element(v, false, temporary(TEMPORARY_LOW_HALF));
        result = compute_element(v, true, temporary(TEMPORARY_RESULT));
        insert_field(v, &result, field_of(SEL_WORD_1), low);
    } else {
        result = compute_element(v, false, temporary(TEMPORARY_RESULT));
    }
    if (dst->type == TYPE_MASK)
        return;
    place_result(v, &result);
    if (v->role != ROLE_PLAIN)
        VEC_LAST(&v->t->engine->draft).dst = temporary(TEMPORARY_DIVERTED);
    else if (is_indexed(v->t, INDEXED_DST))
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

/* Takes the mask from its temporary, and gives EXEC its value for the next instruction. */
static void finish_masks(const Vector *v, bool unflagged)
{
    Translator *t = v->t;
    const Operand *mask = mask_result(v->inst);
    OpSource written = {.at = mask_slot(v)};
    if (written.at == SLOT_WIDE_MASK && !unflagged && v->role == ROLE_PLAIN)
        emit_mask_move(t, scalar_destination(t, mask), written);
    if (written.at == SLOT_EXEC)
        return;
    if (isa_is(v->inst, WRITES_EXEC))
        emit_mask_move(t, SLOT_EXEC, written);
    else if (v->inst->form == FORM_DPP)
        emit_mask_move(t, SLOT_EXEC, (OpSource){.at = SLOT_SAVED_EXEC});
}

bool translate_in_role(Translator *t, Role role)
{
    const Inst copy = with_implied_modifiers(t->target, t->inst), *inst = &copy;
    Vector v = {.t = t, .inst = inst, .role = role};
    bool unflagged = inst->dst[1].type == TYPE_MASK && mask_is_dead(t, inst->dst[1].code);
    if (inst->op == OP_v_pk_mov_b32)
        move_dwords(&v);
    else if (!choose_computation(&v, unflagged))
        return false;
    else if (is_packed(inst) && inst->dst[0].dwords == 2)
        compute_dwords(&v);
    else
        compute_and_place(&v);
    set_rounding(&v, ROUND_NEAREST);
    finish_masks(&v, unflagged);
    if (unflagged)
        fuse_carry_chain(t);
    return true;
}

bool translate_vector(Translator *t)
{
    return translate_in_role(t, ROLE_PLAIN);
}
