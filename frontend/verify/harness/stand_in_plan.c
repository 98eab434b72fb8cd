/* Works out, from a declaration and its calls, what its stand-in may do. */
#include "core/limits.h"
#include "frontend/ir/attributes.h"
#include "frontend/verify/harness/call_types.h"
#include "frontend/verify/harness/exposed.h"
#include "frontend/verify/harness/stand_in.h"

#include <string.h>

enum {
    MOST_VALUE_BYTES = 1 << 12,
    MOST_POINTEE_BYTES = 64,
    GUESSED_POINTEE_BYTES = 4,
    MARKER_BYTES = 4, /* says that the call was made */
};

typedef struct {
    IrModule *module;
    StandIns stand_ins;
    IntMap index_of;     /* by function: its position in the list, plus 1 */
    IntMap near_exposed; /* the stand-ins whose callers access such memory */
    Usages usages;
} Planner;

static bool is_passable(const IrType *type)
{
    return type->kind == IR_TYPE_VOID ||
           (type->sized && !type->has_foreign && type->size <= MOST_VALUE_BYTES);
}

static bool can_stand_in(const IrFunction *function)
{
    const IrGlobal *global = function->global;
    bool is_called = ir_is_callable(function);
    if (function->first || function->intrinsic || global->broken || global->linkage || !is_called ||
        function->type->variadic || function->result_attrs.flags & IR_ATTR_INREG ||
        string_equal(function->name, "__printf_alloc"))
        return false;
    for (uint32_t i = 0; i < function->argument_count; i++)
        if (!is_passable(function->arguments[i]->type))
            return false;
    return is_passable(function->type->element);
}

/* Whether the attributes let a function write memory that its arguments do not reach. */
static bool allows_effects(const IrAttrs *attrs)
{
    if (attrs->flags & (IR_ATTR_READNONE | IR_ATTR_READONLY) || ir_find_attr(attrs, "argmemonly") ||
        ir_find_attr(attrs, "speculatable"))
        return false;
    const IrAttr *memory = ir_find_attr(attrs, "memory");
    return !memory || starts_with(memory->text, "memory(write") ||
           starts_with(memory->text, "memory(readwrite") ||
           strstr(memory->text, "inaccessiblemem: write") ||
           strstr(memory->text, "inaccessiblemem: readwrite");
}

static void obey_flags(StandInParameter *parameter, uint32_t flags)
{
    parameter->reads &= !(flags & (IR_ATTR_READNONE | IR_ATTR_WRITEONLY | IR_ATTR_SRET));
    parameter->writes &= !(flags & (IR_ATTR_READNONE | IR_ATTR_READONLY | IR_ATTR_BYVAL));
}

static void obey_function(StandIn *stand_in, const IrAttrs *attrs)
{
    const IrAttr *memory = ir_find_attr(attrs, "memory");
    bool spares_arguments =
        ir_find_attr(attrs, "inaccessiblememonly") ||
        (memory && strchr(memory->text, ':') && !strstr(memory->text, "argmem: readwrite"));
    stand_in->records &= allows_effects(attrs);
    stand_in->touches &= stand_in->records ? ir_memory_effects(attrs).other : 0;
    for (uint32_t i = 0; i < stand_in->function->argument_count; i++)
        obey_flags(&stand_in->parameters[i], spares_arguments ? IR_ATTR_READNONE : attrs->flags);
}

static void add_stand_in(Planner *planner, const IrFunction *function)
{
    Arena *arena = &planner->module->arena;
    StandIn stand_in = {.function = function,
                        .records = true,
                        .touches = IR_READS | IR_WRITES,
                        .parameters = ARENA_NEW(arena, StandInParameter, function->argument_count)};
    for (uint32_t i = 0; i < function->argument_count; i++) {
        const IrType *type = function->arguments[i]->type;
        bool is_plain = ir_is_pointer(type) && type->space <= IR_SPACE_PRIVATE &&
                        type->space != IR_SPACE_REGION;
        stand_in.parameters[i] =
            (StandInParameter){.pointee_bytes = is_plain ? MOST_POINTEE_BYTES : 0,
                               .reads = true,
                               .writes = type->space != IR_SPACE_CONSTANT};
        obey_flags(&stand_in.parameters[i], function->argument_attrs[i].flags);
    }
    obey_function(&stand_in, &function->attrs);
    VEC_PUSH_IN(arena, &planner->stand_ins.list, stand_in);
    int_map_at(&planner->index_of, (uintptr_t)function)->number = planner->stand_ins.list.count;
}

