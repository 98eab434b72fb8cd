/* The inside of a session, shared by the files of this folder. */
#ifndef API_HOST_STATE_H
#define API_HOST_STATE_H

#include "api/host/session.h"
#include "core/map.h"
#include "sim/timing/timing.h"

#include <pthread.h>

enum { NANOSECONDS = 1000000000 };

typedef struct {
    HostBuffer visible; /* first, so that a HostBuffer is its SessionBuffer */
    Region region;
    bool adopted;
    uint64_t mapped_bytes; /* 0 if the bytes are not its own */
    char name[];
} SessionBuffer;

typedef struct {
    Module *module;
    Text image; /* as it was given, if launches may be captured */
    VEC(Region *) segments;
    bool running; /* a launch is using the module's own Simulator */
} SessionModule;

/* What kernels can reach. */
typedef struct {
    VEC(Region *) own;     /* allocated buffers and the segments of modules, by address */
    VEC(Region *) adopted; /* oldest first; they may overlap anything */
    uint64_t version;
} RegionTable;

/* What one launch at a time runs on. */
typedef struct {
    Session *session;
    const HostLaunch *launch;
    Memory memory; /* holds the runtime's regions, and borrows the rest */
    RegionLender lender;
    RegionTable table; /* the session's when the launch began, which needs no lock */
    ThreadPool *pool;
} Launcher;

struct Session {
    Arena arena;
    SessionSettings settings;
    const char *listener;   /* the socket of `gcnsim exec`; NULL without it */
    bool reports, profiles; /* each launch is described to it, */
    bool colour;
    bool captures; /* and it may ask for one to be saved */
    uint64_t max_steps, threads;
    struct Gds *gds;
    _Atomic uint64_t modelled_clock;

    pthread_mutex_t loading; /* guards `device`, and is taken before `lock` */
    Device *device;

    pthread_mutex_t lock; /* guards the rest, and is never held for long */
    pthread_cond_t idle;  /* signalled when a launch ends */
    unsigned running;
    uint64_t launches, buffers_made, next_address, next_view_address;
    RegionTable table;
    VEC(SessionModule *) modules;
    IntMap printed; /* hashes of the findings that were printed without `gcnsim exec` */
    VEC(Launcher *) spare_launchers;
    VEC(SessionBuffer *) freed;           /* the latest, without their bytes, oldest first */
    VEC(SessionBuffer *) retired_buffers; /* these two go once no launch is running */
    VEC(SessionModule *) retired_modules;
};

/* Sends `message` to `gcnsim exec`, and releases it. The answer, or NULL if nobody listens. */
json_t *session_ask(const Session *session, json_t *message);

/* api/host/regions.c; for the session's table, hold its lock. */
void table_add(RegionTable *table, Region *region, bool adopted);
void table_remove(RegionTable *table, const Region *region, bool adopted);
Region *table_find(const RegionTable *table, uint64_t address);
/* Makes a launcher's memory ready for a launch. Hold the lock. */
void launcher_borrow_regions(Launcher *launcher);
/* "out", "#7", or both: what reports call a region during the launcher's launch. */
void launcher_name_region(const Launcher *launcher, const Region *region, Text *out);

/* One launch, from its turn to its report. */
typedef struct {
    Launcher *launcher;
    SessionModule *module;
    uint64_t number; /* from 1, in this process */
    Launch launch;
    SimResult result;
    Findings findings;
    TimingReport timing;
    _Atomic double stalled_since; /* when it first seemed hung; 0 if it has not */
} LaunchRecord;

/* The kernels with which HIP's runtime copies and fills. */
bool kernel_is_runtime_helper(const Kernel *kernel);
/* SimJob.may_be_answered, for a LaunchRecord. */
bool launch_may_be_answered(void *record);
/* Tells `gcnsim exec` of a launch that has run, or else prints what went wrong in it. */
void launch_report(Session *session, const LaunchRecord *record);

/* These free what has been retired, if no launch is running. Hold no lock. */
void buffers_release_retired(Session *session);
void modules_release_retired(Session *session);
/* Hold the lock. */
SessionModule *session_module(const Session *session, const Module *module);

#endif
