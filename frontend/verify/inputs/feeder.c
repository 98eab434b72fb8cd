#include "frontend/verify/inputs/feeder.h"

#include <string.h>

typedef enum { MARK_FREE, MARK_FILLED, MARK_TOUCHED } Mark;

enum {
    WORD_BITS = 64,
    DESCRIPTOR_BASE_BITS = 48,
    DESCRIPTOR_ALIGNMENT = 16,
    DESCRIPTOR_RECORDS = 4096,
    DESCRIPTOR_FLAGS = 0x27fac, /* xyzw in order, as 32-bit floats */
    FAILURES_BEFORE_TAME = 2,
    FAILURES_BEFORE_WILD = 4, /* again, since tame values have not helped either */
    CELL_WORK = 10,
    ACCESS_WORK = 20,
};

/* Where a value goes, and who wants it. */
typedef struct {
    Feeder *feeder;
    uint32_t slot;
    uint64_t item;
    const IrInst *load;
    const Usage *usage; /* may be NULL */
} Order;

static uint8_t *marks_at(const Feeder *feeder, uint32_t slot, int64_t offset)
{
    return feeder->marks[slot] + feeder->trial->extents[slot].before + offset;
}

static bool is_free(const Feeder *feeder, uint32_t slot, int64_t offset, uint64_t size)
{
    if (offset + (int64_t)size > (int64_t)feeder->trial->extents[slot].after)
        return false;
    const uint8_t *marks = marks_at(feeder, slot, offset);
    for (uint64_t i = 0; i < size; i++)
        if (marks[i] != MARK_FREE)
            return false;
    return true;
}

static Drawer *drawer_of(const Order *order)
{
    Feeder *feeder = order->feeder;
    IntValue *known = int_map_at(&feeder->drawers, order->item);
    if (known->pointer)
        return known->pointer;
    Plan *plan = feeder->plan;
    const IntValue *failures = int_map_find(feeder->failures, order->item);
    Drawer drawer = {.mood = MOOD_TAME};
    bool has_failed = failures && failures->number >= FAILURES_BEFORE_TAME &&
                      failures->number <= FAILURES_BEFORE_WILD;
    if (!feeder->trial->tame && !has_failed)
        drawer = drawer_choose(&plan->random, order->item == UNIFORM_ITEM ? &plan->uniform_rounds
                                                                          : &plan->lane_rounds);
    /* What a work-item loads is compared with the arguments too, so it carries on from them. */
    IntValue *uniform = int_map_find(&feeder->drawers, UNIFORM_ITEM);
    if (uniform && uniform->pointer) {
        const Drawer *arguments = uniform->pointer;
        if (trial_items(feeder->trial) == 1 && !failures)
            drawer = *arguments;
        drawer.drawn = arguments->drawn;
        memcpy(drawer.earlier, arguments->earlier, sizeof drawer.earlier);
    }
    drawer.aligned = plan->aligned;
    return known->pointer = arena_copy(&feeder->arena, &drawer, sizeof drawer);
}

/* The scripted work-item's next value from this load; else the one that it shared with another. */
static const Cell *recite(const Order *order, const Cell *wanted)
{
    Feeder *feeder = order->feeder;
    const Cells *cells = feeder->script->cells;
    const Cell *shared = NULL;
    uint64_t item = feeder->script->item == OWN_ITEM ? wanted->item : feeder->script->item;
    for (size_t i = 0; i < cells->count; i++) {
        const Cell *cell = &cells->items[i];
        if (cell->size != wanted->size)
            continue;
        if (cell->item == item && cell->load == wanted->load &&
            !int_map_at(&feeder->recited, i)->number++)
            return cell;
        if (cell->slot == wanted->slot && cell->offset == wanted->offset)
            shared = cell;
    }
    return shared;
}

