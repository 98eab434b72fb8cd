#include "frontend/verify/harness/harness.h"

#include "frontend/ir/attributes.h"
#include "frontend/ir/constructors.h"
#include "frontend/verify/harness/addresses.h"
#include "frontend/verify/harness/exposed.h"
#include "frontend/verify/harness/inreg.h"
#include "frontend/verify/harness/junk.h"
#include "frontend/verify/harness/wrapper.h"

enum { MOST_VALUE_BYTES = 1 << 14 };

static const IrType *buffer_type(IrModule *module, const IrType *element)
{
    return ir_pointer_type(module, IR_SPACE_GLOBAL, element);
}

IrValue *add_binding(Wrapper *w, Binding binding, const IrType *type, const char *name)
{
    VEC_PUSH_IN(&w->module->arena, &w->bindings, binding);
    IrValue *parameter = append_parameter(w->harness->kernel, type, name ? name : "");
    parameter->name = name;
    return parameter;
}

static void add_pointees(Wrapper *w)
{
    if (w->harness->summary.follows_pointers)
        add_binding(w, (Binding){BINDING_POINTEES, NULL, NO_ARGUMENT}, buffer_type(w->module, NULL),
                    "harness.pointees");
}

const Usage *argument_usage(Wrapper *w, uint32_t index)
{
    return usage_of(&w->usages, w->model, w->model->arguments[index]);
}

bool points_to_memory(Wrapper *w, uint32_t index)
{
    const IrAttrs *attrs = &w->model->argument_attrs[index];
    return ir_is_pointer(w->harness->function->arguments[index]->type) &&
           (argument_usage(w, index)->dereferenced || attrs->type || attrs->dereferenceable ||
            ir_find_attr(attrs, "dereferenceable_or_null"));
}

static bool points_to_private(Wrapper *w, uint32_t index)
{
    return points_to_memory(w, index) &&
           w->harness->function->arguments[index]->type->space == IR_SPACE_PRIVATE;
}

static void add_argument_binding(Wrapper *w, uint32_t index)
{
    const IrValue *argument = w->harness->function->arguments[index];
    const IrAttrs *attrs = &w->model->argument_attrs[index];
    const IrType *type = argument->type;
    bool uniform = attrs->flags & IR_ATTR_INREG;
    if (points_to_private(w, index)) {
        add_block_binding(w, index);
    } else if (points_to_memory(w, index)) {
        bool spread = !uniform && (space_is_buffer(type->space) || type->space == IR_SPACE_LOCAL);
        add_binding(w, (Binding){spread ? BINDING_SPREAD : BINDING_DIRECT, type, index}, type,
                    argument->name);
    } else if (uniform && !(ir_is_pointer(type) && type->space == IR_SPACE_LOCAL)) {
        add_binding(w, (Binding){BINDING_DIRECT, type, index}, type, argument->name);
    } else if (uniform) {
        add_binding(w, (Binding){BINDING_DIRECT, type, index}, ir_int_type(w->module, type->bits),
                    argument->name);
    } else {
        add_binding(w, (Binding){BINDING_LANE_VALUES, type, index}, buffer_type(w->module, type),
                    argument->name);
    }
}

/* A narrow result that the callee promises to extend is kept whole, to hold it to that. */
static const IrType *kept_result(const Wrapper *w)
{
    const IrFunction *function = w->harness->function;
    const IrType *type = function->type->element;
    bool extended = w->model->result_attrs.flags & (IR_ATTR_ZEROEXT | IR_ATTR_SIGNEXT);
    return extended && ir_is_int(type) && type->bits < 32 && !ir_is_shader(function)
               ? ir_int_type(function->module, 32)
               : type;
}

static void add_bindings(Wrapper *w)
{
    const IrFunction *function = w->harness->function;
    const FunctionSummary *summary = &w->harness->summary;
    bool spreads = false;
    for (uint32_t i = 0; i < function->argument_count; i++) {
        add_argument_binding(w, i);
        spreads |= VEC_LAST(&w->bindings).kind == BINDING_SPREAD;
    }
    const IrType *result = kept_result(w);
    if (result->size)
        w->results = add_binding(w, (Binding){BINDING_RESULTS, result, NO_ARGUMENT},
                                 buffer_type(w->module, result), "harness.result");
    if (spreads)
        w->stride = add_binding(w, (Binding){BINDING_STRIDE, NULL, NO_ARGUMENT},
                                ir_int_type(w->module, 32), "harness.stride");
    if ((summary->crosses_lanes || summary->branches || summary->stand_ins.count) &&
        !summary->has_barrier)
        w->mask = add_binding(w, (Binding){BINDING_MASK, NULL, NO_ARGUMENT},
                              ir_int_type(w->module, 64), "harness.lanes");
    add_pointees(w);
    add_home_bindings(w);
}

