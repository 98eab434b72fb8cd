/* Whole random functions, and the module around them. */
#include "frontend/verify/fuzz/generator.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

enum { DEEPEST_NESTING = 3, MOST_PARAMETERS = 3, HELPER_STATEMENTS = 5, STRIDE_ALIGNMENT = 16 };
enum {
    KERNEL_TOPICS =
        TOPIC_CALLS | TOPIC_LDS | TOPIC_OVERLAP | TOPIC_FLAT | TOPIC_SHARING | TOPIC_MATRICES
};

static const char *const topic_names[] = {
    "division", "wide",    "vectors", "floats",     "branches",     "loops",
    "lds",      "scratch", "calls",   "cross-lane", "reductions",   "intrinsics",
    "overlap",  "flat",    "sharing", "matrices",   "narrow-floats"};

bool topics_parse(const char *list, Loc loc, unsigned *topics, Diag *diag)
{
    do {
        size_t length = strcspn(list, ","), which = 0;
        while (which < COUNT_OF(topic_names) &&
               (strlen(topic_names[which]) != length ||
                strncasecmp(topic_names[which], list, length) != 0))
            which++;
        if (which == COUNT_OF(topic_names))
            return diag_error(diag, loc, "'%.*s' is not a topic; see 'gcnsim fuzz --help'",
                              (int)length, list);
        *topics |= 1U << which;
        list += length;
    } while (*list++);
    return true;
}

static void finish_function(Generator *generator, const char *prologue, Text *out)
{
    text_printf(out, " {\nentry:\n%s%s%s}\n\n", text_string(&generator->allocas), prologue,
                text_string(&generator->body));
    text_free(&generator->allocas);
    text_free(&generator->body);
}

/* Makes the function know a new parameter, and adds it to the list of them. */
static Shape add_parameter(Generator *generator, Shape shape, Text *list)
{
    const char *name = fresh_name(generator, "%p");
    text_printf(list, ", %s %s", shape_name(generator, shape), name);
    remember(generator, name, shape);
    VEC_LAST(&generator->values).used = true;
    return shape;
}

static void write_call(Generator *caller)
{
    FuzzModule *module = caller->module;
    Generator callee = {.module = module,
                        .random = {random_bits(&caller->random)},
                        .block = "entry",
                        .budget = HELPER_STATEMENTS,
                        .topics = caller->topics & ~(unsigned)KERNEL_TOPICS,
                        .convergence_is_open = true};
    callee.name = fresh_name(caller, arena_printf(&module->arena, "%s.helper", caller->name));
    Text parameters = {0}, arguments = {0};
    text_printf(&arguments, "i1 %s", pick_value(caller, INT_SHAPE(1)));
    for (unsigned left = 1 + roll(caller, MOST_PARAMETERS); left; left--) {
        Shape shape = add_parameter(&callee, recent_shape(caller), &parameters);
        text_printf(&arguments, ", %s %s", shape_name(caller, shape), pick_operand(caller, shape));
    }
    write_statements(&callee, HELPER_STATEMENTS);
    Known result = VEC_LAST(&callee.values);
    const char *type = shape_name(caller, result.shape);
    emit_line(&callee, "ret %s %s", type, result.name);
    text_printf(&module->helpers, "define internal %s @%s(i1 %%flag%s) noinline", type, callee.name,
                parameters.data);
    finish_function(&callee, "", &module->helpers);
    remember(caller, emit_value(caller, "call %s @%s(%s)", type, callee.name, arguments.data),
             result.shape);
    text_free(&parameters);
    text_free(&arguments);
}

static bool wants(Generator *generator, Topic topic, unsigned percent)
{
    return generator->topics & topic && chance(generator, percent);
}

void write_statements(Generator *generator, unsigned count)
{
    for (; count && generator->budget > 0; count--) {
        bool may_nest = --generator->budget > 0 && generator->depth < DEEPEST_NESTING;
        if (may_nest && wants(generator, TOPIC_BRANCHES, 15))
            write_branch(generator);
        else if (may_nest && wants(generator, TOPIC_LOOPS, 12))
            write_loop(generator);
        else if (!generator->depth && wants(generator, TOPIC_LDS, 8))
            write_exchange(generator, true);
        else if (!generator->depth && wants(generator, TOPIC_SHARING, 8))
            write_exchange(generator, false);
        else if (!generator->depth && wants(generator, TOPIC_SHARING, 8))
            write_hand_over(generator);
        else if (!generator->depth && wants(generator, TOPIC_MATRICES, 15))
            write_matrix_products(generator);
        else if (wants(generator, TOPIC_NARROW_FLOATS, 10))
            write_conversion(generator);
        else if (wants(generator, TOPIC_OVERLAP, 14))
            write_overlapping_accesses(generator);
        else if (wants(generator, TOPIC_FLAT, 10))
            write_flat_accesses(generator);
        else if (wants(generator, TOPIC_SCRATCH, 6))
            write_private_array(generator);
        else if (wants(generator, TOPIC_CALLS, 6))
            write_call(generator);
        else
            write_idiom(generator);
    }
}

