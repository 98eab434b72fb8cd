#include "isa/object/descriptor.h"

#include "isa/object/object.h"

/* clang-format off */
static const NamedField kd_rows[] = {
#define ROW(name, offset, shift, width, ...) {#name, {offset, shift, width}, .initial = __VA_ARGS__},
    ROW(group_segment_fixed_size,                     KD_LDS,        0,  32, 0)
    ROW(private_segment_fixed_size,                   KD_SCRATCH,    0,  32, 0)
    ROW(kernarg_size,                                 KD_KERNARG,    0,  32, 0)
    ROW(user_sgpr_count,                              KD_RSRC2,      1,  5,  0)
    ROW(user_sgpr_private_segment_buffer,             KD_PROPERTIES, 0,  1,  0, .lacks = FEATURE_ARCHITECTED_SCRATCH)
    ROW(user_sgpr_dispatch_ptr,                       KD_PROPERTIES, 1,  1,  0)
    ROW(user_sgpr_queue_ptr,                          KD_PROPERTIES, 2,  1,  0)
    ROW(user_sgpr_kernarg_segment_ptr,                KD_PROPERTIES, 3,  1,  0)
    ROW(user_sgpr_dispatch_id,                        KD_PROPERTIES, 4,  1,  0)
    ROW(user_sgpr_flat_scratch_init,                  KD_PROPERTIES, 5,  1,  0, .lacks = FEATURE_ARCHITECTED_SCRATCH)
    ROW(user_sgpr_private_segment_size,               KD_PROPERTIES, 6,  1,  0)
    ROW(user_sgpr_kernarg_preload_length,             KD_PRELOAD,    0,  7,  0, .needs = FEATURE_KERNARG_PRELOAD)
    ROW(user_sgpr_kernarg_preload_offset,             KD_PRELOAD,    7,  9,  0, .needs = FEATURE_KERNARG_PRELOAD)
    ROW(wavefront_size32,                             KD_PROPERTIES, 10, 1,  0, .needs = FEATURE_WAVE32)
    ROW(uses_dynamic_stack,                           KD_PROPERTIES, 11, 1,  0)
    ROW(system_sgpr_private_segment_wavefront_offset, KD_RSRC2,      0,  1,  0, .lacks = FEATURE_ARCHITECTED_SCRATCH)
    ROW(enable_private_segment,                       KD_RSRC2,      0,  1,  0, .needs = FEATURE_ARCHITECTED_SCRATCH)
    ROW(system_sgpr_workgroup_id_x,                   KD_RSRC2,      7,  1,  1)
    ROW(system_sgpr_workgroup_id_y,                   KD_RSRC2,      8,  1,  0)
    ROW(system_sgpr_workgroup_id_z,                   KD_RSRC2,      9,  1,  0)
    ROW(system_sgpr_workgroup_info,                   KD_RSRC2,      10, 1,  0)
    ROW(system_vgpr_workitem_id,                      KD_RSRC2,      11, 2,  0)
    ROW(float_round_mode_32,                          KD_RSRC1,      12, 2,  0)
    ROW(float_round_mode_16_64,                       KD_RSRC1,      14, 2,  0)
    ROW(float_denorm_mode_32,                         KD_RSRC1,      16, 2,  0)
    ROW(float_denorm_mode_16_64,                      KD_RSRC1,      18, 2,  3)
    ROW(dx10_clamp,                                   KD_RSRC1,      21, 1,  1, .lacks = FEATURE_NO_IEEE_MODE)
    ROW(ieee_mode,                                    KD_RSRC1,      23, 1,  1, .lacks = FEATURE_NO_IEEE_MODE)
    ROW(fp16_overflow,                                KD_RSRC1,      26, 1,  0, .needs = FEATURE_FP16_OVERFLOW)
    ROW(tg_split,                                     KD_RSRC3,      16, 1,  0, .needs = FEATURE_TG_SPLIT)
    ROW(workgroup_processor_mode,                     KD_RSRC1,      29, 1,  1, .needs = FEATURE_WGP_MODE)
    ROW(memory_ordered,                               KD_RSRC1,      30, 1,  1, .needs = FEATURE_WGP_MODE)
    ROW(forward_progress,                             KD_RSRC1,      31, 1,  1, .needs = FEATURE_WGP_MODE)
    ROW(shared_vgpr_count,                            KD_RSRC3,      0,  4,  0, .needs = FEATURE_SHARED_VGPRS)
    ROW(inst_pref_size,                               KD_RSRC3,      4,  6,  0, .needs = FEATURE_INST_PREFETCH_SIZE, .lacks = FEATURE_LONG_INST_PREFETCH)
    ROW(inst_pref_size,                               KD_RSRC3,      4,  8,  0, .needs = FEATURE_LONG_INST_PREFETCH)
    ROW(round_robin_scheduling,                       KD_RSRC1,      21, 1,  0, .needs = FEATURE_ROUND_ROBIN)
    ROW(exception_fp_ieee_invalid_op,                 KD_RSRC2,      24, 1,  0)
    ROW(exception_fp_denorm_src,                      KD_RSRC2,      25, 1,  0)
    ROW(exception_fp_ieee_div_zero,                   KD_RSRC2,      26, 1,  0)
    ROW(exception_fp_ieee_overflow,                   KD_RSRC2,      27, 1,  0)
    ROW(exception_fp_ieee_underflow,                  KD_RSRC2,      28, 1,  0)
    ROW(exception_fp_ieee_inexact,                    KD_RSRC2,      29, 1,  0)
    ROW(exception_int_div_zero,                       KD_RSRC2,      30, 1,  0)
};

