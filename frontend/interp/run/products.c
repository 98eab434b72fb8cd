/* Sums of products: of matrices, which are spread over the wave, and of vectors in one lane. */
#include "frontend/interp/rules/products.h"
#include "frontend/interp/run/machine.h"

enum { SPARSE_GROUP = 4, STORED_OF_GROUP = 2 };

typedef struct {
    Value value;
    int64_t integer; /* or else */
    Factor factor;
} Element;

/* Each row of A, or each column of B, of each block, as one run of elements. */
typedef struct {
    Element *elements;
    unsigned length;
} Lines;

static Value value_at(const IrWave *wave, Cells cells, MatrixPlace place)
{
    return value_in_lane(wave, cells.ids[place.item], place.lane);
}

static bool wants_one_result(const IrWave *wave)
{
    return !wave->tracks || wave->worker->run->options.sample_seed;
}

static Lines read_lines(const IrWave *wave, const Products *products, unsigned operand)
{
    const MatrixLayout *layout = &products->layout;
    const IrMatrixForm *form = &layout->form;
    const Factors *factors = &products->factors[operand];
    unsigned count = form->blocks * form->size;
    unsigned length = matrix_line_length(form, operand);
    Lines lines = {HEAP_NEW(Element, count * length), length};
    for (unsigned i = 0; i < count * lines.length; i++) {
        unsigned line = i / lines.length % form->size, k = i % lines.length;
        MatrixEntry entry = {i / lines.length / form->size, line, line};
        Element *element = &lines.elements[i];
        element->value =
            value_at(wave, factors->elements,
                     (operand ? matrix_place_in_b : matrix_place_in_a)(layout, entry, k));
        if (form->elements[2] != IR_ELEMENT_I32)
            element->factor = factor_of(&factors->encoding, element->value);
        else if (factors->is_unsigned)
            element->integer = (int64_t)element->value.bits;
        else
            element->integer =
                sign_extend(element->value.bits, ir_element_bits(form->elements[operand]));
        if (factors->scale)
            factor_scale(&element->factor,
                         value_in_lane(wave, factors->scale, matrix_scale_lane(form, line, k)));
    }
    return lines;
}

/* For each element of A: the number of the element of B that it multiplies. */
static Value *read_partners(const IrWave *wave, const Products *products, const Lines *rows)
{
    const IrMatrixForm *form = &products->layout.form;
    unsigned count = form->blocks * form->size * rows->length;
    Value *partners = HEAP_NEW(Value, count);
    for (unsigned i = 0; i < count; i++) {
        unsigned k = i % rows->length;
        partners[i] = EXACT(k);
        if (!products->indices.count)
            continue;
        MatrixEntry entry = {.row = i / rows->length};
        partners[i] =
            value_at(wave, products->indices, matrix_place_in_a(&products->layout, entry, k));
        partners[i].bits += k / STORED_OF_GROUP * SPARSE_GROUP;
    }
    return partners;
}

typedef struct {
    const Element *row, *column;
    const Value *partners;
    unsigned length;
} Terms;

static Value add_floats(IrWave *wave, const Products *products, Value addend, Terms terms)
{
    Sum sum = sum_begin(products->rules, addend);
    for (unsigned k = 0; k < terms.length; k++) {
        Value partner = terms.partners[k];
        sum_add_product(&sum, &terms.row[k].factor, &terms.column[partner.bits].factor);
        if (!value_is_exact(partner))
            sum_make_open(&sum, partner);
    }
    return sum_finish(&sum, pool_of(wave), wants_one_result(wave));
}

static int64_t saturated(int64_t sum)
{
    return MIN_OF(MAX_OF(sum, INT32_MIN), INT32_MAX);
}

/* The manuals do not say when clamp saturates, which matters once there are both gains and losses.
 */
static Value add_integers(IrWave *wave, const Products *products, Value addend, Terms terms)
{
    int64_t start = sign_extend(addend.bits, 32), gains = 0, losses = 0;
    bool exact = value_is_exact(addend), poison = value_has_poison(addend);
    unsigned taint = value_taint(addend);
    for (unsigned k = 0; k < terms.length; k++) {
        const Element *a = &terms.row[k], *b = &terms.column[terms.partners[k].bits];
        const Value in[] = {a->value, b->value, terms.partners[k]};
        int64_t product = a->integer * b->integer;
        *(product > 0 ? &gains : &losses) += product;
        for (size_t i = 0; i < COUNT_OF(in); i++)
            if (!value_is_exact(in[i])) {
                exact = false;
                poison |= value_has_poison(in[i]);
                taint |= value_taint(in[i]);
            }
    }
    int64_t sum = start + gains + losses;
    uint64_t bits = (uint32_t)(products->clamps ? saturated(sum) : sum),
             free_bits = exact ? 0 : UINT32_MAX;
    if (products->clamps && !wants_one_result(wave)) {
        /* Every order gives a sum between these two, and so the bits above where they differ. */
        uint32_t differing = (uint32_t)(saturated(saturated(start + gains) + losses) ^
                                        saturated(saturated(start + losses) + gains));
        free_bits |= differing ? UINT32_MAX >> __builtin_clz(differing) : 0;
    }
    return poison ? (Value){bits, &ALLOWED_POISON}
                  : value_with_free_bits(pool_of(wave), bits, free_bits, 32, taint);
}

void run_matrix_product(IrWave *wave, const InterpOp *op)
{
    const Products *products = op->detail;
    const IrMatrixForm *form = &products->layout.form;
    Lines rows = read_lines(wave, products, 0), columns = read_lines(wave, products, 1);
    Value *partners = read_partners(wave, products, &rows);
    for (unsigned item = 0; item < products->results.count; item++) {
        FOR_EACH_BIT(lane, wave->active) {
            MatrixPlace place = {item, lane};
            MatrixEntry entry = matrix_entry_at(form, place);
            unsigned row = (entry.block * form->size + entry.row) * rows.length;
            unsigned column = (entry.block * form->size + entry.column) * columns.length;
            Terms terms = {&rows.elements[row], &columns.elements[column], &partners[row],
                           rows.length};
            cell_set(wave, &wave->cells[products->results.ids[item]], lane,
                     (form->elements[2] == IR_ELEMENT_I32 ? add_integers : add_floats)(
                         wave, products, value_at(wave, products->addends, place), terms));
        }
    }
    free(partners);
    free(rows.elements);
    free(columns.elements);
}

void run_dot_product(IrWave *wave, const InterpOp *op)
{
    const Products *products = op->detail;
    const Factors *x = &products->factors[0], *y = &products->factors[1];
    FOR_EACH_BIT(lane, wave->active) {
        Sum sum = sum_begin(products->rules, value_in_lane(wave, products->addends.ids[0], lane));
        for (unsigned k = 0; k < x->elements.count; k++) {
            Factor a = factor_of(&x->encoding, value_in_lane(wave, x->elements.ids[k], lane));
            Factor b = factor_of(&y->encoding, value_in_lane(wave, y->elements.ids[k], lane));
            sum_add_product(&sum, &a, &b);
        }
        cell_set(wave, &wave->cells[products->results.ids[0]], lane,
                 sum_finish(&sum, pool_of(wave), wants_one_result(wave)));
    }
}
