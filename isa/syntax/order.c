/* The order in which assembly writes an instruction's operands. */
#include "isa/syntax/memory.h"

static void order_alu(ItemOrder *order, const Target *target, const Inst *inst)
{
    const InstRow *row = isa_row(inst);
    bool swaps = row->variant == VARIANT_SWAP;
    bool immediate_first = row->immediate == IMM_HWREG && !row->dst[0];
    int sources = (int)source_count(row) - (isa_is(inst, TIED) || swaps);
    if (!has_implied_mask(target, inst))
        order_add_present(order, inst, DST(0));
    if (!swaps)
        order_add_present(order, inst, DST(1));
    if (immediate_first)
        order_add(order, ITEM_IMMEDIATE);
    if (sources)
        order_add(order, SRC(0));
    if (row->immediate && !immediate_first)
        order_add(order, ITEM_IMMEDIATE);
    for (int i = 1; i < sources; i++)
        order_add(order, SRC(i));
}

ItemOrder item_order(const Target *target, const Inst *inst)
{
    Format format = isa_row(inst)->format;
    ItemOrder order = {0};
    if (format_is_scalar_alu(format) || format_is_vector_alu(format))
        order_alu(&order, target, inst);
    else
        order_memory_items(&order, inst);
    return order;
}