static uint64_t promised_bytes(const IrAttrs *attrs)
{
    return attrs->type ? attrs->type->store_size : attrs->dereferenceable;
}

/* A caller's own parameter counts too, since the harness gives it memory if it is used so. */
static uint64_t object_bytes(const IrInst *call, uint32_t index, StandInParameter *parameter)
{
    const IrValue *root = call->operands[index];
    while (root->op == IR_BITCAST || root->op == IR_ADDRSPACECAST)
        root = root->operands[0];
    parameter->writes &= root->type->space != IR_SPACE_CONSTANT;
    uint64_t count = 1;
    if (root->op == IR_ALLOCA)
        return !root->operand_count || (ir_constant_bits(root->operands[0], &count) && count)
                   ? root->subject_type->store_size
                   : 0;
    if (root->kind == IR_VALUE_GLOBAL && root->global->kind == IR_GLOBAL_VARIABLE) {
        parameter->writes &= !root->global->is_constant;
        return root->global->type->store_size;
    }
    if (root->kind != IR_VALUE_ARGUMENT || !ir_is_pointer(root->type))
        return 0;
    const IrAttrs *attrs = &call->parent->parent->argument_attrs[root->id];
    obey_flags(parameter, attrs->flags & ~(IR_ATTR_BYVAL | IR_ATTR_SRET));
    parameter->writes &= !(attrs->flags & IR_ATTR_BYREF);
    return promised_bytes(attrs) ? promised_bytes(attrs) : GUESSED_POINTEE_BYTES;
}

static bool accesses_exposed_memory(Planner *planner, const IrFunction *function)
{
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INST(inst, block) {
            const IrValue *root = ir_address_of(inst);
            while (root && (root->op == IR_GETELEMENTPTR || root->op == IR_BITCAST))
                root = root->operands[0];
            if (root && root->kind == IR_VALUE_GLOBAL && variable_is_exposed(root->global))
                return true;
        }
    }
    for (uint32_t i = 0; i < function->argument_count; i++)
        if (parameter_is_exposed(function, i) &&
            usage_of(&planner->usages, function, function->arguments[i])->dereferenced)
            return true;
    return false;
}

static void note_call(Planner *planner, StandIn *stand_in, const IrInst *call)
{
    const IrFunction *caller = call->parent->parent, *callee = stand_in->function;
    obey_function(stand_in, &call->call->attrs);
    obey_function(stand_in, &caller->attrs);
    usage_merge(&planner->module->arena, &stand_in->usage,
                usage_of(&planner->usages, caller, call));
    for (uint32_t i = 0; i < MIN_OF(callee->argument_count, ir_argument_count(call)); i++) {
        StandInParameter *parameter = &stand_in->parameters[i];
        uint64_t valid = object_bytes(call, i, parameter);
        uint64_t promised = promised_bytes(&callee->argument_attrs[i]);
        obey_flags(parameter, ir_argument_flags(call, i));
        parameter->pointee_bytes = MIN_OF(parameter->pointee_bytes, promised ? promised : valid);
    }
}

static StandIn *planned(Planner *planner, const IrValue *value)
{
    const IntValue *known =
        value->kind == IR_VALUE_GLOBAL && value->global->function
            ? int_map_find(&planner->index_of, (uintptr_t)value->global->function)
            : NULL;
    return known ? &planner->stand_ins.list.items[known->number - 1] : NULL;
}

/* Calls through a pointer are not seen, so only the declaration's promises hold for them. */
static void note_escape(Planner *planner, const IrValue *value)
{
    StandIn *stand_in = value ? planned(planner, value) : NULL;
    for (uint32_t i = 0; stand_in && i < stand_in->function->argument_count; i++)
        stand_in->parameters[i].pointee_bytes =
            MIN_OF(stand_in->parameters[i].pointee_bytes,
                   promised_bytes(&stand_in->function->argument_attrs[i]));
}

