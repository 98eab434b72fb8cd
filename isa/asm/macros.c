/* .macro, .rept, .irp and .irpc: bodies of lines, read again with their arguments put in. */
#include "isa/asm/assembler.h"

#include <inttypes.h>
#include <string.h>

enum { LIMIT_PARAMETERS = 256 };
#define NO_ARGUMENT SIZE_MAX

static size_t find_parameter(const Parameter *parameters, size_t count, Lexeme name)
{
    for (size_t i = 0; i < count; i++)
        if (strncmp(parameters[i].name, name.text, name.length) == 0 &&
            !parameters[i].name[name.length])
            return i;
    return NO_ARGUMENT;
}

static Lexeme name_at(const char *at)
{
    Lexeme name = {at, 0};
    while (is_symbol_character(at[name.length]))
        name.length++;
    return name;
}

static bool add_argument(const Frame *frame, Lexeme name, Text *out)
{
    size_t index = find_parameter(frame->parameters, frame->parameter_count, name);
    if (index != NO_ARGUMENT)
        text_add(out, frame->argument_text.data +
                          frame->arguments.items[frame->pass * frame->parameter_count + index]);
    return index != NO_ARGUMENT;
}

/* Returns how much of the text after a backslash it replaced. */
static size_t substitute_escape(const Frame *frame, const char *at, Text *out)
{
    bool plain_repeat = frame->kind == FRAME_REPEAT && !frame->parameter_count;
    if (*at == '+') {
        text_printf(out, "%" PRIu64, frame->macro ? frame->macro->uses - 1 : frame->pass);
        return 1;
    }
    if (*at == '@' && !plain_repeat) {
        text_printf(out, "%" PRIu64, frame->serial);
        return 1;
    }
    if (starts_with(at, "()") && !plain_repeat)
        return 2;
    Lexeme name = name_at(at);
    if (add_argument(frame, name, out))
        return name.length;
    text_add_char(out, '\\');
    text_add_bytes(out, name.text, name.length);
    return name.length;
}

bool escapes_a_parameter(const Frame *frame)
{
    FOR_EACH(line, &frame->lines)
        for (const char *at = line->text; (at = strchr(at, '\\'));)
            if (find_parameter(frame->parameters, frame->parameter_count, name_at(++at)) !=
                NO_ARGUMENT)
                return true;
    return false;
}

void substitute_arguments(const Frame *frame, const Line *line, Text *out)
{
    for (const char *at = line->text; *at && out->length <= LIMIT_EXPANDED_BYTES;) {
        Lexeme name = name_at(at);
        if (*at == '\\') {
            at += 1 + substitute_escape(frame, at + 1, out);
        } else if (frame->bare_parameters && add_argument(frame, name, out)) {
            at += name.length + (at[name.length] == '&');
        } else {
            size_t length = MAX_OF(name.length, 1);
            text_add_bytes(out, at, length);
            at += length;
        }
    }
}

static bool is_operator(char character)
{
    return character && strchr("+-*/%=|&^!<>~", character);
}

/* An argument ends at a comma, or at blanks that have no operator beside them. */
static void take_argument_text(Cursor *cursor, Text *out)
{
    unsigned depth = 0;
    char previous = 0;
    while (*cursor->at && (depth || *cursor->at != ',')) {
        char character = *cursor->at;
        if (!depth && (character == ' ' || character == '\t')) {
            if (!is_operator(cursor_peek(cursor)) && !is_operator(previous))
                return;
        } else if (character == '"') {
            for (cursor->at++; *cursor->at && *cursor->at != '"'; cursor->at++) {
                if (cursor->at[0] == '\\' && cursor->at[1])
                    text_add_char(out, *cursor->at++);
                text_add_char(out, *cursor->at);
            }
            cursor->at += *cursor->at != 0;
            previous = '"';
        } else {
            depth += character == '(' || character == '[';
            depth -= depth && (character == ')' || character == ']');
            text_add_char(out, previous = *cursor->at++);
        }
    }
}

