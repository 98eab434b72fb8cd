#include "isa/counters.h"

#include "isa/effects.h"
#include "isa/hwreg.h"

/* Besides messages, these are answered from outside the wave. */
static bool asks_barrier(const Inst *inst)
{
    return inst->op == OP_s_barrier_signal_isfirst || inst->op == OP_s_get_barrier_state;
}

Queue isa_queue(const Inst *inst)
{
    switch (isa_unit(inst)) {
    case UNIT_SMEM: return QUEUE_SMEM;
    case UNIT_VMEM: return isa_row(inst)->format == FORMAT_FLAT ? QUEUE_FLAT : QUEUE_VMEM;
    case UNIT_LDS: return inst->op == OP_ds_nop ? QUEUE_NONE : QUEUE_LDS;
    case UNIT_EXPORT: return inst->gds ? QUEUE_GDS : QUEUE_EXPORT;
    default:
        return isa_row(inst)->immediate == IMM_SENDMSG || asks_barrier(inst) ? QUEUE_MESSAGE
                                                                             : QUEUE_NONE;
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
    switch (inst->op) {
    case OP_buffer_gl0_inv:
    case OP_buffer_gl1_inv: return 0;
    case OP_global_wb:
    case OP_global_wbinv: return STORE;
    default: return isa_is(inst, STORES) && !inst->dst[0].dwords ? STORE : VM;
    }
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

/* The instructions that wait for one counter, or for that and dscnt. */
static const struct {
    uint16_t op;
    uint8_t counter;
    bool with_lds;
} single_waits[] = {
    {OP_s_wait_loadcnt_dscnt, COUNTER_VM, true}, {OP_s_wait_storecnt_dscnt, COUNTER_STORE, true},
    {OP_s_wait_loadcnt, COUNTER_VM, false},      {OP_s_wait_storecnt, COUNTER_STORE, false},
    {OP_s_wait_dscnt, COUNTER_LGKM, false},      {OP_s_wait_kmcnt, COUNTER_KM, false},
    {OP_s_wait_expcnt, COUNTER_EXP, false},      {OP_s_waitcnt_vscnt, COUNTER_STORE, false},
    {OP_s_waitcnt_vmcnt, COUNTER_VM, false},     {OP_s_waitcnt_lgkmcnt, COUNTER_LGKM, false},
    {OP_s_waitcnt_expcnt, COUNTER_EXP, false},
};
enum { PAIRED_COUNT_AT = 8 };

bool isa_waits(const Target *target, const Inst *inst, Waitcnt *wait)
{
    unsigned imm = (unsigned)inst->imm;
    *wait = WAIT_FOR_NOTHING;
    /* The manual of gfx12 makes s_waitcnt wait for everything, whatever its operand. */
    if (inst->op == OP_s_wait_idle ||
        (inst->op == OP_s_waitcnt && target_has(target, FEATURE_SPLIT_COUNTERS))) {
        *wait = (Waitcnt){{0}};
        return true;
    }
    if (inst->op == OP_s_waitcnt) {
        *wait = waitcnt_unpack(target, imm);
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(single_waits); i++) {
        Counter counter = single_waits[i].counter;
        if (single_waits[i].op != inst->op)
            continue;
        if (single_waits[i].with_lds) {
            wait->count[COUNTER_LGKM] = (uint8_t)(imm & counter_limit(target, COUNTER_LGKM));
            imm >>= PAIRED_COUNT_AT;
        }
        wait->count[counter] = (uint8_t)(imm & counter_limit(target, counter));
        return true;
    }
    return false;
}

static Inst make_wait(const Target *target, Opcode op, unsigned imm)
{
    Inst inst = isa_make(op, FORM_PLAIN);
    inst.imm = (int32_t)imm;
    if (inst.src[0].dwords)
        inst.src[0].code = REG_NULL;
    isa_complete(target, &inst);
    return inst;
}

unsigned wait_instructions(const Target *target, Waitcnt wait, Inst insts[COUNTER_KINDS])
{
    unsigned wanted = 0, count = 0;
    for (Counter c = 0; c < COUNTER_KINDS; c++)
        wanted |= (unsigned)(wait.count[c] < counter_limit(target, c)) << c;
    if (wanted & (VM | EXP | LGKM) && !target_has(target, FEATURE_SPLIT_COUNTERS)) {
        insts[count++] = make_wait(target, OP_s_waitcnt, waitcnt_pack(target, wait));
        wanted &= STORE;
    }
    for (size_t i = 0; wanted && i < COUNT_OF(single_waits); i++) {
        unsigned served = 1u << single_waits[i].counter | (single_waits[i].with_lds ? LGKM : 0);
        unsigned imm = wait.count[single_waits[i].counter];
        if (served & ~wanted || !isa_available(target, single_waits[i].op))
            continue;
        if (single_waits[i].with_lds)
            imm = imm << PAIRED_COUNT_AT | wait.count[COUNTER_LGKM];
        insts[count++] = make_wait(target, single_waits[i].op, imm);
        wanted &= ~served;
    }
    return count;
}

bool isa_deallocates_vgprs(const Target *target, const Inst *inst)
{
    return inst->op == OP_s_sendmsg && (uint8_t)inst->imm == MSG_DEALLOC_VGPRS &&
           target_has(target, FEATURE_DEALLOC_VGPRS);
}
