#include "core/memory.h"

#include "core/limits.h"
#include "tests/support/test.h"

static Memory memory;
static Diag diag;

static void expect_description(uint64_t address, const char *part)
{
    Text text = {0};
    memory_describe(&memory, address, &text);
    EXPECT_CONTAINS(text.data, part);
    text_free(&text);
}

TEST(regions_hold_their_own_bytes_only)
{
    const Region *a = memory_add(&memory, REGION_BUFFER, "a", 10, &diag);
    const Region *b = memory_add(&memory, REGION_BUFFER, "b", 10, &diag);
    ck_assert_ptr_eq(memory_find(&memory, a->base + 9), a);
    ck_assert_ptr_eq(memory_find(&memory, b->base), b);
    ck_assert_ptr_null(memory_find(&memory, a->base + 10));
    ck_assert_ptr_null(memory_find(&memory, a->base - 1));
    ck_assert_ptr_null(memory_find(&memory, b->base >> 32 << 32 | (uint32_t)a->base));
    ck_assert(region_holds(a, a->base + 6, 4) && !region_holds(a, a->base + 7, 4) &&
              !region_holds(a, a->base + 1, UINT64_MAX));
    expect_description(b->base + 4, "b+0x4");
    expect_description(a->base + 22, "12 bytes past the end of buffer a (10 bytes");
    expect_description(b->base - 1, "1 byte before the start of buffer b");
    expect_description(0, "the nearest is buffer a");
}

TEST(overlapping_and_oversized_regions_are_refused)
{
    ck_assert_ptr_nonnull(memory_add_at(&memory, REGION_PROGRAM, "code", 0x1000, 0x100, &diag));
    ck_assert_ptr_null(memory_add_at(&memory, REGION_PROGRAM, "inside", 0x10ff, 1, &diag));
    ck_assert_ptr_null(memory_add_at(&memory, REGION_PROGRAM, "before", 0xfff, 2, &diag));
    ck_assert_ptr_nonnull(memory_add_at(&memory, REGION_PROGRAM, "touching", 0xfff, 1, &diag));
    ck_assert_ptr_null(memory_add(&memory, REGION_BUFFER, "huge", LIMIT_BUFFER_BYTES + 1, &diag));
    ck_assert_uint_eq(diag.errors, 3);
}

TEST(buffers_lie_where_stored_files_expect_them)
{
    for (unsigned i = 0; i < 258; i++)
        memory_add(&memory, REGION_BUFFER, "b", 4, &diag);
    ck_assert_uint_eq(memory.regions.items[0]->base, 0x100000100000);
    ck_assert_uint_eq(memory.regions.items[1]->base, 0x102000200000);
    ck_assert_uint_eq(memory.regions.items[257]->base, 0x300040300000);
    memory_free(&memory);
}

TEST(addresses_are_used_again_but_not_those_held_or_remembered)
{
    Region *forgotten = memory_add(&memory, REGION_BUFFER, "forgotten", 4, &diag);
    Region *held = memory_add(&memory, REGION_BUFFER, "held", 4, &diag);
    Region *remembered = memory_add(&memory, REGION_BUFFER, "remembered", 4, &diag);
    uint64_t first = forgotten->base, third = remembered->base;
    memory_remove(&memory, forgotten);
    for (unsigned i = 1; i < REMEMBERED_REGIONS; i++)
        memory_remove(&memory, memory_add(&memory, REGION_BUFFER, "brief", 4, &diag));
    ck_assert(memory_was_removed(&memory, first));
    memory_remove(&memory, remembered);
    ck_assert(!memory_was_removed(&memory, first));
    ck_assert(memory.regions.count == 1 && held->index == 0 && memory.total_bytes == 4);

    memory.next_base = ADDRESS_BUFFERS_END;
    ck_assert_uint_eq(memory_add(&memory, REGION_BUFFER, "a", 4, &diag)->base / WIDE_GAP,
                      first / WIDE_GAP);
    ck_assert_uint_ge(memory_add(&memory, REGION_BUFFER, "b", 4, &diag)->base,
                      ADDRESS_NARROW_BUFFERS);
    ck_assert(memory_was_removed(&memory, third));
    memory_free(&memory);
}