static void put(const Order *order, Cell cell)
{
    Feeder *feeder = order->feeder;
    cell.slot = order->slot;
    cell.item = order->item;
    cell.load = order->load;
    const Cell *scripted = feeder->script && !cell.is_address ? recite(order, &cell) : NULL;
    cell.bits = (scripted ? scripted->bits : cell.bits) & low_bits(8 * cell.size);
    cell.is_poison = scripted && scripted->is_poison;
    memcpy(feeder->stage->bytes[cell.slot] + cell.offset, &cell.bits, cell.size);
    memset(marks_at(feeder, cell.slot, cell.offset), MARK_FILLED, cell.size);
    VEC_PUSH(&feeder->trial->cells, cell);
    feeder->plan->work += CELL_WORK;
}

static uint64_t draw(const Order *order, NumberKind kind, unsigned bits)
{
    Plan *plan = order->feeder->plan;
    return draw_value(drawer_of(order), &plan->random, &plan->harness->survey.palette, kind, bits,
                      order->usage ? &order->usage->views : NULL);
}

static void put_words(const Order *order, int64_t offset, const uint64_t *words, uint64_t size,
                      bool is_address)
{
    for (uint64_t done = 0; done < size; done += sizeof *words)
        put(order, (Cell){.offset = offset + (int64_t)done,
                          .size = (uint32_t)MIN_OF(size - done, sizeof *words),
                          .bits = words[done / sizeof *words],
                          .is_address = is_address});
}

/* An integer of several words is often a narrower one, extended. */
static void fill_wide_integer(const Order *order, const IrType *type, int64_t offset)
{
    Random *random = &order->feeder->plan->random;
    size_t count = divide_up(type->bits, WORD_BITS);
    uint64_t *words = ARENA_NEW(&order->feeder->arena, uint64_t, count);
    size_t drawn = random_chance(random, 60) ? count : 1 + random_below(random, count);
    if (drawer_of(order)->mood == MOOD_TAME || (order->usage && order->usage->counts))
        drawn = 1;
    for (size_t i = 0; i < count; i++) {
        unsigned bits = (unsigned)MIN_OF(type->bits - i * WORD_BITS, WORD_BITS);
        Order word = *order;
        word.usage = i == 0 ? order->usage : NULL;
        words[i] = i < drawn ? draw(&word, NUMBER_INTEGER, bits)
                             : -(words[i - 1] >> (WORD_BITS - 1)) & low_bits(bits);
    }
    put_words(order, offset, words, type->store_size, false);
}

/* Elements that are not whole bytes lie bit to bit, and the padding after them must be zero. */
static void fill_packed_vector(const Order *order, const IrType *type, int64_t offset)
{
    uint64_t *words = ARENA_NEW(&order->feeder->arena, uint64_t, type->bits / WORD_BITS + 2);
    unsigned width = type->element->bits;
    for (uint64_t position = 0; position < type->bits; position += width) {
        uint64_t element = draw(order, NUMBER_INTEGER, MIN_OF(width, WORD_BITS));
        words[position / WORD_BITS] |= element << position % WORD_BITS;
        if (position % WORD_BITS)
            words[position / WORD_BITS + 1] |= element >> (WORD_BITS - position % WORD_BITS);
    }
    put_words(order, offset, words, type->store_size, false);
}

static bool wants_address(const Order *order, const IrType *type)
{
    if (!order->usage || !order->usage->dereferenced || order->feeder->plan->pointees == NO_SLOT)
        return false;
    if (ir_is_pointer(type))
        return space_is_buffer(type->space) || space_is_descriptor(type->space);
    if (ir_is_vector(type))
        return type->count == 4 && ir_is_int(type->element) && type->element->bits == 32;
    return ir_is_int(type) && (type->bits == 64 || type->bits == 128);
}

/* Often one whose range is short, or that has a stride, since neither is promised not to be. */
static void vary_descriptor(const Order *order, uint64_t words[3])
{
    static const uint64_t records[] = {0, 4, 16, 64, 256}, strides[] = {4, 16, 48};
    Random *random = &order->feeder->plan->random;
    if (order->usage->indexed && random_chance(random, 60))
        words[0] |= RANDOM_PICK(random, strides) << DESCRIPTOR_BASE_BITS;
    if (random_chance(random, 25))
        words[1] += RANDOM_PICK(random, records) - DESCRIPTOR_RECORDS;
    else if (random_chance(random, 50))
        words[2] = DESCRIPTOR_ALIGNMENT * random_below(random, 4);
}

