/*
 * A code object before it is loaded: sections, symbols, relocations and line tables. The assembler
 * and the ELF reader make one; the ELF writer, the disassembler and the loader take one.
 */
#ifndef ISA_OBJECT_OBJECT_H
#define ISA_OBJECT_OBJECT_H

#include "isa/object/listing_facts.h"
#include "isa/target.h"

#include <elf.h>

/* What <elf.h> lacks of the AMDGPU processor supplement. */
enum { OS_NONE = 0, OS_HSA = 64, OS_PAL = 65, OS_MESA = 66 };
enum { STT_AMDGPU_HSA_KERNEL = 10, SHN_AMDGPU_LDS = 0xff00 };

typedef enum {
    RELOC_NONE,
    RELOC_ABS32_LO,
    RELOC_ABS32_HI,
    RELOC_ABS64,
    RELOC_REL32,
    RELOC_REL64,
    RELOC_ABS32,
    RELOC_GOTPCREL,
    RELOC_GOTPCREL32_LO,
    RELOC_GOTPCREL32_HI,
    RELOC_REL32_LO,
    RELOC_REL32_HI,
    RELOC_RELATIVE64 = 13,
    RELOC_REL16,
    RELOC_COUNT
} RelocationType;

typedef struct {
    const char *name;
    const char *specifier; /* what follows the `@` in assembly */
    uint8_t bytes;         /* 0 for a type that does not exist */
    bool relative, through_got, high;
} RelocationRow;

extern const RelocationRow relocation_rows[RELOC_COUNT];

typedef struct {
    const char *name; /* what follows the `@` in .section */
    uint32_t type;
} SectionTypeName;

enum { SECTION_TYPE_COUNT = 5 };
extern const SectionTypeName section_type_names[SECTION_TYPE_COUNT];

/* Values of `section` past any index, and of `symbol` where there is none. */
#define SECTION_UNDEFINED UINT32_MAX
#define SECTION_ABSOLUTE (UINT32_MAX - 1)
#define SECTION_LDS (UINT32_MAX - 2)
#define NO_SYMBOL UINT32_MAX

/* In the name of a label such as `1:`, between its number and the count of its definitions. */
#define NUMBERED_LABEL_MARK '\2'

#define LIMIT_IMAGE_BYTES (UINT64_C(1) << 30) /* all the sections of one object */
enum { LIMIT_SECTIONS = 30000, LIMIT_ALIGNMENT = 1 << 16 };

typedef struct {
    const uint8_t *data;
    size_t size;
} Bytes;

typedef struct {
    uint64_t offset;
    RelocationType type;
    uint32_t symbol;
    int64_t addend;
} Relocation;

typedef struct {
    const char *name;
    uint32_t type; /* SHT_PROGBITS, SHT_NOBITS, SHT_NOTE, ... */
    uint64_t flags, alignment, entry_size;
    uint64_t address; /* from the start of the image; 0 unless it has SHF_ALLOC */
    uint64_t size;
    Text bytes; /* empty for SHT_NOBITS */
    VEC(Relocation) relocations;
} Section;

typedef struct {
    const char *name;
    uint32_t section;
    uint64_t value; /* the offset in its section; for SECTION_LDS, its alignment */
    uint64_t size;
    uint8_t type, binding, visibility; /* STT_, STB_ and STV_ values */
    bool temporary;                    /* a local label, which ELF files leave out */
} ObjectSymbol;

typedef struct {
    const char *name;
    Source *text; /* owned; NULL if it was not read */
} LineFile;

/* A row covers the bytes up to the next one; a line of 0 says that they have none. */
typedef struct {
    uint32_t section;
    uint64_t offset;
    uint32_t file, line, column;
} LineRow;

typedef struct {
    VEC(LineFile) files;
    VEC(LineRow) rows;
} Lines;

/* How a wave size is known, from the weakest ground to the strongest. */
typedef enum {
    WAVE_GUESSED,
    WAVE_FROM_CODE,   /* by its use of EXEC */
    WAVE_ASKED,       /* with --wave, or by a descriptor's default */
    WAVE_FROM_SYNTAX, /* by how its masks are written */
    WAVE_STATED,      /* by a descriptor or metadata */
} WaveBasis;

/* Code up to the next span, or the section's end. */
typedef struct {
    uint32_t section;
    uint64_t offset;
    uint8_t lanes;
    WaveBasis basis;
} CodeSpan;

/* Ready when zeroed. */
typedef struct {
    Arena arena;
    const char *name;
    Target target, other_wave; /* with its usual wave size, and with the other if there is one */
    VEC(CodeSpan) waves;       /* by place; see isa/object/wave_size.h */
    uint8_t os;
    unsigned version; /* of the HSA code object; 0 for any other OS */
    bool linked;
    VEC(Section) sections;
    VEC(ObjectSymbol) symbols;
    Lines assembly_lines, source_lines;
    VEC(const char *) included_files; /* by .include and .incbin; in the arena */
    ListingFacts listing;
} Object;

void object_free(Object *object);
/* The index of the section of that name, which is added if there is none. */
uint32_t object_ensure_section(Object *object, const char *name, uint32_t type, uint64_t flags);
/* Gives a common symbol its `size` bytes in .bss. False if they are too many. */
bool object_define_common(Object *object, ObjectSymbol *symbol, uint64_t alignment);
/* Gives each allocated section of a relocatable object its address, code first. */
void object_place_sections(Object *object);
const Section *object_section_named(const Object *object, const char *name); /* or NULL */
/* The allocated section that holds an address of the image, or SECTION_UNDEFINED. */
uint32_t object_section_at(const Object *object, uint64_t address);
/* The first `size` bytes at a symbol, or NULL if no section holds that many there. */
const uint8_t *object_symbol_bytes(const Object *object, const ObjectSymbol *symbol, uint64_t size);

static inline bool section_is_code(const Section *section)
{
    return (section->flags & SHF_EXECINSTR) && section->type != SHT_NOBITS;
}

static inline bool symbol_is_in_section(const ObjectSymbol *symbol)
{
    return symbol->section < SECTION_LDS;
}

/* Whether a program sees the section, unlike the tables that are there for a dynamic loader. */
bool section_is_loaded(const Section *section);

/* Little-endian numbers of up to 8 bytes. */
uint64_t load_le(const void *bytes, unsigned size);
void store_le(void *bytes, unsigned size, uint64_t value);
void text_add_le(Text *text, unsigned size, uint64_t value);
void text_add_leb128(Text *text, uint64_t value, bool is_signed);
int64_t sign_extend_bytes(uint64_t value, unsigned size);

#endif
