/* Writes the bodies of stand-ins. */
#include "frontend/verify/harness/call_types.h"
#include "frontend/verify/harness/exposed.h"
#include "frontend/verify/harness/junk.h"
#include "frontend/verify/harness/stand_in.h"

#include <string.h>

enum { WORD_BITS = 32, ENTRIES_WITHOUT_EFFECTS = 2 };

#define HASH_FACTOR UINT32_C(0x9e3779b1)

typedef struct {
    IrModule *module;
    const StandIns *all;
    IrGlobal *counts; /* of each work-item's calls; made when it is first needed */

    StandIn *stand_in;
    IrFunction *function;
    IrBuilder b;
    IrValue *item;
} Writer;

static IrValue *word(const Writer *w, uint64_t value)
{
    return ir_const_int(w->module, WORD_BITS, value);
}

static IrValue *work_item(Writer *w)
{
    const IrType *type = ir_int_type(w->module, WORD_BITS);
    if (!w->all->by_lane)
        return ir_call_intrinsic(&w->b, IN_AMDGCN_WORKITEM_ID_X, type, NULL, 0);
    IrValue *all = word(w, UINT32_MAX);
    IrValue *low = ir_call_intrinsic(&w->b, IN_AMDGCN_MBCNT_LO, type, IR_VALUES(all, word(w, 0)));
    return ir_call_intrinsic(&w->b, IN_AMDGCN_MBCNT_HI, type, IR_VALUES(all, low));
}

/* The harness makes such a variable as large as the run needs. */
static IrGlobal *add_table(Writer *w, const char *suffix, uint64_t bytes, IrSpace space)
{
    IrGlobal *table = ir_add_variable(
        w->module, arena_printf(&w->module->arena, "%s.%s", w->function->name, suffix),
        ir_array_type(w->module, ir_int_type(w->module, 8), bytes), space);
    table->linkage = "external";
    table->align = ENTRY_ALIGNMENT;
    table->is_constant = space == IR_SPACE_CONSTANT;
    return table;
}

static IrValue *entry_of(Writer *w, const IrGlobal *table, uint64_t bytes, IrValue *call)
{
    IrValue *first = ir_binary(&w->b, IR_MUL, call, word(w, w->all->items));
    return ir_gep(&w->b, ir_array_type(w->module, ir_int_type(w->module, 8), bytes), table->address,
                  ir_binary(&w->b, IR_ADD, first, w->item));
}

static IrValue *field_of(Writer *w, IrValue *entry, uint64_t offset)
{
    return ir_gep(&w->b, ir_int_type(w->module, 8), entry, word(w, offset));
}

static IrValue *count_call(Writer *w)
{
    const IrType *type = ir_int_type(w->module, WORD_BITS);
    if (!w->counts) {
        const IrType *array = ir_array_type(w->module, type, w->all->items);
        w->counts = ir_add_variable(w->module, "harness.call_counts", array, IR_SPACE_GLOBAL);
        w->counts->initializer = ir_zero(w->module, array);
    }
    IrValue *own = ir_gep(&w->b, type, w->counts->address, w->item);
    IrValue *count = ir_load(&w->b, type, own, 0);
    ir_store(&w->b, ir_binary(&w->b, IR_ADD, count, word(w, 1)), own, 0);
    return count;
}

static uint64_t pointee_alignment(const Writer *w, uint32_t index)
{
    return MIN_OF(MAX_OF(w->stand_in->function->argument_attrs[index].align, 1), sizeof(uint32_t));
}

