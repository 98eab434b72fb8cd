/* Mnemonics and their suffixes, and what to say of one that the target lacks. */
#include "isa/graphics.h"
#include "isa/syntax/grammar.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { MNEMONIC_SIZE = 64 };

static const char *const suffixes[WRITTEN_FORMS] = {[FORM_PLAIN] = "_e32",
                                                    [FORM_E64] = "_e64",
                                                    [FORM_SDWA] = "_sdwa",
                                                    [FORM_DPP] = "_dpp",
                                                    [FORM_E64_DPP] = "_e64_dpp"};

/* Without its number of blocks, or the underscore before the type. */
static void plain_matrix_name(const char *name, char plain[MNEMONIC_SIZE])
{
    const char *shape_end = strchr(name, 'x');
    shape_end += strspn(shape_end, "x0123456789");
    const char *type = shape_end + (*shape_end == '_');
    size_t digits = strspn(type, "0123456789");
    type += digits && starts_with(type + digits, "b_") ? digits + strlen("b_") : 0;
    snprintf(plain, MNEMONIC_SIZE, "%.*s%s", (int)(shape_end - name), name, type);
}

/* Where matrix instructions were renamed, LLVM also takes names in the old style. */
static bool find_by_old_name(const Target *target, const char *name, Opcode *op)
{
    char wanted[MNEMONIC_SIZE], plain[MNEMONIC_SIZE];
    if (!strstr(name, "mfma") || !isa_available(target, OP_v_smfmac_f32_16x16x32_f16))
        return false;
    snprintf(wanted, sizeof wanted, "%.*s",
             (int)(strlen(name) - (ends_with(name, "bf16_1k") ? strlen("_1k") : 0)), name);
    for (*op = 0; *op < OP_COUNT; ++*op) {
        if (isa_rows[*op].variant < VARIANT_MFMA || !isa_available(target, *op))
            continue;
        plain_matrix_name(isa_rows[*op].name, plain);
        if (string_equal(plain, wanted))
            return true;
    }
    return false;
}

static bool find(const Target *target, const char *name, Opcode *op)
{
    static const Opcode carries[] = {OP_v_add_co_u32, OP_v_sub_co_u32, OP_v_subrev_co_u32};
    /* Where these are spelt _i32, LLVM also takes gfx9's names. */
    for (size_t i = 0; i < COUNT_OF(carries); i++) {
        *op = carries[i];
        if (string_equal(name, isa_rows[*op].name) && ends_with(isa_mnemonic(target, *op), "_i32"))
            return true;
    }
    if (string_equal(name, isa_rows[OP_v_dual].name))
        return false;
    if (string_equal(name, "v_accvgpr_read"))
        name = "v_accvgpr_read_b32";
    if (string_equal(name, "v_accvgpr_write"))
        name = "v_accvgpr_write_b32";
    return isa_find(target, name, op) || find_by_old_name(target, name, op);
}

static bool whole_family_has(const Target *member, const char *name)
{
    Opcode op;
    for (size_t i = 0; i < target_count(); i++)
        if (target_same_family(target_at(i), member) && !target_at(i)->generic &&
            !find(target_at(i), name, &op))
            return false;
    return true;
}

/* Whole families by their name, and otherwise the chips. */
static void list_targets_with(const char *name, Text *out)
{
    for (size_t i = 0; i < target_count(); i++) {
        const Target *chip = target_at(i);
        bool whole = whole_family_has(chip, name);
        bool listed = whole && i > 0 && target_same_family(chip, target_at(i - 1));
        Opcode op;
        if (!listed && !chip->generic && find(chip, name, &op))
            text_printf(out, "%s%s", out->length ? ", " : "",
                        whole ? chip->family->name : chip->name);
    }
}

/* What the target calls the instruction that the latest other family spells so; or NULL. */
static const char *local_spelling(const Target *target, const char *name)
{
    for (size_t i = target_count(); i--;) {
        Opcode op;
        if (find(target_at(i), name, &op) && isa_available(target, op))
            return isa_mnemonic(target, op);
    }
    return NULL;
}

