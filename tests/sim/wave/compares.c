/* Every vector or float compare, by its name, against the manual's truth tables (Vega,
 * section 12.9). */
#include "tests/sim/wave/rig.h"

/* Whether each test holds if the first source is less, equal, greater or unordered. */
static const struct {
    const char *test, *holds;
} truth_table[] = {
    {"f", "0000"},   {"lt", "1000"},  {"eq", "0100"},  {"le", "1100"},  {"gt", "0010"},
    {"lg", "1010"},  {"ge", "0110"},  {"o", "1110"},   {"u", "0001"},   {"nge", "1001"},
    {"nlg", "0101"}, {"ngt", "1101"}, {"nle", "0011"}, {"neq", "1011"}, {"nlt", "0111"},
    {"tru", "1111"}, {"ne", "101"},   {"t", "111"},
};

enum { LESS, EQUAL, GREATER, UNORDERED };

/* The classes in the order of v_cmp_class's mask, which for the numbers is ascending. */
enum { SIGNALLING_NAN, QUIET_NAN, NEGATIVE_ZERO = 5, POSITIVE_ZERO, CLASSES = 10 };

static uint64_t float_of_class(unsigned bits, unsigned index)
{
    uint64_t normal = UINT64_C(1) << (bits == 16 ? 10 : bits == 32 ? 23 : 52);
    uint64_t sign = UINT64_C(1) << (bits - 1), infinity = sign - normal;
    const uint64_t values[CLASSES] = {infinity | 1,
                                      sign | infinity | normal / 2,
                                      sign | infinity,
                                      sign | normal,
                                      sign | 1,
                                      sign,
                                      0,
                                      normal - 1,
                                      infinity - 1,
                                      infinity};
    return values[index];
}

/* In ascending order; some differ in the low half alone and some in the high half alone. */
static uint64_t integer_of_rank(unsigned bits, bool is_signed, unsigned rank)
{
    uint64_t half = UINT64_C(1) << bits / 2, top = UINT64_C(1) << (bits - 1);
    const uint64_t values[CLASSES] = {0,       1,   half / 2, half - 1,   half,
                                      top - 1, top, top + 1,  top + half, low_bits(bits)};
    return is_signed ? values[rank] ^ top : values[rank];
}

typedef struct {
    bool writes_exec;
    const char *holds; /* NULL for a test of the class */
    char kind;         /* f, i or u */
    unsigned bits;
} Compare;

static Compare compare_named(const char *name)
{
    const char *test = strchr(name + strlen("v_"), '_') + 1, *type = strrchr(name, '_') + 1;
    Compare compare = {test[-2] == 'x', NULL, *type, (unsigned)strtoul(type + 1, NULL, 10)};
    for (size_t i = 0; i < COUNT_OF(truth_table); i++)
        if (starts_with(test, truth_table[i].test) &&
            test + strlen(truth_table[i].test) + 1 == type)
            compare.holds = truth_table[i].holds;
    EXPECT(compare.holds || starts_with(test, "class_"), "%s has no truth table", name);
    return compare;
}

static uint64_t value_at(const Compare *compare, unsigned index)
{
    return compare->kind == 'f' ? float_of_class(compare->bits, index)
                                : integer_of_rank(compare->bits, compare->kind == 'i', index);
}

static bool holds_for(const Compare *compare, unsigned first, unsigned second)
{
    if (!compare->holds)
        return first == second;
    unsigned relation = first < second ? LESS : first == second ? EQUAL : GREATER;
    if (compare->kind == 'f' && MIN_OF(first, second) <= QUIET_NAN)
        relation = UNORDERED;
    else if (compare->kind == 'f' && MIN_OF(first, second) == NEGATIVE_ZERO &&
             MAX_OF(first, second) == POSITIVE_ZERO)
        relation = EQUAL;
    return compare->holds[relation] == '1';
}

