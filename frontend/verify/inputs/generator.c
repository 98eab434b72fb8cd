#include "frontend/verify/inputs/generator.h"

#include <string.h>

typedef enum { MARK_FREE, MARK_FILLED, MARK_TOUCHED } Mark;

enum {
    WORD_BITS = 64,
    DESCRIPTOR_BASE_BITS = 48,
    DESCRIPTOR_ALIGNMENT = 16,
    DESCRIPTOR_RECORDS = 4096,
    DESCRIPTOR_FLAGS = 0x27fac,         /* xyzw in order, as 32-bit floats */
    RDNA_DESCRIPTOR_FLAGS = 0x30016fac, /* the same, with a range in bytes */
    RESOURCE_LEVEL = 1 << 24,           /* which gfx10 needs */
    RANGE_CHECK_SHIFT = 60,
    FAILURES_BEFORE_TAME = 2,
    FAILURES_BEFORE_WILD = 4, /* again, since tame values have not helped either */
    CELL_WORK = 10,
    ACCESS_WORK = 20,
};

/* Where a value goes, and who wants it. */
typedef struct {
    InputGenerator *generator;
    uint32_t slot;
    uint64_t item;
    const IrInst *load;
    const Usage *usage; /* may be NULL */
} FillRequest;

static uint8_t *marks_at(const InputGenerator *generator, uint32_t slot, int64_t offset)
{
    return generator->marks[slot] + generator->trial->extents[slot].before + offset;
}

static bool is_free(const InputGenerator *generator, uint32_t slot, int64_t offset, uint64_t size)
{
    if (offset + (int64_t)size > (int64_t)generator->trial->extents[slot].after)
        return false;
    const uint8_t *marks = marks_at(generator, slot, offset);
    for (uint64_t i = 0; i < size; i++)
        if (marks[i] != MARK_FREE)
            return false;
    return true;
}

static Sampler *sampler_of(const FillRequest *request)
{
    InputGenerator *generator = request->generator;
    IntValue *known = int_map_at(&generator->samplers, request->item);
    if (known->pointer)
        return known->pointer;
    InputPlan *plan = generator->plan;
    const IntValue *failures = int_map_find(generator->failures, request->item);
    Sampler sampler = {.distribution = DISTRIBUTION_TAME};
    bool has_failed = failures && failures->number >= FAILURES_BEFORE_TAME &&
                      failures->number <= FAILURES_BEFORE_WILD;
    if (!generator->trial->tame && !has_failed && generator->trial->is_moderate)
        sampler.distribution =
            generator->trial->noise & 2 ? DISTRIBUTION_FEW_DIGITS : DISTRIBUTION_MODERATE;
    else if (!generator->trial->tame && !has_failed)
        sampler =
            sampler_choose(&plan->random, request->item == UNIFORM_ITEM ? &plan->uniform_rounds
                                                                        : &plan->lane_rounds);
    /* What a work-item loads is compared with the arguments too, so it carries on from them. */
    IntValue *uniform = int_map_find(&generator->samplers, UNIFORM_ITEM);
    if (uniform && uniform->pointer) {
        const Sampler *arguments = uniform->pointer;
        if (trial_items(generator->trial) == 1 && !failures)
            sampler = *arguments;
        sampler.drawn = arguments->drawn;
        memcpy(sampler.earlier, arguments->earlier, sizeof sampler.earlier);
    }
    sampler.aligned = plan->aligned;
    return known->pointer = arena_copy(&generator->arena, &sampler, sizeof sampler);
}

/* The seeded work-item's next value from this load; else the one that it shared with another. */
static const InputCell *take_seed_input(const FillRequest *request, const InputCell *wanted)
{
    InputGenerator *generator = request->generator;
    const InputCells *cells = generator->seed_inputs->cells;
    const InputCell *shared = NULL;
    uint64_t item =
        generator->seed_inputs->item == OWN_ITEM ? wanted->item : generator->seed_inputs->item;
    for (size_t i = 0; i < cells->count; i++) {
        const InputCell *cell = &cells->items[i];
        if (cell->size != wanted->size)
            continue;
        if (cell->item == item && cell->load == wanted->load &&
            !int_map_at(&generator->seed_positions, i)->number++)
            return cell;
        if (cell->slot == wanted->slot && cell->offset == wanted->offset)
            shared = cell;
    }
    return shared;
}

