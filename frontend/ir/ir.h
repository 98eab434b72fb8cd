/*
 * LLVM IR in memory. A module owns all that is reachable from it, and is used by one thread at a
 * time, or by many that only read (making a type or a constant is a write).
 */
#ifndef FRONTEND_IR_IR_H
#define FRONTEND_IR_IR_H

#include "core/diag.h"
#include "core/map.h"
#include "frontend/ir/type.h"

enum {
    IR_LIMIT_NESTING = 200, /* of loops; and of types, constants and metadata, for recursion */
    IR_LIMIT_INT_BITS = 1 << 16,
    IR_LIMIT_VECTOR_BITS = 1 << 20,
    IR_LIMIT_ATTRIBUTES = 1024, /* in one list */
};
#define IR_LIMIT_TYPE_BYTES (UINT64_C(1) << 48)

typedef struct IrValue IrValue;
typedef struct IrValue IrInst; /* a value of kind IR_VALUE_INST */
typedef struct IrBlock IrBlock;
typedef struct IrFunction IrFunction;
typedef struct IrGlobal IrGlobal;
typedef struct IrMetadata IrMetadata;

typedef enum {
#define OP(name, spelling, class) IR_##name,
#include "frontend/ir/ops.def"
    IR_OP_COUNT
} IrOp;
ASSERT_CONSECUTIVE(IR_UDIV, IR_SDIV, IR_UREM, IR_SREM);
ASSERT_CONSECUTIVE(IR_SHL, IR_LSHR, IR_ASHR);

typedef enum {
    IR_CLASS_TERMINATOR,
    IR_CLASS_INT_BINARY,
    IR_CLASS_FLOAT_BINARY,
    IR_CLASS_CAST,
    IR_CLASS_MEMORY,
    IR_CLASS_OTHER,
} IrOpClass;

typedef enum {
    IR_NOT_INTRINSIC,
    IR_UNKNOWN_INTRINSIC, /* named llvm.*, but not in the table */
#define INTRINSIC(name, spelling, signature, traits) IN_##name,
#include "core/enum_order.h"
#include "frontend/ir/intrinsics.def"
    IR_INTRINSIC_COUNT
} IrIntrinsic;
_Static_assert(IR_NOT_INTRINSIC == 0 && IR_UNKNOWN_INTRINSIC == 1, "all later ones are known");
ASSERT_CONSECUTIVE(IN_AMDGCN_WORKITEM_ID_X, IN_AMDGCN_WORKITEM_ID_Y, IN_AMDGCN_WORKITEM_ID_Z);
ASSERT_CONSECUTIVE(IN_AMDGCN_WORKGROUP_ID_X, IN_AMDGCN_WORKGROUP_ID_Y, IN_AMDGCN_WORKGROUP_ID_Z);

/* What an intrinsic does beyond computing its result, in each lane, from its arguments. */
enum {
    IR_READS = 1 << 0,      /* memory or machine state */
    IR_WRITES = 1 << 1,     /* or has any other effect */
    IR_CONVERGENT = 1 << 2, /* depends on which lanes are active */
    IR_DIVERGENT = 1 << 3,  /* may differ between lanes although its arguments do not */
    IR_UNIFORM = 1 << 4,    /* is the same in all lanes whatever its arguments */
};

