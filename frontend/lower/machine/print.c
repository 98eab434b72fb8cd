/* Machine code as --print-after shows it. */
#include "frontend/lower/machine/machine.h"

void machine_print_val(const MFunction *function, Val value, Text *out)
{
    switch (value.kind) {
    case VAL_CONSTANT: text_printf(out, value.number < 10 ? "%u" : "0x%x", value.number); break;
    case VAL_SGPR: text_printf(out, "%%s%u", value.number); break;
    case VAL_VGPR: text_printf(out, "%%v%u", value.number); break;
    case VAL_REGISTER: isa_print_register(function->target, value.number, 1, out); break;
    case VAL_WHOLE_WAVE: text_printf(out, "%%whole%u", value.number); break;
    default: text_add(out, "undef");
    }
}

static void print_operands(const MFunction *function, const Vals *parts, const Operand *operands,
                           unsigned count, Text *out)
{
    const char *separator = " ";
    for (unsigned i = 0; i < count; i++) {
        if (!parts[i].count)
            continue;
        bool several = parts[i].count > 1;
        text_printf(out, "%s%s%s%s", separator, operands[i].neg ? "-" : "",
                    operands[i].abs ? "|" : "", several ? "[" : "");
        for (uint32_t k = 0; k < parts[i].count; k++) {
            text_add(out, k ? " " : "");
            machine_print_val(function, parts[i].at[k], out);
        }
        text_printf(out, "%s%s", several ? "]" : "", operands[i].abs ? "|" : "");
        separator = ", ";
    }
}

void machine_print_inst(const MFunction *function, const MInst *inst, Text *out)
{
    static const char *const pseudo_names[] = {[M_PHI] = "phi",
                                               [M_ENTRY] = "entry",
                                               [M_CALL] = "call",
                                               [M_RETURN] = "return",
                                               [M_ADDRESS] = "address",
                                               [M_OPEN_STACK] = "open_stack",
                                               [M_READ_INDEXED] = "read_indexed",
                                               [M_WRITE_INDEXED] = "write_indexed",
                                               [M_SPILL] = "spill",
                                               [M_RELOAD] = "reload"};
    print_operands(function, inst->dst, inst->inst.dst, MAX_DSTS, out);
    text_printf(out, "%s %s", inst->dst[0].count || inst->dst[1].count ? " =" : "",
                inst->kind == M_REAL ? isa_row(&inst->inst)->name : pseudo_names[inst->kind]);
    print_operands(function, inst->src, inst->inst.src, MAX_SRCS, out);
    if (inst->symbol)
        text_printf(out, " %s", inst->symbol);
    if (inst->inst.imm)
        text_printf(out, " imm:0x%x", (unsigned)inst->inst.imm);
    if (inst->inst.offset)
        text_printf(out, " offset:%lld", (long long)inst->inst.offset);
    if (inst->inst.offset0 || inst->inst.offset1)
        text_printf(out, " offset0:%u offset1:%u", inst->inst.offset0, inst->inst.offset1);
}

static void print_branch(const MFunction *function, const MBlock *block, Text *out)
{
    if (block->branch == BRANCH_NONE)
        return;
    if (block->branch == BRANCH_LANES) {
        Val mask[] = {block->branch_mask.lo, block->branch_mask.hi};
        text_add(out, "    branch lanes");
        print_operands(function, &(Vals){mask, target_mask_dwords(function->target)}, &(Operand){0},
                       1, out);
    } else {
        text_printf(out, "    %s",
                    block->branch == BRANCH_SCALAR ? isa_rows[block->branch_op].name : "branch");
    }
    for (uint32_t i = 0; i < block->succ_count; i++)
        text_printf(out, "%s bb%u", i ? " else" : "", block->succs[i]->index);
    text_add_char(out, '\n');
}

void machine_print(const MFunction *function, Text *out)
{
    FOR_EACH_MBLOCK(block, function) {
        text_printf(out, "bb%u:", block->index);
        for (size_t i = 0; i < block->preds.count; i++)
            text_printf(out, "%s bb%u", i ? "," : " ; from", block->preds.items[i]->index);
        text_add_char(out, '\n');
        FOR_EACH_MINST(inst, block) {
            text_add(out, "   ");
            machine_print_inst(function, inst, out);
            text_add_char(out, '\n');
        }
        print_branch(function, block, out);
    }
}