/* Counted in bytes, since LLVM shrinks an array of fat buffer pointers when it lowers them. */
IrValue *lane_slot(Wrapper *w, const IrType *type, IrValue *buffer)
{
    const IrType *bytes = ir_array_type(w->module, ir_int_type(w->module, 8), type->size);
    return ir_gep(&w->b, bytes, buffer, w->lane);
}

IrValue *spread_pointer(Wrapper *w, IrValue *pointer)
{
    IrValue *offset = ir_binary(&w->b, IR_MUL, w->lane, w->stride);
    return ir_cast(&w->b, IR_BITCAST, ir_gep(&w->b, ir_int_type(w->module, 8), pointer, offset),
                   pointer->type);
}

static IrValue *lane_argument(Wrapper *w, uint32_t index)
{
    IrValue *parameter = w->harness->kernel->arguments[index];
    const Binding *binding = &w->bindings.items[index];
    if (points_to_private(w, index))
        return placed_pointer(w, index, NULL);
    if (binding->kind == BINDING_DIRECT)
        return ir_cast(&w->b, IR_INTTOPTR, parameter, binding->type);
    if (binding->kind == BINDING_SPREAD)
        return placed_pointer(w, index, spread_pointer(w, parameter));
    IrInst *load = ir_load(&w->b, binding->type, lane_slot(w, binding->type, parameter), 0);
    load->name =
        parameter->name ? arena_printf(&w->module->arena, "%s.lane", parameter->name) : NULL;
    bool is_called = !w->harness->options.against_ir && !ir_is_shader(w->model);
    return is_called ? with_junk(&w->b, load, &w->model->argument_attrs[index]) : load;
}

/* The first lane alone, so that the lanes' calls do not race. */
static IrValue *exposed_variable(Wrapper *w, const IrGlobal *model)
{
    const IrGlobal *own = ir_find_global(w->module, model->name);
    if (!own) {
        const IrType *bytes =
            ir_array_type(w->module, ir_int_type(w->module, 8), model->type->size);
        own = ir_add_variable(w->module, model->name, bytes, model->space);
    }
    IrValue *is_first = ir_compare(&w->b, IR_EQ, w->lane, ir_zero(w->module, w->lane->type));
    return ir_select(&w->b, is_first, own->address, ir_zero(w->module, own->address->type));
}

static void expose_memory(Wrapper *w, IrValue *const *arguments)
{
    IrValue *pointers[MOST_EXPOSED];
    size_t count = 0;
    for (uint32_t i = 0; i < w->harness->argument_count && count < MOST_EXPOSED; i++)
        if (parameter_is_exposed(w->model, i) && argument_usage(w, i)->dereferenced)
            pointers[count++] = arguments[i];
    /* What the harness has added has no place in the source. */
    FOR_EACH(variable, &w->harness->summary.variables)
        if (count < MOST_EXPOSED && (*variable)->loc.file && variable_is_exposed(*variable))
            pointers[count++] = exposed_variable(w, *variable);
    expose_pointers(&w->b, w->lane, pointers, count);
}

static void emit_call(Wrapper *w)
{
    IrFunction *function = w->harness->function;
    IrValue **arguments = ARENA_NEW(&w->module->arena, IrValue *, function->argument_count + 1);
    copy_blocks_in(w);
    for (uint32_t i = 0; i < function->argument_count; i++)
        arguments[i] = lane_argument(w, i);
    if (w->harness->summary.calls_touch_memory)
        expose_memory(w, arguments);
    w->harness->callee = without_inreg(function);
    IrValue *result = ir_call(&w->b, w->harness->callee, arguments, function->argument_count);
    if (w->results) {
        const IrType *kept = kept_result(w);
        if (kept != result->type)
            result = ir_resize(&w->b, result, kept, w->model->result_attrs.flags & IR_ATTR_SIGNEXT);
        ir_store(&w->b, result, lane_slot(w, kept, w->results), 0);
    }
    copy_blocks_out(w);
}

