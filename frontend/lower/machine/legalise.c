#include "frontend/lower/machine/opcodes.h"
#include "frontend/lower/machine/passes.h"

#include "isa/table.h"

typedef struct {
    MFunction *function;
    const uint32_t *uses;
    IntMap copies; /* the last that was made of each value, in each bank */
    MInst *inst;
} Legaliser;

static bool all_of_kind(Vals parts, ValKind kind)
{
    for (uint32_t i = 0; i < parts.count; i++)
        if (parts.at[i].kind != kind)
            return false;
    return true;
}

static bool any_vector(Vals parts)
{
    for (uint32_t i = 0; i < parts.count; i++)
        if (is_vector(parts.at[i]))
            return true;
    return false;
}

unsigned inline_code(const Target *target, const MInst *inst, unsigned source)
{
    Vals parts = inst->src[source];
    if (parts.count > 2)
        return CODE_LITERAL;
    uint64_t high = parts.count == 2 ? parts.at[1].number : 0;
    OperandType type = inst->inst.src[source].type;
    unsigned code = constant_code(target, type, high << 32 | parts.at[0].number);
    /* What a float constant gives a 16-bit integer or packed operand differs between tools. */
    bool doubtful = type == TYPE_B16 || type == TYPE_V2B16 || type == TYPE_V2F16 ||
                    type == TYPE_BF16 || type == TYPE_V2BF16;
    return doubtful && code >= CODE_FLOAT_FIRST ? CODE_LITERAL : code;
}

static Val copy_to(Legaliser *l, Val value, ValKind bank)
{
    uint64_t key = ((uint64_t)value.kind << 8 | bank) << 32 | value.number;
    IntValue *known = int_map_at(&l->copies, key);
    MInst *copy = known->pointer;
    bool pinned = l->inst->flags & M_PINNED;
    if (pinned || !copy || !in_region(l->inst->block, copy->block) || !is_pure(copy)) {
        copy = known->pointer =
            new_alu(l->function, bank == VAL_VGPR ? OP_v_mov_b32 : OP_s_mov_b32,
                    single(new_temp(l->function, bank)), single(value), NO_PAIR);
        copy->flags = pinned ? M_PINNED : 0;
        insert_inst(l->function, l->inst->block, l->inst, copy);
    }
    return copy->dst[0].at[0];
}

static void move_source(Legaliser *l, unsigned index, ValKind bank)
{
    Vals parts = l->inst->src[index] = copy_vals(l->function, l->inst->src[index]);
    for (uint32_t i = 0; i < parts.count; i++)
        if (parts.at[i].kind != bank && !is_vector(parts.at[i]))
            parts.at[i] = copy_to(l, parts.at[i], bank);
}

static unsigned accepts(const Legaliser *l, unsigned index)
{
    return isa_accepts(l->function->target, &l->inst->inst, MAX_DSTS + (int)index);
}

static bool is_inline(const Legaliser *l, unsigned index)
{
    return all_of_kind(l->inst->src[index], VAL_CONSTANT) && (accepts(l, index) & ACCEPTS_INLINE) &&
           inline_code(l->function->target, l->inst, index) != CODE_LITERAL;
}

static bool may_be_literal(const Legaliser *l, unsigned index)
{
    Vals parts = l->inst->src[index];
    return parts.count == 1 && is_constant(parts.at[0]) && (accepts(l, index) & ACCEPTS_LITERAL);
}

/* Scalar and memory instructions. */
static void legalise_plain(Legaliser *l)
{
    Val literal = NO_VAL;
    for (unsigned i = 0; i < MAX_SRCS; i++) {
        Vals parts = l->inst->src[i];
        if (!parts.count || all_of_kind(parts, VAL_REGISTER) || is_inline(l, i))
            continue;
        if (may_be_literal(l, i) && (literal.kind == VAL_NONE || same_val(literal, parts.at[0])))
            literal = parts.at[0];
        else
            move_source(l, i, accepts(l, i) & ACCEPTS_VGPR ? VAL_VGPR : VAL_SGPR);
    }
}

/* Where only the short form has a literal: as its first source, with a VGPR as the second. */
static bool keep_literal(Legaliser *l)
{
    MInst *inst = l->inst;
    const Target *target = l->function->target;
    Format format = isa_format(target, inst->inst.op);
    if (target_has(target, FEATURE_VOP3_LITERAL) ||
        (format != FORMAT_VOP1 && format != FORMAT_VOP2) || inst->src[2].count || inst->inst.clamp)
        return false;
    for (unsigned i = 0; i < 2; i++)
        if (inst->inst.src[i].abs || inst->inst.src[i].neg)
            return false;
    if (format == FORMAT_VOP2 && !any_vector(inst->src[1]) &&
        !(any_vector(inst->src[0]) && commute(target, inst)))
        return false;
    if (!may_be_literal(l, 0) || is_inline(l, 0))
        return false;
    if (inst->dst[1].count && is_temp(inst->dst[1].at[0])) {
        Val carry = inst->dst[1].at[0];
        if (l->uses[carry.number])
            return false;
        inst->dst[1] = vals_of(l->function, vcc_mask(target));
    }
    return true;
}

