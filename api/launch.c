#include "api/launch.h"

#include "api/timing/outputs.h"
#include "core/console.h"
#include "sim/check/check.h"

#include <string.h>

static gcnsim_launch *launch_create(Device *device, Module *module, const char *kernel)
{
    device_begin(device);
    const EntryPoint *entry = module ? module_entry(module, kernel, &device->diag) : NULL;
    if (!module)
        diag_error(&device->diag, NO_LOC, "no program is loaded");
    if (device_conclude(device, entry != NULL) != GCNSIM_OK)
        return NULL;
    gcnsim_launch *launch = HEAP_NEW(gcnsim_launch, 1);
    *launch = (gcnsim_launch){.device = device, .entry = entry};
    return launch;
}

gcnsim_launch *gcnsim_launch_create(gcnsim_device *device, const char *kernel)
{
    return launch_create(device, device->main_module, kernel);
}

gcnsim_launch *gcnsim_module_launch_create(gcnsim_module *module, const char *kernel)
{
    return launch_create(module->device, module, kernel);
}

static void forget_results(gcnsim_launch *launch)
{
    sim_result_free(&launch->result);
    timing_report_free(&launch->timing);
    launch->timing = (TimingReport){0};
    free(launch->timing_line);
    launch->timing_line = NULL;
    text_free(&launch->profile_page);
    findings_free(&launch->findings);
    VEC_FREE(&launch->finding_texts);
}

void gcnsim_launch_free(gcnsim_launch *launch)
{
    if (!launch)
        return;
    forget_results(launch);
    arguments_free(launch);
    free(launch);
}

unsigned gcnsim_launch_wave_size(const gcnsim_launch *launch)
{
    return target_wave_lanes(&launch->entry->target);
}

gcnsim_status gcnsim_set_grid(gcnsim_launch *launch, unsigned dimensions, const uint32_t *grid,
                              const uint32_t *group)
{
    if (dimensions < 1 || dimensions > 3)
        return device_refuse(launch->device, "a grid has 1 to 3 dimensions, not %u", dimensions);
    for (unsigned axis = 0; axis < dimensions; axis++)
        if (!grid[axis] || (group && !group[axis]))
            return device_refuse(
                launch->device,
                "the grid and the workgroup must be at least 1 along each dimension");
    for (unsigned axis = 0; axis < 3; axis++) {
        launch->request.grid[axis] = axis < dimensions ? grid[axis] : 1;
        launch->request.group[axis] = !group ? 0 : axis < dimensions ? group[axis] : 1;
    }
    launch->request.dimensions = dimensions;
    return GCNSIM_OK;
}

gcnsim_status gcnsim_set_global_offset(gcnsim_launch *launch, unsigned dimensions,
                                       const uint64_t *offset)
{
    if (dimensions < 1 || dimensions > 3)
        return device_refuse(launch->device, "an offset has 1 to 3 dimensions, not %u", dimensions);
    for (unsigned axis = 0; axis < 3; axis++)
        launch->request.global_offset[axis] = axis < dimensions ? offset[axis] : 0;
    return GCNSIM_OK;
}

static gcnsim_status set_board(gcnsim_launch *launch, const char *name)
{
    Board board;
    device_begin(launch->device);
    bool loaded = board_load(name, name, &board, NO_LOC, &launch->device->diag);
    if (loaded) {
        launch->board = board;
        launch->timed = launch->has_board = true;
    }
    return device_conclude(launch->device, loaded);
}

