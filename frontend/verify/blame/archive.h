/* Writes the files of a finding: its case, its IR with a RUN line, and its report. */
#ifndef FRONTEND_VERIFY_BLAME_ARCHIVE_H
#define FRONTEND_VERIFY_BLAME_ARCHIVE_H

#include "frontend/verify/mismatch/failure.h"

#define REPORT_FILE "report.md"

typedef struct {
    const char *folder; /* which exists, and is the finding's own */
    const char *name;
    const Subject *subject;
    Judgement *judgement; /* the first, which is given the mismatch that is saved, and the paths */
    Arena *arena;         /* for those */
    Diag *diag;
} Archive;

/* The failure is that of the judgement's shrunk text, if it has one. */
void archive_failure(const Archive *archive, const Failure *failure);

#endif
