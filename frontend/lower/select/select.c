/* Walks a function, and joins its blocks with phis and branches. */
#include "frontend/lower/select/selector.h"

Vals refuse(Selector *s, const char *format, ...)
{
    Text cause = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&cause, format, arguments);
    va_end(arguments);
    machine_fail(s->machine, LOWER_UNSUPPORTED, s->builder.loc, "%s", text_string(&cause));
    text_free(&cause);
    return (Vals){0};
}

static Vals refuse_inst(Selector *s, const IrInst *inst)
{
    if (inst->op == IR_CALL)
        return refuse(s, "%s", ir_callee(inst)->name);
    Text type = {0};
    ir_print_type(&type, inst->operand_count ? inst->operands[0]->type : inst->type);
    refuse(s, "%s of %s", ir_op_name(inst->op), text_string(&type));
    text_free(&type);
    return (Vals){0};
}

Vals select_elementwise(Selector *s, const IrInst *inst, ElementFunction *function)
{
    uint32_t count = inst->op == IR_CALL ? ir_argument_count(inst) : inst->operand_count;
    Vals operands[MAX_ELEMENT_OPERANDS], x[MAX_ELEMENT_OPERANDS] = {0};
    if (count > MAX_ELEMENT_OPERANDS)
        return refuse_inst(s, inst);
    for (uint32_t k = 0; k < count; k++)
        operands[k] = value_of(s, inst->operands[k]);
    Vals result = new_vals(s->machine, dwords_in(inst->type));
    for (uint32_t i = 0; i < ir_length(inst->type) && s->machine->status == LOWER_OK; i++) {
        s->element = i;
        for (uint32_t k = 0; k < count; k++)
            x[k] = element_in(inst->operands[k]->type, operands[k], i);
        Vals made = function(s, inst, x), element = element_in(inst->type, result, i);
        if (made.count != element.count || (!made.count && inst->op == IR_CALL))
            return refuse_inst(s, inst);
        for (uint32_t k = 0; k < made.count; k++)
            element.at[k] = made.at[k];
    }
    return result;
}

static bool holds_floats(const IrType *type)
{
    return ir_is_float(ir_scalar(type));
}

static Vals make_phi(Selector *s, const IrInst *inst)
{
    MBlock *block = s->blocks[inst->parent->id];
    bool vector = ir_is_divergent(&s->divergence, inst) || holds_floats(inst->type);
    uint32_t dwords =
        keeps_packed(s, inst->type) ? dwords_for(inst->type->bits) : dwords_in(inst->type);
    Vals parts = new_temps(s->machine, vector ? VAL_VGPR : VAL_SGPR, dwords);
    for (uint32_t i = 0; i < parts.count; i++) {
        MInst *phi = new_phi(s->machine, parts.at[i], (uint32_t)block->preds.count);
        phi->loc = inst->loc;
        insert_inst(s->machine, block, NULL, phi);
        note_zeros(&s->builder, parts.at[i], ir_scalar(inst->type)->bits == 1 ? 31 : 0);
    }
    return parts;
}

static Vals read_phi(Selector *s, const IrInst *inst)
{
    Vals parts = s->phis[inst->id];
    return keeps_packed(s, inst->type) ? unpack_bits(&s->builder, parts, 16, ir_length(inst->type))
                                       : parts;
}

static void feed_phi(Selector *s, const IrInst *inst, const IrValue *incoming, uint32_t index)
{
    Builder *b = &s->builder;
    if (ir_is_undefined(incoming) && ir_scalar(inst->type)->bits != 1)
        return;
    Vals parts = numbers_of(s, incoming), results = s->phis[inst->id];
    if (keeps_packed(s, inst->type))
        parts = pack_bits(b, parts, 16, ir_length(inst->type));
    for (uint32_t i = 0; i < parts.count; i++) {
        Val part =
            ir_scalar(inst->type)->bits == 1 ? word_extend(b, parts.at[i], 1, false) : parts.at[i];
        /* Before a branch, a constant is made for both ways, which spares a block on the edge. */
        if (!is_vector(results.at[i]))
            part = to_scalar(b, part);
        else if (!is_vector(part) && (!is_constant(part) || b->block->succ_count > 1))
            part = fresh_vector(b, part);
        def_of(s->machine, results.at[i])->src[0].at[index] = part;
    }
}

