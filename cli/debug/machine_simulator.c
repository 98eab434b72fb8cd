#include "cli/debug/datum.h"
#include "sim/replay/replay.h"

#include <string.h>

enum { DWORD_BYTES = 4, MOST_LINE_ADDRESSES = 4096 };

typedef struct {
    Machine machine;
    Replay *replay;
} SimulatorMachine;

static Replay *replay_of(Machine *machine)
{
    return ((SimulatorMachine *)machine)->replay;
}

static void record_access(void *self, const Step *step UNUSED, const Access *access)
{
    Machine *machine = self;
    VEC_RESERVE(&machine->touches, machine->touches.count + 1);
    Touch *touch = &machine->touches.items[machine->touches.count];
    machine->touches.count += access->lanes != 0;
    touch->space = access->space;
    touch->stores = access->kind != ACCESS_LOAD;
    touch->scalar = access->scalar;
    touch->bytes = access->bytes;
    touch->lanes = access->lanes;
    memcpy(touch->address, access->addr, (access->scalar ? 1 : WAVE_LANES) * sizeof *access->addr);
    if (access->space == SPACE_SCRATCH)
        FOR_EACH_BIT(lane, access->lanes)
            touch->address[lane] =
                access->addr[lane] / scratch_position(DWORD_BYTES, 0) * DWORD_BYTES +
                access->addr[lane] % DWORD_BYTES;
}

static void forget_accesses(void *self, const Step *step UNUSED)
{
    ((Machine *)self)->touches.count = 0;
}

static void destroy(Machine *machine)
{
    replay_free(replay_of(machine));
    VEC_FREE(&machine->touches);
    free(machine);
}

static const Finding *fault(Machine *machine)
{
    return dispatch_fault(replay_dispatch(replay_of(machine)));
}

static MachineState state(Machine *machine)
{
    Group *group;
    unsigned wave;
    if (fault(machine))
        return MACHINE_FAULTED;
    return cursor_current(replay_cursor(replay_of(machine)), &group, &wave) ? MACHINE_RUNNING
                                                                            : MACHINE_ENDED;
}

static uint64_t now(Machine *machine)
{
    return cursor_time(replay_cursor(replay_of(machine)));
}

static void step(Machine *machine)
{
    replay_step(replay_of(machine));
}

static void seek(Machine *machine, uint64_t time)
{
    replay_seek(replay_of(machine), time);
}

static void restart(Machine *machine)
{
    replay_restart(replay_of(machine));
}

static uint64_t checkpoint(Machine *machine, uint64_t time)
{
    return replay_checkpoint(replay_of(machine), time);
}

static const Finding *finding(Machine *machine, uint64_t time, size_t index)
{
    return replay_finding(replay_of(machine), time, index);
}

static const Text *printed(Machine *machine)
{
    return dispatch_printed(replay_dispatch(replay_of(machine)));
}

static WaveView view_of(Replay *replay, const Group *group, unsigned wave)
{
    const Member *member = &group->members[wave];
    Step next = group_peek(group, wave);
    uint64_t number = replay_wave_number(replay, group, wave);
    const Call *call = replay_call(replay, number, 0);
    return (WaveView){.number = number,
                      .group = {group->id[0], group->id[1], group->id[2]},
                      .index = wave,
                      .at_barrier = member->state == MEMBER_AT_BARRIER,
                      .ended = member->state == MEMBER_ENDED,
                      .active = next.exec,
                      .steps = member->steps,
                      .pc = next.address,
                      .depth = call ? call->depth : 0};
}

static WaveView current(Machine *machine)
{
    Group *group;
    unsigned wave;
    cursor_current(replay_cursor(replay_of(machine)), &group, &wave);
    return view_of(replay_of(machine), group, wave);
}

static bool find_wave(Machine *machine, uint64_t number, WaveView *view)
{
    Group *group;
    unsigned wave;
    if (!replay_find_wave(replay_of(machine), number, &group, &wave))
        return false;
    *view = view_of(replay_of(machine), group, wave);
    return true;
}

static void list_waves(Machine *machine, Arena *arena, Numbers *numbers)
{
    const Cursor *cursor = replay_cursor(replay_of(machine));
    for (size_t i = 0; i < cursor_group_count(cursor); i++) {
        const Group *group = cursor_group(cursor, i);
        for (unsigned wave = 0; wave < group->wave_count; wave++)
            VEC_PUSH_IN(arena, numbers, replay_wave_number(replay_of(machine), group, wave));
    }
}

