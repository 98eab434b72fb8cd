#include "frontend/ir/assembly.h"

#include "frontend/ir/internal.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool holds_only_comments(const char *text)
{
    while (*text) {
        if (*text == ';' || *text == '#' || starts_with(text, "//"))
            text += strcspn(text, "\n");
        else if (starts_with(text, "/*") && strstr(text, "*/"))
            text = strstr(text, "*/") + 2;
        else if (isspace((unsigned char)*text))
            text++;
        else
            return false;
    }
    return true;
}

bool ir_is_empty_asm(const IrInst *call)
{
    if (call->op != IR_CALL || ir_called_value(call)->kind != IR_VALUE_ASM)
        return false;
    const IrAsm *assembly = ir_called_value(call)->assembly;
    return holds_only_comments(assembly->text) && !strchr(assembly->constraints, '*');
}

uint32_t ir_asm_output_count(const IrInst *call)
{
    return call->type->kind == IR_TYPE_STRUCT ? (uint32_t)call->type->count
                                              : call->type->kind != IR_TYPE_VOID;
}

IrAsmOutput ir_asm_output(const IrInst *call, uint32_t index)
{
    const IrType *type = call->type;
    IrAsmOutput output = {.type = type->kind == IR_TYPE_STRUCT ? type->fields[index] : type};
    const char *at = ir_called_value(call)->assembly->constraints;
    for (uint32_t position = 0, input = 0; *at; at += *at == ',', position++) {
        size_t length = strcspn(at, ",");
        output.scalar |= position == index && memchr(at, 's', length);
        if (isdigit((unsigned char)*at) && strtoul(at, NULL, 10) == index &&
            input < ir_argument_count(call) && call->operands[input]->type == output.type)
            output.input = call->operands[input];
        input += *at != '=' && *at != '~';
        at += length;
    }
    return output;
}

IrInst *ir_opaque_copy(IrBuilder *b, IrValue *value)
{
    static const IrAsm tied = {.text = "", .constraints = "=v,0"};
    IrValue *callee =
        ir_new_constant(b->module, IR_VALUE_ASM, ir_pointer_type(b->module, IR_SPACE_FLAT, NULL));
    callee->assembly = &tied;
    IrInst *call = ir_emit(b, IR_CALL, value->type, IR_VALUES(value, callee));
    call->subject_type = ir_function_type(b->module, value->type, &value->type, 1, false);
    return call;
}
