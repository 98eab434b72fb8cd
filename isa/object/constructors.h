/* The kernels that a runtime launches once, when it loads a program. */
#ifndef ISA_OBJECT_CONSTRUCTORS_H
#define ISA_OBJECT_CONSTRUCTORS_H

#include "isa/object/program.h"

/* The metadata's `.kind`. */
typedef enum { KERNEL_NORMAL, KERNEL_INIT, KERNEL_FINI } KernelKind;

KernelKind program_kernel_kind(const Program *program, const Kernel *kernel);
bool program_has_init_kernel(const Program *program);

#endif
