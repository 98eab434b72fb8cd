/* Making and changing IR. After a batch of changes to a function, call ir_refresh. */
#ifndef FRONTEND_IR_BUILD_H
#define FRONTEND_IR_BUILD_H

#include "frontend/ir/ir.h"

/* Constants. Given a vector type, the first four repeat the value in each element. */

IrValue *ir_const(IrModule *module, const IrType *type, uint64_t bits); /* integer or float bits */
IrValue *ir_const_signed(IrModule *module, const IrType *type, int64_t value);
IrValue *ir_const_words(IrModule *module, const IrType *type, const uint64_t *words);
IrValue *ir_const_real(IrModule *module, const IrType *type, double value); /* rounds to even */
IrValue *ir_const_int(IrModule *module, uint32_t bits, uint64_t value);
IrValue *ir_zero(IrModule *module, const IrType *type);
IrValue *ir_undef(IrModule *module, const IrType *type);
IrValue *ir_poison(IrModule *module, const IrType *type);
IrValue *ir_const_aggregate(IrModule *module, const IrType *type, IrValue *const *members);
IrValue *ir_const_splat(IrModule *module, const IrType *type, IrValue *scalar);
/* Takes type, op, flags, operands, predicate, subject_type and indices from `model`. */
IrValue *ir_const_expr(IrModule *module, const IrValue *model);
/* A member of a constant vector or aggregate; NULL if it is an expression or no constant. */
IrValue *ir_const_member(IrModule *module, const IrValue *constant, uint64_t index);
double ir_real_value(const IrType *type, uint64_t bits); /* of a scalar float type */

/* Modules. A name that is taken gets a suffix. */

IrModule *ir_module_new(void);
IrModule *ir_clone_module(const IrModule *module); /* shares only the Source; only reads `module` */
/* Clones `roots` (from the module's globals) and all that they refer to, and no other global. */
IrModule *ir_extract_module(const IrModule *module, const IrGlobal *const *roots, size_t count);
IrGlobal *ir_add_variable(IrModule *module, const char *name, const IrType *type, uint32_t space);
IrFunction *ir_add_function(IrModule *module, const char *name, const IrType *type);
IrFunction *ir_clone_function(const IrFunction *function, const char *name); /* in its module */
void ir_remove_body(IrFunction *function); /* leaves a valid declaration */

/* Adds or replaces a word (`value` NULL; a flag such as "noinline" counts) or "key"="value". */
void ir_set_attr(IrModule *module, IrAttrs *attrs, const char *key, const char *value);
void ir_remove_attr(IrModule *module, IrAttrs *attrs, const char *key);
/* The list with `name` set to `node`, or without it if that is NULL. */
const IrAttachment *ir_attach(IrModule *module, const IrAttachment *list, const char *name,
                              IrMetadata *node);

/* Blocks and instructions. New ones take the next id, so arrays by id stay valid for the old. */

/* `after` NULL appends; `name` may be NULL, and need not be unique. */
IrBlock *ir_add_block(IrFunction *function, IrBlock *after, const char *name);
void ir_erase_block(IrBlock *block); /* phis of its successors are left to the caller */
/* Moves `at` and what follows to a new block, which the old one then branches to. */
IrBlock *ir_split_block(IrInst *at);
IrInst *ir_first_non_phi(const IrBlock *block);

void ir_erase(IrInst *inst);
void ir_move(IrInst *inst, IrBlock *block, IrInst *before); /* `before` NULL appends */
/*
 * Erases `inst`, and has its uses take `value`. It costs constant time, as operands change only at
 * the next ir_refresh; until then read them through ir_resolve or ir_resolve_operands.
 */
void ir_replace(IrInst *inst, IrValue *value);
IrValue *ir_resolve(IrValue *value);
void ir_resolve_operands(IrInst *inst);
/* Applies replacements, numbers values and blocks densely in order, and recomputes `preds`. */
void ir_refresh(IrFunction *function);

