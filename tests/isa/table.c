#include "isa/table.h"
#include "core/random.h"
#include "isa/encoding/fields.h"
#include "tests/isa/one_instruction.h"

static const char *const chips[] = {"gfx600",  "gfx700",  "gfx803",  "gfx810",  "gfx900",
                                    "gfx906",  "gfx908",  "gfx90a",  "gfx942",  "gfx950",
                                    "gfx1010", "gfx1030", "gfx1100", "gfx1150", "gfx1200"};

/* Every other one has waves of 64, if it has a choice. */
static Target chip_at(int row)
{
    const Target *target = target_by_name(chips[row]);
    return row % 2 ? target_with_wave(target, 64) : *target;
}

TEST_ROWS(no_two_rows_share_an_opcode_or_a_name, target_count())
{
    const Target *target = target_at((size_t)row);
    for (Opcode op = 0; op < OP_COUNT; op++)
        for (Form form = FORM_PLAIN; form <= FORM_E64; form++) {
            if (!isa_has_form(target, op, form))
                continue;
            Inst inst = isa_make(op, form);
            Opcode by_field = OP_COUNT, by_name = OP_COUNT;
            Form found;
            index_find_opcode(target, encoding_format(target, &inst),
                              encoding_opcode(target, op, form), &by_field, &found);
            isa_find(target, isa_mnemonic(target, op), &by_name);
            EXPECT(by_field == op && by_name == op && found == form, "%s is hidden",
                   isa_rows[op].name);
        }
}

static bool layouts_overlap(const Layout *a, const Layout *b)
{
    return !((a->match ^ b->match) & a->mask & b->mask);
}

TEST_ROWS(layouts_overlap_only_where_they_say_so, target_count())
{
    const Encoding *encoding = target_encoding(target_at((size_t)row));
    const Layout *end = encoding->layouts + encoding->layout_count;
    for (const Layout *a = encoding->layouts; a < end; a++)
        for (const Layout *b = encoding->layouts; b < end; b++) {
            bool carved = format_is_in(b->format, a->carved_from);
            bool narrower = a->mask != b->mask && (a->mask & b->mask) == b->mask;
            EXPECT(!carved || (layouts_overlap(a, b) && narrower), "%#x is no part of %#x",
                   a->match, b->match);
            EXPECT(a == b || !layouts_overlap(a, b) || carved ||
                       format_is_in(a->format, b->carved_from),
                   "%#x and %#x overlap", a->match, b->match);
        }
}

TEST(every_row_is_in_an_opcode_map_in_its_own_format_or_vop3)
{
    for (Opcode op = 0; op < OP_COUNT; op++) {
        bool found = false;
        for (size_t i = 0; i < target_count(); i++) {
            Format format = isa_format(target_at(i), op);
            found |= isa_available(target_at(i), op);
            EXPECT(format == isa_rows[op].format || format == FORMAT_VOP3, "%s", isa_rows[op].name);
        }
        EXPECT(found, "no chip has %s", isa_rows[op].name);
    }
}

TEST_ROWS(operand_codes_and_field_values_pair_off, target_count())
{
    Codec codec = {.target = target_at((size_t)row)};
    for (uint32_t value = 0; value < 512; value++) {
        codec.unknown_value = 0;
        unsigned code = operand_code(&codec, value);
        EXPECT(codec.unknown_value || operand_value(&codec, code) == value, "%u", value);
    }
    for (unsigned code = 0; code < REG_CODE_COUNT; code++) {
        Inst inst = isa_make(OP_v_mov_b32, FORM_PLAIN);
        inst.dst[0].code = REG_VGPR;
        inst.src[0].code = (uint16_t)code;
        EXPECT(!isa_check(codec.target, &inst, NULL) ||
                   operand_code(&codec, operand_value(&codec, code)) == code,
               "%u has no value", code);
    }
}

static void expect_round_trip(const Target *target, const Inst *inst)
{
    Text text = {0}, again = {0};
    uint8_t bytes[MAX_INST_BYTES];
    Inst decoded;
    isa_print(target, inst, &text);
    Inst parsed = instruction(target, text.data);
    EXPECT(same_encoding(target, &parsed, inst), "%s changes", text.data);
    EXPECT(isa_decode(target, bytes, isa_encode(target, inst, bytes), &decoded), "%s", text.data);
    isa_print(target, &decoded, &again);
    EXPECT(string_equal(text.data, again.data), "%s became %s", text.data, again.data);
    text_free(&text);
    text_free(&again);
}

