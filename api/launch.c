#include "api/device.h"
#include "core/limits.h"
#include "core/request.h"
#include "sim/check/check.h"

#include <inttypes.h>
#include <string.h>

/* An argument, as the text of the option that would give it. */
typedef struct {
    ParamKind kind;
    Text value;
    uint32_t lds_bytes;
    bool given;
} Slot;

struct gcnsim_launch {
    gcnsim_device *device;
    const Kernel *kernel;
    LaunchRequest request; /* without the arguments */
    VEC(Slot) slots;
    unsigned checks;

    SimResult result;
    Findings findings;
    VEC(const char *) finding_texts; /* in the arena of `findings` */
};

gcnsim_launch *gcnsim_launch_create(gcnsim_device *device, const char *kernel)
{
    const Kernel *chosen = NULL;
    if (device->program)
        chosen = program_select_kernel(device->program, kernel, &device->diag);
    else
        diag_error(&device->diag, NO_LOC, "no program is loaded");
    if (device_conclude(device, chosen != NULL) != GCNSIM_OK)
        return NULL;
    gcnsim_launch *launch = HEAP_NEW(gcnsim_launch, 1);
    *launch = (gcnsim_launch){.device = device, .kernel = chosen};
    return launch;
}

static void forget_results(gcnsim_launch *launch)
{
    sim_result_free(&launch->result);
    launch->result = (SimResult){0};
    findings_free(&launch->findings);
    VEC_FREE(&launch->finding_texts);
}

void gcnsim_launch_free(gcnsim_launch *launch)
{
    if (!launch)
        return;
    forget_results(launch);
    FOR_EACH(slot, &launch->slots)
        text_free(&slot->value);
    VEC_FREE(&launch->slots);
    free(launch);
}

static gcnsim_status refuse(gcnsim_launch *launch, const char *format, ...) PRINTF_LIKE(2, 3);
static gcnsim_status refuse(gcnsim_launch *launch, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    diag_vreport(&launch->device->diag, SEVERITY_ERROR, NO_LOC, format, arguments);
    va_end(arguments);
    return device_conclude(launch->device, false);
}

gcnsim_status gcnsim_set_grid(gcnsim_launch *launch, unsigned dimensions, const uint32_t *grid,
                              const uint32_t *group)
{
    if (dimensions < 1 || dimensions > 3)
        return refuse(launch, "a grid has 1 to 3 dimensions, not %u", dimensions);
    for (unsigned axis = 0; axis < dimensions; axis++)
        if (!grid[axis] || !group[axis])
            return refuse(launch,
                          "the grid and the workgroup must be at least 1 along each dimension");
    for (unsigned axis = 0; axis < 3; axis++) {
        launch->request.grid[axis] = axis < dimensions ? grid[axis] : 1;
        launch->request.group[axis] = axis < dimensions ? group[axis] : 1;
    }
    launch->request.dimensions = dimensions;
    return GCNSIM_OK;
}

/* An emptied slot; NULL, after an error, if the kernel has no such argument. */
static Slot *claim_slot(gcnsim_launch *launch, unsigned position, ParamKind kind)
{
    const Signature *signature = &launch->kernel->signature;
    size_t count = signature->undescribed ? LIMIT_UNDESCRIBED_ARGUMENTS : signature->param_count;
    if (position >= count) {
        refuse(launch, "%s takes %zu argument%s, so it has none at position %u", signature->name,
               count, plural(count), position);
        return NULL;
    }
    while (launch->slots.count <= position)
        VEC_PUSH(&launch->slots, (Slot){0});
    Slot *slot = &launch->slots.items[position];
    text_free(&slot->value);
    *slot = (Slot){.kind = kind, .given = true};
    return slot;
}

gcnsim_status gcnsim_set_buffer(gcnsim_launch *launch, unsigned position,
                                const gcnsim_buffer *buffer)
{
    if (!buffer || buffer->device != launch->device)
        return refuse(launch, "argument %u is not a buffer of this device", position);
    return gcnsim_set_value(launch, position, &buffer->region->base, sizeof buffer->region->base);
}

gcnsim_status gcnsim_set_value(gcnsim_launch *launch, unsigned position, const void *bytes,
                               size_t size)
{
    if (!size || size > LIMIT_ARGUMENT_BYTES)
        return refuse(launch, "an argument holds 1 to %d bytes, not %zu", LIMIT_ARGUMENT_BYTES,
                      size);
    Slot *slot = claim_slot(launch, position, PARAM_VALUE);
    if (!slot)
        return GCNSIM_ERROR;
    ScalarType type = scalar_fitting(size % sizeof(uint64_t) ? SCALAR_U32 : SCALAR_U64, size);
    text_add(&slot->value, scalar_name(type));
    for (size_t at = 0; at < size; at += scalar_size(type))
        text_printf(&slot->value, "%c0x%" PRIx64, at ? ',' : ':',
                    scalar_load(type, (const uint8_t *)bytes + at));
    return GCNSIM_OK;
}

gcnsim_status gcnsim_set_lds(gcnsim_launch *launch, unsigned position, uint32_t size)
{
    if (size > LIMIT_LDS_BYTES)
        return refuse(launch, "the LDS holds at most %d bytes", LIMIT_LDS_BYTES);
    Slot *slot = claim_slot(launch, position, PARAM_LDS);
    if (slot)
        slot->lds_bytes = size;
    return slot ? GCNSIM_OK : GCNSIM_ERROR;
}

