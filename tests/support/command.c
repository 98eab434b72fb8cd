#include "tests/support/command.h"

#include "core/file.h"
#include "core/limits.h"
#include "tests/support/test.h"

#include <ftw.h>
#include <libgen.h>
#include <limits.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

static Arena strings;
static char *root, *folder;

void scratch_create(void)
{
    const char *parent = getenv("TMPDIR");
    root = mkdtemp(arena_printf(&strings, "%s/gcnsim-test-XXXXXX", parent ? parent : "/tmp"));
    ck_assert_ptr_nonnull(root);
}

void scratch_begin_test(void)
{
    folder = NULL;
}

static int remove_entry(const char *path, const struct stat *status UNUSED, int type UNUSED,
                        struct FTW *walk UNUSED)
{
    return remove(path);
}

void scratch_remove(void)
{
    nftw(root, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_path(const char *name)
{
    if (!folder)
        folder = mkdtemp(arena_printf(&strings, "%s/XXXXXX", root));
    ck_assert_ptr_nonnull(folder);
    return arena_printf(&strings, "%s/%s", folder, name);
}

const char *scratch_write_bytes(const char *name, const void *bytes, size_t size)
{
    Diag diag = {0};
    const char *path = scratch_path(name);
    EXPECT(file_write(path, bytes, size, &diag), "cannot write %s", path);
    return path;
}

const char *scratch_write(const char *name, const char *text)
{
    return scratch_write_bytes(name, text, strlen(text));
}

const char *scratch_read(const char *name)
{
    Diag diag = {0};
    Text bytes = {0};
    EXPECT(file_read(scratch_path(name), LIMIT_OBJECT_FILE_BYTES, &bytes, &diag), "cannot read %s",
           name);
    const char *text = arena_substring(&strings, bytes.data, bytes.length);
    text_free(&bytes);
    return text;
}

static void export_environment(void)
{
    char path[PATH_MAX];
    ck_assert_ptr_nonnull(realpath("/proc/self/exe", path));
    setenv("BUILT", dirname(path), 1);
    ck_assert_ptr_nonnull(getcwd(path, sizeof path));
    setenv("SOURCE", path, 1);
    setenv("SCRATCH", scratch_path(""), 1);
}

Outcome shell(const char *format, ...)
{
    Text script = {0};
    text_add(&script, "PATH=$BUILT:$PATH; cd \"$SCRATCH\" && exec </dev/null >../out 2>../err\n");
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&script, format, arguments);
    va_end(arguments);

    export_environment();
    char *words[] = {"bash", "-c", script.data, NULL};
    pid_t child;
    int status = 0;
    ck_assert_int_eq(posix_spawnp(&child, words[0], NULL, NULL, words, environ), 0);
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    text_free(&script);
    return (Outcome){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                     scratch_read("../out"), scratch_read("../err")};
}
