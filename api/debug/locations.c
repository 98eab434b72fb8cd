/* The instructions that a label, a line or an address names. */
#include "api/debug/debugger.h"

#include <inttypes.h>
#include <string.h>

static bool find_address(Debugger *debugger, const char *text, Arena *arena, Numbers *pcs)
{
    Datum datum;
    if (!debugger->machine->has_addresses)
        return debugger_error(debugger, "IR has no addresses; give a line, a block or a function");
    if (!debugger_evaluate(debugger, text, &datum))
        return false;
    /* Listings show addresses from the start of the program. */
    uint64_t address = datum.bits[0] + (datum.bits[0] < ADDRESS_PROGRAM ? ADDRESS_PROGRAM : 0);
    Site site = debugger->ops->site(debugger->machine, address, &debugger->scratch);
    uint64_t pc = site.first;
    while (pc && pc < address)
        pc = debugger->ops->site(debugger->machine, pc, &debugger->scratch).next;
    if (!site.text || pc != address)
        return debugger_error(debugger, "no instruction starts at 0x%" PRIx64, datum.bits[0]);
    VEC_PUSH_IN(arena, pcs, address);
    return true;
}

static bool unknown_label(Debugger *debugger, const char *name)
{
    Names labels = {0};
    Suggestion suggestion = {.typed = name};
    debugger->ops->list_labels(debugger->machine, &debugger->scratch, &labels);
    FOR_EACH(label, &labels)
        suggestion_offer(&suggestion, *label);
    if (suggestion.best && !string_equal(suggestion.best, name))
        return debugger_error(debugger, "no code is labelled '%s'; did you mean '%s'?", name,
                              suggestion.best);
    return debugger_error(debugger, "no code is labelled '%s'", name);
}

bool split_line_number(Debugger *debugger, const char *text, const char **file, uint32_t *line)
{
    const char *colon = strrchr(text, ':'), *digits = colon ? colon + 1 : text;
    if (!*digits || digits[strspn(digits, "0123456789")])
        return false;
    *file = colon ? arena_substring(&debugger->scratch, text, (size_t)(colon - text)) : NULL;
    *line = (uint32_t)MIN_OF(strtoull(digits, NULL, 10), INT32_MAX);
    return true;
}

bool find_location(Debugger *debugger, const char *text, Arena *arena, Numbers *pcs)
{
    const char *file;
    uint32_t line;
    if (!*text) {
        WaveView wave = focused_wave(debugger);
        VEC_PUSH_IN(arena, pcs,
                    debugger->ops->frame_pc(debugger->machine, wave.number, debugger->focus.frame));
        return true;
    }
    if (*text == '*' || starts_with(text, "0x"))
        return find_address(debugger, text + (*text == '*'), arena, pcs);
    if (split_line_number(debugger, text, &file, &line)) {
        debugger->ops->find_line(debugger->machine, file, line, arena, pcs);
        return pcs->count || debugger_error(debugger, "no code is known at or after line %s", text);
    }
    debugger->ops->find_label(debugger->machine, text, arena, pcs);
    return pcs->count || unknown_label(debugger, text);
}
