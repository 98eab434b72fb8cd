/* How the work-items of a random kernel pass values to one another, with no race and no byte read
 * before it is written. Every work-item must reach these statements. */
#include "frontend/verify/fuzz/generator.h"

enum { FIELD_BYTES = 16, RAISED = 1 };

/* An element for each work-item, in LDS or in a field of %board. */
typedef struct {
    const char *pointer, *base, *stride, *type;
} Slots;

static const char *const scopes[] = {" syncscope(\"workgroup\")", " syncscope(\"workgroup\")",
                                     " syncscope(\"agent\")", ""};

static bool make_slots(Generator *generator, Shape shape, bool in_lds, Slots *slots)
{
    const char *type = shape_name(generator, shape);
    if (in_lds) {
        *slots = (Slots){LDS_POINTER, add_lds_array(generator, type, FIELD_BYTES), type, type};
        return slots->base;
    }
    if (generator->board_bytes == BOARD_STRIDE)
        return false;
    *slots = (Slots){GLOBAL_POINTER,
                     emit_value(generator, "getelementptr inbounds i8, %s %%board, i32 %u",
                                GLOBAL_POINTER, generator->board_bytes),
                     arena_printf(&generator->module->arena, "[%d x i8]", BOARD_STRIDE), type};
    generator->board_bytes += FIELD_BYTES;
    return true;
}

/* With its type, as an operand. */
static const char *slot(Generator *generator, const Slots *slots, const char *item)
{
    return arena_printf(&generator->module->arena, "%s %s", slots->pointer,
                        emit_value(generator, "getelementptr inbounds %s, %s %s, i32 %s",
                                   slots->stride, slots->pointer, slots->base, item));
}

/* A work-item that is sure to exist: this one, or one before it. */
static const char *some_item(Generator *generator)
{
    if (chance(generator, 25))
        return "0";
    if (chance(generator, 25))
        return emit_value(generator, "and i32 %%id, %d", WAVE_LANES - 1);
    const char *wish =
        emit_value(generator, "and i32 %s, %u", pick_operand(generator, INT_SHAPE(32)),
                   generator->group_items - 1);
    return emit_value(generator, "call i32 @llvm.umin.i32(i32 %s, i32 %%id)", wish);
}

static void write_barrier(Generator *generator)
{
    emit_line(generator, "fence syncscope(\"workgroup\") release");
    if (target_has(&generator->module->recipe->target, FEATURE_SPLIT_BARRIERS) &&
        chance(generator, 40)) {
        emit_line(generator, "call void @llvm.amdgcn.s.barrier.signal(i32 -1)");
        write_idiom(generator);
        emit_line(generator, "call void @llvm.amdgcn.s.barrier.wait(i16 -1)");
    } else {
        emit_line(generator, "call void @llvm.amdgcn.s.barrier()");
    }
    emit_line(generator, "fence syncscope(\"workgroup\") acquire");
}

static void store_mine(Generator *generator, const Slots *slots, const char *value)
{
    emit_line(generator, "store %s %s, %s", slots->type, value, slot(generator, slots, "%id"));
}

static void load_from(Generator *generator, const Slots *slots, Shape shape, const char *item)
{
    remember(generator,
             emit_value(generator, "load %s, %s", slots->type, slot(generator, slots, item)),
             shape);
}

/* A second round reads the same slot again, which shows a value that was kept too long. */
void write_exchange(Generator *generator, bool in_lds)
{
    static const char *const commuting[] = {"add", "sub", "and",  "or",  "xor",
                                            "min", "max", "umin", "umax"};
    bool atomic = chance(generator, 30);
    Shape shape = atomic ? INT_SHAPE(chance(generator, 70) ? 32 : 64) : array_element(generator);
    Slots slots;
    if (!make_slots(generator, shape, in_lds, &slots))
        return;
    const char *item = some_item(generator);
    for (unsigned round = 0, rounds = 1 + chance(generator, 35); round < rounds; round++) {
        if (round)
            write_barrier(generator);
        store_mine(generator, &slots, pick_value(generator, shape));
        write_barrier(generator);
        if (atomic) {
            const char *target = slot(generator, &slots, some_item(generator));
            const char *value = pick_operand(generator, shape);
            emit_value(generator, "atomicrmw %s %s, %s %s syncscope(\"workgroup\") monotonic",
                       RANDOM_PICK(&generator->random, commuting), target, slots.type, value);
            write_barrier(generator);
        }
        load_from(generator, &slots, shape, item);
    }
}

static void write_release(Generator *generator, const char *flag, const char *scope)
{
    unsigned form = roll(generator, 3);
    if (form == 0)
        emit_line(generator, "fence%s release", scope);
    if (form == 1)
        emit_value(generator, "atomicrmw add %s, i32 %d%s release", flag, RAISED, scope);
    else
        emit_line(generator, "store atomic i32 %d, %s%s %s, align 4", RAISED, flag, scope,
                  form ? "release" : "monotonic");
}

static void write_acquire(Generator *generator, const char *flag, const char *scope)
{
    const char *wait = fresh_name(generator, "wait"), *handed = fresh_name(generator, "handed");
    bool fenced = chance(generator, 35);
    emit_line(generator, "br label %%%s", wait);
    start_block(generator, wait);
    const char *seen = emit_value(generator, "load atomic i32, %s%s %s, align 4", flag, scope,
                                  fenced ? "monotonic" : "acquire");
    const char *raised = emit_value(generator, "icmp eq i32 %s, %d", seen, RAISED);
    emit_line(generator, "br i1 %s, label %%%s, label %%%s", raised, handed, wait);
    start_block(generator, handed);
    if (fenced)
        emit_line(generator, "fence%s acquire", scope);
}

/* Only the flag orders the data. Each work-item raises its own before it waits, so every wait
 * ends. */
void write_hand_over(Generator *generator)
{
    bool has_lds = generator->module->recipe->topics & TOPIC_LDS;
    Shape shape = array_element(generator);
    Slots data, flags;
    if (!make_slots(generator, shape, has_lds && chance(generator, 40), &data) ||
        !make_slots(generator, INT_SHAPE(32), has_lds && chance(generator, 50), &flags))
        return;
    const char *scope = RANDOM_PICK(&generator->random, scopes), *item = some_item(generator);
    store_mine(generator, &flags, "0");
    if (chance(generator, 50)) {
        store_mine(generator, &data, pick_operand(generator, shape));
        write_barrier(generator);
        load_from(generator, &data, shape, item);
    }
    write_barrier(generator);
    store_mine(generator, &data, pick_value(generator, shape));
    write_release(generator, slot(generator, &flags, "%id"), scope);
    write_acquire(generator, slot(generator, &flags, item), scope);
    load_from(generator, &data, shape, item);
}
