/* The memory that a driver prepares for a launch. */
#include "sim/abi.h"

#include "core/limits.h"
#include "isa/object/assumptions.h"
#include "sim/hostcall.h"
#include "sim/memory/resource.h"
#include "sim/printf.h"

#include <inttypes.h>

enum {
    ARGUMENT_PADDING = 64, /* compilers widen and merge the loads of arguments */
    DEFAULT_LDS_ALIGNMENT = 16,
    SMALLEST_LDS_BYTES = 32768, /* of any chip */
    QUEUE_BYTES = 256,
    QUEUE_APERTURES = 0x40,
    PAL_TABLE_ENTRIES = 2, /* scratch for graphics, then for compute */
};

/* hsa_kernel_dispatch_packet_t */
typedef struct {
    uint16_t header, dimensions, group_size[3], reserved;
    uint32_t grid_size[3], scratch_bytes, lds_bytes;
    uint64_t kernel_object, arguments, unused, completion_signal;
} DispatchPacket;

enum { PACKET_KERNEL_DISPATCH = 2 };

enum { RUNTIME_REGIONS_OF_A_LAUNCH = 5 }; /* at most */

static uint64_t runtime_address(uint64_t number)
{
    return ADDRESS_RUNTIME + number * RUNTIME_SPACING + RUNTIME_LOW_HALF;
}

/* Launches with other sizes of arguments leave regions behind. They go when the room runs short. */
static void make_runtime_room(Memory *memory)
{
    if (!memory_find(memory, runtime_address(RUNTIME_REGIONS - RUNTIME_REGIONS_OF_A_LAUNCH)))
        return;
    for (uint64_t number = 0; number < RUNTIME_REGIONS; number++) {
        Region *region = memory_find(memory, runtime_address(number));
        if (region)
            memory_remove(memory, region);
    }
}

/* A zeroed region of the runtime's; that of an earlier launch if it fits. */
static Region *runtime_region(Memory *memory, const char *name, uint64_t size, Diag *diag)
{
    uint64_t base = runtime_address(0);
    Region *region;
    for (; (region = memory_find(memory, base)); base += RUNTIME_SPACING) {
        if (region->size == size && string_equal(region->name, name)) {
            memset(region->bytes, 0, size);
            return region;
        }
    }
    region = memory_add_at(memory, REGION_RUNTIME, name, base, size, diag);
    if (region)
        region->owner = NULL; /* it serves every program */
    return region;
}

static bool add_constants(Memory *memory, const char *name, const void *bytes, size_t size,
                          uint64_t *address, Diag *diag)
{
    Region *region = runtime_region(memory, name, size, diag);
    if (!region)
        return false;
    memcpy(region->bytes, bytes, size);
    region->read_only = true;
    *address = region->base;
    return true;
}

/* Where the LDS of the arguments before number `count` ends, if they come after `end`. */
static uint64_t lds_end_after(uint64_t end, const Launch *launch, size_t count)
{
    if (launch->dynamic_lds_bytes)
        end =
            align_up(end, launch->kernarg ? 1 : DEFAULT_LDS_ALIGNMENT) + launch->dynamic_lds_bytes;
    for (size_t i = 0; i < count; i++) {
        const Argument *argument = &launch->arguments.items[i];
        if (argument->param.kind == PARAM_LDS && launch_lds_owner(launch, i) == i)
            end = align_up(end, MAX_OF(argument->param.pointee_align, DEFAULT_LDS_ALIGNMENT)) +
                  argument->lds_bytes;
    }
    return end;
}

static uint64_t lds_end(const Kernel *kernel, const Launch *launch, size_t count)
{
    enum { WIDEST_ALIGNMENT = 128 };
    uint64_t all = kernel->descriptor.lds_bytes;
    if ((kernel->abi != ABI_LISTING && kernel->abi != ABI_SHADER) || all < SMALLEST_LDS_BYTES)
        return lds_end_after(all, launch, count);
    /* A compiler has put its own variables at the bottom, and nothing says how far they reach. */
    bool is_compiled = kernel->assumptions && kernel->assumptions->layouts.count;
    uint64_t needed = align_up(lds_end_after(0, launch, launch->arguments.count), WIDEST_ALIGNMENT);
    return lds_end_after(is_compiled && needed < all ? all - needed : 0, launch, count);
}

