/* Conversion between registers and the elements of a formatted buffer. */
#ifndef SIM_MEMORY_FORMAT_H
#define SIM_MEMORY_FORMAT_H

#include "sim/memory/transfer.h"

typedef struct {
    unsigned data, number;
    unsigned selects; /* dst_sel: three bits for each component */
} BufferFormat;

/* The format of a tbuffer instruction, which selects X000, XY00, XYZ0 or XYZW. */
BufferFormat typed_format(unsigned data, unsigned number);
unsigned format_bytes(BufferFormat format); /* 0 for the invalid ones, which access nothing */
/* Puts the element to be stored in each active lane's row. */
void format_stage_store(Transfer *transfer, BufferFormat format);
/* Replaces the element in each active lane's row with what its registers will hold. */
void format_convert_load(Transfer *transfer, BufferFormat format, uint64_t out_of_range);

#endif
