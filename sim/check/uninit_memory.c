/* Undefined bits on their way between registers and memory. */
#include "sim/check/claims.h"
#include "sim/check/uninit.h"
#include "sim/check/written.h"
#include "sim/memory/permute.h"
#include "sim/memory/transfer.h"
#include "sim/memory/transpose.h"

static size_t row_bytes(const Watch *watch)
{
    return watch->facts->plan.execute == execute_block ? 4 * BLOCK_REGISTERS : STAGE_BYTES;
}

/* A later work-item may also store it, alone, as the tile's carry. The first always has data. */
static bool may_be_a_carry(const Watch *watch, const Access *access, Origin origin)
{
    return may_pad_a_tile(watch, origin) && !access->scalar &&
           __builtin_popcountll(access->lanes) == 1 &&
           (watch->step->wave_index || access->lanes != 1);
}

static MemoryShadow memory_shadow(const Watch *watch, Space space)
{
    LdsShadow *lds = watch->group;
    WaveShadow *wave = watch->wave;
    if (space == SPACE_LDS)
        return (MemoryShadow){lds->bits, lds->origins};
    uint64_t ready = watch->step->wave->port->scratch_ready, old = wave->scratch_ready;
    if (ready > wave->scratch_capacity) {
        wave->scratch_capacity = 2 * ready;
        wave->scratch.bits = heap_resize(wave->scratch.bits, 2 * ready, 1);
        wave->scratch.origins = heap_resize(wave->scratch.origins, 2 * ready / 4, sizeof(Origin));
    }
    if (ready > old) {
        memset(wave->scratch.bits + old, 0xff, ready - old);
        memset(wave->scratch.origins + old / 4, 0, (ready - old) / 4 * sizeof(Origin));
        wave->scratch_ready = ready;
    }
    return wave->scratch;
}

static bool any_set(const uint8_t *bits, uint64_t size)
{
    uint32_t word, any = 0;
    for (; size >= sizeof word; size -= sizeof word, bits += sizeof word) {
        memcpy(&word, bits, sizeof word);
        any |= word;
    }
    while (size)
        any |= bits[--size];
    return any;
}

static bool is_lds_defined(const Watch *watch)
{
    LdsShadow *lds = watch->group;
    uint64_t size = watch->step->group->lds_bytes;
    while (lds->defined + LINE_BYTES <= size && !any_set(lds->bits + lds->defined, LINE_BYTES))
        lds->defined += LINE_BYTES;
    if (lds->defined + LINE_BYTES > size && !any_set(lds->bits + lds->defined, size - lds->defined))
        lds->defined = size;
    return lds->defined == size;
}

static bool reaches_undefined(const Watch *watch, const Access *access, MemoryShadow memory)
{
    if (access->bytes == sizeof(uint32_t) && !access->following && !access->repeating) {
        uint32_t word, any = 0;
        FOR_EACH_BIT(lane, access->lanes) {
            memcpy(&word, memory.bits + access->addr[lane], sizeof word);
            any |= word;
        }
        return any;
    }
    const Spans *spans = access_spans(watch, access);
    for (const struct Span *span = spans->items; span < spans->items + spans->count; span++)
        if (any_set(memory.bits + span->start, span->end - span->start))
            return true;
    return false;
}

NOT_INLINED void follow_load(const Watch *watch, const Access *access, MemoryShadow memory)
{
    Follower *follower = watch->self;
    FOR_EACH_BIT(lane, access->lanes) {
        uint64_t address = access->addr[lane];
        if (!any_set(memory.bits + address, access->bytes))
            continue;
        if (!follower->loaded.known) {
            memset(follower->stage, 0, WAVE_LANES * row_bytes(watch));
            uint64_t first = address;
            while (!memory.bits[first])
                first++;
            follower->loaded = memory.origins[first / 4];
        }
        if (!follower->loaded.known)
            follower->loaded =
                (Origin){(uint32_t)program_pc(watch->step->address),
                         access->space == SPACE_LDS ? ORIGIN_LDS : ORIGIN_SCRATCH, true, false};
        memcpy(follower->stage + lane * row_bytes(watch) + access->part, memory.bits + address,
               access->bytes);
    }
}

static void follow_global_load(const Watch *watch, const Access *access)
{
    Follower *follower = watch->self;
    Origin origin = {(uint32_t)program_pc(watch->step->address), ORIGIN_GLOBAL, true, false};
    if (!follower->loaded.known)
        memset(follower->stage, 0, WAVE_LANES * row_bytes(watch));
    FOR_EACH_BIT(lane, access->lanes) {
        uint8_t *bits = follower->stage + lane * row_bytes(watch) + access->part;
        if (!written_undefined(watch, access->addr[lane], access->bytes, bits) ||
            follower->loaded.known)
            continue;
        follower->loaded = origin;
        uint64_t address = access->addr[lane];
        while (!*bits++)
            address++;
        int_map_at(&follower->unwritten_addresses, origin.pc)->number = address;
        const Region *region = memory_find(watch->step->wave->port->memory, address);
        if (watches_part(watch) && !is_held_constant(watch, region))
            require_order(watch); /* for whether it was blank when it was first read */
        else if (!int_map_find(&follower->blank_regions, region->base))
            int_map_at(&follower->blank_regions, region->base)->number = written_nowhere(region);
    }
}

