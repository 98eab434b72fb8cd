/* The interpreter keeps no checkpoints: it goes back by starting again. */
#include "cli/command.h"
#include "cli/debug/datum.h"
#include "cli/terminal.h"
#include "frontend/ir/ir.h"
#include "sim/replay/replay.h"

#include <string.h>

typedef struct {
    Machine machine;
    Interp *run;
    uint64_t time;
    Arena arena;
    const IrFunction *indexed; /* whose values `values` holds */
    NameMap values;
} InterpreterMachine;

static InterpreterMachine *self_of(Machine *machine)
{
    return (InterpreterMachine *)machine;
}

static const IrInst *inst_of(uint64_t pc)
{
    return (const IrInst *)(uintptr_t)pc;
}

static void record_access(void *context, const InterpAccess *access)
{
    Machine *machine = context;
    const uint32_t *group = machine->setup->launch.group;
    uint64_t lane = access->item % ((uint64_t)group[0] * group[1] * group[2]) % WAVE_LANES;
    Touch wanted = {
        .space = SPACE_GLOBAL, .stores = access->kind != INTERP_LOAD, .bytes = access->size};
    uint64_t address = access->address;
    resolve_aperture(&wanted.space, &address);
    Touch *found = NULL;
    FOR_EACH(touch, &machine->touches)
        if (!found && touch->space == wanted.space && touch->stores == wanted.stores &&
            touch->bytes == wanted.bytes && !(touch->lanes >> lane & 1))
            found = touch;
    enum { MOST_TOUCHES = 256 }; /* of one llvm.memcpy, say */
    if (!found && machine->touches.count == MOST_TOUCHES)
        return;
    if (!found) {
        VEC_PUSH(&machine->touches, wanted);
        found = &VEC_LAST(&machine->touches);
    }
    found->lanes |= UINT64_C(1) << lane;
    found->address[lane] = address;
}

static void start(InterpreterMachine *self)
{
    Setup *setup = self->machine.setup;
    InterpOptions options = {.before_access = record_access, .context = self};
    self->run = interp_start(setup->interpreted, &setup->launch, &setup->memory, &options);
    self->time = 0;
}

static void restart(Machine *machine)
{
    InterpreterMachine *self = self_of(machine);
    interp_free(self->run);
    /* The same request was bound before; only a data file that has since gone can fail. */
    Diag diag = {0};
    if (!setup_reset(machine->setup, &diag)) {
        terminal_print_diag(&diag);
        exit(EXIT_BAD_INPUT);
    }
    diag_free(&diag);
    start(self);
}

static void destroy(Machine *machine)
{
    InterpreterMachine *self = self_of(machine);
    interp_free(self->run);
    name_map_free(&self->values);
    arena_free(&self->arena);
    VEC_FREE(&machine->touches);
    free(self);
}

static MachineState state(Machine *machine)
{
    InterpOutcome outcome = interp_result(self_of(machine)->run)->outcome;
    return outcome == INTERP_RUNNING ? MACHINE_RUNNING
           : outcome == INTERP_DONE  ? MACHINE_ENDED
                                     : MACHINE_FAULTED;
}

static uint64_t now(Machine *machine)
{
    return self_of(machine)->time;
}

static void step(Machine *machine)
{
    InterpreterMachine *self = self_of(machine);
    if (state(machine) != MACHINE_RUNNING)
        return;
    machine->touches.count = 0;
    interp_step(self->run);
    self->time += state(machine) != MACHINE_FAULTED;
}

static void seek(Machine *machine, uint64_t time)
{
    if (time < now(machine) || state(machine) == MACHINE_FAULTED)
        restart(machine);
    while (now(machine) < time && state(machine) == MACHINE_RUNNING)
        step(machine);
}

static uint64_t checkpoint(Machine *machine UNUSED, uint64_t time UNUSED)
{
    return 0;
}

static const Finding *fault(Machine *machine)
{
    return state(machine) == MACHINE_FAULTED ? &interp_result(self_of(machine)->run)->finding
                                             : NULL;
}

static const Finding *finding(Machine *machine UNUSED, uint64_t time UNUSED, size_t index UNUSED)
{
    return NULL;
}

