#include "frontend/lower/machine/machine.h"

#include "isa/effects.h"
#include "isa/table.h"

#include <string.h>

void machine_fail(MFunction *function, LowerStatus status, Loc loc, const char *format, ...)
{
    if (function->status != LOWER_OK)
        return;
    Text message = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&message, format, arguments);
    va_end(arguments);
    function->status = status;
    function->failure = arena_string(&function->arena, text_string(&message));
    function->failure_loc = loc;
    text_free(&message);
}

bool has_room_for(MFunction *function, uint64_t instructions, Loc loc)
{
    if (function->instructions_made + instructions > LIMIT_INSTRUCTIONS)
        machine_fail(function, LOWER_UNSUPPORTED, loc, "more than %d machine instructions",
                     LIMIT_INSTRUCTIONS);
    return function->status == LOWER_OK;
}

Val new_temp(MFunction *function, ValKind bank)
{
    VEC_PUSH_IN(&function->arena, &function->temps, (Temp){0});
    return (Val){bank, (uint32_t)function->temps.count - 1};
}

Vals new_vals(MFunction *function, uint32_t count)
{
    return (Vals){count ? ARENA_NEW(&function->arena, Val, count) : NULL, count};
}

Vals new_temps(MFunction *function, ValKind bank, uint32_t count)
{
    Vals parts = new_vals(function, count);
    for (uint32_t i = 0; i < count; i++)
        parts.at[i] = new_temp(function, bank);
    return parts;
}

Vals physical_vals(MFunction *function, unsigned first_code, uint32_t count)
{
    Vals parts = new_vals(function, count);
    for (uint32_t i = 0; i < count; i++)
        parts.at[i] = physical(first_code + i);
    return parts;
}

Vals vals_of(MFunction *function, Pair pair)
{
    Val parts[] = {pair.lo, pair.hi};
    uint32_t count = pair.lo.kind == VAL_NONE ? 0 : pair.hi.kind == VAL_NONE ? 1 : 2;
    return copy_vals(function, (Vals){parts, count});
}

Vals copy_vals(MFunction *function, Vals parts)
{
    Vals copy = new_vals(function, parts.count);
    for (uint32_t i = 0; i < parts.count; i++)
        copy.at[i] = parts.at[i];
    return copy;
}

bool same_vals(Vals a, Vals b)
{
    return a.count == b.count && (!a.count || !memcmp(a.at, b.at, a.count * sizeof(Val)));
}

MInst *def_of(const MFunction *function, Val value)
{
    return is_temp(value) ? function->temps.items[value.number].def : NULL;
}

MBlock *new_block(MFunction *function)
{
    MBlock *block = ARENA_NEW(&function->arena, MBlock, 1);
    block->index = (uint32_t)function->blocks.count;
    block->region_end = block->index + 1;
    VEC_PUSH_IN(&function->arena, &function->blocks, block);
    return block;
}

void add_edge(MFunction *function, MBlock *from, MBlock *to)
{
    from->succs[from->succ_count++] = to;
    if (from->branch == BRANCH_NONE)
        from->branch = BRANCH_ALWAYS;
    VEC_PUSH_IN(&function->arena, &to->preds, from);
}

