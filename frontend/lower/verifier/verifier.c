#include "frontend/lower/verifier/rules.h"

static void record_fault(Verifier *v, const MBlock *block, const MInst *inst, const char *format,
                         va_list arguments)
{
    Text message = {0};
    text_printf(&message, "after %s, bb%u: ", v->pass, block->index);
    text_vprintf(&message, format, arguments);
    if (inst) {
        text_add(&message, ", in:");
        machine_print_inst(v->function, inst, &message);
    }
    machine_fail(v->function, LOWER_INTERNAL_ERROR, inst ? inst->loc : block->branch_loc, "%s",
                 text_string(&message));
    text_free(&message);
}

bool block_fault(Verifier *v, const MBlock *block, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    record_fault(v, block, NULL, format, arguments);
    va_end(arguments);
    return false;
}

bool inst_fault(Verifier *v, const MInst *inst, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    record_fault(v, inst->block, inst, format, arguments);
    va_end(arguments);
    return false;
}

const char *val_name(Verifier *v, Val value)
{
    Text text = {0};
    machine_print_val(v->function, value, &text);
    const char *name = arena_string(&v->arena, text_string(&text));
    text_free(&text);
    return name;
}

static bool verify_instructions(Verifier *v)
{
    FOR_EACH_MBLOCK(block, v->function)
        FOR_EACH_MINST(inst, block)
            if (!verify_operands(v, inst) ||
                (!has_property(v, HAS_ENCODINGS) && !verify_registers(v, inst)))
                return false;
    return true;
}

/* An ordinary register may hold another value in the lanes that such work turns on. */
static bool verify_whole_wave_work(Verifier *v)
{
    if (!has_property(v, HAS_WHOLE_WAVE_REGISTERS) || has_property(v, HAS_ENCODINGS))
        return true;
    FOR_EACH(stretch, &v->function->whole_wave_work)
        for (const MInst *inst = stretch->first; inst != stretch->last; inst = inst->next) {
            if (!inst)
                return inst_fault(v, stretch->first, "whole-wave work does not end in its block");
            FOR_EACH_PART(part, inst->dst)
                if (part->kind == VAL_VGPR)
                    return inst_fault(v, inst, "whole-wave work writes an ordinary VGPR");
        }
    return true;
}

void verify_machine_code(MFunction *function, const char *pass, unsigned holding, unsigned fresh)
{
    Verifier v = {.function = function, .pass = pass, .properties = holding};
    bool well_formed = verify_blocks(&v) && verify_instructions(&v) && verify_ssa(&v) &&
                       verify_whole_wave_work(&v);
    if (well_formed && (fresh & (HAS_VGPRS | HAS_SGPRS)))
        verify_allocation(&v, fresh & HAS_VGPRS ? VAL_VGPR : VAL_SGPR);
    arena_free(&v.arena);
}
