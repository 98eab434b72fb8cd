/* The bit fields of each format, each stated once and used both to encode and to decode. */
#include "isa/table.h"

typedef struct {
    const Target *target;
    Inst *inst;
    uint64_t bits;
    bool decoding;
} Codec;

/* Stores `value` when encoding. Either way, returns what the instruction should hold. */
static uint32_t field(Codec *c, unsigned low, unsigned width, uint32_t value)
{
    if (c->decoding)
        return (uint32_t)(c->bits >> low & low_bits(width));
    c->bits |= (value & low_bits(width)) << low;
    return value;
}

static int32_t signed_field(Codec *c, unsigned low, unsigned width, int64_t value)
{
    uint32_t sign = 1u << (width - 1);
    uint32_t bits = field(c, low, width, (uint32_t)value) & (uint32_t)low_bits(width);
    return (int32_t)((bits ^ sign) - sign);
}

#define FIELD(member, low, width) ((member) = field(c, low, width, (uint32_t)(member)))
#define FLAG(member, bit) FIELD(member, bit, 1)

/* One bit of a mask whose bits lie apart. */
static void mask_bit(Codec *c, uint8_t *mask, unsigned index, unsigned bit)
{
    unsigned value = field(c, bit, 1, *mask >> index & 1);
    *mask = (uint8_t)((*mask & ~(1u << index)) | value << index);
}

static void source(Codec *c, Operand *operand, unsigned low, unsigned width)
{
    if (operand->dwords)
        FIELD(operand->code, low, width);
}

static void vgpr(Codec *c, Operand *operand, unsigned low)
{
    if (operand->dwords)
        operand->code = (uint16_t)(REG_VGPR | field(c, low, 8, operand->code));
}

static void aligned_sgprs(Codec *c, Operand *operand, unsigned low, unsigned width, unsigned step)
{
    if (operand->dwords)
        operand->code = (uint16_t)(field(c, low, width, operand->code / step) * step);
}

/* An 8-bit field that names a VGPR for most instructions, and an SGPR for a few. */
static void register_field(Codec *c, int index, unsigned low)
{
    if (isa_accepts(c->target, c->inst, index) & ACCEPTS_VGPR)
        vgpr(c, operand_at(c->inst, index), low);
    else
        source(c, operand_at(c->inst, index), low, 8);
}

static void immediate16(Codec *c, Inst *inst)
{
    Immediate kind = isa_row(inst)->immediate;
    if (kind == IMM_SIGNED || kind == IMM_BRANCH)
        inst->imm = signed_field(c, 0, 16, inst->imm);
    else if (kind != IMM_NONE)
        FIELD(inst->imm, 0, 16);
}

static void scalar_alu(Codec *c, Inst *inst)
{
    source(c, &inst->dst[0], 16, 7);
    source(c, &inst->src[0], 0, 8);
    source(c, &inst->src[1], 8, 8);
    if (isa_row(inst)->immediate)
        FIELD(inst->imm, 8, 8);
}

static void sopk(Codec *c, Inst *inst)
{
    if (constant_operand(inst->op) == NO_OPERAND)
        source(c, inst->dst[0].dwords ? &inst->dst[0] : &inst->src[0], 16, 7);
    immediate16(c, inst);
}

/* The one register field of a load, store or atomic. */
static Operand *data_operand(Inst *inst)
{
    return isa_is(inst, STORES) ? &inst->src[SRC_DATA] : &inst->dst[0];
}

static void smrd(Codec *c, Inst *inst)
{
    Operand *offset = &inst->src[SRC_OFFSET];
    source(c, &inst->dst[0], 15, 7);
    aligned_sgprs(c, &inst->src[SRC_BASE], 9, 6, 2);
    if (!inst->src[SRC_BASE].dwords)
        return;
    bool is_literal = has_literal(c->target, inst);
    uint32_t dwords = (uint32_t)(inst->offset / 4);
    bool is_immediate = field(c, 8, 1, !offset->dwords && !is_literal);
    uint32_t value = field(c, 0, 8,
                           is_literal     ? CODE_LITERAL
                           : is_immediate ? dwords
                                          : offset->code);
    is_literal = !is_immediate && value == CODE_LITERAL && c->target->generation == GFX7;
    if (is_immediate || is_literal) {
        inst->offset = 4 * (int64_t)(is_literal ? field(c, 32, 32, dwords) : value);
        inst->size = is_literal ? 8 : 4;
        *offset = (Operand){0};
    } else {
        offset->code = (uint16_t)value;
    }
}

