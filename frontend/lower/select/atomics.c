/* Atomic updates. */
#include "frontend/lower/select/selector.h"

#include <stdio.h>

/* Each for 32 bits and for 64. */
typedef struct {
    Opcode buffer[2], flat[2], global[2], lds[2], lds_returning[2];
} AtomicOps;

#define IN_MEMORY(kind, name)                                     \
    {                                                             \
        OP_##kind##_atomic_##name, OP_##kind##_atomic_##name##_x2 \
    }
#define IN_LDS(name)                       \
    {                                      \
        OP_ds_##name##32, OP_ds_##name##64 \
    }
#define ATOMIC_OPS(name, lds, lds_returning)                                                  \
    {                                                                                         \
        IN_MEMORY(buffer, name), IN_MEMORY(flat, name), IN_MEMORY(global, name), IN_LDS(lds), \
            IN_LDS(lds_returning)                                                             \
    }

static const AtomicOps integer_atomics[RMW_COMPARE_SWAP + 1] = {
    [IR_RMW_XCHG] = ATOMIC_OPS(swap, wrxchg_rtn_b, wrxchg_rtn_b),
    [IR_RMW_ADD] = ATOMIC_OPS(add, add_u, add_rtn_u),
    [IR_RMW_SUB] = ATOMIC_OPS(sub, sub_u, sub_rtn_u),
    [IR_RMW_AND] = ATOMIC_OPS(and, and_b, and_rtn_b),
    [IR_RMW_OR] = ATOMIC_OPS(or, or_b, or_rtn_b),
    [IR_RMW_XOR] = ATOMIC_OPS(xor, xor_b, xor_rtn_b),
    [IR_RMW_MAX] = ATOMIC_OPS(smax, max_i, max_rtn_i),
    [IR_RMW_MIN] = ATOMIC_OPS(smin, min_i, min_rtn_i),
    [IR_RMW_UMAX] = ATOMIC_OPS(umax, max_u, max_rtn_u),
    [IR_RMW_UMIN] = ATOMIC_OPS(umin, min_u, min_rtn_u),
    [IR_RMW_UINC_WRAP] = ATOMIC_OPS(inc, inc_u, inc_rtn_u),
    [IR_RMW_UDEC_WRAP] = ATOMIC_OPS(dec, dec_u, dec_rtn_u),
    [RMW_COMPARE_SWAP] = ATOMIC_OPS(cmpswap, cmpst_b, cmpst_rtn_b),
};

/* These take the new value first, as memory's own compare-and-swap does. */
static const Opcode lds_compare_stores[2][2] = {IN_LDS(cmpstore_b), IN_LDS(cmpstore_rtn_b)};

/* Only buffer intrinsics come here with floats; atomicrmw has become a loop. */
static bool find_float_atomic(const Target *target, IrRmw rmw, const IrType *type, bool returns,
                              Opcode *op)
{
    char mnemonic[48];
    FloatKind kind = ir_scalar(type)->kind;
    snprintf(mnemonic, sizeof mnemonic, "buffer_atomic_%s%s_%s%u", ir_is_vector(type) ? "pk_" : "",
             ir_rmw_name(rmw) + 1, kind == IR_TYPE_BFLOAT ? "bf" : "f", ir_scalar(type)->bits);
    return isa_find(target, mnemonic, op) &&
           type->bits == 32 * type_dwords(isa_rows[*op].src[SRC_DATA]) &&
           (!returns || target_has(target, FEATURE_ATOMIC_FADD_RETURNS));
}

static bool find_atomic(const Target *target, Format format, IrRmw rmw, const IrType *type,
                        bool returns, Opcode *op)
{
    unsigned bits = type->bits;
    if (format == FORMAT_MUBUF && (rmw == IR_RMW_FADD || rmw == IR_RMW_FMIN || rmw == IR_RMW_FMAX))
        return ir_is_float(ir_scalar(type)) && find_float_atomic(target, rmw, type, returns, op);
    const AtomicOps *ops = &integer_atomics[rmw];
    if (!ops->buffer[0] || (bits != 32 && bits != 64))
        return false;
    const Opcode *widths = format == FORMAT_MUBUF    ? ops->buffer
                           : format == FORMAT_FLAT   ? ops->flat
                           : format == FORMAT_GLOBAL ? ops->global
                           : returns                 ? ops->lds_returning
                                                     : ops->lds;
    if (format == FORMAT_DS && rmw == RMW_COMPARE_SWAP && !isa_available(target, widths[0]))
        widths = lds_compare_stores[returns];
    *op = widths[bits / 64];
    return isa_available(target, *op);
}

Vals atomic_update(Selector *s, const IrInst *inst, IrRmw rmw, Address address,
                   const IrValue *operand, const IrValue *expected)
{
    Builder *b = &s->builder;
    const IrType *type = operand->type;
    if (!reach_memory(s, &address))
        return (Vals){0};
    Format format = format_for(s, address.space);
    bool returns = ir_use_count(&s->uses, inst) || (format == FORMAT_DS && rmw == IR_RMW_XCHG);
    Opcode op;
    if (address.space == IR_SPACE_PRIVATE ||
        !find_atomic(b->target, format, rmw, type, returns, &op))
        return refuse(s, "an atomic %s of %u bits in address space %u",
                      rmw == RMW_COMPARE_SWAP ? "cmpxchg" : ir_rmw_name(rmw), type->bits,
                      address.space);
    MInst *atomic = new_inst(s->machine, op);
    aim_access(s, atomic, address);
    Vals data = pack_bits(b, value_of(s, operand), ir_scalar(type)->bits, ir_length(type));
    atomic->src[SRC_DATA] = data;
    if (rmw == RMW_COMPARE_SWAP && format == FORMAT_DS) {
        bool new_first = has_trait(atomic, REVERSED);
        atomic->src[new_first ? SRC_DATA1 : SRC_DATA] = value_of(s, expected);
        atomic->src[new_first ? SRC_DATA : SRC_DATA1] = data;
    } else if (rmw == RMW_COMPARE_SWAP) {
        atomic->src[SRC_DATA] = concatenate(s, data, value_of(s, expected));
    }
    atomic->flags |= M_EFFECT | (returns && format == FORMAT_MUBUF ? M_TIED : 0);
    atomic->tied = SRC_DATA;
    if (format != FORMAT_DS)
        set_atomic_policy(b->target, atomic,
                          inst->op == IR_CALL ? REACH_AGENT : reach_of(inst->scope), returns);
    atomic->dst[0] = new_temps(s->machine, VAL_VGPR, returns ? data.count : 0);
    put_inst(b, atomic);
    return unpack_bits(b, returns ? atomic->dst[0] : data, ir_scalar(type)->bits, ir_length(type));
}

Vals select_atomic(Selector *s, const IrInst *inst)
{
    order_before(s, inst->ordering, inst->scope);
    bool compares = inst->op == IR_CMPXCHG;
    Vals old = atomic_update(s, inst, compares ? RMW_COMPARE_SWAP : inst->rmw,
                             address_in(s, inst->operands[0]), inst->operands[1 + compares],
                             inst->operands[1]);
    bool failure_acquires = compares && inst->failure_ordering >= IR_ACQUIRE;
    order_after(s, failure_acquires ? IR_ACQUIRE : inst->ordering, inst->scope);
    if (!compares || !old.count)
        return old;
    Vals expected = value_of(s, inst->operands[1]);
    return concatenate(s, old,
                       one_part(s, int_compare(&s->builder, IR_EQ, old, expected, 32 * old.count)));
}
