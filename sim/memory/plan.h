/* What a memory instruction does, worked out once from its row. */
#ifndef SIM_MEMORY_PLAN_H
#define SIM_MEMORY_PLAN_H

#include "sim/machine/wavefront.h"
#include "sim/memory/atomic.h"
#include "sim/memory/port.h"

typedef struct MemoryPlan MemoryPlan;

/* Carries out an instruction in full. False after port_fault. */
typedef bool Executor(Wave *wave, const MemoryPlan *plan);

struct MemoryPlan {
    Executor *execute;
    const Inst *inst;
    const Target *target;
    AccessKind kind;
    AtomicOp atomic;
    unsigned bytes;         /* of one lane's access; of each half for TWO_OFFSETS */
    unsigned components;    /* FORMATTED */
    unsigned element_bits;  /* of a load that transposes */
    unsigned earlier_bytes; /* for one dword of a block, of those before it */
    uint32_t offsets[2];    /* DS, in bytes */
    bool two_accesses; /* TWO_OFFSETS, unless it writes and they are equal: then only the first is
                          made */

    /* Data narrower than a register */
    bool sign_extends;
    unsigned shift;      /* 16 if it is in the high half */
    uint32_t field_mask; /* the bits that a load sets from memory */
    uint32_t keep_mask;  /* those that it leaves alone */
};

/* False if the instruction's row has no ACCESS columns. */
bool plan_make(const Target *target, const Inst *inst, MemoryPlan *plan);

Executor execute_scalar, execute_scalar_buffer, execute_scalar_scratch, execute_clock;
Executor execute_cache_control, execute_buffer, execute_flat, execute_global, execute_scratch;
Executor execute_ds, execute_ds_transpose, execute_ds_src2, execute_ds_addtid, execute_ds_counter;
Executor execute_block, execute_wave_id, execute_gs_register;
Executor execute_permute, execute_gws, execute_ordered_count;

/* For an atomic in the LDS or the GDS, or else in other memory. */
FloatRules plan_float_rules(const MemoryPlan *plan, const Wave *wave, bool in_data_share);

/* The first VGPR of an operand. */
static inline Vreg *operand_vgprs(Wave *wave, Operand operand)
{
    return &wave->vgpr[operand.code - REG_VGPR];
}

/* The address in SRC_BASE; 0 if there is none. */
static inline uint64_t scalar_base_address(const Wave *wave, const Inst *inst)
{
    Operand base = inst->src[SRC_BASE];
    return base.dwords && base.code != REG_NULL ? wave_pair(wave, base.code) : 0;
}

/* The value of SRC_OFFSET; 0 if there is none. */
uint32_t scalar_offset(const Wave *wave, const Inst *inst);

/* What is kept of each of the base and offsets of a scalar access, before they are added. */
static inline uint64_t scalar_part_mask(const Target *target)
{
    return target_has(target, FEATURE_SCALAR_PARTS_ALIGNED) ? ~UINT64_C(3) : UINT64_MAX;
}

/* Where FLAT_SCRATCH says that the wave's block is, relative to where it really is. */
static inline uint64_t flat_scratch_position(const Wave *wave, const Target *target)
{
    unsigned code = REG_FLAT_SCRATCH;
    uint64_t address = target_has(target, FEATURE_FLAT_SCRATCH_IS_POINTER)
                           ? wave_pair(wave, code)
                           : ADDRESS_SCRATCH + ((uint64_t)(wave->sgpr[code + 1] & 0xffffff) << 8);
    return address - wave->port->scratch_address;
}

/* Whether a DS instruction's first data is what it compares, and its second what it stores. */
static inline bool plan_has_new_value_last(const MemoryPlan *plan)
{
    return plan->kind == ACCESS_ATOMIC && atomic_compares(plan->atomic) &&
           !isa_is(plan->inst, REVERSED);
}

/* A register's value after a load of one or two bytes. */
static inline uint32_t plan_merge(const MemoryPlan *plan, uint32_t old, uint32_t extended)
{
    return (old & plan->keep_mask) | (extended << plan->shift & plan->field_mask);
}

/* There are no caches to invalidate, but the host must not move later loads up. */
static inline void order_after_load(void)
{
#ifndef __SANITIZE_THREAD__
    atomic_thread_fence(memory_order_acquire);
#endif
}

/* Orders earlier accesses before a store, as a GPU's wait would, on hosts that reorder them. */
static inline void order_before_store(void)
{
#ifndef __SANITIZE_THREAD__
    atomic_thread_fence(memory_order_release);
#endif
}

#endif
