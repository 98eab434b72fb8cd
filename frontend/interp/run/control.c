/*
 * Branches, calls and barriers. Lanes wait at the block that they go to, and the first block at
 * which any wait runs next. Loops are contiguous and end with the jump back, so lanes meet again as
 * early as they can: at a branch's post-dominator at the latest.
 */
#include "frontend/interp/run/order.h"
#include "frontend/interp/run/work.h"

#include <inttypes.h>

enum { MAX_CALL_DEPTH = 1000, MAX_LIVE_CELLS = 1 << 21 };

uint64_t wave_item(const IrWave *wave, unsigned lane)
{
    const uint32_t *group = wave->worker->run->launch->group;
    return wave->worker->group_number * group[0] * group[1] * group[2] + wave->index * wave->lanes +
           lane;
}

Place interp_place(Arena *arena, const IrInst *inst)
{
    if (!inst || !inst->loc.file)
        return (Place){0};
    Text text = {0};
    ir_print_inst(&text, inst);
    Place place = {.file = inst->loc.file->name,
                   .line = loc_line(inst->loc),
                   .column = loc_column(inst->loc),
                   .text = arena_string(arena, text_string(&text))};
    text_free(&text);
    return place;
}

bool wave_fail(IrWave *wave, const InterpOp *op, unsigned lane, InterpOutcome outcome,
               const char *kind, const char *format, ...)
{
    InterpWorker *worker = wave->worker;
    Text message = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&message, format, arguments);
    va_end(arguments);

    InterpResult *result = &worker->result;
    result->outcome = outcome;
    /* What a function does on entry is put down to its call. */
    const Frame *caller = wave->frame->caller;
    result->inst = op->inst || !caller ? op->inst : caller->call->inst;
    result->item = wave_item(wave, lane);
    result->finding = (Finding){.kind = kind,
                                .message = arena_string(&worker->messages, text_string(&message)),
                                .place = interp_place(&worker->messages, result->inst),
                                .group = {worker->group[0], worker->group[1], worker->group[2]},
                                .wave = wave->index,
                                .lane = (int)lane,
                                .count = 1};
    text_free(&message);
    wave->state = WAVE_FAILED;
    wave->next = op;
    return false;
}

static Frame *take_frame(IrWave *wave, const Routine *routine)
{
    InterpWorker *worker = wave->worker;
    Frame *frame = worker->spare_frames[routine->id];
    if (frame) {
        worker->spare_frames[routine->id] = frame->caller;
        memset(frame->waiting, 0, routine->block_count * sizeof *frame->waiting);
        return frame;
    }
    frame = HEAP_NEW(Frame, 1);
    frame->routine = routine;
    frame->cells = HEAP_NEW(Cell, routine->cell_count);
    frame->waiting = HEAP_NEW(uint64_t, routine->block_count);
    VEC_PUSH(&worker->frames, frame);
    worker->cell_count += routine->cell_count;
    FOR_EACH(constant, &routine->constants)
        cell_fill(wave, &frame->cells[constant->cell], UINT64_MAX, constant->value);
    return frame;
}

static void release_frame(IrWave *wave, Frame *frame)
{
    Frame **spares = &wave->worker->spare_frames[frame->routine->id];
    frame->caller = *spares;
    *spares = frame;
}

void wave_release_frames(IrWave *wave)
{
    while (wave->frame) {
        Frame *frame = wave->frame;
        wave->frame = frame->caller;
        release_frame(wave, frame);
    }
    if (wave->ended_frame)
        release_frame(wave, wave->ended_frame);
    wave->ended_frame = NULL;
    wave->depth = 0;
    wave_pop_allocas(wave, 0);
}

static void announce_arrival(const IrWave *wave, const IrInst *branch, const IrBlock *block,
                             uint64_t lanes)
{
    const Interp *run = wave->worker->run;
    if (wave->tracks && run->options.on_arrival && block)
        run->options.on_arrival(
            run->options.context,
            &(InterpArrival){run, branch, block, wave->index, lanes, wave_item(wave, 0)});
}

void wave_enter(IrWave *wave, const Routine *routine, uint64_t lanes)
{
    Frame *frame = take_frame(wave, routine);
    frame->caller = wave->frame;
    frame->block = 0;
    frame->lanes = lanes;
    frame->yet_to_call = 0;
    frame->alloca_count = wave->alloca_count;
    wave->frame = frame;
    wave->cells = frame->cells;
    wave->active = lanes;
    wave->next = routine->ops.items;
    wave->depth++;
    announce_arrival(wave, NULL, routine->function ? routine->function->first : NULL, lanes);
}

