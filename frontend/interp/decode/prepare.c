/* Prepares a function: its signature, the routine that enters it, and all that it may call. */
#include "core/limits.h"
#include "frontend/interp/decode/decoder.h"
#include "frontend/interp/decode/understood.h"
#include "frontend/ir/signature.h"
#include "frontend/ir/target.h"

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

static Target target_of(const IrFunction *function, const Target *given)
{
    const char *cpu = ir_attr_value(&function->attrs, "target-cpu");
    const Target *chip = given || !cpu ? given : target_by_name(cpu);
    return ir_function_target(function, chip ? chip : default_target());
}

static InterpProgram *prepare(const IrModule *module, const IrFunction *function,
                              const Target *target, bool against_ir)
{
    InterpProgram *program = HEAP_NEW(InterpProgram, 1);
    Arena *arena = &program->arena;
    program->against_ir = against_ir;
    program->module = module;
    program->function = function;
    program->target = target_of(function, target);
    program->wave_lanes = target_wave_lanes(&program->target);
    program->chip = chip_meanings(target, function);
    program->code_object_version = code_object_version(module);
    program->routine_of = ARENA_NEW(arena, Routine *, module->globals.count);
    program->variable_of = ARENA_NEW(arena, uint32_t, module->globals.count);
    read_printf_formats(program);
    uint64_t argument_bytes;
    program->signature = function_signature(arena, function, &argument_bytes);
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
    decode_constructors(program);
    for (size_t i = 1; i < program->routines.count; i++)
        if (program->routines.items[i] != program->constructors)
            decode_routine(program, program->routines.items[i]);
    if (!program->not_understood)
        program->not_understood = find_not_understood(program);
    return program;
}

InterpProgram *interp_prepare(const IrModule *module, const IrFunction *function,
                              const Target *target)
{
    return prepare(module, function, target, false);
}

InterpProgram *interp_prepare_against_ir(const IrModule *module, const IrFunction *function,
                                         const Target *target)
{
    return prepare(module, function, target, true);
}

void interp_program_free(InterpProgram *program)
{
    if (!program)
        return;
    int_map_free(&program->awaited_loads);
    arena_free(&program->arena);
    free(program);
}

const char *interp_unsupported(const InterpProgram *program, const IrInst **where)
{
    if (where)
        *where = program->unsupported_at;
    return program->unsupported;
}

const char *interp_not_understood(const InterpProgram *program)
{
    return program->not_understood;
}

const Signature *interp_signature(const InterpProgram *program)
{
    return &program->signature;
}

unsigned interp_wave_lanes(const InterpProgram *program)
{
    return program->wave_lanes;
}

uint32_t interp_argument_bytes(const InterpProgram *program)
{
    return program->argument_bytes;
}

uint32_t interp_result_bytes(const InterpProgram *program)
{
    return program->result_bytes;
}