static void put(const FillRequest *request, InputCell cell)
{
    InputGenerator *generator = request->generator;
    cell.slot = request->slot;
    cell.item = request->item;
    cell.load = request->load;
    const InputCell *seeded =
        generator->seed_inputs && !cell.is_address ? take_seed_input(request, &cell) : NULL;
    cell.bits = (seeded ? seeded->bits : cell.bits) & low_bits(8 * cell.size);
    cell.is_poison = seeded && seeded->is_poison;
    memcpy(generator->setup->bytes[cell.slot] + cell.offset, &cell.bits, cell.size);
    memset(marks_at(generator, cell.slot, cell.offset), MARK_FILLED, cell.size);
    VEC_PUSH(&generator->trial->cells, cell);
    generator->plan->work += CELL_WORK;
}

static uint64_t draw(const FillRequest *request, NumberKind kind, unsigned bits)
{
    InputPlan *plan = request->generator->plan;
    return draw_value(sampler_of(request), &plan->random, &plan->harness->summary.dictionary, kind,
                      bits, request->usage ? &request->usage->views : NULL);
}

static void put_words(const FillRequest *request, int64_t offset, const uint64_t *words,
                      uint64_t size, bool is_address)
{
    for (uint64_t done = 0; done < size; done += sizeof *words)
        put(request, (InputCell){.offset = offset + (int64_t)done,
                                 .size = (uint32_t)MIN_OF(size - done, sizeof *words),
                                 .bits = words[done / sizeof *words],
                                 .is_address = is_address});
}

/* An integer of several words is often a narrower one, extended. */
static void fill_wide_integer(const FillRequest *request, const IrType *type, int64_t offset)
{
    Random *random = &request->generator->plan->random;
    size_t count = divide_up(type->bits, WORD_BITS);
    uint64_t *words = ARENA_NEW(&request->generator->arena, uint64_t, count);
    size_t drawn = random_chance(random, 60) ? count : 1 + random_below(random, count);
    if (sampler_of(request)->distribution == DISTRIBUTION_TAME ||
        (request->usage && request->usage->counts))
        drawn = 1;
    for (size_t i = 0; i < count; i++) {
        unsigned bits = (unsigned)MIN_OF(type->bits - i * WORD_BITS, WORD_BITS);
        FillRequest word = *request;
        word.usage = i == 0 ? request->usage : NULL;
        words[i] = i < drawn ? draw(&word, NUMBER_INTEGER, bits)
                             : -(words[i - 1] >> (WORD_BITS - 1)) & low_bits(bits);
    }
    put_words(request, offset, words, type->store_size, false);
}

/* Elements that are not whole bytes lie bit to bit, and the padding after them must be zero. */
static void fill_packed_vector(const FillRequest *request, const IrType *type, int64_t offset)
{
    uint64_t *words = ARENA_NEW(&request->generator->arena, uint64_t, type->bits / WORD_BITS + 2);
    unsigned width = type->element->bits;
    for (uint64_t position = 0; position < type->bits; position += width) {
        uint64_t element = draw(request, NUMBER_INTEGER, MIN_OF(width, WORD_BITS));
        words[position / WORD_BITS] |= element << position % WORD_BITS;
        if (position % WORD_BITS)
            words[position / WORD_BITS + 1] |= element >> (WORD_BITS - position % WORD_BITS);
    }
    put_words(request, offset, words, type->store_size, false);
}

static bool wants_address(const FillRequest *request, const IrType *type)
{
    if (!request->usage || !request->usage->dereferenced ||
        request->generator->plan->pointees == NO_SLOT)
        return false;
    if (ir_is_pointer(type))
        return space_is_buffer(type->space) || space_is_descriptor(type->space);
    if (ir_is_vector(type))
        return type->count == 4 && ir_is_int(type->element) && type->element->bits == 32;
    return ir_is_int(type) && (type->bits == 64 || type->bits == 128);
}

static uint64_t descriptor_flags(const Target *target)
{
    if (!target_has(target, FEATURE_UNIFIED_FORMATS))
        return DESCRIPTOR_FLAGS;
    return RDNA_DESCRIPTOR_FLAGS |
           (target_has(target, FEATURE_SIX_BIT_FORMATS) ? 0 : RESOURCE_LEVEL);
}

