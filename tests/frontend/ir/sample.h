/* Modules made from text, which last until the test calls sample_free. */
#ifndef TESTS_FRONTEND_IR_SAMPLE_H
#define TESTS_FRONTEND_IR_SAMPLE_H

#include "core/random.h"
#include "frontend/ir/ir.h"
#include "tests/support/test.h"

typedef struct {
    Source *source;
    IrModule *module;
    IrFunction *function; /* @f */
    Arena arena;
} IrSample;

IrSample ir_sample(const char *text); /* fails the test unless it parses */
const char *ir_sample_text(IrSample *sample);
void ir_sample_free(IrSample *sample);

/*
 * A function `name`(i32 %x, i32 %y) of `blocks` blocks with edges at random, so that it may be
 * irreducible. It mixes the path taken into its result, through allocas, and always returns.
 */
void write_random_flow(Text *out, const char *name, Random *random, unsigned blocks);

#endif
