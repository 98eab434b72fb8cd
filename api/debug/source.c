/* Saying where a wave is: source lines, instructions and frames. */
#include "api/debug/debugger.h"

#include <inttypes.h>
#include <string.h>

enum { LISTED_LINES = 10 };

static Site site_of(Debugger *debugger, uint64_t pc)
{
    return site_in_frame(debugger, pc, 0, &debugger->scratch);
}

static Site focused_site(Debugger *debugger)
{
    return site_in_frame(debugger, focused_pc(debugger), debugger->focus.inlined,
                         &debugger->scratch);
}

void describe_wave(const WaveView *wave, Text *out)
{
    text_printf(out, "wave %" PRIu64, wave->number);
    if (wave->number != wave->index)
        text_printf(out, " (%u of workgroup (%u,%u,%u))", wave->index, wave->group[0],
                    wave->group[1], wave->group[2]);
}

void describe_site(Debugger *debugger, uint64_t pc, Text *out)
{
    describe_frame(debugger, pc, 0, out);
}

void describe_frame(Debugger *debugger, uint64_t pc, unsigned inlined, Text *out)
{
    Site site = site_in_frame(debugger, pc, inlined, &debugger->scratch);
    ProgramLine line = site.line.file ? site.line : site.source;
    text_printf(out, "in %s", site.function);
    if (line.file)
        text_printf(out, " at %s:%u", base_name(line.file), line.line);
    if (site.line.file && site.source.file)
        text_printf(out, " (%s:%u)", base_name(site.source.file), site.source.line);
    if (debugger->machine->has_addresses)
        text_printf(out, "%s 0x%04" PRIx64, line.file ? ", pc" : " at pc",
                    site.text ? program_pc(pc) : pc);
}

static void print_site(Debugger *debugger, uint64_t pc, const Site *site, const char *marker)
{
    console_printf(debugger->console, "%s%-2s", console_style(debugger->console, STYLE_BOLD),
                   marker);
    console_add(debugger->console, console_style(debugger->console, STYLE_DIM));
    if (debugger->machine->has_addresses)
        console_printf(debugger->console, " 0x%04" PRIx64, site->text ? program_pc(pc) : pc);
    if (site->line.file)
        console_printf(debugger->console, " %s:%-3u", base_name(site->line.file), site->line.line);
    console_printf(debugger->console, "%s  %s\n", console_style(debugger->console, STYLE_PLAIN),
                   site->text ? site->text : "(no instruction here)");
}

void show_instruction(Debugger *debugger, uint64_t pc, const char *marker)
{
    Site site = site_of(debugger, pc);
    print_site(debugger, pc, &site, marker);
}

static void show_source_line(Debugger *debugger, ProgramLine line)
{
    const Source *source = source_files_text(&debugger->files, line);
    size_t length = 0;
    const char *text = source ? source_line(source, line.line, &length) : NULL;
    size_t indent = text ? MIN_OF(strspn(text, " \t"), length) : 0;
    console_printf(debugger->console, "%s:%u\t%.*s\n", base_name(line.file), line.line,
                   (int)(length - indent), text ? text + indent : "");
}

void show_cycle(Debugger *debugger)
{
    if (!debugger->results->timing.enabled)
        return;
    WaveView wave = focused_wave(debugger);
    if (debugger->assigned.count)
        console_line(debugger->console, "   cycle unknown: 'set' has changed the run");
    else
        wave_clock_show(&debugger->clock, debugger->machine->setup, &debugger->results->timing,
                        &wave, debugger->console);
}

void show_position(Debugger *debugger)
{
    debugger->next_listed = (ProgramLine){0};
    if (focused_wave(debugger).ended) {
        console_printf(debugger->console,
                       "Wave %" PRIu64 " has ended; its values can still be read.\n",
                       debugger->focus.wave);
    } else {
        uint64_t pc = focused_pc(debugger);
        Site site = focused_site(debugger);
        if (site.source.file && !is_same_line(site.source, debugger->shown_line))
            show_source_line(debugger, site.source);
        debugger->shown_line = site.source;
        print_site(debugger, pc, &site, "=>");
    }
    show_cycle(debugger);
    show_displays(debugger);
}

