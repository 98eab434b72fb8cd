/* What a kernel asks for, and what one run gives it. The simulator and the interpreter share both.
 */
#ifndef CORE_LAUNCH_H
#define CORE_LAUNCH_H

#include "core/memory.h"
#include "core/parallel.h"

#include <stdatomic.h>

typedef enum { PARAM_VALUE, PARAM_BUFFER, PARAM_LDS } ParamKind;

typedef struct {
    const char *name; /* NULL if it has none */
    ParamKind kind;
    ScalarType type;             /* of the value or of what it points at, where that is known */
    uint32_t offset, size;       /* counted from the first explicit argument */
    uint32_t pointee_align;      /* PARAM_LDS; 0 if unknown */
    const struct Fields *fields; /* PARAM_VALUE; NULL if unknown */
} Param;

/* The explicit parameters of a kernel. */
typedef struct {
    const char *name;
    const Param *params;
    size_t param_count;
    /* Without metadata the arguments are laid out as given, and the other 8-byte slots of the first
     * `undescribed_bytes` point to buffers of their own. `params` are then what the kernel's C++
     * name declares, if anything. */
    bool undescribed;
    uint32_t undescribed_bytes;
    uint32_t required_group[3]; /* zeros if any size will do */
    uint32_t max_group_items;   /* 0 if unknown */
    bool uniform_groups;        /* the grid must hold no partial workgroup */
    bool has_result; /* the last parameter is not the user's, but takes a function's result */
} Signature;

typedef struct {
    Param param;
    const uint8_t *value; /* `param.size` bytes: the value or the buffer's address; NULL for LDS */
    const char *buffer;   /* its region's name, if it has one. For LDS: the contents, in and out */
    uint32_t lds_bytes;   /* PARAM_LDS: whoever runs the kernel places it after the static LDS */
    int32_t lds_offset;   /* PARAM_LDS: of the pointer from that block */
    bool defaulted;
} Argument;

typedef enum {
    SETTING_NUMBER,
    SETTING_LANE,
    SETTING_KERNARG,
    SETTING_PER_LANE,
    SETTING_GROUP_ID, /* these two along the axis `number` */
    SETTING_ITEM_ID,
} SettingKind;

/* A register's first value in every wave, applied after the ABI's. */
typedef struct {
    const char
        *name; /* "v1", "s[4:5]", "exec"; a 64-bit value given to one SGPR or VGPR fills two */
    Loc loc;
    SettingKind kind;
    uint64_t number;
    const uint32_t *lanes; /* SETTING_PER_LANE: [WAVE_LANES] */
    /* If `number` is a buffer's address. Four SGPRs then get a descriptor of it. */
    struct {
        bool is_given;
        ScalarType type;
        uint64_t bytes;
        uint32_t stride;
    } buffer;
} RegisterSetting;

/* A hidden argument that only a runtime can supply, by its name in the metadata. */
typedef struct {
    const char *name;
    Loc loc;
    uint64_t value;
} HiddenSetting;

/* The count of a global wave sync resource, as an earlier launch left it. */
typedef struct {
    uint32_t resource, count;
} GwsSetting;

typedef struct {
    uint32_t grid[3], group[3]; /* in work-items; unused dimensions are 1 */
    uint64_t offset[3];         /* of the global ids, which a kernel adds for itself */
    uint32_t dimensions;
    VEC(Argument) arguments;
    /* In place of `arguments`: the whole segment, as a runtime of the caller's has filled it. */
    const uint8_t *kernarg;
    uint32_t kernarg_bytes;
    VEC(RegisterSetting) settings;
    VEC(HiddenSetting) hidden;
    VEC(GwsSetting) gws;
    uint32_t dynamic_lds_bytes; /* for an unsized LDS array, as HIP's `extern __shared__` */
    uint64_t max_steps;         /* per wave; 0 for the default of whoever runs it */
    uint64_t work_limit;        /* without `max_steps`; 0 for the default of core/watchdog.h */
    /* If not 0, seeds the junk in registers, LDS, scratch and the padding of arguments. Else zeros.
     */
    uint64_t garbage_seed;
    unsigned threads;             /* 0 for all cores */
    ThreadPool *pool;             /* NULL: threads are started for this run alone */
    const atomic_bool *cancelled; /* another thread sets this to stop the run; may be NULL */
} Launch;

/* The kind and message of the fault that ends a run which was cancelled. */
#define FAULT_CANCELLED "cancelled"
#define CANCELLED_MESSAGE "the run was cancelled"

static inline bool launch_is_cancelled(const Launch *launch)
{
    return launch->cancelled && atomic_load_explicit(launch->cancelled, memory_order_relaxed);
}

/* The buffer that a KEY names, or NULL. */
Region *launch_buffer(const Launch *launch, const Memory *memory, const char *key);
/* The first argument that has this one's block of LDS. Those that name one buffer share it. */
size_t launch_lds_owner(const Launch *launch, size_t argument);

static inline uint32_t launch_groups_along(const Launch *launch, unsigned axis)
{
    return (uint32_t)divide_up(launch->grid[axis], launch->group[axis]);
}

static inline uint64_t launch_group_count(const Launch *launch)
{
    return (uint64_t)launch_groups_along(launch, 0) * launch_groups_along(launch, 1) *
           launch_groups_along(launch, 2);
}

#endif
