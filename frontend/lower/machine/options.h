/* What the compiler is asked for and how it ends, which its callers and all of its parts share. */
#ifndef FRONTEND_LOWER_MACHINE_OPTIONS_H
#define FRONTEND_LOWER_MACHINE_OPTIONS_H

#include "core/diag.h"

struct MFunction;

/* Begins the label at the end of each function that follows this compiler's calling convention. */
#define OWN_CALLEE_LABEL ".Lgcnsim_end"

/* The defaults are all zero. */
typedef struct {
    bool unoptimised;         /* -O0 */
    bool line_directives;     /* .file and .loc, giving lines of the IR */
    bool verify_ir;           /* after each pass */
    bool verify_machine_code; /* likewise */
    const char *only;         /* this function and what it reaches; NULL for all */
    const char *print_after;  /* the name of a pass, or "all" */
    Text *dumps;              /* receives what `print_after` asks for */
    /* If set, is given the machine code after each pass, before it is printed or verified. */
    void (*after_pass)(void *self, const char *pass, struct MFunction *function);
    void *self;
} LowerOptions;

typedef enum {
    LOWER_OK,
    LOWER_UNSUPPORTED,    /* the IR uses something that we cannot lower */
    LOWER_INTERNAL_ERROR, /* a fault of the compiler */
} LowerStatus;

#endif
