/* An observer that lists each instruction, with EXEC and what it wrote. */
#ifndef SIM_TRACE_H
#define SIM_TRACE_H

#include "isa/object/program.h"
#include "sim/machine/observer.h"

typedef struct Trace Trace;

/* Receives whole lines. */
typedef void TraceSink(void *context, const char *text, size_t length);

Trace *trace_create(const Program *program, TraceSink *sink, void *context);
Observer trace_observer(Trace *trace);
void trace_free(Trace *trace);

#endif