/* Appends the argument and a NUL, and steps over a comma after it. */
static bool take_argument(Assembler *as, Cursor *cursor, bool takes_rest, Text *out)
{
    int64_t number;
    char first = cursor_peek(cursor);
    const char *bracket = as->alternate_macros && first == '<' ? strchr(cursor->at, '>') : NULL;
    if (takes_rest) {
        text_add(out, cursor->at);
        cursor->at = cursor->end;
    } else if (bracket) {
        text_add_bytes(out, cursor->at + 1, (size_t)(bracket - cursor->at - 1));
        cursor->at = bracket + 1;
    } else if (as->alternate_macros && cursor_accept(cursor, '%')) {
        if (!asm_parse_constant(as, cursor, &number))
            return false;
        text_printf(out, "%" PRId64, number);
    } else {
        take_argument_text(cursor, out);
    }
    text_add_char(out, 0);
    cursor_accept(cursor, ',');
    return true;
}

/* Moves to the parameter that `name=` chooses, if that comes next. */
static bool take_keyword(const Macro *macro, Cursor *cursor, size_t *index)
{
    const char *start = cursor->at;
    Lexeme name = cursor_word(cursor);
    if (!name.length || cursor_peek(cursor) != '=' || cursor->at[1] == '=') {
        cursor->at = start;
        return true;
    }
    cursor->at++;
    *index = find_parameter(macro->parameters.items, macro->parameters.count, name);
    return *index != NO_ARGUMENT || cursor_fail(cursor, start, "macro %s has no parameter '%.*s'",
                                                macro->name, (int)name.length, name.text);
}

static bool bind_arguments(Assembler *as, const Macro *macro, Cursor *cursor, Frame *frame)
{
    size_t count = macro->parameters.count;
    for (size_t i = 0; i < count; i++)
        VEC_PUSH(&frame->arguments, NO_ARGUMENT);
    for (size_t index = 0; cursor_peek(cursor); index++) {
        if (!take_keyword(macro, cursor, &index))
            return false;
        if (index >= count)
            return cursor_fail(cursor, cursor->at, "macro %s takes only %zu argument%s",
                               macro->name, count, plural(count));
        size_t start = frame->argument_text.length;
        if (!take_argument(as, cursor, macro->parameters.items[index].takes_rest,
                           &frame->argument_text))
            return false;
        if (frame->argument_text.data[start])
            frame->arguments.items[index] = start;
    }
    for (size_t i = 0; i < count; i++) {
        const Parameter *parameter = &macro->parameters.items[i];
        if (frame->arguments.items[i] != NO_ARGUMENT)
            continue;
        if (parameter->required)
            return cursor_fail(cursor, cursor->at, "macro %s needs a value for '%s'", macro->name,
                               parameter->name);
        frame->arguments.items[i] = frame->argument_text.length;
        text_add_bytes(&frame->argument_text, parameter->fallback, strlen(parameter->fallback) + 1);
    }
    as->expanded_bytes += frame->argument_text.length;
    return true;
}

bool expand_macro(Assembler *as, Macro *macro, Cursor *cursor)
{
    Frame *frame = input_push(as, FRAME_MACRO, macro->body);
    if (!frame)
        return false;
    if (!bind_arguments(as, macro, cursor, frame)) {
        input_pop(as);
        return false;
    }
    frame->macro = macro;
    frame->parameters = macro->parameters.items;
    frame->parameter_count = macro->parameters.count;
    frame->serial = as->expansions++;
    macro->uses++;
    return true;
}

/* 1 for a line that opens a body of this kind, -1 for one that closes it. */
static int nesting_change(const Line *line, bool is_macro)
{
    Cursor cursor = line_cursor(line);
    Lexeme word = cursor_word(&cursor);
    if (is_macro)
        return word_is(word, ".macro") - (word_is(word, ".endm") || word_is(word, ".endmacro"));
    return (word_is(word, ".rept") || word_is(word, ".rep") || word_is(word, ".irp") ||
            word_is(word, ".irpc")) -
           word_is(word, ".endr");
}

