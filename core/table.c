#include "core/table.h"

#include <csv.h>
#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#define DIGITS "0123456789"
#define FULL_WIDTH_FORM "\xef\xbc" /* how the digits of East Asian text begin in UTF-8 */

typedef struct {
    const char *text;
    Loc loc;
} TableCell;

/* A row without the empty cells at its ends. */
typedef struct {
    size_t first, width;
    Loc loc;
} Extent;

typedef struct {
    const Source *source;
    ScalarType type;
    Diag *diag;
    char separator;
    const char *at, *line_end; /* what is left of the line, for the places of its cells */
    Arena cell_texts;
    VEC(TableCell) row;

    Extent title, table; /* the last row of words, and the first of numbers */
    size_t earlier_title_width;
    bool title_has_number, title_has_digit;
    Loc blank_row; /* the first since the last title */
    bool rows_may_be_numbers, warned, failed;
    Text values;
} Reader;

/* What spreadsheets and statistics programs write in place of a number. */
static bool is_missing_value(const char *text)
{
    static const char *const marks[] = {"#N/A",   "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NAME?",
                                        "#NULL!", "N/A",     "NA",      "null",  "None"};
    size_t length = strcspn(text, ",; \t\n");
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (length == strlen(marks[i]) && strncasecmp(text, marks[i], length) == 0)
            return true;
    return false;
}

static size_t length_before_comment(const char *line, size_t length)
{
    bool quoted = false;
    for (size_t i = 0; i < length; i++) {
        quoted ^= line[i] == '"';
        if (line[i] == '#' && !quoted && (!i || isblank((unsigned char)line[i - 1])) &&
            !is_missing_value(line + i))
            return i;
    }
    return length;
}

/* Titles come first, so the last row decides. */
static char find_separator(const Source *source)
{
    for (uint32_t number = source->line_count; number; number--) {
        size_t length;
        const char *line = source_line(source, number, &length);
        length = length_before_comment(line, length);
        bool quoted = false, has_content = false, has_tab = false, has_comma = false,
             has_semicolon = false;
        for (size_t i = 0; i < length; i++) {
            quoted ^= line[i] == '"';
            has_tab |= !quoted && has_content && line[i] == '\t' && line[i - 1] != ',' &&
                       strspn(line + i, " \t") < length - i;
            has_comma |= !quoted && line[i] == ',';
            has_semicolon |= !quoted && line[i] == ';';
            has_content |= isalnum((unsigned char)line[i]) != 0;
        }
        if (has_content)
            return has_semicolon ? ';' : has_tab ? '\t' : has_comma ? ',' : ' ';
    }
    return ',';
}

/* Also takes a whole number that is written as a float, which is savetxt's default. */
static bool parse_value(ScalarType type, const char *text, uint64_t *bits)
{
    if (scalar_parse(type, text, strlen(text), bits))
        return true;
    char *end;
    long double value = strtold(text, &end);
    if (end == text || *end || strpbrk(text, "xX") || value != truncl(value) ||
        fabsl(value) > 0x1p64L)
        return false;
    char whole[32];
    return scalar_parse(type, whole, (size_t)snprintf(whole, sizeof whole, "%.0Lf", value), bits);
}

static bool is_number(const char *text)
{
    uint64_t bits;
    return scalar_parse(SCALAR_F64, text, strlen(text), &bits);
}

/* Not a number, however it might be spelt. */
static bool is_word(const char *text)
{
    bool has_letter = false, has_digit = strpbrk(text, DIGITS) != NULL;
    for (const char *at = text; *at; at++)
        has_letter |= has_digit ? isalpha((unsigned char)*at) && tolower(*at) != 'e' : true;
    return (has_letter || tolower((unsigned char)*text) == 'e') && !is_number(text) &&
           !is_missing_value(text);
}

static bool is_digits(const char *text, size_t least, size_t most)
{
    size_t length = strspn(text, DIGITS);
    return !text[length] && length >= least && length <= most;
}

