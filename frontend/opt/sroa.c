/*
 * Keeps allocas in registers. One that is only loaded and stored, at constant offsets, is cut at
 * both ends of every access, and each piece becomes a variable of its own.
 */
#include "frontend/opt/pass.h"

enum {
    MAX_ROUNDS = 4,           /* promoting a variable that holds an address may free another */
    MAX_AGGREGATE_BYTES = 512 /* of a load or a store that is taken apart */
};

typedef struct {
    IrInst *inst;
    uint64_t offset;
} Access;

typedef struct {
    Pass *pass;
    IrUses uses;
    InstList variables;
    /* Of the alloca at hand: */
    IrInst *alloca;
    VEC(Access) accesses, pointers;
    InstList markers;
    VEC(uint64_t) cuts;
    IrInst **pieces; /* piece i lies from cuts[i] to cuts[i + 1] */
} Splitter;

static const IrType *accessed_type(const IrInst *inst)
{
    return inst->op == IR_LOAD ? inst->type : inst->operands[0]->type;
}

static bool note_use(Splitter *s, IrUse use, uint64_t offset, uint64_t size)
{
    IrInst *user = use.user;
    Arena *arena = &s->pass->arena;
    int64_t step = 0;
    if (user->op == IR_LOAD || (user->op == IR_STORE && use.operand == 1)) {
        const IrType *type = accessed_type(user);
        VEC_PUSH_IN(arena, &s->accesses, (Access){user, offset});
        return !(user->flags & IR_VOLATILE) && offset <= size &&
               type->store_size <= size - offset && !type->has_foreign &&
               (!ir_is_aggregate(type) || (type->size && type->size <= MAX_AGGREGATE_BYTES));
    }
    if (user->op == IR_BITCAST || user->op == IR_ADDRSPACECAST ||
        (user->op == IR_GETELEMENTPTR && opt_constant_offset(user, &step))) {
        VEC_PUSH_IN(arena, &s->pointers, (Access){user, offset + (uint64_t)step});
        return ir_is_pointer(user->type);
    }
    VEC_PUSH_IN(arena, &s->markers, user);
    return ir_intrinsic_of(user) == IN_LIFETIME_START || ir_intrinsic_of(user) == IN_LIFETIME_END;
}

static bool find_accesses(Splitter *s)
{
    uint64_t count, size;
    s->accesses.count = s->pointers.count = s->markers.count = s->cuts.count = 0;
    if (!ir_constant_bits(s->alloca->operands[0], &count) ||
        __builtin_mul_overflow(count, s->alloca->subject_type->size, &size))
        return false;
    VEC_PUSH_IN(&s->pass->arena, &s->pointers, (Access){s->alloca, 0});
    for (size_t i = 0; i < s->pointers.count; i++) {
        Access pointer = s->pointers.items[i];
        for (uint32_t u = s->uses.start[pointer.inst->id]; u < s->uses.start[pointer.inst->id + 1];
             u++)
            if (!note_use(s, s->uses.uses[u], pointer.offset, size))
                return false;
    }
    return true;
}

static void add_cuts(Splitter *s, const IrType *type, uint64_t offset)
{
    if (ir_is_aggregate(type)) {
        for (uint64_t i = 0; type->size && i < type->count; i++)
            add_cuts(s, ir_member_type(type, i), offset + ir_member_offset(type, i));
        return;
    }
    VEC_PUSH_IN(&s->pass->arena, &s->cuts, offset);
    VEC_PUSH_IN(&s->pass->arena, &s->cuts, offset + type->store_size);
}

