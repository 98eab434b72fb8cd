/* What attributes and metadata promise, in the form that tracked runs check. */
#ifndef FRONTEND_INTERP_PROMISES_H
#define FRONTEND_INTERP_PROMISES_H

#include "frontend/interp/program.h"
#include "frontend/ir/attributes.h"

typedef struct {
    unsigned effects; /* IR_READS and IR_WRITES through it */
    IrCaptures captures;
    bool noalias, dead_on_return;
    const int64_t *initializes; /* pairs of offsets */
    size_t initialized_ranges;
} PointerPromises;

/* What a call promises never to do. */
typedef enum {
    DENY_ITEM_X,
    DENY_ITEM_Y,
    DENY_ITEM_Z,
    DENY_GROUP_X,
    DENY_GROUP_Y,
    DENY_GROUP_Z,
    DENY_PACKET,
    DENY_QUEUE,
    DENY_IMPLICIT_ARGUMENTS,
    DENY_DISPATCH_ID,
    DENY_KERNEL_ID,
    DENY_FLAT_SCRATCH,
    DENY_SYNCHRONISING,
    DENY_ENDING,
    DENIAL_COUNT
} Denial;

/* Of a function, or of one call to it. */
struct CallPromises {
    IrMemoryEffects effects;
    uint32_t denials;
    bool noreturn, norecurse;
    bool follows_pointers; /* some promise needs to know what pointers are based on */
    const PointerPromises *arguments;
    uint32_t argument_count;

    /* Of the launch; 0 where it says nothing. */
    uint32_t group[3];
    int64_t group_items[2], most_groups[3];
    bool uniform_groups;
};

struct SitePromises {
    const IrMetadata *tbaa, *tbaa_fields, *scopes, *noalias, *excluded_spaces, *callees;
    bool invariant, noclobber;
    bool scopes_span_launch; /* they are the kernel's own, not those of an inlined call */
    bool in_loop, is_tail_call;
    const CallPromises *call;
};

static inline bool is_constant_pointer(const IrType *type)
{
    type = ir_scalar(type);
    return ir_is_pointer(type) &&
           (type->space == IR_SPACE_CONSTANT || type->space == IR_SPACE_CONSTANT_32BIT);
}

/* These do nothing in a run that does not track, but for giving their plain result. */

/* run/activation.c */
Handler run_begin_call, run_end_call;
Handler run_return_pointer; /* the operand, as the caller may use it */
Handler run_check_denial;   /* `number` is a Denial, and `detail` the message */
/* run/provenance.c */
Handler run_derive;        /* the result, which exists, is based on the operands */
Handler run_keep_constant; /* the operand, which is cast out of a constant address space */
Handler run_offset;        /* run_rule for getelementptr, in address space `space` */
/* run/assumptions.c: `detail` is the promise's name, where there are several */
Handler run_align;           /* the pointer, but poison unless it is a multiple of `number` */
Handler run_assume_aligned;  /* pointer, alignment, offset */
Handler run_assume_readable; /* pointer, size; `number` is a set of the flags below */
Handler run_assume_separate; /* two pointers; `number` is the second's space */
Handler run_assume_equal;    /* two values */
Handler run_assume_uniform;  /* a value */
Handler run_assume_group_invariant; /* pointer, value; `number` stands for the pointer's name */
/* run/atomic.c */
Handler run_fail_spuriously; /* a weak cmpxchg's success */
/* run/history.c */
Handler run_declare_scope; /* the IrMetadata in `detail` */
Handler run_set_invariant; /* pointer, size; `number` is whether the bytes are invariant */

enum { READABLE_OR_NULL = 1, READABLE_AND_WRITABLE = 2 };

#endif
