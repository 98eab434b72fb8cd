/* The profile page: profile.html with the run's data put into it. */
#include "api/timing/outputs.h"
#include "core/embed.h"
#include "core/file.h"

#include <string.h>

EMBED_TEXT(profile_page, "api/timing/profile.html");

static json_t *terms_json(const TimingTerm *terms, size_t count)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, json_pack("[s, s]", terms[i].key, terms[i].label));
    return list;
}

/* Where the instruction came from, if that is a line of another file than its Place names. */
static json_t *origin_json(const Program *program, uint64_t address, Arena *arena)
{
    ProgramLine origin = program_line_at(program, LINES_SOURCE, address);
    size_t length = 0;
    if (!origin.file || !origin.line)
        return json_null();
    const char *text = origin.text ? source_line(origin.text, origin.line, &length) : NULL;
    const char *slash = strrchr(origin.file, '/');
    return json_text(arena_printf(arena, "%s:%u  %.*s", slash ? slash + 1 : origin.file,
                                  origin.line, (int)length, text ? text : ""));
}

static json_t *listing_json(const TimingReport *report, const Program *program)
{
    json_t *listing = json_array();
    Arena arena = {0};
    FOR_EACH(profile, &report->instructions) {
        Place place = program_place(program, profile->address, &arena);
        const Symbol *symbol = program_symbol_at(program, profile->address);
        json_t *row = instruction_profile_json(&place, profile);
        json_object_del(row, "file");
        json_object_set_new(row, "origin", origin_json(program, profile->address, &arena));
        if (symbol && symbol->address == profile->address)
            json_object_set_new(row, "label", json_text(symbol->name));
        json_array_append_new(listing, row);
    }
    arena_free(&arena);
    return listing;
}

static json_t *spans_json(const TimingReport *report)
{
    json_t *spans = json_array();
    FOR_EACH(span, &report->spans)
        if (span->cu == 0)
            json_array_append_new(spans, json_pack("[I, I, i, i, I, i, I]", (json_int_t)span->start,
                                                   (json_int_t)span->end,
                                                   span->simd * SIMD_WAVES + span->slot,
                                                   span->stall, (json_int_t)span->group, span->wave,
                                                   (json_int_t)program_pc(span->address)));
    return spans;
}

static json_t *samples_json(const TimingReport *report)
{
    json_t *samples = json_pack("[[i, i, i, i]]", 0, 0, 0, 0);
    FOR_EACH(sample, &report->samples)
        json_array_append_new(samples, json_pack("[I, I, I, I]", (json_int_t)sample->cycle,
                                                 (json_int_t)sample->wave_cycles,
                                                 (json_int_t)sample->valu_cycles,
                                                 (json_int_t)sample->dram_bytes));
    return samples;
}

static json_t *page_data(const TimingReport *report, const Program *program, const Kernel *kernel,
                         const SimResult *result)
{
    json_t *terms = json_pack(
        "{s:o, s:o, s:o, s:s}", "stalls", terms_json(stall_terms, STALL_COUNT), "resources",
        terms_json(resource_terms, RESOURCE_COUNT), "caches", terms_json(cache_terms, CACHE_COUNT),
        "occupancy", occupancy_terms[report->occupancy.limit].label);
    json_t *data = json_pack(
        "{s:o, s:o, s:s, s:o, s:I, s:I, s:I, s:I, s:o, s:o, s:o, s:o}", "kernel",
        json_text(kernel->signature.name), "file", json_text(program->name), "mcpu",
        program->target->name, "fault",
        result->fault ? json_text(result->fault->message) : json_null(), "waves",
        (json_int_t)result->waves, "instructions", (json_int_t)result->instructions, "operations",
        (json_int_t)report->operations, "detail_end", (json_int_t)report->detail_end, "terms",
        terms, "listing", listing_json(report, program), "spans", spans_json(report), "samples",
        samples_json(report));
    timing_add_json(report, program, data);
    return data;
}

/* Inside a script element, no text of the user's may begin a tag. */
static int add_escaped(const char *bytes, size_t size, void *page)
{
    for (size_t i = 0; i < size; i++)
        if (bytes[i] == '<')
            text_add(page, "\\u003c");
        else
            text_add_char(page, bytes[i]);
    return 0;
}

void page_with_data(const char *page, json_t *data, Text *out)
{
    static const char marker[] = "RUN_DATA";
    const char *place = strstr(page, marker);
    text_add_bytes(out, page, (size_t)(place - page));
    json_dump_callback(data, add_escaped, out, JSON_COMPACT | JSON_REAL_PRECISION(8));
    text_add(out, place + strlen(marker));
    json_decref(data);
}

void render_profile_page(const TimingReport *report, const Program *program, const Kernel *kernel,
                         const SimResult *result, Text *out)
{
    page_with_data(profile_page, page_data(report, program, kernel, result), out);
}

bool write_profile_page(const char *path, const TimingReport *report, const Program *program,
                        const Kernel *kernel, const SimResult *result, Diag *diag)
{
    Text page = {0};
    render_profile_page(report, program, kernel, result, &page);
    bool ok = file_write(path, page.data, page.length, diag);
    text_free(&page);
    return ok;
}
