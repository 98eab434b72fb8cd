/* Loads and stores through pointers that may overlap, in an order that matters. Each work-item
 * keeps to bytes of its own, so none of them races. */
#include "frontend/verify/fuzz/generator.h"

enum {
    MOST_POINTERS = 5,
    LEAST_ACCESSES = 3,
    MOST_ACCESSES = 8,
    WINDOW_ALIGN = 16,
    MIDDLE = WINDOW_BYTES / 2,
};

typedef struct {
    const char *type, *name;
    int first, end; /* the offsets from it that may be used */
    unsigned align;
} Pointer;

typedef struct {
    Pointer items[MOST_POINTERS];
    unsigned count;
} Pointers;

static const char *offset_by(Generator *generator, const Pointer *pointer, int offset,
                             bool inbounds)
{
    return emit_value(generator, "getelementptr %si8, %s %s, i32 %d", inbounds ? "inbounds " : "",
                      pointer->type, pointer->name, offset);
}

/* Integers only: the bits of a NaN are not defined, and others would read them. */
static Shape access_shape(Generator *generator)
{
    static const unsigned widths[] = {8, 16, 32, 32, 32, 64};
    Shape shape = INT_SHAPE(RANDOM_PICK(&generator->random, widths));
    if (generator->topics & TOPIC_VECTORS && shape.bits <= 32 && chance(generator, 30))
        shape.lanes = random_lane_count(generator);
    return shape;
}

static void write_access(Generator *generator, const Pointer *pointer, Shape shape)
{
    unsigned element = shape.bits / 8, grain = chance(generator, 10) ? 1 : element;
    unsigned room = (unsigned)(pointer->end - pointer->first) - element * shape.lanes;
    int offset = pointer->first + (int)(roll(generator, room / grain + 1) * grain);
    unsigned bits = pointer->align | (unsigned)offset, align = bits & -bits;
    const char *type = shape_name(generator, shape);
    const char *value = chance(generator, 50) ? pick_operand(generator, shape) : NULL;
    const char *address = offset_by(generator, pointer, offset, chance(generator, 50));
    if (value && shape.bits == 32 && shape.lanes == 1 && align >= 4 && chance(generator, 15) &&
        !string_equal(pointer->type, PRIVATE_POINTER))
        remember(generator,
                 emit_value(generator, "atomicrmw add %s %s, i32 %s monotonic", pointer->type,
                            address, value),
                 shape);
    else if (value)
        emit_line(generator, "store %s %s, %s %s, align %u", type, value, pointer->type, address,
                  align);
    else
        remember(
            generator,
            emit_value(generator, "load %s, %s %s, align %u", type, pointer->type, address, align),
            shape);
}

/* Runs of one shape invite a compiler to merge accesses, and so to move them. */
static void write_accesses(Generator *generator, const Pointers *pointers)
{
    Shape shape = access_shape(generator);
    for (unsigned left = LEAST_ACCESSES + roll(generator, MOST_ACCESSES - LEAST_ACCESSES + 1); left;
         left--) {
        if (chance(generator, 25))
            shape = access_shape(generator);
        write_access(generator, &pointers->items[roll(generator, pointers->count)], shape);
    }
}

static Pointer global_window(void)
{
    return (Pointer){GLOBAL_POINTER, "%my_window", 0, WINDOW_BYTES, WINDOW_ALIGN};
}

static Pointer filled(Generator *generator, const char *type, const char *name)
{
    Pointer window = {type, name, 0, WINDOW_BYTES, WINDOW_ALIGN};
    for (int offset = 0; offset < WINDOW_BYTES; offset += (int)sizeof(uint64_t)) {
        const char *value = pick_operand(generator, INT_SHAPE(64));
        emit_line(generator, "store i64 %s, %s %s", value, type,
                  offset_by(generator, &window, offset, true));
    }
    return window;
}

/* This and the next fall back on global memory. */
static Pointer lds_window(Generator *generator)
{
    const char *type = arena_printf(&generator->module->arena, "[%d x i8]", WINDOW_BYTES);
    if (!generator->lds_windows && generator->module->recipe->topics & TOPIC_LDS)
        generator->lds_windows = add_lds_array(generator, type, WINDOW_BYTES);
    if (!generator->lds_windows)
        return global_window();
    return filled(generator, LDS_POINTER,
                  emit_value(generator, "getelementptr inbounds %s, %s %s, i32 %%id", type,
                             LDS_POINTER, generator->lds_windows));
}

static Pointer private_window(Generator *generator)
{
    if (!(generator->module->recipe->topics & TOPIC_SCRATCH))
        return global_window();
    const char *name = fresh_name(generator, "%window");
    text_printf(&generator->allocas, "  %s = alloca [%d x i8], align %d, addrspace(5)\n", name,
                WINDOW_BYTES, WINDOW_ALIGN);
    return filled(generator, PRIVATE_POINTER, name);
}

/* Only global memory outlasts the kernel, so other windows are read back. */
static void read_back(Generator *generator, const Pointer *window)
{
    if (string_equal(window->type, GLOBAL_POINTER))
        return;
    for (int offset = 0; offset < WINDOW_BYTES; offset += (int)sizeof(uint64_t))
        remember(generator,
                 emit_value(generator, "load i64, %s %s", window->type,
                            offset_by(generator, window, offset, true)),
                 INT_SHAPE(64));
}

/* At a distance into the window that is known only when it runs. */
static Pointer somewhere_in(Generator *generator, const Pointer *window)
{
    static const unsigned masks[] = {4, 8, 12, 3, 16};
    unsigned mask = RANDOM_PICK(&generator->random, masks);
    const char *distance =
        emit_value(generator, "and i32 %s, %u", pick_value(generator, INT_SHAPE(32)), mask);
    return (Pointer){window->type,
                     emit_value(generator, "getelementptr inbounds i8, %s %s, i32 %s", window->type,
                                window->name, distance),
                     0, WINDOW_BYTES - (int)mask, mask & -mask};
}

