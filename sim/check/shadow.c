/*
 * No instruction has a rule of its own here. One that reads undefined bits is run on a spare wave
 * with those bits changed, and the bits of its results that change with them are undefined.
 */
#include "sim/check/shadow.h"

#include "core/random.h"

enum { MAX_WRITTEN = 12 }; /* registers, by one ALU instruction */

struct Prober {
    Wave wave;
    unsigned codes[MAX_WRITTEN], count;
    uint32_t results[MAX_WRITTEN][WAVE_LANES], changed[MAX_WRITTEN][WAVE_LANES];
};

typedef enum { FLIP_NONE, FLIP_ALL, FLIP_SOME, FLIP_KINDS } Flip;

void prober_free(Prober *prober)
{
    free(prober);
}

static uint32_t *words_of(Wave *wave, unsigned code)
{
    return code_is_vgpr(code) ? wave->vgpr[code - REG_VGPR].u32
           : code == REG_SCC  ? &wave->scc
                              : &wave->sgpr[code];
}

static void load_range(Wave *probe, const Wave *wave, const Shadow *shadow, RegRange range,
                       Flip flip)
{
    for (unsigned code = range.first; code < range.first + range.count; code++) {
        uint32_t *words = words_of(probe, code);
        if (code_is_vgpr(code))
            probe->vgpr[code - REG_VGPR] = wave->vgpr[code - REG_VGPR];
        else
            *words = register_read(wave, code, 0);
        uint32_t pattern = flip == FLIP_ALL ? UINT32_MAX : (uint32_t)mix_bits(code + 1);
        FOR_EACH_BIT(lane, flip == FLIP_NONE ? 0 : shadow->some[code])
            words[lane] ^=
                shadow_bits(shadow, code, lane) & pattern & (code == REG_SCC ? 1 : UINT32_MAX);
    }
}

/* Returns where the wave would go next. */
static uint64_t run_probe(const Watch *watch, const Shadow *shadow, Prober *prober, Flip flip)
{
    const Wave *wave = watch->step->wave;
    const Effects *effects = watch->effects;
    Wave *probe = &prober->wave;
    memcpy(probe, wave, offsetof(Wave, temporary));
    for (unsigned i = 0; i < effects->read_count; i++)
        load_range(probe, wave, shadow, effects->reads[i], flip);
    for (unsigned i = 0; i < effects->write_count; i++)
        load_range(probe, wave, shadow, effects->writes[i], flip);
    wave_step(group_seat(watch->step->group)->worker->engine, probe);

    for (unsigned i = 0; i < prober->count; i++) {
        const uint32_t *words = words_of(probe, prober->codes[i]);
        size_t lanes = lanes_of(prober->codes[i]);
        if (flip == FLIP_NONE) {
            memcpy(prober->results[i], words, lanes * sizeof *words);
            memset(prober->changed[i], 0, lanes * sizeof *words);
        }
        for (size_t lane = 0; flip != FLIP_NONE && lane < lanes; lane++)
            prober->changed[i][lane] |= words[lane] ^ prober->results[i][lane];
    }
    return probe->pc;
}

/* The lanes in which a source of a plain comparison has undefined bits that count. */
static uint64_t undefined_comparisons(const Watch *watch, const Shadow *shadow)
{
    const Inst *inst = watch->step->inst;
    const char *name = isa_row(inst)->name;
    bool vector = isa_row(inst)->format == FORMAT_VOPC;
    if (inst->form == FORM_SDWA || inst->form == FORM_DPP ||
        !(vector || starts_with(name, "s_cmp")))
        return 0;
    uint64_t lanes = 0;
    for (unsigned i = 0; i < watch->effects->read_count; i++) {
        RegRange range = watch->effects->reads[i];
        if (range.operand == NO_OPERAND)
            continue;
        OperandType type = inst->src[range.operand - MAX_DSTS].type;
        uint32_t counted = type == TYPE_B16 || type == TYPE_F16 ? 0xffff : UINT32_MAX;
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

/* The first register among `ranges` that has undefined bits in `lanes`; REG_CODE_COUNT if none. */
static unsigned first_undefined(const Shadow *shadow, const RegRange *ranges, unsigned count,
                                uint64_t lanes)
{
    for (unsigned i = 0; i < count; i++)
        for (unsigned code = ranges[i].first; code < ranges[i].first + ranges[i].count; code++)
            if (shadow->some[code] & (code_is_vgpr(code) ? lanes : 1))
                return code;
    return REG_CODE_COUNT;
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

bool shadow_follow(const Watch *watch, Shadow *shadow, Prober **spare, Origin *origin, int *lane)
{
    const Effects *effects = watch->effects;
    uint64_t lanes = lanes_touched(watch->step);
    unsigned source = first_undefined(shadow, effects->reads, effects->read_count, lanes);
    if (source == REG_CODE_COUNT && effects->merges && watch->step->inst->op != OP_v_writelane_b32)
        source = first_undefined(shadow, effects->writes, effects->write_count, lanes);
    if (source == REG_CODE_COUNT) {
        for (const RegRange *range = effects->writes;
             range < effects->writes + effects->write_count; range++)
            for (unsigned code = range->first; code < range->first + range->count; code++)
                shadow_define(shadow, code, code_is_vgpr(code) ? lanes : 1);
        return false;
    }

    if (!*spare) {
        *spare = aligned_alloc(_Alignof(Prober), sizeof(Prober));
        if (!*spare)
            abort();
        memset(*spare, 0, sizeof(Prober));
    }
    Prober *prober = *spare;
    *origin = shadow_origin(shadow, source, watch->step);
    *lane = NO_LANE;
    list_results(effects, prober);
    uint64_t next = run_probe(watch, shadow, prober, FLIP_NONE);
    bool steers = false;
    for (Flip flip = FLIP_ALL; flip < FLIP_KINDS; flip++)
        steers |= run_probe(watch, shadow, prober, flip) != next;
    add_comparisons(watch, shadow, prober);

    for (unsigned i = 0; i < prober->count; i++) {
        unsigned code = prober->codes[i];
        const uint32_t *changed = prober->changed[i];
        if (code == REG_EXEC || code == REG_EXEC_HI) {
            if (changed[0] && !steers)
                *lane = __builtin_ctz(changed[0]) + (code == REG_EXEC ? 0 : 32);
            steers |= changed[0] != 0;
            continue;
        }
        FOR_EACH_BIT(each, code_is_vgpr(code) ? lanes : 1)
            shadow_set(shadow, code, each, changed[each]);
        if (shadow->some[code])
            shadow->origins[code] = *origin;
    }
    /* One fault is one finding: the branch that follows is not reported too. */
    for (unsigned i = 0; steers && i < prober->count; i++)
        shadow_define(shadow, prober->codes[i], UINT64_MAX);
    return steers;
}
