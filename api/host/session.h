/*
 * The simulated GPU of a process, on which the OpenCL and HSA drivers stand.
 *
 * Any thread may call any function here, and none waits long for another's kernel. Launches take
 * turns, but one that has waited a moment runs beside the other, which may be waiting for it. A
 * buffer that is made while a kernel runs is within its reach at once, and a buffer or module that
 * is freed stays until the kernel ends. A driver must not touch the Device itself.
 *
 * Faults and findings are reported here, so a driver only returns its API's error.
 */
#ifndef API_HOST_SESSION_H
#define API_HOST_SESSION_H

#include "api/module.h"
#include "sim/timing/board.h"

typedef struct Session Session;

/* What `gcnsim exec` asked for, or else the defaults. It never changes. */
typedef struct {
    Target target;
    Board board;       /* also when nothing is timed, for queries about the device */
    unsigned checks;   /* CheckKinds */
    bool timed;        /* the clock is the cycle model's */
    bool verbose;      /* show the commands that are run */
    const char *clang; /* the command that compiles OpenCL C; NULL for the newest on PATH */
} SessionSettings;

/* A compute unit has 64 lanes: four SIMDs of 16 or, where waves may have 32, two of 32. */
static inline unsigned unit_simds(const Target *target)
{
    return target_has(target, FEATURE_WAVE32) ? 2 : 4;
}

/* Made on first use, and never freed. NULL, after a message, if the settings are not valid. */
Session *session_get(void);
const SessionSettings *session_settings(const Session *session);
/* Writes "gcnsim: ..." and a newline to the standard error of `gcnsim exec`, or of the process. */
void session_say(Session *session, const char *format, ...) PRINTF_LIKE(2, 3);
/* Makes `gcnsim exec` end as after a kernel's fault, for one that the driver has reported. */
void session_note_fault(Session *session);

/* Nanoseconds: CLOCK_MONOTONIC, or if `timed` a clock that only the device's work moves on. */
uint64_t session_clock(Session *session);
/* Moves the modelled clock on by the time that a copy or fill of this size takes. */
void session_spend_transfer(Session *session, uint64_t bytes);

/* Memory. A buffer's device address is its host address, unless it is a view. */

typedef enum {
    /* The program fills it unseen, through a pointer, so all of it always counts as written. */
    HOST_BUFFER_SHARED = 1 << 0,
    /* The driver's own, such as signals. It is shared, and the checkers leave it alone. */
    HOST_BUFFER_RUNTIME = 1 << 1,
} HostBufferFlag;

/* Drivers read these fields, and change only `user`. */
typedef struct {
    uint8_t *bytes;
    uint64_t address, size;
    unsigned flags;
    void *user;
} HostBuffer;

/*
 * Zeros that nothing has written, aligned to a page and far from other buffers. Reports call it
 * `name`, or "#7" for NULL, with the name of the argument that points to it. NULL if there is no
 * room.
 */
HostBuffer *session_allocate(Session *session, const char *name, uint64_t size, unsigned flags);
/* Lets kernels reach the program's own bytes, which are shared. It may overlap other buffers. */
HostBuffer *session_adopt(Session *session, const char *name, void *bytes, uint64_t size,
                          unsigned flags);
/* Part of a buffer at an address of its own, so that a kernel cannot stray into the rest. Free it
 * before that buffer. */
HostBuffer *session_view(Session *session, const char *name, const HostBuffer *whole,
                         uint64_t offset, uint64_t size);
void session_free(Session *session, HostBuffer *buffer);
/* The buffer that holds an address: an allocated one, else the last adopted; or NULL. */
HostBuffer *session_find(Session *session, uint64_t address);
/* The host's pointer to a range inside one buffer or one segment of a module; or NULL. */
void *session_bytes(Session *session, uint64_t address, uint64_t size);

/*
 * These move no data; they keep track of which bytes hold something. An address that is in no
 * buffer is the host's, and counts as written. Both return at once unless that is being checked.
 * Call the first for a write, a fill, and a mapping for writing.
 */
void session_note_write(Session *session, uint64_t address, uint64_t size);
void session_note_copy(Session *session, uint64_t to, uint64_t from, uint64_t size);

/* Modules */

/* Loads a code object or assembly for the session's chip, and runs its init kernels. NULL, with
 * the reason added to `error`. `module->program` never changes, so any thread may read it. */
Module *session_load(Session *session, const char *name, const void *bytes, size_t size,
                     Text *error);
/* The same for a runtime that launches the init kernels itself. */
Module *session_load_unstarted(Session *session, const char *name, const void *bytes, size_t size,
                               Text *error);
void session_unload(Session *session, Module *module);

/* Launches */

typedef struct {
    const void *value;  /* as many bytes as its Param has; for a pointer, the address */
    uint32_t lds_bytes; /* in place of that, for PARAM_LDS */
} HostArgument;

typedef struct {
    Module *module;
    const Kernel *kernel; /* of `module->program` */
    uint32_t dimensions;
    uint32_t grid[3], group[3]; /* in work-items; unused dimensions are 1 */

    /* Either one argument for each parameter, to which the hidden ones are added... */
    const HostArgument *arguments;
    uint64_t offset[3];
    /* ...or all `kernel->kernarg_bytes`, the hidden ones included. The caller's runtime then
     * serves printf and hostcalls. */
    const void *kernarg;
    uint32_t lds_bytes; /* with `kernarg`: static and dynamic together, as in a dispatch packet */
} HostLaunch;

typedef enum {
    LAUNCH_DONE,    /* perhaps with findings, which do not concern the driver */
    LAUNCH_FAULTED, /* it stopped part of the way */
    LAUNCH_REFUSED, /* it never began: too much LDS, say */
} LaunchStatus;

typedef struct {
    LaunchStatus status;
    uint64_t start, end; /* by session_clock */
    Text printed;        /* for the driver to write to standard output, and to free */
} HostResult;

/* Runs a kernel to its end. The GDS and GWS keep their state from one launch to the next. */
HostResult session_launch(Session *session, const HostLaunch *launch);

#endif
