/* Prepares a function: its signature, the routine that enters it, and all that it may call. */
#include "core/limits.h"
#include "frontend/interp/decode/decoder.h"

enum { NEWEST_CODE_OBJECT = 6, TYPED_POINTER_CODE_OBJECT = 4 };

static ScalarType scalar_type_of(const IrType *type)
{
    while (type && (type->kind == IR_TYPE_ARRAY || ir_is_vector(type)))
        type = type->element;
    switch (type ? type->kind : IR_TYPE_VOID) {
    case IR_TYPE_HALF: return SCALAR_F16;
    case IR_TYPE_FLOAT: return SCALAR_F32;
    case IR_TYPE_DOUBLE: return SCALAR_F64;
    case IR_TYPE_INT:
        return type->size == 1   ? SCALAR_I8
               : type->size == 2 ? SCALAR_I16
               : type->size == 4 ? SCALAR_I32
                                 : SCALAR_I64;
    case IR_TYPE_BFLOAT:
    case IR_TYPE_POINTER: return scalar_unsigned((unsigned)type->size);
    default: return SCALAR_UNKNOWN;
    }
}

/* The type of the first access through each argument, which opaque pointers leave unsaid. */
static const IrType **accessed_types(Arena *arena, const IrFunction *function)
{
    enum { MAX_STEPS_BACK = 8 };
    const IrType **types = ARENA_NEW(arena, const IrType *, function->argument_count);
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INST(inst, block) {
            const IrValue *base = ir_address_of(inst);
            for (unsigned i = 0; base && i < MAX_STEPS_BACK; i++)
                if (base->op == IR_GETELEMENTPTR || base->op == IR_BITCAST ||
                    base->op == IR_ADDRSPACECAST)
                    base = base->operands[0];
            if (base && base->kind == IR_VALUE_ARGUMENT && !types[base->id])
                types[base->id] =
                    inst->op == IR_LOAD ? inst->type : inst->operands[inst->op != IR_STORE]->type;
        }
    }
    return types;
}

/* What an argument passed by reference holds; NULL for the others. */
static const IrType *referenced_type(const IrFunction *function, uint32_t index)
{
    const IrAttrs *attrs = &function->argument_attrs[index];
    return ir_is_kernel(function) && attrs->flags & IR_ATTR_BYREF ? attrs->type : NULL;
}

static ParamKind kind_of(const IrType *type)
{
    if (ir_is_pointer(type) && type->space == IR_SPACE_LOCAL)
        return PARAM_LDS;
    return ir_is_pointer(type) && type->bits == CELL_BITS ? PARAM_BUFFER : PARAM_VALUE;
}

static uint32_t max_group_items(const IrFunction *function)
{
    const char *sizes = ir_attr_value(&function->attrs, "amdgpu-flat-work-group-size");
    const char *comma = sizes ? strchr(sizes, ',') : NULL;
    return comma ? (uint32_t)strtoul(comma + 1, NULL, 10) : LIMIT_GROUP_ITEMS;
}

static uint64_t lay_out_arguments(InterpProgram *program)
{
    const IrFunction *function = program->function;
    Param *params = ARENA_NEW(&program->arena, Param, function->argument_count);
    const IrType **accessed = accessed_types(&program->arena, function);
    uint64_t end = 0;
    for (uint32_t i = 0; i < function->argument_count; i++) {
        const IrType *referenced = referenced_type(function, i);
        const IrType *type = referenced ? referenced : function->arguments[i]->type;
        uint64_t align = function->argument_attrs[i].align;
        Param *param = &params[i];
        param->name = function->arguments[i]->name;
        param->kind = referenced ? PARAM_VALUE : kind_of(type);
        param->type = scalar_type_of(param->kind == PARAM_VALUE ? type
                                     : accessed[i]              ? accessed[i]
                                                                : type->element);
        param->pointee_align = param->kind == PARAM_LDS ? (uint32_t)align : 0;
        end = align_up(end, referenced && align ? align : MAX_OF(type->align, 1));
        param->offset = (uint32_t)MIN_OF(end, LIMIT_ARGUMENT_BYTES);
        param->size = (uint32_t)MIN_OF(type->size, LIMIT_ARGUMENT_BYTES - param->offset);
        end = MIN_OF(end + type->size, LIMIT_ARGUMENT_BYTES + 1);
    }
    program->signature = (Signature){.name = function->name,
                                     .params = params,
                                     .param_count = function->argument_count,
                                     .max_group_items = max_group_items(function)};
    ir_required_group_size(function, program->signature.required_group);
    return end;
}

static unsigned code_object_version(const IrModule *module)
{
    FOR_EACH(node, &module->metadata) {
        const IrMetadata *flag = *node;
        uint64_t version;
        if (flag->kind == IR_MD_TUPLE && flag->count == 3 && flag->items[1] &&
            flag->items[1]->kind == IR_MD_STRING &&
            string_equal(flag->items[1]->text, "amdhsa_code_object_version") &&
            ir_metadata_value(flag, 2) && ir_constant_bits(ir_metadata_value(flag, 2), &version))
            return (unsigned)(version / 100);
    }
    return module->typed_pointers ? TYPED_POINTER_CODE_OBJECT : NEWEST_CODE_OBJECT;
}

