/*
 * The reference interpreter. It runs IR a wave at a time, and can track the set of results that the
 * IR allows (docs/interpreter.md).
 *
 *     InterpProgram *program = interp_prepare(module, function, NULL);  once
 *     Interp *run = interp_start(program, &launch, &memory, &options);  per launch
 *     if (interp_run(run)->outcome == INTERP_DONE)
 *         interp_compare(run, region, actual_bytes, &comparison);
 *     interp_free(run);
 *
 * A program is constant once prepared, so threads may share it.
 */
#ifndef FRONTEND_INTERP_INTERP_H
#define FRONTEND_INTERP_INTERP_H

#include "core/finding.h"
#include "core/launch.h"
#include "isa/target.h"

typedef struct IrModule IrModule;
typedef struct IrFunction IrFunction;
typedef struct IrBlock IrBlock;
typedef struct IrValue IrInst;
typedef struct IrValue IrValue;
typedef struct IrType IrType;

typedef struct InterpProgram InterpProgram;
typedef struct Interp Interp;

/* Programs */

/* Decodes `function` and all that it may call. The module must outlive the program. `target`, which
 * may be NULL, settles the few intrinsics whose meaning depends on the chip, and the wave size if
 * the function names none. */
InterpProgram *interp_prepare(const IrModule *module, const IrFunction *function,
                              const Target *target);
/* The same, to be compared with other IR. What is only tolerated of a back end is then left out. */
InterpProgram *interp_prepare_against_ir(const IrModule *module, const IrFunction *function,
                                         const Target *target);
void interp_program_free(InterpProgram *program);
/* Names the first thing in the program that the interpreter lacks, or is NULL. A run fails only if
 * it gets there. `where` may be NULL. */
const char *interp_unsupported(const InterpProgram *program, const IrInst **where);
/* Names the first attribute, metadata or operand bundle in the program or its module that may allow
 * results which a tracked run does not, or is NULL (docs/attributes.md). */
const char *interp_not_understood(const InterpProgram *program);
/* The parameters, laid out as LLVM lays out a kernel's arguments. */
const Signature *interp_signature(const InterpProgram *program);
unsigned interp_wave_lanes(const InterpProgram *program);
uint32_t interp_argument_bytes(const InterpProgram *program);
uint32_t interp_result_bytes(const InterpProgram *program); /* the result's allocation size, or 0 */
/* Gives each global and constant variable that the program uses a region, named as it is without
 * the `@`, with its initialiser. One that exists is kept. interp_start does this too. */
bool interp_add_globals(const InterpProgram *program, Memory *memory, Diag *diag);

/* Runs */

typedef enum { INTERP_LOAD, INTERP_STORE, INTERP_ATOMIC } InterpAccessKind;

/* One lane's access to one scalar, or to a piece of at most 8 bytes. */
typedef struct {
    const IrInst *inst;
    const IrType *type; /* of the scalar; NULL for raw bytes */
    InterpAccessKind kind;
    uint64_t item;    /* the workgroup's number times its size, plus the index in it */
    uint64_t address; /* in the Memory; for LDS that a region backs, in that region */
    uint32_t size;
    bool in_memory; /* false for other LDS and scratch, whose `address` is a flat one */
} InterpAccess;

/* Lanes that are about to enter a block. Their wave's frames can be read, as when stepping. */
typedef struct {
    const Interp *run;
    const IrInst *branch; /* NULL at a function's entry, whose frame is not ready */
    const IrBlock *block;
    unsigned wave;
    uint64_t lanes, first_item; /* of the wave */
} InterpArrival;

typedef struct {
    const Region *region; /* NULL for the kernel's arguments */
    uint64_t offset;
    uint32_t size; /* at most 8 */
} InterpBytes;

typedef VEC(InterpBytes) InterpPoison;

