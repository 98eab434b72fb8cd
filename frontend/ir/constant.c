/* Interned constants. */
#include "frontend/ir/internal.h"

#include <math.h>
#include <string.h>

IrValue *ir_new_value(IrModule *module, IrValueKind kind, const IrType *type)
{
    IrValue *value = ARENA_NEW(&module->arena, IrValue, 1);
    value->kind = kind;
    value->type = type;
    value->op = IR_OP_COUNT;
    return value;
}

IrValue *ir_new_constant(IrModule *module, IrValueKind kind, const IrType *type)
{
    IrValue *value = ir_new_value(module, kind, type);
    value->id = (uint32_t)module->constants.count;
    VEC_PUSH(&module->constants, value);
    return value;
}

/* A constant's identity, as words. The first says its kind and type. */
typedef struct {
    uint64_t *words, small[4];
    size_t count;
} Key;

static void key_start(Key *key, IrValueKind kind, const IrType *type, size_t more)
{
    key->words = more < COUNT_OF(key->small) ? key->small : HEAP_NEW(uint64_t, more + 1);
    key->words[0] = (uint64_t)type->id << 8 | kind;
    key->count = 1;
}

/* Consumes the key. A new constant has nothing set but its kind, its type, and a number's words. */
static IrValue *intern(IrModule *module, Key *key, const IrType *type)
{
    size_t length = key->count * sizeof *key->words;
    IrValue *value = name_map_get(&module->constant_keys, (const char *)key->words, length);
    if (!value) {
        const uint64_t *kept = arena_copy(&module->arena, key->words, length);
        value = ir_new_constant(module, (IrValueKind)(kept[0] & UINT8_MAX), type);
        if (value->kind == IR_VALUE_INT || value->kind == IR_VALUE_FLOAT)
            value->words = kept + 1;
        name_map_put(&module->constant_keys, (const char *)kept, length, value);
    }
    if (key->words != key->small)
        free(key->words);
    return value;
}

/* Words past the `given` ones are `fill`. */
static IrValue *number(IrModule *module, const IrType *type, const uint64_t *words, size_t given,
                       uint64_t fill)
{
    const IrType *scalar = ir_scalar(type);
    size_t count = divide_up(scalar->bits, 64);
    Key key;
    key_start(&key, ir_is_int(scalar) ? IR_VALUE_INT : IR_VALUE_FLOAT, scalar, count);
    for (size_t i = 0; i < count; i++)
        key.words[key.count++] = (i < given ? words[i] : fill) & low_bits(scalar->bits - 64 * i);
    return ir_const_splat(module, type, intern(module, &key, scalar));
}

IrValue *ir_const(IrModule *module, const IrType *type, uint64_t bits)
{
    return number(module, type, &bits, 1, 0);
}

IrValue *ir_const_signed(IrModule *module, const IrType *type, int64_t value)
{
    return number(module, type, &(uint64_t){(uint64_t)value}, 1, value < 0 ? UINT64_MAX : 0);
}

IrValue *ir_const_words(IrModule *module, const IrType *type, const uint64_t *words)
{
    return number(module, type, words, SIZE_MAX, 0);
}

IrValue *ir_const_int(IrModule *module, uint32_t bits, uint64_t value)
{
    return ir_const(module, ir_int_type(module, bits), value);
}

unsigned ir_fraction_bits(const IrType *type)
{
    switch (type->kind) {
    case IR_TYPE_HALF: return 10;
    case IR_TYPE_BFLOAT: return 7;
    case IR_TYPE_FLOAT: return 23;
    default: return 52;
    }
}

double ir_real_value(const IrType *type, uint64_t bits)
{
    unsigned width = ir_fraction_bits(type), exponent_width = type->bits - 1 - width;
    int exponent = (int)(bits >> width & low_bits(exponent_width));
    int bias = (int)low_bits(exponent_width - 1);
    uint64_t fraction = bits & low_bits(width);
    double magnitude;
    if (exponent == 2 * bias + 1)
        magnitude = fraction ? NAN : INFINITY;
    else
        magnitude = ldexp((double)(fraction | (uint64_t)(exponent != 0) << width),
                          MAX_OF(exponent, 1) - bias - (int)width);
    return bits >> (type->bits - 1) & 1 ? -magnitude : magnitude;
}

IrValue *ir_const_real(IrModule *module, const IrType *type, double value)
{
    const IrType *scalar = ir_scalar(type);
    unsigned width = ir_fraction_bits(scalar), exponent_width = scalar->bits - 1 - width;
    int bias = (int)low_bits(exponent_width - 1);
    uint64_t infinity = low_bits(exponent_width) << width, bits = 0;
    if (!isfinite(value)) {
        bits = infinity | (uint64_t)(isnan(value) != 0) << (width - 1);
    } else if (value != 0) {
        int exponent = MAX_OF(ilogb(value), 1 - bias);
        /* The leading one, and any carry of the rounding, add themselves to the exponent. */
        bits = ((uint64_t)(exponent + bias - 1) << width) +
               (uint64_t)nearbyint(ldexp(fabs(value), (int)width - exponent));
        bits = MIN_OF(bits, infinity);
    }
    return ir_const(module, type, bits | (uint64_t)(signbit(value) != 0) << (scalar->bits - 1));
}

