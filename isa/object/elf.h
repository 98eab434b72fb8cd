/* Objects from and to files: ELF, its DWARF line tables, and clang's offload bundles. */
#ifndef ISA_OBJECT_ELF_H
#define ISA_OBJECT_ELF_H

#include "isa/object/object.h"

/* The header's flags. Before v4 a feature had one bit; since then it has two, for a Setting. */
enum {
    FLAGS_MACH = 0xff,
    FLAGS_XNACK_V2 = 0x1, /* early v2 objects have only these two bits, and no chip */
    FLAGS_TRAP_HANDLER_V2 = 0x2,
    FLAGS_XNACK_V3 = 0x100,
    FLAGS_SRAMECC_V3 = 0x200,
    FLAGS_XNACK_SHIFT = 8,
    FLAGS_SRAMECC_SHIFT = 10,
    FLAGS_GENERIC_VERSION_1 = 1 << 24,
    FIRST_CODE_OBJECT_VERSION = 2, /* whose ABI version is 0 */
    LAST_CODE_OBJECT_VERSION = 6,
};

/* Whether the bytes are an ELF file or a bundle, rather than text. */
bool is_binary_object(const void *bytes, size_t size);

/*
 * Fills the empty `object`, which must be freed either way. From a bundle, or a host object that
 * holds one, it takes the code for `target`, or if that is NULL the first for GCN or CDNA, else the
 * first for RDNA.
 */
bool object_read(Object *object, const char *name, const void *bytes, size_t size,
                 const Target *target, Diag *diag);
/* Appends the object as a relocatable ELF file. */
bool object_write(const Object *object, Text *file, Diag *diag);

/* Sets `object->target` from the header's flags, the notes, and `wanted`, which may be NULL. */
bool object_choose_target(Object *object, uint32_t flags, const Target *wanted, Diag *diag);

bool is_bundle(Bytes file);
/* If the bundle is compressed, `code` lies in `*expanded`, which must be freed either way. */
bool bundle_select(const char *name, Bytes bundle, const Target *target, Bytes *code,
                   uint8_t **expanded, Diag *diag);

/* Comes before any call of libelf. */
void libelf_start(void);

/* Applies the relocations of a debug section to a copy of its bytes. */
void dwarf_relocate(const Object *object, const Section *section, uint8_t *bytes);
struct Elf;
/* Reads `source_lines` from an ELF file whose debug sections are already relocated. */
void dwarf_read_lines(Object *object, struct Elf *elf);
/* Adds `source_lines` to the section .debug_line, with a compile unit if the object has none. */
void dwarf_add_lines(Object *object);

#endif
