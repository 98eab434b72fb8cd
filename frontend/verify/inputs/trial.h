/* One set of inputs. */
#ifndef FRONTEND_VERIFY_INPUTS_TRIAL_H
#define FRONTEND_VERIFY_INPUTS_TRIAL_H

#include "frontend/verify/inputs/plan.h"

#define UNIFORM_ITEM UINT64_MAX

/* One generated scalar, or a piece of a wider one. */
typedef struct {
    uint32_t slot;
    uint32_t size;  /* at most 8 bytes */
    int64_t offset; /* from the slot's origin */
    uint64_t bits;
    uint64_t item;      /* that read it first; UNIFORM_ITEM in a by-value argument */
    const IrInst *load; /* NULL in a by-value argument */
    NumberKind kind;
    bool is_address, is_poison;
} InputCell;

typedef VEC(InputCell) InputCells;

/* Where a slot's pointer points. */
typedef struct {
    uint32_t owner; /* the slot whose buffer it is in: its own, or an earlier one */
    int64_t shift;  /* from that buffer's origin */
    bool is_null;
    IrSpace space; /* of a BINDING_PLACE: the one that its argument reaches */
} Pointer;

enum { POINTEE_SPACING = 256, MOST_TRIAL_ITEMS = 1 << 17 };

typedef struct {
    uint32_t grid[3], group[3];
    uint64_t mask; /* for BINDING_MASK */
    uint32_t stride;
    uint64_t noise; /* seeds the bytes and registers that hold no input; 0 leaves them zero */
    bool tame;
    /* One extreme number would hide all the other terms of a sum, whichever lanes hold them. */
    bool is_moderate;
    bool straddles;   /* buffers cross a multiple of 4 GiB, so that a lost carry shows */
    bool is_enlarged; /* its launch or its loops were made large to reach a block */
    bool is_trimmed;  /* buffers end with the last byte that the IR uses */
    /* The IR branches on a value that it leaves open, so its run is one sample of several, and all
     * that is known is that it is defined. */
    bool is_sampled;
    uint64_t max_steps;
    Extent *extents;   /* by slot */
    Pointer *pointers; /* by slot */
    InputCells cells;
    uint32_t address_count, pointee_spacing; /* of those given out among the pointees */
} Trial;

/* Trial number `number`, as yet with no cells. The first is a tame, full wave. */
Trial trial_choose(InputPlan *plan, uint32_t number);
/* A tame one, in the largest workgroup that the function allows. It needs trial_can_widen. */
Trial trial_widest(InputPlan *plan);
bool trial_can_widen(const InputPlan *plan);
Trial trial_clone(const InputPlan *plan, const Trial *trial);
void trial_free(Trial *trial);
uint64_t trial_items(const Trial *trial);
/* Makes it one workgroup of `items` in a row, all active. False if the launch cannot be that. */
bool trial_set_items(const InputPlan *plan, Trial *trial, uint32_t items);

/* Gives it at least that many work-items in a group, and groups, along each axis where it can. */
bool trial_enlarge(const InputPlan *plan, Trial *trial, const uint32_t least_group[3],
                   const uint32_t least_groups[3]);

/* The most bytes that the buffer of this LDS slot can have beside the others. */
uint64_t trial_lds_room(const InputPlan *plan, const Trial *trial, size_t index);
/* Leaves the cells of by-value arguments only. */
void trial_forget_memory(Trial *trial);

#endif
