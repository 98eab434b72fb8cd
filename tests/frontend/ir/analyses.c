/* Dominators, loops and divergence. */
#include "frontend/ir/uniform.h"
#include "tests/frontend/ir/sample.h"
#include "tests/support/fixture.h"

/* The blocks that can be reached from `start` without entering `avoided`, as a set of ids. */
static uint64_t reached_from(const IrBlock *start, const IrBlock *avoided, uint64_t seen)
{
    if (start == avoided || seen >> start->id & 1)
        return seen;
    seen |= UINT64_C(1) << start->id;
    for (uint32_t i = 0; i < start->last->block_count; i++)
        seen = reached_from(start->last->blocks[i], avoided, seen);
    return seen;
}

static bool reaches(const IrBlock *from, const IrBlock *to, const IrBlock *avoided)
{
    return reached_from(from, avoided, 0) >> to->id & 1;
}

static const IrLoop *outermost(const IrLoop *loop)
{
    while (loop && loop->parent)
        loop = loop->parent;
    return loop;
}

static void check_against_definitions(IrSample *sample)
{
    const IrFunction *f = sample->function;
    IrDominators forward = ir_dominators(&sample->arena, f);
    IrLoops loops = ir_loops(&sample->arena, f);
    for (uint32_t i = 0; i < loops.order.count; i++) {
        for (uint32_t j = 0; j < loops.order.count; j++) {
            const IrBlock *a = loops.order.blocks[i], *b = loops.order.blocks[j];
            const IrLoop *around = outermost(loops.innermost[a->id]);
            EXPECT(ir_dominates(&forward, a, b) == !reaches(f->first, b, a), "dominance");
            EXPECT(a == b || (around && ir_loop_contains(&loops, around, b)) ==
                                 (reaches(a, b, NULL) && reaches(b, a, NULL)),
                   "cycles");
        }
    }
    for (const IrLoop *loop = loops.loops; loop < loops.loops + loops.count; loop++) {
        bool one_entry = true;
        for (uint32_t i = 0; i < loop->block_count; i++)
            one_entry &= ir_dominates(&forward, loop->header, loop->blocks[i]);
        EXPECT(loop->irreducible == !one_entry, "reducibility");
    }
}

TEST(analyses_meet_their_definitions_on_random_graphs)
{
    Random random = {1};
    for (unsigned i = 0; i < 200; i++) {
        Text text = {0};
        write_random_flow(&text, "f", &random, 2 + i % 14);
        IrSample sample = ir_sample(text.data);
        check_against_definitions(&sample);
        ir_sample_free(&sample);
        text_free(&text);
    }
}

static void check_divergence(FixtureCase *fixture)
{
    Text text = {0};
    text_printf(&text,
                "define amdgpu_kernel void @f(i32 %%n) {\nentry:\n"
                "%%did = call i32 @llvm.amdgcn.workitem.id.x()\n%%dc = icmp ult i32 %%did, %%n\n"
                "%%uc = icmp eq i32 %%n, 3\n%s\n}",
                fixture->text);
    IrSample sample = ir_sample(text.data);
    IrLoops loops = ir_loops(&sample.arena, sample.function);
    IrDivergence divergence = ir_divergence(&sample.arena, sample.function, &loops);
    FOR_EACH_BLOCK(block, sample.function)
        FOR_EACH_INST(inst, block)
            EXPECT(!inst->name || ir_is_divergent(&divergence, inst) == (*inst->name == 'd'),
                   "%s: %%%s", fixture->name, inst->name);
    ir_sample_free(&sample);
    text_free(&text);
}

TEST_CASES(divergence_follows_data_and_control, "tests/frontend/ir/divergence.ll", check_divergence)
