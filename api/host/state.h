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
    uint64_t hash; /* of its image */
    Text image;    /* as it was given */
    VEC(Region *) segments;
    bool running; /* a launch is using the module's own Simulator */
} SessionModule;

typedef struct {
    void *bytes;
    uint64_t size;
} Mapping;

/* What kernels can reach. */
typedef struct {
    VEC(Region *) own;     /* allocated buffers and the segments of modules, by address */
    VEC(Region *) adopted; /* oldest first; they may overlap anything */
    uint64_t version;
} RegionTable;

/* A region as it was when the launch began. */
typedef struct {
    Region region; /* with copies of its name, its bytes and its written bits */
    const Region *live;
    bool freed; /* it has no bytes then */
} Snapshot;

enum { RECENT_SNAPSHOTS = 32 };

/* Under --capture, each region is copied when the launch first looks for it. */
typedef struct {
    pthread_mutex_t lock;
    Arena arena;
    VEC(Snapshot) list;
    IntMap taken; /* has the addresses of the Regions */
    _Atomic(const Region *) recent[RECENT_SNAPSHOTS];
    bool incomplete; /* there was no room for one */
} Snapshots;

/* What one launch at a time runs on. */
typedef struct {
    Session *session;
    const HostLaunch *launch;
    Memory memory; /* holds the runtime's regions, and borrows the rest */
    RegionLender lender;
    RegionTable table; /* the session's when the launch began, which needs no lock */
    ThreadPool *pool;
    Snapshots *snapshots; /* NULL unless launches may be captured */
} Launcher;

struct Session {
    Arena arena;
    SessionSettings settings;
    const char *listener;   /* the socket of `gcnsim exec`; NULL without it */
    bool reports, profiles; /* each launch is described to it, */
    bool colour;
    const char *board_name; /* as it was given, or NULL */
    bool captures;          /* and it may ask for one to be saved */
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
    /* These three are keyed by hashes. */
    IntMap printed;        /* the findings that were printed without `gcnsim exec` */
    IntMap launched;       /* the kernels that it has been asked about */
    IntMap longest_cycles; /* of each kernel's launches */
    VEC(Launcher *) spare_launchers;
    VEC(SessionBuffer *) freed;           /* the latest, without their bytes, oldest first */
    VEC(Mapping) held;                    /* the addresses of some of those */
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
/* The bytes of an explicit argument; NULL for a block of LDS. */
const uint8_t *launch_argument_bytes(const HostLaunch *launch, size_t position);
/* "out" or "#7": what reports call a region during the launcher's launch. */
void launcher_name_region(const Launcher *launcher, const Region *region, Text *out);

/* One launch, from its turn to its report. */
typedef struct {
    Launcher *launcher;
    SessionModule *module;
    uint64_t number; /* from 1, in this process; 0 for a helper's */
    bool wanted;     /* --kernel asks for it */
    Launch launch;
    VEC(GwsSetting) gws; /* as it found them, if it may be captured */
    SimResult result;
    Findings findings;
    TimingReport timing;
    _Atomic double stalled_since; /* when it first seemed hung; 0 if it has not */
} LaunchRecord;

/* The kernels with which HIP's runtime copies and fills. */
bool kernel_is_runtime_helper(const Kernel *kernel);
/* SimJob.may_be_answered, for a LaunchRecord. */
bool launch_may_be_answered(void *record);
/* Raises the number that `map` has for a name. True if it was lower. Takes the lock. */
bool session_raise_for(Session *session, IntMap *map, const char *name, uint64_t number);
/* Asks `gcnsim exec`, the first time that a kernel is launched, whether it wants that saved. */
bool launch_is_wanted(Session *session, const Kernel *kernel);
/* Tells `gcnsim exec` of a launch that has run, or else prints what went wrong in it. */
void launch_report(Session *session, LaunchRecord *record);

/* api/host/snapshots.c */
Snapshots *snapshots_create(void);
void snapshots_take(Snapshots *snapshots, const Region *region, bool freed);
void snapshots_free(Snapshots *snapshots);

/* Writes `stem`.case, and its data into the folder `stem`. */
bool capture_launch(const Session *session, const LaunchRecord *record, const char *stem,
                    Diag *diag);

/* These free what has been retired, if no launch is running. Hold no lock. */
void buffers_release_retired(Session *session);
void modules_release_retired(Session *session);
/* Hold the lock. */
SessionModule *session_module(const Session *session, const Module *module);

#endif
