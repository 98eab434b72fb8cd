#include "sim/check/allocation.h"

#include "isa/object/descriptor.h"
#include "isa/object/object.h"
#include "sim/check/checker.h"

#include <inttypes.h>

typedef enum {
    STATED_IN_DIRECTIVES,
    STATED_IN_KERNEL_CODE,
    STATED_IN_CONFIG,
    STATED_IN_PAL,
    STATED_COUNT
} Statement;

/* What comes before the value. */
static const char *const settings[STATED_COUNT][ALLOCATE_COUNT] = {
    [STATED_IN_DIRECTIVES] = {".amdhsa_next_free_vgpr", ".amdhsa_next_free_sgpr",
                              ".amdhsa_group_segment_fixed_size",
                              ".amdhsa_private_segment_fixed_size", ".amdhsa_kernarg_size"},
    [STATED_IN_KERNEL_CODE] =
        {"granulated_workitem_vgpr_count =", "granulated_wavefront_sgpr_count =",
         "workgroup_group_segment_byte_size =", "workitem_private_segment_byte_size =",
         "kernarg_segment_byte_size ="},
    [STATED_IN_CONFIG] = {"COMPUTE_PGM_RSRC1.VGPRS =", "COMPUTE_PGM_RSRC1.SGPRS =",
                          "COMPUTE_PGM_RSRC2.LDS_SIZE =", "COMPUTE_TMPRING_SIZE.WAVESIZE ="},
    [STATED_IN_PAL] = {"COMPUTE_PGM_RSRC1.VGPRS =", "COMPUTE_PGM_RSRC1.SGPRS =",
                       "COMPUTE_PGM_RSRC2.LDS_SIZE =", ".scratch_memory_size:"},
};

static Statement statement_of(const Program *program, const Kernel *kernel)
{
    if (!kernel->descriptor_address)
        return kernel->abi == ABI_PAL ? STATED_IN_PAL : STATED_IN_CONFIG;
    return kernel->abi == ABI_HSA && program->code_object_version > 2 ? STATED_IN_DIRECTIVES
                                                                      : STATED_IN_KERNEL_CODE;
}

static void add_range(RegisterUse *use, const Target *target, RegRange range)
{
    for (unsigned code = range.first; code < range.first + range.count; code++) {
        if (code_is_agpr(code)) {
            use->agprs = MAX_OF(use->agprs, code - REG_AGPR + 1);
        } else if (code_is_vgpr(code)) {
            use->vgprs = MAX_OF(use->vgprs, code - REG_VGPR + 1);
        } else if (code < target_sgprs(target)) {
            use->sgprs = MAX_OF(use->sgprs, code + 1);
            use->sgpr_is_named[code] = true;
        } else if (is_flat_scratch(code)) {
            use->flat_scratch |= range.operand != NO_OPERAND;
        } else {
            use->xnack_mask |= code / 2 == REG_XNACK_MASK / 2;
            use->vcc |= code / 2 == REG_VCC / 2;
        }
    }
}

void register_use_add(RegisterUse *use, const Target *target, const Effects *effects)
{
    for (unsigned i = 0; i < effects->read_count; i++)
        add_range(use, target, effects->reads[i]);
    for (unsigned i = 0; i < effects->write_count; i++)
        add_range(use, target, effects->writes[i]);
}

void register_use_merge(RegisterUse *use, const RegisterUse *other)
{
    use->vgprs = MAX_OF(use->vgprs, other->vgprs);
    use->agprs = MAX_OF(use->agprs, other->agprs);
    use->sgprs = MAX_OF(use->sgprs, other->sgprs);
    for (unsigned code = 0; code < other->sgprs; code++)
        use->sgpr_is_named[code] |= other->sgpr_is_named[code];
    use->vcc |= other->vcc;
    use->flat_scratch |= other->flat_scratch;
    use->xnack_mask |= other->xnack_mask;
}

/* Returns whether the code makes a call. */
static bool add_code(RegisterUse *use, const Program *program, const Target *target,
                     const Kernel *function)
{
    const Segment *segment = function ? program_segment_at(program, function->entry) : NULL;
    if (!segment || !segment->bytes)
        return false;
    uint64_t end = MIN_OF(function->end - segment->address, segment->size);
    bool calls = false;
    Inst inst;
    for (uint64_t at = function->entry - segment->address;
         at < end && isa_decode(target, segment->bytes + at, end - at, &inst); at += inst.size) {
        Effects effects;
        isa_effects(target, &inst, &effects);
        register_use_add(use, target, &effects);
        calls |= isa_flow(&inst) == FLOW_CALL || isa_flow(&inst) == FLOW_INDIRECT_CALL;
    }
    return calls;
}

