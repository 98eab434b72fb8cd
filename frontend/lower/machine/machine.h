/*
 * Machine code in SSA form. Every temporary is one dword; an operand of several dwords lists its
 * parts, and the allocator brings them together. SCC is no temporary: an instruction that reads it
 * gets it from the nearest earlier writer in its block.
 */
#ifndef FRONTEND_LOWER_MACHINE_MACHINE_H
#define FRONTEND_LOWER_MACHINE_MACHINE_H

#include "frontend/lower/machine/options.h"
#include "isa/inst.h"

typedef enum {
    VAL_NONE,
    VAL_UNDEFINED, /* only as a phi's operand */
    VAL_CONSTANT,
    VAL_SGPR, /* these two are temporaries */
    VAL_VGPR,
    VAL_REGISTER,   /* an operand code */
    VAL_WHOLE_WAVE, /* one of the VGPRs kept aside for work in inactive lanes */
    VAL_CONDITION,  /* an i1 during selection */
} ValKind;

typedef struct {
    uint32_t kind, number;
} Val;

/* `hi` is VAL_NONE where one dword is meant. */
typedef struct {
    Val lo, hi;
} Pair;

typedef struct {
    Val *at;
    uint32_t count;
} Vals;

#define NO_VAL ((Val){0})
#define NO_PAIR ((Pair){{0}, {0}})
#define SIGN_BIT UINT32_C(0x80000000)

/* Registers with a fixed job, as in LLVM's calling convention. */
enum {
    REG_SCRATCH_DESCRIPTOR = 0,
    REG_RETURN_ADDRESS = 30,
    REG_STACK_POINTER = 32, /* see stack_scale(); it stays at the bottom of the frame */
    REG_STACK_TOP = 33,     /* past the allocas of no fixed size, in a function that has any */
    CONVENTION_VGPRS = 32,  /* all that a call is given or gives back lies in these */
    MAX_BUFFER_OFFSET = 4095,
    DESCRIPTOR_DWORDS = 4,
};

/* A wave can be given 8191 KiB of scratch. */
enum { LIMIT_FRAME_BYTES = 8191 * 1024 / WAVE_LANES };
/* These bound the memory that one function takes to compile. */
enum { LIMIT_INSTRUCTIONS = 1 << 20, LIMIT_LIVE_INS = 1 << 25 };

typedef enum {
    M_REAL,
    M_PHI,           /* src[0] has a part for each predecessor */
    M_ENTRY,         /* in these three, operand 0 lists SGPRs and operand 1 VGPRs; see `fixed` */
    M_CALL,          /* src[2] is the callee's address */
    M_RETURN,        /* or the end of a kernel or shader */
    M_ADDRESS,       /* dst[0] is the address of `symbol` */
    M_READ_INDEXED,  /* dst[0] is the part of src[0] that the SGPR src[1] numbers */
    M_WRITE_INDEXED, /* dst[0] is src[0] with that part replaced by src[2] */
    M_OPEN_STACK,    /* sets REG_STACK_TOP to the end of the frame */
    M_SPILL, /* these two move between inst.src[0].code and the slot of temporary inst.imm */
    M_RELOAD,
} MKind;

typedef enum {
    M_PINNED = 1 << 0,        /* depends on EXEC or MODE, so is neither moved nor shared */
    M_EFFECT = 1 << 1,        /* is kept although nothing uses it, and no load passes it */
    M_TIED = 1 << 2,          /* dst[0] starts where src[tied] is */
    M_EARLY_CLOBBER = 1 << 3, /* dst[0] overlaps no source but a tied one */
    M_GLOBAL_ONLY = 1 << 4,   /* a flat access that cannot reach LDS */
    M_PLAIN_ACCESS = 1 << 5,  /* neither volatile nor atomic, so it may be merged */
    M_SOFT_WAIT = 1 << 6,     /* an s_waitcnt that may go if nothing is outstanding */
    M_THROUGH_GOT = 1 << 7,   /* M_ADDRESS: of the symbol's entry in the offset table */
    M_IN_STRETCH = 1 << 8,    /* of whole-wave work */
} MFlag;

/* An instruction that leaves a part of its result alone has this source only to be tied to it. */
enum { KEPT_SOURCE = MAX_SRCS - 1 };

typedef struct MBlock MBlock;

typedef struct MInst {
    struct MInst *previous, *next;
    MBlock *block;
    uint16_t flags;
    uint8_t kind, tied;
    uint8_t span;  /* of an indexed move: how many VGPRs its base stands for */
    uint8_t align; /* of a plain access, in bytes, up to 16 */
    uint32_t position;
    Vals dst[MAX_DSTS], src[MAX_SRCS];
    /* The register of each part of dst[0], dst[1], src[0] and src[1], where it is prescribed. */
    const uint16_t *fixed_dst[MAX_DSTS], *fixed_src[MAX_DSTS];
    Inst inst; /* the opcode and modifiers; allocation fills in the operands' codes */
    const char *symbol;
    Loc loc;
} MInst;