static void read_printf_formats(InterpProgram *program)
{
    FOR_EACH(node, &program->module->metadata) {
        const IrMetadata *list = *node;
        for (size_t i = 0; string_equal(list->name, "llvm.printf.fmts") && i < list->count; i++) {
            const IrMetadata *entry = list->items[i];
            const IrMetadata *text = entry && entry->count ? entry->items[0] : NULL;
            PrintfFormat format;
            if (text && text->kind == IR_MD_STRING &&
                printf_parse_format(&program->arena, text->text, &format))
                VEC_PUSH_IN(&program->arena, &program->printf_formats, format);
        }
    }
}

static Cells load_arguments(Decoder *d)
{
    const IrFunction *function = d->function;
    Scalar base = cell_scalar(d, emit_special(d, SPECIAL_ARGUMENTS, CELL_BITS));
    Location block = location_of(d, base, IR_SPACE_CONSTANT, 1);
    CellList cells = {0};
    for (uint32_t i = 0; i < function->argument_count; i++) {
        const IrType *type = function->arguments[i]->type;
        uint32_t offset = d->program->signature.params[i].offset;
        if (!check_type(d, type) || d->cells.count > MAX_ROUTINE_CELLS)
            return refuse_inst(d, "arguments this large");
        if (referenced_type(function, i)) {
            Scalar address = apply_binary(d, PLAIN(ADD), base, number_of(d, CELL_BITS, offset));
            append_cells(d, &cells, cast_pointer(d, address, IR_SPACE_CONSTANT, type->space).cells);
        } else {
            append_cells(d, &cells, emit_load(d, &block, type, offset));
        }
    }
    return list_cells(cells);
}

static void decode_entry(Decoder *d, uint64_t argument_bytes)
{
    const IrFunction *function = d->function;
    const IrType *result = function->type->element;
    if (function->global->broken)
        refuse_inst(d, "%s", function->global->broken);
    else if (!function->first)
        refuse_inst(d, "@%s has no body", function->name);
    else if (argument_bytes > LIMIT_ARGUMENT_BYTES)
        refuse_inst(d, "more than %d bytes of arguments", LIMIT_ARGUMENT_BYTES);
    if (!check_type(d, result) || d->refusal)
        return;
    d->program->result_bytes = (uint32_t)result->size;
    Call call = {require_routine(d->program, function), load_arguments(d), fresh_cells(d, result)};
    add_op(d, run_call, 0, NO_CELL, NO_CELL, NO_CELL)->detail =
        arena_copy(d->arena, &call, sizeof call);
    if (call.result.count) {
        Location slot = location_of(d, cell_scalar(d, emit_special(d, SPECIAL_RESULT, CELL_BITS)),
                                    IR_SPACE_GLOBAL, 1);
        slot.wanted = emit_special(d, SPECIAL_HAS_RESULT, 1);
        emit_store(d, &slot, result, 0, call.result);
    }
    add_op(d, run_return, 0, NO_CELL, NO_CELL, NO_CELL);
}

InterpProgram *interp_prepare(const IrModule *module, const IrFunction *function)
{
    InterpProgram *program = HEAP_NEW(InterpProgram, 1);
    Arena *arena = &program->arena;
    program->module = module;
    program->function = function;
    program->code_object_version = code_object_version(module);
    program->routine_of = ARENA_NEW(arena, Routine *, module->globals.count);
    program->variable_of = ARENA_NEW(arena, uint32_t, module->globals.count);
    read_printf_formats(program);
    uint64_t argument_bytes = lay_out_arguments(program);
    program->argument_bytes = (uint32_t)MIN_OF(argument_bytes, LIMIT_ARGUMENT_BYTES);

    Routine *entry = ARENA_NEW(arena, Routine, 1);
    entry->block_count = 1;
    VEC_PUSH_IN(arena, &program->routines, entry);
    Decoder *d = HEAP_NEW(Decoder, 1);
    decoder_begin(d, program, entry, function);
    decode_entry(d, argument_bytes);
    if (d->refusal)
        note_refusal(d, 0);
    decoder_finish(d);
    free(d);
    for (size_t i = 1; i < program->routines.count; i++)
        decode_routine(program, program->routines.items[i]);
    return program;
}

void interp_program_free(InterpProgram *program)
{
    if (program)
        arena_free(&program->arena);
    free(program);
}

const char *interp_unsupported(const InterpProgram *program, const IrInst **where)
{
    if (where)
        *where = program->unsupported_at;
    return program->unsupported;
}

const Signature *interp_signature(const InterpProgram *program)
{
    return &program->signature;
}

uint32_t interp_argument_bytes(const InterpProgram *program)
{
    return program->argument_bytes;
}

uint32_t interp_result_bytes(const InterpProgram *program)
{
    return program->result_bytes;
}