/* A pointer, or a buffer descriptor with an offset if it has one. */
static void fill_address(const Order *order, const IrType *type, int64_t offset)
{
    const Feeder *feeder = order->feeder;
    Trial *trial = feeder->trial;
    size_t pointees = feeder->plan->pointees;
    /* What a stand-in returns may be promised to be fresh and aligned. */
    bool is_result = feeder->plan->slots.items[order->slot].variable;
    uint64_t spacing = is_result ? POINTEE_SPACING : trial->pointee_spacing;
    uint64_t words[] = {
        feeder->stage->regions[pointees]->base + trial->extents[pointees].before +
            trial->address_count++ * spacing,
        (uint64_t)DESCRIPTOR_FLAGS << 32 | DESCRIPTOR_RECORDS,
        0,
    };
    if (!order->usage->by_descriptor && !is_result)
        words[0] += (uint64_t)trial->pointers[pointees].shift;
    if (type->store_size > sizeof(uint64_t) && drawer_of(order)->mood != MOOD_TAME)
        vary_descriptor(order, words);
    /* In memory, a fat pointer's offset comes before its descriptor. */
    const uint64_t fat[] = {words[2] | words[0] << 32, words[0] >> 32 | words[1] << 32,
                            words[1] >> 32};
    put_words(order, offset, type->space == IR_SPACE_BUFFER_FAT ? fat : words, type->store_size,
              true);
}

static bool is_packed_vector(const IrType *type)
{
    return ir_is_vector(type) && type->element->bits % 8;
}

static void fill(const Order *order, const IrType *type, int64_t offset)
{
    if (!type->store_size)
        return;
    if (wants_address(order, type)) {
        fill_address(order, type, offset);
    } else if (is_packed_vector(type)) {
        fill_packed_vector(order, type, offset);
    } else if (ir_is_vector(type)) {
        for (uint64_t i = 0; i < type->count; i++)
            fill(order, type->element, offset + (int64_t)(i * type->element->bits / 8));
    } else if (ir_is_aggregate(type)) {
        for (uint64_t i = 0; i < type->count; i++)
            fill(order, ir_member_type(type, i), offset + (int64_t)ir_member_offset(type, i));
    } else if (type->bits > WORD_BITS) {
        fill_wide_integer(order, type, offset);
    } else {
        put(order, (Cell){.offset = offset,
                          .size = (uint32_t)type->store_size,
                          .bits = draw(order, number_kind(type), type->bits),
                          .kind = number_kind(type)});
    }
}

/* Bytes that are copied have no type, so they take that of the buffer's other accesses. */
static void fill_raw(const Order *order, int64_t offset, uint32_t size)
{
    const IrType *element = order->feeder->plan->slots.items[order->slot].element;
    if (!element || size % element->size || offset % (int64_t)element->size) {
        put(order,
            (Cell){.offset = offset, .size = size, .bits = draw(order, NUMBER_INTEGER, 8 * size)});
        return;
    }
    for (uint32_t done = 0; done < size; done += element->size)
        fill(order, element, offset + done);
}

/* The interpreter reads some values in pieces, which must be drawn together at the first. */
static void fill_access(Feeder *feeder, const InterpAccess *access, uint32_t slot, int64_t offset)
{
    const IrInst *inst = access->inst;
    Order order = {feeder, slot, access->item, inst, NULL};
    if (inst->op == IR_LOAD) {
        const Slot *source = &feeder->plan->slots.items[slot];
        order.usage = source->variable && source->usage
                          ? source->usage
                          : usage_of(&feeder->plan->usages, inst->parent->parent, inst);
        if (is_free(feeder, slot, offset, inst->type->store_size) &&
            (!access->type || access->type->bits != 8 * access->size ||
             wants_address(&order, inst->type)) &&
            !ir_is_aggregate(inst->type)) {
            fill(&order, inst->type, offset);
            return;
        }
    }
    const IrType *type = access->type;
    if (type && type->store_size >= access->size && is_free(feeder, slot, offset, type->store_size))
        fill(&order, type, offset);
    else
        fill_raw(&(Order){feeder, slot, access->item, inst, NULL}, offset, access->size);
}

