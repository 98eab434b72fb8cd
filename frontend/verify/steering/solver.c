/* Follows a value through moves, calls, memory and loops to the input that it comes from. */
#include "frontend/verify/steering/solver.h"

#include "core/limits.h"
#include "frontend/ir/assembly.h"

enum { MOST_TURNS = 1 << 16, GUESSED_TURNS = 256 };

static uint64_t pair_key(uint64_t first, uint64_t item)
{
    return mix_bits(first) ^ item;
}

void accesses_note(Accesses *accesses, const InterpAccess *access)
{
    if (access->kind == INTERP_STORE)
        int_map_at(&accesses->stores, pair_key(access->address, access->item))->pointer =
            (void *)access->inst;
    else
        int_map_at(&accesses->loads, pair_key((uintptr_t)access->inst, access->item))->number =
            access->address;
}

void accesses_free(Accesses *accesses)
{
    int_map_free(&accesses->loads);
    int_map_free(&accesses->stores);
    *accesses = (Accesses){0};
}

bool term_read(const Solver *solver, Term term, uint64_t *bits)
{
    const IrValue *value = term.value;
    if (!term_width(term) || term_width(term) > 64)
        return false;
    if (value->kind == IR_VALUE_AGGREGATE)
        value = value->operands[term.element];
    if (ir_is_constant(value))
        return ir_constant_bits(value, bits);
    return interp_read_scalar(solver->run, solver->wave, term.frame, value,
                              ir_is_vector(value->type) ? term.element : 0, solver->lane, bits);
}

static bool change(Solver *solver, Change wanted)
{
    VEC_PUSH(&solver->changes, wanted);
    return true;
}

static bool change_bits(Solver *solver, size_t slot, int64_t offset, Want want)
{
    return !solver->generator->plan->slots.items[slot].pinned &&
           change(solver,
                  (Change){CHANGE_BITS, (uint32_t)slot, offset, want.bits, want.mask, NULL});
}

static bool solve_argument(Solver *solver, Term term, Want want)
{
    const InputPlan *plan = solver->generator->plan;
    uint32_t index = term.value->id;
    const IrFunction *function = interp_frame_function(solver->run, solver->wave, term.frame);
    if (function == plan->harness->kernel) {
        const Slot *slot = &plan->slots.items[index];
        return slot->param.kind == PARAM_VALUE && slot->binding.kind == BINDING_DIRECT &&
               (term.element == 0 || term_width(term) % 8 == 0) &&
               change_bits(solver, index, term.element * term_width(term) / 8, want);
    }
    const IrInst *call = interp_frame_inst(solver->run, solver->wave, term.frame + 1);
    return call && call->op == IR_CALL && index < ir_argument_count(call) &&
           solve(solver, (Term){call->operands[index], term.frame + 1, term.element}, want);
}

/* The run has told of each element in turn, so the address that is kept is the last one's. */
static bool solve_load(Solver *solver, Term term, Want want)
{
    const IrInst *load = term.value;
    const IntValue *last =
        int_map_find(&solver->accesses->loads, pair_key((uintptr_t)load, solver->item));
    uint32_t later = ir_length(load->type) - 1 - term.element;
    if (!last || (ir_is_vector(load->type) && term_width(term) % 8))
        return false;
    uint64_t address = last->number - (uint64_t)later * term_width(term) / 8;
    const IntValue *written =
        int_map_find(&solver->accesses->stores, pair_key(address, solver->item));
    const IrInst *store = written ? written->pointer : NULL;
    if (store && store->op == IR_STORE && store->operands[0]->type == load->type &&
        store->parent->parent == load->parent->parent)
        return solve(solver, (Term){store->operands[0], term.frame, term.element}, want);
    uint32_t slot;
    int64_t offset;
    return !store && input_generator_locate(solver->generator, address, 1, &slot, &offset) &&
           change_bits(solver, slot, offset, want);
}

/* A phi that starts with `*start` and adds a constant in each turn. */
static bool is_counter(const IrValue *phi, const IrValue **start, int64_t *step)
{
    for (uint32_t i = 0; phi->op == IR_PHI && phi->operand_count == 2 && i < 2; i++) {
        const IrValue *next = phi->operands[i];
        if ((next->op != IR_ADD && next->op != IR_SUB) || next->operands[0] != phi ||
            next->operands[1]->kind != IR_VALUE_INT)
            continue;
        uint64_t added = (uint64_t)ir_signed_value(next->operands[1]);
        *step = (int64_t)(next->op == IR_ADD ? added : -added);
        *start = phi->operands[!i];
        return *step && *step != INT64_MIN;
    }
    return false;
}

