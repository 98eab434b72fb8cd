/* For code that relies on the order of an enum, by a range or by arithmetic. */
#ifndef CORE_ENUM_ORDER_H
#define CORE_ENUM_ORDER_H

/* Fails to compile unless each of up to 12 enumerators is one more than the one before it. */
#define ASSERT_CONSECUTIVE(...)                                                                  \
    _Static_assert(ARE_CONSECUTIVE(__VA_ARGS__, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1), \
                   "code relies on this order: " #__VA_ARGS__)

#define ARE_CONSECUTIVE(a, b, c, d, e, f, g, h, i, j, k, l, beyond, ...)                  \
    (IS_NEXT(a, b) && IS_NEXT(b, c) && IS_NEXT(c, d) && IS_NEXT(d, e) && IS_NEXT(e, f) && \
     IS_NEXT(f, g) && IS_NEXT(g, h) && IS_NEXT(h, i) && IS_NEXT(i, j) && IS_NEXT(j, k) && \
     IS_NEXT(k, l) && (int)(beyond) == -1)
#define IS_NEXT(a, b) ((int)(b) == -1 || (int)(b) == (int)(a) + 1)

#endif
