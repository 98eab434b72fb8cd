#include "sim/memory/format.h"

#include "sim/memory/small_float.h"

#include <math.h>

enum { COMPONENTS = 4, SELECT_ONE = 1, SELECT_FIRST = 4, F32_ONE = 0x3f800000 };
enum { UNORM, SNORM, USCALED, SSCALED, UINT, SINT, SNORM_OGL, FLOAT };

/* Each data format's bits per component, from the lowest. */
static const uint8_t component_bits[16][COMPONENTS] = {
    [1] = {8},
    [2] = {16},
    [3] = {8, 8},
    [4] = {32},
    [5] = {16, 16},
    [6] = {11, 11, 10},
    [7] = {10, 11, 11},
    [8] = {2, 10, 10, 10},
    [9] = {10, 10, 10, 2},
    [10] = {8, 8, 8, 8},
    [11] = {32, 32},
    [12] = {16, 16, 16, 16},
    [13] = {32, 32, 32},
    [14] = {32, 32, 32, 32},
};

BufferFormat typed_format(unsigned data, unsigned number)
{
    BufferFormat format = {data, number, 0};
    for (unsigned i = 0; i < COMPONENTS && component_bits[data][i]; i++)
        format.selects |= (SELECT_FIRST + i) << 3 * i;
    return format;
}

static unsigned select_of(BufferFormat format, unsigned component)
{
    return format.selects >> 3 * component & 7;
}

unsigned format_bytes(BufferFormat format)
{
    const uint8_t *bits = component_bits[format.data];
    return (unsigned)(bits[0] + bits[1] + bits[2] + bits[3]) / 8;
}

static bool is_integer(BufferFormat format)
{
    return format.number == UINT || format.number == SINT;
}

/* Floats of 10 and 11 bits have a five-bit exponent and no sign. */
static FloatLayout layout_of(unsigned bits)
{
    return bits >= 16 ? LAYOUT_F16 : (FloatLayout){5, bits > 5 ? bits - 5 : 1};
}

static int64_t sign_extend(uint32_t field, unsigned bits)
{
    int64_t sign = INT64_C(1) << (bits - 1);
    return (field ^ sign) - sign;
}

static uint32_t decode(unsigned number, uint32_t field, unsigned bits)
{
    double top = (double)low_bits(bits), as_signed = (double)sign_extend(field, bits), value;
    switch (number) {
    case UINT: return field;
    case SINT: return (uint32_t)sign_extend(field, bits);
    case UNORM: value = field / top; break;
    case SNORM: value = fmax(as_signed / (double)low_bits(bits - 1), -1); break;
    case SNORM_OGL: value = (2 * as_signed + 1) / top; break;
    case USCALED: value = field; break;
    case SSCALED: value = as_signed; break;
    default:
        if (bits == 32)
            return field;
        value = small_float_value(layout_of(bits), field);
    }
    return small_float_bits(LAYOUT_F32, value);
}

/* Rounds and saturates; NaN gives 0. */
static uint32_t quantise(double value, double lowest, double highest)
{
    return isnan(value) ? 0
                        : (uint32_t)(int64_t)round_half_even(fmin(fmax(value, lowest), highest));
}

static uint32_t encode(unsigned number, uint32_t word, unsigned bits)
{
    double value = small_float_value(LAYOUT_F32, word);
    double top = (double)low_bits(bits), signed_top = (double)low_bits(bits - 1);
    switch (number) {
    case UINT: return quantise(word, 0, top);
    case SINT: return quantise((int32_t)word, -signed_top - 1, signed_top);
    case UNORM: return quantise(value * top, 0, top);
    case SNORM:
    case SNORM_OGL: return quantise(value * signed_top, -signed_top, signed_top);
    case USCALED: return quantise(value, 0, top);
    case SSCALED: return quantise(value, -signed_top - 1, signed_top);
    default:
        if (bits == 32)
            return word;
        return bits < 16 && value <= 0 ? 0 : small_float_bits(layout_of(bits), value);
    }
}

/* Where a component is in the data registers, counted in halves of a register. */
static unsigned half_of(const MemoryPlan *plan, unsigned component)
{
    bool packed = isa_is(plan->inst, D16) && !target_has(plan->target, FEATURE_UNPACKED_D16);
    return (packed ? component : 2 * component) + plan->shift / 16;
}

