#include "api/call/caller.h"

#include "api/call/passing.h"
#include "api/clang/source.h"
#include "frontend/ir/build.h"

enum { BLOCK_ALIGNMENT = 16 };

typedef struct {
    const FunctionCall *call;
    const Passing *passings;
    IrFunction *function, *kernel;
    IrModule *module;
    IrBuilder b;
    IrValue *item;    /* the work-item's number in the grid; NULL if there is only one */
    IrValue **copies; /* in private memory, by parameter */
} Caller;

static const IrType *parameter_type(const Caller *c, size_t position)
{
    const CallParam *param =
        position < c->call->params.count ? &c->call->params.items[position] : NULL;
    return !param || param->varies || param->capacity
               ? ir_pointer_type(c->module, IR_SPACE_GLOBAL, NULL)
               : c->passings[position].type;
}

/* A function runs in the mode, and on the hardware, that its kernel sets up. */
static void add_kernel(Caller *c)
{
    static const char *const inherited[] = {"target-cpu",
                                            "target-features",
                                            "denormal-fp-math",
                                            "amdgpu-ieee",
                                            "amdgpu-dx10-clamp",
                                            "denormal-fp-math-f32",
                                            "amdgpu-32bit-address-high-bits"};
    size_t count = c->call->params.count + (c->call->result.size != 0);
    const IrType **types = ARENA_NEW(&c->module->arena, const IrType *, count + 1);
    for (size_t i = 0; i < count; i++)
        types[i] = parameter_type(c, i);
    c->kernel = ir_add_function(
        c->module, arena_printf(&c->module->arena, "%s.caller", c->function->name),
        ir_function_type(c->module, ir_type(c->module, IR_TYPE_VOID), types, count, false));
    c->kernel->convention = IR_CC_KERNEL;
    c->kernel->global->loc = c->function->global->loc;
    for (size_t i = 0; i < COUNT_OF(inherited); i++) {
        const char *value = ir_attr_value(&c->function->attrs, inherited[i]);
        if (value)
            ir_set_attr(c->module, &c->kernel->attrs, inherited[i], value);
    }
    c->b = ir_at_end(ir_add_block(c->kernel, NULL, "entry"));
    c->b.loc = c->function->global->loc;
}

static IrValue *scaled(Caller *c, IrValue *value, uint64_t factor)
{
    return factor == 1 ? value
                       : ir_binary(&c->b, IR_MUL, value, ir_const(c->module, value->type, factor));
}

static void add_to_item(Caller *c, IrIntrinsic id, uint64_t factor)
{
    IrValue *part =
        scaled(c, ir_call_intrinsic(&c->b, id, ir_int_type(c->module, 32), NULL, 0), factor);
    c->item = c->item ? ir_binary(&c->b, IR_ADD, c->item, part) : part;
}

static void number_item(Caller *c)
{
    const Launch *shape = &c->call->shape;
    uint64_t pitch = 1;
    for (unsigned axis = 0; axis < 3; pitch *= shape->grid[axis++]) {
        if (MIN_OF(shape->grid[axis], shape->group[axis]) > 1)
            add_to_item(c, (IrIntrinsic)(IN_AMDGCN_WORKITEM_ID_X + axis), pitch);
        if (shape->grid[axis] > shape->group[axis])
            add_to_item(c, (IrIntrinsic)(IN_AMDGCN_WORKGROUP_ID_X + axis),
                        pitch * shape->group[axis]);
    }
}

static IrValue *own_slot(Caller *c, IrValue *buffer, uint64_t size)
{
    if (!c->item)
        return buffer;
    return ir_gep(&c->b, ir_array_type(c->module, ir_int_type(c->module, 8), size), buffer,
                  ir_resize(&c->b, c->item, ir_int_type(c->module, 64), false));
}

static IrValue *private_block(Caller *c, uint32_t argument, uint64_t size)
{
    IrInst *block = ir_alloca(&c->b, ir_array_type(c->module, ir_int_type(c->module, 8), size));
    block->align = MAX_OF(c->function->argument_attrs[argument].align, BLOCK_ALIGNMENT);
    return block;
}

static IrValue *as_argument(Caller *c, uint32_t argument, IrValue *pointer)
{
    const IrType *type = c->function->arguments[argument]->type;
    return ir_cast(&c->b, type->space == pointer->type->space ? IR_BITCAST : IR_ADDRSPACECAST,
                   pointer, type);
}

/* A copy in another space than the private one must be an argument of the kernel's own. */
static bool check_copies(const FunctionCall *call, const IrFunction *function, Diag *diag)
{
    for (uint32_t i = 0; i < function->argument_count; i++) {
        const IrType *type = function->arguments[i]->type;
        if (ir_passed_type(function, i) != type && type->space != IR_SPACE_PRIVATE &&
            type->space != IR_SPACE_FLAT)
            return diag_error(diag, function->global->loc,
                              "argument %u of %s is a copy in address space %u, and only private "
                              "and flat ones can be made",
                              i, call->name, type->space);
    }
    return true;
}

