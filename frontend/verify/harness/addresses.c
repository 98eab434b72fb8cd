#include "frontend/verify/harness/addresses.h"

#include "frontend/ir/build.h"
#include "frontend/ir/constructors.h"
#include "frontend/verify/harness/usage.h"

#include <string.h>

enum { MOST_SUPPLIED_ALIGNMENT = 1 << 12 };
enum { MOST_CALL_DEPTH = 200, MOST_SUPPLIED = 256, PRIVATE_WORDS = 64, PRIVATE_ALIGNMENT = 16 };

typedef struct {
    enum { UNVISITED, VISITING, VISITED } state;
    bool fixed; /* some use of it could not follow a change of its type */
    uint32_t first_supplied;
} FunctionState;

typedef struct {
    IrInst *inst;
    uint32_t operand;
} AddressUse;

typedef VEC(AddressUse) AddressUses;

static void *grown(Arena *arena, const void *items, size_t count, size_t new_count, size_t size)
{
    void *copy = arena_array(arena, new_count, size);
    return count ? memcpy(copy, items, count * size) : copy;
}

IrValue *append_parameter(IrFunction *function, const IrType *type, const char *name)
{
    IrModule *module = function->module;
    Arena *arena = &module->arena;
    uint32_t count = function->argument_count++;
    const IrType **fields = grown(arena, function->type->fields, count, count + 1, sizeof *fields);
    fields[count] = type;
    function->type = ir_function_type(module, function->type->element, fields, count + 1, false);
    function->global->type = function->type;
    function->global->address->type =
        ir_pointer_type(module, function->global->space, function->type);
    function->argument_attrs =
        grown(arena, function->argument_attrs, count, count + 1, sizeof(IrAttrs));
    function->arguments = grown(arena, function->arguments, count, count + 1, sizeof(IrValue *));
    IrValue *argument = function->arguments[count] = ARENA_NEW(arena, IrValue, 1);
    *argument = (IrValue){.kind = IR_VALUE_ARGUMENT,
                          .id = count,
                          .type = type,
                          .name = arena_string(arena, name),
                          .op = IR_OP_COUNT};
    return argument;
}

static void mark_fixed(FunctionState *states, const IrValue *value)
{
    if (value && value->kind == IR_VALUE_GLOBAL)
        states[value->global->id].fixed = true;
}

static void mark_fixed_in(FunctionState *states, const IrInst *inst)
{
    bool is_plain_call = inst->op == IR_CALL && !inst->call->bundle_count &&
                         !(inst->flags & IR_MUSTTAIL) && ir_callee(inst) &&
                         ir_callee(inst)->type == inst->subject_type;
    for (uint32_t i = 0; i < inst->operand_count - is_plain_call; i++)
        mark_fixed(states, inst->operands[i]);
    if (inst->flags & IR_MUSTTAIL)
        mark_fixed(states, inst->parent->parent->global->address);
}

static void find_fixed(const IrModule *module, FunctionState *states)
{
    FOR_EACH(constant, &module->constants)
        for (uint32_t i = 0; i < (*constant)->operand_count; i++)
            mark_fixed(states, (*constant)->operands[i]);
    FOR_EACH(global, &module->globals)
        mark_fixed(states, (*global)->initializer);
    FOR_EACH(function, &module->functions) {
        states[(*function)->global->id].fixed |=
            (*function)->type->variadic || ir_is_init_kernel(*function);
        FOR_EACH_BLOCK(block, *function)
            FOR_EACH_INST(inst, block)
                mark_fixed_in(states, inst);
    }
}

/* Passes poison for the parameters that the callee gained, to be supplied in their turn. */
static void extend_call(IrModule *module, IrInst *call, const IrFunction *callee)
{
    uint32_t given = ir_argument_count(call), count = callee->argument_count;
    IrValue **operands = grown(&module->arena, call->operands, given, count + 1, sizeof *operands);
    for (uint32_t i = given; i < count; i++)
        operands[i] = ir_poison(module, callee->arguments[i]->type);
    operands[count] = ir_called_value(call);
    IrCallSite *site = arena_copy(&module->arena, call->call, sizeof *site);
    if (site->arguments)
        site->arguments = grown(&module->arena, site->arguments, given, count, sizeof(IrAttrs));
    call->call = site;
    call->operands = operands;
    call->operand_count = count + 1;
    call->subject_type = callee->type;
}

static bool offsets_or_casts(const IrValue *value)
{
    return value->op == IR_GETELEMENTPTR || value->op == IR_BITCAST ||
           value->op == IR_ADDRSPACECAST;
}

