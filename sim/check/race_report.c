/* Which races are worth a finding, and what it says. */
#include "sim/check/race.h"
#include "sim/check/written.h"

#include <inttypes.h>

static void describe_wave(const Visit *visit, uint32_t wave, Text *out)
{
    const uint32_t *along = visit->watch->step->group->dispatch->groups_along;
    uint32_t group = wave / MAX_GROUP_WAVES;
    text_printf(out, "wave %u", wave % MAX_GROUP_WAVES);
    if (!in_same_group(wave, visit->record.wave))
        text_printf(out, " of workgroup (%u, %u, %u)", group % along[0],
                    group / along[0] % along[1], group / along[0] / along[1]);
}

/* Whether the store at hand leaves a byte as it is. */
static bool stores_same_value(const Visit *visit, uint64_t address)
{
    const Watch *watch = visit->watch;
    const Access *access = visit->access;
    const WavePort *port = watch->step->wave->port;
    const Region *region =
        access->space == SPACE_GLOBAL ? memory_find(port->memory, address) : NULL;
    if ((!region && access->space != SPACE_LDS) || isa_is(watch->step->inst, FORMATTED))
        return false;
    uint8_t present = region ? region->bytes[address - region->base] : port->lds[address];
    FOR_EACH_BIT(lane, access->lanes) {
        if (address - access->addr[lane] >= access->bytes)
            continue;
        unsigned byte = access->part + (unsigned)(address - access->addr[lane]);
        unsigned code = data_register(watch, byte);
        if (code == NO_REGISTER)
            return false;
        uint32_t word = register_read(watch->step->wave, code, (unsigned)lane);
        if ((uint8_t)(word >> watch->facts->plan.shift >> 8 * (byte % 4)) != present)
            return false;
    }
    return true;
}

static bool is_in_device_library(const Watch *watch, uint64_t instruction)
{
    const Symbol *function =
        program_symbol_at(dispatch_program(watch->step->group->dispatch), instruction);
    return function && starts_with(function->name, "__ockl_");
}

static bool raises_flag(const Facts *facts)
{
    return facts && facts->plan.kind == ACCESS_ATOMIC && facts->plan.atomic == ATOMIC_OR;
}

/*
 * A relaxed atomic store looks like any other, and so does an atomic load from the LDS. A whole
 * program has no IR to tell them apart, so their common uses pass: polling a flag, storing one
 * value as __syncthreads_and does, and whatever AMD's library does within its malloc.
 */
static bool may_be_atomics(const Visit *visit, Record old, uint64_t address)
{
    const Watch *watch = visit->watch;
    if (!written_is_tracked(watch->step->wave->port->memory))
        return false;
    if (old.kind == ACCESS_LOAD || visit->access->kind == ACCESS_LOAD)
        return visit->access->space == SPACE_LDS &&
               (raises_flag(watch->facts) ||
                raises_flag(checker_facts_of(watch->checker, old.inst_index)));
    return (old.kind == ACCESS_STORE && visit->access->kind == ACCESS_STORE &&
            stores_same_value(visit, address)) ||
           (is_in_device_library(watch, watch->step->address) &&
            is_in_device_library(watch, checker_address_of(watch->checker, old.inst_index)));
}

/* Compilers load more than the source does, and turn atomic stores into plain ones. */
static bool is_excused(const Visit *visit, Record old, uint64_t address)
{
    const SourceBehaviour *source = visit->watch->source;
    if (may_be_atomics(visit, old, address))
        return true;
    if (visit->access->space != SPACE_GLOBAL)
        return source && source->stores_atomically_to_lds;
    if (is_runtime_memory(visit->watch, address))
        return true;
    if (old.kind == ACCESS_LOAD || visit->access->kind == ACCESS_LOAD)
        return source && !source->loads(source->self, address);
    return source && source->stores_atomically(source->self, address);
}

/* The instruction that clears the caches between the two waves. */
static const char *invalidation(const Visit *visit, Record old)
{
    const Target *target = checker_target(visit->watch->checker);
    bool is_near =
        in_same_group(old.wave, visit->record.wave) || old.time < visit->wave->far_cleared;
    if (target_has(target, FEATURE_TH_SCOPE))
        return is_near ? "global_inv scope:SCOPE_SE" : "global_inv scope:SCOPE_DEV";
    if (target_has(target, FEATURE_DLC))
        return is_near                                ? "buffer_gl0_inv"
               : old.time < visit->wave->near_cleared ? "buffer_gl1_inv"
                                                      : "buffer_gl1_inv` and `buffer_gl0_inv";
    if (target_has(target, FEATURE_SCOPE_BITS))
        return is_near ? "buffer_inv sc0" : "buffer_inv sc1";
    return "buffer_wbinvl1";
}

