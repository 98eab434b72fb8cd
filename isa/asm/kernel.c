/* The blocks that describe a kernel: .amdhsa_kernel, and the older .amd_kernel_code_t. */
#include "isa/asm/assembler.h"
#include "isa/asm/operators.h"
#include "isa/object/descriptor.h"
#include "isa/object/wave_size.h"

#include <inttypes.h>
#include <string.h>

/* The directives from which the descriptor's register counts are worked out. */
enum {
    NEXT_FREE_VGPR,
    NEXT_FREE_SGPR,
    RESERVE_VCC,
    RESERVE_FLAT_SCRATCH,
    RESERVE_XNACK,
    RESERVE_XNACK_APART, /* where it takes no SGPRs */
    ACCUM_OFFSET,
    COUNTS
};
enum { MAX_USER_SGPRS = 16 };

static const NamedField count_fields[COUNTS] = {
    {"next_free_vgpr", .bits.width = 32},
    {"next_free_sgpr", .bits.width = 32},
    {"reserve_vcc", .bits.width = 1, .initial = 1},
    {"reserve_flat_scratch", .bits.width = 1, .initial = 1, .needs = FEATURE_FLAT,
     .lacks = FEATURE_ARCHITECTED_SCRATCH},
    {"reserve_xnack_mask", .bits.width = 1, .needs = FEATURE_XNACK_MASK_SGPRS},
    {"reserve_xnack_mask", .bits.width = 1, .needs = FEATURE_ALL_SGPRS},
    {"accum_offset", .bits.width = 32, .needs = FEATURE_UNIFIED_VGPRS},
};

typedef struct {
    const NamedField *field;
    Value value;
    Loc loc;
} Assignment;

/* LLVM defines a kernel's register counts after its block, so all fields are set at the end. */
typedef struct KernelBlock {
    bool is_code_header;
    const AsmSymbol *kernel; /* NULL for a header, whose code follows it */
    uint32_t section;
    uint64_t offset;
    Loc loc;
    VEC(Assignment) assignments;
} KernelBlock;

/* The row of that name which the target has, or else the first of that name. */
static const NamedField *find_field(const Target *target, FieldTable table, Suggestion *suggestion)
{
    const char *name = suggestion->typed;
    const NamedField *found = NULL;
    for (const NamedField *field = table.items; field < table.items + table.count; field++)
        if ((string_equal(name, field->name) ||
             (field->alias && string_equal(name, field->alias))) &&
            (!found || target_has_field(target, field)))
            found = field;
    for (size_t i = 0; !found && i < table.count; i++)
        suggestion_offer(suggestion, table.items[i].name);
    return found;
}

static const NamedField *take_field(Assembler *as, Cursor *cursor, const KernelBlock *block)
{
    const char *prefix = block->is_code_header ? "" : ".amdhsa_";
    Lexeme word = cursor_word(cursor);
    const char *name = arena_substring(&as->arena, word.text, word.length);
    if (!*name || !starts_with(name, prefix)) {
        cursor_fail(cursor, word.text, "expected %s",
                    block->is_code_header ? "a field's name or .end_amd_kernel_code_t"
                                          : "an .amdhsa_ directive or .end_amdhsa_kernel");
        return NULL;
    }
    Suggestion suggestion = {.typed = name + strlen(prefix)};
    const Target *target = &as->object->target;
    const NamedField *field = NULL;
    if (!block->is_code_header)
        field = find_field(target, (FieldTable){count_fields, COUNTS}, &suggestion);
    if (!field)
        field = find_field(target, block->is_code_header ? code_fields : kd_fields, &suggestion);
    if (field && target_has_field(target, field))
        return field;
    if (field && field->lacks == FEATURE_ARCHITECTED_SCRATCH && target_meets(target, field->needs))
        cursor_fail(cursor, word.text, "%s has no %s, as its hardware sets up scratch",
                    target->name, name);
    else if (field && target_meets(target, field->needs))
        cursor_fail(cursor, word.text, "%s no longer has %s", target->name, name);
    else if (field && target_first_with(field->needs) > target_by_mach(target->elf_mach))
        cursor_fail(cursor, word.text, "%s needs %s or later", name,
                    target_first_with(field->needs)->family->name);
    else if (!field && suggestion.best)
        cursor_fail(cursor, word.text, "%s has no %s; did you mean %s%s?", target->name, name,
                    prefix, suggestion.best);
    else
        cursor_fail(cursor, word.text, "%s has no %s", target->name, name);
    return NULL;
}

