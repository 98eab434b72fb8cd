/* The columns of a memory instruction's row. In each, 0 means that the row does not have them. */
#ifndef ISA_ACCESS_H
#define ISA_ACCESS_H

/* How the instruction finds what it works on. */
typedef enum {
    METHOD_SCALAR = 1,     /* an address in SGPRs */
    METHOD_SCALAR_BUFFER,  /* a descriptor, of which only the base and the size count */
    METHOD_SCALAR_SCRATCH, /* an address in SGPRs, and an offset in units of 64 bytes */
    METHOD_BUFFER,
    METHOD_FLAT,
    METHOD_GLOBAL, /* a row without an address adds four times the lane number */
    METHOD_SCRATCH,
    METHOD_GLOBAL_BLOCK, /* a dword for each bit of M0 */
    METHOD_SCRATCH_BLOCK,
    METHOD_DS,
    METHOD_DS_STRIDE_64, /* two offsets, in units of 64 elements */
    METHOD_DS_TRANSPOSE, /* the lanes then exchange the elements that they have read */
    METHOD_DS_SRC2,      /* the operand is in memory too */
    METHOD_DS_ADDTID,    /* M0 plus four times the lane number */
    METHOD_DS_COUNTER,   /* once for the wave, by its number of active lanes */
    METHOD_DS_ORDERED,   /* once for the wave, in the order of the launch */
    /* These reach no memory. */
    METHOD_PERMUTE,
    METHOD_WAVE_SYNC,
    METHOD_CLOCK,
    METHOD_WAVE_ID,
    METHOD_GS_REGISTER,
    METHOD_CACHE_CONTROL,
    METHOD_COUNT
} AccessMethod;

/* What one lane moves; with TWO_OFFSETS, at each. _HI is in the high half of its register. */
typedef enum {
    DATA_NONE = 1,
    DATA_U8,
    DATA_I8,
    DATA_U16,
    DATA_I16,
    DATA_U8_HI,
    DATA_I8_HI,
    DATA_U16_HI,
    DATA_B32,
    DATA_B64,
    DATA_B96,
    DATA_B128,
    DATA_B256,
    DATA_B512,
    /* Elements that are transposed: their width, and how many. */
    DATA_B4_X16,
    DATA_B6_X16,
    DATA_B8_X8,
    DATA_B16_X4,
    DATA_B16_X8,
    /* Components of a data format. */
    DATA_X,
    DATA_XY,
    DATA_XYZ,
    DATA_XYZW,
    DATA_X_HI,
    DATA_COUNT
} AccessData;

typedef enum {
    ATOMIC_NONE = 1,
    ATOMIC_ADD,
    ATOMIC_SUB,
    ATOMIC_REVERSE_SUB,
    ATOMIC_SUB_CLAMP,
    ATOMIC_CONDITIONAL_SUB,
    ATOMIC_ORDERED_ADD,
    ATOMIC_INCREMENT,
    ATOMIC_DECREMENT,
    ATOMIC_SIGNED_MIN,
    ATOMIC_SIGNED_MAX,
    ATOMIC_UNSIGNED_MIN,
    ATOMIC_UNSIGNED_MAX,
    ATOMIC_AND,
    ATOMIC_OR,
    ATOMIC_XOR,
    ATOMIC_MASK_OR,
    ATOMIC_SWAP,
    ATOMIC_COMPARE_SWAP,
    ATOMIC_CONDITIONAL_SWAP,
    ATOMIC_WRAP,
    ATOMIC_FLOAT_ADD, /* those on floats come last */
    ATOMIC_PACKED_F16_ADD,
    ATOMIC_PACKED_BF16_ADD,
    ATOMIC_FLOAT_MIN,
    ATOMIC_FLOAT_MAX,
    ATOMIC_FLOAT_COMPARE_SWAP,
} AtomicOp;

/* The values of Inst.scope, and the bit of an atomic's Inst.th that is also Inst.glc. */
enum { SCOPE_CU, SCOPE_SE, SCOPE_DEV, SCOPE_SYS };
enum { TH_ATOMIC_RETURN = 1 };

#endif
