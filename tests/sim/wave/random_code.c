#include "tests/sim/wave/random_code.h"

#include "isa/effects.h"

enum { ATTEMPTS = 10000 };

static uint16_t random_code(Random *random)
{
    uint16_t vgpr = (uint16_t)(REG_VGPR + random_below(random, RANDOM_REGISTERS - 3));
    uint16_t sgpr = (uint16_t)(random_below(random, RANDOM_REGISTERS / 2) * 2);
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
void add_random_inst(const Target *target, Opcode op, Random *random, Text *code)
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

void randomise(Wave *wave, Random random)
{
    for (unsigned i = 0; i < RANDOM_REGISTERS; i++) {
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

bool same_state(const Wave *a, const Wave *b)
{
    return a->pc == b->pc && a->scc == b->scc && a->mode == b->mode && a->steps == b->steps &&
           !memcmp(a->sgpr, b->sgpr, SLOT_REGISTERS * sizeof a->sgpr[0]) &&
           !memcmp(a->vgpr[0].u32, b->vgpr[0].u32, sizeof a->vgpr);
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

bool suits_random_code(const Target *target, Opcode op)
{
    return is_alu(op) && isa_available(target, op) && is_straight(op) && suits_registers(op);
}
