/* What the debugger asks of whatever runs the kernel: the simulator or the interpreter. */
#ifndef API_DEBUG_MACHINE_H
#define API_DEBUG_MACHINE_H

#include "api/debug/session.h"
#include "api/debug/source_files.h"
#include "isa/object/debug_info.h"
#include "sim/last_writer.h"
#include "sim/replay/replay.h"

typedef struct Machine Machine;

typedef enum { MACHINE_RUNNING, MACHINE_ENDED, MACHINE_FAULTED } MachineState;

typedef struct {
    uint64_t number; /* through the whole launch */
    uint32_t group[3];
    unsigned index; /* in its group */
    bool at_barrier, ended;
    uint64_t active, steps;
    uint64_t pc;    /* an address, or whatever else tells the machine an instruction */
    unsigned depth; /* of calls; 0 in the kernel itself */
} WaveView;

typedef struct {
    uint64_t wave;
    unsigned frame, lane;
    unsigned inlined; /* how many inlined calls out, within the frame */
    bool one_lane;    /* the source's variables are those of `lane` alone */
    /* A watchpoint's names keep the meaning that they had when it was set. */
    const SourceScope *scope;
    bool launch_arguments; /* the kernel's arguments are taken as they were passed */
} Focus;

/* An instruction as the user sees it. */
typedef struct {
    const char *text; /* NULL if there is no instruction */
    const char *function, *label;
    uint64_t label_pc;
    uint64_t first, next;     /* the start of its function, and what follows it there; 0 if none */
    ProgramLine line;         /* of the text that was given to gcnsim */
    ProgramLine source;       /* of what that was compiled from */
    const SourceScope *scope; /* NULL if the debug information has none */
} Site;

/* Where a value is kept. */
typedef struct {
    enum { HOME_NONE, HOME_VARIABLE, HOME_MEMORY } kind; /* a variable is a register or a %value */
    uint64_t at;   /* the machine's key for it, or an address */
    uint64_t size; /* in bytes */
    Space space;
    int lane;       /* NO_LANE for all */
    bool high_half; /* of a register, if `size` is 2 */
} Home;

/* Why a lane has no value to show, from the mildest cause up. */
typedef enum {
    PRESENT,
    ABSENT_INACTIVE,
    ABSENT_UNSET,
    ABSENT_OPTIMISED_OUT,
    ABSENT_UNREADABLE
} Absence;

/* Where each lane has a variable of the source, or a part of one, or a result made from them. */
typedef struct {
    const SourceType *type;
    Focus focus;
    int lane; /* the only one that is meant, or NO_LANE */
    Space space;
    uint64_t address[WAVE_LANES]; /* or an offset into `held` */
    uint8_t absence[WAVE_LANES];
    uint8_t *held, *held_absence;  /* bytes that lie in no memory; NULL for those that do */
    unsigned bit_offset, bit_size; /* of a bit field */
    Home home;                     /* a register that holds just this, if one does */
} SourceValue;

typedef struct {
    ScalarType type; /* SCALAR_UNKNOWN for 32 bits that may hold anything */
    bool untyped;    /* as in a register, so that it reads as a float beside one */
    bool per_lane;
    bool is_mask;              /* of 32 lanes, which would otherwise be shown as a number */
    uint64_t bits[WAVE_LANES]; /* only the first, unless it is per lane */
    const char *text;          /* instead of `bits`, for what is too wide for them or is poison */
    Home home;

    bool is_pointer;
    Space space;
    ScalarType element;
    uint64_t extent; /* of the whole object, if it is named; else 0 */

    const SourceValue *source;   /* NULL unless it comes from the source's variables */
    uint8_t absence[WAVE_LANES]; /* laid out as `bits` is */
} Datum;

typedef struct {
    const char *name;
    ScalarType type; /* as the instruction takes it, or SCALAR_UNKNOWN */
    bool is_mask;
    bool is_uncertain; /* a phi, which is written only in the lanes that branch to it */
} NamedOperand;

typedef struct {
    VEC(NamedOperand) reads, writes;
} NamedOperands;

/* Some lanes' accesses. A scratch address is the lane's own. */
typedef struct {
    Space space;
    bool stores, scalar;
    unsigned bytes;
    uint64_t lanes;
    uint64_t address[WAVE_LANES];
} Touch;

typedef VEC(uint64_t) Numbers;

