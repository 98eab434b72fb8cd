/* VOPD, which issues two short vector instructions together. */
#include "isa/table.h"

Inst isa_dual_part(const Inst *inst, unsigned which)
{
    Inst part = isa_make(inst->dual[which], FORM_PLAIN);
    part.dst[0] = inst->dst[which];
    for (unsigned i = 0; i < DUAL_SOURCES; i++)
        part.src[i] = inst->src[DUAL_SOURCES * which + i];
    part.literal = inst->literal;
    part.size = inst->size;
    return part;
}
