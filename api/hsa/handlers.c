/* The thread that calls the program when a signal meets a condition. */
#include "api/hsa/signal.h"

typedef struct Handler {
    SignalTest test;
    hsa_amd_signal_handler call;
    void *argument;
    bool due; /* the test has passed, with `value`, which may have changed since */
    hsa_signal_value_t value;
} Handler;

static bool has_handlers(void *context UNUSED)
{
    return runtime.handlers.count;
}

/* Leaves the oldest handler that is due in `*context`. */
static bool find_due(void *context)
{
    Handler **oldest = context;
    *oldest = NULL;
    FOR_EACH(each, &runtime.handlers) {
        Handler *handler = *each;
        if (!handler->due) {
            handler->value = signal_value(handler->test.signal);
            handler->due = signal_test_passes(&handler->test, handler->value);
        }
        if (handler->due && !*oldest)
            *oldest = handler;
    }
    return *oldest;
}

static void *call_handlers(void *context UNUSED)
{
    runtime_lock();
    for (;;) {
        Handler *handler;
        runtime_wait(has_handlers, NULL);
        runtime_poll(find_due, &handler, FOREVER);
        VEC_DISCARD(&runtime.handlers, handler);
        runtime_unlock();
        bool stays =
            atomic_load(&runtime.users) && handler->call(handler->value, handler->argument);
        runtime_lock();
        handler->due = false;
        if (stays)
            VEC_PUSH(&runtime.handlers, handler);
        else
            free(handler);
    }
    return NULL;
}

static hsa_status_t add_handler(Handler handler)
{
    REQUIRE(signal_is_valid(handler.test.signal), INVALID_SIGNAL);
    if (!runtime.handlers_started)
        runtime.handlers_started = runtime_start_thread(call_handlers, NULL);
    REQUIRE(runtime.handlers_started, OUT_OF_RESOURCES);
    VEC_PUSH(&runtime.handlers, HEAP_NEW(Handler, 1));
    *VEC_LAST(&runtime.handlers) = handler;
    runtime_notify();
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_signal_async_handler(hsa_signal_t signal, hsa_signal_condition_t cond,
                                          hsa_signal_value_t value, hsa_amd_signal_handler handler,
                                          void *arg)
{
    REQUIRE_RUNTIME();
    REQUIRE(handler, INVALID_ARGUMENT);
    runtime_lock();
    hsa_status_t status = add_handler((Handler){{signal, cond, value}, handler, .argument = arg});
    runtime_unlock();
    return status;
}
