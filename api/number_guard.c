#include "api/number_guard.h"

#include "core/alloc.h"

void number_guard_begin(NumberGuard *guard)
{
    locale_t standard = newlocale(LC_ALL_MASK, "C", NULL);
    if (!standard)
        out_of_memory();
    guard->callers_locale = uselocale(standard);
    fegetenv(&guard->callers_floats);
    fesetenv(FE_DFL_ENV);
}

void number_guard_end(const NumberGuard *guard)
{
    freelocale(uselocale(guard->callers_locale));
    fesetenv(&guard->callers_floats);
}