/* A wave yields now and then, so that one that spins on another's flag cannot starve it. Returns
 * false if it counts as hung. */
static bool end_time_slice(IrWave *wave, const InterpOp *op)
{
    InterpWorker *worker = wave->worker;
    uint64_t limit = worker->run->max_steps;
    if (wave->steps > limit)
        return wave_fail(wave, op, first_lane(wave->active), INTERP_STEP_LIMIT, "step-limit",
                         "the wave has not ended after %" PRIu64 " instructions", limit);
    if (limit == UINT64_MAX && work_shows_hang(worker))
        return wave_fail(wave, op, first_lane(wave->active), INTERP_STEP_LIMIT, "step-limit",
                         "the wave has not ended after %" PRIu64 " instructions; if this is not "
                         "an endless loop, allow more with --max-steps N",
                         wave->steps);
    wave->yield_at = MIN_OF(wave->steps + TIME_SLICE, limit);
    wave->state = WAVE_YIELDED;
    return true;
}

static bool may_go_on(IrWave *wave, const InterpOp *op)
{
    return wave->steps < wave->yield_at || end_time_slice(wave, op);
}

static const Routine *find_callee(IrWave *wave, const InterpOp *op, uint64_t *lanes)
{
    const InterpProgram *program = wave->worker->run->program;
    const Cell *pointer = &wave->cells[op->in[0]];
    unsigned lane = first_lane(*lanes);
    uint64_t offset = pointer->bits[lane] - ADDRESS_INTERP_FUNCTIONS,
             id = offset / FUNCTION_SPACING;
    *lanes &= cell_lanes_equal_to(pointer, pointer->bits[lane]);
    FOR_EACH_BIT(other, (pointer->poison | pointer->loose) & *lanes)
        if (!value_is(cell_get(pointer, other), ALLOW_ADDRESS) &&
            !require_exact(wave, op, pointer, UINT64_C(1) << other, "the callee is"))
            return NULL;
    const Routine *callee = offset % FUNCTION_SPACING == 0 && id < program->module->globals.count
                                ? program->routine_of[id]
                                : NULL;
    if (callee && call_fits(op->inst, callee->function))
        return callee;
    wave_fail(wave, op, lane, INTERP_UNDEFINED, "undefined", "a call to %s",
              callee ? "a function of another type or convention" : "what is no function");
    return NULL;
}

/* Calls for as many of the lanes that have yet to as share a callee. */
static void call_next(IrWave *wave, const InterpOp *op)
{
    const Call *call = op->detail;
    Frame *caller = wave->frame;
    uint64_t lanes = caller->yet_to_call;
    const Routine *callee = call->callee ? call->callee : find_callee(wave, op, &lanes);
    if (!callee)
        return;
    if (wave->depth > MAX_CALL_DEPTH || wave->worker->cell_count > MAX_LIVE_CELLS) {
        wave_fail(wave, op, first_lane(lanes), INTERP_STEP_LIMIT, "step-limit",
                  "the stack overflows after %u nested calls", wave->depth - 1);
        return;
    }
    caller->yet_to_call &= ~lanes;
    wave_enter(wave, callee, lanes);
    for (uint32_t i = 0; i < MIN_OF(call->arguments.count, callee->arguments.count); i++)
        cell_copy(wave, &wave->cells[callee->arguments.ids[i]],
                  &caller->cells[call->arguments.ids[i]], UINT64_MAX);
}

void run_call(IrWave *wave, const InterpOp *op)
{
    wave->frame->call = op;
    wave->frame->calling = wave->frame->yet_to_call = wave->active;
    if (may_go_on(wave, op))
        call_next(wave, op);
}

static void leave_frame(IrWave *wave)
{
    Frame *frame = wave->frame, *caller = frame->caller;
    if (!caller) {
        wave->state = WAVE_ENDED;
        return;
    }
    const Call *call = caller->call->detail;
    for (uint32_t i = 0; i < call->result.count; i++)
        cell_copy(wave, &caller->cells[call->result.ids[i]],
                  &frame->cells[frame->routine->result.ids[i]], frame->lanes);
    wave->frame = caller;
    wave->cells = caller->cells;
    wave->active = caller->calling;
    wave->next = caller->call + 1;
    wave->depth--;
    if (caller->routine->function) {
        wave_pop_allocas(wave, frame->alloca_count);
        release_frame(wave, frame);
    } else {
        wave->ended_frame = frame;
    }
    if (caller->yet_to_call)
        call_next(wave, caller->call);
}

