/* The registers that a wave starts with. */
#include "sim/abi.h"
#include "sim/wave/start.h"

enum {
    RETURN_ADDRESS_SGPR = 30,
    STACK_POINTER_SGPR = 32,
    FIRST_WAVE_BIT = 31,
    PACKED_ID_BITS = 10,
    GROUP_INFO_WAVE_SHIFT = 20,
    DESCRIPTOR_DWORDS = 4,
};

/* Where the workgroup's ids are in trap temporaries. */
enum {
    TTMP_GROUP_YZ = REG_TTMP + 7,
    TTMP_WAVE = REG_TTMP + 8,
    TTMP_GROUP_X = REG_TTMP + 9,
    TTMP_WAVE_SHIFT = 25,
    TTMP_HAS_YZ_BIT = 30,
    SYSTEM_SGPR_GROUP_ID_YZ = SYSTEM_SGPR_GROUP_ID_Y | SYSTEM_SGPR_GROUP_ID_Z,
};

static void define(Startup *startup, unsigned code, const uint32_t *words, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        startup->sgprs[code + i] = words[i];
        startup->defined[code + i] = true;
    }
}

static void define_number(Startup *startup, unsigned code, uint64_t value, unsigned count)
{
    define(startup, code, (uint32_t[]){(uint32_t)value, (uint32_t)(value >> 32)}, count);
}

static void define_scratch_descriptor(Dispatch *dispatch)
{
    uint32_t words[4];
    abi_scratch_descriptor(dispatch, words);
    define(&dispatch->startup, 0, words, 4);
}

/* The descriptor's count of user SGPRs bounds them, and so does the end of the arguments. */
static void preload_arguments(Dispatch *dispatch, unsigned next, uint64_t arguments)
{
    const Descriptor *descriptor = &dispatch->job.kernel->descriptor;
    const Region *region = memory_find(dispatch->job.memory, arguments);
    for (unsigned i = 0; i < descriptor->preload_count && next + i < descriptor->user_sgpr_count;
         i++) {
        uint64_t at = 4 * ((uint64_t)descriptor->preload_offset + i);
        uint32_t word;
        if (at + sizeof word > region->size)
            return;
        memcpy(&word, region->bytes + at, sizeof word);
        define_number(&dispatch->startup, next + i, word, 1);
    }
}

static void plan_user_sgprs(Dispatch *dispatch, const RuntimeAddresses *addresses)
{
    Startup *startup = &dispatch->startup;
    uint64_t lane_scratch = startup->scratch_bytes / dispatch_wave_lanes(dispatch);
    bool is_pointer = target_has(dispatch_target(dispatch), FEATURE_FLAT_SCRATCH_IS_POINTER);
    const struct {
        UserSgpr kind;
        unsigned count;
        uint64_t value;
    } items[] = {
        {USER_SGPR_DISPATCH_POINTER, 2, addresses->packet},
        {USER_SGPR_QUEUE_POINTER, 2, addresses->queue},
        {USER_SGPR_KERNARG_POINTER, 2, addresses->arguments},
        {USER_SGPR_DISPATCH_ID, 2, 0},
        {USER_SGPR_FLAT_SCRATCH_INIT, 2, is_pointer ? ADDRESS_SCRATCH : lane_scratch << 32},
        {USER_SGPR_SCRATCH_SIZE, 1, lane_scratch},
        {USER_SGPR_GROUP_COUNT_X, 1, dispatch->groups_along[0]},
        {USER_SGPR_GROUP_COUNT_Y, 1, dispatch->groups_along[1]},
        {USER_SGPR_GROUP_COUNT_Z, 1, dispatch->groups_along[2]},
    };
    uint32_t enabled = dispatch->job.kernel->descriptor.user_sgprs;
    unsigned next = 0;
    if (enabled & USER_SGPR_SCRATCH_DESCRIPTOR) {
        define_scratch_descriptor(dispatch);
        next = 4;
    }
    for (size_t i = 0; i < COUNT_OF(items); i++) {
        if (enabled & items[i].kind) {
            define_number(startup, next, items[i].value, items[i].count);
            next += items[i].count;
        }
    }
    if (dispatch->job.kernel->descriptor.preload_count)
        preload_arguments(dispatch, next, addresses->arguments);
}

