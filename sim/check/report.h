/* How a checker reports what it has seen. */
#ifndef SIM_CHECK_REPORT_H
#define SIM_CHECK_REPORT_H

#include "core/map.h"
#include "isa/counters.h"
#include "sim/check/check.h"

typedef struct Watch Watch;

#define NO_CAUSE UINT64_MAX

/* The occurrences of one kind at one pair of instructions. */
typedef struct {
    const char *kind;
    uint64_t address, cause;
    size_t finding;  /* which it shares with other pairs on the same lines */
    size_t previous; /* 1 + the index of another of those, or 0 */
    uint64_t demand;
    uint64_t repeats; /* in a part, those that were only counted */
} Occurrence;

typedef struct {
    const char *kind;
    FindingSeverity severity;
    uint64_t address, cause; /* of instructions */
    uint64_t demand;         /* of several fixes at one place, that with the most serves for all */
    unsigned wave;
    int lane;
    Text message, cause_message, fix;
} Report;

/* A report that a part has made, which becomes a finding when the parts are joined. */
typedef struct {
    Report report;
    uint64_t group_index;
    uint32_t group[3];
} HeldReport;

typedef struct {
    const Program *program;
    Findings *findings;
    Arena arena;
    VEC(Occurrence) occurrences;
    IntMap by_addresses; /* from a hash to 1 + an index in `occurrences` */
    IntMap by_lines;     /* the same, to the first on those lines */
    IntMap by_finding;   /* from a finding's index, to its last */
    IntMap withdrawn;    /* has a hash of a kind and an instruction */
    uint64_t attempts;   /* calls of report_open */
    bool is_part;        /* it then has no findings, but holds its reports */
    VEC(HeldReport) held;
} Reports;

void reports_free(Reports *reports);
bool reports_withdrew(const Reports *reports, size_t finding);
/* Adds the parts' reports as one thread would have. False, with none added, if that is not known.
 */
bool reports_merge(Reports *reports, Reports *const *parts, size_t count);
Reports *checker_reports(Checker *checker);

/*
 * Counts an occurrence at the instruction at hand. If it is the first with this cause, returns true
 * with `report` begun: the caller writes its texts, and passes it to report_finish.
 */
bool report_begin(const Watch *watch, const char *kind, uint64_t cause, int lane, Report *report);
/* The same for a report with its kind, address, cause, lane and demand set; true again if that
 * grows. */
bool report_open(const Watch *watch, Report *report);
void report_finish(const Watch *watch, Report *report);
/* Takes back the findings of a kind that involve an instruction, and keeps later ones out. */
void report_withdraw(const Watch *watch, const char *kind, uint64_t instruction);
/* Writes the fix "needs `INSTRUCTION` before line 12". */
void report_needs(const Watch *watch, Report *report, const char *format, ...) PRINTF_LIKE(3, 4);
/* The same, for some instructions. */
void report_needs_code(const Watch *watch, Report *report, const Inst *insts, unsigned count);
void report_needs_wait(const Watch *watch, Report *report, Waitcnt wait);
void report_register(const Watch *watch, unsigned code, Text *out);

#endif