static const IrValue *root_of(const IrValue *address)
{
    while (address->kind == IR_VALUE_EXPR && offsets_or_casts(address))
        address = address->operands[0];
    return address;
}

static bool needs_address(Usages *usages, const IrInst *inst, uint32_t operand)
{
    const IrValue *root = root_of(inst->operands[operand]);
    if (!ir_is_pointer(root->type) || (!ir_is_undefined(root) && root->kind != IR_VALUE_ZERO))
        return false;
    if (operand_is_address(inst, operand))
        return true;
    if (operand == 0 &&
        (offsets_or_casts(inst) || ir_intrinsic_of(inst) == IN_AMDGCN_MAKE_BUFFER_RSRC))
        return usage_of(usages, inst->parent->parent, inst)->dereferenced;
    /* A null that is passed on may be meant to be tested. */
    const IrFunction *callee = inst->op == IR_CALL ? ir_callee(inst) : NULL;
    return callee && callee->first && ir_is_undefined(root) && operand < callee->argument_count &&
           usage_of(usages, callee, callee->arguments[operand])->dereferenced;
}

static IrValue *new_address(IrFunction *function, const IrValue *root, size_t number)
{
    IrModule *module = function->module;
    if (root->type->space == IR_SPACE_PRIVATE && !ir_is_callable(function)) {
        IrBuilder b = ir_before(function->first->first);
        IrInst *slot = ir_alloca(&b, ir_array_type(module, ir_int_type(module, 32), PRIVATE_WORDS));
        slot->align = PRIVATE_ALIGNMENT;
        return ir_cast(&b, IR_BITCAST, slot, root->type);
    }
    const char *word = root->kind == IR_VALUE_ZERO    ? "null"
                       : root->kind == IR_VALUE_UNDEF ? "undef"
                                                      : "poison";
    IrValue *parameter = append_parameter(function, root->type,
                                          arena_printf(&module->arena, "%s.%zu", word, number));
    if (ir_is_shader(function))
        ir_set_attr(module, &function->argument_attrs[parameter->id], "inreg", NULL);
    return parameter;
}

/* Turns the constant expressions around an address's root into instructions around `root`. */
static IrValue *rebuild(IrBuilder *b, const IrValue *address, IrValue *root)
{
    if (address->kind != IR_VALUE_EXPR)
        return root;
    IrValue *base = rebuild(b, address->operands[0], root);
    IrInst *inst =
        ir_emit(b, address->op, address->type, address->operands, address->operand_count);
    inst->operands[0] = base;
    inst->flags = address->flags;
    inst->subject_type = address->subject_type;
    return inst;
}

static void supply_in(IrFunction *function)
{
    Usages usages = {0};
    AddressUses sites = {0};
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INST(inst, block)
            for (uint32_t i = 0; i < inst->operand_count && sites.count < MOST_SUPPLIED; i++)
                if (needs_address(&usages, inst, i))
                    VEC_PUSH(&sites, (AddressUse){inst, i});
    usages_free(&usages);
    FOR_EACH(site, &sites) {
        /* An optimiser gives an access through null the greatest alignment that there is. */
        if (site->inst->align > MOST_SUPPLIED_ALIGNMENT)
            site->inst->align = 1;
        IrValue **operand = &site->inst->operands[site->operand];
        IrBuilder b = ir_before(site->inst);
        *operand = rebuild(&b, *operand,
                           new_address(function, root_of(*operand), (size_t)(site - sites.items)));
    }
    if (sites.count)
        ir_refresh(function);
    VEC_FREE(&sites);
}

/* Callees go first, so that what they gain is known at their calls. */
static void visit(FunctionState *states, IrFunction *function, unsigned depth)
{
    FunctionState *state = &states[function->global->id];
    state->fixed |= state->state == VISITING || depth > MOST_CALL_DEPTH;
    if (state->state != UNVISITED || !function->first || depth > MOST_CALL_DEPTH)
        return;
    state->state = VISITING;
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INST(inst, block) {
            IrFunction *callee = inst->op == IR_CALL ? ir_callee(inst) : NULL;
            if (!callee)
                continue;
            visit(states, callee, depth + 1);
            if (callee->argument_count > states[callee->global->id].first_supplied)
                extend_call(function->module, inst, callee);
        }
    }
    if (!state->fixed)
        supply_in(function);
    state->state = VISITED;
}

void supply_addresses(IrModule *module)
{
    FunctionState *states = HEAP_NEW(FunctionState, module->globals.count + 1);
    find_fixed(module, states);
    FOR_EACH(function, &module->functions)
        states[(*function)->global->id].first_supplied = (*function)->argument_count;
    FOR_EACH(function, &module->functions)
        visit(states, *function, 0);
    free(states);
}
