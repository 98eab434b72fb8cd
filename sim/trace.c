#include "sim/trace.h"

#include "core/fold.h"
#include "sim/dispatch.h"
#include "sim/memory/port.h"
#include "sim/wave/wave.h"

#include <inttypes.h>

enum { INSTRUCTION_COLUMNS = 48, MAX_PIECES = 8 };

struct Trace {
    const Program *program;
    TraceSink *sink;
    void *context;
    Text line;
    Effects effects; /* of the instruction at hand */
    uint64_t lanes;  /* of its VGPRs that it writes */
};

Trace *trace_create(const Program *program, TraceSink *sink, void *context)
{
    Trace *trace = HEAP_NEW(Trace, 1);
    *trace = (Trace){.program = program, .sink = sink, .context = context};
    return trace;
}

static void flush(Trace *trace)
{
    if (!trace->line.length)
        return;
    text_add_char(&trace->line, '\n');
    trace->sink(trace->context, trace->line.data, trace->line.length);
    text_truncate(&trace->line, 0);
}

void trace_free(Trace *trace)
{
    if (!trace)
        return;
    flush(trace); /* an instruction that faulted */
    text_free(&trace->line);
    free(trace);
}

static void before(void *self, const Step *step)
{
    Trace *trace = self;
    Text *line = &trace->line;
    const Target *target = dispatch_target(step->group->dispatch);
    uint32_t number = program_line_at(trace->program, LINES_ASSEMBLY, step->address).line;
    flush(trace);
    text_printf(line, "g%" PRIu64 " w%u 0x%04" PRIx64 " ", step->group->index, step->wave_index,
                program_pc(step->address));
    if (number)
        text_printf(line, "line %-4u ", number);
    size_t start = line->length;
    isa_print(target, step->inst, line);
    text_add_repeated(line, ' ',
                      INSTRUCTION_COLUMNS - MIN_OF(line->length - start, INSTRUCTION_COLUMNS));
    text_printf(line, " exec=%0*" PRIx64, (int)wave_lanes(step->wave) / 4, step->exec);
    register_effects(target, step->wave, step->inst, &trace->effects);
    trace->lanes = register_lanes_written(step->wave, step->inst);
}

static void on_access(void *self, const Step *step, const Access *access)
{
    static const char *const spaces[] = {"", "LDS+", "GDS+", "scratch+"};
    Text *line = &((Trace *)self)->line;
    if (access->kind == ACCESS_LOAD || !access->lanes)
        return;
    uint64_t lowest = UINT64_MAX, highest = 0;
    FOR_EACH_BIT(lane, access->lanes) {
        lowest = MIN_OF(lowest, access->addr[lane]);
        highest = MAX_OF(highest, access->addr[lane] + access->bytes - 1);
    }
    text_printf(line, "  wrote %d x %u bytes in ", __builtin_popcountll(access->lanes),
                access->bytes);
    if (access->space != SPACE_GLOBAL) {
        text_printf(line, "%s0x%" PRIx64 "..0x%" PRIx64, spaces[access->space], lowest, highest);
        return;
    }
    memory_describe(step->wave->port->memory, lowest, line);
    text_add(line, "..");
    memory_describe(step->wave->port->memory, highest, line);
}

static void show_register(Trace *trace, const Wave *wave, unsigned code, OperandType type)
{
    Text *line = &trace->line;
    if (code == REG_SCC) {
        text_printf(line, "  scc = %u", wave->scc);
        return;
    }
    text_add(line, "  ");
    isa_print_register(trace->program->target, code, 1, line);
    text_add(line, " = ");
    FoldStyle style = {.type = type == TYPE_F32 ? SCALAR_F32 : SCALAR_U32,
                       .max_pieces = MAX_PIECES,
                       .separator = " "};
    if (code_is_vgpr(code))
        fold_lanes(wave->vgpr[code - REG_VGPR].u32, wave_lanes(wave), trace->lanes, style, line);
    else
        text_printf(line, "0x%x", register_read(wave, code, 0));
}

static void after(void *self, const Step *step)
{
    Trace *trace = self;
    for (unsigned i = 0; i < trace->effects.write_count; i++) {
        RegRange range = trace->effects.writes[i];
        OperandType type =
            range.operand == NO_OPERAND ? TYPE_B32 : step->inst->dst[range.operand].type;
        if (range.count == 2 && code_is_scalar_register(range.first) &&
            wave_slot_of(step->wave, range.first + 1u) == range.first + 1u) {
            text_add(&trace->line, "  ");
            isa_print_register(trace->program->target, range.first, 2, &trace->line);
            text_printf(&trace->line, " = 0x%" PRIx64, wave_pair(step->wave, range.first));
            continue;
        }
        for (unsigned code = range.first; code < range.first + range.count; code++)
            show_register(trace, step->wave, code, type);
    }
    flush(trace);
}

Observer trace_observer(Trace *trace)
{
    return (Observer){.self = trace, .before = before, .access = on_access, .after = after};
}
