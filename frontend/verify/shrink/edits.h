/* The changes that shrinking tries. Each returns whether it changed anything. */
#ifndef FRONTEND_VERIFY_SHRINK_EDITS_H
#define FRONTEND_VERIFY_SHRINK_EDITS_H

#include "frontend/ir/ir.h"

/* The items numbered from `first` up to `end`. */
typedef struct {
    size_t first, end;
} Span;

static inline bool span_holds(Span span, size_t number)
{
    return number >= span.first && number < span.end;
}

/* In the order in which they are tried. */
typedef enum {
    EDIT_ERASE_EFFECTS,
    EDIT_EXCISE,
    EDIT_SECOND_WAY,
    EDIT_FIRST_WAY,
    EDIT_DROP_CASE,
    EDIT_FIRST_OPERAND,
    EDIT_SECOND_OPERAND,
    EDIT_FIRST_INPUT,
    EDIT_NEW_INPUT,
    EDIT_ZERO,
    EDIT_THIRD_OPERAND,
    EDIT_SECOND_INPUT,
    EDIT_ONE,
    EDIT_COUNT,
    /* Those before this one can take out most of a long function by themselves. */
    EDIT_COARSE_COUNT = EDIT_FIRST_OPERAND,
} EditKind;

/* edits.c. Instructions are numbered over all the functions of the module. */
bool edit_instructions(IrFunction *root, Span span, EditKind kind);

/* excise.c. Takes the root's instructions out. New inputs stand for their results and, with
 * `stores_operands`, new outputs receive what they used, so that the rest still varies and shows.
 */
bool excise(IrFunction *root, Span span, bool stores_operands);

/* trim.c. Removes details: attributes, flags, metadata and the root's unused parameters. Returns
 * how many details there were. */
size_t trim_details(IrFunction *root, Span span);
void drop_unused_parameters(IrFunction *root, uint32_t first);
/* Whether nothing refers to it, so that its parameters may change. */
bool is_unreferenced(const IrFunction *function);

/* prune.c. Prints the module without the types, comdats and metadata that nothing uses. */
void print_pruned(const IrModule *module, Text *out);

#endif