/* One source has the same value in every lane, so that it can be scalar, and the other has all. */
static void check_lanes(Rig *rig, const Inst *inst, unsigned uniform, unsigned index)
{
    static Wave wanted;
    Compare compare = compare_named(isa_row(inst)->name);
    uint64_t exec = index % 2 ? RIG_SOME_LANES : UINT64_MAX, result = 0;
    rig_scramble(rig->wave);
    rig_set_mask(rig->wave, SLOT_EXEC, exec);
    for (unsigned lane = 0; lane < WAVE_LANES; lane++) {
        unsigned first = uniform ? lane % CLASSES : index,
                 second = uniform ? index : lane % CLASSES;
        rig_set_operand(rig->wave, &inst->src[0], lane, value_at(&compare, first), true);
        rig_set_operand(rig->wave, &inst->src[1], lane,
                        compare.holds ? value_at(&compare, second) : 1u << second, true);
        result |= (uint64_t)holds_for(&compare, first, second) << lane;
    }
    memcpy(&wanted, rig->wave, wave_bytes(RIG_VGPRS));
    rig_set_mask(&wanted, inst->dst[0].code, result & exec);
    if (compare.writes_exec)
        rig_set_mask(&wanted, SLOT_EXEC, result & exec);
    EXPECT(rig_run(rig) == WAVE_ENDED, "%s did not end", isa_row(inst)->name);
    rig_expect_state(rig, &wanted, "the truth table");
}

static void check_compare(const Target *target, Opcode op, Form form, unsigned scalars)
{
    Inst inst = isa_make(op, form);
    EXPECT(rig_choose_operands(target, &inst, scalars), "cannot encode %s", isa_rows[op].name);
    FOR_EACH_HOST_PATH(path) {
        Rig rig;
        rig_open_inst(&rig, target, &inst, path);
        for (unsigned index = 0; index < CLASSES; index++)
            check_lanes(&rig, &inst, scalars >> 1, index);
        rig_close(&rig);
    }
}

TEST(every_compare_follows_its_truth_table)
{
    for (Opcode op = 0; op < OP_COUNT; op++) {
        if (isa_rows[op].format != FORMAT_VOPC)
            continue;
        bool ran = false;
        for (size_t i = 0; i < RIG_TARGET_COUNT; i++) {
            const Target *target = rig_target(rig_targets[i]);
            if (!isa_available(target, op))
                continue;
            check_compare(target, op, FORM_PLAIN, 0);
            check_compare(target, op, FORM_PLAIN, 1);
            check_compare(target, op, FORM_E64, 2);
            ran = true;
        }
        EXPECT(ran, "no target has %s", isa_rows[op].name);
    }
}

static void check_scalar_compare(const Target *target, Opcode op)
{
    static Wave wanted;
    Compare compare = compare_named(isa_rows[op].name);
    Inst inst = isa_make(op, FORM_PLAIN);
    ck_assert(rig_choose_operands(target, &inst, 0));
    Rig rig;
    rig_open_inst(&rig, target, &inst, best_host_path());
    for (unsigned pair = 0; pair < CLASSES * CLASSES; pair++) {
        unsigned first = pair / CLASSES, second = pair % CLASSES;
        rig_scramble(rig.wave);
        rig_set_mask(rig.wave, SLOT_EXEC, pair % 2 ? RIG_SOME_LANES : 0);
        rig_set_operand(rig.wave, &inst.src[0], 0, value_at(&compare, first), true);
        rig_set_operand(rig.wave, &inst.src[1], 0, value_at(&compare, second), true);
        memcpy(&wanted, rig.wave, wave_bytes(RIG_VGPRS));
        wanted.scc = holds_for(&compare, first, second);
        rig.wave->scc = !wanted.scc;
        ck_assert_int_eq(rig_run(&rig), WAVE_ENDED);
        rig_expect_state(&rig, &wanted, "the truth table");
    }
    rig_close(&rig);
}

TEST(every_scalar_float_compare_follows_its_truth_table)
{
    unsigned count = 0;
    for (Opcode op = 0; op < OP_COUNT; op++)
        if (isa_rows[op].format == FORMAT_SOPC && type_is_float(isa_rows[op].src[0]))
            check_scalar_compare(rig_target(count++ % 2 ? "gfx1150w64" : "gfx1200"), op);
    ck_assert_uint_eq(count, 28);
}
