/* Places one instruction, with its fixup and its lines. */
#include "isa/asm/assembler.h"
#include "isa/syntax/parse.h"

#include <string.h>
#include <strings.h>

typedef struct {
    Value value;
    Lexeme text;
} Symbolic;

static bool read_expression(void *self, Cursor *cursor, bool primary, ExprValue *result)
{
    Assembler *as = self;
    cursor_peek(cursor);
    const char *start = cursor->at;
    Value value;
    if (!asm_parse_value(as, cursor, primary, &value))
        return false;
    if (value.pending)
        value_refresh(as, &value);
    *result = (ExprValue){.number = value.number};
    if (value_is_constant(&value))
        return true;
    Symbolic *symbolic = ARENA_NEW(&as->arena, Symbolic, 1);
    *symbolic = (Symbolic){value, {start, (size_t)(cursor->at - start)}};
    while (strchr(" \t", start[symbolic->text.length - 1]))
        symbolic->text.length--;
    *result = (ExprValue){.symbolic = symbolic};
    return true;
}

static void count_registers(Assembler *as, const Operand *operands, size_t count)
{
    for (const Operand *operand = operands; operand < operands + count; operand++) {
        bool vector = code_is_vgpr(operand->code);
        if (!operand->dwords || code_is_agpr(operand->code) ||
            (!vector && operand->code >= target_sgprs(&as->object->target)))
            continue;
        int64_t next = operand->code - (vector ? REG_VGPR : 0) + operand->dwords;
        for (int per_kernel = 0; per_kernel < 2; per_kernel++) {
            Value *counter = &as->next_free[per_kernel][vector]->value;
            if (value_is_constant(counter))
                counter->number = MAX_OF(counter->number, next);
        }
    }
}

void asm_mark_line(Assembler *as, uint64_t offset, const char *start)
{
    Loc loc = asm_loc(as, start);
    LineRow row = {as->section.current, offset, as->line.file, as->line.number,
                   loc.offset - loc.file->line_starts[as->line.number - 1] + 1};
    VEC_PUSH(&as->object->assembly_lines.rows, row);
}

static void add_lines(Assembler *as, uint64_t offset, const char *start)
{
    asm_mark_line(as, offset, start);
    if (as->has_source_line) {
        as->next_source_line.section = as->section.current;
        as->next_source_line.offset = offset;
        VEC_PUSH(&as->object->source_lines.rows, as->next_source_line);
        as->has_source_line = false;
    }
}

/* Bytes that await a fixup show as A, as with llvm-mc. */
static void show_encoding(Assembler *as, const ParsedInst *parsed, const uint8_t *bytes,
                          const Patch *patch, unsigned patch_start)
{
    enum { COMMENT_COLUMN = 32 };
    Text *out = as->options->encodings;
    text_add_char(out, '\t');
    size_t start = out->length;
    const Symbolic *symbolic = parsed->symbolic;
    if (parsed->fixup == FIXUP_NONE)
        isa_print(&as->object->target, &parsed->inst, out);
    else
        isa_print_symbolic(&as->object->target, &parsed->inst,
                           arena_substring(&as->arena, symbolic->text.text, symbolic->text.length),
                           out);
    text_add_repeated(out, ' ', COMMENT_COLUMN - MIN_OF(out->length - start, COMMENT_COLUMN - 1));
    text_add(out, "; encoding: [");
    for (unsigned i = 0; i < parsed->inst.size; i++) {
        if (i - patch_start < patch->size)
            text_add_char(out, 'A');
        else
            text_printf(out, "0x%02x", bytes[i]);
        text_add(out, i + 1 < parsed->inst.size ? "," : "]\n");
    }
}

/* AMD's disassembler has a syntax of its own, and ACO prints prose where LLVM cannot decode. */
static bool take_from_bytes(Assembler *as, Cursor *cursor, const char *start, ParsedInst *parsed)
{
    const Target *target = &as->object->target;
    size_t size = as->line.word_count * sizeof(uint32_t), length = strcspn(start, " \t");
    *parsed = (ParsedInst){0};
    if (as->object->listing.origin != LISTING_SHADER || !size ||
        !isa_decode(target, (const uint8_t *)as->line.words, size, &parsed->inst) ||
        parsed->inst.size != size)
        return false;
    Text decoded = {0};
    isa_print(target, &parsed->inst, &decoded);
    bool agrees = !strncasecmp(decoded.data, start, length) || strstr(start, " + clamp");
    text_free(&decoded);
    if (agrees) {
        as->object->listing.taken_from_bytes++;
        *cursor = (Cursor){.at = cursor->end, .end = cursor->end};
    }
    return agrees;
}

bool assemble_instruction(Assembler *as, Cursor *cursor)
{
    const char *start = cursor->at;
    const Target *target = &as->object->target;
    Syntax syntax = {.target = target,
                     .expression = read_expression,
                     .self = as,
                     .takes_wide_matrices = !as->options->strict,
                     .halves_only_by_default = as->options->strict && !as->waves.may_differ};
    ParsedInst parsed;
    if (!asm_parse_instruction(as, &syntax, cursor, &parsed) &&
        !take_from_bytes(as, cursor, start, &parsed)) {
        as->object->listing.refused++;
        return false;
    }
    if (parsed.warning && as->warnings++ < LIMIT_WARNINGS)
        diag_warning(as->diag, asm_loc(as, parsed.warning_at), "%s", parsed.warning);
    Section *section = current_section(as);
    if (section->type == SHT_NOBITS)
        return cursor_fail(cursor, start, "section %s cannot hold instructions", section->name);
    uint8_t bytes[MAX_INST_BYTES];
    unsigned size = isa_encode(target, &parsed.inst, bytes);
    if (as->line.word_count && parsed.fixup == FIXUP_NONE) {
        as->object->listing.with_bytes++;
        as->object->listing.unlike_bytes += load_le(bytes, sizeof(uint32_t)) != as->line.words[0];
    }
    uint64_t offset = section->size;
    if (!asm_emit_bytes(as, cursor, bytes, size))
        return false;
    section->alignment = MAX_OF(section->alignment, 4);
    as->has_instructions = true;
    add_lines(as, offset, start);
    count_registers(as, parsed.inst.dst, MAX_DSTS);
    count_registers(as, parsed.inst.src, MAX_SRCS);

    Patch patch = {0};
    bool is_literal = parsed.fixup == FIXUP_LITERAL;
    unsigned patch_start = is_literal ? isa_literal_offset(&as->object->target, &parsed.inst) : 0;
    if (parsed.fixup != FIXUP_NONE) {
        patch = (Patch){.kind = is_literal ? PATCH_LITERAL : PATCH_BRANCH,
                        .section = as->section.current,
                        .offset = offset + patch_start,
                        .size = is_literal ? 4 : 2,
                        .value = ((const Symbolic *)parsed.symbolic)->value,
                        .loc = asm_loc(as, parsed.symbolic_at)};
        VEC_PUSH(&as->patches, patch);
    }
    if (as->options->encodings)
        show_encoding(as, &parsed, bytes, &patch, patch_start);
    return true;
}
