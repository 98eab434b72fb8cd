/* A launch that a caller of the library builds: a kernel, a grid, and the bytes of its arguments.
 */
#ifndef API_LAUNCH_H
#define API_LAUNCH_H

#include "api/module.h"
#include "core/request.h"
#include "sim/timing/timing.h"

typedef struct {
    bool given, is_lds;
    uint32_t size;  /* of the value, or of the block of LDS */
    uint8_t *bytes; /* the value, and then zeros enough to pad it */
} GivenArgument;

struct gcnsim_launch {
    Device *device;
    const EntryPoint *entry;
    LaunchRequest request; /* the shape and the options; it has no arguments */
    VEC(GivenArgument) arguments;
    unsigned checks;
    bool timed, profiled, has_board;
    Board board;
    Launch bound;

    SimResult result;
    TimingReport timing;
    char *timing_line; /* its JSON */
    Text profile_page;
    Findings findings;
    VEC(const char *) finding_texts; /* in the arena of `findings` */
};

/* Fills `launch->bound`, which holds until an argument is set again. */
bool launch_bind(gcnsim_launch *launch, Diag *diag);

/* api/arguments.c */
bool arguments_bind(gcnsim_launch *launch, Diag *diag);
void arguments_free(gcnsim_launch *launch);

#endif
