/*
 * Most carries are never read, and packing one into a mask costs more than the sum. A short search
 * of the code that follows finds them.
 */
#include "sim/wave/semantics.h"
#include "sim/wave/translate.h"

enum { SEARCH_LIMIT = 96 /* instructions */ };

typedef struct {
    Engine *engine;
    RegRange mask;
    uint64_t visited[SEARCH_LIMIT];
    unsigned count;
} Search;

/* These reach SGPRs that they do not name, or may keep later instructions from running. */
static bool is_opaque(const Inst *inst)
{
    return inst->op == OP_s_movrels_b32 || inst->op == OP_s_movrels_b64 ||
           inst->op == OP_s_movreld_b32 || inst->op == OP_s_movreld_b64 ||
           inst->op == OP_s_movrelsd_2_b32 || inst->op == OP_s_setvskip ||
           inst->op == OP_s_setreg_b32 || inst->op == OP_s_setreg_imm32_b32 ||
           inst->op == OP_s_cbranch_i_fork;
}

typedef enum { IGNORES, MAY_READ, OVERWRITES } Use;

static Use use_by(const Search *search, const Inst *inst)
{
    if (!inst || is_opaque(inst))
        return MAY_READ;
    Effects effects;
    isa_effects(&search->engine->target, inst, &effects);
    for (unsigned i = 0; i < effects.read_count; i++)
        if (ranges_overlap(effects.reads[i], search->mask))
            return MAY_READ;
    for (unsigned i = 0; i < effects.write_count && !isa_is(inst, READS_DST); i++) {
        RegRange write = effects.writes[i];
        if (write.first <= search->mask.first &&
            write.first + write.count >= search->mask.first + search->mask.count)
            return OVERWRITES;
    }
    return IGNORES;
}

static bool is_dead_from(Search *search, uint64_t pc)
{
    for (;;) {
        for (unsigned i = 0; i < search->count; i++)
            if (search->visited[i] == pc)
                return true;
        if (search->count == SEARCH_LIMIT)
            return false;
        search->visited[search->count++] = pc;
        const Inst *inst = engine_inst(search->engine, pc);
        Use use = use_by(search, inst);
        if (use != IGNORES)
            return use == OVERWRITES;
        Flow flow = isa_flow(inst);
        if (flow != FLOW_NEXT && flow != FLOW_JUMP && flow != FLOW_CONDITIONAL)
            return flow == FLOW_END;
        if (flow == FLOW_CONDITIONAL && !is_dead_from(search, isa_branch_target(inst, pc)))
            return false;
        pc = flow == FLOW_JUMP ? isa_branch_target(inst, pc) : pc + inst->size;
    }
}

bool mask_is_dead(const Translator *t, unsigned slot)
{
    unsigned dwords = target_mask_dwords(t->target);
    Search search = {.engine = t->engine, .mask = {(uint16_t)slot, (uint8_t)dwords, NO_OPERAND}};
    bool ordinary = slot == SLOT_VCC || slot + dwords <= target_sgprs(t->target);
    return slot == REG_NULL ||
           (t->kind == BLOCK_LEAN && ordinary && is_dead_from(&search, t->next_pc));
}

/* 1 if the first source is scalar, 0 if neither is, and -1 if the operation is not this one. */
static int variant_of(const Translator *t, const Op *op, unsigned id)
{
    const Semantics *semantics = find_semantics(t->engine, id);
    return op->run == semantics->run[0] ? 0 : op->run == semantics->run[1] ? 1 : -1;
}

void fuse_carry_chain(Translator *t)
{
    static const struct {
        unsigned low, high, fused;
    } chains[] = {
        {OP_v_add_co_u32, OP_addc_unflagged, OP_add_64},
        {OP_v_sub_co_u32, OP_v_subb_co_u32, OP_subtract_64},
    };
    /* In a wave32 a move stands between the two, which takes the carry to its register. */
    size_t span = is_wave32(t) ? 3 : 2;
    if (t->engine->draft.count < span)
        return;
    Op *high = &VEC_LAST(&t->engine->draft), *low = high + 1 - span;
    if (span == 3 && (low->sdst != SLOT_WIDE_MASK || low[1].inst != low->inst ||
                      low[1].src[0].at != SLOT_WIDE_MASK))
        return;
    unsigned carry = span == 3 ? low[1].dst : low->sdst;
    for (size_t i = 0; i < COUNT_OF(chains); i++) {
        int first = variant_of(t, low, chains[i].low), second = variant_of(t, high, chains[i].high);
        if (first < 0 || second < 0 || high->aux != carry)
            continue;
        Handler *fused = find_semantics(t->engine, chains[i].fused)->run[first | second << 1];
        bool reads_carry_as_data = second && high->src[0].at - carry < 2;
        if (!fused || reads_carry_as_data ||
            (carry != t->inst->dst[1].code && !mask_is_dead(t, carry)))
            return;
        low->run = fused;
        low[1] = *high;
        t->engine->draft.count -= span - 2;
        return;
    }
}
