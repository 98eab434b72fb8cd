/* Joins neighbouring stores of constants smaller than a dword. */
#include "frontend/opt/pass.h"

enum { MAX_RUN = 256, MAX_CHUNK_DWORDS = 4 };

typedef struct {
    IrInst *inst;
    int64_t offset;
    uint64_t bits, size;
} Store;

/* Stores from one base that do not overlap, with no other access between them. */
typedef struct {
    IrValue *base;
    Store stores[MAX_RUN];
    size_t count;
} Run;

static int compare_stores(const void *a, const void *b)
{
    int64_t left = ((const Store *)a)->offset, right = ((const Store *)b)->offset;
    return (left > right) - (left < right);
}

static IrValue *constant_of(IrModule *module, const uint8_t *bytes, uint64_t size)
{
    const IrType *type = opt_chunk_type(module, size);
    IrValue *parts[MAX_CHUNK_DWORDS];
    for (uint32_t i = 0; i < ir_length(type); i++) {
        uint64_t bits = 0;
        for (uint64_t byte = MIN_OF(size, 4); byte--;)
            bits = bits << 8 | bytes[4 * i + byte];
        parts[i] = ir_const(module, ir_scalar(type), bits);
    }
    return ir_is_vector(type) ? ir_const_aggregate(module, type, parts) : parts[0];
}

/* The stores are contiguous. The wide ones are made from the end, the short tail first. */
static void merge(IrBuilder *b, IrValue *base, const Store *stores, size_t count)
{
    uint8_t bytes[MAX_RUN * sizeof(uint32_t)];
    uint64_t size = 0, starts[MAX_RUN];
    size_t chunks = 0;
    bool has_small = false;
    for (size_t i = 0; i < count; i++) {
        for (uint64_t byte = 0; byte < stores[i].size; byte++)
            bytes[size++] = (uint8_t)(stores[i].bits >> 8 * byte);
        has_small |= stores[i].size < sizeof(uint32_t);
    }
    for (uint64_t at = 0; at < size; at += opt_chunk_bytes(size - at))
        starts[chunks++] = at;
    if (!has_small || chunks >= count)
        return;
    while (chunks--) {
        int64_t offset = stores[0].offset + (int64_t)starts[chunks];
        uint64_t align = 1;
        for (size_t i = 0; i < count; i++) {
            uint64_t implied =
                opt_align_at(stores[i].inst->align, (uint64_t)(offset - stores[i].offset));
            align = MAX_OF(align, implied);
        }
        IrValue *value =
            constant_of(b->module, bytes + starts[chunks], opt_chunk_bytes(size - starts[chunks]));
        ir_store(b, value, opt_byte_offset(b, base, offset), align);
    }
    for (size_t i = 0; i < count; i++)
        ir_erase(stores[i].inst);
}

static void finish_run(Run *run, IrInst *before)
{
    IrBuilder b = ir_before(before);
    qsort(run->stores, run->count, sizeof(Store), compare_stores);
    for (size_t first = 0, end; first < run->count; first = end) {
        const Store *stores = run->stores;
        for (end = first + 1; end < run->count; end++)
            if (stores[end].offset != stores[end - 1].offset + (int64_t)stores[end - 1].size)
                break;
        b.loc = stores[first].inst->loc;
        merge(&b, run->base, stores + first, end - first);
    }
    run->count = 0;
}

/* Returns its base, or NULL if it is no plain store of a small constant. */
static IrValue *describe(IrInst *inst, Store *store)
{
    if (inst->op != IR_STORE || ir_effects(inst) != IR_WRITES)
        return NULL;
    const IrType *type = inst->operands[0]->type;
    *store = (Store){.inst = inst, .size = type->store_size};
    if (ir_is_vector(type) || type->bits % 8 || type->bits > 32 ||
        !ir_constant_bits(inst->operands[0], &store->bits))
        return NULL;
    IrValue *base = opt_strip_offsets(inst->operands[1], &store->offset);
    return store->offset == (int32_t)store->offset ? base : NULL;
}

static bool can_join(const Run *run, const IrValue *base, const Store *store)
{
    if (base != run->base || run->count == MAX_RUN)
        return false;
    for (const Store *other = run->stores; other < run->stores + run->count; other++)
        if (other->offset < store->offset + (int64_t)store->size &&
            store->offset < other->offset + (int64_t)other->size)
            return false;
    return true;
}

void opt_merge_stores(Pass *pass)
{
    Run run;
    run.count = 0;
    FOR_EACH_BLOCK(block, pass->function) {
        FOR_EACH_INST(inst, block) {
            if (!ir_effects(inst) && inst->next)
                continue;
            Store store;
            IrValue *base = describe(inst, &store);
            if (run.count && !can_join(&run, base, &store))
                finish_run(&run, inst);
            run.base = base;
            if (base)
                run.stores[run.count++] = store;
        }
    }
    ir_refresh(pass->function);
    opt_eliminate_dead(pass);
}
