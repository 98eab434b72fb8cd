/* Sets the caller's locale and rounding mode aside, for a call that reads or prints numbers. */
#ifndef API_NUMBER_GUARD_H
#define API_NUMBER_GUARD_H

#include <fenv.h>
#include <locale.h>

typedef struct {
    locale_t callers_locale;
    fenv_t callers_floats;
} NumberGuard;

/* Both act on the calling thread alone. */
void number_guard_begin(NumberGuard *guard);
void number_guard_end(const NumberGuard *guard);

#endif
