/* Reads statements one by one, and hands each to the part that knows it. */
#include "isa/asm/assembler.h"
#include "isa/asm/chip.h"
#include "isa/object/elf.h"

#include <ctype.h>
#include <string.h>

enum { MOST_LINES_FOR_OTHER_CHIPS = 200000 };

static const Directive *const directive_tables[] = {
    condition_directives, macro_directives,   input_directives,
    symbol_directives,    section_directives, data_directives,
    kernel_directives,    target_directives,  debug_directives,
};

static const Directive *find_directive(const Assembler *as, Lexeme name)
{
    char lower[40];
    if (!name.length || name.text[0] != '.' || name.length >= sizeof lower)
        return NULL;
    for (size_t i = 0; i < name.length; i++)
        lower[i] = (char)tolower((unsigned char)name.text[i]);
    lower[name.length] = 0;
    return name_map_get(&as->directives, lower,
                        starts_with(lower, ".cfi_") ? strlen(".cfi_") : name.length);
}

static bool is_conditional(const Directive *directive)
{
    for (const Directive *row = condition_directives; row->name; row++)
        if (row == directive)
            return true;
    return false;
}

/* LLVM takes these, so a compiler that writes one is not at fault. */
static bool is_only_llvms(const char *directive)
{
    static const char *const names[] = {
        ".base64",     ".cv_file",   ".cv_loc",    ".dc",          ".dcb",
        ".ds",         ".line",      ".loc_label", ".lto_discard", ".lto_set_conditional",
        ".macros_off", ".macros_on", ".memtag",    ".octa",        ".pseudoprobe",
        ".subsection", ".symver",    ".tbss",      ".tdata",       ".version",
        ".weakref"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (string_equal(directive, names[i]))
            return true;
    return starts_with(directive, ".dcb.") || starts_with(directive, ".ds.");
}

static bool unknown_directive(Assembler *as, Cursor *cursor, Lexeme name)
{
    Suggestion suggestion = {.typed = arena_substring(&as->arena, name.text, name.length)};
    if (is_only_llvms(suggestion.typed))
        return cursor_fail(cursor, name.text, "the directive %s is not supported",
                           suggestion.typed);
    if (starts_with(suggestion.typed, ".end_"))
        return cursor_fail(cursor, name.text, "%s ends no block", suggestion.typed);
    for (size_t i = 0; i < COUNT_OF(directive_tables); i++)
        for (const Directive *row = directive_tables[i]; row->name; row++)
            suggestion_offer(&suggestion, row->name);
    if (suggestion.best)
        return cursor_fail(cursor, name.text, "unknown directive %s; did you mean %s?",
                           suggestion.typed, suggestion.best);
    if (starts_with(suggestion.typed, ".amdhsa_"))
        return cursor_fail(cursor, name.text, "%s belongs inside an .amdhsa_kernel block",
                           suggestion.typed);
    return cursor_fail(cursor, name.text, "unknown directive %s", suggestion.typed);
}

static bool run_operation(Assembler *as, Cursor *cursor, Lexeme name, const char *start)
{
    Macro *macro = name.length ? name_map_get(&as->macros, name.text, name.length) : NULL;
    if (macro) {
        asm_mark_line(as, current_section(as)->size, start);
        return expand_macro(as, macro, cursor);
    }
    if (*start != '.') {
        cursor->at = start;
        return assemble_instruction(as, cursor) && pad_branch(as, cursor);
    }
    const Directive *directive = find_directive(as, name);
    if (!directive)
        return unknown_directive(as, cursor, name);
    return directive->handle(as, cursor, directive->variant) && asm_expect_end(cursor);
}

static bool run_statement(Assembler *as, Cursor *cursor)
{
    while (cursor_peek(cursor)) {
        const char *start = cursor->at;
        size_t digits = strspn(start, "0123456789");
        if (digits && start[digits] == ':') {
            cursor->at += digits + 1;
            if (!define_numbered_label(as, cursor, strtoull(start, NULL, 10), start))
                return false;
            continue;
        }
        Lexeme name = asm_take_name(as, cursor);
        if (name.length && cursor_accept(cursor, '='))
            return assign_symbol(as, cursor, symbol_named(as, name), start) &&
                   asm_expect_end(cursor);
        if (!name.length || !cursor_accept(cursor, ':'))
            return !cursor->error_at && run_operation(as, cursor, name, start);
        if (!asm_define_label(as, cursor, symbol_named(as, name), start))
            return false;
    }
    return true;
}

static void run_line(Assembler *as)
{
    Cursor cursor = line_cursor(&as->line);
    if (conditions_hold(as)) {
        run_statement(as, &cursor);
    } else {
        const Directive *directive = find_directive(as, cursor_word(&cursor));
        if (is_conditional(directive) && directive->handle(as, &cursor, directive->variant))
            asm_expect_end(&cursor);
    }
    asm_report(as, &cursor);
}

static void run(Assembler *as, const Source *source)
{
    if (!input_start(as, source) || !asm_choose_target(as, as->frames[0].lines))
        return;
    for (size_t i = 0; i < COUNT_OF(directive_tables); i++)
        for (const Directive *row = directive_tables[i]; row->name; row++)
            name_map_put(&as->directives, row->name, strlen(row->name), (void *)row);
    asm_start_waves(as, as->frames[0].lines);
    section_named(as, ".text");
    predefine_symbols(as);
    if (!define_given_symbols(as))
        return;
    while (input_next(as, false))
        run_line(as);
    /* Then the instruction is at fault; or trying other chips would take too long. */
    if (as->names_its_chip || as->expanded_lines > MOST_LINES_FOR_OTHER_CHIPS)
        as->object->listing.refused = 0;
    if (as->stopped)
        return;
    finish_symbols(as);
    find_kernel_waves(as);
    finish_waves(as);
    finish_kernel_blocks(as);
    finish_patches(as);
    finish_target(as);
    object_place_sections(as->object);
}

static void assembler_free(Assembler *as)
{
    input_free(as);
    name_map_free(&as->macros);
    name_map_free(&as->directives);
    name_map_free(&as->symbols);
    name_map_free(&as->section_indices);
    int_map_free(&as->numbered_labels);
    VEC_FREE(&as->conditions);
    VEC_FREE(&as->symbol_list);
    VEC_FREE(&as->section_stack);
    VEC_FREE(&as->patches);
    VEC_FREE(&as->kernel_blocks);
    VEC_FREE(&as->waves.clues);
    VEC_FREE(&as->waves.locs);
    arena_free(&as->arena);
    free(as);
}

bool assemble(const Source *source, const AssemblyOptions *options, Object *object, Diag *diag)
{
    size_t errors = diag->errors, messages = diag->entries.count;
    size_t listed = options->encodings ? options->encodings->length : 0;
    IntMap padded = {0};
    Diag before = *diag;
    for (unsigned pass = 1;; pass++) {
        size_t known = padded.count;
        object->name = arena_string(&object->arena, source->name);
        Assembler *as = HEAP_NEW(Assembler, 1);
        as->options = options;
        as->object = object;
        as->diag = diag;
        as->padded_branches = &padded;
        run(as, source);
        assembler_free(as);
        if (padded.count == known || diag->errors != errors)
            break;
        if (pass == LIMIT_PASSES) {
            diag_error_in(diag, source->name,
                          "padding its branches of 0x3f dwords takes more than %d passes",
                          LIMIT_PASSES);
            break;
        }
        object_free(object);
        *object = (Object){0};
        diag->entries.count = messages;
        if (options->encodings)
            text_truncate(options->encodings, listed);
    }
    int_map_free(&padded);
    if (!options->most_errors && !diag->keeps_all &&
        (object->listing.states_chip || !options->may_guess_chip))
        explain_other_chip(source, options, object, &before, diag);
    return diag->errors == errors;
}

bool assemble_in_place(const char *name, const AssemblyOptions *options, Text *text, Diag *diag)
{
    Source *source = source_from_bytes(name, text->data, text->length, diag);
    Object object = {0};
    text_truncate(text, 0);
    bool ok = source && assemble(source, options, &object, diag);
    if (ok)
        dwarf_add_lines(&object);
    ok = ok && object_write(&object, text, diag);
    object_free(&object);
    source_free(source);
    return ok;
}
