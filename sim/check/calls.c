/*
 * Registers that a called function fails to restore. The sets are those that AMDGPUUsage and LLVM
 * 15 to 22 all promise.
 */
#include "sim/check/checker.h"
#include "sim/memory/resource.h"

enum {
    DESCRIPTOR_SGPRS = 4,
    RETURN_ADDRESS = 30,
    STACK_POINTER = 32,
    FRAME_POINTER = 33,
    FIRST_HIGH_GFX_SGPR = 64,
    FIRST_SAVED_VGPR = 40,
    FIRST_SAVED_AGPR = 32,
    STRIPE = 8, /* preserved and clobbered registers alternate in runs of this many */
    /* LLVM does not restore the rounding mode when it changes that. */
    PRESERVED_MODE = 0xf << MODE_DENORMAL_F32_SHIFT | MODE_DX10_CLAMP | MODE_IEEE | MODE_GPR_INDEX,
};

/* A wave at the start of the call that it is in. */
typedef struct {
    uint64_t return_address; /* 0 outside a call */
    uint32_t mode, sgpr[REG_SCALAR_COUNT], vgpr[WAVE_VGPRS][WAVE_LANES];
    uint32_t writers[REG_CODE_COUNT]; /* 1 + the Step.inst_index of the last since then, or 0 */
    unsigned restoring;               /* a preserved VGPR whose load may be unfinished, or 0 */
    unsigned issued_since;            /* instructions that raise vmcnt, after that load */
} Call;

static bool saves_vgprs(const Watch *watch)
{
    return checker_has(watch->checker, CHECK_C_CALLS | CHECK_GFX_CALLS);
}

static bool keeps_wave_state(const Watch *watch)
{
    return !watch->source || !watch->source->sets_wave_state;
}

/* The end of those that may be preserved. gfx908 preserves none. */
static unsigned saved_agprs_end(const Watch *watch)
{
    bool saves = target_has(checker_target(watch->checker), FEATURE_UNIFIED_VGPRS);
    return REG_AGPR +
           (saves && saves_vgprs(watch) ? watched_kernel(watch)->descriptor.agpr_count : 0);
}

static bool is_preserved_vgpr(const Watch *watch, unsigned code)
{
    if (code_is_agpr(code))
        return code >= REG_AGPR + FIRST_SAVED_AGPR && code < saved_agprs_end(watch);
    return code >= REG_VGPR + FIRST_SAVED_VGPR && code / STRIPE % 2 && saves_vgprs(watch);
}

/* With flat scratch, s[0:3] hold no descriptor and are free. */
static bool holds_scratch_descriptor(const Call *call)
{
    uint64_t base = call->sgpr[0] | (uint64_t)(uint16_t)call->sgpr[1] << 32;
    return base - ADDRESS_SCRATCH < SCRATCH_WINDOW_BYTES && call->sgpr[1] >> RESOURCE_SWIZZLE_BIT;
}

static bool is_preserved_sgpr(const Watch *watch, unsigned code)
{
    const Target *target = checker_target(watch->checker);
    if (code >= target_sgprs(target))
        return (code - REG_EXEC < target_mask_dwords(target) || is_flat_scratch(code)) &&
               keeps_wave_state(watch);
    if (code < DESCRIPTOR_SGPRS)
        return holds_scratch_descriptor(watch->wave) &&
               !target_has(target, FEATURE_ARCHITECTED_SCRATCH);
    if (code == STACK_POINTER || code == FRAME_POINTER)
        return true;
    if (checker_has(watch->checker, CHECK_GFX_CALLS))
        return code < RETURN_ADDRESS || code >= FIRST_HIGH_GFX_SGPR;
    return checker_has(watch->checker, CHECK_C_CALLS) && code > FRAME_POINTER &&
           code / STRIPE % 2 == 0;
}

static void report_lost(const Watch *watch, unsigned code, int lane, const char *how)
{
    const Call *call = watch->wave;
    Report report;
    if (!report_begin(watch, "convention",
                      checker_address_of(watch->checker, call->writers[code] - 1), lane, &report))
        return;
    text_add(&report.message, "the function must preserve ");
    report_register(watch, code, &report.message);
    text_add(&report.message, how);
    text_add(&report.cause_message, "it is last written here");
    report_finish(watch, &report);
}