/* Each kernel takes up only some topics: combinations that a mix of all would drown then occur. */
static Generator start_kernel(FuzzModule *module, uint64_t number)
{
    static const unsigned uniform_percents[] = {0, 0, 20, 50, 100};
    static const int budgets[] = {2, 4, 6, 10, 16, 24};
    Generator generator = {.module = module,
                           .random = {mix_bits(module->recipe->seed) ^ mix_bits(~number)},
                           .is_kernel = true,
                           .block = "entry"};
    generator.name =
        arena_printf(&module->arena, "fuzz_%" PRIu64 "_%" PRIu64, module->recipe->seed, number);
    const Target *target = &module->recipe->target;
    bool is_newer = target_has(target, FEATURE_AGPRS) || target_has(target, FEATURE_WAVE32);
    unsigned last = is_newer ? TOPIC_ALL : TOPIC_SHARING;
    for (unsigned topic = 1; topic <= last; topic *= 2)
        generator.topics |= chance(&generator, 35) ? topic & module->recipe->topics : 0;
    if (target->family->matrix_core == MATRIX_CORE_NONE)
        generator.topics &= ~(unsigned)TOPIC_MATRICES;
    if (!target_has(target, FEATURE_FLAT))
        generator.topics &= ~(unsigned)TOPIC_FLAT;
    generator.uniform_percent = RANDOM_PICK(&generator.random, uniform_percents);
    generator.budget = RANDOM_PICK(&generator.random, budgets);
    generator.group_items = (generator.topics & TOPIC_SHARING ? 4 : 2) * WAVE_LANES;
    generator.overlap_align = 1U << 2 * roll(&generator, 3);
    return generator;
}

static void add_pointer_parameters(Generator *generator, Text *list)
{
    for (unsigned i = 0; generator->topics & TOPIC_OVERLAP && i < OVERLAPPING_PARAMETERS; i++)
        text_printf(list, ", %s align %u %%overlap%u", GLOBAL_POINTER, generator->overlap_align, i);
    if (generator->topics & TOPIC_SHARING)
        text_printf(list, ", %s noalias align 16 %%board", GLOBAL_POINTER);
    if (!(generator->topics & (TOPIC_OVERLAP | TOPIC_FLAT)))
        return;
    text_printf(list, ", %s noalias align 16 %%windows", GLOBAL_POINTER);
    emit_line(generator, "%%my_window = getelementptr [%d x i8], %s %%windows, i32 %%id",
              WINDOW_BYTES, GLOBAL_POINTER);
}

static void write_kernel(FuzzModule *module, uint64_t number, Text *out)
{
    Generator generator = start_kernel(module, number);
    text_printf(out,
                "define amdgpu_kernel void @%s(ptr addrspace(1) noalias %%out, ptr addrspace(1) "
                "noalias %%in, "
                "ptr addrspace(1) noalias %%shared",
                generator.name);
    add_pointer_parameters(&generator, out);
    for (unsigned left = generator.uniform_percent ? roll(&generator, MOST_PARAMETERS + 1) : 0;
         left; left--)
        add_parameter(&generator, INT_SHAPE(8U << roll(&generator, 4)), out);
    text_printf(out, ") \"amdgpu-flat-work-group-size\"=\"1,%u\"", generator.group_items);
    if (chance(&generator, 30)) {
        remember(&generator, "%id", INT_SHAPE(32));
        VEC_LAST(&generator.values).used = true;
    }
    write_statements(&generator, (unsigned)generator.budget);
    close_scope(&generator, 0);
    emit_line(&generator, "ret void");
    finish_function(&generator,
                    arena_printf(&module->arena,
                                 "  %%id = call i32 @llvm.amdgcn.workitem.id.x()\n"
                                 "  %%my_in = getelementptr [%" PRIu64
                                 " x i8], ptr addrspace(1) %%in, i32 %%id\n"
                                 "  %%my_out = getelementptr [%" PRIu64
                                 " x i8], ptr addrspace(1) %%out, i32 %%id\n",
                                 align_up(generator.input_bytes, STRIDE_ALIGNMENT),
                                 align_up(generator.output_bytes, STRIDE_ALIGNMENT)),
                    out);
}

void fuzz_generate(const FuzzRecipe *recipe, const uint64_t *numbers, size_t count, Text *out)
{
    FuzzModule module = {.recipe = recipe};
    for (size_t i = 0; i < count; i++)
        write_kernel(&module, numbers[i], out);
    text_printf(out, "%s%sdeclare i32 @llvm.amdgcn.workitem.id.x()\n%s",
                text_string(&module.helpers), text_string(&module.variables),
                text_string(&module.declarations));
    text_free(&module.variables);
    text_free(&module.helpers);
    text_free(&module.declarations);
    name_map_free(&module.declared);
    arena_free(&module.arena);
}
