#include "api/clang/cache.h"

#include "core/file.h"
#include "core/limits.h"

#include <dirent.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    NAME_BYTES = SHA256_DIGEST_SIZE, /* of a digest, that an entry's name spells */
    SOURCE_NAME_BYTES = 8,
    MOST_CACHE_BYTES = 512 << 20,
    STORES_PER_PRUNING = 64, /* on average */
};

#define HEX_DIGITS "0123456789abcdef"

typedef struct {
    uint8_t bytes[SHA256_DIGEST_SIZE];
} Digest;

CacheKey key_start(void)
{
    CacheKey key;
    sha256_init(&key);
    return key;
}

void key_add(CacheKey *key, const void *bytes, size_t size)
{
    sha256_update(key, sizeof size, (const uint8_t *)&size);
    if (size)
        sha256_update(key, size, bytes);
}

void key_add_string(CacheKey *key, const char *text)
{
    key_add(key, text, text ? strlen(text) + 1 : 0);
}

void key_add_installed_file(CacheKey *key, const char *path)
{
    struct stat status = {0};
    stat(path, &status);
    const int64_t facts[] = {(int64_t)status.st_ino, status.st_size, status.st_mtim.tv_sec,
                             status.st_mtim.tv_nsec};
    key_add(key, facts, sizeof facts);
}

static Digest digest_of(CacheKey key, const void *more, size_t size)
{
    Digest digest;
    key_add(&key, more, size);
    sha256_digest(&key, sizeof digest.bytes, digest.bytes);
    return digest;
}

static const char *entry_path(const char *folder, Digest digest, size_t bytes, const char *ending,
                              Arena *arena)
{
    char name[2 * sizeof digest.bytes + 1] = "";
    for (size_t i = 0; i < bytes; i++)
        snprintf(name + 2 * i, 3, "%02x", digest.bytes[i]);
    return arena_printf(arena, "%s/%s%s", folder, name, ending);
}

const char *cache_folder(Arena *arena)
{
    const char *base = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (!base || *base != '/')
        base = home && *home == '/' ? arena_printf(arena, "%s/.cache", home) : NULL;
    if (!base)
        return NULL;
    const char *folder = arena_printf(arena, "%s/gcnsim/opencl", base);
    mkdir(base, S_IRWXU);
    mkdir(arena_printf(arena, "%s/gcnsim", base), S_IRWXU);
    mkdir(folder, S_IRWXU);
    /* Code that another user could have put there is not run. */
    struct stat status;
    bool is_ours = stat(folder, &status) == 0 && S_ISDIR(status.st_mode) &&
                   status.st_uid == geteuid() && !(status.st_mode & S_IWOTH);
    return is_ours ? folder : NULL;
}

/* An entry holds the log with its NUL, the output, and a digest of the key and both. */
bool cache_load(const char *folder, const CacheKey *key, Text *output, Text *log)
{
    Diag ignored = {0};
    Text entry = {0};
    const char *path = entry_path(folder, digest_of(*key, NULL, 0), NAME_BYTES, "", &ignored.arena);
    bool found =
        file_read(path, LIMIT_OBJECT_FILE_BYTES, &entry, &ignored) && entry.length > sizeof(Digest);
    size_t size = found ? entry.length - sizeof(Digest) : 0;
    Digest digest = digest_of(*key, entry.data, size);
    found = found && memcmp(&digest, entry.data + size, sizeof digest) == 0 &&
            strlen(entry.data) < size;
    if (found) {
        size_t log_size = strlen(entry.data) + 1;
        text_add(log, entry.data);
        text_add_bytes(output, entry.data + log_size, size - log_size);
        utimensat(AT_FDCWD, path, NULL, 0);
    }
    text_free(&entry);
    diag_free(&ignored);
    return found;
}

typedef struct {
    const char *name;
    int64_t used, size;
} Entry;

static int latest_first(const void *left, const void *right)
{
    const Entry *a = left, *b = right;
    return (a->used < b->used) - (a->used > b->used);
}

static bool is_entry_name(const char *name)
{
    size_t digits = strspn(name, HEX_DIGITS);
    return digits == 2 * (size_t)NAME_BYTES
               ? !name[digits]
               : digits == 2 * (size_t)SOURCE_NAME_BYTES && string_equal(name + digits, ".cl");
}

static void prune(const char *folder, Arena *arena)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return;
    VEC(Entry) entries = {0};
    struct stat status;
    for (const struct dirent *file; (file = readdir(listing));)
        if (is_entry_name(file->d_name) && fstatat(dirfd(listing), file->d_name, &status, 0) == 0)
            VEC_PUSH_IN(
                arena, &entries,
                (Entry){arena_string(arena, file->d_name), status.st_mtime, status.st_size});
    if (entries.count)
        qsort(entries.items, entries.count, sizeof(Entry), latest_first);
    int64_t total = 0;
    FOR_EACH(entry, &entries)
        if ((total += entry->size) > MOST_CACHE_BYTES)
            unlinkat(dirfd(listing), entry->name, 0);
    closedir(listing);
}

void cache_store(const char *folder, const CacheKey *key, const Text *output, const char *log)
{
    Diag ignored = {0};
    Text entry = {0};
    text_add_bytes(&entry, log, strlen(log) + 1);
    text_add_bytes(&entry, text_string(output), output->length);
    Digest name = digest_of(*key, NULL, 0), check = digest_of(*key, entry.data, entry.length);
    text_add_bytes(&entry, &check, sizeof check);
    file_write(entry_path(folder, name, NAME_BYTES, "", &ignored.arena), entry.data, entry.length,
               &ignored);
    if (name.bytes[0] % STORES_PER_PRUNING == 0)
        prune(folder, &ignored.arena);
    text_free(&entry);
    diag_free(&ignored);
}

const char *cache_keep_source(const char *folder, const Text *source, Arena *arena)
{
    Diag ignored = {0};
    const char *path = entry_path(folder, digest_of(key_start(), source->data, source->length),
                                  SOURCE_NAME_BYTES, ".cl", arena);
    bool kept = file_write(path, source->data, source->length, &ignored);
    diag_free(&ignored);
    return kept ? path : NULL;
}
