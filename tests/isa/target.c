#include "isa/target.h"
#include "tests/support/test.h"

static const char *const ids[][2] = {
    {"Fiji", "gfx803"},
    {"GFX90C", "gfx90c"},
    {"gfx906:xnack-:sramecc+", "gfx906:sramecc+:xnack-"},
};

TEST_ROWS(a_target_id_has_one_canonical_form, COUNT_OF(ids))
{
    Target target;
    Diag diag = {0};
    char id[TARGET_ID_SIZE];
    ck_assert(target_parse(ids[row][0], &target, NO_LOC, &diag));
    ck_assert_str_eq(target_id(&target, id), ids[row][1]);
    ck_assert_str_eq(target_by_mach(target.elf_mach)->name, target.name);
}

static const char *const refusals[][2] = {
    {"tahity", "did you mean 'tahiti'"},      {"gfx1250", "unsupported target"},
    {"gfx803:xnack+", "gfx803 has no xnack"}, {"gfx900:xnack", "write xnack+"},
    {"gfx900:xnack+:xnack-", "twice"},        {"", "unknown target"},
};

TEST_ROWS(a_bad_target_id_is_explained, COUNT_OF(refusals))
{
    Target target;
    Diag diag = {0};
    ck_assert(!target_parse(refusals[row][0], &target, NO_LOC, &diag));
    EXPECT_CONTAINS(diag_first_error(&diag)->message, refusals[row][1]);
    diag_free(&diag);
}

TEST(masks_and_the_unit_of_vgprs_follow_the_wave_size)
{
    const Target *rdna = target_by_name("gfx1030");
    const Target wide = target_with_wave(rdna, 64);
    ck_assert_uint_eq(target_mask_dwords(rdna), 1);
    ck_assert_uint_eq(target_vgpr_granule(rdna), 8);
    ck_assert_uint_eq(target_mask_dwords(&wide), 2);
    ck_assert_uint_eq(target_vgpr_granule(&wide), 4);
    ck_assert(target_has_wave(rdna, 64) && !target_has_wave(target_by_name("gfx950"), 32));
}

TEST_ROWS(a_family_states_every_constant_and_hazard, target_count())
{
    const Family *family = target_at((size_t)row)->family;
    const unsigned constants[] = {family->wave_lanes,
                                  family->sgprs,
                                  family->ttmps,
                                  family->sgpr_granule,
                                  family->vgpr_granule,
                                  family->simd_sgprs,
                                  family->lds_bytes,
                                  family->lds_granule,
                                  family->scratch_granule,
                                  family->scratch_size_bits,
                                  family->vmcnt_bits,
                                  family->nop_bits,
                                  family->smem_offset_unit,
                                  family->smem_offset_bits,
                                  family->last_message,
                                  family->range_check};
    /* A new constant must join the list. */
    ck_assert_uint_eq(sizeof constants, offsetof(Family, hazards) - offsetof(Family, wave_lanes));
    for (size_t i = 0; i < COUNT_OF(constants); i++)
        EXPECT(constants[i], "%s leaves out constant %zu", family->name, i);
    for (HazardKind kind = 0; kind < HAZARD_COUNT; kind++)
        EXPECT(family->hazards[kind].stated, "%s leaves out hazard %d", family->name, kind);
}
