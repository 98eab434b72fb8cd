/* Finds rows by opcode field and by name, through indexes that are built once and never change. */
#include "core/map.h"
#include "isa/table.h"

#include <pthread.h>
#include <string.h>

enum { OPCODE_LIMIT = 1024, NAME_SLOTS = 4096 };

/* Entries are an Opcode plus one, so that zero means none. */
static uint16_t by_opcode[GENERATION_COUNT][FORMAT_COUNT][OPCODE_LIMIT];
static uint16_t by_name[NAME_SLOTS];
static pthread_once_t opcodes_indexed = PTHREAD_ONCE_INIT, names_indexed = PTHREAD_ONCE_INIT;

static void index_opcodes(void)
{
    /* Backwards, so that the first of the rows that share an opcode stays. */
    for (int op = OP_COUNT - 1; op >= 0; op--)
        for (Generation gen = 0; gen < GENERATION_COUNT; gen++) {
            if (isa_rows[op].opcode[gen] == NO_OPCODE)
                continue;
            uint16_t entry = (uint16_t)(op + 1);
            by_opcode[gen][generation_format(gen, op)][table_opcode(gen, op, FORM_PLAIN)] = entry;
            if (generation_has_form(gen, op, FORM_E64))
                by_opcode[gen][FORMAT_VOP3][table_opcode(gen, op, FORM_E64)] = entry;
        }
}

bool index_find_opcode(const Target *target, Format format, unsigned opcode, Opcode *op, Form *form)
{
    pthread_once(&opcodes_indexed, index_opcodes);
    unsigned entry = by_opcode[target->generation][format][opcode];
    if (!entry)
        return false;
    *op = entry - 1;
    /* A v_fma_mix row follows the v_mad_mix row whose opcode it shares. */
    if ((isa_rows[*op].flags & MIX) && !isa_available(target, *op))
        ++*op;
    *form = isa_format(target, *op) == format ? FORM_PLAIN : FORM_E64;
    return isa_available(target, *op);
}

static size_t first_slot(const char *name)
{
    return hash_bytes(name, strlen(name)) % NAME_SLOTS;
}

static void index_name(const char *name, Opcode op)
{
    size_t slot = first_slot(name);
    while (by_name[slot])
        slot = (slot + 1) % NAME_SLOTS;
    by_name[slot] = (uint16_t)(op + 1);
}

static void index_names(void)
{
    for (Opcode op = 0; op < OP_COUNT; op++)
        for (Generation gen = 0; gen < GENERATION_COUNT; gen++)
            if (gen == GFX9 || generation_mnemonic(gen, op) != generation_mnemonic(gen + 1, op))
                index_name(generation_mnemonic(gen, op), op);
}

bool isa_find(const Target *target, const char *mnemonic, Opcode *op)
{
    pthread_once(&names_indexed, index_names);
    for (size_t slot = first_slot(mnemonic); by_name[slot]; slot = (slot + 1) % NAME_SLOTS) {
        Opcode candidate = by_name[slot] - 1;
        if (isa_available(target, candidate) &&
            string_equal(isa_mnemonic(target, candidate), mnemonic)) {
            *op = candidate;
            return true;
        }
    }
    return false;
}
