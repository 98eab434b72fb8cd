/* Compiled blocks do what their handlers do. Without AVX-512, these test the handlers again. */
#include "isa/syntax/parse.h"
#include "sim/wave/native/vector_formula.h"
#include "tests/sim/wave/random_code.h"

enum { SEQUENCES = 40, WAVES = 6, LONGEST = 60 };

static void add_line(const Target *target, const char *line, Text *code)
{
    Syntax syntax = {.target = target};
    Cursor cursor = {.at = line, .end = line + strlen(line)};
    ParsedInst parsed;
    EXPECT(isa_parse(&syntax, &cursor, &parsed), "%s: %s", line, cursor.error);
    uint8_t bytes[MAX_INST_BYTES];
    text_add_bytes(code, bytes, isa_encode(target, &parsed.inst, bytes));
}

/* Ordinary floats, which meet no guard, but for a few lanes. */
static void tame(Wave *wave, Random random, unsigned wild_lanes)
{
    for (unsigned i = 0; i < RANDOM_REGISTERS; i++) {
        wave->sgpr[i] = ((uint32_t)random_bits(&random) & 0x81ffbfff) | 0x3e000000;
        for (unsigned lane = 0; lane < WAVE_LANES; lane++)
            if (random_below(&random, 4 * WAVE_LANES) >= wild_lanes)
                wave->vgpr[i].u32[lane] =
                    ((uint32_t)random_bits(&random) & 0x81ffbfff) | 0x3e000000;
    }
}

static void prepare(Rig *rig, Random random, unsigned round, uint32_t mode)
{
    randomise(rig->wave, random);
    if (round % 3)
        tame(rig->wave, random, round % 3 - 1);
    rig->wave->mode = mode;
}

/* A lean wave must agree only on the registers that the end of its code reads. */
static void check_against_handlers(const Target *target, const Text *code, Random *random,
                                   unsigned first_unread)
{
    Rig stepped, compiled;
    rig_open_bytes(&stepped, target, code->data, code->length, HOST_BASELINE);
    rig_open_bytes(&compiled, target, code->data, code->length, best_host_path());
    engine_compile_after(compiled.engine, 1);
    uint32_t modes[] = {RIG_MODE, 0x3c0, random_bits(random) & (0x3ff | MODE_FP16_OVERFLOW)};
    uint32_t mode = RANDOM_PICK(random, modes);
    for (unsigned round = 0; round < WAVES; round++) {
        random_bits(random);
        prepare(&stepped, *random, round, mode);
        stepped.wave->steps = 0;
        memcpy(compiled.wave, stepped.wave, wave_bytes(MAX_VGPRS));
        compiled.wave->unwatched = first_unread;
        if (rig_finish(&stepped, true) != WAVE_ENDED || rig_run(&compiled) != WAVE_ENDED)
            rig_fail(&stepped, "the wave did not end");
        const Wave *a = stepped.wave, *b = compiled.wave;
        if (first_unread
                ? a->steps != b->steps || memcmp(a->vgpr, b->vgpr, first_unread * sizeof(Vreg)) != 0
                : !same_state(a, b))
            rig_fail(&compiled, "compiled code and handlers disagree");
    }
    rig_close(&stepped);
    rig_close(&compiled);
}

/* Each target takes every fourth. */
TEST_ROWS(each_instruction_agrees_with_its_handlers, RIG_TARGET_COUNT)
{
    const Target *target = rig_target(rig_targets[row]);
    Random random = {(uint64_t)row};
    for (Opcode op = (Opcode)row % 4; op < OP_COUNT;) {
        Text code = {0};
        for (unsigned length = 0; length < 4 && op < OP_COUNT; op += 4)
            if (suits_random_code(target, op)) {
                add_random_inst(target, op, &random, &code);
                length++;
            }
        add_line(target, "s_nop 0", &code);
        check_against_handlers(target, &code, &random, 0);
        text_free(&code);
    }
}

