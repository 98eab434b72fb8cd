/* The regions of a session, and how a launch borrows them. */
#include "api/host/state.h"

#include <inttypes.h>
#include <string.h>

/* How many of its own regions start at or below `address`. */
static size_t rank_in(const RegionTable *table, uint64_t address)
{
    return regions_rank(table->own.items, table->own.count, address);
}

void table_add(RegionTable *table, Region *region, bool adopted)
{
    table->version++;
    if (adopted) {
        VEC_PUSH(&table->adopted, region);
        return;
    }
    size_t rank = rank_in(table, region->base);
    VEC_INSERT(&table->own, rank, region);
}

void table_remove(RegionTable *table, const Region *region, bool adopted)
{
    table->version++;
    Region **regions = adopted ? table->adopted.items : table->own.items;
    size_t position = (adopted ? table->adopted.count : rank_in(table, region->base)) - 1;
    while (regions[position] != region)
        position--;
    if (adopted)
        VEC_REMOVE(&table->adopted, position);
    else
        VEC_REMOVE(&table->own, position);
}

static uint64_t end_of(const Region *region)
{
    return region->base + region->size;
}

Region *table_find(const RegionTable *table, uint64_t address)
{
    size_t rank = rank_in(table, address);
    if (rank && region_holds(table->own.items[rank - 1], address, 1))
        return table->own.items[rank - 1];
    Region *longest = NULL;
    FOR_EACH(region, &table->adopted)
        if (region_holds(*region, address, 1) && (!longest || end_of(*region) >= end_of(longest)))
            longest = *region;
    return longest;
}

static Region *lend(void *self, uint64_t address)
{
    const Launcher *launcher = self;
    Region *region = table_find(&launcher->table, address);
    if (!region) {
        pthread_mutex_lock(&launcher->session->lock);
        region = table_find(&launcher->session->table, address);
        pthread_mutex_unlock(&launcher->session->lock);
    }
    if (region && launcher->snapshots)
        snapshots_take(launcher->snapshots, region, false);
    return region;
}

static const Region *find_freed(const Session *session, uint64_t address)
{
    for (size_t i = session->freed.count; i-- > 0;)
        if (region_holds(&session->freed.items[i]->region, address, 1))
            return &session->freed.items[i]->region;
    return NULL;
}

static bool was_freed(void *self, uint64_t address)
{
    Session *session = ((Launcher *)self)->session;
    pthread_mutex_lock(&session->lock);
    bool found = find_freed(session, address) != NULL;
    pthread_mutex_unlock(&session->lock);
    return found;
}

const uint8_t *launch_argument_bytes(const HostLaunch *launch, size_t position)
{
    const Param *param = &launch->kernel->signature.params[position];
    if (param->kind == PARAM_LDS)
        return NULL;
    return launch->kernarg
               ? (const uint8_t *)launch->kernarg + launch->kernel->explicit_offset + param->offset
               : launch->arguments[position].value;
}

static bool points_into(const HostLaunch *launch, size_t position, const Region *region)
{
    const Param *param = &launch->kernel->signature.params[position];
    return param->kind == PARAM_BUFFER && param->size == sizeof(uint64_t) &&
           region_holds(region, scalar_load(SCALAR_U64, launch_argument_bytes(launch, position)),
                        1);
}

void launcher_name_region(const Launcher *launcher, const Region *region, Text *out)
{
    const Signature *signature = &launcher->launch->kernel->signature;
    for (size_t i = 0; region->kind == REGION_BUFFER && i < signature->param_count; i++) {
        if (!points_into(launcher->launch, i, region))
            continue;
        if (signature->params[i].name && *signature->params[i].name)
            text_add(out, signature->params[i].name);
        else
            text_printf(out, "arg%zu", i);
        return;
    }
    text_add(out, region->name);
}

static void describe(void *self, uint64_t address, Text *out)
{
    const Launcher *launcher = self;
    const Session *session = launcher->session;
    pthread_mutex_lock(&launcher->session->lock);
    const Region *region = table_find(&launcher->table, address);
    region = region ? region : table_find(&session->table, address);
    bool freed = !region && (region = find_freed(session, address));
    if (!region) {
        const Region *nearest[] = {
            regions_nearest(session->table.own.items, session->table.own.count, address),
            regions_nearest(session->table.adopted.items, session->table.adopted.count, address)};
        region = !nearest[0] || !nearest[1]
                     ? nearest[!nearest[0]]
                     : regions_nearest((Region *const *)nearest, COUNT_OF(nearest), address);
    }
    if (region && launcher->snapshots)
        snapshots_take(launcher->snapshots, region, freed);
    Text name = {0};
    Region named = region ? *region : (Region){0};
    if (region)
        launcher_name_region(launcher, region, &name);
    named.name = text_string(&name);
    region_describe_address(region ? &named : NULL, freed, address, out);
    pthread_mutex_unlock(&launcher->session->lock);
    text_free(&name);
}

/* Programs that work on a GPU often read the rest of a buffer's last dword, and never use it. */
static bool forgives_load(void *self, uint64_t address, unsigned bytes)
{
    const Launcher *launcher = self;
    Session *session = launcher->session;
    const Region *region = table_find(&launcher->table, address - address % 4);
    if (session->settings.checks || address % 4 + bytes > 4 || !region ||
        region->kind != REGION_BUFFER)
        return false;
    const char *kernel = launcher->launch->kernel->signature.name;
    if (session_raise_for(session, &session->printed, kernel, 1)) {
        Text where = {0};
        describe(self, address, &where);
        session_say(session, "warning: kernel %s reads zeros from %s; --check names the line",
                    kernel, where.data);
        text_free(&where);
    }
    return true;
}

void launcher_borrow_regions(Launcher *launcher)
{
    const RegionTable *current = &launcher->session->table;
    RegionTable *copy = &launcher->table;
    launcher->lender = (RegionLender){launcher, lend, was_freed, describe, forgives_load};
    launcher->memory.lender = &launcher->lender;
    if (copy->version == current->version)
        return;
    copy->version = current->version;
    copy->own.count = copy->adopted.count = 0;
    FOR_EACH(region, &current->own)
        VEC_PUSH(&copy->own, *region);
    FOR_EACH(region, &current->adopted)
        VEC_PUSH(&copy->adopted, *region);
}
