#include "api/run/probe.h"

#include "api/call/registers.h"
#include "api/run/returned.h"

static bool find_region(const Setup *setup, Arena *arena, const char *key, Probe *probe)
{
    const Region *region = launch_buffer(&setup->launch, &setup->device->memory, key);
    if (!region && setup->entry->interpreted)
        region = memory_named(&setup->device->memory, key + (key[0] == '@'));
    if (!region)
        return false;
    *probe = (Probe){.name = arena_string(arena, region->name),
                     .type = region->type,
                     .size = region->size,
                     .address = region->base};
    FOR_EACH(argument, &setup->launch.arguments)
        if (argument->buffer && string_equal(argument->buffer, region->name))
            probe->argument = argument;
    return true;
}

static bool find_symbol(const Setup *setup, const char *key, Probe *probe)
{
    const Symbol *symbol = program_find_symbol(setup->module->program, key + (key[0] == '@'));
    bool is_data = symbol && (symbol->kind == SYMBOL_DATA || symbol->kind == SYMBOL_LABEL);
    const Segment *segment =
        is_data ? program_segment_at(setup->module->program, symbol->address) : NULL;
    if (!segment)
        return false;
    uint64_t size = segment->address + segment->size - symbol->address;
    if (symbol->size)
        size = MIN_OF(size, symbol->size);
    /* Without a stated size, it runs up to the next symbol. */
    FOR_EACH(other, &setup->module->program->symbols)
        if (!symbol->size && other->address > symbol->address)
            size = MIN_OF(size, other->address - symbol->address);
    *probe = (Probe){.name = symbol->name, .size = size, .address = symbol->address};
    return true;
}

Probe probe_of_registers(const Target *target, RegRange range)
{
    uint64_t lanes = code_is_vgpr(range.first) ? target_wave_lanes(target) : 1;
    return (Probe){.type = range.count == 2 ? SCALAR_U64 : SCALAR_UNKNOWN,
                   .size = lanes * range.count * sizeof(uint32_t),
                   .registers = range};
}

static bool find_result(const Setup *setup, Loc loc, Probe *probe, Diag *diag)
{
    const FunctionCall *call = setup->call;
    *probe = (Probe){.name = RESULT_KEY,
                     .type = call->result_is_a_guess ? SCALAR_UNKNOWN
                                                     : fields_common_type(&call->result),
                     .size = call_items(call) * call->result.size,
                     .call = call};
    if (!probe->size)
        return diag_error(diag, loc, "%s returns nothing", call->name);
    if (call->in_registers)
        probe->registers =
            (RegRange){.first = REG_VGPR, .count = (uint8_t)call_result_registers(call)};
    else
        probe->address = memory_named(&setup->device->memory, RESULT_KEY)->base;
    return true;
}

static bool report_unknown(const Setup *setup, const char *key, Loc loc, Diag *diag)
{
    enum { MOST_LISTED = 12 };
    Text known = {0};
    for (size_t i = 0, listed = 0; i < setup->launch.arguments.count && listed < MOST_LISTED; i++) {
        const Argument *argument = &setup->launch.arguments.items[i];
        if (argument->buffer && !string_equal(argument->buffer, RESULT_KEY))
            text_printf(&known, "%s%zu (%s)", listed++ ? ", " : "; the buffers are ", i,
                        argument->buffer);
    }
    diag_error(diag, loc, "'%s' is not a %s of %s%s", key,
               setup->module->program ? "buffer, a global or a register" : "buffer or a global",
               setup->entry->signature->name, text_string(&known));
    text_free(&known);
    return false;
}

bool probe_find(const Setup *setup, Arena *arena, const char *key, Loc loc, Probe *probe,
                Diag *diag)
{
    RegRange range;
    if (setup->call && string_equal(key, RESULT_KEY))
        return find_result(setup, loc, probe, diag);
    if (find_region(setup, arena, key, probe))
        return true;
    if (setup->module->program && register_parse(&setup->entry->target, key, &range)) {
        *probe = probe_of_registers(&setup->entry->target, range);
        probe->name = key;
        return true;
    }
    return (setup->module->program && find_symbol(setup, key, probe)) ||
           report_unknown(setup, key, loc, diag);
}

bool probe_is_same(const Probe *a, const Probe *b)
{
    return a->address == b->address && a->size == b->size && a->call == b->call &&
           a->registers.first == b->registers.first;
}

bool probe_is_vector(const Probe *probe)
{
    return !probe->call && probe->registers.count && code_is_vgpr(probe->registers.first);
}

const uint8_t *probe_bytes(const Probe *probe, const Memory *memory, const Registers *registers,
                           Arena *arena)
{
    unsigned count = probe->registers.count;
    if (probe->call)
        return returned_bytes(probe->call, memory, registers, arena);
    if (!count && probe->size) {
        const Region *region = memory_find(memory, probe->address);
        return region->bytes + (probe->address - region->base);
    }
    uint32_t *dwords = arena_array(arena, 1, probe->size);
    for (unsigned i = 0; i < probe->size / sizeof *dwords; i++)
        dwords[i] = registers_read(registers, probe->registers.first + i % count, i / count);
    return (const uint8_t *)dwords;
}
