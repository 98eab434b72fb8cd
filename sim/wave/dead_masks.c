/*
 * Most carries are never read, and packing one into a mask costs more than the sum. A short search
 * of the code that follows finds them.
 */
#include "sim/wave/liveness.h"
#include "sim/wave/semantics.h"
#include "sim/wave/translate.h"

bool mask_is_dead(const Translator *t, unsigned slot)
{
    RegRange mask = {(uint16_t)slot, (uint8_t)target_mask_dwords(t->target), NO_OPERAND};
    return slot == REG_NULL || (t->kind == BLOCK_LEAN && is_ordinary_mask(t->target, slot) &&
                                !live_ranges(t->engine, t->next_pc, &mask, 1, false));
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
