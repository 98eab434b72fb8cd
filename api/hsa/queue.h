/* User-mode queues. Each has a thread, which takes its packets one at a time. */
#ifndef API_HSA_QUEUE_H
#define API_HSA_QUEUE_H

#include "api/hsa/runtime.h"

enum { MAX_QUEUES = 1024, MIN_QUEUE_PACKETS = 64, MAX_QUEUE_PACKETS = 1 << 17 };

typedef struct AqlQueue AqlQueue;

/* Needs the runtime's lock. The queue's thread frees it, after any kernel that it is running. */
void queue_close(AqlQueue *queue);

#endif
