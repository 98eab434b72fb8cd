#include "isa/hwreg.h"

Hwreg hwreg_unpack(unsigned imm)
{
    return (Hwreg){.id = imm & 63, .offset = imm >> 6 & 31, .width = (imm >> 11 & 31) + 1};
}

unsigned hwreg_pack(Hwreg hwreg)
{
    return hwreg.id | hwreg.offset << 6 | (hwreg.width - 1) << 11;
}
