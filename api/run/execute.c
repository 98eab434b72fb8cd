#include "api/run/execute.h"

#include "core/file.h"
#include "core/watchdog.h"
#include "sim/check/check.h"
#include "sim/trace.h"

enum { TRACING_SLOWDOWN = 16 };

static void write_trace(void *stream, const char *text, size_t length)
{
    fwrite(text, 1, length, stream);
}

static void pass_on_stores(void *self, const Step *step UNUSED, const Access *access)
{
    const StoreListener *listener = self;
    if (access->space == SPACE_GLOBAL && access->kind != ACCESS_LOAD)
        FOR_EACH_BIT(lane, access->lanes)
            listener->stored(listener->self, access->addr[lane], access->bytes);
}

static bool simulate(Setup *setup, const ResultOptions *options, FILE *trace_stream,
                     const StoreListener *listener, Execution *execution, Diag *diag)
{
    Checker *checker = options->checks ? checker_create(setup->module->program, options->checks,
                                                        &execution->findings)
                                       : NULL;
    Trace *trace =
        trace_stream ? trace_create(setup->module->program, write_trace, trace_stream) : NULL;
    Observer observers[4];
    SimJob job = entry_job(setup->entry, &setup->launch, observers, 0);
    if (checker)
        observers[job.observer_count++] = checker_observer(checker);
    if (trace)
        observers[job.observer_count++] = trace_observer(trace);
    if (options->lists_approximations)
        observers[job.observer_count++] =
            approximations_observer(&execution->approximations, setup->module->program);
    if (listener)
        observers[job.observer_count++] =
            (Observer){.self = (void *)listener, .access = pass_on_stores};
    execution->timed = options->timing.enabled;
    bool ok = execution->timed ? timing_execute(&options->timing, setup->module->simulator, &job,
                                                setup->module->program, &execution->result,
                                                &execution->timing, diag)
                               : sim_run(setup->module->simulator, &job, &execution->result, diag);
    if (trace)
        trace_free(trace);
    if (checker)
        checker_free(checker);
    return ok;
}

bool execute(Setup *setup, const ResultOptions *options, const StoreListener *listener,
             Execution *execution, Diag *diag)
{
    *execution = (Execution){0};
    if (!result_options_suit(options, diag))
        return false;
    OutputFile file = {0};
    bool diverted =
        options->trace_path && options->trace_stream && string_equal(options->trace_path, "-");
    if (options->trace_path && !diverted && !output_open(&file, options->trace_path, diag))
        return false;
    FILE *trace = diverted ? options->trace_stream : file.stream;
    if (trace)
        setup->launch.work_limit = DEFAULT_WORK_LIMIT / TRACING_SLOWDOWN;
    bool ok = setup->entry->interpreted
                  ? execute_interpreted(setup, trace, listener, &execution->result, diag)
                  : simulate(setup, options, trace, listener, execution, diag);
    if (ok && file.stream)
        return output_commit(&file, diag);
    output_discard(&file);
    return ok;
}

void execution_free(Execution *execution)
{
    sim_result_free(&execution->result);
    findings_free(&execution->findings);
    approximations_free(&execution->approximations);
    timing_report_free(&execution->timing);
}
