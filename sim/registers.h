/* A wave's registers by name. Each 32-bit register is known by its operand code. */
#ifndef SIM_REGISTERS_H
#define SIM_REGISTERS_H

#include "isa/effects.h"

typedef struct Wave Wave;

/* "v1", "s[4:5]", "vcc", "exec_lo", "m0", "scc", ... False if the target has no such register. */
bool register_parse(const Target *target, const char *name, RegRange *range);

/* `lane` is ignored for a scalar register. */
uint32_t register_read(const Wave *wave, unsigned code, unsigned lane);
void register_write(Wave *wave, unsigned code, unsigned lane, uint32_t value);
/* What an instruction is about to read and write, with relative and indexed VGPRs resolved. */
void register_effects(const Target *target, const Wave *wave, const Inst *inst, Effects *effects);
bool register_is_relative(const Inst *inst); /* a movrel */

/* The lane that v_readlane_b32, v_readfirstlane_b32 or v_writelane_b32 is about to use. */
unsigned register_selected_lane(const Wave *wave, const Inst *inst);
/* The lanes of its VGPRs that an instruction is about to write; DPP may leave some of them out. */
uint64_t register_lanes_written(const Wave *wave, const Inst *inst);

/* A copy that outlives its wave. */
typedef struct {
    uint64_t lanes; /* those that hold a work-item; 0 if the wave never started */
    uint32_t scalar[REG_VGPR];
    uint32_t (*vector)[WAVE_LANES];
    unsigned vector_count;
    bool written[REG_CODE_COUNT]; /* by an instruction; kept for ABI_LISTING only */
} Registers;

uint32_t registers_read(const Registers *registers, unsigned code, unsigned lane);

#endif
