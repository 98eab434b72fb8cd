/* Weighs what the waves run, for the rule of core/watchdog.h. */
#include "frontend/interp/run/work.h"

#include "frontend/ir/ir.h"

static unsigned weight_of(const InterpWorker *worker, const InterpOp *op)
{
    if (op->inst && ir_address_of(op->inst))
        return (op->flags & OP_SYNCHRONOUS ? 1000 : 200) +
               (worker->run->options.before_access ? 1500 : 0);
    if (op->run == run_matrix_product)
        return 200000;
    if (!op->rule)
        return 30;
    if (op->rule->ulps > 0 || op->rule->traits & TRAIT_APPROXIMABLE)
        return 800;
    return op->format || op->rule->floats || op->run == run_divide ? 150 : 30;
}

void work_weigh(InterpWorker *worker, const InterpOp *op, unsigned times)
{
    worker->unjudged_work += (uint64_t)times * weight_of(worker, op);
    if (op->flags & OP_SYNCHRONOUS && op->inst && op->inst->op != IR_STORE)
        worker->polled = true;
}

void work_note_end(InterpWorker *worker)
{
    watchdog_note_progress(&worker->run->watchdog, &worker->thread_work);
    worker->group_work = worker->unjudged_work = worker->turns = 0;
    worker->polled = false;
}

bool work_shows_hang(InterpWorker *worker)
{
    Watchdog *watchdog = &worker->run->watchdog;
    bool all_stalled = watchdog_add_work(watchdog, &worker->thread_work, worker->unjudged_work);
    worker->group_work += worker->unjudged_work;
    worker->unjudged_work = 0;
    if (worker->group_work < watchdog->limit / 16 * 15)
        worker->polled = false; /* Only what it does towards the end tells whether it waits. */
    return worker->polled ? all_stalled : worker->group_work >= watchdog->limit;
}