static const NamedField code_rows[] = {
#define RSRC1(name, shift, width, old) ROW(name, KD_RSRC1, shift, width, 0, .alias = "compute_pgm_rsrc1_" #old)
#define RSRC2(name, shift, width, old) ROW(name, KD_RSRC2, shift, width, 0, .alias = "compute_pgm_rsrc2_" #old)
    ROW(amd_code_version_major,         0,        0, 32, 1, .alias = "kernel_code_version_major")
    ROW(amd_code_version_minor,         4,        0, 32, 2, .alias = "kernel_code_version_minor")
    ROW(amd_machine_kind,               8,        0, 16, 1, .alias = "machine_kind")
    ROW(amd_machine_version_major,      10,       0, 16, 0, .alias = "machine_version_major")
    ROW(amd_machine_version_minor,      12,       0, 16, 0, .alias = "machine_version_minor")
    ROW(amd_machine_version_stepping,   14,       0, 16, 0, .alias = "machine_version_stepping")
    ROW(kernel_code_entry_byte_offset,  KD_ENTRY, 0, 64, CODE_BYTES)
    ROW(kernel_code_prefetch_byte_size, 32,       0, 64, 0)
    ROW(max_scratch_backing_memory_byte_size, 40, 0, 64, 0)
    RSRC1(granulated_workitem_vgpr_count,               0,  6, vgprs)
    RSRC1(granulated_wavefront_sgpr_count,              6,  4, sgprs)
    RSRC1(priority,                                     10, 2, priority)
    RSRC1(float_mode,                                   12, 8, float_mode)
    RSRC1(priv,                                         20, 1, priv)
    RSRC1(enable_dx10_clamp,                            21, 1, dx10_clamp)
    RSRC1(debug_mode,                                   22, 1, debug_mode)
    RSRC1(enable_ieee_mode,                             23, 1, ieee_mode)
    RSRC1(enable_wgp_mode,                              29, 1, wgp_mode)
    RSRC1(enable_mem_ordered,                           30, 1, mem_ordered)
    RSRC1(enable_fwd_progress,                          31, 1, fwd_progress)
    RSRC2(enable_sgpr_private_segment_wave_byte_offset, 0,  1, scratch_en)
    RSRC2(user_sgpr_count,                              1,  5, user_sgpr)
    RSRC2(enable_trap_handler,                          6,  1, trap_handler)
    RSRC2(enable_sgpr_workgroup_id_x,                   7,  1, tgid_x_en)
    RSRC2(enable_sgpr_workgroup_id_y,                   8,  1, tgid_y_en)
    RSRC2(enable_sgpr_workgroup_id_z,                   9,  1, tgid_z_en)
    RSRC2(enable_sgpr_workgroup_info,                   10, 1, tg_size_en)
    RSRC2(enable_vgpr_workitem_id,                      11, 2, tidig_comp_cnt)
    RSRC2(enable_exception_msb,                         13, 2, excp_en_msb)
    RSRC2(granulated_lds_size,                          15, 9, lds_size)
    RSRC2(enable_exception,                             24, 7, excp_en)
    ROW(enable_sgpr_private_segment_buffer,          KD_PROPERTIES, 0,  1,  0)
    ROW(enable_sgpr_dispatch_ptr,                    KD_PROPERTIES, 1,  1,  0)
    ROW(enable_sgpr_queue_ptr,                       KD_PROPERTIES, 2,  1,  0)
    ROW(enable_sgpr_kernarg_segment_ptr,             KD_PROPERTIES, 3,  1,  0)
    ROW(enable_sgpr_dispatch_id,                     KD_PROPERTIES, 4,  1,  0)
    ROW(enable_sgpr_flat_scratch_init,               KD_PROPERTIES, 5,  1,  0)
    ROW(enable_sgpr_private_segment_size,            KD_PROPERTIES, 6,  1,  0)
    ROW(enable_sgpr_grid_workgroup_count_x,          KD_PROPERTIES, 7,  1,  0)
    ROW(enable_sgpr_grid_workgroup_count_y,          KD_PROPERTIES, 8,  1,  0)
    ROW(enable_sgpr_grid_workgroup_count_z,          KD_PROPERTIES, 9,  1,  0)
    ROW(enable_wavefront_size32,                     KD_PROPERTIES, 10, 1,  0)
    ROW(enable_ordered_append_gds,                   KD_PROPERTIES, 16, 1,  0)
    ROW(private_element_size,                        KD_PROPERTIES, 17, 2,  0)
    ROW(is_ptr64,                                    KD_PROPERTIES, 19, 1,  0)
    ROW(is_dynamic_callstack,                        KD_PROPERTIES, 20, 1,  0)
    ROW(is_debug_enabled,                            KD_PROPERTIES, 21, 1,  0)
    ROW(is_xnack_enabled,                            KD_PROPERTIES, 22, 1,  0)
    ROW(workitem_private_segment_byte_size,          CODE_SCRATCH,  0,  32, 0)
    ROW(workgroup_group_segment_byte_size,           CODE_LDS,      0,  32, 0)
    ROW(gds_segment_byte_size,                       68,            0,  32, 0)
    ROW(kernarg_segment_byte_size,                   CODE_KERNARG,  0,  64, 0)
    ROW(workgroup_fbarrier_count,                    80,            0,  32, 0)
    ROW(wavefront_sgpr_count,                        84,            0,  16, 0)
    ROW(workitem_vgpr_count,                         86,            0,  16, 0)
    ROW(reserved_vgpr_first,                         88,            0,  16, 0)
    ROW(reserved_vgpr_count,                         90,            0,  16, 0)
    ROW(reserved_sgpr_first,                         92,            0,  16, 0)
    ROW(reserved_sgpr_count,                         94,            0,  16, 0)
    ROW(debug_wavefront_private_segment_offset_sgpr, 96,            0,  16, 0)
    ROW(debug_private_segment_buffer_sgpr,           98,            0,  16, 0)
    ROW(kernarg_segment_alignment,                   100,           0,  8,  4)
    ROW(group_segment_alignment,                     101,           0,  8,  4)
    ROW(private_segment_alignment,                   102,           0,  8,  4)
    ROW(wavefront_size,                              103,           0,  8,  6)
    ROW(call_convention,                             104,           0,  32, UINT32_MAX)
    ROW(runtime_loader_kernel_symbol,                120,           0,  64, 0)
};
/* clang-format on */