/* A narrower atomic is made of a wider one, so a word that is partly written is let pass. */
static void follow_global_atomic(const Watch *watch, const Access *access)
{
    Follower *follower = watch->self;
    Origin origin = {(uint32_t)program_pc(watch->step->address), ORIGIN_GLOBAL, true, true};
    FOR_EACH_BIT(lane, access->lanes) {
        uint64_t bits = 0;
        unsigned bytes = MIN_OF(access->bytes, sizeof bits);
        written_undefined(watch, access->addr[lane], bytes, (uint8_t *)&bits);
        if (bits != low_bits(8 * bytes))
            continue;
        int_map_at(&follower->unwritten_addresses, origin.pc)->number = access->addr[lane];
        report_use(watch, origin, access->scalar ? NO_LANE : (int)lane, "what this atomic leaves");
    }
}

static uint32_t stored_bits(const Watch *watch, const Access *access, unsigned at, uint64_t lane)
{
    unsigned byte = access->part + at, code = data_register(watch, byte);
    if (code == NO_REGISTER)
        return 0;
    return shadow_bits(watch->wave, code, lane) >> watch->facts->plan.shift >> 8 * (byte % 4) &
           (uint32_t)low_bits(8 * MIN_OF(access->bytes - at, 4));
}

static bool stores_something_defined(const Watch *watch, const Access *access, uint64_t lane)
{
    for (unsigned at = 0; at < access->bytes; at += 4)
        if (stored_bits(watch, access, at, lane) != low_bits(8 * MIN_OF(access->bytes - at, 4)))
            return true;
    return false;
}

/* Whether undefined bits may go on into global memory: as padding, or as a copy of what was there.
 * Nothing is gained by copying a buffer that was never written at all, so that is a mistake. */
static bool is_harmless_copy(const Watch *watch, const Access *access, uint64_t lane, Origin origin)
{
    const Follower *follower = watch->self;
    if (!follower->tracks_global || access->space != SPACE_GLOBAL || access->kind != ACCESS_STORE)
        return false;
    if (may_be_a_carry(watch, access, origin))
        return true;
    if (origin.computed)
        return false;
    if (stores_something_defined(watch, access, lane))
        return true;
    if (origin.what != ORIGIN_GLOBAL)
        return false;
    const Region *source =
        memory_find(watch->step->wave->port->memory, unwritten_address(watch, origin));
    const IntValue *blank = source ? int_map_find(&follower->blank_regions, source->base) : NULL;
    if (blank && blank->number && !region_holds(source, access->addr[lane], 1))
        report_use(watch, origin, access->scalar ? NO_LANE : (int)lane,
                   "the value that this stores");
    return true;
}

/* Follows the undefined bits in up to a dword of a store, from byte `at` of its piece. */
static void follow_stored_part(const Watch *watch, const Access *access, unsigned at,
                               const MemoryShadow *memory)
{
    const Shadow *shadow = watch->wave;
    unsigned code = data_register(watch, access->part + at), bytes = MIN_OF(access->bytes - at, 4);
    uint64_t undefined = code != NO_REGISTER ? shadow->some[code] & access->lanes : 0;
    FOR_EACH_BIT(lane, undefined) {
        uint32_t bits = stored_bits(watch, access, at, lane);
        Origin origin = shadow_origin(shadow, code, watch->step);
        if (!bits)
            continue;
        if (memory) {
            memcpy(memory->bits + access->addr[lane] + at, &bits, bytes);
            memory->origins[(access->addr[lane] + at) / 4] = origin;
            LdsShadow *lds = watch->group;
            if (access->space == SPACE_LDS)
                lds->defined = MIN_OF(lds->defined, access->addr[lane] + at);
        } else if (is_harmless_copy(watch, access, lane, origin)) {
            written_undefine(watch, access->addr[lane] + at, bytes, (const uint8_t *)&bits);
        } else {
            report_use(watch, origin, access->scalar ? NO_LANE : (int)lane,
                       "the value that this stores");
        }
    }
}

NOT_INLINED void follow_global(const Watch *watch, const Access *access)
{
    bool reads = access->kind == ACCESS_LOAD ||
                 (access->kind == ACCESS_ATOMIC && watch->facts->plan.atomic != ATOMIC_SWAP);
    if (reads && !written_covers(watch, access))
        (access->kind == ACCESS_LOAD ? follow_global_load : follow_global_atomic)(watch, access);
    if (access->kind != ACCESS_LOAD)
        written_define(watch, access);
}

