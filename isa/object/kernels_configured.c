/* Kernels and shaders that are set up through registers, by PAL's metadata or .AMDGPU.config. */
#include "isa/effects.h"
#include "isa/object/descriptor.h"
#include "isa/object/loader.h"

#include <string.h>

/* Byte addresses of the hardware's registers. PAL numbers them in dwords. */
enum {
    COMPUTE_PGM_RSRC1 = 0xb848,
    COMPUTE_TMPRING_SIZE = 0xb860,
    COMPUTE_DISPATCH_INITIATOR = 0xb800,
    SPI_TMPRING_SIZE = 0x286e8,
    RSRC2_AFTER_RSRC1 = 4,
};

static const struct {
    const char *pal_name;
    uint32_t rsrc1;
} stages[] = {{".cs", COMPUTE_PGM_RSRC1},
              {".ps", 0xb028},
              {".vs", 0xb128},
              {".gs", 0xb228},
              {".es", 0xb328},
              {".hs", 0xb428},
              {".ls", 0xb528}};

typedef struct {
    uint32_t stage; /* the address of its RSRC1 */
    uint32_t rsrc1, rsrc2, scratch_bytes, lds_bytes;
    bool is_anothers; /* so that its size of scratch says nothing of this function */
} Configuration;

enum { MAX_USER_PAIRS = 4 };

/* Which pair of user SGPRs scalar loads go through furthest; the last of them if none does. */
static unsigned find_kernarg_pair(const Program *program, const Kernel *kernel, unsigned pairs)
{
    const uint8_t *code = program_bytes(program, kernel->entry, kernel->end - kernel->entry);
    unsigned overwritten = 0, found = 0;
    bool any = false;
    Inst inst;
    for (uint64_t at = 0, size = kernel->end - kernel->entry;
         code && isa_decode(kernel->target, code + at, size - at, &inst); at += inst.size) {
        unsigned pair = inst.src[SRC_BASE].code / 2;
        /* The dispatch packet and the queue come first, so the last pair that is read wins. */
        if (isa_unit(&inst) == UNIT_SMEM && inst.src[SRC_BASE].dwords && pair < pairs &&
            !(overwritten >> pair & 1)) {
            found = MAX_OF(found, pair);
            any = true;
        }
        Effects effects;
        isa_effects(kernel->target, &inst, &effects);
        for (unsigned i = 0; i < effects.write_count; i++)
            for (unsigned p = 0; p < pairs; p++)
                if (ranges_overlap(effects.writes[i], (RegRange){.first = 2 * p, .count = 2}))
                    overwritten |= 1u << p;
    }
    return any ? found : pairs - 1;
}

/*
 * LLVM passes some of the dispatch pointer, the queue pointer, the kernarg pointer and the dispatch
 * id, in that order, and records only how many. Where that leaves a doubt, the code settles it.
 */
static uint32_t infer_user_sgprs(const Program *program, const Kernel *kernel)
{
    unsigned pairs = MIN_OF(kernel->descriptor.user_sgpr_count / 2, MAX_USER_PAIRS);
    if (!pairs)
        return 0;
    unsigned before = pairs == 1 ? 0 : MIN_OF(find_kernarg_pair(program, kernel, pairs), 2);
    /* Where user SGPRs are padded, their number is only a bound. */
    if (!target_has(kernel->target, FEATURE_WAVE32) ||
        kernel->descriptor.user_sgpr_count <= 2 * MAX_USER_PAIRS)
        before = MAX_OF(before + 2, pairs) - 2;
    return (before > 0 ? USER_SGPR_DISPATCH_POINTER : 0) |
           (before > 1 ? USER_SGPR_QUEUE_POINTER : 0) | USER_SGPR_KERNARG_POINTER |
           (pairs > before + 1 ? USER_SGPR_DISPATCH_ID : 0);
}

void add_mesa_header(Kernel *kernel)
{
    static const HiddenArgument header[] = {
        {HIDDEN_GROUP_COUNT_X, 0, 4}, {HIDDEN_GROUP_COUNT_Y, 4, 4}, {HIDDEN_GROUP_COUNT_Z, 8, 4},
        {HIDDEN_GRID_SIZE_X, 12, 4},  {HIDDEN_GRID_SIZE_Y, 16, 4},  {HIDDEN_GRID_SIZE_Z, 20, 4},
        {HIDDEN_GROUP_SIZE_X, 24, 4}, {HIDDEN_GROUP_SIZE_Y, 28, 4}, {HIDDEN_GROUP_SIZE_Z, 32, 4}};
    kernel->hidden = header;
    kernel->hidden_count = COUNT_OF(header);
    kernel->explicit_offset = MESA_EXPLICIT_OFFSET;
}

static bool ends_its_wave(const Program *program, const Kernel *function)
{
    uint64_t size = function->end - function->entry;
    const uint8_t *code = program_bytes(program, function->entry, size);
    Inst inst;
    for (uint64_t at = 0; code && at < size; at += inst.size) {
        if (!isa_decode(function->target, code + at, size - at, &inst))
            inst.size = sizeof(uint32_t);
        else if (isa_flow(&inst) == FLOW_END)
            return true;
    }
    return false;
}

