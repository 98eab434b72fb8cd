#include "api/judge/gate.h"

#include "api/judge/verdicts.h"

#include <string.h>

enum { FAIL_ON, BASELINE, STRICT, JUNIT, JSON };

static const Option options[] = {
    {FAIL_ON, "fail-on", 0, "VERDICT,...", "these verdicts give exit 1 (default: mismatch)"},
    {BASELINE, "baseline", 0, "FILE", "an earlier --json output, whose faults do not fail"},
    {STRICT, "strict", 0, NULL, "exit 2 unless every verdict is match, vacuous or known"},
    JUNIT_OPTION(JUNIT),
    {JSON, "json", 0, NULL, "print one JSON line per function"},
};

static bool add_failing(Gate *gate, const Word *value, Diag *diag)
{
    for (char *rest = arena_string(&gate->baseline.arena, value->text); rest;) {
        const char *name = strsep(&rest, ",");
        Verdict verdict = verdict_named(name + strspn(name, " "));
        if (verdict == VERDICT_COUNT || verdict == VERDICT_MATCH)
            return diag_error(
                diag, value->loc,
                "--fail-on takes mismatch, error, unsupported, undefined or vacuous, not '%s'",
                name);
        gate->fail_on |= 1u << verdict;
    }
    return true;
}

static bool apply(void *state, int id, const Word *value, Diag *diag)
{
    Gate *gate = state;
    switch (id) {
    case FAIL_ON: return add_failing(gate, value, diag);
    case BASELINE:
        gate->baseline_path = word_path(&gate->baseline.arena, value);
        return baseline_add_file(&gate->baseline, gate->baseline_path, diag);
    case STRICT: gate->strict = true; return true;
    case JUNIT: return junit_set_path(&gate->junit, value, diag);
    default: gate->json = true; return true;
    }
}

OptionGroup gate_options(Gate *gate, const char *suite, const Console *console)
{
    *gate = (Gate){.suite = suite, .console = console};
    return (OptionGroup){"Results", options, COUNT_OF(options), apply, gate};
}

bool gate_check(const Gate *gate, Diag *diag)
{
    return !gate->baseline_path || junit_spares(&gate->junit, gate->baseline_path, diag);
}

static bool fails(const Gate *gate, Verdict verdict)
{
    return gate->fail_on ? gate->fail_on >> verdict & 1 : verdict == VERDICT_MISMATCH;
}

static bool is_sound(Verdict verdict)
{
    return verdict == VERDICT_MATCH || verdict == VERDICT_VACUOUS;
}

static bool needs_excuse(const Gate *gate, Verdict verdict)
{
    return verdict == VERDICT_MISMATCH || verdict == VERDICT_ERROR || fails(gate, verdict) ||
           (gate->strict && !is_sound(verdict));
}

const json_t *gate_excuse(const Gate *gate, const json_t *row)
{
    return needs_excuse(gate, row_verdict(row)) ? baseline_alike(&gate->baseline, row) : NULL;
}

static void mention_gone(const Gate *gate, const json_t *listed, const char *now)
{
    Text line = {0};
    text_add(&line, "gone: ");
    row_add_title(listed, &line);
    text_printf(&line, ": the baseline has %s, but it is now %s\n",
                verdict_name(row_verdict(listed)), now);
    console_clear_progress(gate->console);
    console_take_text(gate->console, gate->json ? CHANNEL_MESSAGES : CHANNEL_OUTPUT, &line);
}

static void add_test(Gate *gate, const json_t *row, bool known, const char *details)
{
    Verdict verdict = row_verdict(row);
    JunitResult result = verdict == VERDICT_MATCH             ? JUNIT_PASSED
                         : known                              ? JUNIT_SKIPPED
                         : fails(gate, verdict)               ? JUNIT_FAILED
                         : gate->strict && !is_sound(verdict) ? JUNIT_ERROR
                                                              : JUNIT_SKIPPED;
    const char *reason = row_text(row, "reason");
    Text name = {0}, message = {0};
    text_printf(&name, "%s (", row_text(row, "function"));
    row_add_chip(row, &name);
    text_add_char(&name, ')');
    text_printf(&message, "%s%s: %s", known ? "known " : "", verdict_name(verdict),
                reason ? reason : "");
    junit_add(&gate->junit,
              (JunitTest){row_text(row, "file"), name.data, result, message.data, details});
    text_free(&name);
    text_free(&message);
}

void gate_add(Gate *gate, json_t *row, const char *details)
{
    Verdict verdict = row_verdict(row);
    const json_t *excuse = gate_excuse(gate, row);
    const json_t *listed = baseline_for_function(&gate->baseline, row);
    gate->counts[verdict]++;
    gate->known[verdict] += excuse != NULL;
    if (excuse) {
        json_object_set_new(row, "known", json_true());
        /* What is known is not shrunk again, and this output may become the next baseline. */
        if (row_text(excuse, "fingerprint"))
            json_object_set_new(row, "fingerprint", json_text(row_text(excuse, "fingerprint")));
    }
    if (listed && row_verdict(listed) != verdict && needs_excuse(gate, row_verdict(listed))) {
        json_object_set_new(row, "was", json_string(verdict_name(row_verdict(listed))));
        mention_gone(gate, listed, verdict_name(verdict));
    }
    baseline_note_judged(&gate->baseline, row);
    if (gate->junit.path)
        add_test(gate, row, excuse, details);
}

uint64_t gate_total(const Gate *gate)
{
    uint64_t total = 0;
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        total += gate->counts[verdict];
    return total;
}

void gate_mention_removed(const Gate *gate)
{
    FOR_EACH(listed, &gate->baseline.rows)
        if (needs_excuse(gate, row_verdict(*listed)) &&
            baseline_lacks_function(&gate->baseline, *listed))
            mention_gone(gate, *listed, "not in that file");
}

/* A run that compared nothing must not pass, unless the baseline expects just that. */
static gcnsim_status status_of(const Gate *gate)
{
    bool says_something = gate->counts[VERDICT_MATCH] || gate->counts[VERDICT_MISMATCH];
    bool all_sound = true;
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        bool has_new = gate->counts[verdict] > gate->known[verdict];
        if (has_new && fails(gate, verdict))
            return GCNSIM_FINDING;
        says_something |= gate->known[verdict] != 0;
        all_sound &= !has_new || is_sound(verdict);
    }
    return says_something && (all_sound || !gate->strict) ? GCNSIM_OK : GCNSIM_ERROR;
}

gcnsim_status gate_finish(Gate *gate, Diag *diag)
{
    console_clear_progress(gate->console);
    if (!gate->json)
        verdict_totals_show(gate->console, gate->counts, gate->known, gate_total(gate));
    gcnsim_status status = status_of(gate);
    return junit_write(&gate->junit, gate->suite, diag) || status ? status : GCNSIM_ERROR;
}

void gate_free(Gate *gate)
{
    baseline_free(&gate->baseline);
    junit_free(&gate->junit);
}