const FieldTable kd_fields = {kd_rows, COUNT_OF(kd_rows)};
const FieldTable code_fields = {code_rows, COUNT_OF(code_rows)};

static unsigned field_bytes(BitField field)
{
    return (unsigned)divide_up(field.shift + field.width, 8);
}

uint64_t field_get(const uint8_t *bytes, BitField field)
{
    return load_le(bytes + field.offset, field_bytes(field)) >> field.shift & low_bits(field.width);
}

void field_set(uint8_t *bytes, BitField field, uint64_t value)
{
    uint64_t mask = low_bits(field.width) << field.shift;
    uint64_t old = load_le(bytes + field.offset, field_bytes(field));
    store_le(bytes + field.offset, field_bytes(field),
             (old & ~mask) | (value << field.shift & mask));
}

unsigned user_sgpr_registers(uint32_t user_sgprs)
{
    static const uint8_t sizes[] = {4, 2, 2, 2, 2, 2, 1, 1, 1, 1};
    unsigned count = 0;
    FOR_EACH_BIT(bit, user_sgprs & low_bits(COUNT_OF(sizes)))
        count += sizes[bit];
    return count;
}

/* They lie in a fixed order at the top, so one that is used reserves those above it too. */
unsigned reserved_sgprs(const Target *target, bool vcc, bool flat_scratch, bool xnack_mask)
{
    if (target_has(target, FEATURE_ALL_SGPRS))
        return vcc ? 2 : 0;
    if (flat_scratch || target_has(target, FEATURE_ARCHITECTED_SCRATCH))
        return target_has(target, FEATURE_XNACK_MASK_SGPRS) ? 6 : 4;
    if (xnack_mask && target_has(target, FEATURE_XNACK_MASK_SGPRS))
        return 4;
    return vcc ? 2 : 0;
}