gcnsim_status gcnsim_set_option(gcnsim_launch *launch, const char *name, const char *value)
{
    uint64_t number = 0;
    bool is_number = scalar_parse(SCALAR_U64, value, strlen(value), &number);
    if (string_equal(name, "check")) {
        device_begin(launch->device);
        launch->checks = 0;
        return device_conclude(launch->device, string_equal(value, "none") ||
                                                   check_parse_kinds(value, NO_LOC, &launch->checks,
                                                                     &launch->device->diag));
    }
    if (string_equal(name, "threads") && is_number && number <= LIMIT_THREADS)
        launch->request.threads = (unsigned)number;
    else if (string_equal(name, "max-steps") && is_number)
        launch->request.max_steps = number;
    else if (string_equal(name, "dynamic-lds") && is_number && number <= LIMIT_LDS_BYTES)
        launch->request.dynamic_lds_bytes = (uint32_t)number;
    else
        return refuse(launch, "there is no option '%s' that takes the value '%s'", name, value);
    return GCNSIM_OK;
}

/* No argument is left to a default, so `storage` gets no buffer: it only holds `bound`. */
static bool bind(const gcnsim_launch *launch, Memory *storage, Launch *bound, Diag *diag)
{
    Signature signature = launch->kernel->signature;
    signature.undescribed_bytes = 0;
    LaunchRequest request = launch->request;
    for (size_t i = 0; i < MAX_OF(launch->slots.count, signature.param_count); i++) {
        const Slot *slot = i < launch->slots.count ? &launch->slots.items[i] : NULL;
        if (!slot || !slot->given)
            return diag_error(diag, NO_LOC, "argument %zu of %s is not set", i, signature.name);
        VEC_PUSH_IN(&storage->arena, &request.arguments,
                    (ArgumentRequest){.kind = slot->kind,
                                      .key = arena_printf(&storage->arena, "%zu", i),
                                      .text = text_string(&slot->value),
                                      .lds_bytes = slot->lds_bytes});
    }
    return request_bind(&request, &signature, storage, bound, diag);
}

static void keep_finding(gcnsim_launch *launch, const Finding *finding)
{
    Text text = {0};
    finding_render(finding, false, &text);
    findings_add(&launch->findings, finding);
    VEC_PUSH(&launch->finding_texts, arena_string(&launch->findings.arena, text.data));
    text_free(&text);
}

static bool run_bound(gcnsim_launch *launch, const Launch *bound)
{
    gcnsim_device *device = launch->device;
    Findings found = {0};
    Checker *checker =
        launch->checks ? checker_create(device->program, launch->checks, &found) : NULL;
    Observer observer = checker ? checker_observer(checker) : (Observer){0};
    SimJob job = {.kernel = launch->kernel,
                  .launch = bound,
                  .memory = &device->memory,
                  .observers = &observer,
                  .observer_count = checker != NULL};
    bool ok = sim_run(device->simulator, &job, &launch->result, &device->diag);
    if (checker)
        checker_free(checker);
    if (launch->result.fault)
        keep_finding(launch, launch->result.fault);
    FOR_EACH(finding, &found.list)
        keep_finding(launch, finding);
    findings_free(&found);
    return ok;
}

gcnsim_status gcnsim_run(gcnsim_launch *launch)
{
    device_begin(launch->device);
    forget_results(launch);
    Memory storage = {0};
    Launch bound;
    bool ok = bind(launch, &storage, &bound, &launch->device->diag) && run_bound(launch, &bound);
    memory_free(&storage);
    if (device_conclude(launch->device, ok) != GCNSIM_OK)
        return GCNSIM_ERROR;
    return launch->result.fault                      ? GCNSIM_FAULT
           : findings_first_error(&launch->findings) ? GCNSIM_FINDING
                                                     : GCNSIM_OK;
}

uint64_t gcnsim_waves(const gcnsim_launch *launch)
{
    return launch->result.waves;
}

uint64_t gcnsim_instructions(const gcnsim_launch *launch)
{
    return launch->result.instructions;
}

const char *gcnsim_printed(const gcnsim_launch *launch)
{
    return text_string(&launch->result.printed);
}

size_t gcnsim_finding_count(const gcnsim_launch *launch)
{
    return launch->findings.list.count;
}

const char *gcnsim_finding_kind(const gcnsim_launch *launch, size_t index)
{
    return index < launch->findings.list.count ? launch->findings.list.items[index].kind : NULL;
}

const char *gcnsim_finding_severity(const gcnsim_launch *launch, size_t index)
{
    return index < launch->findings.list.count
               ? finding_severity_name(&launch->findings.list.items[index])
               : NULL;
}

uint32_t gcnsim_finding_line(const gcnsim_launch *launch, size_t index)
{
    return index < launch->findings.list.count ? launch->findings.list.items[index].place.line : 0;
}

const char *gcnsim_finding_text(const gcnsim_launch *launch, size_t index)
{
    return index < launch->finding_texts.count ? launch->finding_texts.items[index] : NULL;
}
