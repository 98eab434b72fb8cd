/* A wave's registers by name. */
#ifndef SIM_REGISTERS_H
#define SIM_REGISTERS_H

#include "core/text.h"

typedef struct Target Target;
typedef struct Wave Wave;

/* Each 32-bit register has one number: its code as a source operand. */
enum {
    SLOT_VCC = 106,
    SLOT_M0 = 124,
    SLOT_EXEC = 126,
    SLOT_SCALAR_END = 128,
    SLOT_SCC = 253,
    SLOT_V0 = 256,
    SLOT_COUNT = 512,
};

typedef struct {
    uint16_t first, count;
} SlotRange;

static inline bool slot_is_vector(unsigned slot)
{
    return slot >= SLOT_V0;
}

/* "v1", "s[4:5]", "vcc", "exec_lo", "m0", "scc", ... False if the target has no such register. */
bool slots_parse(const Target *target, const char *name, SlotRange *range);
void slots_print(const Target *target, SlotRange range, Text *out);

/* `lane` is ignored for a scalar register. */
uint32_t slot_read(const Wave *wave, unsigned slot, unsigned lane);
void slot_write(Wave *wave, unsigned slot, unsigned lane, uint32_t value);

/* A copy that outlives its wave. */
typedef struct {
    uint64_t lanes; /* those that hold a work-item; 0 if the wave never started */
    uint32_t scalar[SLOT_V0];
    uint32_t (*vector)[WAVE_LANES];
    unsigned vector_count;
    bool written[SLOT_COUNT]; /* by an instruction; kept for ABI_LISTING only */
} Registers;

uint32_t registers_read(const Registers *registers, unsigned slot, unsigned lane);

#endif
