/*
 * Gives a function's private pointers their blocks, and lets its flat ones point into the LDS or
 * scratch too. An input chooses, so the compiler must get all of them right at once.
 */
#include "frontend/verify/harness/wrapper.h"

enum {
    PRIVATE_BYTES = 256, /* behind a pointer to private memory */
    FLAT_PRIVATE_BYTES = 64,
    PRIVATE_ALIGNMENT = 16,
};

static const char *binding_name(Wrapper *w, uint32_t index, const char *suffix)
{
    const char *name = w->harness->function->arguments[index]->name;
    return name ? arena_printf(&w->module->arena, "%s.%s", name, suffix)
                : arena_printf(&w->module->arena, "arg%u.%s", index, suffix);
}

static void add_block(Wrapper *w, uint32_t index, uint64_t usual_bytes, const char *name)
{
    const IrAttrs *attrs = &w->model->argument_attrs[index];
    const IrType *block = ir_array_type(w->module, ir_int_type(w->module, 8),
                                        attrs->type ? attrs->type->size
                                                    : MAX_OF(attrs->dereferenceable, usual_bytes));
    w->homes[index].block_type = block;
    w->homes[index].contents =
        add_binding(w, (Binding){BINDING_LANE_VALUES, block, index},
                    ir_pointer_type(w->module, IR_SPACE_GLOBAL, block), name);
}

void add_block_binding(Wrapper *w, uint32_t index)
{
    add_block(w, index, PRIVATE_BYTES, w->harness->function->arguments[index]->name);
}

/* Under PAL no code sets FLAT_SCRATCH up, so only the hardware can. */
static bool has_flat_scratch(const Wrapper *w)
{
    const Target *target = w->harness->options.target;
    return target_has(target, w->harness->function->convention == IR_CC_GFX
                                  ? FEATURE_ARCHITECTED_SCRATCH
                                  : FEATURE_FLAT);
}

static bool is_flat_with_homes(Wrapper *w, uint32_t index)
{
    const IrType *type = w->harness->function->arguments[index]->type;
    return w->bindings.items[index].kind == BINDING_SPREAD && type->space == IR_SPACE_FLAT &&
           has_flat_scratch(w) && !argument_usage(w, index)->by_descriptor &&
           w->model->argument_attrs[index].dereferenceable <= PRIVATE_BYTES;
}

void add_home_bindings(Wrapper *w)
{
    const IrFunction *function = w->harness->function;
    unsigned count = 0;
    for (uint32_t i = 0; i < function->argument_count && count < MOST_PLACED_POINTERS; i++) {
        Homes *homes = &w->homes[i];
        if (ir_is_shader(function) || w->model->argument_attrs[i].flags & IR_ATTR_BYVAL)
            continue;
        if (is_flat_with_homes(w, i)) {
            const IrType *local = ir_pointer_type(w->module, IR_SPACE_LOCAL, NULL);
            homes->lds = add_binding(w, (Binding){BINDING_SPREAD, local, i}, local,
                                     binding_name(w, i, "lds"));
            add_block(w, i, FLAT_PRIVATE_BYTES, binding_name(w, i, "scratch"));
        }
        if (!homes->contents)
            continue;
        homes->place = add_binding(w, (Binding){BINDING_PLACE, homes->block_type, i},
                                   ir_int_type(w->module, 32), binding_name(w, i, "place"));
        count++;
    }
}

static IrValue *as_bytes(Wrapper *w, IrValue *pointer)
{
    return ir_cast(&w->b, IR_BITCAST, pointer,
                   ir_pointer_type(w->module, pointer->type->space, NULL));
}

static IrValue *place_field(Wrapper *w, const Homes *homes, unsigned shift, unsigned bits)
{
    IrValue *moved = ir_binary(&w->b, IR_LSHR, homes->place, ir_const_int(w->module, 32, shift));
    return ir_binary(&w->b, IR_AND, moved, ir_const_int(w->module, 32, low_bits(bits)));
}

