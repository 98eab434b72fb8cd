/* The instruction formats, and sets of them. Nothing depends on their order. */
#ifndef ISA_FORMAT_H
#define ISA_FORMAT_H

#include "core/base.h"

typedef enum {
    FORMAT_SOP1,
    FORMAT_SOP2,
    FORMAT_SOPC,
    FORMAT_SOPK,
    FORMAT_SOPP,
    FORMAT_SMEM, /* SMRD before gfx8 */
    FORMAT_VOP1,
    FORMAT_VOP2,
    FORMAT_VOPC,
    FORMAT_VOP3,
    FORMAT_VOP3P,
    FORMAT_VOP3PX2, /* two VOP3P instructions that run as one */
    FORMAT_VOPD,    /* two short vector instructions that run as one */
    FORMAT_VINTRP,
    FORMAT_DS,
    FORMAT_MUBUF,
    FORMAT_MTBUF,
    FORMAT_MIMG,
    FORMAT_FLAT,
    FORMAT_GLOBAL,
    FORMAT_SCRATCH,
    FORMAT_EXP,
    FORMAT_COUNT
} Format;

/* A set of formats has a bit for each. */
#define IN(format) (1u << FORMAT_##format)
_Static_assert(FORMAT_COUNT <= 31, "a set of formats is an int");

enum {
    SCALAR_ALU_FORMATS = IN(SOP1) | IN(SOP2) | IN(SOPC) | IN(SOPK) | IN(SOPP),
    SHORT_VECTOR_FORMATS = IN(VOP1) | IN(VOP2) | IN(VOPC),
    LONG_VECTOR_FORMATS = IN(VOP3) | IN(VOP3P) | IN(VOP3PX2),
    VECTOR_ALU_FORMATS = SHORT_VECTOR_FORMATS | LONG_VECTOR_FORMATS | IN(VOPD) | IN(VINTRP),
    BUFFER_FORMATS = IN(MUBUF) | IN(MTBUF),
    FLAT_FORMATS = IN(FLAT) | IN(GLOBAL) | IN(SCRATCH),
};

static inline bool format_is_in(Format format, uint32_t set)
{
    return set >> format & 1;
}

/* With program control. */
static inline bool format_is_scalar_alu(Format format)
{
    return format_is_in(format, SCALAR_ALU_FORMATS);
}

/* Whether it runs once for the wave, rather than for each lane. */
static inline bool format_is_scalar(Format format)
{
    return format_is_in(format, SCALAR_ALU_FORMATS | IN(SMEM));
}

static inline bool format_is_vector_alu(Format format)
{
    return format_is_in(format, VECTOR_ALU_FORMATS);
}

static inline bool format_is_buffer(Format format)
{
    return format_is_in(format, BUFFER_FORMATS);
}

static inline bool format_is_flat(Format format)
{
    return format_is_in(format, FLAT_FORMATS);
}

#endif
