/* The order in which assembly writes an instruction's operands. */
#include "isa/syntax/grammar.h"

static void add(ItemOrder *order, int item)
{
    order->items[order->count++] = item;
}

static void add_present(ItemOrder *order, const Inst *inst, int operand)
{
    if (isa_operand(inst, operand)->dwords || may_be_off(inst, operand))
        add(order, operand);
}

bool may_be_off(const Inst *inst, int item)
{
    const InstRow *row = isa_row(inst);
    switch (row->format) {
    case FORMAT_EXP: return item >= SRC(0) && item < SRC(EXPORT_SOURCES);
    case FORMAT_MUBUF:
    case FORMAT_MTBUF: return item == SRC(SRC_ADDRESS) && row->src[SRC_ADDRESS];
    case FORMAT_GLOBAL: return item == SRC(SRC_BASE);
    case FORMAT_SCRATCH: return item == SRC(SRC_BASE) || item == SRC(SRC_ADDRESS);
    default: return false;
    }
}

static void order_alu(ItemOrder *order, const Inst *inst)
{
    const InstRow *row = isa_row(inst);
    bool swaps = row->variant == VARIANT_SWAP;
    bool immediate_first = row->immediate == IMM_HWREG && !row->dst[0];
    int sources = (int)source_count(row) - (isa_is(inst, TIED) || swaps);
    add_present(order, inst, DST(0));
    if (!swaps)
        add_present(order, inst, DST(1));
    if (immediate_first)
        add(order, ITEM_IMMEDIATE);
    if (sources)
        add(order, SRC(0));
    if (row->immediate && !immediate_first)
        add(order, ITEM_IMMEDIATE);
    for (int i = 1; i < sources; i++)
        add(order, SRC(i));
}

/* For the formats that have one register field for data and result. */
static void order_by_descriptor(ItemOrder *order, const Inst *inst)
{
    add_present(order, inst, isa_is(inst, STORES) ? SRC(SRC_DATA) : DST(0));
    add_present(order, inst, SRC(SRC_ADDRESS));
    add_present(order, inst, SRC(SRC_BASE));
    if (isa_row(inst)->format != FORMAT_SMEM)
        add_present(order, inst, SRC(SRC_OFFSET));
    else if (inst->src[SRC_BASE].dwords)
        add(order, ITEM_SCALAR_OFFSET);
}

ItemOrder item_order(const Inst *inst)
{
    const InstRow *row = isa_row(inst);
    ItemOrder order = {0};
    if (format_is_scalar_alu(row->format) || format_is_vector_alu(row->format)) {
        order_alu(&order, inst);
        return order;
    }
    if (row->immediate)
        add(&order, ITEM_IMMEDIATE);
    if (row->format == FORMAT_SMEM || row->format == FORMAT_MIMG || format_is_buffer(row->format))
        order_by_descriptor(&order, inst);
    else
        for (int i = 0; i < MAX_OPERANDS; i++)
            add_present(&order, inst, i);
    return order;
}
