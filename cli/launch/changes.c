#include "cli/launch/changes.h"

#include "cli/launch/probe.h"
#include "cli/terminal.h"
#include "core/fold.h"
#include "core/map.h"
#include "isa/inst.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { LARGEST_COPIED_BYTES = 4 << 20, MEMORY_PIECES = 8, REGISTER_PIECES = 4 };

/*
 * A single workgroup is watched, so that a store of the old value shows too. Larger launches keep
 * their speed, and are compared with a copy; large buffers only with a hash.
 */
typedef struct Watched {
    const Region *region; /* NULL if it cannot change */
    uint8_t *before;      /* a copy, or else NULL */
    bool *stored;         /* by byte, or else NULL */
    uint64_t hash;
} Watched;

static void note_store(void *self, uint64_t address, uint64_t size)
{
    Changes *changes = self;
    const Region *region = memory_find(&changes->setup->memory, address);
    Watched *watched = region && region->index < changes->regions.count
                           ? &changes->regions.items[region->index]
                           : NULL;
    if (!watched || !watched->region || region->size > LARGEST_COPIED_BYTES ||
        !region_holds(region, address, size))
        return;
    if (!watched->stored)
        watched->stored = ARENA_NEW(&changes->arena, bool, region->size);
    memset(watched->stored + (address - region->base), true, size);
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
    FOR_EACH(entry, &setup->memory.regions) {
        const Region *region = *entry;
        Watched watched = {.region =
                               region->read_only || region->kind == REGION_RUNTIME ? NULL : region};
        if (watched.region && region->size > LARGEST_COPIED_BYTES)
            watched.hash = hash_bytes(region->bytes, region->size);
        else if (watched.region && (!changes->listening || backs_lds(&setup->launch, region)))
            watched.before = arena_copy(&changes->arena, region->bytes, region->size);
        VEC_PUSH_IN(&changes->arena, &changes->regions, watched);
    }
    return changes->listening ? &changes->listener : NULL;
}

/* Untyped dwords are shown as floats if all are of everyday size, and in hex if any is large. */
static FoldStyle guess_style(const uint8_t *bytes, const bool *selected, uint64_t count)
{
    bool everyday_floats = true, large = false;
    for (uint64_t i = 0; i < count; i++) {
        uint64_t bits =
            !selected || selected[i] ? scalar_load(SCALAR_U32, bytes + i * sizeof(uint32_t)) : 0;
        double magnitude = fabs(scalar_to_double(SCALAR_F32, bits));
        everyday_floats &= !bits || (magnitude > 1e-7 && magnitude < 1e7);
        large |= llabs(scalar_to_signed(SCALAR_I32, bits)) >= 1 << 24;
    }
    return (FoldStyle){.type = !large            ? SCALAR_I32
                               : everyday_floats ? SCALAR_F32
                                                 : SCALAR_U32,
                       .hex = large && !everyday_floats};
}

static uint64_t select_elements(const Watched *watched, unsigned size, bool *selected,
                                uint64_t count)
{
    uint64_t total = 0;
    for (uint64_t i = 0; i < count; i++) {
        selected[i] = watched->before ? memcmp(watched->before + i * size,
                                               watched->region->bytes + i * size, size) != 0
                                      : memchr(watched->stored + i * size, true, size) != NULL;
        total += selected[i];
    }
    return total;
}

static bool render_region(const Watched *watched, Text *out)
{
    const Region *region = watched->region;
    bool hashed = region->size > LARGEST_COPIED_BYTES;
    if (hashed ? watched->hash == hash_bytes(region->bytes, region->size)
               : !watched->before && !watched->stored)
        return false;
    ScalarType type = scalar_fitting(region->type, region->size);
    uint64_t count = region->size / scalar_size(type);
    bool *selected = hashed ? NULL : HEAP_NEW(bool, count);
    uint64_t total =
        selected ? select_elements(watched, scalar_size(type), selected, count) : count;
    if (total) {
        FoldStyle style = !region->type && type == SCALAR_U32
                              ? guess_style(region->bytes, selected, count)
                              : (FoldStyle){.type = type};
        style.max_pieces = MEMORY_PIECES;
        style.separator = "\n  ";
        text_printf(out, "%s%s%s: ", terminal_style(stdout, STYLE_BOLD), region->name,
                    terminal_style(stdout, STYLE_PLAIN));
        text_printf(out, "%" PRIu64 " element%s %s, %s %s\n  ", total, plural(total),
                    hashed            ? "in all, some changed"
                    : watched->before ? "changed"
                                      : "written",
                    region->type ? "of" : "shown as", scalar_name(style.type));
        if (selected)
            fold_selected(region->bytes, selected, count, style, out);
        else
            fold_array(region->bytes, count, style, out);
        text_add_char(out, '\n');
    }
    free(selected);
    return total != 0;
}

static void render_register(const Setup *setup, const Registers *registers, unsigned code,
                            Text *out)
{
    Arena arena = {0};
    Probe probe = probe_of_registers((RegRange){.first = (uint16_t)code, .count = 1});
    const uint8_t *bytes = probe_bytes(&probe, NULL, registers, &arena);
    Text name = {0};
    isa_print_register(&setup->target, code, 1, &name);
    text_printf(out, "  %-7s ", name.data);
    if (probe_is_vector(&probe)) {
        bool lanes[WAVE_LANES] = {0};
        FOR_EACH_BIT(lane, registers->lanes)
            lanes[lane] = true;
        FoldStyle style = guess_style(bytes, lanes, WAVE_LANES);
        style.max_pieces = REGISTER_PIECES;
        fold_selected(bytes, lanes, WAVE_LANES, style, out);
        text_add(out, style.type == SCALAR_F32 ? "  (as f32)\n" : "\n");
    } else {
        uint64_t bits = scalar_load(SCALAR_U32, bytes);
        FoldStyle style = guess_style(bytes, NULL, 1);
        text_printf(out, "0x%08" PRIx64 "%s", bits, style.hex ? "" : "  ");
        if (!style.hex)
            scalar_print(style.type, bits, out);
        text_add_char(out, '\n');
    }
    text_free(&name);
    arena_free(&arena);
}

void changes_render(const Changes *changes, const SimResult *result, Text *out)
{
    bool any = false;
    FOR_EACH(watched, &changes->regions)
        any |= watched->region && render_region(watched, out);
    if (!any)
        text_add(out, changes->listening ? "no memory was written\n" : "no memory changed\n");
    const char *heading =
        result->waves > 1 ? "registers written, in the first wave:\n" : "registers written:\n";
    for (unsigned code = 0; code < REG_CODE_COUNT; code++) {
        if (!result->registers.written[code])
            continue;
        text_add(out, heading);
        heading = "";
        render_register(changes->setup, &result->registers, code, out);
    }
}

void changes_free(Changes *changes)
{
    arena_free(&changes->arena);
}