void register_use_add_kernel(RegisterUse *use, const Program *program, const Kernel *kernel)
{
    if (!add_code(use, program, kernel->target, kernel))
        return;
    FOR_EACH(symbol, &program->symbols)
        if (symbol->kind == SYMBOL_FUNCTION && !program_find_kernel(program, symbol->name))
            add_code(use, program, kernel->target, program_find_entry(program, symbol->name));
}

unsigned allocated_sgprs(const Target *target, const Kernel *kernel)
{
    if (target_has(target, FEATURE_ALL_SGPRS))
        return target_sgprs(target);
    return (unsigned)align_up(kernel->descriptor.sgpr_count, target->family->sgpr_granule);
}

uint32_t declared_argument_bytes(const Program *program, const Kernel *kernel)
{
    const Segment *segment = program_segment_at(program, kernel->descriptor_address);
    if (!segment || !segment->bytes)
        return 0;
    uint64_t at =
        kernel->descriptor_address - segment->address +
        (statement_of(program, kernel) == STATED_IN_DIRECTIVES ? KD_KERNARG : CODE_KERNARG);
    return at + 4 <= segment->size ? (uint32_t)load_le(segment->bytes + at, 4) : 0;
}

static void print_setting(Statement statement, Allocation what, uint64_t value, Text *out)
{
    text_printf(out, "needs `%s %" PRIu64 "`", settings[statement][what], value);
}

void allocation_print_bytes(const Program *program, const Kernel *kernel, Allocation what,
                            uint64_t bytes, Text *out)
{
    Statement statement = statement_of(program, kernel);
    uint64_t unit = statement == STATED_IN_CONFIG ? program->target->family->scratch_granule /
                                                        target_wave_lanes(kernel->target)
                                                  : 1;
    if (what == ALLOCATE_LDS && !kernel->descriptor_address)
        unit = program->target->family->lds_granule;
    print_setting(statement, what, divide_up(bytes, unit), out);
}

void allocation_print_vgprs(const Program *program, const Kernel *kernel, const RegisterUse *use,
                            Text *out)
{
    Statement statement = statement_of(program, kernel);
    bool unified = target_has(program->target, FEATURE_UNIFIED_VGPRS);
    uint64_t offset = align_up(MAX_OF(use->vgprs, 1), ACCUM_OFFSET_UNIT);
    uint64_t all = unified && use->agprs ? offset + use->agprs : MAX_OF(use->vgprs, use->agprs);
    if (statement != STATED_IN_DIRECTIVES)
        all = divide_up(all, target_vgpr_granule(kernel->target)) - 1;
    print_setting(statement, ALLOCATE_VGPRS, all, out);
    if (unified && statement == STATED_IN_DIRECTIVES)
        text_printf(out, " and `.amdhsa_accum_offset %" PRIu64 "`", offset);
}

void allocation_print_sgprs(const Program *program, const Kernel *kernel, const RegisterUse *use,
                            Text *out)
{
    const Target *target = program->target;
    Statement statement = statement_of(program, kernel);
    unsigned all = use->sgprs + reserved_sgprs(target, use->vcc, use->flat_scratch,
                                               use->xnack_mask || reserves_xnack_mask(target));
    if (target_has(target, FEATURE_SGPR_INIT_BUG)) {
        if (all > SGPRS_WITH_INIT_BUG)
            return;
        all = SGPRS_WITH_INIT_BUG;
    }
    if (statement != STATED_IN_DIRECTIVES) {
        print_setting(statement, ALLOCATE_SGPRS, divide_up(all, SGPR_BLOCK) - 1, out);
        return;
    }
    print_setting(statement, ALLOCATE_SGPRS, use->sgprs, out);
    if ((use->flat_scratch || use->vcc) && !target_has(target, FEATURE_ARCHITECTED_SCRATCH))
        text_printf(out, ", with `.amdhsa_reserve_%s` left at 1",
                    use->flat_scratch ? "flat_scratch" : "vcc");
}
