/* Builds the atomics that GCN lacks from a loop around cmpxchg of one or two dwords. */
#include "frontend/opt/pass.h"

static const IrRmw looped_operations[] = {IR_RMW_FADD, IR_RMW_FMIN, IR_RMW_FMAX, IR_RMW_USUB_COND,
                                          IR_RMW_USUB_SAT};

static IrValue *wrapping_step(IrBuilder *b, IrRmw rmw, IrValue *old, IrValue *limit)
{
    if (rmw == IR_RMW_UINC_WRAP) {
        IrValue *wraps = ir_compare(b, IR_UGE, old, limit);
        return ir_select(b, wraps, ir_zero(b->module, old->type), opt_with(b, IR_ADD, old, 1));
    }
    IrValue *less = opt_with(b, IR_SUB, old, 1);
    return ir_select(b, ir_compare(b, IR_UGE, less, limit), limit, less);
}

static IrValue *modified(IrBuilder *b, IrRmw rmw, IrValue *old, IrValue *value)
{
    switch (rmw) {
    case IR_RMW_ADD: return ir_binary(b, IR_ADD, old, value);
    case IR_RMW_SUB: return ir_binary(b, IR_SUB, old, value);
    case IR_RMW_AND: return ir_binary(b, IR_AND, old, value);
    case IR_RMW_NAND: return opt_with(b, IR_XOR, ir_binary(b, IR_AND, old, value), -1);
    case IR_RMW_OR: return ir_binary(b, IR_OR, old, value);
    case IR_RMW_XOR: return ir_binary(b, IR_XOR, old, value);
    case IR_RMW_MAX: return opt_call2(b, IN_SMAX, old, value);
    case IR_RMW_MIN: return opt_call2(b, IN_SMIN, old, value);
    case IR_RMW_UMAX: return opt_call2(b, IN_UMAX, old, value);
    case IR_RMW_UMIN: return opt_call2(b, IN_UMIN, old, value);
    case IR_RMW_UINC_WRAP:
    case IR_RMW_UDEC_WRAP: return wrapping_step(b, rmw, old, value);
    case IR_RMW_USUB_COND: {
        IrValue *fits = ir_compare(b, IR_UGE, old, value);
        return ir_select(b, fits, ir_binary(b, IR_SUB, old, value), old);
    }
    case IR_RMW_USUB_SAT: return ir_binary(b, IR_SUB, opt_call2(b, IN_UMAX, old, value), value);
    case IR_RMW_FADD: return ir_binary(b, IR_FADD, old, value);
    case IR_RMW_FSUB: return ir_binary(b, IR_FSUB, old, value);
    case IR_RMW_FMAX: return opt_call2(b, IN_MAXNUM, old, value);
    case IR_RMW_FMIN: return opt_call2(b, IN_MINNUM, old, value);
    case IR_RMW_FMAXIMUM: return opt_call2(b, IN_MAXIMUM, old, value);
    case IR_RMW_FMINIMUM: return opt_call2(b, IN_MINIMUM, old, value);
    default: return value;
    }
}

/* Returns what the atomic stores, and sets what it gives, when it finds `old`. */
static IrValue *outcome(IrBuilder *b, const IrInst *inst, IrValue *old, IrValue **result)
{
    *result = old;
    if (inst->op == IR_ATOMICRMW)
        return modified(b, inst->rmw, old, inst->operands[1]);
    IrValue *equal = ir_compare(b, IR_EQ, old, inst->operands[1]);
    *result = ir_insert_value(b, ir_poison(b->module, inst->type), old, 0);
    *result = ir_insert_value(b, *result, equal, 1);
    return ir_select(b, equal, inst->operands[2], old);
}

static IrValue *expand_private(IrBuilder *b, const IrInst *inst)
{
    IrValue *result, *old = ir_load(b, inst->operands[1]->type, inst->operands[0], inst->align);
    ir_store(b, outcome(b, inst, old, &result), inst->operands[0], inst->align);
    return result;
}