static const Assignment *find_assignment(const KernelBlock *block, const char *name)
{
    FOR_EACH(assignment, &block->assignments)
        if (string_equal(assignment->field->name, name))
            return assignment;
    return NULL;
}

static bool read_assignment(Assembler *as, Cursor *cursor, KernelBlock *block)
{
    cursor_peek(cursor);
    const char *start = cursor->at;
    Assignment assignment = {.field = take_field(as, cursor, block)};
    if (!assignment.field || (block->is_code_header && !cursor_expect(cursor, '=')))
        return false;
    if (!block->is_code_header && find_assignment(block, assignment.field->name))
        return cursor_fail(cursor, start, "this kernel already has .amdhsa_%s",
                           assignment.field->name);
    cursor_peek(cursor);
    assignment.loc = asm_loc(as, cursor->at);
    if (!asm_parse_value(as, cursor, false, &assignment.value) || !asm_expect_end(cursor))
        return false;
    VEC_PUSH_IN(&as->arena, &block->assignments, assignment);
    return true;
}

/* Reads up to the block's end, where it leaves the cursor. NULL after an error. */
static KernelBlock *read_block(Assembler *as, Cursor *cursor, bool is_code_header)
{
    size_t errors = as->diag->errors;
    KernelBlock *block = ARENA_NEW(&as->arena, KernelBlock, 1);
    *block = (KernelBlock){.is_code_header = is_code_header,
                           .section = as->section.current,
                           .offset = current_section(as)->size,
                           .loc = asm_loc(as, NULL)};
    if (current_section(as)->type == SHT_NOBITS)
        cursor_fail(cursor, as->line.text, "this section cannot hold a kernel's descriptor");
    asm_expect_end(cursor);
    asm_report(as, cursor);
    const char *end = is_code_header ? ".end_amd_kernel_code_t" : ".end_amdhsa_kernel";
    while (asm_block_next(as, end, block->loc, cursor))
        if (cursor_peek(cursor) && !read_assignment(as, cursor, block))
            asm_report(as, cursor);
    return as->diag->errors == errors ? block : NULL;
}

static bool define_descriptor_symbol(Assembler *as, Cursor *cursor, AsmSymbol *kernel,
                                     AsmSymbol **symbol)
{
    const char *name = arena_printf(&as->arena, "%s.kd", kernel->entry.name);
    *symbol = symbol_named(as, (Lexeme){name, strlen(name)});
    AsmSymbol *last_label = as->last_label;
    if (!asm_define_label(as, cursor, *symbol, cursor->at))
        return false;
    as->last_label = last_label;
    (*symbol)->entry.type = STT_OBJECT;
    (*symbol)->entry.size = KD_BYTES;
    (*symbol)->entry.binding = kernel->entry.binding;
    (*symbol)->entry.visibility = kernel->entry.visibility;
    /* The descriptor holds a fixed distance to the code, so no other file may replace that. */
    if (kernel->entry.visibility == STV_DEFAULT)
        kernel->entry.visibility = STV_PROTECTED;
    return true;
}

/* LLVM prints a kernel's name here without the quotes that it needs elsewhere. */
static AsmSymbol *take_kernel(Assembler *as, Cursor *cursor)
{
    char first = cursor_peek(cursor);
    return first && first != '"' ? symbol_named(as, asm_take_until(cursor, ""))
                                 : asm_take_symbol(as, cursor);
}

