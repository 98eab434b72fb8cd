/* What a kernel's descriptor allocates, and how to ask for more. */
#ifndef SIM_CHECK_ALLOCATION_H
#define SIM_CHECK_ALLOCATION_H

#include "isa/effects.h"
#include "isa/object/program.h"

typedef enum {
    ALLOCATE_VGPRS,
    ALLOCATE_SGPRS,
    ALLOCATE_LDS,
    ALLOCATE_SCRATCH,
    ALLOCATE_ARGUMENTS,
    ALLOCATE_COUNT
} Allocation;

/* The registers that some code names. Ready when zeroed. */
typedef struct {
    unsigned vgprs, agprs, sgprs; /* one more than the highest */
    bool sgpr_is_named[REG_SCALAR_COUNT];
    bool vcc, flat_scratch, xnack_mask;
} RegisterUse;

void register_use_add(RegisterUse *use, const Target *target, const Effects *effects);
void register_use_merge(RegisterUse *use, const RegisterUse *other);
/* Adds all of the kernel's code, run or not; if it makes calls, that of every function too. */
void register_use_add_kernel(RegisterUse *use, const Program *program, const Kernel *kernel);

/* As the hardware rounds them, with the named registers that lie at the top. */
unsigned allocated_sgprs(const Target *target, const Kernel *kernel);
/* The size of the arguments that the descriptor itself states; 0 if it states none. */
uint32_t declared_argument_bytes(const Program *program, const Kernel *kernel);

/* These write the setting, in the form that the kernel's file has, that gives it so much. */
void allocation_print_bytes(const Program *program, const Kernel *kernel, Allocation what,
                            uint64_t bytes, Text *out);
void allocation_print_vgprs(const Program *program, const Kernel *kernel, const RegisterUse *use,
                            Text *out);
/* Writes nothing if no setting would do. */
void allocation_print_sgprs(const Program *program, const Kernel *kernel, const RegisterUse *use,
                            Text *out);

#endif
