/*
 * What clang made, kept on disk under a digest of all that it was given. Any number of processes
 * may share the folder: an entry appears whole, and one that is damaged counts as absent.
 */
#ifndef API_CLANG_CACHE_H
#define API_CLANG_CACHE_H

#include "core/alloc.h"
#include "core/text.h"

#include <nettle/sha2.h>

typedef struct sha256_ctx CacheKey;

CacheKey key_start(void);
void key_add(CacheKey *key, const void *bytes, size_t size);
void key_add_string(CacheKey *key, const char *text); /* which may be NULL */
/* For a large file that is replaced rather than edited: its identity, size and time. */
void key_add_installed_file(CacheKey *key, const char *path);

/* Makes the folder if it is missing. NULL if there can be none. */
const char *cache_folder(Arena *arena);
/* Appends what was stored, or returns false. */
bool cache_load(const char *folder, const CacheKey *key, Text *output, Text *log);
void cache_store(const char *folder, const CacheKey *key, const Text *output, const char *log);
/* Keeps a program's source where reports can name it. Returns its path, or NULL. */
const char *cache_keep_source(const char *folder, const Text *source, Arena *arena);

#endif
