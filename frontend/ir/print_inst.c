/* Prints instructions and constant expressions. */
#include "frontend/ir/printer.h"

#include <inttypes.h>
#include <string.h>

static void print_opcode(IrPrinter *p, const IrValue *value)
{
    uint32_t flags = value->flags;
    text_add(p->out, ir_op_name(value->op));
    if (value->ordering && (value->op == IR_LOAD || value->op == IR_STORE))
        text_add(p->out, " atomic");
    for (const IrFlagWord *flag = ir_flag_words; flags && flag->word; flag++) {
        if ((flags & flag->flags) == flag->flags) {
            text_printf(p->out, " %s", flag->word);
            flags &= ~flag->flags;
        }
    }
    if (value->op == IR_ICMP || value->op == IR_FCMP)
        text_printf(p->out, " %s", ir_predicate_name(value->predicate));
    if (value->op == IR_ATOMICRMW)
        text_printf(p->out, " %s", ir_rmw_name(value->rmw));
}

static void print_list(IrPrinter *p, IrValue *const *values, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        text_add(p->out, i ? ", " : "");
        print_typed(p, values[i]);
    }
}

static void print_mask(IrPrinter *p, const IrValue *shuffle)
{
    if (shuffle->type->scalable) {
        text_printf(p->out, ", <vscale x %u x i32> %s", shuffle->index_count / IR_VSCALE,
                    shuffle->indices[0] < 0 ? "poison" : "zeroinitializer");
        return;
    }
    text_printf(p->out, ", <%u x i32> ", shuffle->index_count);
    for (uint32_t i = 0; i < shuffle->index_count; i++) {
        text_add(p->out, i ? ", i32 " : "<i32 ");
        if (shuffle->indices[i] < 0)
            text_add(p->out, "poison");
        else
            text_printf(p->out, "%d", shuffle->indices[i]);
    }
    text_add_char(p->out, '>');
}

/* What follows the opcode in all the forms that give each operand's type. */
static void print_operands(IrPrinter *p, const IrValue *value)
{
    if (value->op == IR_GETELEMENTPTR || value->op == IR_LOAD) {
        ir_print_type(p->out, value->op == IR_LOAD ? value->type : value->subject_type);
        text_add(p->out, ", ");
    }
    print_list(p, value->operands, value->operand_count);
    if (ir_op_class(value->op) == IR_CLASS_CAST || value->op == IR_VA_ARG) {
        text_add(p->out, value->op == IR_VA_ARG ? ", " : " to ");
        ir_print_type(p->out, value->type);
    }
    if (value->op == IR_SHUFFLEVECTOR) {
        print_mask(p, value);
        return;
    }
    for (uint32_t i = 0; i < value->index_count; i++)
        text_printf(p->out, ", %d", value->indices[i]);
}

void print_operation(IrPrinter *p, const IrValue *value)
{
    print_opcode(p, value);
    text_add(p->out, " (");
    print_operands(p, value);
    text_add_char(p->out, ')');
}

static void print_ordering(IrPrinter *p, const IrInst *inst)
{
    if (inst->scope) {
        text_add(p->out, " syncscope(");
        ir_print_string(p->out, inst->scope, strlen(inst->scope));
        text_add_char(p->out, ')');
    }
    text_printf(p->out, " %s", ir_ordering_name(inst->ordering));
    if (inst->op == IR_CMPXCHG)
        text_printf(p->out, " %s", ir_ordering_name(inst->failure_ordering));
}

static void print_bundles(IrPrinter *p, const IrInst *inst)
{
    IrValue *const *operands = inst->operands + ir_argument_count(inst);
    for (uint32_t i = 0; i < inst->call->bundle_count; i++) {
        const IrBundle *bundle = &inst->call->bundles[i];
        text_add(p->out, i ? ", " : " [ ");
        ir_print_string(p->out, bundle->tag, strlen(bundle->tag));
        text_add_char(p->out, '(');
        print_list(p, operands, bundle->count);
        text_add(p->out, i + 1 < inst->call->bundle_count ? ")" : ") ]");
        operands += bundle->count;
    }
}

