#include "core/tree.h"

#include "core/file.h"

#include <errno.h>
#include <fts.h>
#include <string.h>
#include <sys/stat.h>

bool path_is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static int by_name(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

bool tree_list(const char *folder, const char *extension, Arena *arena, Paths *paths, Diag *diag)
{
    FTS *tree =
        fts_open((char *[]){arena_string(arena, folder), NULL}, FTS_LOGICAL | FTS_NOCHDIR, by_name);
    if (!tree)
        return diag_error_in(diag, folder, "cannot open: %s", strerror(errno));
    bool ok = true;
    for (const FTSENT *entry; ok && (entry = fts_read(tree));) {
        bool is_folder =
            entry->fts_info == FTS_D || entry->fts_info == FTS_DP || entry->fts_info == FTS_DC;
        if (entry->fts_info == FTS_NS || entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR)
            ok =
                diag_error_in(diag, entry->fts_path, "cannot open: %s", strerror(entry->fts_errno));
        else if (!is_folder && file_has_extension(entry->fts_name, extension))
            VEC_PUSH_IN(arena, paths, arena_string(arena, entry->fts_path));
    }
    fts_close(tree);
    return ok;
}