static void smem(Codec *c, Inst *inst)
{
    Operand *offset = &inst->src[SRC_OFFSET];
    bool gfx9 = c->target->generation == GFX9;
    if (isa_row(inst)->immediate)
        FIELD(inst->imm, 6, 7);
    source(c, data_operand(inst), 6, 7);
    aligned_sgprs(c, &inst->src[SRC_BASE], 0, 6, 2);
    if (!inst->src[SRC_BASE].dwords)
        return;
    if (isa_row(inst)->flags & ATOMIC)
        FLAG(inst->glc, 16);
    bool is_immediate = field(c, 17, 1, !offset->dwords || inst->has_offset);
    bool separate = gfx9 && field(c, 14, 1, offset->dwords && inst->has_offset);
    if (is_immediate)
        inst->offset = gfx9 ? signed_field(c, 32, 21, inst->offset)
                            : (int32_t)field(c, 32, 20, (uint32_t)inst->offset);
    if (is_immediate && !separate)
        *offset = (Operand){0};
    source(c, offset, separate ? 57 : 32, 7);
    inst->has_offset = is_immediate && separate;
}

static void sdwa_source(Codec *c, Inst *inst, unsigned index, unsigned code_at, unsigned sel_at)
{
    Operand *operand = &inst->src[index];
    if (!operand->dwords)
        return;
    bool scalar =
        c->target->generation == GFX9 && field(c, sel_at + 7, 1, !code_is_vgpr(operand->code));
    operand->code = (uint16_t)(field(c, code_at, 8, operand->code) | (scalar ? 0 : REG_VGPR));
    FIELD(inst->sdwa.src_sel[index], sel_at, 3);
    FLAG(operand->sext, sel_at + 3);
    FLAG(operand->neg, sel_at + 4);
    FLAG(operand->abs, sel_at + 5);
}

static void sdwa(Codec *c, Inst *inst)
{
    bool gfx9 = c->target->generation == GFX9;
    field(c, 0, 9, CODE_SDWA);
    sdwa_source(c, inst, 0, 32, 48);
    sdwa_source(c, inst, 1, 9, 56);
    if (isa_row(inst)->format == FORMAT_VOPC) {
        if (!gfx9)
            FLAG(inst->clamp, 45);
        else if (field(c, 47, 1, inst->dst[0].code != REG_VCC))
            source(c, &inst->dst[0], 40, 7);
    } else if (inst->dst[0].dwords) {
        FIELD(inst->sdwa.dst_sel, 40, 3);
        FIELD(inst->sdwa.dst_unused, 43, 2);
        FLAG(inst->clamp, 45);
        if (gfx9)
            FIELD(inst->omod, 46, 2);
    }
}

static void dpp(Codec *c, Inst *inst)
{
    field(c, 0, 9, CODE_DPP);
    vgpr(c, &inst->src[0], 32);
    vgpr(c, &inst->src[1], 9);
    FIELD(inst->dpp.control, 40, 9);
    FLAG(inst->dpp.bound_ctrl, 51);
    for (unsigned i = 0; i < 2; i++)
        if (takes_float_modifiers(c->target, inst, i)) {
            FLAG(inst->src[i].neg, 52 + 2 * i);
            FLAG(inst->src[i].abs, 53 + 2 * i);
        }
    FIELD(inst->dpp.bank_mask, 56, 4);
    FIELD(inst->dpp.row_mask, 60, 4);
}

static void short_vector_alu(Codec *c, Inst *inst)
{
    Format format = isa_row(inst)->format;
    if (format != FORMAT_VOPC)
        register_field(c, DST(0), 17);
    if (inst->form == FORM_SDWA) {
        sdwa(c, inst);
    } else if (inst->form == FORM_DPP) {
        dpp(c, inst);
    } else {
        source(c, &inst->src[0], 0, 9);
        if (format != FORMAT_VOP1)
            register_field(c, constant_operand(inst->op) == SRC(1) ? SRC(2) : SRC(1), 9);
    }
}

/* v_interp_mov_f32 has a parameter's number, which is kept as an inline constant. */
static void parameter(Codec *c, Operand *operand, unsigned low)
{
    operand->code = (uint16_t)(CODE_INT_ZERO + field(c, low, 2, operand->code - CODE_INT_ZERO));
}

static void vintrp(Codec *c, Inst *inst)
{
    vgpr(c, &inst->dst[0], 18);
    FIELD(inst->imm, 8, 8);
    if (inst->op == OP_v_interp_mov_f32)
        parameter(c, &inst->src[0], 0);
    else
        vgpr(c, &inst->src[0], 0);
}

