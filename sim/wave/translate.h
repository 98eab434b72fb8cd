/* Turns instructions into operations. What MODE and modifiers ask for is decided here, once. */
#ifndef SIM_WAVE_TRANSLATE_H
#define SIM_WAVE_TRANSLATE_H

#include "isa/effects.h"
#include "sim/wave/engine.h"

typedef struct {
    Engine *engine;
    const Target *target;
    BlockKind kind;
    uint32_t mode; /* see mode_as_obeyed() */
    uint32_t steps;
    const Inst *inst;
    uint64_t pc, next_pc;
    bool closed; /* control never passes the last operation */
} Translator;

/* The temporary pair of slots for source i, one for EXEC while DPP narrows it, one for a mask
 * that is cut to the wave size afterwards, and one for what is written to null. */
#define SOURCE_SLOT(i) (SLOT_TEMPORARY + 2 * (i))
enum {
    SLOT_SAVED_EXEC = SOURCE_SLOT(OP_SOURCES),
    SLOT_WIDE_MASK = SLOT_SAVED_EXEC + 2,
    SLOT_DISCARDED = SLOT_WIDE_MASK + 2,
};
_Static_assert(SLOT_DISCARDED + 2 == SLOT_COUNT, "a Wave has room for the temporaries");

/* The result lasts until the next one is emitted. */
Op *emit(Translator *t, Handler *handler);
/* Closes the block with a fault. */
void emit_fault(Translator *t, const char *kind, const char *format, ...) PRINTF_LIKE(3, 4);
void emit_mask_move(Translator *t, unsigned to, OpSource from);

static inline OpSource constant_source(uint64_t bits)
{
    return (OpSource){SLOT_ZERO, (uint32_t)bits, (uint32_t)(bits >> 32)};
}

/* A vector temporary, as OpSource.at. */
static inline uint32_t temporary(unsigned index)
{
    return (uint32_t)(offsetof(Wave, temporary) + index * sizeof(Vreg));
}

static inline bool is_wave32(const Translator *t)
{
    return target_wave_lanes(t->target) < WAVE_LANES;
}

/* For src[i], which is no VGPR. May emit an operation. */
OpSource scalar_source(Translator *t, unsigned i);
/* The slot that takes a result for these scalar registers. */
unsigned scalar_destination(const Translator *t, const Operand *operand);

/* Each is false, and emits nothing, if the instruction is not one of its own. */
bool translate_scalar(Translator *t);
bool translate_control(Translator *t);
bool translate_hardware_register(Translator *t);
bool translate_barrier(Translator *t);
bool translate_scalar_float(Translator *t); /* and v_s_*, which also go from SGPRs to an SGPR */
bool translate_crosslane(Translator *t);
bool translate_permlane(Translator *t);
bool translate_dual(Translator *t);
bool translate_vector(Translator *t);
void translate_matrix(Translator *t); /* for an instruction that isa_is_matrix() */

/* Of an instruction of scalar.def or of control.c; NULL for any other. */
Handler *scalar_handler(unsigned op);
Handler *control_handler(unsigned op);
/* Ends a block whose code goes on at op->src[0]. */
Op *run_continue(Wave *wave, Op *op);

/* Whether what the instruction leaves in this pair of SGPRs can never be seen. */
bool mask_is_dead(const Translator *t, unsigned slot);
/* Makes one operation of the last two sums, if they are the halves of one whose carry is dead. */
void fuse_carry_chain(Translator *t);

/* For the relative moves that find two indices in M0. */
static inline uint32_t split_index(const Wave *wave, bool of_destination)
{
    return wave->sgpr[SLOT_M0] >> (of_destination ? 16 : 0) & 0x3ff;
}

/* Parts of a vector instruction. `at` and `to` are as in OpSource. */

/* Permutes registers, and narrows EXEC to the lanes that are to be written; see SLOT_SAVED_EXEC. */
void emit_dpp(Translator *t, uint32_t to, uint32_t at, unsigned dwords);
/* Whether it is known what GPR indexing does to the instruction. */
bool can_be_indexed(const Inst *inst);
/* Whether M0 may move the VGPRs of src[i], or of the destination if i is INDEXED_DST. */
bool is_indexed(const Translator *t, unsigned i);
void emit_indexed_read(Translator *t, uint32_t to, const Operand *operand, unsigned i);
void emit_indexed_write(Translator *t, const Operand *operand, uint32_t at);
enum { INDEXED_DST = OP_SOURCES };

#endif
