/*
 * Runs arbitrary bytes as a kernel whose registers point into its buffer, descriptors, LDS and
 * scratch: plainly, and under every checker and the trace. The two must end alike. The first byte
 * chooses the target.
 */
#include "isa/asm/load.h"
#include "sim/check/check.h"
#include "sim/trace.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum { BUFFER_BYTES = 1000, STEP_LIMIT = 2000, MAX_CODE_BYTES = 256, SEEDED_PAIRS = 16 };

static Program *load(const uint8_t *data, size_t size, Diag *diag)
{
    Text source = {0};
    text_add(&source, "s_nop 0\n");
    for (size_t i = 1; i < MIN_OF(size, MAX_CODE_BYTES); i++)
        text_printf(&source, ".byte %u\n", data[i]);
    ProgramOptions options = {.target = target_at(data[0] % target_count())};
    Program *program = program_from_bytes("fuzz.s", source.data, source.length, &options, diag);
    text_free(&source);
    return program;
}

static void seed_registers(Launch *launch, Memory *memory, uint64_t buffer)
{
    const uint64_t values[] = {buffer,
                               UINT64_C(0x27fac) << 32 | BUFFER_BYTES, /* a raw descriptor */
                               ADDRESS_SCRATCH | UINT64_C(1) << 63,
                               UINT64_C(0xe80000) << 32 | UINT32_MAX,
                               ADDRESS_LDS_APERTURE + 65530,
                               ADDRESS_SCRATCH_APERTURE + 2,
                               buffer + BUFFER_BYTES - 4,
                               4};
    for (unsigned pair = 1; pair < SEEDED_PAIRS; pair++) {
        for (const char *file = "sv"; *file; file++) {
            RegisterSetting setting = {
                .name = arena_printf(&memory->arena, "%c[%u:%u]", *file, 2 * pair, 2 * pair + 1),
                .number = values[pair % COUNT_OF(values)]};
            VEC_PUSH_IN(&memory->arena, &launch->settings, setting);
        }
    }
}

static void discard(void *context UNUSED, const char *text UNUSED, size_t length UNUSED)
{
}

static bool run(Simulator *simulator, const Kernel *kernel, const Observer *observers, size_t count,
                uint8_t bytes[BUFFER_BYTES])
{
    Memory memory = {0};
    Diag diag = {0};
    Region *buffer = memory_add(&memory, REGION_BUFFER, "data", BUFFER_BYTES, &diag);
    Launch launch = {.grid = {150, 1, 1},
                     .group = {100, 1, 1},
                     .max_steps = STEP_LIMIT,
                     .work_limit = 1,
                     .threads = 1};
    seed_registers(&launch, &memory, buffer->base);
    SimJob job = {kernel, &launch, &memory, observers, count};
    SimResult result;
    if (!sim_run(simulator, &job, &result, &diag))
        abort();
    bool ended = !result.fault;
    memcpy(bytes, buffer->bytes, BUFFER_BYTES);
    sim_result_free(&result);
    memory_free(&memory);
    return ended;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Diag diag = {0};
    Program *program = size > 4 ? load(data, size, &diag) : NULL;
    if (program) {
        const Kernel *kernel = program_select_kernel(program, NULL, &diag);
        Simulator *simulator = sim_create(program, NULL, &diag);
        Findings findings = {0};
        Checker *checker = checker_create(program, CHECK_ALL, &findings);
        Trace *trace = trace_create(program, discard, NULL);
        Observer observers[] = {checker_observer(checker), trace_observer(trace)};
        uint8_t plain[BUFFER_BYTES], observed[BUFFER_BYTES];
        bool ended = run(simulator, kernel, NULL, 0, plain);
        if (run(simulator, kernel, observers, COUNT_OF(observers), observed) && ended &&
            memcmp(plain, observed, BUFFER_BYTES) != 0)
            abort();
        trace_free(trace);
        checker_free(checker);
        findings_free(&findings);
        sim_free(simulator);
        program_free(program);
    }
    diag_free(&diag);
    return 0;
}