static const Text *printed(Machine *machine)
{
    return interp_printed(self_of(machine)->run);
}

static WaveView view_of(Machine *machine, unsigned index)
{
    const Interp *run = self_of(machine)->run;
    const Launch *launch = &machine->setup->launch;
    InterpWave wave = interp_wave(run, index);
    uint64_t group = 0;
    for (unsigned axis = 3; axis-- > 0;)
        group = group * launch_groups_along(launch, axis) + wave.group[axis];
    return (WaveView){.number = group * launch_waves_per_group(launch) + index,
                      .group = {wave.group[0], wave.group[1], wave.group[2]},
                      .index = index,
                      .at_barrier = wave.at_barrier,
                      .ended = !wave.depth,
                      .active = wave.active,
                      .steps = wave.steps,
                      .pc = wave.depth ? (uintptr_t)interp_frame_inst(run, index, 0) : 0,
                      .depth = wave.depth ? wave.depth - 1 : 0};
}

static WaveView current(Machine *machine)
{
    return view_of(machine, interp_current_wave(self_of(machine)->run));
}

static unsigned index_of(Machine *machine, uint64_t wave)
{
    return (unsigned)(wave % launch_waves_per_group(&machine->setup->launch));
}

static bool find_wave(Machine *machine, uint64_t number, WaveView *view)
{
    if (index_of(machine, number) >= interp_wave_count(self_of(machine)->run))
        return false;
    *view = view_of(machine, index_of(machine, number));
    return view->number == number;
}

static void list_waves(Machine *machine, Arena *arena, Numbers *numbers)
{
    for (unsigned i = 0; i < interp_wave_count(self_of(machine)->run); i++)
        VEC_PUSH_IN(arena, numbers, view_of(machine, i).number);
}

static uint64_t frame_pc(Machine *machine, uint64_t wave, unsigned frame)
{
    return (uintptr_t)interp_frame_inst(self_of(machine)->run, index_of(machine, wave), frame);
}

