/* Matrix products, and the dot products of floats. */
#include "frontend/interp/rules/products.h"
#include "frontend/interp/decode/decoder.h"

enum { INDEX_BITS = 2, INDICES_IN_DWORD = 16, BYTES_IN_DWORD = 4 };

static Cells operand_elements(Decoder *d, const IrInst *call, uint32_t operand, unsigned count,
                              unsigned width)
{
    return read_elements(d, &(BitReader){.cells = cells_of(d, call->operands[operand])}, count,
                         width);
}

static void add_products(Decoder *d, Handler *run, const Products *products)
{
    add_op(d, run, 0, NO_CELL, NO_CELL, NO_CELL)->detail =
        arena_copy(d->arena, products, sizeof *products);
}

static Cells emit_products(Decoder *d, const IrInst *call, Handler *run, Products *products)
{
    products->addends = cells_of(d, call->operands[ir_matrix_operand(&products->layout.form, 2)]);
    products->results = fresh_cells(d, call->type);
    add_products(d, run, products);
    return products->results;
}

Cells decode_dot_product(Decoder *d, const IrInst *call, IrElement of_a, IrElement of_b)
{
    IrElement of_sum = call->type->bits == 16 ? of_a : IR_ELEMENT_F32;
    Products products = {
        .rules = {encoding_of(d, of_sum, false).format, d->program->chip.dots_are_inexact}};
    for (uint32_t i = 0; i < 2; i++) {
        IrElement element = i ? of_b : of_a;
        unsigned bits = ir_element_bits(element);
        products.factors[i] = (Factors){.elements = operand_elements(d, call, i, 32 / bits, bits),
                                        .encoding = encoding_of(d, element, true)};
    }
    Scalar sum = shape_of(call->type);
    sum.cells = emit_products(d, call, run_dot_product, &products);
    bool clamps = ir_callee(call)->type->count > 3 && immediate_operand(d, call, 3);
    return clamps ? apply_unary(d, PLAIN(CLAMP_TO_UNIT), sum, sum).cells : sum.cells;
}

static Scalar gather_factor(Decoder *d, const Products *products, unsigned operand, unsigned item,
                            unsigned k)
{
    const MatrixLayout *layout = &products->layout;
    Gather gather;
    for (unsigned lane = 0; lane < WAVE_LANES; lane++) {
        MatrixEntry entry = matrix_entry_at(&layout->form, (MatrixPlace){item, lane});
        MatrixPlace place = (operand ? matrix_place_in_b : matrix_place_in_a)(layout, entry, k);
        gather.cells[lane] = products->factors[operand].elements.ids[place.item];
        gather.lanes[lane] = (uint8_t)place.lane;
    }
    Scalar factor = cell_scalar(d, emit_gather(d, &gather));
    factor.format = products->factors[operand].encoding.format;
    return factor;
}

/* On floats and doubles, every chip does one fused step for each product, in order. Bit i of
 * `negated` stands for operand i. */
static Cells chain_fused_steps(Decoder *d, const IrInst *call, const Products *products,
                               unsigned negated)
{
    CellList results = {0};
    for (uint32_t item = 0; item < ir_length(call->type); item++) {
        Scalar in[3] = {[2] = operand_element(d, call, 2, item)};
        for (unsigned k = 0; k < products->layout.form.depth; k++) {
            in[0] = gather_factor(d, products, 0, item, k);
            in[1] = gather_factor(d, products, 1, item, k);
            FOR_EACH_BIT(i, negated & (k ? FIRST | SECOND : ALL_OPERANDS))
                in[i] = apply_unary(d, PLAIN(FNEG), in[i], in[i]);
            in[2] = apply_rule(d, PLAIN(MATRIX_FMA), in[2], in[0], in[1], in[2]);
        }
        append_cells(d, &results, in[2].cells);
    }
    return list_cells(results);
}

/* Doubles take no broadcasts, and from gfx942 their blgp negates. */
static unsigned negated_operands(Decoder *d, const IrInst *call)
{
    unsigned blgp = immediate_operand(d, call, 5) & ALL_OPERANDS;
    if (blgp && !d->program->chip.has_double_products)
        refuse_inst(d,
                    "blgp on doubles, whose meaning depends on the chip; name one that has them");
    return d->program->chip.blgp_negates_doubles ? blgp : 0;
}

/* The manuals forbid a broadcast among more blocks than there are, and an abid outside it. LLVM's
 * own tests use both, so the excess bits are ignored. */
static void read_broadcasts(Decoder *d, const IrInst *call, MatrixLayout *layout)
{
    layout->broadcast_mask = low_bits(immediate_operand(d, call, 3) % 8) % layout->form.blocks;
    layout->broadcast_block = (unsigned)immediate_operand(d, call, 4);
    layout->lane_pattern = immediate_operand(d, call, 5) % 8;
}

