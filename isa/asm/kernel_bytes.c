/* Works out the bytes of each kernel's descriptor, once every symbol is known. */
#include "isa/asm/kernel.h"
#include "isa/object/wave_size.h"

#include <inttypes.h>

enum { MAX_USER_SGPRS = 16 };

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