static IrInst *compare_exchange(IrBuilder *b, const IrInst *model, IrValue *address,
                                IrValue *expected, IrValue *wanted)
{
    const IrType *fields[] = {expected->type, ir_int_type(b->module, 1)};
    IrInst *inst = ir_emit(b, IR_CMPXCHG, ir_struct_type(b->module, fields, 2, false),
                           IR_VALUES(address, expected, wanted));
    inst->flags = model->flags & IR_VOLATILE;
    inst->align = expected->type->store_size;
    inst->scope = model->scope;
    inst->ordering = model->ordering;
    inst->failure_ordering = model->op == IR_CMPXCHG ? model->failure_ordering : IR_MONOTONIC;
    return inst;
}

static IrValue *expand_to_loop(IrBuilder *b, const IrInst *inst)
{
    const IrType *type = inst->operands[1]->type;
    const IrType *word = ir_int_type(b->module, MAX_OF(type->bits, 32));
    IrValue *address = inst->operands[0], *shift = ir_zero(b->module, word);
    if (type->bits < 32 && inst->align < 4) {
        IrValue *within = opt_with(b, IR_AND, ir_cast(b, IR_PTRTOINT, address, word), 3);
        address =
            ir_gep(b, ir_int_type(b->module, 8), address, ir_binary(b, IR_SUB, shift, within));
        shift = opt_with(b, IR_SHL, within, 3);
    }
    IrInst *first = ir_load(b, word, address, word->store_size);
    first->ordering = IR_MONOTONIC;
    first->scope = inst->scope;
    IrBlock *rest = opt_open_gap(b), *entry = b->block;
    IrBlock *loop = ir_add_block(entry->parent, entry, "retry");
    ir_br(b, loop);
    opt_enter_block(b, loop);
    IrInst *seen = ir_phi(b, word);
    IrValue *result, *field = type->bits < 32 ? ir_binary(b, IR_LSHR, seen, shift) : seen;
    IrValue *stored = outcome(b, inst, opt_reinterpret(b, field, type), &result);
    stored = opt_reinterpret(b, stored, word);
    if (type->bits < 32) {
        /* Poison in the field must not spread to the rest of the word. */
        stored = ir_unary(b, IR_FREEZE, stored);
        IrValue *change =
            opt_with(b, IR_AND, ir_binary(b, IR_XOR, stored, field), (int64_t)low_bits(type->bits));
        stored = ir_binary(b, IR_XOR, seen, ir_binary(b, IR_SHL, change, shift));
    }
    IrInst *attempt = compare_exchange(b, inst, first->operands[0], seen, stored);
    ir_add_incoming(seen, first, entry);
    ir_add_incoming(seen, ir_extract_value(b, attempt, 0), loop);
    ir_cond_br(b, ir_extract_value(b, attempt, 1), rest, loop);
    return result;
}

/* The intrinsics of looped_operations, and the compare-and-swap of the same kind of buffer. */
typedef struct {
    IrIntrinsic atomics[COUNT_OF(looped_operations)], compare_swap;
} LoopedAtomics;

#define FLOAT_ATOMICS(prefix) \
    IN_AMDGCN_##prefix##_FADD, IN_AMDGCN_##prefix##_FMIN, IN_AMDGCN_##prefix##_FMAX