static IrValue *plain(IrModule *module, IrValueKind kind, const IrType *type)
{
    Key key;
    key_start(&key, kind, type, 0);
    return intern(module, &key, type);
}

IrValue *ir_zero(IrModule *module, const IrType *type)
{
    return ir_is_int(type) || ir_is_float(type) ? ir_const(module, type, 0)
                                                : plain(module, IR_VALUE_ZERO, type);
}

IrValue *ir_undef(IrModule *module, const IrType *type)
{
    return plain(module, IR_VALUE_UNDEF, type);
}

IrValue *ir_poison(IrModule *module, const IrType *type)
{
    return plain(module, IR_VALUE_POISON, type);
}

bool ir_is_zero(const IrValue *value)
{
    if (value->kind != IR_VALUE_INT && value->kind != IR_VALUE_FLOAT)
        return value->kind == IR_VALUE_ZERO;
    for (size_t i = 0; i < divide_up(value->type->bits, 64); i++)
        if (value->words[i])
            return false;
    return true;
}

static void set_operands(IrModule *module, IrValue *value, IrValue *const *operands, size_t count)
{
    value->operands = arena_copy(&module->arena, operands, count * sizeof *operands);
    value->operand_count = (uint32_t)count;
}

IrValue *ir_const_aggregate(IrModule *module, const IrType *type, IrValue *const *members)
{
    size_t zeros = 0, undefs = 0, poisons = 0;
    for (size_t i = 0; i < type->count; i++) {
        zeros += ir_is_zero(members[i]);
        undefs += members[i]->kind == IR_VALUE_UNDEF;
        poisons += members[i]->kind == IR_VALUE_POISON;
    }
    if (zeros == type->count)
        return ir_zero(module, type);
    if (undefs == type->count || poisons == type->count)
        return plain(module, members[0]->kind, type);
    Key key;
    key_start(&key, IR_VALUE_AGGREGATE, type, type->count);
    for (size_t i = 0; i < type->count; i++)
        key.words[key.count++] = members[i]->id;
    IrValue *value = intern(module, &key, type);
    if (!value->operands)
        set_operands(module, value, members, type->count);
    return value;
}

IrValue *ir_const_splat(IrModule *module, const IrType *type, IrValue *scalar)
{
    if (!ir_is_vector(type))
        return scalar;
    IrValue **members = HEAP_NEW(IrValue *, type->count);
    for (size_t i = 0; i < type->count; i++)
        members[i] = scalar;
    IrValue *splat = ir_const_aggregate(module, type, members);
    free(members);
    return splat;
}

IrValue *ir_const_expr(IrModule *module, const IrValue *model)
{
    Key key;
    key_start(&key, IR_VALUE_EXPR, model->type, 2 + model->operand_count + model->index_count);
    key.words[key.count++] = model->op | model->predicate << 8 | (uint64_t)model->flags << 32;
    key.words[key.count++] = model->subject_type ? model->subject_type->id : 0;
    for (uint32_t i = 0; i < model->operand_count; i++)
        key.words[key.count++] = model->operands[i]->id;
    for (uint32_t i = 0; i < model->index_count; i++)
        key.words[key.count++] = (uint32_t)model->indices[i];
    IrValue *value = intern(module, &key, model->type);
    if (value->operands)
        return value;
    set_operands(module, value, model->operands, model->operand_count);
    value->op = model->op;
    value->flags = model->flags;
    value->predicate = model->predicate;
    value->subject_type = model->subject_type;
    value->index_count = model->index_count;
    if (model->index_count)
        value->indices =
            arena_copy(&module->arena, model->indices, model->index_count * sizeof(int32_t));
    return value;
}

IrValue *ir_const_member(IrModule *module, const IrValue *constant, uint64_t index)
{
    const IrType *member = ir_member_type(constant->type, index);
    switch (constant->kind) {
    case IR_VALUE_AGGREGATE: return constant->operands[index];
    case IR_VALUE_ZERO: return ir_zero(module, member);
    case IR_VALUE_UNDEF:
    case IR_VALUE_POISON: return plain(module, constant->kind, member);
    default: return NULL;
    }
}

bool ir_constant_bits(const IrValue *value, uint64_t *bits)
{
    const IrType *scalar = ir_scalar(value->type);
    if (!ir_is_constant(value) || scalar->bits > 64 || !(ir_is_int(scalar) || ir_is_float(scalar)))
        return false;
    if (value->kind == IR_VALUE_AGGREGATE) {
        for (uint32_t i = 1; i < value->operand_count; i++)
            if (value->operands[i] != value->operands[0])
                return false;
        value = value->operands[0];
    }
    bool is_number = value->kind == IR_VALUE_INT || value->kind == IR_VALUE_FLOAT;
    if (!is_number && value->kind != IR_VALUE_ZERO)
        return false;
    *bits = is_number ? value->words[0] : 0;
    return true;
}

int64_t ir_signed_value(const IrValue *integer)
{
    unsigned spare = 64 - MIN_OF(integer->type->bits, 64);
    return (int64_t)(integer->words[0] << spare) >> spare;
}
