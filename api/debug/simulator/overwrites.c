/*
 * A location may run on past an instruction that writes its register. As a rule that instruction
 * assigns to the variable. But LLVM's schedulers also move the start of a location before the value
 * is there, or its end to after it is gone. DWARF cannot tell these apart, so the location is kept
 * only if the source line of each such instruction is seen to assign to the variable.
 */
#include "api/debug/simulator/machine.h"

#include <ctype.h>
#include <dwarf.h>
#include <string.h>

static bool is_in_name(char character)
{
    return isalnum((unsigned char)character) || character == '_';
}

/* Whether members and indices, if any, and then an assignment follow a name. */
static bool is_assigned(const char *at)
{
    for (int depth = 0; *at && (depth || is_in_name(*at) || strchr(" \t.[", *at)); at++)
        depth += (*at == '[') - (*at == ']');
    if (starts_with(at, "++") || starts_with(at, "--") || starts_with(at, "<<=") ||
        starts_with(at, ">>="))
        return true;
    at += *at && strchr("+-*/%&|^", *at);
    return at[0] == '=' && at[1] != '=';
}

static bool assigns_to(const char *line, const char *name)
{
    for (const char *at = line; *name && (at = strstr(at, name)); at++) {
        const char *end = at + strlen(name);
        if (is_in_name(*end) || (at > line && (is_in_name(at[-1]) || at[-1] == '.')))
            continue;
        bool is_stepped = at - line >= 2 && at[-1] == at[-2] && strchr("+-", at[-1]);
        if (is_stepped || is_assigned(end))
            return true;
    }
    return false;
}

/* An instruction of a function that was inlined counts as the line of its call. */
static bool is_assignment(Machine *machine, SourceFiles *files, const SourceVariable *variable,
                          uint64_t pc)
{
    ProgramLine line = program_line_at(machine->setup->module->program, LINES_SOURCE, pc);
    const SourceScope *function = scope_function(debug_info_scope_at(machine->debug_info, pc));
    for (; function && function != scope_function(variable->scope);
         function = scope_function(function->parent))
        line = function->call;
    const Source *source =
        function && line.file && line.line ? source_files_text(files, line) : NULL;
    size_t length;
    const char *text = source ? source_line(source, line.line, &length) : NULL;
    Arena arena = {0};
    bool assigns = text && assigns_to(arena_substring(&arena, text, length), variable->name);
    arena_free(&arena);
    return assigns;
}

static bool is_vector_register(const LocationOp *op)
{
    return (op->code == DW_OP_regx || op->code == DW_OP_bregx) && op->first >= REG_VGPR;
}

static bool writes_into(const Effects *effects, const VariableLocation *location)
{
    for (const LocationOp *op = location->ops; op < location->ops + location->count; op++)
        for (unsigned i = 0; i < effects->write_count; i++)
            if (is_vector_register(op) &&
                ranges_overlap(effects->writes[i], (RegRange){(uint16_t)op->first, 1, 0}))
                return true;
    return false;
}

static bool is_overwritten(Machine *machine, SourceFiles *files, const SourceVariable *variable,
                           const VariableLocation *location, PcRange range)
{
    const Program *program = machine->setup->module->program;
    bool names_register = false, is_computed = false;
    for (size_t i = 0; i < location->count; i++) {
        bool is_register = is_vector_register(&location->ops[i]);
        is_computed |= names_register && location->ops[i].code == DW_OP_stack_value;
        names_register = is_register || (names_register && location->ops[i].code != DW_OP_piece);
    }
    Inst inst;
    Effects effects;
    bool has_begun = false;
    for (uint64_t pc = range.low; pc < range.high && simulator_decode(program, pc, &inst);
         pc += inst.size) {
        isa_effects(program_target_at(program, pc), &inst, &effects);
        bool writes = writes_into(&effects, location);
        /* The write that ends a location is no fault, unless it is what should have begun it. That
         * happens when LLVM pairs two instructions. */
        if (pc + inst.size >= range.high)
            return writes && !has_begun && inst.op == OP_v_dual;
        if (writes && (is_computed || !is_assignment(machine, files, variable, pc)))
            return true;
        has_begun |= isa_unit(&inst) != UNIT_INTERNAL;
    }
    return false;
}

static void examine(Machine *machine, SourceFiles *files, SourceVariable *variable)
{
    size_t kept = 0;
    FOR_EACH(location, &variable->locations) {
        bool has_registers = false;
        for (size_t i = 0; i < location->count; i++)
            has_registers |= is_vector_register(&location->ops[i]);
        const PcRange *ranges =
            variable->is_throughout ? variable->scope->ranges.items : &location->range;
        size_t count = variable->is_throughout ? variable->scope->ranges.count : 1;
        if (!has_registers || !is_overwritten(machine, files, variable, location,
                                              (PcRange){ranges[0].low, ranges[count - 1].high}))
            variable->locations.items[kept++] = *location;
    }
    variable->locations.count = kept;
    variable->is_throughout &= kept != 0;
}

static void examine_scopes(Machine *machine, SourceFiles *files, SourceScope *const *scopes,
                           size_t count)
{
    for (size_t i = 0; i < count; i++) {
        FOR_EACH(variable, &scopes[i]->variables)
            examine(machine, files, *variable);
        examine_scopes(machine, files, scopes[i]->children.items, scopes[i]->children.count);
    }
}

void simulator_drop_overwritten_locations(Machine *machine, SourceFiles *files)
{
    examine_scopes(machine, files, machine->debug_info->functions.items,
                   machine->debug_info->functions.count);
}