static int compare_cuts(const void *a, const void *b)
{
    uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

static void cut(Splitter *s)
{
    FOR_EACH(access, &s->accesses)
        add_cuts(s, accessed_type(access->inst), access->offset);
    if (!s->cuts.count)
        return;
    qsort(s->cuts.items, s->cuts.count, sizeof(uint64_t), compare_cuts);
    size_t kept = 1;
    FOR_EACH(at, &s->cuts)
        if (*at != s->cuts.items[kept - 1])
            s->cuts.items[kept++] = *at;
    s->cuts.count = kept;
    s->pieces = ARENA_NEW(&s->pass->arena, IrInst *, kept);
}

static size_t piece_at(const Splitter *s, uint64_t offset)
{
    const uint64_t *found =
        bsearch(&offset, s->cuts.items, s->cuts.count, sizeof offset, compare_cuts);
    return (size_t)(found - s->cuts.items);
}

static uint32_t piece_bits(const Splitter *s, size_t piece)
{
    return 8 * (uint32_t)(s->cuts.items[piece + 1] - s->cuts.items[piece]);
}

/* A piece takes the type of the first access that covers just it and all of its bits. */
static IrInst *piece_variable(Splitter *s, size_t piece, const IrType *wanted)
{
    if (!s->pieces[piece]) {
        IrBuilder b = ir_before(s->alloca);
        uint32_t bits = piece_bits(s, piece);
        s->pieces[piece] =
            ir_alloca(&b, wanted->bits == bits ? wanted : ir_int_type(b.module, bits));
        s->pieces[piece]->name = s->alloca->name;
        VEC_PUSH_IN(&s->pass->arena, &s->variables, s->pieces[piece]);
    }
    return s->pieces[piece];
}

/* What an access is built from: the type itself, a vector of equal pieces, or an integer. */
static const IrType *carrier_type(const Splitter *s, const IrType *type, size_t first, size_t end)
{
    IrModule *module = s->pass->module;
    uint32_t bits = piece_bits(s, first);
    if (end == first + 1)
        return type;
    for (size_t piece = first; piece < end; piece++)
        if (piece_bits(s, piece) != bits || !ir_is_vector(type))
            return ir_int_type(module, 8 * (uint32_t)type->store_size);
    if (type->element->bits == bits && type->count == end - first)
        return type;
    return ir_vector_type(module, ir_int_type(module, bits), end - first);
}

static IrValue *load_piece(Splitter *s, IrBuilder *b, size_t piece, const IrType *type)
{
    IrInst *variable = piece_variable(s, piece, type);
    return opt_reinterpret(b, ir_load(b, variable->subject_type, variable, 0), type);
}

static IrValue *load_value(Splitter *s, IrBuilder *b, const IrType *type, uint64_t offset)
{
    if (ir_is_aggregate(type)) {
        IrValue *value = ir_undef(b->module, type);
        for (uint32_t i = 0; type->size && i < type->count; i++) {
            IrValue *member =
                load_value(s, b, ir_member_type(type, i), offset + ir_member_offset(type, i));
            value = ir_insert_value(b, value, member, i);
        }
        return value;
    }
    size_t first = piece_at(s, offset), end = piece_at(s, offset + type->store_size);
    if (end == first + 1)
        return load_piece(s, b, first, type);
    const IrType *carrier = carrier_type(s, type, first, end);
    IrValue *value = ir_zero(b->module, carrier);
    for (size_t piece = first; piece < end; piece++) {
        if (ir_is_vector(carrier)) {
            value = ir_insert_element(b, value, load_piece(s, b, piece, carrier->element),
                                      (uint32_t)(piece - first));
            continue;
        }
        IrValue *part = load_piece(s, b, piece, ir_int_type(b->module, piece_bits(s, piece)));
        part = opt_with(b, IR_SHL, ir_resize(b, part, carrier, false),
                        8 * (int64_t)(s->cuts.items[piece] - offset));
        value = ir_binary(b, IR_OR, value, part);
    }
    return opt_reinterpret(b, value, type);
}

static void store_value(Splitter *s, IrBuilder *b, IrValue *value, uint64_t offset)
{
    const IrType *type = value->type;
    if (ir_is_aggregate(type)) {
        for (uint32_t i = 0; type->size && i < type->count; i++)
            store_value(s, b, ir_extract_value(b, value, i), offset + ir_member_offset(type, i));
        return;
    }
    size_t first = piece_at(s, offset), end = piece_at(s, offset + type->store_size);
    value = opt_reinterpret(b, value, carrier_type(s, type, first, end));
    for (size_t piece = first; piece < end; piece++) {
        IrValue *part = value;
        if (end > first + 1 && ir_is_vector(value->type))
            part = ir_extract_element(b, value, (uint32_t)(piece - first));
        else if (piece > first)
            part = opt_with(b, IR_LSHR, value, 8 * (int64_t)(s->cuts.items[piece] - offset));
        IrInst *variable = piece_variable(s, piece, part->type);
        ir_store(b, opt_reinterpret(b, part, variable->subject_type), variable, 0);
    }
}

static void split(Splitter *s)
{
    cut(s);
    FOR_EACH(access, &s->accesses) {
        IrInst *inst = access->inst;
        IrBuilder b = ir_before(inst);
        if (inst->op == IR_LOAD) {
            ir_replace(inst, load_value(s, &b, inst->type, access->offset));
        } else {
            store_value(s, &b, inst->operands[0], access->offset);
            ir_erase(inst);
        }
    }
    FOR_EACH(marker, &s->markers)
        if ((*marker)->parent)
            ir_erase(*marker);
    FOR_EACH(pointer, &s->pointers)
        ir_erase(pointer->inst);
}

/* Returns whether another round may find more. */
static bool split_round(Pass *pass)
{
    InstList allocas = {0};
    FOR_EACH_BLOCK(block, pass->function)
        FOR_EACH_INST(inst, block)
            if (inst->op == IR_ALLOCA)
                VEC_PUSH_IN(&pass->arena, &allocas, inst);
    if (!allocas.count)
        return false;
    Splitter s = {.pass = pass, .uses = ir_uses(&pass->arena, pass->function)};
    size_t done = 0;
    FOR_EACH(alloca, &allocas) {
        s.alloca = *alloca;
        if (find_accesses(&s)) {
            split(&s);
            done++;
        }
    }
    if (done)
        opt_promote(pass, &s.variables);
    return done && done < allocas.count;
}

void opt_split_allocas(Pass *pass)
{
    for (unsigned round = 0; round < MAX_ROUNDS && split_round(pass); round++)
        continue;
}
