/* Where lines come from: files without their comments, and the expansions stacked on them. */
#include "core/file.h"
#include "isa/asm/assembler.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>

/* Past the closing quote; an apostrophe that has none is an ordinary character. */
static char *skip_quoted(char *start)
{
    char quote = *start;
    if (quote == '\'' && start[1] == '\\' && start[2] && start[3] == '\'')
        return start + 4;
    char *at = start + 1;
    for (; *at && *at != quote; at++)
        at += quote == '"' && at[0] == '\\' && at[1];
    return *at ? at + 1 : quote == '"' ? at : start + 1;
}

/* Blanks the comments of a line, so that what remains keeps its columns. */
static void strip_comments(char *line, const char **open_comment)
{
    char *at = line;
    if (!*open_comment && line[strspn(line, " \t")] == '#')
        *line = 0;
    while (*at) {
        if (*open_comment) {
            const char *close = strstr(at, "*/");
            size_t length = close ? (size_t)(close + 2 - at) : strlen(at);
            memset(at, ' ', length);
            at += length;
            *open_comment = close ? NULL : *open_comment;
        } else if (at[0] == '/' && at[1] == '*') {
            *open_comment = at;
            at = (char *)memset(at, ' ', 2) + 2;
        } else if (at[0] == ';' || (at[0] == '/' && at[1] == '/')) {
            *at = 0;
        } else if (*at == '"' || *at == '\'') {
            at = skip_quoted(at);
        } else {
            at += 1 + strcspn(at + 1, "/;\"'");
        }
    }
}

static bool is_for_preprocessor(const char *line)
{
    static const char *const words[] = {"include", "define", "if", "ifdef", "ifndef"};
    line += strspn(line, " \t");
    if (*line++ != '#')
        return false;
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (starts_with(line, words[i]) && isblank((unsigned char)line[strlen(words[i])]))
            return true;
    return false;
}

/* The object takes the source. */
static const LineList *split_file(Assembler *as, Source *source)
{
    Lines *table = &as->object->assembly_lines;
    VEC_PUSH(&table->files, (LineFile){source->name, source});
    char *text = arena_copy(&as->arena, source->text, (size_t)source->size + 1);
    VEC(Line) lines = {0};
    const char *open_comment = NULL;
    uint32_t number = 0;
    bool warned = false;
    for (char *rest = text; rest;) {
        char *line = strsep(&rest, "\n");
        number++;
        if (!open_comment && !warned && is_for_preprocessor(line)) {
            diag_warning(as->diag, (Loc){source, (uint32_t)(line - text)},
                         "a line that starts with # is a comment; if this file is for the C "
                         "preprocessor, run 'clang -E' on it first");
            warned = true;
        }
        strip_comments(line, &open_comment);
        if (line[strspn(line, " \t")])
            VEC_PUSH_IN(&as->arena, &lines,
                        (Line){.text = line,
                               .length = (uint32_t)strlen(line),
                               .file = (uint32_t)table->files.count - 1,
                               .number = number});
    }
    if (open_comment)
        diag_error(as->diag, (Loc){source, (uint32_t)(open_comment - text)},
                   "this comment has no closing */");
    LineList *list = ARENA_NEW(&as->arena, LineList, 1);
    *list = (LineList){lines.items, lines.count};
    return list;
}

Frame *input_push(Assembler *as, FrameKind kind, LineList lines)
{
    Loc origin = as->depth ? asm_loc(as, NULL) : NO_LOC;
    if (as->depth == LIMIT_NESTING) {
        diag_error(as->diag, origin, "macros, repetitions and includes nest more than %d deep",
                   LIMIT_NESTING);
        as->stopped = true;
        return NULL;
    }
    Frame *frame = &as->frames[as->depth++];
    text_truncate(&frame->argument_text, 0);
    *frame = (Frame){.kind = kind,
                     .lines = lines,
                     .passes = 1,
                     .argument_text = frame->argument_text,
                     .arguments = {frame->arguments.items, 0, frame->arguments.capacity},
                     .conditions = as->conditions.count,
                     .origin = origin};
    return frame;
}

void input_pop(Assembler *as)
{
    as->conditions.count = as->frames[--as->depth].conditions;
}

bool input_start(Assembler *as, const Source *source)
{
    Source *copy = source_from_bytes(source->name, source->text, source->size, as->diag);
    return copy && input_push(as, FRAME_FILE, asm_read_paste(as, *split_file(as, copy)));
}

