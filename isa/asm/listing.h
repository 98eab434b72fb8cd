/* The disassembler's state, shared by its parts. */
#ifndef ISA_ASM_LISTING_H
#define ISA_ASM_LISTING_H

#include "core/map.h"
#include "isa/inst.h"
#include "isa/object/object.h"

typedef struct {
    Object *object;
    Text *out;
    IntMap labels;           /* from a place_key() to the index of a symbol there */
    VEC(uint32_t) ordered;   /* the symbols that lie in sections, by place */
    const LineRow *last_row; /* the source line that was last stated */
} Listing;

static inline uint64_t place_key(uint32_t section, uint64_t offset)
{
    return (uint64_t)section << 40 | offset;
}

/*
 * Makes the object speak in symbols: gives every symbol a name of its own, labels the targets of
 * branches, turns a linked object's distances back into relocations, and sorts what it found.
 */
void listing_symbolize(Listing *listing);
/* Whether the listing shows the section's contents. */
bool listing_shows(const Section *section);
/* The symbol at a branch's target, or NULL if the branch must keep its number. */
const ObjectSymbol *listing_branch_label(const Listing *listing, uint32_t section, uint64_t offset,
                                         const Inst *inst);

void listing_add_name(const char *name, Text *out); /* in quotes if it needs them */
void listing_add_string(Bytes bytes, Text *out);

/* Each prints a block if the assembler would make the same bytes from it, and returns their count.
 */
uint64_t listing_descriptor(Listing *listing, const ObjectSymbol *symbol, const Relocation *next);
uint64_t listing_code_header(Listing *listing, const ObjectSymbol *symbol);
/* The target, and after the code the metadata. */
void listing_prologue(Listing *listing);
void listing_notes(Listing *listing);

#endif
