/* Runs a kernel. To run one a step at a time, see sim/dispatch.h and sim/scheduler.h. */
#ifndef SIM_SIM_H
#define SIM_SIM_H

#include "isa/object/program.h"
#include "sim/machine/fault.h"
#include "sim/machine/observer.h"
#include "sim/registers.h"

/* A program's decoded code, kept for any number of launches, one at a time. */
typedef struct Simulator Simulator;

/* `host` names a HostPath, or is NULL for the best. Returns NULL after an error. */
Simulator *sim_create(const Program *program, const char *host, Diag *diag);
void sim_free(Simulator *simulator);

/* One launch. Everything that it points at must last until the run is over. */
typedef struct {
    const Kernel *kernel;
    const Launch *launch;
    /* Holds the buffers. The program and the runtime's regions are added unless they are there
     * already, so a caller may map the program first, and may use one Memory again. */
    Memory *memory;
    bool constructed; /* the program's init kernels have run, in some other Memory */
    struct Gds *gds;  /* that outlasts the launch; NULL for a fresh one */
    /* How many waves can wait for each other at once, if that is more than the scheduler's own. */
    unsigned resident_waves;
    /* Asked, on any thread, before waves that poll memory are called hung: whether something
     * outside the launch may yet write what they wait for. May be NULL. */
    bool (*may_be_answered)(void *context);
    void *answer_context;

    /* With any observer the run is deterministic, and on one thread unless that can be split. */
    const Observer *observers;
    size_t observer_count;
} SimJob;

typedef struct {
    uint64_t waves, instructions;
    double seconds;
    const Finding *fault; /* NULL if the kernel ran to its end */
    Text printed;         /* by the kernel's printf */
    Registers registers;  /* of the first wave, when it ended or the run stopped */
    Findings storage;
} SimResult;

/* False, after an error, if the launch does not suit the kernel. Free `result` either way. */
bool sim_run(Simulator *simulator, const SimJob *job, SimResult *result, Diag *diag);
void sim_result_free(SimResult *result);

/*
 * Where a launch puts the LDS block of its PARAM_LDS argument number `argument`. If that names a
 * buffer, each group's block starts as a copy of it, and the first group's is copied back at the
 * end.
 */
uint32_t sim_lds_address(const Kernel *kernel, const Launch *launch, size_t argument);

#endif