static bool solve_counter(Solver *solver, Term term, uint64_t distance)
{
    const IrValue *start;
    int64_t step;
    uint64_t first;
    if (!is_counter(term.value, &start, &step))
        return false;
    Term initial = {start, term.frame, 0};
    if (term_read(solver, initial, &first) && solve(solver, initial, exactly(first + distance)))
        return true;
    uint64_t ahead = (step < 0 ? -distance : distance) & low_bits(term_width(term));
    uint64_t turns = divide_up(ahead, (uint64_t)(step < 0 ? -step : step));
    return turns <= MOST_TURNS &&
           change(solver, (Change){CHANGE_TURNS, .bits = turns, .header = term.value->parent});
}

/* The run does not say which way a lane came, but the value tells. */
static bool solve_phi(Solver *solver, Term term, Want want, uint64_t now)
{
    const IrInst *phi = term.value;
    const IrValue *start;
    int64_t step;
    if (is_counter(phi, &start, &step))
        return solve_counter(solver, term, ((now & ~want.mask) | want.bits) - now);
    uint32_t first = (uint32_t)random_below(solver_random(solver), phi->operand_count);
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        Term incoming = term_operand(term, (first + i) % phi->operand_count);
        uint64_t bits;
        if (term_read(solver, incoming, &bits) && bits == now && solve(solver, incoming, want))
            return true;
    }
    uint64_t turns = 1 + random_below(solver_random(solver), GUESSED_TURNS);
    return change(solver, (Change){CHANGE_TURNS, .bits = turns, .header = phi->parent});
}

static bool solve_select(Solver *solver, Term term, Want want)
{
    Term condition = term_operand(term, 0);
    uint64_t taken;
    if (!term_read(solver, condition, &taken))
        return false;
    return solve(solver, term_operand(term, taken ? 1 : 2), want) ||
           (solve(solver, condition, exactly(!taken)) &&
            solve(solver, term_operand(term, taken ? 2 : 1), want));
}

static bool solve_element(Solver *solver, Term term, Want want)
{
    const IrInst *inst = term.value;
    Term source = term_operand(term, 0);
    uint64_t index;
    if (inst->op == IR_SHUFFLEVECTOR) {
        uint32_t length = ir_length(source.value->type);
        int32_t chosen = inst->indices[term.element];
        return chosen >= 0 && solve(solver,
                                    (Term){inst->operands[(uint32_t)chosen / length], term.frame,
                                           (uint32_t)chosen % length},
                                    want);
    }
    if (!term_read(solver, (Term){inst->operands[inst->operand_count - 1], term.frame, 0},
                   &index) ||
        index >= ir_length(source.value->type))
        return false;
    if (inst->op == IR_EXTRACTELEMENT)
        source.element = (uint32_t)index;
    else if (index == term.element)
        source = (Term){inst->operands[1], term.frame, 0};
    return solve(solver, source, want);
}

/* The elements of the source that make up one of the result, or the part of one that does. */
static bool solve_bitcast(Solver *solver, Term term, Want want)
{
    Term source = term_operand(term, 0);
    unsigned from = term_width(source), to = term_width(term);
    uint64_t begin = (uint64_t)term.element * to;
    if (from > 64 || (from % to && to % from))
        return false;
    for (unsigned done = 0; done < to; done += from) {
        unsigned at = (unsigned)((begin + done) % from);
        source.element = (uint32_t)((begin + done) / from);
        if (!solve(solver, source, (Want){want.bits >> done << at, want.mask >> done << at, false}))
            return false;
    }
    return true;
}

static bool solve_id(Solver *solver, IrIntrinsic id, uint64_t wanted)
{
    bool is_item = id <= IN_AMDGCN_WORKITEM_ID_Z && id >= IN_AMDGCN_WORKITEM_ID_X;
    uint32_t axis = id - (is_item ? IN_AMDGCN_WORKITEM_ID_X : IN_AMDGCN_WORKGROUP_ID_X);
    const Trial *trial = solver->generator->trial;
    uint32_t count = is_item ? trial->group[axis] : trial->grid[axis] / trial->group[axis];
    return wanted >= count && wanted < (is_item ? LIMIT_GROUP_ITEMS : MOST_TRIAL_ITEMS) &&
           change(solver, (Change){is_item ? CHANGE_GROUP_SIZE : CHANGE_GROUP_COUNT, axis,
                                   .bits = wanted + 1});
}

static bool solve_call(Solver *solver, Term term, Want want, uint64_t whole)
{
    const IrInst *call = term.value;
    switch (ir_intrinsic_of(call)) {
    case IN_AMDGCN_WORKITEM_ID_X:
    case IN_AMDGCN_WORKITEM_ID_Y:
    case IN_AMDGCN_WORKITEM_ID_Z:
    case IN_AMDGCN_WORKGROUP_ID_X:
    case IN_AMDGCN_WORKGROUP_ID_Y:
    case IN_AMDGCN_WORKGROUP_ID_Z: return solve_id(solver, ir_intrinsic_of(call), whole);
    case IN_AMDGCN_READFIRSTLANE:
    case IN_EXPECT: return solve(solver, term_operand(term, 0), want);
    default: break;
    }
    if (ir_is_empty_asm(call)) {
        const IrValue *tied = ir_asm_output_count(call) == 1 ? ir_asm_output(call, 0).input : NULL;
        return tied && solve(solver, (Term){tied, term.frame, term.element}, want);
    }
    if (ir_is_float(ir_scalar(call->type)))
        return solve_float_operation(solver, term, whole);
    return solve_integer_operation(solver, term, want);
}

