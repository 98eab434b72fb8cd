/* The element types of buffers and arguments, and their values as text. */
#ifndef CORE_SCALAR_H
#define CORE_SCALAR_H

#include "core/text.h"

typedef enum {
    SCALAR_UNKNOWN, /* shown and read as u32 */
    SCALAR_I8,
    SCALAR_U8,
    SCALAR_I16,
    SCALAR_U16,
    SCALAR_I32,
    SCALAR_U32,
    SCALAR_I64,
    SCALAR_U64,
    SCALAR_F16,
    SCALAR_F32,
    SCALAR_F64,
    SCALAR_BF16,
} ScalarType;

#define SCALAR_NAMES "i8 u8 i16 u16 i32 u32 i64 u64 f16 bf16 f32 f64"

const char *scalar_name(ScalarType type);
unsigned scalar_size(ScalarType type);
bool scalar_is_float(ScalarType type);
bool scalar_is_signed(ScalarType type);
ScalarType scalar_named(const char *name, size_t length); /* SCALAR_UNKNOWN if there is none */
ScalarType scalar_unsigned(unsigned size);                /* SCALAR_UNKNOWN if there is none */
ScalarType scalar_of(char kind, uint64_t size);           /* kind 'i', 'u' or 'f'; likewise */
/* A known type in which to show `size` bytes: `type` if they are whole elements of it. */
ScalarType scalar_fitting(ScalarType type, uint64_t size);

/* Values are bit patterns, zero-extended. */
uint64_t scalar_load(ScalarType type, const void *bytes);
void scalar_store(ScalarType type, void *bytes, uint64_t bits);
int64_t scalar_to_signed(ScalarType type, uint64_t bits);
double scalar_to_double(ScalarType type, uint64_t bits);
uint64_t scalar_from_double(ScalarType type, double value);
/* Decimal, a 0x bit pattern, or for floats `inf` and `nan`. False if it is none or does not fit. */
bool scalar_parse(ScalarType type, const char *text, size_t length, uint64_t *bits);
/* The shortest text that parses back to the same bits. */
void scalar_print(ScalarType type, uint64_t bits, Text *out);

/* Typed data is copied to and from the GPU's little-endian memory as it stands. */
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "gcnsim needs a little-endian host");

#endif
