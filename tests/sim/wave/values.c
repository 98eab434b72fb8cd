/*
 * The value of every ALU instruction, from the files in cases/. In all but those of programs, a
 * heading lists rows of the table, and a case gives their sources, then any immediate, and their
 * results.
 *
 * - A number is bits, or a float of the operand's width if it has a point or an exponent. "a,b" is
 * two halves, the low one first. A lane mask is 0 or 1.
 * - snan and qnan are NaNs with a payload of 1, and `invalid` is the NaN of an invalid operation.
 * - Words such as scc=1 are as in rig.h, and old=5 sets the destination.
 * - `clamp` sets that modifier, and the names of targets limit the case to them; gfx11 names two,
 * and !gfx11 leaves them out.
 * - A 16-bit result clears the high half, unless the row is marked /keeps and runs on gfx9. RDNA
 * keeps it, but under SDWA, in an SGPR, and on gfx10 if the row is marked /clears.
 *
 * Each case runs in every encoding and on every family that has the row, with each source in
 * an SGPR too, and with all lanes active and with some. No other register may change.
 */
#include "sim/memory/small_float.h"
#include "sim/wave/conversions.h"
#include "tests/sim/wave/cases.h"
#include "tests/sim/wave/rig.h"

#define FOLDER "tests/sim/wave/cases"

static const char *const files[] = {"scalar.txt", "integer.txt", "float.txt", "conversions.txt",
                                    "cdna.txt",   "rdna.txt",    "dots.txt"};
static const char *const program_files[] = {"programs.txt", "rdna_programs.txt"};

static uint64_t number_bits(const char *word, unsigned bits)
{
    unsigned fraction_bits = bits == 16 ? 10 : bits == 32 ? 23 : 52;
    uint64_t sign = UINT64_C(1) << (bits - 1), quiet = UINT64_C(1) << (fraction_bits - 1);
    uint64_t infinity = sign - 2 * quiet;
    if (starts_with(word, "invalid"))
        return sign | infinity | quiet;
    const char *name = word + (*word == '-');
    if (starts_with(name, "snan") || starts_with(name, "qnan"))
        return (name != word ? sign : 0) | infinity | (*name == 'q' ? quiet : 0) | 1;
    char *end;
    uint64_t value = strtoull(word, &end, 0);
    if (!*end || *end == ',')
        return value & low_bits(bits);
    double real = strtod(word, &end);
    EXPECT(!*end || *end == ',', "%s is not a number", word);
    memcpy(&value, &real, sizeof value);
    return bits == 64 ? value : small_float_bits(bits == 16 ? LAYOUT_F16 : LAYOUT_F32, real);
}

static uint64_t operand_bits(const char *word, const Operand *operand)
{
    const char *comma = strchr(word, ',');
    if (comma)
        return number_bits(word, 16) | number_bits(comma + 1, 16) << 16;
    uint64_t bits = number_bits(word, operand_is_half(operand) ? 16 : 32 * operand->dwords);
    return operand->type == TYPE_MASK ? -bits : bits;
}

/* One side of a case. */
typedef struct {
    const char *numbers[MAX_SRCS], *old;
    unsigned count;
    Text registers;
    unsigned targets; /* a bit for each of rig_targets*/
    bool clamp;
} Side;

static unsigned targets_named(const char *prefix)
{
    unsigned targets = 0;
    for (unsigned i = 0; i < RIG_TARGET_COUNT; i++)
        targets |= (unsigned)starts_with(rig_targets[i], prefix) << i;
    EXPECT(targets, "the tests do not run on %s", prefix);
    return targets;
}

static Side read_side(const char *text)
{
    Side side = {0};
    unsigned excluded = 0;
    for (const char *word; (word = take_word(&text));) {
        if (starts_with(word, "gfx")) {
            side.targets |= targets_named(word);
        } else if (*word == '!') {
            excluded |= targets_named(word + 1);
        } else if (string_equal(word, "clamp")) {
            side.clamp = true;
        } else if (starts_with(word, "old=")) {
            side.old = word + strlen("old=");
        } else if (strchr(word, '=')) {
            text_printf(&side.registers, "%s ", word);
        } else {
            EXPECT(side.count < COUNT_OF(side.numbers), "too many numbers before %s", word);
            side.numbers[side.count++] = word;
        }
    }
    side.targets = (side.targets ? side.targets : (unsigned)low_bits(RIG_TARGET_COUNT)) & ~excluded;
    return side;
}

typedef struct {
    const char *place;
    Side before, after;
    Opcode op;
    const char *mark; /* "/keeps", "/clears" or "" */
} Check;