/* Code without a descriptor gets all three. */
static bool gets_group_yz(const Kernel *kernel)
{
    return kernel->abi == ABI_LISTING || kernel->abi == ABI_SHADER ||
           kernel->descriptor.system_sgprs & SYSTEM_SGPR_GROUP_ID_YZ;
}

static void plan_system_sgprs(Startup *startup, const Kernel *kernel)
{
    const Descriptor *descriptor = &kernel->descriptor;
    uint32_t enabled = descriptor->system_sgprs;
    startup->has_id_ttmps = target_has(kernel->target, FEATURE_GROUP_IDS_IN_TTMPS);
    if (startup->has_id_ttmps) {
        startup->defined[TTMP_GROUP_X] = startup->defined[TTMP_WAVE] = true;
        startup->defined[TTMP_GROUP_YZ] = gets_group_yz(kernel);
        if (kernel->abi != ABI_LISTING)
            enabled &= ~(uint32_t)(SYSTEM_SGPR_GROUP_ID_X | SYSTEM_SGPR_GROUP_ID_YZ);
    }
    uint8_t *const places[] = {&startup->group_id_sgprs[0], &startup->group_id_sgprs[1],
                               &startup->group_id_sgprs[2], &startup->group_info_sgpr,
                               &startup->scratch_offset_sgpr};
    unsigned next = MIN_OF(descriptor->user_sgpr_count, STACK_POINTER_SGPR);
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        *places[i] = NO_SGPR;
        if (enabled >> i & 1) {
            startup->defined[next] = true;
            *places[i] = (uint8_t)next++;
        }
    }
}

/* What the hardware sets unasked, and what code without a descriptor may take for granted. */
static void plan_conveniences(Dispatch *dispatch)
{
    const Kernel *kernel = dispatch->job.kernel;
    const Program *program = dispatch->simulator->program;
    Startup *startup = &dispatch->startup;
    const Target *target = kernel->target;
    if (kernel->abi == ABI_LISTING)
        define_number(startup, REG_M0, UINT32_MAX, 1);
    bool is_architected = target_has(target, FEATURE_ARCHITECTED_SCRATCH);
    if ((kernel->abi == ABI_LISTING || kernel->abi == ABI_SHADER || is_architected) &&
        target_has(target, FEATURE_FLAT))
        define_number(startup, REG_FLAT_SCRATCH,
                      target_has(target, FEATURE_FLAT_SCRATCH_IS_POINTER)
                          ? ADDRESS_SCRATCH
                          : MAX_WAVE_SCRATCH_BYTES / target_wave_lanes(target),
                      2);
    if (kernel->abi == ABI_PAL || kernel->abi == ABI_SHADER)
        define_number(startup, 0, RUNTIME_LOW_HALF, 1);
    if (kernel->abi == ABI_SHADER) {
        /* The wave's scratch offset follows the arguments, wherever they end. */
        memset(&startup->sgprs[1], 0, (STACK_POINTER_SGPR - 1) * sizeof startup->sgprs[0]);
        if ((program->code_object_version || kernel->assumptions) && !is_architected)
            define_scratch_descriptor(dispatch);
        define_number(startup, RETURN_ADDRESS_SGPR, kernel->end, 2);
        define_number(startup, STACK_POINTER_SGPR, 0, 1);
    }
}

static void add_descriptor(Dispatch *dispatch, Preset preset)
{
    uint32_t words[DESCRIPTOR_DWORDS];
    abi_buffer_descriptor(dispatch_target(dispatch), preset.source, words);
    preset.range.count = 1;
    for (unsigned i = 0; i < DESCRIPTOR_DWORDS; i++, preset.range.first++) {
        preset.value = words[i];
        dispatch->startup.defined[preset.range.first] = true;
        VEC_PUSH_IN(&dispatch->arena, &dispatch->startup.presets, preset);
    }
}

