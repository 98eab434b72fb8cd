#include "tests/sim/wave/dot_rules.h"

#include <math.h>

enum { FAR_BELOW = -400, MOST_PRODUCTS = 8 };

typedef struct {
    double value;
    int exponent;
} Product;

static int least_exponent(Element element)
{
    return 1 - element_formats[element].bias;
}

static int written_exponent(double value, Element element)
{
    return value == 0 || !isfinite(value) ? FAR_BELOW
                                          : MAX_OF(ilogb(value), least_exponent(element));
}

static double input(const DotRules *rules, Element element, uint32_t bits)
{
    double value = element_value(element, bits);
    return rules->is_gfx11 && fabs(value) < 0x1p-126 ? copysign(0, value) : value;
}

static int top_of(const Product *products, unsigned count)
{
    int top = 2 * FAR_BELOW;
    for (unsigned i = 0; i < count; i++)
        if (products[i].value != 0)
            top = MAX_OF(top, products[i].exponent);
    return top;
}

static double down_to(double value, int unit)
{
    return ldexp(floor(ldexp(value, -unit)), unit);
}

static double gfx11_total(const Product *products, double c, int unit)
{
    double size = down_to(fabs(c), unit);
    for (unsigned i = 0; i < 2; i++) {
        double term = down_to(fabs(products[i].value), unit);
        size += !signbit(products[i].value) == !signbit(c) ? term : -term - ldexp(1, unit);
    }
    return signbit(c) ? -size : size;
}

static double gfx12_total(const Product *products, unsigned count, unsigned group, double c,
                          int unit, int least)
{
    double total = fabs(c) < ldexp(1, unit) && unit > least ? 0 : down_to(c, unit);
    for (const Product *first = products; first < products + count; first += group) {
        double sum = 0;
        for (unsigned i = 0; i < group; i++)
            sum += down_to(first[i].value, top_of(first, group) - 24);
        total += down_to(sum, unit);
    }
    return total;
}

static uint32_t encoded(const DotRules *rules, double total)
{
    bool is_half = rules->result == ELEMENT_F16;
    int fraction_bits = is_half ? 10 : 23, least = is_half ? -14 : -126;
    int exponent = total == 0 || isinf(total) ? 0 : ilogb(total);
    if (is_half || !rules->is_gfx11)
        exponent = MAX_OF(exponent, least);
    double digits = rint(ldexp(fabs(total), fraction_bits - exponent));
    double size = ldexp(digits, exponent - fraction_bits);
    if (size == 0 || (rules->is_gfx11 && size < 0x1p-126))
        return 0;
    uint32_t infinity = is_half ? 0x7c00 : 0x7f800000;
    uint32_t bits = size >= ldexp(1, 2 - least)
                        ? infinity - (is_half && rules->saturates && !isinf(total))
                        : ((uint32_t)(exponent - least) << fraction_bits) + (uint32_t)digits;
    bits |= (uint32_t)(total < 0) << (is_half ? 15 : 31);
    return rules->result == ELEMENT_BF16 ? bits >> 16 : bits;
}

uint32_t dot_step_by_rules(const DotRules *rules, const uint32_t *a, const uint32_t *b,
                           unsigned count, uint32_t c)
{
    static const struct {
        uint32_t of_factor, invalid, quiet;
    } nans[ELEMENT_COUNT] = {[ELEMENT_F32] = {0xffc00a3d, 0xffc00000, 0x400000},
                             [ELEMENT_F16] = {0xfe3d, 0xfe00, 0x200},
                             [ELEMENT_BF16] = {0xfffd, 0xffc0, 0x40}};
    bool of_bytes = element_formats[rules->a].bits == 8;
    uint32_t invalid = of_bytes ? nans[rules->result].of_factor : nans[rules->result].invalid;
    Product products[MOST_PRODUCTS] = {0};
    double plain = 0, addend = input(rules, rules->result, c);
    for (unsigned i = 0; i < count; i++) {
        double x = input(rules, rules->a, a[i]), y = input(rules, rules->b, b[i]);
        if (isnan(x) || isnan(y))
            return nans[rules->result].of_factor;
        products[i] =
            (Product){x * y, written_exponent(x, rules->a) + written_exponent(y, rules->b)};
        plain += x * y;
    }
    if (isnan(addend) && !isnan(plain))
        return c | nans[rules->result].quiet;
    if (!isfinite(plain + addend))
        return isnan(plain + addend) ? invalid : encoded(rules, plain + addend);
    int least = least_exponent(rules->result), c_top = written_exponent(addend, rules->result);
    if (!rules->is_gfx11 || rules->result == ELEMENT_F16)
        c_top = MAX_OF(c_top, least);
    int unit = MAX_OF(top_of(products, count) - 24, c_top - 26);
    return encoded(rules, rules->is_gfx11 ? gfx11_total(products, addend, unit)
                                          : gfx12_total(products, count, of_bytes ? 4 : 2, addend,
                                                        unit, least));
}
