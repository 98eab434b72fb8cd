/* Prints names, constants and metadata. */
#include "frontend/ir/printer.h"

#include <ctype.h>
#include <gmp.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

void ir_print_string(Text *out, const char *bytes, size_t length)
{
    text_add_char(out, '"');
    for (size_t i = 0; i < length; i++) {
        unsigned char byte = (unsigned char)bytes[i];
        if (byte < ' ' || byte > '~' || byte == '"' || byte == '\\')
            text_printf(out, "\\%02X", byte);
        else
            text_add_char(out, (char)byte);
    }
    text_add_char(out, '"');
}

void ir_print_name(Text *out, const char *sigil, const char *name)
{
    bool plain = *name && !isdigit((unsigned char)*name);
    for (const char *c = name; *c && plain; c++)
        plain = (isascii(*c) && isalnum(*c)) || *c == '.' || *c == '_' || *c == '-';
    text_add(out, sigil);
    if (plain)
        text_add(out, name);
    else
        ir_print_string(out, name, strlen(name));
}

typedef struct {
    NameMap taken;
    int64_t next;
} Numbering;

static int64_t number_for(Numbering *numbering, const char *name)
{
    if (!name || name_map_get(&numbering->taken, name, strlen(name)))
        return numbering->next++;
    name_map_put(&numbering->taken, name, strlen(name), numbering);
    return -1;
}

IrPrinter printer_open(Text *out, const IrFunction *function)
{
    IrPrinter p = {.out = out, .function = function};
    if (!function)
        return p;
    Numbering numbering = {0};
    p.value_numbers = HEAP_NEW(int64_t, function->value_count + 1);
    p.block_numbers = HEAP_NEW(int64_t, function->block_count + 1);
    for (uint32_t i = 0; i < function->argument_count; i++)
        p.value_numbers[i] = number_for(&numbering, function->arguments[i]->name);
    FOR_EACH_BLOCK(block, function) {
        p.block_numbers[block->id] = number_for(&numbering, block->name);
        FOR_EACH_INST(inst, block)
            if (inst->type->kind != IR_TYPE_VOID)
                p.value_numbers[inst->id] = number_for(&numbering, inst->name);
    }
    name_map_free(&numbering.taken);
    return p;
}

void printer_close(IrPrinter *p)
{
    free(p->value_numbers);
    free(p->block_numbers);
}

static void print_local(IrPrinter *p, const char *sigil, const char *name, int64_t number)
{
    if (number < 0)
        ir_print_name(p->out, sigil, name);
    else
        text_printf(p->out, "%s%" PRId64, sigil, number);
}

void print_label(IrPrinter *p, const char *sigil, const IrBlock *block)
{
    if (p->function && block->parent == p->function)
        print_local(p, sigil, block->name, p->block_numbers[block->id]);
    else
        text_add(p->out, "<erased>");
}

static void print_integer(Text *out, const IrValue *value)
{
    uint32_t bits = value->type->bits;
    if (bits == 1) {
        text_add(out, value->words[0] ? "true" : "false");
        return;
    }
    if (bits <= 64) {
        text_printf(out, "%" PRId64, ir_signed_value(value));
        return;
    }
    mpz_t number;
    mpz_init(number);
    mpz_import(number, divide_up(bits, 64), -1, sizeof *value->words, 0, 0, value->words);
    if (mpz_tstbit(number, bits - 1))
        mpz_cdiv_r_2exp(number, number, bits);
    char *digits = HEAP_NEW(char, mpz_sizeinbase(number, 10) + 2);
    text_add(out, mpz_get_str(digits, 10, number));
    free(digits);
    mpz_clear(number);
}

static void print_float(Text *out, const IrValue *value)
{
    const IrType *type = value->type;
    uint64_t bits = value->words[0];
    if (type->bits == 16) {
        text_printf(out, "0x%c%04" PRIX64, type->kind == IR_TYPE_HALF ? 'H' : 'R', bits);
        return;
    }
    double real = ir_real_value(type, bits);
    char decimal[32];
    snprintf(decimal, sizeof decimal, "%.6e", real);
    if (isfinite(real) && strtod(decimal, NULL) == real && strchr(decimal, '.')) {
        text_add(out, decimal);
        return;
    }
    if (type->kind == IR_TYPE_FLOAT && isnan(real))
        bits = bits >> 31 << 63 | UINT64_C(0x7ff) << 52 | (bits & low_bits(23)) << 29;
    else if (type->kind == IR_TYPE_FLOAT)
        memcpy(&bits, &real, sizeof bits);
    text_printf(out, "0x%016" PRIX64, bits);
}

static bool print_as_string(Text *out, const IrValue *value)
{
    const IrType *type = value->type;
    if (type->kind != IR_TYPE_ARRAY || type->element->bits != 8)
        return false;
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (value->operands[i]->kind != IR_VALUE_INT)
            return false;
    char *bytes = HEAP_NEW(char, value->operand_count);
    for (uint32_t i = 0; i < value->operand_count; i++)
        bytes[i] = (char)value->operands[i]->words[0];
    text_add_char(out, 'c');
    ir_print_string(out, bytes, value->operand_count);
    free(bytes);
    return true;
}

