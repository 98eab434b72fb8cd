#include "sim/timing/cache.h"

void cache_init(Cache *cache, uint64_t line_count, unsigned ways)
{
    *cache = (Cache){HEAP_NEW(CacheLine, line_count), (uint32_t)(line_count / ways), ways};
}

void cache_free(Cache *cache)
{
    free(cache->lines);
}
