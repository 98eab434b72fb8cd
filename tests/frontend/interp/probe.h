/* Runs the kernel @k of some IR on one buffer, which starts as zeros. */
#ifndef TESTS_FRONTEND_INTERP_PROBE_H
#define TESTS_FRONTEND_INTERP_PROBE_H

#include "frontend/interp/interp.h"
#include "frontend/ir/ir.h"
#include "tests/support/test.h"

enum { PROBE_BYTES = 4096 };

typedef struct {
    Source *source;
    IrModule *module;
    InterpProgram *program;
    Memory memory;
    Launch launch;
    Region *out;
    Interp *run;
} Probe;

/* `body` follows the definitions of %id and of %mine, which points at the work-item's dword of
 * %out. It may open with module-level lines, ended by one that reads `---`. */
void probe_prepare(Probe *probe, const char *body, uint32_t items);
void probe_prepare_module(Probe *probe, const char *module, uint32_t items);
void probe_start(Probe *probe, const InterpOptions *options);
const InterpResult *probe_run(Probe *probe, const char *body, uint32_t items); /* tracked */
void probe_expect_done(Probe *probe, const char *body, uint32_t items);
uint64_t probe_value(const Probe *probe, uint64_t offset, unsigned size);
bool probe_allows(const Probe *probe, uint64_t offset, unsigned size, uint64_t bits);
InterpComparison probe_compare(const Probe *probe);
void probe_free(Probe *probe);

#endif
