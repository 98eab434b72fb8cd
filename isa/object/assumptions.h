/*
 * What stands in for the descriptor and the metadata of a listing. The loader works out what it can
 * from the code; the rest depends on the launch.
 */
#ifndef ISA_OBJECT_ASSUMPTIONS_H
#define ISA_OBJECT_ASSUMPTIONS_H

#include "isa/object/entry_layouts.h"
#include "isa/object/listing_facts.h"

/* What shows that code which a chip can assemble is for another. */
typedef enum {
    MISFIT_NONE,
    MISFIT_PACKED_IDS,
    MISFIT_SEPARATE_IDS,
    MISFIT_DWORD_OFFSETS,
    MISFIT_SCRATCH_SIZE,
} Misfit;

typedef struct Assumptions {
    const ListingFacts *facts;
    EntryReads reads;
    EntryLayouts layouts; /* none if it starts as a bare listing or a function does */
    /* It could not run as a bare listing, so whatever stays unknown is an error. */
    bool is_strict;
    bool must_be_named; /* among several; else the first is run, as a bare listing starts at its top
                         */
    Misfit misfit;
    uint32_t pointers_end;   /* of the last argument that is used as an address */
    uint32_t declared_bytes; /* of the arguments, if the kernel's name gives their types; else 0 */
    size_t other_kernels;    /* in the listing */
} Assumptions;

/*
 * Makes `*settled` the kernel as this launch needs it, with what it points at in `arena`. False
 * after an error, if the code and the launch do not settle how it starts.
 */
bool kernel_settle(const Program *program, const Kernel *kernel, const Launch *launch,
                   const Memory *memory, Arena *arena, Kernel *settled, Diag *diag);
/* Adds what was assumed of the chip and of the entry, if anything was. */
void kernel_describe_assumptions(const Program *program, const Kernel *kernel, const Launch *launch,
                                 Text *out);

/* For assumptions_text.c. A set of registers has a bit for each of the first 32. */

enum { MODE_F32_DENORMALS = 0x30 };

typedef struct {
    const EntryLayout *layout;
    unsigned doubtful_sgpr; /* to which as likely a layout gives another id; or NO_ENTRY_SGPR */
} LayoutChoice;

/* The SGPRs, or from REG_VGPR the VGPRs, that the launch gives a value. */
uint32_t entry_registers_set(const Target *target, const Launch *launch, unsigned first);
uint32_t entry_registers_used(const uint8_t *registers, unsigned uses);
void entry_registers_list(char kind, uint32_t set, Text *out);
/* A listing whose pointers are given by hand is not taken for a compiler's kernel. */
bool entry_has_layout(const Assumptions *assumptions, uint32_t set);
LayoutChoice entry_choose_layout(const Assumptions *assumptions, const Launch *launch,
                                 uint32_t set);

/* assumed_arguments.c */

/* False if a compiler's kernel reads no argument from that offset on, but for hidden ones. */
bool kernel_may_read_argument(const Kernel *kernel, const Launch *launch, uint32_t offset);
/* Finds where the arguments start and end, as far as the code and the kernel's name tell. */
void assume_arguments(Arena *arena, Kernel *kernel, Assumptions *assumptions);
/* Whether the code reads a workgroup's size as code objects v5 and later pass it. */
bool reads_hidden_group_size(const Assumptions *assumptions);
/* Gives the kernel its hidden arguments. False after an error. */
bool settle_hidden_arguments(const Program *program, const Launch *launch, Arena *arena,
                             Kernel *kernel, Diag *diag);
void describe_hidden_arguments(const Kernel *settled, Text *out);

#endif