typedef enum {
    BRANCH_NONE, /* the block returns */
    BRANCH_ALWAYS,
    BRANCH_SCALAR, /* to succs[0] if `branch_op` would be taken */
    BRANCH_LANES,  /* the lanes in `branch_mask` go to succs[0], and the rest to succs[1] */
} BranchKind;

/*
 * Until the control flow is linearised, blocks are in an order in which only a loop's one latch,
 * its last block, jumps backwards. Each block is followed by its region: the blocks that it
 * dominates, without those outside its loop. Temporaries are used only in their region.
 */
struct MBlock {
    uint32_t index, region_end;
    MBlock *loop;     /* the header of the innermost loop that holds it, or NULL */
    MBlock *outer;    /* of a header: the header of the loop around it */
    uint32_t depth;   /* in loops */
    bool splits_edge; /* it exists only to hold the copies of one edge */
    MInst *first, *last;
    VEC(MBlock *) preds; /* the first is never a back edge */
    MBlock *succs[2];
    uint32_t succ_count;
    BranchKind branch;
    Opcode branch_op;
    Pair branch_mask;
    Loc branch_loc;
};

typedef struct {
    MInst *def;
    uint8_t zeros; /* leading bits known to be 0 */
    uint8_t signs; /* leading bits known to repeat the one below them */
} Temp;

/* The instruction that turns all lanes on, and the one in its block that turns them back. */
typedef struct {
    MInst *first, *last;
} Stretch;

typedef enum { ROLE_KERNEL, ROLE_SHADER, ROLE_CALLEE } Role;

typedef struct MFunction {
    Arena arena;
    const Target *target;
    const char *name;
    Role role;
    bool optimise;
    VEC(MBlock *) blocks;
    VEC(Temp) temps;
    VEC(Stretch) whole_wave_work;
    uint64_t instructions_made;

    unsigned sgpr_budget, vgpr_budget;
    unsigned sgprs, vgprs; /* in use, once allocated */
    /* Calls change only registers below these. */
    unsigned clobbered_sgprs, clobbered_vgprs;
    unsigned whole_wave_first, whole_wave_count;
    unsigned sgpr_spills, vgpr_spills;
    uint32_t frame_bytes, frame_align; /* of scratch, in each lane */
    bool stack_grows, makes_calls, uses_scratch, uses_flat_scratch, uses_lds;
    unsigned flat_scratch_init, wave_offset; /* the SGPRs in which a kernel is given these */

    LowerStatus status;
    const char *failure;
    Loc failure_loc;
} MFunction;

