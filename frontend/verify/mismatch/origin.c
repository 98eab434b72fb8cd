#include "frontend/verify/mismatch/origin.h"

#include "core/limits.h"
#include "frontend/verify/inputs/shader.h"

enum { DWORD = 4 };

/* For each register and lane, the instruction that computed its value. */
typedef struct {
    uint64_t of[REG_CODE_COUNT][WAVE_LANES];
} Producers;

typedef struct {
    const Target *target;
    Space space;
    uint64_t address;
    Producers *waves[LIMIT_GROUP_ITEMS / WAVE_LANES];
    Origin origin;
} Watcher;

static Producers *producers_of(Watcher *watcher, unsigned wave)
{
    if (!watcher->waves[wave])
        watcher->waves[wave] = HEAP_NEW(Producers, 1);
    return watcher->waves[wave];
}

static bool copies_register(const Inst *inst)
{
    unsigned source = inst->src[0].code;
    return (inst->op == OP_v_mov_b32 || inst->op == OP_s_mov_b32 || inst->op == OP_s_mov_b64) &&
           inst->form <= FORM_E64 && (code_is_vgpr(source) || code_is_scalar_register(source));
}

static void before(void *self, const Step *step)
{
    Watcher *watcher = self;
    Producers *producers = producers_of(watcher, step->wave_index);
    const Inst *inst = step->inst;
    Effects effects;
    register_effects(watcher->target, step->wave, inst, &effects);
    for (unsigned w = 0; w < effects.write_count; w++) {
        RegRange range = effects.writes[w];
        for (unsigned i = 0; i < range.count && range.first + i < REG_CODE_COUNT; i++) {
            FOR_EACH_BIT(lane, code_is_vgpr(range.first) ? step->exec : UINT64_MAX) {
                uint64_t earlier =
                    copies_register(inst) ? producers->of[inst->src[0].code + i][lane] : 0;
                producers->of[range.first + i][lane] = earlier ? earlier : step->address;
            }
        }
    }
}

/* The register that holds byte `position` of what a store writes; 0 if that is not known. */
static unsigned data_register(const Inst *inst, unsigned position)
{
    const Operand *data = &inst->src[SRC_DATA];
    unsigned dword = position / DWORD;
    if (isa_is(inst, TWO_OFFSETS) && dword >= data->dwords) {
        dword -= data->dwords;
        data = &inst->src[SRC_DATA1];
    }
    return dword < data->dwords && !isa_is(inst, ATOMIC) ? data->code + dword : 0;
}

static void on_access(void *self, const Step *step, const Access *access)
{
    Watcher *watcher = self;
    if (access->kind == ACCESS_LOAD || access->space != watcher->space)
        return;
    FOR_EACH_BIT(lane, access->lanes) {
        uint64_t position = watcher->address - access->addr[lane];
        if (position >= access->bytes)
            continue;
        unsigned code = data_register(step->inst, access->part + (unsigned)position);
        watcher->origin = (Origin){
            step->address, code ? producers_of(watcher, step->wave_index)->of[code][lane] : 0,
            access->scalar ? NO_LANE : (int)lane};
    }
}

/* The offset in its region of the first byte that differs. */
static uint64_t wrong_offset(const InterpComparison *comparison)
{
    uint64_t difference = comparison->actual ^ comparison->expected;
    return comparison->offset + (difference ? (unsigned)__builtin_ctzll(difference) / 8 : 0);
}

static void aim(Watcher *watcher, const Outcome *outcome, const Plan *plan,
                const Candidate *candidate, const Stage *stage)
{
    watcher->space = SPACE_GLOBAL;
    if (outcome->slot == SIZE_MAX) {
        watcher->address = compiled_symbol(candidate->program, outcome->region->name)->address;
    } else if (plan->slots.items[outcome->slot].param.kind == PARAM_LDS) {
        watcher->space = SPACE_LDS;
        watcher->address = sim_lds_address(candidate->kernel, &stage->launch, outcome->slot);
    } else {
        watcher->address = stage->regions[outcome->slot]->base;
    }
    watcher->address += wrong_offset(&outcome->comparison);
}

static Origin origin_in_registers(Watcher *watcher, const Outcome *outcome, const Plan *plan)
{
    uint64_t size = plan->slots.items[outcome->slot].port.type->size;
    uint64_t offset = wrong_offset(&outcome->comparison);
    Origin origin = {.lane = (int)(offset / size % WAVE_LANES)};
    Parts parts = shader_result_parts(plan, watcher->target);
    FOR_EACH(part, &parts)
        if (offset % size - part->offset < part->size)
            origin.store = producers_of(watcher, 0)->of[part->code][origin.lane];
    VEC_FREE(&parts);
    return origin;
}

Origin origin_of(const Witness *witness, Plan *plan, const Candidate *candidate)
{
    const Outcome *outcome = &witness->outcome;
    Watcher watcher = {.target = candidate->program->target, .origin.lane = NO_LANE};
    Stage stage;
    Diag diag = {0};
    if (candidate_stage(candidate, plan, &witness->trial, &witness->reference, &stage, &diag)) {
        aim(&watcher, outcome, plan, candidate, &stage);
        SimJob job = {.kernel = candidate->kernel,
                      .launch = &stage.launch,
                      .memory = &stage.memory,
                      .observers = &(Observer){&watcher, .before = before, .access = on_access},
                      .observer_count = 1};
        SimResult result = {0};
        sim_run(candidate->simulator, &job, &result, &diag);
        sim_result_free(&result);
    }
    if (shader_returns_in(plan, outcome->slot))
        watcher.origin = origin_in_registers(&watcher, outcome, plan);
    for (size_t i = 0; i < COUNT_OF(watcher.waves); i++)
        free(watcher.waves[i]);
    stage_free(&stage);
    diag_free(&diag);
    return watcher.origin;
}
