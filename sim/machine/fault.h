/* The kinds of fault that end a launch, as Finding.kind gives them. */
#ifndef SIM_MACHINE_FAULT_H
#define SIM_MACHINE_FAULT_H

#define FAULT_ADDRESS "address"
#define FAULT_ILLEGAL "instruction"
#define FAULT_UNSUPPORTED "unsupported" /* valid on a GPU, but not simulated */
#define FAULT_TRAP "trap"
#define FAULT_DEADLOCK "deadlock"
#define FAULT_STEP_LIMIT "step-limit"

#endif
