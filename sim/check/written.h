/* Which bits of global memory hold something, in the regions that keep track (Region.written). */
#ifndef SIM_CHECK_WRITTEN_H
#define SIM_CHECK_WRITTEN_H

#include "sim/check/checker.h"

/* Whether the launch is one of many, between which undefined bits pass through memory. */
bool written_is_tracked(const Memory *memory);
bool written_covers(const Watch *watch, const Access *access);
/* Gives the undefined bits of `size` bytes. False if there are none. */
bool written_undefined(const Watch *watch, uint64_t address, unsigned size, uint8_t *bits);
void written_define(const Watch *watch, const Access *access);
void written_undefine(const Watch *watch, uint64_t address, unsigned size, const uint8_t *bits);
bool written_nowhere(const Region *region);

#endif
