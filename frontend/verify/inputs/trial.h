/* One set of inputs, and the memory and launch that are made from it. */
#ifndef FRONTEND_VERIFY_INPUTS_TRIAL_H
#define FRONTEND_VERIFY_INPUTS_TRIAL_H

#include "frontend/verify/inputs/plan.h"
#include "isa/object/program.h"

#define UNIFORM_ITEM UINT64_MAX

/* One generated scalar, or a piece of a wider one. */
typedef struct {
    uint32_t slot;
    uint32_t size;  /* at most 8 bytes */
    int64_t offset; /* from the slot's pointer */
    uint64_t bits;
    uint64_t item;      /* that read it first; UNIFORM_ITEM in a by-value argument */
    const IrInst *load; /* NULL in a by-value argument */
    NumberKind kind;
    bool is_address;
} Cell;

typedef VEC(Cell) Cells;

typedef struct {
    uint32_t grid[3], group[3];
    uint64_t mask; /* for PORT_MASK */
    uint32_t stride;
    uint64_t noise; /* seeds the bytes and registers that hold no input; 0 leaves them zero */
    bool tame;
    bool straddles;  /* buffers cross a multiple of 4 GiB, so that a lost carry shows */
    Extent *extents; /* by slot */
    Cells cells;
    uint32_t address_count; /* given out among the pointees */
} Trial;

/* Trial number `number`, as yet with no cells. The first is a tame, full wave. */
Trial trial_choose(Plan *plan, uint32_t number);
Trial trial_clone(const Plan *plan, const Trial *trial);
void trial_free(Trial *trial);
uint64_t trial_items(const Trial *trial);
/* Makes it one workgroup of `items` in a row, all active. False if the launch cannot be that. */
bool trial_set_items(const Plan *plan, Trial *trial, uint32_t items);

/* Where that makes a slot's buffer start; 0 if it lies where any other would. */
uint64_t trial_straddling_base(const Plan *plan, const Trial *trial, size_t index);

typedef struct {
    Memory memory;
    Launch launch;
    Region **regions; /* by slot; NULL for a by-value argument */
    uint8_t **bytes;  /* by slot: where its pointer points, or its value */
} Stage;

/* `program`, which may be NULL, says where declared variables lie. Free the stage either way. */
bool stage_build(Plan *plan, const Trial *trial, const Program *program, Stage *stage, Diag *diag);
void stage_free(Stage *stage);

#endif
