/* What each pass makes of a small function. */
#include "frontend/opt/opt.h"
#include "tests/frontend/ir/sample.h"
#include "tests/support/command.h"
#include "tests/support/fixture.h"

/* On one line, so that an expectation can speak of neighbouring instructions. */
static const char *joined(Arena *arena, const char *text)
{
    Text line = {0};
    for (; *text; text++) {
        if (starts_with(text, "\n  ")) {
            text_add(&line, " |");
            text++;
        } else {
            text_add_char(&line, *text);
        }
    }
    const char *result = arena_string(arena, text_string(&line));
    text_free(&line);
    return result;
}

static void check_rewrite(FixtureCase *fixture)
{
    Text text = {0};
    Diag diag = {0};
    text_printf(
        &text,
        "define i32 @f(i32 %%x, i32 %%y, i32 inreg %%u, ptr addrspace(1) %%p) {\nentry:\n%s\n}",
        fixture->text);
    IrSample sample = ir_sample(text.data);
    OptOptions options = {.target = target_by_name("tonga"), .optimize = true, .verify = true};
    ck_assert(opt_run(sample.function, fixture_setting(fixture, "pass", ""), &options, &diag));
    fixture_expect(fixture, joined(&sample.arena, ir_sample_text(&sample)));
    ir_sample_free(&sample);
    text_free(&text);
}

TEST_CASES(a_pass_gives_the_expected_form, "tests/frontend/opt/rewrites.ll", check_rewrite)

TEST(the_command_names_a_bad_pass_and_a_bad_line)
{
    scratch_write("k.ll", "define i32 @f() {\n  %r = add i32 1, 2\n  ret i32 %r\n}\n");
    Outcome done = shell("gcnsim opt -S -mcpu=tahiti --passes instsimplify,dce - < k.ll");
    ck_assert_str_eq(done.out, "define i32 @f() {\n  ret i32 3\n}\n");
    done = shell("gcnsim opt k.ll --passes instsimplfy");
    EXPECT_STATUS(done, 2);
    EXPECT_CONTAINS(done.err, "did you mean 'instsimplify'");
    done = shell("sed s/1,/1.5,/ k.ll > bad.ll; gcnsim opt bad.ll -o out.ll || ! test -e out.ll");
    EXPECT_STATUS(done, 0);
    EXPECT_CONTAINS(done.err, "bad.ll:2:16: error: expected a value of type i32, not '1.5'");
}
