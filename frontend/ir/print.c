/* Prints functions and modules. */
#include "frontend/ir/printer.h"

#include <inttypes.h>
#include <string.h>

static void print_quoted(Text *out, const char *before, const char *text, const char *after)
{
    if (!text)
        return;
    text_add(out, before);
    ir_print_string(out, text, strlen(text));
    text_add(out, after);
}

static void print_word(Text *out, const char *word)
{
    if (word)
        text_printf(out, " %s", word);
}

static void print_linkage(Text *out, const IrGlobal *global)
{
    print_word(out, global->linkage);
    if (global->qualifiers && *global->qualifiers)
        text_printf(out, " %.*s", (int)strlen(global->qualifiers) - 1, global->qualifiers);
}

static void print_placement(Text *out, const IrGlobal *global, const char *separator)
{
    if (global->section) {
        text_add(out, separator);
        print_quoted(out, "section ", global->section, "");
    }
    if (global->properties)
        text_printf(out, "%s%s", separator, global->properties);
    if (global->comdat) {
        text_add(out, separator);
        ir_print_name(out, "comdat($", global->comdat);
        text_add_char(out, ')');
    }
    if (global->align)
        text_printf(out, "%salign %" PRIu64, separator, global->align);
}

static void print_header(IrPrinter *p, const IrFunction *function)
{
    const IrGlobal *global = function->global;
    text_add(p->out, function->first ? "define" : "declare");
    if (!function->first)
        print_attachments(p, global->attachments, " ");
    print_linkage(p->out, global);
    if (function->convention != IR_CC_C)
        print_word(p->out, ir_convention_name(function->convention));
    print_attrs(p, &function->result_attrs);
    text_add_char(p->out, ' ');
    ir_print_type(p->out, function->type->element);
    ir_print_name(p->out, " @", function->name);
    text_add_char(p->out, '(');
    for (uint32_t i = 0; i < function->argument_count; i++) {
        text_add(p->out, i ? ", " : "");
        ir_print_type(p->out, function->arguments[i]->type);
        print_attrs(p, &function->argument_attrs[i]);
        if (function->first) {
            text_add_char(p->out, ' ');
            print_value(p, function->arguments[i]);
        }
    }
    text_add(p->out, !function->type->variadic  ? ")"
                     : function->argument_count ? ", ...)"
                                                : "...)");
    print_word(p->out, global->unnamed_addr);
    if (global->space)
        text_printf(p->out, " addrspace(%u)", global->space);
    print_attrs(p, &function->attrs);
    print_placement(p->out, global, " ");
    if (function->first)
        print_attachments(p, global->attachments, " ");
}

void ir_print_function(Text *out, const IrFunction *function)
{
    IrPrinter p = printer_open(out, function);
    print_header(&p, function);
    text_add(out, function->first ? " {\n" : "\n");
    FOR_EACH_BLOCK(block, function) {
        if (block->previous || block->name) {
            print_label(&p, block->previous ? "\n" : "", block);
            text_add(out, ":\n");
        }
        FOR_EACH_INST(inst, block) {
            text_add(out, "  ");
            print_inst(&p, inst);
            text_add_char(out, '\n');
        }
    }
    text_add(out, function->first ? "}\n" : "");
    printer_close(&p);
}

static void print_variable(IrPrinter *p, const IrGlobal *global)
{
    bool is_alias = global->kind == IR_GLOBAL_ALIAS && global->initializer;
    ir_print_name(p->out, "@", global->name);
    text_add(p->out, global->initializer || global->linkage ? " =" : " = external");
    print_linkage(p->out, global);
    print_word(p->out, global->unnamed_addr);
    if (global->space && !is_alias)
        text_printf(p->out, " addrspace(%u)", global->space);
    text_add(p->out, global->externally_initialized ? " externally_initialized" : "");
    text_add(p->out, is_alias ? " alias " : global->is_constant ? " constant " : " global ");
    ir_print_type(p->out, global->type);
    if (global->initializer) {
        text_add(p->out, is_alias ? ", " : " ");
        /* LLVM takes no type before these expressions in an alias. */
        IrOp op = global->initializer->op;
        if (is_alias && op != IR_BITCAST && op != IR_GETELEMENTPTR && op != IR_ADDRSPACECAST &&
            op != IR_INTTOPTR)
            print_typed(p, global->initializer);
        else
            print_value(p, global->initializer);
    }
    print_placement(p->out, global, ", ");
    print_attachments(p, global->attachments, ", ");
    print_attrs(p, &global->attrs);
    text_add_char(p->out, '\n');
}

static void print_named_type(Text *out, const IrType *type)
{
    IrType body = *type;
    body.name = NULL;
    ir_print_type(out, type);
    text_add(out, " = type ");
    if (type->opaque)
        text_add(out, "opaque");
    else
        ir_print_type(out, &body);
    text_add_char(out, '\n');
}

void ir_print_module(Text *out, const IrModule *module)
{
    IrPrinter p = printer_open(out, NULL);
    size_t start = out->length;
    print_quoted(out, "source_filename = ", module->source_filename, "\n");
    print_quoted(out, "target datalayout = ", module->data_layout, "\n");
    print_quoted(out, "target triple = ", module->triple, "\n");
    FOR_EACH(directive, &module->directives)
        text_printf(out, "%s\n", *directive);
    FOR_EACH(type, &module->types)
        if ((*type)->kind == IR_TYPE_STRUCT && (*type)->name)
            print_named_type(out, *type);
    FOR_EACH(global, &module->globals)
        if (!(*global)->function)
            print_variable(&p, *global);
    FOR_EACH(function, &module->functions) {
        if ((*function)->implicit)
            continue;
        text_add(out, out->length > start ? "\n" : "");
        ir_print_function(out, *function);
    }
    text_add(out, module->metadata.count ? "\n" : "");
    FOR_EACH(node, &module->metadata) {
        text_printf(out, "!%s = ", (*node)->name);
        print_node_body(&p, *node);
        text_add_char(out, '\n');
    }
}
