/* Messages about bad input. The library records them; only the command prints them. */
#ifndef CORE_DIAG_H
#define CORE_DIAG_H

#include "core/source.h"
#include "core/text.h"
#include "core/vec.h"

typedef enum { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR } Severity;

/* Holds copies, so it outlives the source that it speaks of. */
typedef struct {
    Severity severity;
    const char *file;      /* NULL if there is no place */
    uint32_t line, column; /* 0 if it is about the whole file */
    const char *message;
    const char *excerpt; /* the source line and a caret under it, or NULL */
} Diagnostic;

/* Ready when zeroed. */
struct Diag {
    Arena arena;
    VEC(Diagnostic) entries;
    size_t errors;
    bool keeps_all; /* for a listing that answers each line of its input */
};

/* Later errors are counted but not kept, and whoever reads the input should stop. */
enum { DIAG_MOST_ERRORS = 50 };

static inline bool diag_is_full(const Diag *diag)
{
    return diag->errors > DIAG_MOST_ERRORS && !diag->keeps_all;
}

/* The error functions return false, for `return diag_error(...)`. */
bool diag_error(Diag *diag, Loc loc, const char *format, ...) PRINTF_LIKE(3, 4);
bool diag_error_in(Diag *diag, const char *file, const char *format, ...) PRINTF_LIKE(3, 4);
void diag_warning(Diag *diag, Loc loc, const char *format, ...) PRINTF_LIKE(3, 4);
void diag_note(Diag *diag, Loc loc, const char *format, ...) PRINTF_LIKE(3, 4);
void diag_vreport(Diag *diag, Severity severity, Loc loc, const char *format, va_list arguments)
    PRINTF_LIKE(4, 0);

const Diagnostic *diag_first_error(const Diag *diag); /* NULL if there is none */
/* Appends every entry as `file:line:col: error: message`, with its excerpt. */
void diag_render(const Diag *diag, bool colour, Text *out);
/* Leaves it empty and ready for reuse. */
void diag_free(Diag *diag);

#endif
