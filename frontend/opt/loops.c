/* Gives loops the form that later passes and instruction selection count on. */
#include "frontend/opt/pass.h"

/* The edges into a block of a loop that come from inside it, or those from outside. */
typedef struct {
    const IrLoops *loops;
    uint32_t known_blocks; /* those made since the loops were found have higher ids */
    const IrLoop *loop;
    bool inside;
} Side;

static bool is_on_side(const Side *side, const IrBlock *from)
{
    return from->id < side->known_blocks &&
           ir_loop_contains(side->loops, side->loop, from) == side->inside;
}

static BlockList edges_from(Pass *pass, const Side *side, const IrBlock *to)
{
    BlockList sources = {0};
    FOR_EACH(pred, &to->preds)
        if (is_on_side(side, *pred))
            VEC_PUSH_IN(&pass->arena, &sources, *pred);
    return sources;
}

static void split_phi(IrBuilder *b, const Side *side, IrInst *phi)
{
    IrInst *merged = ir_phi(b, phi->type);
    uint32_t kept = 0;
    bool all_alike = true;
    for (uint32_t i = 0; i < phi->block_count; i++) {
        if (is_on_side(side, phi->blocks[i])) {
            ir_add_incoming(merged, phi->operands[i], phi->blocks[i]);
            all_alike &= phi->operands[i] == merged->operands[0];
        } else {
            phi->operands[kept] = phi->operands[i];
            phi->blocks[kept++] = phi->blocks[i];
        }
    }
    phi->operand_count = phi->block_count = kept;
    ir_add_incoming(phi, all_alike ? merged->operands[0] : merged, b->block);
    if (all_alike)
        ir_erase(merged);
}

/* Leads those edges through one new block. */
static IrBlock *funnel(Pass *pass, const Side *side, const BlockList *sources, IrBlock *to)
{
    IrBlock *block = ir_add_block(pass->function, side->inside ? VEC_LAST(sources) : to->previous,
                                  side->inside ? "latch" : "preheader");
    IrBuilder b = ir_at_end(block);
    b.loc = block->loc = to->loc;
    for (IrInst *phi = to->first; phi->op == IR_PHI; phi = phi->next)
        split_phi(&b, side, phi);
    ir_br(&b, to);
    FOR_EACH(source, sources) {
        IrInst *branch = (*source)->last;
        for (uint32_t i = 0; i < branch->block_count; i++)
            if (branch->blocks[i] == to)
                branch->blocks[i] = block;
    }
    return block;
}

void opt_shape_loops(Pass *pass)
{
    IrLoops loops = ir_loops(&pass->arena, pass->function);
    Side side = {.loops = &loops, .known_blocks = pass->function->block_count};
    for (uint32_t i = 0; i < loops.count; i++) {
        side.loop = &loops.loops[i];
        for (int inside = 0; inside < 2 && !side.loop->irreducible; inside++) {
            side.inside = inside;
            BlockList sources = edges_from(pass, &side, side.loop->header);
            if (sources.count > 1 || (inside ? loops.innermost[sources.items[0]->id] != side.loop
                                             : sources.items[0]->last->block_count > 1))
                funnel(pass, &side, &sources, side.loop->header);
        }
    }
}

/* All edges into the cycle's entries go to one new header, which passes each on by a number. */
static void give_one_entry(Pass *pass, Side side)
{
    BlockList entries = {0}, funnels = {0};
    for (uint32_t i = 0; i < side.loop->block_count; i++) {
        IrBlock *block = side.loop->blocks[i];
        for (int inside = 0; inside < 2; inside++) {
            side.inside = inside;
            BlockList sources = edges_from(pass, &side, block);
            if (!sources.count)
                break;
            IrBlock *through = funnel(pass, &side, &sources, block);
            VEC_PUSH_IN(&pass->arena, &funnels, through);
            if (inside)
                VEC_PUSH_IN(&pass->arena, &entries, block);
        }
    }
    IrBlock *hub = ir_add_block(pass->function, side.loop->header->previous, "dispatch");
    IrBuilder b = ir_at_end(hub);
    IrInst *choice = ir_phi(&b, ir_int_type(pass->module, 32));
    for (size_t i = 0; i < funnels.count; i++) {
        ir_add_incoming(choice, ir_const(b.module, choice->type, i / 2), funnels.items[i]);
        funnels.items[i]->last->blocks[0] = hub;
    }
    for (size_t entry = 0; entry < entries.count; entry++) {
        for (IrInst *phi; (phi = entries.items[entry]->first)->op == IR_PHI;) {
            ir_move(phi, hub, hub->first);
            for (size_t i = 0; i < funnels.count; i++)
                if (i / 2 != entry)
                    ir_add_incoming(phi, ir_poison(b.module, phi->type), funnels.items[i]);
        }
    }
    for (size_t entry = 0; entry + 1 < entries.count; entry++) {
        IrBlock *otherwise = entry + 2 < entries.count ? ir_add_block(pass->function, b.block, NULL)
                                                       : VEC_LAST(&entries);
        ir_cond_br(&b, opt_test(&b, IR_EQ, choice, (int64_t)entry), entries.items[entry],
                   otherwise);
        b.block = otherwise;
    }
}

void opt_fix_irreducible(Pass *pass)
{
    for (bool again = true; again;) {
        IrLoops loops = ir_loops(&pass->arena, pass->function);
        Side side = {.loops = &loops, .known_blocks = pass->function->block_count};
        bool *changed = ARENA_NEW(&pass->arena, bool, loops.count);
        for (uint32_t i = 0; i < loops.count; i++) {
            side.loop = &loops.loops[i];
            changed[i] = side.loop->parent && changed[side.loop->parent->id];
            if (side.loop->irreducible && !changed[i]) {
                give_one_entry(pass, side);
                changed[i] = true;
            }
        }
        again = loops.irreducible;
        ir_refresh(pass->function);
        arena_free(&pass->arena);
    }
}
