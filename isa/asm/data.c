/* Directives that add data or padding. */
#include "core/file.h"
#include "core/limits.h"
#include "isa/asm/assembler.h"
#include "isa/inst.h"

#include <inttypes.h>
#include <string.h>

bool fits_in_bytes(int64_t number, unsigned size)
{
    return (uint64_t)number <= low_bits(8 * size) ||
           number == sign_extend_bytes((uint64_t)number, size);
}

static bool emit_patched(Assembler *as, Cursor *cursor, Patch patch, const char *at)
{
    const Section *section = current_section(as);
    if (section->type == SHT_NOBITS)
        return cursor_fail(cursor, at, "section %s can hold only zeros", section->name);
    if (!asm_may_defer(as))
        return cursor_fail(cursor, at, TOO_MANY_DEFERRED);
    patch.section = as->section.current;
    patch.offset = section->size;
    patch.loc = asm_loc(as, at);
    if (!asm_emit_repeated(as, cursor, "", 1, patch.size))
        return false;
    VEC_PUSH(&as->patches, patch);
    return true;
}

bool asm_emit_value(Assembler *as, Cursor *cursor, Value value, unsigned size, const char *at)
{
    if (!value_is_constant(&value))
        return emit_patched(as, cursor, (Patch){.kind = PATCH_DATA, .size = size, .value = value},
                            at);
    if (!fits_in_bytes(value.number, size))
        return cursor_fail(cursor, at, "%" PRId64 " does not fit in %u byte%s", value.number, size,
                           plural(size));
    uint8_t bytes[8];
    store_le(bytes, size, (uint64_t)value.number);
    return asm_emit_bytes(as, cursor, bytes, size);
}

static bool for_each_item(Assembler *as, Cursor *cursor, int variant,
                          bool (*emit)(Assembler *, Cursor *, int))
{
    if (!cursor_peek(cursor))
        return true;
    do {
        cursor_peek(cursor);
        if (!emit(as, cursor, variant))
            return false;
    } while (cursor_accept(cursor, ','));
    return true;
}

static bool emit_integer(Assembler *as, Cursor *cursor, int size)
{
    const char *at = cursor->at;
    Value value;
    return asm_parse_value(as, cursor, false, &value) &&
           asm_emit_value(as, cursor, value, (unsigned)size, at);
}

static bool emit_float(Assembler *as, Cursor *cursor, int size)
{
    char *end;
    float single = strtof(cursor->at, &end);
    double wide = strtod(cursor->at, &end);
    if (end == cursor->at)
        return cursor_fail(cursor, cursor->at, "expected a floating-point number");
    cursor->at = end;
    return asm_emit_bytes(as, cursor, size == sizeof single ? (void *)&single : &wide,
                          (size_t)size);
}

static bool emit_string(Assembler *as, Cursor *cursor, int terminated)
{
    Text text = {0};
    bool ok = asm_take_string(cursor, &text) &&
              asm_emit_bytes(as, cursor, text_string(&text), text.length + (terminated ? 1 : 0));
    text_free(&text);
    return ok;
}

/* One whose value comes later is padded to a fixed size. */
static bool emit_leb(Assembler *as, Cursor *cursor, int kind)
{
    const char *at = cursor->at;
    Patch patch = {.kind = (PatchKind)kind, .size = PADDED_LEB_BYTES};
    if (!asm_parse_value(as, cursor, false, &patch.value))
        return false;
    value_refresh(as, &patch.value);
    if (!value_is_constant(&patch.value))
        return emit_patched(as, cursor, patch, at);
    Text bytes = {0};
    text_add_leb128(&bytes, (uint64_t)patch.value.number, kind == PATCH_SLEB);
    bool ok = asm_emit_bytes(as, cursor, bytes.data, bytes.length);
    text_free(&bytes);
    return ok;
}

static bool handle_integers(Assembler *as, Cursor *cursor, int size)
{
    return for_each_item(as, cursor, size, emit_integer);
}

static bool handle_floats(Assembler *as, Cursor *cursor, int size)
{
    return for_each_item(as, cursor, size, emit_float);
}

static bool handle_strings(Assembler *as, Cursor *cursor, int terminated)
{
    return for_each_item(as, cursor, terminated, emit_string);
}

