/* The blocks that describe a kernel: .amdhsa_kernel, and the older .amd_kernel_code_t. */
#include "isa/asm/kernel.h"

#include "isa/asm/operators.h"

#include <string.h>

const NamedField count_fields[COUNTS] = {
    {"next_free_vgpr", .bits.width = 32},
    {"next_free_sgpr", .bits.width = 32},
    {"reserve_vcc", .bits.width = 1, .initial = 1},
    {"reserve_flat_scratch", .bits.width = 1, .initial = 1, .needs = FEATURE_FLAT,
     .lacks = FEATURE_ARCHITECTED_SCRATCH},
    {"reserve_xnack_mask", .bits.width = 1, .needs = FEATURE_XNACK_MASK_SGPRS},
    {"reserve_xnack_mask", .bits.width = 1, .needs = FEATURE_ALL_SGPRS},
    {"accum_offset", .bits.width = 32, .needs = FEATURE_UNIFIED_VGPRS},
};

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

const Assignment *find_assignment(const KernelBlock *block, const char *name)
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

const Directive kernel_directives[] = {
    {".amdhsa_kernel", handle_amdhsa_kernel, 0},
    {".amd_kernel_code_t", handle_kernel_code, 0},
    {".amdgpu_hsa_kernel", handle_hsa_kernel, 0},
    {0},
};