static void emit_body(Wrapper *w)
{
    IrFunction *kernel = w->harness->kernel;
    w->b = ir_at_end(ir_add_block(kernel, NULL, "entry"));
    w->lane =
        ir_call_intrinsic(&w->b, IN_AMDGCN_WORKITEM_ID_X, ir_int_type(w->module, 32), NULL, 0);
    w->lane->name = "harness.lane";
    if (w->mask) {
        IrBlock *call = ir_add_block(kernel, NULL, "call"),
                *end = ir_add_block(kernel, NULL, "end");
        IrValue *position =
            ir_binary(&w->b, IR_AND, w->lane, ir_const_int(w->module, 32, WAVE_LANES - 1));
        IrValue *bit =
            ir_binary(&w->b, IR_LSHR, w->mask, ir_resize(&w->b, position, w->mask->type, false));
        ir_cond_br(&w->b, ir_cast(&w->b, IR_TRUNC, bit, ir_int_type(w->module, 1)), call, end);
        w->b = ir_at_end(call);
        emit_call(w);
        ir_br(&w->b, end);
        w->b = ir_at_end(end);
    } else {
        emit_call(w);
    }
    ir_ret(&w->b, NULL);
}

/* A function runs in the mode, and on the hardware, that its kernel sets up. */
static void inherit_attrs(IrFunction *kernel, const IrFunction *function)
{
    static const char *const keys[] = {
        "denormal-fp-math",
        "denormal-fp-math-f32",
        "amdgpu-ieee",
        "amdgpu-dx10-clamp",
        "target-features",
        "target-cpu",
        "amdgpu-flat-work-group-size",
        "amdgpu-32bit-address-high-bits",
    };
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const char *value = ir_attr_value(&function->attrs, keys[i]);
        if (value)
            ir_set_attr(kernel->module, &kernel->attrs, keys[i], value);
    }
}

static void wrap(Wrapper *w)
{
    Harness *harness = w->harness;
    const IrType *type =
        ir_function_type(w->module, ir_type(w->module, IR_TYPE_VOID), NULL, 0, false);
    harness->kernel = ir_add_function(
        w->module, arena_printf(&w->module->arena, "%s.harness", harness->function->name), type);
    harness->kernel->convention = IR_CC_KERNEL;
    inherit_attrs(harness->kernel, harness->function);
    w->homes = ARENA_NEW(&w->module->arena, Homes, harness->argument_count);
    add_bindings(w);
    emit_body(w);
}

static const char *type_obstacle(const IrType *type)
{
    if (type->has_foreign || (!type->sized && type->kind != IR_TYPE_VOID))
        return "a parameter or result of a type that GCN has no values of";
    return type->size > MOST_VALUE_BYTES ? "a parameter or result of more than 16 KiB" : NULL;
}

static const char *find_obstacle(const IrFunction *function, bool may_edit)
{
    const char *linkage = function->global->linkage;
    if (function->global->broken)
        return function->global->broken;
    if (linkage && string_equal(linkage, "available_externally"))
        return "a function that is available_externally gets no code";
    if (!ir_is_callable(function) && !ir_is_kernel(function) && !ir_is_shader(function))
        return arena_printf(&function->module->arena, "the calling convention %s",
                            ir_convention_name(function->convention));
    if (!may_edit && !ir_is_kernel(function) && !ir_is_shader(function))
        return "a plain function needs a kernel to call it, which compiled code cannot be given";
    const char *obstacle = type_obstacle(function->type->element);
    for (uint32_t i = 0; i < function->argument_count && !obstacle; i++) {
        const IrType *pointee = function->argument_attrs[i].type;
        obstacle = type_obstacle(pointee ? pointee : function->arguments[i]->type);
    }
    return obstacle;
}

/* Such a variable has no storage that the two sides could share. */
static const char *variable_obstacle(Arena *arena, const FunctionSummary *summary)
{
    FOR_EACH(variable, &summary->variables) {
        const char *linkage = (*variable)->linkage;
        if (linkage &&
            (string_equal(linkage, "available_externally") || string_equal(linkage, "extern_weak")))
            return arena_printf(arena, "the %s variable @%s", linkage, (*variable)->name);
    }
    return NULL;
}

