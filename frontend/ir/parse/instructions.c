/* Reads the instructions that no constant expression resembles. */
#include "frontend/ir/parse/parser.h"

#include <string.h>

enum { PREFERRED_STRUCT_ALIGN = 8 };

typedef VEC(IrBlock *) BlockList;

static IrValue *take_value(Parser *p, IrInst *inst)
{
    IrValue *value = parse_typed_value(p);
    add_operand(p, inst, value);
    return value;
}

static void take_block(Parser *p, BlockList *blocks)
{
    IrBlock *block = parse_block_name(p);
    VEC_PUSH_IN(&p->scratch, blocks, block);
}

static void take_label(Parser *p, BlockList *blocks)
{
    expect_mark(p, ',');
    expect_word(p, "label");
    take_block(p, blocks);
}

static void parse_with_blocks(Parser *p, IrInst *inst)
{
    BlockList blocks = {0};
    if (inst->op == IR_PHI) {
        parse_flags(p, inst);
        inst->type = parse_value_type(p);
        while ((!blocks.count || accept_operand_comma(p)) && accept_mark(p, '[')) {
            add_operand(p, inst, parse_value(p, inst->type));
            expect_mark(p, ',');
            take_block(p, &blocks);
            expect_mark(p, ']');
        }
    } else if (inst->op == IR_SWITCH) {
        take_value(p, inst);
        take_label(p, &blocks);
        expect_mark(p, '[');
        while (!accept_mark(p, ']')) {
            take_value(p, inst);
            take_label(p, &blocks);
        }
    } else if (accept_word(p, "label")) {
        take_block(p, &blocks);
    } else {
        take_value(p, inst);
        take_label(p, &blocks);
        take_label(p, &blocks);
    }
    inst->block_count = (uint32_t)blocks.count;
    if (blocks.count)
        inst->blocks =
            arena_copy(&p->module->arena, blocks.items, blocks.count * sizeof *blocks.items);
}

static void parse_return(Parser *p, IrInst *inst)
{
    const IrType *type = parse_type(p);
    if (type->kind != IR_TYPE_VOID)
        add_operand(p, inst, parse_value(p, type));
}

static uint64_t preferred_align(const IrType *type)
{
    while (type->kind == IR_TYPE_ARRAY)
        type = type->element;
    return MAX_OF(type->align, type->kind == IR_TYPE_STRUCT ? PREFERRED_STRUCT_ALIGN : 1);
}

static void parse_alloca(Parser *p, IrInst *inst)
{
    uint32_t space = IR_SPACE_FLAT;
    inst->subject_type = parse_sized_type(p);
    inst->align = preferred_align(inst->subject_type);
    while (accept_operand_comma(p)) {
        if (accept_word(p, "align"))
            inst->align = parse_alignment(p);
        else if (at_word(p, "addrspace"))
            space = parse_optional_space(p);
        else if (!inst->operand_count)
            take_value(p, inst);
        else
            fail_expected(p, "'align' or 'addrspace'");
    }
    if (!inst->operand_count)
        add_operand(p, inst, ir_const_int(p->module, 32, 1));
    inst->type = ir_pointer_type(p->module, space, inst->subject_type);
}

static IrOrdering parse_ordering(Parser *p)
{
    for (IrOrdering ordering = IR_UNORDERED; ordering < IR_ORDERING_COUNT; ordering++)
        if (accept_word(p, ir_ordering_name(ordering)))
            return ordering;
    fail_expected(p, "an atomic ordering");
}

static void parse_atomicity(Parser *p, IrInst *inst)
{
    if (accept_word(p, "syncscope")) {
        expect_mark(p, '(');
        inst->scope = parse_string(p);
        inst->scope = *inst->scope ? inst->scope : NULL;
        expect_mark(p, ')');
    }
    inst->ordering = parse_ordering(p);
    if (inst->op == IR_CMPXCHG)
        inst->failure_ordering = parse_ordering(p);
}

static IrRmw parse_rmw(Parser *p)
{
    for (IrRmw rmw = 0; rmw < IR_RMW_COUNT; rmw++)
        if (accept_word(p, ir_rmw_name(rmw)))
            return rmw;
    fail_expected(p, "an atomic operation");
}