typedef struct {
    /* Track the allowed results and the races, on one thread. Otherwise one result is computed,
     * quickly: undef reads as zero, and poison is tracked in values but not in memory. */
    bool track;
    /* Unless it is 0, a tracked run draws one result wherever an operation has several, so that
     * what it computes is sure to be allowed. `original` is the program that it should refine. */
    uint64_t sample_seed;
    const InterpProgram *original;
    /* Called before the bounds are checked and the bytes read, so it may fill bytes that were never
     * touched. It forces one thread. A tracked run that finds a race starts again, so the hook may
     * see the same accesses twice. Kernel arguments and the dispatch packet are left out. */
    void (*before_access)(void *context, const InterpAccess *access);
    void (*on_arrival)(void *context, const InterpArrival *arrival); /* tracked runs only */
    void *context;
    bool constructed; /* an earlier run in this memory has called the global constructors */
    const InterpPoison *poison; /* the inputs of a tracked run that are; may be NULL */

    /* A function that is no kernel runs once for each work-item, with the launch's arguments. If
     * `lane_arguments` is given, it holds WAVE_LANES blocks of interp_argument_bytes() instead. */
    const uint8_t *lane_arguments;
    uint64_t inactive_lanes; /* these lanes of every wave do not run */
    Region *results;         /* gets interp_result_bytes() for each work-item; may be NULL */
} InterpOptions;

typedef enum {
    INTERP_RUNNING,
    INTERP_DONE,
    INTERP_UNDEFINED,     /* undefined behaviour */
    INTERP_OUT_OF_BOUNDS, /* undefined too: an access at `address` lies outside its object */
    INTERP_TRAP,
    INTERP_STEP_LIMIT,
    INTERP_UNSUPPORTED,
    INTERP_INDETERMINATE, /* a branch or an address hangs on a value that the IR leaves open */
} InterpOutcome;

typedef struct {
    InterpOutcome outcome;
    uint64_t waves, instructions;
    double seconds;
    bool raced; /* tracked runs: work-items met at some address in no fixed order */
    /* One of them wrote, and they were not both atomics whose scopes include each other. Lanes
     * that store one value with one instruction do not count. */
    bool data_race;
    const IrInst *race_inst; /* the later access of the first such pair; may be NULL */
    bool read_unset;         /* tracked runs: a load found memory that nothing had written */

    /* Unless it is running or done. The kinds are "address", "alignment", "division", "poison",
     * "unreachable", "undefined", "trap", "step-limit", "cancelled", "unsupported" and
     * "indeterminate". */
    Finding finding;
    const IrInst *inst; /* may be NULL */
    uint64_t item;
    uint64_t address; /* for the kinds "address" and "alignment"; as in InterpAccess */
    uint32_t size;
} InterpResult;

/* The launch and the memory must outlive the run. A PARAM_LDS argument whose `buffer` names a
 * region uses that region as its block of LDS; this is for launches of one workgroup. */
Interp *interp_start(const InterpProgram *program, const Launch *launch, Memory *memory,
                     const InterpOptions *options);
/* Runs to the end. Memory then holds one of the allowed results. */
const InterpResult *interp_run(Interp *run);
/* Gives memory back what it held before a tracked run. The run can then only be freed. */
void interp_undo(Interp *run);
const InterpResult *interp_result(const Interp *run);
const Text *interp_printed(const Interp *run);        /* by printf, in order of workgroups */
Place interp_place(Arena *arena, const IrInst *inst); /* for a finding; `inst` may be NULL */
void interp_free(Interp *run);

/* What a finished, tracked run allows */

typedef struct {
    uint64_t begin, end; /* offsets; equal if nothing was touched */
} InterpRange;

InterpRange interp_touched(const Interp *run, const Region *region);

typedef struct {
    uint64_t bytes_compared; /* written, with some bit that is constrained */
    uint64_t bytes_dropped;  /* written, but poison, undef or too loosely defined */
    bool mismatch;
    /* From interp_refines: the other run's set reaches beyond this one's, and does so even where
     * this one has a single value. Sets may be too wide, so neither proves a mismatch. */
    bool looser, looser_than_exact;
    bool far_from_approximation; /* a result of `afn`, which may be anything, is not even near */

    /* The first disagreement. */
    uint64_t offset;
    uint32_t size;             /* at most 8 */
    uint64_t actual, expected; /* `expected` is the interpreter's own result */
    const IrInst *store;       /* NULL if the IR never wrote these bytes */
    const IrType *type;        /* of the scalar that it stored; may be NULL */
    uint64_t item;
    char allowed[160]; /* "0x00000007", "one of 0x01, 0x02", "any NaN", ... */
} InterpComparison;