bool feeder_locate(const Feeder *feeder, uint64_t address, uint32_t size, uint32_t *slot,
                   int64_t *offset)
{
    for (*slot = 0; *slot < feeder->plan->slots.count; ++*slot) {
        const Region *region = feeder->stage->regions[*slot];
        if (!region || !region_holds(region, address, size))
            continue;
        *offset = (int64_t)(address - region->base - feeder->trial->extents[*slot].before);
        return true;
    }
    return false;
}

void feeder_arrive(void *context, const InterpArrival *arrival)
{
    const Feeder *feeder = context;
    const RunListener *listener = &feeder->plan->listener;
    if (listener->self)
        listener->arrive(listener->self, feeder, arrival);
}

/* Keeps a fair sample of where the first work-item goes, from which overlaps are chosen. */
static void remember_access(Feeder *feeder, uint32_t index, int64_t offset)
{
    Slot *slot = &feeder->plan->slots.items[index];
    uint64_t at = slot->access_count++;
    if (at >= REMEMBERED_ACCESSES)
        at = mix_bits(at) % slot->access_count;
    if (at < REMEMBERED_ACCESSES)
        slot->accesses[at] = offset;
}

void feeder_access(void *context, const InterpAccess *access)
{
    Feeder *feeder = context;
    const RunListener *listener = &feeder->plan->listener;
    uint32_t slot;
    int64_t offset;
    feeder->plan->work += ACCESS_WORK;
    if (listener->self)
        listener->access(listener->self, access);
    if (!access->in_memory ||
        !feeder_locate(feeder, access->address, access->size, &slot, &offset) ||
        feeder->plan->slots.items[slot].pinned)
        return;
    if (access->item == 0 && !feeder->trial->pointers[slot].shift)
        remember_access(feeder, slot, offset);
    if (access->kind != INTERP_STORE && is_free(feeder, slot, offset, access->size))
        fill_access(feeder, access, slot, offset);
    memset(marks_at(feeder, slot, offset), MARK_TOUCHED, access->size);
}

void feeder_begin(Feeder *feeder)
{
    const Plan *plan = feeder->plan;
    if (plan->listener.self)
        plan->listener.begin(plan->listener.self);
    feeder->marks = ARENA_NEW(&feeder->arena, uint8_t *, plan->slots.count);
    for (size_t i = 0; i < plan->slots.count; i++) {
        Extent extent = feeder->trial->extents[i];
        feeder->marks[i] = ARENA_NEW(&feeder->arena, uint8_t, extent.before + extent.after);
    }
    bool has_arguments = false;
    FOR_EACH(cell, &feeder->trial->cells) {
        memset(marks_at(feeder, cell->slot, cell->offset), MARK_FILLED, cell->size);
        has_arguments |= cell->item == UNIFORM_ITEM;
    }
    const IrFunction *kernel = plan->harness->kernel;
    for (uint32_t i = 0; i < plan->param_count && !has_arguments; i++) {
        const Slot *slot = &plan->slots.items[i];
        const IrType *pointee = kernel->argument_attrs[i].type;
        const IrType *type = pointee ? pointee : kernel->arguments[i]->type;
        if (slot->param.kind == PARAM_VALUE && slot->port.kind == PORT_DIRECT && !slot->pinned &&
            type->store_size <= slot->param.size)
            fill(&(Order){feeder, i, UNIFORM_ITEM, NULL, pointee ? NULL : slot->usage}, type, 0);
    }
}

bool feeder_prune(Feeder *feeder)
{
    Cells *cells = &feeder->trial->cells;
    size_t kept = 0;
    FOR_EACH(cell, cells)
        if (cell->item == UNIFORM_ITEM ||
            memchr(marks_at(feeder, cell->slot, cell->offset), MARK_TOUCHED, cell->size))
            cells->items[kept++] = *cell;
    bool pruned = kept < cells->count;
    cells->count = kept;
    return pruned;
}

void feeder_free(Feeder *feeder)
{
    int_map_free(&feeder->drawers);
    int_map_free(&feeder->recited);
    arena_free(&feeder->arena);
}
