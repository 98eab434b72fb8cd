/* The commands that take a program or a case file, and launch it. */
#include "api/debug/session.h"
#include "api/entry/result.h"
#include "api/run/invocation.h"
#include "core/file.h"

struct gcnsim_debugger {
    Words words;
    Invocation invocation;
    Console console; /* of the call in progress */
    volatile sig_atomic_t interrupted;
    Debugger *engine;
};

/* The path of the program; NULL after an error. Free the invocation either way. */
static const char *read_launch(CommandCall *call, const char *path, const char *const *options,
                               Words *words, Invocation *invocation)
{
    OptionGroup groups[INVOCATION_GROUPS];
    Operands operands;
    bool is_case = path && file_has_extension(path, ".case");
    invocation_options(invocation, words, groups);
    if ((is_case && !words_add_case(words, path, &call->diag)) ||
        !call_parse(call, groups, COUNT_OF(groups), options, words, &operands) ||
        (!is_case && !call_add_file(call, path, words, &operands)))
        return NULL;
    if (operands.count)
        return options_one_file(call->command, words, operands, &call->diag);
    diag_error_in(&call->diag, path, "this case names no program");
    return NULL;
}

static bool check_named(const Word *file, const char *option, Diag *diag)
{
    return !file->text || !string_equal(file->text, "-") ||
           diag_error(diag, file->loc, "the library does not print, so %s needs a file", option);
}

static ssize_t keep_trace(void *text, const char *bytes, size_t size)
{
    text_add_bytes(text, bytes, size);
    return (ssize_t)size;
}

static gcnsim_status run(CommandCall *call, Invocation *invocation, const char *program)
{
    ResultOptions *results = &invocation->results;
    if (!check_named(&results->timing.profile, "--profile", &call->diag) ||
        !check_named(&results->timing.timeline, "--timeline", &call->diag))
        return GCNSIM_ERROR;
    Text *trace = &call->result->texts[results->json ? CHANNEL_MESSAGES : CHANNEL_OUTPUT];
    results->trace_stream = fopencookie(trace, "w", (cookie_io_functions_t){.write = keep_trace});
    if (!results->trace_stream)
        out_of_memory();
    setvbuf(results->trace_stream, NULL, _IONBF, 0);
    gcnsim_status status =
        invocation_run_and_show(invocation, program, &call->console, &call->diag);
    fclose(results->trace_stream);
    if (status != GCNSIM_ERROR)
        json_array_append_new(call->result->rows, report_json(&invocation->report));
    return status;
}

gcnsim_result *gcnsim_run_file(const char *path, const char *const *options)
{
    CommandCall call = call_begin("run");
    Words words = {0};
    Invocation invocation;
    const char *program = read_launch(&call, path, options, &words, &invocation);
    gcnsim_status status = program ? run(&call, &invocation, program) : GCNSIM_ERROR;
    invocation_free(&invocation);
    words_free(&words);
    return call_end(&call, status);
}

gcnsim_result *gcnsim_debug(const char *path, const char *const *options,
                            gcnsim_debugger **debugger)
{
    CommandCall call = call_begin("debug");
    gcnsim_debugger *session = HEAP_NEW(gcnsim_debugger, 1);
    Invocation *invocation = &session->invocation;
    session->console = call.console;
    DebugOptions chosen = {.setup = &invocation->setup,
                           .path = read_launch(&call, path, options, &session->words, invocation),
                           .results = &invocation->results,
                           .console = &session->console,
                           .interrupted = &session->interrupted};
    if (chosen.path && setup_open(chosen.setup, chosen.path, &invocation->request,
                                  invocation->results.interpret, &call.diag))
        session->engine = debugger_open(&chosen, &call.diag);
    *debugger = session->engine ? session : NULL;
    if (*debugger)
        debugger_greet(session->engine);
    else
        gcnsim_debugger_free(session);
    return call_end(&call, *debugger ? GCNSIM_OK : GCNSIM_ERROR);
}

gcnsim_result *gcnsim_debug_command(gcnsim_debugger *debugger, const char *line)
{
    CommandCall call = call_begin("debug");
    debugger->console = call.console;
    bool ok = debugger_has_quit(debugger->engine)
                  ? diag_error(&call.diag, NO_LOC, "'quit' has ended this session")
                  : debugger_execute(debugger->engine, line);
    return call_end(&call, ok ? debugger_status(debugger->engine) : GCNSIM_ERROR);
}

void gcnsim_debugger_free(gcnsim_debugger *debugger)
{
    if (!debugger)
        return;
    if (debugger->engine)
        debugger_close(debugger->engine);
    invocation_free(&debugger->invocation);
    words_free(&debugger->words);
    free(debugger);
}
