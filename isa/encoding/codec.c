/* Encodes and decodes one instruction, by the layouts of the target's encoding. */
#include "isa/encoding/fields.h"
#include "isa/graphics.h"

static const Layout *layout_of(const Target *target, const Inst *inst)
{
    const Layout *layout = target_encoding(target)->layouts;
    Format format = encoding_format(target, inst);
    while (layout->format != format)
        layout++;
    return layout;
}

static unsigned bytes_before_literal(const Layout *layout, const Inst *inst)
{
    return layout->bytes + (inst->form == FORM_SDWA || inst->form == FORM_DPP ? 4 : 0);
}

unsigned isa_literal_offset(const Target *target, const Inst *inst)
{
    return bytes_before_literal(layout_of(target, inst), inst);
}

static void transfer(Codec *c, const Layout *layout, Inst *inst)
{
    layout->fields(c, inst);
    if (layout->format != FORMAT_SMEM && has_literal(c->target, inst))
        FIELD(inst->literal, 8 * bytes_before_literal(layout, inst), 32);
}

static unsigned opcode_field(Codec *c, const Layout *layout, unsigned opcode)
{
    unsigned width = layout->opcode_width, low = field(c, layout->opcode_at, width, opcode);
    return layout->opcode_top_at
               ? low | field(c, layout->opcode_top_at, 1, opcode >> width) << width
               : low;
}

unsigned isa_encode(const Target *target, const Inst *inst, uint8_t bytes[MAX_INST_BYTES])
{
    const Layout *layout = layout_of(target, inst);
    Inst copy = *inst;
    isa_complete(target, &copy);
    Codec codec = {.target = target, .dwords = {layout->match}};
    opcode_field(&codec, layout,
                 encoding_opcode(target, inst->op, is_promoted(inst) ? FORM_E64 : FORM_PLAIN));
    transfer(&codec, layout, &copy);
    for (unsigned i = 0; i < copy.size; i++)
        bytes[i] = (uint8_t)(codec.dwords[i / 4] >> i % 4 * 8);
    return copy.size;
}

/* Of the layouts that match, the one that is carved from all the others. */
static const Layout *matching_layout(const Encoding *encoding, const uint32_t *dwords)
{
    const Layout *found = NULL;
    for (size_t i = 0; i < encoding->layout_count; i++) {
        const Layout *layout = &encoding->layouts[i];
        if ((dwords[0] & layout->mask) == layout->match &&
            (layout->format != FORMAT_VOP3PX2 || takes_loaded_scales(dwords[2])) &&
            (!found || format_is_in(found->format, layout->carved_from)))
            found = layout;
    }
    return found;
}

/* SDWA and DPP are marked by a code in place of the first source. */
static void read_form_marker(Codec *c, Format format, Inst *inst)
{
    bool is_short = format_is_in(format, SHORT_VECTOR_FORMATS);
    bool may_have_dpp = is_short ? target_has(c->target, FEATURE_DPP)
                                 : format_is_in(format, LONG_VECTOR_FORMATS) &&
                                       target_has(c->target, FEATURE_VOP3_DPP);
    unsigned code = field(c, is_short ? 0 : 32, 9, 0);
    bool by_eights =
        (code == FIELD_DPP8 || code == FIELD_DPP8_FI) && target_has(c->target, FEATURE_DPP8);
    if (is_short && code == FIELD_SDWA && target_has(c->target, FEATURE_SDWA))
        inst->form = FORM_SDWA;
    if (may_have_dpp && (code == FIELD_DPP || by_eights)) {
        inst->dpp.is_long = inst->form == FORM_E64;
        inst->dpp.control = by_eights ? DPP_EIGHT : 0;
        inst->form = FORM_DPP;
    }
}

bool isa_decode_or_explain(const Target *target, const uint8_t *bytes, size_t size, Inst *inst,
                           Problem *problem)
{
    Codec codec = {.target = target, .decoding = true};
    for (unsigned i = 0; i < MIN_OF(size, MAX_INST_BYTES); i++)
        codec.dwords[i / 4] |= (uint32_t)bytes[i] << i % 4 * 8;
    if (graphics_refuses_bits(target, codec.dwords[0], problem))
        return false;
    const Layout *layout = matching_layout(target_encoding(target), codec.dwords);
    Opcode op;
    Form form;
    if (!layout ||
        !index_find_opcode(target, layout->format, opcode_field(&codec, layout, 0), &op, &form))
        return problem_set(problem, NO_OPERAND, "%s has no such opcode", target->name);
    *inst = isa_make(op, form);
    read_form_marker(&codec, layout->format, inst);
    transfer(&codec, layout, inst);
    if (codec.unknown_opcode)
        return problem_set(problem, NO_OPERAND, "%s has no such opcode", target->name);
    /* Where LLVM writes whole registers, they cannot say everything. */
    inst->names_halves = has_half_operand(target, inst) &&
                         (target_has(target, FEATURE_TRUE16_SYNTAX) ||
                          (inst->op_sel && !has_whole_register_op_sel(target, inst)));
    uint8_t size_seen = inst->size; /* gfx7 may spend a literal on an offset that needs none */
    isa_complete(target, inst);
    inst->size = MAX_OF(inst->size, size_seen);
    if (inst->size > size)
        return problem_set(problem, NO_OPERAND, "the instruction is cut short");
    if (codec.unknown_value)
        return problem_set(problem, NO_OPERAND, "operand code %u means nothing on %s",
                           codec.unknown_value, target->name);
    return isa_check(target, inst, problem);
}

bool isa_decode(const Target *target, const uint8_t *bytes, size_t size, Inst *inst)
{
    return isa_decode_or_explain(target, bytes, size, inst, NULL);
}
