#include "core/file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CHUNK_BYTES = 1 << 16, MOST_LINKS = 40 };

static bool is_standard_stream(const char *path)
{
    return string_equal(path, "-");
}

const char *file_display_name(const char *path)
{
    return is_standard_stream(path) ? "<stdin>" : path;
}

static bool read_stream(FILE *stream, const char *name, uint64_t limit, Text *bytes, Diag *diag)
{
    struct stat status;
    bool too_large = fstat(fileno(stream), &status) == 0 && S_ISREG(status.st_mode) &&
                     (uint64_t)status.st_size > limit;
    char chunk[CHUNK_BYTES];
    size_t start = bytes->length, got = sizeof chunk;
    while (!too_large && got == sizeof chunk) {
        got = fread(chunk, 1, sizeof chunk, stream);
        text_add_bytes(bytes, chunk, got);
        too_large = bytes->length - start > limit;
    }
    if (too_large)
        return diag_error_in(diag, name, "file is over the limit of %" PRIu64 " MiB", limit >> 20);
    return !ferror(stream) || diag_error_in(diag, name, "cannot read: %s", strerror(errno));
}

bool file_read(const char *path, uint64_t limit, Text *bytes, Diag *diag)
{
    FILE *stream = is_standard_stream(path) ? stdin : fopen(path, "rbe");
    if (!stream)
        return diag_error_in(diag, path, "cannot open: %s", strerror(errno));
    bool ok = read_stream(stream, file_display_name(path), limit, bytes, diag);
    if (stream != stdin)
        fclose(stream);
    return ok;
}

bool file_read_part(const char *path, uint64_t offset, uint64_t size, void *bytes, Diag *diag)
{
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return diag_error_in(diag, path, "cannot open: %s", strerror(errno));
    bool ok = fseeko(stream, (off_t)offset, SEEK_SET) == 0 && fread(bytes, 1, size, stream) == size;
    if (!ok)
        diag_error_in(diag, path, "cannot read: %s",
                      feof(stream) ? "it ends too soon" : strerror(errno));
    fclose(stream);
    return ok;
}

bool file_has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