static void vop3_attribute(Codec *c, Inst *inst)
{
    uint32_t number = field(c, 32, 6, (uint32_t)inst->imm / 4);
    inst->imm = (int32_t)(number * 4 + field(c, 38, 2, (uint32_t)inst->imm % 4));
    if (inst->form == FORM_PLAIN)
        FLAG(inst->high, 40);
}

static void vop3(Codec *c, Inst *inst)
{
    const InstRow *row = isa_row(inst);
    bool has_sdst = inst->dst[1].dwords != 0, interpolates = row->immediate == IMM_ATTRIBUTE;
    unsigned sources = source_count(row) - isa_is(inst, TIED);
    register_field(c, DST(0), 0);
    source(c, &inst->dst[1], 8, 7);
    if (interpolates)
        vop3_attribute(c, inst);
    for (unsigned i = 0; i < sources; i++) {
        unsigned slot = i + interpolates;
        if (inst->op == OP_v_interp_mov_f32)
            parameter(c, &inst->src[i], 32 + 9 * slot);
        else
            source(c, &inst->src[i], 32 + 9 * slot, 9);
        FLAG(inst->src[i].neg, 61 + slot);
        if (!has_sdst)
            FLAG(inst->src[i].abs, 8 + slot);
        if (takes_op_sel(c->target, inst))
            mask_bit(c, &inst->op_sel, i, 11 + i);
    }
    if (takes_op_sel(c->target, inst))
        mask_bit(c, &inst->op_sel, 3, 14);
    if (c->target->generation >= GFX8)
        FLAG(inst->clamp, 15);
    else if (!has_sdst)
        FLAG(inst->clamp, 11);
    FIELD(inst->omod, 59, 2);
}

static void vop3p(Codec *c, Inst *inst)
{
    static const uint8_t op_sel_hi_bits[] = {59, 60, 14};
    vgpr(c, &inst->dst[0], 0);
    FLAG(inst->clamp, 15);
    for (unsigned i = 0; i < COUNT_OF(op_sel_hi_bits); i++) {
        Operand *operand = &inst->src[i];
        if (!operand->dwords) {
            field(c, op_sel_hi_bits[i], 1, 1);
            continue;
        }
        source(c, operand, 32 + 9 * i, 9);
        FLAG(*(isa_is(inst, MIX) ? &operand->abs : &operand->neg_hi), 8 + i);
        FLAG(operand->neg, 61 + i);
        mask_bit(c, &inst->op_sel, i, 11 + i);
        mask_bit(c, &inst->op_sel_hi, i, op_sel_hi_bits[i]);
    }
}

static void ds(Codec *c, Inst *inst)
{
    if (isa_is(inst, TWO_OFFSETS)) {
        FIELD(inst->offset0, 0, 8);
        FIELD(inst->offset1, 8, 8);
    } else {
        FIELD(inst->offset, 0, 16);
    }
    FLAG(inst->gds, c->target->generation >= GFX8 ? 16 : 17);
    vgpr(c, &inst->src[SRC_ADDRESS], 32);
    /* The global wave sync instructions have their data in the address field. */
    vgpr(c, &inst->src[SRC_DATA], isa_is(inst, GDS_ONLY) ? 32 : 40);
    vgpr(c, &inst->src[SRC_DATA1], 48);
    vgpr(c, &inst->dst[0], 56);
}

static void buffer(Codec *c, Inst *inst)
{
    bool typed = isa_row(inst)->format == FORMAT_MTBUF, early = c->target->generation < GFX8;
    if (!inst->src[SRC_BASE].dwords)
        return;
    FIELD(inst->offset, 0, 12);
    FLAG(inst->offen, 12);
    FLAG(inst->idxen, 13);
    FLAG(inst->glc, 14);
    FLAG(inst->slc, early || typed ? 54 : 17);
    FLAG(inst->tfe, 55);
    if (early)
        FLAG(inst->addr64, 15);
    if (typed) {
        FIELD(inst->data_format, 19, 4);
        FIELD(inst->number_format, 23, 3);
    } else {
        FLAG(inst->lds, 16);
    }
    vgpr(c, &inst->src[SRC_ADDRESS], 32);
    vgpr(c, data_operand(inst), 40);
    aligned_sgprs(c, &inst->src[SRC_BASE], 48, 5, 4);
    source(c, &inst->src[SRC_OFFSET], 56, 8);
}