static void pass(Caller *c, size_t position, IrValue **arguments)
{
    const CallParam *param = &c->call->params.items[position];
    const Passing *passing = &c->passings[position];
    IrValue *value = c->kernel->arguments[position];
    if (param->varies)
        value = ir_load(&c->b, passing->type, own_slot(c, value, param->fields.size), 0);
    if (param->capacity || passing->in_memory) {
        IrValue *copy = c->copies[position] = private_block(
            c, passing->first, param->capacity ? param->capacity : passing->type->size);
        if (param->capacity)
            ir_copy_bytes(&c->b, copy, value, param->capacity, 1);
        else
            ir_store(&c->b, value, copy, 0);
        value = as_argument(c, passing->first, copy);
    }
    for (uint32_t i = 0; i < passing->pieces; i++)
        arguments[passing->first + i] =
            passing->pieces > 1 ? ir_extract_value(&c->b, value, i) : value;
}

/* It stays a call, so that the function's own code runs and can be stepped through. */
static IrValue *emit_call(Caller *c, IrValue **arguments)
{
    IrInst *call = ir_call(&c->b, c->function, arguments, c->function->argument_count);
    IrCallSite site = *call->call;
    ir_set_attr(c->module, &site.attrs, "noinline", NULL);
    call->call = arena_copy(&c->module->arena, &site, sizeof site);
    return call;
}

/* The first work-item's private memory goes back to its buffers. */
static void copy_out(Caller *c)
{
    const FunctionCall *call = c->call;
    IrBlock *end = NULL;
    for (size_t i = 0; i < call->params.count; i++) {
        if (!call->params.items[i].capacity)
            continue;
        if (c->item && !end) {
            IrBlock *first = ir_add_block(c->kernel, NULL, "first");
            end = ir_add_block(c->kernel, NULL, "end");
            ir_cond_br(&c->b, ir_compare(&c->b, IR_EQ, c->item, ir_zero(c->module, c->item->type)),
                       first, end);
            c->b.block = first;
        }
        ir_copy_bytes(&c->b, c->kernel->arguments[i], c->copies[i], call->params.items[i].capacity,
                      1);
    }
    if (end) {
        ir_br(&c->b, end);
        c->b.block = end;
    }
}

/* Padding is left behind, as the checkers would find that nothing has written it. */
static void copy_fields(Caller *c, IrValue *to, IrValue *from)
{
    const Fields *fields = &c->call->result;
    const IrType *byte = ir_int_type(c->module, 8);
    for (size_t i = 0; i < fields->list.count;) {
        uint32_t start = fields->list.items[i].offset, end = start;
        for (; i < fields->list.count && fields->list.items[i].offset == end; i++)
            end += scalar_size(fields->list.items[i].type);
        IrValue *offset = ir_const_int(c->module, 32, start);
        IrValue *source = ir_gep(&c->b, byte, from, offset);
        ir_copy_bytes(&c->b, ir_gep(&c->b, byte, to, offset), source, end - start, 1);
    }
}

static void emit_body(Caller *c)
{
    const FunctionCall *call = c->call;
    IrValue **arguments = ARENA_NEW(&c->module->arena, IrValue *, c->function->argument_count + 1);
    IrValue *room = NULL;
    number_item(c);
    for (uint32_t i = 0; i < c->function->argument_count; i++)
        if (c->function->argument_attrs[i].flags & IR_ATTR_SRET)
            arguments[i] = as_argument(c, i, room = private_block(c, i, call->result.size));
    for (size_t i = 0; i < call->params.count; i++)
        pass(c, i, arguments);
    IrValue *result = emit_call(c, arguments);
    if (call->result.size) {
        IrValue *slot = own_slot(c, c->kernel->arguments[call->params.count], call->result.size);
        if (room)
            copy_fields(c, slot, room);
        else
            ir_store(&c->b, result, slot, 0);
    }
    copy_out(c);
    ir_ret(&c->b, NULL);
}

IrFunction *caller_add(FunctionCall *call, IrFunction *function, const Declaration *declaration,
                       const LaunchRequest *request, Diag *diag)
{
    Caller c = {.call = call,
                .passings = passing_describe(call, function, declaration, diag),
                .function = function,
                .module = function->module};
    if (!c.passings || !check_copies(call, function, diag) ||
        !call_settle(call, request, usual_caller_count(function, declaration != NULL), diag))
        return NULL;
    c.copies = ARENA_NEW(call->arena, IrValue *, call->params.count + 1);
    add_kernel(&c);
    emit_body(&c);
    ir_refresh(c.kernel);
    return c.kernel;
}

const char *caller_append(FunctionCall *call, Text *ir, const char *file,
                          const Declaration *declaration, const LaunchRequest *request, Diag *diag)
{
    Source *source = source_of_generated_ir(file, ir, diag);
    IrModule *module = source ? ir_parse_tolerant(source, diag) : NULL;
    IrFunction *function = module ? ir_find_function(module, declaration->symbol) : NULL;
    size_t known = module ? module->functions.count : 0;
    if (module && !function)
        diag_error_in(diag, file, "the IR of %s cannot be read", declaration->symbol);
    IrFunction *kernel = function ? caller_add(call, function, declaration, request, diag) : NULL;
    const char *symbol = kernel ? arena_string(call->arena, kernel->name) : NULL;
    for (size_t i = known; kernel && i < module->functions.count; i++)
        ir_print_function(ir, module->functions.items[i]);
    ir_module_free(module);
    source_free(source);
    return symbol;
}
