/* The figures are CLRX's measurements; docs/timing.md has the tables. */
#include "sim/timing/cost.h"

static unsigned conditions_in(const RegRange *ranges, unsigned count)
{
    unsigned conditions = 0;
    for (unsigned i = 0; i < count; i++) {
        unsigned pair = ranges[i].first & ~1u;
        conditions |= ranges[i].first == REG_SCC ? CONDITION_SCC
                      : pair == REG_VCC          ? CONDITION_VCC
                      : pair == REG_EXEC         ? CONDITION_EXEC
                                                 : 0;
    }
    return conditions;
}

static void cost_vector_alu(const Board *board, const Inst *inst, Cost *cost)
{
    const InstRow *row = isa_row(inst);
    bool is_float =
        type_is_float(row->dst[0]) && (row->src[0] == row->dst[0] || row->format == FORMAT_VOP3P);
    bool packed = row->src[0] == TYPE_V2F16 || row->src[0] == TYPE_V2B16;
    cost->operations = (uint8_t)((1 + isa_is(inst, MULTIPLY_ADD)) * (1 + packed));
    cost->flops = is_float ? cost->operations : 0;
    if (row->rate == RATE_QUARTER && isa_is(inst, COMMUTES) && !is_float)
        cost->cycles = board->integer_multiply_cycles;
    cost->delays_scalar = (row->dst[1] == TYPE_MASK && !is_float) ||
                          inst->op == OP_v_readlane_b32 || inst->op == OP_v_readfirstlane_b32;
}

static unsigned vector_memory_cycles(const Inst *inst)
{
    if (isa_is(inst, ATOMIC) && isa_row(inst)->src[SRC_DATA] != isa_row(inst)->dst[0])
        return 32; /* compare and swap */
    return isa_is(inst, STORES) || inst->dst[0].dwords > 1 ? 16 : 8;
}

/* The LDS takes in an address or a dword of data, or gives out a dword, for 32 lanes a cycle. */
static void cost_lds(const Inst *inst, Cost *cost)
{
    unsigned data = inst->src[SRC_DATA].dwords + inst->src[SRC_DATA1].dwords;
    unsigned result = inst->dst[0].dwords == 3 ? 4 : inst->dst[0].dwords;
    unsigned transfers = MAX_OF(1 + data, result);
    cost->cycles = SLOT_CYCLES * transfers;
    cost->lds_cycles = (uint8_t)(inst->op == OP_ds_write_b64 ? 8 : 2 * transfers);
}

static void cost_internal(const Target *target, const Inst *inst, Cost *cost)
{
    enum { SLEEP_CYCLES = 64 };
    if (inst->op == OP_s_nop)
        cost->cycles = SLOT_CYCLES * isa_wait_states(target, inst);
    if (inst->op == OP_s_sleep)
        cost->cycles = MAX_OF(SLEEP_CYCLES * ((unsigned)inst->imm & 127), SLOT_CYCLES);
    if (inst->op == OP_s_waitcnt)
        cost->wait = waitcnt_unpack(target, (unsigned)inst->imm);
}

void cost_of(const Board *board, const Target *target, const Inst *inst, Cost *cost)
{
    static const uint8_t ports[UNIT_COUNT] = {
        [UNIT_SALU] = PORT_SCALAR,   [UNIT_SMEM] = PORT_SCALAR,   [UNIT_VALU] = PORT_VALU,
        [UNIT_VMEM] = PORT_VMEM,     [UNIT_LDS] = PORT_LDS,       [UNIT_EXPORT] = PORT_LDS,
        [UNIT_BRANCH] = PORT_BRANCH, [UNIT_INTERNAL] = PORT_NONE,
    };
    *cost = (Cost){.inst = inst, .port = PORT_NONE, .unit = UNIT_INTERNAL, .cycles = SLOT_CYCLES};
    if (!inst)
        return;
    Effects effects;
    isa_effects(target, inst, &effects);
    cost->unit = (uint8_t)isa_unit(inst);
    cost->port = ports[cost->unit];
    cost->cycles = isa_issue_cycles(&board->target, inst);
    cost->counters = (uint8_t)isa_counters(target, inst);
    cost->changes = (uint8_t)conditions_in(effects.writes, effects.write_count);
    cost->is_special = cost->counters || inst->op == OP_s_waitcnt || inst->op == OP_s_setprio;
    /* A full counter holds up the next instruction that would raise it. */
    for (Counter c = 0; c < WAITCNT_FIELDS; c++)
        cost->wait.count[c] = (uint8_t)(counter_limit(target, c) - (cost->counters >> c & 1));
    switch (cost->unit) {
    case UNIT_VALU: cost_vector_alu(board, inst, cost); break;
    case UNIT_SMEM: cost->cycles = MAX_OF(inst->dst[0].dwords, SLOT_CYCLES); break;
    case UNIT_VMEM: cost->cycles = vector_memory_cycles(inst); break;
    case UNIT_LDS:
    case UNIT_EXPORT: cost_lds(inst, cost); break;
    case UNIT_INTERNAL: cost_internal(target, inst, cost); break;
    case UNIT_BRANCH:
        cost->tests = (uint8_t)conditions_in(effects.reads, effects.read_count);
        if (cost->tests)
            cost->tests |= CONDITION_VCC | CONDITION_EXEC;
        break;
    default: break;
    }
}