static void explain_missing_wait(const Visit *visit, Record old, Text *out)
{
    const Target *target = checker_target(visit->watch->checker);
    Waitcnt wait = WAIT_FOR_NOTHING;
    Inst insts[COUNTER_KINDS];
    wait.count[old.returns ? COUNTER_VM : COUNTER_STORE] = 0;
    wait_instructions(target, wait, insts);
    text_add(out, ", as in WGP mode that wave needs `");
    isa_print(target, insts, out);
    text_add(out, "` before it lets others go on");
}

/* A wrong index races too, so a missing barrier is described and not offered as the fix. */
static void explain_race(const Visit *visit, Record old, Report *report)
{
    const Watch *watch = visit->watch;
    bool is_neighbour = in_same_group(old.wave, visit->record.wave);
    switch (race_lack(visit, old)) {
    case LACKS_INVALIDATION:
        text_printf(&report->message, ", as %sthe cache may hold older bytes",
                    !is_neighbour                                ? ""
                    : watched_kernel(watch)->descriptor.wgp_mode ? "in WGP mode "
                                                                 : "with tg_split ");
        report_needs(watch, report, "%s", invalidation(visit, old));
        break;
    case LACKS_WRITE_BACK:
        text_add(&report->message,
                 ", as that store has neither sc1 nor a `buffer_wbl2 sc1` and a wait after it");
        break;
    case LACKS_WAIT: explain_missing_wait(visit, old, &report->message); break;
    default:
        if (!is_neighbour)
            text_add(&report->message, ", with no release and acquire between them");
        else if (old.kind != visit->access->kind)
            text_printf(&report->message, ", with no %s between them",
                        target_has(checker_target(watch->checker), FEATURE_SPLIT_BARRIERS)
                            ? "s_barrier_signal and s_barrier_wait"
                            : "s_barrier");
    }
}

static int lane_at(const Access *access, uint64_t address)
{
    FOR_EACH_BIT(lane, access->scalar ? 0 : access->lanes)
        if (address - access->addr[lane] < access->bytes)
            return (int)lane;
    return NO_LANE;
}

/*
 * One instruction stores the same byte to the LDS in two waves, so their order cannot matter.
 * Triton does this whenever several waves hold the same part of a tensor.
 */
static bool repeats_store(const Visit *visit, Record old, uint64_t address)
{
    const Access *access = visit->access;
    return visit->watch->facts->plan.execute == execute_ds && access->space == SPACE_LDS &&
           access->kind == ACCESS_STORE && old.inst_index == visit->watch->step->inst_index &&
           !visit->watch->source && stores_same_value(visit, address);
}

static void report_at(Visit *visit, Record old, uint64_t address)
{
    static const char *const kinds[] = {"load", "store", "atomic"};
    const Watch *watch = visit->watch;
    const Access *access = visit->access;
    Report report;
    visit->reported = true;
    /* Other groups decide which of its records a byte keeps, and their atomics link waves. */
    if (watches_part(watch) && (access->space != SPACE_LDS || visit->group->has_updated))
        require_order(watch);
    if (!report_begin(watch, "race", checker_address_of(watch->checker, old.inst_index),
                      lane_at(access, address), &report))
        return;
    /* Whether such a load finds the LDS unwritten depends on the race. */
    if (access->space == SPACE_LDS && old.kind != ACCESS_STORE)
        report_withdraw(watch, "uninit", report.cause);
    text_printf(&report.message, "this %s at ", kinds[access->kind]);
    if (access->space == SPACE_GLOBAL)
        memory_describe(watch->step->wave->port->memory, address, &report.message);
    else
        text_printf(&report.message, "%s address %" PRIu64,
                    access->space == SPACE_LDS ? "LDS" : "GDS", address);
    text_printf(&report.message, " races with %s %s by ", old.kind == ACCESS_ATOMIC ? "an" : "a",
                kinds[old.kind]);
    describe_wave(visit, old.wave, &report.message);
    text_printf(&report.cause_message, "that %s is here", kinds[old.kind]);
    explain_race(visit, old, &report);
    report_finish(watch, &report);
}

void race_report(Visit *visit, Record old, Piece shared)
{
    FOR_EACH_BIT(byte, shared.bytes) {
        uint64_t address = shared.block * BLOCK_BYTES + byte;
        if (!is_excused(visit, old, address) && !repeats_store(visit, old, address)) {
            report_at(visit, old, address);
            return;
        }
    }
}
