/* Instructions whose bits are known from the silicon of gfx11 and gfx12, and are computed as there.
 */
#ifndef SIM_WAVE_MEASURED_H
#define SIM_WAVE_MEASURED_H

#include "sim/wave/semantics.h"

/* gfx11's dot products. The rows that have the instructions' own names are gfx12's. */
enum {
    OP_truncating_dot2_f32_f16 = OP_COUNT,
    OP_truncating_dot2_f32_bf16,
    OP_truncating_dot2_f16_f16,
    OP_truncating_dot2_bf16_bf16,
};

#define DECLARE_MEASURED_LOOPS(path, host, ...)                                              \
    extern const Semantics measured_f32_semantics_##host[], measured_f64_semantics_##host[], \
        dot_semantics_##host[];                                                              \
    Handler run_wave_matrix_##host;
HOST_PATHS(DECLARE_MEASURED_LOOPS)

/* NULL unless the engine's chip computes `op` otherwise than find_semantics() says. */
const Semantics *find_measured_semantics(const Engine *engine, unsigned op);
/* Of WMMA and SWMMAC; op->table is a MatrixPlan. */
Handler *find_wave_matrix_handler(const Engine *engine);

#endif
