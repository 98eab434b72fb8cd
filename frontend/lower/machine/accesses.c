/*
 * Selection makes an access for each dword. Here those that share an address but for a constant
 * offset become wide ones, and loads move up to their neighbours so that they overlap in time.
 */
#include "frontend/lower/machine/opcodes.h"
#include "frontend/lower/machine/passes.h"

enum {
    MAX_BATCH = 32,
    MAX_LIFT_DEPTH = 5,
    MAX_LIFT_DISTANCE = 100,
    MAX_WIDTH = 16,
    LDS_OFFSET_LIMIT = 256, /* in elements */
    LDS_WIDE_STRIDE = 64,
};

typedef enum { BATCH_SCALAR, BATCH_LDS, BATCH_VECTOR, BATCH_STORES, BATCH_COUNT } BatchKind;

/* Accesses that may be reordered among themselves, in the order of the code. */
typedef struct {
    MInst *items[MAX_BATCH];
    unsigned count;
    bool spans_store; /* one that none of its loads can see */
} Batch;

static Format format_of(const MInst *inst)
{
    return isa_row(&inst->inst)->format;
}

static Vals *data_of(MInst *inst)
{
    return has_trait(inst, STORES) ? &inst->src[SRC_DATA] : &inst->dst[0];
}

static bool share_address(const MInst *a, const MInst *b)
{
    return a->inst.op == b->inst.op && a->flags == b->flags && a->inst.slc == b->inst.slc &&
           a->inst.glc == b->inst.glc && a->inst.th == b->inst.th &&
           a->inst.idxen == b->inst.idxen && same_vals(a->src[SRC_ADDRESS], b->src[SRC_ADDRESS]) &&
           same_vals(a->src[SRC_BASE], b->src[SRC_BASE]) &&
           same_vals(a->src[SRC_OFFSET], b->src[SRC_OFFSET]);
}

/* Loads gather at the earliest and stores at the latest. The others lose their block. */
static MInst *survivor(MInst **run, unsigned count)
{
    MInst *kept = run[0];
    for (unsigned i = 1; i < count; i++)
        if ((run[i]->position > kept->position) == has_trait(kept, STORES))
            kept = run[i];
    for (unsigned i = 0; i < count; i++)
        if (run[i] != kept) {
            remove_inst(run[i]);
            run[i]->block = NULL;
        }
    return kept;
}

static void set_data(MFunction *function, MInst *inst, Vals data)
{
    *data_of(inst) = data;
    FOR_EACH_PART(part, inst->dst)
        function->temps.items[part->number].def = inst;
}

/* How many of `run`, which is in the order of offsets, a `width`-dword access would replace. */
static unsigned covered(const MFunction *function, MInst **run, unsigned count, unsigned width)
{
    int64_t start = run[0]->inst.offset, last = start + 4 * ((int64_t)width - 1);
    unsigned found = 1;
    while (found < count && run[found]->inst.offset <= last &&
           run[found]->inst.offset > run[found - 1]->inst.offset &&
           (run[found]->inst.offset - start) % 4 == 0)
        found++;
    if (run[found - 1]->inst.offset != last)
        return 0;
    if (format_of(run[0]) == FORMAT_SMEM)
        return 2 * found > width ? found : 0;
    unsigned align = width == 3 ? 16 : 4 * width;
    bool aligned = !needs_natural_alignment(function->target, format_of(run[0])) ||
                   (run[0]->align >= align &&
                    (width == 2 || target_has(function->target, FEATURE_FAST_DS_128)));
    return found == width && aligned ? found : 0;
}

/* Makes the widest access that starts with run[0]; returns how many it took. */
static unsigned merge_run(MFunction *function, MInst **run, unsigned count, MInst **merged)
{
    const Target *target = function->target;
    Format format = format_of(run[0]);
    *merged = run[0];
    for (unsigned width = MAX_WIDTH; width > 1; width--) {
        Opcode op = has_trait(run[0], STORES) ? store_op(target, format, 4 * width)
                                              : load_op(target, format, 4 * width, false);
        unsigned taken = op == OP_COUNT ? 0 : covered(function, run, count, width);
        if (!taken)
            continue;
        int64_t start = run[0]->inst.offset;
        Vals data = new_vals(function, width);
        for (unsigned i = 0; i < taken; i++)
            data.at[(run[i]->inst.offset - start) / 4] = data_of(run[i])->at[0];
        for (unsigned i = 0; i < width; i++)
            if (data.at[i].kind == VAL_NONE)
                data.at[i] = new_temp(function, VAL_SGPR);
        *merged = survivor(run, taken);
        change_op(*merged, op);
        (*merged)->inst.offset = start;
        set_data(function, *merged, data);
        return taken;
    }
    return 1;
}

