#include "api/options/launch.h"

#include "core/host_path.h"
#include "core/limits.h"

#include <string.h>

enum {
    MCPU,
    WAVE,
    KERNEL,
    LANES,
    GRID,
    GROUP,
    GLOBAL_OFFSET,
    ARG,
    RETURNS,
    BUF,
    BUF_OFFSET,
    BUF_ADDRESS,
    BUF_ALIAS,
    VARIABLE,
    LDS,
    DYNAMIC_LDS,
    SET,
    SEED,
    GARBAGE,
    MAX_STEPS,
    THREADS,
    HOST_PATH
};

static const Option options[] = {
    {MCPU, "mcpu", 0, "NAME",
     "the chip: gfx900, tonga, ... (default: what the file says, else gfx900)"},
    WAVE_OPTION(WAVE),
    {KERNEL, "kernel", 0, "NAME", "the kernel or function, if the file has several"},
    {LANES, "lanes", 0, "N", "one workgroup of N work-items (default 64)"},
    {GRID, "grid", 0, "X[,Y[,Z]]", "work-items in all"},
    {GROUP, "group", 0, "X[,Y[,Z]]", "work-items per workgroup"},
    {GLOBAL_OFFSET, "global-offset", 0, "X[,Y[,Z]]",
     "what OpenCL's get_global_offset gives (default 0)"},
    {ARG, "arg", 0, "KEY=[TYPE:]V[,V...]",
     "a by-value argument. KEY is its name or its position from 0; "
     "TYPE is one of " SCALAR_NAMES ". A function also takes lane, or DATA, by work-item"},
    {RETURNS, "returns", 0, "TYPE[:COUNT]",
     "what a function in machine code returns; or pointer, or void"},
    {BUF, "buf", 0, "KEY=DATA",
     "a buffer. DATA is TYPE:COUNT[:zero|iota|random|V,V...], @FILE (.npy, .bin or a text "
     "dump), or TYPE@FILE (a table of numbers, such as CSV)"},
    {BUF_OFFSET, "buf-offset", 0, "KEY=BYTES",
     "the argument points this far into its buffer, for negative indices"},
    {BUF_ADDRESS, "buf-address", 0, "KEY=ADDRESS",
     "where the buffer starts, say just below a multiple of 4 GiB"},
    {BUF_ALIAS, "buf-alias", 0, "KEY=OTHER", "the argument points into an earlier one's buffer"},
    {VARIABLE, "variable", 0, "NAME=DATA",
     "a variable that the program only declares, or HIP's __constant__ or __device__ one"},
    {LDS, "lds", 0, "KEY=BYTES", "the size of a local pointer argument"},
    {DYNAMIC_LDS, "dynamic-lds", 0, "BYTES",
     "the size of an unsized LDS array, such as HIP's extern __shared__"},
    {SET, "set", 0, "REG=VALUE",
     "a register's first value: a number, lane, kernarg, group_x, item_x, TYPE:COUNT:FILL by lane, "
     "or &KEY, which in four SGPRs is a buffer descriptor"},
    {SEED, "seed", 0, "N", "the seed of random data (default 1)"},
    {GARBAGE, "garbage", 0, "SEED",
     "start registers, LDS, scratch and padding with junk, not zeros"},
    {MAX_STEPS, "max-steps", 0, "N", "instructions that one wave may run before it counts as hung"},
    {THREADS, "threads", 0, "N", "host threads (default: all cores)"},
    {HOST_PATH, "host", 0, HOST_PATH_CHOICES, "the host's vector path (default: the best)"},
};

static bool parse_extents(LaunchRequest *request, const Word *value, const char *option,
                          uint32_t extents[3], Diag *diag)
{
    const char *text = value->text;
    uint32_t axes = 0;
    extents[1] = extents[2] = 1;
    do {
        size_t length = strcspn(text, ",");
        uint64_t extent;
        if (axes == 3 || !scalar_parse(SCALAR_U32, text, length, &extent) || !extent)
            return diag_error(diag, value->loc, "%s takes X[,Y[,Z]], each from 1 to %u, not '%s'",
                              option, UINT32_MAX, value->text);
        extents[axes++] = (uint32_t)extent;
        text += length;
    } while (*text++);
    request->dimensions = MAX_OF(request->dimensions, axes);
    return true;
}

static bool parse_global_offset(uint64_t offset[3], const Word *value, Diag *diag)
{
    const char *text = value->text;
    unsigned axes = 0;
    offset[1] = offset[2] = 0;
    do {
        size_t length = strcspn(text, ",");
        if (axes == 3 || !scalar_parse(SCALAR_U64, text, length, &offset[axes++]))
            return diag_error(diag, value->loc,
                              "--global-offset takes X[,Y[,Z]], each from 0 up, not '%s'",
                              value->text);
        text += length;
    } while (*text++);
    return true;
}

static bool set_lanes(LaunchRequest *request, const Word *value, Diag *diag)
{
    uint64_t lanes;
    if (!option_number(value, "--lanes", 1, LIMIT_GROUP_ITEMS, &lanes, diag))
        return false;
    for (unsigned axis = 0; axis < 3; axis++)
        request->grid[axis] = request->group[axis] = axis ? 1 : (uint32_t)lanes;
    request->dimensions = 1;
    return true;
}

static bool parse_u32(const Word *value, const char *option, uint32_t least, uint32_t most,
                      uint32_t *result, Diag *diag)
{
    uint64_t number = 0;
    bool ok = option_number(value, option, least, most, &number, diag);
    *result = (uint32_t)number;
    return ok;
}

