/* How assembly writes the operands of memory instructions. */
#include "isa/syntax/memory.h"

#include <stdlib.h>

bool may_be_off(const Inst *inst, int item)
{
    const InstRow *row = isa_row(inst);
    switch (row->format) {
    case FORMAT_EXP: return item >= SRC(0) && item < SRC(EXPORT_SOURCES);
    case FORMAT_MUBUF:
    case FORMAT_MTBUF: return item == SRC(SRC_ADDRESS) && row->src[SRC_ADDRESS];
    case FORMAT_GLOBAL: return item == SRC(SRC_BASE) && row->src[SRC_BASE];
    case FORMAT_SCRATCH: return item == SRC(SRC_BASE) || item == SRC(SRC_ADDRESS);
    default: return false;
    }
}

/* For the formats that have one register field for data and result. */
static void order_by_descriptor(ItemOrder *order, const Inst *inst)
{
    order_add_present(order, inst, isa_is(inst, STORES) ? SRC(SRC_DATA) : DST(0));
    order_add_present(order, inst, SRC(SRC_ADDRESS));
    order_add_present(order, inst, SRC(SRC_BASE));
    if (isa_row(inst)->format != FORMAT_SMEM)
        order_add_present(order, inst, SRC(SRC_OFFSET));
    else if (isa_row(inst)->src[SRC_OFFSET])
        order_add(order, ITEM_SCALAR_OFFSET);
}

void order_memory_items(ItemOrder *order, const Inst *inst)
{
    const InstRow *row = isa_row(inst);
    if (row->immediate && row->immediate != IMM_PREFETCH)
        order_add(order, ITEM_IMMEDIATE);
    if (row->format == FORMAT_SMEM || row->format == FORMAT_MIMG || format_is_buffer(row->format))
        order_by_descriptor(order, inst);
    else
        for (int i = 0; i < MAX_OPERANDS; i++)
            order_add_present(order, inst, i);
    if (row->immediate == IMM_PREFETCH)
        order_add(order, ITEM_IMMEDIATE);
}

bool result_may_be_left_out(Opcode op)
{
    const InstRow *row = &isa_rows[op];
    if (row->format == FORMAT_MUBUF)
        return (row->flags & ATOMIC) == LOADS;
    return format_is_flat(row->format) && row->dst[0];
}

/* null is the same as no register, but that `offset:` may follow it. */
static RegisterMatch parse_offset_register(Parser *p)
{
    Operand *offset = &p->inst->src[SRC_OFFSET];
    p->item_at[SRC(SRC_OFFSET)] = p->cursor->at;
    RegisterMatch match = isa_parse_register(p->syntax, p->cursor, offset);
    p->inst->has_offset = match == REGISTER_FOUND && offset->code == REG_NULL &&
                          target_has(p->target, FEATURE_NULL_REG);
    if (match == REGISTER_ABSENT || p->inst->has_offset)
        *offset = (Operand){0};
    return match;
}

static bool parse_offset_number(Parser *p)
{
    if (!syntax_parse_integer(p, "the offset", INT32_MIN, UINT32_MAX, &p->inst->offset))
        return false;
    p->inst->offset *= p->target->family->smem_offset_unit;
    return true;
}

/* A prefetch has both, the number first. */
static bool parse_prefetch_offsets(Parser *p)
{
    if (!parse_offset_number(p))
        return false;
    cursor_accept(p->cursor, ',');
    cursor_peek(p->cursor);
    return parse_offset_register(p) == REGISTER_FOUND ||
           cursor_fail(p->cursor, p->cursor->at, "expected a scalar register or null");
}

bool syntax_parse_scalar_offset(Parser *p)
{
    static const char *const modifiers[] = {"glc", "dlc", "th", "scope"};
    Cursor ahead = {.at = p->cursor->at, .end = p->cursor->end};
    unsigned ignored;
    if (isa_row(p->inst)->immediate == IMM_PREFETCH)
        return parse_prefetch_offsets(p);
    RegisterMatch match = parse_offset_register(p);
    if (match != REGISTER_ABSENT)
        return match == REGISTER_FOUND;
    return !cursor_peek(&ahead) ||
           syntax_accept_name(&ahead, modifiers, COUNT_OF(modifiers), &ignored) ||
           parse_offset_number(p);
}

static void print_offset_number(const Target *target, const Inst *inst, Text *out)
{
    long long value = inst->offset / target->family->smem_offset_unit;
    text_printf(out, "%s0x%llx", value < 0 ? "-" : "", llabs(value));
}

void syntax_print_scalar_offset(const Target *target, const Inst *inst, Text *out)
{
    const Operand *offset = &inst->src[SRC_OFFSET];
    bool is_prefetch = isa_row(inst)->immediate == IMM_PREFETCH;
    bool shows_null = !inst->offset && target_has(target, FEATURE_NULL_REG) &&
                      !target_has(target, FEATURE_SMEM_SHOWS_OFFSET);
    if (is_prefetch || !(offset->dwords || shows_null))
        print_offset_number(target, inst, out);
    if (is_prefetch)
        text_add(out, ", ");
    if (is_prefetch || offset->dwords || shows_null)
        isa_print_register(target, offset->dwords ? offset->code : REG_NULL, 1, out);
    if (inst->has_offset && !is_prefetch) {
        text_add(out, " offset:");
        print_offset_number(target, inst, out);
    }
}

/* An image address holds what the instruction needs, and may be padded to 8 or 16. */
bool is_image_address(const Inst *inst, unsigned dwords)
{
    const InstRow *row = isa_row(inst);
    if (!row->src[SRC_SAMPLER])
        return dwords <= 4;
    return dwords >= type_dwords(row->src[SRC_ADDRESS]) && (dwords <= 12 || dwords == 16);
}

void explain_memory_width(Parser *p, const char *at, int index, bool rightly_present)
{
    const InstRow *row = isa_row(p->inst);
    const char *name = isa_mnemonic(p->target, p->inst->op);
    if (index == DST(0) && !rightly_present && isa_is(p->inst, ATOMIC))
        cursor_fail(p->cursor, at, "%s has a result exactly when it has %s", name,
                    target_has(p->target, FEATURE_TH_SCOPE)     ? "th:TH_ATOMIC_RETURN"
                    : target_has(p->target, FEATURE_SCOPE_BITS) ? "sc0"
                                                                : "glc");
    else if (index == DST(0) && !rightly_present)
        cursor_fail(p->cursor, at, "%s has a result unless it has lds", name);
    else if (index == SRC(SRC_ADDRESS) && format_is_buffer(row->format))
        cursor_fail(p->cursor, at,
                    "the address is off, or a VGPR for each of idxen and offen, or two for addr64");
    else if (index == SRC(SRC_ADDRESS) && row->format == FORMAT_SCRATCH && !rightly_present)
        cursor_fail(p->cursor, at, "%s one of the two addresses of %s must be off",
                    target_has(p->target, FEATURE_SCRATCH_NO_ADDRESS) ? "at least" : "exactly",
                    name);
}
