/* Values that were not known in time: each ends as bytes, as a relocation, or as an error. */
#include "isa/asm/assembler.h"

#include <inttypes.h>
#include <string.h>

enum { FAULTY_BRANCH = 0x3f };

static void write_patch(Assembler *as, const Patch *patch, uint64_t value)
{
    store_le(as->object->sections.items[patch->section].bytes.data + patch->offset, patch->size,
             value);
}

static bool add_relocation(Assembler *as, const Patch *patch, RelocationType type, uint64_t addend)
{
    if (relocation_rows[type].bytes != patch->size)
        return diag_error(as->diag, patch->loc, "this address needs %u bytes, not %u",
                          relocation_rows[type].bytes, patch->size);
    Relocation relocation = {patch->offset, type, symbol_index(as, patch->value.base),
                             (int64_t)addend};
    VEC_PUSH(&as->object->sections.items[patch->section].relocations, relocation);
    return true;
}

static bool report_undefined(Assembler *as, const Patch *patch, const AsmSymbol *symbol)
{
    enum { MOST_SUGGESTIONS = 100 };
    const char *name = symbol->entry.name;
    if (starts_with(name, ".L") && strchr(name, NUMBERED_LABEL_MARK))
        return diag_error(as->diag, patch->loc, "no label '%.*s:' comes after this",
                          (int)strspn(name + 2, "0123456789"), name + 2);
    Suggestion suggestion = {.typed = name};
    if (as->diag->errors < MOST_SUGGESTIONS)
        FOR_EACH(other, &as->symbol_list)
            if ((*other)->state != STATE_UNDEFINED && *(*other)->entry.name)
                suggestion_offer(&suggestion, (*other)->entry.name);
    if (suggestion.best)
        return diag_error(as->diag, patch->loc, "'%s' is not defined; did you mean '%s'?", name,
                          suggestion.best);
    if (patch->kind == PATCH_BRANCH || symbol->entry.temporary)
        return diag_error(as->diag, patch->loc, "label '%s' is not defined", name);
    return diag_error(as->diag, patch->loc,
                      "'%s' is neither a register nor a defined symbol; declare it with .extern if "
                      "another file defines it",
                      name);
}

unsigned encode_nop(const Assembler *as, uint8_t bytes[MAX_INST_BYTES])
{
    Inst nop = isa_make(OP_s_nop, FORM_PLAIN);
    isa_complete(&as->object->target, &nop);
    return isa_encode(&as->object->target, &nop, bytes);
}

bool pad_branch(Assembler *as, Cursor *cursor)
{
    const Patch *last = as->patches.count ? &VEC_LAST(&as->patches) : NULL;
    if (!last || last->section != as->section.current ||
        last->offset + sizeof(uint32_t) != current_section(as)->size ||
        !int_map_find(as->padded_branches, as->patches.count))
        return true;
    uint8_t bytes[MAX_INST_BYTES];
    return asm_emit_bytes(as, cursor, bytes, encode_nop(as, bytes));
}

static bool patch_branch(Assembler *as, const Patch *patch)
{
    const Value *value = &patch->value;
    int64_t dwords = value->number;
    if (value->minus || value->specifier)
        return diag_error(as->diag, patch->loc, "a branch needs a label");
    if (value->base && value->base->entry.section != patch->section)
        return add_relocation(as, patch, RELOC_REL16, (uint64_t)value->number);
    if (value->base) {
        int64_t bytes =
            (int64_t)(value->base->entry.value + (uint64_t)value->number - patch->offset - 4);
        if (bytes % 4)
            return diag_error(as->diag, patch->loc,
                              "the branch's target is not aligned to 4 bytes");
        dwords = bytes / 4;
        if (dwords == FAULTY_BRANCH && target_has(&as->object->target, FEATURE_OFFSET_3F_BUG))
            int_map_at(as->padded_branches, (uint64_t)(patch - as->patches.items) + 1);
    }
    if (value->base ? dwords != (int16_t)dwords : !fits_in_bytes(dwords, 2))
        return diag_error(as->diag, patch->loc,
                          "the branch goes %" PRId64 " dwords, past the reach of 32767", dwords);
    write_patch(as, patch, (uint64_t)dwords);
    return true;
}

