/* Sets of encodings, for the tables whose names and numbers go with an encoding. */
#ifndef ISA_ENCODING_SET_H
#define ISA_ENCODING_SET_H

#include "isa/target.h"

typedef enum {
    GCN = 1 << ENCODING_GFX6 | 1 << ENCODING_GFX8,
    GFX10 = 1 << ENCODING_GFX10,
    GFX11 = 1 << ENCODING_GFX11,
    GFX12 = 1 << ENCODING_GFX12,
    RDNA = GFX10 | GFX11 | GFX12,
} EncodingSet;

static inline bool target_is_encoded_as(const Target *target, unsigned set)
{
    return set >> target->family->encoding & 1;
}

#endif
