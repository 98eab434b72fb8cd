/*
 * Register allocation for one bank. Blocks are walked in order; each starts from the state of its
 * first predecessor, and copies on the other edges make up the difference. A value that is ever
 * evicted is stored once, where it is defined, so evicting costs no code.
 */
#ifndef FRONTEND_LOWER_MACHINE_ALLOCATOR_H
#define FRONTEND_LOWER_MACHINE_ALLOCATOR_H

#include "frontend/lower/machine/liveness.h"

/* Registers are numbered within their bank. */
enum { IN_MEMORY = -1, NOWHERE = -2 };
#define NO_TEMP UINT32_MAX

typedef struct {
    int16_t home;       /* its register now, or IN_MEMORY */
    int16_t first_home; /* where it was defined */
    bool spilled;
    uint32_t slot;
    uint32_t last_use; /* in the current block; UINT32_MAX if it lives on */
    uint32_t next_use; /* a cursor in Liveness.uses */
    /* Temporaries joined by phis form a web, which would like to stay in one register. */
    uint32_t web;
    int16_t wish;      /* these are of the web's root; NOWHERE if it has none yet */
    uint32_t last_def; /* a position */
    const Vals *tuple; /* an operand in which the web has neighbours */
    uint32_t tuple_index, tuple_weight;
} TempState;

typedef struct {
    MFunction *function;
    Arena *arena;
    ValKind bank;
    unsigned first_code, limit, used;
    unsigned preserved;  /* calls leave this register and those above it alone */
    VEC(uint32_t) calls; /* the positions of those still to come, the next one last */
    bool reserved[MAX_VGPRS];
    Liveness liveness;
    TempState *temps;
    /* For each block and predecessor: where its live-in values, then its phis' operands, are. */
    int16_t ***edge_homes;

    uint32_t owner[MAX_VGPRS];
    uint32_t wished_until[MAX_VGPRS]; /* a position */
    uint32_t read_at[MAX_VGPRS];    /* the position of the last instruction given it as a source */
    uint32_t written_at[MAX_VGPRS]; /* or as a result */
    MBlock *block;
    MInst *inst;
} Allocator;

/* Copies registers need for cycles, for memory to memory, and for far slots. */
enum { SPARE_REGISTERS = 3 };

void find_webs(Allocator *allocator);
/* The register in which `temp` would save copies, or NOWHERE. It may be taken. */
int wished_register(Allocator *allocator, uint32_t temp);
void grant_register(Allocator *allocator, uint32_t temp, unsigned reg);
unsigned tuple_alignment(const Allocator *allocator, uint32_t count);

/* Inserts a copy of `value`, a constant or a temporary that is at `home`, before `before`. */
void insert_fill(Allocator *allocator, MBlock *block, MInst *before, unsigned reg, Val value,
                 int home);
bool is_rematerialised(const Allocator *allocator, uint32_t temp);
/* After the walk: adds the copies on edges and the spill code, and removes the bank's phis. */
void resolve_moves(Allocator *allocator);

#endif
