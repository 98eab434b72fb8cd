/* The named modifiers that follow an instruction's operands. */
#ifndef ISA_SYNTAX_MODIFIERS_H
#define ISA_SYNTAX_MODIFIERS_H

#include "isa/syntax/memory.h"

typedef enum {
    KIND_FLAG,
    KIND_DECIMAL, /* a byte, printed unless 0 */
    KIND_TRUTH_TABLE,
    KIND_THREE_BITS,
    KIND_FOUR_BITS,
    KIND_BIT,
    KIND_MATRIX_NEG,
    KIND_DMASK,
    KIND_DPP_MASK,
    KIND_MEMORY, /* `value` is a MemoryModifier */
    KIND_LANE_CONTROLS,
    KIND_BYTE_SEL,
    KIND_INDEX_KEY,
    KIND_OP_SEL,
    KIND_OP_SEL_HI,
    KIND_NEG_LO,
    KIND_NEG_HI,
    KIND_MUL,
    KIND_DIV,
    KIND_SEL,
    KIND_UNUSED,
    KIND_QUAD_PERM,
    KIND_ROW_MOVE,  /* adds a count to `value` */
    KIND_ROW_LANE,  /* adds a lane */
    KIND_WAVE_MOVE, /* by 1 */
    KIND_DPP_PLAIN,
    KIND_BROADCAST,
    KIND_DPP8,
    KIND_BOUND_CTRL,
} Kind;

typedef struct {
    const char *name;
    Places places;
    Kind kind;
    unsigned value; /* the member's offset in Inst, or a DPP control */
} Modifier;

/* In the order of printing; the last has no name. */
extern const Modifier syntax_modifiers[];
enum { MAX_MODIFIERS = 96 };
extern const char *const sdwa_sel_names[SEL_DWORD + 1],
    *const sdwa_unused_names[UNUSED_PRESERVE + 1];

static inline bool is_dpp_control(const Modifier *modifier)
{
    Kind kind = modifier->kind;
    return kind == KIND_QUAD_PERM || kind == KIND_ROW_MOVE || kind == KIND_WAVE_MOVE ||
           kind == KIND_DPP_PLAIN || kind == KIND_BROADCAST || kind == KIND_ROW_LANE ||
           kind == KIND_DPP8;
}

/* Lists such as op_sel:[0,1,0] have an entry for each source, and VOP3's one for the result. */
static inline unsigned listed_sources(const Inst *inst)
{
    const InstRow *row = isa_row(inst);
    return row->variant == VARIANT_CONVERT_TO_BYTE ? 3 : MIN_OF(source_count(row), 3);
}

static inline unsigned list_length(const Inst *inst)
{
    Format format = isa_row(inst)->format;
    /* A compare's result has no bit, but LLVM lists one where there is neither DPP nor cmpx. */
    if (format == FORMAT_VOPC)
        return listed_sources(inst) + (inst->form == FORM_E64 && !isa_is(inst, WRITES_EXEC));
    return listed_sources(inst) + !format_is_in(format, VOP3P);
}

/* Where in op_sel the number of the byte is. */
static inline unsigned byte_sel_at(const Inst *inst)
{
    return isa_row(inst)->variant == VARIANT_FROM_FP8 ? 0 : 2;
}

#endif
