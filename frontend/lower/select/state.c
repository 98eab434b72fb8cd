/* The intrinsics that read the wave's own registers, or round in a mode of their own. */
#include "frontend/lower/select/selector.h"

enum {
    MODE_FLOAT_BITS = 19, /* rounding, denormals, clamp, IEEE and the exception enables */
    MODE_ENVIRONMENT_BITS = 23,
    TRAPSTS_EXCEPTION_BITS = 5,
    MODE_ROUNDING_BITS = 4,
    TTMP_WAVE_ID = REG_TTMP + 8,
    WAVE_ID_SHIFT = 25,
    WAVE_ID_BITS = 5,
    ROUNDS_TO_NEAREST = 1, /* as llvm.get.rounding numbers it */
};

static Val read_field(Builder *b, unsigned id, unsigned width)
{
    return touch_hwreg(b, OP_s_getreg_b32, (Hwreg){id, 0, width}, NO_VAL);
}

static const char *metadata_string(const IrValue *value)
{
    const IrMetadata *node = value->kind == IR_VALUE_METADATA ? value->metadata : NULL;
    if (node && node->kind == IR_MD_TUPLE && node->count == 1)
        node = node->items[0];
    return node && node->kind == IR_MD_STRING ? node->text : "";
}

static Vals read_register(Selector *s, const IrInst *call)
{
    static const struct {
        const char *name;
        unsigned code, dwords;
    } registers[] = {{"exec", REG_EXEC, 2},
                     {"exec_lo", REG_EXEC, 1},
                     {"exec_hi", REG_EXEC_HI, 1},
                     {"m0", REG_M0, 1}};
    const char *name = metadata_string(call->operands[0]);
    for (size_t i = 0; i < COUNT_OF(registers); i++)
        if (string_equal(name, registers[i].name))
            return put_alu(&s->builder, registers[i].dwords == 2 ? OP_s_mov_b64 : OP_s_mov_b32,
                           physical_pair(registers[i].code), NO_PAIR, NO_PAIR)
                ->dst[0];
    return refuse(s, "reading the register '%s'", name);
}

/* Both fields of MODE are set, since generations differ in which a conversion to half obeys. */
static Vals round_element(Selector *s, const IrInst *call, const Vals *x)
{
    static const char *const modes[] = {"round.tonearest", "round.upward", "round.downward",
                                        "round.towardzero"};
    Builder *b = &s->builder;
    FloatKind from = operand_type(call, 0)->kind, to = ir_scalar(call->type)->kind;
    uint32_t mode = 0;
    while (mode < COUNT_OF(modes) && !string_equal(modes[mode], metadata_string(call->operands[1])))
        mode++;
    if (mode == COUNT_OF(modes) || to == IR_TYPE_BFLOAT || to >= from)
        return (Vals){0};
    Hwreg rounding = {HWREG_MODE, 0, MODE_ROUNDING_BITS};
    bool was_pinned = b->pinned;
    touch_hwreg(b, OP_s_setreg_imm32_b32, rounding, constant(mode << 2 | mode));
    b->pinned = true;
    Pair result = float_convert(b, from, to, pair_of(x[0]));
    b->pinned = was_pinned;
    touch_hwreg(b, OP_s_setreg_imm32_b32, rounding, constant(0));
    return vals_of(s->machine, result);
}

bool select_state_intrinsic(Selector *s, const IrInst *call, Vals *result)
{
    Builder *b = &s->builder;
    bool is_callee = s->machine->role == ROLE_CALLEE;
    switch (ir_intrinsic_of(call)) {
    case IN_GET_FPMODE: *result = one_part(s, read_field(b, HWREG_MODE, MODE_FLOAT_BITS)); break;
    case IN_GET_FPENV:
        *result = one_part(s, read_field(b, HWREG_MODE, MODE_ENVIRONMENT_BITS));
        *result = concatenate(s, *result,
                              one_part(s, read_field(b, HWREG_TRAPSTS, TRAPSTS_EXCEPTION_BITS)));
        break;
    /* Whatever would change it is refused. */
    case IN_GET_ROUNDING: *result = one_part(s, constant(ROUNDS_TO_NEAREST)); break;
    case IN_FPTRUNC_ROUND: *result = select_elementwise(s, call, round_element); break;
    case IN_READ_REGISTER: *result = read_register(s, call); break;
    case IN_AMDGCN_WAVE_ID:
        if (!target_has(b->target, FEATURE_GROUP_IDS_IN_TTMPS))
            return false;
        *result =
            one_part(s, word_field(b, alu(b, OP_s_mov_b32, physical(TTMP_WAVE_ID), NO_VAL, NO_VAL),
                                   WAVE_ID_SHIFT, WAVE_ID_BITS, false));
        break;
    case IN_RETURNADDRESS:
        *result = is_callee && !immediate_argument(s, call, 0) ? s->return_address
                                                               : int_constant(b, 0, 2);
        break;
    case IN_STACKSAVE: *result = one_part(s, stack_top(s)); break;
    case IN_STACKRESTORE:
        set_stack_top(s, value_of(s, call->operands[0]).at[0]);
        *result = (Vals){0};
        break;
    case IN_FRAMEADDRESS:
        *result = one_part(s, immediate_argument(s, call, 0) ? constant(0) : frame_bottom(s));
        break;
    /* No lane is a helper, and none is killed. */
    case IN_AMDGCN_PS_LIVE:
    case IN_AMDGCN_LIVE_MASK: *result = one_part(s, constant(1)); break;
    default: return false;
    }
    return true;
}