static bool handle_amdhsa_kernel(Assembler *as, Cursor *cursor, int variant UNUSED)
{
    AsmSymbol *kernel = take_kernel(as, cursor), *descriptor = NULL;
    if (kernel)
        define_descriptor_symbol(as, cursor, kernel, &descriptor);
    KernelBlock *block = read_block(as, cursor, false);
    if (!block)
        return false;
    block->kernel = kernel;
    for (unsigned i = NEXT_FREE_VGPR; i <= NEXT_FREE_SGPR; i++)
        if (!find_assignment(block, count_fields[i].name))
            return diag_error(as->diag, block->loc, "this kernel needs .amdhsa_%s",
                              count_fields[i].name);
    if (target_has(&as->object->target, FEATURE_UNIFIED_VGPRS) &&
        !find_assignment(block, "accum_offset"))
        return diag_error(as->diag, block->loc, "this kernel needs .amdhsa_accum_offset");
    Value entry = symbol_value(as, kernel, block->loc);
    const char *error =
        value_apply(as, DO_SUBTRACT, &entry, &(Value){.base = descriptor}, block->loc);
    if (error)
        return diag_error(as->diag, block->loc, "%s", error);
    if (!asm_emit_repeated(as, cursor, "", 1, KD_ENTRY) ||
        !asm_emit_value(as, cursor, entry, 8, NULL) ||
        !asm_emit_repeated(as, cursor, "", 1, KD_BYTES - KD_ENTRY - 8))
        return false;
    as->object->os = as->object->os ? as->object->os : OS_HSA;
    VEC_PUSH(&as->kernel_blocks, block);
    return true;
}

static bool handle_kernel_code(Assembler *as, Cursor *cursor, int variant UNUSED)
{
    KernelBlock *block = read_block(as, cursor, true);
    if (!block || !asm_emit_repeated(as, cursor, "", 1, CODE_BYTES))
        return false;
    ObjectSymbol *label = as->last_label ? &as->last_label->entry : NULL;
    if (label && label->section == block->section && label->value == block->offset)
        label->type = STT_AMDGPU_HSA_KERNEL;
    as->object->os = as->object->os ? as->object->os : OS_HSA;
    as->metadata_version = 2;
    VEC_PUSH(&as->kernel_blocks, block);
    return true;
}

static bool handle_hsa_kernel(Assembler *as, Cursor *cursor, int variant UNUSED)
{
    AsmSymbol *symbol = take_kernel(as, cursor);
    if (!symbol)
        return false;
    symbol->entry.type = STT_AMDGPU_HSA_KERNEL;
    as->next_free[true][false]->value = as->next_free[true][true]->value = (Value){0};
    return true;
}

static bool settle_assignment(Assembler *as, const Assignment *assignment, uint64_t *value)
{
    int64_t number;
    if (!value_settle_constant(as, assignment->value, assignment->loc, &number))
        return false;
    unsigned width = assignment->field->bits.width;
    *value = (uint64_t)number;
    /* call_convention is signed. */
    if (*value <= low_bits(width) || (assignment->field->initial == UINT32_MAX && number == -1))
        return true;
    return diag_error(as->diag, assignment->loc, "%s must be from 0 to %" PRIu64 ", not %" PRId64,
                      assignment->field->name, low_bits(width), number);
}

static bool too_many(Assembler *as, const KernelBlock *block, unsigned which, unsigned most)
{
    return diag_error(as->diag, find_assignment(block, count_fields[which].name)->loc,
                      "a kernel on %s can have at most %u of these registers",
                      as->object->target.name, most);
}

static bool set_accum_offset(Assembler *as, const KernelBlock *block, const uint64_t *counts,
                             uint8_t *bytes)
{
    uint64_t offset = counts[ACCUM_OFFSET];
    uint64_t most =
        MIN_OF(align_up(MAX_OF(counts[NEXT_FREE_VGPR], 1), ACCUM_OFFSET_UNIT), MAX_VGPRS);
    if (!offset || offset % ACCUM_OFFSET_UNIT || offset > most)
        return diag_error(as->diag, find_assignment(block, "accum_offset")->loc,
                          "accum_offset must be a multiple of 4 from 4 to %" PRIu64
                          ", which next_free_vgpr allows; it is %" PRIu64,
                          most, offset);
    field_set(bytes, FIELD_ACCUM_OFFSET, offset / ACCUM_OFFSET_UNIT - 1);
    return true;
}

