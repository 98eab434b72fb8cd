#include "core/map.h"

#include "core/alloc.h"
#include "core/random.h"

#include <string.h>

enum { FIRST_CAPACITY = 16 };

uint64_t hash_bytes(const void *bytes, size_t length)
{
    uint64_t hash = 0xcbf29ce484222325;
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3;
    return mix_bits(hash);
}

static struct NameSlot *name_slot(const NameMap *map, const char *key, size_t length, uint64_t hash)
{
    for (size_t at = hash;; at++) {
        struct NameSlot *slot = &map->slots[at & (map->capacity - 1)];
        if (!slot->key ||
            (slot->hash == hash && slot->length == length && memcmp(slot->key, key, length) == 0))
            return slot;
    }
}

static void grow_name_map(NameMap *map)
{
    NameMap old = *map;
    map->capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
    map->slots = HEAP_NEW(struct NameSlot, map->capacity);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].key)
            *name_slot(map, old.slots[i].key, old.slots[i].length, old.slots[i].hash) =
                old.slots[i];
    free(old.slots);
}

void *name_map_get(const NameMap *map, const char *key, size_t length)
{
    return map->count ? name_slot(map, key, length, hash_bytes(key, length))->value : NULL;
}

void name_map_put(NameMap *map, const char *key, size_t length, void *value)
{
    if (2 * map->count >= map->capacity)
        grow_name_map(map);
    uint64_t hash = hash_bytes(key, length);
    struct NameSlot *slot = name_slot(map, key, length, hash);
    map->count += !slot->key;
    *slot = (struct NameSlot){key, length, hash, value};
}

void name_map_free(NameMap *map)
{
    free(map->slots);
    *map = (NameMap){0};
}

static struct IntSlot *int_slot(const IntMap *map, uint64_t key)
{
    for (size_t at = mix_bits(key);; at++) {
        struct IntSlot *slot = &map->slots[at & (map->capacity - 1)];
        if (!slot->used || slot->key == key)
            return slot;
    }
}

static void grow_int_map(IntMap *map)
{
    IntMap old = *map;
    map->capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
    map->slots = HEAP_NEW(struct IntSlot, map->capacity);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].used)
            *int_slot(map, old.slots[i].key) = old.slots[i];
    free(old.slots);
}

IntValue *int_map_find(const IntMap *map, uint64_t key)
{
    struct IntSlot *slot = map->count ? int_slot(map, key) : NULL;
    return slot && slot->used ? &slot->value : NULL;
}

IntValue *int_map_at(IntMap *map, uint64_t key)
{
    if (2 * map->count >= map->capacity)
        grow_int_map(map);
    struct IntSlot *slot = int_slot(map, key);
    map->count += !slot->used;
    slot->used = true;
    slot->key = key;
    return &slot->value;
}

void int_map_free(IntMap *map)
{
    free(map->slots);
    *map = (IntMap){0};
}
