/* What a driver and the hardware give a kernel: arguments, the runtime's memory, first registers.
 */
#ifndef SIM_ABI_H
#define SIM_ABI_H

#include "sim/state.h"

/* The addresses of the runtime's regions; 0 for one that the kernel has no way to find. */
typedef struct {
    uint64_t arguments, packet, queue;
} RuntimeAddresses;

/* What a listing computes is often only in its registers, be it a kernel or a function. */
static inline bool abi_reports_registers(const Kernel *kernel)
{
    return kernel->abi == ABI_LISTING || kernel->assumptions;
}

/* Fills the sizes in dispatch->startup, and adds the runtime's regions to the job's memory. */
bool abi_lay_out_memory(Dispatch *dispatch, RuntimeAddresses *addresses, Diag *diag);
/* Fills the registers in dispatch->startup. */
bool abi_plan_registers(Dispatch *dispatch, const RuntimeAddresses *addresses, Diag *diag);
void abi_scratch_descriptor(const Dispatch *dispatch, uint32_t words[4]);
/* Of the buffer that the setting names. */
void abi_buffer_descriptor(const Target *target, const RegisterSetting *setting, uint32_t words[4]);
/* Sets the registers of all of a group's waves. */
void abi_start_waves(Group *group);

#endif
