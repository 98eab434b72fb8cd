#include "frontend/lower/arithmetic/builder.h"

typedef struct {
    uint64_t op;
    Pair sources[3];
} Recipe;

MInst *put_inst(Builder *b, MInst *inst)
{
    inst->loc = b->loc;
    inst->flags |= b->pinned ? M_PINNED : 0;
    insert_inst(b->function, b->block, NULL, inst);
    return inst;
}

MInst *put_alu(Builder *b, Opcode op, Pair x, Pair y, Pair z)
{
    if (!isa_available(b->target, op))
        machine_fail(b->function, LOWER_UNSUPPORTED, b->loc, "%s, which %s lacks",
                     isa_rows[op].name, b->target->name);
    MInst *inst = new_inst(b->function, op);
    const Pair sources[] = {x, y, z};
    for (unsigned i = 0; i < COUNT_OF(sources); i++) {
        inst->src[i] = vals_of(b->function, sources[i]);
        inst->src[i].count = MIN_OF(inst->src[i].count, inst->inst.src[i].dwords);
    }
    for (unsigned i = 0; i < MAX_DSTS; i++)
        if (inst->inst.dst[i].dwords) {
            bool vector = isa_accepts(b->target, &inst->inst, (int)i) & ACCEPTS_VGPR;
            inst->dst[i] =
                new_temps(b->function, vector ? VAL_VGPR : VAL_SGPR, inst->inst.dst[i].dwords);
        }
    return put_inst(b, inst);
}

MInst *put_pinned(Builder *b, Opcode op, Pair x, Pair y)
{
    MInst *inst = put_alu(b, op, x, y, NO_PAIR);
    inst->flags |= M_PINNED;
    return inst;
}

MInst *recall(const Builder *b, const void *recipe, size_t size)
{
    MInst *inst = name_map_get(&b->made, recipe, size);
    return inst && in_region(b->block, inst->block) && !b->pinned ? inst : NULL;
}

void memorise(Builder *b, const void *recipe, size_t size, MInst *inst)
{
    if (!b->pinned)
        name_map_put(&b->made, arena_copy(&b->function->arena, recipe, size), size, inst);
}

MInst *find_alu(Builder *b, Opcode op, Pair x, Pair y, Pair z)
{
    Recipe recipe = {op, {x, y, z}};
    MInst *inst = recall(b, &recipe, sizeof recipe);
    if (inst)
        return inst;
    inst = put_alu(b, op, x, y, z);
    if (is_pure(inst))
        memorise(b, &recipe, sizeof recipe, inst);
    return inst;
}

Pair alu_pair(Builder *b, Opcode op, Pair x, Pair y, Pair z)
{
    return pair_of(find_alu(b, op, x, y, z)->dst[0]);
}

Val alu(Builder *b, Opcode op, Val x, Val y, Val z)
{
    return alu_pair(b, op, single(x), single(y), single(z)).lo;
}

void put_move(Builder *b, Opcode op, Pair to, Pair from)
{
    put_inst(b, new_alu(b->function, op, to, from, NO_PAIR))->flags |= M_EFFECT;
}

Pair put_active(Builder *b, Pair lanes)
{
    return pair_of(
        put_pinned(b, mask_op(b->target, OP_s_and_b64), lanes, exec_mask(b->target))->dst[0]);
}

void set_exec(Builder *b, Pair lanes)
{
    put_move(b, mask_op(b->target, OP_s_mov_b64), exec_mask(b->target), lanes);
}

Val touch_hwreg(Builder *b, Opcode op, Hwreg field, Val value)
{
    MInst *inst = put_alu(b, op, single(value), NO_PAIR, NO_PAIR);
    inst->inst.imm = (int32_t)hwreg_pack(field);
    inst->flags |= M_EFFECT;
    return pair_of(inst->dst[0]).lo;
}

Val to_scalar(Builder *b, Val uniform)
{
    if (!is_vector(uniform))
        return uniform;
    MInst *read = put_pinned(b, OP_v_readfirstlane_b32, single(uniform), NO_PAIR);
    return note_zeros(b, read->dst[0].at[0], (int)known_zeros(b, uniform));
}

Val fresh_vector(Builder *b, Val value)
{
    return put_alu(b, OP_v_mov_b32, single(value), NO_PAIR, NO_PAIR)->dst[0].at[0];
}

unsigned known_zeros(const Builder *b, Val value)
{
    if (is_constant(value))
        return value.number ? (unsigned)__builtin_clz(value.number) : 32;
    return is_temp(value) ? b->function->temps.items[value.number].zeros : 0;
}

unsigned known_signs(const Builder *b, Val value)
{
    if (is_constant(value))
        return known_zeros(b, constant(value.number & SIGN_BIT ? ~value.number : value.number)) - 1;
    if (!is_temp(value))
        return 0;
    const Temp *temp = &b->function->temps.items[value.number];
    return MAX_OF(temp->signs + 1, temp->zeros) - 1;
}

Val note_zeros(Builder *b, Val value, int zeros)
{
    if (zeros >= 32)
        return constant(0);
    if (is_temp(value) && zeros > (int)known_zeros(b, value))
        b->function->temps.items[value.number].zeros = (uint8_t)zeros;
    return value;
}

Val note_signs(Builder *b, Val value, int signs)
{
    if (is_temp(value) && signs > (int)known_signs(b, value))
        b->function->temps.items[value.number].signs = (uint8_t)MIN_OF(signs, 31);
    return value;
}
