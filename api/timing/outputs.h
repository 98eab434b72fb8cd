/* What the forms of a timing report share. */
#ifndef API_TIMING_OUTPUTS_H
#define API_TIMING_OUTPUTS_H

#include "api/timing/timing.h"

enum { HOT_LINES = 8 };

/* The instructions of one line taken together, and named by the dearest of them. */
typedef struct {
    Place place;
    InstProfile sum;
    uint64_t total, dearest;
} HotLine;

/* The lines that waves spend most cycles on, the hottest first. Returns how many there are. */
size_t find_hot_lines(const TimingReport *report, const Program *program, Arena *arena,
                      HotLine lines[HOT_LINES]);
uint64_t total_of_stalls(const uint64_t cycles[STALL_COUNT]);

static inline double ratio(uint64_t part, uint64_t whole)
{
    return whole ? (double)part / (double)whole : 0;
}

/* Billions of `count` a second. */
static inline double giga_rate(const TimingReport *report, uint64_t count)
{
    return report->cycles ? (double)count / report->seconds / 1e9 : 0;
}

json_t *timing_json(const TimingReport *report, const Program *program);
json_t *instruction_profile_json(const Place *place, const InstProfile *profile);

/* A page with `data`, which is released, in place of its word RUN_DATA. */
void page_with_data(const char *page, json_t *data, Text *out);
void render_profile_page(const TimingReport *report, const Program *program, const Kernel *kernel,
                         const SimResult *result, Text *out);
bool write_profile_page(const char *path, const TimingReport *report, const Program *program,
                        const Kernel *kernel, const SimResult *result, Diag *diag);
bool write_perfetto_trace(const char *path, const TimingReport *report, const Program *program,
                          Diag *diag);

#endif