static bool pair_lds(MFunction *function, MInst *pair[2], Val base, int64_t base_offset)
{
    static const Opcode ops[2][2][2] = {
        {{OP_ds_read2_b32, OP_ds_read2st64_b32}, {OP_ds_read2_b64, OP_ds_read2st64_b64}},
        {{OP_ds_write2_b32, OP_ds_write2st64_b32}, {OP_ds_write2_b64, OP_ds_write2st64_b64}}};
    Vals low = *data_of(pair[0]), high = *data_of(pair[1]);
    int64_t first = pair[0]->inst.offset - base_offset, second = pair[1]->inst.offset - base_offset;
    int64_t unit = 4 * (int64_t)low.count;
    bool wide = second / unit >= LDS_OFFSET_LIMIT, store = has_trait(pair[0], STORES);
    unit *= wide ? LDS_WIDE_STRIDE : 1;
    if (low.count != high.count || low.count > 2 || first % unit || second % unit ||
        second / unit >= LDS_OFFSET_LIMIT)
        return false;
    MInst *inst = survivor(pair, 2);
    change_op(inst, ops[store][low.count - 1][wide]);
    inst->inst.offset = 0;
    inst->inst.offset0 = (uint8_t)(first / unit);
    inst->inst.offset1 = (uint8_t)(second / unit);
    inst->src[SRC_ADDRESS] = vals_of(function, single(base));
    if (store) {
        inst->src[SRC_DATA] = low;
        inst->src[SRC_DATA1] = high;
        return true;
    }
    Vals data = new_vals(function, 2 * low.count);
    for (uint32_t i = 0; i < low.count; i++) {
        data.at[i] = low.at[i];
        data.at[low.count + i] = high.at[i];
    }
    set_data(function, inst, data);
    return true;
}

static Val rebase(MFunction *function, MInst *before, Val base, int64_t offset)
{
    Val sum = new_temp(function, VAL_VGPR);
    MInst *add = new_alu(function, vector_add_op(function->target, false), single(sum),
                         single(constant((uint32_t)offset)), single(base));
    add->dst[1] = new_temps(function, VAL_SGPR, add->inst.dst[1].dwords);
    add->position = before->position;
    insert_inst(function, before->block, before, add);
    return sum;
}

/* LDS also has accesses of two elements, whose offsets are small. */
static void pair_lds_accesses(MFunction *function, MInst **accesses, unsigned count)
{
    MInst *earliest = accesses[0];
    for (unsigned i = 1; i < count; i++)
        if (accesses[i]->position < earliest->position)
            earliest = accesses[i];
    Val base = earliest->src[SRC_ADDRESS].at[0];
    int64_t offset = 0;
    if (count >= 4 && accesses[0]->inst.offset >= 2 * LDS_OFFSET_LIMIT &&
        accesses[count - 1]->inst.offset >= 4 * LDS_OFFSET_LIMIT) {
        offset = accesses[0]->inst.offset;
        base = rebase(function, earliest, base, offset);
    }
    for (unsigned i = 0; i + 1 < count; i++)
        i += pair_lds(function, &accesses[i], base, offset);
}

/* Merges the accesses of the batch that share an address with item `first`. */
static void merge_group(MFunction *function, const Batch *batch, unsigned first, bool *done)
{
    MInst *group[MAX_BATCH], *merged[MAX_BATCH];
    unsigned count = 0, merged_count = 0;
    for (unsigned i = first; i < batch->count; i++) {
        MInst *inst = batch->items[i];
        if (done[i] || !inst->align || !share_address(batch->items[first], inst))
            continue;
        done[i] = true;
        unsigned at = count++;
        for (; at && group[at - 1]->inst.offset > inst->inst.offset; at--)
            group[at] = group[at - 1];
        group[at] = inst;
    }
    for (unsigned i = 0; i < count;)
        i += merge_run(function, group + i, count - i, &merged[merged_count++]);
    if (merged_count > 1 && format_of(merged[0]) == FORMAT_DS)
        pair_lds_accesses(function, merged, merged_count);
}

static bool follows(const MInst *def, const MInst *anchor)
{
    return def && def->block == anchor->block && def->position > anchor->position;
}

