/* Each erratum is planted in tests/sim/check/planted/errata.s. These are what a compiler needs. */
#include "isa/errata.h"

#include "core/random.h"
#include "tests/isa/one_instruction.h"

static const char *const pool[] = {
    "v_mov_b32 v0, 0",
    "v_mov_b32 v1, s4",
    "v_mov_b32 v3, 0",
    "v_rcp_f32 v0, v3",
    "v_rcp_f32 v2, v3",
    "v_add_f32 v2, v0, v1",
    "v_add_f32 v1, v2, v3",
    "v_readfirstlane_b32 s5, v0",
    "v_cmpx_eq_u32 0, v0",
    "v_permlane16_b32 v3, v1, 0, 0",
    "s_mov_b32 s4, 0",
    "s_mov_b32 exec_lo, s5",
    "s_cbranch_execz 0",
    "s_load_dword s6, s[4:5], 0",
    "s_denorm_mode 0",
    "ds_write_b32 v0, v1",
    "v_div_fmas_f32 v0, v1, v2, v3",
    "s_not_b32 vcc_lo, vcc_lo",
    "global_atomic_fmax v0, v1, s[4:5]",
};

typedef struct {
    const Target *target;
    Inst insts[COUNT_OF(pool)];
    ErrataFacts facts[COUNT_OF(pool)];
} Pool;

/* Issues an instruction on `count` paths, with the remedies that the first asks for. */
static unsigned issue(const Pool *p, size_t which, ErrataTracker *paths, size_t count)
{
    unsigned remedies = 0;
    for (Erratum erratum; (erratum = errata_check(paths, &p->facts[which])).kind; remedies++) {
        Inst remedy = erratum_remedy(p->target, erratum, &p->insts[which]);
        ck_assert(isa_check(p->target, &remedy, NULL));
        ck_assert_uint_lt(remedies, ERRATUM_COUNT);
        ErrataFacts facts;
        errata_facts(p->target, &remedy, &facts);
        for (size_t i = 0; i < count; i++)
            errata_issue(&paths[i], &facts, 0);
    }
    for (size_t i = 0; i < count; i++) {
        ErratumKind left = errata_check(&paths[i], &p->facts[which]).kind;
        if (left)
            ck_abort_msg("erratum %d is left at %s", left, pool[which]);
        errata_issue(&paths[i], &p->facts[which], 0);
    }
    return remedies;
}

static const struct {
    const char *name;
    unsigned lanes;
} chips[] = {{"gfx1010", 32}, {"gfx1100", 32}, {"gfx1100", 64}, {"gfx1150", 64}, {"gfx1200", 32}};

TEST_ROWS(remedies_after_a_join_serve_both_paths, COUNT_OF(chips))
{
    Target target = target_with_wave(target_by_name(chips[row].name), chips[row].lanes);
    Pool p = {.target = &target};
    for (size_t i = 0; i < COUNT_OF(pool); i++) {
        p.insts[i] = instruction(&target, pool[i]);
        errata_facts(&target, &p.insts[i], &p.facts[i]);
    }
    Random random = {1};
    unsigned remedies = 0;
    for (unsigned trial = 0; trial < 1000; trial++) {
        ErrataTracker paths[3] = {0};
        for (unsigned step = 0; step < 12; step++)
            issue(&p, random_below(&random, COUNT_OF(pool)), &paths[1 + step % 2], 1);
        paths[0] = paths[1];
        errata_merge(&paths[0], &paths[2]);
        for (unsigned step = 0; step < 4; step++)
            remedies += issue(&p, random_below(&random, COUNT_OF(pool)), paths, COUNT_OF(paths));
    }
    ck_assert_uint_gt(remedies, 50);
}

TEST(earlier_chips_have_no_errata)
{
    for (size_t i = 0; i < target_count(); i++)
        ck_assert((errata_of(target_at(i)) != 0) == target_has(target_at(i), FEATURE_WAVE32));
}