static uint32_t get(const uint8_t *bytes, uint8_t offset, uint8_t shift, uint8_t width)
{
    return (uint32_t)field_get(bytes, (BitField){offset, shift, width});
}

void descriptor_set_defaults(const Target *target, bool is_code_header, uint8_t *bytes)
{
    FieldTable table = is_code_header ? code_fields : kd_fields;
    for (const NamedField *field = table.items; field < table.items + table.count; field++)
        if (target_has_field(target, field))
            field_set(bytes, field->bits, field->initial);
    field_set(bytes, FIELD_WAVE32, target_wave_lanes(target) == 32);
    if (!is_code_header)
        return;
    store_le(bytes + CODE_MACHINE_VERSION, 6,
             target->major | (uint64_t)target->minor << 16 | (uint64_t)target->stepping << 32);
    field_set(bytes, FIELD_CODE_WAVE_SIZE, (unsigned)__builtin_ctz(target_wave_lanes(target)));
    if (target_has(target, FEATURE_WGP_MODE))
        field_set(bytes, (BitField){KD_RSRC1, 29, 3}, 7); /* with ordered memory, and progress */
}

unsigned descriptor_wave_lanes(const Target *target, const uint8_t *bytes)
{
    return target_has(target, FEATURE_WAVE32) && field_get(bytes, FIELD_WAVE32) ? 32 : 64;
}

unsigned allocated_vector_registers(const Target *target, const uint8_t *bytes)
{
    Target own = target_with_wave(target, descriptor_wave_lanes(target, bytes));
    return ((unsigned)field_get(bytes, FIELD_VGPR_BLOCKS) + 1) * target_vgpr_granule(&own);
}