static bool handle_lebs(Assembler *as, Cursor *cursor, int kind)
{
    return for_each_item(as, cursor, kind, emit_leb);
}

static bool take_optional(Assembler *as, Cursor *cursor, int64_t *number)
{
    return !cursor_accept(cursor, ',') || cursor_peek(cursor) == ',' ||
           asm_parse_constant(as, cursor, number);
}

/* .zero COUNT[, BYTE] and .fill COUNT[, SIZE[, VALUE]] */
static bool handle_fill(Assembler *as, Cursor *cursor, int has_size)
{
    uint64_t count, size = 1;
    int64_t value = 0;
    if (!asm_parse_bounded(as, cursor, "the count", LIMIT_IMAGE_BYTES, &count) ||
        (has_size && cursor_accept(cursor, ',') &&
         !asm_parse_bounded(as, cursor, "the size", 8, &size)) ||
        !take_optional(as, cursor, &value))
        return false;
    uint8_t bytes[8];
    store_le(bytes, sizeof bytes, (uint32_t)value);
    return asm_emit_repeated(as, cursor, bytes, size, count);
}

/* False unless the place is a number, or a label of the current section plus one. */
static bool offset_in_section(Assembler *as, Value place, uint64_t *offset)
{
    value_refresh(as, &place);
    *offset = (uint64_t)place.number + (place.base ? place.base->entry.value : 0);
    return !place.pending && !place.minus && !place.specifier &&
           (!place.base || place.base->entry.section == as->section.current);
}

bool advance_to(Assembler *as, Cursor *cursor, Value place, uint8_t fill, const char *at)
{
    uint64_t offset, size = current_section(as)->size;
    if (!offset_in_section(as, place, &offset) || (int64_t)offset < (int64_t)size)
        return cursor_fail(cursor, at, "expected a place further on in this section");
    return asm_emit_repeated(as, cursor, &fill, 1, offset - size);
}

static bool handle_org(Assembler *as, Cursor *cursor, int variant UNUSED)
{
    cursor_peek(cursor);
    const char *at = cursor->at;
    Value place;
    int64_t fill = 0;
    return asm_parse_value(as, cursor, false, &place) && take_optional(as, cursor, &fill) &&
           advance_to(as, cursor, place, (uint8_t)fill, at);
}

bool asm_parse_alignment(Assembler *as, Cursor *cursor, bool as_power, uint64_t *alignment)
{
    cursor_peek(cursor);
    const char *at = cursor->at;
    unsigned most = as_power ? (unsigned)__builtin_ctz(LIMIT_ALIGNMENT) : LIMIT_ALIGNMENT;
    if (!asm_parse_bounded(as, cursor, "the alignment", most, alignment))
        return false;
    *alignment = as_power ? UINT64_C(1) << *alignment : MAX_OF(*alignment, 1);
    return !(*alignment & (*alignment - 1)) ||
           cursor_fail(cursor, at, "the alignment must be a power of two");
}

/* The low bits of the variant are the size of the fill value. */
enum { ALIGN_BY_POWER = 8 };

static bool handle_align(Assembler *as, Cursor *cursor, int variant)
{
    const int64_t no_fill = INT64_MIN;
    uint64_t alignment;
    int64_t fill = no_fill, most = INT64_MAX;
    if (!asm_parse_alignment(as, cursor, variant & ALIGN_BY_POWER, &alignment) ||
        !take_optional(as, cursor, &fill) || !take_optional(as, cursor, &most))
        return false;
    Section *section = current_section(as);
    section->alignment = MAX_OF(section->alignment, alignment);
    uint64_t gap = align_up(section->size, alignment) - section->size;
    if ((int64_t)gap > most)
        return true;
    uint8_t bytes[MAX_INST_BYTES] = {0};
    unsigned size = (unsigned)variant & ~(unsigned)ALIGN_BY_POWER;
    if (fill != no_fill) {
        store_le(bytes, size, (uint64_t)fill);
    } else if (section_is_code(section)) {
        size = encode_nop(as, bytes);
    }
    return asm_emit_repeated(as, cursor, "", 1, gap % size) &&
           asm_emit_repeated(as, cursor, bytes, size, gap / size);
}