static bool set_register_counts(Assembler *as, const KernelBlock *block, const uint64_t *counts,
                                uint8_t *bytes)
{
    const Target *target = &as->object->target;
    bool has_bug = target_has(target, FEATURE_SGPR_INIT_BUG);
    unsigned reserved = reserved_sgprs(target, counts[RESERVE_VCC], counts[RESERVE_FLAT_SCRATCH],
                                       counts[RESERVE_XNACK]);
    /* gfx6 has no flat scratch. LLVM counts it by default, but only where there is room. */
    if (!target_has(target, FEATURE_FLAT) &&
        counts[NEXT_FREE_SGPR] + reserved > target_sgprs(target))
        reserved = reserved_sgprs(target, counts[RESERVE_VCC], false, false);
    unsigned most = has_bug ? SGPRS_WITH_INIT_BUG - reserved
                    : target_has(target, FEATURE_RESERVED_SGPRS_APART)
                        ? target_sgprs(target)
                        : target_sgprs(target) - reserved;
    bool unified = target_has(target, FEATURE_UNIFIED_VGPRS);
    unsigned most_vgprs = MAX_VGPRS + (unified ? MAX_AGPRS : 0);
    if (counts[NEXT_FREE_VGPR] > most_vgprs)
        return too_many(as, block, NEXT_FREE_VGPR, most_vgprs);
    if (counts[NEXT_FREE_SGPR] > most && !target_has(target, FEATURE_ALL_SGPRS))
        return too_many(as, block, NEXT_FREE_SGPR, most);
    uint64_t sgprs = has_bug ? SGPRS_WITH_INIT_BUG : counts[NEXT_FREE_SGPR] + reserved;
    Target own = target_with_wave(target, descriptor_wave_lanes(target, bytes));
    field_set(bytes, FIELD_VGPR_BLOCKS,
              divide_up(MAX_OF(counts[NEXT_FREE_VGPR], 1), target_vgpr_granule(&own)) - 1);
    if (!target_has(target, FEATURE_ALL_SGPRS))
        field_set(bytes, FIELD_SGPR_BLOCKS, divide_up(MAX_OF(sgprs, 1), SGPR_BLOCK) - 1);
    return !unified || set_accum_offset(as, block, counts, bytes);
}

static bool check_preload(Assembler *as, const KernelBlock *block, const Descriptor *descriptor,
                          uint64_t kernarg_bytes)
{
    Loc loc = find_assignment(block, "user_sgpr_kernarg_preload_length")->loc;
    unsigned room = MAX_USER_SGPRS - user_sgpr_registers(descriptor->user_sgprs);
    if (descriptor->preload_count > room)
        return diag_error(as->diag, loc, "the other user SGPRs leave room to preload %u", room);
    return !kernarg_bytes ||
           descriptor->preload_offset + descriptor->preload_count <= kernarg_bytes / 4 ||
           diag_error(as->diag, loc, "the preloaded dwords run past .amdhsa_kernarg_size");
}

static bool set_user_sgpr_count(Assembler *as, const KernelBlock *block, uint8_t *bytes)
{
    Descriptor descriptor = descriptor_from_kd(&as->object->target, bytes);
    unsigned implied = user_sgpr_registers(descriptor.user_sgprs) + descriptor.preload_count;
    if (descriptor.preload_count &&
        !check_preload(as, block, &descriptor, load_le(bytes + KD_KERNARG, 4)))
        return false;
    const Assignment *stated = find_assignment(block, "user_sgpr_count");
    if (!stated)
        field_set(bytes, FIELD_USER_SGPR_COUNT, implied);
    return !stated || descriptor.user_sgpr_count >= implied ||
           diag_error(as->diag, stated->loc, "the enabled user SGPRs take %u registers", implied);
}

