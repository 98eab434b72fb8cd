/* IR types, laid out as the AMDGPU data layout says. Equal types of a module are one pointer. */
#ifndef FRONTEND_IR_TYPE_H
#define FRONTEND_IR_TYPE_H

#include "core/enum_order.h"
#include "core/text.h"

typedef struct IrModule IrModule;
typedef struct IrType IrType;

typedef enum {
    IR_SPACE_FLAT,
    IR_SPACE_GLOBAL,
    IR_SPACE_REGION,
    IR_SPACE_LOCAL,
    IR_SPACE_CONSTANT,
    IR_SPACE_PRIVATE,
    IR_SPACE_CONSTANT_32BIT,
    IR_SPACE_BUFFER_FAT,
    IR_SPACE_BUFFER_RESOURCE,
    IR_SPACE_BUFFER_STRIDED,
} IrSpace;
_Static_assert(IR_SPACE_FLAT == 0, "the values are LLVM's address spaces");
ASSERT_CONSECUTIVE(IR_SPACE_FLAT, IR_SPACE_GLOBAL, IR_SPACE_REGION, IR_SPACE_LOCAL,
                   IR_SPACE_CONSTANT, IR_SPACE_PRIVATE, IR_SPACE_CONSTANT_32BIT,
                   IR_SPACE_BUFFER_FAT, IR_SPACE_BUFFER_RESOURCE, IR_SPACE_BUFFER_STRIDED);

typedef enum {
    IR_TYPE_VOID,
    IR_TYPE_INT,
    IR_TYPE_HALF,
    IR_TYPE_BFLOAT,
    IR_TYPE_FLOAT,
    IR_TYPE_DOUBLE,
    IR_TYPE_POINTER,
    IR_TYPE_VECTOR,
    IR_TYPE_ARRAY,
    IR_TYPE_STRUCT,
    IR_TYPE_FUNCTION,
    IR_TYPE_LABEL,
    IR_TYPE_METADATA,
    IR_TYPE_TOKEN,
    IR_TYPE_FOREIGN, /* fp128, x86_fp80, target(...): parsed and printed, but no GCN type */
} IrTypeKind;
ASSERT_CONSECUTIVE(IR_TYPE_HALF, IR_TYPE_BFLOAT, IR_TYPE_FLOAT, IR_TYPE_DOUBLE);

/* A scalable vector is taken to have this many times the length that it states. */
enum { IR_VSCALE = 2 };

struct IrType {
    IrTypeKind kind;
    uint32_t id;    /* dense in the module */
    uint32_t bits;  /* of a scalar, or of all of a vector; 0 for the rest */
    uint32_t space; /* of a pointer */
    uint64_t count; /* elements, fields or parameters */
    /* An element, a function's result, or what a typed pointer points to (NULL for `ptr`). */
    const IrType *element;
    const IrType **fields;   /* or parameters */
    const uint64_t *offsets; /* of the fields, in bytes */
    uint64_t store_size;     /* bytes that a store may write */
    uint64_t size;           /* with padding: the stride in an array */
    uint32_t align;
    uint32_t depth; /* of nesting */
    bool sized, packed, variadic;
    bool opaque;      /* a named struct with no body */
    bool has_foreign; /* is or holds an IR_TYPE_FOREIGN */
    bool scalable;    /* is or holds such a vector */
    const char *name; /* of a named struct (without %), or a foreign type's spelling */
};

const IrType *ir_type(IrModule *module, IrTypeKind kind); /* for kinds with no parameter */
const IrType *ir_int_type(IrModule *module, uint32_t bits);
/* `pointee` (NULL for i8) counts only in a module of typed pointers. */
const IrType *ir_pointer_type(IrModule *module, uint32_t space, const IrType *pointee);
const IrType *ir_vector_type(IrModule *module, const IrType *element, uint64_t count);
/* Of `count` elements in all, and scalable if `model` is. */
const IrType *ir_vector_like(IrModule *module, const IrType *model, const IrType *element,
                             uint64_t count);
const IrType *ir_array_type(IrModule *module, const IrType *element, uint64_t count);
const IrType *ir_struct_type(IrModule *module, const IrType *const *fields, size_t count,
                             bool packed);
const IrType *ir_function_type(IrModule *module, const IrType *result,
                               const IrType *const *parameters, size_t count, bool variadic);
const IrType *ir_foreign_type(IrModule *module, const char *spelling, uint32_t bits);
/* The struct of that name, which is opaque until its body is set. */
IrType *ir_named_type(IrModule *module, const char *name);
void ir_set_struct_body(IrModule *module, IrType *named, const IrType *const *fields, size_t count,
                        bool packed);
/* `scalar`, or a vector of it as long as `shape`. */
const IrType *ir_type_like(IrModule *module, const IrType *shape, const IrType *scalar);

unsigned ir_fraction_bits(const IrType *type); /* of a scalar float: 23 for `float` */
uint32_t ir_pointer_bits(uint32_t space);
uint32_t ir_index_bits(uint32_t space); /* the width of getelementptr's arithmetic */

void ir_print_type(Text *out, const IrType *type);
void ir_mangle_type(Text *out, const IrType *type); /* as in an intrinsic's name: v2f16, p1 */

static inline bool ir_is_vector(const IrType *type)
{
    return type->kind == IR_TYPE_VECTOR;
}

static inline bool ir_is_aggregate(const IrType *type)
{
    return type->kind == IR_TYPE_ARRAY || type->kind == IR_TYPE_STRUCT;
}

/* A vector's element, or else the type itself. */
static inline const IrType *ir_scalar(const IrType *type)
{
    return ir_is_vector(type) ? type->element : type;
}

/* A vector's length, or else 1. */
static inline uint32_t ir_length(const IrType *type)
{
    return ir_is_vector(type) ? (uint32_t)type->count : 1;
}

/* These three are false for vectors: ask about ir_scalar(type). */
static inline bool ir_is_int(const IrType *type)
{
    return type->kind == IR_TYPE_INT;
}

static inline bool ir_is_float(const IrType *type)
{
    return type->kind >= IR_TYPE_HALF && type->kind <= IR_TYPE_DOUBLE;
}

static inline bool ir_is_pointer(const IrType *type)
{
    return type->kind == IR_TYPE_POINTER;
}

/* The type of a member of a struct, an array or a vector. */
static inline const IrType *ir_member_type(const IrType *type, uint64_t index)
{
    return type->kind == IR_TYPE_STRUCT ? type->fields[index] : type->element;
}

/* In bytes, in a struct or an array. (A vector's elements are packed bit to bit.) */
static inline uint64_t ir_member_offset(const IrType *type, uint64_t index)
{
    return type->kind == IR_TYPE_STRUCT ? type->offsets[index] : index * type->element->size;
}

#endif