typedef struct {
    const IrInst *phi;
    const IrValue *value;
} Feed;

typedef VEC(Feed) Feeds;

/* Makes every phi, and lists what each block must give them. */
static Feeds *make_phis(Selector *s)
{
    Feeds *feeds = ARENA_NEW(s->arena, Feeds, s->function->block_count);
    FOR_EACH_BLOCK(block, s->function)
        for (const IrInst *phi = block->first; phi->op == IR_PHI; phi = phi->next) {
            s->phis[phi->id] = make_phi(s, phi);
            for (uint32_t i = 0; i < phi->operand_count; i++)
                VEC_PUSH_IN(s->arena, &feeds[phi->blocks[i]->id], (Feed){phi, phi->operands[i]});
        }
    return feeds;
}

static void select_branch(Selector *s, const IrInst *inst, const Feeds *feeds)
{
    MBlock *block = s->builder.block;
    FOR_EACH(feed, feeds) {
        const MBlock *to = s->blocks[feed->phi->parent->id];
        const MBlock *next = block->succs[feed->phi->parent != inst->blocks[0]];
        feed_phi(s, feed->phi, feed->value, pred_index(to, next == to ? block : next));
    }
    if (inst->operand_count)
        put_branch(&s->builder, value_of(s, inst->operands[0]).at[0],
                   s->divergence.branch[inst->parent->id]);
}

Vals select_inst(Selector *s, const IrInst *inst)
{
    Vals packed;
    if (select_packed(s, inst, &packed))
        return packed;
    switch (inst->op) {
    case IR_RET:
    case IR_UNREACHABLE: select_return(s, inst); return (Vals){0};
    case IR_STORE: select_store(s, inst); return (Vals){0};
    case IR_FENCE:
        order_before(s, IR_SEQ_CST, inst->scope);
        order_after(s, inst->ordering, inst->scope);
        return (Vals){0};
    case IR_LOAD: return select_load(s, inst);
    case IR_ATOMICRMW:
    case IR_CMPXCHG: return select_atomic(s, inst);
    case IR_ALLOCA: return select_alloca(s, inst);
    case IR_GETELEMENTPTR: return select_element_pointer(s, inst);
    case IR_CALL:
        return ir_intrinsic_of(inst) == IR_NOT_INTRINSIC ? select_call(s, inst)
                                                         : select_intrinsic(s, inst);
    case IR_EXTRACTELEMENT:
    case IR_INSERTELEMENT:
    case IR_SHUFFLEVECTOR:
    case IR_EXTRACTVALUE:
    case IR_INSERTVALUE:
    case IR_BITCAST:
    case IR_FREEZE: return select_rearrangement(s, inst);
    case IR_SWITCH:
    case IR_VA_ARG: return refuse_inst(s, inst);
    default: return select_elementwise(s, inst, select_operation);
    }
}

static void select_block(Selector *s, const IrBlock *block, const Feeds *feeds)
{
    const IrLoop *loop = s->loops.innermost[block->id];
    s->builder.block = s->blocks[block->id];
    s->has_written |= loop && s->writing_loops[loop->id];
    FOR_EACH_INST(inst, block) {
        if (!has_room_for(s->machine, 1, s->builder.loc))
            return;
        s->builder.loc = inst->loc;
        if (inst->op == IR_BR)
            select_branch(s, inst, feeds);
        else
            s->values[inst->id] = inst->op == IR_PHI ? read_phi(s, inst) : select_inst(s, inst);
        s->has_written |= writes_global_memory(inst);
    }
}

