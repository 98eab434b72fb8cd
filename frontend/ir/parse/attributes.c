/* Reads attributes and calling conventions. */
#include "frontend/ir/parse/parser.h"

#include <inttypes.h>
#include <string.h>

/* Only a list tells an attribute from the type, value or instruction that may follow. */
static const char attribute_words[] =
    "align alignstack allocalign allockind allocptr allocsize alwaysinline argmemonly builtin "
    "byref byval captures cold convergent coro_elide_safe coro_only_destroy_when_complete "
    "dead_on_return dead_on_unwind dereferenceable dereferenceable_or_null "
    "disable_sanitizer_instrumentation elementtype fn_ret_thunk_extern hot hybrid_patchable immarg "
    "inaccessiblemem_or_argmemonly inaccessiblememonly inalloca initializes inlinehint inreg "
    "jumptable memory minsize mustprogress naked nest noalias nobuiltin nocallback nocapture "
    "nocf_check nocreateundeforpoison nodivergencesource noduplicate noext nofpclass nofree "
    "noimplicitfloat noinline nomerge nonlazybind nonnull noprofile norecurse noredzone noreturn "
    "nosanitize_bounds nosanitize_coverage nosync noundef nounwind null_pointer_is_valid optdebug "
    "optforfuzzing optnone optsize preallocated presplitcoroutine range readnone readonly returned "
    "returns_twice safestack sanitize_address sanitize_alloc_token sanitize_hwaddress "
    "sanitize_memory sanitize_memtag sanitize_numerical_stability sanitize_realtime "
    "sanitize_realtime_blocking sanitize_thread sanitize_type shadowcallstack signext skipprofile "
    "speculatable speculative_load_hardening sret ssp sspreq sspstrong strictfp swiftasync "
    "swifterror swiftself uwtable vscale_range willreturn writable writeonly zeroext ";

typedef VEC(IrAttr) AttrList;

void learn_attribute_words(Parser *p)
{
    for (const char *word = attribute_words; *word; word = strchr(word, ' ') + 1)
        name_map_put(&p->attribute_words, word, strcspn(word, " "), p);
}

static uint32_t parse_float_classes(Parser *p)
{
    static const IrFlagWord classes[] = {
        {"all", 2 * IR_FP_PINF - 1},
        {"nan", IR_FP_SNAN | IR_FP_QNAN},
        {"inf", IR_FP_NINF | IR_FP_PINF},
        {"norm", IR_FP_NNORM | IR_FP_PNORM},
        {"sub", IR_FP_NSUB | IR_FP_PSUB},
        {"zero", IR_FP_NZERO | IR_FP_PZERO},
        {"snan", IR_FP_SNAN},
        {"qnan", IR_FP_QNAN},
        {"ninf", IR_FP_NINF},
        {"nnorm", IR_FP_NNORM},
        {"nsub", IR_FP_NSUB},
        {"nzero", IR_FP_NZERO},
        {"pzero", IR_FP_PZERO},
        {"psub", IR_FP_PSUB},
        {"pnorm", IR_FP_PNORM},
        {"pinf", IR_FP_PINF},
    };
    if (p->token.kind == TOKEN_NUMBER)
        return (uint32_t)parse_unsigned(p, classes[0].flags);
    uint32_t mask = 0;
    do {
        size_t i = 0;
        while (i < COUNT_OF(classes) && !accept_word(p, classes[i].word))
            i++;
        if (i == COUNT_OF(classes))
            fail_expected(p, "a class of floats");
        mask |= classes[i].flags;
    } while (!at_mark(p, ')'));
    return mask;
}

static void parse_range(Parser *p, IrAttrs *attrs)
{
    Loc loc = here(p);
    attrs->range[0] = parse_typed_constant(p);
    expect_mark(p, ',');
    attrs->range[1] = parse_constant(p, attrs->range[0]->type);
    if (attrs->range[0]->kind != IR_VALUE_INT || attrs->range[1]->kind != IR_VALUE_INT)
        fail_at(p, loc, "a range is of two integers");
}

static bool takes_type(const IrAttr *attr)
{
    return (ir_attr_flags(attr) & (IR_ATTR_BYVAL | IR_ATTR_BYREF | IR_ATTR_SRET)) ||
           string_equal(attr->key, "elementtype") || string_equal(attr->key, "inalloca");
}

/* Reads the parenthesised argument of an attribute that bears on meaning. */
static bool parse_known_argument(Parser *p, const char *key, IrAttrs *attrs)
{
    if (string_equal(key, "range")) {
        expect_mark(p, '(');
        parse_range(p, attrs);
    } else if (string_equal(key, "nofpclass")) {
        expect_mark(p, '(');
        attrs->nofpclass = parse_float_classes(p);
    } else if (string_equal(key, "dereferenceable")) {
        expect_mark(p, '(');
        attrs->dereferenceable = parse_unsigned(p, UINT64_MAX);
    } else {
        return false;
    }
    expect_mark(p, ')');
    return true;
}