/* Without ACCUM_OFFSET, all that is known of either kind of vector register is their sum. */
static Descriptor decode_registers(const Target *target, const uint8_t *bytes)
{
    enum { MODE_DX10_CLAMP = 8, MODE_IEEE = 9, MODE_EXCEPTIONS = 12, MODE_FP16_OVERFLOW = 23 };
    uint32_t group_registers = get(bytes, KD_RSRC2, 7, 4);
    uint32_t vgprs = MIN_OF(allocated_vector_registers(target, bytes), MAX_VGPRS);
    bool has_offset =
        get(bytes, KD_RSRC2, 0, 1) && !target_has(target, FEATURE_ARCHITECTED_SCRATCH);
    /* gfx12 has no such modes, and enables its exceptions in another register. */
    uint32_t older_bits = get(bytes, KD_RSRC1, 21, 1) << MODE_DX10_CLAMP |
                          get(bytes, KD_RSRC1, 23, 1) << MODE_IEEE |
                          get(bytes, KD_RSRC2, 24, 7) << MODE_EXCEPTIONS;
    return (Descriptor){
        .system_sgprs = group_registers | (has_offset ? SYSTEM_SGPR_SCRATCH_OFFSET : 0),
        .user_sgpr_count = (uint32_t)field_get(bytes, FIELD_USER_SGPR_COUNT),
        .item_id_count = MIN_OF(get(bytes, KD_RSRC2, 11, 2) + 1, 3),
        .mode = get(bytes, KD_RSRC1, 12, 8) |
                (target_has(target, FEATURE_NO_IEEE_MODE) ? 0 : older_bits) |
                get(bytes, KD_RSRC1, 26, 1) << MODE_FP16_OVERFLOW,
        .scratch_element_bytes = 4,
        .vgpr_count = vgprs,
        .agpr_count = MIN_OF(vgprs, target_agprs(target)),
        .sgpr_count = target_has(target, FEATURE_ALL_SGPRS)
                          ? target_sgprs(target)
                          : ((uint32_t)field_get(bytes, FIELD_SGPR_BLOCKS) + 1) * SGPR_BLOCK,
        .wgp_mode = target_has(target, FEATURE_WGP_MODE) && get(bytes, KD_RSRC1, 29, 1),
    };
}

Descriptor descriptor_from_kd(const Target *target, const uint8_t bytes[KD_BYTES])
{
    Descriptor descriptor = decode_registers(target, bytes);
    descriptor.user_sgprs = get(bytes, KD_PROPERTIES, 0, 7);
    descriptor.dynamic_stack = get(bytes, KD_PROPERTIES, 11, 1);
    descriptor.lds_bytes = get(bytes, KD_LDS, 0, 32);
    descriptor.scratch_bytes = get(bytes, KD_SCRATCH, 0, 32);
    if (target_has(target, FEATURE_UNIFIED_VGPRS)) {
        uint32_t all = allocated_vector_registers(target, bytes);
        uint32_t offset = ((uint32_t)field_get(bytes, FIELD_ACCUM_OFFSET) + 1) * ACCUM_OFFSET_UNIT;
        descriptor.vgpr_count = MIN_OF(offset, all);
        descriptor.agpr_count = MIN_OF(all - descriptor.vgpr_count, MAX_AGPRS);
    }
    if (target_has(target, FEATURE_KERNARG_PRELOAD)) {
        descriptor.preload_count = get(bytes, KD_PRELOAD, 0, 7);
        descriptor.preload_offset = get(bytes, KD_PRELOAD, 7, 9);
    }
    descriptor.split_groups = target_has(target, FEATURE_TG_SPLIT) && get(bytes, KD_RSRC3, 16, 1);
    return descriptor;
}

Descriptor descriptor_from_code(const Target *target, const uint8_t bytes[CODE_BYTES])
{
    Descriptor descriptor = decode_registers(target, bytes);
    descriptor.user_sgprs = get(bytes, KD_PROPERTIES, 0, 10);
    descriptor.dynamic_stack = get(bytes, KD_PROPERTIES, 20, 1);
    descriptor.lds_bytes = get(bytes, CODE_LDS, 0, 32);
    descriptor.scratch_bytes = get(bytes, CODE_SCRATCH, 0, 32);
    /* Hand-written headers leave the field at 0, which would mean two bytes. */
    descriptor.scratch_element_bytes = MAX_OF(2u << get(bytes, KD_PROPERTIES, 17, 2), 4u);
    return descriptor;
}

Descriptor descriptor_from_registers(const Target *target, uint32_t rsrc1, uint32_t rsrc2)
{
    uint8_t bytes[KD_BYTES] = {0};
    store_le(bytes + KD_RSRC1, 4, rsrc1);
    store_le(bytes + KD_RSRC2, 4, rsrc2);
    field_set(bytes, FIELD_WAVE32, target_wave_lanes(target) == 32);
    Descriptor descriptor = decode_registers(target, bytes);
    descriptor.lds_bytes = get(bytes, KD_RSRC2, 15, 9) * target->family->lds_granule;
    return descriptor;
}
