/* The launch options as the user gave them, before they meet a kernel's signature. */
#ifndef CORE_REQUEST_H
#define CORE_REQUEST_H

#include "core/assembly_inputs.h"
#include "core/data.h"
#include "core/launch.h"
#include "core/source_inputs.h"

/* One --arg, --buf or --lds; or a --variable, whose key is the name after an `@`. */
typedef struct {
    ParamKind kind;
    const char *key;  /* a name, or a position from 0 */
    const char *text; /* what follows the '=' */
    Loc loc;
    Data data;          /* PARAM_BUFFER */
    uint32_t lds_bytes; /* PARAM_LDS */
} ArgumentRequest;

typedef struct {
    const char *name, *text;
    Loc loc;
} SettingRequest;

typedef enum { PLACEMENT_OFFSET, PLACEMENT_ADDRESS, PLACEMENT_ALIAS } PlacementKind;

/* One --buf-offset, --buf-address or --buf-alias. */
typedef struct {
    const char *key;
    Loc loc;
    PlacementKind kind;
    uint64_t number;
    bool is_signed;    /* an offset that was written with a sign, so it may leave the buffer */
    const char *owner; /* the key of an alias's buffer */
} Placement;

typedef enum { STATE_SEGMENT, STATE_WRITTEN, STATE_FREED, STATE_HIDDEN, STATE_GWS } StateKind;

/* One thing that earlier work on the device has left for the launch to find. */
typedef struct {
    StateKind kind;
    const char *key;
    Loc loc;
    Data data;             /* STATE_SEGMENT and STATE_WRITTEN */
    uint64_t number, size; /* a value, a count, or the address and size of what was freed */
} StateRequest;

/* Ready when zeroed, but for `seed`. Where a key is given twice, the later one wins. */
typedef struct LaunchRequest {
    Arena arena;
    const char *mcpu, *kernel;  /* NULL if not given */
    const char *returns;        /* the type of a function's result, as --returns gives it */
    unsigned wave_lanes;        /* 32 or 64; 0 if not given */
    const char *host;           /* the name of a HostPath, or NULL for the best */
    uint32_t grid[3], group[3]; /* zeros if not given; --lanes sets both */
    uint64_t global_offset[3];
    uint32_t dimensions;
    VEC(ArgumentRequest) arguments;
    VEC(Placement) placements;
    VEC(SettingRequest) settings;
    VEC(StateRequest) state;
    uint64_t load_address; /* 0 for the usual one */
    AssemblyInputs assembly;
    SourceInputs source;
    uint32_t dynamic_lds_bytes;
    uint64_t seed, garbage_seed, max_steps;
    unsigned threads;
} LaunchRequest;

/* A KEY is a position from 0, or else a name. */
bool key_position(const char *key, uint64_t *position);
bool key_names(const char *key, size_t position, const Param *param);
/* The last request that names parameter `position`, or NULL. */
const ArgumentRequest *request_for(const LaunchRequest *request, size_t position,
                                   const Param *param);
/* Appends the bytes of an --arg, however many; `param` only suggests their type. */
bool request_value_bytes(const ArgumentRequest *argument, const Param *param, ScalarType *type,
                         Text *bytes, Diag *diag);
/* Parses an --arg into `param->size` bytes. The address of a buffer is left as 0. */
bool request_value(const ArgumentRequest *argument, const Param *param, uint8_t *bytes, Diag *diag);
/* Whether an --arg gives one value for each of the parameter's fields, with no TYPE. */
bool request_gives_fields(const ArgumentRequest *argument, const Param *param);
/* Makes the buffers in `memory` and gives each argument that was left out a default.
 * `launch` lives in the arena of `memory`. */
bool request_bind(const LaunchRequest *request, const Signature *signature, Memory *memory,
                  Launch *launch, Diag *diag);
/* Makes the buffer of a --variable, at `address` unless that is 0. */
bool request_bind_variable(const LaunchRequest *request, const ArgumentRequest *given,
                           uint64_t address, Memory *memory, Diag *diag);
/* Sets the grid, its offset and the workgroup alone. */
bool request_shape(const LaunchRequest *request, const Signature *signature, Launch *launch,
                   Diag *diag);
/* Warns if the grid has a partial workgroup, and the kernel was compiled for none. */
void launch_check_uniform(const Launch *launch, const Signature *signature, Diag *diag);
/* Warns of each data file whose type is not what its parameter points to. */
void request_check_types(const LaunchRequest *request, const Signature *signature, Diag *diag);
/* What `random` is seeded with in the buffer of that name. */
uint64_t request_seed_for(const LaunchRequest *request, const char *buffer);
void request_free(LaunchRequest *request);

#endif