/* Lists and strings are made in the arena that is passed. */
typedef struct {
    void (*free)(Machine *machine);

    /* Time counts completed instructions, so a step that faults leaves it as it was. */
    MachineState (*state)(Machine *machine);
    uint64_t (*time)(Machine *machine);
    void (*step)(Machine *machine);
    void (*seek)(Machine *machine, uint64_t time); /* undoes a fault */
    void (*restart)(Machine *machine);
    /* A time not after `time` that is cheap to seek. */
    uint64_t (*checkpoint)(Machine *machine, uint64_t time);
    const Finding *(*fault)(Machine *machine);
    /* The `index`th finding of the step that began at `time`; NULL past the last. */
    const Finding *(*finding)(Machine *machine, uint64_t time, size_t index);
    const Text *(*printed)(Machine *machine);

    WaveView (*current)(Machine *machine); /* the wave that runs next, or that ran last */
    bool (*wave)(Machine *machine, uint64_t number, WaveView *view); /* false unless in progress */
    void (*list_waves)(Machine *machine, Arena *arena, Numbers *numbers);
    uint64_t (*frame_pc)(Machine *machine, uint64_t wave, unsigned frame);

    Site (*site)(Machine *machine, uint64_t pc, Arena *arena);
    void (*find_label)(Machine *machine, const char *name, Arena *arena, Numbers *pcs);
    /* The first line from `line` on that has code. `file` is NULL for the main one. */
    void (*find_line)(Machine *machine, const char *file, uint32_t line, Arena *arena,
                      Numbers *pcs);
    void (*list_labels)(Machine *machine, Arena *arena, Names *names);

    void (*list_variables)(Machine *machine, Focus focus, Arena *arena, Names *names);
    /* A variable or a symbol; false if the name is neither. With a lane, only that one is needed.
     */
    bool (*read)(Machine *machine, Focus focus, const char *name, int lane, Arena *arena,
                 Datum *datum);
    bool (*read_memory)(Machine *machine, Focus focus, Space space, uint64_t address, void *bytes,
                        size_t size);
    /*
     * Adds lines that show registers, or "A", "B", "C" or "D", as the nearest matrix instruction
     * has them. False if none does. NULL for a machine without registers.
     */
    bool (*matrix)(Machine *machine, Focus focus, const char *name, Arena *arena, Text *out);
    /* Changes one lane, the focused one. NULL for a machine that cannot. */
    bool (*write)(Machine *machine, Focus focus, const Home *home, uint64_t bits);

    const SourceScope *(*scope)(Machine *machine, uint64_t pc); /* NULL if none holds it */
    /* This and the next are only called with debug information. Fills in a value that is optimised
     * out so far. Unless the variable is static, the focused frame is that of its function. */
    void (*locate)(Machine *machine, const SourceVariable *variable, Arena *arena,
                   SourceValue *value);
    /* The lanes that have stored into a byte of their scratch since it was allocated. */
    uint64_t (*lanes_that_set)(Machine *machine, uint64_t wave, uint64_t address);

    /* Of the current wave's next instruction. True if a lane's result hangs on other lanes. */
    bool (*operands)(Machine *machine, Arena *arena, NamedOperands *operands);
    bool (*will_write)(Machine *machine, const Home *variable);
} MachineOps;

struct Machine {
    const MachineOps *ops;
    Setup *setup;
    bool has_addresses;              /* whether a pc is one */
    VEC(Touch) touches;              /* of the last step */
    DebugInfo *debug_info;           /* NULL if the program has none */
    const SourceScope *kernel_scope; /* the function that has the kernel's code; may be NULL */
};

/* NULL after an error. A `patient` machine never takes a long run for a hang. */
Machine *simulator_machine(Setup *setup, SourceFiles *files, unsigned checks, bool patient,
                           Diag *diag);
Machine *interpreter_machine(Setup *setup);

/* The debugger passes over the function with which clang calls the body of an OpenCL kernel. */
bool is_kernel_stub(const Machine *machine, const SourceScope *function);
/* Of the instructions of a source line, in order. Each inlined copy of a function counts as one. */
void keep_first_in_each_function(Machine *machine, Arena *arena, Numbers *pcs);

/* A plain function of IR or source code is called by a kernel that is none of the user's. */
static inline bool machine_has_added_caller(const Machine *machine)
{
    return machine->setup->call && !machine->setup->call->in_registers;
}

static inline bool is_same_line(ProgramLine a, ProgramLine b)
{
    return a.file == b.file && a.line == b.line;
}

static inline unsigned machine_lanes(const Machine *machine)
{
    return target_wave_lanes(&machine->setup->entry->target);
}

static inline uint64_t machine_group_waves(const Machine *machine)
{
    return launch_waves_per_group(&machine->setup->launch, &machine->setup->entry->target);
}

/* A variable must be a register. */
static inline Destination home_destination(const Home *home)
{
    uint64_t others = home->lane == NO_LANE ? 0 : ~(UINT64_C(1) << home->lane);
    if (home->kind == HOME_MEMORY)
        return (Destination){home->space, home->at, home->size, .ignored_lanes = others};
    RegRange registers = {.first = (uint16_t)home->at,
                          .count = (uint8_t)divide_up(home->size, sizeof(uint32_t))};
    return (Destination){.registers = registers, .ignored_lanes = others};
}

/* Takes a flat address of LDS or scratch to its own space. */
static inline void resolve_aperture(Space *space, uint64_t *address)
{
    uint64_t aperture = *address & ~(uint64_t)UINT32_MAX;
    if (*space == SPACE_GLOBAL &&
        (aperture == ADDRESS_LDS_APERTURE || aperture == ADDRESS_SCRATCH_APERTURE)) {
        *space = aperture == ADDRESS_LDS_APERTURE ? SPACE_LDS : SPACE_SCRATCH;
        *address -= aperture;
    }
}

static inline Datum pointer_datum(Space space, uint64_t address, ScalarType element,
                                  uint64_t extent)
{
    return (Datum){.type = SCALAR_U64,
                   .bits = {address},
                   .is_pointer = true,
                   .space = space,
                   .element = element,
                   .extent = extent};
}

#endif
