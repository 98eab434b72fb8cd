#include "sim/check/claim_table.h"

#include <pthread.h>
#include <sched.h>

enum {
    PAGE_LINES = CLAIM_PAGE_BYTES / LINE_BYTES,
    MOST_ENTRIES = 4096,
    MOST_REOPENINGS = 3, /* each costs a run, so after these every load is entered */
};

typedef enum { MARK_LOADED, MARK_RELOADED, MARK_STORED, MARK_UPDATED, MARK_COUNT } Mark;

/* Each of its arrays is NULL while it would hold only zeros. */
struct ClaimPage {
    atomic_bool busy;
    uint64_t *marks[MARK_COUNT]; /* by line, with a bit for each byte; reloaded by a second group */
    uint8_t *old_bytes, *old_written;
    uint8_t *operations; /* by dword */
};

struct ClaimTable {
    pthread_mutex_t lock;
    VEC(RegionClaims *) entries;
    unsigned reopenings;
};

ClaimTable *claim_table_create(void)
{
    ClaimTable *table = HEAP_NEW(ClaimTable, 1);
    pthread_mutex_init(&table->lock, NULL);
    return table;
}

void claim_table_free(ClaimTable *table)
{
    FOR_EACH(entry, &table->entries) {
        free((*entry)->pages);
        free(*entry);
    }
    VEC_FREE(&table->entries);
    pthread_mutex_destroy(&table->lock);
    free(table);
}

static uint64_t first_page(const Region *region)
{
    return region->base / CLAIM_PAGE_BYTES;
}

static uint64_t page_count(const Region *region)
{
    return divide_up(region->base + region->size, CLAIM_PAGE_BYTES) - first_page(region);
}

static bool share_bytes(const Region *a, const Region *b)
{
    return (uintptr_t)a->bytes < (uintptr_t)b->bytes + b->size &&
           (uintptr_t)b->bytes < (uintptr_t)a->bytes + a->size;
}

RegionClaims *claim_table_last_entry(ClaimTable *table, const Region *region)
{
    RegionClaims *entry = HEAP_NEW(RegionClaims, 1);
    entry->region = region;
    entry->pages = HEAP_NEW(ClaimPage, page_count(region));
    atomic_init(&entry->use, region->read_only                     ? REGION_CONSTANT
                             : table->reopenings < MOST_REOPENINGS ? REGION_UNDECIDED
                                                                   : REGION_VARIABLE);
    VEC_PUSH(&table->entries, entry);
    return entry;
}

static RegionClaims *find_entry(ClaimTable *table, const Region *region)
{
    FOR_EACH(entry, &table->entries)
        if (share_bytes((*entry)->region, region))
            return (*entry)->region == region ? *entry : NULL;
    return table->entries.count < MOST_ENTRIES ? claim_table_last_entry(table, region) : NULL;
}

RegionClaims *claim_table_entry(ClaimTable *table, const Region *region)
{
    pthread_mutex_lock(&table->lock);
    RegionClaims *entry = find_entry(table, region);
    pthread_mutex_unlock(&table->lock);
    return entry;
}

RegionUse region_claims_decide(RegionClaims *entry, RegionUse use)
{
    RegionUse present = atomic_load(&entry->use);
    return present == REGION_UNDECIDED && atomic_compare_exchange_strong(&entry->use, &present, use)
               ? use
               : present;
}

void claim_table_reopen(ClaimTable *table, RegionClaims *entry)
{
    atomic_store(&entry->use, REGION_VARIABLE);
    table->reopenings++;
}

/* Claims */

static inline uint64_t marks_of(const ClaimPage *page, Mark mark, uint64_t line)
{
    return page->marks[mark] ? page->marks[mark][line % PAGE_LINES] : 0;
}

static inline void add_marks(ClaimCursor *cursor, Mark mark, uint64_t line, uint64_t bytes)
{
    uint64_t **marks = &cursor->page->marks[mark];
    if (!*marks)
        *marks = ARENA_NEW(&cursor->arena, uint64_t, PAGE_LINES);
    (*marks)[line % PAGE_LINES] |= bytes;
}

void claim_cursor_release(ClaimCursor *cursor)
{
    if (cursor->page)
        atomic_store_explicit(&cursor->page->busy, false, memory_order_release);
    cursor->page = NULL;
}

/* A page is held only for a moment, unless its holder has lost its core. */
static void wait_for_page(ClaimPage *page)
{
    enum { PATIENT_TRIES = 1000 };
    for (uint64_t tries = 0; atomic_load_explicit(&page->busy, memory_order_relaxed) ||
                             atomic_exchange_explicit(&page->busy, true, memory_order_acquire);
         tries++)
        if (tries > PATIENT_TRIES)
            sched_yield();
}