static const Opcode common[] = {
    OP_v_mov_b32,           OP_v_mov_b32,         OP_v_cndmask_b32,     OP_v_cndmask_b32,
    OP_v_add_co_u32,        OP_v_addc_co_u32,     OP_v_sub_co_u32,      OP_v_subb_co_u32,
    OP_v_add_u32,           OP_v_and_b32,         OP_v_or_b32,          OP_v_xor_b32,
    OP_v_not_b32,           OP_v_bfi_b32,         OP_v_bfe_i32,         OP_v_alignbit_b32,
    OP_v_perm_b32,          OP_v_lshlrev_b32,     OP_v_lshrrev_b32,     OP_v_ashrrev_i32,
    OP_v_lshlrev_b64,       OP_v_ashrrev_i64,     OP_v_mul_hi_u32,      OP_v_mad_u64_u32,
    OP_v_lshl_add_u64,      OP_v_add_f32,         OP_v_sub_f32,         OP_v_mul_f32,
    OP_v_mac_f32,           OP_v_fma_f32,         OP_v_max_f32,         OP_v_pk_fma_f32,
    OP_v_pk_fma_f16,        OP_v_add_f16,         OP_v_cvt_f32_u32,     OP_v_cvt_i32_f32,
    OP_v_div_scale_f32,     OP_v_div_fmas_f32,    OP_v_cmp_lt_u32,      OP_v_cmp_ge_i32,
    OP_v_cmp_ngt_f32,       OP_v_cmp_gt_i64,      OP_v_cmp_class_f32,   OP_v_cmpx_ne_u32,
    OP_v_readfirstlane_b32, OP_v_writelane_b32,   OP_s_mov_b32,         OP_s_mov_b64,
    OP_s_add_u32,           OP_s_addc_u32,        OP_s_cselect_b32,     OP_s_cmp_lt_i32,
    OP_s_xor_b64,           OP_s_or_saveexec_b64, OP_s_or_saveexec_b32,
};

static void add_common_insts(const Target *target, unsigned count, Random *random, Text *code)
{
    while (count) {
        Opcode op = random_chance(random, 95) ? RANDOM_PICK(random, common)
                                              : (Opcode)random_below(random, OP_COUNT);
        if (suits_random_code(target, op)) {
            add_random_inst(target, op, random, code);
            count--;
        }
    }
}

static void add_branch(const Target *target, Random *random, Text *code)
{
    static const char *const conditions[] = {"scc0", "scc1", "vccz", "vccnz", "execz", "execnz"};
    Text skipped = {0}, line = {0};
    add_common_insts(target, 1 + random_below(random, 4), random, &skipped);
    text_printf(&line, "s_cbranch_%s %zu", RANDOM_PICK(random, conditions), skipped.length / 4);
    add_line(target, line.data, code);
    text_add_bytes(code, skipped.data, skipped.length);
    text_free(&skipped);
    text_free(&line);
}

TEST_ROWS(sequences_agree_with_their_handlers, RIG_TARGET_COUNT)
{
    static const char *const reads[] = {"v_readlane_b32 s0, v0, 0", "v_readlane_b32 s0, v1, 0",
                                        "v_readlane_b32 s0, v2, 0", "v_readlane_b32 s0, v3, 0"};
    const Target *target = rig_target(rig_targets[row]);
    Random random = {(uint64_t)row};
    for (unsigned i = 0; i < SEQUENCES; i++) {
        Text code = {0};
        bool is_lean = i % 2;
        add_common_insts(target, 1 + random_below(&random, LONGEST), &random, &code);
        add_branch(target, &random, &code);
        add_common_insts(target, random_below(&random, 8), &random, &code);
        for (size_t j = 0; is_lean && j < COUNT_OF(reads); j++)
            add_line(target, reads[j], &code);
        add_line(target, "s_endpgm", &code);
        check_against_handlers(target, &code, &random, is_lean ? COUNT_OF(reads) : 0);
        text_free(&code);
    }
}

static void check_lines(const char *target_name, Text *lines)
{
    const Target *target = rig_target(target_name);
    Text code = {0};
    Random random = {1};
    for (char *line = strtok(lines->data, ";"); line; line = strtok(NULL, ";"))
        add_line(target, line, &code);
    for (unsigned i = 0; i < 4; i++)
        check_against_handlers(target, &code, &random, 0);
    text_free(&code);
    text_free(lines);
}

