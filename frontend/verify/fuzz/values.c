/* The values that a random kernel has at hand: where they come from, and where they end up. */
#include "frontend/verify/fuzz/generator.h"

#include <string.h>

unsigned roll(Generator *generator, unsigned limit)
{
    return (unsigned)random_below(&generator->random, limit);
}

bool chance(Generator *generator, unsigned percent)
{
    return random_chance(&generator->random, percent);
}

const char *fresh_name(Generator *generator, const char *stem)
{
    return arena_printf(&generator->module->arena, "%s%u", stem, generator->names++);
}

/* Releases before LLVM 19 want a declaration, which is the call without its operands. */
static void declare_callee(FuzzModule *module, const char *line)
{
    const char *call = strstr(line, "call "), *name = call ? strstr(call, "@llvm.") : NULL;
    size_t length = name ? strcspn(name, "(") : 0;
    if (!name || name_map_get(&module->declared, name, length))
        return;
    name_map_put(&module->declared, arena_substring(&module->arena, name, length), length, module);
    const char *result = call + strlen("call "), *at = name + length + 1;
    text_printf(&module->declarations, "declare %.*s", (int)(at - result), result);
    while (*at != ')') {
        size_t type_length = *at == '<' ? strcspn(at, ">") + 1 : strcspn(at, " ");
        text_add_bytes(&module->declarations, at, type_length);
        at += type_length + 1;
        at += *at == '<' ? strcspn(at, ">") + 1 : strcspn(at, ",)");
        if (*at == ',') {
            text_add(&module->declarations, ", ");
            at += strlen(", ");
        }
    }
    text_add(&module->declarations, ")\n");
}

static void emit(Generator *generator, const char *name, const char *format, va_list arguments)
    PRINTF_LIKE(3, 0);
static void emit(Generator *generator, const char *name, const char *format, va_list arguments)
{
    size_t start = generator->body.length;
    text_printf(&generator->body, "  %s%s", name, *name ? " = " : "");
    text_vprintf(&generator->body, format, arguments);
    declare_callee(generator->module, generator->body.data + start);
    text_add_char(&generator->body, '\n');
}

void emit_line(Generator *generator, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    emit(generator, "", format, arguments);
    va_end(arguments);
}

const char *emit_value(Generator *generator, const char *format, ...)
{
    const char *name = fresh_name(generator, "%v");
    va_list arguments;
    va_start(arguments, format);
    emit(generator, name, format, arguments);
    va_end(arguments);
    return name;
}

void start_block(Generator *generator, const char *label)
{
    generator->block = label;
    text_printf(&generator->body, "%s:\n", label);
}

void remember(Generator *generator, const char *name, Shape shape)
{
    VEC_PUSH_IN(&generator->module->arena, &generator->values,
                (Known){.name = name, .shape = shape});
}

/* Memory holds whole bytes, in sizes that leave no padding within a vector. */
static Shape stored_shape(Shape shape)
{
    unsigned bits = 8;
    while (bits < shape.bits)
        bits *= 2;
    return shape.is_float ? shape : shape_with_bits(shape, bits);
}

/* The address of the next free bytes after `base`, and the alignment that they are said to have. */
static const char *next_slot(Generator *generator, const char *base, unsigned *used, Shape shape,
                             unsigned *alignment)
{
    *alignment = chance(generator, 5) ? 1 : shape.bits / 8;
    unsigned offset = (unsigned)align_up(*used, *alignment);
    *used = offset + shape.bits / 8 * shape.lanes;
    return emit_value(generator, "getelementptr i8, ptr addrspace(1) %s, i64 %u", base, offset);
}

static const char *load_input(Generator *generator, Shape shape)
{
    Shape stored = stored_shape(shape);
    unsigned alignment;
    const char *base = chance(generator, generator->uniform_percent) ? "%shared" : "%my_in";
    const char *address = next_slot(generator, base, &generator->input_bytes, stored, &alignment);
    const char *type = shape_name(generator, stored);
    const char *value =
        emit_value(generator, "load %s, ptr addrspace(1) %s, align %u", type, address, alignment);
    return stored.bits == shape.bits ? value
                                     : emit_value(generator, "trunc %s %s to %s", type, value,
                                                  shape_name(generator, shape));
}

