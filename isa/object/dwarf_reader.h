/* Shared by the files that turn DWARF's entries into a DebugInfo. */
#ifndef ISA_OBJECT_DWARF_READER_H
#define ISA_OBJECT_DWARF_READER_H

#include "core/map.h"
#include "isa/object/debug_info.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

enum { LIMIT_DWARF_NESTING = 200 };

typedef struct {
    const Program *program;
    DebugInfo *info;
    Arena *arena;
    IntMap types; /* by the offset of their entries */
    unsigned depth;

    /* Of the compile unit at hand: */
    Dwarf_Die unit;
    unsigned clang_version;
    bool is_cpp;
} DwarfReader;

/* These also look at the entry's abstract origin and its declaration. */
uint64_t entry_number(Dwarf_Die *entry, unsigned name, uint64_t fallback);
const char *entry_string(DwarfReader *reader, Dwarf_Die *entry, unsigned name); /* or NULL */
const SourceType *entry_type(DwarfReader *reader, Dwarf_Die *entry);

void read_variable_locations(DwarfReader *reader, Dwarf_Die *entry, SourceVariable *variable);
unsigned frame_register_of(Dwarf_Die *function);

#define FOR_EACH_CHILD(child, parent)                                                    \
    for (Dwarf_Die child, *child##_at = dwarf_child(parent, &(child)) ? NULL : &(child); \
         child##_at; child##_at = dwarf_siblingof(&(child), &(child)) ? NULL : &(child))

#endif
