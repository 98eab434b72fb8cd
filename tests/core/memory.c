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
