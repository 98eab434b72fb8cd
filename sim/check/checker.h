/* What the checkers share. */
#ifndef SIM_CHECK_CHECKER_H
#define SIM_CHECK_CHECKER_H

#include "sim/check/check.h"
#include "sim/check/facts.h"
#include "sim/check/report.h"
#include "sim/state.h"

/* For the long part of a hook, so that a call which ends early saves no registers. */
#define NOT_INLINED static __attribute__((noinline))

/* All the registers that the instructions which have run so far have read or written. */
typedef struct {
    uint16_t codes[REG_CODE_COUNT];
    unsigned count;
    bool has[REG_CODE_COUNT];
} NamedRegisters;

/* The instruction at hand. */
struct Watch {
    Checker *checker;
    const Step *step;
    const Facts *facts;
    const Effects *effects;        /* with indexed registers resolved */
    void *self;                    /* the state of the checker that is called: for the launch, */
    void *group, *wave;            /* the workgroup and the wave; each begins as zeros */
    const SourceBehaviour *source; /* NULL if nothing is known of it */
};

#define ACCESSES_TO(space) (1u << (space))
enum {
    DROPPED_ACCESSES = 1 << SPACE_COUNT, /* those that have such lanes */
    ALL_ACCESSES = DROPPED_ACCESSES - 1,
    SHARED_ACCESSES = ALL_ACCESSES & ~ACCESSES_TO(SPACE_SCRATCH),
    MAX_PATH_BYTES = 2048,
};

/* One checker. Any hook may be NULL. */
typedef struct {
    unsigned kinds; /* any of these turns it on */
    size_t self_bytes, group_bytes, wave_bytes;
    bool (*cares)(const Facts *facts);        /* if not, no hook is called; NULL for always */
    bool (*cares_before)(const Facts *facts); /* the same, for `before` alone */
    void (*before)(const Watch *watch);
    unsigned accesses; /* which of them `access` is called for */
    void (*access)(const Watch *watch, const Access *access);
    void (*after)(const Watch *watch); /* of one that reaches memory */
    /* `watch->step` names the group and no instruction. `waves` has the state of each wave. */
    void (*group)(const Watch *watch, GroupEvent event, void *const *waves);
    void (*free_self)(void *self), (*free_wave)(void *wave);

    /*
     * A stretch stands in for the `before` of its instructions, where `watch` has no facts or
     * effects. `admits` says that they would find nothing, and `pass` then brings the state up to
     * date. An instruction is left out of stretches if a checker that cares has neither, or until
     * it `is_settled`.
     */
    bool (*is_settled)(const void *self, const Facts *facts);
    bool (*admits)(const Watch *watch, const Stretch *stretch);
    void (*pass)(const Watch *watch, const Stretch *stretch);
    /*
     * For a checker whose only state is a wave's, of at most MAX_PATH_BYTES, and depends only on
     * the facts that `before` has seen: clears whatever can no longer matter. See paths.c.
     */
    void (*normalise)(void *wave);

    /* When a launch is split over threads, each has a part with its own `self`. See split.c. */
    enum { RUNS_ALWAYS, RUNS_IN_ORDER, RUNS_IN_PARTS } runs;
    /* Adds one part's `self` to another's. False if together they show what neither did. */
    bool (*merge)(void *self, const void *other);
} CheckerClass;

extern const CheckerClass claims_checker, waitcnt_checker, hazard_checker, errata_checker,
    race_checker, barrier_divergence_checker, uninit_checker, bounds_checker, resources_checker,
    scalar_cache_checker, addressing_checker, calls_checker, swap_loop_checker;

const Spans *access_spans(const Watch *watch, const Access *access);
const Target *checker_target(const Checker *checker);
bool checker_has(const Checker *checker, CheckKind kind);
uint64_t checker_instructions(const Checker *checker); /* calls of `before`, so far */
const NamedRegisters *checker_named_registers(const Checker *checker);
/* Whether an access outside the LDS would fit if only the kernel's descriptor asked for more. */
bool lds_is_underdeclared(const Watch *watch, const Access *access);
/* Of an instruction that has run. */
const Facts *checker_facts_of(const Checker *checker, uint32_t inst_index);
uint64_t checker_address_of(const Checker *checker, uint32_t inst_index);

/* Whether `Facts.registers` holds all that the instruction touches. */
static inline bool touches_few(const Watch *watch)
{
    return !watch->facts->has_many_registers && watch->effects == &watch->facts->effects;
}

static inline const Kernel *watched_kernel(const Watch *watch)
{
    return watch->step->group->dispatch->job.kernel;
}