static const char *nearest_spelling(const Target *target, const char *name)
{
    Suggestion suggestion = {.typed = name};
    for (Opcode op = 0; op < OP_COUNT; op++)
        if (isa_available(target, op) && isa_rows[op].name[0] == name[0])
            suggestion_offer(&suggestion, isa_mnemonic(target, op));
    return suggestion.best;
}

static bool refuse(const Target *target, Cursor *cursor, const char *at, const char *name)
{
    Problem graphics;
    if (graphics_refuses_name(target, name, &graphics))
        return cursor_fail(cursor, at, "%s", graphics.message);
    Text others = {0};
    list_targets_with(name, &others);
    const char *spelling =
        others.length ? local_spelling(target, name) : nearest_spelling(target, name);
    if (others.length && spelling)
        cursor_fail(cursor, at, "%s is called %s on %s", name, spelling, target->name);
    else if (others.length)
        cursor_fail(cursor, at, "%s has no %s; it is on %s", target->name, name,
                    text_string(&others));
    else if (spelling)
        cursor_fail(cursor, at, "unknown instruction '%s'; did you mean '%s'?", name, spelling);
    else
        cursor_fail(cursor, at, "unknown instruction '%s'", name);
    text_free(&others);
    return false;
}

static bool has_written_form(const Target *target, Opcode op, unsigned form)
{
    if (form == FORM_E64_DPP)
        return has_promoted_dpp(target, op);
    /* The hardware runs these, and so they decode, but LLVM has no text for them. */
    if (form == FORM_DPP && isa_rows[op].format == FORMAT_VOPC &&
        !target_has(target, FEATURE_DPP_COMPARES))
        return false;
    return isa_has_form(target, op, form);
}

/* The suffix that stands for a form. A row of a long format has those of a promoted one. */
static unsigned spelled_form(const Target *target, Opcode op, unsigned form)
{
    if (!format_is_in(isa_format(target, op), LONG_VECTOR_FORMATS))
        return form;
    return form == FORM_DPP ? FORM_E64_DPP : FORM_E64;
}

bool syntax_parse_mnemonic(const Target *target, Cursor *cursor, Mnemonic *mnemonic)
{
    Lexeme word = cursor_word(cursor);
    char name[MNEMONIC_SIZE] = {0};
    if (!word.length)
        return cursor_fail(cursor, word.text, "expected an instruction");
    for (size_t i = 0; i < MIN_OF(word.length, sizeof name - 1); i++)
        name[i] = (char)tolower((unsigned char)word.text[i]);
    unsigned form = WRITTEN_FORMS;
    for (unsigned each = 0; each < WRITTEN_FORMS; each++)
        form = ends_with(name, suffixes[each]) ? each : form;
    *mnemonic = (Mnemonic){.has_suffix = form < WRITTEN_FORMS};
    if (mnemonic->has_suffix)
        name[strlen(name) - strlen(suffixes[form])] = '\0';
    if (!find(target, name, &mnemonic->op))
        return refuse(target, cursor, word.text, name);

    for (unsigned each = 0; each < WRITTEN_FORMS; each++) {
        if (has_written_form(target, mnemonic->op, each) &&
            (!mnemonic->has_suffix || spelled_form(target, mnemonic->op, each) == form))
            mnemonic->forms |= 1u << each;
    }
    return mnemonic->forms || cursor_fail(cursor, word.text, "%s has no %s form on %s", name,
                                          suffixes[form], target->name);
}

void syntax_print_mnemonic(const Target *target, const Inst *inst, Text *out)
{
    const InstRow *row = isa_row(inst);
    /* LLVM leaves these without a suffix. */
    bool bare =
        !row->dst[0] || (inst->form == FORM_PLAIN && !isa_has_form(target, inst->op, FORM_E64));
    if (row->format == FORMAT_VOPC && inst->form != FORM_PLAIN)
        bare = target_has(target,
                          inst->form == FORM_SDWA ? FEATURE_SDWA_VOPC_CLAMP : FEATURE_VOP3_DPP);
    text_add(out, isa_mnemonic(target, inst->op));
    if (inst->form == FORM_DPP && is_long_form(target, inst))
        text_add(out, suffixes[FORM_E64_DPP]);
    else if (inst->form == FORM_E64 || !bare)
        text_add(out, suffixes[inst->form]);
}