static const IrGlobal *record_call(Writer *w, IrValue *call)
{
    const StandIn *stand_in = w->stand_in;
    const IrGlobal *table =
        add_table(w, "calls", w->all->items * stand_in->call_bytes, IR_SPACE_GLOBAL);
    IrValue *entry = entry_of(w, table, stand_in->call_bytes, call);
    ir_store(&w->b, word(w, 1), entry, 0);
    for (uint32_t i = 0; i < w->function->argument_count; i++) {
        const StandInParameter *parameter = &stand_in->parameters[i];
        IrValue *argument = w->function->arguments[i], *kept = argument;
        const IrAttrs *attrs = &stand_in->function->argument_attrs[i];
        /* A caller that promises to extend a narrow value is held to that. */
        if (attrs->flags & (IR_ATTR_ZEROEXT | IR_ATTR_SIGNEXT) && ir_is_int(argument->type) &&
            argument->type->bits < WORD_BITS)
            kept = ir_resize(&w->b, argument, ir_int_type(w->module, WORD_BITS),
                             attrs->flags & IR_ATTR_SIGNEXT);
        if (!(attrs->flags & IR_ATTR_BYVAL))
            ir_store(&w->b, kept, field_of(w, entry, parameter->value_at),
                     MIN_OF(kept->type->align, ENTRY_ALIGNMENT));
        if (parameter->reads)
            ir_copy_bytes(&w->b, field_of(w, entry, parameter->read_at), argument,
                          parameter->pointee_bytes, pointee_alignment(w, i));
    }
    return table;
}

/* One bit that hangs on every bit of the arguments that are numbers. */
static IrValue *hash_of_arguments(Writer *w)
{
    const IrType *type = ir_int_type(w->module, WORD_BITS);
    IrValue *hash = word(w, 1);
    for (uint32_t i = 0; i < w->function->argument_count; i++) {
        IrValue *argument = w->function->arguments[i];
        uint32_t bits = argument->type->bits;
        if (!bits || ir_is_pointer(ir_scalar(argument->type)))
            continue;
        IrValue *number = ir_cast(&w->b, IR_BITCAST, argument, ir_int_type(w->module, bits));
        for (uint32_t done = 0; done < bits; done += WORD_BITS) {
            IrValue *part =
                done ? ir_binary(&w->b, IR_LSHR, number, ir_const_int(w->module, bits, done))
                     : number;
            hash = ir_binary(&w->b, IR_XOR, hash, ir_resize(&w->b, part, type, false));
            hash = ir_binary(&w->b, IR_MUL, hash, word(w, HASH_FACTOR));
        }
    }
    return ir_compare(&w->b, IR_SLT, hash, word(w, 0));
}

static IrValue *load_result(Writer *w, IrValue *entry)
{
    const IrType *type = w->function->type->element;
    return ir_load(&w->b, type, entry, MIN_OF(type->align, ENTRY_ALIGNMENT));
}

/* Without effects, equal arguments must give equal results. */
static IrValue *draw_result(Writer *w, const IrGlobal *table, IrValue *entry)
{
    const StandIn *stand_in = w->stand_in;
    const IrType *type = w->function->type->element;
    for (uint32_t i = 0; i < w->function->argument_count; i++) {
        IrValue *argument = w->function->arguments[i];
        bool fits =
            argument->type == type || (ir_is_vector(type) && argument->type->bits == type->bits);
        if (stand_in->function->argument_attrs[i].flags & IR_ATTR_RETURNED && fits)
            return ir_cast(&w->b, IR_BITCAST, argument, type);
    }
    IrValue *result = load_result(w, entry);
    if (!stand_in->records) {
        IrValue *other = load_result(w, entry_of(w, table, stand_in->result_bytes, word(w, 1)));
        result = ir_select(&w->b, hash_of_arguments(w), other, result);
    }
    return w->all->against_ir ? result : with_junk(&w->b, result, &w->function->result_attrs);
}

