/* RDNA numbers a buffer's formats in one list, where GCN has a data and a number format. */
#ifndef ISA_BUFFER_FORMAT_H
#define ISA_BUFFER_FORMAT_H

#include "isa/target.h"

enum { DATA_FORMATS = 16, NUMBER_FORMATS = 8, UNIFIED_FORMATS = 128 };

typedef struct {
    unsigned data, number;
} SplitFormat;

/* Its data format is 0, which is INVALID, if the target has none of that number. */
SplitFormat unified_format_split(const Target *target, unsigned unified);
/* False if the target has no such format. */
bool unified_format_find(const Target *target, SplitFormat split, unsigned *unified);

#endif
