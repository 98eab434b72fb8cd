/* Puts a trial's pointers wherever the IR does not promise that they are not. */
#ifndef FRONTEND_VERIFY_INPUTS_PLACEMENT_H
#define FRONTEND_VERIFY_INPUTS_PLACEMENT_H

#include "frontend/verify/inputs/trial.h"

typedef enum {
    PLACED_IN_APERTURE = 1 << 0, /* flat pointers into the LDS or scratch */
    PLACED_ASIDE = 1 << 1, /* no more aligned than they must be, or at the end of their room */
    PLACED_OVERLAPPING = 1 << 2,
    PLACED_NULL = 1 << 3,
    PLACED_ANYHOW = (1 << 4) - 1,
} Placed;

/* The trial has its shape already, but may be left with one lane. */
void placement_choose(InputPlan *plan, uint32_t number, Trial *trial);
/* Takes back those kinds. If that changes anything it returns true, and the cells are out of date.
 */
bool placement_relax(const InputPlan *plan, Trial *trial, unsigned kinds);
/* After an access to the buffer of slot `owner`, or else to a private block, was not aligned to
 * `claimed`, which is 0 if unknown. False if no pointer that was set aside can be the cause. */
bool placement_realign(InputPlan *plan, Trial *trial, size_t owner, uint64_t claimed);

/* Whether results may hang on it, so that it is worth many trials. */
bool placement_is_an_input(const InputPlan *plan);
bool pointers_overlap(const InputPlan *plan, const Trial *trial);
/* Whether the argument's pointer is this slot's, and not one in another address space. */
bool pointer_is_in_use(const InputPlan *plan, const Trial *trial, size_t index);
uint32_t place_word(const InputPlan *plan, const Trial *trial,
                    size_t index); /* of a BINDING_PLACE */

#endif
