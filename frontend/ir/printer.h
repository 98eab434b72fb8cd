/* Shared by the files that print IR. */
#ifndef FRONTEND_IR_PRINTER_H
#define FRONTEND_IR_PRINTER_H

#include "frontend/ir/internal.h"

typedef struct {
    Text *out;
    const IrFunction *function;
    /* By id: the number to print in place of a name that is missing or taken; else -1. */
    int64_t *value_numbers, *block_numbers;
} IrPrinter;

/* `function` may be NULL if only constants are printed. */
IrPrinter printer_open(Text *out, const IrFunction *function);
void printer_close(IrPrinter *p);

void print_value(IrPrinter *p, const IrValue *value);
void print_typed(IrPrinter *p, const IrValue *value);
void print_label(IrPrinter *p, const char *sigil, const IrBlock *block);
void print_inst(IrPrinter *p, const IrInst *inst);
void print_operation(IrPrinter *p, const IrValue *value); /* a constant expression */
void print_node(IrPrinter *p, const IrMetadata *node);    /* by name, if it has one */
void print_node_body(IrPrinter *p, const IrMetadata *node);
void print_attachments(IrPrinter *p, const IrAttachment *list, const char *separator);
void print_attrs(IrPrinter *p, const IrAttrs *attrs); /* with a space before each */

#endif