uint32_t sim_lds_address(const Kernel *kernel, const Launch *launch, size_t argument)
{
    argument = launch_lds_owner(launch, argument);
    return (uint32_t)(lds_end(kernel, launch, argument + 1) -
                      launch->arguments.items[argument].lds_bytes);
}

static bool lay_out_lds(Dispatch *dispatch, Diag *diag)
{
    const Kernel *kernel = dispatch->job.kernel;
    const Launch *launch = dispatch->job.launch;
    const Target *target = dispatch_target(dispatch);
    Startup *startup = &dispatch->startup;
    uint64_t bytes = lds_end(kernel, launch, launch->arguments.count);
    bytes = align_up(MAX_OF(bytes, kernel->descriptor.lds_bytes), 4);
    if (bytes > target_lds_bytes(target))
        return diag_error(diag, NO_LOC,
                          "a workgroup of %s needs %" PRIu64 " bytes of LDS, but %s has %u",
                          kernel->signature.name, bytes, target->name, target_lds_bytes(target));
    startup->lds_bytes = (uint32_t)bytes;

    for (size_t i = 0; i < launch->arguments.count; i++) {
        const Argument *argument = &launch->arguments.items[i];
        Region *region = argument->param.kind == PARAM_LDS && argument->buffer
                             ? memory_named(dispatch->job.memory, argument->buffer)
                             : NULL;
        if (!region || launch_lds_owner(launch, i) != i)
            continue;
        uint32_t size = (uint32_t)MIN_OF(argument->lds_bytes, region->size);
        VEC_PUSH_IN(&dispatch->arena, &startup->lds_images,
                    (LdsImage){sim_lds_address(kernel, launch, i), size, region,
                               arena_copy(&dispatch->arena, region->bytes, size)});
    }
    return true;
}

static bool lay_out_scratch(Dispatch *dispatch, Diag *diag)
{
    const Kernel *kernel = dispatch->job.kernel;
    const Descriptor *descriptor = &kernel->descriptor;
    unsigned lanes = dispatch_wave_lanes(dispatch);
    uint64_t bytes = align_up((uint64_t)descriptor->scratch_bytes * lanes,
                              kernel->target->family->scratch_granule);
    if (bytes > MAX_WAVE_SCRATCH_BYTES)
        return diag_error(
            diag, NO_LOC, "%s needs %u bytes of scratch per work-item; the limit is %u",
            kernel->signature.name, descriptor->scratch_bytes, MAX_WAVE_SCRATCH_BYTES / lanes);
    /* Only HSA says whether a stack may grow. */
    bool exact = kernel->abi == ABI_HSA && !descriptor->dynamic_stack;
    dispatch->startup.scratch_bytes = exact ? bytes : MAX_WAVE_SCRATCH_BYTES;
    return true;
}

/* The last word of RDNA's: a valid format, the resource level, and no check of the range. */
enum { RDNA_SCRATCH_WORD = 20 << 12 | 1 << 24 | 2 << 28 };

static void describe_scratch(const Dispatch *dispatch, unsigned lanes, uint32_t words[4])
{
    const Target *target = dispatch_target(dispatch);
    unsigned element = MAX_OF(dispatch->job.kernel->descriptor.scratch_element_bytes, 4);
    words[0] = (uint32_t)ADDRESS_SCRATCH;
    words[1] = (uint32_t)(ADDRESS_SCRATCH >> 32) | 1u << RESOURCE_SWIZZLE_BIT;
    words[2] = UINT32_MAX;
    words[3] = 1u << RESOURCE_ADD_LANE_BIT | (unsigned)__builtin_ctz(lanes / 8)
                                                 << RESOURCE_INDEX_STRIDE_SHIFT;
    if (target_has(target, FEATURE_BUFFER_ELEMENT_SIZE))
        words[3] |= (unsigned)(__builtin_ctz(element) - 1) << RESOURCE_ELEMENT_SHIFT;
    if (target->family->range_check == RANGE_CHECK_BY_OOB_SELECT)
        words[3] |= RDNA_SCRATCH_WORD;
    else if (!target_has(target, FEATURE_BUFFER_WIDE_STRIDE))
        words[3] |= 0xfu << RESOURCE_NUMBER_FORMAT_SHIFT; /* a valid format, as LLVM's */
}

