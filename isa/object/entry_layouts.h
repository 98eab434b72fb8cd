/* The ways in which a compiler could have set up a kernel's SGPRs, given how the code reads them.
 */
#ifndef ISA_OBJECT_ENTRY_LAYOUTS_H
#define ISA_OBJECT_ENTRY_LAYOUTS_H

#include "isa/object/entry_reads.h"

typedef struct {
    uint32_t user_sgprs, system_sgprs; /* as in a Descriptor */
    uint8_t user_sgpr_count;
    uint8_t packet, queue, arguments, group_ids[3]; /* their SGPRs, or NO_ENTRY_SGPR */
    uint32_t unexplained; /* the SGPRs that are surely read, and not set */
    /* How unlikely it is; and the same, but for the registers that may be read only as junk. */
    unsigned cost, firm_cost;
} EntryLayout;

typedef VEC(EntryLayout) EntryLayouts;

/* The likeliest first, and then those that differ from it only in the workgroup ids. Or none. */
EntryLayouts entry_layouts_find(Arena *arena, const Target *target, const EntryReads *reads);

#endif
