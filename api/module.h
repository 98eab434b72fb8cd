/*
 * A module: machine code, or IR or source code that is compiled or interpreted, at a load address
 * of its own. The command and the library both load programs here.
 */
#ifndef API_MODULE_H
#define API_MODULE_H

#include "api/clang/declarations.h"
#include "api/device.h"
#include "core/assembly_inputs.h"
#include "core/source_inputs.h"
#include "frontend/interp/interp.h"
#include "sim/sim.h"

typedef struct {
    const char *mcpu;    /* NULL for what the program says */
    unsigned wave_lanes; /* for code that does not state its own; or 0 */
    const char *host;    /* as for sim_create */
    uint64_t base;       /* the start of a span of the address map; 0 for the next free one */
    AssemblyInputs assembly;
    SourceInputs source;
    bool interpret;
    /* If set, only its `kernel` will be run, which may then be a plain function. No other function
     * of IR is compiled. */
    const struct LaunchRequest *only_launch;
} ModuleOptions;

/* A kernel or function of a module, ready to be launched. It lasts as long as the module. */
typedef struct {
    Module *module;
    const Signature *signature;
    Target target;              /* with its own wave size */
    const Kernel *kernel;       /* NULL if the module is interpreted */
    const IrFunction *function; /* these two are NULL unless it is */
    InterpProgram *interpreted;
} EntryPoint;

struct gcnsim_module {
    Device *device;
    uint64_t base;
    Target target;
    Arena arena;
    Declarations declarations; /* what the machine code or the IR does not say */
    Source *source;            /* of IR; both are NULL for other input */
    IrModule *ir;
    const char *only_entry; /* the symbol that `only_launch` chose */
    struct FunctionCall
        *call;        /* if that is a kernel which was added to call a function; else NULL */
    Program *program; /* both are NULL if the module is interpreted */
    Simulator *simulator;
    VEC(EntryPoint *) entries;
    bool constructed; /* the interpreter has run the global constructors */
    Text printed;     /* by module_start */
};

/* These read, compile and link, and leave the device's memory alone. NULL after an error. */
Module *module_open(Device *device, const char *name, const void *bytes, size_t size,
                    const ModuleOptions *options, Diag *diag);
Module *module_open_file(Device *device, const char *path, const ModuleOptions *options,
                         Diag *diag);
/* The two ends of a call that loads a module and starts it. `flags` are those of gcnsim.h. */
bool module_begin_loading(Device *device, const char *mcpu, unsigned flags, ModuleOptions *options);
Module *module_conclude_loading(Device *device, Module *module);
/* Maps the module and runs its init kernels, which its first launch does otherwise. */
bool module_start(Module *module, Diag *diag);

/* `name` may be NULL if there is only one. NULL after an error. */
const EntryPoint *module_entry(Module *module, const char *name, Diag *diag);
/* Puts the code and variables into a memory that lacks them, as a run would. */
bool entry_map(const EntryPoint *entry, Diag *diag);
/* For those that run machine code in a way of their own, as the cycle model does. */
SimJob entry_job(const EntryPoint *entry, const Launch *launch, const Observer *observers,
                 size_t observer_count);
/* Runs in the device's memory. Observers are for machine code. Free `result` either way. */
bool entry_run(const EntryPoint *entry, const Launch *launch, const Observer *observers,
               size_t observer_count, SimResult *result, Diag *diag);
/* Fills `result` from an interpreter's run that has ended. False, after an error, if the run met
 * something that is not supported. */
bool entry_take_result(const EntryPoint *entry, const Interp *run, SimResult *result, Diag *diag);

#endif
