/* The buffer that a kernel's printf fills, as ROCm's device library lays it out. */
#ifndef SIM_PRINTF_H
#define SIM_PRINTF_H

#include "isa/object/program.h"

enum { PRINTF_BUFFER_BYTES = 4 << 20, PRINTF_TEXT_BYTES = 64 << 20 };
#define PRINTF_OVERFLOW_NOTE "[the printf buffer is full; later output is lost]\n"

void printf_prepare_buffer(Region *buffer);
/* Appends the text of the calls so far. The kernel may have left anything in the buffer. */
void printf_render(const Program *program, const Region *buffer, Text *out);

#endif
