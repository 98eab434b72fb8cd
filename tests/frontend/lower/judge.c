#include "tests/frontend/lower/judge.h"

const char *const chips[CHIP_COUNT] = {"gfx600", "gfx701", "gfx803", "gfx900"};

void expect_matches(const char *module, const char *mcpu, const char *options)
{
    scratch_write("module.ll", module);
    Outcome judged =
        shell("gcnsim diff module.ll --mcpu %s --threads 1 --strict %s", mcpu, options);
    EXPECT_STATUS(judged, 0);
    EXPECT_LACKS(judged.out, "vacuous");
}

const char *compile_text(const char *module, const char *options)
{
    scratch_write("module.ll", module);
    Outcome compiled = shell("gcnsim compile module.ll --verify-each %s", options);
    EXPECT_STATUS(compiled, 0);
    return compiled.out;
}

void check_choice(FixtureCase *fixture)
{
    scratch_write("module.ll", fixture->text);
    Outcome compiled =
        shell("gcnsim compile module.ll -mcpu=%s", fixture_setting(fixture, "mcpu", ""));
    EXPECT_STATUS(compiled, 0);
    fixture_expect(fixture, compiled.out);
}