/*
 * Kernels always get their workgroup's id, and compute shaders only if they ask. On gfx12 they all
 * do, so there a shader can be told only if it has no user SGPRs and returns to what follows it.
 */
static bool looks_like_kernel(const Program *program, const Kernel *function,
                              const Descriptor *descriptor)
{
    return descriptor->system_sgprs & SYSTEM_SGPR_GROUP_ID_X &&
           (!target_has(function->target, FEATURE_GROUP_IDS_IN_TTMPS) ||
            descriptor->user_sgpr_count || ends_its_wave(program, function));
}

static void configure(Loader *loader, Kernel *function, const Configuration *configuration, Abi abi)
{
    Program *program = loader->program;
    Descriptor descriptor =
        descriptor_from_registers(function->target, configuration->rsrc1, configuration->rsrc2);
    descriptor.scratch_bytes = configuration->scratch_bytes;
    descriptor.lds_bytes = MAX_OF(descriptor.lds_bytes, configuration->lds_bytes);
    descriptor.dynamic_stack = configuration->is_anothers;
    if (configuration->stage != COMPUTE_PGM_RSRC1 ||
        !looks_like_kernel(program, function, &descriptor)) {
        /* LLVM states the mode for compute shaders; for other stages, at best the float part. */
        enum { MODE_IEEE = 1 << 9 };
        if (configuration->rsrc1 >> 12)
            function->descriptor.mode = descriptor.mode;
        else if (configuration->stage != COMPUTE_PGM_RSRC1)
            function->descriptor.mode &= ~(uint32_t)MODE_IEEE;
        function->descriptor.scratch_bytes = descriptor.scratch_bytes;
        return;
    }
    if (program_find_kernel(program, function->signature.name))
        return;
    Kernel kernel = *function;
    kernel.abi = abi;
    kernel.descriptor = descriptor;
    kernel.descriptor.user_sgprs = infer_user_sgprs(program, &kernel);
    kernel.signature.undescribed_bytes = UNKNOWN_ARGUMENT_BYTES;
    if (abi == ABI_MESA && loader->object->os != OS_MESA)
        add_mesa_header(&kernel);
    VEC_PUSH_IN(loader->arena, &program->kernels, kernel);
}

static bool is_stage(uint32_t address)
{
    for (size_t i = 0; i < COUNT_OF(stages); i++)
        if (stages[i].rsrc1 == address)
            return true;
    return false;
}

/* The section lists registers and values for each function in turn, starting with an RSRC1. */
static bool next_configuration(const Target *target, const Section *section, size_t *at,
                               Configuration *configuration)
{
    enum { WAVESIZE_SHIFT = 12 };
    uint32_t block_bytes = target->family->scratch_granule / target_wave_lanes(target);
    *configuration = (Configuration){0};
    for (; *at + 8 <= section->bytes.length; *at += 8) {
        uint32_t address = (uint32_t)load_le(section->bytes.data + *at, 4);
        uint32_t value = (uint32_t)load_le(section->bytes.data + *at + 4, 4);
        if (is_stage(address) && configuration->stage)
            break;
        if (is_stage(address))
            *configuration = (Configuration){.stage = address, .rsrc1 = value};
        else if (address == configuration->stage + RSRC2_AFTER_RSRC1)
            configuration->rsrc2 = value;
        else if (address == COMPUTE_TMPRING_SIZE || address == SPI_TMPRING_SIZE)
            configuration->scratch_bytes =
                (value >> WAVESIZE_SHIFT & (uint32_t)low_bits(target->family->scratch_size_bits)) *
                block_bytes;
    }
    return configuration->stage != 0;
}

static bool is_alias_of_previous(const Kernel *function, const Kernel *first)
{
    return function != first && function->end != function->entry &&
           function->entry == function[-1].entry && function->end == function[-1].end;
}

static bool read_config_section(Loader *loader, const Section *section)
{
    ProgramDetail *detail = loader->program->detail;
    Configuration configuration = {0};
    size_t at = 0;
    FOR_EACH(function, &detail->functions) {
        if (!is_alias_of_previous(function, detail->functions.items) &&
            !next_configuration(function->target, section, &at, &configuration))
            return diag_error_in(loader->diag, loader->program->name,
                                 ".AMDGPU.config has no entry for %s", function->signature.name);
        configure(loader, function, &configuration, ABI_MESA);
    }
    return true;
}

static uint32_t pal_number(const json_t *map, const char *key)
{
    const json_t *value = json_object_get(map, key);
    return json_is_true(value) ? 1 : (uint32_t)json_integer_value(value);
}

static uint32_t pal_register(const json_t *pipeline, uint32_t address)
{
    char key[16];
    snprintf(key, sizeof key, "%u", address / 4);
    return pal_number(json_object_get(pipeline, ".registers"), key);
}

/* LLVM aligns entry points to 256 bytes, and opens what can be called with a wait for everything.
 */
