/*
 * Strength reduction: an address that moves by the same amount in each iteration becomes a pointer
 * that is stepped. Addresses that move together share one.
 */
#include "frontend/opt/pass.h"

enum { MAX_TERMS = 8, MAX_VISITS = 64, MAX_STREAMS = 8 };

typedef enum { AS_IS, SIGN_EXTENDED, ZERO_EXTENDED } Extension;

typedef struct {
    IrValue *value; /* NULL stands for 1 */
    Extension extension;
} Factor;

/* `first` is a counter of the loop or is invariant; `second` is invariant. */
typedef struct {
    Factor first, second;
    uint64_t scale;
} Term;

typedef struct {
    IrValue *base; /* invariant */
    Term terms[2 * MAX_TERMS];
    size_t count;
    uint64_t constant;
} Address;

typedef struct {
    Address leader;
    IrInst *pointer;
} Stream;

typedef struct {
    const IrLoops *loops;
    const IrLoop *loop;
    IrBlock *preheader, *latch;
    unsigned visits;
    Stream streams[MAX_STREAMS];
    size_t stream_count;
} Reducer;

static bool is_invariant(const Reducer *r, const IrValue *value)
{
    return !value || !value->parent || !ir_loop_contains(r->loops, r->loop, value->parent);
}

/* Whether the extension of the result is the same operation on the extended operands. */
static bool commutes_with(const IrValue *value, Extension extension)
{
    if (value->op == IR_OR)
        return value->flags & IR_DISJOINT;
    return extension == AS_IS || (value->flags & (extension == SIGN_EXTENDED ? IR_NSW : IR_NUW));
}

/* What a counter gains in each iteration; NULL if `value` is none. */
static IrValue *step_of(const Reducer *r, const IrValue *value, Extension extension)
{
    if (value->op != IR_PHI || value->parent != r->loop->header)
        return NULL;
    const IrValue *next = ir_phi_value(value, r->latch);
    if (next->op != IR_ADD || !commutes_with(next, extension))
        return NULL;
    for (size_t side = 0; side < 2; side++)
        if (next->operands[side] == value && is_invariant(r, next->operands[!side]))
            return next->operands[!side];
    return NULL;
}

static bool same_factor(Factor a, Factor b)
{
    return a.value == b.value && (!a.value || a.extension == b.extension);
}

static void add_term(Address *address, Term term)
{
    if (!term.first.value) {
        term.first = term.second;
        term.second = (Factor){0};
    }
    if (!term.first.value) {
        address->constant += term.scale;
        return;
    }
    for (Term *old = address->terms; old < address->terms + address->count; old++) {
        if (same_factor(old->first, term.first) && same_factor(old->second, term.second)) {
            old->scale += term.scale;
            if (!old->scale)
                *old = address->terms[--address->count];
            return;
        }
    }
    address->terms[address->count++] = term;
}

static uint64_t constant_of(const IrValue *value, Extension extension)
{
    return extension == ZERO_EXTENDED ? value->words[0] : (uint64_t)ir_signed_value(value);
}

static bool add_product(Reducer *r, Address *address, Term term);

static bool add_operand(Reducer *r, Address *address, Term term, size_t index)
{
    term.first.value = term.first.value->operands[index];
    return add_product(r, address, term);
}

static bool add_multiple(Reducer *r, Address *address, Term term)
{
    const IrValue *value = term.first.value;
    size_t side = value->op == IR_SHL || is_invariant(r, value->operands[1]);
    IrValue *factor = value->operands[side];
    if (value->op == IR_SHL && (factor->kind != IR_VALUE_INT || factor->words[0] >= 64))
        return false;
    if (factor->kind == IR_VALUE_INT)
        term.scale *= value->op == IR_SHL ? UINT64_C(1) << factor->words[0]
                                          : constant_of(factor, term.first.extension);
    else if (!term.second.value && is_invariant(r, factor))
        term.second = (Factor){factor, term.first.extension};
    else
        return false;
    return add_operand(r, address, term, !side);
}

