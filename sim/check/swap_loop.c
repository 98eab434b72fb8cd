/*
 * A compare-and-swap loop starts from a plain load. It tries again if that was racy or stale, so
 * this takes back what other checkers say of such a load.
 */
#include "sim/check/checker.h"

enum { REMEMBERED = 8 };

typedef struct {
    struct RecentLoad {
        uint64_t instruction, address; /* that its first lane read */
        Space space;
    } loads[REMEMBERED];
    uint64_t count;
} RecentLoads;

static void on_access(const Watch *watch, const Access *access)
{
    RecentLoads *recent = watch->wave;
    if (!access->lanes)
        return;
    uint64_t address = access->addr[first_lane(access->lanes)];
    if (access->kind == ACCESS_LOAD) {
        recent->loads[recent->count++ % REMEMBERED] =
            (struct RecentLoad){watch->step->address, address, access->space};
        return;
    }
    for (unsigned age = 1; age <= MIN_OF(recent->count, REMEMBERED); age++) {
        const struct RecentLoad *load = &recent->loads[(recent->count - age) % REMEMBERED];
        if (load->instruction && load->address == address && load->space == access->space) {
            report_withdraw(watch, "race", load->instruction);
            report_withdraw(watch, "scalar-cache", load->instruction);
            return;
        }
    }
}

static bool cares(const Facts *facts)
{
    const MemoryPlan *plan = &facts->plan;
    return facts->is_memory && (plan->kind == ACCESS_LOAD ||
                                (plan->kind == ACCESS_ATOMIC && atomic_compares(plan->atomic)));
}

static void on_group(const Watch *watch, GroupEvent event UNUSED, void *const *waves)
{
    for (unsigned i = 0; i < watch->step->group->wave_count; i++)
        ((RecentLoads *)waves[i])->count = 0;
}

const CheckerClass swap_loop_checker = {
    .kinds = CHECK_RACE | CHECK_SCALAR_CACHE,
    .wave_bytes = sizeof(RecentLoads),
    .cares = cares,
    .accesses = SHARED_ACCESSES,
    .access = on_access,
    .group = on_group,
};
