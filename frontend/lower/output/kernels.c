/* Kernel descriptors and metadata of code objects v4 and v5. */
#include "frontend/lower/output/output.h"
#include "isa/object/program.h"

enum { V4_HIDDEN_BYTES = 56, V5_HIDDEN_BYTES = 256, DEFAULT_LDS_ALIGN = 16 };

void write_quoted(const char *string, Text *out)
{
    text_add_char(out, '"');
    for (const unsigned char *c = (const unsigned char *)string; *c; c++)
        text_printf(out, *c < ' ' ? "\\x%02x" : *c == '"' || *c == '\\' ? "\\%c" : "%c", *c);
    text_add_char(out, '"');
}

static const IrMetadata *printf_formats(const IrModule *module)
{
    FOR_EACH(list, &module->metadata)
        if (string_equal((*list)->name, "llvm.printf.fmts") && (*list)->count)
            return *list;
    return NULL;
}

static uint64_t argument_segment_size(const Compilation *compilation, const Interface *interface)
{
    uint64_t hidden = compilation->code_object_version < 5 ? V4_HIDDEN_BYTES : V5_HIDDEN_BYTES;
    return interface->uses_hidden_arguments ? interface->hidden_offset + hidden
                                            : align_up(interface->argument_bytes, 4);
}

static unsigned denormal_mode(const IrFunction *function, IrTypeKind kind)
{
    IrDenormalMode mode = ir_denormal_mode(function, kind);
    bool keeps_input = mode.input == IR_DENORMAL_IEEE || mode.input == IR_DENORMAL_DYNAMIC;
    bool keeps_output = mode.output == IR_DENORMAL_IEEE || mode.output == IR_DENORMAL_DYNAMIC;
    return (unsigned)keeps_output << 1 | keeps_input;
}

static bool is_enabled(const IrFunction *function, const char *attribute)
{
    const char *value = ir_attr_value(&function->attrs, attribute);
    return !value || !string_equal(value, "false");
}

static void write_setting(Text *out, const char *name, uint64_t value)
{
    text_printf(out, "\t\t.amdhsa_%s %llu\n", name, (unsigned long long)value);
}

static void write_scratch_settings(const Target *target, const Resources *resources, Text *out)
{
    if (!has_scratch_descriptor(target)) {
        write_setting(out, "enable_private_segment", resources->scratch);
        return;
    }
    write_setting(out, "user_sgpr_private_segment_buffer", 1);
    write_setting(out, "user_sgpr_flat_scratch_init", resources->flat_scratch);
    write_setting(out, "system_sgpr_private_segment_wavefront_offset", resources->scratch);
    if (target_has(target, FEATURE_FLAT))
        write_setting(out, "reserve_flat_scratch", resources->flat_scratch);
}

void write_descriptor(const Compilation *compilation, const Compiled *kernel, Text *out)
{
    static const char *const input_names[INPUT_ITEM_X] = {
        "user_sgpr_dispatch_ptr",    "user_sgpr_queue_ptr",        "user_sgpr_kernarg_segment_ptr",
        "user_sgpr_dispatch_id",     "system_sgpr_workgroup_id_x", "system_sgpr_workgroup_id_y",
        "system_sgpr_workgroup_id_z"};
    const Interface *interface = &kernel->interface;
    const Resources *resources = &kernel->resources;
    const IrFunction *function = kernel->function;
    const Target *target = compilation->targets[function->global->id];
    text_printf(out, "\n\t.section .rodata,\"a\",@progbits\n\t.p2align 6\n\t.amdhsa_kernel %s\n",
                compilation->symbols[function->global->id]);
    write_setting(out, "group_segment_fixed_size", interface->lds_bytes);
    write_setting(out, "private_segment_fixed_size", resources->scratch_bytes);
    write_setting(out, "kernarg_size", argument_segment_size(compilation, interface));
    for (Input input = 0; input < INPUT_ITEM_X; input++)
        write_setting(out, input_names[input], interface->inputs >> input & 1);
    if (interface->padded_user_sgprs)
        write_setting(out, "user_sgpr_count", interface->padded_user_sgprs);
    write_scratch_settings(target, resources, out);
    if (compilation->code_object_version >= 5)
        write_setting(out, "uses_dynamic_stack", resources->unbounded_stack);
    write_setting(out, "system_vgpr_workitem_id",
                  interface->inputs >> INPUT_ITEM_Z ? 2 : interface->inputs >> INPUT_ITEM_Y & 1);
    write_setting(out, "next_free_vgpr", MAX_OF(resources->vgprs, resources->agprs));
    if (target_has(target, FEATURE_UNIFIED_VGPRS))
        write_setting(out, "accum_offset", align_up(resources->vgprs, 4));
    write_setting(out, "next_free_sgpr", resources->sgprs);
    write_setting(out, "reserve_vcc", resources->vcc);
    write_setting(out, "float_denorm_mode_32", denormal_mode(function, IR_TYPE_FLOAT));
    write_setting(out, "float_denorm_mode_16_64", denormal_mode(function, IR_TYPE_DOUBLE));
    if (!target_has(target, FEATURE_NO_IEEE_MODE)) {
        write_setting(out, "dx10_clamp", is_enabled(function, "amdgpu-dx10-clamp"));
        write_setting(out, "ieee_mode", is_enabled(function, "amdgpu-ieee"));
    }
    if (target_has(target, FEATURE_WAVE32))
        write_setting(out, "wavefront_size32", target_wave_lanes(target) == 32);
    if (target_has(target, FEATURE_WGP_MODE)) {
        write_setting(out, "workgroup_processor_mode", 1);
        write_setting(out, "memory_ordered", 1);
        write_setting(out, "forward_progress", 1);
    }
    text_add(out, "\t.end_amdhsa_kernel\n");
}