void input_free(Assembler *as)
{
    for (size_t i = 0; i < LIMIT_NESTING; i++) {
        text_free(&as->frames[i].argument_text);
        VEC_FREE(&as->frames[i].arguments);
    }
    text_free(&as->rewritten);
    name_map_free(&as->files);
    name_map_free(&as->included_files);
}

static bool within_expansion_limits(Assembler *as)
{
    as->expanded_bytes += as->line.length;
    if (++as->expanded_lines <= LIMIT_EXPANDED_LINES && as->expanded_bytes <= LIMIT_EXPANDED_BYTES)
        return true;
    as->stopped = true;
    return diag_error(as->diag, as->frames[1].origin,
                      "this expands past the limit of %d lines or %d MiB", LIMIT_EXPANDED_LINES,
                      LIMIT_EXPANDED_BYTES >> 20);
}

static bool take_line(Assembler *as, Frame *frame)
{
    /* Before LLVM 19, .altmacro left bare names alone, and bodies with backslashes rely on that. */
    if (!frame->next && !frame->pass)
        frame->bare_parameters =
            as->alternate_macros && frame->parameter_count && !escapes_a_parameter(frame);
    as->line = frame->lines.items[frame->next++];
    if ((frame->kind != FRAME_FILE && strchr(as->line.text, '\\')) || frame->bare_parameters) {
        text_truncate(&as->rewritten, 0);
        substitute_arguments(frame, &as->line, &as->rewritten);
        as->line.text = text_string(&as->rewritten);
        as->line.length = (uint32_t)as->rewritten.length;
        as->line.rewritten = true;
    }
    return as->depth == 1 || within_expansion_limits(as);
}

bool input_next(Assembler *as, bool same_frame)
{
    size_t most_errors = as->options->most_errors;
    as->stopped |= diag_is_full(as->diag) || (most_errors && as->diag->errors >= most_errors);
    while (as->depth && !as->stopped) {
        Frame *frame = &as->frames[as->depth - 1];
        if (frame->next < frame->lines.count)
            return take_line(as, frame);
        if (same_frame)
            return false;
        if (as->conditions.count > frame->conditions) {
            diag_error(as->diag, VEC_LAST(&as->conditions).loc, "this .if has no .endif");
            input_pop(as);
        } else if (++frame->pass < frame->passes && frame->lines.count) {
            frame->next = 0;
        } else {
            input_pop(as);
        }
    }
    return false;
}

bool asm_block_next(Assembler *as, const char *end, Loc start, Cursor *cursor)
{
    if (!input_next(as, true)) {
        if (!as->stopped)
            diag_error(as->diag, start, "this block has no %s", end);
        *cursor = line_cursor(&(Line){.text = ""});
        return false;
    }
    *cursor = line_cursor(&as->line);
    if (word_is(cursor_word(cursor), end))
        return false;
    cursor->at = as->line.text;
    return true;
}

Cursor line_cursor(const Line *line)
{
    return (Cursor){.at = line->text, .end = line->text + line->length};
}

Loc line_loc(const Assembler *as, const Line *line, const char *at)
{
    const Source *source = as->object->assembly_lines.files.items[line->file].text;
    uint32_t start = source->line_starts[line->number - 1];
    uintptr_t column = (uintptr_t)at - (uintptr_t)line->text;
    if (line->rewritten || column > line->length)
        column = strspn(source->text + start, " \t");
    return (Loc){source, start + (uint32_t)column};
}

Loc asm_loc(const Assembler *as, const char *at)
{
    return line_loc(as, &as->line, at);
}

static void note_expansions(Assembler *as)
{
    enum { MOST_NOTES = 4 };
    if (as->line.rewritten)
        diag_note(as->diag, NO_LOC, "the line became: %.200s",
                  as->line.text + strspn(as->line.text, " \t"));
    for (size_t i = as->depth, notes = 0; i-- > 1;) {
        const Frame *frame = &as->frames[i];
        if (frame->kind == FRAME_REPEAT || (++notes > MOST_NOTES && i > 1))
            continue;
        if (frame->macro)
            diag_note(as->diag, frame->origin, "in this use of macro %s", frame->macro->name);
        else
            diag_note(as->diag, frame->origin, "in the file included here");
    }
}