static bool add_preset(Dispatch *dispatch, const RegisterSetting *setting, uint64_t arguments,
                       Diag *diag)
{
    const Target *target = dispatch_target(dispatch);
    Startup *startup = &dispatch->startup;
    Preset preset = {.source = setting};
    RegRange *range = &preset.range;
    if (!register_parse(target, setting->name, range))
        return diag_error(diag, setting->loc, "%s has no register '%s'", target->name,
                          setting->name);
    bool is_quad = range->count == DESCRIPTOR_DWORDS && !code_is_vgpr(range->first);
    if (setting->buffer.stride && !is_quad)
        return diag_error(diag, setting->loc,
                          "a stride is for a buffer descriptor, which takes four SGPRs, as s[4:7]");
    if (setting->buffer.is_given && is_quad) {
        add_descriptor(dispatch, preset);
        return true;
    }
    bool varies = setting->kind == SETTING_LANE || setting->kind == SETTING_PER_LANE ||
                  setting->kind == SETTING_ITEM_ID;
    if (varies && !code_is_vgpr(range->first))
        return diag_error(diag, setting->loc, "%s is scalar, so it cannot differ between lanes",
                          setting->name);

    preset.value = varies ? 0 : setting->kind == SETTING_KERNARG ? arguments : setting->number;
    bool wide = preset.value > UINT32_MAX && preset.value < (uint64_t)INT32_MIN;
    if (wide && range->count == 1) {
        unsigned next = range->first + 1u;
        if (next >= target_sgprs(target) && (next <= REG_VGPR || next % MAX_VGPRS == 0))
            return diag_error(diag, setting->loc, "the value does not fit in %s", setting->name);
        range->count = 2;
    }
    for (unsigned code = range->first; code < range->first + range->count; code++) {
        startup->defined[code] = true;
        if (code_is_agpr(code))
            startup->agprs = MAX_OF(startup->agprs, code - REG_AGPR + 1);
        else if (code_is_vgpr(code))
            startup->vgprs = MAX_OF(startup->vgprs, code - REG_VGPR + 1);
    }
    VEC_PUSH_IN(&dispatch->arena, &startup->presets, preset);
    return true;
}

static unsigned item_id_count(const Kernel *kernel)
{
    return MIN_OF(kernel->descriptor.item_id_count, 3);
}

static bool packs_item_ids(const Dispatch *dispatch)
{
    return target_has(dispatch_target(dispatch), FEATURE_PACKED_ITEM_IDS);
}

bool abi_plan_registers(Dispatch *dispatch, const RuntimeAddresses *addresses, Diag *diag)
{
    const Kernel *kernel = dispatch->job.kernel;
    Startup *startup = &dispatch->startup;
    uint64_t seed = dispatch->job.launch->garbage_seed;
    fill_unwritten(startup->sgprs, sizeof startup->sgprs, seed);
    plan_conveniences(dispatch);
    plan_user_sgprs(dispatch, addresses);
    plan_system_sgprs(startup, kernel);
    define_number(startup, REG_EXEC, 0, 2);
    if (target_has(kernel->target, FEATURE_NULL_REG))
        define_number(startup, REG_NULL, 0, 1);
    startup->vgprs = packs_item_ids(dispatch) ? 1 : item_id_count(kernel);
    for (unsigned axis = 0; axis < startup->vgprs; axis++)
        startup->defined[REG_VGPR + axis] = true;
    FOR_EACH(setting, &dispatch->job.launch->settings)
        if (!add_preset(dispatch, setting, addresses->arguments, diag))
            return false;
    if (seed) {
        unsigned allocated = kernel->descriptor.vgpr_count;
        startup->vgprs =
            MAX_OF(startup->vgprs, allocated ? MIN_OF(allocated, MAX_VGPRS) : MAX_VGPRS);
        startup->agprs = MAX_OF(startup->agprs, kernel->descriptor.agpr_count);
    }
    return true;
}

/* Each axis then holds v0 for a kernel that asks for the ids up to that one. */
static void pack_item_ids(uint32_t (*ids)[WAVE_LANES], unsigned lanes)
{
    for (unsigned axis = 1; axis < 3; axis++)
        for (unsigned lane = 0; lane < lanes; lane++)
            ids[axis][lane] = ids[axis - 1][lane] | ids[axis][lane] << axis * PACKED_ID_BITS;
}