static void disassemble_range(Debugger *debugger, uint64_t first, uint64_t count)
{
    uint64_t here = focused_wave(debugger).ended ? 0 : focused_pc(debugger);
    ProgramLine last = {0};
    for (uint64_t pc = first; pc && count-- && !*debugger->interrupted;) {
        Site site = site_of(debugger, pc);
        if (site.label && site.label_pc == pc)
            console_printf(debugger->console, "%s:\n", site.label);
        if (site.source.file && !is_same_line(site.source, last))
            show_source_line(debugger, site.source);
        last = site.source;
        print_site(debugger, pc, &site, pc == here ? "=>" : "");
        pc = site.next;
    }
}

/* Where the code is for a wave that has ended, or has strayed from it. */
static uint64_t pc_to_show(Debugger *debugger, const char *location)
{
    Numbers pcs = {0};
    if (!*location && !site_of(debugger, focused_pc(debugger)).text)
        location = debugger->machine->setup->entry->signature->name;
    return find_location(debugger, location, &debugger->scratch, &pcs) ? pcs.items[0] : 0;
}

bool command_disassemble(Debugger *debugger, const char *arguments)
{
    uint64_t pc = pc_to_show(debugger, arguments);
    if (pc)
        disassemble_range(debugger, site_of(debugger, pc).first, UINT64_MAX);
    return pc != 0;
}

static bool list_lines(Debugger *debugger, ProgramLine first, uint32_t last)
{
    const Source *source = source_files_text(&debugger->files, first);
    size_t length;
    if (!source)
        return debugger_error(debugger, "cannot read %s; 'disassemble' shows the code", first.file);
    uint32_t count =
        source->line_count - (source->line_starts[source->line_count - 1] == source->size);
    if (!first.line || first.line > count)
        return debugger_error(debugger, "%s has lines 1 to %u", first.file, count);
    last = MIN_OF(last, count);
    Site here = focused_wave(debugger).ended ? (Site){0} : focused_site(debugger);
    ProgramLine line = first;
    for (const char *text; line.line <= last && (text = source_line(source, line.line, &length));
         line.line++)
        console_printf(debugger->console, "%-2s %-4u %.*s\n",
                       is_same_line(line, here.line) || is_same_line(line, here.source) ? "=>" : "",
                       line.line, (int)length, text);
    debugger->next_listed = line;
    return true;
}

/* The line that a location names, in the file that was given to gcnsim unless it says otherwise. */
static bool find_listed_line(Debugger *debugger, const char *location, ProgramLine *line)
{
    const char *file = NULL;
    uint32_t number = 0;
    bool numbered = split_line_number(debugger, location, &file, &number);
    uint64_t pc = pc_to_show(debugger, !numbered ? location
                                       : file    ? arena_printf(&debugger->scratch, "%s:1", file)
                                                 : "");
    if (!pc)
        return false;
    Site site =
        pc == focused_pc(debugger) && !file ? focused_site(debugger) : site_of(debugger, pc);
    bool wants_source =
        !site.line.file || (file && site.source.file && ends_with(site.source.file, file));
    *line = wants_source ? site.source : site.line;
    line->line = numbered ? number : line->line;
    if (!line->file)
        disassemble_range(debugger, pc, LISTED_LINES);
    return true;
}

bool command_list(Debugger *debugger, const char *arguments)
{
    ProgramLine line = debugger->next_listed;
    if (!*arguments && line.file)
        return list_lines(debugger, line, line.line + LISTED_LINES - 1);
    char *location = arena_string(&debugger->scratch, arguments), *comma = strchr(location, ',');
    uint64_t last = 0;
    if (comma)
        *comma = 0;
    if (!find_listed_line(debugger, location, &line) ||
        (comma && !debugger_number(debugger, comma + 1, line.line + LISTED_LINES - 1, &last)))
        return false;
    if (!comma) {
        line.line = MAX_OF(line.line, LISTED_LINES / 2 + 1) - LISTED_LINES / 2;
        last = line.line + LISTED_LINES - 1;
    }
    return !line.file || list_lines(debugger, line, (uint32_t)MIN_OF(last, INT32_MAX));
}
