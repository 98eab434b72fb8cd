#include "api/run/inexact_sums.h"

#include "isa/approximation.h"

#include <math.h>

static const char *find_inexact_instruction(const Program *program, const Kernel *kernel)
{
    const Segment *code = program_segment_at(program, kernel->entry);
    if (!code || !code->bytes)
        return NULL;
    uint64_t end = MIN_OF(kernel->end, code->address + code->size);
    for (uint64_t at = kernel->entry; at < end;) {
        Inst inst;
        bool valid =
            isa_decode(kernel->target, code->bytes + (at - code->address), end - at, &inst);
        if (valid && isa_sums_inexactly(kernel->target, &inst))
            return isa_mnemonic(kernel->target, inst.op);
        at += valid ? inst.size : sizeof(uint32_t);
    }
    return NULL;
}

InexactSums inexact_sums_explain(const Setup *setup, ScalarType type, const uint8_t *expected,
                                 const uint8_t *care, const uint8_t *actual, uint64_t count)
{
    const Kernel *kernel = setup->entry->kernel;
    const char *mnemonic = kernel && scalar_is_float(type)
                               ? find_inexact_instruction(setup->module->program, kernel)
                               : NULL;
    unsigned size = scalar_size(type);
    double error = 0, largest = 0;
    for (uint64_t at = 0; mnemonic && at < count * size; at += size) {
        if (care && !scalar_load(type, care + at))
            continue;
        double wanted = scalar_to_double(type, scalar_load(type, expected + at));
        double got = scalar_to_double(type, scalar_load(type, actual + at));
        if (isfinite(wanted) && isfinite(got)) {
            error = fmax(error, fabs(got - wanted));
            largest = fmax(largest, fabs(wanted));
        } else if (wanted != got && !(isnan(wanted) && isnan(got))) {
            mnemonic = NULL;
        }
    }
    /* Sums cancel, so an error is small beside the largest result rather than beside its own. */
    if (!mnemonic || error == 0 || error > ldexp(largest, size > sizeof(uint16_t) ? -14 : -7))
        return (InexactSums){0};
    double unit = pow(10, floor(log10(error)));
    return (InexactSums){mnemonic, (floor(error / unit) + 1) * unit};
}