bool file_is_same(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && S_ISREG(first.st_mode) &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

const char *file_beside(Arena *arena, const char *anchor, const char *path)
{
    const char *slash = anchor ? strrchr(anchor, '/') : NULL;
    if (!slash || path[0] == '/' || is_standard_stream(path))
        return arena_string(arena, path);
    return arena_printf(arena, "%.*s/%s", (int)(slash - anchor), anchor, path);
}

static bool cannot_write(const char *path, Diag *diag)
{
    return diag_error_in(diag, is_standard_stream(path) ? "<stdout>" : path, "cannot write: %s",
                         strerror(errno));
}

/* Creates a new file beside `path`, and adds its name to `name`. */
static int create_sibling(const char *path, Text *name)
{
    const char *slash = strrchr(path, '/');
    int folder_length = slash ? (int)(slash + 1 - path) : 0;
    text_printf(name, "%.*s.gcnsim-%d.tmp", folder_length, path, gettid());
    return open(name->data, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
}

/* Signals wait while a temporary file has a name, so that none is ever left behind. */
static sigset_t hold_signals(void)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    return before;
}

static FILE *open_nameless(const char *path)
{
    Text name = {0};
    sigset_t signals = hold_signals();
    int descriptor = create_sibling(path, &name);
    if (descriptor >= 0)
        unlink(name.data);
    pthread_sigmask(SIG_SETMASK, &signals, NULL);
    text_free(&name);
    return descriptor < 0 ? NULL : fdopen(descriptor, "w+b");
}

/* Even if it is redirected to a file, which must then not be replaced. */
static FILE *standard_stream_named(const char *path)
{
    if (is_standard_stream(path) || string_equal(path, "/dev/stdout") ||
        string_equal(path, "/dev/fd/1"))
        return stdout;
    return string_equal(path, "/dev/stderr") || string_equal(path, "/dev/fd/2") ? stderr : NULL;
}

bool output_is_stream(const char *path)
{
    struct stat status;
    return standard_stream_named(path) || (stat(path, &status) == 0 && !S_ISREG(status.st_mode));
}

char *output_resolve(const char *path)
{
    Arena arena = {0};
    char target[PATH_MAX];
    ssize_t length;
    for (int i = 0; i < MOST_LINKS && (length = readlink(path, target, sizeof target)) > 0; i++)
        path = file_beside(&arena, path, arena_substring(&arena, target, (size_t)length));
    const char *slash = strrchr(path, '/');
    if (realpath(file_beside(&arena, path, "."), target))
        path = arena_printf(&arena, "%s/%s", target, slash ? slash + 1 : path);
    char *resolved = heap_string(path);
    arena_free(&arena);
    return resolved;
}

bool output_is_same(const char *a, const char *b)
{
    if (output_is_stream(a) || output_is_stream(b))
        return false;
    char *first = output_resolve(a), *second = output_resolve(b);
    bool same = string_equal(first, second) || file_is_same(first, second);
    free(first);
    free(second);
    return same;
}

bool output_check(const char *path, Diag *diag)
{
    struct stat status;
    if (standard_stream_named(path))
        return true;
    bool exists = stat(path, &status) == 0;
    if (exists && S_ISDIR(status.st_mode))
        return diag_error_in(diag, path, "cannot write: it is a folder");
    if (!exists && (errno != ENOENT || !*path))
        return cannot_write(path, diag);
    if (output_is_stream(path)) /* Opening a pipe would wait for its reader, and then end it. */
        return access(path, W_OK) == 0 || cannot_write(path, diag);
    OutputFile file;
    bool ok = output_open(&file, path, diag);
    output_discard(&file);
    return ok;
}

bool output_check_folder(const char *path, Diag *diag)
{
    Arena arena = {0};
    char *folder = arena_string(&arena, path);
    while (access(folder, F_OK) != 0 && errno == ENOENT && !string_equal(folder, "."))
        folder = dirname(folder);
    FILE *stream = open_nameless(arena_printf(&arena, "%s/", folder));
    bool ok = stream || cannot_write(path, diag);
    if (stream)
        fclose(stream);
    arena_free(&arena);
    return ok;
}

bool folder_make(const char *path, Diag *diag)
{
    char *part = heap_string(path);
    bool ok = true;
    for (size_t length = 1; ok && length <= strlen(path); length++) {
        if (path[length] && path[length] != '/')
            continue;
        part[length] = '\0';
        ok = mkdir(part, 0777) == 0 || errno == EEXIST ||
             diag_error(diag, NO_LOC, "cannot make the folder '%s': %s", part, strerror(errno));
        part[length] = path[length];
    }
    free(part);
    return ok;
}

bool output_open(OutputFile *file, const char *path, Diag *diag)
{
    *file = (OutputFile){.stream = standard_stream_named(path), .staged = !output_is_stream(path)};
    file->path = file->staged ? output_resolve(path) : heap_string(path); /* A link stays one. */
    if (!file->stream)
        file->stream = file->staged ? open_nameless(file->path) : fopen(path, "wbe");
    if (file->stream)
        return true;
    cannot_write(path, diag);
    output_discard(file);
    return false;
}

static bool copy_descriptor(int from, int to)
{
    off_t offset = 0;
    ssize_t copied;
    while ((copied = copy_file_range(from, &offset, to, NULL, SSIZE_MAX / 2, 0)) > 0)
        continue;
    return copied == 0;
}

static bool publish(const OutputFile *file, Diag *diag)
{
    Text name = {0};
    sigset_t signals = hold_signals();
    int descriptor = create_sibling(file->path, &name);
    bool ok = descriptor >= 0 && copy_descriptor(fileno(file->stream), descriptor);
    ok = (descriptor >= 0 && close(descriptor) == 0) && ok && rename(name.data, file->path) == 0;
    if (!ok)
        cannot_write(file->path, diag);
    if (!ok && descriptor >= 0)
        unlink(name.data);
    pthread_sigmask(SIG_SETMASK, &signals, NULL);
    text_free(&name);
    return ok;
}

bool output_commit(OutputFile *file, Diag *diag)
{
    bool ok =
        (fflush(file->stream) == 0 && !ferror(file->stream)) || cannot_write(file->path, diag);
    ok = ok && (!file->staged || publish(file, diag));
    output_discard(file);
    return ok;
}

void output_discard(OutputFile *file)
{
    if (file->stream && file->stream != stdout && file->stream != stderr)
        fclose(file->stream);
    free(file->path);
    *file = (OutputFile){0};
}

bool file_write(const char *path, const void *bytes, size_t size, Diag *diag)
{
    OutputFile file;
    if (!output_open(&file, path, diag))
        return false;
    if (size)
        fwrite(bytes, 1, size, file.stream);
    return output_commit(&file, diag);
}
