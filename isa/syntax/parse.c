/* Tries each reading that a mnemonic allows, shortest first, and keeps the most telling error. */
#include "isa/syntax/memory.h"

/* A way to read the operands. A short reading leaves out VCC, or a result that is not returned. */
typedef struct {
    unsigned form; /* a Form, or FORM_E64_DPP */
    bool is_short;
} Reading;

static bool has_short_reading(const Target *target, Opcode op, unsigned form)
{
    const InstRow *row = &isa_rows[op];
    Format format = isa_format(target, op);
    /* v_add_u32 or v_add_i32 with three operands is gfx9 code, which expects VCC to be kept. */
    if (!target_has(target, FEATURE_ADD_NO_CARRY) && row->dst[1] && !row->src[2])
        return false;
    /* Where VCC has two spellings, it may be left out of SDWA and DPP too. */
    bool has_short_variants = target_has(target, FEATURE_WAVE32);
    if (format == FORMAT_VOPC || format == FORMAT_VOP2)
        return (form == FORM_PLAIN ||
                (has_short_variants && form != FORM_E64 && form != FORM_E64_DPP)) &&
               (row->dst[0] == TYPE_MASK || row->dst[1] || row->src[2] == TYPE_MASK);
    return result_may_be_left_out(op);
}

static bool parse_item(Parser *p, int item)
{
    bool typed_buffer = isa_row(p->inst)->format == FORMAT_MTBUF;
    if (typed_buffer && item == SRC(SRC_OFFSET) && !syntax_parse_split_buffer_format(p))
        return false;
    bool at_end = !cursor_peek(p->cursor);
    p->item_at[item] = p->cursor->at;
    if (item == ITEM_SCALAR_OFFSET)
        return syntax_parse_scalar_offset(p);
    if (at_end)
        return isa_row(p->inst)->immediate == IMM_OPTIONAL ||
               cursor_fail(p->cursor, p->cursor->at, "too few operands for %s",
                           isa_mnemonic(p->target, p->inst->op));
    if (item == ITEM_IMMEDIATE)
        return syntax_parse_immediate(p);
    if (!may_be_off(p->inst, item) || !cursor_accept_word(p->cursor, "off"))
        return syntax_parse_operand(p, item);
    *operand_at(p->inst, item) = (Operand){0};
    return true;
}

static bool parse_items(Parser *p, Reading reading)
{
    Inst *inst = p->inst;
    if (reading.is_short && !format_is_vector_alu(isa_row(inst)->format))
        inst->dst[0] = (Operand){0};
    ItemOrder order = item_order(p->target, inst);
    for (unsigned i = 0; i < order.count; i++) {
        int item = order.items[i];
        if (reading.is_short && item < MAX_OPERANDS && isa_operand(inst, item)->type == TYPE_MASK)
            continue;
        if (!parse_item(p, item))
            return false;
        if (i + 1 < order.count)
            cursor_accept(p->cursor, ',');
    }
    return syntax_parse_modifiers(p) && syntax_settle_halves(p);
}

static bool refuse_width(Parser *p, int index, unsigned written, unsigned needed)
{
    const char *name = isa_mnemonic(p->target, p->inst->op);
    const char *at = p->item_at[index] ? p->item_at[index] : p->modifiers_at;
    explain_memory_width(p, at, index, written && needed);
    return cursor_fail(p->cursor, at, "%s needs %u register%s here, not %u", name, needed,
                       plural(needed), written);
}

/* Completes the instruction, and compares the widths that were written with those that it needs. */
static bool check_widths(Parser *p)
{
    Inst *inst = p->inst, written = *inst, blank = isa_make(inst->op, inst->form);
    Format format = isa_row(inst)->format;
    for (int i = 0; i < MAX_OPERANDS; i++)
        if (isa_operand(inst, i)->dwords)
            operand_at(inst, i)->dwords = isa_operand(&blank, i)->dwords;
    isa_complete(p->target, inst);
    if (format == FORMAT_MIMG && is_image_address(inst, written.src[SRC_ADDRESS].dwords))
        written.src[SRC_ADDRESS].dwords = inst->src[SRC_ADDRESS].dwords;
    Variant variant = isa_row(inst)->variant;
    bool has_formats = variant == VARIANT_MFMA_F8F6F4 || variant == VARIANT_MFMA_SCALE;
    for (unsigned i = 0; i < 2 && has_formats && p->syntax->takes_wide_matrices; i++)
        if (written.src[i].dwords <= blank.src[i].dwords)
            written.src[i].dwords = MIN_OF(written.src[i].dwords, inst->src[i].dwords);
    for (int i = 0; i < MAX_OPERANDS; i++) {
        const Operand *operand = isa_operand(&written, i);
        unsigned needed = isa_operand(inst, i)->dwords;
        bool derived =
            i == DST(0) && isa_is(inst, STORES) && !format_is_flat(format) && format != FORMAT_DS;
        if (!derived && operand->dwords != needed)
            return refuse_width(p, i, operand->dwords, needed);
    }
    return true;
}

