/*
 * Hardly any instruction has a rule of its own here. One that reads undefined bits is run on a
 * spare wave with those bits changed, and the bits of its results that change with them are
 * undefined.
 */
#include "sim/check/shadow.h"

enum { MAX_WRITTEN = 32 }; /* registers, by one ALU instruction */

struct Prober {
    Wave wave;
    unsigned codes[MAX_WRITTEN], count;
    Vreg results[MAX_WRITTEN];
    uint32_t changed[MAX_WRITTEN][WAVE_LANES];
};

/* All undefined bits, then about half, so that two unwritten registers do not cancel out. */
static const uint32_t flips[] = {UINT32_MAX, 0x3c6ef372};

void prober_free(Prober *prober)
{
    free(prober);
}

/* All ones in each of `lanes`. */
static void spread_lanes(uint64_t lanes, uint32_t masks[restrict WAVE_LANES])
{
    if (lanes == UINT64_MAX) {
        memset(masks, 0xff, WAVE_LANES * sizeof *masks);
        return;
    }
#define NIBBLE(n)                                                               \
    {                                                                           \
        0u - ((n)&1), 0u - ((n) >> 1 & 1), 0u - ((n) >> 2 & 1), 0u - ((n) >> 3) \
    }
#define FOUR_NIBBLES(n) NIBBLE(n), NIBBLE((n) + 1), NIBBLE((n) + 2), NIBBLE((n) + 3)
    static const uint32_t nibbles[16][4] = {FOUR_NIBBLES(0), FOUR_NIBBLES(4), FOUR_NIBBLES(8),
                                            FOUR_NIBBLES(12)};
    for (unsigned lane = 0; lane < WAVE_LANES; lane += 4)
        memcpy(&masks[lane], nibbles[lanes >> lane & 15], sizeof nibbles[0]);
}

static uint64_t nonzero_lanes(const uint32_t bits[WAVE_LANES])
{
    uint32_t any = 0, zeros = 0;
    for (unsigned lane = 0; lane < WAVE_LANES; lane++) {
        any |= bits[lane];
        zeros |= !bits[lane];
    }
    uint64_t lanes = zeros ? 0 : UINT64_MAX;
    for (unsigned lane = 0; any && zeros && lane < WAVE_LANES; lane++)
        lanes |= (uint64_t)(bits[lane] != 0) << lane;
    return lanes;
}

static void blend(uint32_t *restrict into, const uint32_t *restrict from, uint64_t lanes)
{
    uint32_t masks[WAVE_LANES];
    spread_lanes(lanes, masks);
    for (unsigned lane = 0; lane < WAVE_LANES; lane++)
        into[lane] = (into[lane] & ~masks[lane]) | (from[lane] & masks[lane]);
}

/* `undefined` is those of `lanes` that have some of `bits`. */
static void set_lanes(Shadow *shadow, unsigned code, uint64_t lanes, uint64_t undefined,
                      const uint32_t *bits, Origin origin)
{
    shadow->some[code] = (shadow->some[code] & ~lanes) | undefined;
    if (!undefined)
        return;
    if (origin.known || !shadow->touched[code])
        shadow->origins[code] = origin;
    if (code_is_vgpr(code)) {
        uint32_t *kept = shadow->vector_bits[code - REG_VGPR];
        if (!shadow->touched[code])
            memset(kept, 0xff, sizeof shadow->vector_bits[0]);
        blend(kept, bits, lanes);
    } else {
        shadow->scalar_bits[code] = bits[0];
    }
    shadow->touched[code] = true;
}

void shadow_set(Shadow *shadow, unsigned code, uint64_t lanes, const uint32_t *bits, Origin origin)
{
    uint64_t undefined = (code_is_vgpr(code) ? nonzero_lanes(bits) : bits[0] != 0) & lanes;
    set_lanes(shadow, code, lanes, undefined, bits, origin);
}

static void flip_vector(uint32_t *restrict words, const Shadow *shadow, unsigned code,
                        uint32_t pattern)
{
    uint32_t masks[WAVE_LANES];
    const uint32_t *bits = shadow->vector_bits[code - REG_VGPR];
    uint32_t untouched = shadow->touched[code] ? 0 : UINT32_MAX;
    spread_lanes(shadow->some[code], masks);
    for (unsigned lane = 0; lane < WAVE_LANES; lane++)
        masks[lane] &= (bits[lane] | untouched) & pattern;
    for (unsigned lane = 0; lane < WAVE_LANES; lane++)
        words[lane] ^= masks[lane];
}