static bool solve_instruction(Solver *solver, Term term, Want want, uint64_t now)
{
    uint64_t whole = (now & ~want.mask) | want.bits;
    switch (term.value->op) {
    case IR_LOAD: return solve_load(solver, term, want);
    case IR_PHI: return solve_phi(solver, term, want, now);
    case IR_SELECT: return solve_select(solver, term, want);
    case IR_FREEZE: return solve(solver, term_operand(term, 0), want);
    case IR_BITCAST: return solve_bitcast(solver, term, want);
    case IR_EXTRACTELEMENT:
    case IR_INSERTELEMENT:
    case IR_SHUFFLEVECTOR: return solve_element(solver, term, want);
    case IR_ICMP:
    case IR_FCMP: return solve_comparison(solver, term, whole);
    case IR_CALL: return solve_call(solver, term, want, whole);
    case IR_FPTOSI:
    case IR_FPTOUI: return solve_float_operation(solver, term, whole);
    default:
        return ir_is_float(ir_scalar(term.value->type))
                   ? solve_float_operation(solver, term, whole)
                   : solve_integer_operation(solver, term, want);
    }
}

bool solve(Solver *solver, Term term, Want want)
{
    uint64_t now;
    if (!solver->steps_left || !term_read(solver, term, &now))
        return false;
    solver->steps_left--;
    want.mask &= low_bits(term_width(term));
    want.bits &= want.mask;
    if ((now & want.mask) == want.bits)
        return true;
    size_t earlier = solver->changes.count;
    bool solved =
        !ir_is_pointer(ir_scalar(term.value->type)) && !ir_is_constant(term.value) &&
        (term.value->kind == IR_VALUE_ARGUMENT ? solve_argument(solver, term, want)
                                               : solve_instruction(solver, term, want, now));
    if (!solved)
        solver->changes.count = earlier;
    return solved;
}

bool solve_branch(Solver *solver, const IrInst *branch, const IrBlock *target)
{
    Term chooser = {branch->operands[0], 0, 0};
    if (branch->op == IR_BR)
        return solve(solver, chooser, exactly(branch->blocks[0] == target));
    uint32_t first = (uint32_t)random_below(solver_random(solver), branch->block_count);
    for (uint32_t i = 0; i < branch->block_count; i++) {
        uint32_t edge = (first + i) % branch->block_count;
        uint64_t bits = random_bits(solver_random(solver));
        if (branch->blocks[edge] == target &&
            (edge == 0 || ir_constant_bits(branch->operands[edge], &bits)) &&
            solve(solver, chooser, exactly(bits)))
            return true;
    }
    return false;
}

static const IrValue *counter_behind(const IrValue *value)
{
    while (value->op == IR_ZEXT || value->op == IR_SEXT || value->op == IR_TRUNC ||
           ((value->op == IR_ADD || value->op == IR_SUB) && ir_is_constant(value->operands[1])))
        value = value->operands[0];
    return value;
}

/* Either the bound moves on, or the counter starts further back. */
bool solve_more_turns(Solver *solver, Term condition, uint64_t turns)
{
    const IrValue *test = condition.value;
    if (!solver->steps_left)
        return false;
    solver->steps_left--;
    bool solved = false;
    if (test->op == IR_AND || test->op == IR_OR || test->op == IR_XOR || test->op == IR_SELECT)
        for (uint32_t i = 0; i < test->operand_count; i++)
            solved |= solve_more_turns(solver, term_operand(condition, i), turns);
    for (uint32_t side = 0; test->op == IR_ICMP && side < 2 && !solved; side++) {
        const IrValue *start;
        int64_t step;
        Term bound = term_operand(condition, !side);
        uint64_t limit, first;
        if (!is_counter(counter_behind(test->operands[side]), &start, &step) ||
            !term_read(solver, bound, &limit))
            continue;
        Term initial = {start, condition.frame, 0};
        uint64_t further = turns * (uint64_t)step, reached;
        solved = (term_read(solver, term_operand(condition, side), &reached) &&
                  solve(solver, bound, (Want){reached + further, UINT64_MAX, true})) ||
                 (term_read(solver, initial, &first) &&
                  solve(solver, initial, exactly(first - further)));
    }
    return solved;
}
