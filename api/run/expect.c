#include "api/run/expect.h"

#include "core/console.h"
#include "core/dump.h"

#include <inttypes.h>

/* Data may stop short only where the user did not choose the size, or no work-item is left. */
static bool check_size(const Judged *judged, const Setup *setup, Diag *diag)
{
    const Probe *probe = &judged->probe;
    const Expectation *expectation = judged->expectation;
    uint64_t size = expectation->data.size, least = probe->size;
    if (probe->argument && probe->argument->defaulted)
        least = 1;
    if (probe_is_vector(probe)) {
        uint64_t items = 1;
        for (unsigned axis = 0; axis < 3; axis++)
            items *= MIN_OF(setup->launch.group[axis], setup->launch.grid[axis]);
        unsigned lanes = target_wave_lanes(&setup->entry->target);
        least = probe->size / lanes * MIN_OF(items, lanes);
    }
    if (size && size >= least && size <= probe->size)
        return true;
    unsigned element = scalar_size(judged->type);
    return diag_error(diag, expectation->loc,
                      "--expect %s gives %" PRIu64 " elements of %s (%" PRIu64
                      " bytes), but %s holds %" PRIu64 " (%" PRIu64 " bytes)",
                      expectation->key, size / element, scalar_name(judged->type), size,
                      probe->name, probe->size / element, probe->size);
}

static Judged *find_judged(const Expected *expected, const Probe *probe)
{
    FOR_EACH(judged, expected)
        if (probe_is_same(&judged->probe, probe))
            return judged;
    return NULL;
}

static bool apply_tolerances(Expected *expected, const Setup *setup, const ResultOptions *options,
                             Arena *arena, Diag *diag)
{
    FOR_EACH(request, &options->tolerances) {
        Probe probe;
        if (!probe_find(setup, arena, request->key, request->loc, &probe, diag))
            return false;
        Judged *judged = find_judged(expected, &probe);
        if (judged && !scalar_is_float(judged->type))
            diag_warning(diag, request->loc,
                         "--tolerance is for floats, so %s, expected as %s, is compared exactly",
                         probe.name, scalar_name(judged->type));
        if (judged)
            judged->tolerance = request->tolerance;
    }
    return true;
}

/* One result stands for that of every work-item. NULL after an error. */
static const Expectation *with_values_read(const Expectation *expectation, const Probe *probe,
                                           const Setup *setup, Arena *arena, Diag *diag)
{
    if (!probe->call) {
        diag_error(diag, expectation->loc, "no function is called, so --expect %s takes DATA",
                   expectation->key);
        return NULL;
    }
    Text bytes = {0};
    bool ok = fields_parse(&probe->call->result, expectation->values, &setup->device->memory,
                           expectation->loc, &bytes, diag);
    Expectation read = *expectation;
    read.data =
        (Data){.type = probe->type,
               .size = bytes.length == probe->call->result.size ? probe->size : bytes.length,
               .fill = FILL_PATTERN,
               .pattern = arena_copy(arena, text_string(&bytes), bytes.length),
               .pattern_size = bytes.length};
    text_free(&bytes);
    return ok ? arena_copy(arena, &read, sizeof read) : NULL;
}

bool expected_prepare(Expected *expected, const Setup *setup, const ResultOptions *options,
                      Arena *arena, Diag *diag)
{
    FOR_EACH(expectation, &options->expectations) {
        Judged judged = {.expectation = expectation};
        if (!probe_find(setup, arena, expectation->key, expectation->loc, &judged.probe, diag))
            return false;
        if (expectation->values && !(judged.expectation = with_values_read(
                                         expectation, &judged.probe, setup, arena, diag)))
            return false;
        const Data *data = &judged.expectation->data;
        judged.type = scalar_fitting(data->type ? data->type : judged.probe.type, data->size);
        const Argument *argument = judged.probe.argument;
        if (!judged.probe.registers.count && (!argument || argument->param.kind != PARAM_VALUE))
            data_check_type(data, argument ? argument->param.type : judged.probe.type,
                            expectation->key, expectation->loc, diag);
        Judged *earlier = find_judged(expected, &judged.probe);
        if (earlier)
            *earlier = judged;
        else
            VEC_PUSH_IN(arena, expected, judged);
    }
    FOR_EACH(judged, expected)
        if (!check_size(judged, setup, diag))
            return false;
    return apply_tolerances(expected, setup, options, arena, diag);
}