static void print_aggregate(IrPrinter *p, const IrValue *value)
{
    const IrType *type = value->type;
    if (print_as_string(p->out, value))
        return;
    if (ir_is_vector(type) && type->scalable) {
        text_add(p->out, "splat (");
        print_typed(p, value->operands[0]);
        text_add_char(p->out, ')');
        return;
    }
    bool is_array = type->kind == IR_TYPE_ARRAY;
    text_add(p->out, ir_is_vector(type) ? "<" : is_array ? "[" : type->packed ? "<{ " : "{ ");
    for (uint32_t i = 0; i < value->operand_count; i++) {
        text_add(p->out, i ? ", " : "");
        print_typed(p, value->operands[i]);
    }
    text_add(p->out, ir_is_vector(type) ? ">" : is_array ? "]" : type->packed ? " }>" : " }");
}

static void print_assembly(Text *out, const IrAsm *assembly)
{
    text_printf(out, "asm %s%s", assembly->side_effects ? "sideeffect " : "",
                assembly->align_stack ? "alignstack " : "");
    ir_print_string(out, assembly->text, strlen(assembly->text));
    text_add(out, ", ");
    ir_print_string(out, assembly->constraints, strlen(assembly->constraints));
}

void print_value(IrPrinter *p, const IrValue *value)
{
    while (value->replacement)
        value = value->replacement;
    switch (value->kind) {
    case IR_VALUE_INST:
    case IR_VALUE_ARGUMENT:
        if (value->kind == IR_VALUE_INST && !value->parent)
            text_add(p->out, "<erased>");
        else if (p->function && value->id < p->function->value_count)
            print_local(p, "%", value->name, p->value_numbers[value->id]);
        else
            print_local(p, "%", value->name, value->name ? -1 : (int64_t)value->id);
        break;
    case IR_VALUE_INT: print_integer(p->out, value); break;
    case IR_VALUE_FLOAT: print_float(p->out, value); break;
    case IR_VALUE_ZERO:
        text_add(p->out, ir_is_pointer(value->type)           ? "null"
                         : value->type->kind == IR_TYPE_TOKEN ? "none"
                                                              : "zeroinitializer");
        break;
    case IR_VALUE_UNDEF: text_add(p->out, "undef"); break;
    case IR_VALUE_POISON: text_add(p->out, "poison"); break;
    case IR_VALUE_AGGREGATE: print_aggregate(p, value); break;
    case IR_VALUE_EXPR: print_operation(p, value); break;
    case IR_VALUE_GLOBAL: ir_print_name(p->out, "@", value->global->name); break;
    case IR_VALUE_ASM: print_assembly(p->out, value->assembly); break;
    case IR_VALUE_METADATA: print_node(p, value->metadata); break;
    }
}

void print_typed(IrPrinter *p, const IrValue *value)
{
    ir_print_type(p->out, value->type);
    text_add_char(p->out, ' ');
    print_value(p, value);
}

void ir_print_value(Text *out, const IrValue *value)
{
    IrPrinter p = printer_open(out, value->parent ? value->parent->parent : NULL);
    print_value(&p, value);
    printer_close(&p);
}

static bool is_gone(const IrValue *value)
{
    if (!value)
        return true;
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (is_gone(value->operands[i]))
            return true;
    return false;
}

void print_node_body(IrPrinter *p, const IrMetadata *node)
{
    text_add(p->out, node->distinct ? "distinct " : "");
    switch (node->kind) {
    case IR_MD_TUPLE:
        text_add(p->out, "!{");
        for (size_t i = 0; i < node->count; i++) {
            text_add(p->out, i ? ", " : "");
            print_node(p, node->items[i]);
        }
        text_add_char(p->out, '}');
        break;
    case IR_MD_STRING:
        text_add_char(p->out, '!');
        ir_print_string(p->out, node->text, strlen(node->text));
        break;
    case IR_MD_VALUE: print_typed(p, node->value); break;
    case IR_MD_SPECIAL: text_add(p->out, node->text); break;
    }
}

void print_node(IrPrinter *p, const IrMetadata *node)
{
    if (!node || (node->kind == IR_MD_VALUE && is_gone(node->value)))
        text_add(p->out, "null");
    else if (node->name)
        text_printf(p->out, "!%s", node->name);
    else
        print_node_body(p, node);
}

void print_attachments(IrPrinter *p, const IrAttachment *list, const char *separator)
{
    for (; list; list = list->next) {
        text_printf(p->out, "%s!%s ", separator, list->name);
        print_node(p, list->node);
    }
}

void print_attrs(IrPrinter *p, const IrAttrs *attrs)
{
    for (size_t i = 0; i < attrs->count; i++) {
        text_add_char(p->out, ' ');
        text_add(p->out, attrs->items[i].text);
    }
}
