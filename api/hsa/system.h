/* What the queries about the system and those about its agents share. */
#ifndef API_HSA_SYSTEM_H
#define API_HSA_SYSTEM_H

#include "api/hsa/runtime.h"

/* Writes the mask of the extensions that there are. */
hsa_status_t answer_extensions(void *value);

#endif
