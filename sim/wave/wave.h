/* Runs one wavefront. */
#ifndef SIM_WAVE_WAVE_H
#define SIM_WAVE_WAVE_H

#include "core/host_path.h"
#include "sim/machine/wavefront.h"

/*
 * An engine fetches code from `memory`, decodes what waves reach, and keeps it: code must not
 * change under it. It serves one thread at a time and any number of waves, and is cheap to make.
 * That thread's floating-point environment must be the default one, and `path` available.
 */
Engine *engine_new(const Target *target, const Memory *memory, HostPath path);
void engine_free(Engine *engine);
/* Before any run: a wave that reaches `pc` ends there, with no instruction counted. */
void engine_end_at(Engine *engine, uint64_t pc);
/*
 * Before any run: a block is compiled to host code when it starts for the `runs`th time, or never
 * if that is 0. False if this engine's path has no compiler.
 */
bool engine_compile_after(Engine *engine, unsigned runs);
unsigned engine_compiled_ops(const Engine *engine);
/* No wave that this engine has run has written a VGPR from this one up. */
unsigned engine_vgprs_touched(const Engine *engine);
unsigned engine_agprs_touched(const Engine *engine);

/* The instruction at `pc`, valid as long as the engine; NULL if none can be decoded there. */
const Inst *engine_inst(Engine *engine, uint64_t pc);

typedef struct {
    const char *kind; /* as in Finding: "address", "trap", "unsupported", "instruction", ... */
    const char *message;
    int lane; /* or NO_LANE */
} WaveFault;

/* Why a wave last faulted. Valid until the next fault. */
const WaveFault *engine_fault(const Engine *engine);

/*
 * Runs to a barrier, the end or a fault. Returns WAVE_READY instead at the first branch, or soon
 * after, once wave->steps has reached `step_limit`.
 */
WaveStatus wave_run(Engine *engine, Wave *wave, uint64_t step_limit);
/* Executes one instruction. */
WaveStatus wave_step(Engine *engine, Wave *wave);
/* Executes `length` instructions as one block. But for s_branch, only the last may leave it. */
WaveStatus wave_run_stretch(Engine *engine, Wave *wave, unsigned length);

#endif