/* Flips the undefined bits that are set in `pattern`, which is turned so that registers differ. */
static void load_range(Wave *probe, const Wave *wave, const Shadow *shadow, RegRange range,
                       uint32_t pattern)
{
    for (unsigned code = range.first; code < range.first + range.count; code++) {
        uint32_t turned = pattern << code % 32 | pattern >> (32 - code % 32) % 32;
        if (code == REG_SCC) {
            probe->scc = wave->scc ^ (shadow_bits(shadow, code, 0) & turned & 1);
        } else if (!code_is_vgpr(code)) {
            unsigned slot = wave_slot_of(wave, code);
            probe->sgpr[slot] = wave->sgpr[slot] ^ (shadow_bits(shadow, code, 0) & turned);
        } else {
            probe->vgpr[code - REG_VGPR] = wave->vgpr[code - REG_VGPR];
            if (pattern && shadow->some[code])
                flip_vector(probe->vgpr[code - REG_VGPR].u32, shadow, code, turned);
        }
    }
}

static void add_changes(uint32_t *restrict changed, const uint32_t *restrict a,
                        const uint32_t *restrict b)
{
    for (unsigned lane = 0; lane < WAVE_LANES; lane++)
        changed[lane] |= a[lane] ^ b[lane];
}

/* The first probe must flip nothing. Returns where the wave would go next. */
static uint64_t run_probe(const Watch *watch, const Shadow *shadow, Prober *prober,
                          uint32_t pattern)
{
    const Wave *wave = watch->step->wave;
    const Effects *effects = watch->effects;
    Wave *probe = &prober->wave;
    if (!pattern)
        memcpy(probe, wave, offsetof(Wave, temporary));
    probe->pc = wave->pc;
    probe->mode = wave->mode;
    for (unsigned i = 0; i < effects->read_count; i++)
        load_range(probe, wave, shadow, effects->reads[i], pattern);
    for (unsigned i = 0; effects->merges && i < effects->write_count; i++)
        load_range(probe, wave, shadow, effects->writes[i], pattern);
    wave_step(group_slot(watch->step->group)->worker->engine, probe);

    for (unsigned i = 0; i < prober->count; i++) {
        unsigned code = prober->codes[i];
        if (!code_is_vgpr(code)) {
            uint32_t word = register_read(probe, code, 0);
            prober->changed[i][0] =
                pattern ? prober->changed[i][0] | (word ^ prober->results[i].u32[0]) : 0;
            if (!pattern)
                prober->results[i].u32[0] = word;
        } else if (pattern) {
            add_changes(prober->changed[i], probe->vgpr[code - REG_VGPR].u32,
                        prober->results[i].u32);
        } else {
            prober->results[i] = probe->vgpr[code - REG_VGPR];
            memset(prober->changed[i], 0, sizeof prober->changed[i]);
        }
    }
    return probe->pc;
}

/* The lanes in which a source of a plain comparison has undefined bits that count. */
static uint64_t undefined_comparisons(const Watch *watch, const Shadow *shadow)
{
    const Inst *inst = watch->step->inst;
    bool vector = isa_row(inst)->format == FORMAT_VOPC;
    if (inst->form == FORM_SDWA || inst->form == FORM_DPP ||
        !(vector || isa_is(inst, COMPARES) || isa_row(inst)->relations))
        return 0;
    uint64_t lanes = 0;
    for (unsigned i = 0; i < watch->effects->read_count; i++) {
        RegRange range = watch->effects->reads[i];
        if (range.operand == NO_OPERAND)
            continue;
        OperandType type = inst->src[range.operand - MAX_DSTS].type;
        uint32_t counted = type == TYPE_B16 || type == TYPE_F16 ? 0xffff : UINT32_MAX;
        if (code_is_vgpr(range.first) &&
            isa_half_used(watch->facts->target, inst, range.operand) == USES_HIGH_HALF)
            counted <<= 16;
        /* Only a value with no defined bit, since those that are defined may settle the matter. */
        uint64_t wholly = UINT64_MAX;
        for (unsigned code = range.first; code < range.first + range.count; code++)
            for (unsigned lane = 0; lane < WAVE_LANES; lane++)
                if (~shadow_bits(shadow, code, code_is_vgpr(code) ? lane : 0) & counted)
                    wholly &= ~(UINT64_C(1) << lane);
        lanes |= wholly;
    }
    return lanes & (vector ? watch->step->exec : 1);
}

