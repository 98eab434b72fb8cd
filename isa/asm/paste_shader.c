/* Shaders, as the Radeon GPU Analyzer and Mesa's ACO print them between headers and statistics. */
#include "isa/asm/paste.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { MOST_USER_SGPRS = 32, MOST_REPEATS = 1 << 16 };

static bool is_label(Paste *paste, const Line *line, const char *name)
{
    const char *label = paste_label(paste, line);
    return label && string_equal(label, name);
}

/* `NAME(VALUE)`; several may share a line. */
static bool take_property(Cursor *cursor, Lexeme *name, Lexeme *value)
{
    *name = cursor_word(cursor);
    if (!name->length || *cursor->at != '(')
        return false;
    cursor->at++;
    *value = asm_take_until(cursor, ")");
    return cursor_accept(cursor, ')');
}

/* The usual chip of a generation, or the chip itself. */
static const Target *chip_of_asic(Paste *paste, Lexeme asic)
{
    static const char *const usual[][2] = {
        {"SI", "gfx600"},       {"CI", "gfx701"},       {"VI", "gfx803"},
        {"GFX6", "gfx600"},     {"GFX7", "gfx701"},     {"GFX8", "gfx803"},
        {"GFX9", "gfx900"},     {"GFX10", "gfx1010"},   {"GFX10_1", "gfx1010"},
        {"GFX10.1", "gfx1010"}, {"GFX10_3", "gfx1030"}, {"GFX10.3", "gfx1030"},
        {"GFX11", "gfx1100"},   {"GFX11_5", "gfx1150"}, {"GFX12", "gfx1200"}};
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        if (word_is(asic, usual[i][0]))
            return target_by_name(usual[i][1]);
    return target_by_name(arena_substring(paste->arena, asic.text, asic.length));
}

static void apply_property(Paste *paste, Lexeme name, Lexeme value)
{
    static const char *const axes[] = {"tgid_x_en", "tgid_y_en", "tgid_z_en"};
    unsigned long number = strtoul(value.text, NULL, 0);
    if (word_is(name, "asic"))
        paste->as->likely_target = chip_of_asic(paste, value);
    else if (word_is(name, "wave_size") && (number == 32 || number == 64))
        paste->as->pasted_lanes = (unsigned)number;
    else if (word_is(name, "user_sgpr_count") || word_is(name, "user_sgpr"))
        paste->facts->user_sgpr_count = (uint8_t)MIN_OF(number, MOST_USER_SGPRS);
    for (unsigned axis = 0; axis < 3; axis++)
        if (word_is(name, axes[axis]) && number)
            paste->facts->group_axes |= (uint8_t)(1 << axis);
}

/* With `apply` false it only says whether the line holds nothing else. */
static bool read_properties(Paste *paste, const Line *line, bool apply)
{
    Cursor cursor = line_cursor(line);
    for (Lexeme name, value; cursor_peek(&cursor);) {
        if (!take_property(&cursor, &name, &value))
            return false;
        if (apply)
            apply_property(paste, name, value);
    }
    return true;
}

/* The statistics have lines such as `COMPUTE_PGM_RSRC2:TGID_X_EN = 1`, in comments or not. */
static void read_statistics(Paste *paste)
{
    static const char start[] = "COMPUTE_PGM_RSRC2:";
    for (const char *at = paste->source->text; (at = strstr(at, start));) {
        at += strlen(start);
        Cursor cursor = {.at = at, .end = strchrnul(at, '\n')};
        Lexeme name = cursor_word(&cursor);
        if (cursor_accept(&cursor, '=') || cursor_accept(&cursor, ':'))
            apply_property(paste, name, (Lexeme){cursor.at, 0});
    }
}

static bool starts_rga_shader(Paste *paste, size_t index)
{
    Cursor cursor = line_cursor(&paste->lines.items[index]);
    return cursor_accept_word(&cursor, "shader") && cursor_word(&cursor).length &&
           !cursor_peek(&cursor) && index + 1 < paste->lines.count &&
           read_properties(paste, &paste->lines.items[index + 1], false);
}

static void warn_of_second_shader(Paste *paste, const Line *line)
{
    diag_warning(paste->as->diag, line_loc(paste->as, line, NULL),
                 "only the first shader of the listing is read");
}

