#include "sim/check/ledger.h"

#include <pthread.h>
#include <sched.h>

enum {
    PAGE_LINES = LEDGER_PAGE_BYTES / LINE_BYTES,
    MOST_ACCOUNTS = 4096,
    MOST_REOPENINGS = 3, /* each costs a run, so after these every load is entered */
};

typedef enum { MARK_LOADED, MARK_RELOADED, MARK_STORED, MARK_UPDATED, MARK_COUNT } Mark;

/* Each of its arrays is NULL while it would hold only zeros. */
struct LedgerPage {
    atomic_bool busy;
    uint64_t *marks[MARK_COUNT]; /* by line, with a bit for each byte; reloaded by a second group */
    uint8_t *old_bytes, *old_written;
    uint8_t *operations; /* by dword */
};

struct Ledger {
    pthread_mutex_t lock;
    VEC(Account *) accounts;
    unsigned reopenings;
};

Ledger *ledger_create(void)
{
    Ledger *ledger = HEAP_NEW(Ledger, 1);
    pthread_mutex_init(&ledger->lock, NULL);
    return ledger;
}

void ledger_free(Ledger *ledger)
{
    FOR_EACH(account, &ledger->accounts) {
        free((*account)->pages);
        free(*account);
    }
    VEC_FREE(&ledger->accounts);
    pthread_mutex_destroy(&ledger->lock);
    free(ledger);
}

static uint64_t first_page(const Region *region)
{
    return region->base / LEDGER_PAGE_BYTES;
}

static uint64_t page_count(const Region *region)
{
    return divide_up(region->base + region->size, LEDGER_PAGE_BYTES) - first_page(region);
}

static bool share_bytes(const Region *a, const Region *b)
{
    return (uintptr_t)a->bytes < (uintptr_t)b->bytes + b->size &&
           (uintptr_t)b->bytes < (uintptr_t)a->bytes + a->size;
}

Account *ledger_last_account(Ledger *ledger, const Region *region)
{
    Account *account = HEAP_NEW(Account, 1);
    account->region = region;
    account->pages = HEAP_NEW(LedgerPage, page_count(region));
    atomic_init(&account->use, region->read_only                      ? REGION_CONSTANT
                               : ledger->reopenings < MOST_REOPENINGS ? REGION_UNDECIDED
                                                                      : REGION_VARIABLE);
    VEC_PUSH(&ledger->accounts, account);
    return account;
}

static Account *find_account(Ledger *ledger, const Region *region)
{
    FOR_EACH(account, &ledger->accounts)
        if (share_bytes((*account)->region, region))
            return (*account)->region == region ? *account : NULL;
    return ledger->accounts.count < MOST_ACCOUNTS ? ledger_last_account(ledger, region) : NULL;
}

Account *ledger_account(Ledger *ledger, const Region *region)
{
    pthread_mutex_lock(&ledger->lock);
    Account *account = find_account(ledger, region);
    pthread_mutex_unlock(&ledger->lock);
    return account;
}

RegionUse account_decide(Account *account, RegionUse use)
{
    RegionUse present = atomic_load(&account->use);
    return present == REGION_UNDECIDED &&
                   atomic_compare_exchange_strong(&account->use, &present, use)
               ? use
               : present;
}

void ledger_reopen(Ledger *ledger, Account *account)
{
    atomic_store(&account->use, REGION_VARIABLE);
    ledger->reopenings++;
}

/* Claims */

static inline uint64_t marks_of(const LedgerPage *page, Mark mark, uint64_t line)
{
    return page->marks[mark] ? page->marks[mark][line % PAGE_LINES] : 0;
}

static inline void add_marks(Clerk *clerk, Mark mark, uint64_t line, uint64_t bytes)
{
    uint64_t **marks = &clerk->page->marks[mark];
    if (!*marks)
        *marks = ARENA_NEW(&clerk->arena, uint64_t, PAGE_LINES);
    (*marks)[line % PAGE_LINES] |= bytes;
}

void clerk_release(Clerk *clerk)
{
    if (clerk->page)
        atomic_store_explicit(&clerk->page->busy, false, memory_order_release);
    clerk->page = NULL;
}

/* A page is held only for a moment, unless its holder has lost its core. */
static void wait_for_page(LedgerPage *page)
{
    enum { PATIENT_TRIES = 1000 };
    for (uint64_t tries = 0; atomic_load_explicit(&page->busy, memory_order_relaxed) ||
                             atomic_exchange_explicit(&page->busy, true, memory_order_acquire);
         tries++)
        if (tries > PATIENT_TRIES)
            sched_yield();
}

static inline LedgerPage *turn_to(Clerk *clerk, const Account *account, uint64_t line)
{
    LedgerPage *page = &account->pages[line / PAGE_LINES - first_page(account->region)];
    if (page == clerk->page)
        return page;
    clerk_release(clerk);
    if (atomic_exchange_explicit(&page->busy, true, memory_order_acquire))
        wait_for_page(page);
    return clerk->page = page;
}

/* Takes the lowest run of ones out of `*bytes`, and returns its length. */
static inline unsigned take_run(uint64_t *bytes, unsigned *first)
{
    *first = (unsigned)__builtin_ctzll(*bytes);
    uint64_t gaps = ~(*bytes >> *first);
    unsigned size = gaps ? (unsigned)__builtin_ctzll(gaps) : LINE_BYTES;
    *bytes &= ~(low_bits(size) << *first);
    return size;
}

