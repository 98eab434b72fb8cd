#include "tests/sim/sample.h"

#include "isa/asm/load.h"
#include "isa/buffer_format.h"
#include "sim/dispatch.h"
#include "sim/memory/resource.h"

#include <stdio.h>

static void set(Sample *sample, const char *name, uint64_t number, const uint32_t *lanes)
{
    RegisterSetting setting = {.name = name, .number = number};
    if (lanes) {
        setting.kind = SETTING_PER_LANE;
        setting.lanes = arena_copy(&sample->memory.arena, lanes, WAVE_LANES * sizeof *lanes);
    }
    VEC_PUSH_IN(&sample->memory.arena, &sample->launch.settings, setting);
}

uint32_t sample_descriptor_word(const Target *target, unsigned data, unsigned number)
{
    enum { XYZW = 0xfac };
    unsigned unified;
    if (!target_has(target, FEATURE_UNIFIED_FORMATS))
        return XYZW | number << RESOURCE_NUMBER_FORMAT_SHIFT | data << RESOURCE_DATA_FORMAT_SHIFT;
    EXPECT(unified_format_find(target, (SplitFormat){data, number}, &unified), "no such format");
    return XYZW | unified << RESOURCE_FORMAT_SHIFT | BOUNDS_BYTES << RESOURCE_BOUNDS_SHIFT;
}

static void set_scratch_descriptor(Sample *sample, const Target *target)
{
    enum { DWORD_ELEMENTS = 1 << RESOURCE_ELEMENT_SHIFT, VALID_FORMAT = 0xf000 };
    unsigned swizzle_bit = RESOURCE_SWIZZLE_BIT - target_has(target, FEATURE_TWO_BIT_SWIZZLE);
    uint32_t layout = 1u << RESOURCE_ADD_LANE_BIT | (target_wave_lanes(target) == 32 ? 2u : 3u)
                                                        << RESOURCE_INDEX_STRIDE_SHIFT;
    if (target_has(target, FEATURE_UNIFIED_FORMATS))
        layout |= BOUNDS_BYTES << RESOURCE_BOUNDS_SHIFT;
    else
        layout |=
            DWORD_ELEMENTS | (target_has(target, FEATURE_BUFFER_WIDE_STRIDE) ? 0 : VALID_FORMAT);
    set(sample, "s[12:13]", ADDRESS_SCRATCH | UINT64_C(1) << (32 + swizzle_bit), NULL);
    set(sample, "s14", UINT32_MAX, NULL);
    set(sample, "s15", layout, NULL);
}

static void set_registers(Sample *sample, const Target *target)
{
    enum { DATA_32 = 4, NUMBER_FLOAT = 7 };
    uint64_t base = sample->buffer->base;
    uint32_t offsets[WAVE_LANES], addresses[WAVE_LANES];
    for (unsigned lane = 0; lane < WAVE_LANES; lane++) {
        offsets[lane] = 4 * lane;
        addresses[lane] = (uint32_t)base + 4 * lane;
    }
    set(sample, "s[4:5]", base, NULL);
    set(sample, "s[8:9]", base, NULL);
    set(sample, "s10", sample->buffer->size, NULL);
    set(sample, "s11", sample_descriptor_word(target, DATA_32, NUMBER_FLOAT), NULL);
    set_scratch_descriptor(sample, target);
    set(sample, "v1", 0, offsets);
    set(sample, "v2", 0, addresses);
    set(sample, "v3", base >> 32, NULL);
}

static void expect_no_error(Diag *diag)
{
    Text text = {0};
    diag_render(diag, false, &text);
    EXPECT(!diag->errors, "%s", text_string(&text));
    text_free(&text);
    diag_free(diag);
}

static void make_launch(Sample *sample, SamplePlan plan)
{
    Launch *launch = &sample->launch;
    *launch = (Launch){.dimensions = 3,
                       .max_steps = plan.max_steps,
                       .work_limit = plan.work_limit,
                       .threads = MAX_OF(plan.threads, 1)};
    for (unsigned axis = 0; axis < 3; axis++) {
        launch->group[axis] = plan.group[axis] ? plan.group[axis] : axis ? 1 : WAVE_LANES;
        launch->grid[axis] = plan.grid[axis] ? plan.grid[axis] : launch->group[axis];
    }
    Argument buffer = {.param = {.kind = PARAM_BUFFER, .size = 8},
                       .value = (const uint8_t *)&sample->buffer->base};
    Argument lds = {.param = {.kind = PARAM_LDS, .offset = 8, .size = 4},
                    .lds_bytes = plan.lds_argument};
    VEC_PUSH_IN(&sample->memory.arena, &launch->arguments, buffer);
    if (plan.lds_argument)
        VEC_PUSH_IN(&sample->memory.arena, &launch->arguments, lds);
}

