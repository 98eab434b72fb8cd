#include "sim/wave/native/rows.h"

#define REAL_BITS 32
#include "sim/wave/lanes/arithmetic.h"
#include "sim/wave/lanes/halves.h"
#include "sim/wave/lanes/shape.h"
#include "sim/wave/translate.h"

/* Macros are expanded in the texts, but for these. */
#undef ANY
#undef CHOOSE
#undef fma_f32
#undef sqrt_f32
#undef UNROLLED
#define UNROLLED
#undef HIDE_VALUE
#define HIDE_VALUE(variable)
#define TEXT_OF(...) UNEXPANDED_TEXT_OF(__VA_ARGS__)
#define UNEXPANDED_TEXT_OF(...) #__VA_ARGS__

/* The build copies these from the files that define them; see rules.mk. */
#define FUNCTION(...) TEXT_OF(__VA_ARGS__),
static const char *const vector_functions[] = {
#include "generated/vector_functions.def"
};
static const char *const scalar_functions[] = {
#include "generated/scalar_functions.def"
};

static const Row rows_of_vectors[] = {
#define ROW(width, name, operands, ...) \
    {ROW_VECTOR, OP_##name, TEXT_OF(__VA_ARGS__), .shape = operands, .bits = width},
#define ROW32(name, speed, operands, traits, ...) ROW(32, name, operands, __VA_ARGS__)
#define ROW64(name, speed, operands, traits, ...) ROW(64, name, operands, __VA_ARGS__)
#define UNFLAGGED(name, speed, operands, other) \
    {ROW_VECTOR, OP_##name, .shape = operands, .parts = {OP_##other}},
#define PAIR(name, first, second) {ROW_PAIR, OP_##name, .parts = {OP_##first, OP_##second}},
#include "sim/wave/lanes/approximate.def"
#include "sim/wave/lanes/compare.def"
#include "sim/wave/lanes/convert.def"
#include "sim/wave/lanes/f32.def"
#include "sim/wave/lanes/integer.def"
};

enum { KEEPS_SCC, NONZERO };

static const Row rows_of_scalars[] = {
#define SCALAR(name, dst_bits, a_bits, b_bits, scc_rule, ...) \
    {ROW_SCALAR,                                              \
     OP_##name,                                               \
     TEXT_OF(__VA_ARGS__),                                    \
     .bits = dst_bits,                                        \
     .source_bits = {a_bits, b_bits},                         \
     .sets_scc = scc_rule == NONZERO},
#define SAME_AS(name, other)
#include "sim/wave/scalar.def"
#define BRANCH(name, ...) {ROW_BRANCH, OP_s_cbranch_##name, .formula = TEXT_OF(__VA_ARGS__)},
#include "sim/wave/branches.def"
};

static const Row continuation = {ROW_BRANCH, OP_s_branch, .formula = "1"};

static void add_meaning(Rows *rows, Handler *handler, Meaning meaning)
{
    if (handler)
        int_map_at(&rows->meanings, (uintptr_t)handler)->pointer =
            arena_copy(&rows->arena, &meaning, sizeof meaning);
}

static void add_functions(NameMap *map, const char *const *texts, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const char *name = strchr(texts[i], ' ') + 1;
        name_map_put(map, name, strcspn(name, "("), (void *)texts[i]);
    }
}

void rows_open(Rows *rows, const Engine *engine)
{
    for (size_t i = 0; i < COUNT_OF(rows_of_vectors); i++) {
        const Semantics *semantics = find_semantics(engine, rows_of_vectors[i].op);
        for (unsigned scalars = 0; scalars < COUNT_OF(semantics->run); scalars++)
            add_meaning(rows, semantics->run[scalars], (Meaning){&rows_of_vectors[i], scalars});
    }
    for (size_t i = 0; i < COUNT_OF(rows_of_scalars); i++) {
        const Row *row = &rows_of_scalars[i];
        add_meaning(rows, (row->kind == ROW_SCALAR ? scalar_handler : control_handler)(row->op),
                    (Meaning){row, 0});
    }
    add_meaning(rows, run_continue, (Meaning){&continuation, 0});
    add_functions(&rows->functions[false], vector_functions, COUNT_OF(vector_functions));
    add_functions(&rows->functions[true], scalar_functions, COUNT_OF(scalar_functions));
}

void rows_close(Rows *rows)
{
    arena_free(&rows->arena);
    int_map_free(&rows->meanings);
    int_map_free(&rows->terms);
    for (size_t i = 0; i < COUNT_OF(rows->functions); i++)
        name_map_free(&rows->functions[i]);
}

const Meaning *meaning_of(const Rows *rows, const Op *op)
{
    const IntValue *found = int_map_find(&rows->meanings, (uintptr_t)op->run);
    return found ? found->pointer : NULL;
}

const Row *vector_row(unsigned op)
{
    const Row *row = rows_of_vectors;
    while (row->op != op)
        row++;
    return row;
}

static const Term *parsed(Rows *rows, const char *text, const Term *parse(Arena *, const char *))
{
    IntValue *known = int_map_at(&rows->terms, (uintptr_t)text);
    if (!known->pointer)
        known->pointer = (void *)parse(&rows->arena, text);
    return known->pointer;
}

const Term *row_formula(Rows *rows, const Row *row)
{
    return parsed(rows, row->formula, parse_formula);
}

const Term *find_function(Rows *rows, bool is_scalar, Token name)
{
    const char *text = name_map_get(&rows->functions[is_scalar], name.text, name.length);
    return text ? parsed(rows, text, parse_function) : NULL;
}

bool find_enumerator(Token name, int *value)
{
#define NAMED(name) \
    {               \
#name, name \
    }
    static const struct {
        const char *name;
        int value;
    } enumerators[] = {
        NAMED(BIAS),
        NAMED(FRACTION_BITS),
        NAMED(DIVISION_SPREAD),
        NAMED(MODE_IEEE),
        NAMED(MODE_DX10_CLAMP),
        NAMED(MODE_FP16_OVERFLOW),
        NAMED(RULE_QUIETS_NANS),
        NAMED(F16_SIGN),
        NAMED(F16_INFINITY),
        NAMED(F16_KEEPS_OUTPUTS),
        NAMED(SLOT_VCC),
    };
    for (size_t i = 0; i < COUNT_OF(enumerators); i++)
        if (token_is(name, enumerators[i].name)) {
            *value = enumerators[i].value;
            return true;
        }
    return false;
}