static uint64_t frame_pc(Machine *machine, uint64_t wave, unsigned frame)
{
    WaveView view = {0};
    const Call *call = frame ? replay_call(replay_of(machine), wave, frame - 1) : NULL;
    find_wave(machine, wave, &view);
    return call ? call->address : view.pc;
}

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

static Site site(Machine *machine, uint64_t pc, Arena *arena)
{
    const Program *program = machine->setup->program;
    const Segment *segment = program_segment_at(program, pc);
    Site site = {.function = machine->setup->signature->name};
    if (!segment || !segment->bytes)
        return site;
    site.text = program_place(program, pc, arena).text;
    site.source = program_line_at(program, LINES_SOURCE, pc);
    if (!machine->setup->module)
        site.line = program_line_at(program, LINES_ASSEMBLY, pc);
    const Symbol *holder = program_symbol_at(program, pc);
    bool is_function = holder && holder->kind == SYMBOL_FUNCTION;
    site.function = holder && !starts_with(holder->name, ".L") ? holder->name : site.function;
    site.first = is_function ? code_of(program, holder) : segment->address;
    uint64_t end = is_function && holder->size ? holder->address + holder->size
                                               : segment->address + segment->size;
    Inst inst;
    uint64_t offset = pc - segment->address;
    bool valid =
        isa_decode(program->target, segment->bytes + offset, segment->size - offset, &inst);
    site.next = pc + (valid ? inst.size : DWORD_BYTES);
    site.next = site.next < end ? site.next : 0;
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

static void find_label(Machine *machine, const char *name, Arena *arena, Numbers *pcs)
{
    const Program *program = machine->setup->program;
    const Symbol *symbol = program_find_symbol(program, name);
    if (symbol && is_code_label(program, symbol))
        VEC_PUSH_IN(arena, pcs, code_of(program, symbol));
    else if (string_equal(name, machine->setup->signature->name))
        VEC_PUSH_IN(arena, pcs, machine->setup->kernel->entry);
}

static void find_line(Machine *machine, const char *file, uint32_t line, Arena *arena, Numbers *pcs)
{
    const Program *program = machine->setup->program;
    bool has_assembly =
        !machine->setup->module &&
        program_line_at(program, LINES_ASSEMBLY, machine->setup->kernel->entry).file;
    VEC_RESERVE_IN(arena, pcs, MOST_LINE_ADDRESSES);
    if (has_assembly)
        pcs->count = program_line_addresses(program, LINES_ASSEMBLY, file, &line, pcs->items,
                                            MOST_LINE_ADDRESSES);
    if (!has_assembly && !file)
        file = program_line_at(program, LINES_SOURCE, machine->setup->kernel->entry).file;
    if (!pcs->count && (file || !has_assembly))
        pcs->count = program_line_addresses(program, LINES_SOURCE, file, &line, pcs->items,
                                            MOST_LINE_ADDRESSES);
}

static void list_labels(Machine *machine, Arena *arena, Names *names)
{
    FOR_EACH(symbol, &machine->setup->program->symbols)
        VEC_PUSH_IN(arena, names, symbol->name);
}

static const char *register_name(Machine *machine, Arena *arena, unsigned code, unsigned dwords)
{
    Text text = {0};
    if (code == REG_SCC)
        text_add(&text, "scc");
    else
        isa_print_register(&machine->setup->target, code, dwords, &text);
    const char *name = arena_string(arena, text.data);
    text_free(&text);
    return name;
}

/* The numbered registers that the kernel's code names; all that it has if it calls other code. */
static void count_registers(Machine *machine, unsigned *sgprs, unsigned *vgprs)
{
    const Kernel *kernel = machine->setup->kernel;
    const Target *target = &machine->setup->target;
    const Segment *code = program_segment_at(machine->setup->program, kernel->entry);
    *sgprs = kernel->descriptor.user_sgpr_count +
             (unsigned)__builtin_popcount(kernel->descriptor.system_sgprs);
    *vgprs = kernel->descriptor.item_id_count;
    Inst inst;
    for (uint64_t at = kernel->entry;
         code && code->bytes && at < MIN_OF(kernel->end, code->address + code->size);
         at += inst.size) {
        uint64_t offset = at - code->address;
        if (!isa_decode(target, code->bytes + offset, code->size - offset, &inst)) {
            inst.size = DWORD_BYTES;
            continue;
        }
        if (kernel->abi != ABI_LISTING && isa_flow(&inst) >= FLOW_CALL &&
            isa_flow(&inst) != FLOW_END) {
            *sgprs = MIN_OF(kernel->descriptor.sgpr_count, target_sgprs(target));
            *vgprs = kernel->descriptor.vgpr_count;
            return;
        }
        for (unsigned i = 0; i < MAX_OPERANDS; i++) {
            Operand operand = i < MAX_DSTS ? inst.dst[i] : inst.src[i - MAX_DSTS];
            if (operand.dwords && code_is_vgpr(operand.code))
                *vgprs = MAX_OF(*vgprs, (unsigned)operand.code - REG_VGPR + operand.dwords);
            else if (operand.dwords && operand.code < target_sgprs(target))
                *sgprs = MAX_OF(*sgprs, (unsigned)operand.code + operand.dwords);
        }
    }
}

static void list_variables(Machine *machine, Focus focus UNUSED, Arena *arena, Names *names)
{
    static const char *const special[] = {"pc", "exec", "vcc", "scc", "m0"};
    unsigned sgprs, vgprs;
    count_registers(machine, &sgprs, &vgprs);
    for (size_t i = 0; i < COUNT_OF(special); i++)
        VEC_PUSH_IN(arena, names, special[i]);
    for (unsigned i = 0; i < sgprs + vgprs; i++)
        VEC_PUSH_IN(arena, names,
                    register_name(machine, arena, i < sgprs ? i : REG_VGPR + i - sgprs, 1));
}

static void read_registers(const Wave *wave, RegRange range, Datum *datum)
{
    *datum =
        (Datum){.type = range.count == 2 ? SCALAR_U64 : SCALAR_UNKNOWN,
                .untyped = true,
                .per_lane = code_is_vgpr(range.first),
                .home = {HOME_VARIABLE, range.first, range.count * DWORD_BYTES, .lane = NO_LANE}};
    for (unsigned lane = 0; lane < (datum->per_lane ? WAVE_LANES : 1u); lane++)
        for (unsigned i = 0; i < MIN_OF(range.count, 2u); i++)
            datum->bits[lane] |= (uint64_t)register_read(wave, range.first + i, lane) << 32 * i;
}

/* More than a pair: one row of dwords, or one line for each VGPR. */
static const char *wide_text(Machine *machine, const Wave *wave, RegRange range, int lane,
                             Arena *arena)
{
    Text text = {0};
    for (unsigned code = range.first; code < range.first + range.count; code++) {
        if (!code_is_vgpr(code) || lane != NO_LANE) {
            text_printf(&text, "%s0x%x%s", code == range.first ? "{" : ", ",
                        register_read(wave, code, (unsigned)MAX_OF(lane, 0)),
                        code + 1 == range.first + range.count ? "}" : "");
            continue;
        }
        Datum one;
        read_registers(wave, (RegRange){.first = (uint16_t)code, .count = 1}, &one);
        text_printf(&text, "\n  %s = ", register_name(machine, arena, code, 1));
        uint64_t active =
            register_read(wave, REG_EXEC, 0) | (uint64_t)register_read(wave, REG_EXEC_HI, 0) << 32;
        datum_format(machine, &one, 0, active, &text);
    }
    const char *copy = arena_string(arena, text.data);
    text_free(&text);
    return copy;
}

static bool read_name(Machine *machine, Focus focus, const char *name, int lane, Arena *arena,
                      Datum *datum)
{
    Group *group;
    unsigned index;
    RegRange range;
    if (register_parse(&machine->setup->target, name, &range) &&
        replay_find_wave(replay_of(machine), focus.wave, &group, &index)) {
        read_registers(group->members[index].wave, range, datum);
        if (range.count > 2)
            datum->text = wide_text(machine, group->members[index].wave, range, lane, arena);
        return true;
    }
    if (string_equal(name, "pc")) {
        *datum = pointer_datum(SPACE_GLOBAL, frame_pc(machine, focus.wave, focus.frame),
                               SCALAR_UNKNOWN, 0);
        return true;
    }
    const Symbol *symbol = program_find_symbol(machine->setup->program, name + (*name == '@'));
    if (symbol)
        *datum =
            pointer_datum(symbol->kind == SYMBOL_LDS ? SPACE_LDS : SPACE_GLOBAL, symbol->address,
                          SCALAR_UNKNOWN, symbol->kind == SYMBOL_FUNCTION ? 0 : symbol->size);
    return symbol != NULL;
}

static bool read_memory(Machine *machine, Focus focus, Space space, uint64_t address, void *bytes,
                        size_t size)
{
    for (size_t i = 0; i < size; i++) {
        Cell cell = {
            .wave = focus.wave, .lane = focus.lane, .space = space, .address = address + i};
        const uint8_t *byte = replay_byte(replay_of(machine), cell);
        if (!byte)
            return false;
        ((uint8_t *)bytes)[i] = *byte;
    }
    return true;
}

static bool write_home(Machine *machine, Focus focus, const Home *home, uint64_t bits)
{
    Cell cell = {focus.wave, focus.lane, home->kind == HOME_VARIABLE, home->space, home->at};
    unsigned cell_bytes = cell.is_register ? DWORD_BYTES : 1;
    for (unsigned at = 0; at < home->size; at += cell_bytes, cell.address++)
        if (!replay_edit(replay_of(machine), cell, (uint32_t)(bits >> 8 * at)))
            return false;
    return true;
}

/* False if the current wave has no valid instruction next. */
static bool next_effects(Machine *machine, Step *next, Effects *effects)
{
    Group *group;
    unsigned wave;
    cursor_current(replay_cursor(replay_of(machine)), &group, &wave);
    *next = group_peek(group, wave);
    if (next->inst)
        register_effects(&machine->setup->target, next->wave, next->inst, effects);
    return next->inst != NULL;
}

static NamedOperand name_range(Machine *machine, Arena *arena, const Inst *inst, RegRange range)
{
    OperandType type = range.operand == NO_OPERAND ? TYPE_NONE
                       : range.operand < MAX_DSTS  ? inst->dst[range.operand].type
                                                   : inst->src[range.operand - MAX_DSTS].type;
    return (NamedOperand){.name = register_name(machine, arena, range.first, range.count),
                          .type = type == TYPE_F32   ? SCALAR_F32
                                  : type == TYPE_F64 ? SCALAR_F64
                                                     : SCALAR_UNKNOWN};
}

static bool crosses_lanes(const Inst *inst)
{
    return inst->form == FORM_DPP || inst->op == OP_ds_swizzle_b32 ||
           inst->op == OP_ds_permute_b32 || inst->op == OP_ds_bpermute_b32;
}

static bool operands(Machine *machine, Arena *arena, NamedOperands *named)
{
    Step next;
    Effects effects;
    if (!next_effects(machine, &next, &effects))
        return false;
    for (unsigned i = 0; i < effects.read_count; i++) {
        RegRange range = effects.reads[i];
        if (range.operand != NO_OPERAND || range.first != REG_EXEC ||
            isa_unit(next.inst) == UNIT_SALU)
            VEC_PUSH_IN(arena, &named->reads, name_range(machine, arena, next.inst, range));
    }
    for (unsigned i = 0; i < effects.write_count; i++)
        VEC_PUSH_IN(arena, &named->writes,
                    name_range(machine, arena, next.inst, effects.writes[i]));
    return crosses_lanes(next.inst);
}

static bool will_write(Machine *machine, const Home *variable)
{
    Step next;
    Effects effects;
    RegRange wanted = {.first = (uint16_t)variable->at,
                       .count = (uint8_t)(variable->size / DWORD_BYTES)};
    if (!next_effects(machine, &next, &effects))
        return false;
    uint64_t lanes = variable->lane == NO_LANE ? UINT64_MAX : UINT64_C(1) << variable->lane;
    for (unsigned i = 0; i < effects.write_count; i++)
        if (ranges_overlap(effects.writes[i], wanted))
            return !code_is_vgpr(wanted.first) ||
                   (register_lanes_written(next.wave, next.inst) & lanes);
    return false;
}

static const MachineOps simulator_ops = {
    .free = destroy,
    .state = state,
    .time = now,
    .step = step,
    .seek = seek,
    .restart = restart,
    .checkpoint = checkpoint,
    .fault = fault,
    .finding = finding,
    .printed = printed,
    .current = current,
    .wave = find_wave,
    .list_waves = list_waves,
    .frame_pc = frame_pc,
    .site = site,
    .find_label = find_label,
    .find_line = find_line,
    .list_labels = list_labels,
    .list_variables = list_variables,
    .read = read_name,
    .read_memory = read_memory,
    .write = write_home,
    .operands = operands,
    .will_write = will_write,
};

Machine *simulator_machine(Setup *setup, unsigned checks, bool patient, Diag *diag)
{
    const double a_year = 3e7;
    SimulatorMachine *self = HEAP_NEW(SimulatorMachine, 1);
    self->machine = (Machine){.ops = &simulator_ops, .setup = setup, .has_addresses = true};
    Observer recorder = {.self = self, .before = forget_accesses, .access = record_access};
    SimJob job = {.kernel = setup->kernel,
                  .launch = &setup->launch,
                  .memory = &setup->memory,
                  .observers = &recorder,
                  .observer_count = 1,
                  .patience_seconds = patient ? a_year : 0};
    self->replay = replay_create(setup->simulator, setup->program, &job, checks, diag);
    if (self->replay)
        return &self->machine;
    free(self);
    return NULL;
}
