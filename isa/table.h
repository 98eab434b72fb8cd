/* The table as the encoder, decoder and parser see it. */
#ifndef ISA_TABLE_H
#define ISA_TABLE_H

#include "isa/inst.h"

const char *generation_mnemonic(Generation generation, Opcode op);
Format generation_format(Generation generation, Opcode op);
bool generation_has_form(Generation generation, Opcode op, Form form);
/* The value of the opcode field. */
unsigned table_opcode(Generation generation, Opcode op, Form form);

/* The format whose fields hold the instruction. */
static inline Format encoding_format(const Target *target, const Inst *inst)
{
    return inst->form == FORM_E64 ? FORMAT_VOP3 : isa_format(target, inst->op);
}

/* Finds the row and form that an opcode field selects. */
bool index_find_opcode(const Target *target, Format format, unsigned opcode, Opcode *op,
                       Form *form);

#endif