static bool add_argument(LaunchRequest *request, ParamKind kind, const Word *value, Diag *diag)
{
    static const char *const usages[] = {
        [PARAM_VALUE] = "--arg KEY=[TYPE:]VALUE, as in --arg n=100",
        [PARAM_BUFFER] = "--buf KEY=DATA, as in --buf 0=f32:64:iota",
        [PARAM_LDS] = "--lds KEY=BYTES, as in --lds 2=1024",
    };
    ArgumentRequest argument = {.kind = kind, .loc = value->loc};
    Word rest;
    if (!option_split(&request->arena, value, usages[kind], &argument.key, &rest, diag) ||
        (kind == PARAM_BUFFER &&
         !data_parse(&request->arena, rest.text, rest.loc, &argument.data, diag)) ||
        (kind == PARAM_LDS &&
         !parse_u32(&rest, "--lds", 0, LIMIT_LDS_BYTES, &argument.lds_bytes, diag)))
        return false;
    argument.text = rest.text;
    VEC_PUSH(&request->arguments, argument);
    return true;
}

static bool add_variable(LaunchRequest *request, const Word *value, Diag *diag)
{
    ArgumentRequest variable = {.kind = PARAM_BUFFER, .loc = value->loc};
    Word rest;
    if (!option_split(&request->arena, value, "--variable NAME=DATA, as in --variable table=u32:8",
                      &variable.key, &rest, diag) ||
        !data_parse(&request->arena, rest.text, rest.loc, &variable.data, diag))
        return false;
    variable.key = arena_printf(&request->arena, "@%s", variable.key);
    variable.text = rest.text;
    VEC_PUSH(&request->arguments, variable);
    return true;
}

static bool parse_offset(Word *text, Placement *placement, Diag *diag)
{
    char sign = text->text[0];
    placement->is_signed = sign == '+' || sign == '-';
    text->text += placement->is_signed;
    bool ok = option_number(text, "--buf-offset", 0,
                            placement->is_signed ? UINT64_MAX : LIMIT_BUFFER_BYTES,
                            &placement->number, diag);
    placement->number = sign == '-' ? -placement->number : placement->number;
    return ok;
}

static bool parse_address(const Word *text, Placement *placement, Diag *diag)
{
    return option_number(text, "--buf-address", 0, ADDRESS_LDS_APERTURE - 1, &placement->number,
                         diag);
}

static bool add_placement(LaunchRequest *request, PlacementKind kind, const Word *value, Diag *diag)
{
    static const char *const usages[] = {
        [PLACEMENT_OFFSET] = "--buf-offset KEY=NUMBER",
        [PLACEMENT_ADDRESS] = "--buf-address KEY=NUMBER",
        [PLACEMENT_ALIAS] = "--buf-alias KEY=OTHER, as in --buf-alias 1=0",
    };
    Placement placement = {.loc = value->loc, .kind = kind};
    Word rest;
    if (!option_split(&request->arena, value, usages[kind], &placement.key, &rest, diag) ||
        (kind == PLACEMENT_OFFSET && !parse_offset(&rest, &placement, diag)) ||
        (kind == PLACEMENT_ADDRESS && !parse_address(&rest, &placement, diag)))
        return false;
    placement.owner = rest.text;
    VEC_PUSH(&request->placements, placement);
    return true;
}

static bool add_setting(LaunchRequest *request, const Word *value, Diag *diag)
{
    const char *name;
    Word rest;
    if (!option_split(&request->arena, value, "--set REG=VALUE, as in --set s4=100", &name, &rest,
                      diag))
        return false;
    VEC_PUSH(&request->settings, (SettingRequest){name, rest.text, value->loc});
    return true;
}

static bool apply(void *state, int id, const Word *value, Diag *diag)
{
    LaunchRequest *request = state;
    switch (id) {
    case MCPU: request->mcpu = value->text; return true;
    case WAVE: return option_wave(value, &request->wave_lanes, diag);
    case KERNEL: request->kernel = value->text; return true;
    case LANES: return set_lanes(request, value, diag);
    case GRID: return parse_extents(request, value, "--grid", request->grid, diag);
    case GROUP: return parse_extents(request, value, "--group", request->group, diag);
    case GLOBAL_OFFSET: return parse_global_offset(request->global_offset, value, diag);
    case ARG: return add_argument(request, PARAM_VALUE, value, diag);
    case RETURNS: request->returns = value->text; return true;
    case BUF: return add_argument(request, PARAM_BUFFER, value, diag);
    case BUF_OFFSET: return add_placement(request, PLACEMENT_OFFSET, value, diag);
    case BUF_ADDRESS: return add_placement(request, PLACEMENT_ADDRESS, value, diag);
    case BUF_ALIAS: return add_placement(request, PLACEMENT_ALIAS, value, diag);
    case VARIABLE: return add_variable(request, value, diag);
    case LDS: return add_argument(request, PARAM_LDS, value, diag);
    case DYNAMIC_LDS:
        return parse_u32(value, "--dynamic-lds", 0, LIMIT_LDS_BYTES, &request->dynamic_lds_bytes,
                         diag);
    case SET: return add_setting(request, value, diag);
    case SEED: return option_number(value, "--seed", 0, UINT64_MAX, &request->seed, diag);
    case GARBAGE:
        return option_number(value, "--garbage", 0, UINT64_MAX, &request->garbage_seed, diag);
    case MAX_STEPS:
        return option_number(value, "--max-steps", 1, UINT64_MAX, &request->max_steps, diag);
    case THREADS: return parse_u32(value, "--threads", 1, LIMIT_THREADS, &request->threads, diag);
    default:
        request->host = value->text;
        return host_path_parse(value->text, "--host", &(HostPath){0}, value->loc, diag);
    }
}

OptionGroup launch_options(LaunchRequest *request)
{
    *request = (LaunchRequest){.seed = 1};
    return (OptionGroup){"Launch", options, COUNT_OF(options), apply, request};
}