static void compare(Judged *judged, const uint8_t *wanted, const uint8_t *care,
                    const uint8_t *actual)
{
    unsigned size = scalar_size(judged->type);
    judged->comparison = compare_arrays(judged->type, wanted, care, actual,
                                        judged->expectation->data.size / size, judged->tolerance);
    for (uint64_t i = 0; i < MIN_OF(judged->comparison.differing, DIFFERENCES_KEPT); i++) {
        judged->expected[i] =
            scalar_load(judged->type, wanted + judged->comparison.first[i] * size);
        judged->actual[i] = scalar_load(judged->type, actual + judged->comparison.first[i] * size);
    }
}

static bool judge(Judged *judged, const Setup *setup, const uint8_t *actual, Diag *diag)
{
    const Expectation *expectation = judged->expectation;
    const Data *data = &expectation->data;
    bool masked = dump_has_open_bits(data), ok = true;
    uint8_t *wanted = calloc(masked ? 2 : 1, data->size);
    if (!wanted)
        return diag_error(diag, expectation->loc,
                          "out of memory: this host has no room for the data of --expect %s",
                          expectation->key);
    uint8_t *care = masked ? wanted + data->size : NULL;
    if (masked)
        dump_fill(data, wanted, care);
    else
        ok = data_fill(data, request_seed_for(setup->request, judged->probe.name), wanted, diag);
    if (ok)
        compare(judged, wanted, care, actual);
    if (ok && judged->comparison.differing)
        judged->inexact = inexact_sums_explain(setup, judged->type, wanted, care, actual,
                                               data->size / scalar_size(judged->type));
    free(wanted);
    return ok && (judged->comparison.compared ||
                  diag_error(diag, expectation->loc,
                             "--expect %s leaves every value open, so it could not fail",
                             expectation->key));
}

/* What stores a function's result is not the user's code. */
static bool needs_blame(const Judged *judged)
{
    return judged->comparison.differing && !judged->probe.call;
}

bool expected_judge(Expected *expected, Setup *setup, const Registers *registers, Arena *arena,
                    Diag *diag)
{
    VEC(Blame) blames = {0};
    FOR_EACH(judged, expected) {
        if (!judge(judged, setup,
                   probe_bytes(&judged->probe, &setup->device->memory, registers, arena), diag))
            return false;
        if (!needs_blame(judged))
            continue;
        /* Of an element that several stores wrote, the first wrong byte is the one to explain. */
        unsigned byte = (unsigned)__builtin_ctzll(judged->expected[0] ^ judged->actual[0]) / 8;
        uint64_t offset = judged->comparison.first[0] * scalar_size(judged->type) + byte;
        VEC_PUSH_IN(arena, &blames, (Blame){.probe = judged->probe, .offset = offset, .size = 1});
    }
    if (blames.count && !blame_find(setup, blames.items, blames.count, arena, diag))
        return false;
    size_t next = 0;
    FOR_EACH(judged, expected)
        if (needs_blame(judged))
            judged->blame = blames.items[next++];
    return true;
}

bool expected_all_match(const Expected *expected)
{
    FOR_EACH(judged, expected)
        if (judged->comparison.differing)
            return false;
    return true;
}

static void render_value(ScalarType type, uint64_t bits, Text *out)
{
    scalar_print(type, bits, out);
    if (scalar_is_float(type) || bits > UINT16_MAX)
        text_printf(out, " (0x%0*" PRIx64 ")", 2 * (int)scalar_size(type), bits);
}

