#include "api/run/changes.h"

#include "api/run/probe.h"
#include "core/console.h"
#include "core/fold.h"
#include "core/map.h"
#include "core/sparse.h"
#include "isa/inst.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { MOST_COPIED_BYTES = 16 << 20, MEMORY_PIECES = 8, REGISTER_PIECES = 4 };
enum { MOST_GUESSED_FROM = 1 << 16 }; /* elements */

/* With neither `stored` nor `before`, only the hash of its old bytes is known. */
typedef struct {
    bool *stored; /* by byte */
    const uint8_t *before;
    uint64_t hash;
} Block;

/*
 * A single workgroup is watched, so that a store of the old value shows too. Larger launches keep
 * their speed, and are compared with what the buffers held. Untouched blocks cost nothing.
 */
typedef struct Watched {
    const Region *region; /* NULL if it cannot change */
    bool by_stores;
    IntMap blocks; /* by offset; those that were stored to, or else that were not zeros */
} Watched;

/* The elements of a region that are to be shown. */
typedef struct {
    VEC(IndexRange) ranges; /* the first of them */
    uint64_t total;
    bool inexact;
} Selection;

/* A whole region, or a variable in it. */
typedef struct {
    const char *name;
    uint64_t offset, size;
} Part;

static const uint8_t zeros[BLOCK_BYTES];

static Block *block_at(Changes *changes, Watched *watched, uint64_t start)
{
    IntValue *entry = int_map_at(&watched->blocks, start);
    if (!entry->pointer)
        entry->pointer = ARENA_NEW(&changes->arena, Block, 1);
    return entry->pointer;
}

static void note_store(void *self, uint64_t address, uint64_t size)
{
    Changes *changes = self;
    const Region *region = memory_find(&changes->setup->device->memory, address);
    Watched *watched = region && region->index < changes->regions.count
                           ? &changes->regions.items[region->index]
                           : NULL;
    if (!watched || !watched->region || !watched->by_stores || !region_holds(region, address, size))
        return;
    for (uint64_t offset = address - region->base, length; size; offset += length, size -= length) {
        uint64_t within = offset % BLOCK_BYTES;
        Block *block = block_at(changes, watched, offset - within);
        if (!block->stored)
            block->stored = ARENA_NEW(&changes->arena, bool, BLOCK_BYTES);
        length = MIN_OF(size, BLOCK_BYTES - within);
        memset(block->stored + within, true, length);
    }
}

static void remember_contents(Changes *changes, Watched *watched)
{
    const Region *region = watched->region;
    BlockSet touched = block_set_empty(region->size);
    block_set_add_touched(&touched, region->bytes);
    FOR_EACH_BLOCK_IN(start, &touched) {
        uint64_t length = block_length(region->size, start);
        if (memcmp(region->bytes + start, zeros, length) == 0)
            continue;
        Block *block = block_at(changes, watched, start);
        if (watched->blocks.count <= MOST_COPIED_BYTES / BLOCK_BYTES)
            block->before = arena_copy(&changes->arena, region->bytes + start, length);
        else
            block->hash = hash_bytes(region->bytes + start, length);
    }
    block_set_free(&touched);
}

static bool backs_lds(const Launch *launch, const Region *region)
{
    FOR_EACH(argument, &launch->arguments)
        if (argument->param.kind == PARAM_LDS && argument->buffer &&
            string_equal(argument->buffer, region->name))
            return true;
    return false;
}

const StoreListener *changes_begin(Changes *changes, const Setup *setup)
{
    *changes = (Changes){.setup = setup,
                         .listener = {changes, note_store},
                         .listening = launch_group_count(&setup->launch) == 1};
    FOR_EACH(entry, &setup->device->memory.regions) {
        const Region *region = *entry;
        bool is_result = setup->call && string_equal(region->name, RESULT_KEY);
        Watched watched = {
            .region =
                region->read_only || region->kind == REGION_RUNTIME || is_result ? NULL : region};
        watched.by_stores = changes->listening && !backs_lds(&setup->launch, region);
        if (watched.region && !watched.by_stores)
            remember_contents(changes, &watched);
        VEC_PUSH_IN(&changes->arena, &changes->regions, watched);
    }
    return changes->listening ? &changes->listener : NULL;
}

/* Untyped dwords are shown as floats if all are of everyday size, and in hex if any is large. */
static FoldStyle guess_style(const uint8_t *bytes, const IndexRange *ranges, size_t range_count)
{
    bool everyday_floats = true, large = false;
    for (const IndexRange *range = ranges; range < ranges + range_count; range++) {
        for (uint64_t i = range->first; i < MIN_OF(range->end, range->first + MOST_GUESSED_FROM);
             i++) {
            uint64_t bits = scalar_load(SCALAR_U32, bytes + i * sizeof(uint32_t));
            double magnitude = fabs(scalar_to_double(SCALAR_F32, bits));
            everyday_floats &= !bits || (magnitude > 1e-7 && magnitude < 1e7);
            large |= llabs(scalar_to_signed(SCALAR_I32, bits)) >= 1 << 24;
        }
    }
    return (FoldStyle){.type = !large            ? SCALAR_I32
                               : everyday_floats ? SCALAR_F32
                                                 : SCALAR_U32,
                       .hex = large && !everyday_floats};
}

static void select_range(Selection *selection, uint64_t first, uint64_t end)
{
    if (selection->ranges.count && VEC_LAST(&selection->ranges).end == first)
        VEC_LAST(&selection->ranges).end = end;
    else if (selection->ranges.count < WAVE_LANES)
        VEC_PUSH(&selection->ranges, (IndexRange){first, end});
    selection->total += end - first;
}