static void parse_access(Parser *p, IrInst *inst)
{
    bool modifies = inst->op == IR_ATOMICRMW || inst->op == IR_CMPXCHG;
    bool atomic = modifies || accept_word(p, "atomic");
    parse_flags(p, inst);
    if (inst->op == IR_ATOMICRMW)
        inst->rmw = parse_rmw(p);
    const IrType *first = inst->op == IR_LOAD ? parse_sized_type(p) : take_value(p, inst)->type;
    expect_mark(p, ',');
    const IrType *second = take_value(p, inst)->type, *accessed = modifies ? second : first;
    if (inst->op == IR_CMPXCHG) {
        expect_mark(p, ',');
        take_value(p, inst);
        const IrType *fields[] = {accessed, ir_int_type(p->module, 1)};
        inst->type = ir_struct_type(p->module, fields, COUNT_OF(fields), false);
    } else if (inst->op != IR_STORE) {
        inst->type = accessed;
    }
    if (atomic)
        parse_atomicity(p, inst);
    inst->align = modifies ? accessed->store_size : accessed->align;
    inst->default_align = !accept_operand_comma(p);
    if (!inst->default_align) {
        expect_word(p, "align");
        inst->align = parse_alignment(p);
    }
}

static IrValue *parse_assembly(Parser *p)
{
    IrAsm *assembly = ARENA_NEW(&p->module->arena, IrAsm, 1);
    assembly->side_effects = accept_word(p, "sideeffect");
    assembly->align_stack = accept_word(p, "alignstack");
    assembly->text = parse_string(p);
    expect_mark(p, ',');
    assembly->constraints = parse_string(p);
    IrValue *value =
        ir_new_constant(p->module, IR_VALUE_ASM, ir_pointer_type(p->module, IR_SPACE_FLAT, NULL));
    value->assembly = assembly;
    return value;
}

/* Returns the types of the arguments. */
static const IrType **parse_arguments(Parser *p, IrInst *inst, IrCallSite *site,
                                      const Token *callee)
{
    VEC(const IrType *) types = {0};
    VEC(IrAttrs) attrs = {0};
    bool has_attrs = false;
    expect_mark(p, '(');
    if (!at_mark(p, ')')) {
        do {
            const IrType *type = parse_value_type(p);
            IrAttrs own = parse_attrs(p);
            add_operand(p, inst, parse_value(p, type));
            VEC_PUSH_IN(&p->scratch, &types, type);
            VEC_PUSH_IN(&p->scratch, &attrs, own);
            has_attrs |= own.count != 0;
        } while (accept_mark(p, ','));
    }
    expect_mark(p, ')');
    if (callee->kind == TOKEN_GLOBAL && lacks_zero_flag(callee->text, types.count)) {
        add_operand(p, inst, ir_const_int(p->module, 1, 0));
        VEC_PUSH_IN(&p->scratch, &types, ir_int_type(p->module, 1));
        VEC_PUSH_IN(&p->scratch, &attrs, (IrAttrs){0});
    }
    if (has_attrs)
        site->arguments = arena_copy(&p->module->arena, attrs.items, attrs.count * sizeof(IrAttrs));
    return types.items;
}

static void parse_bundles(Parser *p, IrInst *inst, IrCallSite *site)
{
    VEC(IrBundle) bundles = {0};
    do {
        IrBundle bundle = {.tag = parse_string(p)};
        expect_mark(p, '(');
        for (; !accept_mark(p, ')'); bundle.count++) {
            if (bundle.count)
                expect_mark(p, ',');
            take_value(p, inst);
        }
        site->bundle_operands += bundle.count;
        VEC_PUSH_IN(&p->module->arena, &bundles, bundle);
    } while (accept_mark(p, ','));
    expect_mark(p, ']');
    site->bundles = bundles.items;
    site->bundle_count = (uint32_t)bundles.count;
}

/* Recent LLVM lets a file call an intrinsic undeclared, and under one name for several types. */
static IrValue *implicit_intrinsic(Parser *p, const IrType *type)
{
    if (p->token.kind != TOKEN_GLOBAL || !starts_with(p->token.text, "llvm."))
        return NULL;
    const char *name = global_name(p, &p->token);
    IrFunction *function = ir_find_function(p->module, name);
    if (function ? !function->implicit : ir_find_global(p->module, name) != NULL)
        return NULL;
    const char *key = arena_printf(&p->scratch, "%u %s", type->id, name);
    function = name_map_get(&p->implicit_functions, key, strlen(key));
    if (!function) {
        function = ir_new_function(p->module, name, type, IR_SPACE_FLAT);
        function->implicit = true;
        function->global->loc = here(p);
        name_map_put(&p->implicit_functions, arena_string(&p->arena, key), strlen(key), function);
    }
    return function->global->address;
}