static void check_vgpr(const Watch *watch, unsigned code)
{
    const Call *call = watch->wave;
    const uint32_t *now = watch->step->wave->vgpr[code - REG_VGPR].u32;
    uint64_t exec = call->sgpr[REG_EXEC] | (uint64_t)call->sgpr[REG_EXEC_HI] << 32;
    bool whole = is_preserved_vgpr(watch, code);
    FOR_EACH_BIT(lane, (whole ? exec : 0) |
                           (keeps_wave_state(watch) ? ~exec & all_lanes(watch->step) : 0)) {
        if (now[lane] != call->vgpr[code - REG_VGPR][lane]) {
            report_lost(watch, code, (int)lane,
                        whole ? ", but returns with it changed"
                              : " in inactive lanes, but returns with one changed");
            return;
        }
    }
}

static void check_return(const Watch *watch)
{
    const Call *call = watch->wave;
    const Wave *wave = watch->step->wave;
    for (unsigned code = 0; code < REG_SCALAR_COUNT; code++)
        if (wave->sgpr[code] != call->sgpr[code] && is_preserved_sgpr(watch, code))
            report_lost(watch, code, NO_LANE, ", but returns with it changed");
    for (unsigned code = REG_VGPR; saves_vgprs(watch) && code < REG_VGPR + wave_vgprs(wave); code++)
        if (call->writers[code])
            check_vgpr(watch, code);
    for (unsigned code = REG_AGPR + FIRST_SAVED_AGPR; code < saved_agprs_end(watch); code++)
        if (call->writers[code])
            check_vgpr(watch, code);
    if (call->restoring)
        report_lost(watch, call->restoring, NO_LANE,
                    ", but returns before its load is certain to be done");
    Report report;
    if (!((wave->mode ^ call->mode) & PRESERVED_MODE) || !keeps_wave_state(watch) ||
        !report_begin(watch, "convention", NO_CAUSE, NO_LANE, &report))
        return;
    text_printf(&report.message, "the function is called with MODE 0x%x, but returns with 0x%x",
                call->mode, wave->mode);
    report_finish(watch, &report);
}

static void note_writes(const Watch *watch)
{
    Call *call = watch->wave;
    const Effects *effects = watch->effects;
    bool is_counted = watch->facts->counters & 1u << COUNTER_VM;
    call->issued_since += is_counted;
    for (const RegRange *range = effects->writes; range < effects->writes + effects->write_count;
         range++) {
        for (unsigned code = range->first; code < range->first + range->count; code++) {
            call->writers[code] = watch->step->inst_index + 1;
            if (is_counted && is_preserved_vgpr(watch, code)) {
                call->restoring = code;
                call->issued_since = 0;
            }
        }
    }
    if (!call->restoring)
        return;
    unsigned unfinished = counter_limit(watch->facts->target, COUNTER_VM);
    if (watch->facts->is_wait)
        unfinished = MIN_OF(unfinished, watched_wait(watch).count[COUNTER_VM]);
    if (call->issued_since >= unfinished)
        call->restoring = 0;
}

static uint64_t destination(const Step *step)
{
    unsigned code = step->inst->src[0].code;
    if (isa_flow(step->inst) == FLOW_CALL)
        return isa_branch_target(step->inst, step->address);
    return code_is_scalar_register(code) ? wave_pair(step->wave, code) : 0;
}

static void enter(const Watch *watch)
{
    Call *call = watch->wave;
    const Wave *wave = watch->step->wave;
    call->return_address = watch->step->address + watch->step->inst->size;
    call->mode = wave->mode;
    call->restoring = 0;
    memcpy(call->sgpr, wave->sgpr, sizeof call->sgpr);
    memcpy(call->vgpr, wave->vgpr, wave_vgprs(wave) * sizeof(Vreg));
    memcpy(call->vgpr + MAX_VGPRS, wave->vgpr + MAX_VGPRS,
           (saved_agprs_end(watch) - REG_AGPR) * sizeof(Vreg));
    memset(call->writers, 0, sizeof call->writers);
}

static void before(const Watch *watch)
{
    Call *call = watch->wave;
    const Step *step = watch->step;
    if (!call->return_address) {
        Flow flow = isa_flow(step->inst);
        if ((flow == FLOW_CALL || flow == FLOW_INDIRECT_CALL) &&
            (!watch->source || destination(step) == watch->source->callee))
            enter(watch);
    } else if (step->inst->op == OP_s_setpc_b64 && destination(step) == call->return_address) {
        check_return(watch);
        call->return_address = 0;
    } else {
        note_writes(watch);
    }
}

static void on_group(const Watch *watch, GroupEvent event, void *const *waves)
{
    for (unsigned i = 0; event == GROUP_BEGIN && i < watch->step->group->wave_count; i++)
        ((Call *)waves[i])->return_address = 0;
}

const CheckerClass calls_checker = {
    .kinds = CHECK_CALLS,
    .wave_bytes = sizeof(Call),
    .before = before,
    .group = on_group,
};