static void render_difference(const Judged *judged, size_t which, Text *out)
{
    text_printf(out, "%s[%" PRIu64 "]: expected ", judged->probe.name,
                judged->comparison.first[which]);
    render_value(judged->type, judged->expected[which], out);
    text_add(out, ", actual ");
    render_value(judged->type, judged->actual[which], out);
    text_add_char(out, '\n');
}

static void render_blame(const Blame *blame, Text *out)
{
    if (!blame->writer.found) {
        text_add(out, "  no instruction wrote it\n");
        return;
    }
    text_add(out, "  last written at ");
    place_render(&blame->place, out);
    text_add(out, " by ");
    if (blame->writer.lane != NO_LANE)
        text_printf(out, "lane %d of ", blame->writer.lane);
    text_printf(out, "wave %" PRIu32 ", workgroup (%" PRIu32 ",%" PRIu32 ",%" PRIu32 ")\n    %s\n",
                blame->writer.wave, blame->writer.group[0], blame->writer.group[1],
                blame->writer.group[2], blame->place.text ? blame->place.text : "");
}

void judged_render(const Judged *judged, bool colour, Text *out)
{
    const Comparison *comparison = &judged->comparison;
    const char *plain = style_code(colour, STYLE_PLAIN);
    if (!comparison->differing) {
        bool whole = judged->expectation->data.size == judged->probe.size;
        text_printf(out, "%smatch:%s %s, %s%" PRIu64 " element%s of %s\n",
                    style_code(colour, STYLE_GOOD), plain, judged->probe.name,
                    whole ? "" : "the first ", comparison->compared, plural(comparison->compared),
                    scalar_name(judged->type));
        return;
    }
    text_printf(out, "%smismatch:%s ", style_code(colour, STYLE_BAD), plain);
    render_difference(judged, 0, out);
    if (needs_blame(judged))
        render_blame(&judged->blame, out);
    text_printf(out, "  %" PRIu64 " of %" PRIu64 " elements differ%s\n", comparison->differing,
                comparison->compared, comparison->differing > 1 ? "; next:" : "s");
    for (size_t i = 1; i < MIN_OF(comparison->differing, DIFFERENCES_KEPT); i++) {
        text_add(out, "    ");
        render_difference(judged, i, out);
    }
    if (judged->inexact.mnemonic)
        text_printf(out,
                    "  note: the kernel has %s, with which this chip does not sum even small "
                    "integers exactly;\n"
                    "  these results would match with --tolerance %s=abs:%g\n",
                    judged->inexact.mnemonic, judged->expectation->key, judged->inexact.tolerance);
}

static json_t *value_json(ScalarType type, uint64_t bits)
{
    Text text = {0};
    scalar_print(type, bits, &text);
    json_t *value = json_string(text.data);
    text_free(&text);
    return value;
}

json_t *judged_json(const Judged *judged)
{
    const Comparison *comparison = &judged->comparison;
    json_t *object =
        json_pack("{so ss sI sI}", "key", json_text(judged->expectation->key), "type",
                  scalar_name(judged->type), "compared", (json_int_t)comparison->compared,
                  "differing", (json_int_t)comparison->differing);
    if (comparison->differing)
        json_object_update_new(object,
                               json_pack("{sI so so}", "index", (json_int_t)comparison->first[0],
                                         "expected", value_json(judged->type, judged->expected[0]),
                                         "actual", value_json(judged->type, judged->actual[0])));
    if (judged->inexact.mnemonic)
        json_object_set_new(object, "inexact_sums",
                            json_pack("{ss sf}", "mnemonic", judged->inexact.mnemonic, "tolerance",
                                      judged->inexact.tolerance));
    const Blame *blame = &judged->blame;
    if (blame->writer.found)
        json_object_set_new(object, "writer",
                            work_item_json(place_json(json_object(), &blame->place),
                                           blame->writer.group, blame->writer.wave,
                                           blame->writer.lane));
    return object;
}