typedef enum {
    IR_NUW = 1 << 0,
    IR_NSW = 1 << 1,
    IR_EXACT = 1 << 2,
    IR_DISJOINT = 1 << 3,
    IR_NNEG = 1 << 4,
    IR_SAMESIGN = 1 << 5,
    IR_INBOUNDS = 1 << 6,
    IR_NUSW = 1 << 7,
    IR_REASSOC = 1 << 8,
    IR_NNAN = 1 << 9,
    IR_NINF = 1 << 10,
    IR_NSZ = 1 << 11,
    IR_ARCP = 1 << 12,
    IR_CONTRACT = 1 << 13,
    IR_AFN = 1 << 14,
    IR_VOLATILE = 1 << 15,
    IR_WEAK = 1 << 16,
    IR_TAIL = 1 << 17,
    IR_MUSTTAIL = 1 << 18,
    IR_NOTAIL = 1 << 19,
    IR_FAST = IR_REASSOC | IR_NNAN | IR_NINF | IR_NSZ | IR_ARCP | IR_CONTRACT | IR_AFN,
    IR_POISON_FLAGS = IR_NUW | IR_NSW | IR_EXACT | IR_DISJOINT | IR_NNEG | IR_SAMESIGN |
                      IR_INBOUNDS | IR_NUSW | IR_NNAN | IR_NINF,
} IrFlag;

/* LLVM's numbers. A float predicate is a set: 1 equal, 2 greater, 4 less, 8 unordered. */
/* clang-format off */
typedef enum {
    IR_FCMP_FALSE, IR_FCMP_OEQ, IR_FCMP_OGT, IR_FCMP_OGE, IR_FCMP_OLT, IR_FCMP_OLE, IR_FCMP_ONE,
    IR_FCMP_ORD, IR_FCMP_UNO, IR_FCMP_UEQ, IR_FCMP_UGT, IR_FCMP_UGE, IR_FCMP_ULT, IR_FCMP_ULE,
    IR_FCMP_UNE, IR_FCMP_TRUE,
    IR_EQ = 32, IR_NE, IR_UGT, IR_UGE, IR_ULT, IR_ULE, IR_SGT, IR_SGE, IR_SLT, IR_SLE,
} IrPredicate;
/* A float predicate is a set of bits for equal, greater, less and unordered, as in LLVM. */
_Static_assert(IR_FCMP_FALSE == 0 && IR_FCMP_TRUE < IR_EQ, "float predicates come first");
ASSERT_CONSECUTIVE(IR_FCMP_FALSE, IR_FCMP_OEQ, IR_FCMP_OGT, IR_FCMP_OGE, IR_FCMP_OLT, IR_FCMP_OLE, IR_FCMP_ONE, IR_FCMP_ORD, IR_FCMP_UNO);
ASSERT_CONSECUTIVE(IR_FCMP_UNO, IR_FCMP_UEQ, IR_FCMP_UGT, IR_FCMP_UGE, IR_FCMP_ULT, IR_FCMP_ULE, IR_FCMP_UNE, IR_FCMP_TRUE);
ASSERT_CONSECUTIVE(IR_EQ, IR_NE, IR_UGT, IR_UGE, IR_ULT, IR_ULE, IR_SGT, IR_SGE, IR_SLT, IR_SLE);

typedef enum {
    IR_RMW_XCHG, IR_RMW_ADD, IR_RMW_SUB, IR_RMW_AND, IR_RMW_NAND, IR_RMW_OR, IR_RMW_XOR,
    IR_RMW_MAX, IR_RMW_MIN, IR_RMW_UMAX, IR_RMW_UMIN, IR_RMW_UINC_WRAP, IR_RMW_UDEC_WRAP,
    IR_RMW_USUB_COND, IR_RMW_USUB_SAT, IR_RMW_FADD, IR_RMW_FSUB, IR_RMW_FMAX, IR_RMW_FMIN,
    IR_RMW_FMAXIMUM, IR_RMW_FMINIMUM, IR_RMW_COUNT
} IrRmw;
ASSERT_CONSECUTIVE(IR_RMW_UDEC_WRAP, IR_RMW_USUB_COND, IR_RMW_USUB_SAT, IR_RMW_FADD, IR_RMW_FSUB, IR_RMW_FMAX, IR_RMW_FMIN, IR_RMW_FMAXIMUM, IR_RMW_FMINIMUM, IR_RMW_COUNT);

