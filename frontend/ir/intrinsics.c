/* Recognises intrinsics by name and signature. intrinsics.def explains the signatures. */
#include "frontend/ir/internal.h"
#include "frontend/ir/packed.h"

#include <ctype.h>
#include <string.h>

static const struct {
    const char *name;
    size_t length;
    const char *signature;
    unsigned traits;
} table[IR_INTRINSIC_COUNT] = {
    {"", 0, "?:*", IR_READS | IR_WRITES | IR_CONVERGENT | IR_DIVERGENT},
    {"", 0, "?:*", IR_READS | IR_WRITES | IR_CONVERGENT | IR_DIVERGENT},
#define INTRINSIC(name, spelling, signature, traits) \
    {spelling, sizeof(spelling) - 1, signature, traits},
#include "frontend/ir/intrinsics.def"
};

#define PREFIX "llvm."
#define OVERLOADED "IFPA"

const char *ir_intrinsic_name(IrIntrinsic intrinsic)
{
    return table[intrinsic].name;
}

unsigned ir_intrinsic_traits(IrIntrinsic intrinsic)
{
    return table[intrinsic].traits;
}

/* LLVM takes any suffix, but it also knows all the longer names that one might belong to. */
static bool looks_like_types(const char *suffix)
{
    static const char *const words[] = {".bf16",  ".s_",     ".sl_", ".half",
                                        ".float", ".double", ".ptr", ".nxv"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (starts_with(suffix, words[i]))
            return true;
    return suffix[0] == '.' && suffix[1] && strchr("vifpa", suffix[1]) &&
           isdigit((unsigned char)suffix[2]);
}

IrIntrinsic ir_intrinsic_named(const char *function_name)
{
    if (!starts_with(function_name, PREFIX))
        return IR_NOT_INTRINSIC;
    const char *name = function_name + strlen(PREFIX);
    IrIntrinsic best = IR_UNKNOWN_INTRINSIC;
    for (IrIntrinsic i = IR_UNKNOWN_INTRINSIC + 1; i < IR_INTRINSIC_COUNT; i++) {
        size_t length = table[i].length;
        if (length <= table[best].length || strncmp(name, table[i].name, length) != 0)
            continue;
        if (!name[length] ||
            (strpbrk(table[i].signature, OVERLOADED "*") && looks_like_types(name + length)))
            best = i;
    }
    return best;
}

static bool is_int_of(const IrType *type, uint32_t bits)
{
    return ir_is_int(type) && type->bits == bits;
}

static bool fits(char letter, const IrType *type, const IrType *const named[2])
{
    const IrType *scalar = ir_scalar(type);
    switch (letter) {
    case 'I': return ir_is_int(scalar);
    case 'F': return ir_is_float(scalar) || scalar->kind == IR_TYPE_FOREIGN;
    case 'P': return ir_is_pointer(scalar);
    case 'A': return type->sized;
    case '0':
    case '1': return type == named[letter - '0'];
    case 'v': return type->kind == IR_TYPE_VOID;
    case 'b': return is_int_of(type, 1);
    case 'y': return is_int_of(type, 8);
    case 's': return is_int_of(type, 16);
    case 'i': return is_int_of(type, 32);
    case 'l': return is_int_of(type, 64);
    case 'f': return type->kind == IR_TYPE_FLOAT;
    case 'd': return type->kind == IR_TYPE_DOUBLE;
    case 'p': return ir_is_pointer(type);
    case 'm': return type->kind == IR_TYPE_METADATA;
    case 'x': return named[0] && ir_is_vector(named[0]) && type == named[0]->element;
    case 'c': return is_int_of(scalar, 1) && ir_length(type) == ir_length(named[0]);
    case 'o':
    case 'e':
        return type->kind == IR_TYPE_STRUCT && type->count == 2 && type->fields[0] == named[0] &&
               type->fields[1]->bits && ir_length(type->fields[1]) == ir_length(named[0]);
    default: return true;
    }
}

/* Position 0 is the result, and the parameters follow. */
static const IrType *type_at(const IrType *function_type, size_t position)
{
    return position ? function_type->fields[position - 1] : function_type->element;
}

static char letter_at(const char *signature, size_t position)
{
    return signature[position + (position != 0)];
}

bool ir_intrinsic_accepts(IrIntrinsic intrinsic, const IrType *function_type)
{
    const char *signature = table[intrinsic].signature;
    bool open = strchr(signature, '*');
    size_t count = strlen(signature) - strlen("v:") - open, found = 0;
    if (function_type->count < count || (!open && function_type->count > count))
        return false;
    const IrType *named[2] = {0};
    for (size_t i = 0; i <= count && found < COUNT_OF(named); i++)
        if (strchr(OVERLOADED, letter_at(signature, i)))
            named[found++] = type_at(function_type, i);
    for (size_t i = 0; i <= count; i++)
        if (!fits(letter_at(signature, i), type_at(function_type, i), named))
            return false;
    if (!ir_packed_accepts(intrinsic, function_type))
        return false;
    bool lanewise = !table[intrinsic].traits && strchr("IF", signature[0]);
    bool shares_exponent = intrinsic == IN_POWI && !ir_is_vector(named[1]);
    return !lanewise || shares_exponent || !named[1] || ir_length(named[0]) == ir_length(named[1]);
}

void ir_mangle_intrinsic(Text *out, IrIntrinsic intrinsic, const IrType *function_type)
{
    const char *signature = table[intrinsic].signature;
    text_printf(out, PREFIX "%s", table[intrinsic].name);
    for (size_t i = 0; i <= function_type->count && letter_at(signature, i); i++) {
        if (strchr(OVERLOADED, letter_at(signature, i))) {
            text_add_char(out, '.');
            ir_mangle_type(out, type_at(function_type, i));
        }
    }
    if (signature[0] == 'e') {
        text_add_char(out, '.');
        ir_mangle_type(out, function_type->element->fields[1]);
    }
}
