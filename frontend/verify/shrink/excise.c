#include "frontend/ir/build.h"
#include "frontend/ir/uniform.h"
#include "frontend/verify/harness/addresses.h"
#include "frontend/verify/shrink/edits.h"

enum { MOST_NEW_INPUTS = 24, MOST_NEW_OUTPUTS = 64, WIDEST_PADDED_BITS = 64 };

typedef struct {
    IrFunction *function;
    IrModule *module;
    Arena arena;
    bool stores_operands;
    /* By the ids that values had at the start. */
    bool *is_cut, *is_used, *is_stored, *is_divergent;
    VEC(IrInst *) cut;
    unsigned inputs, outputs;
    IrValue *lane;
} Excision;

/* The type in which memory can hold such a value with every bit defined; NULL if there is none. */
static const IrType *memory_type(IrModule *module, const IrType *type)
{
    const IrType *scalar = ir_scalar(type);
    if (ir_is_float(scalar))
        return type;
    if (!ir_is_int(scalar))
        return NULL;
    uint32_t bits = 8;
    while (bits < scalar->bits)
        bits *= 2;
    return bits == scalar->bits || bits <= WIDEST_PADDED_BITS
               ? ir_type_like(module, type, ir_int_type(module, bits))
               : NULL;
}

static bool mark(bool *marks, const IrValue *value)
{
    bool is_new = !ir_is_constant(value) && !marks[value->id];
    if (is_new)
        marks[value->id] = true;
    return is_new;
}

/* Indices and loop counters that no loaded value reaches. Random ones would only make the function
 * race or never end. */
static bool *find_scaffolding(Excision *e)
{
    bool *guides = ARENA_NEW(&e->arena, bool, e->function->value_count);
    bool *is_loaded = ARENA_NEW(&e->arena, bool, e->function->value_count);
    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH_BLOCK(block, e->function) {
            FOR_EACH_INST(inst, block) {
                bool leads = guides[inst->id] || inst->op == IR_GETELEMENTPTR || inst->block_count;
                bool loaded = ir_address_of(inst);
                for (uint32_t i = 0; i < inst->operand_count; i++) {
                    const IrValue *operand = inst->operands[i];
                    if (leads && (inst->op != IR_PHI || guides[inst->id]))
                        changed |= mark(guides, operand);
                    loaded |= !ir_is_constant(operand) && is_loaded[operand->id];
                }
                changed |= loaded && mark(is_loaded, inst);
            }
        }
    }
    for (uint32_t id = 0; id < e->function->value_count; id++)
        guides[id] &= !is_loaded[id];
    return guides;
}

static bool can_cut(Excision *e, const IrInst *inst)
{
    /* What a phi uses cannot be stored where it stands. */
    if (!inst->next || (inst->op == IR_PHI && e->stores_operands))
        return false;
    if (inst->type->kind == IR_TYPE_VOID)
        return true;
    bool is_id = inst->op == IR_CALL && !ir_argument_count(inst) && ir_intrinsic_of(inst);
    return !is_id && memory_type(e->module, inst->type);
}

static void choose_cut(Excision *e, Span span)
{
    size_t number = 0;
    for (IrFunction **f = e->module->functions.items; *f != e->function; f++)
        number += (*f)->value_count - (*f)->argument_count;
    const bool *is_scaffolding = find_scaffolding(e);
    FOR_EACH_BLOCK(block, e->function)
        FOR_EACH_INST(inst, block)
            if (span_holds(span, number++) && can_cut(e, inst) && !is_scaffolding[inst->id] &&
                mark(e->is_cut, inst))
                VEC_PUSH_IN(&e->arena, &e->cut, inst);
    FOR_EACH_BLOCK(block, e->function)
        FOR_EACH_INST(inst, block)
            for (uint32_t i = 0; i < inst->operand_count && !e->is_cut[inst->id]; i++)
                mark(e->is_used, inst->operands[i]);
}

