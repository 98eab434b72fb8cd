/* What the files behind isa/errata.h share. */
#ifndef ISA_ERRATA_FACTS_H
#define ISA_ERRATA_FACTS_H

#include "isa/errata.h"

/* ErrataFacts.traits */
enum {
    IS_SALU = 1 << 0,       /* with program control */
    COMPUTES = 1 << 1,      /* a scalar instruction that goes through the ALU */
    IS_FLAT = 1 << 2,       /* it may reach the LDS or other memory */
    DRAINS_WRITES = 1 << 3, /* it waits for all writes of SGPRs: a buffer or scalar access */
    IS_BRANCH = 1 << 4,
    LEAVES_FUNCTION = 1 << 5,
    IS_WAIT = 1 << 6,
    IS_VCMPX = 1 << 7,
    IS_PERMLANE = 1 << 8,
    IS_TRANSCENDENTAL = 1 << 9,
    IS_MATRIX = 1 << 10,
    IS_FLOAT_ATOMIC = 1 << 11,
    USES_CONSTANT_BUS = 1 << 12, /* for an SGPR or a literal */
    DEALLOCATES = 1 << 13,
    WRITES_NULL = 1 << 14, /* a vector instruction that does so in the place of an SGPR */
};

/* The hardware's numbers, so that registers fit one ScalarSet and keep their pairs. */
enum { NUMBER_VCC = MAX_SGPRS, NUMBER_TTMP = NUMBER_VCC + 2, NUMBER_M0 = 124, NUMBER_EXEC = 126 };

#define VCC_SET ((ScalarSet)3 << NUMBER_VCC)
#define EXEC_SET ((ScalarSet)3 << NUMBER_EXEC)
#define GENERAL_SET (((ScalarSet)1 << NUMBER_M0) - 1) /* all but M0 and EXEC */

unsigned scalar_code(unsigned number);

static inline unsigned lowest_number(ScalarSet set)
{
    uint64_t low = (uint64_t)set;
    return (unsigned)(low ? __builtin_ctzll(low) : 64 + __builtin_ctzll((uint64_t)(set >> 64)));
}

static inline bool halves_overlap(Halves a, Halves b)
{
    return a.first < b.end && b.first < a.end;
}

static inline bool has_erratum(const ErrataFacts *facts, ErratumKind kind)
{
    return facts->errata >> kind & 1;
}

#endif