/* The parameters may overlap by any distance, so only one work-item uses them. */
static void write_parameter_accesses(Generator *generator)
{
    const char *alone = fresh_name(generator, "alone"), *join = fresh_name(generator, "join");
    Pointers pointers = {0};
    for (; pointers.count < OVERLAPPING_PARAMETERS; pointers.count++)
        pointers.items[pointers.count] = (Pointer){
            GLOBAL_POINTER, arena_printf(&generator->module->arena, "%%overlap%u", pointers.count),
            0, MIDDLE, generator->overlap_align};
    const char *is_first = emit_value(generator, "icmp eq i32 %%id, 0");
    emit_line(generator, "br i1 %s, label %%%s, label %%%s", is_first, alone, join);
    size_t scope = generator->values.count;
    start_block(generator, alone);
    write_accesses(generator, &pointers);
    close_scope(generator, scope);
    emit_line(generator, "br label %%%s", join);
    start_block(generator, join);
}

void write_overlapping_accesses(Generator *generator)
{
    if (chance(generator, 50)) {
        write_parameter_accesses(generator);
        return;
    }
    unsigned space = roll(generator, 4);
    Pointer window = space == 0   ? lds_window(generator)
                     : space == 1 ? private_window(generator)
                                  : global_window();
    Pointers pointers = {{window}, 1};
    while (pointers.count < 3)
        pointers.items[pointers.count++] = somewhere_in(generator, &window);
    write_accesses(generator, &pointers);
    read_back(generator, &window);
}

static const char *choose_by_phi(Generator *generator, const char *condition, const char *one,
                                 const char *other)
{
    const char *from = generator->block, *arm = fresh_name(generator, "arm");
    const char *join = fresh_name(generator, "join");
    emit_line(generator, "br i1 %s, label %%%s, label %%%s", condition, arm, join);
    start_block(generator, arm);
    emit_line(generator, "br label %%%s", join);
    start_block(generator, join);
    return emit_value(generator, "phi ptr [ %s, %%%s ], [ %s, %%%s ]", one, arm, other, from);
}

/* The function also copies a word from one pointer to the other. */
static const char *choose_by_call(Generator *generator, const char *condition, const char *one,
                                  const char *other, int to_middle)
{
    FuzzModule *module = generator->module;
    const char *name =
        fresh_name(generator, arena_printf(&module->arena, "@%s.choose", generator->name));
    int from = to_middle - 4 * (int)roll(generator, MIDDLE / 4);
    int to = to_middle + 4 * (int)roll(generator, MIDDLE / 4);
    text_printf(&module->helpers,
                "define internal ptr %s(i1 %%first, ptr %%one, ptr %%other) noinline {\n"
                "  %%from = getelementptr i8, ptr %%one, i32 %d\n"
                "  %%to = getelementptr i8, ptr %%other, i32 %d\n"
                "  %%word = load i32, ptr %%from\n"
                "  store i32 %%word, ptr %%to\n"
                "  %%chosen = select i1 %%first, ptr %%one, ptr %%other\n"
                "  ret ptr %%chosen\n}\n\n",
                name, from, to);
    return emit_value(generator, "call ptr %s(i1 %s, ptr %s, ptr %s)", name, condition, one, other);
}

static const char *choose(Generator *generator, const char *one, const char *other, int to_middle)
{
    unsigned allowed = generator->module->recipe->topics;
    const char *condition = pick_value(generator, INT_SHAPE(1));
    if (allowed & TOPIC_CALLS && chance(generator, 25))
        return choose_by_call(generator, condition, one, other, to_middle);
    if (allowed & TOPIC_BRANCHES && chance(generator, 35))
        return choose_by_phi(generator, condition, one, other);
    return emit_value(generator, "select i1 %s, ptr %s, ptr %s", condition, one, other);
}

/* While they are chosen among, the pointers may lie outside their windows, and even outside the
 * flat addresses of their kind of memory. */
void write_flat_accesses(Generator *generator)
{
    static const int detours[] = {0, 0, 0, 16, -16, 64, 2048, -2048};
    int to_middle = RANDOM_PICK(&generator->random, detours);
    Pointers pointers = {{global_window()}, 1};
    pointers.items[pointers.count++] = lds_window(generator);
    pointers.items[pointers.count++] = private_window(generator);
    unsigned windows = pointers.count;
    const char *flat[MOST_POINTERS];
    for (unsigned i = 0; i < windows; i++) {
        const Pointer *window = &pointers.items[i];
        Pointer cast = {.type = FLAT_POINTER,
                        .name = emit_value(generator, "addrspacecast %s %s to ptr", window->type,
                                           window->name)};
        flat[i] = offset_by(generator, &cast, MIDDLE - to_middle, !to_middle);
    }
    while (pointers.count < MOST_POINTERS) {
        unsigned first = roll(generator, windows);
        Pointer chosen = {FLAT_POINTER, flat[first], -MIDDLE, MIDDLE, WINDOW_ALIGN};
        for (unsigned i = 1, count = 1 + roll(generator, windows); i < count; i++)
            chosen.name = choose(generator, chosen.name, flat[(first + i) % windows], to_middle);
        chosen.name = offset_by(generator, &chosen, to_middle, false);
        pointers.items[pointers.count++] = chosen;
        write_access(generator, &chosen, access_shape(generator));
    }
    write_accesses(generator, &pointers);
    for (unsigned i = 0; i < windows; i++)
        read_back(generator, &pointers.items[i]);
}