/* The scalar values that an instruction reads: as they were asked for, and where they are now. */
typedef struct {
    Vals wanted[MAX_SRCS + 1], given[MAX_SRCS + 1];
    unsigned count, limit;
    bool has_literal;
} ConstantBus;

static bool takes_as_literal(const Legaliser *l, const ConstantBus *bus, unsigned index)
{
    return !bus->has_literal && target_has(l->function->target, FEATURE_VOP3_LITERAL) &&
           may_be_literal(l, index);
}

/* False if there is no room for the source. */
static bool put_on_bus(Legaliser *l, ConstantBus *bus, unsigned index)
{
    Vals *parts = &l->inst->src[index];
    for (unsigned i = 0; i < bus->count; i++)
        if (same_vals(bus->wanted[i], *parts)) {
            *parts = bus->given[i];
            return true;
        }
    if (bus->count >= bus->limit && (accepts(l, index) & ACCEPTS_VGPR))
        return false;
    /* A literal is not shared, since operands of two types would read it differently. */
    if (takes_as_literal(l, bus, index)) {
        bus->has_literal = true;
        bus->count++;
        return true;
    }
    bus->wanted[bus->count] = *parts;
    if (!all_of_kind(*parts, VAL_REGISTER))
        move_source(l, index, VAL_SGPR);
    bus->given[bus->count++] = *parts;
    return true;
}

static void legalise_vector(Legaliser *l)
{
    MInst *inst = l->inst;
    /* An inline constant would mean something else as the scale of a matrix. */
    bool all_vector = inst->inst.form == FORM_DPP || isa_is_matrix(&inst->inst);
    for (unsigned i = 0; i < MAX_SRCS; i++)
        if ((all_vector || is_kept_source(inst, i)) && !all_of_kind(inst->src[i], VAL_REGISTER))
            move_source(l, i, VAL_VGPR);
    if (all_vector || keep_literal(l))
        return;
    if (isa_has_form(l->function->target, inst->inst.op, FORM_E64))
        inst->inst.form = FORM_E64;
    ConstantBus bus = {.limit = isa_scalar_source_limit(l->function->target, inst->inst.op)};
    if (has_trait(inst, READS_VCC)) {
        bus.wanted[0] = bus.given[0] = vals_of(l->function, vcc_mask(l->function->target));
        bus.count = 1;
    }
    /* Sources that can only be scalar come first. */
    for (int pass = 0; pass < 2; pass++)
        for (unsigned i = 0; i < MAX_SRCS; i++) {
            Vals parts = inst->src[i];
            bool scalar_only = !(accepts(l, i) & ACCEPTS_VGPR);
            if (!parts.count || scalar_only == pass || is_inline(l, i) || is_kept_source(inst, i) ||
                accepts(l, i) == ACCEPTS_AGPR)
                continue;
            bool may_be_scalar =
                scalar_only || (!any_vector(parts) && (accepts(l, i) & ACCEPTS_SGPR));
            if (!may_be_scalar || !put_on_bus(l, &bus, i))
                move_source(l, i, VAL_VGPR);
        }
}

/* The allocator copies within a bank, and makes constants. */
static void legalise_pseudo(Legaliser *l)
{
    Vals vgprs = l->inst->src[1];
    for (uint32_t i = 0; i < vgprs.count; i++)
        if (vgprs.at[i].kind == VAL_SGPR)
            vgprs.at[i] = copy_to(l, vgprs.at[i], VAL_VGPR);
    move_source(l, 2, VAL_SGPR);
}

static void legalise_indexed(Legaliser *l)
{
    for (unsigned i = 0; i < MAX_SRCS; i++)
        move_source(l, i, i == 1 ? VAL_SGPR : VAL_VGPR);
}

void legalise_operands(MFunction *function)
{
    Legaliser l = {.function = function, .uses = count_uses(function)};
    FOR_EACH_MBLOCK(block, function)
        FOR_EACH_MINST(inst, block) {
            l.inst = inst;
            if (is_valu(inst))
                legalise_vector(&l);
            else if (inst->kind == M_REAL)
                legalise_plain(&l);
            else if (inst->kind == M_READ_INDEXED || inst->kind == M_WRITE_INDEXED)
                legalise_indexed(&l);
            else
                legalise_pseudo(&l);
        }
    int_map_free(&l.copies);
}