static void read_rga(Paste *paste, size_t first)
{
    const Line *lines = paste->lines.items;
    Cursor cursor = line_cursor(&lines[first]);
    cursor_word(&cursor);
    Lexeme name = cursor_word(&cursor);
    paste_add(paste, &lines[first], "%.*s:", (int)name.length, name.text);
    paste->facts->is_paste = true;
    size_t i = first + 1;
    for (; i < paste->lines.count && strcasecmp(paste_trimmed(paste, &lines[i]), "end") != 0; i++) {
        if (read_properties(paste, &lines[i], false))
            read_properties(paste, &lines[i], true);
        else
            paste_keep(paste, &lines[i]);
    }
    while (i < paste->lines.count && !starts_rga_shader(paste, i))
        i++;
    if (i < paste->lines.count)
        warn_of_second_shader(paste, &lines[i]);
}

static bool looks_like_instruction(const Line *line)
{
    static const char *const starts[] = {"s_",    "v_",      "ds_",      "buffer_", "tbuffer_",
                                         "flat_", "global_", "scratch_", "image_",  "exp "};
    const char *text = line->text + strspn(line->text, " \t");
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (starts_with(text, starts[i]))
            return true;
    return line->word_count;
}

/* ACO starts at BB0, and the compiler of AMD's Vulkan driver at _amdgpu_cs_main or its like. */
static bool starts_labelled_shader(Paste *paste, size_t index)
{
    const Line *line = &paste->lines.items[index];
    const char *label = paste_label(paste, line);
    if (!label || index + 1 == paste->lines.count || !looks_like_instruction(line + 1))
        return false;
    if (starts_with(label, "_amdgpu_") && ends_with(label, "_main"))
        return line[1].word_count;
    const char *before = index ? paste_trimmed(paste, line - 1) : "";
    return string_equal(label, "BB0") &&
           (line[1].word_count || string_equal(before, "disasm:") || strcasestr(before, "shader"));
}

/* How often ACO says that the instruction before comes again, or 0. */
static unsigned long repeats_of(Paste *paste, const Line *line)
{
    static const char start[] = "(then repeated ";
    const char *text = paste_trimmed(paste, line);
    unsigned long count = starts_with(text, start) ? strtoul(text + strlen(start), NULL, 10) : 0;
    return count <= MOST_REPEATS ? count : 0;
}

/* The code runs up to the statistics, which start at the first line of prose after an s_endpgm. */
static void read_labelled(Paste *paste, size_t first)
{
    const Line *lines = paste->lines.items;
    const char *name = paste_label(paste, &lines[first]);
    bool has_ended = false;
    size_t i = first;
    if (string_equal(name, "BB0") && first)
        paste_add(paste, &lines[first], "main:");
    for (; i < paste->lines.count; i++) {
        unsigned long repeats = repeats_of(paste, &lines[i]);
        const char *label = paste_label(paste, &lines[i]);
        if (has_ended &&
            (label ? string_equal(label, name) || i + 1 == paste->lines.count ||
                         !looks_like_instruction(&lines[i + 1])
                   : !repeats && !looks_like_instruction(&lines[i])) &&
            !(label && starts_with(label, "BB") && !string_equal(label, name)))
            break;
        has_ended |= strstr(lines[i].text, "s_endpgm") != NULL;
        paste->facts->is_paste |= repeats != 0;
        if (repeats)
            paste_add(paste, &lines[i], ".rept %lu", repeats);
        paste_keep(paste, &lines[repeats ? i - 1 : i]);
        if (repeats)
            paste_add(paste, &lines[i], ".endr");
    }
    paste->facts->is_paste |= first || i < paste->lines.count;
    while (i < paste->lines.count && !is_label(paste, &lines[i], name))
        i++;
    if (i < paste->lines.count)
        warn_of_second_shader(paste, &lines[i]);
}

bool paste_read_shader(Paste *paste)
{
    for (size_t i = 0; i < paste->lines.count; i++) {
        const Line *line = &paste->lines.items[i];
        /* What has directives or code before it is no header. */
        if (line->text[strspn(line->text, " \t")] == '.' || line->word_count)
            return false;
        if (starts_rga_shader(paste, i))
            read_rga(paste, i);
        else if (starts_labelled_shader(paste, i))
            read_labelled(paste, i);
        else
            continue;
        paste->facts->origin = LISTING_SHADER;
        read_statistics(paste);
        if (strstr(paste->source->text, "UC_VERSION_W64_BIT"))
            paste->as->pasted_lanes = 64;
        return true;
    }
    return false;
}
