#include "frontend/verify/harness/usage.h"
#include "tests/frontend/ir/sample.h"

TEST(a_divisor_is_found_behind_a_long_sum)
{
    Text text = {0};
    text_add(&text, "define i32 @f(i32 %s0) {\n");
    for (unsigned i = 0; i < 300; i++)
        text_printf(&text, "  %%s%u = add i32 %%s%u, 3\n", i + 1, i);
    text_add(&text, "  %d = lshr i32 %s0, 8\n  %r = udiv i32 %s300, %d\n  ret i32 %r\n}\n");
    IrSample sample = ir_sample(text.data);
    Usages usages = {0};
    bool is_found = false;
    FOR_EACH(view, &usage_of(&usages, sample.function, sample.function->arguments[0])->views)
        is_found |= view->role == ROLE_DIVISOR && view->shift == 8;
    ck_assert(is_found);
    usages_free(&usages);
    ir_sample_free(&sample);
    text_free(&text);
}
