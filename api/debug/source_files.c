#include "api/debug/source_files.h"

#include "core/file.h"

#include <string.h>
#include <sys/stat.h>

const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static Source *load_quietly(const char *path)
{
    struct stat status;
    Diag ignored = {0};
    Source *text =
        stat(path, &status) == 0 && S_ISREG(status.st_mode) ? source_load(path, &ignored) : NULL;
    diag_free(&ignored);
    return text;
}

const Source *source_files_text(SourceFiles *files, ProgramLine line)
{
    if (line.text)
        return line.text;
    FOR_EACH(file, &files->list)
        if (string_equal(file->name, line.file))
            return file->text;
    KnownSource file = {arena_string(&files->arena, line.file), load_quietly(line.file)};
    if (!file.text)
        file.text =
            load_quietly(file_beside(&files->arena, files->program_path, base_name(line.file)));
    VEC_PUSH_IN(&files->arena, &files->list, file);
    return file.text;
}

void source_files_free(SourceFiles *files)
{
    FOR_EACH(file, &files->list)
        source_free(file->text);
    arena_free(&files->arena);
}