void abi_scratch_descriptor(const Dispatch *dispatch, uint32_t words[4])
{
    describe_scratch(dispatch, dispatch_wave_lanes(dispatch), words);
}

/* PAL code finds its table from the high half of the pc and a low half in s0. */
static bool add_pal_table(Dispatch *dispatch, Diag *diag)
{
    uint32_t table[PAL_TABLE_ENTRIES][4];
    uint64_t base = dispatch->simulator->program->base + RUNTIME_LOW_HALF;
    Region *region = memory_find(dispatch->job.memory, base);
    if (!region)
        region = memory_add_at(dispatch->job.memory, REGION_RUNTIME, "PAL table", base,
                               sizeof table, diag);
    if (!region)
        return false;
    for (size_t i = 0; i < PAL_TABLE_ENTRIES; i++)
        describe_scratch(dispatch, 64, table[i]); /* a wave32 mends the stride itself */
    if (region->kind == REGION_RUNTIME) {
        memcpy(region->bytes, table, sizeof table);
        region->read_only = true;
    }
    return true;
}

static uint64_t hidden_value(const Dispatch *dispatch, const RuntimeAddresses *addresses,
                             HiddenKind kind)
{
    const Launch *launch = dispatch->job.launch;
    for (size_t i = launch->hidden.count; i-- > 0;)
        if (string_equal(launch->hidden.items[i].name, hidden_kind_name(kind)))
            return launch->hidden.items[i].value;
    for (unsigned axis = 0; axis < 3; axis++) {
        if (kind == HIDDEN_GLOBAL_OFFSET_X + axis)
            return launch->offset[axis];
        if (kind == HIDDEN_BLOCK_COUNT_X + axis)
            return launch->grid[axis] / launch->group[axis];
        if (kind == HIDDEN_GROUP_SIZE_X + axis)
            return launch->group[axis];
        if (kind == HIDDEN_REMAINDER_X + axis)
            return launch->grid[axis] % launch->group[axis];
        if (kind == HIDDEN_GRID_SIZE_X + axis)
            return launch->grid[axis];
        if (kind == HIDDEN_GROUP_COUNT_X + axis)
            return dispatch->groups_along[axis];
    }
    switch (kind) {
    case HIDDEN_GRID_DIMS: return MAX_OF(launch->dimensions, 1);
    case HIDDEN_PRINTF_BUFFER:
        return dispatch->startup.printf_buffer ? dispatch->startup.printf_buffer->base : 0;
    case HIDDEN_HOSTCALL_BUFFER:
        return dispatch->startup.hostcall_buffer ? dispatch->startup.hostcall_buffer->base : 0;
    case HIDDEN_DYNAMIC_LDS_SIZE: return launch->dynamic_lds_bytes;
    case HIDDEN_PRIVATE_BASE: return ADDRESS_SCRATCH_APERTURE >> 32;
    case HIDDEN_SHARED_BASE: return ADDRESS_LDS_APERTURE >> 32;
    case HIDDEN_QUEUE_POINTER: return addresses->queue;
    default: return 0;
    }
}

static uint64_t argument_bytes(const Kernel *kernel, const Launch *launch)
{
    uint64_t size = MAX_OF(kernel->kernarg_bytes, launch->kernarg_bytes);
    FOR_EACH(argument, &launch->arguments)
        size = MAX_OF(size, (uint64_t)kernel->explicit_offset + argument->param.offset +
                                argument->param.size);
    for (size_t i = 0; i < kernel->hidden_count; i++)
        size = MAX_OF(size, (uint64_t)kernel->hidden[i].offset + kernel->hidden[i].size);
    return size;
}

static void put_number(uint8_t *to, uint64_t value, size_t size)
{
    memcpy(to, &value, MIN_OF(size, sizeof value));
}

/* Nothing defines the bytes between the arguments, nor those before the hidden ones begin. */
static void fill_padding(const Kernel *kernel, const Launch *launch, uint8_t *bytes)
{
    uint64_t end = 0;
    FOR_EACH(argument, &launch->arguments)
        end = MAX_OF(end, (uint64_t)argument->param.offset + argument->param.size);
    if (!kernel->signature.undescribed)
        fill_unwritten(bytes + kernel->explicit_offset, align_up(end, sizeof(uint64_t)),
                       launch->garbage_seed);
}

