#include "api/hsa/packet.h"

#include "api/hsa/executable.h"
#include "api/hsa/signal.h"

#include <inttypes.h>

static bool is_optional_signal(hsa_signal_t signal)
{
    return !signal.handle || signal_is_valid(signal);
}

static unsigned dimensions_of(const hsa_kernel_dispatch_packet_t *packet)
{
    return packet->setup & low_bits(HSA_KERNEL_DISPATCH_PACKET_SETUP_WIDTH_DIMENSIONS);
}

const char *packet_flaw(const Packet *packet)
{
    const char *bad_dependency = "it waits for something that is not a signal";
    if (!is_optional_signal(packet->dispatch.completion_signal))
        return "its completion signal is not a signal";
    switch (packet_type(packet->header)) {
    case HSA_PACKET_TYPE_KERNEL_DISPATCH:
        return dimensions_of(&packet->dispatch) ? NULL : "its grid has no dimensions";
    case HSA_PACKET_TYPE_BARRIER_AND:
    case HSA_PACKET_TYPE_BARRIER_OR:
        for (size_t i = 0; i < COUNT_OF(packet->barrier.dep_signal); i++)
            if (!is_optional_signal(packet->barrier.dep_signal[i]))
                return bad_dependency;
        return NULL;
    case HSA_PACKET_TYPE_VENDOR_SPECIFIC:
        if (packet->value_barrier.header.AmdFormat != HSA_AMD_PACKET_TYPE_BARRIER_VALUE)
            return "of AMD's own packets, only the barrier on a value is implemented";
        return is_optional_signal(packet->value_barrier.signal) ? NULL : bad_dependency;
    default: return "only dispatch and barrier packets are implemented";
    }
}

static bool barrier_is_free(hsa_barrier_and_packet_t *barrier, bool needs_all)
{
    bool waits = false, one_passed = false;
    for (size_t i = 0; i < COUNT_OF(barrier->dep_signal); i++) {
        hsa_signal_t *signal = &barrier->dep_signal[i];
        if (signal->handle && signal_value(*signal) == 0) {
            signal->handle = 0;
            one_passed = true;
        }
        waits |= signal->handle != 0;
    }
    if (one_passed && !needs_all)
        memset(barrier->dep_signal, 0, sizeof barrier->dep_signal);
    return !waits || (one_passed && !needs_all);
}

static bool value_barrier_is_free(hsa_amd_barrier_value_packet_t *barrier)
{
    SignalTest test = {barrier->signal, (hsa_signal_condition_t)barrier->cond, barrier->value};
    if (test.signal.handle && signal_test_passes(&test, signal_value(test.signal) & barrier->mask))
        barrier->signal.handle = 0;
    return !barrier->signal.handle;
}

bool packet_is_free(Packet *packet)
{
    switch (packet_type(packet->header)) {
    case HSA_PACKET_TYPE_BARRIER_AND: return barrier_is_free(&packet->barrier, true);
    case HSA_PACKET_TYPE_BARRIER_OR: return barrier_is_free(&packet->barrier, false);
    case HSA_PACKET_TYPE_VENDOR_SPECIFIC: return value_barrier_is_free(&packet->value_barrier);
    default: return true;
    }
}

static HostLaunch launch_of(const hsa_kernel_dispatch_packet_t *packet,
                            const ExecutableSymbol *symbol)
{
    HostLaunch launch = {
        .module = symbol->module,
        .kernel = symbol->kernel,
        .dimensions = dimensions_of(packet),
        .grid = {packet->grid_size_x, packet->grid_size_y, packet->grid_size_z},
        .group = {packet->workgroup_size_x, packet->workgroup_size_y, packet->workgroup_size_z},
        .lds_bytes = packet->group_segment_size,
    };
    for (unsigned axis = launch.dimensions; axis < 3; axis++)
        launch.grid[axis] = launch.group[axis] = 1;
    uint32_t size = symbol->kernel->kernarg_bytes;
    launch.kernarg =
        size ? session_bytes(runtime.session, (uintptr_t)packet->kernarg_address, size) : "";
    return launch;
}

static hsa_status_t run(const HostLaunch *launch, uint64_t *start, uint64_t *end)
{
    if (!launch->kernarg) {
        session_say(runtime.session,
                    "error: the %" PRIu32 " bytes of arguments of %s are not in a buffer",
                    launch->kernel->kernarg_bytes, launch->kernel->signature.name);
        return HSA_STATUS_ERROR_INVALID_PACKET_FORMAT;
    }
    if (!launch->grid[0] || !launch->grid[1] || !launch->grid[2])
        return HSA_STATUS_SUCCESS;
    HostResult result = session_launch(runtime.session, launch);
    text_free(&result.printed);
    *start = result.start;
    *end = result.end;
    return result.status == LAUNCH_DONE      ? HSA_STATUS_SUCCESS
           : result.status == LAUNCH_FAULTED ? HSA_STATUS_ERROR_EXCEPTION
                                             : HSA_STATUS_ERROR_INVALID_PACKET_FORMAT;
}

hsa_status_t packet_dispatch(const hsa_kernel_dispatch_packet_t *packet, uint64_t *start,
                             uint64_t *end)
{
    const ExecutableSymbol *symbol = kernel_hold(packet->kernel_object);
    if (!symbol) {
        session_say(runtime.session,
                    "error: a packet launches 0x%" PRIx64 ", where no kernel is loaded",
                    packet->kernel_object);
        return HSA_STATUS_ERROR_INVALID_PACKET_FORMAT;
    }
    HostLaunch launch = launch_of(packet, symbol);
    hsa_status_t status = run(&launch, start, end);
    kernel_release(symbol);
    return status;
}
