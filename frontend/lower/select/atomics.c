/* Atomic updates, and the waits and cache invalidations that order memory. */
#include "frontend/lower/select/selector.h"

#include <stdio.h>

bool within_workgroup(const char *scope)
{
    return scope && (starts_with(scope, "workgroup") || starts_with(scope, "wavefront") ||
                     starts_with(scope, "singlethread"));
}

static bool is_system_wide(const char *scope)
{
    return !within_workgroup(scope) && !(scope && starts_with(scope, "agent"));
}

/* Its scope bits, if it has any, say how far out the caches must agree. */
static void put_cache_control(Selector *s, Opcode op, const char *scope)
{
    MInst *inst = put_inst(&s->builder, new_immediate(s->machine, op, 0));
    inst->inst.sc1 = target_has(s->builder.target, FEATURE_SCOPE_BITS);
    inst->inst.glc = inst->inst.sc1 && is_system_wide(scope);
}

/* gfx90a's second-level cache serves a whole chip, and gfx942's only a part of one. */
void order_before(Selector *s, IrOrdering ordering, const char *scope)
{
    const Target *target = s->builder.target;
    if (ordering < IR_RELEASE)
        return;
    if (isa_available(target, OP_buffer_wbl2) &&
        (target_has(target, FEATURE_SCOPE_BITS) ? !within_workgroup(scope) : is_system_wide(scope)))
        put_cache_control(s, OP_buffer_wbl2, scope);
    put_inst(&s->builder, new_soft_wait(s->machine));
}

void order_after(Selector *s, IrOrdering ordering, const char *scope)
{
    const Target *target = s->builder.target;
    if (ordering < IR_ACQUIRE || ordering == IR_RELEASE)
        return;
    put_inst(&s->builder, new_soft_wait(s->machine));
    if (within_workgroup(scope))
        return;
    if (target_has(target, FEATURE_SCOPE_BITS)) {
        put_cache_control(s, OP_buffer_inv, scope);
        return;
    }
    if (isa_available(target, OP_buffer_invl2) && is_system_wide(scope))
        put_cache_control(s, OP_buffer_invl2, scope);
    put_cache_control(
        s, isa_available(target, OP_buffer_wbinvl1_vol) ? OP_buffer_wbinvl1_vol : OP_buffer_wbinvl1,
        scope);
}

static const struct {
    const char *memory, *lds, *lds_type;
} names[RMW_COMPARE_SWAP + 1] = {
    [IR_RMW_XCHG] = {"swap", "wrxchg", "b"},
    [IR_RMW_ADD] = {"add", "add", "u"},
    [IR_RMW_SUB] = {"sub", "sub", "u"},
    [IR_RMW_AND] = {"and", "and", "b"},
    [IR_RMW_OR] = {"or", "or", "b"},
    [IR_RMW_XOR] = {"xor", "xor", "b"},
    [IR_RMW_MAX] = {"smax", "max", "i"},
    [IR_RMW_MIN] = {"smin", "min", "i"},
    [IR_RMW_UMAX] = {"umax", "max", "u"},
    [IR_RMW_UMIN] = {"umin", "min", "u"},
    [IR_RMW_UINC_WRAP] = {"inc", "inc", "u"},
    [IR_RMW_UDEC_WRAP] = {"dec", "dec", "u"},
    [RMW_COMPARE_SWAP] = {"cmpswap", "cmpst", "b"},
};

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
    char mnemonic[48];
    unsigned bits = type->bits;
    if (format == FORMAT_MUBUF && (rmw == IR_RMW_FADD || rmw == IR_RMW_FMIN || rmw == IR_RMW_FMAX))
        return ir_is_float(ir_scalar(type)) && find_float_atomic(target, rmw, type, returns, op);
    if (!names[rmw].memory || (bits != 32 && bits != 64))
        return false;
    if (format == FORMAT_DS)
        snprintf(mnemonic, sizeof mnemonic, "ds_%s_%s%s%u", names[rmw].lds, returns ? "rtn_" : "",
                 names[rmw].lds_type, bits);
    else
        snprintf(mnemonic, sizeof mnemonic, "%s_atomic_%s%s",
                 format == FORMAT_MUBUF  ? "buffer"
                 : format == FORMAT_FLAT ? "flat"
                                         : "global",
                 names[rmw].memory, bits == 64 ? "_x2" : "");
    return isa_find(target, mnemonic, op);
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
        atomic->src[SRC_DATA] = value_of(s, expected);
        atomic->src[SRC_DATA1] = data;
    } else if (rmw == RMW_COMPARE_SWAP) {
        atomic->src[SRC_DATA] = concatenate(s, data, value_of(s, expected));
    }
    atomic->flags |= M_EFFECT | (returns && format == FORMAT_MUBUF ? M_TIED : 0);
    atomic->tied = SRC_DATA;
    atomic->inst.glc = returns && format != FORMAT_DS;
    atomic->inst.sc1 = target_has(b->target, FEATURE_SCOPE_BITS) && format != FORMAT_DS &&
                       inst->op != IR_CALL && is_system_wide(inst->scope);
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
