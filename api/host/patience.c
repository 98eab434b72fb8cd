/* How long a kernel may wait for the program, or for another kernel, before it is called hung. */
#include "api/host/state.h"

enum { PATIENCE_SECONDS = 60 };

static bool points_to_shared_memory(Session *session, const uint8_t *bytes, uint64_t size)
{
    for (uint64_t at = 0; bytes && at + sizeof(uint64_t) <= size; at += sizeof(uint64_t)) {
        const HostBuffer *buffer = session_find(session, scalar_load(SCALAR_U64, bytes + at));
        if (buffer && buffer->flags & (HOST_BUFFER_SHARED | HOST_BUFFER_RUNTIME))
            return true;
    }
    return false;
}

bool launch_may_be_answered(void *context)
{
    LaunchRecord *record = context;
    Session *session = record->launcher->session;
    double now = clock_seconds(), since = 0;
    atomic_compare_exchange_strong(&record->stalled_since, &since, now);
    if (since && now - since > PATIENCE_SECONDS)
        return false;
    pthread_mutex_lock(&session->lock);
    bool has_company = session->running > 1;
    pthread_mutex_unlock(&session->lock);
    /* Only HSA lets a program touch memory while a kernel does. The hostcall buffer is shared too.
     */
    return has_company ||
           points_to_shared_memory(session, record->launch.kernarg, record->launch.kernarg_bytes);
}
