/* What the functions of one module share, and what selection learns about each. */
#ifndef FRONTEND_LOWER_SELECT_COMPILATION_H
#define FRONTEND_LOWER_SELECT_COMPILATION_H

#include "core/enum_order.h"
#include "frontend/ir/signature.h"
#include "frontend/lower/machine/machine.h"

/* What a wave is given in registers, in the order of the kernel ABI. */
typedef enum {
    INPUT_DISPATCH_PTR,
    INPUT_QUEUE_PTR,
    INPUT_ARGUMENT_PTR, /* a called function gets the address of the hidden arguments */
    INPUT_DISPATCH_ID,
    INPUT_GROUP_X,
    INPUT_GROUP_Y,
    INPUT_GROUP_Z,
    INPUT_ITEM_X,
    INPUT_ITEM_Y,
    INPUT_ITEM_Z,
    INPUT_COUNT
} Input;
/* Pairs of SGPRs, then single ones, then VGPRs, as the hardware sets them up. */
ASSERT_CONSECUTIVE(INPUT_DISPATCH_PTR, INPUT_QUEUE_PTR, INPUT_ARGUMENT_PTR, INPUT_DISPATCH_ID,
                   INPUT_GROUP_X, INPUT_GROUP_Y, INPUT_GROUP_Z, INPUT_ITEM_X, INPUT_ITEM_Y,
                   INPUT_ITEM_Z, INPUT_COUNT);

enum {
    HIDDEN_ARGUMENT_ALIGN = 8,
    HIDDEN_PRIVATE_BASE_OFFSET = 192,
    HIDDEN_SHARED_BASE_OFFSET = 196
};

/* Addresses in LDS. Variables of no size come last, at `end`, where the launch adds more. */
typedef struct {
    IntMap offsets; /* by global id */
    uint64_t end;
    uint64_t open_align;
} LdsLayout;

typedef struct {
    Arena arena;
    IrModule *module;
    const Target *target;   /* with the wave size of functions that nothing gives another */
    const Target **targets; /* by global id: with each function's own */
    const LowerOptions *options;
    VEC(IrGlobal *) reached; /* what is to be compiled */
    const char **symbols;    /* by global id, as assembly spells them */
    unsigned callee_inputs;  /* a bit for each Input that is handed to every called function */
    uint32_t stack_align;
    unsigned code_object_version; /* 4 or 5; the IR reads the hidden arguments of one of them */
    bool callees_use_flat_scratch;
    LdsLayout shared_lds; /* what called functions use, which starts the LDS of each kernel */
} Compilation;

/* How a kernel is launched. */
typedef struct {
    Signature signature; /* these two are known before selection */
    uint64_t argument_bytes;
    unsigned inputs; /* a bit for each Input */
    uint64_t argument_align;
    uint64_t hidden_offset;
    bool uses_hidden_arguments;
    uint64_t lds_bytes;
    uint32_t max_group_size;
    unsigned padded_user_sgprs; /* how many it must ask for, if that is more than it uses; or 0 */
} Interface;

/* Fills `targets`, once `reached` is complete. Returns a function that needs both sizes, or NULL.
 */
const IrGlobal *choose_wave_sizes(Compilation *compilation);
/* Also once `reached` is complete. */
void compilation_survey(Compilation *compilation);
void compilation_free(Compilation *compilation);
/* Adds the variables that `function` names. */
void lds_layout_add(LdsLayout *layout, const IrFunction *function);
/* Where the flat addresses of LDS and scratch are found, before gfx9. */
Input aperture_input(const Compilation *compilation);
Role role_of(const IrFunction *function);
/* The input that an intrinsic reads, or INPUT_COUNT. */
Input input_of(IrIntrinsic intrinsic);

/* A failure is left in `machine`. */
void select_function(const Compilation *compilation, const IrFunction *function, MFunction *machine,
                     Interface *interface);

#endif
