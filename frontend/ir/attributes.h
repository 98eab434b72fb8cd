/* The attributes whose arguments say what a call does with memory and pointers. */
#ifndef FRONTEND_IR_ATTRIBUTES_H
#define FRONTEND_IR_ATTRIBUTES_H

#include "frontend/ir/ir.h"

/* Each is a set of IR_READS and IR_WRITES. */
typedef struct {
    unsigned arguments, other; /* through pointers that are based on an argument, and the rest */
} IrMemoryEffects;

IrMemoryEffects ir_memory_effects(const IrAttrs *attrs); /* of a function or a call */
unsigned ir_pointer_effects(const IrAttrs *attrs);       /* of a parameter */

/* What may outlast the call: IR_READS and IR_WRITES through the pointer, and its address. */
enum { IR_CAPTURES_ADDRESS = 1 << 2, IR_CAPTURES_ALL = IR_READS | IR_WRITES | IR_CAPTURES_ADDRESS };

typedef struct {
    unsigned result, other;
} IrCaptures;

IrCaptures ir_captures(const IrAttrs *attrs);

/* The integers in "64,256" or initializes((0, 4), (8, 12)), in order. Returns how many there are,
 * and keeps the first `room`. */
size_t ir_attr_numbers(const IrAttrs *attrs, const char *key, int64_t *numbers, size_t room);

#endif
