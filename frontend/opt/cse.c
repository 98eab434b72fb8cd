/*
 * Reuses a result that is already there. Blocks are visited down the dominator tree, so a
 * candidate that does not dominate the present block will not dominate a later one either.
 */
#include "core/random.h"
#include "frontend/opt/pass.h"

#include <string.h>

/* Two loads see the same memory if no kind of it has changed its version between them. */
typedef struct {
    uint32_t of[MEMORY_KIND_COUNT];
} Versions;

typedef struct {
    IrInst *inst;
    uint32_t version;
} Candidate;

typedef struct {
    Pass *pass;
    IrDominators dominators;
    IntMap candidates; /* by hash */
    Versions versions;
    uint32_t last_version;
} Finder;

static void overwrite(Finder *f, unsigned memory)
{
    FOR_EACH_BIT(kind, memory)
        f->versions.of[kind] = ++f->last_version;
}

static uint32_t version_seen(const Finder *f, const IrInst *access)
{
    uint32_t newest = 0;
    if (!opt_is_invariant_load(access))
        FOR_EACH_BIT(kind, opt_memory_of(ir_address_of(access)->type))
            newest = MAX_OF(newest, f->versions.of[kind]);
    return newest;
}

static uint64_t hash_of_value(const IrValue *value)
{
    return mix_bits((uint64_t)value->id << 1 | ir_is_constant(value));
}

static uint64_t hash_of(const IrInst *inst)
{
    uint64_t hash = mix_bits((uint64_t)inst->type->id << 16 | inst->op << 8 | inst->predicate);
    for (uint32_t i = 0; i < inst->operand_count; i++)
        hash = (ir_is_commutative(inst->op) ? hash : mix_bits(hash)) +
               hash_of_value(inst->operands[i]);
    for (uint32_t i = 0; i < inst->index_count; i++)
        hash = mix_bits(hash) + (uint32_t)inst->indices[i];
    return hash;
}

static bool have_same_operands(const IrInst *a, const IrInst *b)
{
    if (ir_is_commutative(a->op) && a->operands[0] == b->operands[1] &&
        a->operands[1] == b->operands[0])
        return true;
    return memcmp(a->operands, b->operands, a->operand_count * sizeof *a->operands) == 0;
}

static bool are_equal(const IrInst *a, const IrInst *b)
{
    return a->op == b->op && a->type == b->type && a->predicate == b->predicate &&
           a->subject_type == b->subject_type && a->operand_count == b->operand_count &&
           a->index_count == b->index_count && have_same_operands(a, b) &&
           (!a->index_count || !memcmp(a->indices, b->indices, a->index_count * sizeof(int32_t)));
}

/* What is kept may promise no more than both did. */
static void weaken(Pass *pass, IrInst *kept, const IrInst *dropped)
{
    static const char *const promises[] = {"fpmath", "range", "nonnull", "align"};
    kept->flags &= dropped->flags;
    for (size_t i = 0; kept->attachments && i < COUNT_OF(promises); i++)
        if (ir_attachment(kept->attachments, promises[i]) !=
            ir_attachment(dropped->attachments, promises[i]))
            kept->attachments = ir_attach(pass->module, kept->attachments, promises[i], NULL);
    if (kept->op == IR_CALL && kept->call != dropped->call && ir_argument_count(kept) &&
        (kept->call->result.count || kept->call->arguments)) {
        IrCallSite *site = arena_copy(&pass->module->arena, kept->call, sizeof *site);
        site->result = (IrAttrs){0};
        site->arguments = NULL;
        kept->call = site;
    }
}

static Candidate *slot_for(Finder *f, uint64_t hash)
{
    IntValue *slot = int_map_at(&f->candidates, hash);
    if (!slot->pointer)
        slot->pointer = ARENA_NEW(&f->pass->arena, Candidate, 1);
    return slot->pointer;
}

static bool is_in_scope(const Finder *f, const Candidate *candidate, const IrInst *inst)
{
    return candidate->inst && ir_dominates(&f->dominators, candidate->inst->parent, inst->parent);
}

static IrValue *accessed_value(IrInst *access)
{
    return access->op == IR_STORE ? access->operands[0] : access;
}

static void visit_access(Finder *f, IrInst *access)
{
    const IrType *type = accessed_value(access)->type;
    Candidate *known = slot_for(f, mix_bits(hash_of_value(ir_address_of(access)) + type->id));
    uint32_t version = version_seen(f, access);
    if (access->op == IR_STORE || !is_in_scope(f, known, access) || known->version != version ||
        ir_address_of(known->inst) != ir_address_of(access) ||
        accessed_value(known->inst)->type != type) {
        *known = (Candidate){access, version};
        return;
    }
    if (known->inst->op == IR_LOAD)
        weaken(f->pass, known->inst, access);
    ir_replace(access, accessed_value(known->inst));
}

static void visit(Finder *f, IrInst *inst)
{
    unsigned effects = ir_effects(inst);
    ir_resolve_operands(inst);
    overwrite(f, opt_memory_written(inst));
    if ((inst->op == IR_LOAD && effects == IR_READS) ||
        (inst->op == IR_STORE && effects == IR_WRITES))
        visit_access(f, inst);
    if (effects || inst->op == IR_PHI || inst->op == IR_ALLOCA || inst->type->kind == IR_TYPE_VOID)
        return;
    Candidate *known = slot_for(f, hash_of(inst));
    if (is_in_scope(f, known, inst) && are_equal(known->inst, inst)) {
        weaken(f->pass, known->inst, inst);
        ir_replace(inst, known->inst);
    } else {
        known->inst = inst;
    }
}

void opt_eliminate_common(Pass *pass)
{
    Finder f = {.pass = pass, .dominators = ir_dominators(&pass->arena, pass->function)};
    Versions *at_end = ARENA_NEW(&pass->arena, Versions, pass->function->block_count);
    unsigned ever_written = 0;
    FOR_EACH_BLOCK(block, pass->function)
        FOR_EACH_INST(inst, block)
            ever_written |= opt_memory_written(inst);
    for (uint32_t i = 0; i < f.dominators.count; i++) {
        IrBlock *block = f.dominators.preorder[i];
        if (i)
            f.versions = at_end[f.dominators.parent[block->id]->id];
        if (block->preds.count > 1)
            overwrite(&f, ever_written);
        FOR_EACH_INST(inst, block)
            visit(&f, inst);
        at_end[block->id] = f.versions;
    }
    int_map_free(&f.candidates);
}
