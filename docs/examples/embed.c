/*
 * Runs saxpy.ll through libgcnsim.
 *
 *     cc embed.c $(pkg-config --cflags --libs gcnsim) -o embed && ./embed saxpy.ll
 */
#include <gcnsim.h>
#include <stdio.h>

enum { COUNT = 256 };

static gcnsim_status run_saxpy(gcnsim_device *device, gcnsim_launch *launch)
{
    gcnsim_buffer *y = gcnsim_buffer_create(device, "y", COUNT * sizeof(float));
    gcnsim_buffer *x = gcnsim_buffer_create(device, "x", COUNT * sizeof(float));
    const uint32_t n = COUNT, group = 64;
    const float a = 2.5F;
    if (!x || !y || gcnsim_set_grid(launch, 1, &n, &group) || gcnsim_set_buffer(launch, 0, y) ||
        gcnsim_set_buffer(launch, 1, x) || gcnsim_set_value(launch, 2, &a, sizeof a) ||
        gcnsim_set_value(launch, 3, &n, sizeof n) || gcnsim_set_option(launch, "check", "all"))
        return GCNSIM_ERROR;

    float *ys = gcnsim_buffer_data(y), *xs = gcnsim_buffer_data(x);
    for (int i = 0; i < COUNT; i++) {
        xs[i] = (float)i;
        ys[i] = 1;
    }
    gcnsim_status status = gcnsim_run(launch);
    for (size_t i = 0; i < gcnsim_finding_count(launch); i++)
        fputs(gcnsim_finding_text(launch, i), stderr);
    if (status == GCNSIM_OK)
        printf("y[%d] = %g\n", COUNT - 1, ys[COUNT - 1]);
    return status;
}

int main(int argc, char **argv)
{
    gcnsim_device *device = gcnsim_open();
    gcnsim_launch *launch = NULL;
    if (gcnsim_load_file(device, argc > 1 ? argv[1] : "saxpy.ll", "gfx900") == GCNSIM_OK)
        launch = gcnsim_launch_create(device, "saxpy");
    gcnsim_status status = launch ? run_saxpy(device, launch) : GCNSIM_ERROR;
    if (status == GCNSIM_ERROR)
        fputs(gcnsim_error(device), stderr);
    gcnsim_launch_free(launch);
    gcnsim_close(device);
    return (int)status;
}