static bool patch_leb(Assembler *as, const Patch *patch)
{
    int64_t number;
    if (!value_settle_constant(as, patch->value, patch->loc, &number))
        return false;
    if (patch->kind == PATCH_ULEB ? number != (uint32_t)number : number != (int32_t)number)
        return diag_error(as->diag, patch->loc,
                          "a LEB128 that is defined later must fit in 32 bits");
    uint64_t bytes = 0;
    for (unsigned i = 0; i < PADDED_LEB_BYTES; i++)
        bytes |= ((uint64_t)(number >> 7 * i & 0x7f) | (i + 1 < PADDED_LEB_BYTES ? 0x80 : 0))
                 << 8 * i;
    write_patch(as, patch, bytes);
    return true;
}

static bool is_scratch_symbol(const AsmSymbol *symbol)
{
    return starts_with(symbol->entry.name, "SCRATCH_RSRC_DWORD");
}

/* As in LLVM, a literal that names an address without a specifier holds its distance. */
static bool patch_address(Assembler *as, const Patch *patch)
{
    const Value *value = &patch->value;
    const AsmSymbol *base = value->base;
    uint64_t addend = (uint64_t)value->number;
    RelocationType relative = patch->size == 8 ? RELOC_REL64 : RELOC_REL32;
    if (value->minus) {
        if (!base || value->minus->entry.section != patch->section ||
            (value->specifier && !relocation_rows[value->specifier].relative))
            return diag_error(as->diag, patch->loc,
                              "only a label of this section can be subtracted");
        return add_relocation(as, patch, value->specifier ? value->specifier : relative,
                              addend + patch->offset - value->minus->entry.value);
    }
    if (value->specifier)
        return add_relocation(as, patch, value->specifier, addend);
    if (patch->kind == PATCH_DATA)
        return add_relocation(as, patch, patch->size == 8 ? RELOC_ABS64 : RELOC_ABS32, addend);
    if (is_scratch_symbol(base))
        return add_relocation(as, patch, RELOC_ABS32_LO, addend);
    if (base->entry.section != patch->section || base->entry.binding != STB_LOCAL)
        return add_relocation(as, patch, relative, addend);
    write_patch(as, patch, base->entry.value + addend - patch->offset);
    return true;
}

/* Compilers leave external symbols undeclared, but in an operand a bare one is mostly a slip. */
static bool may_be_external(const Patch *patch, const AsmSymbol *symbol)
{
    if (symbol->entry.temporary || symbol == patch->value.minus)
        return false;
    return symbol->declared || patch->kind == PATCH_DATA || patch->value.specifier ||
           is_scratch_symbol(symbol);
}

static bool apply_patch(Assembler *as, Patch *patch)
{
    Value *value = &patch->value;
    if (patch->kind == PATCH_ULEB || patch->kind == PATCH_SLEB)
        return patch_leb(as, patch);
    if (!value_settle(as, value))
        return false;
    const AsmSymbol *symbols[] = {value->base, value->minus};
    for (size_t i = 0; i < COUNT_OF(symbols); i++)
        if (symbols[i] && symbols[i]->state == STATE_UNDEFINED &&
            !may_be_external(patch, symbols[i]))
            return report_undefined(as, patch, symbols[i]);
    if (patch->forced)
        return value->base && !value->minus
                   ? add_relocation(as, patch, patch->forced, (uint64_t)value->number)
                   : diag_error(as->diag, patch->loc, "a relocation needs a symbol");
    if (patch->kind == PATCH_BRANCH)
        return patch_branch(as, patch);
    if (!value_is_constant(value))
        return patch_address(as, patch);
    if (!fits_in_bytes(value->number, patch->size))
        return diag_error(as->diag, patch->loc, "%" PRId64 " does not fit in %u byte%s",
                          value->number, patch->size, plural(patch->size));
    write_patch(as, patch, (uint64_t)value->number);
    return true;
}

void finish_patches(Assembler *as)
{
    enum { MOST_ERRORS = 10000 };
    size_t errors = 0;
    FOR_EACH(patch, &as->patches)
        if (!apply_patch(as, patch) && (++errors == MOST_ERRORS || diag_is_full(as->diag)))
            break;
}
