/* Reads the input as a file of device parameters. */
#include "sim/timing/board.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Diag diag = {0};
    Board board;
    Source *source = source_from_bytes("fuzzed.device", data, size, &diag);
    if (source) {
        board_parse(source, &board, &diag);
        source_free(source);
    }
    diag_free(&diag);
    return 0;
}