/* The first register among `ranges` that has undefined bits in `lanes`; NO_REGISTER if none. */
static unsigned first_undefined(const Shadow *shadow, const RegRange *ranges, unsigned count,
                                uint64_t lanes)
{
    for (unsigned i = 0; i < count; i++)
        for (unsigned code = ranges[i].first; code < ranges[i].first + ranges[i].count; code++)
            if (shadow->some[code] & (code_is_vgpr(code) ? lanes : 1))
                return code;
    return NO_REGISTER;
}

static void list_results(const Effects *effects, Prober *prober)
{
    prober->count = 0;
    for (unsigned i = 0; i < effects->write_count; i++)
        for (unsigned k = 0; k < effects->writes[i].count && prober->count < MAX_WRITTEN; k++)
            prober->codes[prober->count++] = effects->writes[i].first + k;
}

/* Changing a few bits seldom changes an equality, so comparisons are not left to the probes. */
static void add_comparisons(const Watch *watch, const Shadow *shadow, Prober *prober)
{
    uint64_t lanes = undefined_comparisons(watch, shadow);
    for (unsigned i = 0; lanes && i < prober->count; i++)
        prober->changed[i][0] |= (uint32_t)(lanes >> 32 * (i % 2));
}

static bool has_whole_bytes(const uint32_t bits[WAVE_LANES], uint64_t lanes)
{
    FOR_EACH_BIT(lane, lanes)
        if ((bits[lane] & 0x01010101) * 0xff != bits[lane])
            return false;
    return true;
}

/* Whether it does no more to the bits than a copy of a struct or a store to a bit-field may. */
static bool only_moves(const Watch *watch, Opcode op, const Prober *prober, unsigned result)
{
    switch (op) {
    case OP_s_mov_b32:
    case OP_s_mov_b64:
    case OP_s_cselect_b32:
    case OP_s_cselect_b64:
    case OP_s_and_b32:
    case OP_s_or_b32:
    case OP_s_pack_ll_b32_b16:
    case OP_s_pack_lh_b32_b16:
    case OP_s_pack_hl_b32_b16:
    case OP_s_pack_hh_b32_b16:
    case OP_v_mov_b16:
    case OP_v_swap_b16:
    case OP_v_cndmask_b16:
    case OP_v_and_b16:
    case OP_v_or_b16:
    case OP_v_permlane16_b32:
    case OP_v_permlanex16_b32:
    case OP_v_permlane64_b32:
    case OP_v_mov_b32:
    case OP_v_mov_b64:
    case OP_v_pk_mov_b32:
    case OP_v_accvgpr_read_b32:
    case OP_v_accvgpr_write_b32:
    case OP_v_accvgpr_mov_b32:
    case OP_v_swap_b32:
    case OP_v_cndmask_b32:
    case OP_v_readlane_b32:
    case OP_v_readfirstlane_b32:
    case OP_v_writelane_b32:
    case OP_v_and_b32:
    case OP_v_or_b32:
    case OP_v_or3_b32:
    case OP_v_and_or_b32:
    case OP_v_bfi_b32:
    case OP_v_perm_b32:
    case OP_v_pack_b32_f16:
    case OP_v_alignbyte_b32: return true;
    case OP_s_lshl_b32:
    case OP_s_lshr_b32:
    case OP_s_bfe_u32:
    case OP_v_lshlrev_b16:
    case OP_v_lshrrev_b16:
    case OP_v_lshlrev_b32:
    case OP_v_lshrrev_b32:
    case OP_v_lshlrev_b64:
    case OP_v_lshrrev_b64:
    case OP_v_lshl_or_b32:
    case OP_v_alignbit_b32:
    case OP_v_bfe_u32:
        return has_whole_bytes(prober->changed[result],
                               code_is_vgpr(prober->codes[result]) ? watch->step->exec : 1);
    default: return false;
    }
}

/* Each operation of a VOPD has its own sources. */
static Origin origin_of_dual(const Watch *watch, const Shadow *shadow, const Prober *prober,
                             unsigned which)
{
    Inst part = isa_dual_part(watch->step->inst, which);
    Effects effects;
    isa_effects(watch->facts->target, &part, &effects);
    unsigned source = first_undefined(shadow, effects.reads, effects.read_count, watch->step->exec);
    if (source == NO_REGISTER)
        return (Origin){0};
    Origin origin = shadow_origin(shadow, source, watch->step);
    origin.computed |= !only_moves(watch, part.op, prober, which);
    return origin;
}

/*
 * Compilers make a 32-bit multiply-add of this one, and leave the high half of the addend unset.
 * That is too common to probe, and spoils just the high half of the result, and the carry.
 */