/* Without metadata, pointers fill the slots after the arguments that were given. */
static bool is_hidden_slot(const Kernel *kernel, const Param *param)
{
    return kernel->assumptions && kernel->hidden_count && !kernel->explicit_offset &&
           param->offset >= kernel->hidden[0].offset;
}

static bool add_arguments(Dispatch *dispatch, RuntimeAddresses *addresses, Diag *diag)
{
    const Kernel *kernel = dispatch->job.kernel;
    const Launch *launch = dispatch->job.launch;
    uint64_t size = argument_bytes(kernel, launch);
    if (size > LIMIT_ARGUMENT_BYTES)
        return diag_error(diag, NO_LOC, "%s has %" PRIu64 " bytes of arguments; the limit is %d",
                          kernel->signature.name, size, LIMIT_ARGUMENT_BYTES);
    size = align_up(size, ARGUMENT_PADDING) + ARGUMENT_PADDING;
    uint8_t *bytes = ARENA_NEW(&dispatch->arena, uint8_t, size);
    fill_padding(kernel, launch, bytes);
    for (size_t i = 0; i < kernel->hidden_count; i++) {
        const HiddenArgument *hidden = &kernel->hidden[i];
        put_number(bytes + hidden->offset, hidden_value(dispatch, addresses, hidden->kind),
                   hidden->size);
    }
    for (size_t i = 0; i < launch->arguments.count; i++) {
        const Argument *argument = &launch->arguments.items[i];
        uint8_t *to = bytes + kernel->explicit_offset + argument->param.offset;
        if (argument->defaulted && is_hidden_slot(kernel, &argument->param))
            continue;
        if (argument->param.kind == PARAM_LDS)
            put_number(to, sim_lds_address(kernel, launch, i) + (uint32_t)argument->lds_offset,
                       argument->param.size);
        else if (argument->value)
            memcpy(to, argument->value, argument->param.size);
    }
    if (launch->kernarg)
        memcpy(bytes, launch->kernarg, launch->kernarg_bytes);
    return add_constants(dispatch->job.memory, "kernel arguments", bytes, size,
                         &addresses->arguments, diag);
}

static bool add_packet(Dispatch *dispatch, RuntimeAddresses *addresses, Diag *diag)
{
    const Launch *launch = dispatch->job.launch;
    DispatchPacket packet = {
        .header = PACKET_KERNEL_DISPATCH,
        .dimensions = (uint16_t)MAX_OF(launch->dimensions, 1),
        .scratch_bytes =
            (uint32_t)(dispatch->startup.scratch_bytes / dispatch_wave_lanes(dispatch)),
        .lds_bytes = dispatch->startup.lds_bytes,
        .kernel_object = dispatch->job.kernel->descriptor_address,
        .arguments = addresses->arguments,
    };
    for (unsigned axis = 0; axis < 3; axis++) {
        packet.group_size[axis] = (uint16_t)launch->group[axis];
        packet.grid_size[axis] = launch->grid[axis];
    }
    return add_constants(dispatch->job.memory, "dispatch packet", &packet, sizeof packet,
                         &addresses->packet, diag);
}

static bool add_queue(Dispatch *dispatch, RuntimeAddresses *addresses, Diag *diag)
{
    uint32_t queue[QUEUE_BYTES / 4] = {
        [QUEUE_APERTURES / 4] = ADDRESS_LDS_APERTURE >> 32,
        [QUEUE_APERTURES / 4 + 1] = ADDRESS_SCRATCH_APERTURE >> 32,
    };
    return add_constants(dispatch->job.memory, "queue", queue, sizeof queue, &addresses->queue,
                         diag);
}

static bool has_hidden(const Kernel *kernel, HiddenKind kind)
{
    for (size_t i = 0; i < kernel->hidden_count; i++)
        if (kernel->hidden[i].kind == kind)
            return true;
    return false;
}