static void note_uses(Planner *planner)
{
    const IrModule *module = planner->module;
    FOR_EACH(constant, &module->constants)
        for (uint32_t i = 0; i < (*constant)->operand_count; i++)
            note_escape(planner, (*constant)->operands[i]);
    FOR_EACH(global, &module->globals)
        note_escape(planner, (*global)->initializer);
    FOR_EACH(function, &module->functions) {
        bool exposes = planner->stand_ins.against_ir && planner->stand_ins.by_lane &&
                       !ir_is_kernel(*function) && accesses_exposed_memory(planner, *function);
        FOR_EACH_BLOCK(block, *function) {
            FOR_EACH_INST(inst, block) {
                bool is_call = inst->op == IR_CALL;
                for (uint32_t i = 0; i + is_call < inst->operand_count; i++)
                    note_escape(planner, inst->operands[i]);
                StandIn *callee = is_call ? planned(planner, ir_called_value(inst)) : NULL;
                if (callee)
                    note_call(planner, callee, inst);
                if (callee && exposes)
                    int_map_at(&planner->near_exposed, (uintptr_t)callee);
            }
        }
    }
}

static uint64_t reserve(uint64_t *end, uint64_t size, uint64_t alignment)
{
    *end = align_up(*end, MIN_OF(MAX_OF(alignment, 1), ENTRY_ALIGNMENT)) + size;
    return *end - size;
}

static void lay_out(StandIn *stand_in)
{
    const IrFunction *function = stand_in->function;
    uint64_t call = MARKER_BYTES, result = function->type->element->size;
    for (uint32_t i = 0; i < function->argument_count; i++) {
        StandInParameter *parameter = &stand_in->parameters[i];
        const IrType *type = function->arguments[i]->type;
        parameter->reads &= stand_in->records && parameter->pointee_bytes;
        parameter->writes &= parameter->pointee_bytes != 0;
        parameter->value_at = reserve(&call, MAX_OF(type->size, sizeof(uint32_t)),
                                      MAX_OF(type->align, sizeof(uint32_t)));
        if (parameter->reads)
            parameter->read_at = reserve(&call, parameter->pointee_bytes, ENTRY_ALIGNMENT);
        if (parameter->writes)
            parameter->written_at = reserve(&result, parameter->pointee_bytes, ENTRY_ALIGNMENT);
    }
    stand_in->call_bytes = align_up(call, ENTRY_ALIGNMENT);
    bool is_plain = result == function->type->element->size;
    stand_in->result_bytes = is_plain ? result : align_up(result, ENTRY_ALIGNMENT);
}

/* The most that some kernel must have; 0 unless all functions can tell the work-item. */
static uint32_t items_needed(const IrModule *module)
{
    uint64_t items = 0;
    FOR_EACH(function, &module->functions) {
        const IrAttrs *attrs = &(*function)->attrs;
        const char *sizes = ir_attr_value(attrs, "amdgpu-flat-work-group-size");
        uint32_t required[3];
        if (ir_find_attr(attrs, "amdgpu-no-workitem-id-x") || ir_is_shader(*function))
            return 0;
        if (ir_required_group_size(*function, required))
            items = MAX_OF(items, required[0]);
        if (sizes)
            items = MAX_OF(items, strtoull(sizes, NULL, 10));
    }
    return (uint32_t)MIN_OF(items, LIMIT_GROUP_ITEMS);
}

StandIns plan_stand_ins(IrModule *module, const Target *target, bool against_ir)
{
    if (against_ir)
        separate_call_types(module);
    uint32_t items = items_needed(module);
    Planner planner = {.module = module,
                       .stand_ins = {.items = MAX_OF(items, WAVE_LANES),
                                     .by_lane = items <= target_wave_lanes(target),
                                     .against_ir = against_ir}};
    FOR_EACH(function, &module->functions)
        if (can_stand_in(*function))
            add_stand_in(&planner, *function);
    if (planner.stand_ins.list.count)
        note_uses(&planner);
    FOR_EACH(stand_in, &planner.stand_ins.list) {
        lay_out(stand_in);
        if (!int_map_find(&planner.near_exposed, (uintptr_t)stand_in))
            stand_in->touches = 0;
    }
    int_map_free(&planner.near_exposed);
    int_map_free(&planner.index_of);
    usages_free(&planner.usages);
    return planner.stand_ins;
}

const StandIn *stand_in_of(const StandIns *stand_ins, const IrGlobal *function_or_variable)
{
    FOR_EACH(stand_in, &stand_ins->list)
        if (function_or_variable == stand_in->function->global ||
            function_or_variable == stand_in->calls || function_or_variable == stand_in->results)
            return stand_in;
    return NULL;
}