static bool can_lift(const MFunction *function, const MInst *inst, const MInst *anchor,
                     unsigned depth)
{
    FOR_EACH_PART(part, inst->src) {
        const MInst *def = def_of(function, *part);
        if (def == anchor || (def && def->position == anchor->position && has_trait(def, LOADS)))
            return false;
        if (follows(def, anchor) && (depth == MAX_LIFT_DEPTH || !is_pure(def) || writes_scc(def) ||
                                     !can_lift(function, def, anchor, depth + 1)))
            return false;
    }
    return true;
}

/* Moves `inst`, and what it needs, to just after `*anchor`, whose place it takes. */
static void lift(MFunction *function, MInst *inst, MInst **anchor)
{
    FOR_EACH_PART(part, inst->src)
        if (follows(def_of(function, *part), *anchor))
            lift(function, def_of(function, *part), anchor);
    remove_inst(inst);
    insert_inst(function, (*anchor)->block, (*anchor)->next, inst);
    inst->position = (*anchor)->position;
    *anchor = inst;
}

static void flush(MFunction *function, Batch *batch)
{
    bool done[MAX_BATCH] = {0};
    for (unsigned i = 0; i < batch->count; i++)
        if (!done[i])
            merge_group(function, batch, i, done);
    MInst *anchor = NULL;
    for (unsigned i = 0; i < batch->count && function->optimise; i++) {
        MInst *inst = batch->items[i];
        if (!inst->block || has_trait(inst, STORES))
            continue;
        /* Positions stay in order only if the anchor is the last that has its own. */
        bool may_lift = anchor && follows(inst, anchor) && follows(anchor->next, anchor) &&
                        inst->position - anchor->position < MAX_LIFT_DISTANCE;
        if (may_lift && can_lift(function, inst, anchor, 0))
            lift(function, inst, &anchor);
        else
            anchor = inst;
    }
    batch->count = 0;
    batch->spans_store = false;
}

static bool joins_stores(const Batch *stores, const MInst *inst)
{
    for (unsigned i = 0; i < stores->count; i++) {
        const MInst *other = stores->items[i];
        if (!inst->align || !share_address(inst, other) ||
            llabs(inst->inst.offset - other->inst.offset) < 4)
            return false;
    }
    return true;
}

static BatchKind load_kind(const MInst *inst)
{
    Format format = format_of(inst);
    return format == FORMAT_SMEM ? BATCH_SCALAR : format == FORMAT_DS ? BATCH_LDS : BATCH_VECTOR;
}

static bool is_generic(const MInst *inst)
{
    return format_of(inst) == FORMAT_FLAT && !(inst->flags & M_GLOBAL_ONLY);
}

static bool may_overlap(const Batch *batch, const MInst *inst)
{
    for (unsigned i = 0; i < batch->count; i++)
        if (load_kind(batch->items[i]) == load_kind(inst) || is_generic(inst) ||
            is_generic(batch->items[i]))
            return true;
    return false;
}

static void visit(MFunction *function, Batch batches[BATCH_COUNT], MInst *inst)
{
    bool plain = inst->flags & M_PLAIN_ACCESS, store = has_trait(inst, STORES);
    if (!plain) {
        if ((inst->flags & M_EFFECT) || store || inst->kind == M_CALL)
            for (unsigned kind = 0; kind < BATCH_COUNT; kind++)
                flush(function, &batches[kind]);
        return;
    }
    /* Scalar loads read what no store changes. */
    for (unsigned kind = BATCH_LDS; store && kind <= BATCH_VECTOR; kind++) {
        batches[kind].spans_store = batches[kind].count != 0;
        if (may_overlap(&batches[kind], inst))
            flush(function, &batches[kind]);
    }
    Batch *stores = &batches[BATCH_STORES], *own = store ? stores : &batches[load_kind(inst)];
    if (store ? !joins_stores(stores, inst) : may_overlap(stores, inst))
        flush(function, stores);
    if (own->count == MAX_BATCH || (own->spans_store && is_generic(inst)))
        flush(function, own);
    own->items[own->count++] = inst;
}

void merge_accesses(MFunction *function)
{
    Batch batches[BATCH_COUNT] = {0};
    FOR_EACH_MBLOCK(block, function) {
        uint32_t position = 0;
        FOR_EACH_MINST(inst, block)
            inst->position = ++position;
        FOR_EACH_MINST(inst, block)
            visit(function, batches, inst);
        for (unsigned kind = 0; kind < BATCH_COUNT; kind++)
            flush(function, &batches[kind]);
    }
    remove_dead_code(function);
}
