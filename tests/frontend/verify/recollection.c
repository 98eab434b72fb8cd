/* An input that no trial would draw is carried over to an edited function. */
#include "frontend/verify/driver/module.h"
#include "tests/support/test.h"

#include <string.h>

#define RARE "1000000007"
#define KERNEL "define amdgpu_kernel void @f(ptr addrspace(1) %out, "
#define RESULT                                                               \
    "  %square = mul i32 %h, %h\n  %hit = icmp eq i32 %square, -371520463\n" \
    "  %r = select i1 %hit, i32 1, i32 0\n"
#define STORED RESULT "  store i32 %r, ptr addrspace(1) %out\n  ret void\n}\n"
#define RETURNED RESULT "  ret i32 %r\n}\n"
#define MADE "  %none = and i32 %a, 0\n  %h = or i32 %none, " RARE "\n"

static const struct {
    const char *whole, *cut;
} ROWS[] = {
    {KERNEL "i32 %a) {\n" MADE STORED, KERNEL "i32 %h) {\n" STORED},
    {KERNEL "i32 %a) {\n" MADE STORED,
     KERNEL "ptr addrspace(1) %in) {\n  %h = load i32, ptr addrspace(1) %in\n" STORED},
    {"define i32 @f(i32 %a) {\n" MADE RETURNED, "define i32 @f(i32 %h) {\n" RETURNED},
};

/* Against a version that gives 3 for the rare value. The result lives in `judgements`. */
static const Recollection *failing_input(const char *text, const Recollection *first,
                                         Judgements *judgements)
{
    Diag diag = {0};
    Text other = {0};
    text_add(&other, text);
    strstr(other.data, "i32 1, i32 0")[strlen("i32 ")] = '3';
    VerifyOptions options = {.subject = {.kind = SUBJECT_IR, .text = "-", .piped = &other},
                             .request = &(LaunchRequest){.threads = 1},
                             .trials = 8};
    Source *source = source_from_bytes("f.ll", text, strlen(text), &diag);
    ck_assert(
        judge_module(source, &options, (JudgeOptions){.first_input = first}, judgements, &diag));
    source_free(source);
    text_free(&other);
    diag_free(&diag);
    return VEC_LAST(&judgements->list).input;
}

TEST_ROWS(a_new_input_gets_the_value_of_what_was_cut_out, COUNT_OF(ROWS))
{
    Judgements judgements = {0};
    const Recollection *input = failing_input(ROWS[row].whole, NULL, &judgements);
    input = failing_input(ROWS[row].whole, input, &judgements);
    ck_assert_ptr_null(failing_input(ROWS[row].cut, NULL, &judgements));
    input = failing_input(ROWS[row].cut, input, &judgements);
    ck_assert_ptr_nonnull(input);
    ck_assert_ptr_nonnull(failing_input(ROWS[row].cut, input, &judgements));
    judgements_free(&judgements);
}