static bool add_extended(Reducer *r, Address *address, Term term)
{
    const IrValue *value = term.first.value;
    if (value->op == IR_SEXT && term.first.extension == ZERO_EXTENDED)
        return false;
    Address before = *address;
    term.first.extension = value->op == IR_SEXT ? SIGN_EXTENDED : ZERO_EXTENDED;
    if (add_operand(r, address, term, 0))
        return true;
    *address = before;
    term.first.extension = SIGN_EXTENDED;
    return (value->flags & IR_NNEG) && add_operand(r, address, term, 0);
}

/* Adds `term`, whose first factor may be any value; false unless that is linear in the counters. */
static bool add_product(Reducer *r, Address *address, Term term)
{
    const IrValue *value = term.first.value;
    if (++r->visits > MAX_VISITS || address->count >= MAX_TERMS || value->type->bits > 64)
        return false;
    if (value->kind == IR_VALUE_INT) {
        term.scale *= constant_of(value, term.first.extension);
        term.first.value = NULL;
    }
    if (is_invariant(r, value) || step_of(r, value, term.first.extension)) {
        add_term(address, term);
        return true;
    }
    if (value->op == IR_SEXT || value->op == IR_ZEXT)
        return add_extended(r, address, term);
    if (!commutes_with(value, term.first.extension))
        return false;
    if (value->op == IR_MUL || value->op == IR_SHL)
        return add_multiple(r, address, term);
    if ((value->op != IR_ADD && value->op != IR_OR && value->op != IR_SUB) ||
        !add_operand(r, address, term, 0))
        return false;
    term.scale = value->op == IR_SUB ? -term.scale : term.scale;
    return add_operand(r, address, term, 1);
}

static bool add_indices(Reducer *r, Address *address, const IrInst *gep)
{
    const IrType *type = gep->subject_type;
    for (uint32_t i = 1; i < gep->operand_count; i++) {
        IrValue *index = gep->operands[i];
        if (i > 1 && type->kind == IR_TYPE_STRUCT) {
            address->constant += type->offsets[index->words[0]];
            type = type->fields[index->words[0]];
            continue;
        }
        type = i > 1 ? type->element : type;
        bool narrow = index->type->bits < ir_index_bits(gep->type->space);
        Term term = {.first = {index, narrow ? SIGN_EXTENDED : AS_IS}, .scale = type->size};
        if (!add_product(r, address, term))
            return false;
    }
    return true;
}

static bool moves(const Reducer *r, const Address *address)
{
    for (size_t i = 0; i < address->count; i++)
        if (!is_invariant(r, address->terms[i].first.value))
            return true;
    return false;
}

static bool decompose(Reducer *r, IrValue *pointer, Address *address)
{
    *address = (Address){0};
    r->visits = 0;
    for (; !is_invariant(r, pointer); pointer = pointer->operands[0])
        if (pointer->op != IR_GETELEMENTPTR || ++r->visits > MAX_VISITS ||
            !add_indices(r, address, pointer))
            return false;
    address->base = pointer;
    return moves(r, address);
}

static IrValue *factor_value(IrBuilder *b, const IrType *type, IrValue *value, Extension extension)
{
    return ir_resize(b, value, type, extension != ZERO_EXTENDED);
}

/* The sum of the terms before the first iteration or, with `gain`, how it grows in each. */
static IrValue *sum_of(const Reducer *r, IrBuilder *b, const Address *address, bool gain)
{
    const IrType *type = ir_int_type(b->module, ir_index_bits(address->base->type->space));
    IrValue *sum = ir_zero(b->module, type);
    for (const Term *term = address->terms; term < address->terms + address->count; term++) {
        IrValue *value = term->first.value;
        if (!is_invariant(r, value))
            value =
                gain ? step_of(r, value, term->first.extension) : ir_phi_value(value, r->preheader);
        else if (gain)
            continue;
        value = factor_value(b, type, value, term->first.extension);
        if (term->second.value)
            value = ir_binary(b, IR_MUL, value,
                              factor_value(b, type, term->second.value, term->second.extension));
        sum = ir_binary(b, IR_ADD, sum, opt_with(b, IR_MUL, value, (int64_t)term->scale));
    }
    return sum;
}

