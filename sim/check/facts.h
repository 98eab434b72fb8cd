/* What the checkers know of an instruction, of a stretch of them, and of an access. */
#ifndef SIM_CHECK_FACTS_H
#define SIM_CHECK_FACTS_H

#include "isa/errata.h"
#include "isa/hazard.h"
#include "sim/memory/plan.h"

enum { FEW_REGISTERS = 8 };

/* Who has the caches in common that may serve an access. */
typedef enum {
    SHARED_BY_UNIT = SCOPE_CU,
    SHARED_BY_GROUP = SCOPE_SE,
    SHARED_BY_DEVICE = SCOPE_DEV,
} Sharing;

/* Worked out once for each instruction. */
typedef struct {
    uint64_t address;
    const Target *target; /* with the wave size that it was decoded for */
    uint32_t inst_index;
    Queue queue;
    unsigned counters;
    Sharing sharing; /* if is_memory */
    Waitcnt wait;    /* if is_wait; but see watched_wait() */
    bool is_wait, is_relative, is_memory;
    bool reaches_memory;        /* is_memory, or it has the operand lds_direct */
    bool communicates;          /* it is a message, or has to do with a barrier */
    bool loads_whole_registers; /* it is_memory, and all of its result, if any, comes from there */
    /* The registers that it reads or writes but EXEC, padded with REG_NULL, if they are so few. The
     * result of one that loads_whole_registers is left out. */
    uint16_t registers[FEW_REGISTERS];
    bool has_many_registers;
    Effects effects;
    MemoryPlan plan; /* if is_memory */
    Inst inst;
    HazardFacts hazards;
    ErrataFacts errata;
} Facts;

void facts_learn(Facts *facts, const Target *target, const Step *step);

/* A register that a stretch reads or writes. */
typedef struct {
    uint16_t code;
    bool is_input, is_output; /* an input is read before any write */
    Waitcnt waited;           /* by the stretch, before it first touches it */
} StretchRegister;

typedef struct {
    const uint16_t *codes;
    unsigned scalar_count, count; /* the scalar ones come first */
} RegisterCodes;

/*
 * Instructions that always run one after another, and reach no memory. The vector ones all use the
 * lanes that are active at its start.
 */
typedef struct {
    unsigned length, register_count;
    const Facts *const *insts;
    const StretchRegister *registers;
    RegisterCodes inputs, outputs;
    bool waits;
    Waitcnt wait;         /* all of its waits as one */
    uint64_t last_branch; /* the address of the last that ends_or_branches(), or 0 */
    /* A bit for each checker that has `admits`, `pass` and `normalise`, and cares. */
    unsigned judges, passers, followers;
} Stretch;

/* The bytes that an access reaches, with neighbouring lanes joined and most repeats left out. */
typedef struct {
    struct Span {
        uint64_t start, end;
    } items[WAVE_LANES];
    size_t count;
} Spans;

void spans_find(Spans *spans, const Access *access);

#endif
