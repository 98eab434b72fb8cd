/* For --approximate: the instructions of a run whose last bits may not be the chip's. */
#ifndef API_RUN_APPROXIMATIONS_H
#define API_RUN_APPROXIMATIONS_H

#include "core/json.h"
#include "isa/object/program.h"
#include "sim/machine/observer.h"

typedef struct {
    uint64_t address, count; /* of the times that a wave ran it */
    const char *mnemonic, *reason;
} Approximation;

/* Ready when zeroed. Without a program, none were asked for. */
typedef struct {
    const Program *program;
    VEC(Approximation) list; /* in the order in which they first ran */
    VEC(uint32_t) positions; /* by Step.inst_index */
} Approximations;

Observer approximations_observer(Approximations *approximations, const Program *program);
void approximations_render(const Approximations *approximations, Text *out);
json_t *approximations_json(const Approximations *approximations);
void approximations_free(Approximations *approximations);

#endif
