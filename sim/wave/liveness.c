#include "sim/wave/liveness.h"

#include "sim/wave/semantics.h"
#include "sim/wave/translate.h"

enum { SEARCH_LIMIT = 128 /* instructions */ };

typedef struct {
    uint64_t pc;
    RangeSet pending; /* neither read nor overwritten on the way here */
    bool exec_has_changed;
} Position;

typedef struct {
    Engine *engine;
    const RegRange *ranges;
    RangeSet live;
    Position visited[SEARCH_LIMIT];
    unsigned count;
} Search;

/* These reach registers that they do not name, or may keep later instructions from running. */
static bool is_opaque(const Inst *inst)
{
    switch (inst->op) {
    case OP_s_movrels_b32:
    case OP_s_movrels_b64:
    case OP_s_movreld_b32:
    case OP_s_movreld_b64:
    case OP_s_movrelsd_2_b32:
    case OP_v_movrels_b32:
    case OP_v_movreld_b32:
    case OP_v_movrelsd_b32:
    case OP_v_movrelsd_2_b32:
    case OP_v_swaprel_b32:
    case OP_s_set_gpr_idx_on:
    case OP_s_setvskip:
    case OP_s_getreg_b32:
    case OP_s_setreg_b32:
    case OP_s_setreg_imm32_b32:
    case OP_s_cbranch_i_fork:
    case OP_s_subvector_loop_begin:
    case OP_s_subvector_loop_end: return true;
    default: return false;
    }
}

static bool writes_active_lanes_whole(const Engine *engine, const Inst *inst)
{
    OperandType type = inst->dst[0].type;
    Recipe recipe;
    return isa_unit(inst) == UNIT_VALU && inst->form != FORM_DPP && inst->form != FORM_SDWA &&
           (type == TYPE_B32 || type == TYPE_F32 || type == TYPE_B64 || type == TYPE_F64) &&
           find_recipe(engine, inst, 0, false, &recipe) && recipe.lanes;
}

static bool overwrites(const Search *search, const Position *at, const Inst *inst, RegRange write,
                       RegRange range)
{
    if (write.first > range.first || write.first + write.count < range.first + range.count ||
        isa_is(inst, READS_DST))
        return false;
    if (range.first == REG_SCC)
        return scalar_handler(inst->op);
    return !code_is_vgpr(range.first) ||
           (!at->exec_has_changed && writes_active_lanes_whole(search->engine, inst));
}

/* A VGPR that is written but not overwritten counts as read. */
static void pass(Search *search, Position *at, const Inst *inst)
{
    const RegRange exec = {REG_EXEC, 2, NO_OPERAND};
    unsigned part_count = inst->op == OP_v_dual ? 2 : 1;
    RangeSet read = 0, overwritten = 0;
    for (unsigned index = 0; index < part_count; index++) {
        Inst part = part_count == 2 ? isa_dual_part(inst, index) : *inst;
        Effects effects;
        isa_effects(&search->engine->target, &part, &effects);
        for (unsigned i = 0; i < effects.write_count; i++)
            at->exec_has_changed |= ranges_overlap(effects.writes[i], exec);
        FOR_EACH_BIT(which, at->pending) {
            RegRange range = search->ranges[which];
            for (unsigned i = 0; i < effects.read_count; i++)
                read |= (RangeSet)ranges_overlap(effects.reads[i], range) << which;
            for (unsigned i = 0; i < effects.write_count; i++) {
                if (overwrites(search, at, &part, effects.writes[i], range))
                    overwritten |= 1u << which;
                else if (code_is_vgpr(range.first) && ranges_overlap(effects.writes[i], range))
                    read |= 1u << which;
            }
        }
    }
    search->live |= read;
    at->pending &= ~overwritten;
}

static void search_from(Search *search, Position at)
{
    for (;;) {
        at.pending &= ~search->live;
        for (unsigned i = 0; i < search->count; i++)
            if (search->visited[i].pc == at.pc &&
                search->visited[i].exec_has_changed >= at.exec_has_changed)
                at.pending &= ~search->visited[i].pending;
        if (!at.pending)
            return;
        const Inst *inst = engine_inst(search->engine, at.pc);
        if (search->count == SEARCH_LIMIT || !inst || is_opaque(inst))
            break;
        search->visited[search->count++] = at;
        pass(search, &at, inst);
        Flow flow = isa_flow(inst);
        if (flow == FLOW_END)
            return;
        if (flow != FLOW_NEXT && flow != FLOW_JUMP && flow != FLOW_CONDITIONAL)
            break;
        if (flow == FLOW_CONDITIONAL)
            search_from(search, (Position){isa_branch_target(inst, at.pc), at.pending,
                                           at.exec_has_changed});
        at.pc = flow == FLOW_JUMP ? isa_branch_target(inst, at.pc) : at.pc + inst->size;
    }
    search->live |= at.pending;
}

RangeSet live_ranges(Engine *engine, uint64_t pc, const RegRange *ranges, RangeSet asked,
                     bool exec_has_changed)
{
    Search search;
    search.engine = engine;
    search.ranges = ranges;
    search.live = search.count = 0;
    search_from(&search, (Position){pc, asked, exec_has_changed});
    return search.live;
}