static Site site(Machine *machine, uint64_t pc, Arena *arena)
{
    const IrInst *inst = inst_of(pc);
    if (!inst)
        return (Site){.function = machine->setup->signature->name};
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

static void find_label(Machine *machine, const char *name, Arena *arena, Numbers *pcs)
{
    name += *name == '%' || *name == '@';
    FOR_EACH(function, &machine->setup->module->functions)
        FOR_EACH_BLOCK(block, *function)
            if ((block->name && string_equal(block->name, name)) ||
                (!block->previous && string_equal((*function)->name, name)))
                VEC_PUSH_IN(arena, pcs, first_stop(block->first));
}

static void find_line(Machine *machine, const char *file, uint32_t line, Arena *arena, Numbers *pcs)
{
    const IrInst *best = NULL;
    if (file && !ends_with(machine->setup->source->name, file))
        return;
    FOR_EACH(function, &machine->setup->module->functions)
        FOR_EACH_BLOCK(block, *function)
            FOR_EACH_INST(inst, block)
                if (inst->loc.file && loc_line(inst->loc) >= line &&
                    (!best || inst->loc.offset < best->loc.offset))
                    best = inst;
    if (best)
        VEC_PUSH_IN(arena, pcs, first_stop(best));
}

static void list_labels(Machine *machine, Arena *arena, Names *names)
{
    FOR_EACH(function, &machine->setup->module->functions) {
        if ((*function)->first)
            VEC_PUSH_IN(arena, names, (*function)->name);
        FOR_EACH_BLOCK(block, *function)
            if (block->name)
                VEC_PUSH_IN(arena, names, block->name);
    }
}

static const char *value_name(Arena *arena, const IrValue *value)
{
    Text text = {0};
    ir_print_value(&text, value);
    const char *name = arena_string(arena, text.data);
    text_free(&text);
    return name;
}

static bool has_result(const IrInst *inst)
{
    return inst->type->kind != IR_TYPE_VOID;
}

typedef VEC(const IrValue *) Values;

static Values values_of(const IrFunction *function, Arena *arena)
{
    Values values = {0};
    for (uint32_t i = 0; i < function->argument_count; i++)
        VEC_PUSH_IN(arena, &values, function->arguments[i]);
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INST(inst, block)
            if (has_result(inst))
                VEC_PUSH_IN(arena, &values, inst);
    return values;
}

static const IrFunction *function_of(Machine *machine, Focus focus)
{
    const IrFunction *function =
        interp_frame_function(self_of(machine)->run, index_of(machine, focus.wave), focus.frame);
    return function ? function : machine->setup->function;
}

static void list_variables(Machine *machine, Focus focus, Arena *arena, Names *names)
{
    Values values = values_of(function_of(machine, focus), arena);
    FOR_EACH(value, &values)
        VEC_PUSH_IN(arena, names, value_name(arena, *value));
}

static const IrValue *find_value(InterpreterMachine *self, const IrFunction *function,
                                 const char *name)
{
    if (self->indexed != function) {
        name_map_free(&self->values);
        arena_free(&self->arena);
        Values values = values_of(function, &self->arena);
        FOR_EACH(value, &values) {
            const char *key = value_name(&self->arena, *value);
            name_map_put(&self->values, key, strlen(key), (void *)*value);
        }
        self->indexed = function;
    }
    return name_map_get(&self->values, name, strlen(name));
}

/* False for a type that no Datum holds as a number. */
static bool describe_type(const IrType *type, Datum *datum)
{
    switch (type->kind) {
    case IR_TYPE_INT:
        datum->type = type->bits == 8    ? SCALAR_I8
                      : type->bits == 16 ? SCALAR_I16
                      : type->bits == 32 ? SCALAR_I32
                                         : SCALAR_I64;
        return type->bits <= 64;
    case IR_TYPE_HALF:
    case IR_TYPE_FLOAT:
    case IR_TYPE_DOUBLE:
        datum->type = type->bits == 16 ? SCALAR_F16 : type->bits == 32 ? SCALAR_F32 : SCALAR_F64;
        return true;
    case IR_TYPE_POINTER:
        datum->type = SCALAR_U64;
        datum->is_pointer = true;
        datum->space = type->space == IR_SPACE_LOCAL     ? SPACE_LDS
                       : type->space == IR_SPACE_PRIVATE ? SPACE_SCRATCH
                       : type->space == IR_SPACE_REGION  ? SPACE_GDS
                                                         : SPACE_GLOBAL;
        return type->bits <= 64;
    default: return false;
    }
}

static const char *lane_text(Machine *machine, Focus focus, const IrValue *value, unsigned lane,
                             Arena *arena)
{
    Text text = {0};
    bool printed = interp_print_value(self_of(machine)->run, index_of(machine, focus.wave),
                                      focus.frame, value, lane, &text);
    const char *copy = printed ? arena_string(arena, text.data) : "(no value)";
    text_free(&text);
    return copy;
}

static const char *value_text(Machine *machine, Focus focus, const IrValue *value, uint64_t active,
                              Arena *arena)
{
    const char *texts[WAVE_LANES];
    for (unsigned lane = 0; lane < WAVE_LANES; lane++)
        texts[lane] = lane_text(machine, focus, value, lane, arena);
    Text text = {0};
    format_runs(texts, active, &text);
    const char *copy = arena_string(arena, text.data);
    text_free(&text);
    return copy;
}

static bool read_name(Machine *machine, Focus focus, const char *name, int lane, Arena *arena,
                      Datum *datum)
{
    InterpreterMachine *self = self_of(machine);
    WaveView view;
    if (!find_wave(machine, focus.wave, &view))
        return false;
    if (string_equal(name, "exec")) {
        *datum = (Datum){.type = SCALAR_U64, .untyped = true, .bits = {view.active}};
        return true;
    }
    const IrValue *value =
        *name == '%' ? find_value(self, function_of(machine, focus), name) : NULL;
    if (!value)
        return false;
    *datum = (Datum){.per_lane = true,
                     .home = {HOME_VARIABLE, (uintptr_t)value, value->type->size, .lane = NO_LANE}};
    uint64_t needed = lane == NO_LANE ? (view.active ? view.active : 1) : UINT64_C(1) << lane;
    bool is_number = describe_type(value->type, datum);
    for (unsigned i = 0; is_number && i < WAVE_LANES; i++)
        if (!interp_read_value(self->run, view.index, focus.frame, value, i, &datum->bits[i]))
            is_number = !(needed >> i & 1);
    if (!is_number)
        datum->text = lane == NO_LANE ? value_text(machine, focus, value,
                                                   view.ended ? UINT64_MAX : view.active, arena)
                                      : lane_text(machine, focus, value, (unsigned)lane, arena);
    return true;
}

static bool read_memory(Machine *machine, Focus focus, Space space, uint64_t address, void *bytes,
                        size_t size)
{
    static const IrSpace spaces[] = {[SPACE_GLOBAL] = IR_SPACE_GLOBAL,
                                     [SPACE_LDS] = IR_SPACE_LOCAL,
                                     [SPACE_GDS] = IR_SPACE_REGION,
                                     [SPACE_SCRATCH] = IR_SPACE_PRIVATE};
    return interp_read_memory(self_of(machine)->run, index_of(machine, focus.wave), focus.lane,
                              spaces[space], address, bytes, size);
}

static void add_phi(Arena *arena, NamedOperands *named, const IrInst *phi, const IrBlock *from)
{
    const IrValue *incoming = ir_phi_value(phi, from);
    if (incoming && !ir_is_constant(incoming))
        VEC_PUSH_IN(arena, &named->reads, (NamedOperand){.name = value_name(arena, incoming)});
    VEC_PUSH_IN(arena, &named->writes,
                (NamedOperand){.name = value_name(arena, phi), .is_uncertain = true});
}

static bool operands(Machine *machine, Arena *arena, NamedOperands *named)
{
    const IrInst *inst = inst_of(current(machine).pc);
    for (uint32_t i = 0; inst && i < inst->operand_count; i++)
        if (!ir_is_constant(inst->operands[i]))
            VEC_PUSH_IN(arena, &named->reads,
                        (NamedOperand){.name = value_name(arena, inst->operands[i])});
    for (uint32_t i = 0; inst && i < inst->block_count; i++)
        for (const IrInst *phi = inst->blocks[i]->first; phi->op == IR_PHI; phi = phi->next)
            add_phi(arena, named, phi, inst->parent);
    if (inst && has_result(inst))
        VEC_PUSH_IN(arena, &named->writes, (NamedOperand){.name = value_name(arena, inst)});
    return inst && (ir_effects(inst) & IR_CONVERGENT);
}

static const IrBlock *successor_of_lane(Machine *machine, const WaveView *view, unsigned lane)
{
    const IrInst *branch = inst_of(view->pc);
    uint64_t chosen = 0, bits;
    if (!branch->block_count)
        return NULL;
    if (branch->operand_count && !ir_constant_bits(branch->operands[0], &chosen))
        interp_read_value(self_of(machine)->run, view->index, 0, branch->operands[0], lane,
                          &chosen);
    if (branch->op == IR_BR)
        return branch->blocks[branch->operand_count && !chosen];
    for (uint32_t i = 1; i < branch->operand_count; i++)
        if (ir_constant_bits(branch->operands[i], &bits) && bits == chosen)
            return branch->blocks[i];
    return branch->blocks[0];
}

/* A phi is written by the branch into its block. */
static bool will_write(Machine *machine, const Home *variable)
{
    WaveView view = current(machine);
    const IrValue *value = inst_of(variable->at);
    uint64_t lanes =
        view.active & (variable->lane == NO_LANE ? UINT64_MAX : UINT64_C(1) << variable->lane);
    if (value->op != IR_PHI)
        return view.pc == variable->at && lanes;
    FOR_EACH_BIT(lane, lanes)
        if (successor_of_lane(machine, &view, (unsigned)lane) == value->parent)
            return true;
    return false;
}

static const MachineOps interpreter_ops = {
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
    .operands = operands,
    .will_write = will_write,
};

Machine *interpreter_machine(Setup *setup)
{
    InterpreterMachine *self = HEAP_NEW(InterpreterMachine, 1);
    self->machine = (Machine){.ops = &interpreter_ops, .setup = setup};
    start(self);
    return &self->machine;
}
