/*
 * Instruction selection. A value of the IR becomes a list of dwords: each element of a vector and
 * each member of an aggregate has dwords of its own.
 */
#ifndef FRONTEND_LOWER_SELECT_SELECTOR_H
#define FRONTEND_LOWER_SELECT_SELECTOR_H

#include "frontend/ir/uniform.h"
#include "frontend/lower/arithmetic/floats.h"
#include "frontend/lower/select/compilation.h"

enum { LIMIT_VALUE_DWORDS = 1 << 16, MAX_ELEMENT_OPERANDS = 6 };

/* A pointer as the sum that addressing modes want: `sum` is `scalar` plus `vector`. */
typedef struct {
    Vals scalar, vector, sum;
    int64_t offset;
    unsigned space;
    bool scalar_is_pointer; /* and not a mere offset, which may be negative */
    bool dword_aligned;     /* `sum` is known to be */
    bool in_frame;          /* `sum` is the bottom of this function's frame */

    /* In a buffer, where `sum` is the offset: */
    Vals descriptor;
    const IrValue *descriptor_source; /* which must be uniform */
    Val index, scalar_offset;         /* VAL_NONE if there is none */
} Address;

/* Who must see an access. */
typedef enum { REACH_WAVE, REACH_WORKGROUP, REACH_AGENT, REACH_SYSTEM } Reach;

/* How memory is to be touched. */
typedef struct {
    uint64_t align;
    bool ordered; /* volatile or atomic */
    bool is_volatile;
    Reach reach;    /* if it is ordered */
    bool unchanged; /* nothing that the wave has run can have written it */
    bool extend;    /* a lone byte or short is wanted sign-extended */
    bool streaming;
} Access;

typedef struct {
    Builder builder;
    MFunction *machine;
    const Compilation *compilation;
    const IrFunction *function;
    Interface *interface;
    Arena *arena;

    IrLoops loops;
    IrDivergence divergence;
    IrUses uses;
    MBlock **blocks;     /* by IR block id */
    IrBlock **sources;   /* by machine block; NULL if it splits an edge */
    Vals *phis;          /* by value id: as the machine's phis hold it */
    Vals *values;        /* by value id */
    Address **addresses; /* by value id; NULL unless the pointer is known as a sum */
    IntMap constants;    /* Vals by constant id, where they do not depend on the block */
    bool *writing_loops; /* by loop id: it may write global memory */
    bool has_written;    /* so may the code selected so far */
    uint32_t element;    /* that select_elementwise() has reached */
    bool in_whole_wave;  /* instructions are being selected again, for strict.wwm */

    LdsLayout lds;
    Vals inputs[INPUT_COUNT];
    Vals entry[MAX_DSTS]; /* the arguments that come in SGPRs, and in VGPRs */
    Val packed_items;     /* the three work-item ids, where they come in one register */
    Vals return_address;
    const MBlock *accumulating; /* where the AGPRs last had a known value, */
    Vals accumulated;           /* and that value */
    Val callers_stack_top;
    Val overflow; /* of a called function: the address of what its registers cannot hold */
} Selector;

/* Makes one element of the result from one element of each operand. Empty if it cannot. */
typedef Vals ElementFunction(Selector *s, const IrInst *inst, const Vals *x);

/* select.c */

Vals refuse(Selector *s, const char *format, ...) PRINTF_LIKE(2, 3);
Vals select_inst(Selector *s, const IrInst *inst); /* any but a phi or a branch */
Vals select_elementwise(Selector *s, const IrInst *inst, ElementFunction *function);

/* blocks.c */

void lay_out_blocks(Selector *s);

/* values.c */

uint32_t dwords_in(const IrType *type); /* more than LIMIT_VALUE_DWORDS if it is too large */
Vals value_of(Selector *s, const IrValue *value);                /* an i1 may be a condition */
Vals numbers_of(Selector *s, const IrValue *value);              /* it is not */
Vals element_in(const IrType *type, Vals value, uint32_t index); /* a scalar is all its elements */
Vals member_in(const IrType *type, Vals value, uint64_t index);
Vals concatenate(Selector *s, Vals first, Vals second);
/* Between a value and its elements packed bit to bit. */
Vals packed_value(Selector *s, const IrValue *value);
Vals unpacked_as(Selector *s, const IrType *type, Vals dwords);
Vals one_part(Selector *s, Val value);
Vals select_rearrangement(Selector *s, const IrInst *inst);
/* The only instruction that uses `value`, if that is an instruction or an argument; else NULL. */
const IrInst *sole_user(const Selector *s, const IrValue *value);

/* operations.c and maths.c */

const IrType *operand_type(const IrInst *inst, uint32_t index); /* of one element */
Accuracy accuracy_of(const IrInst *inst);
Vals to_integer(Selector *s, const IrInst *inst, Pair x, bool is_signed);
ElementFunction select_operation;
ElementFunction select_plain_intrinsic;

