#include "sim/registers.h"

#include "isa/syntax/parse.h"
#include "sim/wave/wave.h"

#include <strings.h>

bool register_parse(const Target *target, const char *name, RegRange *range)
{
    *range = (RegRange){REG_SCC, 1, NO_OPERAND};
    if (strcasecmp(name, "scc") == 0)
        return true;
    Cursor cursor = {.at = name, .end = name + strlen(name)};
    Operand operand = {0};
    if (isa_parse_register(&(Syntax){.target = target}, &cursor, &operand) != REGISTER_FOUND ||
        cursor_peek(&cursor))
        return false;
    range->first = operand.code;
    range->count = operand.dwords;
    return (code_is_scalar_register(operand.code) && operand.code != REG_NULL) ||
           code_is_vgpr(operand.code);
}

uint32_t register_read(const Wave *wave, unsigned code, unsigned lane)
{
    if (code_is_vgpr(code))
        return wave->vgpr[code - REG_VGPR].u32[lane];
    return code_is_scalar_register(code) ? wave->sgpr[wave_slot_of(wave, code)]
           : code == REG_SCC             ? wave->scc
                                         : 0;
}

void register_write(Wave *wave, unsigned code, unsigned lane, uint32_t value)
{
    if (code_is_vgpr(code))
        wave->vgpr[code - REG_VGPR].u32[lane] = value;
    else if (code_is_scalar_register(code) && code != REG_NULL)
        wave->sgpr[wave_slot_of(wave, code)] = value;
    else if (code == REG_SCC)
        wave->scc = value != 0;
}

/* Sets of operands have a bit for each operand number. */
enum { DST = 1, SRC = 1 << MAX_DSTS };

static unsigned relative_operands(const Inst *inst)
{
    switch (inst->op) {
    case OP_s_movrels_b32:
    case OP_s_movrels_b64:
    case OP_v_movrels_b32: return SRC;
    case OP_s_movreld_b32:
    case OP_s_movreld_b64:
    case OP_v_movreld_b32: return DST;
    case OP_v_movrelsd_b32:
    case OP_s_movrelsd_2_b32:
    case OP_v_movrelsd_2_b32: return DST | SRC;
    case OP_v_swaprel_b32: return DST | SRC | DST << 1 | SRC << 1;
    default: return 0;
    }
}

bool register_is_relative(const Inst *inst)
{
    return relative_operands(inst) != 0;
}

/* The set with `follower` in it just if `leader` is. */
static unsigned follow(unsigned operands, unsigned follower, unsigned leader)
{
    return operands & leader ? operands | follower : operands & ~follower;
}

/* The operands that M0 displaces. */
static unsigned displaced_operands(const Wave *wave, const Inst *inst)
{
    enum { INDEX_MODE_SHIFT = 12 };
    if (register_is_relative(inst) || !(wave->mode & MODE_GPR_INDEX) || isa_unit(inst) != UNIT_VALU)
        return relative_operands(inst);
    unsigned enabled = wave->sgpr[REG_M0] >> INDEX_MODE_SHIFT;
    unsigned operands = (enabled & 7) * SRC | (enabled >> 3 & 1) * DST;
    /* An operand that repeats another moves with it. */
    if (isa_is(inst, TIED))
        return follow(operands, SRC << 2, DST);
    if (isa_row(inst)->variant == VARIANT_SWAP)
        return follow(follow(operands, DST << 1, SRC), SRC << 1, DST);
    return operands;
}

static uint32_t displacement(const Wave *wave, const Inst *inst, int operand)
{
    enum { FIELD_BITS = 10, DESTINATION_SHIFT = 16 };
    uint32_t m0 = wave->sgpr[REG_M0];
    if (inst->op != OP_s_movrelsd_2_b32 && inst->op != OP_v_movrelsd_2_b32 &&
        inst->op != OP_v_swaprel_b32)
        return isa_is(inst, READS_M0) ? m0 : m0 & 0xff;
    /* These take two offsets. A swap's second source is its first result. */
    bool is_destination = (DST | SRC << 1) >> operand & 1;
    return m0 >> (is_destination ? DESTINATION_SHIFT : 0) & (uint32_t)low_bits(FIELD_BITS);
}

static void displace(const Target *target, const Wave *wave, const Inst *inst, unsigned operands,
                     RegRange *range)
{
    bool vector = code_is_vgpr(range->first);
    if (range->operand < 0 || !(operands >> range->operand & 1) ||
        vector != (isa_unit(inst) == UNIT_VALU) || range->first == REG_SCC)
        return;
    uint64_t first = (uint64_t)range->first + displacement(wave, inst, range->operand);
    if (!wave->sgpr[REG_M0] || first + range->count <= (code_is_agpr(range->first) ? REG_CODE_COUNT
                                                        : vector                   ? REG_AGPR
                                                                 : target_sgprs(target)))
        range->first = (uint16_t)first;
    else
        range->count = 0;
}

void register_effects(const Target *target, const Wave *wave, const Inst *inst, Effects *effects)
{
    isa_effects(target, inst, effects);
    unsigned operands = displaced_operands(wave, inst);
    for (unsigned i = 0; operands && i < effects->read_count; i++)
        displace(target, wave, inst, operands, &effects->reads[i]);
    for (unsigned i = 0; operands && i < effects->write_count; i++)
        displace(target, wave, inst, operands, &effects->writes[i]);
}

unsigned register_selected_lane(const Wave *wave, const Inst *inst)
{
    if (inst->op == OP_v_readfirstlane_b32)
        return wave_exec(wave) ? (unsigned)__builtin_ctzll(wave_exec(wave)) : 0;
    unsigned code = inst->src[1].code;
    return wave_lane_at(wave, code_is_constant(code) ? constant_bits(code, TYPE_B32, inst->literal)
                                                     : register_read(wave, code, 0));
}

uint64_t register_lanes_written(const Wave *wave, const Inst *inst)
{
    if (inst->op == OP_v_writelane_b32)
        return UINT64_C(1) << register_selected_lane(wave, inst);
    return isa_is_matrix(inst) ? low_bits(wave_lanes(wave)) : wave_exec(wave);
}

uint32_t registers_read(const Registers *registers, unsigned code, unsigned lane)
{
    if (!code_is_vgpr(code))
        return registers->scalar[code];
    return code - REG_VGPR < registers->vector_count ? registers->vector[code - REG_VGPR][lane] : 0;
}
