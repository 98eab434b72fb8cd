/* The steps that turn a paste into assembly, and what they share. */
#include "isa/asm/paste.h"

#include <ctype.h>
#include <string.h>

void paste_keep(Paste *paste, const Line *line)
{
    VEC_PUSH_IN(paste->arena, &paste->out, *line);
}

void paste_add(Paste *paste, const Line *line, const char *format, ...)
{
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    paste_keep(paste, &(Line){.text = arena_string(paste->arena, text_string(&text)),
                              .length = (uint32_t)text.length,
                              .number = line->number,
                              .rewritten = true});
    text_free(&text);
}

void paste_add_function(Paste *paste, const Line *line, const char *name)
{
    const char *quoted = paste_quoted(paste, name);
    paste_add(paste, line, ".type %s,@function", quoted);
    paste_add(paste, line, "%s:", quoted);
}

const char *paste_trimmed(Paste *paste, const Line *line)
{
    Cursor cursor = line_cursor(line);
    Lexeme text = asm_take_until(&cursor, "");
    return arena_substring(paste->arena, text.text, text.length);
}

const char *paste_comment(Paste *paste, const Line *line)
{
    size_t length;
    const char *text = source_line(paste->source, line->number, &length);
    for (size_t i = 0; i < length; i++)
        if (text[i] == ';' || starts_with(text + i, "//"))
            return arena_substring(paste->arena, text + i, length - i);
    return "";
}

const char *paste_quoted(Paste *paste, const char *name)
{
    char *quoted = ARENA_NEW(paste->arena, char, 2 * strlen(name) + sizeof "\"\""), *to = quoted;
    *to++ = '"';
    for (; *name; name++) {
        if (*name == '"' || *name == '\\')
            *to++ = '\\';
        *to++ = *name;
    }
    *to = '"';
    return quoted;
}

const char *paste_label(Paste *paste, const Line *line)
{
    if (!memchr(line->text, ':', line->length))
        return NULL;
    Cursor cursor = line_cursor(line);
    Lexeme name = asm_take_name(paste->as, &cursor);
    return name.length && cursor_accept(&cursor, ':') && !cursor_peek(&cursor)
               ? arena_substring(paste->arena, name.text, name.length)
               : NULL;
}

Lexeme paste_relocated_name(const Line *line)
{
    const char *end = strchr(line->text, '@'), *start = strchr(line->text, ',');
    if (!end || !start || start > end || !isalpha((uint8_t)line->text[strspn(line->text, " \t")]) ||
        !(starts_with(end, "@rel") || starts_with(end, "@gotpcrel") || starts_with(end, "@abs")))
        return (Lexeme){0};
    /* A demangled name has commas of its own, so registers are skipped from the left. */
    for (;;) {
        start += strspn(start, ", \t");
        const char *after = start + strspn(start, "abcdefghijklmnopqrstuvwxyz_0123456789[:]");
        if (*after != ',')
            return (Lexeme){start, (size_t)(end - start)};
        start = after;
    }
}

/* Gives each line the dwords that its comment lists, after `;` or after `// ADDRESS:`. */
static void read_words(Paste *paste, Line *line)
{
    enum { DIGITS = 8, MOST_WORDS = MAX_INST_BYTES / 4 };
    const char *at = paste_comment(paste, line);
    at += strspn(at, ";/ \t");
    size_t digits = strspn(at, HEX_DIGITS);
    at += digits >= DIGITS && at[digits] == ':' ? digits + 1 : 0;
    uint32_t words[MOST_WORDS];
    uint8_t count = 0;
    for (at += strspn(at, " \t"); count < MOST_WORDS && strspn(at, HEX_DIGITS) == DIGITS;) {
        words[count++] = (uint32_t)strtoul(at, NULL, 16);
        at += DIGITS + strspn(at + DIGITS, " \t");
    }
    line->word_count = count;
    line->words = count ? arena_copy(paste->arena, words, count * sizeof *words) : NULL;
}

static void take_step(Paste *paste, bool (*step)(Paste *))
{
    if (step(paste))
        paste->lines = (LineList){paste->out.items, paste->out.count};
    memset(&paste->out, 0, sizeof paste->out);
}

LineList asm_read_paste(Assembler *as, LineList lines)
{
    Paste paste = {.as = as,
                   .arena = &as->arena,
                   .source = as->object->assembly_lines.files.items[0].text,
                   .facts = &as->object->listing,
                   .lines = lines};
    for (size_t i = 0; i < lines.count; i++)
        read_words(&paste, (Line *)&lines.items[i]);
    take_step(&paste, paste_read_shader);
    take_step(&paste, paste_read_objdump);
    take_step(&paste, paste_quote_names);
    take_step(&paste, paste_read_filtered);
    take_step(&paste, paste_restore_keys);
    return paste.lines;
}
