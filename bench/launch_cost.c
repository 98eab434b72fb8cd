/*
 * What a small launch costs through the library, in CPU time of all threads and by the clock.
 *
 *     make build/launch_cost && build/launch_cost docs/examples/saxpy.ll
 */
#include "api/gcnsim.h"

#include <stdbool.h>
#include <stdio.h>
#include <time.h>

enum { GROUP = 64, MOST_GROUPS = 16, LAUNCHES = 20000 };

static double microseconds(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

/* Each launch sets its grid and its arguments, as a host program would. */
static bool launch_saxpy(gcnsim_launch *launch, const gcnsim_buffer *buffer, uint32_t groups)
{
    const uint32_t items = groups * GROUP, group = GROUP;
    const float factor = 0.5F;
    return !(gcnsim_set_grid(launch, 1, &items, &group) || gcnsim_set_buffer(launch, 0, buffer) ||
             gcnsim_set_buffer(launch, 1, buffer) ||
             gcnsim_set_value(launch, 2, &factor, sizeof factor) ||
             gcnsim_set_value(launch, 3, &items, sizeof items) || gcnsim_run(launch));
}

static bool measure(gcnsim_launch *launch, const gcnsim_buffer *buffer, uint32_t groups)
{
    double cpu = microseconds(CLOCK_PROCESS_CPUTIME_ID), wall = microseconds(CLOCK_MONOTONIC);
    for (unsigned i = 0; i < LAUNCHES; i++)
        if (!launch_saxpy(launch, buffer, groups))
            return false;
    printf("%10u %9.1f %9.1f\n", groups, (microseconds(CLOCK_PROCESS_CPUTIME_ID) - cpu) / LAUNCHES,
           (microseconds(CLOCK_MONOTONIC) - wall) / LAUNCHES);
    return true;
}

int main(int argc, char **argv)
{
    gcnsim_device *device = gcnsim_open();
    gcnsim_load_file(device, argc > 1 ? argv[1] : "docs/examples/saxpy.ll", NULL);
    gcnsim_buffer *buffer = gcnsim_buffer_create(device, "y", sizeof(float) * MOST_GROUPS * GROUP);
    gcnsim_launch *launch = *gcnsim_error(device) ? NULL : gcnsim_launch_create(device, "saxpy");
    bool ok = launch != NULL;
    if (ok)
        puts("workgroups    CPU us  clock us");
    for (uint32_t groups = 1; ok && groups <= MOST_GROUPS; groups *= 2)
        ok = measure(launch, buffer, groups);
    if (!ok)
        fprintf(stderr, "the launch failed\n%s", gcnsim_error(device));
    gcnsim_launch_free(launch);
    gcnsim_close(device);
    return !ok;
}
