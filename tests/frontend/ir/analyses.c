/* Dominators, loops and divergence. */
#include "frontend/ir/uniform.h"
#include "tests/frontend/ir/sample.h"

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

/* Values are named for what they must be found to be: d for divergent, u for uniform. */
static const char *const kernels[] = {
    "br i1 %dc, label %a, label %b\n"
    "a: br i1 %uc, label %a1, label %a2\na1: br label %a2\n"
    "a2: %u1 = phi i32 [1, %a], [2, %a1]\nbr label %b\n"
    "b: %d1 = phi i32 [0, %entry], [%u1, %a2]\n"
    "%u2 = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %d1)\n"
    "%d2 = load i32, ptr addrspace(5) null\n%u3 = load i32, ptr addrspace(1) null\nret void",

    "br label %loop\nloop: %u1 = phi i32 [0, %entry], [%u2, %loop]\n%u2 = add i32 %u1, 1\n"
    "%d1 = icmp ult i32 %u2, %did\nbr i1 %d1, label %loop, label %out\n"
    "out: %d2 = add i32 %u2, 1\nret void",

    /* The exit is uniform, but only some lanes come to it in each iteration. */
    "br label %loop\nloop: %u1 = phi i32 [0, %entry], [%u2, %latch]\n"
    "br i1 %dc, label %test, label %latch\ntest: br i1 %uc, label %out, label %latch\n"
    "latch: %u2 = add i32 %u1, 1\nbr label %loop\nout: %d1 = phi i32 [%u1, %test]\nret void",

    /* Lanes meet again inside the loop, so they all leave it together. */
    "br label %loop\nloop: %u1 = phi i32 [0, %entry], [%u2, %latch]\n"
    "br i1 %dc, label %side, label %latch\nside: br label %latch\n"
    "latch: %u2 = add i32 %u1, 1\nbr i1 %uc, label %loop, label %out\n"
    "out: %u3 = phi i32 [%u2, %latch]\nret void",

    "br label %loop\nloop: %d1 = phi i32 [0, %entry], [1, %a], [2, %b]\n"
    "br i1 %dc, label %a, label %b\na: br label %loop\nb: br label %loop",

    "br i1 %dc, label %a, label %b\na: %d1 = phi i32 [0, %entry], [1, %b]\nbr label %b\n"
    "b: br i1 %uc, label %a, label %out\nout: ret void",
};

TEST_ROWS(divergence_follows_data_and_control, COUNT_OF(kernels))
{
    Text text = {0};
    text_printf(&text,
                "define amdgpu_kernel void @f(i32 %%n) {\nentry:\n"
                "%%did = call i32 @llvm.amdgcn.workitem.id.x()\n%%dc = icmp ult i32 %%did, %%n\n"
                "%%uc = icmp eq i32 %%n, 3\n%s\n}",
                kernels[row]);
    IrSample sample = ir_sample(text.data);
    IrLoops loops = ir_loops(&sample.arena, sample.function);
    IrDivergence divergence = ir_divergence(&sample.arena, sample.function, &loops);
    FOR_EACH_BLOCK(block, sample.function)
        FOR_EACH_INST(inst, block)
            EXPECT(!inst->name || ir_is_divergent(&divergence, inst) == (*inst->name == 'd'),
                   "%%%s", inst->name);
    ir_sample_free(&sample);
    text_free(&text);
}
