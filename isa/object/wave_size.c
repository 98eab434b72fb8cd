#include "isa/object/wave_size.h"

#include "core/map.h"
#include "isa/effects.h"
#include "isa/object/descriptor.h"

#include <string.h>

bool target_choose_wave(Target *target, unsigned lanes, Diag *diag)
{
    if (!lanes)
        return true;
    if (!target_has_wave(target, lanes))
        return diag_error(diag, NO_LOC, "%s has no waves of %u lanes; they need %s or later",
                          target->name, lanes, target_first_with(FEATURE_WAVE32)->name);
    *target = target_with_wave(target, lanes);
    return true;
}

static int compare_places(const void *left, const void *right)
{
    const CodeSpan *a = left, *b = right;
    if (a->section != b->section)
        return a->section < b->section ? -1 : 1;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

CodeSpan *object_wave_span(const Object *object, uint32_t section, uint64_t offset)
{
    CodeSpan place = {.section = section, .offset = offset};
    size_t low = 0, high = object->waves.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (compare_places(&object->waves.items[middle], &place) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low && object->waves.items[low - 1].section == section ? &object->waves.items[low - 1]
                                                                  : NULL;
}

const Target *object_wave_target(const Object *object, unsigned lanes)
{
    return object->other_wave.name && lanes != target_wave_lanes(&object->target)
               ? &object->other_wave
               : &object->target;
}

const Target *object_target_at(const Object *object, uint32_t section, uint64_t offset)
{
    const CodeSpan *span = object_wave_span(object, section, offset);
    return span ? object_wave_target(object, span->lanes) : &object->target;
}

static void start_span(Object *object, uint32_t section, uint64_t offset)
{
    if (section < object->sections.count && section_is_code(&object->sections.items[section]))
        VEC_PUSH_IN(&object->arena, &object->waves,
                    (CodeSpan){.section = section, .offset = offset});
}

/* A kernel's label need not be typed as a function, so each descriptor starts a span too. */
static void divide_code(Object *object, const CodeSpan *clues, size_t count)
{
    for (uint32_t section = 0; section < object->sections.count; section++)
        start_span(object, section, 0);
    FOR_EACH(symbol, &object->symbols)
        if (symbol->type == STT_FUNC || symbol->type == STT_AMDGPU_HSA_KERNEL)
            start_span(object, symbol->section, symbol->value);
    for (size_t i = 0; i < count; i++)
        if (clues[i].basis != WAVE_FROM_SYNTAX)
            start_span(object, clues[i].section, clues[i].offset);
    if (!object->waves.count)
        return;
    CodeSpan *spans = object->waves.items;
    qsort(spans, object->waves.count, sizeof *spans, compare_places);
    size_t kept = 1;
    for (size_t i = 1; i < object->waves.count; i++)
        if (compare_places(&spans[i], &spans[kept - 1]))
            spans[kept++] = spans[i];
    object->waves.count = kept;
}

typedef struct {
    bool low_half, high_half; /* of EXEC, which a scalar instruction uses */
} ExecUse;

static void note_exec(ExecUse *use, const RegRange *ranges, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        use->low_half |= ranges_overlap(ranges[i], (RegRange){.first = REG_EXEC, .count = 1});
        use->high_half |= ranges_overlap(ranges[i], (RegRange){.first = REG_EXEC_HI, .count = 1});
    }
}

/* Code for 32 lanes has no use for exec_hi, and only it may hold some instructions. Else 0. */
static unsigned lanes_of_code(const Object *object, const CodeSpan *span)
{
    const Section *section = &object->sections.items[span->section];
    const CodeSpan *next = span == &VEC_LAST(&object->waves) ? NULL : span + 1;
    uint64_t end = MIN_OF(next && next->section == span->section ? next->offset : UINT64_MAX,
                          section->bytes.length);
    Target narrow = target_with_wave(&object->target, 32);
    Target wide = target_with_wave(&object->target, 64);
    ExecUse use = {0};
    for (uint64_t at = span->offset; at < end;) {
        const uint8_t *bytes = (const uint8_t *)section->bytes.data + at;
        Inst inst;
        if (!isa_decode(&narrow, bytes, end - at, &inst)) {
            at += sizeof(uint32_t);
            continue;
        }
        if (isa_unit(&inst) == UNIT_VALU && !isa_decode(&wide, bytes, end - at, &(Inst){0}))
            return 32;
        if (isa_unit(&inst) == UNIT_SALU) {
            Effects effects;
            isa_effects(&narrow, &inst, &effects);
            note_exec(&use, effects.reads, effects.read_count);
            note_exec(&use, effects.writes, effects.write_count);
        }
        at += inst.size;
    }
    return use.high_half ? 64 : use.low_half ? 32 : 0;
}

static void weigh(CodeSpan *span, unsigned lanes, WaveBasis basis)
{
    if (span && lanes && basis > span->basis) {
        span->lanes = (uint8_t)lanes;
        span->basis = basis;
    }
}

void object_settle_waves(Object *object, const CodeSpan *clues, size_t count, unsigned asked)
{
    if (!target_has(&object->target, FEATURE_WAVE32))
        return;
    divide_code(object, clues, count);
    for (size_t i = 0; i < count; i++)
        weigh(object_wave_span(object, clues[i].section, clues[i].offset), clues[i].lanes,
              clues[i].basis);
    unsigned seen = 0;
    FOR_EACH(span, &object->waves) {
        weigh(span, asked, WAVE_ASKED);
        if (span->basis == WAVE_GUESSED)
            weigh(span, lanes_of_code(object, span), WAVE_FROM_CODE);
        seen |= span->lanes;
    }
    unsigned usual = seen == 32 || seen == 64 ? seen : target_wave_lanes(&object->target);
    FOR_EACH(span, &object->waves)
        span->lanes = span->lanes ? span->lanes : (uint8_t)usual;
    object->target = target_with_wave(&object->target, usual);
    object->other_wave = target_with_wave(&object->target, other_wave_size(usual));
}

/* The kernel that a symbol describes, or NULL. */
static const ObjectSymbol *described_kernel(const ObjectSymbol *symbol, const NameMap *symbols)
{
    if (symbol->type == STT_AMDGPU_HSA_KERNEL)
        return symbol;
    return ends_with(symbol->name, ".kd")
               ? name_map_get(symbols, symbol->name, strlen(symbol->name) - strlen(".kd"))
               : NULL;
}

bool object_find_waves(Object *object, unsigned asked, Diag *diag)
{
    if (!target_choose_wave(&object->target, asked, diag))
        return false;
    if (!target_has(&object->target, FEATURE_WAVE32))
        return true;
    NameMap symbols = {0};
    VEC(CodeSpan) clues = {0};
    FOR_EACH(symbol, &object->symbols)
        if (symbol_is_in_section(symbol))
            name_map_put(&symbols, symbol->name, strlen(symbol->name), symbol);
    FOR_EACH(symbol, &object->symbols) {
        const ObjectSymbol *kernel = described_kernel(symbol, &symbols);
        const uint8_t *bytes = kernel ? object_symbol_bytes(object, symbol, KD_BYTES) : NULL;
        if (bytes)
            VEC_PUSH(&clues, (CodeSpan){kernel->section, kernel->value,
                                        (uint8_t)descriptor_wave_lanes(&object->target, bytes),
                                        WAVE_STATED});
    }
    object_settle_waves(object, clues.items, clues.count, asked);
    VEC_FREE(&clues);
    name_map_free(&symbols);
    return true;
}
