/*
 * Values that nothing wrote. They are followed bit by bit through registers, the LDS and scratch,
 * and reported only when they reach global memory, an address or a branch. Where global memory is
 * tracked too, padding and what is merely copied pass through it.
 */
#include "sim/check/uninit.h"

#include "sim/check/written.h"
#include "sim/memory/permute.h"
#include "sim/memory/transfer.h"

/* No value of the source program is kept in these. */
static bool is_set_by_prologue(Origin origin)
{
    return origin.what == REG_M0 || is_flat_scratch(origin.what);
}

/*
 * Libraries work on whole tiles. Past the end of the data their variables are unset, and they go on
 * to count, compare and sum those, in ways that leave the results alone. So in a whole program
 * such a value may choose a branch or a place in the LDS.
 */
bool may_pad_a_tile(const Watch *watch, Origin origin)
{
    const Follower *follower = watch->self;
    return follower->tracks_global && origin.what != ORIGIN_LDS && origin.what != ORIGIN_GLOBAL &&
           !is_set_by_prologue(origin);
}

void report_use(const Watch *watch, Origin origin, int lane, const char *use)
{
    Follower *follower = watch->self;
    uint64_t cause = dispatch_program(watch->step->group->dispatch)->base + origin.pc;
    Report report;
    if (follower->reported ||
        (watch->source && watch->source->uses_unset && !is_set_by_prologue(origin)))
        return;
    follower->reported = true;
    if (!report_begin(watch, "uninit", cause, lane, &report))
        return;
    Text what = {0};
    if (origin.what < REG_CODE_COUNT)
        report_register(watch, origin.what, &what);
    else if (origin.what == ORIGIN_GLOBAL)
        memory_describe(watch->step->wave->port->memory, unwritten_address(watch, origin), &what);
    else
        text_add(&what, origin.what == ORIGIN_LDS ? "LDS" : "scratch");
    text_printf(&report.message, "%s depends on %s that was never written", use,
                origin.what < REG_CODE_COUNT ? "a register" : "memory");
    text_printf(&report.message, origin.what == ORIGIN_GLOBAL ? ": %s" : " (%s)", what.data);
    if (cause != watch->step->address)
        text_printf(&report.cause_message, "unwritten %s is first read here",
                    origin.what == ORIGIN_GLOBAL ? "memory" : what.data);
    text_free(&what);
    report_finish(watch, &report);
}

void check_address_registers(const Watch *watch, unsigned first, unsigned count)
{
    const Shadow *shadow = watch->wave;
    for (unsigned code = first; code < first + count; code++) {
        uint64_t lanes = shadow->some[code] & (code_is_vgpr(code) ? watch->step->exec : 1);
        if (!lanes)
            continue;
        Origin origin = shadow_origin(shadow, code, watch->step);
        if (isa_row(watch->step->inst)->format != FORMAT_DS || !may_pad_a_tile(watch, origin))
            report_use(watch, origin, code_is_vgpr(code) ? first_lane(lanes) : NO_LANE,
                       "this address");
    }
}

static void check_address(const Watch *watch)
{
    const Inst *inst = watch->step->inst;
    bool is_ds = isa_row(inst)->format == FORMAT_DS;
    if (!(isa_row(inst)->flags & ATOMIC) ||
        (!watch->step->exec && watch->facts->queue != QUEUE_SMEM))
        return;
    for (unsigned i = 0; i < watch->effects->read_count; i++) {
        RegRange range = watch->effects->reads[i];
        int source = range.operand - MAX_DSTS;
        if (range.operand == NO_OPERAND ? range.first != REG_M0
                                        : source == SRC_DATA || (is_ds && source == SRC_DATA1))
            continue;
        /* With addr64, only the base of a descriptor counts. */
        check_address_registers(watch, range.first,
                                inst->addr64 ? MIN_OF(range.count, 2) : range.count);
    }
}

static void follow_permute(const Watch *watch)
{
    const Step *step = watch->step;
    Shadow *shadow = watch->wave;
    unsigned data = permute_data(step->inst).code, address = step->inst->src[SRC_ADDRESS].code;
    unsigned out = step->inst->dst[0].code;
    uint64_t astray = step->inst->op == OP_ds_swizzle_b32 ? 0 : shadow->some[address] & step->exec;
    if (!astray && !(shadow->some[data] & step->exec)) {
        shadow_define(shadow, out, step->exec);
        return;
    }
    uint8_t sources[WAVE_LANES];
    uint32_t bits[WAVE_LANES] = {0};
    permute_sources(checker_target(watch->checker), step->wave, step->inst, sources);
    FOR_EACH_BIT(lane, step->exec)
        bits[lane] = astray >> lane & 1                ? UINT32_MAX
                     : sources[lane] == NO_SOURCE_LANE ? 0
                                                       : shadow_bits(shadow, data, sources[lane]);
    shadow_set(shadow, out, step->exec, bits, shadow_origin(shadow, astray ? address : data, step));
}

