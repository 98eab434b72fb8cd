/*
 * Defines the handlers of the rows in the file ROWS, and the array FAMILY that lists them. A row is
 *
 *     ROW32(name, speed, shape, traits, expression)
 *
 * or ROW64 to compute on 64-bit lanes, to which 32-bit sources are zero-extended. The expression
 * sees the sources as a, b, c (unsigned), sa, sb, sc (signed) and x, y, z (floating point), the
 * lane mask as *flag, and its Parameters as `param`. Without D in the shape, its value is the
 * condition to write. Speeds are in handler.h, shapes in shape.h, and traits in semantics.h. Hot
 * blocks are compiled from the same text; see docs/native.md.
 *
 * UNFLAGGED(name, speed, shape, other) computes what an earlier row does, but writes no mask.
 * PAIR(name, first, second) runs two earlier rows as one; see run_pair().
 */
#include "sim/wave/lanes/handler.h"

#ifdef WITH_NANS
/* In a row, the handler may take on the search for NaNs. */
#undef WITH_NANS
#define WITH_NANS(result, ...)               \
    (operands->ignores_nans ? (Real)(result) \
                            : WITH_NANS_OF_THREE(result, __VA_ARGS__, (Real){0}, (Real){0}, 0))
#endif

#define ROW32(...) ROW(32, __VA_ARGS__)
#define ROW64(...) ROW(64, __VA_ARGS__)

#define ROW(width, name, speed, shape, traits, ...) \
    DEFINE_COMPUTE_##width(name, __VA_ARGS__) VARIANTS_##speed(DEFINE_HANDLER, name, shape)
#define PAIR(name, first, second) VARIANTS_PAIR(DEFINE_PAIR_HANDLER, name, first, second)
#define UNFLAGGED(name, speed, shape, other)       \
    INLINE void compute_##name(Operands *operands) \
    {                                              \
        compute_##other(operands);                 \
    }                                              \
    VARIANTS_##speed(DEFINE_HANDLER, name, shape)
#include ROWS
#undef ROW
#undef PAIR
#undef UNFLAGGED

#define ROW(width, name, speed, shape, traits, ...) \
    {OP_##name, traits, {VARIANTS_##speed(LIST_HANDLER, name, shape)}},
#define PAIR(name, first, second) \
    {OP_##name, 0, {VARIANTS_PAIR(LIST_PAIR_HANDLER, name, first, second)}},
#define UNFLAGGED(name, speed, shape, other) ROW(32, name, speed, shape, 0, 0)
const Semantics HOSTED(FAMILY)[] = {
#include ROWS // NOLINT(readability-duplicate-include)
    {0},
};
#undef ROW
