/* The functions that are not implemented. They exist so that programs which name them can start. */
#include "api/hsa/runtime.h"

/* The label gives each its real name without its real prototype; it reads no arguments. */
#define MISSING(name)                                                                        \
    __attribute__((visibility("default"))) hsa_status_t missing_##name(void) __asm__(#name); \
    hsa_status_t missing_##name(void)                                                        \
    {                                                                                        \
        return runtime_refuse(#name);                                                        \
    }

#include "api/hsa/missing.def"