NOT_INLINED void follow_undefined(const Watch *watch)
{
    Follower *follower = watch->self;
    Origin origin;
    int lane;
    if (is_permute(watch->step->inst))
        follow_permute(watch);
    else if (watch->facts->is_memory)
        check_address(watch);
    else if (shadow_follow(watch, watch->wave, &follower->prober, &origin, &lane) &&
             !may_pad_a_tile(watch, origin))
        report_use(watch, origin, lane, "this branch");
}

static void before(const Watch *watch)
{
    Follower *follower = watch->self;
    const Shadow *shadow = watch->wave;
    const Facts *facts = watch->facts;
    follower->reported = follower->loaded.known = false;
    uint64_t undefined = !touches_few(watch);
#pragma GCC unroll 8
    for (size_t i = 0; i < FEW_REGISTERS; i++)
        undefined |= shadow->some[facts->registers[i]];
    if (undefined)
        follow_undefined(watch);
}

static bool admits(const Watch *watch, const Stretch *stretch)
{
    const Shadow *shadow = watch->wave;
    RegisterCodes inputs = stretch->inputs;
    uint64_t scalars = 0, vectors = 0;
    for (unsigned i = 0; i < inputs.scalar_count; i++)
        scalars |= shadow->some[inputs.codes[i]];
    for (unsigned i = inputs.scalar_count; i < inputs.count; i++)
        vectors |= shadow->some[inputs.codes[i]];
    return !scalars && !(vectors & watch->step->exec);
}

static void pass(const Watch *watch, const Stretch *stretch)
{
    RegisterCodes outputs = stretch->outputs;
    uint64_t exec = watch->step->exec;
    for (unsigned i = 0; i < outputs.scalar_count; i++)
        shadow_define(watch->wave, outputs.codes[i], 1);
    for (unsigned i = outputs.scalar_count; i < outputs.count; i++)
        shadow_define(watch->wave, outputs.codes[i], exec);
}

static void begin_wave(const Watch *watch, WaveShadow *wave)
{
    const Follower *follower = watch->self;
    const NamedRegisters *named = checker_named_registers(watch->checker);
    Shadow *shadow = &wave->registers;
    wave->scratch_ready = 0;
    if (wave->launch != follower->launches) {
        wave->launch = follower->launches;
        memcpy(shadow->some, follower->initial, sizeof follower->initial);
        memset(shadow->touched, 0, sizeof shadow->touched);
        return;
    }
    for (const uint16_t *code = named->codes; code < named->codes + named->count; code++) {
        shadow->some[*code] = follower->initial[*code];
        shadow->touched[*code] = false;
    }
}

static void on_group(const Watch *watch, GroupEvent event, void *const *waves)
{
    const Group *group = watch->step->group;
    const Startup *startup = &group->dispatch->startup;
    LdsShadow *lds = watch->group;
    if (event != GROUP_BEGIN)
        return;
    lds->defined = 0;
    memset(lds->bits, 0xff, group->lds_bytes);
    memset(lds->origins, 0, group->lds_bytes / 4 * sizeof(Origin));
    FOR_EACH(image, &startup->lds_images)
        memset(lds->bits + image->address, 0, image->size);

    Follower *follower = watch->self;
    if (group->index == 0 || !follower->launches) {
        follower->launches++;
        follower->tracks_global = written_is_tracked(group->dispatch->job.memory);
        for (unsigned code = 0; code < REG_CODE_COUNT; code++)
            follower->initial[code] = startup->defined[code] || code == REG_NULL ? 0
                                      : code_is_vgpr(code)
                                          ? low_bits(dispatch_wave_lanes(group->dispatch))
                                          : 1;
    }
    for (unsigned i = 0; i < group->wave_count; i++)
        begin_wave(watch, waves[i]);
}

static void free_follower(void *self)
{
    Follower *follower = self;
    prober_free(follower->prober);
    int_map_free(&follower->unwritten_addresses);
    int_map_free(&follower->blank_regions);
}

static void free_wave(void *state)
{
    WaveShadow *wave = state;
    free(wave->scratch.bits);
    free(wave->scratch.origins);
}

const CheckerClass uninit_checker = {
    .kinds = CHECK_UNINIT,
    .self_bytes = sizeof(Follower),
    .group_bytes = sizeof(LdsShadow),
    .wave_bytes = sizeof(WaveShadow),
    .before = before,
    .accesses = ALL_ACCESSES,
    .access = follow_undefined_access,
    .after = follow_undefined_result,
    .group = on_group,
    .free_self = free_follower,
    .free_wave = free_wave,
    .admits = admits,
    .pass = pass,
};
