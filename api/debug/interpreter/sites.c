/* Instructions of the IR, found by label and by line. */
#include "api/debug/interpreter/machine.h"

Site interpreter_site(Machine *machine, uint64_t pc, Arena *arena)
{
    const IrInst *inst = inst_of(pc);
    if (!inst)
        return (Site){.function = machine->setup->entry->signature->name};
    const IrBlock *block = inst->parent;
    Text text = {0};
    ir_print_inst(&text, inst);
    Site site = {.text = arena_string(arena, text.data),
                 .function = block->parent->name,
                 .label = block->name,
                 .label_pc = (uintptr_t)block->first,
                 .first = (uintptr_t)block->parent->first->first,
                 .next = (uintptr_t)(inst->next    ? inst->next
                                     : block->next ? block->next->first
                                                   : NULL)};
    text_free(&text);
    if (inst->loc.file)
        site.line = (ProgramLine){inst->loc.file->name, loc_line(inst->loc), loc_column(inst->loc),
                                  inst->loc.file};
    return site;
}

/* The phis of a block take their values together, on the way in. */
static uint64_t first_stop(const IrInst *inst)
{
    while (inst->op == IR_PHI)
        inst = inst->next;
    return (uintptr_t)inst;
}

void interpreter_find_label(Machine *machine, const char *name, Arena *arena, Numbers *pcs)
{
    name += *name == '%' || *name == '@';
    FOR_EACH(function, &machine->setup->module->ir->functions)
        FOR_EACH_BLOCK(block, *function)
            if ((block->name && string_equal(block->name, name)) ||
                (!block->previous && string_equal((*function)->name, name)))
                VEC_PUSH_IN(arena, pcs, first_stop(block->first));
}

void interpreter_find_line(Machine *machine, const char *file, uint32_t line, Arena *arena,
                           Numbers *pcs)
{
    const IrInst *best = NULL;
    if (file && !ends_with(machine->setup->module->source->name, file))
        return;
    FOR_EACH(function, &machine->setup->module->ir->functions)
        FOR_EACH_BLOCK(block, *function)
            FOR_EACH_INST(inst, block)
                if (inst->loc.file && loc_line(inst->loc) >= line &&
                    (!best || inst->loc.offset < best->loc.offset))
                    best = inst;
    if (best)
        VEC_PUSH_IN(arena, pcs, first_stop(best));
}

void interpreter_list_labels(Machine *machine, Arena *arena, Names *names)
{
    FOR_EACH(function, &machine->setup->module->ir->functions) {
        if ((*function)->first)
            VEC_PUSH_IN(arena, names, (*function)->name);
        FOR_EACH_BLOCK(block, *function)
            if (block->name)
                VEC_PUSH_IN(arena, names, block->name);
    }
}
