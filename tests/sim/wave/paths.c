/* Random ALU code gives the same result on every path: stepped or run, lean or exact, on any host.
 */
#include "core/random.h"
#include "isa/effects.h"
#include "tests/sim/wave/rig.h"

enum { REGISTERS = 16, ATTEMPTS = 10000, SEQUENCE_LENGTH = 24, SEQUENCES = 400 };

static uint16_t random_code(Random *random)
{
    uint16_t vgpr = (uint16_t)(REG_VGPR + random_below(random, REGISTERS - 3));
    uint16_t sgpr = (uint16_t)(random_below(random, REGISTERS / 2) * 2);
    uint16_t codes[] = {vgpr,
                        vgpr,
                        vgpr,
                        vgpr,
                        sgpr,
                        sgpr,
                        REG_VCC,
                        REG_VCC,
                        REG_EXEC,
                        random_chance(random, 50) ? REG_NULL : REG_EXEC_HI,
                        CODE_LITERAL,
                        (uint16_t)(CODE_INT_ZERO + random_below(random, 81)),
                        (uint16_t)(CODE_FLOAT_FIRST + random_below(random, 8))};
    return RANDOM_PICK(random, codes);
}

/* Gives each operand a random code that it accepts. */
static Inst random_operands(const Target *target, Opcode op, Form form, Random *random)
{
    Inst inst = isa_make(op, form);
    inst.literal = (uint32_t)random_bits(random);
    if (form == FORM_DPP && target_has(target, FEATURE_DPP_64))
        inst.dpp.control = (uint16_t)(DPP_ROW_NEWBCAST + random_below(random, 16));
    Problem problem = {.operand = NO_OPERAND};
    for (unsigned attempt = 0; attempt < ATTEMPTS; attempt++) {
        for (int i = 0; i < MAX_OPERANDS; i++) {
            Operand *operand = i < MAX_DSTS ? &inst.dst[i] : &inst.src[i - MAX_DSTS];
            if (operand->dwords &&
                (problem.operand == NO_OPERAND || problem.operand == i || attempt % 12 == 0))
                operand->code = random_code(random);
        }
        isa_complete(target, &inst);
        if (isa_check(target, &inst, &problem))
            return inst;
    }
    ck_abort_msg("no operands suit %s: %s", isa_rows[op].name, problem.message);
    return inst;
}

/* Modifiers come from flipping bits of the encoding's second dword, where it stays an instruction.
 */
static void add_random_inst(const Target *target, Opcode op, Random *random, Text *code)
{
    Form form = (Form)random_below(random, FORM_DPP + 1);
    Inst inst =
        random_operands(target, op, isa_has_form(target, op, form) ? form : FORM_PLAIN, random);
    uint8_t bytes[MAX_INST_BYTES];
    unsigned size = isa_encode(target, &inst, bytes);
    for (unsigned flips = size == 8 ? random_below(random, 6) : 0; flips; flips--) {
        static const uint8_t modifier_bytes[] = {1, 5, 6, 7};
        uint8_t *byte = &bytes[RANDOM_PICK(random, modifier_bytes)], old = *byte;
        *byte ^= 1 << random_below(random, 8);
        Inst flipped;
        if (!isa_decode(target, bytes, size, &flipped) || flipped.op != op ||
            flipped.size != size || flipped.src[1].code != inst.src[1].code ||
            flipped.src[2].code != inst.src[2].code || flipped.src[0].code != inst.src[0].code)
            *byte = old;
    }
    text_add_bytes(code, bytes, size);
}

static uint32_t random_value(Random *random)
{
    uint32_t bits = (uint32_t)random_bits(random);
    uint32_t values[] = {0,
                         UINT32_MAX,
                         0x80000000,
                         0x7f800000,
                         0x7ff00000,
                         0x7c00fc01,
                         bits % 70,
                         bits,
                         bits,
                         bits,
                         (bits & 0x81ffffff) | 0x3e000000};
    return RANDOM_PICK(random, values);
}

