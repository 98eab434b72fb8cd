/* Judges a compiler on a file of IR: ./judge saxpy.ll [COMPILER] */
#include <gcnsim.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    if (argc < 2) {
        fputs("usage: judge FILE.ll [COMPILER]\n", stderr);
        return GCNSIM_ERROR;
    }
    const char *options[] = {"--against", argc > 2 ? argv[2] : "own", NULL};
    gcnsim_result *result = gcnsim_diff(argv[1], options);
    fputs(gcnsim_result_messages(result), stderr);
    for (size_t row = 0; row < gcnsim_result_row_count(result); row++)
        printf("%s: %s in %.0f trials\n", gcnsim_result_string(result, row, "function"),
               gcnsim_result_string(result, row, "verdict"),
               gcnsim_result_number(result, row, "trials"));
    gcnsim_status status = gcnsim_result_status(result);
    gcnsim_result_free(result);
    return (int)status;
}