static bool looks_callable(const Program *program, const Kernel *function)
{
    enum { ENTRY_ALIGNMENT = 256 };
    const uint8_t *code = program_bytes(program, function->entry, 4);
    Inst first;
    return function->entry % ENTRY_ALIGNMENT ||
           (code && isa_decode(function->target, code, 4, &first) &&
            (first.op == OP_s_waitcnt || first.op == OP_s_wait_loadcnt_dscnt) && !first.imm);
}

/* A pipeline names one function for each stage, so of several in a stage only the last is named. */
static bool find_pal_stage(const Program *program, const json_t *pipeline, const Kernel *function,
                           size_t *found, bool *is_named)
{
    if (json_object_get(json_object_get(pipeline, ".shader_functions"), function->signature.name))
        return false;
    size_t present = 0;
    for (size_t i = 0; i < COUNT_OF(stages); i++) {
        const json_t *stage =
            json_object_get(json_object_get(pipeline, ".hardware_stages"), stages[i].pal_name);
        const json_t *entry = json_object_get(stage, ".entry_point_symbol");
        const char *name =
            json_string_value(entry ? entry : json_object_get(stage, ".entry_point"));
        if (!stage && !pal_register(pipeline, stages[i].rsrc1))
            continue;
        *found = i;
        present++;
        *is_named = name && string_equal(name, function->signature.name);
        if (*is_named)
            return true;
    }
    return present == 1 && !looks_callable(program, function);
}

/* From version 3, PAL names the fields of the registers one by one. */
static void read_pal_fields(const json_t *pipeline, const json_t *stage, Configuration *to)
{
    const json_t *compute = json_object_get(pipeline, ".compute_registers");
    enum { DX10_CLAMP = 1 << 21, MOST_VGPR_BLOCKS = 63 };
    to->rsrc1 = MOST_VGPR_BLOCKS | 0xf << 6 | pal_number(stage, ".float_mode") << 12 | DX10_CLAMP |
                pal_number(stage, ".ieee_mode") << 23 | pal_number(stage, ".wgp_mode") << 29;
    to->rsrc2 = pal_number(stage, ".scratch_en") | pal_number(stage, ".user_sgprs") << 1 |
                pal_number(compute, ".tgid_x_en") << 7 | pal_number(compute, ".tgid_y_en") << 8 |
                pal_number(compute, ".tgid_z_en") << 9 | pal_number(compute, ".tg_size_en") << 10 |
                pal_number(compute, ".tidig_comp_cnt") << 11;
}

/* LLVM only passes on what its caller put in the metadata, so the code's own syntax comes first. */
static void read_pal_wave(Loader *loader, const json_t *pipeline, const json_t *stage,
                          bool is_compute, Kernel *function)
{
    enum { CS_W32_EN = 1 << 15 };
    unsigned lanes = pal_number(stage, ".wavefront_size");
    if (is_compute && pal_register(pipeline, COMPUTE_DISPATCH_INITIATOR) & CS_W32_EN)
        lanes = 32;
    CodeSpan *span = program_wave_span(loader->program, function->entry);
    if (!span || span->basis >= WAVE_ASKED || !target_has_wave(function->target, lanes))
        return;
    span->lanes = (uint8_t)lanes;
    span->basis = WAVE_STATED;
    function->target = program_target_at(loader->program, function->entry);
    function->states_wave = true;
}

static void read_pal_pipeline(Loader *loader, const json_t *pipeline)
{
    FOR_EACH(function, &loader->program->detail->functions) {
        size_t index = 0;
        bool is_named = false;
        if (!find_pal_stage(loader->program, pipeline, function, &index, &is_named))
            continue;
        const json_t *stage =
            json_object_get(json_object_get(pipeline, ".hardware_stages"), stages[index].pal_name);
        uint32_t address = stages[index].rsrc1;
        Configuration configuration = {.stage = address,
                                       .rsrc1 = pal_register(pipeline, address),
                                       .rsrc2 = pal_register(pipeline, address + RSRC2_AFTER_RSRC1),
                                       .scratch_bytes = pal_number(stage, ".scratch_memory_size"),
                                       .lds_bytes = pal_number(stage, ".lds_size"),
                                       .is_anothers = !is_named};
        if (json_object_get(stage, ".float_mode"))
            read_pal_fields(pipeline, stage, &configuration);
        read_pal_wave(loader, pipeline, stage, address == COMPUTE_PGM_RSRC1, function);
        configure(loader, function, &configuration, ABI_PAL);
    }
}

bool find_configured_kernels(Loader *loader)
{
    const json_t *pipeline =
        json_array_get(json_object_get(loader->metadata, "amdpal.pipelines"), 0);
    if (pipeline)
        read_pal_pipeline(loader, pipeline);
    const Section *config = object_section_named(loader->object, ".AMDGPU.config");
    /* An HSA kernel is described by its own descriptor, whatever else the file holds. */
    bool described = loader->object->os == OS_HSA && loader->program->kernels.count;
    return !config || !config->size || described || read_config_section(loader, config);
}
