/* From the CDNA 4 manual, 7.1.4 to 7.5. Where AMD's Matrix Instruction Calculator differs from it,
 * on a broadcast among some of the blocks and on the results of 4x4x4 doubles, this follows that.
 * The WMMAs are from the RDNA 3 manual, 7.9, and the RDNA 4 manual, 7.12.2.
 */
#include "frontend/interp/rules/layout.h"

#include "core/launch.h"

enum { MOST_ADJACENT_BITS = 128, ELEMENTS_PER_SCALE = 32, ROW_LANES = 16 };

static MatrixEntry wave_entry_at(const IrMatrixForm *form, MatrixPlace place)
{
    unsigned row_of_lanes = place.lane / ROW_LANES, column = place.lane % ROW_LANES;
    if (form->is_repeated)
        return (MatrixEntry){row_of_lanes, place.item * form->blocks + row_of_lanes, column};
    return (MatrixEntry){0, 8 * (row_of_lanes & 1) + 4 * (row_of_lanes >> 1) + place.item, column};
}

/* One bit of a line's quarter is bit 4 of the lane. The other is bit 5, or else in the item. */
static MatrixPlace place_in_quarters(const IrMatrixForm *form, unsigned operand, unsigned line,
                                     unsigned k)
{
    unsigned length = matrix_line_length(form, operand) / 4, quarter = k / length;
    bool alternates = ir_element_bits(form->elements[operand]) == 16;
    unsigned first = alternates ? quarter & 1 : quarter >> 1;
    unsigned second = alternates ? quarter >> 1 : quarter & 1;
    if (ir_matrix_items(form, operand) == length)
        return (MatrixPlace){k % length, line + ROW_LANES * (first + 2 * second)};
    return (MatrixPlace){k % length + length * second, line + ROW_LANES * first};
}

unsigned matrix_line_length(const IrMatrixForm *form, unsigned operand)
{
    return operand == 0 && ir_matrix_is_sparse(form) ? form->depth / 2 : form->depth;
}

MatrixEntry matrix_entry_at(const IrMatrixForm *form, MatrixPlace place)
{
    if (ir_matrix_is_of_wave(form))
        return wave_entry_at(form, place);
    unsigned size = form->size, height = form->elements[0] == IR_ELEMENT_F64 ? 1 : 4;
    /* A run of `size` lanes holds `height` rows. The blocks share the runs if one cannot fill them.
     */
    unsigned runs = WAVE_LANES / size, run = place.lane / size;
    unsigned blocks_across = size == 4 ? form->blocks : 1;
    unsigned row = place.item % height +
                   height * (run / blocks_across + runs / blocks_across * (place.item / height));
    return (MatrixEntry){run % blocks_across + row / size, row % size, place.lane % size};
}

static MatrixPlace place_of_factor(const IrMatrixForm *form, unsigned operand, unsigned block,
                                   unsigned line, unsigned k)
{
    if (form->is_repeated)
        return (MatrixPlace){k, line + ROW_LANES * block};
    if (ir_matrix_is_of_wave(form))
        return place_in_quarters(form, operand, line, k);
    unsigned bits = ir_element_bits(form->elements[operand]);
    unsigned adjacent = ir_matrix_items(form, operand);
    if (bits >= 8)
        adjacent = MIN_OF(adjacent, MOST_ADJACENT_BITS / bits);
    unsigned lines = form->size * form->blocks, shares = WAVE_LANES / lines, piece = k / adjacent;
    return (MatrixPlace){k % adjacent + adjacent * (piece / shares),
                         line + form->size * block + lines * (piece % shares)};
}

MatrixPlace matrix_place_in_a(const MatrixLayout *layout, MatrixEntry entry, unsigned k)
{
    unsigned mask = layout->broadcast_mask;
    unsigned block = (entry.block & ~mask) | (layout->broadcast_block & mask);
    return place_of_factor(&layout->form, 0, block, entry.row, k);
}

static unsigned permuted_lane(unsigned pattern, unsigned lane)
{
    switch (pattern) {
    case 0: return lane;
    case 1:
    case 2: return lane % (2 * ROW_LANES) + 2 * ROW_LANES * (pattern - 1);
    case 3: return (lane + ROW_LANES) % WAVE_LANES;
    default: return lane % ROW_LANES + ROW_LANES * (pattern - 4);
    }
}

MatrixPlace matrix_place_in_b(const MatrixLayout *layout, MatrixEntry entry, unsigned k)
{
    MatrixPlace place = place_of_factor(&layout->form, 1, entry.block, entry.column, k);
    place.lane = permuted_lane(layout->lane_pattern, place.lane);
    return place;
}

unsigned matrix_scale_lane(const IrMatrixForm *form, unsigned line, unsigned k)
{
    return line + form->size * (k / ELEMENTS_PER_SCALE);
}
