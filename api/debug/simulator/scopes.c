/* Where the functions and the statements of the source begin in the code. */
#include "api/debug/simulator/machine.h"

const SourceScope *simulator_scope(Machine *machine, uint64_t pc)
{
    return machine->debug_info ? debug_info_scope_at(machine->debug_info, pc) : NULL;
}

typedef VEC(const SourceScope *) Scopes;

static void find_functions(SourceScope *const *scopes, size_t count, const char *name, Arena *arena,
                           Scopes *found)
{
    for (size_t i = 0; i < count; i++) {
        if (scope_is_named(scopes[i], name))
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
    const Setup *setup = machine->setup;
    const Symbol *called =
        setup->call ? program_find_symbol(setup->module->program, setup->call->name) : NULL;
    const SourceScope *entry = scope_outermost(
        simulator_scope(machine, called ? called->address : setup->entry->kernel->entry));
    const SourceScope *kernel = entry;
    Arena arena = {0};
    Scopes named = entry ? functions_named(machine, entry->name, &arena) : (Scopes){0};
    FOR_EACH(scope, &named)
        if ((*scope)->is_kernel_body && (kernel == entry || (*scope)->parent == entry))
            kernel = *scope;
    arena_free(&arena);
    return kernel;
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

bool simulator_find_function(Machine *machine, const char *name, Arena *arena, Numbers *pcs)
{
    Scopes functions = functions_named(machine, name, arena);
    FOR_EACH(function, &functions)
        VEC_PUSH_IN(arena, pcs, after_prologue(machine->setup->module->program, *function));
    return functions.count != 0;
}

enum { LONGEST_STRAY_BYTES = 64 };

/* The last address in a direction that has this line or none. */
static uint64_t edge_of(const Program *program, uint64_t pc, ProgramLine line, int direction)
{
    for (unsigned moved = 0; moved < LONGEST_STRAY_BYTES; moved += DWORD_BYTES) {
        uint64_t next = pc + (uint64_t)(direction * DWORD_BYTES);
        ProgramLine other = program_line_at(program, LINES_SOURCE, next);
        if (other.file && !is_same_line(other, line))
            break;
        pc = next;
    }
    return pc;
}

static bool only_computes(const Program *program, uint64_t first, uint64_t last)
{
    Inst inst;
    for (uint64_t pc = first; pc <= last; pc += inst.size)
        if (!simulator_decode(program, pc, &inst) || isa_flow(&inst) != FLOW_NEXT ||
            (isa_unit(&inst) != UNIT_SALU && isa_unit(&inst) != UNIT_VALU))
            return false;
    return true;
}

/* Even at -O0, a constant that two statements share is made within the first, under the line of the
 * second. To stop there would show the first statement as not yet done. */
ProgramLine simulator_source_line(Machine *machine, uint64_t pc)
{
    const Program *program = machine->setup->module->program;
    const SourceScope *scope = simulator_scope(machine, pc);
    ProgramLine line = program_line_at(program, LINES_SOURCE, pc);
    if (!line.file || !scope || scope->is_optimised)
        return line;
    uint64_t first = edge_of(program, pc, line, -1), last = edge_of(program, pc, line, 1);
    ProgramLine before = program_line_at(program, LINES_SOURCE, first - DWORD_BYTES);
    ProgramLine after = program_line_at(program, LINES_SOURCE, last + DWORD_BYTES);
    bool is_stray = before.file == line.file && before.line < line.line &&
                    is_same_line(before, after) &&
                    simulator_scope(machine, first - DWORD_BYTES) == scope &&
                    only_computes(program, first, last);
    return is_stray ? before : line;
}

void simulator_keep_line_starts(Machine *machine, Arena *arena, Numbers *pcs)
{
    const Program *program = machine->setup->module->program;
    Numbers starts = {0};
    FOR_EACH(pc, pcs) {
        const SourceScope *scope = simulator_scope(machine, *pc);
        ProgramLine line = program_line_at(program, LINES_SOURCE, *pc);
        if (scope && scope->kind == SCOPE_FUNCTION && *pc == scope_first_pc(scope))
            VEC_PUSH_IN(arena, &starts, after_prologue(program, scope));
        else if (is_same_line(line, simulator_source_line(machine, *pc)))
            VEC_PUSH_IN(arena, &starts, *pc);
    }
    *pcs = starts.count ? starts : *pcs;
    keep_first_in_each_function(machine, arena, pcs);
}
