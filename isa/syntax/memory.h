/* The syntax of memory, image and export instructions. */
#ifndef ISA_SYNTAX_MEMORY_H
#define ISA_SYNTAX_MEMORY_H

#include "isa/syntax/grammar.h"
#include "isa/syntax/places.h"

/* memory_operands.c */

void order_memory_items(ItemOrder *order, const Inst *inst);
/* As by an atomic that returns nothing, or a load to the LDS. */
bool result_may_be_left_out(Opcode op);
bool syntax_parse_scalar_offset(Parser *p);
void syntax_print_scalar_offset(const Target *target, const Inst *inst, Text *out);
bool is_image_address(const Inst *inst, unsigned dwords);
/* Fails the cursor, if there is more to say of an operand than that its width is wrong. */
void explain_memory_width(Parser *p, const char *at, int index, bool rightly_present);

/* cache_policy.c; the parsers start after the colon */

bool syntax_parse_temporal_hint(Parser *p);
void syntax_print_temporal_hint(const Inst *inst, Text *out);
bool syntax_parse_scope(Parser *p);
void syntax_print_scope(const Inst *inst, Text *out);

/* memory_modifiers.c */

typedef enum {
    MEMORY_FORMAT,
    MEMORY_OFFSET,
    MEMORY_MANUAL_OFFSET, /* the manuals' name for that of flat instructions */
    MEMORY_TEMPORAL_HINT,
    MEMORY_SCOPE,
} MemoryModifier;

Places memory_places(const Target *target, const Inst *inst);
bool syntax_parse_memory_modifier(Parser *p, MemoryModifier modifier); /* after the colon */
void syntax_print_memory_modifier(const Target *target, const Inst *inst, MemoryModifier modifier,
                                  Text *out);

#endif