static uint32_t read_component(Transfer *transfer, BufferFormat format, unsigned component,
                               uint64_t lane)
{
    const MemoryPlan *plan = transfer->plan;
    unsigned half = half_of(plan, component);
    uint32_t word = operand_vgprs(transfer->wave, plan->inst->src[SRC_DATA])[half / 2].u32[lane];
    if (!isa_is(plan->inst, D16))
        return word;
    uint32_t narrow = word >> 16 * (half % 2) & 0xffff;
    if (is_integer(format))
        return decode(format.number, narrow, 16);
    return decode(FLOAT, narrow, 16);
}

/* A store undoes dst_sel: a field comes from the first component that a load would put it in. */
static unsigned stored_component(BufferFormat format, unsigned field)
{
    unsigned component = 0;
    while (component < COMPONENTS && select_of(format, component) != SELECT_FIRST + field)
        component++;
    return component;
}

void format_stage_store(Transfer *transfer, BufferFormat format)
{
    const uint8_t *bits = component_bits[format.data];
    FOR_EACH_BIT(lane, transfer->exec) {
        uint32_t element[COMPONENTS] = {0};
        for (unsigned i = 0, at = 0; i < COMPONENTS && bits[i]; at += bits[i++]) {
            unsigned component = stored_component(format, i);
            if (component >= transfer->plan->components)
                continue;
            uint32_t word = read_component(transfer, format, component, lane);
            uint32_t field = encode(format.number, word, bits[i]) & (uint32_t)low_bits(bits[i]);
            element[at / 32] |= field << at % 32;
        }
        memcpy(transfer_row(transfer, lane), element, sizeof element);
    }
}

/* Out of range, `row` is NULL, and all is 0 but what selects the constant 1. */
static void decode_element(BufferFormat format, const uint8_t *row, uint32_t selected[COMPONENTS])
{
    const uint8_t *bits = component_bits[format.data];
    uint32_t one = !bits[0] ? 0 : is_integer(format) ? 1 : F32_ONE;
    uint32_t element[COMPONENTS] = {0}, values[COMPONENTS] = {0, 0, 0, row ? one : 0};
    if (row)
        memcpy(element, row, format_bytes(format));
    for (unsigned i = 0, at = 0; row && i < COMPONENTS && bits[i]; at += bits[i++]) {
        uint32_t field = element[at / 32] >> at % 32 & (uint32_t)low_bits(bits[i]);
        values[i] = decode(format.number, field, bits[i]);
    }
    for (unsigned i = 0; i < COMPONENTS; i++) {
        unsigned select = select_of(format, i);
        selected[i] = select >= SELECT_FIRST ? values[select - SELECT_FIRST]
                      : select == SELECT_ONE ? one
                                             : 0;
    }
}

static uint16_t narrow_component(const MemoryPlan *plan, BufferFormat format, uint32_t value)
{
    if (is_integer(format))
        return (uint16_t)value;
    uint32_t nearest = encode(FLOAT, value, 16);
    bool truncates = target_has(plan->target, FEATURE_D16_FORMAT_TRUNCATES) &&
                     format.number == FLOAT && component_bits[format.data][0] == 32;
    bool grew =
        fabs(small_float_value(LAYOUT_F16, nearest)) > fabs(small_float_value(LAYOUT_F32, value));
    return (uint16_t)(nearest - (truncates && grew));
}

void format_convert_load(Transfer *transfer, BufferFormat format, uint64_t out_of_range)
{
    const MemoryPlan *plan = transfer->plan;
    Operand destination = plan->inst->dst[0];
    FOR_EACH_BIT(lane, transfer->exec) {
        uint8_t *row = transfer_row(transfer, lane);
        uint32_t values[COMPONENTS];
        decode_element(format, out_of_range >> lane & 1 ? NULL : row, values);
        if (!isa_is(plan->inst, D16)) {
            memcpy(row, values, sizeof values);
            continue;
        }
        for (unsigned dword = 0; dword < destination.dwords; dword++) {
            uint32_t old = operand_vgprs(transfer->wave, destination)[dword].u32[lane];
            uint32_t kept = plan->keep_mask ? old : 0;
            memcpy(row + 4 * dword, &kept, sizeof kept);
        }
        for (unsigned i = 0; i < plan->components; i++) {
            uint16_t narrow = narrow_component(plan, format, values[i]);
            memcpy(row + 2 * half_of(plan, i), &narrow, sizeof narrow);
        }
    }
}
