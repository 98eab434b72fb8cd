/*
 * What code does with the values that its registers start with. Without a descriptor, that is all
 * there is to tell what those values should be.
 */
#ifndef ISA_OBJECT_ENTRY_READS_H
#define ISA_OBJECT_ENTRY_READS_H

#include "core/map.h"
#include "isa/object/program.h"

enum { ENTRY_SGPRS = 32, ENTRY_VGPRS = 32, NO_ENTRY_SGPR = UINT8_MAX };

/* Of a register's first value, or of a dword that is loaded through it. */
enum {
    USE_MOVED = 1 << 0,
    USE_MAYBE = 1 << 1, /* where other paths have written the register; compilers read junk so */
    USE_SURELY = 1 << 2,
    USE_ADDRESS = 1 << 3,       /* as the low half of one */
    USE_FIRST_ADDRESS = 1 << 4, /* before any branch or call */
    USE_HALVES = 1 << 5,        /* as 16 bits */
    USE_ALONE = 1 << 6,         /* a load of one dword fetched it */
    USE_INDEXED = 1 << 7,       /* as the start of a descriptor, with idxen */
    USE_VALUE = USE_MAYBE | USE_SURELY,
};

typedef struct {
    uint8_t base; /* the SGPR at which the pointer starts */
    uint8_t uses;
    uint32_t offset;
} LoadedDword;

typedef struct {
    const Symbol *symbol;
    uint64_t address; /* of the instruction */
} UndefinedUse;

typedef struct {
    uint8_t sgprs[ENTRY_SGPRS], vgprs[ENTRY_VGPRS];
    VEC(LoadedDword) loads;                         /* by base and offset */
    uint8_t scratch_offset_sgpr, flat_scratch_sgpr; /* or NO_ENTRY_SGPR */
    uint8_t preloaded_end; /* past the SGPRs that a prologue loads, if the hardware has not */
    bool has_scratch_descriptor;
    bool shifts_flat_scratch; /* it sets FLAT_SCRATCH as a size and an offset */
    bool misaligns_scalar_load;
    bool masks_v0, extracts_from_v0, uses_whole_v0; /* packed ids: x alone, y or z, or neither */
    bool computes_floats, uses_mad, may_divide_integers, switches_denormals;
    bool ends, returns;
    bool is_partial; /* the code was too large to follow */
    VEC(UndefinedUse) undefined;
} EntryReads;

/* For all the entries of a program. Ready when zeroed but for the first two. */
typedef struct {
    const Program *program;
    Arena *arena;
    IntMap joins, functions; /* the addresses that branches reach, and at which functions start */
    IntMap undefined;        /* the symbols, by the addresses of the literals that name them */
    IntMap covered;          /* by those of symbols: whether an entry gets there without a call */
    uint64_t steps;
    bool is_ready;
} CodeSurvey;

void entry_reads_find(CodeSurvey *survey, const Kernel *entry, EntryReads *reads);
void code_survey_free(CodeSurvey *survey);

#endif