static void write_body(Writer *w)
{
    StandIn *stand_in = w->stand_in;
    IrFunction *function = w->function;
    const IrType *type = function->type->element;
    const IrGlobal *calls = NULL, *results = NULL;
    w->b = ir_at_end(ir_add_block(function, NULL, "entry"));
    w->item = work_item(w);
    IrValue *call = stand_in->records ? count_call(w) : word(w, 0), *entry = NULL;
    if (stand_in->records)
        calls = record_call(w, call);
    if (stand_in->touches)
        touch_exposed(&w->b, w->item, stand_in->touches);
    if (stand_in->result_bytes) {
        results = add_table(w, "results",
                            ENTRIES_WITHOUT_EFFECTS * w->all->items * stand_in->result_bytes,
                            IR_SPACE_CONSTANT);
        entry = entry_of(w, results, stand_in->result_bytes, call);
    }
    for (uint32_t i = 0; i < function->argument_count; i++) {
        const StandInParameter *parameter = &stand_in->parameters[i];
        if (parameter->writes)
            ir_copy_bytes(&w->b, function->arguments[i], field_of(w, entry, parameter->written_at),
                          parameter->pointee_bytes, pointee_alignment(w, i));
    }
    if (stand_in->function->attrs.flags & IR_ATTR_NORETURN) {
        ir_call_intrinsic(&w->b, IN_AMDGCN_ENDPGM, ir_type(w->module, IR_TYPE_VOID), NULL, 0);
        ir_emit(&w->b, IR_UNREACHABLE, ir_type(w->module, IR_TYPE_VOID), NULL, 0);
    } else if (type->size) {
        ir_ret(&w->b, draw_result(w, results, entry));
    } else {
        ir_ret(&w->b, type->kind == IR_TYPE_VOID ? NULL : ir_zero(w->module, type));
    }
    ir_refresh(function);
    if (function == stand_in->function) {
        stand_in->calls = calls;
        stand_in->results = results;
    }
}

/* A record stands for memory that the module cannot reach, but is a variable like any other. */
static void forget_inaccessible(IrModule *module, IrAttrs *attrs)
{
    const IrAttr *memory = ir_find_attr(attrs, "memory");
    if (memory && strstr(memory->text, "inaccessiblemem") && strstr(memory->text, "write"))
        ir_remove_attr(module, attrs, "memory");
    ir_remove_attr(module, attrs, "inaccessiblememonly");
    ir_remove_attr(module, attrs, "inaccessiblemem_or_argmemonly");
}

static void admit_records(IrModule *module)
{
    FOR_EACH(function, &module->functions) {
        if ((*function)->first)
            forget_inaccessible(module, &(*function)->attrs);
        FOR_EACH_BLOCK(block, *function) {
            FOR_EACH_INST(inst, block) {
                if (inst->op != IR_CALL || ir_intrinsic_of(inst) || !inst->call->attrs.count)
                    continue;
                IrCallSite *site = arena_copy(&module->arena, inst->call, sizeof *site);
                forget_inaccessible(module, &site->attrs);
                inst->call = site;
            }
        }
    }
}

static bool is_declared_alike(const IrFunction *function, const IrFunction *model)
{
    bool alike = !function->first && !function->global->broken &&
                 function->argument_count == model->argument_count &&
                 same_layout(function->type->element, model->type->element);
    for (uint32_t i = 0; alike && i < function->argument_count; i++)
        alike = same_layout(function->arguments[i]->type, model->arguments[i]->type);
    return alike;
}

void define_stand_ins(IrModule *module, StandIns *stand_ins)
{
    Writer w = {.module = module, .all = stand_ins};
    if (stand_ins->against_ir)
        separate_call_types(module);
    FOR_EACH(stand_in, &stand_ins->list) {
        w.stand_in = stand_in;
        w.function = ir_find_function(module, stand_in->function->name);
        if (!w.function || !is_declared_alike(w.function, stand_in->function))
            continue;
        write_body(&w);
        /* A compiler must assume no more of it than of the declaration. */
        w.function->global->linkage = "weak";
        w.function->global->attachments = NULL;
        ir_remove_attr(module, &w.function->attrs, "alwaysinline");
        ir_set_attr(module, &w.function->attrs, "noinline", NULL);
    }
    if (w.counts)
        admit_records(module);
}
