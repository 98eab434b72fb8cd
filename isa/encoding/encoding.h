/* An encoding: the layouts, opcodes and operand codes that one or more families of chips share. */
#ifndef ISA_ENCODING_ENCODING_H
#define ISA_ENCODING_ENCODING_H

#include "isa/inst.h"

typedef struct Codec Codec;

/* A format's fixed bits, which are in its first dword, and its fields. */
typedef struct {
    Format format;
    unsigned bytes; /* without a literal, SDWA or DPP */
    uint32_t mask, match;
    uint8_t opcode_at, opcode_width;
    void (*fields)(Codec *c, Inst *inst);
    /* The set of formats from whose opcodes it is carved. A test refuses any other overlap. */
    uint32_t carved_from;
    uint8_t opcode_top_at; /* where one more bit of the opcode lies apart; or 0 */
} Layout;

typedef struct {
    uint8_t format;
    uint16_t opcode;
} OpcodePlace;

/* See opcode_map.h. */
typedef struct {
    bool mapped;
    uint8_t needs, lacks, renamed_by, moved_by; /* Features */
    OpcodePlace place, moved;
    uint32_t flags; /* beyond the row's */
    bool keeps_row_name;
    const char *spelling, *old_names[3];
} OpcodeEntry;

_Static_assert(FEATURE_COUNT <= UINT8_MAX, "an OpcodeEntry holds a Feature in a byte");

/* A run of our operand codes, and the values that stand for them in a source field. */
typedef struct {
    uint16_t code, value, count;
    uint8_t needs, lacks; /* Features */
} OperandRun;

/* Values of a source field that are no operand. */
enum { FIELD_DPP8 = 233, FIELD_DPP8_FI = 234, FIELD_SDWA = 249, FIELD_DPP = 250 };

typedef struct {
    const Layout *layouts;
    size_t layout_count;
    const OpcodeEntry *opcodes; /* by Opcode */
    const OperandRun *operands;
    size_t operand_run_count;
    /* The set of formats whose rows have a VOP3 form too, and where each one's opcodes start. */
    uint32_t promoted;
    uint16_t vop3_base[FORMAT_COUNT];
} Encoding;

extern const Encoding encoding_gfx6, encoding_gfx8, encoding_gfx10, encoding_gfx11, encoding_gfx12;
extern const Encoding *const encodings[ENCODING_COUNT];

static inline const Encoding *target_encoding(const Target *target)
{
    return encodings[target->family->encoding];
}

/* Whether the map has the row in VOP3 beside a shorter format. */
bool encoding_promotes(const Encoding *encoding, Opcode op);
/* The value of the opcode field. */
unsigned encoding_opcode(const Target *target, Opcode op, Form form);
/* Whether the target's assembler takes the name for the row, as its mnemonic or an old one. */
bool encoding_spells(const Target *target, Opcode op, const char *name);
/* Finds the row and form that an opcode field selects. */
bool index_find_opcode(const Target *target, Format format, unsigned opcode, Opcode *op,
                       Form *form);

#endif
