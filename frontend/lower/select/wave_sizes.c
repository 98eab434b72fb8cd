/* A kernel or a shader has its own wave size, and hands it on to whatever it may call. */
#include "frontend/ir/target.h"
#include "frontend/lower/select/compilation.h"

typedef struct {
    Compilation *compilation;
    const Target *target; /* that is being handed on */
    IntMap seen;          /* by global id, with that wave size */
    VEC(const IrGlobal *) work;
    const IrGlobal *torn;
} Spreader;

static void hand_on(Spreader *s, const IrGlobal *global)
{
    unsigned lanes = target_wave_lanes(s->target);
    if (int_map_at(&s->seen, (uint64_t)global->id << 8 | lanes)->number++)
        return;
    VEC_PUSH(&s->work, global);
    if (!global->function || !global->function->first)
        return;
    const Target **target = &s->compilation->targets[global->id];
    Target own = ir_function_target(global->function, *target ? *target : s->target);
    if (target_wave_lanes(&own) != lanes)
        s->torn = global;
    *target = s->target;
}

static void hand_on_through(Spreader *s, const IrValue *value)
{
    if (value->kind == IR_VALUE_GLOBAL &&
        (!value->global->function || role_of(value->global->function) == ROLE_CALLEE))
        hand_on(s, value->global);
    for (uint32_t i = 0; ir_is_constant(value) && i < value->operand_count; i++)
        hand_on_through(s, value->operands[i]);
}

static void spread_from(Spreader *s, const IrFunction *root)
{
    Target target = ir_function_target(root, s->compilation->target);
    s->target = arena_copy(&s->compilation->arena, &target, sizeof target);
    hand_on(s, root->global);
    while (s->work.count) {
        const IrGlobal *global = VEC_POP(&s->work);
        if (global->initializer)
            hand_on_through(s, global->initializer);
        if (global->function)
            FOR_EACH_BLOCK(block, global->function)
                FOR_EACH_INST(inst, block)
                    for (uint32_t i = 0; i < inst->operand_count; i++)
                        hand_on_through(s, inst->operands[i]);
    }
}

/* Those that start waves decide first, then those that name a size, and then the default does. */
static unsigned precedence(const IrFunction *function)
{
    return role_of(function) != ROLE_CALLEE ? 0 : ir_own_wave_lanes(function) ? 1 : 2;
}

const IrGlobal *choose_wave_sizes(Compilation *compilation)
{
    Spreader s = {.compilation = compilation};
    compilation->targets =
        ARENA_NEW(&compilation->arena, const Target *, compilation->module->globals.count + 1);
    for (unsigned round = 0; round <= 2; round++)
        FOR_EACH(global, &compilation->reached) {
            const IrFunction *function = (*global)->function;
            if (function && function->first && precedence(function) == round &&
                !compilation->targets[(*global)->id])
                spread_from(&s, function);
        }
    int_map_free(&s.seen);
    VEC_FREE(&s.work);
    return s.torn;
}