NOT_INLINED void follow_access(const Watch *watch, const Access *access)
{
    const Follower *follower = watch->self;
    /* A flat instruction reads FLAT_SCRATCH only for the lanes that reach scratch. */
    Format format = isa_row(watch->step->inst)->format;
    if (access->space == SPACE_SCRATCH && (format == FORMAT_FLAT || format == FORMAT_SCRATCH))
        check_address_registers(watch, REG_FLAT_SCRATCH, 2);
    bool followed = access->space == SPACE_LDS || access->space == SPACE_SCRATCH;
    MemoryShadow memory = followed ? memory_shadow(watch, access->space) : (MemoryShadow){0};
    bool may_be_undefined = followed && !(access->space == SPACE_LDS && is_lds_defined(watch));
    if (may_be_undefined && access->kind != ACCESS_STORE &&
        reaches_undefined(watch, access, memory))
        follow_load(watch, access, memory);
    if (access->space == SPACE_GLOBAL && follower->tracks_global)
        follow_global(watch, access);
    if (access->kind == ACCESS_LOAD)
        return;
    if (!followed && follower->loaded.known && access->kind == ACCESS_STORE)
        report_use(watch, follower->loaded, NO_LANE, "the value that this stores");
    if (may_be_undefined &&
        (access->kind == ACCESS_STORE || watch->facts->plan.atomic == ATOMIC_SWAP)) {
        const Spans *spans = access_spans(watch, access);
        for (const struct Span *span = spans->items; span < spans->items + spans->count; span++)
            memset(memory.bits + span->start, 0, span->end - span->start);
    }
    for (unsigned at = 0; at < access->bytes; at += 4)
        follow_stored_part(watch, access, at, followed ? &memory : NULL);
}

void follow_undefined_access(const Watch *watch, const Access *access)
{
    const Follower *follower = watch->self;
    const LdsShadow *lds = watch->group;
    bool is_defined = access->space == SPACE_LDS
                          ? lds->defined >= watch->step->group->lds_bytes
                          : access->space == SPACE_GLOBAL && !follower->tracks_global;
    if (!is_defined || access->kind != ACCESS_LOAD)
        follow_access(watch, access);
}

static uint32_t loaded_bits(const Watch *watch, unsigned code, uint64_t lane, unsigned dword)
{
    const Follower *follower = watch->self;
    const MemoryPlan *plan = &watch->facts->plan;
    uint32_t bits = 0;
    if (follower->loaded.known)
        memcpy(&bits, follower->stage + lane * row_bytes(watch) + 4 * dword, sizeof bits);
    if (plan->bytes >= 4)
        return bits;
    if (plan->sign_extends && bits >> (8 * plan->bytes - 1))
        bits |= UINT32_MAX << 8 * plan->bytes;
    return plan_merge(plan, shadow_bits(watch->wave, code, lane), bits);
}

/* Whatever the ALU computes from an unwritten lds_direct is wholly undefined. */
NOT_INLINED void follow_lds_direct(const Watch *watch, Origin origin)
{
    const Effects *effects = watch->effects;
    uint64_t lanes = lanes_touched(watch->step);
    uint32_t bits[WAVE_LANES];
    memset(bits, 0xff, sizeof bits);
    for (const RegRange *range = effects->writes; range < effects->writes + effects->write_count;
         range++)
        for (unsigned code = range->first; code < range->first + range->count; code++)
            shadow_set(watch->wave, code, code_is_vgpr(code) ? lanes : 1, bits, origin);
}

NOT_INLINED void follow_result(const Watch *watch)
{
    Follower *follower = watch->self;
    Shadow *shadow = watch->wave;
    Operand out = watch->step->inst->dst[0];
    if (!watch->facts->is_memory && follower->loaded.known)
        follow_lds_direct(watch, follower->loaded);
    if (!watch->facts->is_memory || is_permute(watch->step->inst) || out.code == REG_NULL)
        return;
    if (follower->loaded.known && watch->facts->plan.element_bits)
        transpose_rows(&watch->facts->plan, follower->stage);
    uint64_t lanes = code_is_vgpr(out.code) ? watch->step->exec : 1;
    for (unsigned dword = 0; dword < out.dwords; dword++) {
        unsigned code = out.code + dword;
        if (skips_register(watch, watch->effects->writes[0], code))
            continue;
        if (!follower->loaded.known && !(watch->effects->merges && shadow->some[code])) {
            shadow_define(shadow, code, lanes);
            continue;
        }
        uint32_t bits[WAVE_LANES] = {0};
        FOR_EACH_BIT(lane, lanes)
            bits[lane] = loaded_bits(watch, code, lane, dword);
        shadow_set(shadow, code, lanes, bits, follower->loaded);
    }
}

void follow_undefined_result(const Watch *watch)
{
    const Facts *facts = watch->facts;
    Operand out = facts->inst.dst[0];
    if (((const Follower *)watch->self)->loaded.known || !facts->loads_whole_registers) {
        follow_result(watch);
        return;
    }
    uint64_t lanes = code_is_vgpr(out.code) ? watch->step->exec : 1;
    for (unsigned code = out.code; code < out.code + out.dwords; code++)
        shadow_define(watch->wave, code, lanes);
}
