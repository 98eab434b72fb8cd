/* A call of a function in machine code, by LLVM's calling convention. */
#ifndef API_CALL_REGISTERS_H
#define API_CALL_REGISTERS_H

#include "api/call/call.h"
#include "sim/sim.h"

/* Whether the user means to call this code, rather than to start it with registers of their own. */
bool call_is_wanted(const Kernel *function, const LaunchRequest *request);
/* Fills in `call`, whose arena is set. */
bool call_in_registers(FunctionCall *call, const Kernel *function, const LaunchRequest *request,
                       Diag *diag);
/* Puts the arguments of a launch that has been bound into its registers. --set still wins. */
void call_set_registers(const FunctionCall *call, const Kernel *function, Memory *memory,
                        Launch *launch);
/* How many VGPRs hold the result. */
unsigned call_result_registers(const FunctionCall *call);
/* Copies one lane's result from the registers that its wave ended with. */
void call_read_registers(const FunctionCall *call, const Registers *registers, unsigned lane,
                         uint8_t *bytes);

#endif
