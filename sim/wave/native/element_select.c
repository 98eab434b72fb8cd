/*
 * Compilers index an array in VGPRs by a series of v_cndmask, each with a mask of its own. Where
 * the lanes agree on the index, all those masks but one are empty, so a test of each saves its
 * work.
 */
#include "sim/wave/liveness.h"
#include "sim/wave/native/native.h"

enum { SERIES = 3, REACH = 24 /* operations */ };

/* Whether it leaves its destination alone where a mask in SGPRs is clear. */
static bool is_conditional_update(const Native *native, const Inst *inst)
{
    if (!inst || (inst->op != OP_v_cndmask_b32 && inst->op != OP_v_cndmask_b16))
        return false;
    const Operand *old = &inst->src[0], *mask = &inst->src[2];
    return inst->form != FORM_DPP && inst->form != FORM_SDWA && old->code == inst->dst[0].code &&
           !old->abs && !old->neg && (inst->op_sel & 1) == !!(inst->op_sel & OP_SEL_DST) &&
           code_is_vgpr(inst->src[1].code) && mask->type == TYPE_MASK &&
           is_ordinary_mask(&native->engine->target, mask->code);
}

/* Vector compares among them would show that the index differs between lanes. */
static bool has_series(const Native *native, const Op *op, int direction)
{
    const CodeBlock *block = native->block;
    const Inst *last = op->inst;
    unsigned found = 0;
    for (int i = 1; i <= REACH && found < SERIES; i++) {
        ptrdiff_t index = op - block->ops + i * direction;
        const Inst *inst = index >= 0 && index < block->count ? block->ops[index].inst : NULL;
        if (!inst || isa_row(inst)->format == FORMAT_VOPC)
            return false;
        if (is_conditional_update(native, inst) && inst->src[2].code != last->src[2].code) {
            last = inst;
            found++;
        }
    }
    return found == SERIES;
}

bool selects_element(const Native *native, const Op *op)
{
    const Meaning *meaning = meaning_of(&native->rows, op);
    return meaning && meaning->row->kind == ROW_VECTOR && !(native->block->mode & MODE_GPR_INDEX) &&
           (op == native->block->ops || starts_instruction(op)) &&
           is_conditional_update(native, op->inst) &&
           (has_series(native, op, 1) || has_series(native, op, -1));
}

unsigned compile_element_select(Native *native, const Op *op)
{
    HostCode *code = &native->code;
    run_end(native, op);
    x86_immediate(code, X86_CMP | mask_width(native), slot_place(op->inst->src[2].code), 0);
    size_t jump = x86_jump(code, IF_NOT | IF_ZERO);
    unsigned count = 0, taken;
    do {
        taken = compile_op(native, op + count);
        count += taken;
    } while (taken && !starts_instruction(op + count));
    run_end(native, op + count);
    /* Only the whole instruction may be skipped. */
    if (taken)
        set_aside(native, jump);
    return count;
}
