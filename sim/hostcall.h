/*
 * The host's side of ROCm's hostcall protocol, by which HIP's printf and assert send their text.
 * All of its state is in one region of the launch's memory.
 */
#ifndef SIM_HOSTCALL_H
#define SIM_HOSTCALL_H

#include "isa/object/program.h"

/* Whether the code ever interrupts the host, as each hostcall does. */
bool hostcall_is_used(const Program *program);

uint64_t hostcall_buffer_bytes(uint64_t waves);
void hostcall_prepare_buffer(Region *region, uint64_t waves);
/* Answers the calls that are waiting. False if one asks for something other than printing. */
bool hostcall_serve(Region *region);
/* Appends the text of the messages so far. The kernel may have left anything in the buffer. */
void hostcall_render(const Region *region, Text *out);

#endif