static const char *vscale_obstacle(const Harness *harness)
{
    if (!harness->summary.uses_vscale)
        return NULL;
    if (!harness->options.against_ir)
        return "scalable vectors are not supported";
    FOR_EACH(function, &harness->summary.functions) {
        int64_t range[2] = {0};
        if (ir_attr_numbers(&(*function)->attrs, "vscale_range", range, COUNT_OF(range)) == 1)
            range[1] = range[0];
        if (range[0] > IR_VSCALE || (range[1] && range[1] < IR_VSCALE))
            return arena_printf(&harness->function->module->arena,
                                "vscale is %d here, which vscale_range excludes", IR_VSCALE);
    }
    return NULL;
}

static const char *pointer_obstacle(Wrapper *w)
{
    for (uint32_t i = 0; i < w->harness->argument_count; i++)
        if (points_to_memory(w, i) &&
            w->model->arguments[i]->type->space == IR_SPACE_CONSTANT_32BIT)
            return "a buffer behind a parameter in address space 6";
    return NULL;
}

/* Nothing can give a shader private memory or LDS to point at, but a kernel that calls it can. */
static bool must_be_called(const IrFunction *function)
{
    for (uint32_t i = 0; i < function->argument_count && ir_is_shader(function); i++) {
        const IrType *type = function->arguments[i]->type;
        if (ir_is_pointer(type) &&
            (type->space == IR_SPACE_PRIVATE || type->space == IR_SPACE_LOCAL))
            return true;
    }
    return false;
}

static Harness build(IrFunction *function, const Harness *model, HarnessOptions options)
{
    if (options.may_edit && must_be_called(function))
        function->convention = IR_CC_GFX;
    Harness harness = {
        .function = function, .kernel = function, .callee = function, .options = options};
    bool may_edit = options.may_edit;
    Wrapper w = {.harness = &harness,
                 .model = model ? model->function : function,
                 .module = function->module};
    Arena *arena = &w.module->arena;
    harness.summary =
        model ? model->summary : summarise_function(arena, &w.usages, function, options.stand_ins);
    harness.obstacle = variable_obstacle(arena, &harness.summary);
    harness.argument_count = function->argument_count;
    if (!harness.obstacle)
        harness.obstacle = pointer_obstacle(&w);
    if (!harness.obstacle)
        harness.obstacle = vscale_obstacle(&harness);
    if (ir_is_kernel(function)) {
        for (uint32_t i = 0; i < function->argument_count; i++)
            VEC_PUSH_IN(arena, &w.bindings,
                        (Binding){BINDING_DIRECT, function->arguments[i]->type, i});
        if (may_edit && !ir_is_init_kernel(function))
            add_pointees(&w);
    } else {
        wrap(&w);
    }
    /* Otherwise the inputs that a pixel shader does not use would get no registers. */
    if (function->convention == IR_CC_PS && may_edit)
        ir_set_attr(w.module, &function->attrs, "InitialPSInputAddr", "65535");
    ir_refresh(harness.kernel);
    harness.bindings = w.bindings.items;
    usages_free(&w.usages);
    return harness;
}

Harness harness_function(IrFunction *function, HarnessOptions options)
{
    const char *obstacle = find_obstacle(function, options.may_edit);
    return obstacle ? (Harness){.function = function, .obstacle = obstacle}
                    : build(function, NULL, options);
}

Harness harness_like(IrFunction *function, const Harness *model)
{
    const IrFunction *twin = model->function;
    bool alike = function->argument_count == model->argument_count &&
                 ir_is_kernel(function) == ir_is_kernel(twin) &&
                 same_layout(function->type->element, twin->type->element);
    for (uint32_t i = 0; alike && i < function->argument_count; i++)
        alike = same_layout(function->arguments[i]->type, twin->arguments[i]->type);
    const char *obstacle = find_obstacle(function, true);
    if (!obstacle && !alike)
        obstacle = "the two versions differ in their parameters, or in their undefined addresses";
    return obstacle ? (Harness){.function = function, .obstacle = obstacle}
                    : build(function, model, model->options);
}

const IrFunction *harness_entry(const Harness *harness)
{
    return ir_is_shader(harness->function) ? harness->function : harness->kernel;
}
