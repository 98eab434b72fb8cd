/* Writes an instruction in LLVM's syntax. */
#include "isa/syntax/memory.h"

static void print_item(const Target *target, const Inst *inst, int item, const char *symbol,
                       Text *out)
{
    if (item == ITEM_IMMEDIATE && symbol && isa_row(inst)->immediate == IMM_BRANCH)
        text_add(out, symbol);
    else if (item == ITEM_IMMEDIATE)
        syntax_print_immediate(target, inst, out);
    else if (item == ITEM_SCALAR_OFFSET)
        syntax_print_scalar_offset(target, inst, out);
    else if (isa_operand(inst, item)->dwords)
        syntax_print_operand(target, inst, item, symbol, out);
    else
        text_add(out, "off");
}

void isa_print_symbolic(const Target *target, const Inst *inst, const char *symbol, Text *out)
{
    if (inst->op == OP_v_dual) {
        syntax_print_dual(target, inst, symbol, out);
        return;
    }
    ItemOrder order = item_order(target, inst);
    if (isa_row(inst)->immediate == IMM_OPTIONAL && !inst->imm)
        order.count = 0;
    syntax_print_mnemonic(target, inst, out);
    for (unsigned i = 0; i < order.count; i++) {
        text_add(out, i == 0 || (i == 1 && inst->op == OP_exp) ? " " : ", ");
        print_item(target, inst, order.items[i], symbol, out);
    }
    syntax_print_modifiers(target, inst, out);
}

void isa_print(const Target *target, const Inst *inst, Text *out)
{
    isa_print_symbolic(target, inst, NULL, out);
}
