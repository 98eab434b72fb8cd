#include "api/call/passing.h"

#include "frontend/ir/build.h"
#include "frontend/ir/signature.h"

#include <string.h>

enum { DEFAULT_PRIVATE_BYTES = 256 };

static bool is_result(const IrFunction *function, uint32_t index)
{
    return function->argument_attrs[index].flags & IR_ATTR_SRET;
}

static bool check_type(const IrFunction *function, const IrType *type, Diag *diag)
{
    Loc loc = function->global->loc;
    if (type->has_foreign || (!type->sized && type->kind != IR_TYPE_VOID))
        return diag_error(diag, loc, "%s takes or returns a type that GCN has no values of",
                          function->name);
    return type->size <= LIMIT_FIELDS_BYTES ||
           diag_error(diag, loc, "%s takes or returns a value of more than %d bytes",
                      function->name, LIMIT_FIELDS_BYTES);
}

static bool check_function(const IrFunction *function, Diag *diag)
{
    if (!ir_is_callable(function) && !ir_is_shader(function))
        return diag_error(diag, function->global->loc,
                          "%s has the calling convention %s, so it cannot be called",
                          function->name, ir_convention_name(function->convention));
    for (uint32_t i = 0; i < function->argument_count; i++)
        if (!check_type(function, ir_passed_type(function, i), diag))
            return false;
    return check_type(function, function->type->element, diag);
}

/* The source's fields, if they fit the type that carries them. */
static Fields choose_fields(const Fields *declared, const IrType *type, Arena *arena)
{
    if (!declared->list.count || declared->size > type->size)
        return ir_type_fields(type, arena);
    Fields fields = *declared;
    fields.size = (uint32_t)type->size;
    return fields;
}

static const IrType *type_of_pieces(const IrFunction *function, const Passing *passing,
                                    uint32_t declared_size)
{
    const IrType *const *pieces = function->type->fields + passing->first;
    const IrType *natural = ir_struct_type(function->module, pieces, passing->pieces, false);
    return natural->size <= declared_size
               ? natural
               : ir_struct_type(function->module, pieces, passing->pieces, true);
}

/* With no padding, which a store of it would leave out. */
static const IrType *type_of_bytes(IrModule *module, uint64_t size)
{
    unsigned word = scalar_size(scalar_fitting(SCALAR_U32, size));
    return ir_array_type(module, ir_int_type(module, 8 * word), size / word);
}

static bool is_private_pointer(const IrType *type)
{
    return ir_is_pointer(type) && type->space == IR_SPACE_PRIVATE;
}

/* `param` comes as a kernel would have it. */
static CallParam describe(IrFunction *function, Param param, const DeclaredParam *declared,
                          Passing *passing, Arena *arena)
{
    const IrAttrs *attrs = &function->argument_attrs[passing->first];
    const IrType *own = function->arguments[passing->first]->type;
    const IrType *type = passing->pieces > 1
                             ? type_of_pieces(function, passing, declared->fields.size)
                             : ir_passed_type(function, passing->first);
    const Field *field = declared->fields.list.items;
    bool is_pointer = !field || (declared->fields.list.count == 1 && field->is_address);
    /* C++ passes an object that has a constructor as a plain pointer. */
    if (type == own && ir_is_pointer(own) && !is_pointer)
        type = type_of_bytes(function->module, declared->fields.size);
    passing->in_memory = passing->pieces == 1 && type != own;
    passing->type = passing->in_memory ? type_of_bytes(function->module, type->size) : type;
    CallParam described = {.param = param, .is_uniform = attrs->flags & IR_ATTR_INREG};
    described.param.name = declared->name ? declared->name : param.name;
    described.param.type = declared->type ? declared->type : param.type;
    if (type == own && is_private_pointer(own)) {
        described.capacity =
            MIN_OF(MAX_OF(attrs->dereferenceable, DEFAULT_PRIVATE_BYTES), LIMIT_FIELDS_BYTES);
        described.param.kind = PARAM_BUFFER;
        described.param.type = declared->type;
        described.param.size = sizeof(uint64_t);
    } else if (type != own || param.kind == PARAM_VALUE) {
        described.fields = choose_fields(&declared->fields, type, arena);
        described.param.kind = PARAM_VALUE;
        described.param.type = fields_common_type(&described.fields);
        described.param.size = (uint32_t)type->size;
    }
    return described;
}

static bool declaration_fits(const Declaration *declaration, const IrFunction *function)
{
    uint32_t arguments = 0;
    FOR_EACH(param, &declaration->params)
        arguments += param->pieces;
    for (uint32_t i = 0; i < function->argument_count; i++)
        arguments += is_result(function, i);
    return arguments == function->argument_count;
}

const Passing *passing_describe(FunctionCall *call, IrFunction *function,
                                const Declaration *declaration, Diag *diag)
{
    if (!check_function(function, diag))
        return NULL;
    declaration = declaration && declaration_fits(declaration, function) ? declaration : NULL;
    uint64_t bytes;
    Signature signature = function_signature(call->arena, function, &bytes);
    Passing *passings = ARENA_NEW(call->arena, Passing, function->argument_count + 1);
    for (uint32_t i = 0; i < function->argument_count;) {
        if (is_result(function, i)) {
            i++;
            continue;
        }
        size_t position = call->params.count;
        DeclaredParam declared =
            declaration ? declaration->params.items[position] : (DeclaredParam){.pieces = 1};
        passings[position] = (Passing){.first = i, .pieces = declared.pieces};
        CallParam param =
            describe(function, signature.params[i], &declared, &passings[position], call->arena);
        param.param.name = param.param.name ? arena_string(call->arena, param.param.name) : NULL;
        VEC_PUSH_IN(call->arena, &call->params, param);
        i += declared.pieces;
    }
    call->name = arena_string(call->arena, declaration ? declaration->name : function->name);
    call->result = choose_fields(declaration ? &declaration->result : &(Fields){0},
                                 ir_returned_type(function), call->arena);
    return passings;
}

/* Before the device library is linked, only its names tell. */
static bool is_named_for_lanes(const char *name)
{
    static const char *const parts[] = {"get_local_id", "get_global_id",    "linear_id",
                                        "sub_group",    "work_group",       "__ockl_wf",
                                        "__ockl_lane",  "__ockl_activelane"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (strstr(name, parts[i]))
            return true;
    return false;
}

static bool tells_lanes_apart(const IrFunction *function)
{
    return function->intrinsic
               ? ir_intrinsic_traits(function->intrinsic) & (IR_DIVERGENT | IR_CONVERGENT)
               : !function->first && is_named_for_lanes(function->name);
}

/* Lanes that run together all load before any stores, so only these show how many there are. */
static bool counts_its_callers(const IrFunction *function)
{
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INST(inst, block)
            if (inst->op == IR_ATOMICRMW || inst->op == IR_CMPXCHG)
                return true;
    return function->intrinsic ? strstr(function->name, ".atomic.") != NULL
                               : string_equal(function->name, "printf");
}

uint32_t usual_caller_count(const IrFunction *function, bool is_from_source)
{
    IrModule *reached =
        ir_extract_module(function->module, (const IrGlobal *[]){function->global}, 1);
    bool needs_wave = false;
    FOR_EACH(other, &reached->functions)
        needs_wave |= tells_lanes_apart(*other) || (!is_from_source && counts_its_callers(*other));
    ir_module_free(reached);
    return needs_wave ? WAVE_LANES : 1;
}