/* Often one whose range is short, or that has a stride, since neither is promised not to be. */
static void vary_descriptor(const FillRequest *request, uint64_t words[3])
{
    static const uint64_t records[] = {0, 4, 16, 64, 256}, strides[] = {4, 16, 48};
    Random *random = &request->generator->plan->random;
    if (request->usage->indexed && random_chance(random, 60))
        words[0] |= RANDOM_PICK(random, strides) << DESCRIPTOR_BASE_BITS;
    if (random_chance(random, 25))
        words[1] += RANDOM_PICK(random, records) - DESCRIPTOR_RECORDS;
    else if (random_chance(random, 50))
        words[2] = DESCRIPTOR_ALIGNMENT * random_below(random, 4);
    const Family *family = request->generator->plan->harness->options.target->family;
    if (family->range_check == RANGE_CHECK_BY_OOB_SELECT && request->usage->indexed)
        words[1] ^= random_below(random, 4) << RANGE_CHECK_SHIFT;
}

/* A pointer, or a buffer descriptor with an offset if it has one. */
static void fill_address(const FillRequest *request, const IrType *type, int64_t offset)
{
    const InputGenerator *generator = request->generator;
    Trial *trial = generator->trial;
    size_t pointees = generator->plan->pointees;
    /* What a stand-in returns may be promised to be fresh and aligned. */
    bool is_result = generator->plan->slots.items[request->slot].variable;
    uint64_t spacing = is_result ? POINTEE_SPACING : trial->pointee_spacing;
    uint64_t words[] = {
        generator->setup->regions[pointees]->base + trial->extents[pointees].before +
            trial->address_count++ * spacing,
        descriptor_flags(generator->plan->harness->options.target) << 32 | DESCRIPTOR_RECORDS,
        0,
    };
    if (!request->usage->by_descriptor && !is_result)
        words[0] += (uint64_t)trial->pointers[pointees].shift;
    if (type->store_size > sizeof(uint64_t) &&
        sampler_of(request)->distribution != DISTRIBUTION_TAME)
        vary_descriptor(request, words);
    /* In memory, a fat pointer's offset comes before its descriptor. */
    const uint64_t fat[] = {words[2] | words[0] << 32, words[0] >> 32 | words[1] << 32,
                            words[1] >> 32};
    put_words(request, offset, type->space == IR_SPACE_BUFFER_FAT ? fat : words, type->store_size,
              true);
}

static bool is_packed_vector(const IrType *type)
{
    return ir_is_vector(type) && type->element->bits % 8;
}

static void fill(const FillRequest *request, const IrType *type, int64_t offset)
{
    if (!type->store_size)
        return;
    if (wants_address(request, type)) {
        fill_address(request, type, offset);
    } else if (is_packed_vector(type)) {
        fill_packed_vector(request, type, offset);
    } else if (ir_is_vector(type)) {
        for (uint64_t i = 0; i < type->count; i++)
            fill(request, type->element, offset + (int64_t)(i * type->element->bits / 8));
    } else if (ir_is_aggregate(type)) {
        for (uint64_t i = 0; i < type->count; i++)
            fill(request, ir_member_type(type, i), offset + (int64_t)ir_member_offset(type, i));
    } else if (type->bits > WORD_BITS) {
        fill_wide_integer(request, type, offset);
    } else {
        put(request, (InputCell){.offset = offset,
                                 .size = (uint32_t)type->store_size,
                                 .bits = draw(request, number_kind(type), type->bits),
                                 .kind = number_kind(type)});
    }
}

/* Bytes that are copied have no type, so they take that of the buffer's other accesses. */
static void fill_raw(const FillRequest *request, int64_t offset, uint32_t size)
{
    const IrType *element = request->generator->plan->slots.items[request->slot].element;
    if (!element || size % element->size || offset % (int64_t)element->size) {
        put(request, (InputCell){.offset = offset,
                                 .size = size,
                                 .bits = draw(request, NUMBER_INTEGER, 8 * size)});
        return;
    }
    for (uint32_t done = 0; done < size; done += element->size)
        fill(request, element, offset + done);
}

/* The interpreter reads some values in pieces, which must be drawn together at the first. */
static void fill_access(InputGenerator *generator, const InterpAccess *access, uint32_t slot,
                        int64_t offset)
{
    const IrInst *inst = access->inst;
    FillRequest request = {generator, slot, access->item, inst, NULL};
    if (inst && inst->op == IR_LOAD) {
        const Slot *source = &generator->plan->slots.items[slot];
        request.usage = source->variable && source->usage
                            ? source->usage
                            : usage_of(&generator->plan->usages, inst->parent->parent, inst);
        if (is_free(generator, slot, offset, inst->type->store_size) &&
            (!access->type || access->type->bits != 8 * access->size ||
             wants_address(&request, inst->type)) &&
            !ir_is_aggregate(inst->type)) {
            fill(&request, inst->type, offset);
            return;
        }
    }
    const IrType *type = access->type;
    if (type && type->store_size >= access->size &&
        is_free(generator, slot, offset, type->store_size))
        fill(&request, type, offset);
    else
        fill_raw(&(FillRequest){generator, slot, access->item, inst, NULL}, offset, access->size);
}