bool syntax_parse_dual_operands(Parser *p)
{
    set_target_widths(p->target, p->inst);
    return parse_items(p, (Reading){FORM_PLAIN, true}) && check_widths(p);
}

static void derive_export_mask(Inst *inst)
{
    for (unsigned i = 0; i < EXPORT_SOURCES; i++) {
        if (inst->compr)
            inst->src[i] = inst->src[i / 2 * 2];
        inst->dmask |= (uint8_t)((inst->src[i].dwords != 0) << i);
    }
}

static bool check(Parser *p)
{
    Problem problem;
    if (p->inst->op == OP_exp)
        derive_export_mask(p->inst);
    if (p->inst->form == FORM_DPP && !p->names_form)
        return cursor_fail(p->cursor, p->cursor->end, "expected a DPP control, such as row_shr:1");
    if (!check_widths(p))
        return false;
    if (isa_check(p->target, p->inst, &problem))
        return true;
    const char *at = problem.operand == NO_OPERAND ? NULL : p->item_at[problem.operand];
    if (!at)
        at = p->item_at[ITEM_SCALAR_OFFSET] ? p->item_at[ITEM_SCALAR_OFFSET] : p->modifiers_at;
    return cursor_fail(p->cursor, at, "%s", problem.message);
}

enum { SUCCESS = -1 };

/* Returns SUCCESS, or how much the error has to tell: the further the reading got, the more. */
static ptrdiff_t try_reading(const Syntax *syntax, Cursor *cursor, const char *start,
                             const Mnemonic *mnemonic, Reading reading, ParsedInst *parsed)
{
    Form form = reading.form == FORM_E64_DPP ? FORM_DPP : reading.form;
    *parsed = (ParsedInst){.inst = isa_make(mnemonic->op, form)};
    parsed->inst.dpp.is_long = reading.form == FORM_E64_DPP;
    set_target_widths(syntax->target, &parsed->inst);
    Parser p = {.syntax = syntax,
                .target = syntax->target,
                .cursor = cursor,
                .parsed = parsed,
                .inst = &parsed->inst,
                .modifiers_at = start};
    bool read = parse_items(&p, reading);
    if ((form == FORM_SDWA || form == FORM_DPP) && !mnemonic->has_suffix && !p.names_form)
        return read ? 0 : 2 * (cursor->error_at - start) - 1;
    if (!read)
        return 2 * (cursor->error_at - start) - reading.is_short;
    return check(&p) ? SUCCESS : 2 * (cursor->end - start + 1) - reading.is_short;
}

/* The cursor is after the mnemonic, which begins at `start`. */
static bool try_readings(const Syntax *syntax, Cursor *cursor, const char *start,
                         const Mnemonic *mnemonic, ParsedInst *parsed)
{
    const char *operands = cursor->at;
    ptrdiff_t best = 0;
    FOR_EACH_BIT(form, mnemonic->forms)
        for (int is_short = 0; is_short <= has_short_reading(syntax->target, mnemonic->op, form);
             is_short++) {
            Cursor attempt = {.at = operands, .end = cursor->end};
            ptrdiff_t rank =
                try_reading(syntax, &attempt, start, mnemonic, (Reading){form, is_short}, parsed);
            if (rank == SUCCESS || rank >= best)
                *cursor = attempt;
            if (rank == SUCCESS)
                return true;
            best = MAX_OF(best, rank);
        }
    return false;
}

/* Some names changed their meaning. If the line suits another meaning, that is the better error. */
static void explain_other_meaning(const Syntax *syntax, Cursor *cursor, const char *start,
                                  Opcode op)
{
    const Target *target = syntax->target;
    const char *name = isa_mnemonic(target, op);
    for (size_t i = 0; i < target_count(); i++) {
        Syntax other = *syntax;
        other.target = target_at(i);
        Cursor attempt = {.at = start, .end = cursor->end};
        Mnemonic mnemonic;
        ParsedInst parsed;
        Opcode meant;
        if (!isa_find(other.target, name, &meant) || meant == op ||
            !syntax_parse_mnemonic(other.target, &attempt, &mnemonic) ||
            !try_readings(&other, &attempt, start, &mnemonic, &parsed))
            continue;
        cursor->error_at = NULL;
        if (isa_available(target, meant))
            cursor_fail(cursor, start, "these operands are for %s's %s, which is called %s on %s",
                        other.target->family->name, name, isa_mnemonic(target, meant),
                        target->name);
        else
            cursor_fail(cursor, start, "these operands are for %s's %s; on %s that name means %s",
                        other.target->family->name, name, target->name, isa_rows[op].name);
        return;
    }
}

bool isa_parse(const Syntax *syntax, Cursor *cursor, ParsedInst *parsed)
{
    Mnemonic mnemonic;
    cursor_peek(cursor);
    const char *start = cursor->at;
    if (syntax_is_dual(cursor))
        return syntax_parse_dual(syntax, cursor, parsed);
    if (!syntax_parse_mnemonic(syntax->target, cursor, &mnemonic))
        return false;
    if (try_readings(syntax, cursor, start, &mnemonic, parsed))
        return true;
    explain_other_meaning(syntax, cursor, start, mnemonic.op);
    return false;
}
