/*
 * OpenCL's printf, as ROCm has it: a call leaves its format's number and its arguments in a buffer
 * of the launch, and the formats are listed in !llvm.printf.fmts.
 */
#include "core/printf.h"
#include "frontend/ir/signature.h"
#include "frontend/opt/pass.h"

#include <string.h>

#define FORMATS "llvm.printf.fmts"

/* The buffer begins with the bytes used and its size. */
enum { HEADER_BYTES = 8, BUFFER_AT_V4 = 24, BUFFER_AT_V5 = 72, DWORD = 4, MAX_STRING = 4096 };

static IrValue *atomic(IrBuilder *b, IrRmw rmw, IrValue *address, IrValue *value)
{
    IrInst *inst = ir_emit(b, IR_ATOMICRMW, value->type, IR_VALUES(address, value));
    inst->rmw = rmw;
    inst->ordering = IR_MONOTONIC;
    inst->align = DWORD;
    return inst;
}

/* Returns room for `size` bytes, which is only of use if `*fits`. */
static IrValue *allocate(IrBuilder *b, IrValue *size, IrValue **fits)
{
    IrModule *module = b->module;
    IrValue *hidden = ir_call_intrinsic(b, IN_AMDGCN_IMPLICITARG_PTR,
                                        ir_pointer_type(module, IR_SPACE_CONSTANT, NULL), NULL, 0);
    hidden =
        opt_byte_offset(b, hidden, code_object_version(module) < 5 ? BUFFER_AT_V4 : BUFFER_AT_V5);
    IrValue *buffer = ir_load(b, ir_pointer_type(module, IR_SPACE_GLOBAL, size->type), hidden, 0);
    IrValue *capacity = ir_load(b, size->type, opt_byte_offset(b, buffer, DWORD), 0);
    IrValue *used = atomic(b, IR_RMW_ADD, buffer, size);
    IrValue *start = opt_with(b, IR_ADD, used, HEADER_BYTES);
    *fits = ir_compare(b, IR_ULE, ir_binary(b, IR_ADD, start, size), capacity);
    /* The first lane to be refused takes back its claim, and with it all that followed. */
    atomic(b, IR_RMW_UMIN, buffer,
           ir_select(b, *fits, ir_const_signed(module, size->type, -1), used));
    return ir_gep(b, ir_int_type(module, 8), buffer, start);
}

/* NULL unless it points at a constant string. Zeros follow it, at least to the next dword. */
static const char *constant_string(Pass *pass, IrValue *pointer)
{
    int64_t offset;
    while (pointer->op == IR_ADDRSPACECAST)
        pointer = ir_resolve(pointer->operands[0]);
    if (!ir_is_pointer(pointer->type))
        return NULL;
    const IrValue *base = opt_strip_offsets(pointer, &offset);
    const IrValue *array = base->kind == IR_VALUE_GLOBAL && base->global->is_constant
                               ? base->global->initializer
                               : NULL;
    if (!array || array->type->kind != IR_TYPE_ARRAY || array->type->element->bits != 8)
        return NULL;
    char string[MAX_STRING + DWORD] = "";
    for (size_t i = 0; i < MAX_STRING && (uint64_t)offset + i < array->type->count; i++) {
        const IrValue *character = ir_const_member(pass->module, array, (uint64_t)offset + i);
        if (!character || character->kind != IR_VALUE_INT)
            return NULL;
        string[i] = (char)character->words[0];
        if (!string[i])
            return arena_copy(&pass->arena, string, i + DWORD);
    }
    return NULL;
}

static IrMetadata *format_list(IrModule *module)
{
    FOR_EACH(node, &module->metadata)
        if (string_equal((*node)->name, FORMATS))
            return *node;
    IrMetadata *list = ARENA_NEW(&module->arena, IrMetadata, 1);
    list->name = FORMATS;
    VEC_PUSH(&module->metadata, list);
    return list;
}

