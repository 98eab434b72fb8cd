#include "api/judge/merge.h"

#include "api/judge/verdicts.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    Gate *gate;
    Arena arena;
    json_t *rows;
    NameMap functions;    /* the verdicts that each has had */
    NameMap fingerprints; /* the first row with each */
    VEC(json_t *) distinct;
} Merger;

static json_int_t times_of(const json_t *row)
{
    return MAX_OF(json_integer_value(json_object_get(row, "times")), 1);
}

/* As when a shard was run twice. A function with two different verdicts keeps both. */
static bool is_judged_again(Merger *merger, json_t *row)
{
    Text key = {0};
    text_add(&key, verdict_name(row_verdict(row)));
    row_add_key(row, &key);
    bool again = name_map_get(&merger->functions, key.data, key.length);
    if (!again)
        name_map_put(&merger->functions, arena_copy(&merger->arena, key.data, key.length),
                     key.length, row);
    text_free(&key);
    return again;
}

static void take_row(Merger *merger, json_t *row)
{
    if (is_judged_again(merger, row))
        return;
    json_object_del(row, "known");
    json_object_del(row, "was");
    gate_add(merger->gate, row, row_text(row, "report"));
    const char *fingerprint = row_text(row, "fingerprint");
    json_t *first =
        fingerprint ? name_map_get(&merger->fingerprints, fingerprint, strlen(fingerprint)) : NULL;
    if (first) {
        uint64_t times = (uint64_t)times_of(first) + (uint64_t)times_of(row);
        json_object_set_new(first, "times", json_integer((json_int_t)MIN_OF(times, INT64_MAX)));
        return;
    }
    if (fingerprint)
        name_map_put(&merger->fingerprints, fingerprint, strlen(fingerprint), row);
    VEC_PUSH(&merger->distinct, row);
}

gcnsim_status merge_run(Gate *gate, Operands files, Diag *diag)
{
    Merger merger = {.gate = gate, .rows = json_array()};
    bool ok = files.count ? gate_check(gate, diag)
                          : diag_error(diag, NO_LOC, "merge needs the --json output of some runs");
    for (size_t i = 0; ok && i < files.count; i++) {
        const char *path = word_path(&merger.arena, &files.items[i]);
        size_t before = json_array_size(merger.rows);
        ok = junit_spares(&gate->junit, path, diag) && rows_read(path, merger.rows, diag);
        if (ok && json_array_size(merger.rows) == before)
            diag_warning(diag, NO_LOC, "%s holds no verdict; did its run fail?", path);
    }
    for (size_t i = 0; ok && i < json_array_size(merger.rows); i++)
        take_row(&merger, json_array_get(merger.rows, i));
    FOR_EACH(row, &merger.distinct) {
        if (gate->json)
            console_json(gate->console, json_incref(*row));
        else if (row_verdict(*row) != VERDICT_MATCH)
            row_show(gate->console, *row);
    }
    gcnsim_status status = ok ? gate_finish(gate, diag) : GCNSIM_ERROR;
    VEC_FREE(&merger.distinct);
    name_map_free(&merger.functions);
    name_map_free(&merger.fingerprints);
    json_decref(merger.rows);
    arena_free(&merger.arena);
    return status;
}
