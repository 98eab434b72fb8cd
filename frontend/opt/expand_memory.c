/* memcpy, memmove and memset as loads and stores: straight if short, and else in loops. */
#include "frontend/opt/pass.h"

enum { MAX_STRAIGHT_BYTES = 256, LOOP_CHUNK_BYTES = 16 };

typedef struct {
    IrValue *to, *from; /* `from` is NULL for memset */
    IrValue *fill;      /* the byte, in each byte of an i32 */
    IrValue *length;
    IrValue *backwards; /* an i1, or NULL */
    uint64_t to_align, from_align;
    uint32_t flags;
} Transfer;

static IrValue *fetch(IrBuilder *b, const Transfer *t, IrValue *address, uint64_t bytes,
                      uint64_t step)
{
    const IrType *type = opt_chunk_type(b->module, bytes);
    if (t->from) {
        IrInst *load = ir_load(b, type, address, opt_align_at(t->from_align, step));
        load->flags = t->flags;
        return load;
    }
    if (!ir_is_vector(type))
        return ir_resize(b, t->fill, type, false);
    IrValue *dwords = ir_poison(b->module, type);
    for (uint32_t i = 0; i < type->count; i++)
        dwords = ir_insert_element(b, dwords, t->fill, i);
    return dwords;
}

/* Everything is loaded before anything is stored, which makes it right for memmove too. */
static void transfer_straight(IrBuilder *b, const Transfer *t, uint64_t start, uint64_t end)
{
    IrValue *chunks[MAX_STRAIGHT_BYTES];
    size_t count = 0;
    for (uint64_t at = start; at < end; at += opt_chunk_bytes(end - at))
        chunks[count++] = fetch(b, t, t->from ? opt_byte_offset(b, t->from, (int64_t)at) : NULL,
                                opt_chunk_bytes(end - at), at);
    for (size_t i = 0; i < count; start += chunks[i++]->type->store_size)
        ir_store(b, chunks[i], opt_byte_offset(b, t->to, (int64_t)start),
                 opt_align_at(t->to_align, start))
            ->flags = t->flags;
}

static IrValue *advance_by(IrBuilder *b, IrValue *pointer, IrValue *offset)
{
    const IrType *index = ir_int_type(b->module, ir_index_bits(pointer->type->space));
    return ir_gep(b, ir_int_type(b->module, 8), pointer, ir_resize(b, offset, index, false));
}

static void transfer_loop(IrBuilder *b, const Transfer *t, IrValue *start, IrValue *end,
                          uint64_t bytes)
{
    IrBlock *rest = opt_open_gap(b), *entry = b->block;
    IrBlock *loop = ir_add_block(entry->parent, entry, "transfer");
    ir_cond_br(b, ir_compare(b, IR_ULT, start, end), loop, rest);
    opt_enter_block(b, loop);
    IrInst *done = ir_phi(b, start->type);
    IrValue *next = opt_with(b, IR_ADD, done, (int64_t)bytes), *offset = done;
    uint64_t step = bytes;
    if (t->backwards) {
        offset = ir_select(b, t->backwards, ir_binary(b, IR_SUB, t->length, next), done);
        step = opt_align_at(bytes, ~opt_known_bits(t->length).zeros);
    }
    IrValue *chunk = fetch(b, t, t->from ? advance_by(b, t->from, offset) : NULL, bytes, step);
    ir_store(b, chunk, advance_by(b, t->to, offset), opt_align_at(t->to_align, step))->flags =
        t->flags;
    ir_cond_br(b, ir_compare(b, IR_ULT, next, end), loop, rest);
    ir_add_incoming(done, start, entry);
    ir_add_incoming(done, next, loop);
    opt_enter_block(b, rest);
}

/* NULL if the two cannot overlap. */
static IrValue *must_go_backwards(IrBuilder *b, IrValue *to, IrValue *from)
{
    if (!(opt_memory_of(to->type) & opt_memory_of(from->type)))
        return NULL;
    if (to->type->space != from->type->space) {
        const IrType *flat = ir_pointer_type(b->module, IR_SPACE_FLAT, NULL);
        to = ir_cast(b, to->type->space ? IR_ADDRSPACECAST : IR_BITCAST, to, flat);
        from = ir_cast(b, from->type->space ? IR_ADDRSPACECAST : IR_BITCAST, from, flat);
    }
    return ir_compare(b, IR_UGT, to, ir_cast(b, IR_BITCAST, from, to->type));
}

static uint64_t argument_align(const IrInst *call, uint32_t index)
{
    return call->call->arguments ? MAX_OF(call->call->arguments[index].align, 1) : 1;
}

static IrValue *expand(Pass *pass UNUSED, IrBuilder *b, IrInst *call)
{
    IrIntrinsic intrinsic = ir_intrinsic_of(call);
    bool fills = intrinsic == IN_MEMSET || intrinsic == IN_MEMSET_INLINE;
    if (!fills && intrinsic != IN_MEMCPY && intrinsic != IN_MEMCPY_INLINE &&
        intrinsic != IN_MEMMOVE)
        return NULL;
    for (uint32_t i = 0; i < ir_argument_count(call); i++)
        if (ir_is_vector(call->operands[i]->type))
            return NULL;
    Transfer t = {.to = call->operands[0],
                  .length = call->operands[2],
                  .to_align = argument_align(call, 0),
                  .from_align = argument_align(call, 1),
                  .flags = ir_is_zero(call->operands[3]) ? 0 : IR_VOLATILE};
    if (fills) {
        IrValue *byte = ir_cast(b, IR_ZEXT, call->operands[1], ir_int_type(b->module, 32));
        t.fill = opt_with(b, IR_MUL, byte, 0x01010101);
    } else {
        t.from = call->operands[1];
    }
    uint64_t length;
    bool is_constant = ir_constant_bits(t.length, &length);
    if (is_constant && length <= MAX_STRAIGHT_BYTES) {
        transfer_straight(b, &t, 0, length);
        return call;
    }
    if (intrinsic == IN_MEMMOVE)
        t.backwards = must_go_backwards(b, t.to, t.from);
    IrValue *bulk = opt_with(b, IR_AND, t.length, -LOOP_CHUNK_BYTES);
    transfer_loop(b, &t, ir_zero(b->module, bulk->type), bulk, LOOP_CHUNK_BYTES);
    if (is_constant && !t.backwards)
        transfer_straight(b, &t, length - length % LOOP_CHUNK_BYTES, length);
    else
        transfer_loop(b, &t, bulk, t.length, 1);
    return call;
}

void opt_expand_memory(Pass *pass)
{
    opt_expand_each(pass, expand);
}
