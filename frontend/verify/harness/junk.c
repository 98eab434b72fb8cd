#include "frontend/verify/harness/junk.h"

#include "frontend/ir/assembly.h"

enum { REGISTER_BITS = 32, MOST_MEMBERS = 8, MOST_DEPTH = 2 };

/* Inline assembly hides the junk, which a compiler would otherwise see to be of no use. */
static IrValue *scalar_with_junk(IrBuilder *b, IrValue *value)
{
    IrModule *module = b->module;
    uint32_t bits = value->type->bits;
    const IrType *narrow = ir_int_type(module, bits);
    const IrType *wide = ir_int_type(module, (uint32_t)align_up(bits, REGISTER_BITS));
    IrValue *junk = ir_const(module, wide, JUNK_BITS & low_bits(wide->bits) & ~low_bits(bits));
    IrValue *filled =
        ir_binary(b, IR_OR, ir_resize(b, ir_cast(b, IR_BITCAST, value, narrow), wide, false), junk);
    return ir_cast(b, IR_BITCAST, ir_resize(b, ir_opaque_copy(b, filled), narrow, false),
                   value->type);
}

static bool leaves_bits(const IrType *scalar)
{
    return scalar->bits % REGISTER_BITS && scalar->bits < 2 * REGISTER_BITS;
}

static IrValue *vector_with_junk(IrBuilder *b, IrValue *vector)
{
    uint32_t count = ir_length(vector->type);
    /* Elements of 16 bits go in pairs, so only an odd one leaves any. */
    uint32_t first = vector->type->element->bits == 16 ? count - count % 2 : 0;
    for (uint32_t i = first; i < count && count - first <= MOST_MEMBERS; i++)
        vector =
            ir_insert_element(b, vector, scalar_with_junk(b, ir_extract_element(b, vector, i)), i);
    return vector;
}

static bool has_narrow_part(const IrType *type, unsigned depth)
{
    if (!ir_is_aggregate(type))
        return leaves_bits(ir_scalar(type));
    for (uint64_t i = 0; i < type->count && type->count <= MOST_MEMBERS && depth < MOST_DEPTH; i++)
        if (has_narrow_part(ir_member_type(type, i), depth + 1))
            return true;
    return false;
}

static IrValue *add_junk(IrBuilder *b, IrValue *value, unsigned depth)
{
    const IrType *type = value->type;
    if (!has_narrow_part(type, depth))
        return value;
    if (!ir_is_aggregate(type))
        return ir_is_vector(type) ? vector_with_junk(b, value) : scalar_with_junk(b, value);
    for (uint32_t i = 0; i < type->count; i++)
        if (has_narrow_part(ir_member_type(type, i), depth + 1))
            value =
                ir_insert_value(b, value, add_junk(b, ir_extract_value(b, value, i), depth + 1), i);
    return value;
}

IrValue *with_junk(IrBuilder *b, IrValue *value, const IrAttrs *attrs)
{
    bool is_specified = attrs->flags & (IR_ATTR_ZEROEXT | IR_ATTR_SIGNEXT | IR_ATTR_INREG);
    return is_specified ? value : add_junk(b, value, 0);
}