static bool add_printf_buffer(Dispatch *dispatch, Diag *diag)
{
    const Program *program = dispatch->simulator->program;
    if (dispatch->job.launch->kernarg)
        return true;
    if (dispatch->job.kernel->abi == ABI_HSA && !program->printf_formats.count &&
        program_find_symbol(program, "__printf_alloc"))
        diag_warning(
            diag, NO_LOC,
            "%s calls the device library's stub of printf, which prints nothing; "
            "link that library after optimisation (clang -Xclang -mlink-builtin-bitcode-postopt)",
            program->name);
    if (!has_hidden(dispatch->job.kernel, HIDDEN_PRINTF_BUFFER))
        return true;
    /* OpenCL numbers its formats from 1; HIP gives them all 0, and lays the buffer out otherwise.
     */
    if (program->printf_formats.count && program->printf_formats.items[0].id == 0)
        return diag_error(diag, NO_LOC,
                          "%s uses HIP's -mprintf-kind=buffered, which is not supported; "
                          "compile it with -mprintf-kind=hostcall",
                          program->name);
    Region *region =
        runtime_region(dispatch->job.memory, "printf buffer", PRINTF_BUFFER_BYTES, diag);
    if (region)
        printf_prepare_buffer(region);
    dispatch->startup.printf_buffer = region;
    return region != NULL;
}

static bool add_hostcall_buffer(Dispatch *dispatch, Diag *diag)
{
    if (!dispatch->simulator->calls_host || dispatch->job.launch->kernarg ||
        !has_hidden(dispatch->job.kernel, HIDDEN_HOSTCALL_BUFFER))
        return true;
    uint64_t waves = dispatch->group_count * MAX_GROUP_WAVES;
    Region *region =
        runtime_region(dispatch->job.memory, "hostcall buffer", hostcall_buffer_bytes(waves), diag);
    if (region)
        hostcall_prepare_buffer(region, waves);
    dispatch->startup.hostcall_buffer = region;
    return region != NULL;
}

/* Only HSA's metadata says where the offset goes, and leaves it out if the kernel never asks. */
static bool check_global_offset(const Kernel *kernel, const Launch *launch, Diag *diag)
{
    return !(launch->offset[0] | launch->offset[1] | launch->offset[2]) ||
           (kernel->abi == ABI_HSA && !kernel->signature.undescribed) ||
           (kernel->assumptions && has_hidden(kernel, HIDDEN_GLOBAL_OFFSET_X)) ||
           diag_error(diag, NO_LOC, "%s has no HSA metadata, so it cannot be given a global offset",
                      kernel->signature.name);
}

/* How an entry of a listing starts depends on the launch. */
static bool settle_kernel(Dispatch *dispatch, Diag *diag)
{
    SimJob *job = &dispatch->job;
    if (!job->kernel->assumptions)
        return true;
    Kernel *settled = ARENA_NEW(&dispatch->arena, Kernel, 1);
    bool ok = kernel_settle(dispatch->simulator->program, job->kernel, job->launch, job->memory,
                            &dispatch->arena, settled, diag);
    job->kernel = settled;
    return ok;
}

bool abi_lay_out_memory(Dispatch *dispatch, RuntimeAddresses *addresses, Diag *diag)
{
    if (!settle_kernel(dispatch, diag))
        return false;
    const Kernel *kernel = dispatch->job.kernel;
    uint32_t pointers = kernel->descriptor.user_sgprs;
    bool wants_queue =
        pointers & USER_SGPR_QUEUE_POINTER || has_hidden(kernel, HIDDEN_QUEUE_POINTER);
    *addresses = (RuntimeAddresses){0};
    make_runtime_room(dispatch->job.memory);
    return check_global_offset(kernel, dispatch->job.launch, diag) && lay_out_lds(dispatch, diag) &&
           lay_out_scratch(dispatch, diag) && add_printf_buffer(dispatch, diag) &&
           add_hostcall_buffer(dispatch, diag) &&
           (!wants_queue || add_queue(dispatch, addresses, diag)) &&
           add_arguments(dispatch, addresses, diag) &&
           (!(pointers & USER_SGPR_DISPATCH_POINTER) || add_packet(dispatch, addresses, diag)) &&
           (kernel->abi == ABI_HSA || kernel->abi == ABI_LISTING || add_pal_table(dispatch, diag));
}
