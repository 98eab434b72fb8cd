#include "tests/support/command.h"
#include "tests/support/test.h"

/* As the IR spells it within quotes, and as the shell is given it. A digit is appended to each. */
static const char *const names[][2] = {
    {"\\01label", "label"},
    {"with space", "with space"},
    {"7up", "7up"},
    {"v", "v"},
    {"s", "s"},
    {"a@b-c+", "a@b-c+"},
    {"q\\22\\5C", "q\"\\"},
    {"caf\\C3\\A9", "caf\xc3\xa9"},
    {"x;y#z:", "x;y#z:"},
    {".Lname", ".Lname"},
    {".LBB2_", ".LBB2_"},
    {"tab\\09", "tab\t"},
    {"line\\0A", "line\n"},
};

TEST_ROWS(a_kernel_a_function_and_a_variable_may_have_any_name, COUNT_OF(names))
{
    scratch_write("name", names[row][0]);
    Outcome written = shell(
        "N=$(cat name); cat > k.ll <<END\n"
        "@\"${N}0\" = addrspace(1) global i32 40\n"
        "define i32 @\"${N}1\"() noinline {\n%%v = load i32, ptr addrspace(1) @\"${N}0\"\n"
        "store i32 2, ptr addrspace(1) @\"${N}0\"\nret i32 %%v\n}\n"
        "define amdgpu_kernel void @\"${N}2\"(ptr addrspace(1) %%out) {\n"
        "%%v = call i32 @\"${N}1\"()\nstore i32 %%v, ptr addrspace(1) %%out\nret void\n}\nEND");
    EXPECT_STATUS(written, 0);
    static const char *const commands[] = {"interp k.ll", "run k.ll",
                                           "compile k.ll -o k.o && gcnsim run k.o"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        Outcome run = shell("gcnsim %s --kernel '%s2' --lanes 1 --buf 0=u32:1 --expect 0=u32:1:40",
                            commands[i], names[row][1]);
        EXPECT_STATUS(run, 0);
    }
    Outcome judged = shell("gcnsim diff k.ll --strict --trials 2");
    EXPECT_STATUS(judged, 0);
    EXPECT_CONTAINS(judged.out, "2 match");
}