/* Text pasted from a page or a terminal holds characters that look like others, or like nothing. */
static void note_odd_character(Assembler *as)
{
    enum { ESCAPE = 0x1b, FIRST_NON_ASCII = 0x80 };
    for (const char *at = as->line.text; at && *at; at++) {
        if (*at == '"' && !(at = strchr(at + 1, '"')))
            return;
        if (*at != ESCAPE && (uint8_t)*at < FIRST_NON_ASCII)
            continue;
        diag_note(as->diag, asm_loc(as, at), "this is %s, which only comments and strings may hold",
                  *at == ESCAPE               ? "a terminal's escape code"
                  : starts_with(at, "\u00a0") ? "a no-break space"
                                              : "a character outside ASCII");
        return;
    }
}

void asm_report(Assembler *as, Cursor *cursor)
{
    if (!cursor->error_at)
        return;
    diag_error(as->diag, asm_loc(as, cursor->error_at), "%s", cursor->error);
    cursor->error_at = NULL;
    note_odd_character(as);
    note_expansions(as);
    if (as->depth > 1 && ++as->expansion_errors == LIMIT_EXPANSION_ERRORS) {
        diag_note(as->diag, NO_LOC, "stopping after %d errors in macros and included files",
                  LIMIT_EXPANSION_ERRORS);
        as->stopped = true;
    }
}

static const char *record_included_file(Assembler *as, const char *path)
{
    Object *object = as->object;
    char *kept = name_map_get(&as->included_files, path, strlen(path));
    if (!kept) {
        kept = arena_string(&object->arena, path);
        name_map_put(&as->included_files, kept, strlen(kept), kept);
        VEC_PUSH_IN(&object->arena, &object->included_files, kept);
    }
    return kept;
}

const char *input_find_file(Assembler *as, Cursor *cursor)
{
    cursor_peek(cursor);
    const char *at = cursor->at;
    const char *name = take_arena_string(&as->arena, cursor);
    if (!name)
        return NULL;
    if (as->options->no_files) {
        cursor_fail(cursor, at, "other files cannot be read from here");
        return NULL;
    }
    const char *anchor = as->object->assembly_lines.files.items[as->line.file].name;
    const char *path = file_beside(&as->arena, anchor, name);
    FOR_EACH(folder, &as->options->inputs.folders)
        if (access(path, F_OK) != 0)
            path = arena_printf(&as->arena, "%s/%s", *folder, name);
    if (access(path, F_OK) != 0)
        path = name;
    if (access(path, F_OK) == 0 && !string_equal(path, "-"))
        return record_included_file(as, path);
    cursor_fail(cursor, at, "cannot find the file '%s'; give its folder with -I DIR", name);
    return NULL;
}

static bool handle_include(Assembler *as, Cursor *cursor, int variant UNUSED)
{
    const char *path = input_find_file(as, cursor);
    if (!path || !asm_expect_end(cursor))
        return false;
    const LineList *lines = name_map_get(&as->files, path, strlen(path));
    if (!lines) {
        Source *source = source_load(path, as->diag);
        if (!source)
            return cursor_fail(cursor, as->line.text, "cannot include '%s'", path);
        as->expanded_bytes += source->size;
        lines = split_file(as, source);
        name_map_put(&as->files, path, strlen(path), (void *)lines);
    }
    return input_push(as, FRAME_FILE, *lines) != NULL;
}

static bool handle_message(Assembler *as, Cursor *cursor, int severity)
{
    const char *message = cursor_peek(cursor) || severity != SEVERITY_ERROR
                              ? take_arena_string(&as->arena, cursor)
                              : "the source asks for an error here";
    if (!message)
        return false;
    if (severity == SEVERITY_ERROR)
        return cursor_fail(cursor, as->line.text + strspn(as->line.text, " \t"), "%s", message);
    if (as->warnings++ >= LIMIT_WARNINGS)
        return true;
    if (severity == SEVERITY_WARNING)
        diag_warning(as->diag, asm_loc(as, NULL), "%s", message);
    else
        diag_note(as->diag, asm_loc(as, NULL), "%s", message);
    return true;
}

static bool handle_end(Assembler *as, Cursor *cursor UNUSED, int variant UNUSED)
{
    while (as->depth)
        input_pop(as);
    return true;
}

const Directive input_directives[] = {
    {".include", handle_include, 0},
    {".error", handle_message, SEVERITY_ERROR},
    {".err", handle_message, SEVERITY_ERROR},
    {".warning", handle_message, SEVERITY_WARNING},
    {".print", handle_message, SEVERITY_NOTE},
    {".end", handle_end, 0},
    {0},
};