static void check_type(Selector *s, const IrType *type)
{
    if (!type->has_foreign && dwords_in(type) <= LIMIT_VALUE_DWORDS)
        return;
    Text name = {0};
    ir_print_type(&name, type);
    refuse(s, "a value of type %.200s%s", text_string(&name),
           type->has_foreign ? "" : ", which is too large");
    text_free(&name);
}

static bool is_prepared(const Selector *s)
{
    for (uint32_t i = 0; i < s->loops.count; i++) {
        const IrLoop *loop = &s->loops.loops[i];
        if (loop->irreducible || loop->header->preds.count != 2)
            return false;
        FOR_EACH(pred, &loop->header->preds)
            if (ir_loop_contains(&s->loops, loop, *pred) ? s->loops.innermost[(*pred)->id] != loop
                                                         : (*pred)->last->block_count != 1)
                return false;
    }
    return s->loops.order.count == s->function->block_count;
}

/* Refuses what has no place in registers, and finds the loops that write. */
static void survey(Selector *s)
{
    s->writing_loops = ARENA_NEW(s->arena, bool, s->loops.count + 1);
    for (uint32_t i = 0; i < s->function->argument_count; i++)
        check_type(s, s->function->arguments[i]->type);
    FOR_EACH_BLOCK(block, s->function)
        FOR_EACH_INST(inst, block) {
            s->builder.loc = inst->loc;
            check_type(s, inst->type);
            for (uint32_t i = 0; i < inst->operand_count; i++)
                if (ir_is_constant(inst->operands[i]))
                    check_type(s, inst->operands[i]->type);
            const IrLoop *loop = writes_global_memory(inst) ? s->loops.innermost[block->id] : NULL;
            for (; loop && !s->writing_loops[loop->id]; loop = loop->parent)
                s->writing_loops[loop->id] = true;
        }
    if (!is_prepared(s))
        machine_fail(s->machine, LOWER_INTERNAL_ERROR, NO_LOC, "its control flow was not prepared");
}

static void select_body(Selector *s)
{
    s->divergence = ir_divergence(s->arena, s->function, &s->loops);
    s->uses = ir_uses(s->arena, s->function);
    lay_out_blocks(s);
    const Feeds *feeds = make_phis(s);
    s->builder.block = s->machine->blocks.items[0];
    s->builder.loc = s->function->global->loc;
    receive_arguments(s);
    FOR_EACH_MBLOCK(block, s->machine) {
        const IrBlock *source = s->sources[block->index];
        if (source)
            select_block(s, source, &feeds[source->id]);
    }
    if (s->machine->status == LOWER_OK)
        complete_entry(s);
}

void select_function(const Compilation *compilation, const IrFunction *function, MFunction *machine,
                     Interface *interface)
{
    Arena arena = {0};
    Selector s = {
        .builder = {.function = machine,
                    .target = machine->target,
                    .loc = function->global->loc,
                    .f16_denormals = ir_denormal_mode(function, IR_TYPE_HALF),
                    .f32_denormals = ir_denormal_mode(function, IR_TYPE_FLOAT)},
        .machine = machine,
        .compilation = compilation,
        .function = function,
        .interface = interface,
        .arena = &arena,
        .loops = ir_loops(&arena, function),
        .phis = ARENA_NEW(&arena, Vals, function->value_count + 1),
        .values = ARENA_NEW(&arena, Vals, function->value_count + 1),
        .addresses = ARENA_NEW(&arena, Address *, function->value_count + 1),
        .has_written = machine->role != ROLE_KERNEL,
    };
    survey(&s);
    if (machine->status == LOWER_OK)
        select_body(&s);
    name_map_free(&s.builder.made);
    int_map_free(&s.lds.offsets);
    int_map_free(&s.constants);
    arena_free(&arena);
}