static void randomise(Wave *wave, Random random)
{
    for (unsigned i = 0; i < REGISTERS; i++) {
        wave->sgpr[i] = random_value(&random);
        for (unsigned lane = 0; lane < WAVE_LANES; lane++)
            wave->vgpr[i].u32[lane] = random_value(&random);
    }
    uint64_t bits = random_bits(&random);
    uint64_t masks[] = {UINT64_MAX, UINT64_MAX, bits, bits & 0xff00000f00,
                        UINT64_C(1) << bits % 64};
    rig_set_mask(wave, SLOT_EXEC, RANDOM_PICK(&random, masks));
    wave_set_pair(wave, SLOT_VCC, random_bits(&random));
    uint32_t modes[] = {RIG_MODE, 0x3c0, random_bits(&random) & 0x3ff};
    wave->mode = RANDOM_PICK(&random, modes);
}

static bool same_state(const Wave *a, const Wave *b)
{
    return a->pc == b->pc && a->scc == b->scc && a->mode == b->mode && a->steps == b->steps &&
           !memcmp(a->sgpr, b->sgpr, SLOT_REGISTERS * sizeof a->sgpr[0]) &&
           !memcmp(a->vgpr[0].u32, b->vgpr[0].u32, sizeof a->vgpr);
}

/* Steps on the baseline path, and runs on the best. */
static void check_paths_agree(const Target *target, const Text *code, Random random)
{
    Rig stepped, run;
    rig_open_bytes(&stepped, target, code->data, code->length, HOST_BASELINE);
    rig_open_bytes(&run, target, code->data, code->length, best_host_path());
    randomise(stepped.wave, random);
    randomise(run.wave, random);
    if (rig_finish(&stepped, true) != WAVE_ENDED)
        rig_fail(&stepped, "the wave did not end");
    if (wave_exec(stepped.wave) != wave_mask(stepped.wave, SLOT_EXEC) ||
        stepped.wave->sgpr[REG_NULL])
        rig_fail(&stepped, "it enabled lanes that it lacks, or wrote to null");
    if (rig_run(&run) != WAVE_ENDED || !same_state(stepped.wave, run.wave))
        rig_fail(&run, "the paths disagree");
    rig_close(&stepped);
    rig_close(&run);
}

static bool is_straight(Opcode op)
{
    Inst inst = isa_make(op, FORM_PLAIN);
    return isa_flow(&inst) == FLOW_NEXT && isa_rows[op].format != FORMAT_SOPP &&
           op != OP_s_sleep_var && op != OP_v_illegal && isa_rows[op].variant != VARIANT_BARRIER &&
           isa_rows[op].immediate != IMM_SENDMSG;
}

/* The rest need accumulation registers or long groups, and have tests on each path of their own. */
static bool suits_registers(Opcode op)
{
    const InstRow *row = &isa_rows[op];
    bool is_plain = row->variant < VARIANT_ACCVGPR || row->variant == VARIANT_PERMLANE ||
                    row->variant == VARIANT_SCALAR;
    return is_plain && type_dwords(row->dst[0]) <= 4 && type_dwords(row->src[0]) <= 4;
}

TEST_ROWS(sequences_agree_on_every_path, RIG_TARGET_COUNT)
{
    static const Opcode common[] = {
        OP_v_add_co_u32,  OP_v_addc_co_u32, OP_v_mov_b32, OP_v_mul_f32,
        OP_v_add_f32,     OP_v_mac_f32,     OP_v_fma_f32, OP_v_fma_f64,
        OP_v_cndmask_b32, OP_v_cmp_lt_u32,  OP_s_and_b64, OP_s_add_u32,
    };
    const Target *target = rig_target(rig_targets[row]);
    Random random = {(uint64_t)row};
    for (unsigned i = 0; i < SEQUENCES; i++) {
        Text code = {0};
        for (unsigned length = 0; length < 1 + i % SEQUENCE_LENGTH;) {
            Opcode op = random_chance(&random, 15) ? RANDOM_PICK(&random, common)
                                                   : (Opcode)random_below(&random, OP_COUNT);
            if (!is_alu(op) || !isa_available(target, op) || !is_straight(op) ||
                !suits_registers(op))
                continue;
            add_random_inst(target, op, &random, &code);
            length++;
        }
        check_paths_agree(target, &code, random);
        text_free(&code);
    }
}