static IrAttr parse_word_attr(Parser *p, IrAttrs *attrs)
{
    Arena *arena = &p->module->arena;
    uint32_t start = p->token.start;
    IrAttr attr = {.key = token_string(arena, &p->token, NULL), .text = ""};
    advance(p);
    if (string_equal(attr.key, "align")) {
        bool parenthesised = !accept_mark(p, '=') && accept_mark(p, '(');
        attrs->align = parse_alignment(p);
        if (parenthesised)
            expect_mark(p, ')');
        attr.text = arena_printf(arena, "align %" PRIu64, attrs->align);
    } else if (string_equal(attr.key, "alignstack") && accept_mark(p, '=')) {
        attr.text = arena_printf(arena, "alignstack(%" PRIu64 ")", parse_alignment(p));
    } else if (takes_type(&attr)) {
        expect_mark(p, '(');
        attrs->type = string_equal(attr.key, "elementtype") ? parse_type(p) : parse_sized_type(p);
        expect_mark(p, ')');
        text_truncate(&p->buffer, 0);
        ir_print_type(&p->buffer, attrs->type);
        attr.text = arena_printf(arena, "%s(%s)", attr.key, p->buffer.data);
    } else {
        if (!parse_known_argument(p, attr.key, attrs) && at_mark(p, '('))
            skip_parentheses(p);
        attr.text = text_since(p, start);
    }
    attrs->flags |= ir_attr_flags(&attr);
    return attr;
}

static IrAttr parse_string_attr(Parser *p)
{
    IrAttr attr = {.key = parse_string(p)};
    attr.value = accept_mark(p, '=') ? parse_string(p) : "";
    attr.text = ir_attr_text(&p->module->arena, attr.key, attr.value);
    return attr;
}

/* LLVM takes a group that is never defined for an empty one. */
static IrAttrs parse_group_reference(Parser *p)
{
    Definition *group = name_map_get(&p->groups, p->token.text, p->token.length);
    uint32_t end = p->token.end;
    if (group && !group->attrs) {
        descend(p);
        seek(p, group->offset);
        expect_mark(p, '{');
        IrAttrs attrs = parse_attrs(p);
        if (!at_mark(p, '}'))
            fail_expected(p, "an attribute");
        group->attrs = arena_copy(&p->arena, &attrs, sizeof attrs);
        p->depth--;
    }
    seek(p, end);
    return group ? *group->attrs : (IrAttrs){0};
}

static bool at_attribute(const Parser *p)
{
    const Token *token = &p->token;
    return token->kind == TOKEN_STRING || (token->kind == TOKEN_HASH && token_is_numbered(token)) ||
           (token->kind == TOKEN_WORD &&
            name_map_get(&p->attribute_words, token->text, token->length));
}

IrAttrs parse_attrs(Parser *p)
{
    IrAttrs attrs = {0};
    AttrList list = {0};
    while (at_attribute(p)) {
        if (list.count > IR_LIMIT_ATTRIBUTES)
            fail_at(p, here(p), "a list has at most %d attributes", IR_LIMIT_ATTRIBUTES);
        if (p->token.kind != TOKEN_HASH) {
            IrAttr attr =
                p->token.kind == TOKEN_STRING ? parse_string_attr(p) : parse_word_attr(p, &attrs);
            VEC_PUSH_IN(&p->scratch, &list, attr);
            continue;
        }
        IrAttrs group = parse_group_reference(p);
        if (!list.count && !at_attribute(p))
            return group;
        attrs.flags |= group.flags;
        attrs.align = MAX_OF(attrs.align, group.align);
        for (size_t i = 0; i < group.count; i++)
            VEC_PUSH_IN(&p->scratch, &list, group.items[i]);
    }
    attrs.count = list.count;
    if (list.count)
        attrs.items = arena_copy(&p->module->arena, list.items, list.count * sizeof *list.items);
    return attrs;
}

IrConvention parse_convention(Parser *p)
{
    static const uint8_t numbers[IR_CC_COUNT] = {0,  8,  9,  100, 91,  76,  87,  88, 89,
                                                 90, 93, 95, 96,  104, 105, 124, 75};
    Loc loc = here(p);
    if (accept_word(p, "cc")) {
        uint64_t number = parse_unsigned(p, UINT32_MAX);
        for (IrConvention convention = 0; convention < IR_CC_COUNT; convention++)
            if (numbers[convention] == number)
                return convention;
        fail_at(p, loc, "calling convention %" PRIu64 " is not supported", number);
    }
    for (IrConvention convention = 0; convention < IR_CC_COUNT; convention++)
        if (accept_word(p, ir_convention_name(convention)))
            return convention;
    return IR_CC_C;
}