/* The current instruction may be removed; what is inserted right after it is not visited. */
#define FOR_EACH_MINST(inst, block)                                                            \
    for (MInst *inst = (block)->first, *inst##_next; inst && (inst##_next = inst->next, true); \
         inst = inst##_next)
#define FOR_EACH_MBLOCK(block, function)                                     \
    for (MBlock **block##_at = (function)->blocks.items, *block;             \
         block##_at < (function)->blocks.items + (function)->blocks.count && \
         (block = *block##_at, true);                                        \
         block##_at++)
/* Visits each part of each operand in `inst->dst` or `inst->src`. `break` does not work. */
#define FOR_EACH_PART(part, operands)                                                     \
    for (const Vals *part##_of = (operands); part##_of < (operands) + COUNT_OF(operands); \
         part##_of++)                                                                     \
        for (Val *part = part##_of->at; part && part < part##_of->at + part##_of->count; part++)

static inline Val constant(uint32_t bits)
{
    return (Val){VAL_CONSTANT, bits};
}

static inline Pair constant_pair(uint64_t bits)
{
    return (Pair){constant((uint32_t)bits), constant((uint32_t)(bits >> 32))};
}

static inline Val physical(unsigned code)
{
    return (Val){VAL_REGISTER, code};
}

static inline Pair physical_pair(unsigned code)
{
    return (Pair){physical(code), physical(code + 1)};
}

static inline Pair single(Val value)
{
    return (Pair){value, NO_VAL};
}

/* A lane mask is a pair in a wave64, and has no `hi` in a wave32. */
static inline Pair as_mask(const Target *target, Pair pair)
{
    return target_mask_dwords(target) == 2 ? pair : single(pair.lo);
}

static inline Pair exec_mask(const Target *target)
{
    return as_mask(target, physical_pair(REG_EXEC));
}

static inline Pair vcc_mask(const Target *target)
{
    return as_mask(target, physical_pair(REG_VCC));
}

static inline Pair all_lanes(const Target *target)
{
    return as_mask(target, constant_pair(UINT64_MAX));
}

static inline Pair no_lanes(const Target *target)
{
    return as_mask(target, constant_pair(0));
}

static inline bool is_constant(Val value)
{
    return value.kind == VAL_CONSTANT;
}

static inline bool is_temp(Val value)
{
    return value.kind == VAL_SGPR || value.kind == VAL_VGPR;
}

static inline bool is_vector(Val value)
{
    return value.kind == VAL_VGPR || value.kind == VAL_WHOLE_WAVE;
}

static inline bool same_val(Val a, Val b)
{
    return a.kind == b.kind && a.number == b.number;
}

static inline bool equals(Val value, uint32_t bits)
{
    return same_val(value, constant(bits));
}

static inline Pair pair_of(Vals parts)
{
    return (Pair){parts.count ? parts.at[0] : NO_VAL, parts.count > 1 ? parts.at[1] : NO_VAL};
}

static inline bool in_region(const MBlock *block, const MBlock *of)
{
    return block->index >= of->index && block->index < of->region_end;
}

static inline bool is_op(const MInst *inst, Opcode op)
{
    return inst && inst->kind == M_REAL && inst->inst.op == op;
}

/* Whether a real instruction's row has any of `flags`. */
static inline bool has_trait(const MInst *inst, uint32_t flags)
{
    return inst->kind == M_REAL && (isa_row(&inst->inst)->flags & flags);
}

static inline bool is_plain_copy(const MInst *inst)
{
    return (is_op(inst, OP_v_mov_b32) || is_op(inst, OP_s_mov_b32)) && inst->inst.form != FORM_DPP;
}

static inline bool is_kept_source(const MInst *inst, unsigned source)
{
    return source == KEPT_SOURCE && (inst->flags & M_TIED) && inst->tied == source;
}

static inline const uint16_t *prescribed_source(const MInst *inst, unsigned source)
{
    return source < MAX_DSTS ? inst->fixed_src[source] : NULL;
}

static inline bool has_stack(const MFunction *function)
{
    return function->role == ROLE_CALLEE || function->makes_calls || function->stack_grows;
}

/* Whether scratch is reached through REG_SCRATCH_DESCRIPTOR, rather than by scratch_*. */
static inline bool has_scratch_descriptor(const Target *target)
{
    return !target_has(target, FEATURE_ARCHITECTED_SCRATCH);
}

/* What the stack pointers move by for a byte in each lane. */
static inline uint32_t stack_scale(const Target *target)
{
    return has_scratch_descriptor(target) ? target_wave_lanes(target) : 1;
}

static inline unsigned vgpr_alignment(const Target *target, uint32_t count)
{
    return count > 1 && target_has(target, FEATURE_ALIGNED_VGPRS) ? 2 : 1;
}

/* Records the first failure; later passes do not run. */
void machine_fail(MFunction *function, LowerStatus status, Loc loc, const char *format, ...)
    PRINTF_LIKE(4, 5);

/* Fails, and returns false, unless that many more instructions may be made. */
bool has_room_for(MFunction *function, uint64_t instructions, Loc loc);

Val new_temp(MFunction *function, ValKind bank);
Vals new_vals(MFunction *function, uint32_t count); /* all VAL_NONE */
Vals new_temps(MFunction *function, ValKind bank, uint32_t count);
Vals physical_vals(MFunction *function, unsigned first_code, uint32_t count);
Vals vals_of(MFunction *function, Pair pair); /* the parts that are there */
Vals copy_vals(MFunction *function, Vals parts);
bool same_vals(Vals a, Vals b);
MInst *def_of(const MFunction *function, Val value); /* NULL unless it is a temporary */

MBlock *new_block(MFunction *function); /* at the end of the function */
void add_edge(MFunction *function, MBlock *from, MBlock *to);
uint32_t pred_index(const MBlock *block, const MBlock *pred);

/* An instruction belongs to no block until it is inserted, which records its definitions. */
MInst *new_pseudo(MFunction *function, MKind kind);
MInst *new_inst(MFunction *function, Opcode op);
MInst *new_alu(MFunction *function, Opcode op, Pair dst, Pair a, Pair b);
MInst *new_immediate(MFunction *function, Opcode op, int32_t imm);
MInst *new_soft_wait(MFunction *function); /* for all that is outstanding */
MInst *new_phi(MFunction *function, Val result, uint32_t operands);
/* Gives an access to scratch its address: a stack pointer plus each lane's own part. Either may be
 * VAL_NONE. */
void aim_at_scratch(MFunction *function, MInst *access, Val stack, Val own);
void change_op(MInst *inst, Opcode op); /* keeps operands and modifiers */
/* `before` is NULL for the block's end. An instruction with no place takes its neighbour's. */
void insert_inst(MFunction *function, MBlock *block, MInst *before, MInst *inst);
void remove_inst(MInst *inst);
MInst *first_after_phis(const MBlock *block);

bool is_valu(const MInst *inst);
bool is_salu(const MInst *inst);
bool writes_scc(const MInst *inst);
/* Its results are temporaries that depend on its sources alone, all of which are values. */
bool is_pure(const MInst *inst);
uint32_t *count_uses(MFunction *function); /* by temporary */

void machine_print_val(const MFunction *function, Val value, Text *out);
/* With a space before it, and no newline. */
void machine_print_inst(const MFunction *function, const MInst *inst, Text *out);
void machine_print(const MFunction *function, Text *out);

#endif
