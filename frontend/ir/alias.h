/* What !tbaa, !alias.scope and !noalias say about two accesses. Malformed nodes say nothing. */
#ifndef FRONTEND_IR_ALIAS_H
#define FRONTEND_IR_ALIAS_H

#include "frontend/ir/ir.h"

bool ir_tbaa_may_alias(const IrMetadata *tag, const IrMetadata *other_tag); /* either may be NULL */
bool ir_tbaa_is_immutable(const IrMetadata *tag);
/* The bytes of the field of !tbaa.struct whose three items start at `index`. */
bool ir_tbaa_field(const IrMetadata *fields, size_t index, uint64_t *from, uint64_t *to);

/* Whether the list `noalias` has all of the list `scopes` that share the domain of its item
 * `index`. If so, accesses with those lists do not alias. */
bool ir_scopes_exclude(const IrMetadata *scopes, size_t index, const IrMetadata *noalias);
const IrMetadata *ir_scope_domain(const IrMetadata *scope); /* NULL if it has none */

#endif
