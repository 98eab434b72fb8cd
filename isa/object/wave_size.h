/*
 * The wave size of each part of an object's code. No instruction's bytes show it, and only kernels
 * have descriptors, so it is gathered from whatever the file offers.
 */
#ifndef ISA_OBJECT_WAVE_SIZE_H
#define ISA_OBJECT_WAVE_SIZE_H

#include "isa/object/object.h"

/* Applies --wave, unless `lanes` is 0. False after an error, if the chip has no such waves. */
bool target_choose_wave(Target *target, unsigned lanes, Diag *diag);

static inline unsigned other_wave_size(unsigned lanes)
{
    return lanes == 32 ? 64 : 32;
}

/*
 * Fills `object->waves`, with a span for each function. Each clue speaks for the function that
 * holds its place, and of equal ones the first counts. `asked` is --wave, or 0. Without clues, a
 * function has the size that all others agree on, or else that of `object->target`.
 */
void object_settle_waves(Object *object, const CodeSpan *clues, size_t count, unsigned asked);
/* The same for an object that was read from a file, with its descriptors as the clues. */
bool object_find_waves(Object *object, unsigned asked, Diag *diag);

/* NULL if the chip has one wave size, or the place is not in code. */
CodeSpan *object_wave_span(const Object *object, uint32_t section, uint64_t offset);
/* The object's chip with waves of that size. These last as long as the object. */
const Target *object_wave_target(const Object *object, unsigned lanes);
const Target *object_target_at(const Object *object, uint32_t section, uint64_t offset);

#endif
