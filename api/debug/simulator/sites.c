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

bool simulator_decode(const Program *program, uint64_t pc, Inst *inst)
{
    const Segment *segment = program_segment_at(program, pc);
    return segment && segment->bytes &&
           isa_decode(program_target_at(program, pc), segment->bytes + (pc - segment->address),
                      segment->address + segment->size - pc, inst);
}

Site simulator_site(Machine *machine, uint64_t pc, Arena *arena)
{
    const Program *program = machine->setup->module->program;
    const Segment *segment = program_segment_at(program, pc);
    Site site = {.function = machine->setup->entry->signature->name};
    if (!segment || !segment->bytes)
        return site;
    site.text = program_place(program, pc, arena).text;
    site.source = simulator_source_line(machine, pc);
    site.scope = simulator_scope(machine, pc);
    if (!machine->setup->module->ir)
        site.line = program_line_at(program, LINES_ASSEMBLY, pc);
    const Symbol *holder = program_symbol_at(program, pc);
    bool is_function = holder && holder->kind == SYMBOL_FUNCTION;
    site.function = holder && !starts_with(holder->name, ".L") ? holder->name : site.function;
    site.first = is_function ? code_of(program, holder) : segment->address;
    Inst inst;
    site.next = pc + (simulator_decode(program, pc, &inst) ? inst.size : DWORD_BYTES);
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

void simulator_find_label(Machine *machine, const char *name, Arena *arena, Numbers *pcs)
{
    const Program *program = machine->setup->module->program;
    const Symbol *symbol = program_find_symbol(program, name);
    if (simulator_find_function(machine, name, arena, pcs))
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
    simulator_keep_line_starts(machine, arena, pcs);
}

void simulator_list_labels(Machine *machine, Arena *arena, Names *names)
{
    FOR_EACH(symbol, &machine->setup->module->program->symbols)
        VEC_PUSH_IN(arena, names, symbol->name);
    if (machine->debug_info)
        FOR_EACH(function, &machine->debug_info->functions)
            VEC_PUSH_IN(arena, names, (*function)->name);
}
