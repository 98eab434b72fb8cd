/* The names whose meaning an optimiser may take for granted. */
#include "frontend/verify/harness/stand_in.h"

#include <ctype.h>
#include <string.h>

static const char names[] =
    " abs acos acosh aligned_alloc asin asinh atan atan2 atanh atoi atol bcmp bcopy bzero cabs"
    " calloc cbrt ceil copysign cos cosh cospi divide erf erfc exp exp10 exp2 expm1 fabs fdim ffs"
    " ffsll floor fls fma fmax fmaximum_num fmin fminimum_num fmod fprintf fputc fputs fract free"
    " frexp fwrite hypot ilogb isascii isdigit labs ldexp llabs llrint llround log log10 log1p log2"
    " logb lrint lround mad malloc modf nan nearbyint nextafter pow pown powr putchar puts realloc"
    " recip remainder remquo rint rootn round roundeven rsqrt scalbn sin sincos sinh sinpi snprintf"
    " sprintf sqrt stpcpy stpncpy tan tanh tgamma toascii trunc valloc wcslen ";

static bool is_listed(const char *name, size_t length)
{
    for (const char *at = names; length && (at = memmem(at, strlen(at), name, length)); at++)
        if (at[-1] == ' ' && at[length] == ' ')
            return true;
    return false;
}

bool is_library_function(const char *name)
{
    static const char *const prefixes[] = {"__",   "str",  "mem",     "_Znw", "_Zna",
                                           "_Zdl", "_Zda", "native_", "half_"};
    size_t length = strcspn(name, ".");
    /* OpenCL's built-in functions have their names mangled. */
    if (starts_with(name, "_Z") && isdigit((unsigned char)name[2])) {
        char *rest;
        length = strtoul(name + 2, &rest, 10);
        name = rest;
        length = MIN_OF(length, strlen(name));
    }
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (starts_with(name, prefixes[i]))
            return true;
    return is_listed(name, length) ||
           (length && strchr("fl", name[length - 1]) && is_listed(name, length - 1));
}