/* First reports what was wrong with the opening line, whose text does not outlast the reading. */
static bool collect_body(Assembler *as, Cursor *opening, bool is_macro, LineList *body)
{
    bool well_formed = !opening->error_at && asm_expect_end(opening);
    asm_report(as, opening);
    *opening = line_cursor(&(Line){.text = ""});
    Line first = as->line;
    Loc start = asm_loc(as, NULL);
    VEC(Line) lines = {0};
    for (int depth = 1; input_next(as, true);) {
        depth += nesting_change(&as->line, is_macro);
        if (!depth) {
            *body = (LineList){lines.items, lines.count};
            as->line =
                (Line){.text = "", .file = first.file, .number = first.number, .rewritten = true};
            return well_formed;
        }
        Line line = as->line;
        if (line.text == as->rewritten.data)
            line.text = arena_string(&as->arena, line.text);
        VEC_PUSH_IN(&as->arena, &lines, line);
    }
    if (!as->stopped)
        diag_error(as->diag, start, "this has no %s", is_macro ? ".endm" : ".endr");
    return false;
}

static bool take_parameter(Assembler *as, Cursor *cursor, Macro *macro)
{
    Lexeme name = cursor_word(cursor);
    if (!name.length)
        return cursor_fail(cursor, cursor->at, "expected a parameter's name");
    if (macro->parameters.count == LIMIT_PARAMETERS)
        return cursor_fail(cursor, name.text, "a macro can have at most %d parameters",
                           LIMIT_PARAMETERS);
    if (find_parameter(macro->parameters.items, macro->parameters.count, name) != NO_ARGUMENT)
        return cursor_fail(cursor, name.text, "there is already a parameter of this name");
    Parameter parameter = {.name = arena_substring(&as->arena, name.text, name.length),
                           .fallback = ""};
    if (cursor_accept(cursor, ':')) {
        parameter.required = cursor_accept_word(cursor, "req");
        parameter.takes_rest = !parameter.required && cursor_accept_word(cursor, "vararg");
        if (!parameter.required && !parameter.takes_rest)
            return cursor_fail(cursor, cursor->at, "expected 'req' or 'vararg'");
    }
    if (cursor_accept(cursor, '=')) {
        Text fallback = {0};
        cursor_peek(cursor);
        take_argument_text(cursor, &fallback);
        parameter.fallback = arena_string(&as->arena, text_string(&fallback));
        text_free(&fallback);
    }
    VEC_PUSH_IN(&as->arena, &macro->parameters, parameter);
    return true;
}

static bool handle_macro(Assembler *as, Cursor *cursor, int variant UNUSED)
{
    Lexeme name = cursor_word(cursor);
    Macro *macro = ARENA_NEW(&as->arena, Macro, 1);
    macro->name = arena_substring(&as->arena, name.text, name.length);
    if (!name.length)
        cursor_fail(cursor, cursor->at, "expected the macro's name");
    else if (name_map_get(&as->macros, name.text, name.length))
        cursor_fail(cursor, name.text, "macro %s is already defined", macro->name);
    cursor_accept(cursor, ',');
    while (cursor_peek(cursor) && take_parameter(as, cursor, macro))
        cursor_accept(cursor, ',');
    if (!collect_body(as, cursor, true, &macro->body))
        return false;
    name_map_put(&as->macros, macro->name, name.length, macro);
    return true;
}

static bool handle_purge(Assembler *as, Cursor *cursor, int variant UNUSED)
{
    Lexeme name = cursor_word(cursor);
    const Macro *macro = name_map_get(&as->macros, name.text, name.length);
    if (!macro)
        return cursor_fail(cursor, name.text, "no macro is named '%.*s'", (int)name.length,
                           name.text);
    name_map_put(&as->macros, macro->name, name.length, NULL);
    return true;
}