/* PLACE, TYPE, SYMBOL: a relocation of bytes that are already there. */
static bool handle_reloc(Assembler *as, Cursor *cursor, int variant UNUSED)
{
    cursor_peek(cursor);
    const char *at = cursor->at;
    Value place;
    if (!asm_parse_value(as, cursor, false, &place) || !cursor_expect(cursor, ','))
        return false;
    Lexeme name = cursor_word(cursor);
    RelocationType type = RELOC_NONE;
    while (type < RELOC_COUNT &&
           !(relocation_rows[type].name && word_is(name, relocation_rows[type].name)))
        type++;
    if (type == RELOC_COUNT)
        return cursor_fail(cursor, name.text, "expected a relocation such as R_AMDGPU_REL32_LO");
    Patch patch = {.kind = PATCH_DATA,
                   .section = as->section.current,
                   .size = relocation_rows[type].bytes,
                   .loc = asm_loc(as, at),
                   .forced = type};
    uint64_t length = current_section(as)->bytes.length;
    if (!offset_in_section(as, place, &patch.offset) || patch.offset > length ||
        patch.size > length - patch.offset)
        return cursor_fail(cursor, at, "expected a place earlier in this section");
    if (!cursor_expect(cursor, ',') || !asm_parse_value(as, cursor, false, &patch.value))
        return false;
    if (type != RELOC_NONE)
        VEC_PUSH(&as->patches, patch);
    return true;
}

/* "FILE"[, SKIP[, COUNT]] */
static bool handle_incbin(Assembler *as, Cursor *cursor, int variant UNUSED)
{
    const char *path = input_find_file(as, cursor);
    int64_t skip = 0, count = INT64_MAX;
    if (!path || !take_optional(as, cursor, &skip) || !take_optional(as, cursor, &count))
        return false;
    Text bytes = {0};
    bool ok = file_read(path, LIMIT_OBJECT_FILE_BYTES, &bytes, as->diag) ||
              cursor_fail(cursor, as->line.text, "cannot include '%s'", path);
    if (ok && ((uint64_t)skip > bytes.length || count < 0))
        ok = cursor_fail(cursor, as->line.text, "'%s' has only %zu bytes", path, bytes.length);
    as->expanded_bytes += bytes.length / 8;
    ok = ok && asm_emit_bytes(as, cursor, text_string(&bytes) + skip,
                              MIN_OF((uint64_t)count, bytes.length - (uint64_t)skip));
    text_free(&bytes);
    return ok;
}

const Directive data_directives[] = {
    {".byte", handle_integers, 1},
    {".short", handle_integers, 2},
    {".hword", handle_integers, 2},
    {".value", handle_integers, 2},
    {".2byte", handle_integers, 2},
    {".long", handle_integers, 4},
    {".int", handle_integers, 4},
    {".4byte", handle_integers, 4},
    {".quad", handle_integers, 8},
    {".8byte", handle_integers, 8},
    {".dc.b", handle_integers, 1},
    {".dc.w", handle_integers, 2},
    {".dc.l", handle_integers, 4},
    {".dc.a", handle_integers, 8},
    {".dc.s", handle_floats, 4},
    {".dc.d", handle_floats, 8},
    {".float", handle_floats, 4},
    {".single", handle_floats, 4},
    {".double", handle_floats, 8},
    {".ascii", handle_strings, false},
    {".asciz", handle_strings, true},
    {".string", handle_strings, true},
    {".uleb128", handle_lebs, PATCH_ULEB},
    {".sleb128", handle_lebs, PATCH_SLEB},
    {".zero", handle_fill, false},
    {".space", handle_fill, false},
    {".skip", handle_fill, false},
    {".fill", handle_fill, true},
    {".org", handle_org, 0},
    {".align", handle_align, 1},
    {".align32", handle_align, 4},
    {".balign", handle_align, 1},
    {".balignw", handle_align, 2},
    {".balignl", handle_align, 4},
    {".p2align", handle_align, ALIGN_BY_POWER | 1},
    {".p2alignw", handle_align, ALIGN_BY_POWER | 2},
    {".p2alignl", handle_align, ALIGN_BY_POWER | 4},
    {".reloc", handle_reloc, 0},
    {".incbin", handle_incbin, 0},
    {0},
};
