/*
 * A kernel's descriptor follows its code, but how its masks are written depends on the wave size.
 * The bytes do not. So an instruction is taken in whichever size it fits, and at the end those that
 * fit only one are held against the size of their function.
 */
#include "isa/object/wave_size.h"

#include "isa/asm/assembler.h"
#include "isa/effects.h"

void asm_start_waves(Assembler *as, LineList lines)
{
    /* As in llvm-mc, the lines of a bare listing are all for one size. */
    as->waves.may_differ = !as->options->strict && !as->options->wave_lanes;
    for (size_t i = 0; i < lines.count && !as->waves.may_differ; i++) {
        Cursor cursor = line_cursor(&lines.items[i]);
        if (cursor_peek(&cursor) != '.')
            continue;
        Lexeme word = cursor_word(&cursor);
        as->waves.may_differ = word_is(word, ".amdhsa_kernel") || word_is(word, ".type") ||
                               word_is(word, ".amd_kernel_code_t") || word_is(word, ".include");
    }
}

unsigned asm_default_lanes(const Assembler *as)
{
    const AssemblyOptions *options = as->options;
    if (options->wave_lanes)
        return options->wave_lanes;
    if (as->pasted_lanes && target_has_wave(&as->object->target, as->pasted_lanes))
        return as->pasted_lanes;
    return options->target ? target_wave_lanes(options->target)
                           : as->object->target.family->wave_lanes;
}

void asm_add_wave_clue(Assembler *as, CodeSpan clue, Loc loc)
{
    VEC_PUSH(&as->waves.clues, clue);
    VEC_PUSH(&as->waves.locs, loc);
}

static bool parses_in(unsigned lanes, Syntax syntax, Cursor *cursor, ParsedInst *parsed)
{
    Target target = target_with_wave(syntax.target, lanes);
    syntax.target = &target;
    return isa_parse(&syntax, cursor, parsed);
}

bool asm_parse_instruction(Assembler *as, const Syntax *syntax, Cursor *cursor, ParsedInst *parsed)
{
    Target *target = &as->object->target;
    if (!target_has(target, FEATURE_WAVE32))
        return isa_parse(syntax, cursor, parsed);
    if (!as->waves.lanes)
        as->waves.lanes = asm_default_lanes(as);
    unsigned lanes = as->waves.lanes, other = other_wave_size(lanes);
    *target = target_with_wave(target, lanes);
    const char *start = cursor->at;
    Cursor again = *cursor;
    ParsedInst twin;
    bool fits = isa_parse(syntax, cursor, parsed);
    if (fits && (!as->waves.may_differ || isa_unit(&parsed->inst) == UNIT_SALU))
        return true;
    if (fits == parses_in(other, *syntax, &again, &twin))
        return fits;
    if (!fits) {
        *cursor = again;
        if (!as->waves.may_differ)
            return cursor_fail(cursor, start,
                               "this is for waves of %u lanes, and needs --wave %u; these have %u",
                               other, other, lanes);
        *parsed = twin;
        as->waves.lanes = other;
        *target = target_with_wave(target, other);
    }
    asm_add_wave_clue(as,
                      (CodeSpan){as->section.current, current_section(as)->size,
                                 (uint8_t)as->waves.lanes, WAVE_FROM_SYNTAX},
                      asm_loc(as, start));
    return true;
}

/* One error is enough for a function. */
static void check_clues(Assembler *as)
{
    const CodeSpan *span = NULL;
    size_t first = 0;
    bool reported = false;
    for (size_t i = 0; i < as->waves.clues.count; i++) {
        const CodeSpan *clue = &as->waves.clues.items[i];
        const CodeSpan *own = object_wave_span(as->object, clue->section, clue->offset);
        if (own != span) {
            span = own;
            first = i;
            reported = false;
        }
        if (!span || reported || clue->basis != WAVE_FROM_SYNTAX || clue->lanes == span->lanes)
            continue;
        reported = true;
        diag_error(as->diag, as->waves.locs.items[i], "this is for waves of %u lanes, but %s %u",
                   clue->lanes,
                   span->basis == WAVE_STATED ? "the kernel's descriptor says"
                                              : "an earlier instruction is for",
                   span->lanes);
        if (span->basis != WAVE_STATED)
            diag_note(as->diag, as->waves.locs.items[first], "that instruction is here");
    }
}

void finish_waves(Assembler *as)
{
    Object *object = as->object;
    if (!target_choose_wave(&object->target, asm_default_lanes(as), as->diag))
        return;
    object_settle_waves(object, as->waves.clues.items, as->waves.clues.count,
                        as->options->wave_lanes || as->pasted_lanes ? asm_default_lanes(as) : 0);
    check_clues(as);
}
