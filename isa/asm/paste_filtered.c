/*
 * A compiler's assembly without its directives, as Compiler Explorer shows it. Nothing says any
 * more which labels are functions or where data belongs, and scraps of the metadata are left at the
 * end.
 */
#include "isa/asm/paste.h"

#include <ctype.h>
#include <string.h>

typedef enum { LINE_INSTRUCTION, LINE_LABEL, LINE_DATA, LINE_NEUTRAL, LINE_DIRECTIVE } LineKind;

static bool is_any_of(Lexeme word, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (word_is(word, names[i]))
            return true;
    return false;
}

static LineKind classify(Paste *paste, const Line *line)
{
    static const char *const data[] = {".byte",  ".short", ".long", ".quad",  ".ascii",
                                       ".asciz", ".zero",  ".fill", ".space", ".string"};
    static const char *const neutral[] = {".set", ".p2align", ".loc", ".file"};
    if (paste_label(paste, line))
        return LINE_LABEL;
    Cursor cursor = line_cursor(line);
    if (cursor_peek(&cursor) != '.')
        return LINE_INSTRUCTION;
    Lexeme word = cursor_word(&cursor);
    return is_any_of(word, data, COUNT_OF(data))         ? LINE_DATA
           : is_any_of(word, neutral, COUNT_OF(neutral)) ? LINE_NEUTRAL
                                                         : LINE_DIRECTIVE;
}

/* The filter drops the lines of the metadata that start with a dot, and keeps the others. */
static bool is_metadata_scrap(const Line *line)
{
    const char *text = line->text + strspn(line->text, " \t");
    return starts_with(text, "---") || starts_with(text, "- ") ||
           (starts_with(text, "amdhsa.") && strchr(text, ':')) ||
           (starts_with(text, "amdpal.") && strchr(text, ':'));
}

static void read_scraps(Paste *paste, size_t first)
{
    for (size_t i = first; i < paste->lines.count; i++) {
        const char *text = paste_trimmed(paste, &paste->lines.items[i]);
        const char *id = starts_with(text, "amdhsa.target:") ? strstr(text, "amdgcn-") : NULL;
        if (id)
            paste->as->pasted_target =
                (PastedTarget){arena_substring(paste->arena, id, strcspn(id, "'\"")),
                               paste->lines.items[i].number};
        paste->facts->is_paste = true;
    }
}

static bool is_function_label(Paste *paste, const Line *line)
{
    return starts_with(paste_comment(paste, line), "; @");
}

static bool shows_compiler(Paste *paste, const Line *line)
{
    const char *name = paste_label(paste, line);
    return is_function_label(paste, line) || starts_with(name, "_Z") ||
           starts_with(name, "__clang_ocl_kern_imp_") || starts_with(name, "__hip_cuid_") ||
           (starts_with(name, ".LBB") && isdigit((uint8_t)name[strlen(".LBB")]) &&
            strchr(name, '_'));
}

static bool is_code_label(const char *name)
{
    return starts_with(name, ".LBB") || starts_with(name, "BB") || starts_with(name, ".Ltmp") ||
           starts_with(name, ".Lfunc_") || starts_with(name, ".Lpost_");
}

