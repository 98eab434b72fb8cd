/* How random kernels use LDS and private arrays, with no race and no byte read before it is
 * written. */
#include "frontend/verify/fuzz/generator.h"

enum { LARGEST_PRIVATE_ARRAY = 6, LARGEST_ELEMENT_BITS = 128 };

static Shape array_element(Generator *generator)
{
    Shape shape = recent_shape(generator);
    while (shape.bits < 8 || shape.bits & (shape.bits - 1) ||
           shape.bits * shape.lanes > LARGEST_ELEMENT_BITS)
        shape = random_shape(generator);
    return shape;
}

static void write_barrier(Generator *generator)
{
    emit_line(generator, "fence syncscope(\"workgroup\") release");
    emit_line(generator, "call void @llvm.amdgcn.s.barrier()");
    emit_line(generator, "fence syncscope(\"workgroup\") acquire");
}

/* The slot of a work-item that is sure to exist: this one, or one before it. */
static const char *some_slot(Generator *generator, const char *type, const char *array)
{
    const char *wish = emit_value(generator, "and i32 %s, %d",
                                  pick_operand(generator, INT_SHAPE(32)), FUZZ_GROUP_ITEMS - 1);
    const char *index = emit_value(generator, "call i32 @llvm.umin.i32(i32 %s, i32 %%id)", wish);
    return emit_value(generator, "getelementptr inbounds %s, ptr addrspace(3) %s, i32 %s", type,
                      array, index);
}

void write_lds_exchange(Generator *generator)
{
    static const char *const commuting[] = {"add", "sub", "and",  "or",  "xor",
                                            "min", "max", "umin", "umax"};
    bool atomic = chance(generator, 30);
    Shape shape = atomic ? INT_SHAPE(chance(generator, 70) ? 32 : 64) : array_element(generator);
    const char *type = shape_name(generator, shape);
    const char *array =
        fresh_name(generator, arena_printf(&generator->module->arena, "@%s.lds", generator->name));
    text_printf(&generator->module->variables,
                "%s = internal addrspace(3) global [%d x %s] undef, align 16\n", array,
                FUZZ_GROUP_ITEMS, type);
    const char *mine = emit_value(
        generator, "getelementptr inbounds %s, ptr addrspace(3) %s, i32 %%id", type, array);
    emit_line(generator, "store %s %s, ptr addrspace(3) %s", type, pick_value(generator, shape),
              mine);
    write_barrier(generator);
    if (atomic) {
        const char *slot = some_slot(generator, type, array),
                   *value = pick_operand(generator, shape);
        emit_value(generator,
                   "atomicrmw %s ptr addrspace(3) %s, %s %s syncscope(\"workgroup\") monotonic",
                   RANDOM_PICK(&generator->random, commuting), slot, type, value);
        write_barrier(generator);
    }
    remember(generator,
             emit_value(generator, "load %s, ptr addrspace(3) %s", type,
                        some_slot(generator, type, array)),
             shape);
}

static const char *some_element(Generator *generator, const char *type, const char *array,
                                unsigned length)
{
    const char *index =
        emit_value(generator, "urem i32 %s, %u", pick_value(generator, INT_SHAPE(32)), length);
    return emit_value(generator, "getelementptr inbounds %s, ptr addrspace(5) %s, i32 %s", type,
                      array, index);
}

void write_private_array(Generator *generator)
{
    Shape shape = array_element(generator);
    unsigned length = 2 + roll(generator, LARGEST_PRIVATE_ARRAY - 1);
    const char *type = shape_name(generator, shape), *array = fresh_name(generator, "%array");
    text_printf(&generator->allocas, "  %s = alloca [%u x %s], addrspace(5)\n", array, length,
                type);
    for (unsigned i = 0; i <= length; i++) {
        const char *element =
            i < length
                ? emit_value(generator, "getelementptr inbounds %s, ptr addrspace(5) %s, i32 %u",
                             type, array, i)
                : some_element(generator, type, array, length);
        emit_line(generator, "store %s %s, ptr addrspace(5) %s", type,
                  pick_operand(generator, shape), element);
    }
    remember(generator,
             emit_value(generator, "load %s, ptr addrspace(5) %s", type,
                        some_element(generator, type, array, length)),
             shape);
}
