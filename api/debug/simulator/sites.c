/* Instructions of the program, found by address, by label and by line. */
#include "api/debug/simulator/machine.h"

enum { MOST_LINE_ADDRESSES = 4096 };

static bool is_code_label(const Program *program, const Symbol *symbol)
{
    const Segment *segment = program_segment_at(program, symbol->address);
    return segment && segment->executable && symbol->kind != SYMBOL_LDS;
}

/* A kernel of code object v2 starts after the header that its symbol names. */
static uint64_t code_of(const Program *program, const Symbol *symbol)
{
    const Kernel *kernel = program_find_kernel(program, symbol->name);
    return kernel ? kernel->entry : symbol->address;
}

uint64_t simulator_function_end(const Program *program, uint64_t pc)
{
    const Segment *segment = program_segment_at(program, pc);
    const Symbol *holder = program_symbol_at(program, pc);
    uint64_t end = segment->address + segment->size;
    return holder && holder->kind == SYMBOL_FUNCTION && holder->size
               ? MIN_OF(holder->address + holder->size, end)
               : end;
}

const SourceScope *simulator_scope(Machine *machine, uint64_t pc)
{
    return machine->debug_info ? debug_info_scope_at(machine->debug_info, pc) : NULL;
}

typedef VEC(const SourceScope *) Scopes;

static void find_functions(SourceScope *const *scopes, size_t count, const char *name, Arena *arena,
                           Scopes *found)
{
    for (size_t i = 0; i < count; i++) {
        if (scopes[i]->name && string_equal(scopes[i]->name, name))
            VEC_PUSH_IN(arena, found, scopes[i]);
        find_functions(scopes[i]->children.items, scopes[i]->children.count, name, arena, found);
    }
}

/* Inlined or not. The stub of an OpenCL kernel is left out. */
static Scopes functions_named(Machine *machine, const char *name, Arena *arena)
{
    Scopes all = {0}, bodies = {0};
    if (machine->debug_info)
        find_functions(machine->debug_info->functions.items, machine->debug_info->functions.count,
                       name, arena, &all);
    FOR_EACH(scope, &all)
        if ((*scope)->is_kernel_body)
            VEC_PUSH_IN(arena, &bodies, *scope);
    return bodies.count ? bodies : all;
}

const SourceScope *simulator_kernel_scope(Machine *machine)
{
    const SourceScope *entry =
        scope_outermost(simulator_scope(machine, machine->setup->entry->kernel->entry));
    const SourceScope *kernel = entry;
    Arena arena = {0};
    Scopes named = entry ? functions_named(machine, entry->name, &arena) : (Scopes){0};
    FOR_EACH(scope, &named)
        if ((*scope)->is_kernel_body && (kernel == entry || (*scope)->parent == entry))
            kernel = *scope;
    arena_free(&arena);
    return kernel;
}

Site simulator_site(Machine *machine, uint64_t pc, Arena *arena)
{
    const Program *program = machine->setup->module->program;
    const Segment *segment = program_segment_at(program, pc);
    Site site = {.function = machine->setup->entry->signature->name};
    if (!segment || !segment->bytes)
        return site;
    site.text = program_place(program, pc, arena).text;
    site.source = program_line_at(program, LINES_SOURCE, pc);
    site.scope = simulator_scope(machine, pc);
    if (!machine->setup->module->ir)
        site.line = program_line_at(program, LINES_ASSEMBLY, pc);
    const Symbol *holder = program_symbol_at(program, pc);
    bool is_function = holder && holder->kind == SYMBOL_FUNCTION;
    site.function = holder && !starts_with(holder->name, ".L") ? holder->name : site.function;
    site.first = is_function ? code_of(program, holder) : segment->address;
    Inst inst;
    uint64_t offset = pc - segment->address;
    bool valid = isa_decode(program_target_at(program, pc), segment->bytes + offset,
                            segment->size - offset, &inst);
    site.next = pc + (valid ? inst.size : DWORD_BYTES);
    site.next = site.next < simulator_function_end(program, pc) ? site.next : 0;
    FOR_EACH(symbol, &program->symbols) {
        if (symbol->address <= pc && symbol->address >= segment->address &&
            is_code_label(program, symbol) && !starts_with(symbol->name, ".Ltmp") &&
            !starts_with(symbol->name, ".Lfunc_")) {
            site.label = symbol->name;
            site.label_pc = symbol->address;
        }
    }
    return site;
}

/* A prologue, which also stores the arguments, has no column. */
static uint64_t after_prologue(const Program *program, const SourceScope *function)
{
    PcRange range = function->ranges.items[0];
    for (uint64_t pc = range.low; function->kind == SCOPE_FUNCTION && pc < range.high;
         pc += DWORD_BYTES)
        if (program_line_at(program, LINES_SOURCE, pc).column)
            return pc;
    return range.low;
}

void simulator_find_label(Machine *machine, const char *name, Arena *arena, Numbers *pcs)
{
    const Program *program = machine->setup->module->program;
    const Symbol *symbol = program_find_symbol(program, name);
    Scopes functions = functions_named(machine, name, arena);
    FOR_EACH(function, &functions)
        VEC_PUSH_IN(arena, pcs, after_prologue(program, *function));
    if (functions.count)
        return;
    if (symbol && is_code_label(program, symbol))
        VEC_PUSH_IN(arena, pcs, code_of(program, symbol));
    else if (string_equal(name, machine->setup->entry->signature->name))
        VEC_PUSH_IN(arena, pcs, machine->setup->entry->kernel->entry);
}

void simulator_find_line(Machine *machine, const char *file, uint32_t line, Arena *arena,
                         Numbers *pcs)
{
    const Program *program = machine->setup->module->program;
    bool has_assembly =
        !machine->setup->module->ir &&
        program_line_at(program, LINES_ASSEMBLY, machine->setup->entry->kernel->entry).file;
    VEC_RESERVE_IN(arena, pcs, MOST_LINE_ADDRESSES);
    if (has_assembly)
        pcs->count = program_line_addresses(program, LINES_ASSEMBLY, file, &line, pcs->items,
                                            MOST_LINE_ADDRESSES);
    if (!has_assembly && !file)
        file =
            machine->kernel_scope && machine->kernel_scope->file
                ? machine->kernel_scope->file
                : program_line_at(program, LINES_SOURCE, machine->setup->entry->kernel->entry).file;
    if (pcs->count || (!file && has_assembly))
        return;
    pcs->count =
        program_line_addresses(program, LINES_SOURCE, file, &line, pcs->items, MOST_LINE_ADDRESSES);
    keep_first_in_each_function(machine, arena, pcs);
}

void simulator_list_labels(Machine *machine, Arena *arena, Names *names)
{
    FOR_EACH(symbol, &machine->setup->module->program->symbols)
        VEC_PUSH_IN(arena, names, symbol->name);
    if (machine->debug_info)
        FOR_EACH(function, &machine->debug_info->functions)
            VEC_PUSH_IN(arena, names, (*function)->name);
}
