/* Text dumps, .npy files and case files. */
#include "api/run/invocation.h"
#include "core/file.h"

#include <unistd.h>

enum { LARGEST_FILLED = 1 << 20 };

static void load_data(const char *path, Diag *diag)
{
    Arena arena = {0};
    Data data;
    if (data_parse(&arena, arena_printf(&arena, "@%s", path), NO_LOC, &data, diag) &&
        data.size <= LARGEST_FILLED) {
        uint8_t *bytes = HEAP_NEW(uint8_t, data.size);
        data_fill(&data, 1, bytes, diag);
        free(bytes);
    }
    arena_free(&arena);
}

static bool is_small(const LaunchRequest *request)
{
    FOR_EACH(argument, &request->arguments)
        if (argument->data.size > LARGEST_FILLED)
            return false;
    return request->grid[0] <= WAVE_LANES && request->grid[1] <= 4 && request->grid[2] <= 4;
}

/* Parses and binds, but runs nothing, so that no option writes a file. */
static void load_case(const char *path, Diag *diag)
{
    Words words = {0};
    Invocation invocation;
    OptionGroup groups[INVOCATION_GROUPS];
    Operands operands;
    Memory memory = {0};
    Launch launch;
    invocation_options(&invocation, &words, groups);
    if (words_add_case(&words, path, diag) &&
        options_parse("run", groups, COUNT_OF(groups), &words, &operands, diag) == PARSED_ALL &&
        is_small(&invocation.request))
        request_bind(&invocation.request,
                     &(Signature){.name = "k", .undescribed = true, .undescribed_bytes = 16},
                     &memory, &launch, diag);
    memory_free(&memory);
    invocation_free(&invocation);
    words_free(&words);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static const char *const extensions[] = {"txt", "npy", "case"};
    if (!size)
        return 0;
    size_t kind = bytes[0] % COUNT_OF(extensions);
    char path[64];
    snprintf(path, sizeof path, "fuzz-%d.%s", getpid(), extensions[kind]);
    Diag diag = {0};
    if (file_write(path, bytes + 1, size - 1, &diag))
        (kind == 2 ? load_case : load_data)(path, &diag);
    unlink(path);
    diag_free(&diag);
    return 0;
}