static void write_slot(Text *out, uint64_t offset, uint64_t size, const char *kind)
{
    text_printf(out, "      - .offset: %llu\n        .size: %llu\n        .value_kind: %s\n",
                (unsigned long long)offset, (unsigned long long)size, kind);
}

static void write_string(Text *out, const char *key, const char *value)
{
    if (!value)
        return;
    text_printf(out, "%s: !str ", key);
    write_quoted(value, out);
    text_add_char(out, '\n');
}

static void write_argument(const Compiled *kernel, uint32_t index, Text *out)
{
    static const char *const space_names[] = {"generic", "global",   "region",
                                              "local",   "constant", "private"};
    static const char *const type_names[] = {
        [SCALAR_I8] = "char",    [SCALAR_U8] = "uchar",  [SCALAR_I16] = "short",
        [SCALAR_U16] = "ushort", [SCALAR_I32] = "int",   [SCALAR_U32] = "uint",
        [SCALAR_I64] = "long",   [SCALAR_U64] = "ulong", [SCALAR_F16] = "half",
        [SCALAR_F32] = "float",  [SCALAR_F64] = "double"};
    const IrFunction *function = kernel->function;
    const IrValue *argument = function->arguments[index];
    const Param *param = &kernel->interface.signature.params[index];
    write_slot(out, param->offset, param->size,
               param->kind == PARAM_LDS      ? "dynamic_shared_pointer"
               : param->kind == PARAM_BUFFER ? "global_buffer"
                                             : "by_value");
    if (param->kind != PARAM_VALUE && argument->type->space < COUNT_OF(space_names))
        text_printf(out, "        .address_space: %s\n", space_names[argument->type->space]);
    if (param->kind == PARAM_LDS)
        text_printf(out, "        .pointee_align: %u\n",
                    param->pointee_align ? param->pointee_align : DEFAULT_LDS_ALIGN);
    write_string(out, "        .name", param->name);
    if (param->type != SCALAR_UNKNOWN)
        text_printf(out, "        .type_name: '%s%s'\n", type_names[param->type],
                    param->kind == PARAM_VALUE ? "" : "*");
}

static void write_hidden_arguments(const Compilation *compilation, const Compiled *kernel,
                                   Text *out)
{
    static const struct {
        HiddenKind first;
        uint8_t version, offset, size, count;
    } layout[] = {
        {HIDDEN_GLOBAL_OFFSET_X, 4, 0, 8, 3},
        {HIDDEN_PRINTF_BUFFER, 4, 24, 8, 1},
        {HIDDEN_BLOCK_COUNT_X, 5, 0, 4, 3},
        {HIDDEN_GROUP_SIZE_X, 5, 12, 2, 3},
        {HIDDEN_REMAINDER_X, 5, 18, 2, 3},
        {HIDDEN_GLOBAL_OFFSET_X, 5, 40, 8, 3},
        {HIDDEN_GRID_DIMS, 5, 64, 2, 1},
        {HIDDEN_PRINTF_BUFFER, 5, 72, 8, 1},
        {HIDDEN_DYNAMIC_LDS_SIZE, 5, 120, 4, 1},
        {HIDDEN_PRIVATE_BASE, 5, HIDDEN_PRIVATE_BASE_OFFSET, 4, 1},
        {HIDDEN_SHARED_BASE, 5, HIDDEN_SHARED_BASE_OFFSET, 4, 1},
        {HIDDEN_QUEUE_POINTER, 5, 200, 8, 1},
    };
    for (size_t i = 0; i < COUNT_OF(layout); i++) {
        if (layout[i].version != compilation->code_object_version ||
            (layout[i].first == HIDDEN_PRINTF_BUFFER && !printf_formats(compilation->module)))
            continue;
        for (unsigned k = 0; k < layout[i].count; k++)
            write_slot(out, kernel->interface.hidden_offset + layout[i].offset + k * layout[i].size,
                       layout[i].size, hidden_kind_name(layout[i].first + k));
    }
}