static inline ClaimPage *lock_page(ClaimCursor *cursor, const RegionClaims *entry, uint64_t line)
{
    ClaimPage *page = &entry->pages[line / PAGE_LINES - first_page(entry->region)];
    if (page == cursor->page)
        return page;
    claim_cursor_release(cursor);
    if (atomic_exchange_explicit(&page->busy, true, memory_order_acquire))
        wait_for_page(page);
    return cursor->page = page;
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
keep_run(ClaimCursor *cursor, uint8_t **old, uint64_t address, const uint8_t *bytes, unsigned size)
{
    if (!*old && are_zeros(bytes, size))
        return;
    if (!*old)
        *old = ARENA_NEW(&cursor->arena, uint8_t, CLAIM_PAGE_BYTES);
    memcpy(*old + address % CLAIM_PAGE_BYTES, bytes, size);
}

static inline __attribute__((always_inline)) void
keep_both(ClaimCursor *cursor, const Region *region, uint64_t address, unsigned size)
{
    uint64_t offset = address - region->base;
    keep_run(cursor, &cursor->page->old_bytes, address, region->bytes + offset, size);
    if (region->written)
        keep_run(cursor, &cursor->page->old_written, address, region->written + offset, size);
}

/* Reads no other bytes, as those may be another thread's. */
static inline void keep_old(ClaimCursor *cursor, const Region *region, uint64_t line,
                            uint64_t bytes)
{
    if (bytes == UINT64_MAX) {
        keep_both(cursor, region, line * LINE_BYTES, LINE_BYTES);
        return;
    }
    for (unsigned first; bytes;) {
        unsigned size = take_run(&bytes, &first);
        keep_both(cursor, region, line * LINE_BYTES + first, size);
    }
}

static inline uint64_t changed_bytes(const ClaimPage *page, uint64_t line)
{
    return marks_of(page, MARK_STORED, line) | marks_of(page, MARK_UPDATED, line);
}

bool claim_load(ClaimCursor *cursor, RegionClaims *entry, Claim claim)
{
    const ClaimPage *page = lock_page(cursor, entry, claim.line);
    uint64_t again = marks_of(page, MARK_LOADED, claim.line) & claim.bytes;
    if (again)
        add_marks(cursor, MARK_RELOADED, claim.line, again);
    add_marks(cursor, MARK_LOADED, claim.line, claim.bytes);
    return !(changed_bytes(page, claim.line) & claim.bytes);
}

bool claim_store(ClaimCursor *cursor, RegionClaims *entry, Claim claim)
{
    const ClaimPage *page = lock_page(cursor, entry, claim.line);
    uint64_t changed = changed_bytes(page, claim.line);
    uint64_t loaded_by_others = (marks_of(page, MARK_LOADED, claim.line) & ~claim.own_loads) |
                                marks_of(page, MARK_RELOADED, claim.line);
    keep_old(cursor, entry->region, claim.line, claim.bytes & ~changed);
    add_marks(cursor, MARK_STORED, claim.line, claim.bytes);
    return !((changed | loaded_by_others) & claim.bytes);
}

bool claim_update(ClaimCursor *cursor, RegionClaims *entry, Claim claim, uint8_t operation)
{
    ClaimPage *page = lock_page(cursor, entry, claim.line);
    uint64_t taken =
        marks_of(page, MARK_STORED, claim.line) | marks_of(page, MARK_LOADED, claim.line);
    bool agrees = !(taken & claim.bytes);
    keep_old(cursor, entry->region, claim.line, claim.bytes & ~changed_bytes(page, claim.line));
    add_marks(cursor, MARK_UPDATED, claim.line, claim.bytes);
    if (!page->operations)
        page->operations = ARENA_NEW(&cursor->arena, uint8_t, CLAIM_PAGE_BYTES / 4);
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
        memcpy(bytes, old + address % CLAIM_PAGE_BYTES, size);
    else
        memset(bytes, 0, size);
}

static void restore_page(const Region *region, const ClaimPage *page, uint64_t number)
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

void claim_table_undo(ClaimTable *table)
{
    for (size_t left = table->entries.count; left; left--) {
        RegionClaims *entry = table->entries.items[left - 1];
        const Region *region = entry->region;
        for (uint64_t i = 0; i < page_count(region); i++) {
            ClaimPage *page = &entry->pages[i];
            bool has_changed = page->marks[MARK_STORED] || page->marks[MARK_UPDATED];
            if (has_changed)
                restore_page(region, page, first_page(region) + i);
            if (has_changed || page->marks[MARK_LOADED])
                memset(page, 0, sizeof *page);
        }
        if (table->reopenings >= MOST_REOPENINGS && !region->read_only)
            atomic_store(&entry->use, REGION_VARIABLE);
    }
}
