/* The interpreter as a Machine. A pc is the address of an IrInst. */
#ifndef API_DEBUG_INTERPRETER_MACHINE_H
#define API_DEBUG_INTERPRETER_MACHINE_H

#include "api/debug/interpreter/bindings.h"
#include "api/debug/machine.h"
#include "frontend/ir/ir.h"
#include "sim/replay/replay.h"

typedef struct {
    uint8_t *home;
    const uint8_t *bytes;
    size_t size;
} SavedBlock;

typedef struct {
    Machine machine;
    Interp *run;
    uint64_t time;
    Arena arena, saved;
    VEC(SavedBlock) first_contents; /* of the memory; the rest was zeros */
    const IrFunction *indexed;      /* whose values `values` holds */
    NameMap values;
    Bindings bindings;
} InterpreterMachine;

static inline InterpreterMachine *self_of(Machine *machine)
{
    return (InterpreterMachine *)machine;
}

static inline const IrInst *inst_of(uint64_t pc)
{
    return (const IrInst *)(uintptr_t)pc;
}

static inline unsigned index_of(Machine *machine, uint64_t wave)
{
    return (unsigned)(wave % machine_group_waves(machine));
}

/* Its MachineOps, in machine.c */
WaveView interpreter_current(Machine *machine);
bool interpreter_find_wave(Machine *machine, uint64_t number, WaveView *view);

/* sites.c */
Site interpreter_site(Machine *machine, uint64_t pc, Arena *arena);
const SourceScope *interpreter_scope(Machine *machine, uint64_t pc);
const SourceScope *interpreter_kernel_scope(Machine *machine);
void interpreter_find_label(Machine *machine, const char *name, Arena *arena, Numbers *pcs);
void interpreter_find_line(Machine *machine, const char *file, uint32_t line, Arena *arena,
                           Numbers *pcs);
void interpreter_list_labels(Machine *machine, Arena *arena, Names *names);

/* values.c */
void interpreter_list_variables(Machine *machine, Focus focus, Arena *arena, Names *names);
bool interpreter_read_name(Machine *machine, Focus focus, const char *name, int lane, Arena *arena,
                           Datum *datum);
bool interpreter_read_memory(Machine *machine, Focus focus, Space space, uint64_t address,
                             void *bytes, size_t size);
bool interpreter_operands(Machine *machine, Arena *arena, NamedOperands *named);
bool interpreter_will_write(Machine *machine, const Home *variable);

#endif
