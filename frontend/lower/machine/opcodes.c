#include "frontend/lower/machine/opcodes.h"

#include "frontend/ir/packed.h"

#include <stdio.h>
#include <string.h>

#define NONE OP_COUNT
#define VECTOR_LOADS(kind)                                                                      \
    {                                                                                           \
        OP_##kind##_load_ubyte, OP_##kind##_load_ushort, OP_##kind##_load_dword,                \
            OP_##kind##_load_dwordx2, OP_##kind##_load_dwordx3, OP_##kind##_load_dwordx4, NONE, \
            NONE, OP_##kind##_load_sbyte, OP_##kind##_load_sshort                               \
    }
#define VECTOR_STORES(kind)                                                                        \
    {                                                                                              \
        OP_##kind##_store_byte, OP_##kind##_store_short, OP_##kind##_store_dword,                  \
            OP_##kind##_store_dwordx2, OP_##kind##_store_dwordx3, OP_##kind##_store_dwordx4, NONE, \
            NONE                                                                                   \
    }

static const unsigned access_sizes[] = {1, 2, 4, 8, 12, 16, 32, 64};
enum { SIZE_COUNT = COUNT_OF(access_sizes), EXTENDING_COUNT = 2, MNEMONIC_SIZE = 64 };

static Opcode sized_op(const Target *target, const Opcode *family, unsigned bytes)
{
    if (bytes == 12 && !target_has(target, FEATURE_DWORDX3))
        return NONE;
    for (unsigned i = 0; i < SIZE_COUNT; i++)
        if (access_sizes[i] == bytes && family[i] != NONE && isa_available(target, family[i]))
            return family[i];
    return NONE;
}

Opcode load_op(const Target *target, Format format, unsigned bytes, bool extend)
{
    static const Opcode loads[FORMAT_COUNT][SIZE_COUNT + EXTENDING_COUNT] = {
        [FORMAT_SMEM] = {NONE, NONE, OP_s_load_dword, OP_s_load_dwordx2, OP_s_load_dwordx3,
                         OP_s_load_dwordx4, OP_s_load_dwordx8, OP_s_load_dwordx16, NONE, NONE},
        [FORMAT_DS] = {OP_ds_read_u8, OP_ds_read_u16, OP_ds_read_b32, OP_ds_read_b64,
                       OP_ds_read_b96, OP_ds_read_b128, NONE, NONE, OP_ds_read_i8, OP_ds_read_i16},
        [FORMAT_MUBUF] = VECTOR_LOADS(buffer),
        [FORMAT_FLAT] = VECTOR_LOADS(flat),
        [FORMAT_GLOBAL] = VECTOR_LOADS(global),
        [FORMAT_SCRATCH] = VECTOR_LOADS(scratch),
    };
    if (extend && bytes <= EXTENDING_COUNT)
        return loads[format][SIZE_COUNT + bytes - 1];
    return sized_op(target, loads[format], bytes);
}

Opcode store_op(const Target *target, Format format, unsigned bytes)
{
    static const Opcode stores[FORMAT_COUNT][SIZE_COUNT] = {
        [FORMAT_DS] = {OP_ds_write_b8, OP_ds_write_b16, OP_ds_write_b32, OP_ds_write_b64,
                       OP_ds_write_b96, OP_ds_write_b128, NONE, NONE},
        [FORMAT_MUBUF] = VECTOR_STORES(buffer),
        [FORMAT_FLAT] = VECTOR_STORES(flat),
        [FORMAT_GLOBAL] = VECTOR_STORES(global),
        [FORMAT_SCRATCH] = VECTOR_STORES(scratch),
    };
    return sized_op(target, stores[format], bytes);
}

bool needs_natural_alignment(const Target *target, Format format)
{
    return format == FORMAT_DS ||
           (format == FORMAT_FLAT && target_has(target, FEATURE_LDS_MISALIGNED_BUG));
}

/* gfx942 renamed the older products, to show their blocks. */
static Opcode renamed_product(const Target *target, const IrMatrixForm *form)
{
    static const char *const names[IR_ELEMENT_I8 + 1] = {[IR_ELEMENT_F16] = "f16",
                                                         [IR_ELEMENT_BF16] = "bf16",
                                                         [IR_ELEMENT_F32] = "f32",
                                                         [IR_ELEMENT_F64] = "f64",
                                                         [IR_ELEMENT_I8] = "i8"};
    IrElement element = form->elements[0];
    if (form->kind != IR_MATRIX_DENSE || !names[element])
        return NONE;
    char blocks[16] = "", mnemonic[MNEMONIC_SIZE];
    if (form->blocks > 1)
        snprintf(blocks, sizeof blocks, "_%ub", form->blocks);
    snprintf(mnemonic, sizeof mnemonic, "v_mfma_%s_%ux%ux%u%s_%s",
             element == IR_ELEMENT_I8    ? "i32"
             : element == IR_ELEMENT_F64 ? "f64"
                                         : "f32",
             form->size, form->size, form->depth, blocks, names[element]);
    Opcode op;
    return isa_find(target, mnemonic, &op) ? op : NONE;
}