static bool keeps_high_half_on(const Check *check, const Target *target, const Inst *inst)
{
    if (string_equal(check->mark, "/keeps"))
        return target_has(target, FEATURE_VOP3_OP_SEL);
    if (string_equal(check->mark, "/clears"))
        return target_has(target, FEATURE_TRUE16);
    return target_has(target, FEATURE_16_BIT_KEEPS_HALF) && inst->form != FORM_SDWA &&
           code_is_vgpr(inst->dst[0].code);
}

static void set_operand(Wave *wave, const Operand *operand, const char *word, uint64_t lanes,
                        bool keeps_high_half)
{
    uint64_t bits = operand_bits(word, operand);
    FOR_EACH_BIT(lane, code_is_vgpr(operand->code) ? lanes : 1)
        rig_set_operand(wave, operand, lane, operand->type == TYPE_MASK ? bits & lanes : bits,
                        keeps_high_half);
}

static unsigned present(const Operand *operands, unsigned most)
{
    unsigned count = 0;
    while (count < most && operands[count].dwords)
        count++;
    return count;
}

static void check_run(const Check *check, const Target *target, const Inst *inst, Rig *rig,
                      bool alternate)
{
    static Wave wanted;
    Wave *wave = rig->wave;
    rig_scramble(wave);
    wave->scc = alternate;
    rig_set_mask(wave, SLOT_EXEC, alternate ? RIG_SOME_LANES : UINT64_MAX);
    rig_set(wave, text_string(&check->before.registers));
    if (check->before.old)
        set_operand(wave, &inst->dst[0], check->before.old, UINT64_MAX, false);
    for (unsigned i = 0; i < present(inst->src, MAX_SRCS); i++)
        if (inst->src[i].code != CODE_LITERAL)
            set_operand(wave, &inst->src[i], check->before.numbers[i], UINT64_MAX, true);

    memcpy(&wanted, wave, wave_bytes(RIG_VGPRS));
    for (unsigned i = 0; i < check->after.count; i++)
        set_operand(&wanted, &inst->dst[i], check->after.numbers[i], wave_exec(wave),
                    keeps_high_half_on(check, target, inst));
    rig_set(&wanted, text_string(&check->after.registers));
    EXPECT(rig_finish(rig, false) == WAVE_ENDED, "%s: the wave did not end", check->place);
    rig_expect_state(rig, &wanted, check->place);
}

/* False if the target cannot encode the case so. */
static bool check_encoding(const Check *check, const Target *target, Form form, unsigned scalars)
{
    Inst inst = isa_make(check->op, form);
    unsigned sources = present(inst.src, MAX_SRCS);
    bool has_immediate = isa_row(&inst)->immediate != IMM_NONE;
    EXPECT(check->before.count == sources + has_immediate &&
               check->after.count == present(inst.dst, MAX_DSTS),
           "%s: the case needs a number for each operand", check->place);
    inst.clamp = check->before.clamp;
    if (has_immediate)
        inst.imm = (int32_t)number_bits(check->before.numbers[sources], 32);
    for (unsigned i = 0; i < sources; i++)
        if (inst.src[i].code == CODE_LITERAL)
            inst.literal = (uint32_t)operand_bits(check->before.numbers[i], &inst.src[i]);
    if (!rig_choose_operands(target, &inst, scalars))
        return false;
    FOR_EACH_HOST_PATH(path) {
        Rig rig;
        rig_open_inst(&rig, target, &inst, path);
        check_run(check, target, &inst, &rig, false);
        check_run(check, target, &inst, &rig, true);
        rig_close(&rig);
    }
    return true;
}

static void check_row(const Check *check)
{
    static const unsigned scalar_sources[] = {0, 1, 2, 4};
    bool ran = false;
    FOR_EACH_BIT(i, check->before.targets) {
        const Target *target = rig_target(rig_targets[i]);
        for (Form form = FORM_PLAIN; form <= FORM_DPP; form++)
            for (size_t j = 0; j < COUNT_OF(scalar_sources); j++)
                if (isa_available(target, check->op) && isa_has_form(target, check->op, form))
                    ran |= check_encoding(check, target, form, scalar_sources[j]);
    }
    EXPECT(ran, "%s: no target can run the case as %s", check->place, isa_rows[check->op].name);
}

TEST_ROWS(rows_give_the_manuals_values, COUNT_OF(files))
{
    WaveCases cases = read_wave_cases(FOLDER, files[row]);
    FOR_EACH(item, &cases) {
        Check check = {item->place, read_side(item->before), read_side(item->after), 0, ""};
        const char *heading = item->heading;
        for (const char *word; (word = take_word(&heading));) {
            check.op = row_named(word);
            check.mark = word + strcspn(word, "/");
            check_row(&check);
        }
        text_free(&check.before.registers);
        text_free(&check.after.registers);
    }
    VEC_FREE(&cases);
}