typedef enum {
    IR_NOT_ATOMIC, IR_UNORDERED, IR_MONOTONIC, IR_ACQUIRE, IR_RELEASE, IR_ACQ_REL, IR_SEQ_CST,
    IR_ORDERING_COUNT
} IrOrdering;
ASSERT_CONSECUTIVE(IR_NOT_ATOMIC, IR_UNORDERED, IR_MONOTONIC, IR_ACQUIRE, IR_RELEASE, IR_ACQ_REL, IR_SEQ_CST, IR_ORDERING_COUNT);

typedef enum {
    IR_CC_C, IR_CC_FAST, IR_CC_COLD, IR_CC_GFX, IR_CC_KERNEL, IR_CC_SPIR_KERNEL,
    IR_CC_VS, IR_CC_GS, IR_CC_PS, IR_CC_CS, IR_CC_HS, IR_CC_LS, IR_CC_ES,
    IR_CC_CS_CHAIN, IR_CC_CS_CHAIN_PRESERVE, IR_CC_GFX_WHOLE_WAVE, IR_CC_SPIR_FUNC, IR_CC_COUNT
} IrConvention;
ASSERT_CONSECUTIVE(IR_CC_VS, IR_CC_GS, IR_CC_PS, IR_CC_CS, IR_CC_HS, IR_CC_LS, IR_CC_ES);

/* The bits of nofpclass and llvm.is.fpclass. */
enum {
    IR_FP_SNAN = 1, IR_FP_QNAN = 2, IR_FP_NINF = 4, IR_FP_NNORM = 8, IR_FP_NSUB = 16,
    IR_FP_NZERO = 32, IR_FP_PZERO = 64, IR_FP_PSUB = 128, IR_FP_PNORM = 256, IR_FP_PINF = 512,
};
/* clang-format on */

typedef enum {
    IR_ATTR_NOUNDEF = 1 << 0,
    IR_ATTR_NONNULL = 1 << 1,
    IR_ATTR_INREG = 1 << 2,
    IR_ATTR_ZEROEXT = 1 << 3,
    IR_ATTR_SIGNEXT = 1 << 4,
    IR_ATTR_BYVAL = 1 << 5,
    IR_ATTR_BYREF = 1 << 6,
    IR_ATTR_SRET = 1 << 7,
    IR_ATTR_NOALIAS = 1 << 8,
    IR_ATTR_READONLY = 1 << 9, /* this and the next two are also set by memory(...) */
    IR_ATTR_READNONE = 1 << 10,
    IR_ATTR_WRITEONLY = 1 << 11,
    IR_ATTR_RETURNED = 1 << 12,
    IR_ATTR_IMMARG = 1 << 13,
    IR_ATTR_NOINLINE = 1 << 14,
    IR_ATTR_ALWAYSINLINE = 1 << 15,
    IR_ATTR_CONVERGENT = 1 << 16,
    IR_ATTR_NORETURN = 1 << 17,
    IR_ATTR_STRICTFP = 1 << 18,
    IR_ATTR_OPTNONE = 1 << 19,
    IR_ATTR_NULL_IS_VALID = 1 << 20,
} IrAttrFlag;

typedef struct {
    const char *key, *value; /* a word and NULL, or the two sides of "key"="value" */
    const char *text;        /* all of it as written, which is what is printed */
} IrAttr;

/* Of a parameter, a result, a function or a call. Never changed in place, so copy it freely. */
typedef struct {
    const IrAttr *items;
    size_t count;
    /* What the items mean: */
    uint32_t flags;
    uint32_t nofpclass;
    uint64_t align, dereferenceable; /* 0 if not given */
    const IrType *type;              /* of byval, byref, sret or elementtype */
    IrValue *range[2];               /* from, and up to but without; wraps; NULL if not given */
} IrAttrs;

typedef enum {
    IR_MD_TUPLE,
    IR_MD_STRING,
    IR_MD_VALUE,
    IR_MD_SPECIAL, /* debug information, kept as text */
} IrMetadataKind;