static IrValue *is_in_space(Wrapper *w, const Homes *homes, IrSpace space)
{
    return ir_compare(&w->b, IR_EQ, place_field(w, homes, PLACE_SPACE_SHIFT, PLACE_FIELD_BITS),
                      ir_const_int(w->module, 32, space));
}

/* A flat pointer's block is copied only while it is in use, so that it is no input otherwise. */
static void copy_if_in_use(Wrapper *w, const Homes *homes, bool inward)
{
    IrBlock *after = NULL;
    if (homes->lds) {
        IrBlock *copy = ir_add_block(w->harness->kernel, w->b.block, "copy");
        after = ir_add_block(w->harness->kernel, copy, "copied");
        ir_cond_br(&w->b, is_in_space(w, homes, IR_SPACE_PRIVATE), copy, after);
        w->b = ir_at_end(copy);
    }
    IrValue *slot = lane_slot(w, homes->block_type, homes->contents);
    uint64_t size = homes->block_type->size;
    /* Compilers are slow over a long copy that they must make byte by byte. */
    ir_copy_bytes(&w->b, inward ? homes->block : slot, inward ? slot : homes->block, size,
                  size % sizeof(uint32_t) ? 1 : sizeof(uint32_t));
    if (after) {
        ir_br(&w->b, after);
        w->b = ir_at_end(after);
    }
}

void copy_blocks_in(Wrapper *w)
{
    const Harness *harness = w->harness;
    for (uint32_t i = 0; i < harness->argument_count; i++) {
        Homes *homes = &w->homes[i];
        if (!homes->contents)
            continue;
        IrBuilder entry = ir_before(harness->kernel->first->first);
        IrInst *block = homes->block = ir_alloca(&entry, homes->block_type);
        block->align = MAX_OF(MAX_OF(w->model->argument_attrs[i].align, harness->summary.alignment),
                              PRIVATE_ALIGNMENT);
        copy_if_in_use(w, homes, true);
    }
}

void copy_blocks_out(Wrapper *w)
{
    /* A pointer may be given the block of any earlier one. */
    bool later_writes = false;
    for (uint32_t i = w->harness->argument_count; i-- > 0;) {
        const Homes *homes = &w->homes[i];
        if (!homes->block || w->model->argument_attrs[i].flags & IR_ATTR_BYVAL)
            continue;
        bool writes = argument_usage(w, i)->written;
        if (writes || (later_writes && homes->place))
            copy_if_in_use(w, homes, false);
        later_writes |= writes && homes->place;
    }
}

static IrValue *private_pointer(Wrapper *w, uint32_t index)
{
    const Homes *homes = &w->homes[index];
    IrValue *block = as_bytes(w, homes->block), *lender = NULL;
    if (!homes->place)
        return block;
    for (uint32_t i = index, back = 0; i-- > 0;) {
        if (!w->homes[i].place)
            continue;
        lender = lender ? lender : place_field(w, homes, PLACE_LENDER_SHIFT, PLACE_FIELD_BITS);
        IrValue *chosen = ir_compare(&w->b, IR_EQ, lender, ir_const_int(w->module, 32, ++back));
        block = ir_select(&w->b, chosen, as_bytes(w, w->homes[i].block), block);
    }
    return ir_gep(&w->b, ir_int_type(w->module, 8), block,
                  place_field(w, homes, 0, PLACE_LENDER_SHIFT));
}

IrValue *placed_pointer(Wrapper *w, uint32_t index, IrValue *global)
{
    const Homes *homes = &w->homes[index];
    const IrType *type = w->harness->function->arguments[index]->type;
    if (!homes->block)
        return global;
    IrValue *private = private_pointer(w, index);
    if (!global)
        return ir_cast(&w->b, IR_BITCAST, private, type);
    IrValue *in_lds = ir_cast(&w->b, IR_ADDRSPACECAST, spread_pointer(w, homes->lds), type);
    IrValue *in_scratch = ir_cast(&w->b, IR_ADDRSPACECAST, private, type);
    IrValue *chosen = ir_select(&w->b, is_in_space(w, homes, IR_SPACE_LOCAL), in_lds, global);
    return ir_select(&w->b, is_in_space(w, homes, IR_SPACE_PRIVATE), in_scratch, chosen);
}
