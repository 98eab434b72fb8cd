/* The named modifiers of memory instructions that are more than a flag or a number. */
#include "isa/syntax/memory.h"

/* Those that scalar memory has too. */
static Places rdna_cache_places(const Target *target)
{
    return (target_has(target, FEATURE_DLC) ? DLC_BIT : 0) |
           (target_has(target, FEATURE_TH_SCOPE) ? TH_SCOPE : 0);
}

static Places vector_memory_places(const Target *target, const Inst *inst)
{
    const InstRow *row = isa_row(inst);
    bool has_scopes =
        target_has(target, FEATURE_SCOPE_BITS) || target_has(target, FEATURE_TH_SCOPE);
    Places cache = (target_has(target, FEATURE_SCOPE_BITS) ? SCOPE_BITS : 0) |
                   (has_scopes ? 0 : GLC_SLC) | rdna_cache_places(target);
    if (inst->op == OP_buffer_store_lds_dword)
        return LDS_STORE | cache;
    if (row->method == METHOD_CACHE_CONTROL)
        return has_scopes ? cache : 0;
    bool takes_lds =
        row->format == FORMAT_MUBUF || (format_is_in(row->format, IN(GLOBAL) | IN(SCRATCH)) &&
                                        !target_has(target, FEATURE_LDS_LOAD_OPCODES));
    Places image = target_has(target, FEATURE_IMAGE_A16) ? IMAGE_A16 : IMAGE_R128;
    return 1u << row->format | cache | (takes_lds ? TAKES_LDS : 0) |
           (row->format == FORMAT_MIMG ? image : 0);
}

Places memory_places(const Target *target, const Inst *inst)
{
    const InstRow *row = isa_row(inst);
    if (row->flags & TWO_OFFSETS)
        return DS_PAIR;
    if (format_is_in(row->format, BUFFER | FLAT | IN(MIMG)))
        return vector_memory_places(target, inst);
    if (row->format != FORMAT_SMEM)
        return 1u << row->format;
    if (!row->src[SRC_BASE] || row->immediate == IMM_PREFETCH)
        return 0;
    return IN(SMEM) | (row->flags & ATOMIC ? rdna_cache_places(target) : 0);
}

static bool parse_offset(Parser *p)
{
    Inst *inst = p->inst;
    unsigned pattern;
    if (inst->op == OP_ds_swizzle_b32 && syntax_accept_call(p->cursor, "swizzle")) {
        bool ok = syntax_parse_swizzle(p, &pattern);
        inst->offset = pattern;
        return ok;
    }
    if (isa_row(inst)->format == FORMAT_SMEM) {
        if (!inst->src[SRC_OFFSET].dwords && !inst->has_offset)
            return cursor_fail(p->cursor, p->cursor->at,
                               "offset: can only follow a register offset");
        inst->has_offset = true;
    }
    return syntax_parse_integer(p, "the offset", INT32_MIN, INT32_MAX, &inst->offset);
}

static void print_offset(const Target *target, const Inst *inst, Text *out)
{
    if (!inst->offset || isa_row(inst)->format == FORMAT_SMEM)
        return;
    text_add(out, " offset:");
    if (inst->op == OP_ds_swizzle_b32)
        syntax_print_swizzle(target, (unsigned)inst->offset, out);
    else
        text_printf(out, "%lld", (long long)inst->offset);
}

bool syntax_parse_memory_modifier(Parser *p, MemoryModifier modifier)
{
    switch (modifier) {
    case MEMORY_FORMAT: return syntax_parse_buffer_format(p);
    case MEMORY_TEMPORAL_HINT: return syntax_parse_temporal_hint(p);
    case MEMORY_SCOPE: return syntax_parse_scope(p);
    default: return parse_offset(p);
    }
}

void syntax_print_memory_modifier(const Target *target, const Inst *inst, MemoryModifier modifier,
                                  Text *out)
{
    switch (modifier) {
    case MEMORY_FORMAT: syntax_print_buffer_format(target, inst, out); break;
    case MEMORY_OFFSET: print_offset(target, inst, out); break;
    case MEMORY_MANUAL_OFFSET: break;
    case MEMORY_TEMPORAL_HINT: syntax_print_temporal_hint(inst, out); break;
    case MEMORY_SCOPE: syntax_print_scope(inst, out); break;
    }
}