static void write_number(Text *out, const char *key, uint64_t value)
{
    text_printf(out, "    .%s: %llu\n", key, (unsigned long long)value);
}

/* VCC, XNACK_MASK and FLAT_SCRATCH are the last SGPRs of a wave, in that order from the top. */
static unsigned special_sgprs(const Target *target, const Resources *resources)
{
    if (target_has(target, FEATURE_ALL_SGPRS))
        return 2 * resources->vcc;
    if (resources->flat_scratch || !has_scratch_descriptor(target))
        return target_has(target, FEATURE_XNACK_MASK_SGPRS) ? 6 : 4;
    return target_has(target, FEATURE_XNACK) && target->xnack != SETTING_OFF ? 4
                                                                             : 2 * resources->vcc;
}

static void write_kernel(const Compilation *compilation, const Compiled *kernel, Text *out)
{
    const Interface *interface = &kernel->interface;
    const Resources *resources = &kernel->resources;
    const IrFunction *function = kernel->function;
    Text symbol = {0};
    text_printf(&symbol, "%s.kd", function->name);
    write_string(out, "  - .name", function->name);
    write_string(out, "    .symbol", symbol.data);
    text_free(&symbol);
    if (kernel_kind(function))
        text_printf(out, "    .kind: %s\n", kernel_kind(function));
    if (function->argument_count || interface->uses_hidden_arguments)
        text_add(out, "    .args:\n");
    for (uint32_t i = 0; i < function->argument_count; i++)
        write_argument(kernel, i, out);
    if (interface->uses_hidden_arguments)
        write_hidden_arguments(compilation, kernel, out);
    write_number(out, "kernarg_segment_size", argument_segment_size(compilation, interface));
    write_number(out, "kernarg_segment_align",
                 MAX_OF(interface->argument_align,
                        interface->uses_hidden_arguments ? HIDDEN_ARGUMENT_ALIGN : 0));
    write_number(out, "group_segment_fixed_size", interface->lds_bytes);
    write_number(out, "private_segment_fixed_size", resources->scratch_bytes);
    write_number(out, "max_flat_workgroup_size", interface->max_group_size);
    write_number(out, "wavefront_size",
                 target_wave_lanes(compilation->targets[function->global->id]));
    if (target_has(compilation->target, FEATURE_WGP_MODE) && compilation->code_object_version >= 5)
        write_number(out, "workgroup_processor_mode", 1);
    write_number(out, "sgpr_count",
                 resources->sgprs + special_sgprs(compilation->target, resources));
    write_number(out, "vgpr_count", MAX_OF(resources->vgprs, resources->agprs));
    if (target_agprs(compilation->target))
        write_number(out, "agpr_count", resources->agprs);
    write_number(out, "sgpr_spill_count", resources->sgpr_spills);
    write_number(out, "vgpr_spill_count", resources->vgpr_spills);
    if (compilation->code_object_version >= 5)
        text_printf(out, "    .uses_dynamic_stack: %s\n",
                    resources->unbounded_stack ? "true" : "false");
    if (interface->signature.uniform_groups)
        write_number(out, "uniform_work_group_size", 1);
    const uint32_t *size = interface->signature.required_group;
    if (size[0])
        text_printf(out, "    .reqd_workgroup_size: [%u, %u, %u]\n", size[0], size[1], size[2]);
}

static void write_printf_formats(const IrMetadata *formats, Text *out)
{
    text_add(out, "amdhsa.printf:\n");
    for (size_t i = 0; i < formats->count; i++) {
        const IrMetadata *entry = formats->items[i];
        if (entry && entry->count && entry->items[0] && entry->items[0]->kind == IR_MD_STRING) {
            text_add(out, "  - ");
            write_quoted(entry->items[0]->text, out);
            text_add_char(out, '\n');
        }
    }
}

void write_metadata(const Compilation *compilation, const Compiled *functions, size_t count,
                    Text *out)
{
    char id[TARGET_ID_SIZE];
    size_t kernels = 0;
    for (size_t i = 0; i < count; i++) {
        if (!ir_is_kernel(functions[i].function))
            continue;
        if (!kernels++)
            text_add(out, "\n\t.amdgpu_metadata\n---\namdhsa.kernels:\n");
        write_kernel(compilation, &functions[i], out);
    }
    if (!kernels)
        return;
    if (printf_formats(compilation->module))
        write_printf_formats(printf_formats(compilation->module), out);
    text_printf(out, "amdhsa.target: 'amdgcn-amd-amdhsa--%s'\namdhsa.version: [1, %u]\n...\n",
                target_id(compilation->target, id), compilation->code_object_version - 3);
    text_add(out, "\t.end_amdgpu_metadata\n");
}