static Inst with_legal_operands(const Target *target, Opcode op, Form form)
{
    Inst inst = isa_make(op, form);
    /* Halves must stay below v128, and a pair's registers in different banks. */
    int spacing = target_has(target, FEATURE_TRUE16) ? 17 : 32;
    for (int i = 0; i < MAX_OPERANDS; i++) {
        Operand *operand = operand_at(&inst, i);
        unsigned accepts = isa_accepts(target, &inst, i);
        if (!operand->dwords || operand->type == TYPE_MASK || accepts == ACCEPTS_LITERAL)
            continue;
        operand->code = accepts & ACCEPTS_VGPR   ? (uint16_t)(REG_VGPR + spacing * i)
                        : accepts & ACCEPTS_AGPR ? (uint16_t)(REG_AGPR + 32 * i)
                        : accepts & ACCEPTS_INLINE && !(accepts & ACCEPTS_SGPR) ? CODE_INT_ZERO
                                                                                : 16;
    }
    inst.dpp.control = form == FORM_DPP && has_wide_operand(isa_row(&inst)) ? DPP_ROW_NEWBCAST : 0;
    inst.dmask = op == OP_exp ? 0xf : isa_row(&inst)->format == FORMAT_MIMG;
    if (isa_row(&inst)->variant == VARIANT_BARRIER)
        inst.src[0].code = REG_M0;
    if (isa_row(&inst)->format == FORMAT_SOPK && isa_row(&inst)->immediate == IMM_HEX)
        inst.src[0].code = REG_NULL;
    inst.names_halves =
        target_has(target, FEATURE_TRUE16_SYNTAX) && has_half_operand(target, &inst);
    if (op == OP_v_movreld_b32)
        inst.src[0].code = REG_VGPR;
    isa_complete(target, &inst);
    return inst;
}

/* What decodes but has no spelling: LLVM's syntax cannot say these. */
static bool is_unspeakable(const Target *target, const Inst *inst)
{
    bool half_pair = inst->compr && (inst->dmask ^ inst->dmask >> 1) & 5;
    bool reserved_target =
        inst->op == OP_exp && inst->imm > 9 && inst->imm < 32 && inst->imm / 4 != 3;
    bool dpp_compare = inst->form == FORM_DPP && isa_row(inst)->format == FORMAT_VOPC;
    if ((dpp_compare && !target_has(target, FEATURE_DPP_COMPARES)) ||
        (inst->op == OP_v_dual && !check_dual_banks(target, inst, false, NULL)))
        return true;
    return (inst->op == OP_v_nop && inst->form == FORM_SDWA) || half_pair || reserved_target ||
           (isa_row(inst)->immediate == IMM_GPR_IDX && inst->imm > 15);
}

TEST_ROWS(every_form_of_every_row_survives_text_and_bytes, COUNT_OF(chips))
{
    const Target chip = chip_at(row), *target = &chip;
    for (Opcode op = 0; op < OP_COUNT; op++)
        for (Form form = FORM_PLAIN; form < FORM_COUNT; form++) {
            if (!isa_has_form(target, op, form) ||
                (op == OP_v_dual && target_wave_lanes(target) == 64))
                continue;
            Inst inst = with_legal_operands(target, op, form);
            Problem problem;
            EXPECT(isa_check(target, &inst, &problem), "%s: %s", isa_rows[op].name,
                   problem.message);
            if (!is_unspeakable(target, &inst))
                expect_round_trip(target, &inst);
            inst.dpp.is_long = form == FORM_DPP && has_promoted_dpp(target, op);
            if (inst.dpp.is_long)
                expect_round_trip(target, &inst);
        }
}

TEST_ROWS(whatever_decodes_survives_text_and_bytes, COUNT_OF(chips))
{
    const Target chip = chip_at(row), *target = &chip;
    Random random = {(uint64_t)row};
    static const uint8_t markers[] = {FIELD_SDWA, FIELD_DPP, FIELD_DPP8, FIELD_DPP8_FI};
    unsigned decoded = 0;
    for (unsigned trial = 0; trial < 30000; trial++) {
        uint8_t bytes[MAX_INST_BYTES];
        for (unsigned i = 0; i < sizeof bytes; i++)
            bytes[i] = i == 3 || random_below(&random, 3) ? (uint8_t)random_below(&random, 256) : 0;
        bytes[3] |= trial % 4 ? 0x80 : 0;
        if (trial % 8 < 2)
            bytes[trial % 8 * 4] = markers[random_below(&random, COUNT_OF(markers))];
        Inst inst;
        if (isa_decode(target, bytes, sizeof bytes, &inst) && !is_unspeakable(target, &inst)) {
            expect_round_trip(target, &inst);
            decoded++;
        }
    }
    ck_assert_uint_gt(decoded, 5000);
}

static const Opcode swaps[][2] = {
    {OP_v_add_f32, OP_v_add_f32},         {OP_v_sub_co_u32, OP_v_subrev_co_u32},
    {OP_v_cmp_lt_i32, OP_v_cmp_gt_i32},   {OP_v_cmp_ne_u32, OP_v_cmp_ne_u32},
    {OP_v_cmp_nge_f32, OP_v_cmp_nle_f32}, {OP_v_cmp_u_f64, OP_v_cmp_u_f64},
    {OP_v_lshlrev_b32, OP_COUNT},         {OP_v_cmp_class_f32, OP_COUNT},
    {OP_v_madmk_f32, OP_COUNT},           {OP_v_cndmask_b32, OP_COUNT},
};

TEST_ROWS(exchanging_sources_finds_the_mirror_image, COUNT_OF(swaps))
{
    Opcode swapped;
    bool found = isa_swapped(target_by_name("gfx900"), swaps[row][0], &swapped);
    ck_assert_int_eq(found ? swapped : OP_COUNT, swaps[row][1]);
}
