#include "frontend/ir/target.h"

#include <string.h>

static bool is_item(const char *item, const char *wanted)
{
    return starts_with(item, wanted) && strchr(",", item[strlen(wanted)]);
}

/* As in LLVM, a later item overrides an earlier one, and turning one size off chooses nothing. */
unsigned features_wave_lanes(const char *features)
{
    unsigned lanes = 0;
    for (const char *item = features; item && *item; item += strcspn(item, ",")) {
        item += *item == ',';
        const char *name = item + (*item == '+' || *item == '-');
        unsigned named = is_item(name, "wavefrontsize32")   ? 32
                         : is_item(name, "wavefrontsize64") ? 64
                                                            : 0;
        if (named && *item != '-')
            lanes = named;
        else if (named == lanes)
            lanes = 0;
    }
    return lanes;
}

unsigned ir_own_wave_lanes(const IrFunction *function)
{
    return features_wave_lanes(ir_attr_value(&function->attrs, "target-features"));
}

Target ir_function_target(const IrFunction *function, const Target *chip)
{
    unsigned lanes = ir_own_wave_lanes(function);
    return target_has_wave(chip, lanes) ? target_with_wave(chip, lanes) : *chip;
}
