/* RDNA's image, export, interpolation and ray-tracing instructions, which are only refused. */
#ifndef ISA_GRAPHICS_H
#define ISA_GRAPHICS_H

#include "isa/inst.h"

/* Each returns true, and says so in `problem` unless that is NULL, if it is given one of them. */
bool graphics_refuses_name(const Target *target, const char *mnemonic, Problem *problem);
bool graphics_refuses_bits(const Target *target, uint32_t first_dword, Problem *problem);

#endif