static void image(Codec *c, Inst *inst)
{
    FIELD(inst->dmask, 8, 4);
    FLAG(inst->unorm, 12);
    FLAG(inst->glc, 13);
    FLAG(inst->da, 14);
    FLAG(inst->r128, 15);
    FLAG(inst->tfe, 16);
    FLAG(inst->lwe, 17);
    FLAG(inst->slc, 25);
    FLAG(inst->d16, 63);
    vgpr(c, &inst->src[SRC_ADDRESS], 32);
    vgpr(c, data_operand(inst), 40);
    aligned_sgprs(c, &inst->src[SRC_BASE], 48, 5, 4);
    aligned_sgprs(c, &inst->src[SRC_SAMPLER], 53, 5, 4);
}

static void flat(Codec *c, Inst *inst)
{
    enum { NO_BASE = 0x7f };
    Operand *base = &inst->src[SRC_BASE];
    FLAG(inst->glc, 16);
    FLAG(inst->slc, 17);
    vgpr(c, &inst->src[SRC_ADDRESS], 32);
    vgpr(c, &inst->src[SRC_DATA], 40);
    vgpr(c, &inst->dst[0], 56);
    if (isa_row(inst)->format == FORMAT_FLAT) {
        if (c->target->generation == GFX9)
            FIELD(inst->offset, 0, 12);
        return;
    }
    inst->offset = signed_field(c, 0, 13, inst->offset);
    FLAG(inst->lds, 13);
    base->code = (uint16_t)field(c, 48, 7, base->dwords ? base->code : NO_BASE);
    if (base->code == NO_BASE)
        *base = (Operand){0};
}

static void export(Codec *c, Inst *inst)
{
    FIELD(inst->dmask, 0, 4);
    FIELD(inst->imm, 4, 6);
    FLAG(inst->compr, 10);
    FLAG(inst->done, 11);
    FLAG(inst->vm, 12);
    /* Compressed, each register holds two of the four components. */
    for (unsigned i = 0; i < MAX_SRCS; i++)
        if (inst->dmask >> i & 1)
            vgpr(c, &inst->src[i], 32 + 8 * (inst->compr ? i / 2 : i));
        else
            inst->src[i] = (Operand){0};
}

#define GFX(first, last) ((2 << GFX##last) - (1 << GFX##first))

/* A format's fixed bits and its opcode field. Where two match, the earlier one wins. */
static const struct Layout {
    Format format;
    unsigned generations;
    uint32_t mask, match;
    uint8_t opcode_at, opcode_width;
    void (*fields)(Codec *c, Inst *inst);
} layouts[] = {
    {FORMAT_VOP1, GFX(6, 9), 0xfe000000, 0x7e000000, 9, 8, short_vector_alu},
    {FORMAT_VOPC, GFX(6, 9), 0xfe000000, 0x7c000000, 17, 8, short_vector_alu},
    {FORMAT_VOP2, GFX(6, 9), 0x80000000, 0x00000000, 25, 6, short_vector_alu},
    {FORMAT_SOP1, GFX(6, 9), 0xff800000, 0xbe800000, 8, 8, scalar_alu},
    {FORMAT_SOPC, GFX(6, 9), 0xff800000, 0xbf000000, 16, 7, scalar_alu},
    {FORMAT_SOPP, GFX(6, 9), 0xff800000, 0xbf800000, 16, 7, immediate16},
    {FORMAT_SOPK, GFX(6, 9), 0xf0000000, 0xb0000000, 23, 5, sopk},
    {FORMAT_SOP2, GFX(6, 9), 0xc0000000, 0x80000000, 23, 7, scalar_alu},
    {FORMAT_SMEM, GFX(6, 7), 0xf8000000, 0xc0000000, 22, 5, smrd},
    {FORMAT_SMEM, GFX(8, 9), 0xfc000000, 0xc0000000, 18, 8, smem},
    {FORMAT_VOP3P, GFX(9, 9), 0xff800000, 0xd3800000, 16, 7, vop3p},
    {FORMAT_VOP3, GFX(6, 7), 0xfc000000, 0xd0000000, 17, 9, vop3},
    {FORMAT_VOP3, GFX(8, 9), 0xfc000000, 0xd0000000, 16, 10, vop3},
    {FORMAT_VINTRP, GFX(6, 7), 0xfc000000, 0xc8000000, 16, 2, vintrp},
    {FORMAT_VINTRP, GFX(8, 9), 0xfc000000, 0xd4000000, 16, 2, vintrp},
    {FORMAT_DS, GFX(6, 7), 0xfc000000, 0xd8000000, 18, 8, ds},
    {FORMAT_DS, GFX(8, 9), 0xfc000000, 0xd8000000, 17, 8, ds},
    {FORMAT_FLAT, GFX(7, 9), 0xfc00c000, 0xdc000000, 18, 7, flat},
    {FORMAT_SCRATCH, GFX(9, 9), 0xfc00c000, 0xdc004000, 18, 7, flat},
    {FORMAT_GLOBAL, GFX(9, 9), 0xfc00c000, 0xdc008000, 18, 7, flat},
    {FORMAT_MUBUF, GFX(6, 9), 0xfc000000, 0xe0000000, 18, 7, buffer},
    {FORMAT_MTBUF, GFX(6, 7), 0xfc000000, 0xe8000000, 16, 3, buffer},
    {FORMAT_MTBUF, GFX(8, 9), 0xfc000000, 0xe8000000, 15, 4, buffer},
    {FORMAT_MIMG, GFX(6, 9), 0xfc000000, 0xf0000000, 18, 7, image},
    {FORMAT_EXP, GFX(6, 7), 0xfc000000, 0xf8000000, 0, 0, export},
    {FORMAT_EXP, GFX(8, 9), 0xfc000000, 0xc4000000, 0, 0, export},
};