/* packed.c */

/* Whether a phi should hold the vector with two elements in each dword. */
bool keeps_packed(const Selector *s, const IrType *type);
bool select_packed(Selector *s, const IrInst *inst, Vals *result); /* false if it would not pay */

/* addresses.c */

Vals address_of_global(Selector *s, const IrGlobal *global);
Address address_in(Selector *s, const IrValue *pointer);
Address address_at(Selector *s, Vals pointer, unsigned space);
Vals pointer_to(Selector *s, Address address);
Vals remember_address(Selector *s, const IrValue *pointer, Address address); /* gives pointer_to */
Vals select_element_pointer(Selector *s, const IrInst *inst);
Val aperture_of(Selector *s, unsigned space); /* the high dword of its flat addresses */
Vals cast_address_space(Selector *s, Vals pointer, unsigned from, unsigned to, bool may_be_null);

/* stack.c */

Val frame_bottom(Selector *s);
Address new_frame_slot(Selector *s, uint64_t size, uint64_t align);
void open_stack(Selector *s);
/* As a stack pointer counts. Neither does anything unless the function's stack can grow. */
Val stack_top(Selector *s);
void set_stack_top(Selector *s, Val top);
Vals select_alloca(Selector *s, const IrInst *inst);

/* memory.c */

Format format_for(const Selector *s, unsigned space);
/* Widens a 32-bit constant address; false after refusing a space that no instruction reaches. */
bool reach_memory(Selector *s, Address *address);
/* Sets the operands that say where. */
void aim_access(Selector *s, MInst *inst, Address address);
/* Packed bit to bit; what lies past `bytes` in the last dword may be anything. */
Vals load_dwords(Selector *s, Address address, uint64_t bytes, Access access);
void store_dwords(Selector *s, Address address, Vals data, uint64_t bytes, Access access);
Vals load_value(Selector *s, Address address, const IrType *type, Access access);
void store_value(Selector *s, Address address, const IrType *type, Vals value, Access access);
bool writes_global_memory(const IrInst *inst);
Vals select_load(Selector *s, const IrInst *inst);
void select_store(Selector *s, const IrInst *inst);

/* caches.c */

Reach reach_of(const char *scope);
void set_cache_policy(const Target *target, MInst *inst, Access access);
void set_atomic_policy(const Target *target, MInst *inst, Reach reach, bool returns);
void order_before(Selector *s, IrOrdering ordering, const char *scope);
void order_after(Selector *s, IrOrdering ordering, const char *scope);

/* atomics.c */

Vals select_atomic(Selector *s, const IrInst *inst);
#define RMW_COMPARE_SWAP IR_RMW_COUNT
/* `expected` counts only for RMW_COMPARE_SWAP. */
Vals atomic_update(Selector *s, const IrInst *inst, IrRmw rmw, Address address,
                   const IrValue *operand, const IrValue *expected);

/* buffers.c */

Address address_in_buffer(Selector *s, const IrValue *pointer);
void aim_at_buffer(Selector *s, MInst *inst, Address *address);
bool select_memory_intrinsic(Selector *s, const IrInst *call,
                             Vals *result); /* false if it is none */

/* convention.c */

Vals read_input(Selector *s, Input input);
Address input_address(Selector *s, Input input);
Address hidden_arguments(Selector *s);
void receive_arguments(Selector *s);
void complete_entry(Selector *s);
Vals select_call(Selector *s, const IrInst *inst);
void select_return(Selector *s, const IrInst *inst);

/* products.c and conversions.c */

Vals select_matrix_product(Selector *s, const IrInst *call);
Vals select_conversion(Selector *s, const IrInst *call);

/* intrinsics.c, control.c, lanes.c, reductions.c, state.c and whole_wave.c */

Vals select_intrinsic(Selector *s, const IrInst *inst);
bool select_lane_intrinsic(Selector *s, const IrInst *inst, Vals *result); /* false if it is none */
bool select_reduction_intrinsic(Selector *s, const IrInst *inst, Vals *result); /* likewise */
bool select_control_intrinsic(Selector *s, const IrInst *call, Vals *result);   /* likewise */
bool select_state_intrinsic(Selector *s, const IrInst *call, Vals *result);     /* likewise */
Vals select_whole_wave(Selector *s, const IrInst *call);
Val wave_maximum(Builder *b, Val x); /* unsigned, over the active lanes */
Val lane_number(Builder *b);
Val active_lane_count(Builder *b);
Val read_lane(Builder *b, Val value, Val lane);
void make_dpp(MInst *inst, unsigned control, bool zero_if_absent);
/* Fills the first whole-wave registers with `values`, or `elsewhere` in inactive lanes, and turns
 * all lanes on. No other VGPR may be written until EXEC is set to the result again. */
Pair turn_all_lanes_on(Builder *b, Vals values, Vals elsewhere);
uint32_t immediate_argument(Selector *s, const IrInst *call, uint32_t index);

#endif