/* Whether it sees only the groups of one thread, each of which is taken to be independent. */
static inline bool watches_part(const Watch *watch)
{
    return watch->step->group->dispatch->is_split;
}

/* In a part: what is at hand depends on other groups, so the launch must be run again in order. */
static inline void require_order(const Watch *watch)
{
    dispatch_abandon(watch->step->group, SPLIT_IN_ORDER);
}

static inline bool wait_adds_register(const Inst *inst)
{
    return inst->src[0].dwords && inst->src[0].code != REG_NULL;
}

/* What the wait at hand waits for, with the register of an s_waitcnt_vscnt or the like added. */
Waitcnt watched_wait(const Watch *watch);

/* Whether the wave tells its group that it has reached a barrier. */
static inline bool signals_barrier(const Inst *inst)
{
    return inst->op == OP_s_barrier || inst->op == OP_s_barrier_signal ||
           inst->op == OP_s_barrier_signal_isfirst;
}

static inline bool ends_or_branches(const Inst *inst)
{
    return isa_unit(inst) == UNIT_BRANCH || inst->op == OP_s_endpgm;
}

static inline const char *barrier_name(const Watch *watch)
{
    return target_has(checker_target(watch->checker), FEATURE_SPLIT_BARRIERS) ? "s_barrier_signal"
                                                                              : "s_barrier";
}

/* The host takes part in the protocols of the runtime's buffers, unseen. */
static inline bool is_runtime_memory(const Watch *watch, uint64_t address)
{
    const Region *region = memory_find(watch->step->wave->port->memory, address);
    return region && region->kind == REGION_RUNTIME;
}

/* The register that holds a byte of what is stored; NO_REGISTER if none does. */
static inline unsigned data_register(const Watch *watch, unsigned byte)
{
    const MemoryPlan *plan = &watch->facts->plan;
    bool second = isa_is(plan->inst, TWO_OFFSETS) && byte >= plan->bytes;
    Operand data = plan->inst->src[second ? SRC_DATA1 : SRC_DATA];
    unsigned dword = (byte - (second ? plan->bytes : 0)) / 4;
    return dword < data.dwords ? data.code + dword : NO_REGISTER;
}

enum { BLOCK_REGISTERS = 32 };

/* Whether a block access leaves out this register of an operand, as a bit of M0 tells it to. */
static inline bool skips_register(const Watch *watch, RegRange range, unsigned code)
{
    return range.count == BLOCK_REGISTERS && watch->facts->plan.execute == execute_block &&
           !(watch->step->wave->sgpr[REG_M0] >> (code - range.first) & 1);
}

static inline bool is_flat_scratch(unsigned code)
{
    return code / 2 == REG_FLAT_SCRATCH / 2;
}

static inline uint64_t all_lanes(const Step *step)
{
    return low_bits(wave_lanes(step->wave));
}

static inline int first_lane(uint64_t lanes)
{
    return lanes ? __builtin_ctzll(lanes) : NO_LANE;
}

/* Those of inactive lanes mean nothing. */
static inline void copy_lds_addresses(uint32_t *restrict to, const Access *access)
{
    const uint64_t *restrict from = access->addr;
    for (unsigned lane = 0; lane < WAVE_LANES; lane++)
        to[lane] = (uint32_t)from[lane];
}

/* The lanes of its VGPRs that the instruction is about to read or write. */
static inline uint64_t lanes_touched(const Step *step)
{
    if (isa_is_matrix(step->inst))
        return all_lanes(step);
    if (!isa_is(step->inst, IGNORES_EXEC) && step->inst->op != OP_v_readfirstlane_b32)
        return step->exec;
    if (isa_unit(step->inst) != UNIT_VALU || isa_row(step->inst)->variant == VARIANT_SCALAR)
        return step->exec;
    return UINT64_C(1) << register_selected_lane(step->wave, step->inst);
}

static inline bool reads_inactive_lanes(const Inst *inst)
{
    return inst->fetch_inactive || inst->op == OP_v_permlane64_b32;
}

/* The lanes that it is about to read, among which inactive ones may serve others. */
static inline uint64_t lanes_read(const Step *step)
{
    return reads_inactive_lanes(step->inst) && step->exec ? all_lanes(step) : lanes_touched(step);
}

/* Whether both of those are always EXEC. */
static inline bool uses_active_lanes(const Inst *inst)
{
    return !isa_is_matrix(inst) && !isa_is(inst, IGNORES_EXEC) &&
           inst->op != OP_v_readfirstlane_b32 && !reads_inactive_lanes(inst);
}

#endif
