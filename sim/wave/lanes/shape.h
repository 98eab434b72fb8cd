/* The operands of a row; see rows.h. */
#ifndef SIM_WAVE_LANES_SHAPE_H
#define SIM_WAVE_LANES_SHAPE_H

/* Which operands a handler has. A, B and C are sources, D the result; a 2 makes one 64 bits. */
enum {
    A = 1 << 0,
    B = 1 << 1,
    C = 1 << 2,
    D = 1 << 3,
    PAIR_SHIFT = 4,
    A2 = A | A << PAIR_SHIFT,
    B2 = B | B << PAIR_SHIFT,
    C2 = C | C << PAIR_SHIFT,
    D2 = D | D << PAIR_SHIFT,
    MASK_IN = 1 << 8,
    MASK_OUT = 1 << 9,
    F32_RESULT = 1 << 10, /* lets a hot handler look for NaNs once, rather than in each chunk */
    DF = D | F32_RESULT,
};

#endif