static void select_in_block(const Watched *watched, uint64_t start, Part part, ScalarType type,
                            Selection *selection)
{
    const IntValue *entry = int_map_find(&watched->blocks, start);
    const Block *block = entry ? entry->pointer : &(Block){.before = zeros};
    const uint8_t *bytes = watched->region->bytes + start;
    uint64_t length = block_length(watched->region->size, start), size = scalar_size(type);
    if (watched->by_stores ? !block->stored
        : block->before    ? memcmp(block->before, bytes, length) == 0
                           : block->hash == hash_bytes(bytes, length))
        return;
    selection->inexact |= !block->stored && !block->before;
    uint64_t first = MAX_OF(start, part.offset),
             end = MIN_OF(start + length, part.offset + part.size);
    for (uint64_t at = first - start, index = (first - part.offset) / size; start + at < end;
         at += size, index++)
        if (block->stored ? scalar_load(type, block->stored + at) != 0
                          : !block->before || scalar_load(type, block->before + at) !=
                                                  scalar_load(type, bytes + at))
            select_range(selection, index, index + 1);
}

static bool render_part(const Watched *watched, Part part, bool colour, Text *out)
{
    const Region *region = watched->region;
    if (watched->by_stores && !watched->blocks.count)
        return false;
    /* Both the start and the size must be whole elements. */
    ScalarType type = scalar_fitting(region->type, part.size | part.offset);
    Selection selection = {0};
    BlockSet touched = block_set_empty(region->size);
    block_set_add_touched(&touched, region->bytes);
    FOR_EACH_BLOCK_IN(start, &touched)
        select_in_block(watched, start, part, type, &selection);
    block_set_free(&touched);
    if (!selection.total)
        return false;
    FoldStyle style = !region->type && type == SCALAR_U32
                          ? guess_style(region->bytes + part.offset, selection.ranges.items,
                                        selection.ranges.count)
                          : (FoldStyle){.type = type};
    style.max_pieces = MEMORY_PIECES;
    style.separator = "\n  ";
    text_printf(out, "%s%s%s: ", style_code(colour, STYLE_BOLD), part.name,
                style_code(colour, STYLE_PLAIN));
    text_printf(out, "%" PRIu64 " element%s %s, %s %s\n  ", selection.total,
                plural(selection.total),
                selection.inexact    ? "in the parts that changed"
                : watched->by_stores ? "written"
                                     : "changed",
                region->type ? "of" : "shown as", scalar_name(style.type));
    fold_ranges(region->bytes + part.offset, selection.ranges.items, selection.ranges.count,
                selection.total, style, out);
    text_add_char(out, '\n');
    VEC_FREE(&selection.ranges);
    return true;
}

/* The author of source code knows variables, and not the sections that hold them. */
static bool render_region(const Module *module, const Watched *watched, bool colour, Text *out)
{
    const Region *region = watched->region;
    bool any = false;
    if (region->kind == REGION_PROGRAM && module->program && !module->ir &&
        module->declarations.list.count)
        FOR_EACH(symbol, &module->program->symbols)
            if (symbol->kind == SYMBOL_DATA && region_holds(region, symbol->address, symbol->size))
                any |= render_part(
                    watched, (Part){symbol->name, symbol->address - region->base, symbol->size},
                    colour, out);
    return any || render_part(watched, (Part){region->name, 0, region->size}, colour, out);
}

static void render_register(const Setup *setup, const Registers *registers, unsigned code,
                            Text *out)
{
    Arena arena = {0};
    Probe probe =
        probe_of_registers(&setup->entry->target, (RegRange){.first = (uint16_t)code, .count = 1});
    const uint8_t *bytes = probe_bytes(&probe, NULL, registers, &arena);
    Text name = {0};
    isa_print_register(&setup->entry->target, code, 1, &name);
    text_printf(out, "  %-7s ", name.data);
    if (probe_is_vector(&probe)) {
        Selection lanes = {0};
        FOR_EACH_BIT(lane, registers->lanes)
            select_range(&lanes, lane, lane + 1);
        FoldStyle style = guess_style(bytes, lanes.ranges.items, lanes.ranges.count);
        style.max_pieces = REGISTER_PIECES;
        fold_ranges(bytes, lanes.ranges.items, lanes.ranges.count, lanes.total, style, out);
        VEC_FREE(&lanes.ranges);
        text_add(out, style.type == SCALAR_F32 ? "  (as f32)\n" : "\n");
    } else {
        uint64_t bits = scalar_load(SCALAR_U32, bytes);
        FoldStyle style = guess_style(bytes, &(IndexRange){0, 1}, 1);
        text_printf(out, "0x%08" PRIx64 "%s", bits, style.hex ? "" : "  ");
        if (!style.hex)
            scalar_print(style.type, bits, out);
        text_add_char(out, '\n');
    }
    text_free(&name);
    arena_free(&arena);
}

void changes_render(const Changes *changes, const SimResult *result, bool colour, Text *out)
{
    bool any = false;
    FOR_EACH(watched, &changes->regions)
        any |= watched->region && render_region(changes->setup->module, watched, colour, out);
    const FunctionCall *call = changes->setup->call;
    if (call && call->result.size)
        return;
    if (!any)
        text_add(out, changes->listening ? "no memory was written\n" : "no memory changed\n");
    const char *heading =
        result->waves > 1 ? "registers written, in the first wave:\n" : "registers written:\n";
    for (unsigned code = 0; code < REG_CODE_COUNT; code++) {
        if (!result->registers.written[code] || code == REG_NULL)
            continue;
        text_add(out, heading);
        heading = "";
        render_register(changes->setup, &result->registers, code, out);
    }
}

void changes_free(Changes *changes)
{
    FOR_EACH(watched, &changes->regions)
        int_map_free(&watched->blocks);
    arena_free(&changes->arena);
}
