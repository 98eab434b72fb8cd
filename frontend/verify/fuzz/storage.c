/* The arrays of random kernels, in LDS and in private memory. */
#include "frontend/verify/fuzz/generator.h"

enum { LARGEST_PRIVATE_ARRAY = 6, LARGEST_ELEMENT_BITS = 128, MOST_LDS_BYTES = 32768 };

Shape array_element(Generator *generator)
{
    Shape shape = recent_shape(generator);
    while (shape.bits < 8 || shape.bits & (shape.bits - 1) ||
           shape.bits * shape.lanes > LARGEST_ELEMENT_BITS)
        shape = random_shape(generator);
    return shape;
}

const char *add_lds_array(Generator *generator, const char *type, unsigned bytes)
{
    if (generator->lds_bytes + bytes * generator->group_items > MOST_LDS_BYTES)
        return NULL;
    generator->lds_bytes += bytes * generator->group_items;
    const char *array =
        fresh_name(generator, arena_printf(&generator->module->arena, "@%s.lds", generator->name));
    text_printf(&generator->module->variables,
                "%s = internal addrspace(3) global [%u x %s] undef, align 16\n", array,
                generator->group_items, type);
    return array;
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
