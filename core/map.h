/* Hash maps, ready when zeroed. To visit one, walk `capacity` slots and skip the unused. */
#ifndef CORE_MAP_H
#define CORE_MAP_H

#include "core/base.h"

/* From byte strings, which the map borrows, to pointers. A slot is unused if its key is NULL. */
typedef struct {
    struct NameSlot {
        const char *key;
        size_t length;
        uint64_t hash;
        void *value;
    } * slots;
    size_t count, capacity;
} NameMap;

void *name_map_get(const NameMap *map, const char *key, size_t length); /* NULL if absent */
void name_map_put(NameMap *map, const char *key, size_t length, void *value);
void name_map_free(NameMap *map);

typedef union {
    uint64_t number;
    void *pointer;
} IntValue;

typedef struct {
    struct IntSlot {
        uint64_t key;
        IntValue value;
        bool used;
    } * slots;
    size_t count, capacity;
} IntMap;

/* Both results last until the next insertion. */
IntValue *int_map_find(const IntMap *map, uint64_t key); /* NULL if absent */
IntValue *int_map_at(IntMap *map, uint64_t key);         /* inserts zero if absent */
void int_map_free(IntMap *map);

uint64_t hash_bytes(const void *bytes, size_t length);

#endif