gcnsim_status gcnsim_set_option(gcnsim_launch *launch, const char *name, const char *value)
{
    uint64_t number = 0;
    bool is_number = scalar_parse(SCALAR_U64, value, strlen(value), &number);
    bool is_on = string_equal(value, "on"), is_switch = is_on || string_equal(value, "off");
    if (string_equal(name, "check")) {
        device_begin(launch->device);
        launch->checks = 0;
        return device_conclude(launch->device, string_equal(value, "none") ||
                                                   check_parse_kinds(value, NO_LOC, &launch->checks,
                                                                     &launch->device->diag));
    }
    if (string_equal(name, "device"))
        return set_board(launch, value);
    if (string_equal(name, "timing") && is_switch)
        launch->timed = is_on;
    else if (string_equal(name, "profile") && is_switch)
        launch->profiled = is_on;
    else if (string_equal(name, "threads") && is_number && number <= LIMIT_THREADS)
        launch->request.threads = (unsigned)number;
    else if (string_equal(name, "max-steps") && is_number)
        launch->request.max_steps = number;
    else if (string_equal(name, "dynamic-lds") && is_number && number <= LIMIT_LDS_BYTES)
        launch->request.dynamic_lds_bytes = (uint32_t)number;
    else
        return device_refuse(launch->device, "there is no option '%s' that takes the value '%s'",
                             name, value);
    return GCNSIM_OK;
}

bool launch_bind(gcnsim_launch *launch, Diag *diag)
{
    Launch *bound = &launch->bound;
    bound->dynamic_lds_bytes = launch->request.dynamic_lds_bytes;
    bound->max_steps = launch->request.max_steps;
    bound->threads = launch->request.threads;
    device_attach(launch->device, bound);
    return arguments_bind(launch, diag) &&
           request_shape(&launch->request, launch->entry->signature, bound, diag);
}

static void keep_finding(gcnsim_launch *launch, const Finding *finding)
{
    Text text = {0};
    finding_render(finding, false, &text);
    findings_add(&launch->findings, finding);
    VEC_PUSH(&launch->finding_texts, arena_string(&launch->findings.arena, text.data));
    text_free(&text);
}

static void keep_timing(gcnsim_launch *launch, const Kernel *kernel)
{
    const Program *program = launch->entry->module->program;
    json_t *json = timing_json(&launch->timing, program);
    launch->timing_line = json_line(json);
    json_decref(json);
    if (launch->profiled)
        render_profile_page(&launch->timing, program, kernel, &launch->result,
                            &launch->profile_page);
}

static bool run_timed(gcnsim_launch *launch, const Observer *observers, size_t observer_count,
                      Diag *diag)
{
    SimJob job = entry_job(launch->entry, &launch->bound, observers, observer_count);
    TimingOptions options = {launch->has_board ? &launch->board : NULL, launch->profiled};
    bool ok = timing_run(launch->entry->module->simulator, &job, &options, &launch->result,
                         &launch->timing, diag);
    device_note_fault(launch->device, launch->result.fault);
    if (ok && !launch->result.fault)
        keep_timing(launch, job.kernel);
    return ok;
}

static bool run_bound(gcnsim_launch *launch, Diag *diag)
{
    const Program *program = launch->entry->module->program;
    if (launch->checks && !program)
        return diag_error(diag, NO_LOC,
                          "the checkers watch machine code, and this module is interpreted");
    bool timed = launch->timed || launch->profiled;
    if (timed && !program)
        return diag_error(diag, NO_LOC,
                          "cycles are counted for machine code, and this module is interpreted");
    Findings found = {0};
    Checker *checker = launch->checks ? checker_create(program, launch->checks, &found) : NULL;
    Observer observer = checker ? checker_observer(checker) : (Observer){0};
    bool ok = timed ? run_timed(launch, &observer, checker != NULL, diag)
                    : entry_run(launch->entry, &launch->bound, &observer, checker != NULL,
                                &launch->result, diag);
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
    Device *device = launch->device;
    device_begin(device);
    forget_results(launch);
    bool ok = launch_bind(launch, &device->diag) && run_bound(launch, &device->diag);
    if (device_conclude(device, ok) != GCNSIM_OK)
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

uint64_t gcnsim_cycles(const gcnsim_launch *launch)
{
    return launch->result.fault ? 0 : launch->timing.cycles;
}

double gcnsim_gpu_seconds(const gcnsim_launch *launch)
{
    return launch->result.fault ? 0 : launch->timing.seconds;
}

const char *gcnsim_timing_json(const gcnsim_launch *launch)
{
    return launch->timing_line;
}

const char *gcnsim_profile_page(const gcnsim_launch *launch)
{
    return launch->profile_page.length ? text_string(&launch->profile_page) : NULL;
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
