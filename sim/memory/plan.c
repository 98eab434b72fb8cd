#include "sim/memory/plan.h"

static Executor *const executors[METHOD_COUNT] = {
    [METHOD_SCALAR] = execute_scalar,
    [METHOD_SCALAR_BUFFER] = execute_scalar_buffer,
    [METHOD_SCALAR_SCRATCH] = execute_scalar_scratch,
    [METHOD_BUFFER] = execute_buffer,
    [METHOD_FLAT] = execute_flat,
    [METHOD_GLOBAL] = execute_global,
    [METHOD_SCRATCH] = execute_scratch,
    [METHOD_GLOBAL_BLOCK] = execute_block,
    [METHOD_SCRATCH_BLOCK] = execute_block,
    [METHOD_DS] = execute_ds,
    [METHOD_DS_STRIDE_64] = execute_ds,
    [METHOD_DS_TRANSPOSE] = execute_ds_transpose,
    [METHOD_DS_SRC2] = execute_ds_src2,
    [METHOD_DS_ADDTID] = execute_ds_addtid,
    [METHOD_DS_COUNTER] = execute_ds_counter,
    [METHOD_DS_ORDERED] = execute_ordered_count,
    [METHOD_PERMUTE] = execute_permute,
    [METHOD_WAVE_SYNC] = execute_gws,
    [METHOD_CLOCK] = execute_clock,
    [METHOD_WAVE_ID] = execute_wave_id,
    [METHOD_GS_REGISTER] = execute_gs_register,
    [METHOD_CACHE_CONTROL] = execute_cache_control,
};

/* A component is a dword on its way to or from the registers; its size in memory is the format's.
 */
static const struct DataShape {
    uint8_t bytes, components, element_bits;
    bool is_signed, is_high;
} data_shapes[DATA_COUNT] = {
    [DATA_U8] = {.bytes = 1},
    [DATA_I8] = {.bytes = 1, .is_signed = true},
    [DATA_U16] = {.bytes = 2},
    [DATA_I16] = {.bytes = 2, .is_signed = true},
    [DATA_U8_HI] = {.bytes = 1, .is_high = true},
    [DATA_I8_HI] = {.bytes = 1, .is_signed = true, .is_high = true},
    [DATA_U16_HI] = {.bytes = 2, .is_high = true},
    [DATA_B32] = {.bytes = 4},
    [DATA_B64] = {.bytes = 8},
    [DATA_B96] = {.bytes = 12},
    [DATA_B128] = {.bytes = 16},
    [DATA_B256] = {.bytes = 32},
    [DATA_B512] = {.bytes = 64},
    [DATA_B4_X16] = {.bytes = 8, .element_bits = 4},
    [DATA_B6_X16] = {.bytes = 12, .element_bits = 6},
    [DATA_B8_X8] = {.bytes = 8, .element_bits = 8},
    [DATA_B16_X4] = {.bytes = 8, .element_bits = 16},
    [DATA_B16_X8] = {.bytes = 16, .element_bits = 16},
    [DATA_X] = {.bytes = 4, .components = 1},
    [DATA_XY] = {.bytes = 4, .components = 2},
    [DATA_XYZ] = {.bytes = 4, .components = 3},
    [DATA_XYZW] = {.bytes = 4, .components = 4},
    [DATA_X_HI] = {.bytes = 4, .components = 1, .is_high = true},
};

static void find_data(MemoryPlan *plan)
{
    const struct DataShape *shape = &data_shapes[isa_row(plan->inst)->data];
    plan->bytes = shape->bytes;
    plan->components = shape->components;
    plan->element_bits = shape->element_bits;
    plan->sign_extends = shape->is_signed;
    plan->shift = shape->is_high ? 16 : 0;
    plan->field_mask = UINT32_MAX;
    if (isa_is(plan->inst, D16)) {
        plan->field_mask = UINT32_C(0xffff) << plan->shift;
        bool preserves =
            target_has(plan->target, FEATURE_D16_KEEPS_HALF) && plan->target->sramecc != SETTING_ON;
        plan->keep_mask = preserves ? ~plan->field_mask : 0;
    }
}

static void find_ds_offsets(MemoryPlan *plan)
{
    const Inst *inst = plan->inst;
    plan->offsets[0] = (uint32_t)inst->offset;
    if (isa_is(inst, TWO_OFFSETS)) {
        unsigned element = plan->bytes * (isa_row(inst)->method == METHOD_DS_STRIDE_64 ? 64 : 1);
        plan->offsets[0] = inst->offset0 * element;
        plan->offsets[1] = inst->offset1 * element;
        plan->two_accesses = plan->kind == ACCESS_LOAD || inst->offset0 != inst->offset1;
    }
}

bool execute_cache_control(Wave *wave UNUSED, const MemoryPlan *plan UNUSED)
{
    order_after_load();
    return true;
}

bool plan_make(const Target *target, const Inst *inst, MemoryPlan *plan)
{
    const InstRow *row = isa_row(inst);
    *plan = (MemoryPlan){
        .execute = executors[row->method], .inst = inst, .target = target, .atomic = row->atomic};
    plan->kind = isa_is(inst, ATOMIC)   ? ACCESS_ATOMIC
                 : isa_is(inst, STORES) ? ACCESS_STORE
                                        : ACCESS_LOAD;
    find_data(plan);
    find_ds_offsets(plan);
    return plan->execute != NULL;
}

FloatRules plan_float_rules(const MemoryPlan *plan, const Wave *wave, bool in_data_share)
{
    bool is_packed =
        plan->atomic == ATOMIC_PACKED_F16_ADD || plan->atomic == ATOMIC_PACKED_BF16_ADD;
    bool is_f32 = plan->bytes == 4 && !is_packed,
         adds = is_packed || plan->atomic == ATOMIC_FLOAT_ADD;
    const Target *target = plan->target;
    FloatRules rules = {.passes_signalling_nans = target_has(target, FEATURE_ATOMIC_NAN_RULES),
                        .prefers_numbers = target_has(target, FEATURE_ATOMIC_MIN_NUM)};
    bool obeys_mode;
    if (!in_data_share) {
        rules.flushes_inputs = rules.flushes_outputs =
            adds && is_f32 && !target_has(target, FEATURE_ATOMIC_FADD_DENORMALS);
        obeys_mode = !adds && target_has(target, FEATURE_GLOBAL_ATOMICS_OBEY_MODE);
    } else if (rules.prefers_numbers) {
        obeys_mode = isa_row(plan->inst)->format == FORMAT_DS;
    } else {
        obeys_mode = adds ? plan->bytes == 4 : rules.passes_signalling_nans;
    }
    if (obeys_mode) {
        unsigned kept = wave->mode >> (is_f32 ? MODE_DENORMAL_F32_SHIFT : MODE_DENORMAL_F64_SHIFT);
        rules.flushes_inputs = !(kept & 1);
        rules.flushes_outputs = !(kept & 2);
    }
    return rules;
}

uint32_t scalar_offset(const Wave *wave, const Inst *inst)
{
    Operand operand = inst->src[SRC_OFFSET];
    if (!operand.dwords)
        return 0;
    if (code_is_scalar_register(operand.code))
        return wave->sgpr[wave_slot_of(wave, operand.code)];
    if (code_is_constant(operand.code))
        return (uint32_t)constant_bits(operand.code, TYPE_B32, inst->literal);
    switch (operand.code) {
    case REG_SCC: return wave->scc;
    case REG_VCCZ: return !wave_mask(wave, REG_VCC);
    case REG_EXECZ: return !wave_exec(wave);
    default: return 0; /* the low half of an aperture's base */
    }
}
