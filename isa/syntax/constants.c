/* Inline constants and literals. */
#include "isa/syntax/grammar.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A constant as it was written. */
typedef struct {
    const char *at;
    bool is_float, forced; /* lit(...) forces a literal */
    double real;
    ExprValue integer;
} Constant;

static bool fits(int64_t value, unsigned bits)
{
    return bits == 64 || (value >= -(INT64_C(1) << (bits - 1)) && value < INT64_C(1) << bits);
}

/* Takes a float such as 1.0, -.5, 1e3 or 0x1.8p1; but not 1, 0x1e or the label 1f. */
static bool accept_float(Cursor *cursor, double *value)
{
    char text[96] = {0}, *end;
    cursor_peek(cursor);
    memcpy(text, cursor->at, MIN_OF(sizeof text - 1, (size_t)(cursor->end - cursor->at)));
    char *digits = text + (text[0] == '-');
    digits += strspn(digits, " \t");
    if (!isdigit((unsigned char)digits[digits[0] == '.']))
        return false;
    *value = strtod(digits, &end);
    *end = '\0';
    if (!strpbrk(digits, tolower((unsigned char)digits[1]) == 'x' ? "pP" : ".eE"))
        return false;
    *value = text[0] == '-' ? -*value : *value;
    cursor->at += end - text;
    return true;
}

/* Rounds to nearest; false if the value overflows, or is inexact below the normal range. */
static bool narrow_float(double value, int width, int fraction, uint64_t *bits)
{
    int bias = (1 << (width - fraction - 2)) - 1, exponent = 0;
    if (!isfinite(value))
        return false;
    frexp(value, &exponent);
    exponent = value == 0 ? 1 - bias : MAX_OF(exponent - 1, 1 - bias);
    double scaled = ldexp(fabs(value), fraction - exponent), rounded = nearbyint(scaled);
    uint64_t magnitude = ((uint64_t)(exponent + bias - 1) << fraction) + (uint64_t)rounded;
    *bits = magnitude | (uint64_t)(signbit(value) != 0) << (width - 1);
    return magnitude >> fraction <= 2 * (uint64_t)bias &&
           (magnitude >> fraction || scaled == rounded);
}

static bool constant_to_bits(Parser *p, const Constant *constant, OperandType type, uint64_t *bits)
{
    bool wide = type_has_wide_constants(type);
    if (constant->is_float && wide) {
        memcpy(bits, &constant->real, sizeof *bits);
        return true;
    }
    if (constant->is_float) {
        /* 16-bit integer instructions are given the f32 pattern. */
        bool is_bf16 = type == TYPE_BF16 || type == TYPE_V2BF16;
        int width = type == TYPE_F16 || type == TYPE_V2F16 || is_bf16 ? 16 : 32;
        int fraction = is_bf16 ? 7 : width == 16 ? 10 : 23;
        bool in_range = type != TYPE_B16 || narrow_float(constant->real, 16, 10, bits);
        /* The inline 1 / (2 pi) is cut short in bf16, not rounded. */
        if (is_bf16 && constant->real == 0.15915494) {
            *bits = constant_bits(CODE_INV_2PI, type, 0);
            return true;
        }
        return (in_range && narrow_float(constant->real, width, fraction, bits)) ||
               cursor_fail(p->cursor, constant->at, "this value is out of the range of f%d",
                           in_range ? width : 16);
    }
    unsigned width = wide ? 64 : type_has_16_bits(type) && !constant->forced ? 16 : 32;
    *bits = (uint64_t)constant->integer.number;
    return fits(constant->integer.number, width) ||
           cursor_fail(p->cursor, constant->at, "this value does not fit in %u bits", width);
}

static bool use_literal(Parser *p, const Constant *constant, Operand *operand, uint32_t literal)
{
    void *symbolic = constant->integer.symbolic;
    if (p->has_literal && (p->inst->literal != literal || symbolic || p->parsed->fixup))
        return cursor_fail(p->cursor, constant->at, "an instruction can have only one literal");
    p->has_literal = true;
    p->inst->literal = literal;
    operand->code = CODE_LITERAL;
    if (symbolic) {
        p->parsed->fixup = FIXUP_LITERAL;
        p->parsed->symbolic = symbolic;
        p->parsed->symbolic_at = constant->at;
    }
    return true;
}

/* The short forms have no abs or neg, so there they are applied to the constant itself. */
static void fold_sign(Operand *operand, const Constant *constant, uint64_t *bits)
{
    bool high_dword = operand->type == TYPE_F64 && !constant->is_float && fits((int64_t)*bits, 32);
    unsigned width = type_has_16_bits(operand->type) ? 16 : high_dword ? 32 : 32 * operand->dwords;
    uint64_t sign = UINT64_C(1) << (width - 1);
    *bits &= low_bits(width);
    *bits = (operand->abs ? *bits & ~sign : *bits) ^ (operand->neg ? sign : 0);
    operand->abs = operand->neg = false;
}

static bool place_wide_literal(Parser *p, const Constant *constant, Operand *operand, uint64_t bits)
{
    if (!constant->is_float && !fits((int64_t)bits, 32))
        return cursor_fail(p->cursor, constant->at, "a literal has only 32 bits");
    if (constant->is_float && operand->type != TYPE_F64)
        return cursor_fail(p->cursor, constant->at, "a 64-bit integer cannot be a float literal");
    if (constant->is_float && (uint32_t)bits) {
        p->parsed->warning = "an f64 literal keeps only its high 32 bits";
        p->parsed->warning_at = constant->at;
    }
    uint32_t literal = (uint32_t)(constant->is_float ? bits >> 32 : bits);
    if (operand->type == TYPE_F64 && !constant->forced)
        operand->code = (uint16_t)constant_code(p->target, TYPE_F64, (uint64_t)literal << 32);
    return operand->code != CODE_LITERAL || use_literal(p, constant, operand, literal);
}