static bool serves(const struct Layout *layout, const Target *target)
{
    return layout->generations >> target->generation & 1;
}

static void transfer(Codec *c, const struct Layout *layout)
{
    layout->fields(c, c->inst);
    if (layout->format != FORMAT_SMEM && has_literal(c->target, c->inst))
        FIELD(c->inst->literal, 32, 32);
}

unsigned isa_encode(const Target *target, const Inst *inst, uint8_t bytes[MAX_INST_BYTES])
{
    const struct Layout *layout = layouts;
    while (layout->format != encoding_format(target, inst) || !serves(layout, target))
        layout++;
    Inst copy = *inst;
    isa_complete(target, &copy);
    Codec codec = {.target = target, .inst = &copy, .bits = layout->match};
    field(&codec, layout->opcode_at, layout->opcode_width,
          table_opcode(target->generation, inst->op, inst->form));
    transfer(&codec, layout);
    for (unsigned i = 0; i < copy.size; i++)
        bytes[i] = (uint8_t)(codec.bits >> 8 * i);
    return copy.size;
}

static const struct Layout *matching_layout(const Target *target, uint64_t bits)
{
    for (const struct Layout *layout = layouts; layout < layouts + COUNT_OF(layouts); layout++)
        if ((bits & layout->mask) == layout->match && serves(layout, target))
            return layout;
    return NULL;
}

/* SDWA and DPP are marked by a code in place of the first source. */
static Form marked_form(const Target *target, uint64_t bits)
{
    unsigned code = target->generation >= GFX8 ? bits % REG_CODE_COUNT : 0;
    return code == CODE_SDWA ? FORM_SDWA : code == CODE_DPP ? FORM_DPP : FORM_PLAIN;
}

bool isa_decode_or_explain(const Target *target, const uint8_t *bytes, size_t size, Inst *inst,
                           Problem *problem)
{
    Codec codec = {.target = target, .inst = inst, .decoding = true};
    for (unsigned i = 0; i < MIN_OF(size, MAX_INST_BYTES); i++)
        codec.bits |= (uint64_t)bytes[i] << 8 * i;
    const struct Layout *layout = matching_layout(target, codec.bits);
    Opcode op;
    Form form;
    if (!layout ||
        !index_find_opcode(target, layout->format,
                           field(&codec, layout->opcode_at, layout->opcode_width, 0), &op, &form))
        return problem_set(problem, NO_OPERAND, "%s has no such opcode", target->name);
    if (layout->fields == short_vector_alu)
        form = marked_form(target, codec.bits);
    *inst = isa_make(op, form);
    transfer(&codec, layout);
    uint8_t size_seen = inst->size; /* gfx7 may spend a literal on an offset that needs none */
    isa_complete(target, inst);
    inst->size = MAX_OF(inst->size, size_seen);
    if (inst->size > size)
        return problem_set(problem, NO_OPERAND, "the instruction is cut short");
    return isa_check(target, inst, problem);
}

bool isa_decode(const Target *target, const uint8_t *bytes, size_t size, Inst *inst)
{
    return isa_decode_or_explain(target, bytes, size, inst, NULL);
}
