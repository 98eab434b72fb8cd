/* Verdicts for a person, and as JSON. */
#ifndef API_JUDGE_VERDICTS_H
#define API_JUDGE_VERDICTS_H

#include "core/console.h"
#include "frontend/verify/verify.h"

void judgement_show(const Console *console, const Judgement *judgement);
/* In brief, from its JSON. */
void row_show(const Console *console, const json_t *row);
void verdict_totals_show(const Console *console, const uint64_t counts[VERDICT_COUNT],
                         const uint64_t known[VERDICT_COUNT], uint64_t total);
json_t *judgement_json(const Judgement *judgement);

#endif
