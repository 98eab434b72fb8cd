#include "frontend/interp/chip.h"

#include "isa/inst.h"

static const Target *chip_with(Opcode op, const Target *target, const IrFunction *function)
{
    const char *own = ir_attr_value(&function->attrs, "target-cpu");
    if (own && !(target && isa_available(target, op)))
        target = target_by_name(own);
    return target && isa_available(target, op) ? target : NULL;
}

ChipMeanings chip_meanings(const Target *target, const IrFunction *function)
{
    const Target *float8 = chip_with(OP_v_cvt_f32_fp8, target, function);
    const Target *doubles = chip_with(OP_v_mfma_f64_16x16x4_f64, target, function);
    const Target *dots = chip_with(OP_v_dot2_f32_f16, target, function);
    return (ChipMeanings){float8 != NULL, float8 && target_has(float8, FEATURE_OCP_FP8),
                          doubles != NULL, doubles && target_has(doubles, FEATURE_MFMA_F64_NEG),
                          dots && dots->family->matrix_core == MATRIX_CORE_RDNA3};
}
