/*
 * Each case of planted/ runs twice under all checkers: as written, when it must be clean, and
 * without its lines that begin with '+', when it must give one finding, of the planted kind. Lines
 * that begin with '-' are in the second run alone. A case runs on each `mcpu`, and on a `spared`
 * chip even the second run must be clean. That run is repeated with enough groups for threads and
 * stretches to play their part.
 */
#include "tests/sim/check/in_order.h"
#include "tests/support/fixture.h"

enum { HOT_GROUPS = 12 };

typedef struct {
    const char *mcpu, *code;
    uint32_t items, group_items;
} Plant;

static Sample *run_plant(const Plant *plant, bool repaired)
{
    Text code = {0};
    for (const char *line = plant->code; *line;) {
        size_t length = strcspn(line, "\n");
        bool marked = *line == '+' || *line == '-';
        if (*line != (repaired ? '-' : '+'))
            text_add_bytes(&code, line + marked, length - marked);
        text_add_char(&code, '\n');
        line += length + (line[length] != 0);
    }
    uint32_t group =
        plant->group_items ? plant->group_items : target_wave_lanes(target_by_name(plant->mcpu));
    SamplePlan plan = {plant->mcpu,       code.data,      .grid = {plant->items},
                       .group = {group},  .zeroed = true, .checks = CHECK_ALL,
                       .max_steps = 20000};
    Sample *sample = sample_run(plan);
    sample_expect(sample, "");
    if (!repaired) {
        plan.grid[0] = HOT_GROUPS * group;
        plan.threads = 2;
        plan.max_steps = 2000;
        expect_as_in_order(plan, NULL, &(Coverage){0});
    }
    text_free(&code);
    return sample;
}

/* Adds the findings to `said`. */
static void expect_findings(const FixtureCase *fixture, const Plant *plant, bool repaired,
                            const char *kind, Text *said)
{
    Sample *sample = run_plant(plant, repaired);
    Text own = {0};
    FOR_EACH(finding, &sample->findings.list)
        finding_render(finding, false, &own);
    EXPECT(sample->findings.list.count == (kind != NULL), "%s, %s, gave on %s:\n%s", fixture->name,
           repaired ? "repaired" : "broken", plant->mcpu, text_string(&own));
    if (kind)
        ck_assert_str_eq(sample->findings.list.items[0].kind, kind);
    text_add(said, text_string(&own));
    text_free(&own);
    sample_free(sample);
}

static void check_plant(FixtureCase *fixture)
{
    Plant plant = {fixture_setting(fixture, "mcpu", "gfx900"), fixture->text,
                   (uint32_t)strtoul(fixture_setting(fixture, "items", "0"), NULL, 10),
                   (uint32_t)strtoul(fixture_setting(fixture, "group", "0"), NULL, 10)};
    bool has_fault = *plant.code == '+' || strstr(plant.code, "\n+");
    const char *kind = has_fault ? fixture_setting(fixture, "kind", "") : NULL;
    Text said = {0};
    for (; plant.mcpu; plant.mcpu = fixture_setting(fixture, "mcpu", NULL)) {
        expect_findings(fixture, &plant, true, NULL, &said);
        if (has_fault)
            expect_findings(fixture, &plant, false, kind, &said);
    }
    while ((plant.mcpu = fixture_setting(fixture, "spared", NULL)))
        expect_findings(fixture, &plant, false, NULL, &said);
    if (has_fault)
        fixture_expect(fixture, said.data);
    text_free(&said);
}

TEST_CASES(waitcnt_is_found, "tests/sim/check/planted/waitcnt.s", check_plant)
TEST_CASES(hazard_is_found, "tests/sim/check/planted/hazard.s", check_plant)
TEST_CASES(rdna_waitcnt_is_found, "tests/sim/check/planted/rdna_waitcnt.s", check_plant)
TEST_CASES(errata_are_found, "tests/sim/check/planted/errata.s", check_plant)
TEST_CASES(rdna_race_is_found, "tests/sim/check/planted/rdna_race.s", check_plant)
TEST_CASES(other_rdna_faults_are_found, "tests/sim/check/planted/rdna_values.s", check_plant)
TEST_CASES(bounds_is_found, "tests/sim/check/planted/bounds.s", check_plant)
TEST_CASES(race_is_found, "tests/sim/check/planted/race.s", check_plant)
TEST_CASES(uninit_is_found, "tests/sim/check/planted/uninit.s", check_plant)
TEST_CASES(stale_data_is_found, "tests/sim/check/planted/scalar_cache.s", check_plant)
TEST_CASES(addressing_is_found, "tests/sim/check/planted/addressing.s", check_plant)

TEST(a_finding_is_listed_once_with_its_count)
{
    Sample *sample =
        sample_run((SamplePlan){.code = "global_load_dword v4, v[2:3], off\nv_mov_b32 v5, v4",
                                .grid = {640},
                                .checks = CHECK_ALL});
    ck_assert_uint_eq(sample->findings.list.count, 1);
    const Finding *finding = sample->findings.list.items;
    ck_assert(finding->count == 10 && finding->place.line == 2 && finding->cause.line == 1);
    sample_free(sample);
}

TEST(kinds_are_parsed)
{
    Diag diag = {0};
    unsigned kinds = 0;
    ck_assert(check_parse_kinds("waitcnt,Race", NO_LOC, &kinds, &diag));
    ck_assert_uint_eq(kinds, CHECK_WAITCNT | CHECK_RACE);
    ck_assert(!check_parse_kinds("race,", NO_LOC, &kinds, &diag));
    ck_assert(check_parse_kinds(NULL, NO_LOC, &kinds, &diag) && kinds == CHECK_ALL);
    diag_free(&diag);
}
