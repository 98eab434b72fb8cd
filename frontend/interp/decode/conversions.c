/* The conversions of floats of 8 bits and fewer, and those that round stochastically. */
#include "frontend/interp/decode/decoder.h"

enum { DWORD_BITS = 32, XF32_IGNORED_BITS = 13 };

static const Minifloat *float8_format(Decoder *d, bool is_bf8, bool is_scaled)
{
    if (!d->program->chip.has_float8 && !is_scaled)
        refuse_inst(d, "8-bit floats, whose format depends on the chip; name one that has them");
    if (is_scaled || d->program->chip.float8_is_ocp)
        return is_bf8 ? &MINIFLOAT_E5M2 : &MINIFLOAT_E4M3;
    return is_bf8 ? &MINIFLOAT_E5M2_FNUZ : &MINIFLOAT_E4M3_FNUZ;
}

Encoding encoding_of(Decoder *d, IrElement element, bool is_ocp)
{
    switch (element) {
    case IR_ELEMENT_FP8:
    case IR_ELEMENT_BF8:
        return (Encoding){.minifloat = float8_format(d, element == IR_ELEMENT_BF8, is_ocp)};
    case IR_ELEMENT_FP6: return (Encoding){.minifloat = &MINIFLOAT_E2M3};
    case IR_ELEMENT_BF6: return (Encoding){.minifloat = &MINIFLOAT_E3M2};
    case IR_ELEMENT_FP4: return (Encoding){.minifloat = &MINIFLOAT_E2M1};
    case IR_ELEMENT_F16: return (Encoding){.format = FORMAT_HALF};
    case IR_ELEMENT_BF16: return (Encoding){.format = FORMAT_BFLOAT};
    case IR_ELEMENT_XF32:
        return (Encoding){.format = FORMAT_SINGLE, .ignored = low_bits(XF32_IGNORED_BITS)};
    case IR_ELEMENT_F32: return (Encoding){.format = FORMAT_SINGLE};
    case IR_ELEMENT_F64: return (Encoding){.format = FORMAT_DOUBLE};
    default: break;
    }
    return (Encoding){.format = FORMAT_NONE};
}

/* Which of a dword's parts of that width the operand names. */
static unsigned named_part(Decoder *d, const IrInst *call, int operand, unsigned width)
{
    return immediate_operand(d, call, (uint32_t)operand) % (DWORD_BITS / width);
}

static Cells source_elements(Decoder *d, const IrInst *call, const IrConversion *conversion)
{
    unsigned width = ir_element_bits(conversion->from), count = conversion->count;
    unsigned sources = ir_conversion_sources(conversion);
    int first = ir_conversion_operand(conversion, IR_CONVERTED);
    int part = ir_conversion_operand(conversion, IR_CONVERSION_SOURCE_PART);
    BitReader readers[] = {{.cells = cells_of(d, call->operands[first])},
                           {.cells = cells_of(d, call->operands[first + (int)sources - 1])}};
    if (part >= 0)
        read_elements(d, &readers[0], named_part(d, call, part, count * width), count * width);
    CellList elements = {0};
    for (unsigned i = 0; i < count; i++)
        append_cells(d, &elements, read_elements(d, &readers[i % sources], 1, width));
    return list_cells(elements);
}

static Scalar scale_of(Decoder *d, const IrInst *call, int operand)
{
    if (operand < 0)
        return number_of(d, SCALE_BITS, SCALE_ONE);
    BitReader reader = {.cells = cells_of(d, call->operands[operand])};
    read_bits(d, &reader, format_fraction_bits(FORMAT_SINGLE));
    return cell_scalar(d, read_bits(d, &reader, SCALE_BITS));
}

static Cells placed_in_old(Decoder *d, const IrInst *call, const IrConversion *conversion,
                           Cells converted)
{
    int old = ir_conversion_operand(conversion, IR_CONVERSION_OLD);
    if (old < 0)
        return converted;
    unsigned width = conversion->count * ir_element_bits(conversion->to);
    unsigned part =
        named_part(d, call, ir_conversion_operand(conversion, IR_CONVERSION_RESULT_PART), width);
    BitReader reader = {.cells = cells_of(d, call->operands[old])};
    CellList parts = {0};
    for (unsigned i = 0; i < DWORD_BITS / width; i++) {
        Cells kept = read_elements(d, &reader, 1, width);
        append_cells(d, &parts, i == part ? converted : kept);
    }
    return list_cells(parts);
}

Cells decode_conversion(Decoder *d, const IrInst *call, const IrConversion *conversion)
{
    int scale_operand = ir_conversion_operand(conversion, IR_CONVERSION_SCALE);
    bool is_stochastic = ir_conversion_operand(conversion, IR_CONVERSION_SEED) >= 0;
    Encoding from = encoding_of(d, conversion->from, scale_operand >= 0);
    Encoding to = encoding_of(d, conversion->to, scale_operand >= 0);
    Action action = {.rule = from.minifloat  ? &RULE_FROM_MINIFLOAT
                             : !to.minifloat ? &RULE_FPTRUNC_STOCHASTIC
                             : is_stochastic ? &RULE_TO_MINIFLOAT_STOCHASTIC
                                             : &RULE_TO_MINIFLOAT,
                     .detail = from.minifloat ? from.minifloat : to.minifloat};
    Scalar scale = action.detail ? scale_of(d, call, scale_operand) : NO_SCALAR;
    Scalar shape = {.width = ir_element_bits(conversion->to), .format = to.format};
    Cells elements = source_elements(d, call, conversion);
    CellList converted = {0};
    for (uint32_t i = 0; i < elements.count; i++) {
        Scalar element = cell_scalar(d, elements.ids[i]);
        element.format = from.format;
        append_cells(d, &converted, apply_rule(d, action, shape, element, scale, NO_SCALAR).cells);
    }
    /* A program may fill a dword by parts, starting from poison. */
    BitReader reader = {.cells = placed_in_old(d, call, conversion, list_cells(converted)),
                        .flags = OP_KEEPS_PARTS};
    return read_type(d, &reader, call->type);
}
