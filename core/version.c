#include "core/version.h"

const char *version_string(void)
{
    return GCNSIM_VERSION;
}
