#include "core/finding.h"

#include <inttypes.h>

static void keep(Arena *arena, const char **string)
{
    if (*string)
        *string = arena_string(arena, *string);
}

size_t findings_add(Findings *findings, const Finding *finding)
{
    Finding copy = *finding;
    const char **strings[] = {&copy.kind,          &copy.message,    &copy.place.file,
                              &copy.place.text,    &copy.cause.file, &copy.cause.text,
                              &copy.cause_message, &copy.fix};
    for (size_t i = 0; i < COUNT_OF(strings); i++)
        keep(&findings->arena, strings[i]);
    copy.count = MAX_OF(copy.count, 1);
    VEC_PUSH(&findings->list, copy);
    return findings->list.count - 1;
}

void findings_free(Findings *findings)
{
    arena_free(&findings->arena);
    VEC_FREE(&findings->list);
}

const Finding *findings_first_error(const Findings *findings)
{
    FOR_EACH(finding, &findings->list)
        if (finding->severity == FINDING_ERROR)
            return finding;
    return NULL;
}

const char *finding_severity_name(const Finding *finding)
{
    return finding->severity == FINDING_ERROR ? "error" : "warning";
}

void place_render(const Place *place, Text *out)
{
    text_add(out, place->file ? place->file : "gcnsim");
    if (place->line)
        text_printf(out, ":%" PRIu32 ":%" PRIu32, place->line, MAX_OF(place->column, 1));
    else if (place->has_pc)
        text_printf(out, ":0x%" PRIx64, place->pc);
}

static void render_heading(const Place *place, const char *label, const char *colour, Text *out)
{
    place_render(place, out);
    text_printf(out, ": %s%s:%s ", colour, label, *colour ? "\033[0m" : "");
}

static void render_instruction(const Place *place, Text *out)
{
    if (place->text)
        text_printf(out, "    %s\n", place->text);
}

void finding_render(const Finding *finding, bool colour, Text *out)
{
    const char *style = finding->severity == FINDING_ERROR ? "\033[1;31m" : "\033[1;35m";
    render_heading(&finding->place, finding_severity_name(finding), colour ? style : "", out);
    text_printf(out, "%s [%s]\n", finding->message, finding->kind);
    render_instruction(&finding->place, out);
    text_printf(out, "  in workgroup (%" PRIu32 ",%" PRIu32 ",%" PRIu32 "), wave %" PRIu32,
                finding->group[0], finding->group[1], finding->group[2], finding->wave);
    if (finding->lane != NO_LANE)
        text_printf(out, ", lane %d", finding->lane);
    if (finding->count > 1)
        text_printf(out, "; %" PRIu64 " times in all", finding->count);
    text_add_char(out, '\n');
    if (finding->cause.file || finding->cause_message) {
        render_heading(&finding->cause, "note", colour ? "\033[1;36m" : "", out);
        text_printf(out, "%s\n", finding->cause_message ? finding->cause_message : "caused here");
        render_instruction(&finding->cause, out);
    }
    if (finding->fix)
        text_printf(out, "  fix: %s\n", finding->fix);
}

json_t *place_json(json_t *object, const Place *place)
{
    json_set_text(object, "file", place->file);
    if (place->line)
        json_object_set_new(object, "line", json_integer(place->line));
    if (place->has_pc)
        json_object_set_new(object, "pc", json_integer((json_int_t)place->pc));
    json_set_text(object, "instruction", place->text);
    return object;
}

json_t *work_item_json(json_t *object, const uint32_t group[3], uint32_t wave, int lane)
{
    json_object_set_new(
        object, "workgroup",
        json_pack("[III]", (json_int_t)group[0], (json_int_t)group[1], (json_int_t)group[2]));
    json_object_set_new(object, "wave", json_integer(wave));
    if (lane != NO_LANE)
        json_object_set_new(object, "lane", json_integer(lane));
    return object;
}

json_t *finding_json(const Finding *finding)
{
    json_t *object = json_object();
    json_set_text(object, "kind", finding->kind);
    json_set_text(object, "severity", finding_severity_name(finding));
    json_set_text(object, "message", finding->message);
    work_item_json(place_json(object, &finding->place), finding->group, finding->wave,
                   finding->lane);
    json_object_set_new(object, "count", json_integer((json_int_t)finding->count));
    if (finding->cause.file) {
        json_t *cause = place_json(json_object(), &finding->cause);
        json_set_text(cause, "message", finding->cause_message);
        json_object_set_new(object, "cause", cause);
    }
    json_set_text(object, "fix", finding->fix);
    return object;
}
