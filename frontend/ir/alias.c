#include "frontend/ir/alias.h"

static const IrMetadata *node_at(const IrMetadata *tuple, size_t index)
{
    const IrMetadata *item = tuple && index < tuple->count ? tuple->items[index] : NULL;
    return item && item->kind == IR_MD_TUPLE ? item : NULL;
}

static uint64_t number_at(const IrMetadata *tuple, size_t index)
{
    const IrValue *value = ir_metadata_value(tuple, index);
    return value && value->kind == IR_VALUE_INT ? value->words[0] : 0;
}

/* LLVM merges nodes that have the same contents, unless they are distinct. */
static bool is_same_within(const IrMetadata *a, const IrMetadata *b, unsigned *budget)
{
    if (a == b)
        return true;
    if (!a || !b || a->kind != b->kind || a->distinct || b->distinct || a->count != b->count ||
        a->value != b->value || (a->text && !string_equal(a->text, b->text)) || !*budget)
        return false;
    --*budget;
    for (size_t i = 0; i < a->count; i++)
        if (a->items[i] == a || !is_same_within(a->items[i], b->items[i], budget))
            return false;
    return true;
}

static bool is_same(const IrMetadata *a, const IrMetadata *b)
{
    return is_same_within(a, b, &(unsigned){IR_LIMIT_ATTRIBUTES});
}

/* The new format's types are !{parent, size, name, (member, offset, size)...}; the old format's
 * are !{name, (member, offset)...}, where a scalar's one member is its parent. */
static bool has_new_format(const IrMetadata *type)
{
    return node_at(type, 0) && type->count >= 3;
}

static const IrMetadata *parent_of(const IrMetadata *type)
{
    return node_at(type, has_new_format(type) ? 0 : 1);
}

/* The member that holds `*offset`, which becomes an offset in it. */
static const IrMetadata *member_at(const IrMetadata *type, uint64_t *offset)
{
    size_t first = has_new_format(type) ? 3 : 1, stride = has_new_format(type) ? 3 : 2, at = first;
    while (at + stride < type->count && number_at(type, at + stride + 1) <= *offset)
        at += stride;
    *offset -= MIN_OF(number_at(type, at + 1), *offset);
    return node_at(type, at);
}

static bool has_member(const IrMetadata *type, const IrMetadata *wanted, unsigned *budget)
{
    for (size_t at = 3; has_new_format(type) && at < type->count; at += 3)
        if (!*budget || !--*budget || is_same(node_at(type, at), wanted) ||
            has_member(node_at(type, at), wanted, budget))
            return true;
    return false;
}

static const IrMetadata *common_ancestor(const IrMetadata *a, const IrMetadata *b)
{
    for (unsigned i = 0; a && i < IR_LIMIT_NESTING; i++, a = parent_of(a)) {
        const IrMetadata *other = b;
        for (unsigned j = 0; other && j < IR_LIMIT_NESTING; j++, other = parent_of(other))
            if (is_same(a, other))
                return a;
    }
    return NULL;
}

typedef struct {
    const IrMetadata *base, *access;
    uint64_t offset;
} Tag;

/* The oldest tags are a scalar type alone. */
static Tag read_tag(const IrMetadata *tag)
{
    return node_at(tag, 0) ? (Tag){node_at(tag, 0), node_at(tag, 1), number_at(tag, 2)}
                           : (Tag){tag, tag, 0};
}

typedef enum { UNRELATED, APART, OVERLAPPING } Relation;

/* How `inner` lies to `outer`, if its base type is part of what `outer` accesses. */
static Relation relate(Tag outer, Tag inner, const IrMetadata *common)
{
    if (is_same(outer.base, outer.access) && is_same(outer.access, common))
        return OVERLAPPING;
    const IrMetadata *type = outer.base;
    for (unsigned depth = 0; type; depth++, type = member_at(type, &outer.offset)) {
        bool is_accessed = is_same(type, outer.access);
        if (is_same(type, inner.base) || depth == IR_LIMIT_NESTING)
            return outer.offset == inner.offset || is_accessed || is_same(inner.base, inner.access)
                       ? OVERLAPPING
                       : APART;
        if (is_accessed && has_new_format(type))
            break;
    }
    return has_member(outer.access, inner.base, &(unsigned){IR_LIMIT_ATTRIBUTES}) ? OVERLAPPING
                                                                                  : UNRELATED;
}

bool ir_tbaa_may_alias(const IrMetadata *tag, const IrMetadata *other_tag)
{
    if (!tag || !other_tag || tag == other_tag)
        return true;
    Tag a = read_tag(tag), b = read_tag(other_tag);
    const IrMetadata *common = common_ancestor(a.access, b.access);
    if (!common)
        return true;
    Relation relation = relate(a, b, common);
    return (relation == UNRELATED ? relate(b, a, common) : relation) == OVERLAPPING;
}

bool ir_tbaa_is_immutable(const IrMetadata *tag)
{
    return number_at(tag, !node_at(tag, 0) ? 2 : has_new_format(node_at(tag, 1)) ? 4 : 3) & 1;
}

bool ir_tbaa_field(const IrMetadata *fields, size_t index, uint64_t *from, uint64_t *to)
{
    *from = number_at(fields, index);
    *to = *from + number_at(fields, index + 1);
    return index + 2 < fields->count && *from < *to;
}

const IrMetadata *ir_scope_domain(const IrMetadata *scope)
{
    return node_at(scope, 1);
}

bool ir_scopes_exclude(const IrMetadata *scopes, size_t index, const IrMetadata *noalias)
{
    const IrMetadata *domain = ir_scope_domain(scopes->items[index]);
    for (size_t i = 0; domain && noalias && i < scopes->count; i++) {
        bool is_kept_out = !is_same(ir_scope_domain(scopes->items[i]), domain);
        for (size_t j = 0; j < noalias->count && !is_kept_out; j++)
            is_kept_out = is_same(scopes->items[i], noalias->items[j]);
        if (!is_kept_out)
            return false;
    }
    return domain && noalias;
}