Sample *sample_prepare(SamplePlan plan)
{
    Sample *sample = HEAP_NEW(Sample, 1);
    Diag diag = {0};
    char chip[TARGET_ID_SIZE];
    snprintf(chip, sizeof chip, "%s", plan.mcpu ? plan.mcpu : "gfx900");
    char *lanes = chip;
    ProgramOptions options = {.target = target_by_name(strsep(&lanes, "/"))};
    options.wave_lanes = lanes ? (unsigned)strtoul(lanes, NULL, 10) : 0;
    plan.group[0] = plan.group[0] ? plan.group[0] : options.wave_lanes;
    sample->program = program_from_bytes("t.s", plan.code, strlen(plan.code), &options, &diag);
    expect_no_error(&diag);
    const Kernel *kernel = program_select_kernel(sample->program, NULL, &diag);
    sample->simulator = sim_create(sample->program, plan.host, &diag);
    sample->buffer = memory_add(&sample->memory, REGION_BUFFER, "data",
                                plan.buffer_bytes ? plan.buffer_bytes : SAMPLE_BYTES, &diag);
    expect_no_error(&diag);
    for (size_t i = 0; !plan.zeroed && i < sample->buffer->size; i++)
        sample->buffer->bytes[i] = (uint8_t)i;
    make_launch(sample, plan);
    if (kernel->abi == ABI_LISTING)
        set_registers(sample, kernel->target);
    sample->job = (SimJob){.kernel = kernel,
                           .launch = &sample->launch,
                           .memory = &sample->memory,
                           .observers = plan.observer,
                           .observer_count = plan.observer != NULL};
    sample->launch.garbage_seed = plan.garbage_seed;
    return sample;
}

Sample *sample_run(SamplePlan plan)
{
    Sample *sample = sample_prepare(plan);
    Diag diag = {0};
    Checker *checker = checker_create(sample->program, plan.checks, &sample->findings);
    Observer observer = checker_observer(checker);
    SimJob job = sample->job;
    if (plan.checks) {
        job.observers = &observer;
        job.observer_count = 1;
    }
    sim_run(sample->simulator, &job, &sample->result, &diag);
    expect_no_error(&diag);
    checker_free(checker);
    return sample;
}

Sample *sample_run_general(SamplePlan plan)
{
    Sample *sample = sample_prepare(plan);
    set(sample, "v31", 0, NULL); /* so that the result has registers that the engine never saw */
    if (target_agprs(sample->program->target))
        set(sample, "a31", 0, NULL);
    Diag diag = {0};
    Dispatch *dispatch = dispatch_create(sample->simulator, &sample->job, &diag);
    expect_no_error(&diag);
    Group *group = group_create(dispatch, 0);
    Wave *wave = group->waves[0].wave;
    while (group->waves[0].state == RUN_READY) {
        Step step = group_peek(group, 0);
        MemoryPlan memory;
        if (!step.inst || !plan_make(sample->job.kernel->target, step.inst, &memory)) {
            group_step(group, 0);
            continue;
        }
        wave->port->step = &step;
        EXPECT(memory.execute(wave, &memory), "%s", wave->port->fault_message);
        wave->port->step = NULL;
        wave->pc += step.inst->size;
    }
    group_destroy(group);
    dispatch_finish(dispatch, &sample->result);
    return sample;
}

void sample_free(Sample *sample)
{
    sim_result_free(&sample->result);
    findings_free(&sample->findings);
    sim_free(sample->simulator);
    program_free(sample->program);
    memory_free(&sample->memory);
    free(sample);
}

uint32_t sample_value(const Sample *sample, const char *name)
{
    if (name[0] == '@')
        return (uint32_t)scalar_load(SCALAR_U32,
                                     sample->buffer->bytes + strtoul(name + 1, NULL, 0));
    char bare[16];
    size_t length = strcspn(name, "[=");
    snprintf(bare, sizeof bare, "%.*s", (int)length, name);
    RegRange range;
    EXPECT(register_parse(sample->program->target, bare, &range), "no register %s", bare);
    unsigned lane = name[length] == '[' ? (unsigned)strtoul(name + length + 1, NULL, 10) : 0;
    return registers_read(&sample->result.registers, range.first, lane);
}

void sample_expect(const Sample *sample, const char *values)
{
    EXPECT(!sample->result.fault, "fault: %s", sample->result.fault->message);
    for (const char *at = values; *at; at += strspn(at, " ")) {
        char *end;
        uint32_t wanted = (uint32_t)strtoll(strchr(at, '=') + 1, &end, 0),
                 actual = sample_value(sample, at);
        EXPECT(actual == wanted, "%.*s of \"%s\", but it is 0x%x", (int)(end - at), at, values,
               actual);
        at = end;
    }
}

void expect_on_both_paths(const char *mcpu, const char *code, const char *values)
{
    for (int general = 0; general < 2; general++) {
        Sample *sample =
            (general ? sample_run_general : sample_run)((SamplePlan){mcpu, .code = code});
        sample_expect(sample, values);
        sample_free(sample);
    }
}