struct IrMetadata {
    IrMetadataKind kind;
    const char *name; /* "7" for !7, "llvm.ident" for a named list, NULL if written in place */
    bool distinct;
    IrMetadata **items; /* NULL stands for null */
    size_t count;
    const char *text;
    IrValue *value; /* a constant */
};

/* `!name !node` on an instruction or a global. Lists share tails, and never change in place. */
typedef struct IrAttachment {
    const char *name; /* "range", "fpmath", "amdgpu.no.fine.grained.memory" */
    IrMetadata *node;
    const struct IrAttachment *next;
} IrAttachment;

typedef enum {
    IR_VALUE_INST,
    IR_VALUE_ARGUMENT,
    /* The rest are constants; equal ones of a module are one pointer. */
    IR_VALUE_INT,       /* `words`; a scalar */
    IR_VALUE_FLOAT,     /* `words`; a scalar */
    IR_VALUE_ZERO,      /* null, none, or a vector or aggregate of zero bits; never a number */
    IR_VALUE_UNDEF,     /* of any type */
    IR_VALUE_POISON,    /* of any type */
    IR_VALUE_AGGREGATE, /* a vector, an array or a struct of `operands` */
    IR_VALUE_EXPR,      /* has `op`, `operands` and so on, as an instruction has */
    IR_VALUE_GLOBAL,    /* the address of `global`: a variable, a function or an alias */
    IR_VALUE_ASM,       /* `assembly`; only as a callee */
    IR_VALUE_METADATA,  /* `metadata`; only as an argument */
} IrValueKind;
_Static_assert(IR_VALUE_INST == 0 && IR_VALUE_ARGUMENT == 1, "all later kinds are constants");

typedef struct {
    const char *text, *constraints;
    bool side_effects, align_stack;
} IrAsm;

typedef struct {
    const char *tag;
    uint32_t count;
} IrBundle;

/* Shared between copies of a call, so never changed in place. */
typedef struct {
    IrConvention convention;
    IrAttrs attrs, result;
    const IrAttrs *arguments; /* one for each, or NULL */
    /* The operands of bundles lie between the arguments and the callee. */
    const IrBundle *bundles;
    uint32_t bundle_count, bundle_operands;
} IrCallSite;

struct IrValue {
    IrValueKind kind;
    /* Arguments, then instructions: below the function's value_count. Constants: below the
     * module's constants.count. */
    uint32_t id;
    const IrType *type;
    const char *name; /* without %; NULL if it was only numbered */
    Loc loc;          /* none for constants */

    IrOp op; /* IR_OP_COUNT unless this is an instruction or an expression */
    uint32_t flags;
    IrValue **operands;
    IrBlock **blocks;
    uint32_t operand_count, block_count;
    IrPredicate predicate;
    IrRmw rmw;
    IrOrdering ordering, failure_ordering;
    uint64_t align;             /* of an access or an alloca: as written, or else the default */
    bool default_align;         /* none was written */
    const char *scope;          /* syncscope; NULL for the system's */
    const IrType *subject_type; /* see ops.def */
    const int32_t *indices;     /* in a shuffle's mask, -1 is poison */
    uint32_t index_count;
    uint32_t phi_capacity; /* room in `operands` and `blocks`, if more than they hold */
    const IrAttachment *attachments;
    union {
        const uint64_t *words; /* least first; bits past the type's are 0 */
        IrGlobal *global;
        const IrAsm *assembly;
        IrMetadata *metadata;
        const IrCallSite *call; /* never NULL in a call */
    };

    IrBlock *parent; /* NULL once erased */
    IrInst *previous, *next;
    IrValue *replacement; /* see ir_replace */
};

struct IrBlock {
    uint32_t id; /* below the function's block_count; its position after ir_refresh */
    const char *name;
    Loc loc;
    IrFunction *parent;
    IrBlock *previous, *next;
    IrInst *first, *last; /* phis come first; `last` is the terminator, whose `blocks` follow */
    VEC(IrBlock *) preds; /* one for each edge, as of the last ir_refresh */
};

