/* A prepared program: what decode/ makes and run/ runs. */
#ifndef FRONTEND_INTERP_PROGRAM_H
#define FRONTEND_INTERP_PROGRAM_H

#include "core/printf.h"
#include "frontend/interp/chip.h"
#include "frontend/interp/interp.h"
#include "frontend/interp/op.h"

/* Each variable in LDS and each alloca has a slot of its segment to itself, and starts in the
 * middle of it, so that a stray address names the object that it strayed from. Slot 0 is empty. */
enum { SLOT_BITS = 20, SLOT_COUNT = 4095, SLOT_ROOM = 1 << (SLOT_BITS - 1) };

enum { FUNCTION_SPACING = 256 };

static inline uint32_t slot_address(size_t slot)
{
    return (uint32_t)slot << SLOT_BITS | SLOT_ROOM;
}

typedef struct {
    CellId to, from;
} Copy;

typedef struct {
    uint32_t target;
    const IrBlock *block; /* NULL in the jump that ends a turn of a loop */
    const Copy *copies;   /* for the phis, in an order that is safe */
    uint32_t copy_count;
} Edge;

/* edges[i + 1] is taken if the operand equals cases[i], and edges[0] if it equals none. */
typedef struct {
    Edge *edges;
    const uint64_t *cases;
    uint32_t case_count;
} Branch;

typedef struct {
    CellId cell;
    Value value;
} Constant;

typedef struct CallPromises CallPromises;

typedef struct {
    uint32_t id;
    const IrFunction *function; /* NULL for the entry, which passes the arguments and the result */
    const CallPromises *promises;
    VEC(InterpOp) ops;
    uint32_t *block_starts; /* blocks run in this order; each loop is contiguous */
    uint32_t block_count, cell_count;
    VEC(Constant) constants;
    Cells *values; /* by IrValue id */
    Cells arguments, result;
} Routine;

typedef struct {
    const Routine *callee; /* NULL if the operand gives its address */
    Cells arguments, result;
} Call;

/* The operands and the result of an operation that has too many for an InterpOp. */
typedef struct {
    Cells out, in[3];
    uint32_t width, widths[3];
} Operands;

/* For each lane of a result, where its value comes from. */
typedef struct {
    CellId cells[WAVE_LANES];
    uint8_t lanes[WAVE_LANES];
} Gather;

typedef struct {
    const IrGlobal *global;
    uint32_t slot; /* in LDS; 0 for a variable in global memory */
} Variable;

struct InterpProgram {
    Arena arena;
    const IrModule *module;
    const IrFunction *function;
    Target target; /* the one that was given, or else the function's own, or the default */
    unsigned wave_lanes;
    ChipMeanings chip;
    Signature signature;
    uint32_t argument_bytes, result_bytes;
    unsigned code_object_version;
    bool against_ir;
    uint32_t fast_math;      /* the flags that any of its operations has, and OP_LIBRARY */
    bool polls;              /* it has a volatile or atomic read, so it may wait for others */
    IntMap awaited_loads;    /* the atomic loads of loops that do nothing but wait, by address */
    bool reads_runtime;      /* the hidden arguments, the dispatch packet or the queue */
    VEC(Routine *) routines; /* the entry first */
    Routine *constructors;   /* the entry of what runs before any kernel; or NULL */
    Routine **routine_of;    /* by IrGlobal id; NULL if it is not used */
    VEC(Variable) variables;
    VEC(PrintfFormat) printf_formats;
    size_t size;           /* its operations, and the cells of its values */
    uint32_t *variable_of; /* by IrGlobal id: its index plus 1 */
    uint32_t lds_slots;    /* the last slot that a variable has */
    bool keeps_history;    /* some promise relates the accesses of different work-items */
    bool has_noclobber;
    const char *not_understood;
    const char *unsupported;
    const IrInst *unsupported_at;
};

static inline bool global_is_usable(const InterpProgram *program, const IrGlobal *global)
{
    return global->kind == IR_GLOBAL_FUNCTION || program->variable_of[global->id];
}

/* Whether the call passes what the function takes. */
bool call_fits(const IrInst *call, const IrFunction *callee);