static bool handle_exit(Assembler *as, Cursor *cursor, int variant UNUSED)
{
    if (as->frames[as->depth - 1].kind == FRAME_FILE)
        return cursor_fail(cursor, as->line.text, ".exitm is outside any macro");
    input_pop(as);
    return true;
}

static bool can_exit(LineList body)
{
    for (size_t i = 0; i < body.count; i++)
        if (strcasestr(body.items[i].text, ".exitm"))
            return true;
    return false;
}

static bool handle_rept(Assembler *as, Cursor *cursor, int variant UNUSED)
{
    uint64_t count = 0;
    asm_parse_bounded(as, cursor, "the count", LIMIT_EXPANDED_LINES, &count);
    LineList body;
    if (!collect_body(as, cursor, false, &body))
        return false;
    Frame *frame = count ? input_push(as, FRAME_REPEAT, body) : NULL;
    if (frame)
        frame->passes = count;
    /* Then the first line is refused, rather than the one that is millions of lines away. */
    if (as->expanded_lines + count * body.count > LIMIT_EXPANDED_LINES && !can_exit(body))
        as->expanded_lines = LIMIT_EXPANDED_LINES;
    return true;
}

/* Appends each value with a NUL after it. */
static void take_list(Assembler *as, Cursor *cursor, bool by_character, Text *values)
{
    while (cursor_peek(cursor) && take_argument(as, cursor, false, values))
        continue;
    if (!by_character)
        return;
    Text whole = *values;
    *values = (Text){0};
    for (size_t i = 0; i < whole.length; i++)
        if (whole.data[i])
            text_add_bytes(values, (char[]){whole.data[i], 0}, 2);
    text_free(&whole);
}

static bool handle_irp(Assembler *as, Cursor *cursor, int by_character)
{
    Lexeme name = cursor_word(cursor);
    if (!name.length)
        cursor_fail(cursor, cursor->at, "expected a parameter's name");
    Parameter *parameter = ARENA_NEW(&as->arena, Parameter, 1);
    parameter->name = arena_substring(&as->arena, name.text, name.length);
    cursor_accept(cursor, ',');
    Text values = {0};
    take_list(as, cursor, by_character, &values);
    LineList body;
    bool collected = collect_body(as, cursor, false, &body);
    Frame *frame = collected && values.length ? input_push(as, FRAME_REPEAT, body) : NULL;
    if (frame) {
        text_add_bytes(&frame->argument_text, values.data, values.length);
        for (size_t at = 0; at < values.length; at += strlen(values.data + at) + 1)
            VEC_PUSH(&frame->arguments, at);
        frame->parameters = parameter;
        frame->parameter_count = 1;
        frame->passes = frame->arguments.count;
        frame->serial = as->expansions;
    }
    text_free(&values);
    return collected;
}

static bool handle_stray_end(Assembler *as, Cursor *cursor, int is_macro)
{
    return cursor_fail(cursor, as->line.text + strspn(as->line.text, " \t"), "no %s is open here",
                       is_macro ? ".macro" : ".rept or .irp");
}

static bool handle_alternate(Assembler *as, Cursor *cursor UNUSED, int enable)
{
    as->alternate_macros = enable;
    return true;
}

const Directive macro_directives[] = {
    {".macro", handle_macro, 0},
    {".endm", handle_stray_end, true},
    {".endmacro", handle_stray_end, true},
    {".exitm", handle_exit, 0},
    {".purgem", handle_purge, 0},
    {".altmacro", handle_alternate, true},
    {".noaltmacro", handle_alternate, false},
    {".rept", handle_rept, 0},
    {".rep", handle_rept, 0},
    {".irp", handle_irp, false},
    {".irpc", handle_irp, true},
    {".endr", handle_stray_end, false},
    {0},
};
