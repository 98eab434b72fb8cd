/* A graphics board as the timing model sees it, read from a file of parameters. */
#ifndef SIM_TIMING_BOARD_H
#define SIM_TIMING_BOARD_H

#include "isa/target.h"

/* docs/timing.md describes each parameter. Latencies are in cycles, from issue to use. */
typedef struct {
    char name[64];
    Target target; /* with the board's own f64_rate */
    double clock_mhz;
    unsigned compute_units;
    unsigned integer_multiply_cycles, taken_branch_cycles, load_x2_cycles;
    unsigned lds_banks, lds_latency;
    unsigned scalar_latency;
    unsigned l1_kib, l1_latency;
    unsigned l2_kib, l2_slices, l2_latency;
    double dram_gbps, dram_read_efficiency, dram_write_efficiency;
    unsigned dram_latency;
} Board;

size_t board_count(void);
Board board_at(size_t index);
/* The built-in board with that chip, or else one of its family. */
Board board_for_target(const Target *target);
/* False, after an error, if there is no such board, and so no cycle model. */
bool board_check_target(const Target *target, Diag *diag);
/* The built-in board of that name, or else the file of that name, which is at `path`. */
bool board_load(const char *name, const char *path, Board *board, Loc loc, Diag *diag);
bool board_parse(const Source *source, Board *board, Diag *diag);

#endif