/* A callee of one token is read last, since its type may depend on the arguments. */
static IrValue *reread_callee(Parser *p, uint32_t offset, const IrType *type, uint32_t space)
{
    uint32_t resume = p->previous_end;
    seek(p, offset);
    IrValue *callee = implicit_intrinsic(p, type);
    if (!callee && p->token.kind == TOKEN_GLOBAL)
        callee = parse_constant(p, NULL);
    if (!callee)
        callee = parse_value(p, ir_pointer_type(p->module, space, type));
    seek(p, resume);
    return callee;
}

static void parse_call(Parser *p, IrInst *inst)
{
    IrCallSite *site = ARENA_NEW(&p->module->arena, IrCallSite, 1);
    inst->call = site;
    parse_flags(p, inst);
    site->convention = parse_convention(p);
    site->result = parse_attrs(p);
    uint32_t space = parse_optional_space(p);
    const IrType *type = parse_type(p);
    Token name = p->token;
    IrValue *callee = NULL;
    if (accept_word(p, "asm"))
        callee = parse_assembly(p);
    else if (current_opcode(p) != IR_OP_COUNT)
        callee = parse_constant(p, NULL);
    else
        advance(p);
    const IrType **types = parse_arguments(p, inst, site, &name);
    if (type->kind != IR_TYPE_FUNCTION)
        type = ir_function_type(p->module, type, types, inst->operand_count, false);
    site->attrs = parse_attrs(p);
    if (accept_mark(p, '['))
        parse_bundles(p, inst, site);
    add_operand(p, inst, callee ? callee : reread_callee(p, name.start, type, space));
    inst->subject_type = type;
    inst->type = type->element;
}

static IrOp parse_opcode(Parser *p)
{
    static const char *const refused[] = {"invoke",     "callbr",      "indirectbr", "resume",
                                          "landingpad", "catchpad",    "cleanuppad", "cleanupret",
                                          "catchret",   "catchswitch", NULL};
    Loc loc = here(p);
    IrOp op = current_opcode(p);
    if (op != IR_OP_COUNT) {
        advance(p);
        return op;
    }
    const char *word = accept_one_of(p, refused);
    if (word)
        fail_at(p, loc, "the instruction %s is not supported", word);
    if (p->token.kind != TOKEN_WORD)
        fail_expected(p, "an instruction");
    Suggestion suggestion = {.typed = token_string(&p->scratch, &p->token, NULL)};
    for (op = 0; op < IR_OP_COUNT; op++)
        suggestion_offer(&suggestion, ir_op_name(op));
    if (suggestion.best)
        fail_at(p, loc, "unknown instruction '%.40s'; did you mean '%s'?", suggestion.typed,
                suggestion.best);
    fail_at(p, loc, "unknown instruction '%.40s'", suggestion.typed);
}

void parse_instruction(Parser *p, IrInst *inst)
{
    inst->flags = accept_word(p, "tail")       ? IR_TAIL
                  : accept_word(p, "musttail") ? IR_MUSTTAIL
                  : accept_word(p, "notail")   ? IR_NOTAIL
                                               : 0;
    if (inst->flags && !at_word(p, "call"))
        fail_expected(p, "'call'");
    inst->op = parse_opcode(p);
    switch (inst->op) {
    case IR_RET: parse_return(p, inst); break;
    case IR_BR:
    case IR_SWITCH:
    case IR_PHI: parse_with_blocks(p, inst); break;
    case IR_UNREACHABLE: break;
    case IR_ALLOCA: parse_alloca(p, inst); break;
    case IR_LOAD:
    case IR_STORE:
    case IR_ATOMICRMW:
    case IR_CMPXCHG: parse_access(p, inst); break;
    case IR_FENCE: parse_atomicity(p, inst); break;
    case IR_VA_ARG:
        take_value(p, inst);
        expect_mark(p, ',');
        inst->type = parse_sized_type(p);
        break;
    case IR_CALL: parse_call(p, inst); break;
    default: parse_operation(p, inst);
    }
    while (accept_mark(p, ','))
        parse_attachment(p, &inst->attachments);
}
