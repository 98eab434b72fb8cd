/* Finds rows by opcode field and by name, through indexes that are built once and never change. */
#include "core/map.h"
#include "isa/encoding/encoding.h"

#include <pthread.h>
#include <string.h>

enum { OPCODE_LIMIT = 1024, NAME_SLOTS = 4096 };

/* Entries are an Opcode plus one, so that zero means none. */
static struct OpcodeIndex {
    uint16_t first[FORMAT_COUNT][OPCODE_LIMIT];
    /* Rows that no chip has together may share an opcode. By FORM_PLAIN or FORM_E64, and row. */
    uint16_t next[FORM_COUNT][OP_COUNT];
} by_opcode[ENCODING_COUNT];
static uint16_t by_name[NAME_SLOTS];
static pthread_once_t opcodes_indexed = PTHREAD_ONCE_INIT, names_indexed = PTHREAD_ONCE_INIT;

static void index_opcode(EncodingId id, Format format, Opcode op, Form form)
{
    struct OpcodeIndex *index = &by_opcode[id];
    uint16_t *first = &index->first[format][encoding_opcode(encodings[id], op, form)];
    index->next[form][op] = *first;
    *first = (uint16_t)(op + 1);
}

static void index_opcodes(void)
{
    for (EncodingId i = 0; i < ENCODING_COUNT; i++)
        for (Opcode op = 0; op < OP_COUNT; op++) {
            if (encodings[i]->opcodes[op].mapped)
                index_opcode(i, encodings[i]->opcodes[op].format, op, FORM_PLAIN);
            if (encoding_promotes(encodings[i], op))
                index_opcode(i, FORMAT_VOP3, op, FORM_E64);
        }
}

bool index_find_opcode(const Target *target, Format format, unsigned opcode, Opcode *op, Form *form)
{
    pthread_once(&opcodes_indexed, index_opcodes);
    const struct OpcodeIndex *index = &by_opcode[target->family->encoding];
    for (unsigned entry = index->first[format][opcode]; entry; entry = index->next[*form][*op]) {
        *op = entry - 1;
        *form = isa_format(target, *op) == format ? FORM_PLAIN : FORM_E64;
        if (isa_available(target, *op))
            return true;
    }
    return false;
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
    for (Opcode op = 0; op < OP_COUNT; op++) {
        index_name(isa_rows[op].name, op);
        for (EncodingId i = 0; i < ENCODING_COUNT; i++)
            if (encodings[i]->opcodes[op].spelling)
                index_name(encodings[i]->opcodes[op].spelling, op);
    }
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
