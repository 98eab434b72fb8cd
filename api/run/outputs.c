#include "api/run/outputs.h"

#include "core/file.h"

#include <string.h>

typedef struct {
    const char *option, *path;
    Loc loc;
} Output;

typedef VEC(Output) Outputs;
typedef VEC(const char *) Paths;

static void add_path(Arena *arena, Paths *paths, const char *path)
{
    if (path)
        VEC_PUSH_IN(arena, paths, path);
}

static Paths list_inputs(Invocation *invocation, const char *program)
{
    Arena *arena = &invocation->arena;
    Paths inputs = {0};
    add_path(arena, &inputs, program);
    const Word *device = &invocation->results.timing.device;
    add_path(arena, &inputs, device->text ? word_path(arena, device) : NULL);
    if (invocation->setup.module->program)
        FOR_EACH(path, &invocation->setup.module->program->included_files)
            add_path(arena, &inputs, *path);
    FOR_EACH(source, &invocation->words->cases)
        add_path(arena, &inputs, (*source)->name);
    FOR_EACH(argument, &invocation->request.arguments)
        add_path(arena, &inputs, argument->data.path);
    FOR_EACH(state, &invocation->request.state)
        add_path(arena, &inputs, state->data.path);
    FOR_EACH(setting, &invocation->request.settings)
        add_path(arena, &inputs, data_path(arena, setting->text, setting->loc));
    FOR_EACH(expectation, &invocation->results.expectations)
        add_path(arena, &inputs, expectation->data.path);
    return inputs;
}

static Outputs list_outputs(const ResultOptions *results, Arena *arena)
{
    Outputs outputs = {0};
    FOR_EACH(dump, &results->dumps)
        if (dump->path)
            VEC_PUSH_IN(
                arena, &outputs,
                (Output){arena_printf(arena, "--dump %s", dump->key), dump->path, dump->loc});
    const Word *profile = &results->timing.profile, *timeline = &results->timing.timeline;
    if (profile->text)
        VEC_PUSH_IN(arena, &outputs,
                    (Output){"--profile", word_path(arena, profile), profile->loc});
    if (timeline->text)
        VEC_PUSH_IN(arena, &outputs,
                    (Output){"--timeline", word_path(arena, timeline), timeline->loc});
    if (results->trace_path)
        VEC_PUSH_IN(arena, &outputs, (Output){"--trace", results->trace_path, NO_LOC});
    return outputs;
}

static bool check_distinct(const Outputs *outputs, const Output *output, Diag *diag)
{
    for (const Output *earlier = outputs->items; earlier < output; earlier++) {
        bool repeats = string_equal(earlier->option, output->option) &&
                       string_equal(earlier->path, output->path);
        if (!repeats && output_is_same(earlier->path, output->path))
            return diag_error(diag, output->loc, "%s and %s name the same file, %s",
                              earlier->option, output->option, output->path);
    }
    return output_is_stream(output->path) || !file_is_same(output->path, "/dev/stdout") ||
           diag_error(diag, output->loc, "%s and standard output go to the same file, %s",
                      output->option, output->path);
}

/* Cases may share a file whose contents nobody wants, so this is no error. */
static void claim_for_case(WrittenFiles *written, const Outputs *outputs, Diag *diag)
{
    FOR_EACH(output, outputs) {
        if (output_is_stream(output->path))
            continue;
        char *resolved = output_resolve(output->path);
        const char *path = arena_string(&written->arena, resolved);
        free(resolved);
        const char *writer = name_map_get(&written->cases, path, strlen(path));
        if (writer && !file_is_same(writer, written->current_case))
            diag_warning(diag, output->loc, "%s replaces %s, an output of %s", output->option,
                         output->path, writer);
        name_map_put(&written->cases, path, strlen(path), (void *)written->current_case);
    }
}

bool outputs_check(Invocation *invocation, const char *program, Diag *diag)
{
    Probe probe;
    FOR_EACH(dump, &invocation->results.dumps)
        if (!probe_find(&invocation->setup, &invocation->arena, dump->key, dump->loc, &probe,
                        diag) ||
            (dump->path && !data_check_output_name(dump->path, diag)))
            return false;
    Paths inputs = list_inputs(invocation, program);
    Outputs outputs = list_outputs(&invocation->results, &invocation->arena);
    FOR_EACH(output, &outputs) {
        FOR_EACH(input, &inputs)
            if (!option_spares_input(output->path, *input, diag))
                return false;
        if (!output_check(output->path, diag) || !check_distinct(&outputs, output, diag))
            return false;
    }
    if (invocation->written)
        claim_for_case(invocation->written, &outputs, diag);
    return true;
}