void ir_add_incoming(IrInst *phi, IrValue *value, IrBlock *from); /* the phi must be in a block */
void ir_remove_incoming(IrBlock *block, const IrBlock *from);     /* one entry, of each phi */
void ir_rename_incoming(IrBlock *block, const IrBlock *from, IrBlock *to); /* all entries */

/* Inserts in `block` before `before` (NULL: at the end). Nothing is folded but same-type casts. */
typedef struct {
    IrModule *module;
    IrBlock *block;
    IrInst *before;
    Loc loc;
} IrBuilder;

IrBuilder ir_before(IrInst *inst); /* takes its Loc */
IrBuilder ir_at_end(IrBlock *block);

/* Any instruction; set its other fields afterwards. With `operands` NULL they are left NULL. */
IrInst *ir_emit(IrBuilder *b, IrOp op, const IrType *type, IrValue *const *operands, size_t count);
IrInst *ir_emit_copy(IrBuilder *b, const IrInst *model); /* with the same operands and blocks */
IrInst *ir_binary(IrBuilder *b, IrOp op, IrValue *left, IrValue *right);
IrInst *ir_unary(IrBuilder *b, IrOp op, IrValue *value); /* fneg, freeze */
IrInst *ir_compare(IrBuilder *b, IrPredicate predicate, IrValue *left, IrValue *right);
IrInst *ir_select(IrBuilder *b, IrValue *condition, IrValue *if_true, IrValue *if_false);
IrValue *ir_cast(IrBuilder *b, IrOp op, IrValue *value, const IrType *type);
IrValue *ir_resize(IrBuilder *b, IrValue *integer, const IrType *type, bool is_signed);
IrInst *ir_phi(IrBuilder *b, const IrType *type); /* goes first in the block */
IrInst *ir_extract_element(IrBuilder *b, IrValue *vector, uint32_t index);
IrInst *ir_insert_element(IrBuilder *b, IrValue *vector, IrValue *element, uint32_t index);
IrInst *ir_shuffle(IrBuilder *b, IrValue *first, IrValue *second, const int32_t *mask,
                   size_t count);
IrInst *ir_extract_value(IrBuilder *b, IrValue *aggregate, uint32_t index);
IrInst *ir_insert_value(IrBuilder *b, IrValue *aggregate, IrValue *member, uint32_t index);
IrInst *ir_alloca(IrBuilder *b, const IrType *type);
/* These three cast a typed pointer as needed. `align` 0 is the type's own. */
IrInst *ir_gep(IrBuilder *b, const IrType *element, IrValue *base, IrValue *index);
IrInst *ir_load(IrBuilder *b, const IrType *type, IrValue *address, uint64_t align);
IrInst *ir_store(IrBuilder *b, IrValue *value, IrValue *address, uint64_t align);
/* Takes the convention and the attributes of parameters and result from `callee`. */
IrInst *ir_call(IrBuilder *b, IrFunction *callee, IrValue *const *arguments, size_t count);
/* Declares it if need be, under the name that LLVM gives it for these types. */
IrInst *ir_call_intrinsic(IrBuilder *b, IrIntrinsic intrinsic, const IrType *result,
                          IrValue *const *arguments, size_t count);
/* An llvm.memcpy between pointers that both have that alignment. */
IrInst *ir_copy_bytes(IrBuilder *b, IrValue *to, IrValue *from, uint64_t size, uint64_t align);
IrInst *ir_br(IrBuilder *b, IrBlock *target);
IrInst *ir_cond_br(IrBuilder *b, IrValue *condition, IrBlock *if_true, IrBlock *if_false);
IrInst *ir_ret(IrBuilder *b, IrValue *value); /* NULL for void */

/* For the last two parameters of the above: ir_call(b, f, IR_VALUES(x, y)). */
#define IR_VALUES(...) \
    (IrValue *[]){__VA_ARGS__}, sizeof((IrValue *[]){__VA_ARGS__}) / sizeof(IrValue *)

#endif