static IrValue *advanced(IrBuilder *b, IrValue *pointer, IrValue *bytes)
{
    return ir_gep(b, ir_int_type(b->module, 8), pointer, bytes);
}

static void start_stream(Reducer *r, const Address *address, Loc loc)
{
    IrBuilder before = ir_before(r->preheader->last), latch = ir_before(r->latch->last);
    IrBuilder header = ir_at_end(r->loop->header);
    before.loc = latch.loc = header.loc = loc;
    IrValue *start = advanced(&before, address->base, sum_of(r, &before, address, false));
    start = opt_byte_offset(&before, start, (int64_t)address->constant);
    IrInst *pointer = ir_phi(&header, start->type);
    ir_add_incoming(pointer, start, r->preheader);
    ir_add_incoming(pointer, advanced(&latch, pointer, sum_of(r, &before, address, true)),
                    r->latch);
    r->streams[r->stream_count++] = (Stream){*address, pointer};
}

/* NULL unless the address keeps its distance from the stream's pointer. */
static IrValue *follow_stream(Reducer *r, IrBuilder *b, const Stream *stream, Address distance)
{
    if (distance.base != stream->leader.base)
        return NULL;
    for (size_t i = 0; i < stream->leader.count; i++) {
        Term term = stream->leader.terms[i];
        term.scale = -term.scale;
        add_term(&distance, term);
    }
    if (moves(r, &distance))
        return NULL;
    IrBuilder before = ir_before(r->preheader->last);
    IrValue *pointer = stream->pointer;
    if (distance.count)
        pointer = advanced(b, pointer, sum_of(r, &before, &distance, false));
    return opt_byte_offset(b, pointer, (int64_t)(distance.constant - stream->leader.constant));
}

static void reduce_access(Reducer *r, IrInst *access)
{
    IrValue **operand = &access->operands[access->op == IR_STORE], *reduced = NULL;
    IrBuilder b = ir_before(access);
    Address address;
    if ((*operand)->type->space > IR_SPACE_CONSTANT || !decompose(r, *operand, &address))
        return;
    for (size_t i = 0; !reduced && i < MAX_STREAMS; i++) {
        if (i == r->stream_count)
            start_stream(r, &address, access->loc);
        reduced = follow_stream(r, &b, &r->streams[i], address);
    }
    if (reduced)
        *operand = ir_cast(&b, IR_BITCAST, reduced, (*operand)->type);
}

void opt_reduce_strength(Pass *pass)
{
    IrLoops loops = ir_loops(&pass->arena, pass->function);
    if (!loops.count)
        return;
    uint32_t before = pass->function->value_count;
    IrDominators dominators = ir_dominators(&pass->arena, pass->function);
    Reducer **reducers = ARENA_NEW(&pass->arena, Reducer *, loops.count);
    for (uint32_t i = 0; i < loops.order.count; i++) {
        IrBlock *block = loops.order.blocks[i];
        const IrLoop *loop = loops.innermost[block->id];
        if (!loop || loop->irreducible || loop->header->preds.count != 2)
            continue;
        IrBlock *const *preds = loop->header->preds.items;
        bool latch_first = ir_loop_contains(&loops, loop, preds[0]);
        /* What not every iteration uses may cost more to step than to compute. */
        if (!ir_dominates(&dominators, block, preds[!latch_first]))
            continue;
        FOR_EACH_INST(inst, block) {
            if (!ir_address_of(inst))
                continue;
            if (!reducers[loop->id]) {
                reducers[loop->id] = ARENA_NEW(&pass->arena, Reducer, 1);
                *reducers[loop->id] = (Reducer){.loops = &loops,
                                                .loop = loop,
                                                .preheader = preds[latch_first],
                                                .latch = preds[!latch_first]};
            }
            reduce_access(reducers[loop->id], inst);
        }
    }
    if (pass->function->value_count == before)
        return;
    opt_combine(pass);
    ir_refresh(pass->function);
    opt_hoist_invariants(pass);
}
