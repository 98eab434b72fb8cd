/* Two versions of a function that differ on few inputs must be told apart. */
#include "tests/support/command.h"
#include "tests/support/test.h"

typedef struct {
    const char *setup; /* from the i32s %a and %b */
    const char *when;  /* the i1 %when, on which the second version goes wrong */
} Rarity;

static const Rarity rarities[] = {
    {"%v = insertelement <2 x i32> poison, i32 %a, i32 0\n%w = insertelement <2 x i32> %v, i32 %b, "
     "i32 1\n"
     "%d = bitcast <2 x i32> %w to double\n%e = fadd double %d, -0.3",
     "%when = fcmp oeq double %e, 0.0"},
    {"%l = zext i32 %a to i64\n%z = zext i32 %b to i64\n%h = shl i64 %z, 32\n%w = or i64 %h, %l\n"
     "%s = add i64 %w, 81985529216486895",
     "%when = icmp eq i64 %s, 0"},
    {"", "%x = icmp eq i32 %a, -2147483648\n%y = icmp eq i32 %b, -1\n%when = and i1 %x, %y"},
    {"", "%x = icmp eq i32 %a, %b\n%y = icmp ugt i32 %a, 100000\n%when = and i1 %x, %y"},
    {"%c = icmp slt i32 %a, 987654", "%when = icmp eq i32 %a, 987654"},
    {"", "%s = add i32 %a, %b\n%x = icmp eq i32 %s, 0\n%y = icmp sgt i32 %a, 1000\n"
         "%when = and i1 %x, %y"},
    {"%n = sub i32 32, %b\n%m = lshr i32 -1, %n", "%when = icmp eq i32 %b, 32"},
    {"%f = bitcast i32 %a to float\n%g = fadd float %f, %f",
     "%x = fcmp olt float %f, 0.0\n%y = fcmp ogt float %f, -0.5\n%z = fcmp olt float %f, -0.125\n"
     "%w = and i1 %x, %y\n%when = and i1 %w, %z"},
    {"%h = lshr i32 %a, 5\n%t = trunc i32 %h to i12\n%u = mul i12 %t, %t",
     "%when = icmp eq i12 %t, -2048"},
    {"%n = lshr i32 %a, 8\n%d = lshr i32 %b, 8\n%q = urem i32 %n, %d",
     "%x = icmp ugt i32 %n, 8388608\n%y = icmp ult i32 %d, 256\n%when = and i1 %x, %y"},
};

static void write_version(const char *name, const char *head, const Rarity *rarity, bool wrong,
                          const char *tail)
{
    shell("cat > %s <<'END'\n%s\n%s\n%s\n%%r = zext i1 %s to i32\n%s\n}\nEND", name, head,
          rarity->setup, wrong ? rarity->when : "", wrong ? "%when" : "false", tail);
}

static void expect_told_apart(const char *head, const Rarity *rarity, const char *tail)
{
    write_version("right.ll", head, rarity, false, tail);
    write_version("wrong.ll", head, rarity, true, tail);
    Outcome outcome = shell("gcnsim diff right.ll --against wrong.ll");
    EXPECT_STATUS(outcome, 1);
    EXPECT_CONTAINS(outcome.out, "is 1, but should be 0");
}

TEST_ROWS(rare_inputs_are_found_for_each_lane, COUNT_OF(rarities))
{
    expect_told_apart("define i32 @f(i32 noundef %a, i32 noundef %b) {", &rarities[row],
                      "ret i32 %r");
}

TEST_ROWS(rare_inputs_are_found_for_a_kernels_arguments, COUNT_OF(rarities))
{
    expect_told_apart(
        "define amdgpu_kernel void @f(ptr addrspace(1) %out, i32 noundef %a, i32 noundef %b) {",
        &rarities[row], "store i32 %r, ptr addrspace(1) %out\nret void");
}
