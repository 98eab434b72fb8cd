/* Global variables and their initial values. */
#include "frontend/lower/output/output.h"

#include "frontend/ir/build.h"

enum { BYTES_PER_LINE = 16 };

typedef struct {
    const Compilation *compilation;
    Text *out;
    uint64_t written; /* bytes of the variable */
    unsigned in_line; /* bytes in a .byte line that is still open */
    const char *problem;
} Writer;

static void close_line(Writer *w)
{
    if (w->in_line)
        text_add_char(w->out, '\n');
    w->in_line = 0;
}

static void pad_to(Writer *w, uint64_t offset)
{
    if (offset > w->written) {
        close_line(w);
        text_printf(w->out, "\t.zero %llu\n", (unsigned long long)(offset - w->written));
    }
    w->written = offset;
}

static void write_byte(Writer *w, uint64_t offset, uint8_t byte)
{
    pad_to(w, offset);
    text_printf(w->out, w->in_line ? ", %u" : "\t.byte %u", byte);
    w->written++;
    if (++w->in_line == BYTES_PER_LINE)
        close_line(w);
}

/* A constant as `base`, a global or NULL, plus `*addend`; false if it has no such form. */
static bool evaluate(const IrValue *value, const IrGlobal **base, uint64_t *addend);

static bool evaluate_element_pointer(const IrValue *value, const IrGlobal **base, uint64_t *addend)
{
    const IrType *type = NULL;
    if (!evaluate(value->operands[0], base, addend))
        return false;
    for (uint32_t i = 1; i < value->operand_count; i++) {
        if (value->operands[i]->kind != IR_VALUE_INT)
            return false;
        uint64_t index = (uint64_t)ir_signed_value(value->operands[i]);
        *addend += type ? ir_member_offset(type, index) : index * value->subject_type->size;
        type = type ? ir_member_type(type, index) : value->subject_type;
    }
    return true;
}

static bool evaluate(const IrValue *value, const IrGlobal **base, uint64_t *addend)
{
    *base = NULL;
    *addend = 0;
    if (value->kind == IR_VALUE_GLOBAL) {
        *base = value->global;
        return value->type->bits == 64 && value->global->kind != IR_GLOBAL_ALIAS;
    }
    if (value->kind != IR_VALUE_EXPR)
        return ir_constant_bits(value, addend) || value->kind == IR_VALUE_ZERO ||
               ir_is_undefined(value);
    const IrValue *operand = value->operands[0];
    uint64_t more;
    switch (value->op) {
    case IR_GETELEMENTPTR: return evaluate_element_pointer(value, base, addend);
    case IR_ADD:
        if (!ir_constant_bits(value->operands[1], &more) || !evaluate(operand, base, addend))
            return false;
        *addend += more;
        return true;
    case IR_ADDRSPACECAST:
        if (operand->kind == IR_VALUE_ZERO && value->type->bits == 32) {
            *addend = value->type->space == IR_SPACE_CONSTANT_32BIT ? 0 : UINT32_MAX;
            return operand->type->bits == 64;
        }
        return operand->type->bits == value->type->bits && evaluate(operand, base, addend);
    case IR_BITCAST:
    case IR_PTRTOINT:
    case IR_INTTOPTR: return evaluate(operand, base, addend) && (!*base || value->type->bits == 64);
    default: return false;
    }
}

static void write_expression(Writer *w, const IrValue *value, uint64_t offset)
{
    const IrGlobal *base;
    uint64_t addend;
    if (value->type->store_size > sizeof addend || !evaluate(value, &base, &addend)) {
        w->problem = "an initial value that is neither a number nor an address plus one";
    } else if (base) {
        pad_to(w, offset);
        close_line(w);
        text_printf(w->out, "\t.quad %s%+lld\n", w->compilation->symbols[base->id],
                    (long long)addend);
        w->written += sizeof addend;
    } else {
        for (uint64_t i = 0; i < value->type->store_size; i++)
            write_byte(w, offset + i, (uint8_t)(addend >> 8 * i));
    }
}

static unsigned bit_of(Writer *w, const IrValue *value, uint64_t index)
{
    if (value->kind == IR_VALUE_AGGREGATE) {
        uint32_t bits = value->type->element->bits;
        return bit_of(w, value->operands[index / bits], index % bits);
    }
    if (value->kind == IR_VALUE_EXPR)
        w->problem = "an expression in a vector whose elements are not whole bytes";
    return (value->kind == IR_VALUE_INT || value->kind == IR_VALUE_FLOAT) &&
           (value->words[index / 64] >> index % 64 & 1);
}

static void write_constant(Writer *w, const IrValue *value, uint64_t offset)
{
    const IrType *type = value->type;
    if (value->kind == IR_VALUE_ZERO || ir_is_undefined(value))
        return;
    if (value->kind == IR_VALUE_EXPR || value->kind == IR_VALUE_GLOBAL) {
        write_expression(w, value, offset);
    } else if (ir_is_aggregate(type)) {
        for (uint32_t i = 0; i < value->operand_count; i++)
            write_constant(w, value->operands[i], offset + ir_member_offset(type, i));
    } else if (ir_is_vector(type) && type->element->bits % 8 == 0) {
        for (uint32_t i = 0; i < value->operand_count; i++)
            write_constant(w, value->operands[i], offset + (uint64_t)i * type->element->bits / 8);
    } else {
        for (uint64_t at = 0; at < type->bits; at += 8) {
            unsigned byte = 0;
            for (uint64_t i = at; i < MIN_OF(at + 8, type->bits); i++)
                byte |= bit_of(w, value, i) << (i - at);
            write_byte(w, offset + at / 8, (uint8_t)byte);
        }
    }
}

static bool holds_addresses(const IrValue *value)
{
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (holds_addresses(value->operands[i]))
            return true;
    return value->kind == IR_VALUE_GLOBAL;
}

static const char *section_for(const IrGlobal *global)
{
    const IrValue *value = global->initializer;
    if (global->is_constant)
        return holds_addresses(value) ? ".data.rel.ro,\"aw\",@progbits" : ".rodata,\"a\",@progbits";
    return ir_is_zero(value) || ir_is_undefined(value) ? ".bss,\"aw\",@nobits"
                                                       : ".data,\"aw\",@progbits";
}

const char *write_variable(const Compilation *compilation, const IrGlobal *global, Text *out)
{
    if (lists_constructors(global))
        return write_constructors(compilation, global, out);
    if (!global->initializer || ir_pointer_bits(global->space) != 64)
        return NULL;
    Writer w = {.compilation = compilation, .out = out};
    text_printf(out, "\n\t.section %s\n", section_for(global));
    write_symbol_start(compilation, global, ir_global_align(global), out);
    write_constant(&w, global->initializer, 0);
    pad_to(&w, global->type->size);
    close_line(&w);
    text_printf(out, "\t.size %s, %llu\n", compilation->symbols[global->id],
                (unsigned long long)global->type->size);
    return w.problem;
}