TEST(an_element_is_selected_by_any_masks)
{
    static const char *const selects[][2] = {
        {"gfx900",
         "s_cselect_b64 s[2:3], -1, 0;s_cselect_b64 s[4:5], 0, s[0:1];s_mov_b64 s[6:7], 0;"
         "v_cndmask_b32 v0, v0, v4, s[2:3];v_cndmask_b32 v1, v1, v0, s[4:5];"
         "v_cndmask_b32 v2, v2, v4, s[6:7];v_cndmask_b32 v3, v3, v4, s[8:9];"
         "v_cndmask_b32_e64 v5, -v5, v4, s[6:7];v_cndmask_b32 v6, v7, v4, s[6:7];"},
        {"gfx1100", "s_cselect_b32 s2, -1, 0;s_cselect_b32 s3, 0, s0;s_mov_b32 s4, 0;"
                    "v_cndmask_b16 v0.l, v0.l, v4.h, s2;v_cndmask_b16 v0.h, v0.h, v4.l, s3;"
                    "v_cndmask_b16 v1.h, v1.h, v4.l, s4;v_cndmask_b16 v2.l, v2.l, v0.l, s5;"
                    "v_cndmask_b16 v3.h, v3.l, v4.l, s4;v_cndmask_b16 v5.l, v5.h, v4.l, s4;"},
    };
    for (size_t i = 0; i < COUNT_OF(selects); i++) {
        Text lines = {0};
        text_printf(&lines, "s_bitcmp1_b32 s1, 3;%s", selects[i][1]);
        check_lines(selects[i][0], &lines);
    }
}

TEST(addresses_are_computed_as_by_handlers)
{
    Text lines = {0};
    for (unsigned shift = 0; shift < 64; shift += 1 + shift / 2)
        text_printf(
            &lines,
            "v_ashrrev_i32 v1, 31, v0; v_lshlrev_b64 v[2:3], %u, v[0:1];"
            "v_mov_b32 v4, s1; v_add_co_u32 v%u, vcc, s0, v2; v_addc_co_u32 v6, vcc, v4, v3, vcc;"
            "v_alignbit_b32 v7, v6, v6, %u; v_xor_b32 v0, v0, v7;",
            shift, 20 + shift, shift);
    check_lines("gfx900", &lines);
}

/* In the usual case v_div_scale changes nothing, and here its mask is dead. */
TEST(a_run_that_stores_nothing_still_tests_its_guards)
{
    Rig rig;
    rig_open(&rig, "gfx900",
             "v_div_scale_f32 v1, vcc, v1, v0, v2; v_readlane_b32 s0, v1, 0; s_endpgm",
             best_host_path());
    engine_compile_after(rig.engine, 1);
    rig_set(rig.wave, "v0=0 v1=3.0f v2=3.0f");
    rig.wave->unwatched = true;
    EXPECT(rig_run(&rig) == WAVE_ENDED && rig.wave->sgpr[0] == 0xffc00000, "0 gave no NaN");
    rig_close(&rig);
}

/* Each search for NaNs keeps a value to the end of its run, and each source is wanted twice. */
TEST(a_run_may_need_more_registers_than_the_host_has)
{
    Text lines = {0};
    for (unsigned i = 0; i < 2 * RANDOM_REGISTERS; i++)
        text_printf(&lines, "v_%s_f32 v%u, v%u, v%u, v%u;", i % 2 ? "fma" : "max3", 20 + i % 17,
                    i % RANDOM_REGISTERS, (i + 5) % RANDOM_REGISTERS, (i + 9) % RANDOM_REGISTERS);
    check_lines("gfx900", &lines);
}

static const char summing_loop[] = "v_add_f32 v0, v1, v0; s_add_u32 s0, s0, 1; s_cmp_lg_u32 s0, s1;"
                                   "s_cbranch_scc1 -4";