/* Values that come from the launch. */
typedef enum {
    SPECIAL_ITEM_X,
    SPECIAL_ITEM_Y,
    SPECIAL_ITEM_Z,
    SPECIAL_GROUP_X,
    SPECIAL_GROUP_Y,
    SPECIAL_GROUP_Z,
    SPECIAL_LANE,
    SPECIAL_WAVE,
    SPECIAL_ARGUMENTS,
    SPECIAL_IMPLICIT_ARGUMENTS,
    SPECIAL_PACKET,
    SPECIAL_QUEUE,
    SPECIAL_RESULT, /* where the work-item's result goes */
    SPECIAL_HAS_RESULT,
} Special;

/* run/compute.c. Operands are in[0] onwards unless the comment says otherwise. */
Handler run_nothing, run_rule, run_divide, run_select, run_copy, run_freeze;
Handler run_loosen;      /* the operand, but too loosely defined to compare */
Handler run_slice;       /* from bit `number` */
Handler run_join;        /* low, high */
Handler run_undef_if;    /* the first operand, but undef wherever the second cannot be 0 */
Handler run_poison_with; /* the first operand, but poison wherever the second is */
Handler run_special;     /* `number` is a Special */
Handler run_address;     /* of the IrGlobal in `detail` */
Handler run_require;     /* undefined, for the reason in `detail`, if the operand is poison */
Handler run_assume;      /* the same if it is 0 */
/* run/wide.c: `rule` on the Operands in `detail` */
Handler run_wide;
bool wide_has_rule(const Rule *rule);
/* run/control.c */
Handler run_branch, run_call, run_return, run_end_wave, run_wave_barrier;
Handler run_stop; /* `number` is an InterpOutcome and `detail` the message */
Handler run_enter_whole_wave, run_leave_whole_wave;
/* run/barriers.c */
Handler run_barrier, run_barrier_wait;
Handler run_barrier_signal; /* its result, if it has one, is whether the wave came first */
/* run/waits.c: the operand is the condition of the branch that leaves a waiting loop */
Handler run_end_wait;
enum { WAIT_ENDS_IF_TRUE = 1, WAIT_VALUE_IS_USED = 2 }; /* in `number` */
/* run/access.c: address, data, comparand, and whether to access; `number` is added to the address
 * and `detail` is the IrType */
Handler run_load, run_store, run_atomic;
Handler run_move_bytes; /* to, from, size; `number` is the second's space */
Handler run_set_bytes;  /* to, byte, size */
/* run/objects.c */
Handler run_alloca;       /* count, of `number` bytes each */
Handler run_set_lifetime; /* of an alloca; `number` is whether it lives */
/* run/buffer.c: the address and whether it is in range, from Operands */
Handler run_buffer_address;
/* run/across.c */
Handler run_read_first_lane, run_read_lane, run_write_lane, run_ballot, run_swizzle, run_dpp,
    run_set_inactive, run_reduce;
Handler run_permute;        /* data, address; within runs of `number` lanes */
Handler run_fetch;          /* data, old, the lane to read; `number` is an IdleLane */
Handler run_if_uniform;     /* the operand if all lanes agree on it, or else an unknown value */
Handler run_gather;         /* `detail` is a Gather */
Handler run_need_all_lanes; /* before an instruction that works on all, whether they run or not */
bool dpp_is_known(uint64_t control, const Target *target);
/* run/products.c: `detail` is a Products */
Handler run_matrix_product, run_dot_product;
/* run/printf.c */
Handler run_printf;       /* `detail` is the call's Cells, one for each argument */
Handler run_printf_alloc; /* size */

/* What run_fetch gives for a lane that is not running. */
typedef enum { IDLE_GIVES_OLD, IDLE_GIVES_ZERO, IDLE_GIVES_ANYTHING } IdleLane;

/* How run_dpp finds its controls in `number`. */
enum { DPP_ROW_MASK_SHIFT = 16, DPP_BANK_MASK_SHIFT = 20, DPP_ZERO_FILLS = 1 << 24 };

#endif
