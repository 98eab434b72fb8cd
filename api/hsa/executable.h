/* Executables: sets of loaded code objects, with their kernels and variables. */
#ifndef API_HSA_EXECUTABLE_H
#define API_HSA_EXECUTABLE_H

#include "api/hsa/runtime.h"

typedef struct Executable Executable;

/* The handle of a symbol is its address, and so is that of an executable. */
typedef struct {
    Executable *executable;
    Module *module;
    const char *name;
    const Kernel *kernel;   /* either this, */
    const Symbol *variable; /* or this */
} ExecutableSymbol;

/* The program must not use one on two threads until it is frozen. */
struct Executable {
    Arena arena;
    hsa_profile_t profile;
    bool frozen;
    VEC(Module *) modules;
    VEC(ExecutableSymbol *) symbols;
    NameMap by_name;
    unsigned holds; /* under the runtime's lock */
};

Executable *executable_of(hsa_executable_t executable); /* NULL if there is none */

/* The kernel with this descriptor, which stays loaded until it is released; or NULL. */
const ExecutableSymbol *kernel_hold(uint64_t kernel_object);
void kernel_release(const ExecutableSymbol *symbol);

#endif