/* Carries that are read, overwritten or left, directly or across a branch. */
enum { DEAD_MASK_LINES = 17, CARRY_LINES = 9 };
static const struct {
    const char *target, *lines[DEAD_MASK_LINES];
} dead_mask_code[] = {
    {"gfx900",
     {
         "v_add_co_u32 v0, vcc, v1, v2",
         "v_add_co_u32 v1, vcc, s0, v0",
         "v_add_co_u32 v2, s[0:1], v1, v3",
         "v_sub_co_u32 v3, vcc, v1, v0",
         "v_addc_co_u32 v2, vcc, v0, v3, vcc",
         "v_addc_co_u32 v3, vcc, -1, v1, vcc",
         "v_addc_co_u32 v1, s[0:1], 0, v1, vcc",
         "v_addc_co_u32 v0, vcc, v3, v2, s[0:1]",
         "v_subb_co_u32 v1, vcc, v2, v3, vcc",
         "v_mad_u64_u32 v[2:3], s[0:1], v0, v1, v[1:2]",
         "v_cndmask_b32 v0, v1, v2, vcc",
         "v_xor_b32 v3, s1, v3",
         "s_mov_b32 vcc_lo, 5",
         "s_cmov_b64 s[0:1], 3",
         "s_cbranch_vccz 1; v_not_b32 v0, v0",
         "s_cbranch_scc1 1; s_mov_b64 vcc, 0",
         "s_movrels_b32 s2, s0; v_add_u32 v1, s2, v1",
     }},
    {"gfx1030",
     {
         "v_add_co_u32 v0, vcc_lo, v1, v2",
         "v_add_co_u32 v1, vcc_lo, s0, v0",
         "v_add_co_u32 v2, s1, v1, v3",
         "v_sub_co_u32 v3, vcc_lo, v1, v0",
         "v_add_co_ci_u32 v2, vcc_lo, v0, v3, vcc_lo",
         "v_add_co_ci_u32 v3, null, vcc_lo, v1, vcc_lo",
         "v_add_co_ci_u32 v1, null, 0, v1, vcc_lo",
         "v_add_co_ci_u32 v0, vcc_lo, v3, v2, s1",
         "v_sub_co_ci_u32 v1, vcc_lo, v2, v3, vcc_lo",
         "v_mad_u64_u32 v[2:3], s0, v0, v1, v[1:2]",
         "v_cndmask_b32 v0, v1, v2, vcc_lo",
         "v_xor3_b32 v3, s1, vcc_hi, v3",
         "s_mov_b32 vcc_hi, 5",
         "s_cmov_b32 s1, 3",
         "s_cbranch_vccz 1; v_not_b32 v0, v0",
         "s_cbranch_scc1 1; s_mov_b32 vcc_lo, 0",
         "s_movrelsd_2_b32 s2, s1; v_add_nc_u32 v1, s2, v1",
     }},
};

TEST_ROWS(dead_masks_change_no_vgpr, COUNT_OF(dead_mask_code))
{
    const char *const *lines = dead_mask_code[row].lines;
    Random random = {1};
    for (unsigned i = 0; i < 4 * SEQUENCES; i++) {
        Text code = {0};
        for (unsigned length = 0; length < 2 + i % 8; length++)
            text_printf(&code, "%s;",
                        lines[random_below(&random, i % 2 ? DEAD_MASK_LINES : CARRY_LINES)]);
        text_add(&code, "s_endpgm");
        Rig rigs[2];
        for (unsigned lean = 0; lean < 2; lean++) {
            rig_open(&rigs[lean], dead_mask_code[row].target, code.data,
                     i % 3 ? best_host_path() : HOST_BASELINE);
            randomise(rigs[lean].wave, random);
            rigs[lean].wave->scc = i / 2 % 2;
            rigs[lean].wave->unwatched = lean;
            EXPECT(rig_run(&rigs[lean]) == WAVE_ENDED, "%s did not end", code.data);
        }
        EXPECT(rigs[0].wave->steps == rigs[1].wave->steps, "%s took two routes", code.data);
        EXPECT(!memcmp(rigs[0].wave->vgpr[0].u32, rigs[1].wave->vgpr[0].u32, 4 * sizeof(Vreg)),
               "%s", code.data);
        rig_close(&rigs[0]);
        rig_close(&rigs[1]);
        text_free(&code);
    }
}
