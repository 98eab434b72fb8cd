/* Follows the first values of registers through one instruction, for entry_reads.c. */
#ifndef ISA_OBJECT_ENTRY_VALUES_H
#define ISA_OBJECT_ENTRY_VALUES_H

#include "isa/effects.h"
#include "isa/object/entry_reads.h"

typedef enum {
    HOLDS_UNKNOWN,
    HOLDS_CONSTANT, /* `number` */
    HOLDS_PC,       /* the program's base plus `number` */
    /* These depend on how the wave starts. */
    HOLDS_ENTRY,  /* the first value of register `code`, plus `number` */
    HOLDS_SUM,    /* of the first values of `code` and of `number` */
    HOLDS_LOADED, /* the dword `number` bytes into what `code` pointed at, or an address from it */
} HeldKind;

typedef struct {
    uint8_t kind;
    bool on_some_paths;
    uint16_t code;
    uint32_t number;
} Held;

/* The registers, and then a table of the lanes of VGPRs into which SGPRs were spilled. */
enum { SPILL_SLOTS = 128, FIRST_SPILL_SLOT = REG_AGPR, HELD_COUNT = REG_AGPR + SPILL_SLOTS };

typedef struct {
    Held held[HELD_COUNT];
    bool in_callee, has_branched;
} Holdings;

typedef struct {
    const Program *program;
    const Target *target;
    Holdings now;
    EntryReads *reads;
    IntMap loads; /* the uses, by base and offset */
} Follower;

void follow_instruction(Follower *follower, const Inst *inst, uint64_t address);

/* entry_uses.c */

Held held_in(const Follower *follower, const Inst *inst, const Operand *operand, unsigned dword);
Held held_source(const Follower *follower, const Inst *inst, unsigned which);
bool held_is_first_sgpr(Held held);
void note_held(Follower *follower, Held held, unsigned uses);
void note_held_operand(Follower *follower, const Inst *inst, const Operand *operand);
void note_scratch_base(Follower *follower, Held base, bool is_flat);
/* `results` get what a load leaves in its registers. */
void follow_memory_access(Follower *follower, const Inst *inst, Held *results);

#endif
