/* Ties a finding to the line that its user wrote. */
#ifndef API_HOST_SOURCE_LINES_H
#define API_HOST_SOURCE_LINES_H

#include "isa/object/program.h"

/* Moves a place in a system header, such as that of HIP's atomicAdd, out to the call that was
 * inlined. `image` is the program's code object. */
void place_leave_headers(Place *place, const Program *program, Text *image, Arena *arena);
/* Puts the text of its source line before its instruction, if the file can be read. */
void place_quote_source(Place *place, const Program *program, Arena *arena);

#endif
