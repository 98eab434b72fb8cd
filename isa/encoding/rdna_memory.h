/* The layouts of RDNA's memory instructions. */
#ifndef ISA_ENCODING_RDNA_MEMORY_H
#define ISA_ENCODING_RDNA_MEMORY_H

#include "isa/encoding/fields.h"

void rdna_ds_fields(Codec *c, Inst *inst);
void gfx10_smem_fields(Codec *c, Inst *inst);
void gfx10_buffer_fields(Codec *c, Inst *inst);
void gfx10_flat_fields(Codec *c, Inst *inst);
void gfx11_smem_fields(Codec *c, Inst *inst);
void gfx11_buffer_fields(Codec *c, Inst *inst);
void gfx11_flat_fields(Codec *c, Inst *inst);
void gfx12_smem_fields(Codec *c, Inst *inst);
void gfx12_buffer_fields(Codec *c, Inst *inst);
void gfx12_flat_fields(Codec *c, Inst *inst);

/* clang-format off */
#define GFX10_MEMORY_LAYOUTS \
    {FORMAT_SMEM, 8, 0xfc000000, 0xf4000000, 18, 8, gfx10_smem_fields, 0, 0}, \
    {FORMAT_DS, 8, 0xfc000000, 0xd8000000, 18, 8, rdna_ds_fields, 0, 0}, \
    {FORMAT_FLAT, 8, 0xfc00c000, 0xdc000000, 18, 7, gfx10_flat_fields, 0, 0}, \
    {FORMAT_SCRATCH, 8, 0xfc00c000, 0xdc004000, 18, 7, gfx10_flat_fields, 0, 0}, \
    {FORMAT_GLOBAL, 8, 0xfc00c000, 0xdc008000, 18, 7, gfx10_flat_fields, 0, 0}, \
    {FORMAT_MUBUF, 8, 0xfc000000, 0xe0000000, 18, 8, gfx10_buffer_fields, 0, 0}, \
    {FORMAT_MTBUF, 8, 0xfc000000, 0xe8000000, 16, 3, gfx10_buffer_fields, 0, 53},

#define GFX11_MEMORY_LAYOUTS \
    {FORMAT_SMEM, 8, 0xfc000000, 0xf4000000, 18, 8, gfx11_smem_fields, 0, 0}, \
    {FORMAT_DS, 8, 0xfc000000, 0xd8000000, 18, 8, rdna_ds_fields, 0, 0}, \
    {FORMAT_FLAT, 8, 0xfc030000, 0xdc000000, 18, 7, gfx11_flat_fields, 0, 0}, \
    {FORMAT_SCRATCH, 8, 0xfc030000, 0xdc010000, 18, 7, gfx11_flat_fields, 0, 0}, \
    {FORMAT_GLOBAL, 8, 0xfc030000, 0xdc020000, 18, 7, gfx11_flat_fields, 0, 0}, \
    {FORMAT_MUBUF, 8, 0xfc000000, 0xe0000000, 18, 8, gfx11_buffer_fields, 0, 0}, \
    {FORMAT_MTBUF, 8, 0xfc000000, 0xe8000000, 15, 4, gfx11_buffer_fields, 0, 0},

#define GFX12_MEMORY_LAYOUTS \
    {FORMAT_SMEM, 8, 0xfc000000, 0xf4000000, 13, 6, gfx12_smem_fields, 0, 0}, \
    {FORMAT_DS, 8, 0xfc000000, 0xd8000000, 18, 8, rdna_ds_fields, 0, 0}, \
    {FORMAT_FLAT, 12, 0xff000000, 0xec000000, 14, 8, gfx12_flat_fields, 0, 0}, \
    {FORMAT_SCRATCH, 12, 0xff000000, 0xed000000, 14, 8, gfx12_flat_fields, 0, 0}, \
    {FORMAT_GLOBAL, 12, 0xff000000, 0xee000000, 14, 8, gfx12_flat_fields, 0, 0}, \
    {FORMAT_MUBUF, 12, 0xfc200000, 0xc4000000, 14, 7, gfx12_buffer_fields, 0, 0}, \
    {FORMAT_MTBUF, 12, 0xfc200000, 0xc4200000, 14, 7, gfx12_buffer_fields, 0, 0},
/* clang-format on */

#endif