static void print_call(IrPrinter *p, const IrInst *inst)
{
    const IrCallSite *site = inst->call;
    const IrValue *callee = ir_called_value(inst);
    if (site->convention != IR_CC_C)
        text_printf(p->out, " %s", ir_convention_name(site->convention));
    print_attrs(p, &site->result);
    if (callee->type->space)
        text_printf(p->out, " addrspace(%u)", callee->type->space);
    text_add_char(p->out, ' ');
    ir_print_type(p->out, inst->subject_type->variadic ? inst->subject_type : inst->type);
    text_add_char(p->out, ' ');
    print_value(p, callee);
    text_add_char(p->out, '(');
    for (uint32_t i = 0; i < ir_argument_count(inst); i++) {
        text_add(p->out, i ? ", " : "");
        ir_print_type(p->out, inst->operands[i]->type);
        if (site->arguments)
            print_attrs(p, &site->arguments[i]);
        text_add_char(p->out, ' ');
        print_value(p, inst->operands[i]);
    }
    text_add_char(p->out, ')');
    print_attrs(p, &site->attrs);
    print_bundles(p, inst);
}

static void print_phi(IrPrinter *p, const IrInst *phi)
{
    ir_print_type(p->out, phi->type);
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        text_add(p->out, i ? ", [ " : " [ ");
        print_value(p, phi->operands[i]);
        text_add(p->out, ", ");
        print_label(p, "%", phi->blocks[i]);
        text_add(p->out, " ]");
    }
}

static void print_branch(IrPrinter *p, const IrInst *inst)
{
    for (uint32_t i = 0; i < inst->block_count; i++) {
        if (i < inst->operand_count) {
            text_add(p->out, i ? "\n    " : "");
            print_typed(p, inst->operands[i]);
        }
        text_add(p->out, inst->operand_count ? ", label " : "label ");
        print_label(p, "%", inst->blocks[i]);
        text_add(p->out, inst->op == IR_SWITCH && i == 0 ? " [" : "");
    }
    text_add(p->out, inst->op == IR_SWITCH ? "\n  ]" : "");
}

static void print_alloca(IrPrinter *p, const IrInst *inst)
{
    const IrValue *count = inst->operands[0];
    ir_print_type(p->out, inst->subject_type);
    if (count->kind != IR_VALUE_INT || count->type->bits != 32 || count->words[0] != 1) {
        text_add(p->out, ", ");
        print_typed(p, count);
    }
}

static void print_arguments(IrPrinter *p, const IrInst *inst)
{
    IrOpClass op_class = ir_op_class(inst->op);
    text_add_char(p->out, ' ');
    if (op_class == IR_CLASS_INT_BINARY || op_class == IR_CLASS_FLOAT_BINARY ||
        inst->op == IR_ICMP || inst->op == IR_FCMP) {
        print_typed(p, inst->operands[0]);
        text_add(p->out, ", ");
        print_value(p, inst->operands[1]);
    } else if (inst->op == IR_PHI) {
        print_phi(p, inst);
    } else if (inst->op == IR_BR || inst->op == IR_SWITCH) {
        print_branch(p, inst);
    } else if (inst->op == IR_ALLOCA) {
        print_alloca(p, inst);
    } else if (inst->op == IR_RET && !inst->operand_count) {
        text_add(p->out, "void");
    } else {
        print_operands(p, inst);
    }
}

void print_inst(IrPrinter *p, const IrInst *inst)
{
    if (inst->type->kind != IR_TYPE_VOID) {
        print_value(p, inst);
        text_add(p->out, " = ");
    }
    text_add(p->out, inst->flags & IR_TAIL       ? "tail "
                     : inst->flags & IR_MUSTTAIL ? "musttail "
                     : inst->flags & IR_NOTAIL   ? "notail "
                                                 : "");
    print_opcode(p, inst);
    if (inst->op == IR_CALL)
        print_call(p, inst);
    else if (inst->op != IR_FENCE && inst->op != IR_UNREACHABLE)
        print_arguments(p, inst);
    if (inst->ordering)
        print_ordering(p, inst);
    if (inst->align)
        text_printf(p->out, ", align %" PRIu64, inst->align);
    if (inst->op == IR_ALLOCA && inst->type->space)
        text_printf(p->out, ", addrspace(%u)", inst->type->space);
    print_attachments(p, inst->attachments, ", ");
}

void ir_print_inst(Text *out, const IrInst *inst)
{
    Text lines = {0};
    IrPrinter p = printer_open(&lines, inst->parent ? inst->parent->parent : NULL);
    print_inst(&p, inst);
    printer_close(&p);
    for (const char *c = lines.data; *c; c++) {
        text_add_char(out, *c == '\n' ? ' ' : *c);
        if (*c == '\n')
            c += strspn(c + 1, " ");
    }
    text_free(&lines);
}
