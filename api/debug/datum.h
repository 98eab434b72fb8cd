/* Values at the prompt: read as numbers, and printed. */
#ifndef API_DEBUG_DATUM_H
#define API_DEBUG_DATUM_H

#include "api/debug/machine.h"
#include "core/console.h"

static inline uint64_t datum_bits(const Datum *datum, unsigned lane)
{
    return datum->bits[datum->per_lane ? lane : 0];
}

static inline Absence datum_absence(const Datum *datum, unsigned lane)
{
    return datum->absence[datum->per_lane ? lane : 0];
}

int64_t datum_integer(const Datum *datum, unsigned lane); /* a float is truncated */
double datum_real(const Datum *datum, unsigned lane);
/* The lanes in which it is not zero; all or none for a value that is not per lane. */
uint64_t datum_truth(const Datum *datum);
bool datum_equal(const Datum *a, const Datum *b);
/* Keeps one lane of a value that is per lane. */
void datum_select_lane(Datum *datum, unsigned lane);
ScalarType float_of_size(unsigned size); /* SCALAR_UNKNOWN if there is none */
ScalarType type_for_letter(unsigned size, char letter);

/* `letter` is one of x, u, d, f, t and c, or 0 for what suits the value. */
void datum_format(Machine *machine, const Datum *datum, char letter, uint64_t active, Text *out);
void format_number(uint64_t bits, unsigned size, char letter, Text *out);
/* Prints a line, broken between its folded pieces where it is long. */
void print_wrapped(const Console *console, const char *text);
/* "out+0x10", "lds+0x40", "loop+4", or a bare number if it lies in nothing. */
void format_address(Machine *machine, Space space, uint64_t address, Text *out);
const char *space_name(Space space);

#endif
