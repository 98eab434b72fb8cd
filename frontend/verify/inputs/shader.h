/* A shader has no caller: its arguments start in registers, and its results end in them. */
#ifndef FRONTEND_VERIFY_INPUTS_SHADER_H
#define FRONTEND_VERIFY_INPUTS_SHADER_H

#include "frontend/verify/inputs/setup.h"
#include "sim/registers.h"

/* The part of a value that one register holds. */
typedef struct {
    uint32_t offset, size;
    unsigned code; /* the register's operand code */
} Part;

typedef VEC(Part) Parts;

/* Why its arguments or results cannot be placed in registers; NULL if they can. */
const char *shader_obstacle(const Harness *harness, const Target *target);
/* Replaces the arguments of the setup's launch with register settings. */
void shader_load_registers(const InputPlan *plan, const Trial *trial, const Target *target,
                           TrialSetup *setup);
/* Whether the slot is where a shader's results are gathered. */
bool shader_returns_in(const InputPlan *plan, size_t slot);
/* The caller frees the list. */
Parts shader_result_parts(const InputPlan *plan, const Target *target);
/* The lanes that run. */
uint64_t shader_lanes(const InputPlan *plan, const Trial *trial);
/* Fills the buffer of results. A scalar register speaks for the first lane alone, so there the
 * others take the bytes of `expected`. */
void shader_store_results(const InputPlan *plan, const Trial *trial, const Target *target,
                          const Registers *registers, const TrialSetup *expected,
                          TrialSetup *setup);

#endif
