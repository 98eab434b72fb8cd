/*
 * What the groups of a split launch have done to each byte of global memory, shared by its threads.
 * It shows when two groups meet at a byte, and keeps the old bytes so that the launch can be
 * undone.
 */
#ifndef SIM_CHECK_LEDGER_H
#define SIM_CHECK_LEDGER_H

#include "core/memory.h"
#include "sim/check/line_map.h"

#include <stdatomic.h>

enum { LEDGER_PAGE_BYTES = 4096 };

typedef struct Ledger Ledger;
typedef struct LedgerPage LedgerPage;

typedef enum {
    REGION_UNDECIDED, /* nothing has written it yet, but loads are entered */
    REGION_CONSTANT,  /* loads are no longer entered, so nothing may write it */
    REGION_VARIABLE,
} RegionUse;

/* The ledger's part for one region. */
typedef struct {
    const Region *region;
    _Atomic(RegionUse) use;
    LedgerPage *pages;
} Account;

/* One group's claim on some bytes of a line, a bit for each. */
typedef struct {
    uint64_t line, bytes;
    uint64_t own_loads; /* the bytes of the line that the group has claimed to load */
} Claim;

Ledger *ledger_create(void);
void ledger_free(Ledger *ledger);
/* NULL if the region shares bytes with another that has one, or if there are too many. */
Account *ledger_account(Ledger *ledger, const Region *region);
/* A new one all the same, for a last instruction while no other thread runs. It is undone first. */
Account *ledger_last_account(Ledger *ledger, const Region *region);
/* Changes REGION_UNDECIDED to `use`, and returns whatever the use then is. */
RegionUse account_decide(Account *account, RegionUse use);
/* For a constant region that is about to be written, while no other thread runs. */
void ledger_reopen(Ledger *ledger, Account *account);
/* Puts back every byte that was claimed for writing, and forgets all but which regions vary. */
void ledger_undo(Ledger *ledger);

/* One thread's hold on the page that it is entering claims in. Ready when zeroed. */
typedef struct {
    LedgerPage *page;
    Arena arena; /* of what it has added, which the ledger needs until it is undone */
} Clerk;

/* Each is false if the claim conflicts with another group's, but is entered all the same. */
bool clerk_enter_load(Clerk *clerk, Account *account, Claim claim);
bool clerk_enter_store(Clerk *clerk, Account *account, Claim claim);
/* Updates of whole dwords do not conflict if they have the same `operation`, which is not 0. */
bool clerk_enter_update(Clerk *clerk, Account *account, Claim claim, uint8_t operation);
void clerk_release(Clerk *clerk);

#endif
