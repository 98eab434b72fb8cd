/* Finds the first promise in a program that tracked runs do not keep. */
#include "frontend/interp/decode/understood.h"

#include "frontend/interp/program.h"

#include <string.h>

static const char *const NAMES[PROMISE_PLACE_COUNT][PROMISE_TREATMENT_COUNT] = {
#define PROMISES(place, treatment, names) [PROMISE_##place][PROMISE_##treatment] = (names),
#include "frontend/interp/decode/promises.def"
#undef PROMISES
};

const char *promise_names(PromisePlace place, PromiseTreatment treatment)
{
    return NAMES[place][treatment] ? NAMES[place][treatment] : "";
}

static bool is_listed(PromisePlace place, PromiseTreatment treatment, const char *name)
{
    for (const char *word = promise_names(place, treatment); *word; word = strchr(word, ' ') + 1) {
        size_t i = 0;
        while (word[i] != ' ' && (word[i] == '+' ? ' ' : word[i]) == name[i])
            i++;
        if (word[i] == '*' || (word[i] == ' ' && !name[i]))
            return true;
    }
    return false;
}

static bool is_understood(PromisePlace place, const char *name)
{
    if (place == PROMISE_RESULT)
        return !is_listed(place, PROMISE_NOT_UNDERSTOOD, name) &&
               is_understood(PROMISE_PARAMETER, name);
    return is_listed(place, PROMISE_HONOURED, name) || is_listed(place, PROMISE_HINT, name);
}

typedef struct {
    InterpProgram *program;
    const char *owner; /* the global that is being searched */
    const char *found;
} Search;

static void report(Search *search, const char *kind, const char *name)
{
    if (!search->found)
        search->found =
            arena_printf(&search->program->arena, "%s%.80s in @%s", kind, name, search->owner);
}

static void search_attrs(Search *search, PromisePlace place, const IrAttrs *attrs)
{
    for (size_t i = 0; i < attrs->count; i++)
        if (!is_understood(place, attrs->items[i].key))
            report(search, place == PROMISE_RESULT ? "the return attribute " : "the attribute ",
                   attrs->items[i].key);
}

static void search_attachments(Search *search, const IrAttachment *list)
{
    for (; list; list = list->next)
        if (!is_understood(PROMISE_METADATA, list->name))
            report(search, "the metadata !", list->name);
}

static void search_call(Search *search, const IrInst *call)
{
    const IrCallSite *site = call->call;
    const IrFunction *callee = ir_callee(call);
    bool is_intrinsic = callee && callee->intrinsic != IR_NOT_INTRINSIC;
    /* LLVM knows an intrinsic's attributes itself, and a call may repeat them. */
    for (size_t i = 0; i < site->attrs.count; i++)
        if (!is_understood(PROMISE_FUNCTION, site->attrs.items[i].key) &&
            !(is_intrinsic && string_equal(site->attrs.items[i].key, "nocreateundeforpoison")))
            report(search, "the attribute ", site->attrs.items[i].key);
    search_attrs(search, PROMISE_RESULT, &site->result);
    for (uint32_t i = 0; site->arguments && i < ir_argument_count(call); i++)
        search_attrs(search, PROMISE_PARAMETER, &site->arguments[i]);
    for (uint32_t i = 0; i < site->bundle_count; i++) {
        const char *tag = site->bundles[i].tag;
        if (!is_listed(PROMISE_BUNDLE, PROMISE_HINT, tag) &&
            !(is_understood(PROMISE_BUNDLE, tag) && ir_intrinsic_of(call) == IN_ASSUME))
            report(search, "the operand bundle ", tag);
    }
    if (!is_intrinsic && ir_attachment(call->attachments, "tbaa"))
        report(search, "the metadata !", "tbaa on a call");
}

/* Whether running it where the IR does not could do harm. */
static bool may_be_undefined(const IrInst *inst)
{
    return ir_effects(inst) & (IR_READS | IR_WRITES) || inst->op == IR_UDIV ||
           inst->op == IR_SDIV || inst->op == IR_UREM || inst->op == IR_SREM ||
           inst->op == IR_UNREACHABLE;
}

static bool needs_aperture(const IrValue *value)
{
    IrIntrinsic intrinsic = ir_intrinsic_of(value);
    if (value->op == IR_ADDRSPACECAST || intrinsic == IN_AMDGCN_ADDRSPACECAST_NONNULL) {
        uint32_t from = ir_scalar(value->operands[0]->type)->space;
        if (from == IR_SPACE_LOCAL || from == IR_SPACE_PRIVATE)
            return true;
    }
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (value->operands[i]->kind == IR_VALUE_EXPR && needs_aperture(value->operands[i]))
            return true;
    return intrinsic == IN_AMDGCN_IS_SHARED || intrinsic == IN_AMDGCN_IS_PRIVATE;
}

