/*
 * Gives a body to each function that a module only declares, so that calls to it can be judged. It
 * records its arguments in the variable NAME.calls, and takes its results from NAME.results.
 */
#ifndef FRONTEND_VERIFY_HARNESS_STAND_IN_H
#define FRONTEND_VERIFY_HARNESS_STAND_IN_H

#include "frontend/verify/harness/usage.h"
#include "isa/target.h"

enum { ENTRY_ALIGNMENT = 16 };

/* Offsets are in an entry of one of the two variables. */
typedef struct {
    uint64_t pointee_bytes; /* that are valid at every call; 0 if that is not known */
    bool reads, writes;     /* those bytes */
    uint64_t value_at, read_at, written_at;
} StandInParameter;

/* Each variable has an entry for every call of every work-item: the first calls of all come first.
 * Calls to all stand-ins are counted together, so their order shows. */
typedef struct {
    const IrFunction *function;
    bool records;     /* false if it has no effects, so that a compiler may drop or repeat a call */
    unsigned touches; /* IR_READS and IR_WRITES, of the memory in exposed.h */
    StandInParameter *parameters;
    uint64_t call_bytes, result_bytes; /* of an entry */
    const IrGlobal *calls, *results;   /* either may be NULL */
    Usage usage;                       /* of its result, at all calls */
} StandIn;

typedef struct {
    VEC(StandIn) list;
    uint32_t items;  /* in the one workgroup that the variables have room for */
    bool by_lane;    /* they tell work-items apart by their lanes, so the group must be one wave */
    bool against_ir; /* else their results get junk */
} StandIns;

/* The result lives in the module's arena. `target` has the narrowest waves that may call them. */
StandIns plan_stand_ins(IrModule *module, const Target *target, bool against_ir);
/* Defines them in that module, or alike in another version of it. */
void define_stand_ins(IrModule *module, StandIns *stand_ins);

const StandIn *stand_in_of(const StandIns *stand_ins, const IrGlobal *function_or_variable);
/* Whether a compiler may know from this name what the function does. */
bool is_library_function(const char *name);

#endif
