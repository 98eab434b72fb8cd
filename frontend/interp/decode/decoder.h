/* Turns IR into operations on cells. Vectors and aggregates are taken apart here, so moving their
 * elements about only renames cells. */
#ifndef FRONTEND_INTERP_DECODE_DECODER_H
#define FRONTEND_INTERP_DECODE_DECODER_H

#include "frontend/interp/program.h"
#include "frontend/interp/rules/rule.h"
#include "frontend/interp/rules/sums.h"
#include "frontend/ir/cfg.h"
#include "frontend/ir/packed.h"

enum { MAX_VALUE_CELLS = 1 << 14, MAX_ROUTINE_CELLS = 1 << 18, MAX_PROGRAM_SIZE = 1 << 22 };

typedef struct {
    uint8_t width;
    bool is_literal;
    uint32_t index;       /* of its constant, or of the operation that writes it */
    const IrBlock *block; /* of that operation, if it lies in a loop */
} CellInfo;

enum { BUFFER_OFFSET_BITS = 32, RESOURCE_BITS = 128 }; /* a fat pointer has both */

typedef struct {
    uint32_t id;
    Cells cells;
} NarrowValue;

typedef VEC(InterpOp) OpList;
typedef VEC(CellId) CellList;

typedef struct {
    InterpProgram *program;
    Arena *arena;  /* the program's */
    Arena scratch; /* for this routine */
    Routine *routine;
    const IrFunction *function; /* whose attributes apply */
    IrLoops loops;
    IrUses uses;
    bool *whole_wave;               /* by value id */
    VEC(NarrowValue) narrow_values; /* set aside while an instruction runs in the whole wave */
    const IrBlock *block;
    const IrInst *inst;
    const char *refusal; /* why this instruction cannot be run */
    unsigned alias_depth;
    bool casts_pointers, declares_scopes; /* the function has such instructions */
    OpList prologue, body, *ops;
    VEC(CellInfo) cells;
    IntMap constants;               /* from an id to Cells */
    IntMap literals[CELL_BITS + 1]; /* for each width, from bits to a cell */
} Decoder;

/* An integer, a float or a pointer: one cell, or for more than 64 bits, several from the lowest. */
typedef struct {
    Cells cells;
    uint32_t width;
    Format format;
} Scalar;

#define NO_SCALAR ((Scalar){.width = 0})
#define NO_CELLS ((Cells){.count = 0})
#define INTEGER(bits) ((Scalar){.width = (bits)})

/* A rule, and what an InterpOp needs besides its operands. */
typedef struct {
    const Rule *rule;
    uint32_t flags;
    uint64_t number;
    float ulps;
    const void *detail;
} Action;

#define PLAIN(name) ((Action){.rule = &RULE_##name})

/* emit.c */

/* Marks the current instruction as one that stops the run. Returns no cells. */
Cells refuse_inst(Decoder *d, const char *format, ...) PRINTF_LIKE(2, 3);
CellId new_cell(Decoder *d, unsigned width);
CellId literal_cell(Decoder *d, unsigned width, Value value);
unsigned cell_width(const Decoder *d, CellId cell);
/* With a new cell for its result, unless `width` is 0. The pointer lasts until the next one. */
InterpOp *add_op(Decoder *d, Handler *run, unsigned width, CellId a, CellId b, CellId c);
void emit_stop(Decoder *d, InterpOutcome outcome, const char *message);
CellId emit_special(Decoder *d, Special special, unsigned width);
void set_float_mode(const Decoder *d, InterpOp *op);

void append_cells(Decoder *d, CellList *list, Cells cells);
Cells list_cells(CellList list);
Cells one_cell(Decoder *d, CellId cell);
Cells some_cells(Cells cells, uint64_t first, uint64_t count);
Scalar shape_of(const IrType *type); /* of a scalar or a vector's element, with no cells */
Scalar cell_scalar(Decoder *d, CellId cell);
Scalar number_of(Decoder *d, uint32_t width, uint64_t number);
Scalar apply_rule(Decoder *d, Action action, Scalar shape, Scalar a, Scalar b, Scalar c);
Scalar apply_unary(Decoder *d, Action action, Scalar shape, Scalar a);
Scalar apply_binary(Decoder *d, Action action, Scalar a,
                    Scalar b); /* the result is shaped as `a` */
Scalar compare_scalars(Decoder *d, IrPredicate predicate, uint32_t flags, Scalar a, Scalar b);
Cells choose_cells(Decoder *d, CellId condition, Cells yes, Cells no);

/* Takes bits from cells as if they lay side by side. Past their end it gives `fill`. */
typedef struct {
    Cells cells;
    Value fill;
    uint32_t flags;
    uint32_t index, used;
} BitReader;

CellId read_bits(Decoder *d, BitReader *reader, unsigned count);
Scalar read_scalar(Decoder *d, BitReader *reader, Scalar shape);
Cells read_type(Decoder *d, BitReader *reader, const IrType *type); /* a scalar or a vector */
Cells read_elements(Decoder *d, BitReader *reader, unsigned count, unsigned width);
Scalar resize_scalar(Decoder *d, Scalar value, uint32_t width); /* cuts, or adds zeros */
Scalar as_integer(Decoder *d, Cells cells, uint32_t width);
void share_poison(Decoder *d, Scalar *wide);

