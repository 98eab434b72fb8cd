/*
 * Queues, events and the order in which commands run. The device runs one command at a time, on
 * the driver's thread or on one of the program's that is waiting anyway.
 */
#ifndef API_OPENCL_SCHEDULE_H
#define API_OPENCL_SCHEDULE_H

#include "api/opencl/driver.h"

#define STATUS_FAULT CL_OUT_OF_RESOURCES
/* Not the same, since programs that see that one free some memory and try their call again. */
#define STATUS_AFTER_FAILURE CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST

struct _cl_command_queue {
    Handle handle;
    cl_context context;
    cl_command_queue_properties properties;
    VEC(cl_queue_properties) property_list; /* as given, with the final 0 */
    cl_event newest;                        /* of its commands that have not ended */
    cl_event barrier;                       /* the latest of those that all later ones follow */
    size_t callbacks_due;                   /* that have not returned yet */
    bool faulted;                           /* and no call has returned that error yet */
};

typedef struct {
    uint64_t start, end;
} Interval;

/* What a command does. Ready when zeroed. */
typedef struct {
    /* Called without the lock; false after a fault. NULL if the command only keeps order. `time`
     * holds the start, and an end that is left 0 is read from the clock. */
    bool (*run)(const void *details, Interval *time);
    void *details;    /* one allocation, freed with the command */
    bool uses_host;   /* it reads or writes the program's own memory */
    VEC(void *) held; /* the objects that it uses */
} Command;

typedef struct {
    Deferred work;
    void (*notify)(cl_event, cl_int, void *);
    cl_event event;
    cl_int status; /* that it waits for, and then that it is given */
    void *user_data;
} EventCallback;

typedef struct {
    cl_event event;
    bool listed; /* by its wait list, rather than by the order of its queue */
} Dependent;

struct _cl_event {
    Handle handle;
    cl_context context;
    cl_command_queue queue; /* NULL for a user event */
    cl_command_type type;
    cl_int status;
    cl_int error; /* if not 0, it will end with this instead of running */
    Command command;
    size_t awaited_listed, awaited_in_queue;
    VEC(Dependent) dependents;
    VEC(EventCallback *) callbacks;
    cl_event older, newer; /* in its queue */
    cl_event next_ready;
    bool profiled;
    uint64_t queued, submitted;
    Interval ran;
};

/* The parameters that every clEnqueue... function has. */
typedef struct {
    cl_command_queue queue;
    cl_uint wait_count;
    const cl_event *waits;
    cl_event *event; /* may be NULL */
} Submission;

static inline bool event_is_kernel(cl_event event)
{
    return event->type == CL_COMMAND_NDRANGE_KERNEL || event->type == CL_COMMAND_TASK;
}

#define SUBMISSION ((Submission){command_queue, num_events_in_wait_list, event_wait_list, event})

/* All of these need the lock, and those that wait let it go meanwhile. */

/* order.c */
cl_event event_create(cl_context context, cl_command_queue queue, cl_command_type type);
/* Takes over `command`, which may be NULL. The submission must have been checked. */
cl_event event_enqueue(const Submission *submission, cl_command_type type, const Command *command);
void event_add_callback(cl_event event, EventCallback *callback);
void event_end(cl_event event, cl_int status); /* with CL_COMPLETE or an error */
/* The event's status, for a call that tells the program of it. */
cl_int event_report(cl_event event);
/* Without `context`, the events need only share one. */
cl_int events_check(cl_context context, cl_uint count, const cl_event *events);
cl_int submission_check(const Submission *submission);
void command_hold(Command *command, void *object);
void queue_fail(cl_command_queue queue);

/* schedule.c */
/* Enqueues the command, and gives the program its event if it asked. */
cl_int submit(const Submission *submission, cl_command_type type, const Command *command,
              bool blocking);
void wait_for_event(cl_event event);
void wait_for_queue(cl_command_queue queue);
/* Until the queue has nothing left but commands that wait for the program. */
void wait_while_queue_can_run(cl_command_queue queue);
/* Has the driver's thread run whatever is ready. */
void schedule_flush(void);

#endif