bool input_generator_locate(const InputGenerator *generator, uint64_t address, uint32_t size,
                            uint32_t *slot, int64_t *offset)
{
    for (*slot = 0; *slot < generator->plan->slots.count; ++*slot) {
        const Region *region = generator->setup->regions[*slot];
        if (!region || !region_holds(region, address, size))
            continue;
        *offset = (int64_t)(address - region->base - generator->trial->extents[*slot].before);
        return true;
    }
    return false;
}

void input_generator_arrive(void *context, const InterpArrival *arrival)
{
    const InputGenerator *generator = context;
    const RunListener *listener = &generator->plan->listener;
    if (listener->self)
        listener->arrive(listener->self, generator, arrival);
}

/* Keeps a fair sample of where the first work-item goes, from which overlaps are chosen. */
static void remember_access(InputGenerator *generator, uint32_t index, int64_t offset)
{
    Slot *slot = &generator->plan->slots.items[index];
    uint64_t at = slot->access_count++;
    if (at >= REMEMBERED_ACCESSES)
        at = mix_bits(at) % slot->access_count;
    if (at < REMEMBERED_ACCESSES)
        slot->accesses[at] = offset;
}

void input_generator_access(void *context, const InterpAccess *access)
{
    InputGenerator *generator = context;
    const RunListener *listener = &generator->plan->listener;
    uint32_t slot;
    int64_t offset;
    generator->plan->work += ACCESS_WORK;
    if (listener->self)
        listener->access(listener->self, access);
    if (!access->in_memory ||
        !input_generator_locate(generator, access->address, access->size, &slot, &offset) ||
        generator->plan->slots.items[slot].pinned)
        return;
    if (access->item == 0 && !generator->trial->pointers[slot].shift)
        remember_access(generator, slot, offset);
    if (access->kind != INTERP_STORE && is_free(generator, slot, offset, access->size))
        fill_access(generator, access, slot, offset);
    memset(marks_at(generator, slot, offset), MARK_TOUCHED, access->size);
}

void input_generator_begin(InputGenerator *generator)
{
    const InputPlan *plan = generator->plan;
    if (plan->listener.self)
        plan->listener.begin(plan->listener.self);
    generator->marks = ARENA_NEW(&generator->arena, uint8_t *, plan->slots.count);
    for (size_t i = 0; i < plan->slots.count; i++) {
        Extent extent = generator->trial->extents[i];
        generator->marks[i] = ARENA_NEW(&generator->arena, uint8_t, extent.before + extent.after);
    }
    bool has_arguments = false;
    FOR_EACH(cell, &generator->trial->cells) {
        memset(marks_at(generator, cell->slot, cell->offset), MARK_FILLED, cell->size);
        has_arguments |= cell->item == UNIFORM_ITEM;
    }
    const IrFunction *kernel = plan->harness->kernel;
    for (uint32_t i = 0; i < plan->param_count && !has_arguments; i++) {
        const Slot *slot = &plan->slots.items[i];
        const IrType *pointee = kernel->argument_attrs[i].type;
        const IrType *type = pointee ? pointee : kernel->arguments[i]->type;
        if (slot->param.kind == PARAM_VALUE && slot->binding.kind == BINDING_DIRECT &&
            !slot->pinned && type->store_size <= slot->param.size)
            fill(&(FillRequest){generator, i, UNIFORM_ITEM, NULL, pointee ? NULL : slot->usage},
                 type, 0);
    }
}

bool input_generator_prune(InputGenerator *generator)
{
    InputCells *cells = &generator->trial->cells;
    size_t kept = 0;
    FOR_EACH(cell, cells)
        if (cell->item == UNIFORM_ITEM ||
            memchr(marks_at(generator, cell->slot, cell->offset), MARK_TOUCHED, cell->size))
            cells->items[kept++] = *cell;
    bool pruned = kept < cells->count;
    cells->count = kept;
    return pruned;
}

void input_generator_free(InputGenerator *generator)
{
    int_map_free(&generator->samplers);
    int_map_free(&generator->seed_positions);
    arena_free(&generator->arena);
}
