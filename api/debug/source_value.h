/* Variables of the source: their parts, their bytes in each lane, and their text. */
#ifndef API_DEBUG_SOURCE_VALUE_H
#define API_DEBUG_SOURCE_VALUE_H

#include "api/debug/machine.h"

/* Of a larger object, only the start is read. One that each lane has is smaller still. */
enum { LIMIT_SHARED_VALUE_BYTES = 1 << 20, LIMIT_LANE_VALUE_BYTES = 1 << 14 };

/* A value as it stands now. A bit field has become a whole number. */
typedef struct {
    const SourceType *type;
    size_t size;
    size_t stride; /* from one lane's bytes to the next's; 0 if they all have the same */
    uint8_t *bytes, *absence;
} Contents;

SourceValue *source_value_new(Arena *arena, const SourceType *type, Focus focus);
/* Gives it bytes of its own in each lane, all optimised out. False if it is too large. */
bool source_value_hold(Arena *arena, SourceValue *value);
/* Stores `size` bytes of a held value. Those past the eighth, and past its end, are left alone. */
void source_value_put(SourceValue *value, unsigned lane, uint64_t offset, uint64_t size,
                      uint64_t bits);
void source_value_place(SourceValue *value, Space space, uint64_t address); /* in every lane */

Contents source_value_read(Machine *machine, const SourceValue *value, Arena *arena);
/* The lanes that are shown: the chosen one, or else those that are active, or else all. */
uint64_t source_value_lanes(Machine *machine, const SourceValue *value);
/* One number from `bit_size` bits, or from the whole of `type` if that is 0. */
Absence contents_number(const Contents *contents, unsigned lane, const SourceType *type,
                        uint64_t bit_offset, unsigned bit_size, uint64_t *bits);

/* source_format.c. `letter` is as for datum_format. */
void contents_format(Machine *machine, const Contents *contents, uint64_t lanes, char letter,
                     Text *out);
const char *absence_text(Absence absence);

static inline Space pointed_space(const SourceType *pointer)
{
    return (Space)pointer->space;
}

_Static_assert((int)POINTS_FLAT == SPACE_GLOBAL && (int)POINTS_INTO_LDS == SPACE_LDS &&
                   (int)POINTS_INTO_GDS == SPACE_GDS && (int)POINTS_INTO_SCRATCH == SPACE_SCRATCH,
               "the two are numbered alike");

#endif
