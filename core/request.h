/* The launch options as the user gave them, before they meet a kernel's signature. */
#ifndef CORE_REQUEST_H
#define CORE_REQUEST_H

#include "core/data.h"
#include "core/launch.h"

/* One --arg, --buf or --lds. */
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

/* Ready when zeroed, but for `seed`. Where a key is given twice, the later one wins. */
typedef struct {
    Arena arena;
    const char *mcpu, *kernel;  /* NULL if not given */
    const char *host;           /* "baseline", "avx2", or NULL for the best */
    uint32_t grid[3], group[3]; /* zeros if not given; --lanes sets both */
    uint32_t dimensions;
    VEC(ArgumentRequest) arguments;
    VEC(SettingRequest) settings;
    uint32_t dynamic_lds_bytes;
    uint64_t seed, max_steps;
    unsigned threads;
} LaunchRequest;

/* The last request that names parameter `position`, or NULL. */
const ArgumentRequest *request_for(const LaunchRequest *request, size_t position,
                                   const Param *param);
/* Parses an --arg into `param->size` bytes. */
bool request_value(const ArgumentRequest *argument, const Param *param, uint8_t *bytes, Diag *diag);
/* Makes the buffers in `memory` and gives each argument that was left out a default.
 * `launch` lives in the arena of `memory`. */
bool request_bind(const LaunchRequest *request, const Signature *signature, Memory *memory,
                  Launch *launch, Diag *diag);
void request_free(LaunchRequest *request);

#endif
