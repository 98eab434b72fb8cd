/* Writes the named modifiers. */
#include "isa/syntax/modifiers.h"

static unsigned list_get(const Inst *inst, Kind kind)
{
    unsigned sources = listed_sources(inst), bits = 0;
    if (kind == KIND_OP_SEL)
        return (inst->op_sel & low_bits(sources)) | (inst->op_sel & OP_SEL_DST ? 1u << sources : 0);
    if (kind == KIND_OP_SEL_HI)
        return inst->op_sel_hi & low_bits(sources);
    for (unsigned i = 0; i < sources; i++)
        bits |= (unsigned)(kind == KIND_NEG_LO ? inst->src[i].neg : inst->src[i].neg_hi) << i;
    return bits;
}

static void print_list(const char *name, unsigned packed, unsigned width, unsigned count, Text *out)
{
    text_printf(out, " %s:[", name);
    for (unsigned i = 0; i < count; i++)
        text_printf(out, "%u%c", packed >> width * i & (unsigned)low_bits(width),
                    i + 1 < count ? ',' : ']');
}

static void print_dpp_control(const Inst *inst, const Modifier *modifier, Text *out)
{
    unsigned control = inst->dpp.control, rest = control - modifier->value;
    if (modifier->kind == KIND_QUAD_PERM && control < DPP_ROW_SHL)
        print_list(modifier->name, control, 2, 4, out);
    else if ((modifier->kind == KIND_ROW_MOVE || modifier->kind == KIND_ROW_LANE) && rest < 16)
        text_printf(out, " %s:%u", modifier->name, rest);
    else if (modifier->kind == KIND_DPP8 && !rest)
        print_list(modifier->name, inst->dpp.selects, 3, 8, out);
    else if (modifier->kind == KIND_BROADCAST && rest < 2)
        text_printf(out, " %s:%u", modifier->name, rest ? 31 : 15);
    else if (!rest)
        text_printf(out, " %s%s", modifier->name, modifier->kind == KIND_WAVE_MOVE ? ":1" : "");
}

static bool shows_op_sel(const Target *target, const Inst *inst)
{
    if (inst->op != OP_v_cndmask_b16)
        return takes_op_sel(target, inst);
    /* LLVM never lists it there, but only a VGPR can show it otherwise. */
    for (int i = 0; i < 2; i++)
        if ((inst->op_sel & half_bit(SRC(i))) && !code_is_vgpr(inst->src[i].code))
            return true;
    return !inst->names_halves;
}

static void print_modifier(const Target *target, const Inst *inst, const Modifier *modifier,
                           Text *out)
{
    static const char *const omods[] = {"", " mul:2", " mul:4", " div:2"};
    const char *name = modifier->name;
    unsigned value = ((const uint8_t *)inst)[modifier->value];
    switch (modifier->kind) {
    case KIND_MEMORY: syntax_print_memory_modifier(target, inst, modifier->value, out); break;
    case KIND_MUL: text_add(out, omods[inst->omod]); break;
    case KIND_DIV: break;
    case KIND_TRUTH_TABLE:
        if (value)
            text_printf(out, value > 10 ? " %s:0x%x" : " %s:%u", name, value);
        break;
    case KIND_MATRIX_NEG:
        if (value)
            print_list(name, value, 1, 3, out);
        break;
    case KIND_SEL: text_printf(out, " %s:%s", name, sdwa_sel_names[value]); break;
    case KIND_UNUSED: text_printf(out, " %s:%s", name, sdwa_unused_names[value]); break;
    case KIND_DPP_MASK:
        if (inst->dpp.control != DPP_EIGHT)
            text_printf(out, " %s:0x%x", name, value);
        break;
    case KIND_BYTE_SEL:
        if (inst->op_sel)
            text_printf(out, " %s:%u", name, inst->op_sel >> byte_sel_at(inst));
        break;
    case KIND_LANE_CONTROLS:
        if (inst->fetch_inactive || inst->dpp.bound_ctrl)
            print_list(name, inst->fetch_inactive | inst->dpp.bound_ctrl << 1, 1, 2, out);
        break;
    case KIND_OP_SEL:
    case KIND_OP_SEL_HI:
    case KIND_NEG_LO:
    case KIND_NEG_HI: {
        if (modifier->kind == KIND_OP_SEL && !shows_op_sel(target, inst))
            break;
        Inst plain = isa_make(inst->op, inst->form);
        /* LLVM always prints it there. */
        bool always = modifier->kind == KIND_OP_SEL_HI && isa_row(inst)->format == FORMAT_VOP3PX2;
        if (always || list_get(inst, modifier->kind) != list_get(&plain, modifier->kind))
            print_list(name, list_get(inst, modifier->kind), 1, list_length(inst), out);
        break;
    }
    default:
        if (value)
            text_printf(out, " %s", name);
        if (value && modifier->kind != KIND_FLAG)
            text_printf(out, modifier->kind == KIND_DMASK ? ":0x%x" : ":%u", value);
    }
}

void syntax_print_modifiers(const Target *target, const Inst *inst, Text *out)
{
    Places places = modifier_places(target, inst);
    for (const Modifier *m = syntax_modifiers; m->name; m++) {
        if (!(m->places & places))
            continue;
        if (is_dpp_control(m))
            print_dpp_control(inst, m, out);
        else
            print_modifier(target, inst, m, out);
    }
}
