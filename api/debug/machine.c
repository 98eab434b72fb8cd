#include "api/debug/machine.h"

bool is_kernel_stub(const Machine *machine, const SourceScope *function)
{
    const SourceScope *body = machine->kernel_scope;
    return function && body && body->is_kernel_body && !function->is_kernel_body &&
           string_equal(function->name, body->name);
}

void keep_first_in_each_function(Machine *machine, Arena *arena, Numbers *pcs)
{
    Numbers kept = {0};
    IntMap seen = {0};
    FOR_EACH(pc, pcs) {
        const SourceScope *function = scope_function(machine->ops->scope(machine, *pc));
        uint64_t key =
            function ? (uintptr_t)function : machine->ops->site(machine, *pc, arena).first;
        if (!int_map_at(&seen, key)->number++ && !is_kernel_stub(machine, function))
            VEC_PUSH_IN(arena, &kept, *pc);
    }
    int_map_free(&seen);
    if (kept.count)
        *pcs = kept;
    else
        pcs->count = MIN_OF(pcs->count, 1);
}