/* values.c */

uint64_t cell_count(const IrType *type);
Cells filled_cells(Decoder *d, const IrType *type, Value value);
Cells fresh_cells(Decoder *d, const IrType *type);
bool check_type(Decoder *d, const IrType *type);
Cells cells_of(Decoder *d, const IrValue *value);
Scalar element_of(Cells cells, const IrType *type, uint32_t index); /* a scalar is all elements */
Scalar scalar_operand(Decoder *d, const IrValue *user, uint32_t which); /* that is a scalar */
Scalar operand_element(Decoder *d, const IrValue *user, uint32_t which, uint32_t index);
uint64_t immediate_operand(Decoder *d, const IrValue *user, uint32_t which);
Routine *require_routine(InterpProgram *program, const IrFunction *function);

/* instructions.c: these also take constant expressions */

Action action_of(const Decoder *d, const IrValue *inst, const Rule *rule);
/* Applies it to each element of the instruction's first operands, giving a `type`. */
Cells elementwise(Decoder *d, const IrValue *inst, Action action, const IrType *type);
Cells decode_operation(Decoder *d, const IrValue *inst);
Scalar cast_pointer(Decoder *d, Scalar pointer, uint32_t from, uint32_t to);
Scalar widen_short_pointer(Decoder *d, Scalar pointer); /* of the 32-bit constant space */
Cells each_cell(Decoder *d, Handler *run, Cells cells, CellId second);

/* memory.c */

/* A pointer, or a place in a buffer. */
typedef struct {
    CellId pointer;
    uint32_t space;
    Cells resource;
    CellId based_on;                     /* what gives a place in a buffer its provenance */
    CellId index, offset, scalar_offset; /* `index` is NO_CELL in a raw buffer */
    CellId wanted;                       /* NO_CELL if all lanes access it */
    uint64_t align;
    uint32_t flags;
} Location;

Location location_of(Decoder *d, Scalar pointer, uint32_t space, uint64_t align);
Cells emit_load(Decoder *d, const Location *location, const IrType *type, uint64_t offset);
void emit_store(Decoder *d, const Location *location, const IrType *type, uint64_t offset,
                Cells value);
InterpOp *emit_access(Decoder *d, Handler *run, const Location *location, uint64_t offset,
                      unsigned width, CellId data);
Cells emit_atomic(Decoder *d, const Location *location, const Rule *rule, const IrType *type,
                  Cells data, Cells comparand);
CellId emit_alloca(Decoder *d, const IrType *type, Scalar count);
Cells decode_memory(Decoder *d, const IrInst *inst);

/* calls.c */

Cells decode_call(Decoder *d, const IrInst *call);

/* Intrinsics. Those that give a bool return false for what is not theirs. */

Cells decode_intrinsic(Decoder *d, const IrInst *call, IrIntrinsic intrinsic);
bool decode_amdgcn_intrinsic(Decoder *d, const IrInst *call, IrIntrinsic intrinsic, Cells *result);
bool decode_across_intrinsic(Decoder *d, const IrInst *call, IrIntrinsic intrinsic, Cells *result);
bool decode_permute_intrinsic(Decoder *d, const IrInst *call, IrIntrinsic intrinsic, Cells *result);
bool decode_memory_intrinsic(Decoder *d, const IrInst *call, IrIntrinsic intrinsic, Cells *result);
Cells decode_conversion(Decoder *d, const IrInst *call, const IrConversion *conversion);
Cells decode_matrix_product(Decoder *d, const IrInst *call);
Cells decode_dot_product(Decoder *d, const IrInst *call, IrElement of_a, IrElement of_b);
/* `is_ocp`: only chips whose 8-bit floats are the Open Compute Project's have the instruction. */
Encoding encoding_of(Decoder *d, IrElement element, bool is_ocp);
CellId emit_gather(Decoder *d, const Gather *gather);
Cells transpose_in_rows(Decoder *d, Cells elements);
Cells transpose_in_eights(Decoder *d, Cells elements);
Scalar emit_ballot(Decoder *d, Scalar condition, uint32_t width);
void mark_whole_wave(Decoder *d);
void enter_whole_wave(Decoder *d, const IrInst *inst);
void leave_whole_wave(Decoder *d);

/* waits.c */

void decode_waiting(Decoder *d, const IrInst *inst); /* before the instruction itself */

/* routine.c */

void decoder_begin(Decoder *d, InterpProgram *program, Routine *routine,
                   const IrFunction *function);
/* Puts a stop in place of the operations from `first_op` on. */
void note_refusal(Decoder *d, size_t first_op);
void decoder_finish(Decoder *d);
void decode_routine(InterpProgram *program, Routine *routine);

/* constructors.c */

void decode_constructors(InterpProgram *program);

#endif
