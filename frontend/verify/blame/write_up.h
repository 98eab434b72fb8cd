/* Writes a finding up in Markdown, as an issue for the compiler's tracker. */
#ifndef FRONTEND_VERIFY_BLAME_WRITE_UP_H
#define FRONTEND_VERIFY_BLAME_WRITE_UP_H

#include "frontend/verify/blame/releases.h"

typedef struct {
    const Judgement *judgement;
    const char *name;    /* of the finding's files */
    const char *subject; /* as the user gave it */
    const char *command; /* in full and for a shell, less its files; NULL if there is none */
    const char *ir_file, *ir;
    bool is_wrapped;      /* what ran is NAME.ll, which adds a harness to that IR */
    const char *assembly; /* that the mismatch's places count lines of, or NULL */
    const char *other_ir; /* the function as it is under test, or NULL */
    const char *messages; /* of a crash, if there is more than its reason; else NULL */
    Releases releases;
} WriteUp;

void write_up(const WriteUp *finding, Text *out);

#endif
