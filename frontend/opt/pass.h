/* What the passes share. Each starts on a refreshed function with no unreachable block. */
#ifndef FRONTEND_OPT_PASS_H
#define FRONTEND_OPT_PASS_H

#include "frontend/ir/build.h"
#include "frontend/ir/cfg.h"
#include "frontend/opt/opt.h"

typedef struct {
    IrFunction *function;
    IrModule *module;
    const OptOptions *options;
    Arena arena; /* freed after the pass */
    bool overgrown;
    uint32_t values_before; /* the function's value_count at the start */
} Pass;

enum { LIMIT_PASS_GROWTH = 1 << 20 };

/* Once this holds, expansion stops short and the pass fails. */
static inline bool opt_has_overgrown(Pass *pass)
{
    return pass->overgrown |=
           pass->function->value_count > (uint64_t)pass->values_before + LIMIT_PASS_GROWTH;
}

#define PASS(function, name, summary) void opt_##function(Pass *pass);
#include "frontend/opt/passes.def"

typedef VEC(IrInst *) InstList;
typedef VEC(IrBlock *) BlockList;

/*
 * Offers each instruction to `expand`, last first, so that splitting blocks takes linear time. If
 * that returns a value (for a void instruction, any value), it replaces the instruction.
 */
typedef IrValue *Expander(Pass *pass, IrBuilder *b, IrInst *inst);
void opt_expand_each(Pass *pass, Expander *expand);
/* Applies a scalar expander to each element of an operation on vectors. */
IrValue *opt_expand_elements(Pass *pass, IrBuilder *b, IrInst *inst, Expander *expand);

/* Control flow. */

void opt_remove_unreachable(Pass *pass); /* refreshes before and after */
/* Splits the block at the builder, and leaves it at the end of the first half, which has no
 * terminator yet. Returns the second half. */
IrBlock *opt_open_gap(IrBuilder *b);
void opt_enter_block(IrBuilder *b, IrBlock *block);      /* keeps the Loc */
void opt_make_jump(IrInst *terminator, IrBlock *target); /* phis are left to the caller */

/* The allocas are used only by loads and stores of their own type, which become SSA values. */
void opt_promote(Pass *pass, const InstList *allocas);

/* Folding. Each returns NULL if it finds nothing better. */

IrValue *opt_fold_constants(Pass *pass, const IrInst *inst);
IrValue *opt_simplify_inst(Pass *pass, IrInst *inst); /* to a value that exists */
IrValue *opt_fold_amdgpu(Pass *pass, IrBuilder *b, IrInst *inst);
/* Applies `rewrite` in order, and again to what it makes; then removes what is dead. */
void opt_rewrite_each(Pass *pass, Expander *rewrite);

/* Facts. */

typedef enum { MEMORY_GLOBAL, MEMORY_LOCAL, MEMORY_PRIVATE, MEMORY_KIND_COUNT } MemoryKind;

unsigned opt_memory_of(const IrType *pointer); /* a bit for each MemoryKind that it may reach */
unsigned opt_memory_written(const IrInst *inst);
bool opt_is_invariant_load(const IrInst *inst);
bool opt_can_speculate(const IrInst *inst);
bool opt_constant_offset(const IrValue *gep, int64_t *offset);
/* Looks through casts that keep the address space, and through constant offsets. */
IrValue *opt_strip_offsets(IrValue *pointer, int64_t *offset);

static inline uint64_t opt_align_at(uint64_t align, uint64_t offset)
{
    return (align | offset) & -(align | offset);
}

static inline unsigned opt_width(const IrValue *value)
{
    return ir_scalar(value->type)->bits;
}

static inline int64_t opt_signed(uint64_t bits, unsigned width)
{
    return (int64_t)(bits << (64 - width)) >> (64 - width);
}

/* Shorthand for building. */

static inline IrValue *opt_with(IrBuilder *b, IrOp op, IrValue *value, int64_t constant)
{
    return ir_binary(b, op, value, ir_const_signed(b->module, value->type, constant));
}

static inline IrValue *opt_test(IrBuilder *b, IrPredicate predicate, IrValue *value, int64_t limit)
{
    return ir_compare(b, predicate, value, ir_const_signed(b->module, value->type, limit));
}

static inline IrValue *opt_call2(IrBuilder *b, IrIntrinsic intrinsic, IrValue *x, IrValue *y)
{
    return ir_call_intrinsic(b, intrinsic, x->type, IR_VALUES(x, y));
}

static inline const IrType *opt_ints_like(IrBuilder *b, const IrType *shape, unsigned bits)
{
    return ir_type_like(b->module, shape, ir_int_type(b->module, bits));
}

IrValue *opt_negate_if(IrBuilder *b, IrValue *value, IrValue *sign); /* `sign` is 0 or -1 */
IrValue *opt_byte_offset(IrBuilder *b, IrValue *pointer, int64_t offset);
/* The same bits as another type, not an aggregate; extended with zeros or cut if sizes differ. */
IrValue *opt_reinterpret(IrBuilder *b, IrValue *value, const IrType *type);
const IrType *opt_chunk_type(IrModule *module, uint64_t bytes); /* i8, i16, i32 or dwords */
uint64_t opt_chunk_bytes(uint64_t remaining);                   /* the most that one access moves */

#endif