/* The type by which LLVM finds an inline constant for an integer, where that is not the operand's.
 */
static OperandType integer_type(const Target *target, const Inst *inst, int index)
{
    OperandType type = isa_operand(inst, index)->type;
    Format format = isa_row(inst)->format;
    if (type == TYPE_F16 && (format == FORMAT_SOP1 || format == FORMAT_SOPC))
        return format == FORMAT_SOP1 ? TYPE_B32 : TYPE_B16;
    return format == FORMAT_VOPC && type == TYPE_B32 && is_half_operand(target, inst, index)
               ? TYPE_B16
               : type;
}

/* As constant_code(), for bits that were written as an integer. */
static unsigned integer_code(const Target *target, const Inst *inst, OperandType type,
                             uint64_t bits)
{
    if (inst->op != OP_v_pk_fmac_f16 || !target_has(target, FEATURE_PACKED_INLINE_SPLAT))
        return constant_code(target, type, bits);
    unsigned code = constant_code(target, type, bits);
    if (code <= CODE_INT_LAST)
        return code;
    code = constant_code(target, type, (uint16_t)bits);
    return code > CODE_INT_LAST && (uint16_t)bits == (uint16_t)(bits >> 16) ? code : CODE_LITERAL;
}

static bool place_constant(Parser *p, int index, Constant *constant)
{
    Operand *operand = operand_at(p->inst, index);
    OperandType type = constant->is_float ? operand->type : integer_type(p->target, p->inst, index);
    uint64_t bits = 0;
    if (constant->integer.symbolic)
        return use_literal(p, constant, operand, 0);
    if (!constant_to_bits(p, constant, type, &bits))
        return false;
    if ((operand->abs || operand->neg) &&
        (type_is_float(type) || p->inst->op == OP_v_cndmask_b32) && p->inst->form == FORM_PLAIN &&
        !takes_float_modifiers(p->target, p->inst, (unsigned)(index - MAX_DSTS)))
        fold_sign(operand, constant, &bits);
    operand->code = CODE_LITERAL;
    if (!constant->forced && index != constant_operand(p->inst->op))
        operand->code =
            (uint16_t)(constant->is_float
                           ? constant_code(p->target, type == TYPE_B16 ? TYPE_B32 : type, bits)
                           : integer_code(p->target, p->inst, type, bits));
    if (operand->code != CODE_LITERAL)
        return true;
    if (type_has_wide_constants(type))
        return place_wide_literal(p, constant, operand, bits);
    return use_literal(p, constant, operand,
                       type_has_16_bits(type) && type != TYPE_B16 && !constant->forced
                           ? (uint16_t)bits
                           : (uint32_t)bits);
}

bool syntax_parse_constant(Parser *p, int index, bool between_bars)
{
    Cursor *cursor = p->cursor;
    Constant constant = {.forced = syntax_accept_call(cursor, "lit")};
    cursor_peek(cursor);
    constant.at = cursor->at;
    constant.is_float = accept_float(cursor, &constant.real);
    if (!constant.is_float &&
        !syntax_parse_expression(p->syntax, cursor, between_bars, &constant.integer))
        return false;
    if (constant.forced && !cursor_expect(cursor, ')'))
        return false;
    return place_constant(p, index, &constant);
}

static void print_inline(unsigned code, OperandType type, Text *out)
{
    static const char *const floats[] = {"0.5",  "-0.5", "1.0",  "-1.0",      "2.0",
                                         "-2.0", "4.0",  "-4.0", "0.15915494"};
    if (code <= CODE_INT_LAST)
        text_printf(out, "%d", (int32_t)constant_bits(code, TYPE_B32, 0));
    else if (code == CODE_INV_2PI && type_has_wide_constants(type))
        text_add(out, "0.15915494309189532");
    else
        text_add(out, floats[code - CODE_FLOAT_FIRST]);
}

/* Where the bare number would assemble to other bytes, it is wrapped in lit(). */
static void print_literal(const Target *target, const Inst *inst, int index, Text *out)
{
    OperandType type = integer_type(target, inst, index);
    uint32_t literal = inst->literal;
    uint64_t bits = type == TYPE_F64 ? (uint64_t)literal << 32 : literal;
    bool has_inline = integer_code(target, inst, type, bits) != CODE_LITERAL ||
                      integer_code(target, inst, type, literal) != CODE_LITERAL;
    bool too_wide = type_has_16_bits(type) && literal > UINT16_MAX;
    if (inst->op == OP_s_setreg_imm32_b32 && constant_code(target, type, bits) <= CODE_INT_LAST)
        text_printf(out, "%d", (int32_t)literal);
    else if (type == TYPE_B16 && !has_inline && too_wide && (int32_t)literal == (int16_t)literal)
        text_printf(out, "%d", (int32_t)literal);
    else if (too_wide || (has_inline && index != constant_operand(inst->op)))
        text_printf(out, "lit(0x%x)", literal);
    else
        text_printf(out, "0x%x", literal);
}

void syntax_print_constant(const Target *target, const Inst *inst, int index, Text *out)
{
    const Operand *operand = isa_operand(inst, index);
    if (operand->code == CODE_LITERAL)
        print_literal(target, inst, index, out);
    else
        print_inline(operand->code, operand->type, out);
}
