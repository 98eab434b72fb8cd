/* The routine that calls what a module runs before any kernel. */
#include "frontend/ir/constructors.h"

#include "frontend/interp/decode/decoder.h"

static void decode_startup_call(Decoder *d, const IrValue *callee)
{
    const IrFunction *function = ir_function_at(callee);
    if (!function)
        refuse_inst(d, "a constructor that is not a function");
    else if (function->global->broken)
        refuse_inst(d, "%s", function->global->broken);
    else if (!function->first)
        refuse_inst(d, "the constructor @%s has no body", function->name);
    else if (function->argument_count || function->type->element->kind != IR_TYPE_VOID)
        refuse_inst(d, "the constructor @%s has arguments or a result", function->name);
    if (d->refusal)
        return;
    Call call = {require_routine(d->program, function), NO_CELLS, NO_CELLS};
    add_op(d, run_call, 0, NO_CELL, NO_CELL, NO_CELL)->detail =
        arena_copy(d->arena, &call, sizeof call);
}

void decode_constructors(InterpProgram *program)
{
    IrListedCalls calls = ir_startup_calls(&program->arena, program->module);
    const IrGlobal *list = ir_find_global(program->module, IR_CONSTRUCTORS);
    const char *broken = list ? list->broken : NULL;
    if ((!calls.count && !broken) || ir_is_init_kernel(program->function))
        return;
    Routine *routine = program->constructors = ARENA_NEW(&program->arena, Routine, 1);
    routine->id = (uint32_t)program->routines.count;
    routine->block_count = 1;
    VEC_PUSH_IN(&program->arena, &program->routines, routine);
    Decoder *d = HEAP_NEW(Decoder, 1);
    decoder_begin(d, program, routine, program->function);
    if (broken)
        refuse_inst(d, "%s", broken);
    FOR_EACH(call, &calls)
        decode_startup_call(d, call->callee);
    add_op(d, run_return, 0, NO_CELL, NO_CELL, NO_CELL);
    if (d->refusal)
        note_refusal(d, 0);
    decoder_finish(d);
    free(d);
}
