/* What a function's attributes say of the chip that runs it. */
#ifndef FRONTEND_IR_TARGET_H
#define FRONTEND_IR_TARGET_H

#include "frontend/ir/ir.h"
#include "isa/target.h"

/* The wave size that a list such as "+cumode,+wavefrontsize64" asks for: 32, 64, or 0 for none. */
unsigned features_wave_lanes(const char *features);
/* The same, of the function's "target-features". */
unsigned ir_own_wave_lanes(const IrFunction *function);

/* `chip`, with the function's own wave size if it names one that the chip has. What a kernel
 * calls runs in the kernel's waves, so ask about the kernel. */
Target ir_function_target(const IrFunction *function, const Target *chip);

#endif