TEST(a_compiled_loop_stops_at_the_step_limit)
{
    Rig rig;
    rig_open(&rig, "gfx900", summing_loop, best_host_path());
    bool compiles = engine_compile_after(rig.engine, 3);
    rig_set(rig.wave, "v1=1.0f");
    EXPECT(wave_run(rig.engine, rig.wave, 399) == WAVE_READY, "the loop did not pause");
    EXPECT(rig.wave->steps == 400 && rig.wave->vgpr[0].f32[63] == 100, "it paused elsewhere");
    EXPECT(compiles == (engine_compiled_ops(rig.engine) >= 4), "the loop was not compiled");
    rig_close(&rig);
}

TEST(a_loop_that_always_meets_a_nan_goes_on)
{
    Rig rig;
    rig_open(&rig, "gfx900", summing_loop, best_host_path());
    engine_compile_after(rig.engine, 1);
    rig_set(rig.wave, "s1=500 v1=1.0f v1.40=0x7f800123");
    EXPECT(rig_run(&rig) == WAVE_ENDED, "the loop did not end");
    for (unsigned lane = 0; lane < WAVE_LANES; lane++)
        EXPECT(lane == 40 ? rig.wave->vgpr[0].u32[lane] == 0x7fc00123
                          : rig.wave->vgpr[0].f32[lane] == 500,
               "lane %u has the wrong sum", lane);
    rig_close(&rig);
}

/* A row that cannot be read still gives the right results, so only this would show it. */
TEST(only_the_listed_rows_cannot_be_compiled)
{
    static const unsigned left_to_handlers[] = {
        OP_omod_f32,
        OP_v_cmp_eq_f64,
        OP_v_cmp_lt_f64,
        OP_v_cmp_le_f64,
        OP_v_cmp_lg_f64,
        OP_v_cmp_o_f64,
        OP_v_exp_f32,
        OP_v_exp_f16,
        OP_v_log_f32,
        OP_v_log_clamp_f32,
        OP_v_sin_f32,
        OP_v_cos_f32,
        OP_v_dot2_i32_i16,
        OP_v_dot2_u32_u16,
        OP_v_dot4_i32_i8,
        OP_v_dot4_u32_u8,
        OP_v_dot8_i32_i4,
        OP_v_dot8_u32_u4,
        OP_v_dot2_f32_f16,
        OP_v_dot2_f32_bf16,
        OP_v_minimum_f32,
        OP_v_maximum_f32,
        OP_v_minimum3_f32,
        OP_v_maximum3_f32,
        OP_v_minimummaximum_f32,
        OP_v_maximumminimum_f32,
        OP_v_mbcnt_lo_u32_b32,
        OP_v_mbcnt_hi_u32_b32,
        OP_v_prng_b32,
        OP_v_fract_f16,
        OP_v_cmp_class_f16,
        OP_v_cvt_rpi_i32_f32,
    };
    static Graph graph;
    Rig rig;
    Rows rows = {0};
    rig_open(&rig, "gfx900", "s_nop 0", HOST_BASELINE);
    rows_open(&rows, rig.engine);
    for (size_t i = 0; i < rows.meanings.capacity; i++) {
        const Meaning *meaning = rows.meanings.slots[i].value.pointer;
        if (!meaning || meaning->row->kind != ROW_VECTOR || !meaning->row->formula)
            continue;
        graph_clear(&graph);
        OperandNodes operands = {.flag = graph_add(&graph, (Node){NODE_VGPR, .value = 99})};
        for (unsigned j = 0; j < OP_SOURCES; j++)
            operands.low[j] = operands.high[j] = graph_add(&graph, (Node){NODE_VGPR, .value = j});
        bool is_left = false;
        for (size_t j = 0; j < COUNT_OF(left_to_handlers); j++)
            is_left |= left_to_handlers[j] == meaning->row->op;
        EXPECT(build_vector_formula(&rows, &graph, meaning->row, &operands) != is_left, "%s is %s",
               meaning->row->formula, is_left ? "listed" : "not read");
    }
    rows_close(&rows);
    rig_close(&rig);
}