static IrValue *lane_id(Excision *e)
{
    if (e->lane)
        return e->lane;
    IrBlock *entry = e->function->first;
    FOR_EACH_INST(inst, entry)
        if (!e->lane && ir_intrinsic_of(inst) == IN_AMDGCN_WORKITEM_ID_X)
            e->lane = inst;
    if (!e->lane) {
        IrBuilder b = ir_before(entry->first);
        e->lane =
            ir_call_intrinsic(&b, IN_AMDGCN_WORKITEM_ID_X, ir_int_type(e->module, 32), NULL, 0);
        e->lane->name = "lane";
        ir_remove_attr(e->module, &e->function->attrs, "amdgpu-no-workitem-id-x");
    } else if (e->lane != entry->first) {
        ir_move(e->lane, entry, entry->first);
    }
    return e->lane;
}

static IrValue *new_parameter(Excision *e, const IrType *type, const char *stem)
{
    return append_parameter(e->function, type,
                            arena_printf(&e->arena, "%s%u", stem, e->function->argument_count));
}

/* The harness gives each lane of a plain function its own part of a buffer. */
static IrValue *new_address(Excision *e, IrInst *before, const IrType *type, const char *stem)
{
    IrValue *buffer = new_parameter(e, ir_pointer_type(e->module, IR_SPACE_GLOBAL, type), stem);
    if (!ir_is_kernel(e->function))
        return buffer;
    IrValue *lane = lane_id(e);
    IrBuilder b = ir_before(before);
    IrInst *address = ir_gep(&b, type, buffer, lane);
    address->name = arena_printf(&e->module->arena, "%s.at", buffer->name);
    return address;
}

static void store_operands(Excision *e, IrInst *inst)
{
    for (uint32_t i = 0; i < inst->operand_count && e->outputs < MOST_NEW_OUTPUTS; i++) {
        IrValue *operand = inst->operands[i];
        const IrType *type = memory_type(e->module, operand->type);
        if (operand->kind != IR_VALUE_INST || !type || e->is_cut[operand->id] ||
            !mark(e->is_stored, operand))
            continue;
        IrValue *address = new_address(e, inst, type, "out");
        IrBuilder b = ir_before(inst);
        ir_store(&b, ir_cast(&b, IR_ZEXT, operand, type), address, 0);
        e->outputs++;
    }
}

/* It is uniform if the value was, since that decides which instructions are selected. It keeps the
 * name, by which it is given the value that made the function fail. */
static IrValue *new_input(Excision *e, IrInst *inst)
{
    if (e->inputs++ >= MOST_NEW_INPUTS)
        return ir_zero(e->module, inst->type);
    if (!ir_is_kernel(e->function) || !e->is_divergent[inst->id])
        return inst->name ? append_parameter(e->function, inst->type, inst->name)
                          : new_parameter(e, inst->type, "in");
    const IrType *type = memory_type(e->module, inst->type);
    IrInst *before = inst;
    while (before->op == IR_PHI)
        before = before->next;
    IrValue *address = new_address(e, before, type, "in");
    IrBuilder b = ir_before(before);
    IrValue *input = ir_cast(&b, IR_TRUNC, ir_load(&b, type, address, 0), inst->type);
    input->name = inst->name;
    return input;
}

bool excise(IrFunction *root, Span span, bool stores_operands)
{
    if (root->type->variadic || !is_unreferenced(root))
        return false;
    Excision e = {.function = root, .module = root->module, .stores_operands = stores_operands};
    IrLoops loops = ir_loops(&e.arena, root);
    e.is_divergent = ir_divergence(&e.arena, root, &loops).value;
    e.is_cut = ARENA_NEW(&e.arena, bool, root->value_count);
    e.is_used = ARENA_NEW(&e.arena, bool, root->value_count);
    e.is_stored = ARENA_NEW(&e.arena, bool, root->value_count);
    choose_cut(&e, span);
    if (stores_operands)
        FOR_EACH(inst, &e.cut)
            store_operands(&e, *inst);
    FOR_EACH(inst, &e.cut) {
        if (e.is_used[(*inst)->id])
            ir_replace(*inst, new_input(&e, *inst));
        else
            ir_erase(*inst);
    }
    bool changed = e.cut.count != 0;
    ir_refresh(root);
    arena_free(&e.arena);
    return changed;
}