/* Whether the cells may be one number, cut at a decimal comma or at thousands separators. */
static bool may_be_one_number(const Reader *reader, const TableCell *cells, size_t width)
{
    const char *first = cells[0].text + (cells[0].text[0] == '-');
    if (width < 2 || !strchr(", ", reader->separator))
        return false;
    for (size_t i = 1; i < width; i++)
        if (cells[i].loc.offset != cells[i - 1].loc.offset + strlen(cells[i - 1].text) + 1)
            return false;
    const char *last = cells[width - 1].text, *after_digits = last + strspn(last, DIGITS);
    if (width == 2 && reader->separator == ',' && scalar_is_float(reader->type) &&
        is_digits(first, 1, SIZE_MAX) && after_digits != last && strchr("eE", *after_digits))
        return true;
    for (size_t i = 1; i + 1 < width; i++)
        if (!is_digits(cells[i].text, 3, 3))
            return false;
    return is_digits(first, 1, 3) && after_digits == last + 3 && strchr(".", *after_digits);
}

/* Semicolons come from the locales that write a thousand as 1.000. */
static bool may_group_thousands(const Reader *reader, const char *text)
{
    text += *text == '-';
    size_t whole = strspn(text, DIGITS);
    return (reader->separator == ';' || !scalar_is_float(reader->type)) && *text != '0' &&
           whole >= 1 && whole <= 3 && text[whole] == '.' && is_digits(text + whole + 1, 3, 3);
}

static void warn_once(Reader *reader, Loc loc, const char *message)
{
    if (!reader->warned)
        diag_warning(reader->diag, loc, "%s", message);
    reader->warned = true;
}

static bool add_value(Reader *reader, const TableCell *cell)
{
    const char *text = cell->text;
    uint64_t bits;
    if (!*text)
        return diag_error(reader->diag, cell->loc, "this cell is empty; write 0 or nan in it");
    if (!parse_value(reader->type, text, &bits))
        return diag_error(reader->diag, cell->loc, "'%.40s' is not a value of type %s%s", text,
                          scalar_name(reader->type),
                          is_word(text) || is_number(text) || is_missing_value(text)
                              ? ""
                              : "; write plain numbers, with a decimal point rather than a comma, "
                                "and no thousands separators");
    if (may_group_thousands(reader, text))
        warn_once(reader, cell->loc,
                  "this point is read as a decimal point, not as a thousands separator");
    text_add_bytes(&reader->values, &bits, scalar_size(reader->type));
    return true;
}

static bool begin_table(Reader *reader, Extent extent)
{
    Extent title = reader->title;
    reader->table = extent;
    if (reader->title_has_number && title.width == extent.width)
        return diag_error(reader->diag, title.loc,
                          "this row mixes words and numbers; if it is a title, put # before it");
    if (reader->title_has_digit && reader->earlier_title_width == extent.width)
        warn_once(reader, title.loc, "this row is skipped, as a second title");
    if (title.width > extent.width && reader->separator != ' ')
        warn_once(reader, title.loc, "there are more titles than columns that hold numbers");
    if (title.first == extent.first + 1 && title.width + 1 == extent.width)
        warn_once(reader, extent.loc,
                  "this column has no title, as row numbers have none, but it is read as data");
    return true;
}

static bool add_numbers(Reader *reader, const TableCell *cells, Extent extent)
{
    if (!reader->table.width && !begin_table(reader, extent))
        return false;
    if (extent.first != reader->table.first || extent.width != reader->table.width) {
        diag_error(reader->diag, extent.loc,
                   "this row fills columns %zu to %zu, but the first fills %zu to %zu",
                   extent.first + 1, extent.first + extent.width, reader->table.first + 1,
                   reader->table.first + reader->table.width);
        diag_note(reader->diag, NO_LOC,
                  "a table has no empty cells, decimal commas or thousands separators");
        return false;
    }
    if (reader->blank_row.file && extent.width == 1)
        warn_once(reader, reader->blank_row,
                  "this blank row is skipped; if it is an empty cell, write 0 or nan in it");
    reader->rows_may_be_numbers &= may_be_one_number(reader, cells, extent.width);
    for (size_t i = 0; i < extent.width; i++)
        if (!add_value(reader, &cells[i]))
            return false;
    return true;
}