/* Returns its id. `sizes` is "4:8:", one for each of `count` arguments. */
static uint32_t add_format(IrModule *module, uint32_t count, const char *sizes, const char *format)
{
    static const char meanings[] = "\a\b\f\n\r\v", letters[] = "abfnrv";
    Arena *arena = &module->arena;
    IrMetadata *list = format_list(module), *node = ARENA_NEW(arena, IrMetadata, 2),
               *string = node + 1;
    uint32_t id = (uint32_t)list->count + 1;
    unsigned long number = 0;
    FOR_EACH(other, &module->metadata) {
        unsigned long taken = strtoul((*other)->name, NULL, 10);
        number = MAX_OF(number, taken + 1);
    }
    Text text = {0};
    text_printf(&text, "%u:%u:%s", id, count, sizes);
    for (const char *c = format; *c; c++) {
        if (strchr(meanings, *c))
            text_printf(&text, "\\%c", letters[strchr(meanings, *c) - meanings]);
        else if (*c == ':')
            text_add(&text, "\\72");
        else
            text_add_char(&text, *c);
    }
    *string = (IrMetadata){.kind = IR_MD_STRING, .text = arena_string(arena, text.data)};
    text_free(&text);
    *node = (IrMetadata){.name = arena_printf(arena, "%lu", number),
                         .items = arena_copy(arena, &string, sizeof string),
                         .count = 1};
    VEC_PUSH(&module->metadata, node);
    IrMetadata **items = ARENA_NEW(arena, IrMetadata *, list->count + 1);
    for (size_t i = 0; i < list->count; i++)
        items[i] = list->items[i];
    items[list->count++] = node;
    list->items = items;
    return id;
}

typedef VEC(IrValue *) Record;

/* Adds whole dwords, and returns their bytes; 0 if the argument cannot be printed. */
static uint64_t add_argument(Pass *pass, IrBuilder *b, Record *record, IrValue *value,
                             char conversion)
{
    if (conversion == 's' && ir_is_pointer(value->type)) {
        const char *string = constant_string(pass, value);
        uint64_t size = string ? align_up(strlen(string) + 1, DWORD) : 0;
        for (uint64_t at = 0; at < size; at += DWORD) {
            uint64_t dword = 0;
            for (uint64_t byte = DWORD; byte--;)
                dword = dword << 8 | (unsigned char)string[at + byte];
            VEC_PUSH_IN(&pass->arena, record, ir_const_int(b->module, 32, dword));
        }
        return size;
    }
    if (!value->type->bits)
        return 0;
    if (value->type->size % DWORD && ir_is_int(ir_scalar(value->type)))
        value = ir_resize(b, value, opt_ints_like(b, value->type, 32), false);
    else if (value->type->size % DWORD)
        value = ir_cast(b, IR_FPEXT, value,
                        ir_type_like(b->module, value->type, ir_type(b->module, IR_TYPE_FLOAT)));
    VEC_PUSH_IN(&pass->arena, record, value);
    return value->type->size;
}

static IrValue *expand_printf(Pass *pass, IrBuilder *b, IrInst *call)
{
    const char *format = constant_string(pass, call->operands[0]), *rest = format, *sizes = "";
    uint32_t count = ir_argument_count(call) - 1;
    uint64_t total = DWORD;
    Record record = {0};
    if (!format)
        return NULL;
    for (uint32_t i = 1; i <= count; i++) {
        uint64_t size =
            add_argument(pass, b, &record, call->operands[i], printf_next_conversion(&rest));
        if (!size || (total += size) > MAX_STRING)
            return NULL;
        sizes = arena_printf(&pass->arena, "%s%u:", sizes, (unsigned)size);
    }
    IrValue *fits, *room = allocate(b, ir_const_int(b->module, 32, total), &fits);
    IrBlock *after = opt_open_gap(b), *write = ir_add_block(pass->function, b->block, "print");
    ir_cond_br(b, fits, write, after);
    opt_enter_block(b, write);
    ir_store(b, ir_const_int(b->module, 32, add_format(b->module, count, sizes, format)), room,
             DWORD);
    int64_t at = DWORD;
    FOR_EACH(value, &record) {
        ir_store(b, *value, opt_byte_offset(b, room, at), DWORD);
        at += (int64_t)(*value)->type->size;
    }
    ir_br(b, after);
    opt_enter_block(b, after);
    return ir_resize(b, opt_with(b, IR_XOR, fits, -1), call->type, true);
}

static IrValue *expand(Pass *pass, IrBuilder *b, IrInst *call)
{
    const IrFunction *callee = call->op == IR_CALL ? ir_callee(call) : NULL;
    if (!callee || !ir_argument_count(call))
        return NULL;
    if (string_equal(callee->name, "printf") && callee->type->variadic && ir_is_int(call->type))
        return expand_printf(pass, b, call);
    if (callee->first || !string_equal(callee->name, "__printf_alloc") ||
        !format_list(b->module)->count || call->operands[0]->type != ir_int_type(b->module, 32) ||
        call->type != ir_pointer_type(b->module, IR_SPACE_GLOBAL, NULL))
        return NULL;
    IrValue *fits, *room = allocate(b, call->operands[0], &fits);
    return ir_select(b, fits, room, ir_zero(b->module, room->type));
}

void opt_expand_printf(Pass *pass)
{
    if (ir_find_function(pass->module, "printf") ||
        ir_find_function(pass->module, "__printf_alloc"))
        opt_expand_each(pass, expand);
}