static bool follow_narrow_mad(const Watch *watch, Shadow *shadow, unsigned source)
{
    const Step *step = watch->step;
    const Inst *inst = step->inst;
    const Effects *effects = watch->effects;
    /* It is the first source with undefined bits, and only EXEC is read after it. */
    if (inst->op != OP_v_mad_u64_u32 || inst->clamp || effects != &watch->facts->effects ||
        !code_is_vgpr(source) || source != inst->src[2].code + 1u || source == inst->src[0].code ||
        source == inst->src[1].code || shadow->some[source - 1] & step->exec ||
        inst->dst[1].code / 2 == REG_EXEC / 2)
        return false;
    Origin origin = shadow_origin(shadow, source, step);
    uint64_t lanes = shadow->some[source] & step->exec;
    unsigned low = inst->dst[0].code, carry = inst->dst[1].code;
    uint32_t bits[WAVE_LANES];
    origin.computed = true;
    /* A carry takes an undefined bit to all those above it. */
    uint32_t untouched = shadow->touched[source] ? 0 : UINT32_MAX;
    for (unsigned lane = 0; lane < WAVE_LANES; lane++) {
        uint32_t undefined = shadow->vector_bits[source - REG_VGPR][lane] | untouched;
        bits[lane] = undefined | (0u - undefined);
    }
    shadow_define(shadow, low, step->exec);
    set_lanes(shadow, low + 1, step->exec, lanes, bits, origin);
    for (unsigned i = 0; carry != REG_NULL && i < inst->dst[1].dwords; i++)
        shadow_set(shadow, carry + i, 1, &(uint32_t){(uint32_t)(lanes >> 32 * i)}, origin);
    return true;
}

bool shadow_follow(const Watch *watch, Shadow *shadow, Prober **spare, Origin *origin, int *lane)
{
    const Effects *effects = watch->effects;
    uint64_t lanes = lanes_touched(watch->step);
    unsigned source =
        first_undefined(shadow, effects->reads, effects->read_count, lanes_read(watch->step));
    bool only_keeps = source == NO_REGISTER;
    if (only_keeps && effects->merges && watch->step->inst->op != OP_v_writelane_b32)
        source = first_undefined(shadow, effects->writes, effects->write_count, lanes);
    if (source == NO_REGISTER) {
        for (const RegRange *range = effects->writes;
             range < effects->writes + effects->write_count; range++)
            for (unsigned code = range->first; code < range->first + range->count; code++)
                shadow_define(shadow, code, code_is_vgpr(code) ? lanes : 1);
        return false;
    }

    if (follow_narrow_mad(watch, shadow, source))
        return false;

    if (!*spare) {
        *spare = aligned_alloc(_Alignof(Prober), sizeof(Prober));
        if (!*spare)
            out_of_memory();
        memset(*spare, 0, sizeof(Prober));
    }
    Prober *prober = *spare;
    *origin = shadow_origin(shadow, source, watch->step);
    *lane = NO_LANE;
    list_results(effects, prober);
    uint64_t next = run_probe(watch, shadow, prober, 0);
    bool steers = false;
    for (size_t i = 0; i < COUNT_OF(flips); i++)
        steers |= run_probe(watch, shadow, prober, flips[i]) != next;
    add_comparisons(watch, shadow, prober);
    Opcode op = watch->step->inst->op;
    origin->computed |= !only_keeps && !only_moves(watch, op, prober, 0);
    Origin origins[MAX_DSTS] = {*origin, *origin};
    for (unsigned i = 0; op == OP_v_dual && i < MAX_DSTS; i++)
        origins[i] = origin_of_dual(watch, shadow, prober, i);

    for (unsigned i = 0; i < prober->count; i++) {
        unsigned code = prober->codes[i];
        const uint32_t *changed = prober->changed[i];
        if (code - REG_EXEC < target_mask_dwords(watch->facts->target)) {
            if (changed[0] && !steers)
                *lane = __builtin_ctz(changed[0]) + (code == REG_EXEC ? 0 : 32);
            steers |= changed[0] != 0;
            continue;
        }
        shadow_set(shadow, code, code_is_vgpr(code) ? lanes : 1, changed, origins[i % MAX_DSTS]);
    }
    /* One fault is one finding: the branch that follows is not reported too. */
    for (unsigned i = 0; steers && i < prober->count; i++)
        shadow_define(shadow, prober->codes[i], UINT64_MAX);
    return steers;
}
