/* Values of the IR, and which of them an instruction reads and writes. */
#include "api/debug/datum.h"
#include "api/debug/interpreter/machine.h"
#include "core/fold.h"

#include <string.h>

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
    return function ? function : machine->setup->entry->function;
}

void interpreter_list_variables(Machine *machine, Focus focus, Arena *arena, Names *names)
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
        texts[lane] =
            lane < machine_lanes(machine) ? lane_text(machine, focus, value, lane, arena) : "";
    Text text = {0};
    fold_lane_texts(texts, active, &text);
    const char *copy = arena_string(arena, text.data);
    text_free(&text);
    return copy;
}

/* A variable in global memory is found elsewhere, by its region. */
static bool read_lds_variable(InterpreterMachine *self, const char *name, Datum *datum)
{
    const IrGlobal *global = ir_find_global(self->machine.setup->module->ir, name + (*name == '@'));
    uint64_t address;
    if (!global || global->space != IR_SPACE_LOCAL ||
        !interp_read_value(self->run, 0, 0, global->address, 0, &address))
        return false;
    const IrType *type = global->type;
    while (type->kind == IR_TYPE_ARRAY || type->kind == IR_TYPE_VECTOR)
        type = type->element;
    Datum element = {0};
    bool is_typed = describe_type(type, &element) && scalar_size(element.type) == type->size;
    *datum = pointer_datum(SPACE_LDS, address, is_typed ? element.type : SCALAR_UNKNOWN,
                           global->type->size);
    return true;
}

bool interpreter_read_name(Machine *machine, Focus focus, const char *name, int lane, Arena *arena,
                           Datum *datum)
{
    InterpreterMachine *self = self_of(machine);
    WaveView view;
    if (!interpreter_find_wave(machine, focus.wave, &view))
        return false;
    if (string_equal(name, "exec")) {
        *datum = (Datum){.type = SCALAR_U64, .untyped = true, .bits = {view.active}};
        return true;
    }
    if (*name != '%')
        return read_lds_variable(self, name, datum);
    const IrValue *value = find_value(self, function_of(machine, focus), name);
    if (!value)
        return false;
    *datum = (Datum){.per_lane = true,
                     .home = {HOME_VARIABLE, (uintptr_t)value, value->type->size, .lane = NO_LANE}};
    uint64_t needed = lane == NO_LANE ? (view.active ? view.active : 1) : UINT64_C(1) << lane;
    bool is_number = describe_type(value->type, datum);
    for (unsigned i = 0; is_number && i < machine_lanes(machine); i++)
        if (!interp_read_value(self->run, view.index, focus.frame, value, i, &datum->bits[i]))
            is_number = !(needed >> i & 1);
    if (!is_number)
        datum->text = lane == NO_LANE ? value_text(machine, focus, value,
                                                   view.ended ? UINT64_MAX : view.active, arena)
                                      : lane_text(machine, focus, value, (unsigned)lane, arena);
    return true;
}

bool interpreter_read_memory(Machine *machine, Focus focus, Space space, uint64_t address,
                             void *bytes, size_t size)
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

bool interpreter_operands(Machine *machine, Arena *arena, NamedOperands *named)
{
    const IrInst *inst = inst_of(interpreter_current(machine).pc);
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
bool interpreter_will_write(Machine *machine, const Home *variable)
{
    WaveView view = interpreter_current(machine);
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