/* Predecessors are in the order of the blocks. */
uint32_t pred_index(const MBlock *block, const MBlock *pred)
{
    uint32_t low = 0, high = (uint32_t)block->preds.count - 1;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (block->preds.items[middle]->index < pred->index)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

MInst *new_pseudo(MFunction *function, MKind kind)
{
    MInst *inst = ARENA_NEW(&function->arena, MInst, 1);
    inst->kind = kind;
    function->instructions_made++;
    return inst;
}

MInst *new_inst(MFunction *function, Opcode op)
{
    MInst *inst = new_pseudo(function, M_REAL);
    inst->inst = isa_make(op, FORM_PLAIN);
    for (int i = 0; i < MAX_OPERANDS; i++)
        if (isa_operand(&inst->inst, i)->type == TYPE_MASK)
            operand_at(&inst->inst, i)->dwords = (uint8_t)target_mask_dwords(function->target);
    return inst;
}

MInst *new_alu(MFunction *function, Opcode op, Pair dst, Pair a, Pair b)
{
    MInst *inst = new_inst(function, op);
    inst->dst[0] = vals_of(function, dst);
    inst->src[0] = vals_of(function, a);
    inst->src[1] = vals_of(function, b);
    return inst;
}

MInst *new_immediate(MFunction *function, Opcode op, int32_t imm)
{
    MInst *inst = new_inst(function, op);
    inst->inst.imm = imm;
    inst->flags = M_EFFECT;
    return inst;
}

MInst *new_soft_wait(MFunction *function)
{
    MInst *wait = new_immediate(function, OP_s_waitcnt, 0);
    wait->flags |= M_SOFT_WAIT;
    return wait;
}

MInst *new_phi(MFunction *function, Val result, uint32_t operands)
{
    MInst *phi = new_pseudo(function, M_PHI);
    phi->dst[0] = vals_of(function, single(result));
    phi->src[0] = new_vals(function, operands);
    for (uint32_t i = 0; i < operands; i++)
        phi->src[0].at[i] = (Val){VAL_UNDEFINED, 0};
    return phi;
}

void aim_at_scratch(MFunction *function, MInst *access, Val stack, Val own)
{
    function->uses_scratch = true;
    access->src[SRC_ADDRESS] = vals_of(function, single(own));
    if (!has_scratch_descriptor(function->target)) {
        access->src[SRC_BASE] = vals_of(function, single(stack));
        return;
    }
    access->src[SRC_BASE] = physical_vals(function, REG_SCRATCH_DESCRIPTOR, DESCRIPTOR_DWORDS);
    access->src[SRC_OFFSET] =
        vals_of(function, single(stack.kind == VAL_NONE ? constant(0) : stack));
    access->inst.offen = own.kind != VAL_NONE;
}

void change_op(MInst *inst, Opcode op)
{
    Inst model = isa_make(op, FORM_PLAIN);
    inst->inst.op = op;
    for (unsigned i = 0; i < MAX_DSTS; i++) {
        inst->inst.dst[i].type = model.dst[i].type;
        inst->inst.dst[i].dwords = model.dst[i].dwords;
    }
    for (unsigned i = 0; i < MAX_SRCS; i++) {
        inst->inst.src[i].type = model.src[i].type;
        inst->inst.src[i].dwords = model.src[i].dwords;
    }
}

void insert_inst(MFunction *function, MBlock *block, MInst *before, MInst *inst)
{
    inst->block = block;
    inst->next = before;
    inst->previous = before ? before->previous : block->last;
    *(inst->previous ? &inst->previous->next : &block->first) = inst;
    *(before ? &before->previous : &block->last) = inst;
    if (!inst->loc.file)
        inst->loc = before ? before->loc : block->branch_loc;
    FOR_EACH_PART(part, inst->dst)
        if (is_temp(*part))
            function->temps.items[part->number].def = inst;
}

void remove_inst(MInst *inst)
{
    *(inst->previous ? &inst->previous->next : &inst->block->first) = inst->next;
    *(inst->next ? &inst->next->previous : &inst->block->last) = inst->previous;
}

MInst *first_after_phis(const MBlock *block)
{
    MInst *inst = block->first;
    while (inst && inst->kind == M_PHI)
        inst = inst->next;
    return inst;
}

bool is_valu(const MInst *inst)
{
    return inst->kind == M_REAL && isa_unit(&inst->inst) == UNIT_VALU;
}

bool is_salu(const MInst *inst)
{
    return inst->kind == M_REAL && isa_unit(&inst->inst) == UNIT_SALU;
}

bool writes_scc(const MInst *inst)
{
    return inst->kind == M_ADDRESS || inst->kind == M_CALL || inst->kind == M_OPEN_STACK ||
           has_trait(inst, WRITES_SCC);
}

bool is_pure(const MInst *inst)
{
    if (inst->kind == M_ADDRESS)
        return true;
    if (!(is_valu(inst) || is_salu(inst)) || (inst->flags & (M_PINNED | M_EFFECT)) ||
        !inst->dst[0].count || has_trait(inst, READS_SCC | READS_VCC | READS_EXEC | WRITES_EXEC))
        return false;
    FOR_EACH_PART(part, inst->dst)
        if (!is_temp(*part))
            return false;
    FOR_EACH_PART(part, inst->src)
        if (!is_temp(*part) && !is_constant(*part))
            return false;
    return true;
}

uint32_t *count_uses(MFunction *function)
{
    uint32_t *uses = ARENA_NEW(&function->arena, uint32_t, function->temps.count + 1);
    FOR_EACH_MBLOCK(block, function) {
        FOR_EACH_MINST(inst, block)
            FOR_EACH_PART(part, inst->src)
                if (is_temp(*part))
                    uses[part->number]++;
        if (block->branch == BRANCH_LANES) {
            uses[block->branch_mask.lo.number]++;
            if (is_temp(block->branch_mask.hi))
                uses[block->branch_mask.hi.number]++;
        }
    }
    return uses;
}
