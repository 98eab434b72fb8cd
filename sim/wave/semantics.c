#include "sim/wave/semantics.h"

#include "sim/wave/engine.h"
#include "sim/wave/measured.h"

/* Instructions that compute what another does, once their operands are widened. */
static const struct {
    uint16_t other;
    uint32_t traits;
} aliases[OP_COUNT] = {
#define SAME_AS(name, other, traits) [OP_##name] = {OP_##other, traits},
#include "sim/wave/aliases.def"
#undef SAME_AS
};

enum { SEMANTICS_TABLES = 6 };

static const struct {
    const Semantics *tables[SEMANTICS_TABLES];
    MemoryPreparer *prepare_memory;
    Handler *matrix, *conversion;
} lane_loops[HOST_PATH_COUNT] = {
#define LANE_LOOPS(path, host, if_built, ...)                                                     \
    if_built([path] = {{integer_semantics_##host, compare_semantics_##host, f32_semantics_##host, \
                        convert_semantics_##host, f64_semantics_##host,                           \
                        approximate_semantics_##host},                                            \
                       memory_prepare_##host,                                                     \
                       run_matrix_##host,                                                         \
                       run_conversion_##host}, )
    HOST_PATHS(LANE_LOOPS)
#undef LANE_LOOPS
};

MemoryPreparer *find_memory_preparer(const Engine *engine)
{
    return lane_loops[engine->path].prepare_memory;
}

Handler *find_matrix_handler(const Engine *engine)
{
    return lane_loops[engine->path].matrix;
}

Handler *find_conversion_handler(const Engine *engine)
{
    return lane_loops[engine->path].conversion;
}

const Semantics *find_semantics(const Engine *engine, unsigned op)
{
    const Semantics **recent = &engine->recent_semantics[op % RECENT_SEMANTICS];
    if (*recent && (*recent)->op == op)
        return *recent;
    for (size_t i = 0; i < SEMANTICS_TABLES; i++)
        for (const Semantics *row = lane_loops[engine->path].tables[i]; row->run[0]; row++)
            if (row->op == op)
                return *recent = row;
    return NULL;
}

static unsigned reduce_float_compare(unsigned relations, bool wide, Recipe *recipe)
{
    recipe->inverted = relations & RELATION_UNORDERED;
    relations = (recipe->inverted ? ~relations : relations) & RELATION_ORDERED;
    if ((relations & (RELATION_LESS | RELATION_GREATER)) == RELATION_GREATER) {
        recipe->traits |= SWAPPED;
        relations ^= RELATION_LESS | RELATION_GREATER;
    }
    switch (relations) {
    case RELATION_LESS: return wide ? OP_v_cmp_lt_f64 : OP_v_cmp_lt_f32;
    case RELATION_EQUAL: return wide ? OP_v_cmp_eq_f64 : OP_v_cmp_eq_f32;
    case RELATION_LESS | RELATION_EQUAL: return wide ? OP_v_cmp_le_f64 : OP_v_cmp_le_f32;
    case RELATION_LESS | RELATION_GREATER: return wide ? OP_v_cmp_lg_f64 : OP_v_cmp_lg_f32;
    case RELATION_ORDERED: return wide ? OP_v_cmp_o_f64 : OP_v_cmp_o_f32;
    default: return OP_never;
    }
}

static unsigned reduce_integer_compare(unsigned relations, bool wide, bool is_signed,
                                       Recipe *recipe)
{
    recipe->inverted = __builtin_popcount(relations) > 1;
    relations ^= recipe->inverted ? RELATION_ORDERED : 0;
    recipe->traits |= (relations == RELATION_GREATER ? SWAPPED : 0) | (is_signed ? SIGNED_16 : 0);
    if (!relations)
        return OP_never;
    if (relations == RELATION_EQUAL)
        return wide ? OP_v_cmp_eq_u64 : OP_v_cmp_eq_u32;
    if (is_signed)
        return wide ? OP_v_cmp_lt_i64 : OP_v_cmp_lt_i32;
    return wide ? OP_v_cmp_lt_u64 : OP_v_cmp_lt_u32;
}

static unsigned reduce_compare(const InstRow *row, Recipe *recipe)
{
    bool wide = type_dwords(row->src[0]) > 1;
    if (type_is_float(row->src[0]))
        return reduce_float_compare(row->relations, wide, recipe);
    return reduce_integer_compare(row->relations, wide, row->flags & SIGNED_COMPARE, recipe);
}

static unsigned unflagged_form(unsigned op)
{
    switch (op) {
    case OP_v_add_co_u32: return OP_v_add_u32;
    case OP_v_sub_co_u32: return OP_v_sub_u32;
    case OP_v_subrev_co_u32: return OP_v_subrev_u32;
    case OP_v_addc_co_u32: return OP_addc_unflagged;
    case OP_v_mad_u64_u32: return OP_mad_u64_unflagged;
    case OP_v_mad_i64_i32: return OP_mad_i64_unflagged;
    default: return op;
    }
}

static unsigned flushing_form(unsigned op)
{
    switch (op) {
    case OP_v_add_f32: return OP_flushing_add_f32;
    case OP_v_sub_f32: return OP_flushing_sub_f32;
    case OP_v_mul_f32: return OP_flushing_mul_f32;
    default: return op;
    }
}

static unsigned fastest_form(unsigned op, const Inst *inst, uint32_t mode, bool unflagged)
{
    if (unflagged)
        return unflagged_form(op);
    for (unsigned i = 0; op == OP_v_fma_f32 && i < OP_SOURCES; i++)
        if (inst->src[i].neg || inst->src[i].neg_hi)
            return OP_negating_fma_f32;
    bool single = inst->dst[0].type == TYPE_F32 || inst->dst[0].type == TYPE_V2F32;
    return mode >> MODE_DENORMAL_F32_SHIFT & 3 || !single ? op : flushing_form(op);
}

bool find_recipe(const Engine *engine, const Inst *inst, uint32_t mode, bool unflagged,
                 Recipe *recipe)
{
    const InstRow *row = isa_row(inst);
    *recipe = (Recipe){0};
    unsigned op = inst->op;
    if (row->format == FORMAT_VOPC && row->src[0] == row->src[1])
        op = reduce_compare(row, recipe);
    bool saturates = inst->clamp && target_has(&engine->target, FEATURE_INT_CLAMP);
    recipe->each_lane = saturates ? lane_semantics(op) : NULL;
    for (; !recipe->each_lane; op = aliases[op].other) {
        recipe->lanes = find_measured_semantics(engine, op);
        if (recipe->lanes || op >= OP_COUNT || !aliases[op].other)
            break;
        recipe->traits |= aliases[op].traits;
    }
    if (!recipe->each_lane && !recipe->lanes)
        recipe->lanes = find_semantics(engine, fastest_form(op, inst, mode, unflagged));
    if (!recipe->lanes)
        recipe->each_lane = lane_semantics(op);
    if (!recipe->lanes && !recipe->each_lane)
        return false;
    recipe->traits |= recipe->lanes ? recipe->lanes->traits : recipe->each_lane->traits;
    return true;
}
