/* Global wave sync: semaphores and barriers between the waves of a whole launch. */
#include "sim/memory/plan.h"

typedef struct GwsResource GwsResource;

static void release_waiters(GwsResource *resource)
{
    resource->waiting = 0;
    resource->round++;
}

/* Whether a release has come since the wave began to wait; if it was not waiting, it now is. */
static bool was_released(WavePort *port, GwsResource *resource)
{
    if (!port->gws_round) {
        port->gws_round = resource->round + 1;
        resource->waiting++;
    }
    return port->gws_round != resource->round + 1;
}

static bool take(WavePort *port, GwsResource *resource)
{
    if (was_released(port, resource))
        return true;
    if (resource->count <= 0)
        return false;
    resource->count--;
    resource->waiting--;
    return true;
}

/* The count is one less than the waves that are expected; the last of them sets the next count. */
static bool arrive(WavePort *port, GwsResource *resource, uint32_t next_count)
{
    if (was_released(port, resource))
        return true;
    if (resource->waiting <= resource->count)
        return false;
    resource->count = next_count;
    release_waiters(resource);
    return true;
}

static bool operate(WavePort *port, GwsResource *resource, Opcode op, uint32_t value)
{
    switch (op) {
    case OP_ds_gws_init: resource->count = value; return true;
    case OP_ds_gws_sema_v: resource->count++; return true;
    case OP_ds_gws_sema_br: resource->count += value; return true;
    case OP_ds_gws_sema_p: return take(port, resource);
    case OP_ds_gws_barrier: return arrive(port, resource, value);
    default: release_waiters(resource); return true;
    }
}

bool execute_gws(Wave *wave, const MemoryPlan *plan)
{
    WavePort *port = wave->port;
    Operand data = plan->inst->src[SRC_DATA];
    uint64_t exec = wave_exec(wave);
    unsigned lane = exec ? (unsigned)__builtin_ctzll(exec) : 0;
    uint32_t value = data.dwords ? operand_vgprs(wave, data)->u32[lane] : 0;
    unsigned id = ((wave->sgpr[REG_M0] >> 16) + plan->offsets[0]) % GWS_RESOURCES;
    GwsResource *resource = &shared_gds(port->shared)->resources[id];

    pthread_mutex_lock(&port->shared->lock);
    bool done = operate(port, resource, plan->inst->op, value);
    pthread_mutex_unlock(&port->shared->lock);
    if (!done)
        return port_fault(port, FAULT_BLOCKED, NO_LANE, "global wave sync resource %u", id);
    port->gws_round = 0;
    return true;
}
