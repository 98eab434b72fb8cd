/* The bit fields of instructions. Each is stated once, and serves both to encode and to decode. */
#ifndef ISA_ENCODING_FIELDS_H
#define ISA_ENCODING_FIELDS_H

#include "isa/encoding/encoding.h"
#include "isa/table.h"

struct Codec {
    const Target *target;
    uint32_t dwords[MAX_INST_BYTES / 4];
    bool decoding, unknown_opcode;
    unsigned unknown_value; /* the first in a source field that stands for no operand, or 0 */
};

/*
 * Stores `value` when encoding. Either way, returns what the instruction should hold. Bits are
 * numbered through all the dwords, and a field lies within one.
 */
static inline uint32_t field(Codec *c, unsigned low, unsigned width, uint32_t value)
{
    uint32_t *dword = &c->dwords[low / 32], mask = (uint32_t)low_bits(width);
    if (c->decoding)
        return *dword >> low % 32 & mask;
    *dword |= (value & mask) << low % 32;
    return value;
}

#define FIELD(member, low, width) ((member) = field(c, low, width, (uint32_t)(member)))
#define FLAG(member, bit) FIELD(member, bit, 1)

int32_t signed_field(Codec *c, unsigned low, unsigned width, int64_t value);
/* One bit of a mask whose bits lie apart. */
void mask_bit_field(Codec *c, uint8_t *mask, unsigned index, unsigned bit);

/* Between our operand codes and the values of a source field. */
uint32_t operand_value(const Codec *c, unsigned code);
uint16_t operand_code(Codec *c, uint32_t value);

/* These three skip an operand that is absent. An AGPR has the value of the VGPR of its number. */
void operand_field(Codec *c, Operand *operand, unsigned low, unsigned width);
void vgpr_field(Codec *c, Operand *operand, unsigned low);
void aligned_sgprs_field(Codec *c, Operand *operand, unsigned low, unsigned width, unsigned step);

/* Turns a VGPR into the AGPR of its number, and leaves any other operand alone. */
void make_accumulator(Operand *operand);
/* Inst.sc1, where the target has it. */
void third_cache_bit(Codec *c, Inst *inst, unsigned bit);
/* The bit that makes the data and the result of a memory instruction AGPRs. It comes last. */
void accumulator_bit(Codec *c, Inst *inst, unsigned bit);

/* The operand in the second source field, which a constant of v_madmk_f32's kind leaves free. */
int second_field(const Inst *inst);
/* The one register field of a load, store or atomic. */
Operand *data_operand(Inst *inst);

/* The fields that several encodings place alike. Each encoding adds those that it moves. */
void scalar_alu_fields(Codec *c, Inst *inst);
void sopk_fields(Codec *c, Inst *inst);
void sopp_fields(Codec *c, Inst *inst);
void short_vector_fields(Codec *c, Inst *inst); /* VOP1, VOP2 and VOPC, in every form */
void vop3_fields(Codec *c, Inst *inst);         /* without clamp */
void vop3p_fields(Codec *c, Inst *inst);
void dual_fields(Codec *c, Inst *inst);
void vintrp_fields(Codec *c, Inst *inst);
void ds_fields(Codec *c, Inst *inst);     /* without gds */
void buffer_fields(Codec *c, Inst *inst); /* without slc and addr64 */
void image_fields(Codec *c, Inst *inst);
void flat_fields(Codec *c, Inst *inst);
void export_fields(Codec *c, Inst *inst);

/* matrix_fields.c */
void matrix_fields(Codec *c, Inst *inst);
void scaled_matrix_fields(Codec *c, Inst *inst);
/* Whether the instruction that starts so makes one with a v_mfma_ld_scale_b32 before it. */
bool takes_loaded_scales(uint32_t first_dword);

#endif
