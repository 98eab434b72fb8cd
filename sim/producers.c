#include "sim/producers.h"

#include "sim/registers.h"

enum { DWORD = 4, NO_SOURCE = -1, MOST_COPIED_DWORDS = 2 };

typedef struct WaveProducers {
    uint64_t of[REG_CODE_COUNT][WAVE_LANES];
} WaveProducers;

static uint64_t *lanes_of(Producers *producers, const Step *step, unsigned code)
{
    WaveProducers **wave = &producers->waves[step->wave_index];
    if (!*wave)
        *wave = HEAP_NEW(WaveProducers, 1);
    return (*wave)->of[code];
}

uint64_t producer_of_register(Producers *producers, const Step *step, unsigned code, unsigned lane)
{
    return lanes_of(producers, step, code)[lane];
}

static bool reads_one_lane(const Inst *inst)
{
    return inst->op == OP_v_readlane_b32 || inst->op == OP_v_readfirstlane_b32;
}

static bool is_move(const Inst *inst)
{
    switch (inst->op) {
    case OP_s_mov_b32:
    case OP_s_mov_b64:
    case OP_v_mov_b32:
    case OP_v_mov_b64:
    case OP_v_writelane_b32: return true;
    default: return reads_one_lane(inst) || isa_row(inst)->variant == VARIANT_ACCVGPR;
    }
}

/* The register that dword `i` of a result is an exact copy of, or NO_SOURCE. */
static int copied_register(const Inst *inst, unsigned result, unsigned i)
{
    const Operand *source = &inst->src[0];
    if (inst->op == OP_v_dual) {
        source = &inst->src[result * DUAL_SOURCES];
        if (inst->dual[result] != OP_v_mov_b32)
            return NO_SOURCE;
    } else if (inst->op == OP_v_swap_b32) {
        source = &inst->src[result];
    } else if (inst->op == OP_v_pk_mov_b32) {
        source = &inst->src[i];
        i = inst->op_sel >> i & 1;
    } else if (!is_move(inst)) {
        return NO_SOURCE;
    }
    bool is_exact =
        (inst->form == FORM_PLAIN || inst->form == FORM_E64) && !source->abs && !source->neg;
    bool is_register = code_is_vgpr(source->code) || code_is_scalar_register(source->code);
    return is_exact && is_register ? (int)(source->code + i) : NO_SOURCE;
}

/* For each lane, the producer that a copy passes on; 0 if the instruction computes. */
static void read_source(Producers *producers, const Step *step, int code, uint64_t *passed)
{
    int only =
        reads_one_lane(step->inst) ? (int)register_selected_lane(step->wave, step->inst) : NO_LANE;
    for (int lane = 0; lane < WAVE_LANES && code != NO_SOURCE; lane++)
        passed[lane] = lanes_of(producers, step, (unsigned)code)[only == NO_LANE ? lane : only];
}

void producers_note_step(Producers *producers, const Target *target, const Step *step)
{
    Effects effects;
    register_effects(target, step->wave, step->inst, &effects);
    /* All sources are read before any result is written. An indexed move is no plain copy. */
    uint64_t passed[MAX_DSTS][MOST_COPIED_DWORDS][WAVE_LANES] = {0};
    bool is_indexed = (step->wave->mode & MODE_GPR_INDEX) && isa_unit(step->inst) == UNIT_VALU;
    for (unsigned result = 0; result < MAX_DSTS && !is_indexed; result++)
        for (unsigned i = 0; i < MIN_OF(step->inst->dst[result].dwords, MOST_COPIED_DWORDS); i++)
            read_source(producers, step, copied_register(step->inst, result, i), passed[result][i]);
    for (unsigned w = 0; w < effects.write_count; w++) {
        RegRange range = effects.writes[w];
        bool is_result = range.operand >= 0 && range.operand < MAX_DSTS;
        for (unsigned i = 0; i < range.count && range.first + i < REG_CODE_COUNT; i++) {
            FOR_EACH_BIT(lane, code_is_vgpr(range.first)
                                   ? register_lanes_written(step->wave, step->inst)
                                   : UINT64_MAX) {
                uint64_t earlier =
                    is_result && i < MOST_COPIED_DWORDS ? passed[range.operand][i][lane] : 0;
                lanes_of(producers, step, range.first + i)[lane] =
                    earlier ? earlier : step->address;
            }
        }
    }
}

uint64_t producer_of_data(Producers *producers, const Step *step, unsigned position, unsigned lane)
{
    const Operand *data = &step->inst->src[SRC_DATA];
    unsigned dword = position / DWORD;
    if (isa_is(step->inst, TWO_OFFSETS) && dword >= data->dwords) {
        dword -= data->dwords;
        data = &step->inst->src[SRC_DATA1];
    }
    return dword < data->dwords && !isa_is(step->inst, ATOMIC)
               ? producer_of_register(producers, step, data->code + dword, lane)
               : 0;
}

static uint64_t *dword_at(Producers *producers, const Step *step, Space space, uint64_t address)
{
    uint64_t owner = space == SPACE_SCRATCH ? step->wave_index : MAX_GROUP_WAVES;
    return &int_map_at(&producers->dwords, address / DWORD * (MAX_GROUP_WAVES + 1) + owner)->number;
}

/* Only whole dwords are followed: an access that cuts, extends or converts may be the fault. */
void producers_note_access(Producers *producers, const Step *step, const Access *access)
{
    if (access->space != SPACE_SCRATCH && access->space != SPACE_LDS)
        return;
    const Operand *result = &step->inst->dst[0];
    bool is_plain = access->kind != ACCESS_ATOMIC && access->bytes % DWORD == 0 &&
                    !(isa_row(step->inst)->flags & (FORMATTED | D16));
    FOR_EACH_BIT(lane, access->lanes) {
        uint64_t start = access->addr[lane];
        bool is_whole = is_plain && start % DWORD == 0;
        for (uint64_t at = start - start % DWORD; at < start + access->bytes; at += DWORD) {
            uint64_t *held = dword_at(producers, step, access->space, at);
            unsigned position = access->part + (unsigned)(at - start);
            if (access->kind != ACCESS_LOAD)
                *held = is_whole ? producer_of_data(producers, step, position, lane) : 0;
            else if (is_whole && *held && position / DWORD < result->dwords)
                lanes_of(producers, step, result->code + position / DWORD)[lane] = *held;
        }
    }
}

void producers_free(Producers *producers)
{
    for (size_t i = 0; i < COUNT_OF(producers->waves); i++)
        free(producers->waves[i]);
    int_map_free(&producers->dwords);
    *producers = (Producers){0};
}