typedef enum { IR_GLOBAL_VARIABLE, IR_GLOBAL_FUNCTION, IR_GLOBAL_ALIAS } IrGlobalKind;

struct IrGlobal {
    IrGlobalKind kind;
    uint32_t id;      /* its position in module->globals */
    const char *name; /* without @ */
    Loc loc;
    IrValue *address;
    const IrType *type; /* of what is there */
    uint32_t space;
    uint64_t align;       /* 0 if not given */
    IrValue *initializer; /* or an alias's target; NULL if defined elsewhere */
    IrFunction *function;
    bool is_constant, externally_initialized;
    const char *linkage;    /* "internal", "weak_odr", ...; NULL if not given */
    const char *qualifiers; /* visibility and the like as written, each followed by a space */
    const char *unnamed_addr, *section; /* NULL if not given */
    const char *comdat;                 /* without $; NULL if not given */
    const char *properties; /* partition, code model and sanitizer words as written, or NULL */
    IrAttrs attrs;          /* of a variable */
    const IrAttachment *attachments;
    const char *broken; /* why it cannot be used, as "file:line:col: message"; else NULL */
};

struct IrFunction {
    IrModule *module;
    IrGlobal *global;   /* which has its place, linkage, attachments, and `broken` */
    const char *name;   /* the global's */
    const IrType *type; /* a function type, whose `element` is the result */
    IrConvention convention;
    IrIntrinsic intrinsic;
    bool implicit; /* an intrinsic that was called with no declaration */
    IrAttrs attrs, result_attrs;
    IrValue **arguments; /* arguments[i]->id is i */
    IrAttrs *argument_attrs;
    uint32_t argument_count;
    IrBlock *first, *last; /* NULL for a declaration, and for a broken function */
    uint32_t block_count, value_count;
};

struct IrModule {
    Arena arena;
    const Source *source;
    const char *source_filename, *triple, *data_layout; /* NULL if not given */
    bool typed_pointers;
    VEC(IrGlobal *) globals; /* variables, functions and aliases */
    VEC(IrFunction *) functions;
    VEC(IrMetadata *) metadata;   /* those with names */
    VEC(const char *) directives; /* comdats and module asm, as written */
    VEC(IrType *) types;          /* by id */
    VEC(IrValue *) constants;     /* by id */
    NameMap global_names, type_keys, constant_keys;
};

