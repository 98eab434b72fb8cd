#include "isa/counters.h"

#include "isa/effects.h"

Queue isa_queue(const Inst *inst)
{
    switch (isa_unit(inst)) {
    case UNIT_SMEM: return QUEUE_SMEM;
    case UNIT_VMEM: return isa_row(inst)->format == FORMAT_FLAT ? QUEUE_FLAT : QUEUE_VMEM;
    case UNIT_LDS: return inst->op == OP_ds_nop ? QUEUE_NONE : QUEUE_LDS;
    case UNIT_EXPORT: return inst->gds ? QUEUE_GDS : QUEUE_EXPORT;
    default: return isa_row(inst)->immediate == IMM_SENDMSG ? QUEUE_MESSAGE : QUEUE_NONE;
    }
}

enum {
    VM = 1 << COUNTER_VM,
    EXP = 1 << COUNTER_EXP,
    LGKM = 1 << COUNTER_LGKM,
    STORE = 1 << COUNTER_STORE,
    KM = 1 << COUNTER_KM,
};

static unsigned vector_memory_counters(const Target *target, const Inst *inst)
{
    if (!target_has(target, FEATURE_VSCNT))
        return target_has(target, FEATURE_STORE_EXPCNT) && isa_is(inst, STORES) ? VM | EXP : VM;
    return isa_is(inst, STORES) && !inst->dst[0].dwords ? STORE : VM;
}

unsigned isa_counters(const Target *target, const Inst *inst)
{
    switch (isa_queue(inst)) {
    case QUEUE_NONE: return 0;
    case QUEUE_VMEM: return vector_memory_counters(target, inst);
    case QUEUE_FLAT: return vector_memory_counters(target, inst) | LGKM;
    case QUEUE_LDS: return LGKM;
    case QUEUE_GDS: return LGKM | EXP;
    case QUEUE_EXPORT: return EXP;
    default: return target_has(target, FEATURE_SPLIT_COUNTERS) ? KM : LGKM;
    }
}

const char *counter_name(Counter counter)
{
    static const char *const names[COUNTER_KINDS] = {[COUNTER_VM] = "vmcnt",
                                                     [COUNTER_EXP] = "expcnt",
                                                     [COUNTER_LGKM] = "lgkmcnt",
                                                     [COUNTER_STORE] = "vscnt",
                                                     [COUNTER_KM] = "kmcnt"};
    return names[counter];
}

static unsigned counter_bits(const Target *target, Counter counter)
{
    switch (counter) {
    case COUNTER_EXP: return 3;
    case COUNTER_KM: return 5;
    case COUNTER_LGKM: return target_has(target, FEATURE_VSCNT) ? 6 : 4;
    default: return target->family->vmcnt_bits;
    }
}

unsigned counter_limit(const Target *target, Counter counter)
{
    return (unsigned)low_bits(counter_bits(target, counter));
}

/* Where the fields of s_waitcnt start. A vmcnt at the bottom has its high bits at the top. */
static unsigned field_position(const Target *target, Counter counter)
{
    static const uint8_t positions[2][WAITCNT_FIELDS] = {
        {[COUNTER_VM] = 0, [COUNTER_EXP] = 4, [COUNTER_LGKM] = 8},
        {[COUNTER_VM] = 10, [COUNTER_EXP] = 0, [COUNTER_LGKM] = 4}};
    return positions[target_has(target, FEATURE_VMCNT_AT_TOP)][counter];
}

enum { VMCNT_LOW_BITS = 4, VMCNT_HIGH_AT = 14 };

static unsigned field_width(const Target *target, Counter counter)
{
    bool is_divided = counter == COUNTER_VM && !target_has(target, FEATURE_VMCNT_AT_TOP);
    return is_divided ? VMCNT_LOW_BITS : counter_bits(target, counter);
}

Waitcnt waitcnt_unpack(const Target *target, unsigned imm)
{
    Waitcnt wait = WAIT_FOR_NOTHING;
    for (unsigned c = 0; c < WAITCNT_FIELDS; c++) {
        unsigned width = field_width(target, c), high = imm >> VMCNT_HIGH_AT;
        uint64_t count = (imm >> field_position(target, c) & low_bits(width)) | high << width;
        wait.count[c] = (uint8_t)(count & counter_limit(target, c));
    }
    return wait;
}

unsigned waitcnt_pack(const Target *target, Waitcnt wait)
{
    unsigned imm = 0;
    for (unsigned c = 0; c < WAITCNT_FIELDS; c++) {
        unsigned count = MIN_OF(wait.count[c], counter_limit(target, c));
        unsigned width = field_width(target, c);
        imm |= (count & (unsigned)low_bits(width)) << field_position(target, c) |
               count >> width << VMCNT_HIGH_AT;
    }
    return imm;
}