static void store_output(Generator *generator, Known known)
{
    Shape stored = stored_shape(known.shape);
    const char *type = shape_name(generator, stored), *value = known.name;
    if (stored.bits != known.shape.bits)
        value = emit_value(generator, "%s %s %s to %s", chance(generator, 50) ? "zext" : "sext",
                           shape_name(generator, known.shape), value, type);
    unsigned alignment;
    const char *address =
        next_slot(generator, "%my_out", &generator->output_bytes, stored, &alignment);
    emit_line(generator, "store %s %s, ptr addrspace(1) %s, align %u", type, value, address,
              alignment);
}

/* Floats do not become integers here, since the bits of a NaN are not defined. */
static const char *convert(Generator *generator, const char *value, Shape from, Shape to)
{
    const char *operation = NULL, *source = shape_name(generator, from),
               *type = shape_name(generator, to);
    if (from.lanes == to.lanes && from.bits == to.bits && from.is_float == to.is_float)
        return value;
    if (from.is_float && to.is_float && from.lanes == to.lanes)
        operation = from.bits < to.bits ? "fpext" : "fptrunc";
    else if (!from.is_float && from.bits * from.lanes == to.bits * to.lanes)
        operation = "bitcast";
    else if (!from.is_float && !to.is_float && from.lanes == to.lanes)
        operation = from.bits > to.bits ? "trunc" : chance(generator, 50) ? "zext" : "sext";
    return operation ? emit_value(generator, "%s %s %s to %s", operation, source, value, type)
                     : NULL;
}

static const char *make_condition(Generator *generator, Shape shape)
{
    static const char *const predicates[] = {"eq",  "ne",  "ult", "ule", "ugt",
                                             "uge", "slt", "sle", "sgt", "sge"};
    Shape recent = recent_shape(generator);
    Shape compared = shape_with_bits(
        shape, recent.bits == 1 || (recent.bits > 64 && shape.lanes > 1) ? 32 : recent.bits);
    const char *a = pick_value(generator, compared), *b = pick_operand(generator, compared);
    return emit_value(generator, "icmp %s %s %s, %s", RANDOM_PICK(&generator->random, predicates),
                      shape_name(generator, compared), a, b);
}

static const char *make_value(Generator *generator, Shape shape)
{
    if (shape.bits == 1)
        return make_condition(generator, shape);
    for (size_t i = generator->values.count;
         i-- > 0 && chance(generator, generator->is_kernel ? 60 : 95);) {
        Known *known = &generator->values.items[i];
        const char *converted = convert(generator, known->name, known->shape, shape);
        if (converted) {
            known->used = true;
            return converted;
        }
    }
    if (generator->is_kernel)
        return load_input(generator, shape);
    return emit_value(generator, "select i1 %%flag, %s %s, %s %s", shape_name(generator, shape),
                      random_constant(generator, shape), shape_name(generator, shape),
                      splat_constant(generator, shape, 1));
}

const char *pick_value(Generator *generator, Shape shape)
{
    for (size_t i = generator->values.count; i-- > 0;) {
        Known *known = &generator->values.items[i];
        bool fits = known->shape.is_float == shape.is_float && known->shape.bits == shape.bits &&
                    known->shape.lanes == shape.lanes;
        if (fits && chance(generator, known->used ? 20 : 75)) {
            known->used = true;
            return known->name;
        }
    }
    const char *name = make_value(generator, shape);
    remember(generator, name, shape);
    VEC_LAST(&generator->values).used = true;
    return name;
}

const char *pick_operand(Generator *generator, Shape shape)
{
    return chance(generator, shape.bits == 1 ? 5 : 25) ? random_constant(generator, shape)
                                                       : pick_value(generator, shape);
}

Shape recent_shape(Generator *generator)
{
    size_t count = generator->values.count;
    if (!count || chance(generator, 30))
        return random_shape(generator);
    return generator->values.items[count - 1 - roll(generator, (unsigned)MIN_OF(count, 3))].shape;
}

void close_scope(Generator *generator, size_t first)
{
    for (size_t i = first; generator->is_kernel && i < generator->values.count; i++)
        if (!generator->values.items[i].used)
            store_output(generator, generator->values.items[i]);
    generator->values.count = first;
}