#define OF_BUFFER(kind)                                                                      \
    {                                                                                        \
        {FLOAT_ATOMICS(kind##_BUFFER_ATOMIC), IN_AMDGCN_##kind##_BUFFER_ATOMIC_COND_SUB_U32, \
         IN_AMDGCN_##kind##_BUFFER_ATOMIC_SUB_CLAMP_U32},                                    \
            IN_AMDGCN_##kind##_BUFFER_ATOMIC_CMPSWAP                                         \
    }

/* In older versions of LLVM, such atomics through pointers were intrinsics too. */
static const LoopedAtomics looped_atomics[] = {
    OF_BUFFER(RAW),
    OF_BUFFER(RAW_PTR),
    OF_BUFFER(STRUCT),
    OF_BUFFER(STRUCT_PTR),
    {{FLOAT_ATOMICS(DS)}, IR_NOT_INTRINSIC},
    {{FLOAT_ATOMICS(GLOBAL_ATOMIC)}, IR_NOT_INTRINSIC},
    {{FLOAT_ATOMICS(FLAT_ATOMIC)}, IR_NOT_INTRINSIC},
    {{IR_NOT_INTRINSIC, IN_AMDGCN_GLOBAL_ATOMIC_FMIN_NUM, IN_AMDGCN_GLOBAL_ATOMIC_FMAX_NUM,
      IN_AMDGCN_ATOMIC_COND_SUB_U32, IN_AMDGCN_GLOBAL_ATOMIC_CSUB},
     IR_NOT_INTRINSIC},
    {{IR_NOT_INTRINSIC, IN_AMDGCN_FLAT_ATOMIC_FMIN_NUM, IN_AMDGCN_FLAT_ATOMIC_FMAX_NUM},
     IR_NOT_INTRINSIC},
};

static IrValue *expand_buffer_call(IrBuilder *b, IrInst *call, IrRmw rmw, IrIntrinsic compare_swap)
{
    enum { MAX_ARGUMENTS = 7 };
    const IrType *word = ir_int_type(b->module, call->type->bits);
    IrBlock *rest = opt_open_gap(b), *entry = b->block;
    IrBlock *loop = ir_add_block(entry->parent, entry, "retry");
    ir_br(b, loop);
    opt_enter_block(b, loop);
    IrInst *seen = ir_phi(b, word);
    IrValue *old = opt_reinterpret(b, seen, call->type), *arguments[MAX_ARGUMENTS];
    arguments[0] = opt_reinterpret(b, modified(b, rmw, old, call->operands[0]), word);
    arguments[1] = seen;
    for (uint32_t i = 1; i < ir_argument_count(call); i++)
        arguments[i + 1] = call->operands[i];
    IrValue *found =
        ir_call_intrinsic(b, compare_swap, word, arguments, ir_argument_count(call) + 1);
    ir_add_incoming(seen, ir_zero(b->module, word),
                    entry); /* a guess, and what lies out of range */
    ir_add_incoming(seen, found, loop);
    ir_cond_br(b, ir_compare(b, IR_EQ, found, seen), rest, loop);
    return old;
}

static IrValue *expand_pointer_call(IrBuilder *b, IrInst *call, IrRmw rmw)
{
    if (!ir_is_pointer(call->operands[0]->type))
        return NULL;
    IrInst atomic = *call;
    atomic.op = IR_ATOMICRMW;
    atomic.rmw = rmw;
    atomic.ordering = IR_MONOTONIC;
    atomic.align = call->type->store_size;
    return expand_to_loop(b, &atomic);
}

static IrValue *expand_call(IrBuilder *b, IrInst *call)
{
    IrIntrinsic intrinsic = ir_intrinsic_of(call);
    if (intrinsic == IR_NOT_INTRINSIC || (call->type->bits != 32 && call->type->bits != 64))
        return NULL;
    for (const LoopedAtomics *row = looped_atomics; row < looped_atomics + COUNT_OF(looped_atomics);
         row++)
        for (size_t i = 0; i < COUNT_OF(looped_operations); i++)
            if (row->atomics[i] == intrinsic)
                return row->compare_swap
                           ? expand_buffer_call(b, call, looped_operations[i], row->compare_swap)
                           : expand_pointer_call(b, call, looped_operations[i]);
    return NULL;
}

static IrValue *expand(Pass *pass UNUSED, IrBuilder *b, IrInst *inst)
{
    if (inst->op == IR_CALL)
        return expand_call(b, inst);
    if (inst->op != IR_ATOMICRMW && inst->op != IR_CMPXCHG)
        return NULL;
    if (inst->operands[0]->type->space == IR_SPACE_PRIVATE)
        return expand_private(b, inst);
    unsigned bits = inst->operands[1]->type->bits;
    bool native =
        inst->op == IR_CMPXCHG || (inst->rmw <= IR_RMW_UDEC_WRAP && inst->rmw != IR_RMW_NAND);
    return bits > 64 || (native && bits >= 32) ? NULL : expand_to_loop(b, inst);
}

void opt_expand_atomics(Pass *pass)
{
    opt_expand_each(pass, expand);
}
