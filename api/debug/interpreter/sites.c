/* Instructions of the IR, found by label and by line. */
#include "api/debug/interpreter/machine.h"

static Metadata *metadata_of(Machine *machine)
{
    return &self_of(machine)->bindings.metadata;
}

/* The lines of IR that clang has just made mean nothing to the user. */
static bool has_own_lines(const Machine *machine)
{
    return !machine->debug_info || !ends_with(machine->setup->module->source->name, " (IR)");
}

const SourceScope *interpreter_scope(Machine *machine, uint64_t pc)
{
    return pc ? metadata_site_of(metadata_of(machine), inst_of(pc)).scope : NULL;
}

static bool is_body_of(const SourceScope *scope, const SourceScope *stub)
{
    return scope && scope->is_kernel_body && string_equal(scope->name, stub->name);
}

const SourceScope *interpreter_kernel_scope(Machine *machine)
{
    const Setup *setup = machine->setup;
    const IrGlobal *called =
        setup->call ? ir_find_global(setup->module->ir, setup->call->name) : NULL;
    const IrFunction *entry =
        called && called->function ? called->function : setup->entry->function;
    const SourceScope *stub = metadata_function(metadata_of(machine), entry);
    if (!stub)
        return NULL;
    FOR_EACH_BLOCK(block, entry)
        FOR_EACH_INST(inst, block)
            for (const SourceScope *scope = interpreter_scope(machine, (uintptr_t)inst); scope;
                 scope = scope->parent)
                if (is_body_of(scope, stub))
                    return scope;
    FOR_EACH(function, &machine->setup->module->ir->functions)
        if (is_body_of(metadata_function(metadata_of(machine), *function), stub))
            return metadata_function(metadata_of(machine), *function);
    return stub;
}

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
    SourceSite source = metadata_site_of(metadata_of(machine), inst);
    site.source = source.line;
    site.scope = source.scope;
    if (inst->loc.file && has_own_lines(machine))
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

typedef VEC(const IrInst *) Insts;

/* Those that have a line of the source. */
static Insts placed_instructions(Machine *machine, Arena *arena)
{
    Insts insts = {0};
    FOR_EACH(function, &machine->setup->module->ir->functions)
        FOR_EACH_BLOCK(block, *function)
            FOR_EACH_INST(inst, block)
                if (inst->op != IR_PHI && metadata_site_of(metadata_of(machine), inst).line.file)
                    VEC_PUSH_IN(arena, &insts, inst);
    return insts;
}

static void find_source_function(Machine *machine, const char *name, Arena *arena, Numbers *pcs)
{
    Insts insts = placed_instructions(machine, arena);
    FOR_EACH(inst, &insts) {
        const SourceScope *function = scope_function(interpreter_scope(machine, (uintptr_t)*inst));
        if (function && scope_is_named(function, name))
            VEC_PUSH_IN(arena, pcs, (uintptr_t)*inst);
    }
    keep_first_in_each_function(machine, arena, pcs);
}

static void find_source_line(Machine *machine, const char *file, uint32_t line, Arena *arena,
                             Numbers *pcs)
{
    Insts insts = placed_instructions(machine, arena);
    uint32_t best = UINT32_MAX;
    FOR_EACH(inst, &insts) {
        ProgramLine own = metadata_site_of(metadata_of(machine), *inst).line;
        if (own.line < line || own.line > best || !path_ends_with(own.file, file))
            continue;
        pcs->count = own.line < best ? 0 : pcs->count;
        best = own.line;
        VEC_PUSH_IN(arena, pcs, (uintptr_t)*inst);
    }
    keep_first_in_each_function(machine, arena, pcs);
}

void interpreter_find_label(Machine *machine, const char *name, Arena *arena, Numbers *pcs)
{
    find_source_function(machine, name, arena, pcs);
    if (pcs->count)
        return;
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
    if (!file && !has_own_lines(machine) && machine->kernel_scope)
        file = machine->kernel_scope->file;
    if (file && !ends_with(machine->setup->module->source->name, file)) {
        find_source_line(machine, file, line, arena, pcs);
        return;
    }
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