/* Judges `actual`, the region's bytes after some other implementation ran. Bytes that the IR never
 * wrote must be unchanged, and are not counted. Returns false on a mismatch. */
bool interp_compare(const Interp *run, const Region *region, const uint8_t *actual,
                    InterpComparison *comparison);
/* The same for another tracked run, which must refine this one. Only what a sampled run leaves is
 * sure enough for a mismatch; otherwise a wider set is `looser`. The regions have one size. */
bool interp_refines(const Interp *run, const Region *region, const Interp *other,
                    const Region *other_region, InterpComparison *comparison);
/* Whether the byte has only one allowed value. */
bool interp_byte_is_exact(const Interp *run, const Region *region, uint64_t offset);
/* What was done with the byte. Only the last counts an atomic that both reads and writes. */
enum {
    INTERP_BYTE_LOADED = 1 << 0,
    INTERP_BYTE_STORED_ATOMICALLY = 1 << 1,
    INTERP_BYTE_STORED_VOLATILE = 1 << 2, /* with a defined value */
};
unsigned interp_byte_uses(const Interp *run, const Region *region, uint64_t offset);
/* The first byte from `offset` on that has one of these uses; else the region's size. */
uint64_t interp_next_use(const Interp *run, const Region *region, uint64_t offset, unsigned uses);
/* The instruction and work-item that last wrote the byte; NULL if none did. */
const IrInst *interp_last_writer(const Interp *run, const Region *region, uint64_t offset,
                                 uint64_t *item);

/*
 * Stepping, in place of interp_run. Workgroups begin in order and run one at a time, and the same
 * launch on the same memory always takes the same steps: to go back, start again and step fewer
 * times.
 */

typedef struct {
    uint32_t group[3], wave;
    uint64_t active; /* the lanes that run the next instruction */
    uint64_t steps;  /* that this wave has taken */
    unsigned depth;  /* of its call stack; 0 once it has ended */
    bool at_barrier;
} InterpWave;

/* Runs one IR instruction of the current wave. False once the run is over; the last workgroup's
 * waves can still be read, and after a failure the current wave is the one that failed. */
bool interp_step(Interp *run);
unsigned interp_wave_count(const Interp *run);   /* in the current workgroup */
unsigned interp_current_wave(const Interp *run); /* the one that the next step runs */
InterpWave interp_wave(const Interp *run, unsigned wave);
/* Frame 0 is the innermost, and gives the next instruction; the others give their calls. */
const IrInst *interp_frame_inst(const Interp *run, unsigned wave, unsigned frame);
const IrFunction *interp_frame_function(const Interp *run, unsigned wave, unsigned frame);
/* Prints an argument or instruction of that frame as one lane has it: "7", "<1.5, poison>". False
 * if the frame has no such value. A wave that has ended keeps its outermost frame as frame 0. */
bool interp_print_value(const Interp *run, unsigned wave, unsigned frame, const IrValue *value,
                        unsigned lane, Text *out);
/* The low 64 bits of the value's first scalar. False also if it is poison. For a variable in LDS,
 * its address; false if the program does not use it. */
bool interp_read_value(const Interp *run, unsigned wave, unsigned frame, const IrValue *value,
                       unsigned lane, uint64_t *bits);
/* The same for any scalar of an argument or an instruction, which counts as many as it has words.
 */
bool interp_read_scalar(const Interp *run, unsigned wave, unsigned frame, const IrValue *value,
                        uint32_t index, unsigned lane, uint64_t *bits);
/* Reads through a pointer of that IR address space. False if the bytes lie in no object. */
bool interp_read_memory(const Interp *run, unsigned wave, unsigned lane, unsigned space,
                        uint64_t address, void *bytes, size_t size);

#endif
