/* Copies and fills. Each direction has an engine, which does its copies in the order given. */
#ifndef API_HSA_COPY_H
#define API_HSA_COPY_H

#include "api/hsa/runtime.h"

/* Whether one is under way, or waits for nothing. Needs the runtime's lock. */
bool copies_can_progress(void);

#endif
