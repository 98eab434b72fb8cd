/*
 * What the groups of a split launch have done to each byte of global memory, shared by its threads.
 * It shows when two groups meet at a byte, and keeps the old bytes so that the launch can be
 * undone.
 */
#ifndef SIM_CHECK_CLAIM_TABLE_H
#define SIM_CHECK_CLAIM_TABLE_H

#include "core/memory.h"
#include "sim/check/line_map.h"

#include <stdatomic.h>

enum { CLAIM_PAGE_BYTES = 4096 };

typedef struct ClaimTable ClaimTable;
typedef struct ClaimPage ClaimPage;

typedef enum {
    REGION_UNDECIDED, /* nothing has written it yet, but loads are entered */
    REGION_CONSTANT,  /* loads are no longer entered, so nothing may write it */
    REGION_VARIABLE,
} RegionUse;

/* The table's part for one region. */
typedef struct {
    const Region *region;
    _Atomic(RegionUse) use;
    ClaimPage *pages;
} RegionClaims;

/* One group's claim on some bytes of a line, a bit for each. */
typedef struct {
    uint64_t line, bytes;
    uint64_t own_loads; /* the bytes of the line that the group has claimed to load */
} Claim;

ClaimTable *claim_table_create(void);
void claim_table_free(ClaimTable *table);
/* NULL if the region shares bytes with another that has one, or if there are too many. */
RegionClaims *claim_table_entry(ClaimTable *table, const Region *region);
/* A new one all the same, for a last instruction while no other thread runs. It is undone first. */
RegionClaims *claim_table_last_entry(ClaimTable *table, const Region *region);
/* Changes REGION_UNDECIDED to `use`, and returns whatever the use then is. */
RegionUse region_claims_decide(RegionClaims *entry, RegionUse use);
/* For a constant region that is about to be written, while no other thread runs. */
void claim_table_reopen(ClaimTable *table, RegionClaims *entry);
/* Puts back every byte that was claimed for writing, and forgets all but which regions vary. */
void claim_table_undo(ClaimTable *table);

/* One thread's hold on the page that it is entering claims in. Ready when zeroed. */
typedef struct {
    ClaimPage *page;
    Arena arena; /* of what it has added, which the table needs until it is undone */
} ClaimCursor;

/* Each is false if the claim conflicts with another group's, but is entered all the same. */
bool claim_load(ClaimCursor *cursor, RegionClaims *entry, Claim claim);
bool claim_store(ClaimCursor *cursor, RegionClaims *entry, Claim claim);
/* Updates of whole dwords do not conflict if they have the same `operation`, which is not 0. */
bool claim_update(ClaimCursor *cursor, RegionClaims *entry, Claim claim, uint8_t operation);
void claim_cursor_release(ClaimCursor *cursor);

#endif
