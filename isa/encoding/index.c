/* Finds rows by opcode field and by name, through indexes that are built once and never change. */
#include "core/map.h"
#include "isa/encoding/encoding.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

enum { OPCODE_LIMIT = 1024, NAME_SLOTS = 8192 };

/* The places at which a map may have a row. */
enum { AT_HOME, AT_VOP3, AT_MOVED, PLACES };

/* Entries are one more than PLACES * the Opcode + its place, so that zero means none. */
static struct OpcodeIndex {
    uint16_t first[FORMAT_COUNT][OPCODE_LIMIT];
    uint16_t next[PLACES * OP_COUNT + 1]; /* rows that no chip has together may share an opcode */
    atomic_bool built;
} by_opcode[ENCODING_COUNT];
static uint16_t by_name[NAME_SLOTS]; /* an Opcode plus one */
static pthread_mutex_t indexing_opcodes = PTHREAD_MUTEX_INITIALIZER;
static pthread_once_t names_indexed = PTHREAD_ONCE_INIT;

static void index_opcode(EncodingId id, Format format, unsigned opcode, Opcode op, unsigned place)
{
    struct OpcodeIndex *index = &by_opcode[id];
    unsigned entry = PLACES * op + place + 1;
    index->next[entry] = index->first[format][opcode];
    index->first[format][opcode] = (uint16_t)entry;
}

static void index_opcodes(EncodingId id)
{
    const Encoding *encoding = encodings[id];
    for (Opcode op = 0; op < OP_COUNT; op++) {
        const OpcodeEntry *entry = &encoding->opcodes[op];
        OpcodePlace home = entry->place;
        if (entry->mapped)
            index_opcode(id, home.format, home.opcode, op, AT_HOME);
        if (encoding_promotes(encoding, op))
            index_opcode(id, FORMAT_VOP3, home.opcode + encoding->vop3_base[home.format], op,
                         AT_VOP3);
        if (entry->moved_by)
            index_opcode(id, entry->moved.format, entry->moved.opcode, op, AT_MOVED);
    }
}

/* Most processes need only one of them. */
static const struct OpcodeIndex *opcode_index(EncodingId id)
{
    struct OpcodeIndex *index = &by_opcode[id];
    if (atomic_load_explicit(&index->built, memory_order_acquire))
        return index;
    pthread_mutex_lock(&indexing_opcodes);
    if (!atomic_load_explicit(&index->built, memory_order_relaxed))
        index_opcodes(id);
    atomic_store_explicit(&index->built, true, memory_order_release);
    pthread_mutex_unlock(&indexing_opcodes);
    return index;
}

bool index_find_opcode(const Target *target, Format format, unsigned opcode, Opcode *op, Form *form)
{
    const struct OpcodeIndex *index = opcode_index(target->family->encoding);
    for (unsigned entry = index->first[format][opcode]; entry; entry = index->next[entry]) {
        unsigned place = (entry - 1) % PLACES;
        *op = (entry - 1) / PLACES;
        *form = place == AT_VOP3 ? FORM_E64 : FORM_PLAIN;
        bool moved = target_has(target, target_encoding(target)->opcodes[*op].moved_by);
        if (isa_available(target, *op) && moved == (place == AT_MOVED))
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
    while (by_name[slot] && by_name[slot] != op + 1)
        slot = (slot + 1) % NAME_SLOTS;
    by_name[slot] = (uint16_t)(op + 1);
}

static void index_names(void)
{
    for (Opcode op = 0; op < OP_COUNT; op++) {
        index_name(isa_rows[op].name, op);
        for (EncodingId i = 0; i < ENCODING_COUNT; i++) {
            const OpcodeEntry *entry = &encodings[i]->opcodes[op];
            if (entry->spelling)
                index_name(entry->spelling, op);
            for (size_t k = 0; k < COUNT_OF(entry->old_names) && entry->old_names[k]; k++)
                index_name(entry->old_names[k], op);
        }
    }
}

bool isa_find(const Target *target, const char *mnemonic, Opcode *op)
{
    pthread_once(&names_indexed, index_names);
    for (size_t slot = first_slot(mnemonic); by_name[slot]; slot = (slot + 1) % NAME_SLOTS) {
        Opcode candidate = by_name[slot] - 1;
        if (isa_available(target, candidate) && encoding_spells(target, candidate, mnemonic)) {
            *op = candidate;
            return true;
        }
    }
    return false;
}