/* Work-items are packed into waves with x varying fastest. Unused lanes go on counting in x. */
static void compute_item_ids(Worker *worker, const Group *group)
{
    if (!worker->item_ids)
        worker->item_ids = heap_array((size_t)MAX_GROUP_WAVES * 3, sizeof *worker->item_ids);
    memcpy(worker->item_id_size, group->size, sizeof group->size);
    uint32_t id[3] = {0}, lanes = dispatch_wave_lanes(group->dispatch);
    for (uint32_t item = 0; item < group->wave_count * lanes; item++) {
        bool unused = id[2] == group->size[2];
        for (unsigned axis = 0; axis < 3; axis++)
            worker->item_ids[item / lanes * 3 + axis][item % lanes] = !unused ? id[axis]
                                                                      : axis  ? 0
                                                                              : item;
        for (unsigned axis = 0; !unused && ++id[axis] == group->size[axis] && axis < 2; axis++)
            id[axis] = 0;
    }
    if (packs_item_ids(group->dispatch))
        for (unsigned wave = 0; wave < group->wave_count; wave++)
            pack_item_ids(&worker->item_ids[3 * wave], lanes);
}

static void apply_preset(const Group *group, Wave *wave, uint32_t (*item_ids)[WAVE_LANES],
                         const Preset *preset)
{
    const RegisterSetting *setting = preset->source;
    uint64_t value = setting->kind == SETTING_GROUP_ID ? group->id[setting->number] : preset->value;
    const uint32_t *by_lane = setting->kind == SETTING_ITEM_ID    ? item_ids[setting->number]
                              : setting->kind == SETTING_PER_LANE ? setting->lanes
                                                                  : NULL;
    bool is_packed = setting->kind == SETTING_ITEM_ID && packs_item_ids(group->dispatch);
    unsigned lower_bits = is_packed ? (unsigned)setting->number * PACKED_ID_BITS : 0;
    for (unsigned i = 0; i < preset->range.count; i++) {
        unsigned code = preset->range.first + i;
        uint32_t word = i < 2 ? (uint32_t)(value >> 32 * i) : 0;
        if (!code_is_vgpr(code)) {
            register_write(wave, code, 0, word);
            continue;
        }
        uint32_t *lanes = wave->vgpr[code - REG_VGPR].u32;
        for (unsigned lane = 0; lane < wave_lanes(wave); lane++)
            lanes[lane] = i == 0 && setting->kind == SETTING_LANE ? lane
                          : i == 0 && by_lane                     ? by_lane[lane] >> lower_bits
                                                                  : word;
    }
}

static uint32_t group_info(const Group *group, unsigned index)
{
    const Target *target = dispatch_target(group->dispatch);
    if (target_has(target, FEATURE_GROUP_IDS_IN_TTMPS))
        return group->wave_count;
    bool has_id = target_has(target, FEATURE_WAVE_ID_IN_GROUP_INFO);
    return (uint32_t)(index == 0) << FIRST_WAVE_BIT |
           (has_id ? index << GROUP_INFO_WAVE_SHIFT : 0) | group->wave_count;
}

static void start_ttmps(const Group *group, Wave *wave)
{
    const Kernel *kernel = group->dispatch->job.kernel;
    bool has_yz = gets_group_yz(kernel);
    /* A descriptor that asks for y alone gets 0 for z. */
    bool has_z = !(kernel->descriptor.system_sgprs & SYSTEM_SGPR_GROUP_ID_Y) ||
                 kernel->descriptor.system_sgprs & SYSTEM_SGPR_GROUP_ID_Z;
    wave->sgpr[TTMP_GROUP_X] = group->id[0];
    wave->sgpr[TTMP_WAVE] = wave->index << TTMP_WAVE_SHIFT | (uint32_t)has_yz << TTMP_HAS_YZ_BIT;
    if (has_yz)
        wave->sgpr[TTMP_GROUP_YZ] = (group->id[1] & UINT16_MAX) | (has_z ? group->id[2] << 16 : 0);
}