/* With -g, and its unused labels shown. Its data names labels that are lost with the metadata. */
static bool is_debug_label(const char *name)
{
    static const char *const starts[] = {
        ".Lcu_",       ".Ldebug_",    ".Linfo_string", ".Lstr_offsets", ".Laddr_table",
        ".Lrnglists_", ".Lloclists_", ".Lline_table",  ".Lnames",       ".Lpub"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (starts_with(name, starts[i]))
            return true;
    return false;
}

typedef struct {
    LineKind *kinds;
    size_t count, code_end; /* of the lines before the metadata, and up to the last instruction */
    NameMap relocated;      /* the names whose addresses the code takes */
} Survey;

/* False if a directive shows that the listing is not filtered. */
static bool survey_lines(Paste *paste, Survey *survey)
{
    bool is_filtered = true;
    survey->kinds = ARENA_NEW(paste->arena, LineKind, paste->lines.count);
    for (size_t i = 0; i < paste->lines.count; survey->count = ++i) {
        const Line *line = &paste->lines.items[i];
        if (survey->code_end && is_metadata_scrap(line))
            break;
        LineKind kind = survey->kinds[i] = classify(paste, line);
        is_filtered &= kind != LINE_DIRECTIVE;
        if (kind == LINE_LABEL && !paste->facts->origin && shows_compiler(paste, line))
            paste->facts->origin = LISTING_COMPILED;
        if (kind != LINE_INSTRUCTION)
            continue;
        survey->code_end = i + 1;
        Lexeme name = paste_relocated_name(line);
        if (name.length > 2 && *name.text == '"')
            name = (Lexeme){name.text + 1, name.length - 2};
        if (name.length)
            name_map_put(&survey->relocated, name.text, name.length, survey);
    }
    return is_filtered;
}

static bool holds_only_data(Paste *paste, const Survey *survey, size_t label)
{
    bool has_data = false;
    /* LLVM gives a symbol that cannot be preempted a second name. */
    label += label + 1 < survey->count && survey->kinds[label + 1] == LINE_LABEL &&
             ends_with(paste_label(paste, &paste->lines.items[label + 1]), "$local");
    for (size_t i = label + 1; i < survey->count && survey->kinds[i] != LINE_LABEL; i++) {
        if (survey->kinds[i] == LINE_INSTRUCTION)
            return false;
        has_data |= survey->kinds[i] == LINE_DATA;
    }
    return has_data;
}

static void place_label(Paste *paste, const Survey *survey, size_t index, bool *in_data)
{
    const Line *line = &paste->lines.items[index];
    const char *name = paste_label(paste, line);
    bool is_function = is_function_label(paste, line);
    bool is_data = !is_function && !is_code_label(name) && holds_only_data(paste, survey, index);
    /* A variable whose data was filtered out stays undefined, so that nothing else is read for it.
     */
    if (!is_data && !is_function && index >= survey->code_end &&
        name_map_get(&survey->relocated, name, strlen(name)))
        return;
    if (is_data != *in_data)
        paste_add(paste, line, is_data ? ".data" : ".text");
    *in_data = is_data;
    if (is_data)
        paste_add(paste, line, ".p2align 8");
    if (is_function)
        paste_add_function(paste, line, name);
    else
        paste_keep(paste, line);
}

/* If the filter has dropped it, only the code that uses it is refused. */
static void declare_local_variable(Paste *paste, const Line *line)
{
    Lexeme name = paste_relocated_name(line);
    if (name.length && starts_with(name.text, ".L") && !starts_with(name.text, ".Lline") &&
        !is_code_label(name.text))
        paste_add(paste, line, ".globl %.*s", (int)name.length, name.text);
}

bool paste_read_filtered(Paste *paste)
{
    Survey survey = {0};
    bool applies = survey_lines(paste, &survey) && paste->facts->origin == LISTING_COMPILED;
    bool in_data = false, in_debug = false;
    for (size_t i = 0; applies && i < survey.count; i++) {
        if (survey.kinds[i] == LINE_LABEL && i >= survey.code_end)
            in_debug |= is_debug_label(paste_label(paste, &paste->lines.items[i]));
        if (in_debug)
            continue;
        declare_local_variable(paste, &paste->lines.items[i]);
        if (survey.kinds[i] == LINE_LABEL)
            place_label(paste, &survey, i, &in_data);
        else
            paste_keep(paste, &paste->lines.items[i]);
    }
    if (applies)
        read_scraps(paste, survey.count);
    name_map_free(&survey.relocated);
    return applies;
}

/* The key of the metadata whose list `line` starts, if the filter took it for an unused label. */
static const char *lost_key(Paste *paste, const Line *line)
{
    if (!starts_with(line->text, "  - "))
        return NULL;
    const char *before = paste_trimmed(paste, line - 1);
    return string_equal(before, "---") && starts_with(line->text, "  - .a") ? "amdhsa.kernels"
           : starts_with(before, "amdhsa.target:")                          ? "amdhsa.version"
                                                                            : NULL;
}

bool paste_restore_keys(Paste *paste)
{
    size_t first = 1;
    while (first < paste->lines.count && !lost_key(paste, &paste->lines.items[first]))
        first++;
    for (size_t i = 0; first < paste->lines.count && i < paste->lines.count; i++) {
        const Line *line = &paste->lines.items[i];
        const char *key = i < first ? NULL : lost_key(paste, line);
        if (key)
            paste_add(paste, line, "%s:", key);
        paste_keep(paste, line);
    }
    return first < paste->lines.count;
}