static bool add_row(Reader *reader)
{
    const TableCell *cells = reader->row.items;
    size_t first = 0, end = reader->row.count;
    while (end && !*cells[end - 1].text)
        end--;
    while (first < end && !*cells[first].text)
        first++;
    if (first == end) {
        if ((reader->table.width || reader->title.width) && !reader->blank_row.file)
            reader->blank_row =
                (Loc){reader->source, (uint32_t)(reader->at - reader->source->text)};
        return true;
    }
    Extent extent = {first, end - first, cells[first].loc};
    bool has_word = false, has_number = false, has_digit = false;
    for (size_t i = first; i < end && !reader->table.width; i++) {
        const char *text = cells[i].text;
        has_word |= is_word(text);
        has_digit |= strpbrk(text, DIGITS) || strstr(text, FULL_WIDTH_FORM);
        has_number |= *text && (!is_word(text) || isdigit((unsigned char)text[*text == '-']));
    }
    if (!has_word)
        return add_numbers(reader, cells + first, extent);
    reader->earlier_title_width = reader->title.width;
    reader->title = extent;
    reader->title_has_digit = has_digit;
    reader->blank_row = NO_LOC;
    reader->title_has_number = has_number;
    return true;
}

static void on_cell(void *bytes, size_t length, void *context)
{
    Reader *reader = context;
    if (!length && reader->separator == ' ')
        return;
    const char *text = arena_substring(&reader->cell_texts, bytes, length);
    const char *found = memmem(reader->at, (size_t)(reader->line_end - reader->at), text, length);
    Loc loc = {reader->source, (uint32_t)((found ? found : reader->at) - reader->source->text)};
    reader->at = found ? found + length : reader->at;
    VEC_PUSH(&reader->row, (TableCell){text + strspn(text, " "), loc});
}

static void on_row_end(int terminator UNUSED, void *context)
{
    Reader *reader = context;
    reader->failed = reader->failed || !add_row(reader);
    reader->row.count = 0;
    arena_free(&reader->cell_texts);
}

static void *resize_cell(void *bytes, size_t size)
{
    return heap_resize(bytes, size, 1);
}

static bool read_rows(Reader *reader)
{
    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)reader->separator);
    csv_set_blk_size(&parser, reader->source->size + 1); /* It grows by this much at a time. */
    csv_set_realloc_func(&parser, resize_cell);
    Loc row_start = {reader->source, 0};
    for (uint32_t line = 1; line <= reader->source->line_count && !reader->failed; line++) {
        size_t whole;
        const char *text = source_line(reader->source, line, &whole);
        size_t length = length_before_comment(text, whole);
        if (length < whole && strspn(text, " \t") == length)
            continue;
        reader->at = text;
        reader->line_end = text + length;
        if (!parser.quoted)
            row_start.offset = (uint32_t)(text - reader->source->text);
        csv_parse(&parser, text, length, on_cell, on_row_end, reader);
        csv_parse(&parser, "\n", 1, on_cell, on_row_end, reader);
    }
    bool quotes_match = !parser.quoted;
    csv_free(&parser);
    return !reader->failed && (quotes_match || diag_error(reader->diag, row_start,
                                                          "this row's quote is never closed"));
}

static bool check_columns(const Reader *reader)
{
    if (!reader->table.width)
        return reader->title_has_number
                   ? diag_error(reader->diag, reader->title.loc,
                                "no row holds numbers alone; remove any labels and units")
                   : diag_error_in(reader->diag, reader->source->name, "the table has no numbers");
    if (!reader->rows_may_be_numbers || reader->title.width == reader->table.width)
        return true;
    const char *doubt = "each row could be one number with a decimal comma or thousands separators";
    if (reader->title.width == 1)
        return diag_error(reader->diag, reader->table.loc,
                          "%s; write plain numbers, or give each column a title", doubt);
    diag_warning(reader->diag, reader->table.loc, "%s, but is read as %zu columns", doubt,
                 reader->table.width);
    return true;
}

bool table_parse(Arena *arena, const Source *source, Data *data, Diag *diag)
{
    Reader reader = {.source = source,
                     .type = data->type,
                     .diag = diag,
                     .separator = find_separator(source),
                     .rows_may_be_numbers = true};
    bool ok = read_rows(&reader) && check_columns(&reader);
    data->fill = FILL_PATTERN;
    data->size = data->pattern_size = reader.values.length;
    data->pattern = arena_copy(arena, reader.values.data, reader.values.length);
    text_free(&reader.values);
    VEC_FREE(&reader.row);
    arena_free(&reader.cell_texts);
    return ok;
}
