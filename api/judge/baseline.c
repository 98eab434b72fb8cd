#include "api/judge/baseline.h"

#include <string.h>

typedef void KeyWriter(const json_t *row, Text *out);

static void add_fingerprint(const json_t *row, Text *out)
{
    text_add(out, row_text(row, "fingerprint"));
}

static json_t *find(const NameMap *map, KeyWriter *add_key, const json_t *row)
{
    Text key = {0};
    add_key(row, &key);
    json_t *found = name_map_get(map, text_string(&key), key.length);
    text_free(&key);
    return found;
}

static void put(Baseline *baseline, NameMap *map, KeyWriter *add_key, const json_t *row,
                void *value)
{
    Text key = {0};
    add_key(row, &key);
    if (!name_map_get(map, text_string(&key), key.length))
        name_map_put(map, arena_copy(&baseline->arena, text_string(&key), key.length + 1),
                     key.length, value);
    text_free(&key);
}

bool baseline_add_file(Baseline *baseline, const char *path, Diag *diag)
{
    json_t *rows = json_array();
    bool ok = rows_read(path, rows, diag);
    for (size_t i = 0; ok && i < json_array_size(rows); i++) {
        json_t *row = json_array_get(rows, i);
        if (row_verdict(row) == VERDICT_MATCH)
            continue;
        VEC_PUSH(&baseline->rows, json_incref(row));
        put(baseline, &baseline->by_function, row_add_key, row, row);
        if (row_text(row, "fingerprint"))
            put(baseline, &baseline->by_fingerprint, add_fingerprint, row, row);
    }
    json_decref(rows);
    return ok;
}

const json_t *baseline_for_function(const Baseline *baseline, const json_t *row)
{
    return baseline->rows.count ? find(&baseline->by_function, row_add_key, row) : NULL;
}

static bool agrees(const json_t *listed, const json_t *row)
{
    return listed && row_verdict(listed) == row_verdict(row);
}

const json_t *baseline_alike(const Baseline *baseline, const json_t *row)
{
    const json_t *listed = baseline_for_function(baseline, row);
    if (!agrees(listed, row) && row_text(row, "fingerprint"))
        listed = find(&baseline->by_fingerprint, add_fingerprint, row);
    return agrees(listed, row) ? listed : NULL;
}

void baseline_note_judged(Baseline *baseline, const json_t *row)
{
    if (baseline->rows.count)
        put(baseline, &baseline->judged, row_add_file_key, row, baseline);
    if (baseline_for_function(baseline, row))
        put(baseline, &baseline->judged, row_add_key, row, baseline);
}

bool baseline_lacks_function(const Baseline *baseline, const json_t *listed)
{
    return find(&baseline->judged, row_add_file_key, listed) &&
           !find(&baseline->judged, row_add_key, listed);
}

void baseline_free(Baseline *baseline)
{
    FOR_EACH(row, &baseline->rows)
        json_decref(*row);
    VEC_FREE(&baseline->rows);
    name_map_free(&baseline->by_function);
    name_map_free(&baseline->by_fingerprint);
    name_map_free(&baseline->judged);
    arena_free(&baseline->arena);
}
