/* The verdicts of an earlier run, against which this one's are known, new or gone. */
#ifndef API_JUDGE_BASELINE_H
#define API_JUDGE_BASELINE_H

#include "api/judge/rows.h"
#include "core/map.h"

/* Ready when zeroed. It leaves out what matched. */
typedef struct {
    Arena arena;
    VEC(json_t *) rows;
    NameMap by_function, by_fingerprint;
    NameMap judged; /* the keys of the listed functions that this run judged, and of its files */
} Baseline;

bool baseline_add_file(Baseline *baseline, const char *path, Diag *diag);

/* These return NULL if there is no such row. Any thread may call them. */
const json_t *baseline_for_function(const Baseline *baseline, const json_t *row);
/* One with the same verdict, for the same function or with the same fingerprint. */
const json_t *baseline_alike(const Baseline *baseline, const json_t *row);

void baseline_note_judged(Baseline *baseline, const json_t *row);
/* Whether the run judged this row's file on its chip, but not its function. */
bool baseline_lacks_function(const Baseline *baseline, const json_t *listed);
void baseline_free(Baseline *baseline);

#endif