static inline bool are_zeros(const uint8_t *bytes, unsigned size)
{
    static const uint8_t zeros[LINE_BYTES];
    return memcmp(bytes, zeros, size) == 0;
}

static inline __attribute__((always_inline)) void
keep_run(Clerk *clerk, uint8_t **old, uint64_t address, const uint8_t *bytes, unsigned size)
{
    if (!*old && are_zeros(bytes, size))
        return;
    if (!*old)
        *old = ARENA_NEW(&clerk->arena, uint8_t, LEDGER_PAGE_BYTES);
    memcpy(*old + address % LEDGER_PAGE_BYTES, bytes, size);
}

static inline __attribute__((always_inline)) void keep_both(Clerk *clerk, const Region *region,
                                                            uint64_t address, unsigned size)
{
    uint64_t offset = address - region->base;
    keep_run(clerk, &clerk->page->old_bytes, address, region->bytes + offset, size);
    if (region->written)
        keep_run(clerk, &clerk->page->old_written, address, region->written + offset, size);
}

/* Reads no other bytes, as those may be another thread's. */
static inline void keep_old(Clerk *clerk, const Region *region, uint64_t line, uint64_t bytes)
{
    if (bytes == UINT64_MAX) {
        keep_both(clerk, region, line * LINE_BYTES, LINE_BYTES);
        return;
    }
    for (unsigned first; bytes;) {
        unsigned size = take_run(&bytes, &first);
        keep_both(clerk, region, line * LINE_BYTES + first, size);
    }
}

static inline uint64_t changed_bytes(const LedgerPage *page, uint64_t line)
{
    return marks_of(page, MARK_STORED, line) | marks_of(page, MARK_UPDATED, line);
}

bool clerk_enter_load(Clerk *clerk, Account *account, Claim claim)
{
    const LedgerPage *page = turn_to(clerk, account, claim.line);
    uint64_t again = marks_of(page, MARK_LOADED, claim.line) & claim.bytes;
    if (again)
        add_marks(clerk, MARK_RELOADED, claim.line, again);
    add_marks(clerk, MARK_LOADED, claim.line, claim.bytes);
    return !(changed_bytes(page, claim.line) & claim.bytes);
}

bool clerk_enter_store(Clerk *clerk, Account *account, Claim claim)
{
    const LedgerPage *page = turn_to(clerk, account, claim.line);
    uint64_t changed = changed_bytes(page, claim.line);
    uint64_t loaded_by_others = (marks_of(page, MARK_LOADED, claim.line) & ~claim.own_loads) |
                                marks_of(page, MARK_RELOADED, claim.line);
    keep_old(clerk, account->region, claim.line, claim.bytes & ~changed);
    add_marks(clerk, MARK_STORED, claim.line, claim.bytes);
    return !((changed | loaded_by_others) & claim.bytes);
}

bool clerk_enter_update(Clerk *clerk, Account *account, Claim claim, uint8_t operation)
{
    LedgerPage *page = turn_to(clerk, account, claim.line);
    uint64_t taken =
        marks_of(page, MARK_STORED, claim.line) | marks_of(page, MARK_LOADED, claim.line);
    bool agrees = !(taken & claim.bytes);
    keep_old(clerk, account->region, claim.line, claim.bytes & ~changed_bytes(page, claim.line));
    add_marks(clerk, MARK_UPDATED, claim.line, claim.bytes);
    if (!page->operations)
        page->operations = ARENA_NEW(&clerk->arena, uint8_t, LEDGER_PAGE_BYTES / 4);
    uint8_t *operations = page->operations + claim.line % PAGE_LINES * (LINE_BYTES / 4);
    FOR_EACH_BIT(byte, dword_starts(claim.bytes)) {
        agrees &= !operations[byte / 4] || operations[byte / 4] == operation;
        operations[byte / 4] = operation;
    }
    return agrees;
}

/* Undoing */

static void restore_run(uint8_t *bytes, const uint8_t *old, uint64_t address, unsigned size)
{
    if (old)
        memcpy(bytes, old + address % LEDGER_PAGE_BYTES, size);
    else
        memset(bytes, 0, size);
}

static void restore_page(const Region *region, const LedgerPage *page, uint64_t number)
{
    for (uint64_t line = number * PAGE_LINES; line < (number + 1) * PAGE_LINES; line++) {
        unsigned first;
        for (uint64_t bytes = changed_bytes(page, line); bytes;) {
            unsigned size = take_run(&bytes, &first);
            uint64_t address = line * LINE_BYTES + first, offset = address - region->base;
            restore_run(region->bytes + offset, page->old_bytes, address, size);
            if (region->written)
                restore_run(region->written + offset, page->old_written, address, size);
        }
    }
}

void ledger_undo(Ledger *ledger)
{
    for (size_t left = ledger->accounts.count; left; left--) {
        Account *account = ledger->accounts.items[left - 1];
        const Region *region = account->region;
        for (uint64_t i = 0; i < page_count(region); i++) {
            LedgerPage *page = &account->pages[i];
            bool has_changed = page->marks[MARK_STORED] || page->marks[MARK_UPDATED];
            if (has_changed)
                restore_page(region, page, first_page(region) + i);
            if (has_changed || page->marks[MARK_LOADED])
                memset(page, 0, sizeof *page);
        }
        if (ledger->reopenings >= MOST_REOPENINGS && !region->read_only)
            atomic_store(&account->use, REGION_VARIABLE);
    }
}
