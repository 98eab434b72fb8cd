/* Source lines, and the directives that say nothing about what the code does. */
#include "isa/asm/assembler.h"

enum { LIMIT_FILE_NUMBER = 65535 };

/* "NAME", or NUMBER ["FOLDER"] "NAME" [md5 ...]. Files keep their numbers, which DWARF refers to.
 */
static bool handle_file(Assembler *as, Cursor *cursor, int variant UNUSED)
{
    Arena *arena = &as->object->arena;
    uint64_t number;
    if (cursor_peek(cursor) == '"')
        return take_arena_string(&as->arena, cursor) != NULL;
    if (!asm_parse_bounded(as, cursor, "the file's number", LIMIT_FILE_NUMBER, &number))
        return false;
    const char *name = take_arena_string(arena, cursor);
    if (name && cursor_peek(cursor) == '"') {
        const char *folder = name;
        name = take_arena_string(arena, cursor);
        if (name && *folder && *name != '/')
            name = arena_printf(arena, "%s/%s", folder, name);
    }
    if (!name)
        return false;
    Lines *lines = &as->object->source_lines;
    while (lines->files.count <= number)
        VEC_PUSH(&lines->files, (LineFile){.name = ""});
    lines->files.items[number].name = *name ? name : "<unnamed>";
    cursor->at = cursor->end;
    return true;
}

/* FILE LINE [COLUMN] [flags]: for the next instruction and those after it. */
static bool handle_loc(Assembler *as, Cursor *cursor, int variant UNUSED)
{
    const Lines *lines = &as->object->source_lines;
    uint64_t file, line, column = 0;
    cursor_peek(cursor);
    const char *at = cursor->at;
    if (!asm_parse_bounded(as, cursor, "the file's number", LIMIT_FILE_NUMBER, &file) ||
        !asm_parse_bounded(as, cursor, "the line", INT32_MAX, &line))
        return false;
    if (cursor_peek(cursor) >= '0' && *cursor->at <= '9' &&
        !asm_parse_bounded(as, cursor, "the column", INT32_MAX, &column))
        return false;
    if (file >= lines->files.count || !*lines->files.items[file].name)
        return cursor_fail(cursor, at, "no .file has this number");
    as->next_source_line =
        (LineRow){.file = (uint32_t)file, .line = (uint32_t)line, .column = (uint32_t)column};
    as->has_source_line = true;
    cursor->at = cursor->end;
    return true;
}

static bool ignore(Assembler *as UNUSED, Cursor *cursor, int variant UNUSED)
{
    cursor->at = cursor->end;
    return true;
}

const Directive debug_directives[] = {
    {".file", handle_file, 0},   {".loc", handle_loc, 0},
    {".cfi_", ignore, 0}, /* stands for every directive that starts so */
    {".ident", ignore, 0},       {".addrsig", ignore, 0},
    {".addrsig_sym", ignore, 0}, {".no_dead_strip", ignore, 0},
    {".cg_profile", ignore, 0},  {0},
};
