/*
 * Each case of planted/ runs twice under all checkers: as written, when it must be clean, and
 * without its lines that begin with '+', when it must give one finding, of the planted kind.
 */
#include "tests/sim/sample.h"
#include "tests/support/fixture.h"

typedef struct {
    const char *mcpu, *code;
    uint32_t items, group_items;
} Plant;

static Sample *run_plant(const Plant *plant, bool repaired)
{
    Text code = {0};
    for (const char *line = plant->code; *line;) {
        size_t length = strcspn(line, "\n");
        if (*line != '+' || repaired)
            text_add_bytes(&code, line + (*line == '+'), length - (*line == '+'));
        text_add_char(&code, '\n');
        line += length + (line[length] != 0);
    }
    Sample *sample = sample_run((SamplePlan){plant->mcpu, code.data, .grid = {plant->items},
                                             .group = {plant->group_items}, .zeroed = true,
                                             .checks = CHECK_ALL, .max_steps = 20000});
    sample_expect(sample, "");
    text_free(&code);
    return sample;
}

static void check_plant(FixtureCase *fixture)
{
    Plant plant = {fixture_setting(fixture, "mcpu", "gfx900"), fixture->text,
                   (uint32_t)strtoul(fixture_setting(fixture, "items", "0"), NULL, 10),
                   (uint32_t)strtoul(fixture_setting(fixture, "group", "0"), NULL, 10)};
    bool has_fault = *plant.code == '+' || strstr(plant.code, "\n+");
    for (int broken = 0; broken <= has_fault; broken++) {
        Sample *sample = run_plant(&plant, !broken);
        Text said = {0};
        FOR_EACH(finding, &sample->findings.list)
            finding_render(finding, false, &said);
        EXPECT(sample->findings.list.count == (size_t)broken, "%s gave:\n%s", fixture->name,
               text_string(&said));
        if (broken) {
            const char *kind = fixture_setting(fixture, "kind", "");
            ck_assert_str_eq(sample->findings.list.items[0].kind, kind);
            fixture_expect(fixture, said.data);
        }
        text_free(&said);
        sample_free(sample);
    }
}

TEST_CASES(waitcnt_is_found, "tests/sim/check/planted/waitcnt.s", check_plant)
TEST_CASES(hazard_is_found, "tests/sim/check/planted/hazard.s", check_plant)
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