/* Chips without aperture registers load the apertures through a pointer that an attribute may deny.
 * With "target-cpu", whatever inferred the attribute knew the chip. */
static const char *denied_apertures(const InterpProgram *program, const IrFunction *function)
{
    const char *key =
        program->code_object_version < 5 ? "amdgpu-no-queue-ptr" : "amdgpu-no-implicitarg-ptr";
    const IrFunction *holders[] = {function, program->function};
    for (size_t i = 0; i < COUNT_OF(holders); i++)
        if (ir_find_attr(&holders[i]->attrs, key) &&
            !ir_find_attr(&holders[i]->attrs, "target-cpu"))
            return key;
    return NULL;
}

static void search_body(Search *search, const IrFunction *function)
{
    bool speculatable = ir_find_attr(&function->attrs, "speculatable");
    const char *denial = denied_apertures(search->program, function);
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INST(inst, block) {
            search_attachments(search, inst->attachments);
            if (speculatable && may_be_undefined(inst))
                report(search, "the attribute ", "speculatable on what may be undefined");
            if (denial && needs_aperture(inst))
                report(search, "a flat pointer's aperture with the attribute ", denial);
            if (inst->op == IR_CALL)
                search_call(search, inst);
        }
    }
}

static void search_global(Search *search, const IrGlobal *global)
{
    search->owner = global->name;
    search_attachments(search, global->attachments);
    search_attrs(search, PROMISE_VARIABLE, &global->attrs);
    for (const char *word = global->properties; word; word = strstr(word, ", ")) {
        word += strspn(word, ", ");
        char *name = arena_substring(&search->program->arena, word, strcspn(word, ", "));
        if (!is_understood(PROMISE_VARIABLE, name))
            report(search, "the attribute ", name);
    }
    const IrFunction *function = global->function;
    if (!function)
        return;
    search_attrs(search, PROMISE_FUNCTION, &function->attrs);
    search_attrs(search, PROMISE_RESULT, &function->result_attrs);
    for (uint32_t i = 0; i < function->argument_count; i++)
        search_attrs(search, PROMISE_PARAMETER, &function->argument_attrs[i]);
    search_body(search, function);
}

/* The one address that !absolute_symbol gives a variable in LDS. */
static bool absolute_address(const IrGlobal *global, uint64_t *address)
{
    const IrMetadata *node = ir_attachment(global->attachments, "absolute_symbol");
    const IrValue *from = ir_metadata_value(node, 0), *to = ir_metadata_value(node, 1);
    uint64_t end;
    return global->space == IR_SPACE_LOCAL && from && to && ir_constant_bits(from, address) &&
           ir_constant_bits(to, &end) && end == *address + 1;
}

/* Variables are objects apart here, which is right if their addresses keep them apart and inside
 * the LDS that the kernel reserves. */
static bool lies_apart(const InterpProgram *program, const IrGlobal *global)
{
    const char *reserved = ir_attr_value(&program->function->attrs, "amdgpu-lds-size");
    uint64_t start, size = global->type->size, other_start;
    if (!absolute_address(global, &start) || !reserved ||
        (size && start + size > strtoull(reserved, NULL, 10)))
        return false;
    FOR_EACH(other, &program->variables)
        if (other->global != global && absolute_address(other->global, &other_start) &&
            other_start - start < size)
            return false;
    return true;
}

static const char *search_module_flags(InterpProgram *program)
{
    FOR_EACH(node, &program->module->metadata) {
        const IrMetadata *list = *node;
        for (size_t i = 0; string_equal(list->name, "llvm.module.flags") && i < list->count; i++) {
            const IrMetadata *flag = list->items[i];
            const IrMetadata *key = flag && flag->count > 1 ? flag->items[1] : NULL;
            if (key && key->kind == IR_MD_STRING && !is_understood(PROMISE_MODULE_FLAG, key->text))
                return arena_printf(&program->arena, "the module flag %.80s", key->text);
        }
    }
    return NULL;
}

const char *find_not_understood(InterpProgram *program)
{
    Search search = {.program = program};
    FOR_EACH(routine, &program->routines)
        if ((*routine)->function)
            search_global(&search, (*routine)->function->global);
    FOR_EACH(variable, &program->variables) {
        search_global(&search, variable->global);
        if (ir_attachment(variable->global->attachments, "absolute_symbol") &&
            !lies_apart(program, variable->global))
            report(&search, "the metadata !", "absolute_symbol");
    }
    return search.found ? search.found : search_module_flags(program);
}
