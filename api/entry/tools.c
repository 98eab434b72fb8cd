/* The commands that turn one form of a program into another. */
#include "api/clang/source.h"
#include "api/entry/result.h"
#include "api/tools/assemble.h"
#include "api/tools/compile.h"
#include "api/tools/optimize.h"
#include "api/tools/show_code.h"

typedef struct {
    CommandCall call;
    Words words;
    const char *name;
    const void *bytes;
    size_t size;
    Source *source;
    Text *output;
} Conversion;

static Conversion begin(const char *command, const char *name, const void *bytes, size_t size)
{
    Conversion conversion = {
        .call = call_begin(command), .name = name ? name : "program", .bytes = bytes, .size = size};
    conversion.output = &conversion.call.result->texts[CHANNEL_OUTPUT];
    return conversion;
}

/* `*output_path` is where the groups put the value of -o. */
static bool parse(Conversion *conversion, const OptionGroup *groups, size_t group_count,
                  const char *const *options, const char *const *output_path)
{
    CommandCall *call = &conversion->call;
    const char *unset = *output_path;
    Operands operands;
    if (!call_parse(call, groups, group_count, options, &conversion->words, &operands))
        return false;
    if (operands.count)
        return diag_error(&call->diag, operands.items[0].loc,
                          "the input is given in memory, so there is no place for '%s'",
                          operands.items[0].text);
    return *output_path == unset ||
           diag_error(&call->diag, NO_LOC, "the result holds the output, so there is no -o");
}

static bool read_as_ir(Conversion *conversion, const LaunchRequest *request)
{
    conversion->source = source_ir_from_bytes(conversion->name, conversion->bytes, conversion->size,
                                              request, &conversion->call.diag);
    return conversion->source != NULL;
}

static gcnsim_result *end(Conversion *conversion, bool ok)
{
    source_free(conversion->source);
    words_free(&conversion->words);
    return call_end(&conversion->call, ok ? GCNSIM_OK : GCNSIM_ERROR);
}

gcnsim_result *gcnsim_assemble(const char *name, const void *bytes, size_t size,
                               const char *const *options)
{
    Conversion conversion = begin("as", name, bytes, size);
    AssembleJob job;
    OptionGroup groups[ASSEMBLE_GROUPS];
    assemble_options(&job, groups);
    bool ok = parse(&conversion, groups, COUNT_OF(groups), options, &job.output) &&

              assemble_input(&job, conversion.name, bytes, size, conversion.output,
                             job.show_encoding ? NULL : conversion.output, &conversion.call.diag);
    assemble_job_free(&job);
    return end(&conversion, ok);
}

gcnsim_result *gcnsim_disassemble(const char *name, const void *bytes, size_t size,
                                  const char *const *options)
{
    Conversion conversion = begin("dis", name, bytes, size);
    ShowCodeJob job;
    OptionGroup groups[SHOW_CODE_GROUPS];
    show_code_options(&job, groups);
    bool ok =
        parse(&conversion, groups, COUNT_OF(groups), options, &job.disassembly.output) &&
        show_code(&job, conversion.name, bytes, size, conversion.output, &conversion.call.diag);
    request_free(&job.request);
    return end(&conversion, ok);
}

gcnsim_result *gcnsim_compile(const char *name, const void *bytes, size_t size,
                              const char *const *options)
{
    Conversion conversion = begin("compile", name, bytes, size);
    CompileJob job;
    OptionGroup groups[COMPILE_GROUPS];
    compile_options(&job, groups);
    bool ok = parse(&conversion, groups, COUNT_OF(groups), options, &job.output) &&
              read_as_ir(&conversion, &job.request) &&
              compile_source(&job, conversion.source, conversion.output, &conversion.call.console,
                             &conversion.call.diag);
    request_free(&job.request);
    return end(&conversion, ok);
}

gcnsim_result *gcnsim_optimize(const char *name, const void *bytes, size_t size,
                               const char *const *options)
{
    Conversion conversion = begin("opt", name, bytes, size);
    OptimizeJob job;
    OptionGroup groups[OPTIMIZE_GROUPS];
    optimize_options(&job, groups);
    bool ok = parse(&conversion, groups, COUNT_OF(groups), options, &job.output);
    if (ok && job.list)
        optimize_list_passes(&conversion.call.console);
    else if (ok)
        ok = read_as_ir(&conversion, &job.request) &&
             optimize_source(&job, conversion.source, conversion.output, &conversion.call.diag);
    request_free(&job.request);
    return end(&conversion, ok);
}