static Cells sparse_indices(Decoder *d, const IrInst *call, unsigned count)
{
    uint64_t set = immediate_operand(d, call, 4) % 4 ? 0 : immediate_operand(d, call, 5);
    return some_cells(operand_elements(d, call, 3, INDICES_IN_DWORD, INDEX_BITS),
                      set * count % INDICES_IN_DWORD, count);
}

static CellId scale_byte(Decoder *d, const IrInst *call, uint32_t selector)
{
    return operand_elements(d, call, selector + 1, BYTES_IN_DWORD, SCALE_BITS)
        .ids[immediate_operand(d, call, selector) % BYTES_IN_DWORD];
}

/* gfx11 keeps a 16-bit result in one half of each dword. */
static Cells emit_in_halves(Decoder *d, const IrInst *call, Products *products, bool high)
{
    IrIntrinsic intrinsic = ir_intrinsic_of(call);
    Cells addends = cells_of(d, call->operands[2]), fresh = fresh_cells(d, call->type);
    Cells others =
        ir_matrix_untied(intrinsic) == intrinsic ? filled_cells(d, call->type, UNDEF) : addends;
    CellList read = {0}, written = {0}, whole = {0};
    for (uint32_t i = 0; i < addends.count; i++) {
        append_cells(d, &whole, some_cells(i % 2 == high ? fresh : others, i, 1));
        if (i % 2 != high)
            continue;
        append_cells(d, &read, some_cells(addends, i, 1));
        append_cells(d, &written, some_cells(fresh, i, 1));
    }
    products->addends = list_cells(read);
    products->results = list_cells(written);
    add_products(d, run_matrix_product, products);
    return list_cells(whole);
}

static Cells decode_wave_product(Decoder *d, const IrInst *call, Products *products)
{
    const IrMatrixForm *form = &products->layout.form;
    bool is_sparse = ir_matrix_is_sparse(form);
    uint32_t after_c = ir_matrix_operand(form, 3);
    if (is_sparse)
        products->indices =
            operand_elements(d, call, after_c, ir_matrix_items(form, 0), INDEX_BITS);
    if (form->elements[2] == IR_ELEMENT_I32) {
        for (uint32_t i = 0; i < 2; i++)
            products->factors[i].is_unsigned = !immediate_operand(d, call, 2 * i);
        products->clamps = immediate_operand(d, call, after_c + is_sparse);
    } else if (form->elements[2] != IR_ELEMENT_F32 && !is_sparse) {
        bool high = immediate_operand(d, call, after_c);
        if (form->is_repeated)
            return emit_in_halves(d, call, products, high);
        if (high)
            return refuse_inst(d, "a choice of halves in gfx12's layout, which uses both");
    }
    return emit_products(d, call, run_matrix_product, products);
}

Cells decode_matrix_product(Decoder *d, const IrInst *call)
{
    Products products = {0};
    IrMatrixForm *form = &products.layout.form;
    if (!ir_matrix_form_of(call, form))
        return NO_CELLS;
    if (form->lanes != d->program->wave_lanes)
        return refuse_inst(d, "operands for a wave of %u lanes, in one of %u", form->lanes,
                           d->program->wave_lanes);
    bool is_ocp = form->kind == IR_MATRIX_SCALED || ir_matrix_is_of_wave(form);
    products.rules = (SumRules){encoding_of(d, form->elements[2], false).format, form->is_repeated};
    for (uint32_t i = 0; i < 2; i++)
        products.factors[i] = (Factors){
            operand_elements(d, call, ir_matrix_operand(form, i), ir_matrix_items(form, i),
                             ir_element_bits(form->elements[i])),
            encoding_of(d, form->elements[i], is_ocp),
            ir_matrix_has_scales(call) ? scale_byte(d, call, 5 + 2 * i) : NO_CELL, false};
    add_op(d, run_need_all_lanes, 0, NO_CELL, NO_CELL, NO_CELL);
    if (ir_matrix_is_of_wave(form))
        return decode_wave_product(d, call, &products);
    if (form->elements[0] == IR_ELEMENT_F64)
        return chain_fused_steps(d, call, &products, negated_operands(d, call));
    if (form->kind == IR_MATRIX_DENSE)
        read_broadcasts(d, call, &products.layout);
    if (form->kind == IR_MATRIX_SPARSE)
        products.indices = sparse_indices(d, call, ir_matrix_items(form, 0));
    return form->elements[0] == IR_ELEMENT_F32
               ? chain_fused_steps(d, call, &products, 0)
               : emit_products(d, call, run_matrix_product, &products);
}