/* Those that differ from wave to wave. */
static void start_sgprs(const Group *group, unsigned index)
{
    const Startup *startup = &group->dispatch->startup;
    Wave *wave = group->waves[index].wave;
    for (unsigned axis = 0; axis < 3; axis++)
        if (startup->group_id_sgprs[axis] != NO_SGPR)
            wave->sgpr[startup->group_id_sgprs[axis]] = group->id[axis];
    if (startup->group_info_sgpr != NO_SGPR)
        wave->sgpr[startup->group_info_sgpr] = group_info(group, index);
    if (startup->has_id_ttmps)
        start_ttmps(group, wave);
    if (startup->scratch_offset_sgpr != NO_SGPR)
        wave->sgpr[startup->scratch_offset_sgpr] =
            (uint32_t)(wave->port->scratch_address - ADDRESS_SCRATCH);
    wave_set_pair(wave, REG_EXEC, group->waves[index].lanes);
    if (wave_lanes(wave) < WAVE_LANES)
        wave->sgpr[SLOT_IDLE_EXEC_HI] = 0;
}

/* Zeros up to `dirty`, but for junk in the first `filled`. */
static void clear_registers(Vreg *first, size_t filled, size_t dirty, uint64_t seed)
{
    if (filled)
        fill_unwritten(first, filled * sizeof(Vreg), seed | 1);
    memset(first + filled, 0, (dirty - filled) * sizeof(Vreg));
}

/* What only some launches ask for. */
static void start_further_registers(const Group *group, Wave *wave, size_t ids)
{
    const Dispatch *dispatch = group->dispatch;
    const Startup *startup = &dispatch->startup;
    const Worker *worker = group_slot(group)->worker;
    uint64_t seed = dispatch->job.launch->garbage_seed;
    if (seed)
        clear_registers(wave->vgpr + ids, startup->vgprs - ids, worker->dirty_vgprs - ids, ~seed);
    if (worker->dirty_agprs)
        clear_registers(wave->vgpr + MAX_VGPRS, seed ? startup->agprs : 0, worker->dirty_agprs,
                        ~seed * 5);
    FOR_EACH(preset, &startup->presets)
        apply_preset(group, wave, &worker->item_ids[3 * wave->index], preset);
}

void abi_start_waves(Group *group)
{
#define STARTER(path, host, if_built, ...) if_built([path] = start_wave_##host, )
    static WaveStarter *const starters[HOST_PATH_COUNT] = {HOST_PATHS(STARTER)};
#undef STARTER
    const Dispatch *dispatch = group->dispatch;
    const Kernel *kernel = dispatch->job.kernel;
    const Startup *startup = &dispatch->startup;
    Worker *worker = group_slot(group)->worker;
    if (memcmp(worker->item_id_size, group->size, sizeof group->size) != 0)
        compute_item_ids(worker, group);
    worker_note_dirty(worker);
    uint64_t seed = dispatch->job.launch->garbage_seed;
    bool asks_more = seed || worker->dirty_agprs || startup->presets.count;
    unsigned axes = item_id_count(kernel), ids = packs_item_ids(dispatch) ? 1 : axes;
    unsigned first_row = ids < axes ? axes - 1 : 0;
    /* Only the first wave's registers are reported, so no other wave32 shows its upper half. */
    const WaveStart whole = {startup->sgprs, WAVE_LANES, ids, ids, seed ? 0 : worker->dirty_vgprs};
    WaveStart unwatched = whole;
    unwatched.lanes = wave_lanes(group->waves[0].wave);
    WaveStarter *start = starters[dispatch->simulator->host];

    for (unsigned index = 0; index < group->wave_count; index++) {
        Wave *wave = group->waves[index].wave;
        wave->unwatched = group->index || index;
        start(wave, wave->unwatched ? &unwatched : &whole, worker->item_ids[3 * index + first_row]);
        start_sgprs(group, index);
        wave->scc = wave->trap_status = 0;
        wave->mode = kernel->descriptor.mode;
        wave->vgpr_count = kernel->descriptor.vgpr_count;
        wave->status = WAVE_READY;
        wave->pc = kernel->entry;
        wave->steps = 0;
        if (asks_more)
            start_further_registers(group, wave, ids);
    }
}