/* These allow the current item to be erased; what is inserted right after it is not visited. */
#define FOR_EACH_BLOCK(block, function)                     \
    for (IrBlock *block = (function)->first, *block##_next; \
         block && (block##_next = block->next, true); block = block##_next)
#define FOR_EACH_INST(inst, block)                                                              \
    for (IrInst *inst = (block)->first, *inst##_next; inst && (inst##_next = inst->next, true); \
         inst = inst##_next)

/* Reading. `source` must outlive the module. All three verify what they read. */

/* NULL after any error. */
IrModule *ir_parse(const Source *source, Diag *diag);
/* A bad function or variable is only marked `broken`. NULL if the fault is in neither.
 * Scalable vectors, which nothing here compiles, are read too. */
IrModule *ir_parse_tolerant(const Source *source, Diag *diag);
bool ir_verify_function(IrFunction *function, Diag *diag); /* call ir_refresh first */
void ir_module_free(IrModule *module);

/* Printing, as text that LLVM reads. A broken function is printed as a declaration. */

void ir_print_module(Text *out, const IrModule *module);
void ir_print_function(Text *out, const IrFunction *function);
/* For messages: one line with no indent or end, and an operand as `%x` or `42`. */
void ir_print_inst(Text *out, const IrInst *inst);
void ir_print_value(Text *out, const IrValue *value);

const char *ir_op_name(IrOp op);
IrOpClass ir_op_class(IrOp op);
const char *ir_predicate_name(IrPredicate predicate); /* NULL if it is none */
const char *ir_rmw_name(IrRmw rmw);
const char *ir_ordering_name(IrOrdering ordering);
const char *ir_convention_name(IrConvention convention);
const char *ir_intrinsic_name(IrIntrinsic intrinsic); /* without "llvm." and types */
unsigned ir_intrinsic_traits(IrIntrinsic intrinsic);
IrIntrinsic ir_intrinsic_named(const char *function_name);

/* Questions. */

IrGlobal *ir_find_global(const IrModule *module, const char *name); /* NULL if absent */
IrFunction *ir_find_function(const IrModule *module, const char *name);
bool ir_is_local(const IrGlobal *global); /* no other module can see it */
bool ir_is_kernel(const IrFunction *function);
bool ir_is_callable(const IrFunction *function);  /* by an ordinary call */
bool ir_is_shader(const IrFunction *function);    /* amdgpu_vs to amdgpu_es */
uint64_t ir_global_align(const IrGlobal *global); /* as given, or else its type's */

const IrAttr *ir_find_attr(const IrAttrs *attrs, const char *key);           /* NULL if absent */
const char *ir_attr_value(const IrAttrs *attrs, const char *key);            /* NULL if absent */
const IrMetadata *ir_attachment(const IrAttachment *list, const char *name); /* NULL if absent */
const IrValue *ir_metadata_value(const IrMetadata *tuple, size_t index); /* NULL if it is none */
float ir_fpmath_ulps(const IrInst *inst);                                /* 0 without !fpmath */
bool ir_required_group_size(const IrFunction *function, uint32_t size[3]);

typedef enum {
    IR_DENORMAL_IEEE,
    IR_DENORMAL_PRESERVE_SIGN,
    IR_DENORMAL_POSITIVE_ZERO,
    IR_DENORMAL_DYNAMIC,
} IrDenormal;

typedef struct {
    IrDenormal output, input;
} IrDenormalMode;

IrDenormalMode ir_denormal_mode(const IrFunction *function, IrTypeKind float_kind);

/* Through aliases and pointer casts; NULL if indirect or assembly. Its type may not be the call's.
 */
IrFunction *ir_callee(const IrInst *call);
/* The function that a pointer names, through aliases and casts; else NULL. */
IrFunction *ir_function_at(const IrValue *callee);
IrIntrinsic ir_intrinsic_of(const IrValue *value); /* of any value */
/* For argument `index`: the flags of the call site and of the callee together. */
uint32_t ir_argument_flags(const IrInst *call, uint32_t index);
IrValue *ir_address_of(const IrInst *inst); /* of a load, a store or an atomic; else NULL */
/* IR_READS, IR_WRITES and IR_CONVERGENT, for any instruction. */
unsigned ir_effects(const IrInst *inst);

IrPredicate ir_swapped_predicate(IrPredicate predicate);
IrPredicate ir_inverse_predicate(IrPredicate predicate);
bool ir_is_commutative(IrOp op);
uint32_t ir_allowed_flags(IrOp op); /* but for a call's `tail` and its kin */

/* The bits of an integer or float constant of at most 64 bits, or of a vector of one such. */
bool ir_constant_bits(const IrValue *value, uint64_t *bits);
int64_t ir_signed_value(const IrValue *integer); /* its low 64 bits, sign-extended */
bool ir_is_zero(const IrValue *value);           /* a constant whose bits are all 0, or null */
IrValue *ir_phi_value(const IrInst *phi, const IrBlock *from); /* NULL if no entry */

static inline bool ir_is_constant(const IrValue *value)
{
    return value->kind > IR_VALUE_ARGUMENT;
}

static inline bool ir_is_undefined(const IrValue *value)
{
    return value->kind == IR_VALUE_UNDEF || value->kind == IR_VALUE_POISON;
}

static inline uint32_t ir_argument_count(const IrInst *call)
{
    return call->operand_count - 1 - call->call->bundle_operands;
}

static inline IrValue *ir_called_value(const IrInst *call)
{
    return call->operands[call->operand_count - 1];
}

#endif
