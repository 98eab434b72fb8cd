/* The simulator as a Machine. */
#ifndef API_DEBUG_SIMULATOR_MACHINE_H
#define API_DEBUG_SIMULATOR_MACHINE_H

#include "api/debug/machine.h"
#include "api/debug/simulator/past.h"
#include "sim/replay/replay.h"

enum { DWORD_BYTES = 4 };

typedef struct {
    Machine machine;
    Replay *replay;
    Past past;          /* only with debug information */
    IntMap lds_offsets; /* by the numbers of variables */
} SimulatorMachine;

static inline SimulatorMachine *simulator_of(Machine *machine)
{
    return (SimulatorMachine *)machine;
}

static inline Replay *replay_of(Machine *machine)
{
    return simulator_of(machine)->replay;
}

/* Its MachineOps, in machine.c */
uint64_t simulator_frame_pc(Machine *machine, uint64_t wave, unsigned frame);

/* matrices.c */
bool simulator_matrix(Machine *machine, Focus focus, const char *name, Arena *arena, Text *out);

/* sites.c */
uint64_t simulator_function_end(const Program *program, uint64_t pc); /* for a pc in some segment */
bool simulator_decode(const Program *program, uint64_t pc, Inst *inst);
Site simulator_site(Machine *machine, uint64_t pc, Arena *arena);
void simulator_find_label(Machine *machine, const char *name, Arena *arena, Numbers *pcs);
void simulator_find_line(Machine *machine, const char *file, uint32_t line, Arena *arena,
                         Numbers *pcs);
void simulator_list_labels(Machine *machine, Arena *arena, Names *names);

/* scopes.c */
const SourceScope *simulator_scope(Machine *machine, uint64_t pc);
const SourceScope *simulator_kernel_scope(Machine *machine);
ProgramLine simulator_source_line(Machine *machine, uint64_t pc);
bool simulator_find_function(Machine *machine, const char *name, Arena *arena, Numbers *pcs);
void simulator_keep_line_starts(Machine *machine, Arena *arena,
                                Numbers *pcs); /* of one line's rows */

/* variables.c, lds.c and overwrites.c */
void simulator_locate(Machine *machine, const SourceVariable *variable, Arena *arena,
                      SourceValue *value);
uint64_t variable_global_address(Machine *machine, const SourceVariable *variable); /* or 0 */
void simulator_drop_overwritten_locations(Machine *machine, SourceFiles *files);
void simulator_place_lds_variables(Machine *machine);

/* values.c */
void simulator_list_variables(Machine *machine, Focus focus, Arena *arena, Names *names);
bool simulator_read_name(Machine *machine, Focus focus, const char *name, int lane, Arena *arena,
                         Datum *datum);
bool simulator_read_memory(Machine *machine, Focus focus, Space space, uint64_t address,
                           void *bytes, size_t size);
bool simulator_write_home(Machine *machine, Focus focus, const Home *home, uint64_t bits);
bool simulator_operands(Machine *machine, Arena *arena, NamedOperands *named);
bool simulator_will_write(Machine *machine, const Home *variable);

#endif
