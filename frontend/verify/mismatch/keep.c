#include "frontend/verify/mismatch/keep.h"

#include "core/file.h"
#include "core/limits.h"
#include "frontend/verify/compiler/folder.h"
#include "frontend/verify/compiler/subject.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/random.h>

static bool same_contents(const char *one, const char *other)
{
    Text a = {0}, b = {0};
    Diag ignored = {0};
    bool same = file_read(one, LIMIT_OBJECT_FILE_BYTES, &a, &ignored) &&
                file_read(other, LIMIT_OBJECT_FILE_BYTES, &b, &ignored) && a.length == b.length &&
                !memcmp(text_string(&a), text_string(&b), a.length);
    text_free(&a);
    text_free(&b);
    diag_free(&ignored);
    return same;
}

static bool holds_copy_of(Arena *arena, const char *folder, const char *original)
{
    DIR *files = opendir(original);
    if (!files)
        return false;
    bool same = true;
    for (const struct dirent *file; same && (file = readdir(files));)
        same = string_equal(file->d_name, ".") || string_equal(file->d_name, "..") ||
               same_contents(arena_printf(arena, "%s/%s", original, file->d_name),
                             arena_printf(arena, "%s/%s", folder, file->d_name));
    closedir(files);
    return same;
}

/* Renaming fails on a folder that holds anything, so two runs cannot take one name. */
static const char *publish(Arena *arena, const char *draft, const char *wanted, Diag *diag)
{
    for (unsigned n = 1;; n++) {
        const char *path = n == 1 ? wanted : arena_printf(arena, "%s-%u", wanted, n);
        if (rename(draft, path) == 0)
            return path;
        if (errno != ENOTEMPTY && errno != EEXIST && errno != ENOTDIR) {
            diag_error(diag, NO_LOC, "cannot make the folder '%s': %s", path, strerror(errno));
            return NULL;
        }
        if (holds_copy_of(arena, path, draft))
            return path;
    }
}

static const char *moved(Arena *arena, const char *file, const char *folder)
{
    return file && folder ? arena_printf(arena, "%s%s", folder, strrchr(file, '/')) : NULL;
}

bool verify_keep(const Source *source, const VerifyOptions *options, Judgement *judgement,
                 const char *folder, const char *name, Arena *arena, Diag *diag)
{
    uint64_t unique;
    if (getentropy(&unique, sizeof unique) != 0)
        return diag_error(diag, NO_LOC, "cannot name a folder: %s", strerror(errno));
    const char *slash = ends_with(folder, "/") ? "" : "/";
    const char *drafts = arena_printf(arena, "%s%s.draft-%016" PRIx64, folder, slash, unique);
    bool ok = subject_defer_interruption(&options->subject) &&
              verify_save(source, options, judgement, drafts, name, arena, diag);
    const char *path = NULL;
    if (judgement->report_path) {
        path = publish(arena, arena_printf(arena, "%s/%s", drafts, name),
                       arena_printf(arena, "%s%s%s", folder, slash, name), diag);
        ok = ok && path;
    }
    judgement->case_path = moved(arena, judgement->case_path, path);
    judgement->report_path = moved(arena, judgement->report_path, path);
    folder_remove(drafts);
    subject_allow_interruption(&options->subject);
    return ok;
}