Opcode namesake_op(const Target *target, IrIntrinsic intrinsic)
{
    char mnemonic[MNEMONIC_SIZE];
    snprintf(mnemonic, sizeof mnemonic, "v_%s", ir_intrinsic_name(intrinsic) + strlen("amdgcn."));
    for (char *dot = mnemonic; (dot = strchr(dot, '.'));)
        *dot = '_';
    Opcode op;
    if (isa_find(target, mnemonic, &op))
        return op;
    return ir_matrix_form(intrinsic) ? renamed_product(target, ir_matrix_form(intrinsic)) : NONE;
}

Opcode mask_op(const Target *target, Opcode wide)
{
    if (target_mask_dwords(target) == 2)
        return wide;
    switch (wide) {
    case OP_s_mov_b64: return OP_s_mov_b32;
    case OP_s_not_b64: return OP_s_not_b32;
    case OP_s_and_b64: return OP_s_and_b32;
    case OP_s_andn2_b64: return OP_s_andn2_b32;
    case OP_s_or_b64: return OP_s_or_b32;
    case OP_s_orn2_b64: return OP_s_orn2_b32;
    case OP_s_xor_b64: return OP_s_xor_b32;
    case OP_s_cselect_b64: return OP_s_cselect_b32;
    case OP_s_wqm_b64: return OP_s_wqm_b32;
    case OP_s_bcnt1_i32_b64: return OP_s_bcnt1_i32_b32;
    case OP_s_and_saveexec_b64: return OP_s_and_saveexec_b32;
    case OP_s_or_saveexec_b64: return OP_s_or_saveexec_b32;
    default: return NONE;
    }
}

#define WIDTHS(test, kind)                                                                       \
    {                                                                                            \
        OP_v_cmp_##test##_##kind##16, OP_v_cmp_##test##_##kind##32, OP_v_cmp_##test##_##kind##64 \
    }

static const Opcode compares[IR_SLE + 1][3] = {
    [IR_FCMP_FALSE] = WIDTHS(f, f),  [IR_FCMP_OEQ] = WIDTHS(eq, f),  [IR_FCMP_OGT] = WIDTHS(gt, f),
    [IR_FCMP_OGE] = WIDTHS(ge, f),   [IR_FCMP_OLT] = WIDTHS(lt, f),  [IR_FCMP_OLE] = WIDTHS(le, f),
    [IR_FCMP_ONE] = WIDTHS(lg, f),   [IR_FCMP_ORD] = WIDTHS(o, f),   [IR_FCMP_UNO] = WIDTHS(u, f),
    [IR_FCMP_UEQ] = WIDTHS(nlg, f),  [IR_FCMP_UGT] = WIDTHS(nle, f), [IR_FCMP_UGE] = WIDTHS(nlt, f),
    [IR_FCMP_ULT] = WIDTHS(nge, f),  [IR_FCMP_ULE] = WIDTHS(ngt, f), [IR_FCMP_UNE] = WIDTHS(neq, f),
    [IR_FCMP_TRUE] = WIDTHS(tru, f), [IR_EQ] = WIDTHS(eq, u),        [IR_NE] = WIDTHS(ne, u),
    [IR_UGT] = WIDTHS(gt, u),        [IR_UGE] = WIDTHS(ge, u),       [IR_ULT] = WIDTHS(lt, u),
    [IR_ULE] = WIDTHS(le, u),        [IR_SGT] = WIDTHS(gt, i),       [IR_SGE] = WIDTHS(ge, i),
    [IR_SLT] = WIDTHS(lt, i),        [IR_SLE] = WIDTHS(le, i),
};

Opcode vector_compare_op(IrPredicate predicate, unsigned bits)
{
    return compares[predicate][bits / 32];
}

bool invert_compare(MInst *inst)
{
    if (!inst || inst->kind != M_REAL || isa_row(&inst->inst)->format != FORMAT_VOPC)
        return false;
    for (unsigned predicate = 0; predicate < COUNT_OF(compares); predicate++)
        for (unsigned width = 0; width < COUNT_OF(compares[0]); width++)
            if (compares[predicate][width] == inst->inst.op) {
                change_op(inst, compares[ir_inverse_predicate(predicate)][width]);
                return true;
            }
    return false;
}

bool commute(const Target *target, MInst *inst)
{
    Opcode swapped;
    if (!isa_swapped(target, inst->inst.op, &swapped))
        return false;
    Vals parts = inst->src[0];
    inst->src[0] = inst->src[1];
    inst->src[1] = parts;
    Operand operand = inst->inst.src[0];
    inst->inst.src[0] = inst->inst.src[1];
    inst->inst.src[1] = operand;
    inst->inst.op = swapped;
    return true;
}

Opcode vector_add_op(const Target *target, bool subtract)
{
    if (target_has(target, FEATURE_ADD_NO_CARRY))
        return subtract ? OP_v_sub_u32 : OP_v_add_u32;
    return subtract ? OP_v_sub_co_u32 : OP_v_add_co_u32;
}
