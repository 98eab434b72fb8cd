/* Runs every test, or those whose file's path starts with one of the arguments. */
#include "core/text.h"
#include "core/vec.h"
#include "tests/support/command.h"
#include "tests/support/test.h"

#include <stdio.h>

enum { TEST_SECONDS = 120 }; /* ends a hang; no test measures speed */

typedef struct {
    const char *file;
    const TTest *test;
    int count;
} Registration;

static VEC(Registration) registrations;

void test_register(const char *file, const TTest *test, int count)
{
    VEC_PUSH(&registrations, (Registration){file, test, count});
}

static bool is_selected(const char *file, int argc, char **argv)
{
    for (int i = 1; i < argc; i++)
        if (starts_with(file, argv[i]))
            return true;
    return argc == 1;
}

int main(int argc, char **argv)
{
#ifdef GCNSIM_GENERIC_AVX512
    puts("AVX-512 cannot run here, so its source is tested through the compiler's vector types.");
    puts("Nor can compiled blocks run, so their tests use the handlers.");
    fflush(stdout);
#endif
    Suite *suite = suite_create("gcnsim");
    TCase *file_case = NULL;
    const char *file = "";
    FOR_EACH(registration, &registrations) {
        if (!is_selected(registration->file, argc, argv))
            continue;
        if (!string_equal(file, registration->file)) {
            file = registration->file;
            file_case = tcase_create(file);
            tcase_set_timeout(file_case, TEST_SECONDS);
            tcase_add_unchecked_fixture(file_case, scratch_create, scratch_remove);
            tcase_add_checked_fixture(file_case, scratch_begin_test, NULL);
            suite_add_tcase(suite, file_case);
        }
        tcase_add_loop_test(file_case, registration->test, 0, registration->count);
    }
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
