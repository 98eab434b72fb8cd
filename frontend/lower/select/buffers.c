/* Memory behind buffer descriptors, and the intrinsics that move data straight into LDS. */
#include "frontend/lower/select/selector.h"

enum { CACHE_GLC = 1 << 0, CACHE_SLC = 1 << 1, CACHE_SC1 = 1 << 4, DESCRIPTOR_BASE_HIGH_BITS = 16 };
enum { CACHE_HINT = 7, CACHE_SCOPE = 3 << 3 }; /* instead, with FEATURE_TH_SCOPE */
#define CACHE_VOLATILE SIGN_BIT

typedef enum {
    BUFFER_NOT_SELECTED,
    BUFFER_LOAD,
    BUFFER_STORE,
    BUFFER_LOAD_TO_LDS,
    BUFFER_UPDATE,
} BufferOperation;

typedef struct {
    BufferOperation operation;
    IrRmw rmw;    /* of an update */
    bool indexed; /* an index comes before the offset */
    bool ordered; /* whatever its cache policy says */
} BufferIntrinsic;

/* An intrinsic's four forms: raw or struct, with the descriptor as a vector or as a pointer. */
#define FORMS(name, ...)                                                                \
    [IN_AMDGCN_RAW_##name] = {__VA_ARGS__}, [IN_AMDGCN_RAW_PTR_##name] = {__VA_ARGS__}, \
    [IN_AMDGCN_STRUCT_##name] = {__VA_ARGS__, .indexed = true},                         \
    [IN_AMDGCN_STRUCT_PTR_##name] = {__VA_ARGS__, .indexed = true}

static const BufferIntrinsic buffer_intrinsics[IR_INTRINSIC_COUNT] = {
    [IN_AMDGCN_S_BUFFER_LOAD] = {.operation = BUFFER_LOAD},
    FORMS(BUFFER_LOAD, .operation = BUFFER_LOAD),
    FORMS(ATOMIC_BUFFER_LOAD, .operation = BUFFER_LOAD, .ordered = true),
    FORMS(BUFFER_STORE, .operation = BUFFER_STORE),
    FORMS(BUFFER_LOAD_LDS, .operation = BUFFER_LOAD_TO_LDS),
    FORMS(BUFFER_ATOMIC_SWAP, .operation = BUFFER_UPDATE, .rmw = IR_RMW_XCHG),
    FORMS(BUFFER_ATOMIC_ADD, .operation = BUFFER_UPDATE, .rmw = IR_RMW_ADD),
    FORMS(BUFFER_ATOMIC_SUB, .operation = BUFFER_UPDATE, .rmw = IR_RMW_SUB),
    FORMS(BUFFER_ATOMIC_SMIN, .operation = BUFFER_UPDATE, .rmw = IR_RMW_MIN),
    FORMS(BUFFER_ATOMIC_UMIN, .operation = BUFFER_UPDATE, .rmw = IR_RMW_UMIN),
    FORMS(BUFFER_ATOMIC_SMAX, .operation = BUFFER_UPDATE, .rmw = IR_RMW_MAX),
    FORMS(BUFFER_ATOMIC_UMAX, .operation = BUFFER_UPDATE, .rmw = IR_RMW_UMAX),
    FORMS(BUFFER_ATOMIC_AND, .operation = BUFFER_UPDATE, .rmw = IR_RMW_AND),
    FORMS(BUFFER_ATOMIC_OR, .operation = BUFFER_UPDATE, .rmw = IR_RMW_OR),
    FORMS(BUFFER_ATOMIC_XOR, .operation = BUFFER_UPDATE, .rmw = IR_RMW_XOR),
    FORMS(BUFFER_ATOMIC_INC, .operation = BUFFER_UPDATE, .rmw = IR_RMW_UINC_WRAP),
    FORMS(BUFFER_ATOMIC_DEC, .operation = BUFFER_UPDATE, .rmw = IR_RMW_UDEC_WRAP),
    FORMS(BUFFER_ATOMIC_FADD, .operation = BUFFER_UPDATE, .rmw = IR_RMW_FADD),
    FORMS(BUFFER_ATOMIC_FMIN, .operation = BUFFER_UPDATE, .rmw = IR_RMW_FMIN),
    FORMS(BUFFER_ATOMIC_FMAX, .operation = BUFFER_UPDATE, .rmw = IR_RMW_FMAX),
    FORMS(BUFFER_ATOMIC_CMPSWAP, .operation = BUFFER_UPDATE, .rmw = RMW_COMPARE_SWAP),
};

static void require_uniform(Selector *s, const IrValue *value)
{
    if (ir_is_divergent(&s->divergence, value))
        refuse(s, "a buffer descriptor or scalar offset that differs between lanes");
}

/* A fat pointer is an offset, then a descriptor. */
Address address_in_buffer(Selector *s, const IrValue *pointer)
{
    Vals parts = value_of(s, pointer);
    Address address = address_at(s, (Vals){parts.at, 1}, IR_SPACE_BUFFER_FAT);
    address.descriptor = (Vals){parts.at + 1, DESCRIPTOR_DWORDS};
    address.descriptor_source = pointer;
    return address;
}

void aim_at_buffer(Selector *s, MInst *inst, Address *address)
{
    Builder *b = &s->builder;
    require_uniform(s, address->descriptor_source);
    inst->src[SRC_BASE] = copy_vals(s->machine, address->descriptor);
    for (uint32_t i = 0; i < DESCRIPTOR_DWORDS; i++)
        inst->src[SRC_BASE].at[i] = to_scalar(b, address->descriptor.at[i]);
    bool has_scalar_offset = address->scalar_offset.kind != VAL_NONE;
    Val offset = has_scalar_offset ? address->scalar_offset : constant(0);
    bool takes_constants =
        isa_accepts(b->target, &inst->inst, MAX_DSTS + SRC_OFFSET) & ACCEPTS_INLINE;
    inst->src[SRC_OFFSET] =
        one_part(s, equals(offset, 0) && !takes_constants ? physical(REG_NULL) : offset);
    inst->inst.idxen = address->index.kind != VAL_NONE;
    inst->inst.offen = !equals(address->sum.at[0], 0);
    inst->src[SRC_ADDRESS] =
        concatenate(s, one_part(s, address->index), inst->inst.offen ? address->sum : (Vals){0});
}

/* From argument `next` on come an index if it is `indexed`, an offset, and a scalar offset. */
static Address buffer_address(Selector *s, const IrInst *call, uint32_t descriptor, uint32_t next,
                              bool indexed)
{
    Val index = indexed ? value_of(s, call->operands[next++]).at[0] : NO_VAL;
    Address address = address_at(s, value_of(s, call->operands[next]), IR_SPACE_BUFFER_FAT);
    address.index = index;
    address.descriptor_source = call->operands[descriptor];
    address.descriptor = value_of(s, address.descriptor_source);
    if (ir_intrinsic_of(call) != IN_AMDGCN_S_BUFFER_LOAD) {
        require_uniform(s, call->operands[next + 1]);
        address.scalar_offset = to_scalar(&s->builder, value_of(s, call->operands[next + 1]).at[0]);
    }
    if (address.descriptor.count != DESCRIPTOR_DWORDS || address.sum.count != 1)
        refuse(s, "this form of %s", ir_callee(call)->name);
    return address;
}

static Access buffer_access(Selector *s, const IrInst *call, uint64_t bytes)
{
    uint32_t policy = immediate_argument(s, call, ir_argument_count(call) - 1);
    bool ordered = buffer_intrinsics[ir_intrinsic_of(call)].ordered;
    bool has_hints = target_has(s->builder.target, FEATURE_TH_SCOPE);
    uint32_t coherent = CACHE_VOLATILE | (has_hints ? CACHE_SCOPE : CACHE_GLC | CACHE_SC1);
    return (Access){.align = bytes >= 4 ? 4 : 1 + (bytes == 2),
                    .ordered = ordered || (policy & coherent),
                    .is_volatile = policy & CACHE_VOLATILE,
                    .reach = REACH_SYSTEM,
                    .streaming = has_hints ? (policy & CACHE_HINT) == 1 : policy & CACHE_SLC};
}

/* Each lane gets a dword, or four if it loads more, from the first lane's LDS pointer on. `offset`
 * counts on both sides. */
static void load_to_lds(Selector *s, const IrInst *call, Address from, uint32_t offset_argument)
{
    Builder *b = &s->builder;
    uint32_t bytes = immediate_argument(s, call, 2);
    int32_t offset = (int32_t)immediate_argument(s, call, offset_argument);
    if (bytes != 1 && bytes != 2 && bytes != 4 && bytes != 12 && bytes != 16) {
        refuse(s, "a load to LDS of %u bytes", bytes);
        return;
    }
    from.offset += offset;
    Vals data = load_dwords(s, from, bytes,
                            (Access){.align = from.descriptor.count ? MIN_OF(bytes, 4) : 1});
    Val base = to_scalar(b, value_of(s, call->operands[1]).at[0]);
    Val slot = word_add(b, base, word_shl(b, lane_number(b), constant(bytes > 4 ? 4 : 2)));
    Address to = address_at(s, one_part(s, slot), IR_SPACE_LOCAL);
    to.offset += offset;
    store_dwords(s, to, int_extend(b, data, 8 * bytes, data.count, false), 4 * data.count,
                 (Access){.align = 4});
}

static Vals read_transposed(Selector *s, const IrInst *call, Opcode op)
{
    if (!isa_available(s->builder.target, op))
        return refuse(s, "%s, which %s lacks", ir_callee(call)->name, s->builder.target->name);
    MInst *read = new_inst(s->machine, op);
    aim_access(s, read, address_in(s, call->operands[0]));
    read->dst[0] = new_temps(s->machine, VAL_VGPR, dwords_for(call->type->bits));
    read->flags |= M_EFFECT;
    return unpacked_as(s, call->type, put_inst(&s->builder, read)->dst[0]);
}

static Vals add_in_order(Selector *s, const IrInst *call)
{
    Opcode op = OP_global_atomic_ordered_add_b64;
    if (!isa_available(s->builder.target, op) || call->operands[0]->type->space != IR_SPACE_GLOBAL)
        return refuse(s, "%s, which %s lacks", ir_callee(call)->name, s->builder.target->name);
    MInst *atomic = new_inst(s->machine, op);
    aim_access(s, atomic, address_in(s, call->operands[0]));
    set_atomic_policy(s->builder.target, atomic, REACH_AGENT, true);
    atomic->src[SRC_DATA] = packed_value(s, call->operands[1]);
    atomic->dst[0] = new_temps(s->machine, VAL_VGPR, 2);
    atomic->flags |= M_EFFECT;
    return put_inst(&s->builder, atomic)->dst[0];
}

static Vals make_descriptor(Selector *s, const IrInst *call)
{
    Builder *b = &s->builder;
    Vals base =
        int_extend(b, value_of(s, call->operands[0]), call->operands[0]->type->bits, 2, false);
    Val stride =
        word_shl(b, value_of(s, call->operands[1]).at[0], constant(DESCRIPTOR_BASE_HIGH_BITS));
    Val parts[] = {constant(0), base.at[0],
                   word_or(b, word_extend(b, base.at[1], DESCRIPTOR_BASE_HIGH_BITS, false), stride),
                   value_of(s, call->operands[2]).at[0], value_of(s, call->operands[3]).at[0]};
    bool fat = call->type->space == IR_SPACE_BUFFER_FAT;
    return copy_vals(s->machine, (Vals){parts + !fat, DESCRIPTOR_DWORDS + fat});
}

static bool select_buffer_access(Selector *s, const IrInst *call, Vals *result)
{
    const BufferIntrinsic *row = &buffer_intrinsics[ir_intrinsic_of(call)];
    bool indexed = row->indexed;
    if (row->operation == BUFFER_LOAD && !ir_is_aggregate(call->type)) {
        Address address = buffer_address(s, call, 0, 1, indexed);
        *result =
            load_value(s, address, call->type, buffer_access(s, call, call->type->store_size));
    } else if (row->operation == BUFFER_STORE) {
        const IrType *type = call->operands[0]->type;
        Address address = buffer_address(s, call, 1, 2, indexed);
        store_value(s, address, type, value_of(s, call->operands[0]),
                    buffer_access(s, call, type->store_size));
    } else if (row->operation == BUFFER_LOAD_TO_LDS && ir_argument_count(call) == 7u + indexed) {
        load_to_lds(s, call, buffer_address(s, call, 0, 3, indexed), 5 + indexed);
    } else if (row->operation == BUFFER_UPDATE) {
        uint32_t descriptor = row->rmw == RMW_COMPARE_SWAP ? 2 : 1;
        Address address = buffer_address(s, call, descriptor, descriptor + 1, indexed);
        *result = atomic_update(s, call, row->rmw, address, call->operands[0], call->operands[1]);
    } else {
        return false;
    }
    return true;
}

/* Sources disagree on whether ds_append and ds_consume add M0 to their address, so an ordinary
 * atomic does their work: the first lane brings the count of lanes, and the others 0. */
static Vals count_in_lds(Selector *s, const IrInst *call, Opcode op)
{
    Builder *b = &s->builder;
    if (call->operands[0]->type->space != IR_SPACE_LOCAL)
        return refuse(s, "%s outside LDS", ir_callee(call)->name);
    Val count = active_lane_count(b), own = lane_number(b);
    Val is_first = condition_compare(b, IR_EQ, single(own), single(to_scalar(b, own)));
    MInst *atomic = new_inst(s->machine, op);
    aim_access(s, atomic, address_in(s, call->operands[0]));
    atomic->src[SRC_DATA] = one_part(s, choose(b, is_first, count, constant(0)));
    atomic->dst[0] = new_temps(s->machine, VAL_VGPR, 1);
    atomic->flags |= M_EFFECT;
    put_inst(b, atomic);
    return one_part(s, to_scalar(b, atomic->dst[0].at[0]));
}

bool select_memory_intrinsic(Selector *s, const IrInst *call, Vals *result)
{
    IrIntrinsic intrinsic = ir_intrinsic_of(call);
    const IrValue *first = call->operands[0];
    *result = (Vals){0};
    switch (intrinsic) {
    case IR_UNKNOWN_INTRINSIC: return false;
    case IN_AMDGCN_MAKE_BUFFER_RSRC: *result = make_descriptor(s, call); return true;
    case IN_AMDGCN_DS_APPEND: *result = count_in_lds(s, call, OP_ds_add_rtn_u32); return true;
    case IN_AMDGCN_DS_CONSUME: *result = count_in_lds(s, call, OP_ds_sub_rtn_u32); return true;
    case IN_AMDGCN_DS_READ_TR4_B64:
        *result = read_transposed(s, call, OP_ds_read_b64_tr_b4);
        return true;
    case IN_AMDGCN_DS_READ_TR6_B96:
        *result = read_transposed(s, call, OP_ds_read_b96_tr_b6);
        return true;
    case IN_AMDGCN_DS_READ_TR8_B64:
        *result = read_transposed(s, call, OP_ds_read_b64_tr_b8);
        return true;
    case IN_AMDGCN_DS_READ_TR16_B64:
        *result = read_transposed(s, call, OP_ds_read_b64_tr_b16);
        return true;
    case IN_AMDGCN_GLOBAL_LOAD_TR_B64:
        *result = read_transposed(s, call, OP_global_load_tr_b64);
        return true;
    case IN_AMDGCN_GLOBAL_LOAD_TR_B128:
        *result = read_transposed(s, call, OP_global_load_tr_b128);
        return true;
    case IN_AMDGCN_GLOBAL_ATOMIC_ORDERED_ADD_B64: *result = add_in_order(s, call); return true;
    case IN_AMDGCN_GLOBAL_LOAD_LDS:
    case IN_AMDGCN_LOAD_TO_LDS: load_to_lds(s, call, address_in(s, first), 3); return true;
    case IN_AMDGCN_ATOMIC_INC:
    case IN_AMDGCN_ATOMIC_DEC: {
        IrRmw rmw = intrinsic == IN_AMDGCN_ATOMIC_INC ? IR_RMW_UINC_WRAP : IR_RMW_UDEC_WRAP;
        *result = atomic_update(s, call, rmw, address_in(s, first), call->operands[1], NULL);
        return true;
    }
    default: return select_buffer_access(s, call, result);
    }
}
