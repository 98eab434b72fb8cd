/* Settles the grid and the workgroup of a launch. */
#include "core/limits.h"
#include "core/request.h"

#include <inttypes.h>

static uint32_t default_group_extent(const LaunchRequest *request, const Signature *signature,
                                     unsigned axis)
{
    enum { SQUARE_SIDE = 8 };
    if (signature->required_group[0])
        return MAX_OF(signature->required_group[axis], 1);
    uint32_t most =
        signature->max_group_items ? MIN_OF(signature->max_group_items, WAVE_LANES) : WAVE_LANES;
    bool square = request->grid[1] > 1 && most == WAVE_LANES;
    uint32_t extent = square ? (axis < 2 ? SQUARE_SIDE : 1) : (axis == 0 ? most : 1);
    return request->grid[axis] ? MIN_OF(extent, request->grid[axis]) : extent;
}

static bool check_group(const Signature *signature, Launch *launch, Diag *diag)
{
    const uint32_t *required = signature->required_group;
    uint64_t items = 1;
    for (unsigned axis = 0; axis < 3; axis++) {
        uint32_t wanted = required[0] ? MAX_OF(required[axis], 1) : launch->group[axis];
        /* A grid smaller than the required workgroup is one partial workgroup. */
        if (launch->grid[axis] == launch->group[axis] && launch->group[axis] < wanted)
            launch->group[axis] = wanted;
        if (launch->group[axis] != wanted)
            return diag_error(diag, NO_LOC,
                              "%s requires a workgroup of %" PRIu32 ",%" PRIu32 ",%" PRIu32,
                              signature->name, required[0], required[1], required[2]);
        items *= MIN_OF(launch->group[axis], LIMIT_GROUP_ITEMS + 1);
    }
    if (items > LIMIT_GROUP_ITEMS)
        return diag_error(diag, NO_LOC, "a workgroup holds at most %d work-items",
                          LIMIT_GROUP_ITEMS);
    if (signature->max_group_items && items > signature->max_group_items)
        return diag_error(diag, NO_LOC,
                          "%s was compiled for at most %" PRIu32
                          " work-items in a workgroup, not %" PRIu64,
                          signature->name, signature->max_group_items, items);
    return true;
}

bool request_shape(const LaunchRequest *request, const Signature *signature, Launch *launch,
                   Diag *diag)
{
    uint64_t items = 1;
    launch->dimensions = MAX_OF(request->dimensions, 1);
    for (unsigned axis = 0; axis < 3; axis++) {
        launch->group[axis] = request->group[0] ? MAX_OF(request->group[axis], 1)
                                                : default_group_extent(request, signature, axis);
        launch->grid[axis] =
            request->grid[0] ? MAX_OF(request->grid[axis], 1) : launch->group[axis];
        launch->offset[axis] = request->global_offset[axis];
        if (launch->grid[axis] > 1)
            launch->dimensions = MAX_OF(launch->dimensions, axis + 1);
        items *= launch->grid[axis];
        if (items > LIMIT_GRID_ITEMS)
            return diag_error(diag, NO_LOC, "the grid is over the limit of %" PRIu64 " work-items",
                              LIMIT_GRID_ITEMS);
    }
    return check_group(signature, launch, diag);
}

void launch_check_uniform(const Launch *launch, const Signature *signature, Diag *diag)
{
    for (unsigned axis = 0; axis < 3 && signature->uniform_groups; axis++) {
        if (launch->grid[axis] % launch->group[axis] == 0)
            continue;
        diag_warning(diag, NO_LOC,
                     "%s was compiled for uniform workgroups, but along %c the grid of %" PRIu32
                     " is no multiple of the workgroup of %" PRIu32 ", so its results may be wrong",
                     signature->name, (char)('x' + axis), launch->grid[axis], launch->group[axis]);
        return;
    }
}