static bool check_shared_vgprs(Assembler *as, const KernelBlock *block, const uint8_t *bytes)
{
    enum { MOST_BLOCKS = 63 };
    const Assignment *stated = find_assignment(block, "shared_vgpr_count");
    uint64_t shared = stated ? field_get(bytes, FIELD_SHARED_VGPRS) : 0;
    if (shared && field_get(bytes, FIELD_WAVE32))
        return diag_error(as->diag, stated->loc, "only waves of 64 lanes can share VGPRs");
    return !shared || 2 * shared + field_get(bytes, FIELD_VGPR_BLOCKS) <= MOST_BLOCKS ||
           diag_error(as->diag, stated->loc, "with these, the kernel has more than %d VGPRs",
                      MAX_VGPRS);
}

static bool check_header_wave(Assembler *as, const KernelBlock *block, const uint8_t *bytes)
{
    const Target *target = &as->object->target;
    uint64_t wanted = field_get(bytes, FIELD_WAVE32) ? 5 : 6;
    return !target_has(target, FEATURE_WAVE32) ||
           field_get(bytes, FIELD_CODE_WAVE_SIZE) == wanted ||
           diag_error(as->diag, block->loc,
                      "wavefront_size must be 5 with enable_wavefront_size32, and 6 without");
}

/* Where the kernel's code starts, and the wave size that the block states or implies. */
static CodeSpan wave_clue(Assembler *as, const KernelBlock *block)
{
    CodeSpan clue = {.section = block->kernel ? block->kernel->entry.section : block->section,
                     .offset = block->kernel ? block->kernel->entry.value : block->offset,
                     .lanes = (uint8_t)asm_default_lanes(as),
                     .basis = WAVE_ASKED};
    FOR_EACH(assignment, &block->assignments) {
        const char *name = assignment->field->name;
        bool is_flag = ends_with(name, "wavefront_size32");
        Value value = assignment->value;
        if (value.pending)
            value_refresh(as, &value);
        if ((is_flag || string_equal(name, "wavefront_size")) && value_is_constant(&value)) {
            clue.lanes = (is_flag ? value.number : value.number == 5) ? 32 : 64;
            clue.basis = WAVE_STATED;
        }
    }
    return clue;
}

void find_kernel_waves(Assembler *as)
{
    FOR_EACH(block, &as->kernel_blocks)
        asm_add_wave_clue(as, wave_clue(as, *block), (*block)->loc);
}

static bool finish_block(Assembler *as, const KernelBlock *block)
{
    CodeSpan code = wave_clue(as, block);
    const Target *target = object_target_at(as->object, code.section, code.offset);
    uint8_t *bytes =
        (uint8_t *)as->object->sections.items[block->section].bytes.data + block->offset;
    descriptor_set_defaults(target, block->is_code_header, bytes);
    uint64_t counts[COUNTS];
    for (size_t i = 0; i < COUNTS; i++)
        counts[i] = count_fields[i].initial;
    counts[RESERVE_XNACK] = reserves_xnack_mask(target);
    FOR_EACH(assignment, &block->assignments) {
        uint64_t value;
        if (!settle_assignment(as, assignment, &value))
            return false;
        size_t count = 0;
        while (count < COUNTS && assignment->field != &count_fields[count])
            count++;
        if (count < COUNTS)
            counts[count] = value;
        else
            field_set(bytes, assignment->field->bits, value);
    }
    if (block->is_code_header)
        return check_header_wave(as, block, bytes);
    return set_register_counts(as, block, counts, bytes) && set_user_sgpr_count(as, block, bytes) &&
           check_shared_vgprs(as, block, bytes);
}

void finish_kernel_blocks(Assembler *as)
{
    FOR_EACH(block, &as->kernel_blocks)
        finish_block(as, *block);
}

const Directive kernel_directives[] = {
    {".amdhsa_kernel", handle_amdhsa_kernel, 0},
    {".amd_kernel_code_t", handle_kernel_code, 0},
    {".amdgpu_hsa_kernel", handle_hsa_kernel, 0},
    {0},
};
