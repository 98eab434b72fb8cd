/* A vector ALU instruction in the course of its translation. */
#ifndef SIM_WAVE_VECTOR_H
#define SIM_WAVE_VECTOR_H

#include "sim/wave/conversions.h"
#include "sim/wave/float_mode.h"
#include "sim/wave/semantics.h"

/* Wave.temporary: the third source and the result may take four registers. */
enum { TEMPORARY_RESULT = 8, TEMPORARY_LOW_HALF = 10, TEMPORARY_OLD = 11, TEMPORARY_DIVERTED = 12 };

typedef struct {
    OpSource source;
    bool scalar;
    unsigned dwords;
    uint32_t spare; /* the temporary that takes it once it is modified */
} Value;

typedef enum {
    ROLE_PLAIN,
    ROLE_DIVERTED, /* its result goes to TEMPORARY_DIVERTED, or a compare's to SLOT_WIDE_MASK */
    ROLE_UNIFORM,  /* the same, from one lane and for an SGPR; EXEC is in SLOT_SAVED_EXEC */
} Role;

typedef struct {
    Translator *t;
    const Inst *inst;
    Recipe recipe;
    const Conversion *conversion; /* instead of the recipe; it applies its own source modifiers */
    Rounding rounding;            /* the host's, after the operations so far */
    Value sources[OP_SOURCES];
    unsigned source_count;
    Role role;
} Vector;

/* As translate_vector(). */
bool translate_in_role(Translator *t, Role role);

typedef struct {
    unsigned offset, width;
} Field;

static inline Field field_of(Sel sel)
{
    if (sel == SEL_DWORD)
        return (Field){0, 32};
    return sel >= SEL_WORD_0 ? (Field){(sel - SEL_WORD_0) * 16, 16} : (Field){sel * 8, 8};
}

/* Shifts that take the low bits of a value to the field. */
static inline Parameters placing(Field field)
{
    return (Parameters){.shift_left = 32 - field.width,
                        .shift_right = 32 - field.width - field.offset};
}

/* Turns a scalar into a vector. */
void spread_value(Vector *v, Value *value);
/* Emits an operation on the value, which then stands for its result. */
Op *apply_step(Vector *v, Value *value, unsigned step, Parameters parameters);
/* A VGPR operand as it is before the instruction; `i` is as for is_indexed(). */
Value vgpr_value(Vector *v, const Operand *operand, unsigned i, uint32_t spare);
/* The output modifiers, on a value that is or will become `type`. */
void scale_and_clamp(Vector *v, Value *value, OperandType type);
/* Whether it computes each half of its result from a half of each source. */
bool is_packed(const Inst *inst);
/* With the op_sel_hi and neg_hi that its encoding only implies. */
Inst with_implied_modifiers(const Target *target, const Inst *inst);
Value fetch_source(Vector *v, unsigned i);
/* Narrows a pair of dwords to one of them. */
void select_dword(Value *value, bool upper);
/* Fills in v->sources, with their modifiers applied. */
void prepare_sources(Vector *v, bool high);

/* Changes the host's rounding for the operations that follow. */
void set_rounding(Vector *v, Rounding rounding);
/* Flushes, scales, clamps and narrows it, as the instruction and MODE ask. */
void modify_result(Vector *v, Value *result);
/* Moves the low bits of the value to a field, with the rest from `others`. */
void insert_field(Vector *v, Value *value, Field field, Value others);
/* Moves a result to its part of the destination, and decides the other bits. */
void place_result(Vector *v, Value *result);

#endif