static void run_first_waiting(IrWave *wave, uint32_t from)
{
    Frame *frame = wave->frame;
    const Routine *routine = frame->routine;
    for (uint32_t block = from; block < routine->block_count; block++) {
        if (frame->waiting[block]) {
            frame->block = block;
            wave->active = frame->waiting[block];
            wave->next = &routine->ops.items[routine->block_starts[block]];
            frame->waiting[block] = 0;
            return;
        }
    }
    leave_frame(wave);
}

static uint32_t follow(IrWave *wave, const InterpOp *op, const Edge *edge, uint64_t lanes)
{
    if (!lanes)
        return UINT32_MAX;
    announce_arrival(wave, op->inst, edge->block, lanes);
    uint64_t written = wave->frame->lanes & ~lanes ? lanes : UINT64_MAX;
    for (const Copy *copy = edge->copies; copy < edge->copies + edge->copy_count; copy++)
        cell_copy(wave, &wave->cells[copy->to], &wave->cells[copy->from], written);
    wave->frame->waiting[edge->target] |= lanes;
    return edge->target;
}

void run_branch(IrWave *wave, const InterpOp *op)
{
    const Branch *branch = op->detail;
    const Cell *operand = &wave->cells[op->in[0]];
    uint64_t rest = wave->active;
    if ((operand->poison | operand->loose) & rest &&
        !require_exact(wave, op, operand, rest, "a branch depends on"))
        return;
    if (!may_go_on(wave, op))
        return;
    /* The operand may be a phi that one of these edges writes, but only in that edge's lanes. */
    uint32_t first = wave->frame->block + 1;
    for (uint32_t i = 0; i < branch->case_count && rest; i++) {
        uint64_t lanes = rest & (op->widths[0] == 1 && branch->cases[i]
                                     ? cell_true_lanes(operand)
                                     : cell_lanes_equal_to(operand, branch->cases[i]));
        uint32_t target = follow(wave, op, &branch->edges[i + 1], lanes);
        first = MIN_OF(first, target);
        rest &= ~lanes;
    }
    uint32_t target = follow(wave, op, &branch->edges[0], rest);
    run_first_waiting(wave, MIN_OF(first, target));
}

void run_return(IrWave *wave, const InterpOp *op)
{
    const Cells *value = op->detail;
    for (uint32_t i = 0; value && i < value->count; i++)
        cell_copy(wave, &wave->cells[wave->frame->routine->result.ids[i]],
                  &wave->cells[value->ids[i]], wave->active);
    if (wave->depth == 2)
        wave->live &= ~wave->active;
    run_first_waiting(wave, wave->frame->block + 1);
}

void run_end_wave(IrWave *wave, const InterpOp *op)
{
    if (wave->active == wave->live)
        wave->state = WAVE_ENDED;
    else
        wave_fail(wave, op, first_lane(wave->active), INTERP_INDETERMINATE, "indeterminate",
                  "some lanes end the wave, and the compiler chooses how far the others get");
}

/* It orders only the lanes that meet at it, so it counts when all do. */
void run_wave_barrier(IrWave *wave, const InterpOp *op)
{
    if (wave->active == wave->live)
        wave->synced_at = ++wave->worker->clock;
    if (wave->worker->handovers && op->inst->op == IR_FENCE)
        order_fence(wave, op);
}

void run_stop(IrWave *wave, const InterpOp *op)
{
    InterpOutcome outcome = (InterpOutcome)op->number;
    const char *kind = outcome == INTERP_TRAP                       ? "trap"
                       : outcome == INTERP_UNSUPPORTED              ? "unsupported"
                       : op->inst && op->inst->op == IR_UNREACHABLE ? "unreachable"
                                                                    : "undefined";
    wave_fail(wave, op, first_lane(wave->active), outcome, kind, "%s", (const char *)op->detail);
}

void run_enter_whole_wave(IrWave *wave, const InterpOp *op UNUSED)
{
    wave->narrow = wave->active;
    wave->active = low_bits(wave->lanes);
}

void run_leave_whole_wave(IrWave *wave, const InterpOp *op UNUSED)
{
    wave->active = wave->narrow;
}
