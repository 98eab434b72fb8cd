#include "sim/wave/measured.h"

#include "isa/approximation.h"
#include "sim/wave/engine.h"

static const struct {
    const Semantics *f32, *f64, *dots;
    Handler *wave_matrix;
} measured_loops[HOST_PATH_COUNT] = {
#define MEASURED_LOOPS(path, host, if_built, ...)                                    \
    if_built([path] = {measured_f32_semantics_##host, measured_f64_semantics_##host, \
                       dot_semantics_##host, run_wave_matrix_##host}, )
    HOST_PATHS(MEASURED_LOOPS)
#undef MEASURED_LOOPS
};

static const Semantics *row_for(const Semantics *row, unsigned op)
{
    while (row->run[0] && row->op != op)
        row++;
    return row->run[0] ? row : NULL;
}

static unsigned truncating_form(unsigned op)
{
    switch (op) {
    case OP_v_dot2_f32_f16: return OP_truncating_dot2_f32_f16;
    case OP_v_dot2_f32_bf16: return OP_truncating_dot2_f32_bf16;
    case OP_v_dot2_f16_f16: return OP_truncating_dot2_f16_f16;
    case OP_v_dot2_bf16_bf16: return OP_truncating_dot2_bf16_bf16;
    default: return op;
    }
}

const Semantics *find_measured_semantics(const Engine *engine, unsigned op)
{
    if (op >= OP_COUNT || !target_has(&engine->target, FEATURE_MEASURED_TRANSCENDENTALS))
        return NULL;
    if (isa_is_transcendental(op))
        return row_for(isa_rows[op].src[0] == TYPE_F64 ? measured_loops[engine->path].f64
                                                       : measured_loops[engine->path].f32,
                       op);
    bool truncates = engine->target.family->matrix_core == MATRIX_CORE_RDNA3;
    return row_for(measured_loops[engine->path].dots, truncates ? truncating_form(op) : op);
}

Handler *find_wave_matrix_handler(const Engine *engine)
{
    return measured_loops[engine->path].wave_matrix;
}