static void open_program(Rig *rig, const WaveCase *item, HostPath path)
{
    const char *code = item->heading, *target = take_word(&code);
    rig_open(rig, target, code + 1, path);
}

static void check_program(const WaveCase *item, HostPath path, bool stepping)
{
    static Wave wanted;
    Rig rig;
    open_program(&rig, item, path);
    rig_scramble(rig.wave);
    rig_set(rig.wave, item->before);
    memcpy(&wanted, rig.wave, wave_bytes(RIG_VGPRS));
    WaveStatus status = rig_finish(&rig, stepping), wanted_status = WAVE_ENDED;
    if (starts_with(item->after, "fault: "))
        wanted_status = WAVE_FAULTED;
    else if (string_equal(item->after, "barrier"))
        wanted_status = WAVE_BARRIER;
    else if (string_equal(item->after, "signal"))
        wanted_status = WAVE_SIGNAL;
    else
        rig_set(&wanted, item->after);
    EXPECT(status == wanted_status, "%s: the wave's status is %d", item->place, status);
    if (status == WAVE_FAULTED)
        EXPECT_CONTAINS(engine_fault(rig.engine)->message, item->after + strlen("fault: "));
    rig_expect_state(&rig, &wanted, item->place);
    rig_close(&rig);
}

TEST_ROWS(programs_have_the_manuals_effects, COUNT_OF(program_files))
{
    WaveCases cases = read_wave_cases(FOLDER, program_files[row]);
    FOR_EACH(item, &cases)
        FOR_EACH_HOST_PATH(path) {
            check_program(item, path, false);
            check_program(item, path, true);
        }
    VEC_FREE(&cases);
}

TEST(graphics_rows_are_refused_by_name)
{
    for (Opcode op = 0; op < OP_COUNT; op++) {
        bool ran = !isa_is_graphics(op);
        for (size_t i = 0; isa_is_graphics(op) && i < RIG_TARGET_COUNT; i++) {
            const Target *target = rig_target(rig_targets[i]);
            Inst inst = isa_make(op, FORM_PLAIN);
            inst.dmask = isa_is(&inst, ATOMIC) ? 3 : 1;
            if (!isa_available(target, op) || !rig_choose_operands(target, &inst, 0))
                continue;
            Rig rig;
            rig_open_inst(&rig, target, &inst, best_host_path());
            EXPECT(rig_run(&rig) == WAVE_FAULTED, "%s ran", isa_rows[op].name);
            const WaveFault *fault = engine_fault(rig.engine);
            EXPECT(string_equal(fault->kind, "unsupported") &&
                       starts_with(fault->message, isa_mnemonic(target, op)),
                   "%s: %s", isa_rows[op].name, fault->message);
            rig_close(&rig);
            ran = true;
        }
        EXPECT(ran, "no target can encode %s", isa_rows[op].name);
    }
}

/*
 * compares.c walks the vector and float compares, matrix.c the matrix instructions, small_floats.c
 * the Conversions, and tests/sim/memory the memory instructions.
 */
TEST(every_row_has_a_case)
{
    bool covered[OP_COUNT] = {0};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        WaveCases cases = read_wave_cases(FOLDER, files[i]);
        FOR_EACH(item, &cases)
            for (const char *word; (word = take_word(&item->heading));)
                covered[row_named(word)] = true;
        VEC_FREE(&cases);
    }
    for (size_t i = 0; i < COUNT_OF(program_files); i++) {
        WaveCases programs = read_wave_cases(FOLDER, program_files[i]);
        FOR_EACH(item, &programs) {
            Rig rig;
            open_program(&rig, item, best_host_path());
            covered[engine_inst(rig.engine, ADDRESS_PROGRAM)->op] = true;
            rig_close(&rig);
        }
        VEC_FREE(&programs);
    }
    Text missing = {0};
    for (Opcode op = 0; op < OP_COUNT; op++) {
        Inst inst = isa_make(op, FORM_PLAIN);
        Conversion conversion;
        if (is_alu(op) && isa_rows[op].format != FORMAT_VOPC && !isa_rows[op].relations &&
            !covered[op] && !isa_is_matrix(&inst) &&
            !find_conversion(default_target(), &inst, 0, &conversion))
            text_printf(&missing, " %s", isa_rows[op].name);
    }
    EXPECT(!missing.length, "tests/sim/wave/cases has no case for%.1000s", missing.data);
}
