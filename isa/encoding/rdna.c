/* The encodings of gfx10, gfx11 and gfx12, which place the fields of ALU instructions alike. */
#include "isa/encoding/fields.h"
#include "isa/encoding/opcode_map.h"
#include "isa/encoding/rdna_memory.h"

static void vop3(Codec *c, Inst *inst)
{
    vop3_fields(c, inst);
    FLAG(inst->clamp, 15);
}

/* clang-format off */
#define ALU_LAYOUTS \
    {FORMAT_SOP2, 4, 0xc0000000, 0x80000000, 23, 7, scalar_alu_fields, 0, 0}, \
    {FORMAT_SOPK, 4, 0xf0000000, 0xb0000000, 23, 5, sopk_fields, IN(SOP2), 0}, \
    {FORMAT_SOP1, 4, 0xff800000, 0xbe800000, 8, 8, scalar_alu_fields, IN(SOP2) | IN(SOPK), 0}, \
    {FORMAT_SOPC, 4, 0xff800000, 0xbf000000, 16, 7, scalar_alu_fields, IN(SOP2) | IN(SOPK), 0}, \
    {FORMAT_SOPP, 4, 0xff800000, 0xbf800000, 16, 7, sopp_fields, IN(SOP2) | IN(SOPK), 0}, \
    {FORMAT_VOP2, 4, 0x80000000, 0x00000000, 25, 6, short_vector_fields, 0, 0}, \
    {FORMAT_VOP1, 4, 0xfe000000, 0x7e000000, 9, 8, short_vector_fields, IN(VOP2), 0}, \
    {FORMAT_VOPC, 4, 0xfe000000, 0x7c000000, 17, 8, short_vector_fields, IN(VOP2), 0}, \
    {FORMAT_VOP3, 8, 0xfc000000, 0xd4000000, 16, 10, vop3, 0, 0}, \
    {FORMAT_VOP3P, 8, 0xff800000, 0xcc000000, 16, 7, vop3p_fields, 0, 0},
#define DUAL_LAYOUT {FORMAT_VOPD, 8, 0xfc000000, 0xc8000000, 0, 0, dual_fields, 0, 0},

static const Layout gfx10_layouts[] = {ALU_LAYOUTS GFX10_MEMORY_LAYOUTS};
static const Layout gfx11_layouts[] = {ALU_LAYOUTS DUAL_LAYOUT GFX11_MEMORY_LAYOUTS};
static const Layout gfx12_layouts[] = {ALU_LAYOUTS DUAL_LAYOUT GFX12_MEMORY_LAYOUTS};

#define COMMON_OPERANDS \
    {.code = 0, .value = 0, .count = 106}, \
    {.code = REG_VCC, .value = 106, .count = 2}, \
    {.code = REG_TTMP, .value = 108, .count = 16}, \
    {.code = REG_EXEC, .value = 126, .count = 2}, \
    {.code = CODE_INT_ZERO, .value = 128, .count = 81}, \
    {.code = REG_SHARED_BASE, .value = 235, .count = 1}, \
    {.code = REG_SHARED_LIMIT, .value = 236, .count = 1}, \
    {.code = REG_PRIVATE_BASE, .value = 237, .count = 1}, \
    {.code = REG_PRIVATE_LIMIT, .value = 238, .count = 1}, \
    {.code = CODE_FLOAT_FIRST, .value = 240, .count = 8}, \
    {.code = CODE_INV_2PI, .value = 248, .count = 1}, \
    {.code = REG_SCC, .value = 253, .count = 1}, \
    {.code = CODE_LITERAL, .value = 255, .count = 1}, \
    {.code = REG_VGPR, .value = 256, .count = 256}
/* clang-format on */

static const OperandRun gfx10_operands[] = {
    COMMON_OPERANDS,
    {.code = REG_M0, .value = 124, .count = 1},
    {.code = REG_NULL, .value = 125, .count = 1},
    {.code = REG_POPS_EXITING_WAVE_ID, .value = 239, .count = 1},
    {.code = REG_VCCZ, .value = 251, .count = 1},
    {.code = REG_EXECZ, .value = 252, .count = 1},
    {.code = REG_LDS_DIRECT, .value = 254, .count = 1},
};

static const OperandRun gfx11_operands[] = {
    COMMON_OPERANDS,
    {.code = REG_NULL, .value = 124, .count = 1},
    {.code = REG_M0, .value = 125, .count = 1},
};

static const OpcodeEntry gfx10_opcodes[OP_COUNT] = {
#include "isa/encoding/gfx10.def"

#include "isa/encoding/gfx10_memory.def"
};

static const OpcodeEntry gfx11_opcodes[OP_COUNT] = {
#include "isa/encoding/gfx11.def"

#include "isa/encoding/gfx11_memory.def"
};

static const OpcodeEntry gfx12_opcodes[OP_COUNT] = {
#include "isa/encoding/gfx12.def"

#include "isa/encoding/gfx12_memory.def"
};

#define ENCODING(layout_table, opcode_map, operand_runs)                               \
    {                                                                                  \
        .layouts = (layout_table), .layout_count = COUNT_OF(layout_table),             \
        .opcodes = (opcode_map), .operands = (operand_runs),                           \
        .operand_run_count = COUNT_OF(operand_runs), .promoted = SHORT_VECTOR_FORMATS, \
        .vop3_base = {                                                                 \
            [FORMAT_VOPC] = 0,                                                         \
            [FORMAT_VOP2] = 0x100,                                                     \
            [FORMAT_VOP1] = 0x180                                                      \
        }                                                                              \
    }

const Encoding encoding_gfx10 = ENCODING(gfx10_layouts, gfx10_opcodes, gfx10_operands);
const Encoding encoding_gfx11 = ENCODING(gfx11_layouts, gfx11_opcodes, gfx11_operands);
const Encoding encoding_gfx12 = ENCODING(gfx12_layouts, gfx12_opcodes, gfx11_operands);
